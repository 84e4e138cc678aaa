"""The piles of a deck of cards, the ways that cards move between them, and corrections to where a card is.

The deck has no order: a card is chosen at random when it is drawn. With real cards the app knows only the
counts and the discards, and the other piles are None.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar, TypeAlias

from gm_assist.engine.arguments.kinds import ArgumentType, NumberArgumentType
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.events import GameEvent
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import BookkeepingField
from gm_assist.engine.model.state import GameState
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.registry import CorrectableField
from gm_assist.errors import IllegalCommand, InvalidInput
from gm_assist.mechanics.cards.schema import CardsSpec
from gm_assist.mechanics.playing_cards import card_label, read_card
from gm_assist.scenario.codegen import PythonSnippet
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.types import NUMBER, PLAYER, YESNO, ValueType, list_of
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, ThingId
from gm_assist.scenario.limits import LONGEST_LIST
from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.scenario.schema.fields import FieldSpec
from gm_assist.text import counted, quoted

Cards: TypeAlias = tuple[str, ...] | int
"""Some cards: a tuple of their names, or just a count if they are real cards that the app cannot see."""


def how_many(cards: Cards) -> int:
    """Return the number of cards, whether they are named or only counted."""
    return cards if isinstance(cards, int) else len(cards)


@dataclass(slots=True)
class CardsMovedEvent(GameEvent):
    """An event that moves cards from one pile to another, such as from the deck to a player's hand.

    A pile is a sorted tuple with a count beside it. A pile of real, unseen cards is None and a count.
    """

    tag: ClassVar[str] = "move"
    cards: Cards
    giver: ThingId
    source: str
    taker: ThingId
    target: str

    def apply(self, state: GameState, serial: int) -> None:
        giver, taker, cards = state.writable(self.giver), state.writable(self.taker), self.cards
        count = cards if isinstance(cards, int) else len(cards)
        source, target, source_count, target_count = _fields_of(self.source, self.target)
        giver[source_count] -= count
        taker[target_count] += count
        if isinstance(cards, int):
            return
        if (pile := giver[source]) is not None:
            left = list(pile)
            for card in cards:
                left.remove(card)
            giver[source] = tuple(left)
        if (pile := taker[target]) is not None:
            taker[target] = tuple(sorted(pile + cards))

    def fields_changed(self) -> tuple[str, ...]:
        return _fields_of(self.source, self.target)


@lru_cache(maxsize=64)
def _fields_of(source: str, target: str) -> tuple[str, str, str, str]:
    return source, target, f"{source}_count", f"{target}_count"


DRAWN = BookkeepingField[bool]("~drawn", False)
"""True once all the players have drawn their cards in this phase."""
OFFERED_TO = BookkeepingField[Seat | None]("~offered_to", None)
OFFER = BookkeepingField[tuple[tuple[str, ...], Cards] | None]("~offer", None)
"""The cards that a player has offered in a trade, and what they want in return."""
IS_REAL = PythonSnippet("T[0]['deck'] is None")
"""A compiled test of whether the players hold real cards, for use in an action's check."""


def deck_fields(*, own_decks: bool) -> Iterator[tuple[str, CompiledField]]:
    """Yield the fields that hold the piles of cards and their counts, each with its owner."""

    def field(name: str, kind: ValueType, seen: str, **spec: Any) -> CompiledField:
        return CompiledField(name, kind, seen, FieldSpec.model_construct(**spec), locked=True)

    pile = list_of(ValueType("card")).or_none()
    for name, seen in (("deck", "referee"), ("discard", "all"), ("aside", "referee")):
        yield "game", field(name, pile, seen, internal=True)
        yield "game", field(f"{name}_count", NUMBER, "all", internal=own_decks or name == "aside")
        if own_decks and name != "aside":
            yield "player", field(name, pile, seen, internal=True)
            yield "player", field(f"{name}_count", NUMBER, "all")
    yield "game", field(DRAWN.key, YESNO, "all", internal=True, resets="phase")
    yield "player", field("hand", pile, "owner")
    yield "player", field("hand_count", NUMBER, "all")
    yield "player", field(OFFERED_TO.key, PLAYER.or_none(), "all", internal=True, resets="turn")
    yield "player", field(OFFER.key, ValueType("offer").or_none(), "owner", internal=True, resets="turn")


