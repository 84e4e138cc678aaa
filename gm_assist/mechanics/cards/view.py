"""The section of a view that shows a hand of cards."""

from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.mechanics.cards.faces import Faces, HeldCard
from gm_assist.scenario.field_store import Seat


class HandView(ViewSection):
    """Hands, where the app holds the cards."""

    def hand(self, seat: Seat) -> list[HeldCard] | None:
        """None where there are no hands in the app, or this one is hidden from the viewer."""
        faces = self.book.registry.find(Faces)
        if faces is None or self._view.value(seat, "hand") is None:
            return None
        return faces.hand(self._things, seat, self.book.field_rules.wording)
