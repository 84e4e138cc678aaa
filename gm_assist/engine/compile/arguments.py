"""Compiles the arguments that a scenario's actions declare."""

import re

from gm_assist.engine.arguments.kinds import (
    DigitKind,
    MemberKind,
    NumberKind,
    OptionalKind,
    PieceKind,
    PlayerKind,
    ValueKind,
    YesNoKind,
)
from gm_assist.engine.arguments.param import ACTOR, Param
from gm_assist.engine.arguments.params import ListParam, OwnPieceParam, RollParam, SingleParam
from gm_assist.engine.arguments.syntax import Slot
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import bounds
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, YESNO, Type, list_of
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.actions import ArgumentSpec
from gm_assist.text import quoted


def value_kind(
    kind: Type, vocabulary: Vocabulary, least: int, most: int, *, even_out: bool = True
) -> ValueKind:
    """How a single value of this type is typed and picked. The caller deals with None."""
    if piece := vocabulary.pieces.get(kind.name):
        return PieceKind(kind.name, vocabulary.noun(kind.name), piece.plural)
    if kind.members:
        members = vocabulary.scenario.values[kind.name]
        in_play = {
            key: vocabulary.compile.expression(value.when, Scope(), YESNO).run
            for key, value in members.items()
            if value.when
        }
        return MemberKind(
            kind.name.replace("_", " "), {key: value.name or key for key, value in members.items()}, in_play
        )
    return {
        "player": PlayerKind(even_out=even_out),
        "number": NumberKind(least, most),
        "yesno": YesNoKind(),
        "text": ValueKind(),
    }[kind.name]


def compile_argument(
    slot: Slot, spec: ArgumentSpec, scope: Scope, vocabulary: Vocabulary, reader: str
) -> tuple[Param, Type]:
    """`reader` is who fills it in: `me` behind the curtain, or everyone."""

    def checked(source: str, wanted: Type, within: Scope = scope) -> Expression:
        expression = vocabulary.compile.expression(source, within, wanted)
        check_leak(vocabulary, within, "this menu", expression, to=reader, on="action")
        return expression

    def compiled(source: str | None, wanted: Type, within: Scope = scope) -> Evaluator | None:
        return checked(source, wanted, within).run if source else None

    if spec.roll:
        if not slot.optional or slot.many != bool(spec.count):
            name = slot.name.upper()
            raise Mistake(f'in "usage" write "[{name}]" for one die, or "[{name}...]" for a "count" of them')
        roll = RollParam(slot.name, spec.roll, compiled(spec.count, NUMBER), secret=spec.secret)
        return roll, list_of(NUMBER) if slot.many else NUMBER
    declared, kind = _declared_kind(slot, spec, vocabulary)
    several = slot.many and declared.name != "text"
    if (spec.chance or several) and kind.style != "pick":
        raise Mistake(f"{quoted(slot.name)} cannot be listed, so it can be neither drawn nor repeated")
    if spec.chance and (several or not slot.optional):
        raise Mistake(
            f'chance is one value that can be left out, so write "[{slot.name.upper()}]" in "usage"'
        )
    optional, listed_as = slot.optional and not spec.chance, declared
    if spec.ask_if and (several or not (optional or spec.otherwise)):
        raise Mistake('"ask_if" is for one value that can be left out, or that has an "else"')
    own = spec.type.startswith("my ")
    if own and not (
        ACTOR in scope.names and isinstance(kind, PieceKind) and vocabulary.pieces[kind.name].owned
    ):
        raise Mistake('"my" is for a kind of piece that is "owned", in an action that has "me"')
    if own and several:
        raise Mistake('"my" is for one piece; for several, leave it out and test each one\'s "owner"')
    if declared.optional or (optional and not several and not spec.otherwise):
        listed_as = declared = declared.maybe()
        word = spec.none or ("nobody" if declared.name == "player" else "none")
        if kind.style == "pick" or not optional:
            kind = OptionalKind(kind, word, spec.none_label or word.capitalize())
    if spec.otherwise:
        otherwise = checked(spec.otherwise, declared.maybe() if optional else declared)
        declared = declared.maybe() if otherwise.type.optional else declared
    with vocabulary.compile.only_for_show():
        usual = "active" if slot.name == ACTOR and declared == PLAYER else None
        likely = compiled(spec.likely or usual, declared.maybe())
    one = (OwnPieceParam if own else SingleParam)(
        slot.name,
        kind,
        spec.ask or ("Who?" if slot.name == ACTOR else f"{slot.name.replace('_', ' ').capitalize()}?"),
        slot.many,
        optional,
        spec.chance,
        spec.secret,
        compiled(
            spec.offer, YESNO, scope.with_name(slot.name, listed_as).repeated(vocabulary.most_of(declared))
        ),
        compiled(spec.otherwise, declared),
        compiled(spec.ask_if, YESNO),
        likely,
    )
    return (ListParam(one, repeats=spec.repeats), list_of(declared)) if several else (one, declared)


def argument_type(spec: ArgumentSpec, vocabulary: Vocabulary) -> Type:
    """`anyone` is a player who may be out, and `my model` is a model."""
    return vocabulary.type_named(re.sub(r"^anyone(?=\??$)", "player", spec.type.removeprefix("my ")))


def _declared_kind(slot: Slot, spec: ArgumentSpec, vocabulary: Vocabulary) -> tuple[Type, ValueKind]:
    declared = argument_type(spec, vocabulary)
    if declared.item:
        raise Mistake(f'for a list, write "{slot.name.upper()}..." in "usage" and give the type of one item')
    least, most = bounds(spec.type, spec.min, spec.max)
    if declared.name == "number" and 0 <= least <= most <= 9:
        return declared, DigitKind(least, most)
    return declared, value_kind(
        declared, vocabulary, least, most, even_out=spec.type.removesuffix("?") == "anyone"
    )