class CardDeck:
    """A scenario's deck of cards: which cards exist, and the operations that move them between piles."""

    def __init__(self, spec: CardsSpec, vocabulary: ScenarioVocabulary) -> None:
        self.suit_type = vocabulary.type_named(spec.suits)
        self.noun, self.ranks, self.suits = spec.name, tuple(spec.ranks), self.suit_type.members
        if not self.suits or not all(len(suit) == 1 and suit.isupper() for suit in self.suits):
            raise ScenarioCompileError(
                '"suits" must name a set whose members are single capitals, such as S, H, D and C'
            )
        self.cards = tuple(rank + suit for rank in self.ranks for suit in self.suits)
        if len({read_card(card) for card in self.cards} & set(self.cards)) < len(self.cards):
            raise ScenarioCompileError('"ranks" must be different, and in capitals')
        if len(self.cards) > LONGEST_LIST:
            raise ScenarioCompileError(f"a deck has at most {LONGEST_LIST} cards")
        self.own_decks = spec.own_decks
        self._real = compile_public(vocabulary, spec.real, ExpressionScope(), YESNO, "where the cards are")

    def holder(self, seat: ThingId) -> ThingId:
        """Return who has the deck and the discards that a player uses: the player, or else the game."""
        return seat if self.own_decks else GAME

    def real(self, things: FieldStore) -> bool:
        """Say whether the players hold real cards, which the app cannot see."""
        return things[GAME]["deck"] is None

    def in_the_app(self, things: FieldStore, args: Args) -> bool:
        return things[GAME]["deck"] is not None

    def parse(self, text: str) -> str:
        if (card := read_card(text)) not in self.cards:
            span = f"{self.cards[0]} to {self.cards[-1]}"
            raise InvalidInput(
                f"{quoted(text)} is not a {self.noun}. Type its rank then its suit, from {span}."
            )
        return card

    def parse_some(self, text: str) -> tuple[str, ...]:
        return tuple(map(self.parse, text.replace(",", " ").split()))

    def in_rank_order(self, cards: Sequence[str]) -> list[str]:
        return sorted(cards, key=self.cards.index)

    def open(self, tx: GameTransaction, args: Args) -> None:
        """Lay out the cards at the start of a game.

        If each player has a deck, the game's own deck is empty, and shows only whether the cards are real.
        """
        self._lay_out(tx, GAME, () if self.own_decks else self.cards, real=self._real(tx.things, {}))
        for seat in tx.things[GAME]["players"]:
            self.seat(tx, {ACTOR: seat})

    def seat(self, tx: GameTransaction, args: Args) -> None:
        """Give the player `me` an empty hand, and a deck of their own if the scenario calls for that."""
        if not self.real(tx.things):
            tx.set(args[ACTOR], "hand", ())
        if self.own_decks:
            self._lay_out(tx, args[ACTOR], self.cards, real=self.real(tx.things))

    def _lay_out(self, tx: GameTransaction, holder: ThingId, cards: Sequence[str], *, real: bool) -> None:
        tx.set(holder, "deck_count", len(cards))
        tx.set(holder, "discard", ())
        if not real:
            tx.set(holder, "deck", tuple(sorted(cards)))

    def move(
        self, tx: GameTransaction, cards: Cards, source: tuple[ThingId, str], target: tuple[ThingId, str]
    ) -> None:
        """Move cards between two piles. Any trade that either player has offered lapses, as their hand
        changes.
        """
        (giver, out_of), (taker, into) = source, target
        for seat in (giver, taker):
            if seat != GAME and (other := tx.things[seat].get(OFFERED_TO.key)):
                withdraw(tx, seat)
                tx.say("{player}'s offer to {player} lapses.", seat, other, kind=LogLineKind.ROUTINE)
        cards = cards if isinstance(cards, int) else tuple(sorted(cards))
        tx.emit(CardsMovedEvent(cards, giver, out_of, taker, into))

    def could_hold(self, things: FieldStore, seat: Seat, count: int) -> bool:
        """Say whether a player could hold this many cards. With real cards, the app's count may
        be too low.
        """
        return bool(
            count
            <= things[seat]["hand_count"]
            + (things[self.holder(seat)]["deck_count"] if self.real(things) else 0)
        )

    def catch_up(self, tx: GameTransaction, seat: Seat, count: int) -> None:
        """Raise a player's count of real cards to `count`, taking the uncounted cards to have come from the
        deck.
        """
        if (missing := count - tx.things[seat]["hand_count"]) > 0:
            if missing > tx.things[self.holder(seat)]["deck_count"]:
                raise IllegalCommand("The deck does not hold enough cards for that.")
            self.move(tx, missing, (self.holder(seat), "deck"), (seat, "hand"))
            tx.say(
                "{player} holds {text} that the app had not counted. The real hand wins.",
                seat,
                counted(missing, "card"),
                kind=LogLineKind.ROUTINE,
            )

    def draw(self, tx: GameTransaction, seat: Seat, wanted: int, cards: tuple[str, ...] | None) -> None:
        """Move up to `wanted` cards into a player's hand, reshuffling the discards if the deck runs out.

        `cards` names the cards that were drawn, or is None if they are real.
        """
        things, got, holder = tx.things, 0, self.holder(seat)
        while got < wanted and (things[holder]["deck_count"] or things[holder]["discard_count"]):
            if not things[holder]["deck_count"]:
                self.move(tx, things[holder]["discard"], (holder, "discard"), (holder, "deck"))
                whose = ("{player}'s", (seat,)) if self.own_decks else ("The", ())
                tx.say(f"{whose[0]} deck is empty: the discards are shuffled into a new one.", *whose[1])
            if cards is None:
                taken: Cards = min(wanted - got, things[holder]["deck_count"])
            else:
                taken = tuple([card for card in cards if card in things[holder]["deck"]])
            self.move(tx, taken, (holder, "deck"), (seat, "hand"))
            got += how_many(taken)
        if tx.for_people:
            short = f", not {wanted}: there are no more" if got < wanted else ""
            tx.say(
                "{player} draws {text}{text}.",
                seat,
                counted(got, "card"),
                short,
                kind=LogLineKind.CARDS_DRAWN,
            )
            if cards:
                tx.say("{player} drew {card}.", seat, tuple(self.in_rank_order(cards)), audience=(seat,))
        if cards:
            tx.call_to_look(seat)
            tx.discloses = True

    def clear_hands_of_those_out(self, tx: GameTransaction, args: Args) -> None:
        things = tx.things
        if len(things[GAME]["living"]) == len(things[GAME]["players"]):
            return
        for seat in things[GAME]["players"]:
            if (other := OFFERED_TO.of(things[seat])) and things[other]["out"]:
                withdraw(tx, seat)
            if not (things[seat]["out"] and things[seat]["hand_count"]):
                continue
            if self.real(things):
                tx.say("{player} sets {text} aside.", seat, counted(things[seat]["hand_count"], "card"))
                self.move(tx, things[seat]["hand_count"], (seat, "hand"), (GAME, "aside"))
            else:
                tx.say("{player} discards {card}.", seat, tuple(self.in_rank_order(things[seat]["hand"])))
                self.move(tx, things[seat]["hand"], (seat, "hand"), (self.holder(seat), "discard"))
                tx.discloses = True


