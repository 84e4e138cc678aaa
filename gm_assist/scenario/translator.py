"""Checks one expression against the whitelist and the types, and writes the Python that works it out.

No text from a file reaches that Python except through `repr`, and it runs without builtins.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple, Protocol

from gm_assist.scenario.functions import FIELD_TESTS, FUNCTIONS, OF_LISTS, result_of
from gm_assist.scenario.schema.basics import MOST_PLAYERS
from gm_assist.scenario.schema.whole import PieceSpec
from gm_assist.scenario.types import (
    EMPTY,
    LARGEST,
    NONE,
    NUMBER,
    PLAYER,
    TEXT,
    YESNO,
    Mistake,
    Type,
    either,
    list_of,
    require,
)
from gm_assist.text import quoted, suggestion

LONGEST_LIST = 200
GLOBALS = ("players", "living", "order", "ordered", "active", "turn", "phase")

_ARITHMETIC = {
    ast.Add: "({} + {})",
    ast.Sub: "({} - {})",
    ast.Mult: "times({}, {})",
    ast.FloorDiv: "({} // {})",
}
_ORDERINGS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_EQUALITIES = {ast.Eq: "==", ast.Is: "==", ast.NotEq: "!=", ast.IsNot: "!="}


class Read(NamedTuple):
    """A field that an expression looks at, and whose it is as the expression spells that."""

    holder: str
    owner: str
    field: str


class Access(NamedTuple):
    """How to get at a field: Python with `{}` for its holder."""

    code: str
    type: Type
    cost: int
    asked: bool = False
    """It is a fact, and None until the table has answered it."""


class Fields(Protocol):
    pieces: dict[str, PieceSpec]

    def access(self, owner: str, name: str) -> Access: ...
    def stored(self, owner: str, name: str) -> object: ...


@dataclass(frozen=True, slots=True)
class Scope:
    names: Mapping[str, Type] = field(default_factory=dict)
    proven: frozenset[str] = frozenset()
    """Paths such as `me.ally` that are known not to be None here."""
    loops: frozenset[str] = frozenset()
    holder: str = "me"
    """What the thing whose field this is goes by. It is always passed as `me`."""
    answered: bool = False
    """Facts are taken as answered, and reading one that is not raises `Unanswered`."""

    def with_name(self, name: str, kind: Type, *, loop: bool = False) -> "Scope":
        if name in self.names or name in (*GLOBALS, "game", "options") or not name.isascii():
            raise Mistake(f"the name {quoted(name)} cannot be used here; choose another")
        return replace(
            self, names={**self.names, name: kind}, loops=self.loops | {name} if loop else self.loops
        )

    def knowing(self, paths: tuple[str, ...]) -> "Scope":
        return replace(self, proven=self.proven.union(paths)) if paths else self

    def after_writing(self, fields: set[str]) -> "Scope":
        kept = (path for path in self.proven if fields.isdisjoint(path.split(".")))
        return replace(self, proven=frozenset(kept))


class Code(NamedTuple):
    python: str
    type: Type
    cost: int = 1


def path_of(node: ast.expr) -> str:
    """`me.ally` for a chain of names, and an empty string for anything else."""
    if isinstance(node, ast.Attribute) and (holder := path_of(node.value)):
        return f"{holder}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def proofs(node: ast.expr, outcome: bool) -> tuple[str, ...]:
    """The paths that cannot be None if the condition comes out this way, in the order of their tests."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return proofs(operand, not outcome)
        case ast.BoolOp(op=op, values=values) if isinstance(op, ast.And) == outcome:
            return tuple(path for value in values for path in proofs(value, outcome))
        case ast.Compare(left=left, ops=[op], comparators=[ast.Constant(value=None)]) if path_of(left):
            return (path_of(left),) if isinstance(op, ast.NotEq | ast.IsNot) == outcome else ()
    return ()


