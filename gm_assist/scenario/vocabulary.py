"""The names that one scenario declares (sets, options and fields), and the problems found in using them."""

import keyword
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from gm_assist.scenario.expressions import Compiler, Expression
from gm_assist.scenario.schema import FieldSpec, OptionSpec, Scenario
from gm_assist.scenario.translator import Access, Read, Scope
from gm_assist.scenario.types import (
    LARGEST,
    NUMBER,
    PLAYER,
    TEXT,
    YESNO,
    Mistake,
    Things,
    Type,
    Value,
    list_of,
)
from gm_assist.text import quoted, suggestion

OVER = "over"
ME = Scope({"me": PLAYER})
_BASIC = {"number": NUMBER, "count": NUMBER, "yesno": YESNO, "text": TEXT, "player": PLAYER}
_KEPT_SET_NAMES = (*_BASIC, "anyone", "card", "phase", "phrase", "list", "game", "options", "nothing")
_VIEW_KEYS = ("scenario", "over", "log", "ledger", "clock")
_LONGEST_CHAIN = 12


@dataclass(slots=True)
class Field:
    name: str
    type: Type
    seen: str | Expression = "all"
    """`all`, `owner`, `referee`, or a condition on `viewer`."""
    spec: FieldSpec | None = None
    """None for the engine's own fields."""
    locked: bool = False
    """It is a mechanic's: like the engine's own, a scenario can read it and not write it."""
    derived: Expression | None = None
    start: Expression | None = None
    least: int = -LARGEST
    most: int = LARGEST

    @property
    def label(self) -> str:
        return (self.spec and self.spec.label) or self.name.replace("_", " ")

    def starting(self, things: Things, thing: int) -> Value:
        if self.start:
            return self.start.run(things, {"me": thing})
        if self.type.optional:
            return None
        return (
            ()
            if self.type.item
            else {"number": max(0, self.least), "yesno": False, "text": ""}[self.type.name]
        )