def standing_offer(things: FieldStore, seat: Seat) -> tuple[tuple[str, ...], Cards]:
    """Return the cards that a player is offering in a trade, and what they want in return."""
    offer = OFFER.of(things[seat])
    assert offer is not None
    return offer


def withdraw(tx: GameTransaction, seat: ThingId) -> None:
    """Cancel the trade that a player has offered."""
    tx.put(seat, OFFERED_TO, None)
    tx.put(seat, OFFER, None)


class CardArgumentType(ArgumentType):
    """An argument type for any one card of the deck."""

    def __init__(self, deck: CardDeck) -> None:
        self._deck = deck

    def parse(self, text: str, things: FieldStore) -> str:
        return self._deck.parse(text)


def card_corrections(deck: CardDeck) -> list[CorrectableField]:
    """List what `correct` can do to cards: move a card to the right pile, or fix a real hand's count."""

    def moving(owner: str, name: str, label: str, pile: str) -> CorrectableField:
        return CorrectableField(
            owner,
            name,
            label,
            CardArgumentType(deck),
            partial(_move_to_pile, deck, pile),
            is_list=True,
            secret=deck.in_the_app,
        )

    keeper = "player" if deck.own_decks else "game"
    count = CorrectableField(
        "player",
        "hand_count",
        "cards in hand",
        NumberArgumentType(0, len(deck.cards)),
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
    """Return the pile that holds a card. A real card that is not among the discards counts as in the deck."""
    seats = things[GAME]["players"] if holder == GAME else [holder]
    piles: list[tuple[ThingId, str]] = [(holder, "discard"), *((seat, "hand") for seat in seats)]
    return next(
        ((thing, pile) for thing, pile in piles if card in (things[thing][pile] or ())), (holder, "deck")
    )


def _in_words(thing: ThingId, pile: str) -> tuple[str, tuple[FieldValue, ...]]:
    name = "discards" if pile == "discard" else pile
    return (f"the {name}", ()) if thing == GAME else (f"{{player}}'s {name}", (thing,))


def _move_to_pile(deck: CardDeck, pile: str, tx: GameTransaction, thing: ThingId, cards: FieldValue) -> None:
    if not cards:
        raise IllegalCommand("Name the card.")
    for card in cards:
        source, target = _place_of(tx.things, card, deck.holder(thing)), (thing, pile)
        if source == target or not tx.things[source[0]][f"{source[1]}_count"]:
            raise IllegalCommand(
                f"{card_label(card)} is there already." if source == target else "The deck is empty."
            )
        deck.move(tx, (card,), source, target)
        ends, words = (
            (_in_words(*source), _in_words(*target)),
            "Correction: {card} goes from {phrase} to {phrase}.",
        )
        seats = tuple(Seat(holder) for holder in dict.fromkeys((source[0], thing)) if holder != GAME)
        if deck.real(tx.things) or "discard" in (source[1], pile):
            tx.say(words, card, *ends)
        else:
            tx.say("Correction: a card goes from {phrase} to {phrase}.", *ends)
            tx.say(words, card, *ends, audience=seats)
        if not deck.real(tx.things):
            tx.discloses = True
            for seat in seats:
                tx.call_to_look(seat)


def _recount(deck: CardDeck, tx: GameTransaction, seat: ThingId, count: FieldValue) -> None:
    more = count - tx.things[seat]["hand_count"]
    if more > tx.things[deck.holder(seat)]["deck_count"]:
        raise IllegalCommand("The deck does not hold enough cards for that.")
    piles: list[tuple[ThingId, str]] = [(deck.holder(seat), "deck"), (seat, "hand")]
    source, target = piles if more > 0 else reversed(piles)
    deck.move(tx, abs(more), source, target)
    tx.say("Correction: {player} holds {text}.", seat, counted(count, "card"))