class Translator:
    def __init__(self, fields: Fields) -> None:
        self.fields = fields
        self.reads: set[Read] = set()
        self.names: set[str] = set()
        self.relies_on: set[str] = set()
        self.may_fail = False

    def translate(self, node: ast.expr, scope: Scope) -> Code:
        match node:
            case ast.Constant(value=value):
                return _constant(value)
            case ast.Name(id=name):
                return self._narrowed(node, self._name(name, scope), scope)
            case ast.Attribute(value=holder, attr=name):
                return self._narrowed(node, self._field(holder, name, scope), scope)
            case ast.Subscript(value=holder, slice=index):
                return self._indexed(holder, index, scope)
            case ast.UnaryOp(op=ast.Not() | ast.USub() as op, operand=operand):
                sign, kind = ("not ", YESNO) if isinstance(op, ast.Not) else ("-", NUMBER)
                inner = self.typed(operand, kind, scope)
                return Code(f"({sign}{inner.python})", kind, inner.cost + 1)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                self.may_fail |= isinstance(op, ast.Mult | ast.FloorDiv)
                a, b = self.typed(left, NUMBER, scope), self.typed(right, NUMBER, scope)
                return Code(_ARITHMETIC[type(op)].format(a.python, b.python), NUMBER, a.cost + b.cost)
            case ast.BoolOp():
                return self._logic(node, scope)
            case ast.Compare():
                return self._comparison(node, scope)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                condition = self.typed(test, YESNO, scope)
                a = self.translate(body, scope.knowing(proofs(test, True)))
                b = self.translate(orelse, scope.knowing(proofs(test, False)))
                python = f"({a.python} if {condition.python} else {b.python})"
                return Code(python, either(a.type, b.type), condition.cost + a.cost + b.cost)
            case ast.Tuple(elts=elements) | ast.List(elts=elements):
                return self._list([self.translate(element, scope) for element in elements])
            case ast.ListComp() | ast.GeneratorExp():
                return self._loop(node, scope)
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
                return self._call(name, args, scope)
        raise Mistake(f"{quoted(ast.unparse(node))} is not allowed in an expression")

    def typed(self, node: ast.expr, wanted: Type, scope: Scope) -> Code:
        code = self.translate(node, scope)
        if code.type != wanted:
            require(code.type, wanted, ast.unparse(node))
        return code

    def holder(self, node: ast.expr, scope: Scope) -> Code:
        """Something that has fields."""
        if isinstance(node, ast.Name) and node.id in ("game", "options"):
            return Code("0", Type(node.id))
        code = self.translate(node, scope)
        wanted = code.type.surely() if code.type.name in self.fields.pieces else PLAYER
        require(code.type, wanted, ast.unparse(node))
        return code

    def index(self, node: ast.expr, scope: Scope) -> tuple[Code, tuple[str, ...]]:
        """For the brackets of `x[name]`: the Python that gives a field's name, and all that it can give."""
        code = self.translate(node, scope)
        require(code.type, code.type.surely(), ast.unparse(node))
        if (piece := self.fields.pieces.get(code.type.name)) and piece.names:
            return code._replace(python=f"T[{code.python}]['name']"), tuple(piece.names)
        if not code.type.members:
            raise Mistake(f"{quoted(ast.unparse(node))} is a {code.type}, and not a named value or piece")
        return code, code.type.members

    def _narrowed(self, node: ast.expr, code: Code, scope: Scope) -> Code:
        if code.type.optional and (path := path_of(node)) in scope.proven:
            self.relies_on.add(path)
            return code._replace(type=code.type.surely())
        return code

    def _name(self, name: str, scope: Scope) -> Code:
        if name in scope.loops:
            return Code(f"each_{name}", scope.names[name])
        if name in scope.names:
            self.names.add(name)
            return Code(f"A[{'me' if name == scope.holder else name!r}]", scope.names[name])
        if name == "opp":
            return self._field(ast.Name("me"), name, scope)
        if name in (lists := [*GLOBALS, *(piece.plural for piece in self.fields.pieces.values())]):
            return self._field(ast.Name("game"), name, scope)
        known = [*scope.names, *lists, "game", "options"]
        raise Mistake(f"{quoted(name)} is not a name here{suggestion(name, known)}")

    def _field(self, node: ast.expr, name: str, scope: Scope) -> Code:
        holder = self.holder(node, scope)
        access = self.fields.access(holder.type.name, name)
        self.reads.add(Read(path_of(node), holder.type.name, name))
        if scope.answered and access.asked:
            return Code(f"answered(T[{holder.python}], {name!r})", access.type.surely(), holder.cost + 1)
        return Code(access.code.format(holder.python), access.type, holder.cost + access.cost)

    def _indexed(self, node: ast.expr, index: ast.expr, scope: Scope) -> Code:
        holder, (key, names) = self.holder(node, scope), self.index(index, scope)
        for name in names:
            self.fields.stored(holder.type.name, name)
        kind = reduce(either, (self._field(node, name, scope).type for name in names))
        asked = scope.answered and all(self.fields.access(holder.type.name, name).asked for name in names)
        if scope.answered and not asked:
            kind = reduce(either, (self.fields.access(holder.type.name, name).type for name in names))
        python = "answered(T[{}], {})" if asked else "T[{}][{}]"
        return Code(python.format(holder.python, key.python), kind, holder.cost + key.cost)

    def _logic(self, node: ast.BoolOp, scope: Scope) -> Code:
        needs_all = isinstance(node.op, ast.And)
        parts = []
        for value in node.values:
            parts.append(self.typed(value, YESNO, scope))
            scope = scope.knowing(proofs(value, needs_all))
        python = (" and " if needs_all else " or ").join(part.python for part in parts)
        return Code(f"({python})", YESNO, sum(part.cost for part in parts))

    def _comparison(self, node: ast.Compare, scope: Scope) -> Code:
        operands = [node.left, *node.comparators]
        if any(isinstance(operand, ast.Constant) and operand.value is None for operand in operands):
            scope = replace(scope, answered=False)
        codes = [self.translate(operand, scope) for operand in operands]
        python = codes[0].python
        for index, op in enumerate(node.ops):
            left, right = codes[index].type, codes[index + 1].type
            if sign := _ORDERINGS.get(type(op)):
                for side in (index, index + 1):
                    require(codes[side].type, NUMBER, ast.unparse(operands[side]))
            elif sign := _EQUALITIES.get(type(op)):
                either(left, right)
            else:
                sign = "in" if isinstance(op, ast.In) else "not in"
                either(left, _item(right, operands[index + 1]))
            python += f" {sign} {codes[index + 1].python}"
        return Code(f"({python})", YESNO, sum(code.cost for code in codes))

    def _list(self, items: list[Code]) -> Code:
        if not items:
            return Code("()", EMPTY)
        if len(items) > LONGEST_LIST:
            raise Mistake(f"a list holds at most {LONGEST_LIST} items")
        python = "".join(f"{item.python}, " for item in items)
        kind = list_of(reduce(either, (item.type for item in items)))
        return Code(f"({python})", kind, sum(item.cost for item in items))

    def _loop(self, node: ast.ListComp | ast.GeneratorExp, scope: Scope) -> Code:
        clause, *others = node.generators
        if others or clause.is_async or not isinstance(clause.target, ast.Name):
            raise Mistake('a loop has the form "VALUE for NAME in LIST if CONDITION"')
        source = self.translate(clause.iter, scope)
        item = _item(source.type, clause.iter)
        scope = scope.with_name(clause.target.id, item, loop=True)
        python, cost = f"for each_{clause.target.id} in {source.python}", 0
        for test in clause.ifs:
            condition = self.typed(test, YESNO, scope)
            python, cost = f"{python} if {condition.python}", cost + condition.cost
            scope = scope.knowing(proofs(test, True))
        value = self.translate(node.elt, scope)
        cost = source.cost + self._longest(clause.iter, item) * (cost + value.cost)
        return Code(f"tuple([{value.python} {python}])", list_of(value.type), cost)

    def _longest(self, items: ast.expr, item: Type) -> int:
        if isinstance(items, ast.Tuple | ast.List):
            return len(items.elts)
        if (piece := self.fields.pieces.get(item.name)) and path_of(items).split(".")[-1] == piece.plural:
            return len(piece.names) * (MOST_PLAYERS if piece.owned else 1) or piece.most
        return MOST_PLAYERS if path_of(items) in GLOBALS else LONGEST_LIST

    def _call(self, name: str, args: list[ast.expr], scope: Scope) -> Code:
        if name not in FUNCTIONS:
            raise Mistake(f"{quoted(name)} is not a function{suggestion(name, FUNCTIONS)}")
        if name in ("min", "max") and len(args) > 1:
            args = [ast.Tuple(args)]
        if len(args) != 1:
            raise Mistake(f"{name}() takes one value")
        if name in FIELD_TESTS:
            if not isinstance(args[0], ast.Attribute):
                raise Mistake(f'{name}() takes a field, as in "{name}(me.role)"')
            holder = self.holder(args[0].value, scope)
            self.fields.stored(holder.type.name, args[0].attr)
            return Code(f"T[{holder.python}].get({f'{name}:{args[0].attr}'!r}, False)", YESNO, holder.cost)
        if name == "lower":
            text = self.typed(args[0], TEXT, scope)
            return Code(f"lower({text.python})", TEXT, text.cost + 1)
        given = self.translate(args[0], scope)
        if name in OF_LISTS:
            result = result_of(name, _item(given.type, args[0]), ast.unparse(args[0]))
            return Code(f"{name}({given.python})", result, given.cost + 1)
        if not given.type.members or given.type.name == "text":
            raise Mistake("about() takes a member of one of the sets under values")
        return Code(f"ABOUT.get(({given.type.name!r}, {given.python}), '')", TEXT, given.cost + 1)


def _constant(value: object) -> Code:
    if value is None or isinstance(value, bool):
        return Code(repr(value), NONE if value is None else YESNO)
    if isinstance(value, int) and value <= LARGEST:
        return Code(repr(value), NUMBER)
    if isinstance(value, str) and value.isprintable():
        return Code(repr(value), Type("text", members=(value,)))
    raise Mistake(f"{quoted(repr(value))} is not allowed; use plain text, or a whole number up to {LARGEST}")


def _item(kind: Type, node: ast.expr) -> Type:
    if kind.item is None or kind.optional:
        raise Mistake(f"{quoted(ast.unparse(node))} is a {kind}, where a list is needed")
    return kind.item
