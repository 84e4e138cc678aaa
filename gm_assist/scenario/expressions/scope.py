"""What an expression can name where it stands, and what is known there."""

import ast
import keyword
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from gm_assist.scenario.expressions.lookup_tables import LookupTable
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.fields import PieceSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import quoted

GLOBALS = ("players", "living", "order", "ordered", "active", "turn", "phase")
_RESERVED = (*GLOBALS, "game", "options", "tables", "values")


class FieldRead(NamedTuple):
    """A field that an expression looks at, and whose it is as the expression spells that."""

    holder: str
    owner: str
    field: str


MARKS_READ = FieldRead("game", "game", "winners")
"""Stands for `shown()` and `dealt()`, which read no field but are, like this one, public and changing."""


HOLDER = "\0"
"""No text from a file can put this in Python, since `repr` spells it out."""


class FieldAccess(NamedTuple):
    """How to get at a field: Python with `{}` for its holder."""

    code: str
    type: Type
    cost: int
    asked: bool = False
    """It is a fact, and None until the table has answered it."""
    may_fail: bool = False
    derived: bool = False
    inline: str = ""
    """For a short derived field that cannot fail: its whole Python, with `HOLDER` for its holder."""


class FieldLookup(Protocol):
    """What the translator needs to know of a scenario's names. `Vocabulary` supplies it."""

    scenario: Scenario
    pieces: dict[str, PieceSpec]
    tables: dict[str, LookupTable]
    quotable: set[str]

    def access(self, owner: str, name: str) -> FieldAccess: ...
    def stored(self, owner: str, name: str) -> object: ...
    def family(self, owner: str, name: str) -> Type | None: ...
    def type_named(self, text: str) -> Type: ...


class Secret(NamedTuple):
    """A hidden field or argument that something depends on."""

    spelled: str
    knower: str
    """A player who is sure to see it, as expressions spell them here; or nothing."""


@dataclass(frozen=True, slots=True)
class Scope:
    """The names that an expression can use at one place in a file, and what is known there."""

    names: Mapping[str, Type] = field(default_factory=dict)
    proven: frozenset[str] = frozenset()
    """Paths such as `me.ally` that are known not to be None here."""
    loops: frozenset[str] = frozenset()
    holder: str = "me"
    """What the thing whose field this is goes by. It is always passed as `me`."""
    answered: bool = False
    """Facts are taken as answered, and reading one that is not raises `Unanswered`."""
    rounds: int = 1
    """How many times what is compiled here may be worked out in one go."""
    secret_names: frozenset[str] = frozenset()
    """The arguments that are secret."""
    own_pieces: frozenset[str] = frozenset()
    """The arguments that are pieces of `me`."""
    depends_on: frozenset[Secret] = frozenset()
    """The secrets that decide whether this place is reached at all."""
    revealed: frozenset[str] = frozenset()
    """Paths such as `me.role` that have just been shown to the table."""
    reader: str = ""
    """Who would be shown a refusal here: `me`, or with nothing everyone."""
    discloses: bool = False
    """The file says that secrets may come out here."""
    each_player: bool = False
    """What is compiled here is worked out for every player in turn."""
    in_standing_rule: bool = False
    """This is one of the file's `rules`, which run after every command."""
    conditions: tuple[str, ...] = ()
    """Expressions that are known to hold here, which can keep a number within bounds."""

    def with_name(self, name: str, kind: Type, *, loop: bool = False) -> "Scope":
        if name in self.names or name in _RESERVED or not name.isascii() or keyword.iskeyword(name):
            raise Mistake(f"the name {quoted(name)} cannot be used here; choose another")
        return replace(
            self, names={**self.names, name: kind}, loops=self.loops | {name} if loop else self.loops
        )

    def repeated(self, times: int) -> "Scope":
        return replace(self, rounds=self.rounds * max(times, 1))

    def knowing(self, paths: tuple[str, ...]) -> "Scope":
        return replace(self, proven=self.proven.union(paths)) if paths else self

    def given(self, condition: str) -> "Scope":
        return replace(self, conditions=(*self.conditions, condition))

    def after_writing(self, fields: set[str]) -> "Scope":
        kept = (path for path in self.proven if fields.isdisjoint(path.split(".")))
        shown = (path for path in self.revealed if fields.isdisjoint(path.split(".")))
        return replace(self, proven=frozenset(kept), revealed=frozenset(shown))


def path_of(node: ast.expr) -> str:
    """`me.ally` for a chain of names, and an empty string for anything else."""
    if isinstance(node, ast.Attribute) and (holder := path_of(node.value)):
        return f"{holder}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def proven_not_none(node: ast.expr, outcome: bool) -> tuple[str, ...]:
    """The paths that cannot be None if the condition comes out this way, in the order of their tests."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return proven_not_none(operand, not outcome)
        case ast.BoolOp(op=op, values=values) if isinstance(op, ast.And) == outcome:
            return tuple(path for value in values for path in proven_not_none(value, outcome))
        case ast.Compare(left=left, ops=[op], comparators=[ast.Constant(value=None)]) if path_of(left):
            return (path_of(left),) if isinstance(op, ast.NotEq | ast.IsNot) == outcome else ()
    return ()
