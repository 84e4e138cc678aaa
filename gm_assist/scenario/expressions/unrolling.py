"""Writes an expression's comprehensions as plain loops, since in Python 3.11 each would be a function call.

`any([T[p]['out'] for p in T[0]['players']])` becomes a `for` that stops at the first player who is out. A
loop stops early only if none of its items can fail, so an expression fails just when it would as written.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from gm_assist.scenario.codegen import FunctionWriter

_CANNOT_FAIL = {
    "all",
    "any",
    "sum",
    "len",
    "tuple",
    "min",
    "max",
    "only",
    "most",
    "after",
    "lower",
    "seat_number",
}


def unrolled(python: str, writer: FunctionWriter) -> str:
    """Writes the loops of a translated expression, and gives the expression that is left."""
    if " for " not in python and "answered(" not in python:
        return python
    return _Unroller(writer).code(ast.parse(python, mode="eval").body)


class _Unroller:
    """Takes one expression apart, keeping the order in which Python would work out its parts."""

    def __init__(self, writer: FunctionWriter) -> None:
        self._writer = writer

    def code(self, node: ast.expr) -> str:
        if not (self._writer.has_room and _needs_statements(node)):
            return f"({ast.unparse(node)})"
        match node:
            case ast.Call(func=ast.Name("any" | "all" as name), args=[ast.ListComp() as loop]) if _safe(loop):
                return self._any_or_all(loop, name == "any")
            case ast.Call(func=ast.Name("sum" | "len" as name), args=[ast.ListComp() as loop]) if _safe(loop):
                return self._total(loop, counting=name == "len")
            case ast.Subscript(value=ast.BoolOp(values=[ast.ListComp() as loop, _])) if _safe(loop):
                return self._first(loop)  # `first(...)` is translated as `([...] or (None,))[0]`
            case ast.Call(func=ast.Name("answered"), args=[holder, fact]):
                return self._answer(holder, fact)
            case ast.Compare(
                ops=[ast.In()], comparators=[ast.Call(ast.Name("tuple"), [ast.ListComp() as loop])]
            ) if _safe(loop):
                return self._contains(self._variable(node.left), loop)
            case ast.ListComp():
                return self._list(node)
            case ast.BoolOp():
                return self._logic(node)
            case ast.IfExp():
                return self._choice(node)
            case ast.Compare(ops=[_, _, *_]):  # a chain may stop before its last operand
                return f"({ast.unparse(node)})"
        self._work_out_parts(node)
        return f"({ast.unparse(node)})"

    def _work_out_parts(self, node: ast.AST) -> None:
        """Puts variables in place of its parts, up to the last that needs statements."""
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        while not _needs_statements(parts[-1]):
            parts.pop()
        names: dict[ast.AST, ast.Name] = {}
        for part in parts:
            if isinstance(part, ast.Attribute):  # a method, which stays with its call
                if _needs_statements(part):
                    self._work_out_parts(part)
            else:
                names[part] = ast.Name(self._variable(part))
        for field, old in ast.iter_fields(node):
            if isinstance(old, list):
                setattr(node, field, [names.get(part, part) for part in old])
            elif old in names:
                setattr(node, field, names[old])

    def _variable(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name | ast.Constant):
            return ast.unparse(node)
        code = self.code(node)
        return code if code.isidentifier() else self._writer.assign(code)

    @contextmanager
    def _each_item(self, loop: ast.ListComp) -> Iterator[None]:
        """The block in which the loop's variable has a value that passes its conditions."""
        [clause], name = loop.generators, self._writer.variable()
        old = ast.unparse(clause.target)
        for node in (node for part in (loop.elt, *clause.ifs) for node in ast.walk(part)):
            if isinstance(node, ast.Name) and node.id == old:
                node.id = name
        with self._writer.block(f"for {name} in {self.code(clause.iter)}"):
            for test in clause.ifs:
                self._writer.line(f"if not {self.code(test)}: continue")
            yield

    def _any_or_all(self, loop: ast.ListComp, decided_by: bool) -> str:
        result = self._writer.assign(repr(not decided_by))
        with self._each_item(loop):
            test = self.code(loop.elt) if decided_by else f"not {self.code(loop.elt)}"
            self._writer.line(f"if {test}: {result} = {decided_by}; break")
        return result

    def _contains(self, wanted: str, loop: ast.ListComp) -> str:
        result = self._writer.assign("False")
        with self._each_item(loop):
            self._writer.line(f"if {self.code(loop.elt)} == {wanted}: {result} = True; break")
        return result

    def _total(self, loop: ast.ListComp, *, counting: bool) -> str:
        result = self._writer.assign("0")
        with self._each_item(loop):
            self._writer.line(f"{result} += {1 if counting else self.code(loop.elt)}")
        return result

    def _first(self, loop: ast.ListComp) -> str:
        result = self._writer.assign("None")
        with self._each_item(loop):
            self._writer.line(f"{result} = {self.code(loop.elt)}; break")
        return result

    def _list(self, loop: ast.ListComp) -> str:
        result = self._writer.assign("[]")
        with self._each_item(loop):
            self._writer.line(f"{result}.append({self.code(loop.elt)})")
        return result

    def _answer(self, holder: ast.expr, fact: ast.expr) -> str:
        player, name = self._variable(holder), self._variable(fact)
        result = self._writer.assign(f"{player}[{name}]")
        otherwise = self._writer.if_unanswered or f"answered({player}, {name})"
        self._writer.line(f"if {result} is None: {otherwise}")
        return result

    def _logic(self, node: ast.BoolOp) -> str:
        first, *others = node.values
        result = self._writer.assign(self.code(first))
        for other in others:
            with self._writer.block(f"if {result}" if isinstance(node.op, ast.And) else f"if not {result}"):
                self._writer.line(f"{result} = {self.code(other)}")
        return result

    def _choice(self, node: ast.IfExp) -> str:
        result = self._writer.variable()
        for head, value in ((f"if {self.code(node.test)}", node.body), ("else", node.orelse)):
            with self._writer.block(head):
                self._writer.line(f"{result} = {self.code(value)}")
        return result


def _needs_statements(tree: ast.AST) -> bool:
    return any(
        isinstance(node, ast.ListComp) or (isinstance(node, ast.Name) and node.id == "answered")
        for node in ast.walk(tree)
    )


def _safe(loop: ast.ListComp) -> bool:
    """Whether no item can fail, or hang on a fact that is not answered."""
    parts = (loop.elt, *loop.generators[0].ifs)
    for node in (node for part in parts for node in ast.walk(part)):
        match node:
            case ast.Call(func=ast.Attribute(attr="get")):
                pass
            case ast.Call(func=ast.Name(name)) if name in _CANNOT_FAIL:
                pass
            case ast.Call() | ast.FloorDiv() | ast.Mod():
                return False
    return True
