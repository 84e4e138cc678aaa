"""How a game ended, as a viewer is told it."""

from gm_assist.engine.model.private_fields import ABANDONED, ENDING, VERDICT
from gm_assist.engine.model.visibility import may_see_fields
from gm_assist.engine.run.judging import no_winner
from gm_assist.engine.views.placings import placings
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
            return no_winner(self.book, self._things) if self._view.over else None
        return f"{listing(map(self._view.name, winners))} {'wins' if len(winners) == 1 else 'win'}."

    def is_abandoned(self) -> bool:
        """Whether it could not go on without somebody who left, and so was not judged."""
        return ABANDONED.of(self._things[GAME])

    def ranking(self) -> dict[Seat, int]:
        """Each player's place, the best first. Those who are level share a place."""
        return {seat: placing.place for seat, placing in placings(self._view).items()}

    def upset(self) -> str | None:
        """Why the sole leader on VP did not win, where that is public."""
        view = self._view
        most = max(view.value(seat, "vp") for seat in view.seats)
        leader, *level = (seat for seat in view.seats if view.value(seat, "vp") == most)
        if level or not view.over or leader in view.winners or not (why := self.verdict(leader)):
            return None
        return f"{view.name(leader)} had the most VP, but did not win: {'; '.join(why)}."

    def own_result(self, seat: Seat) -> str:
        """Tells a player whether they won, in a game that is over."""
        winners = self._view.winners
        return "You won." if seat in winners else "You lost." if winners else "You did not win."

    def reason(self, seat: Seat) -> str | None:
        """A player's `verdict` as a sentence. It is None until the game is over, and where it is secret."""
        text = "; ".join(self.verdict(seat) or ()) if self._view.over else ""
        return f"{text[0].upper()}{text[1:]}." if text else None

    def verdict(self, seat: Seat) -> list[str] | None:
        """Why a player won or lost; None where the reason would give away a secret."""
        public = seat in self._view.winners or self._view.gone(seat) or ABANDONED.of(self._things[GAME])
        if not (public or may_see_fields(self.book.victory.secrets, self._things, self.viewer, seat)):
            return None
        return [self._say(reason) for reason in VERDICT.of(self._things[seat])]
