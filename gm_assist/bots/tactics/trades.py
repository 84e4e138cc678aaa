"""What cards are worth to their holder, and so what a trade is."""

from collections.abc import Iterable

from gm_assist.bots.tactics.worths import Worths, card_subject
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import MODE
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

_ANY_CARD = 0.1
"""In VP. One that does nothing here can still be traded on."""
_A_GIFT = 0.25
_GREED = 0.06
_USABLE = 0.5
"""The chance that a time comes to play a card."""
_A_BLOW = 0.3
"""In VP: a card that doubles the odds of an attack, or stops one."""


class CardWorths:
    """In VP, by the face that each card would show in the seat's own hand."""

    def __init__(self, book: Rulebook, things: FieldStore, seat: Seat, worths: Worths) -> None:
        faces, table = book.registry.find(Faces), book.registry.find(Tabletop)
        assert faces is not None
        self._book, self._faces, self._seat, self._worths = book, faces, seat, worths
        self._effects = table.spec.cards if table and MODE.of(things[GAME]) else {}
        self._known: dict[str, float] = {}
        self._gifts: dict[str, bool] = {}

    def face(self, things: FieldStore, card: str) -> str:
        return self._faces.of(things, {ACTOR: self._seat, "card": card}).name

    def of(self, things: FieldStore, cards: Iterable[str]) -> float:
        return sum([self._known.get(card) or self._work_out(things, card) for card in cards])

    def is_a_gift(self, things: FieldStore, card: str) -> bool:
        """Whether playing it has been found to do a good deal more for rivals than for its holder."""
        if (is_one := self._gifts.get(card)) is None:
            is_one = self._gifts[card] = self._played(self.face(things, card)) < -_A_GIFT
        return is_one

    def cost_of(self, things: FieldStore, trade: Args) -> float:
        """Of the cards that an offer or an acceptance gives. To ask for more risks a refusal."""
        greed = max(how_many(trade.get("back", 0)) - len(trade["cards"]), 0)
        return self.of(things, trade["cards"]) + _GREED * greed

    def gain_by_accepting(self, things: FieldStore) -> float:
        """Of the offer that waits for the seat, if it gives the least that it can."""
        offered, wanted = cards_on_offer(things, self._seat)
        if isinstance(wanted, int):
            hand = sorted(self.of(things, [card]) for card in things[self._seat]["hand"] or ())
            return self.of(things, offered) - sum(hand[:wanted])
        return self.of(things, offered) - self.of(things, wanted)

    def _played(self, face: str) -> float:
        return self._worths.of(card_subject(self._book, face), self._seat)

    def _work_out(self, things: FieldStore, card: str) -> float:
        """By the VP that playing it has made due, and by what it does to an order."""
        face = self.face(things, card)
        worth = _ANY_CARD + _USABLE * max(self._played(face), 0)
        if effect := self._effects.get(face):
            worth += _A_BLOW * (
                1 if effect.does else abs(effect.odds - 100) / 100 + abs(effect.move - 100) / 200
            )
        self._known[card] = worth
        return worth
