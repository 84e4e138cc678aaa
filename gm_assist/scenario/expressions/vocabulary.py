"""The names that one scenario declares (sets, options and fields), and the problems found in using them."""

import keyword
from collections.abc import Iterable, Sequence

from gm_assist.scenario.expressions.compiler import Compiler, Expression
from gm_assist.scenario.expressions.fields import OVER, Field, bounds, engine_fields
from gm_assist.scenario.expressions.lookup_tables import LookupTable
from gm_assist.scenario.expressions.scope import GLOBALS, MARKS_READ, FieldAccess, FieldRead, Scope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, TEXT, YESNO, Type, list_of
from gm_assist.scenario.field_store import MARKS, Evaluator, option_key
from gm_assist.scenario.limits import LONGEST_CHAIN, LONGEST_LIST, MOST_FIELDS, MOST_PIECES, MOST_PLAYERS
from gm_assist.scenario.problems import Mistake, Problems, TooManyProblems
from gm_assist.scenario.schema.fields import FieldSpec, PieceSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import fold, quoted, suggestion

PLAYER_SCOPE = Scope({"me": PLAYER}, each_player=True)
_BASIC = {"number": NUMBER, "count": NUMBER, "yesno": YESNO, "text": TEXT, "player": PLAYER}
_RESERVED_SET_NAMES = (*_BASIC, "anyone", "card", "phase", "phrase", "list", "game", "options", "nothing")
_AUDIENCES = ("all", "owner", "referee")
TEAM_VP = "team_vp"
_VIEW_KEYS = ("scenario", "over", "log", "ledger", "clock")


