"""Each player's deck and secret hand for duels. Suits play no part, so a card is only its value.

No order of the deck is stored. A flip is drawn from the cards that are neither in the hand nor discarded.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.events import FieldChangedEvent
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.model.viewers import Viewer, may_see_all
from gm_assist.engine.rules.registry import MoveHistory, MoveKey, ResampledArgs
from gm_assist.errors import InvalidInput, RuleEvaluationError
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit
from gm_assist.mechanics.miniatures.store import DUEL_DISCARDS, DUEL_HAND
from gm_assist.scenario.field_store import GAME, FieldStore, Seat
from gm_assist.text import fold, quoted

BLACK_JOKER, RED_JOKER = 0, 14
WHOLE_DECK = (BLACK_JOKER, *(value for value in range(1, 14) for _ in range(4)), RED_JOKER)
_COPIES = [(value, WHOLE_DECK[:place].count(value)) for place, value in enumerate(WHOLE_DECK)]
"""Each card of a deck, as its value and how many cards of that value come before it."""
_JOKERS = {BLACK_JOKER: "black", RED_JOKER: "red"}
_FEWEST_LEFT = 8
"""A deck with fewer cards than this has its discards shuffled back in before a flip."""


def card_in_words(card: int) -> str:
    return f"{_JOKERS[card].capitalize()} Joker" if card in _JOKERS else str(card)


def cards_in_words(cards: Iterable[int]) -> str:
    return ", ".join(map(card_in_words, cards))


def spell_card(card: int) -> str:
    return _JOKERS.get(card, str(card))


def read_card(text: str) -> int:
    """Convert a typed card to its value: 1 to 13, `black` or `red`."""
    for card in range(BLACK_JOKER, RED_JOKER + 1):
        if fold(text) in (spell_card(card), str(card)):
            return card
    raise InvalidInput(f"{quoted(text)} is not a card. Give 1 to 13, black or red.")


def card_taken(cards: Sequence[int], extra: int) -> int:
    """Return the card that counts of those flipped: the best, or the worst if the `extra` cards are a
    penalty.

    The Black Joker always counts, and otherwise so does the Red.
    """
    return (
        BLACK_JOKER
        if BLACK_JOKER in cards
        else RED_JOKER
        if RED_JOKER in cards
        else min(cards)
        if extra < 0
        else max(cards)
    )


@lru_cache(maxsize=256)
def ways_to_take(deck: tuple[int, ...], extra: int) -> dict[int, int]:
    """Return in how many ways each card comes to count, when one card and the extra ones are flipped from a
    deck.
    """
    copies, ways = Counter(deck), Counter[int]()
    for cards in combinations_with_replacement(copies, 1 + abs(extra)):
        ways[card_taken(cards, extra)] += prod(comb(copies[card], cards.count(card)) for card in set(cards))
    return {card: number for card, number in ways.items() if number}


def _left_out(kit: FightingKit, things: FieldStore, seat: Seat) -> tuple[int, ...]:
    return _checked(tuple(kit.expressions.cards_left_out(things, {"me": seat})))


@lru_cache(maxsize=64)
def _checked(left_out: tuple[int, ...]) -> tuple[int, ...]:
    """Return the cards that a file leaves out of a deck, or raise an error if no such deck can be made."""
    if surplus := Counter(left_out) - Counter(WHOLE_DECK):
        raise RuleEvaluationError(
            f'"without" leaves out more of the card {min(surplus)} than a deck has. '
            "It has four each of 1 to 13, and one each of 0 and 14."
        )
    if len(left_out) > (most := len(WHOLE_DECK) - 3 * _FEWEST_LEFT):
        raise RuleEvaluationError(
            f'"without" leaves out {len(left_out)} cards, and a deck can spare at most {most}.'
        )
    return left_out


def _discards(kit: FightingKit, things: FieldStore, seat: Seat) -> tuple[int, ...]:
    """Return a player's discards that stay out of the next flip, which are none if their deck has run low."""
    discards = DUEL_DISCARDS.of(things[seat])
    left = (
        len(WHOLE_DECK) - len(discards) - len(DUEL_HAND.of(things[seat])) - len(_left_out(kit, things, seat))
    )
    return discards if left >= _FEWEST_LEFT else ()


def unseen_cards(kit: FightingKit, things: FieldStore, seat: Seat) -> tuple[int, ...]:
    """Return a player's deck and hand together, which is what everyone knows that their next flip comes
    from.
    """
    seen = Counter((*_left_out(kit, things, seat), *_discards(kit, things, seat)))
    return tuple((Counter(WHOLE_DECK) - seen).elements())


