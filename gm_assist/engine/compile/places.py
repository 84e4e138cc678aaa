"""Compiles where a step writes: a field of the game, a player or a piece."""

from typing import NamedTuple

from gm_assist.scenario.codegen import Constant
from gm_assist.scenario.expressions.compiler import Place
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import Type
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted


def stored_place(text: str, scope: Scope, vocabulary: Vocabulary) -> tuple[Evaluator, Field]:
    """For `me.ally.role`: what gives the holder, and the field."""
    place = vocabulary.compile.place(text, scope)
    if place.chooser:
        raise Mistake(f"{quoted(text)} must name its field with a dot here")
    return place.holder.run, vocabulary.stored(place.holder.type.name, place.names[0])


class Target(NamedTuple):
    """A place whose brackets may choose the field."""

    place: Place
    fields: list[Field]
    field: Evaluator
    type: Type


def chosen_place(text: str, scope: Scope, vocabulary: Vocabulary) -> Target:
    place = vocabulary.compile.place(text, scope)
    fields = {name: vocabulary.stored(place.holder.type.name, name) for name in place.names}
    first = fields[place.names[0]]
    if any(field.type != first.type for field in fields.values()):
        raise Mistake(f"the fields that {quoted(text)} can be must all have one type")
    if (
        place.chooser
        and first.type.optional
        and not scope.answered
        and not vocabulary.indexable.issuperset(fields)
    ):
        raise Mistake(f"{quoted(text)} may be None, so its brackets must hold a member of a set or a piece")
    if place.chooser is None:
        return Target(place, [first], Constant(first), first.type)
    choose = place.chooser.run
    return Target(place, [*fields.values()], lambda things, args: fields[choose(things, args)], first.type)
