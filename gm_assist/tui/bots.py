"""Bots at the table: letting them move, resolving what they attempt, and who has which seat."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from gm_assist.bots.live_bots import Attempt, LiveBots
from gm_assist.bots.policies import BOTS
from gm_assist.bots.seating import check_seating
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.log import LogEntry
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import Seat
from gm_assist.session.pins import has_pin
from gm_assist.session.seats import give_seat
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.offers import Offer
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.pins import PinCheck
from gm_assist.tui.rows import GAP, Row, key_row, line

if TYPE_CHECKING:
    from gm_assist.tui.app import GmApp

_SAME_PERSON = "the same person"
_PACE = 0.5
"""Seconds between moves while a game is watched."""


class BotTable:
    """Bots take one step at a time between frames, so that the screen keeps up and a key stops them."""

    def __init__(self, app: "GmApp", game: Game) -> None:
        self._app, self.game, self.company = app, game, LiveBots(game)
        self.watching = False
        self._run: object = None

    @property
    def running(self) -> bool:
        return self._run is not None

    def stop(self) -> None:
        self._run, self.watching = None, False

    def natural_step(self) -> Offer | None:
        if self.running:
            return Offer("enter", "The bots are playing. Esc stops them.", self.stop)
        if attempt := self.company.attempt:
            return Offer("enter", f"{attempt.words}…", self.start)
        return Offer("enter", "Let the bots move", self.start) if self.company.has_more() else None

    def offers(self) -> list[Offer]:
        view, offers = View(self.game, TABLE), []
        if not self.running and self.company.has_more():
            offers.append(Offer("W", "Watch, with every attempt rolled", partial(self.start, watching=True)))
        people = [
            seat for seat in view.seats if seat not in self.game.settings.bots and not view.is_out(seat)
        ]
        seats = [view.active] if view.active in people else people if view.active is None else []
        if attempts := [one for seat in seats if seat for one in self.company.attempts_of(seat)]:
            offers.append(
                Offer("A", "Attempt something, with no miniatures", partial(self._pick_attempt, attempts))
            )
        return offers

    def start(self, *, watching: bool = False) -> None:
        self._run, self.watching = (run := object()), watching
        self._step(run, self.game.serial)

    def _step(self, run: object, since: int) -> None:
        if run is not self._run:
            return None
        company, game, self._run = self.company, self.game, None  # an error leaves them stopped
        before = game.serial
        company.step()
        if (attempt := company.attempt) and not (self.watching or game.settings.all_rolled):
            return self._app.open_page(
                AttemptPage(attempt, self._resolve_and_go_on, View(game, TABLE).log.recent(2))
            )
        if attempt:
            company.resolve(attempt, None)
        self._app.mark_fresh(since)
        stepped = (
            game.serial > before and len(game.settings.bots) == game.opening.players and not self.watching
        )
        if company.has_more() and not stepped:
            pause = _PACE if self.watching and game.serial > before else 0.01
            self._run = run
            self._app.later(
                pause,
                partial(self._step, run, game.serial if self.watching and game.serial > before else since),
            )
        return None

    def _resolve(self, attempt: Attempt, success: bool | None) -> None:
        before = self.game.serial
        self.company.resolve(attempt, success)
        self._app.mark_fresh(before)

    def _resolve_and_go_on(self, attempt: Attempt, success: bool | None) -> None:
        before = self.game.serial
        self._resolve(attempt, success)
        if len(self.game.settings.bots) < self.game.opening.players and self.company.has_more():
            self._run = run = object()
            self._app.later(0.01, partial(self._step, run, before))

    def _pick_attempt(self, attempts: list[Attempt]) -> None:
        choices = tuple(Choice(one, f"{one.words} ({one.percent:g}%)") for one in attempts)
        question = Question("It is rolled from the scenario's model.", "pick", choices)
        self._app.open_page(Pick("Attempt", question, lambda attempt: self._resolve(attempt, None)))


class AttemptPage(Dialog):
    def __init__(
        self, attempt: Attempt, resolve: Callable[[Attempt, bool | None], None], lately: list[LogEntry]
    ) -> None:
        super().__init__("A bot's attempt")
        self._lately = lately
        self._attempt, self._resolve = attempt, resolve

    def rows(self) -> list[Row]:
        return [
            *(line(entry.text, "muted") for entry in self._lately),
            GAP,
            line(f"{self._attempt.words}.", "strong"),
            GAP,
            key_row("y", "Resolved on the table: it came off"),
            key_row("n", "Resolved on the table: it failed"),
            key_row("enter", f"Roll it from the model: {self._attempt.percent:g}%", role="strong"),
        ]

    def keys(self) -> list[Key]:
        ways = {"y": True, "n": False, "enter": None}
        return [
            *(Key(key, None, partial(self._answer, way)) for key, way in ways.items()),
            Key("escape", "Later", self.close),
        ]

    def _answer(self, success: bool | None) -> None:
        self.close()
        self._resolve(self._attempt, success)


def show_seats(app: "GmApp", game: Game) -> None:
    view = View(game, TABLE)

    def hand_over(seat: Seat, kind: str | None) -> None:
        same = kind == _SAME_PERSON
        check_seating(game, {seat: kind} if kind and not same else {})
        change = partial(give_seat, game, seat, None if same else kind, same_person=same)
        return (
            app.open_page(PinCheck(game, seat, view.name(seat), change)) if has_pin(game, seat) else change()
        )

    def ask_who(seat: Seat) -> None:
        kinds: dict[str | None, str] = {kind: f"A bot: {kind}" for kind in reversed(BOTS)}
        kinds[None] = "A person, who then sees its secrets"
        if game.settings.alone and view.people and seat in game.settings.bots:
            kinds[None] = "Another person: secrets go behind the curtain"
            kinds[_SAME_PERSON] = "The person who is playing already, with no curtain"
        choices = (
            Choice(kind, label, "As now." if kind == game.settings.bots.get(seat) else None)
            for kind, label in kinds.items()
        )
        question = Question("Who takes this seat? The log will say so.", "pick", tuple(choices))
        app.open_page(Pick(view.name(seat), question, partial(hand_over, seat)))

    seats = (
        Choice(seat, f"{view.name(seat)} ({game.settings.bots.get(seat, 'a person')})", seat=seat)
        for seat in view.seats
    )
    app.open_page(Pick("Seats", Question("Which seat changes hands?", "pick", tuple(seats)), ask_who))
