"""The `for` of a step, a note, a score line or a feature of the map."""

from collections.abc import Collection
from typing import NamedTuple, TypeAlias

from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion

Loop: TypeAlias = tuple[str, Evaluator]


def compile_loop(text: str, scope: Scope, vocabulary: Vocabulary) -> tuple[str, Expression, Scope]:
    name, _, source = text.strip().partition(" in ")
    items = vocabulary.compile.expression(source, scope) if source and name.isidentifier() else None
    if items is None or items.type.item is None or items.type.optional:
        raise Mistake(f'{quoted(text)} is not a loop; write "NAME in LIST", as in "p in living"')
    return name, items, scope.with_name(name, items.type.item).repeated(vocabulary.compile.longest(items))


def optional_loop(
    text: str | None, scope: Scope, vocabulary: Vocabulary
) -> tuple[Loop | None, list[Expression], Scope]:
    """The loop if there is one, the expressions that it uses, and the scope inside it."""
    if not text:
        return None, [], scope
    name, items, scope = compile_loop(text, scope, vocabulary)
    return (name, items.run), [items], scope


def loop_arguments(loop: Loop | None, things: FieldStore, args: Args) -> list[Args]:
    return [{**args, loop[0]: item} for item in loop[1](things, args)] if loop else [args]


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
