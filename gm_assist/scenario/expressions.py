"""Compiles the expressions, templates and field paths of one scenario into functions."""

import ast
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from gm_assist.errors import RuleFault
from gm_assist.scenario.functions import RUNTIME
from gm_assist.scenario.translator import Code, Fields, Read, Scope, Translator, proofs
from gm_assist.scenario.types import Mistake, Run, Type
from gm_assist.text import quoted

DEEPEST = 40
COSTLIEST = 200_000

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_FUNCTION = """\
def run(T, A):
    try:
        return {python}
    except FAULTS as error:
        fault({source!r}, error)
"""


@dataclass(frozen=True, slots=True)
class Expression:
    run: Run
    type: Type
    cost: int
    reads: frozenset[Read]
    names: frozenset[str]
    """The names from its scope that it uses."""
    relies_on: frozenset[str]
    """The paths that it takes for not None."""
    may_fail: bool
    """It multiplies or divides, which the types cannot show to be safe."""
    proves: tuple[str, ...] = ()
    """The paths that are not None when it holds."""


class Place(NamedTuple):
    """A field to write to, such as `me.ally.vp` or `me[colour]`."""

    holder: Expression
    names: tuple[str, ...]
    """The fields that it can be."""
    chooser: Expression | None
    """Gives the field's name, where that is in brackets."""


def _fault(source: str, error: Exception) -> NoReturn:
    reason = (
        "it divides by zero" if isinstance(error, ZeroDivisionError) else "a value is missing or too large"
    )
    raise RuleFault(f"The scenario's rule {quoted(source)} cannot be worked out: {reason}.") from None


def _parse(source: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Mistake(f"{quoted(source)} is not an expression") from None
    level: list[ast.AST] = [tree]
    for _ in range(DEEPEST):
        if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
            return tree
    raise Mistake(f"an expression nests at most {DEEPEST} deep")


class Compiler:
    def __init__(self, fields: Fields, about: dict[tuple[str, str], str]) -> None:
        self._fields = fields
        faults = (TypeError, KeyError, ArithmeticError)
        self._namespace = {**RUNTIME, "ABOUT": about, "FAULTS": faults, "fault": _fault}

    def publish(self, name: str, expression: Expression) -> None:
        """Lets later expressions call this one."""
        self._namespace[name] = expression.run

    def expression(self, source: str, scope: Scope, wanted: Type | None = None) -> Expression:
        tree = _parse(source)
        return self._compile(
            source,
            lambda t: t.typed(tree, wanted, scope) if wanted else t.translate(tree, scope),
            proofs(tree, True),
        )

    def template(self, source: str, scope: Scope) -> Expression:
        """Words with `{expressions}` in them. The result gives a `Phrase`."""

        def translate(translator: Translator) -> Code:
            codes: list[Code] = []

            def slot(found: re.Match[str]) -> str:
                if found[0] in ("{{", "}}"):
                    return found[0]
                if found[1] is None:
                    raise Mistake(
                        f'{quoted(source)} has a stray brace; write "{found[0] * 2}" for a real one'
                    )
                codes.append(translator.translate(_parse(found[1]), scope))
                return "{" + (codes[-1].type.item or codes[-1].type).name + "}"

            words = _BRACES.sub(slot, source)
            values = "".join(f"{code.python}, " for code in codes)
            return Code(f"({words!r}, ({values}))", Type("phrase"), sum(code.cost for code in codes))

        return self._compile(source, translate)

    def place(self, source: str, scope: Scope) -> Place:
        tree = _parse(source)
        if not isinstance(tree, ast.Attribute | ast.Subscript):
            raise Mistake(f'{quoted(source)} is not a field; write one as "game.NAME" or "me.NAME"')
        holder = self._compile(source, lambda t: t.holder(tree.value, scope))
        if isinstance(tree, ast.Attribute):
            return Place(holder, (tree.attr,), None)
        chooser, names = self.name(ast.unparse(tree.slice), scope)
        return Place(holder, names, chooser)

    def name(self, source: str, scope: Scope) -> tuple[Expression, tuple[str, ...]]:
        """An expression that gives one of a fixed list of names, and that list."""
        tree = _parse(source)
        names = Translator(self._fields).index(tree, scope)[1]
        return self._compile(source, lambda t: t.index(tree, scope)[0]), names

    def _compile(
        self, source: str, translate: Callable[[Translator], Code], proves: tuple[str, ...] = ()
    ) -> Expression:
        translator = Translator(self._fields)
        code = translate(translator)
        if code.cost > COSTLIEST:
            raise Mistake(f"{quoted(source)} could take too long to work out; use fewer loops within loops")
        made: dict[str, Run] = {}
        exec(_FUNCTION.format(python=code.python, source=source), self._namespace, made)
        return Expression(
            made["run"],
            code.type,
            code.cost,
            frozenset(translator.reads),
            frozenset(translator.names),
            frozenset(translator.relies_on),
            translator.may_fail,
            proves,
        )