class Vocabulary:
    """A scenario's sets, pieces, tables and fields, with the compiler for expressions that name them."""

    def __init__(
        self,
        scenario: Scenario,
        supplied: Iterable[tuple[str, str, Field]] = (),
        problems: Problems | None = None,
    ) -> None:
        """`supplied` are the mechanics' fields, each after its mechanic's key in the file and its owner."""
        self.scenario = scenario
        self.problems = problems or Problems()
        self.at = self.problems.at
        self.fallible: list[tuple[str, Evaluator]] = []
        """What screens must always be able to work out, each with the owner that it is worked out for."""
        self.touched: set[tuple[str, str]] = set()
        """The stored fields that something may write to, by owner and name."""
        self.scores = False
        """Whether any step gives VP."""
        self.quotable = {member for members in scenario.values.values() for member in members}
        self.families: dict[tuple[str, str], tuple[Type, list[str]]] = {}
        """For a field that is `per` something: what, and the fields that it stands for."""
        self.tables: dict[str, LookupTable] = {}
        for name, rows in scenario.tables.items():
            with self.at(f"tables.{name}", name):
                self.tables[name] = LookupTable(rows)
        about = {
            (kind, key): value.text
            for kind, members in scenario.values.items()
            for key, value in members.items()
        }
        self.compile = Compiler(self, about, self.problems)
        self._types = dict(_BASIC)
        for name, members in scenario.values.items():
            with self.at(f"values.{name}", name):
                if name in _RESERVED_SET_NAMES:
                    raise Mistake(f"{quoted(name)} is a type of the format's own; choose another name")
                if not 0 < len(set(map(fold, members))) == len(members) <= LONGEST_LIST:
                    raise Mistake(
                        f"the members will not do; give 1 to {LONGEST_LIST} that differ by more than capitals"
                    )
                self._types[name] = Type(name, members=tuple(members))
        self.pieces: dict[str, PieceSpec] = {}
        self._waiting: dict[tuple[str, str], FieldSpec] = {}
        self._inline: dict[tuple[str, str], str] = {}
        self._deriving: list[tuple[str, str]] = []
        self.fields = engine_fields(scenario)
        for name, piece in scenario.pieces.items():
            with self.at(f"pieces.{name}", name):
                self._declare_piece(name, piece)
        for name in scenario.categories:
            with self.at(f"categories.{name}"):
                self._add_field("player", Field(name, NUMBER))
        for path, owner, field in supplied:
            with self.at(path):
                self._add_field(owner, field)
        self._declare_fields()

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
        if self.family(owner, name):
            raise Mistake(f"{quoted(name)} has a value for each {self.family(owner, name)}; write {name}[…]")
        if name not in self.fields[owner]:
            known = [*self.fields[owner], *(other for whose, other in self._waiting if whose == owner)]
            known = [one for one in known if not one.startswith("~")]
            raise Mistake(f"{quoted(name)} is not a field of the {owner}{suggestion(name, known)}")
        return self.fields[owner][name]

    def family(self, owner: str, name: str) -> Type | None:
        return self.families[owner, name][0] if (owner, name) in self.families else None

    def stored(self, owner: str, name: str) -> Field:
        """A field that the scenario may write to."""
        field = self.field(owner, name)
        if field.spec is None or field.derived or field.locked:
            raise Mistake(f"{quoted(name)} is worked out by the game; name a stored field of your own")
        self.touched.add((owner, name))
        return field

    def access(self, owner: str, name: str) -> FieldAccess:
        field = self.field(owner, name)
        if field.derived:
            return FieldAccess(
                f"{_function(owner, name)}(T, {{{{'me': {{}}}}}})",
                field.type,
                field.derived.cost + 1,
                may_fail=field.derived.may_fail,
                derived=True,
                inline=self._inline.get((owner, name), ""),
            )
        if (owner, name) == ("player", "seat"):
            return FieldAccess("seat_number(T[0]['players'], {})", NUMBER, 1)
        key = option_key(name) if owner == "options" else name
        asked = bool(field.spec and field.spec.ask and field.type.optional)
        return FieldAccess(f"T[{{}}][{key!r}]", field.type, 1, asked)

    def must_not_fail(self, owner: str, expression: Expression) -> None:
        """Screens work it out at any moment, so a command that would leave it unable to be is refused."""
        if expression.may_fail:
            self.fallible.append((owner, expression.run))

    def stored_behind(self, reads: Iterable[FieldRead]) -> set[tuple[str, str]]:
        """The stored fields, by owner and name, that these reads come down to."""
        found: set[tuple[str, str]] = set()
        for read in reads:
            derived = self.fields[read.owner][read.field].derived
            found |= self.stored_behind(derived.reads) if derived else {(read.owner, read.field)}
        if ("player", "seat") in found:  # it is the place in `players`, and not stored
            return found - {("player", "seat")} | {("game", "players")}
        return found

    def keys_behind(self, reads: Iterable[FieldRead]) -> set[str]:
        """Return the keys in a game's store whose change can alter what these reads give."""
        keys = {name for _, name in self.stored_behind(reads)}
        if MARKS_READ.field in keys:
            names = (name for fields in self.fields.values() for name in fields)
            keys |= {mark.key(name) for name in names for mark in MARKS.values()}
        return keys

    def secrets_in(self, *expressions: Expression) -> frozenset[FieldRead]:
        reads = (read for expression in expressions for read in expression.reads)
        return frozenset(read for read in reads if self.fields[read.owner][read.field].seen != "all")

    def scope_of(self, owner: str) -> Scope:
        if owner in self.pieces:
            return Scope({owner: Type(owner)}, holder=owner, rounds=self.most_of(Type(owner)))
        return PLAYER_SCOPE if owner == "player" else Scope()

    def most_of(self, kind: Type) -> int:
        """How many values of a type a menu can list."""
        if piece := self.pieces.get(kind.name):
            return len(piece.names) * (self.scenario.players.max if piece.owned else 1) or piece.most
        return len(kind.members) or MOST_PLAYERS

    @property
    def indexable(self) -> set[str]:
        """The fields that brackets can choose by a value: those named like a member or a piece."""
        names = {name for piece in self.pieces.values() for name in piece.names}
        return names.union(self.quotable, *(fields for _, fields in self.families.values()))

    def category(self, name: str, scope: Scope) -> Expression:
        """Gives a category of VP, from its name or from an expression in braces."""
        is_chosen = name.startswith("{") and name.endswith("}")
        chosen = self.compile.expression(name[1:-1], scope) if is_chosen else None
        if chosen and (chosen.type.optional or not chosen.type.members):
            raise Mistake(
                f"{quoted(name)} must give a member of a set, or one of some quoted names, and never None"
            )
        for word in chosen.type.members if chosen else [name]:
            if word not in (known := self.scenario.categories):
                raise Mistake(f'{quoted(word)} is not one of the "categories"{suggestion(word, known)}')
        return chosen or self.compile.expression(repr(name), scope)

    def noun(self, kind: str) -> str:
        return (kind in self.pieces and self.pieces[kind].label) or kind.replace("_", " ")

    def _add_field(self, owner: str, field: Field) -> None:
        self._check_free(owner, field.name)
        self.fields[owner][field.name] = field

    def _check_free(self, owner: str, name: str) -> None:
        if (
            name in self.fields[owner]
            or (owner, name) in self._waiting
            or name in _VIEW_KEYS
            or keyword.iskeyword(name)
        ):
            raise Mistake(
                f"the name {quoted(name)} is reserved, or is a category's or a plural; choose another"
            )

    def _declare_piece(self, name: str, spec: PieceSpec) -> None:
        if name in (
            *self._types,
            *_RESERVED_SET_NAMES,
            *GLOBALS,
            "me",
            "viewer",
            "tables",
            "values",
        ) or keyword.iskeyword(name):
            raise Mistake(f"the name {quoted(name)} is taken; choose another")
        if len(set(map(fold, spec.names))) < len(spec.names):
            raise Mistake('two of its "names" are the same')
        if len(spec.names) * (self.scenario.players.max if spec.owned else 1) > MOST_PIECES:
            raise Mistake(f"there would be too many; a game has at most {MOST_PIECES} of one kind of piece")
        for owner in ("game", "player") if spec.owned else ("game",):
            self._add_field(owner, Field(spec.plural, list_of(Type(name))))
        own = {"name": TEXT, "out": YESNO} | ({"owner": PLAYER} if spec.owned else {})
        self.pieces[name], self._types[name] = spec, Type(name)
        self.fields[name] = {field: Field(field, kind) for field, kind in own.items()}

    def path_of(self, owner: str, name: str) -> str:
        name = next(
            (key[1] for key, (_, own) in self.families.items() if key[0] == owner and name in own), name
        )
        return f"pieces.{owner}.fields.{name}" if owner in self.pieces else f"fields.{owner}.{name}"

    def _declare_fields(self) -> None:
        declared = {"game": self.scenario.fields.game, "player": self.scenario.fields.player}
        declared |= {name: piece.fields for name, piece in self.pieces.items()}
        specs = []
        for owner, own in declared.items():
            for name, spec in (own | self._team_total(owner)).items():
                with self.at(self.path_of(owner, name), name):
                    specs += [(owner, *one) for one in self._spread(owner, name, spec)]
                    if sum(whose == owner for whose, _, _ in specs) > MOST_FIELDS:
                        self.problems.note(Mistake(f"there are too many fields; the most is {MOST_FIELDS}"))
                        raise TooManyProblems
        for owner, name, spec in specs:
            with self.at(self.path_of(owner, name), name):
                self._check_free(owner, name)
                if spec.type is None and spec.derived is None:
                    raise Mistake('it is neither stored nor worked out; give it either a "type" or an "is"')
                if spec.derived is not None or spec.type is None:
                    self._waiting[owner, name] = spec
                else:
                    self.fields[owner][name] = self._stored_field(name, spec.type, spec)
        for owner, name, spec in specs:
            with self.at(self.path_of(owner, name)):
                if name not in self.problems.broken_names:
                    self._complete(owner, self.field(owner, name), spec)

    def _team_total(self, owner: str) -> dict[str, FieldSpec]:
        """Open teams bring the field `team_vp`."""
        name = self.scenario.teams
        spec = self.scenario.fields.player.get(name or "")
        if owner != "player" or spec is None or spec.seen != "all":
            return {}
        total = f"sum(p.vp for p in players if p == me or (p.{name} != None and p.{name} == me.{name}))"
        return {TEAM_VP: FieldSpec.model_construct(derived=total, seen="all")}

    def _spread(self, owner: str, name: str, spec: FieldSpec) -> list[tuple[str, FieldSpec]]:
        """A field that is `per` a set or a named piece stands for one field each: `models_north`."""
        if spec.per is None:
            return [(name, spec)]
        self._check_free(owner, name)
        kind = self.type_named(spec.per)
        members = self.pieces[kind.name].names if kind.name in self.pieces else kind.members
        if not members or spec.derived or spec.view_as:
            raise Mistake('"per" will not do here; it takes a set or a piece with "names", on a stored field')
        spread = []
        for member in members:
            words = {key: f"{text} ({member})" for key in ("ask", "amend") if (text := getattr(spec, key))}
            label = f"{spec.label or name} {member}"
            spread.append((f"{name}_{fold(member)}", spec.model_copy(update={"label": label, **words})))
        self.families[owner, name] = (kind, [one for one, _ in spread])
        return spread

    def _stored_field(self, name: str, kind: str, spec: FieldSpec) -> Field:
        field = Field(name, self.type_named(kind), spec.seen, spec)
        field.least, field.most = bounds(kind, spec.min, spec.max)
        if field.least > field.most:
            raise Mistake('"min" is more than "max"; make it the smaller')
        if spec.start is None and not (
            field.type.optional or field.type.item or field.type in (NUMBER, YESNO, TEXT)
        ):
            raise Mistake(f'it needs a "start", or the type "{kind}?" so that it can start as None')
        return field

    def _derive(self, owner: str, name: str) -> None:
        """Compiles a derived field when it is first named, so that fields can come in any order."""
        if (owner, name) in self._deriving:
            raise Mistake(f"{quoted(name)} is worked out from itself; store one field of the circle instead")
        spec, too_deep = self._waiting[owner, name], len(self._deriving) > LONGEST_CHAIN
        self._deriving.append((owner, name))
        with self.at(self.path_of(owner, name), name):
            wanted = self.type_named(spec.type) if spec.type and not too_deep else None
            source = "0" if too_deep else spec.derived or ""
            expression = self.compile.expression(source, self.scope_of(owner), wanted)
            depth = 1 + max(
                (self.fields[read.owner][read.field].depth for read in expression.reads), default=0
            )
            if too_deep or depth > LONGEST_CHAIN:
                raise Mistake(f"it is worked out through too many other fields; the most is {LONGEST_CHAIN}")
            self.compile.publish(_function(owner, name), expression)
            self.fields[owner][name] = Field(
                name, wanted or expression.type, spec.seen, spec, derived=expression, depth=depth
            )
            if expression.may_fail:
                self.fallible.append((owner, expression.run))
            else:
                self._inline[owner, name] = self.compile.inlined(expression, self.scope_of(owner))
        self._deriving.pop()
        del self._waiting[owner, name]

    def _complete(self, owner: str, field: Field, spec: FieldSpec) -> None:
        if field.derived and (spec.start or spec.resets or spec.ask or spec.amend):
            raise Mistake('a field with "is" cannot have "start", "resets" or "ask"')
        if (spec.ask or spec.amend) and (owner != "player" or spec.seen != "all" or field.type.item):
            raise Mistake('"ask" and "amend" are for a single value of a player that is "seen" by "all"')
        if (spec.ask or spec.amend) and field.type.name == "text":
            raise Mistake('text cannot be asked for in the grid; use a set from "values", or an action')
        if spec.start is not None:
            field.start = self.compile.expression(spec.start, self.scope_of(owner), field.type)
        if spec.seen not in _AUDIENCES:
            if spec.seen.isidentifier() and spec.seen not in ("True", "False"):
                raise Mistake(f"{quoted(spec.seen)} is not an audience{suggestion(spec.seen, _AUDIENCES)}")
            field.seen = self.compile.expression(
                spec.seen, self.scope_of(owner).with_name("viewer", PLAYER), YESNO
            )
            if field.seen.may_fail:
                raise Mistake('"seen" must never fail; leave out tables, multiplying and dividing')


def _function(owner: str, name: str) -> str:
    return f"{owner}_OF_{name}"
