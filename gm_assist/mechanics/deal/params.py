"""The parameters of a deal: everyone's cards at once, or the real card that one player drew."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TypeAlias

from gm_assist.engine.arguments.param import (
    ACTOR,
    ActionParam,
    ArgumentPromptContext,
    Places,
    SingleValueParam,
)
from gm_assist.engine.arguments.questions import (
    BY_THE_APP,
    BY_THE_APP_CHOICE,
    FormAnswerOption,
    FormQuestion,
    Interview,
)
from gm_assist.engine.arguments.words import CommandWord, spell_word
from gm_assist.engine.compile.fields import value_kind
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.private_fields import CHANCE_BY
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.action import ActionRequirement, requirement
from gm_assist.errors import InvalidInput, RuleEvaluationError
from gm_assist.mechanics.deal.schema import DealSpec
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.expressions.leaks import check_leak, compile_public
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, YESNO, list_of, require_type
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import (
    DEALT,
    GAME,
    SHOWN,
    Args,
    Evaluator,
    FieldStore,
    FieldValue,
    Predicate,
    ThingId,
)
from gm_assist.scenario.limits import LONGEST_LIST
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.text import listing, quoted, suggestion

Hands: TypeAlias = tuple[tuple[ThingId, str], ...]


class DealtCardsParam(ActionParam):
    """The random argument of a deal, which holds the card that each player or piece is given."""

    name = "cards"
    many = chance = names_players = True

    def __init__(self, spec: DealSpec, vocabulary: ScenarioVocabulary) -> None:
        expression = vocabulary.compile.expression
        to = expression(spec.to, ExpressionScope())
        taker = to.type.item if to.type.item and to.type.item.name in vocabulary.pieces else PLAYER
        require_type(to.type, list_of(taker.without_none()), spec.to)
        check_leak(vocabulary, ExpressionScope(), "who is dealt to", to, on=None)
        vocabulary.must_not_fail("game", to)
        self.to, self.to_players = to, taker == PLAYER
        self._taker = value_kind(taker, vocabulary, 0, 0)
        self.field = vocabulary.stored(taker.name, spec.field)
        self._all_holders = "players" if self.to_players else vocabulary.pieces[taker.name].plural
        self.slot = f"{{{taker.name}}}"
        members = self.field.type.members
        if not (members and self.field.type.optional):
            raise ScenarioCompileError(
                f'{quoted(spec.field)} cannot be dealt; its type must be a set from "values", with a "?"'
            )
        for card in spec.pile:
            if card not in members:
                raise ScenarioCompileError(
                    f"{quoted(card)} is not a {self.field.type.name}{suggestion(card, members)}"
                )
        self._counts = {
            card: compile_public(vocabulary, count, ExpressionScope(), NUMBER, "the pile")
            for card, count in spec.pile.items()
        }
        self._clears = [vocabulary.stored(taker.name, name) for name in spec.clears]
        self.kind = value_kind(self.field.type, vocabulary, 0, 0)
        self.secret = self.field.seen != "all"
        self._curtain = compile_public(vocabulary, spec.curtain, ExpressionScope(), YESNO, "the curtain")
        self.flag = DEALT.key(spec.field)

    @cached_property
    def _takers(self) -> Evaluator:
        return as_function(self.to.run)

    def hidden(self, things: FieldStore) -> bool:
        return self.secret and bool(self._curtain(things, {}))

    def by_the_app(self, things: FieldStore) -> bool:
        return CHANCE_BY.of(things[GAME]) == "app"

    def seats(self, things: FieldStore) -> list[ThingId]:
        """Return the players or pieces that get a card in this deal."""
        wanted = self._takers(things, {})
        return sorted({seat for seat in wanted if not things[seat]["out"]})

    def waiting(self, things: FieldStore) -> list[ThingId]:
        """Return the players or pieces that should get a card and have none yet."""
        return [seat for seat in self.seats(things) if not things[seat].get(self.flag)]

    def _any_marked(self, things: FieldStore, mark: str) -> bool:
        """Say whether any player or piece in this deal has the given "dealt" or "shown" flag."""
        return any(things[seat].get(mark) and not things[seat]["out"] for seat in self._takers(things, {}))

    def nothing_shown(self) -> ActionRequirement:
        """Make the requirement that none of this deal's cards has been revealed yet."""
        shown = SHOWN.key(self.field.name)

        def holds(things: FieldStore, args: Args) -> bool:
            return not self._any_marked(things, shown)

        return requirement(f"A {self.field.label} has already been shown.", holds, forceable=False)

    def pile(self, things: FieldStore) -> Counter[str]:
        return Counter(self._numbers(things))

    def _numbers(self, things: FieldStore) -> dict[str, int]:
        """Return how many copies of each card the pile holds, leaving out cards of which it has none."""
        numbers = {}
        for card, count in self._counts.items():
            if (number := count(things, {})) > 0:
                numbers[card] = min(number, LONGEST_LIST)
        return numbers

    def left(self, things: FieldStore) -> list[str]:
        """List the cards of the pile that nobody has been dealt or has entered as their own."""
        taken = Counter(
            things[seat][self.field.name] for seat in self.seats(things) if things[seat].get(self.flag)
        )
        return list((self.pile(things) - taken).elements())

    def cards_held(self, things: FieldStore, pile: Collection[str]) -> list[str]:
        """List the held cards that count against a pile: any that was dealt, or is of a kind in the pile."""
        holders = (things[thing] for thing in things[GAME][self._all_holders])
        cards = ((holder[self.field.name], holder.get(self.flag)) for holder in holders)
        return [card for card, is_dealt in cards if card is not None and (is_dealt or card in pile)]

    def size(self, things: FieldStore) -> int:
        return self.pile(things).total()

    def is_owed(self, things: FieldStore, args: Args) -> bool:
        return not self._any_marked(things, self.flag) and bool(self.seats(things))

    def is_done(self, things: FieldStore) -> bool:
        return not self.waiting(things)

    def parse(self, words: Sequence[CommandWord], things: FieldStore, args: Args) -> Hands:
        if any(word.key is None for word in words):
            raise InvalidInput(f"Give NAME={self.field.label.upper()} for each of {self._names(things)}.")
        return tuple(
            (self._taker.parse(word.key or "", things), self.kind.parse(word.text, things)) for word in words
        )

    def spell(self, value: Hands, things: FieldStore, args: Args) -> list[str]:
        return [f"{spell_word(self._taker.word(seat, things))}={card}" for seat, card in value]

    def hints(self, things: FieldStore, key: str | None) -> list[str]:
        if key is None:
            return [f"{spell_word(self._taker.word(seat, things))}=" for seat in self.seats(things)]
        return list(self.pile(things))

    def fault(self, value: Hands, things: FieldStore, args: Args) -> str | None:
        if sorted(seat for seat, _ in value) != self.seats(things):
            return f"Give one {self.field.label} for each of these, and no other: {self._names(things)}."
        pile = self.pile(things)
        if Counter(card for _, card in value) - pile:
            held = listing(f"{count} {self.kind.label(card, things)}" for card, count in pile.items())
            return f"The pile cannot give those. It holds {held}."
        return None

    def draw_salt(self, things: FieldStore, args: Args) -> str:
        return repr((self.seats(things), sorted(self._numbers(things).items())))

    def draw(self, at: ArgumentPromptContext, dice: RandomStream) -> Hands:
        return self._fill({}, at.things, dice)

    def resample(self, old: Hands, unknown: Places, at: ArgumentPromptContext, dice: RandomStream) -> Hands:
        return self._fill(
            {seat: card for seat, card in old if (seat, self.field.name) not in unknown}, at.things, dice
        )

    def interview(self, at: ArgumentPromptContext) -> Interview:
        left, hands = self.pile(at.things), list[tuple[ThingId, str]]()
        for seat in self.seats(at.things):
            choices = [
                FormAnswerOption(
                    card, self.kind.label(card, at.things), None if count else "None is left in the pile."
                )
                for card, count in left.items()
            ]
            prompt = f"{self.word_for(seat, at.things)}'s {self.field.label}?"
            card = yield FormQuestion(prompt, "pick", (*choices, *([] if hands else [BY_THE_APP_CHOICE])))
            if card == BY_THE_APP:
                return card
            left[card] -= 1
            hands.append((seat, card))
        return tuple(hands)

    def hand_over(self, tx: GameTransaction, seat: ThingId, card: str | None) -> None:
        """Give a player or a piece its card, or take the card back if `card` is None."""
        tx.set(seat, self.field.name, card)
        tx.set(seat, self.flag, card is not None)
        for field in self._clears:
            tx.set(seat, field.name, field.starting(tx.things, seat))

    def _fill(self, known_cards: dict[ThingId, str], things: FieldStore, dice: RandomStream) -> Hands:
        seats = self.seats(things)
        pile = self._numbers(things)
        for card in known_cards.values():
            pile[card] = pile.get(card, 0) - 1
        left = dice.shuffled([card for card, number in pile.items() for _ in range(number)])
        if len(left) + len(known_cards) < len(seats):
            raise RuleEvaluationError(f"The scenario's pile is too small for {len(seats)} players.")
        return tuple([(seat, known_cards.get(seat) or left.pop()) for seat in seats])

    def word_for(self, taker: ThingId, things: FieldStore) -> str:
        return self._taker.word(taker, things)

    def _names(self, things: FieldStore) -> str:
        return listing(self._taker.word(seat, things) for seat in self.seats(things))


class PhysicalCardDrawnParam(SingleValueParam):
    """A parameter for the real card that one player drew. It accepts any card, whatever others entered."""

    def __init__(self, deal: DealtCardsParam, prompt: str) -> None:
        super().__init__("card", deal.kind, prompt, secret=True)
        self.deal = deal

    def options(self, things: FieldStore, args: Args) -> Sequence[FieldValue]:
        return list(self.deal.pile(things))

    def fault(self, value: FieldValue, things: FieldStore, args: Args) -> str | None:
        return None if value in self.deal.pile(things) else "That card is not in the pile."

    def faultless(self) -> Predicate:
        return ActionParam.faultless(self)  # being of the right kind is not enough

    def resample(
        self, old: FieldValue, unknown: Places, at: ArgumentPromptContext, dice: RandomStream
    ) -> FieldValue:
        if (at.args[ACTOR], self.deal.field.name) not in unknown:
            return old
        return dice.pick(list(self.deal.pile(at.things).elements()))