def _out_of_the_deck(kit: FightingKit, things: FieldStore, seat: Seat) -> list[int]:
    return [*_left_out(kit, things, seat), *_discards(kit, things, seat), *DUEL_HAND.of(things[seat])]


def draw_cards(kit: FightingKit, things: FieldStore, seat: Seat, count: int, dice: RandomStream) -> list[int]:
    """Return some cards at random from a player's deck."""
    gone, drawn = _out_of_the_deck(kit, things, seat), list[int]()
    while len(drawn) < count:
        value, copies_before = _COPIES[dice.below(len(_COPIES))]
        if copies_before >= gone.count(value):
            gone.append(value)
            drawn.append(value)
    return drawn


def drawing_fault(kit: FightingKit, things: FieldStore, seat: Seat, cards: Sequence[int]) -> str | None:
    """Return why some cards cannot come from a player's deck, or None if they can."""
    gone = [*_out_of_the_deck(kit, things, seat), *cards]
    if all(gone.count(card) <= WHOLE_DECK.count(card) for card in cards):
        return None
    return f"{things[seat]['name']}'s deck does not hold those cards."


def discard(kit: FightingKit, tx: GameTransaction, seat: Seat, cards: Iterable[int]) -> None:
    """Add cards that have been shown to a player's discards."""
    tx.put(seat, DUEL_DISCARDS, (*_discards(kit, tx.things, seat), *cards))


def play_from_hand(kit: FightingKit, tx: GameTransaction, seat: Seat, cards: Sequence[int]) -> None:
    """Move cards from a player's hand to their discards, where everyone sees them."""
    hand = [*DUEL_HAND.of(tx.things[seat])]
    for card in cards:
        hand.remove(card)
    discard(kit, tx, seat, cards)
    tx.put(seat, DUEL_HAND, tuple(hand))
    tx.discloses = True


def cards_owed(kit: FightingKit, things: FieldStore, seat: Seat) -> int:
    """Return how many cards a player draws to fill their hand. Enough stay in the deck for any flip."""
    hand, in_use = DUEL_HAND.of(things[seat]), len(WHOLE_DECK) - len(_left_out(kit, things, seat))
    return max(
        min(int(kit.expressions.hand_size(things, {"me": seat})), in_use - 2 * _FEWEST_LEFT) - len(hand), 0
    )


def resample_hands(
    kit: FightingKit, refill: str, things: FieldStore, moves: MoveHistory, viewer: Viewer, dice: RandomStream
) -> ResampledArgs:
    """Invent other cards for those that are still in other players' hands, given the name of the command
    `refill`.

    A card can be any that has stayed in the deck, as far as the viewer knows, ever since it was drawn.
    """
    planned: ResampledArgs = {}
    for seat in things[GAME]["players"] if not may_see_all(things, viewer) else ():
        if seat != viewer and DUEL_HAND.of(things[seat]):
            held, history = _follow_a_hand(refill, moves, seat)
            invented = Counter(_left_out(kit, things, seat))
            for drawn_at, place, _ in held:
                most_known = Counter[int]()
                for moment, out_of_the_deck in history:
                    if moment >= drawn_at:
                        most_known |= out_of_the_deck - Counter(card for at, _, card in held if at <= moment)
                card = dice.pick([*(Counter(WHOLE_DECK) - most_known - invented).elements()])
                invented[card] += 1
                cards = [*planned.get(drawn_at, moves[drawn_at].args)["cards"]]
                cards[place] = card
                planned[drawn_at] = {**moves[drawn_at].args, "cards": tuple(cards)}
    return planned


def _follow_a_hand(
    refill: str, moves: MoveHistory, seat: Seat
) -> tuple[list[tuple[MoveKey, int, int]], list[tuple[MoveKey, Counter[int]]]]:
    """Return the cards that a player still holds, and all that was out of their deck after each move.

    A held card is given as the move that drew it, its place in that draw, and its value.
    """
    held: list[tuple[MoveKey, int, int]] = []
    history: list[tuple[MoveKey, Counter[int]]] = []
    piles: dict[str, tuple[int, ...]] = {}
    for key, move in moves.items():
        if move.starts_again:
            held, piles = [], {}
        changes = {
            event.field: event.value
            for event in move.events
            if isinstance(event, FieldChangedEvent)
            and event.thing == seat
            and event.field in (DUEL_HAND.key, DUEL_DISCARDS.key)
        }
        if changes:
            piles |= changes
            if move.action == refill:
                held += [(key, place, card) for place, card in enumerate(move.args["cards"])]
            for card in (
                Counter(card for *_, card in held) - Counter(piles.get(DUEL_HAND.key, ()))
            ).elements():
                held.remove(next(one for one in held if one[2] == card))
            history.append((key, Counter(card for pile in piles.values() for card in pile)))
    return held, history
