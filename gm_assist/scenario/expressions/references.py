"""A key that names one of the scenario's charts or areas: outright, or by an expression in braces."""

from collections.abc import Collection
from typing import NamedTuple

from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion


class Reference(NamedTuple):
    """A compiled key that names a chart or an area."""

    run: Evaluator
    names: tuple[str, ...]
    """All that it can give."""
    expression: Expression


def compile_reference(
    text: str, known: Collection[str], noun: str, scope: Scope, vocabulary: Vocabulary
) -> Reference:
    source = text[1:-1] if text.startswith("{") and text.endswith("}") else repr(text)
    expression, names = vocabulary.compile.name(source, scope)
    for name in names:
        if name not in known:
            raise Mistake(f"there is no {noun} {quoted(name)}{suggestion(name, known)}")
    return Reference(expression.run, names, expression)
