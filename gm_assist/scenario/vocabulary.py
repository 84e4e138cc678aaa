"""The names that one scenario declares (sets, options and fields), and the problems found in using them."""

import keyword
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gm_assist.scenario.expressions import Compiler, Expression
from gm_assist.scenario.fields import OVER, Field, bounds, engine_fields
from gm_assist.scenario.schema.whole import FieldSpec, PieceSpec, Scenario
from gm_assist.scenario.translator import GLOBALS, Access, Read, Scope
from gm_assist.scenario.types import (
    NUMBER,
    PLAYER,
    TEXT,
    YESNO,
    Mistake,
    Type,
    list_of,
)
from gm_assist.text import fold, quoted, suggestion

ME = Scope({"me": PLAYER})
_BASIC = {"number": NUMBER, "count": NUMBER, "yesno": YESNO, "text": TEXT, "player": PLAYER}
_KEPT_SET_NAMES = (*_BASIC, "anyone", "card", "phase", "phrase", "list", "game", "options", "nothing")
_VIEW_KEYS = ("scenario", "over", "log", "ledger", "clock")
_LONGEST_CHAIN = 12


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
        self.pieces: dict[str, PieceSpec] = {}
        self.fields = engine_fields(scenario)
        for name, piece in scenario.pieces.items():
            with self.at(f"pieces.{name}"):
                self._declare_piece(name, piece)
        for name in scenario.categories:
            with self.at(f"categories.{name}"):
                self._add_field("player", Field(name, NUMBER))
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
            return Access(
                f"{_function(owner, name)}(T, {{{{'me': {{}}}}}})", field.type, field.derived.cost + 1
            )
        key = f"option:{name}" if owner == "options" else name
        asked = bool(field.spec and field.spec.ask and field.type.optional)
        return Access(f"T[{{}}][{key!r}]", field.type, 1, asked)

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

    def scope_of(self, owner: str) -> Scope:
        if owner in self.pieces:
            return Scope({owner: Type(owner)}, holder=owner)
        return ME if owner == "player" else Scope()

    @property
    def indexable(self) -> set[str]:
        """The fields that brackets can choose by a value: those named like a member or a piece."""
        names = {name for piece in self.pieces.values() for name in piece.names}
        return names.union(*self.scenario.values.values())

    def category(self, name: str | None) -> str | None:
        if name and name not in (known := self.scenario.categories):
            raise Mistake(f'{quoted(name)} is not one of the "categories"{suggestion(name, known)}')
        return name

    def noun(self, kind: str) -> str:
        return (kind in self.pieces and self.pieces[kind].label) or kind.replace("_", " ")

    def _add_field(self, owner: str, field: Field) -> None:
        self._check_free(owner, field.name)
        self.fields[owner][field.name] = field

    def _check_free(self, owner: str, name: str) -> None:
        if name in self.fields[owner] or name in _VIEW_KEYS or keyword.iskeyword(name):
            raise Mistake(f"the name {quoted(name)} is reserved; choose another")

    def _declare_piece(self, name: str, spec: PieceSpec) -> None:
        if name in (*self._types, *_KEPT_SET_NAMES, *GLOBALS, "me", "viewer") or keyword.iskeyword(name):
            raise Mistake(f"the name {quoted(name)} is taken; choose another")
        if len(set(map(fold, spec.names))) < len(spec.names):
            raise Mistake('two of its "names" are the same')
        for owner in ("game", "player")[: 1 + spec.owned]:
            self._add_field(owner, Field(spec.plural, list_of(Type(name))))
        own = {"name": TEXT, "out": YESNO} | ({"owner": PLAYER} if spec.owned else {})
        self.pieces[name], self._types[name] = spec, Type(name)
        self.fields[name] = {field: Field(field, kind) for field, kind in own.items()}

    def path_of(self, owner: str, name: str) -> str:
        return f"pieces.{owner}.fields.{name}" if owner in self.pieces else f"fields.{owner}.{name}"

    def _declare_fields(self) -> None:
        declared = {"game": self.scenario.fields.game, "player": self.scenario.fields.player}
        declared |= {name: piece.fields for name, piece in self.pieces.items()}
        specs = [(owner, name, spec) for owner, own in declared.items() for name, spec in own.items()]
        for owner, name, spec in specs:
            with self.at(self.path_of(owner, name)):
                self._check_free(owner, name)
                if (spec.type is None) == (spec.derived is None):
                    raise Mistake('a field has either a "type" or an "is"')
                if spec.type is None:
                    self._waiting[owner, name] = spec
                else:
                    self.fields[owner][name] = self._stored_field(name, spec.type, spec)
        for owner, name, spec in specs:
            with self.at(self.path_of(owner, name)):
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
            expression = self.compile.expression(spec.derived or "", self.scope_of(owner))
        finally:
            self._deriving.pop()
        del self._waiting[owner, name]
        self.compile.publish(_function(owner, name), expression)
        self.fields[owner][name] = Field(name, expression.type, spec.seen, spec, derived=expression)

    def _complete(self, owner: str, field: Field, spec: FieldSpec) -> None:
        if field.derived and (spec.start or spec.resets or spec.ask or spec.amend):
            raise Mistake('a field with "is" cannot have "start", "resets" or "ask"')
        if (spec.ask or spec.amend) and (owner != "player" or spec.seen != "all" or field.type.item):
            raise Mistake('"ask" and "amend" are for a single value of a player that is "seen" by "all"')
        if spec.start is not None:
            field.start = self.compile.expression(spec.start, self.scope_of(owner), field.type)
        if spec.seen not in ("all", "owner", "referee"):
            field.seen = self.compile.expression(
                spec.seen, self.scope_of(owner).with_name("viewer", PLAYER), YESNO
            )


def _function(owner: str, name: str) -> str:
    return f"{owner}_OF_{name}"
