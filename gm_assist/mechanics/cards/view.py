"""The section of a view that shows a hand of cards."""

from typing import NamedTuple

from gm_assist.engine.model.state import with_values
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.mechanics.cards.deck import OFFERED_TO, standing_offer
from gm_assist.mechanics.cards.faces import Faces, HeldCard
from gm_assist.scenario.field_store import Seat
from gm_assist.text import counted, listing


class TradeOffer(NamedTuple):
    """A trade that waits for an answer."""

    by: Seat
    terms: str
    """The whole offer in brief, such as "2♥ for any 1 card"."""
    price: str
    """What is asked in return."""
    cards: list[HeldCard]
    """The cards on offer, with the faces that they would show in the viewer's hand."""


class HandView(ViewSection):
    """Hands, where the app holds the cards."""

    def hand(self, seat: Seat) -> list[HeldCard] | None:
        """None where there are no hands in the app, or this one is hidden from the viewer."""
        faces = self.book.registry.find(Faces)
        if faces is None or self._view.value(seat, "hand") is None:
            return None
        return faces.hand(self._things, seat, self.book.field_rules.wording)

    def offers(self) -> list[TradeOffer]:
        """The offers that have been made to the viewer."""
        found = []
        for seat in (seat for seat in self._view.seats if OFFERED_TO.of(self._things[seat]) == self.viewer):
            cards, wanted = standing_offer(self._things, seat)
            price = f"any {counted(wanted, 'card')}" if isinstance(wanted, int) else self._cards(wanted)
            found.append(TradeOffer(seat, f"{self._cards(cards)} for {price}", price, self._if_held(cards)))
        return found

    def _if_held(self, cards: tuple[str, ...]) -> list[HeldCard]:
        faces, seat = self.book.registry.find(Faces), Seat(self.viewer)
        assert faces is not None
        return faces.hand(
            with_values(self._things, {(seat, "hand"): cards}), seat, self.book.field_rules.wording
        )

    def _cards(self, cards: tuple[str, ...]) -> str:
        return listing(self._say(("{card}", (card,))) for card in cards)