class Vocabulary:
    def __init__(self, scenario: Scenario, supplied: Iterable[tuple[str, Field]] = ()) -> None:
        self.scenario = scenario
        self.problems: list[str] = []
        about = {
            (kind, key): value.text
            for kind, members in scenario.values.items()
            for key, value in members.items()
        }
        self.compile = Compiler(self, about)
        self._types = dict(_BASIC)
        for name, members in scenario.values.items():
            with self.at(f"values.{name}"):
                if name in _KEPT_SET_NAMES or not members:
                    raise Mistake("a set needs at least one member, and a name that is not a built-in type")
                self._types[name] = Type(name, members=tuple(members))
        self.fields = self._engine_fields()
        for owner, field in supplied:
            self.fields[owner][field.name] = field
        self._waiting: dict[tuple[str, str], FieldSpec] = {}
        self._deriving: list[tuple[str, str]] = []
        self._declare_fields()

    @contextmanager
    def at(self, path: str) -> Iterator[None]:
        """Notes a mistake with its place and carries on, so that one reading finds them all."""
        try:
            yield
        except Mistake as mistake:
            self.problems.append(f"{path}: {mistake}")

    def type_named(self, text: str) -> Type:
        if text.startswith("list of "):
            return list_of(self.type_named(text.removeprefix("list of ")))
        name = text.removesuffix("?")
        if name not in self._types:
            raise Mistake(f"{quoted(name)} is not a type{suggestion(name, self._types)}")
        return self._types[name].maybe() if text.endswith("?") else self._types[name]

    def phases_named(self, names: Sequence[str] | None) -> frozenset[str]:
        """Phase ids; `setup`, `turn`, `closing` and `any` stand for many. None is all, with `over`."""
        lists = self.scenario.phases
        groups = {
            stage: [phase.id for phase in getattr(lists, stage)] for stage in ("setup", "turn", "closing")
        }
        groups["any"] = [phase for group in groups.values() for phase in group]
        if names is None:
            return frozenset([*groups["any"], OVER])
        groups |= {phase: [phase] for phase in (*groups["any"], OVER)}
        for name in names:
            if name not in groups:
                raise Mistake(f"{quoted(name)} is not a phase{suggestion(name, groups)}")
        return frozenset(phase for name in names for phase in groups[name])

    def phase_name(self, phase: str) -> str:
        lists = self.scenario.phases
        names = {spec.id: spec.name for spec in (*lists.setup, *lists.turn, *lists.closing)}
        return names.get(phase) or phase.replace("-", " ")

    def field(self, owner: str, name: str) -> Field:
        if (owner, name) in self._waiting:
            self._derive(owner, name)
        if name not in self.fields[owner]:
            known = [*self.fields[owner], *(other for whose, other in self._waiting if whose == owner)]
            raise Mistake(f"{quoted(name)} is not a field of the {owner}{suggestion(name, known)}")
        return self.fields[owner][name]

    def stored(self, owner: str, name: str) -> Field:
        """A field that the scenario may write to."""
        field = self.field(owner, name)
        if field.spec is None or field.derived or field.locked:
            raise Mistake(f"{quoted(name)} is worked out by the game; name a stored field of your own")
        return field

    def access(self, owner: str, name: str) -> Access:
        field = self.field(owner, name)
        if field.derived:
            return Access(f"{owner}_{name}(T, {{{{'me': {{}}}}}})", field.type, field.derived.cost + 1)
        key = f"option:{name}" if owner == "options" else name
        return Access(f"T[{{}}][{key!r}]", field.type, 1)

    def stored_behind(self, reads: Iterable[Read]) -> set[tuple[str, str]]:
        """The stored fields, by owner and name, that these reads come down to."""
        found: set[tuple[str, str]] = set()
        for read in reads:
            derived = self.fields[read.owner][read.field].derived
            found |= self.stored_behind(derived.reads) if derived else {(read.owner, read.field)}
        return found

    def secrets_in(self, *expressions: Expression) -> frozenset[Read]:
        reads = (read for expression in expressions for read in expression.reads)
        return frozenset(read for read in reads if self.fields[read.owner][read.field].seen != "all")

    def _engine_fields(self) -> dict[str, dict[str, Field]]:
        lists = self.scenario.phases
        phases = tuple(phase.id for phase in (*lists.setup, *lists.turn, *lists.closing))
        seats = list_of(PLAYER)
        types = {
            "game": {
                **dict.fromkeys(("players", "living", "order", "winners"), seats),
                "active": PLAYER.maybe(),
                "turn": NUMBER,
                "ordered": YESNO,
                "phase": Type("phase", members=(*phases, OVER)),
            },
            "player": {"name": TEXT, "vp": NUMBER, "out": YESNO, "won": YESNO},
            "options": {
                "referee": YESNO,
                "cards": Type("choice of cards", members=("app", "real")),
                **{name: option_type(name, spec) for name, spec in self.scenario.options.items()},
            },
        }
        return {
            owner: {name: Field(name, kind) for name, kind in own.items()} for owner, own in types.items()
        }

    def _declare_fields(self) -> None:
        declared = {"game": self.scenario.fields.game, "player": self.scenario.fields.player}
        specs = [(owner, name, spec) for owner, own in declared.items() for name, spec in own.items()]
        for owner, name, spec in specs:
            with self.at(f"fields.{owner}.{name}"):
                if name in self.fields[owner] or name in _VIEW_KEYS or keyword.iskeyword(name):
                    raise Mistake("this name is reserved; choose another")
                if (spec.type is None) == (spec.derived is None):
                    raise Mistake('a field has either a "type" or an "is"')
                if spec.type is None:
                    self._waiting[owner, name] = spec
                else:
                    self.fields[owner][name] = self._stored_field(name, spec.type, spec)
        for owner, name, spec in specs:
            with self.at(f"fields.{owner}.{name}"):
                if (owner, name) in self._waiting or name in self.fields[owner]:
                    self._complete(owner, self.field(owner, name), spec)

    def _stored_field(self, name: str, kind: str, spec: FieldSpec) -> Field:
        field = Field(name, self.type_named(kind), spec.seen, spec)
        field.least, field.most = bounds(kind, spec.min, spec.max)
        if spec.start is None and not (
            field.type.optional or field.type.item or field.type in (NUMBER, YESNO, TEXT)
        ):
            raise Mistake(f'it needs a "start", or the type "{kind}?" so that it can start as None')
        return field

    def _derive(self, owner: str, name: str) -> None:
        if (owner, name) in self._deriving or len(self._deriving) > _LONGEST_CHAIN:
            raise Mistake(f"{quoted(name)} is worked out from itself, or through too many other fields")
        spec = self._waiting[owner, name]
        self._deriving.append((owner, name))
        try:
            expression = self.compile.expression(spec.derived or "", scope_of(owner))
        finally:
            self._deriving.pop()
        del self._waiting[owner, name]
        self.compile.publish(f"{owner}_{name}", expression)
        self.fields[owner][name] = Field(name, expression.type, spec.seen, spec, derived=expression)

    def _complete(self, owner: str, field: Field, spec: FieldSpec) -> None:
        if field.derived and (spec.start or spec.resets or spec.ask or spec.amend):
            raise Mistake('a field with "is" cannot have "start", "resets" or "ask"')
        if (spec.ask or spec.amend) and (owner != "player" or spec.seen != "all" or field.type.item):
            raise Mistake('"ask" and "amend" are for a single value of a player that is "seen" by "all"')
        if spec.start is not None:
            field.start = self.compile.expression(spec.start, scope_of(owner), field.type)
        if spec.seen not in ("all", "owner", "referee"):
            field.seen = self.compile.expression(
                spec.seen, scope_of(owner).with_name("viewer", PLAYER), YESNO
            )


def scope_of(owner: str) -> Scope:
    return ME if owner == "player" else Scope()


def bounds(kind: str, least: int | None, most: int | None) -> tuple[int, int]:
    floor = 0 if "count" in kind.removesuffix("?").split() else -LARGEST
    return (floor if least is None else max(least, -LARGEST), LARGEST if most is None else min(most, LARGEST))


def option_type(name: str, spec: OptionSpec) -> Type:
    if not spec.choices:
        return NUMBER
    return (
        YESNO
        if set(spec.choices) == {"yes", "no"}
        else Type(f"choice of {name}", members=tuple(spec.choices))
    )
