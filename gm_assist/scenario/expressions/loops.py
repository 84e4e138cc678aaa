"""Compiles the keys that wrap an expression: a `for` loop, and a name that may be chosen in braces."""

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from gm_assist.scenario.expressions.compiler import CompiledExpression
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.text import quoted, suggestion

Loop: TypeAlias = tuple[str, Evaluator]
"""A compiled `for` key: the name of its variable, and the evaluator of its list."""


def compile_loop(
    text: str, scope: ExpressionScope, vocabulary: ScenarioVocabulary
) -> tuple[str, CompiledExpression, ExpressionScope]:
    """Compile a loop such as `p in living`, and return its variable, its list and the scope inside it."""
    name, _, source = text.strip().partition(" in ")
    items = vocabulary.compile.expression(source, scope) if source and name.isidentifier() else None
    if items is None or items.type.item is None or items.type.optional:
        raise ScenarioCompileError(f'{quoted(text)} is not a loop; write "NAME in LIST", as in "p in living"')
    return name, items, scope.with_name(name, items.type.item).repeated(vocabulary.compile.longest(items))


def optional_loop(
    text: str | None, scope: ExpressionScope, vocabulary: ScenarioVocabulary
) -> tuple[Loop | None, list[CompiledExpression], ExpressionScope]:
    """Compile a `for` key that may be absent, and return the loop, its expressions and the scope
    inside it.
    """
    if not text:
        return None, [], scope
    name, items, scope = compile_loop(text, scope, vocabulary)
    return (name, items.run), [items], scope


def loop_arguments(loop: Loop | None, things: FieldStore, args: Args) -> list[Args]:
    """Return the arguments for each pass of a loop, or just `args` if there is no loop."""
    return [{**args, loop[0]: item} for item in loop[1](things, args)] if loop else [args]


class CompiledChartOrAreaReference(NamedTuple):
    """A compiled key that names something, such as a chart or an area, directly or by an expression."""

    run: Evaluator
    names: tuple[str, ...]
    """Every name that the key can give when it is evaluated."""
    expression: CompiledExpression


def compile_reference(
    text: str, known: Collection[str], noun: str, scope: ExpressionScope, vocabulary: ScenarioVocabulary
) -> CompiledChartOrAreaReference:
    """Compile a key that holds one of the `known` names, or an expression in braces that gives one."""
    source = text[1:-1] if text.startswith("{") and text.endswith("}") else repr(text)
    expression, names = vocabulary.compile.name(source, scope)
    for name in names:
        if name not in known:
            raise ScenarioCompileError(f"there is no {noun} {quoted(name)}{suggestion(name, known)}")
    return CompiledChartOrAreaReference(expression.run, names, expression)
