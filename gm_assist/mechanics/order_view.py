"""The section of a view that shows what decided the order of play."""

from gm_assist.engine.model.private_fields import PrivateField
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.scenario.field_store import GAME, Seat

RESULTS = PrivateField[tuple[int, tuple[tuple[Seat, str], ...]]]("~order_results", (0, ()))
"""The turn in which the order was last decided, and each player's card or roll in words."""


class OrderView(ViewSection):
    """The cards or dice behind the order of play."""

    def result_of(self, seat: Seat) -> str | None:
        """Such as "flip 13", if chance has decided this turn's order."""
        turn, results = RESULTS.of(self._things[GAME])
        return dict(results).get(seat) if turn == self._view.turn > 0 else None
