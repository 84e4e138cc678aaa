"""What `correct` can do to cards: put one where it belongs, or mend the count of a real hand."""

from functools import partial

from gm_assist.engine.arguments.kinds import NumberKind, ValueKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.registry import Correctable
from gm_assist.errors import Illegal
from gm_assist.mechanics.cards.deck import Deck
from gm_assist.mechanics.playing_cards import card_label
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId
from gm_assist.text import counted


class CardKind(ValueKind):
    """Any card of the deck."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck

    def parse(self, text: str, things: FieldStore) -> str:
        return self._deck.parse(text)


def card_corrections(deck: Deck) -> list[Correctable]:
    def moving(owner: str, name: str, label: str, pile: str) -> Correctable:
        return Correctable(
            owner,
            name,
            label,
            CardKind(deck),
            partial(_put, deck, pile),
            is_list=True,
            secret=deck.in_the_app,
        )

    keeper = "player" if deck.own_decks else "game"
    count = Correctable(
        "player",
        "hand_count",
        "cards in hand",
        NumberKind(0, len(deck.cards)),
        partial(_recount, deck),
        exists=lambda things, args: deck.real(things),
        current=lambda things, seat: str(things[seat]["hand_count"]),
    )
    return [
        moving("player", "card", "a card that belongs in this hand", "hand"),
        moving(keeper, "deck", "a card that belongs in the deck", "deck"),
        moving(keeper, "discard", "a card that belongs in the discards", "discard"),
        count,
    ]


def _place_of(things: FieldStore, card: str, holder: ThingId) -> tuple[ThingId, str]:
    """A real card that is not among the discards is taken to be in the deck."""
    seats = things[GAME]["players"] if holder == GAME else [holder]
    piles: list[tuple[ThingId, str]] = [(holder, "discard"), *((seat, "hand") for seat in seats)]
    return next(
        ((thing, pile) for thing, pile in piles if card in (things[thing][pile] or ())), (holder, "deck")
    )


def _in_words(thing: ThingId, pile: str) -> tuple[str, tuple[FieldValue, ...]]:
    name = "discards" if pile == "discard" else pile
    return (f"the {name}", ()) if thing == GAME else (f"{{player}}'s {name}", (thing,))


def _put(deck: Deck, pile: str, tx: Transaction, thing: ThingId, cards: FieldValue) -> None:
    if not cards:
        raise Illegal("Name the card.")
    for card in cards:
        source, target = _place_of(tx.things, card, deck.holder(thing)), (thing, pile)
        if source == target or not tx.things[source[0]][f"{source[1]}_count"]:
            raise Illegal(
                f"{card_label(card)} is there already." if source == target else "The deck is empty."
            )
        deck.move(tx, (card,), source, target)
        ends, words = (
            (_in_words(*source), _in_words(*target)),
            "Correction: {card} goes from {phrase} to {phrase}.",
        )
        seats = tuple(Seat(one) for one in dict.fromkeys((source[0], thing)) if one != GAME)
        if deck.real(tx.things) or "discard" in (source[1], pile):
            tx.say(words, card, *ends)
        else:
            tx.say("Correction: a card goes from {phrase} to {phrase}.", *ends)
            tx.say(words, card, *ends, audience=seats)
        if not deck.real(tx.things):
            tx.discloses = True
            for seat in seats:
                tx.call_to_look(seat)


def _recount(deck: Deck, tx: Transaction, seat: ThingId, count: FieldValue) -> None:
    more = count - tx.things[seat]["hand_count"]
    if more > tx.things[deck.holder(seat)]["deck_count"]:
        raise Illegal("The deck does not hold enough cards for that.")
    piles: list[tuple[ThingId, str]] = [(deck.holder(seat), "deck"), (seat, "hand")]
    source, target = piles if more > 0 else reversed(piles)
    deck.move(tx, abs(more), source, target)
    tx.say("Correction: {player} holds {text}.", seat, counted(count, "card"))
