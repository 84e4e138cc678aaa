"""How a game ended, as a viewer is told it."""

from gm_assist.engine.model.private_fields import ENDING, VERDICT
from gm_assist.engine.model.visibility import may_see_fields
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.scenario.field_store import GAME, Seat
from gm_assist.text import listing


class OutcomeView(ViewSection):
    """The ending, the winners, and why each player won or lost."""

    def ending(self) -> str | None:
        why = ENDING.of(self._things[GAME])
        return None if why is None else self._say(why)

    def result(self) -> str | None:
        """Who won, once the game is over."""
        if not (winners := self._view.winners):
            return self.book.scenario.no_winner if self._view.over else None
        return f"{listing(map(self._view.name, winners))} {'wins' if len(winners) == 1 else 'win'}."

    def verdict(self, seat: Seat) -> list[str] | None:
        """Why a player won or lost; None where the reason would give away a secret."""
        if seat not in self._view.winners and not may_see_fields(
            self.book.victory.secrets, self._things, self.viewer, seat
        ):
            return None
        return [self._say(reason) for reason in VERDICT.of(self._things[seat])]
