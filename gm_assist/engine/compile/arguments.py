"""Compiles the arguments that a scenario's actions declare."""

import re
from collections.abc import Sequence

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
from gm_assist.engine.arguments.param import ListParam, Param, ParamContext, SingleParam
from gm_assist.engine.arguments.questions import BY_THE_APP, Interview, Question
from gm_assist.engine.arguments.usage import Slot
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.state import CARDS
from gm_assist.engine.rules.action import ACTOR
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import bounds
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, YESNO, Type, list_of
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue
from gm_assist.scenario.limits import LONGEST_LIST
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import ArgumentSpec
from gm_assist.text import quoted


class OwnPieceParam(SingleParam):
    """A piece of the player whose move it is; or, where its type allows, none."""

    def __post_init__(self) -> None:
        self._kinds: dict[int, ValueKind] = {}

    def kind_for(self, args: Args) -> ValueKind:
        if (seat := args[ACTOR]) not in self._kinds:
            self._kinds[seat] = _narrowed(self.kind, seat)
        return self._kinds[seat]


def _narrowed(kind: ValueKind, owner: int) -> ValueKind:
    if isinstance(kind, OptionalKind):
        return OptionalKind(_narrowed(kind.kind, owner), kind.none_word, kind.none_label)
    assert isinstance(kind, PieceKind)
    return kind.of(owner)


class RollParam(Param):
    """One die, or with a count a list of them."""

    chance = True

    def __init__(self, name: str, sides: int, count: Evaluator | None, *, secret: bool) -> None:
        self.secret = secret
        self.name, self.many, self._count = name, count is not None, count
        self._die = NumberKind(1, sides)

    def by_the_app(self, things: FieldStore) -> bool:
        return bool(things[GAME][CARDS] == "app")

    def parse(self, words: Sequence[Word], things: FieldStore, args: Args) -> FieldValue:
        rolls = tuple(self._die.parse(word.whole, things) for word in words)
        return rolls if self.many else rolls[0]

    def spell(self, value: FieldValue, things: FieldStore, args: Args) -> list[str]:
        return [str(roll) for roll in (value if self.many else [value])]

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        rolls = value if self.many else [value]
        if len(rolls) != (wanted := self._wanted(things, args)):
            return f"This takes {_dice(wanted)}, not {len(rolls)}."
        wrong = next((roll for roll in rolls if self._die.fault(roll, things)), None)
        return None if wrong is None else f"A die shows 1 to {self._die.most}, not {wrong}."

    def draw(self, at: ParamContext, dice: Dice) -> FieldValue:
        rolls = tuple(1 + dice.below(self._die.most) for _ in range(self._wanted(at.things, at.args)))
        return rolls if self.many else rolls[0]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        return []

    def interview(self, at: ParamContext) -> Interview:
        prompt = f"Roll {_dice(self._wanted(at.things, at.args))} and type them. With nothing, the app rolls."
        text = (yield Question(prompt, "number", optional=True)).replace(",", " ")
        if not text.strip():
            return BY_THE_APP
        typed = list("".join(text.split())) if self._die.most < 10 else text.split()
        return self.parse([Word(word) for word in (typed if self.many else [text])], at.things, at.args)

    def _wanted(self, things: FieldStore, args: Args) -> int:
        return max(0, min(self._count(things, args), LONGEST_LIST)) if self._count else 1


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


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
