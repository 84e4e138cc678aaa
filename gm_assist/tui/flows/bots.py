"""Bots at the table: letting them move, and resolving what they attempt."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gm_assist.bots.legal_moves import Decision
from gm_assist.bots.live_bots import Attempt, LiveBots
from gm_assist.bots.live_orders import LiveOrders
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.tui.dialogs.attempt import AttemptDialog
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.flows.learning import Learning
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.flows.ways_to_play import muster_offer, set_up_offers

PACE = 0.5
"""Seconds between moves while a game is watched."""


@dataclass
class _Run:
    """One spell of bots' moves, until they need people or are stopped."""

    watching: bool = False
    then: Callable[[], object] | None = None
    """Set while they are finishing a phase in a hurry: what follows."""


class BotRunner:
    """The bots take one step at a time and think in a worker, so the screen keeps up and a key stops them."""

    def __init__(self, host: GameHost, game: Game) -> None:
        self._host, self.game, self.live = host, game, LiveBots(game)
        self._run: _Run | None = None
        self.thinking = False
        self.learning = Learning(host, game.book, self.live.minds)

    @property
    def running(self) -> bool:
        return self._run is not None

    @property
    def watching(self) -> bool:
        return self._run is not None and self._run.watching

    def stop(self) -> None:
        self._run, self.live.unattended = None, False
        if table := self.live.table:
            table.hurried = False

    def orders(self) -> LiveOrders | None:
        """In a game that has a table."""
        return LiveOrders(self.live, table) if (table := self.live.table) else None

    def go_on(self) -> None:
        """After a person's move at a table: a spent activation ends, and the bots follow at once."""
        if (orders := self.orders()) is None or self.running:
            return
        if spent := orders.is_spent():
            orders.end_activation(spent)
        view = View(self.game, TABLE)
        if view.people and TabletopView(view).is_deployed() and self.live.has_more():
            self._run = run = _Run()
            self._host.later(0.01, partial(self._step, run))

    def go_back(self) -> None:
        """After an undo at a table: on back past what no person chose, but never past a secret."""
        while self.game.done and not self.game.done[-1].step.discloses and self._is_between_choices():
            self.game.undo()

    def go_forward(self) -> None:
        while self.game.undone and self._is_between_choices():
            self.game.redo()

    def _is_between_choices(self) -> bool:
        view, orders = View(self.game, TABLE), self.orders()
        table = TabletopView(view)
        if not (orders and view.people and table.is_in_activations()):
            return False
        if table.mode() == "screen":
            return bool(orders.is_spent()) or self.live.has_more()
        return bool(self.game.undone) and self.game.undone[-1].step.moves[0].action == table.command("rest")

    def natural_step(self) -> Offer | None:
        if self.running:
            return Offer("enter", "The bots are playing. Esc stops them.", self.stop)
        if attempt := self.live.attempt:
            return Offer("enter", f"{attempt.words}…", self.start)
        label = "Let the bots move" if self.game.settings.bots else "Let the app roll"
        return Offer("enter", label, self.start) if self.thinking or self.live.has_more() else None

    def have_finished(self) -> bool:
        """Whether, at a table, there are bots and none has a miniature left to activate."""
        view = View(self.game, TABLE)
        table = TabletopView(view)
        return bool(view.bots) and table.is_in_activations() and not table.has_activations_left()

    def muster(self, flow: GameFlow) -> Offer | None:
        return muster_offer(flow)

    def offers(self, flow: GameFlow) -> list[Offer]:
        view, offers = flow.view, set_up_offers(flow)
        if (
            not self.running
            and self.live.has_more()
            and not (self.live.table and view.people and self.live.rolls_everything)
        ):
            offers.append(Offer("W", "Watch, with every attempt rolled", partial(self.start, watching=True)))
        people = [seat for seat in view.people if not view.is_out(seat)]
        seats = [seat for seat in people if view.active in (seat, None)]
        if attempts := [one for seat in seats for one in self.live.attempts_of(seat)]:
            key, label, action = (
                "A",
                "Attempt something, with no miniatures",
                attempts[0].choice.search.action,
            )
            if action and TabletopView(view).governs(action):
                key, label = action.presentation.key or key, f"{action.label}, rolled by the app"
            offers.append(Offer(key, label, partial(self._pick_attempt, attempts)))
        return offers

    def start(self, *, watching: bool = False) -> None:
        self._begin(_Run(watching))

    def wind_up(self, then: Callable[[], object]) -> None:
        self.live.skip_to_the_end_of_the_phase()
        self._begin(_Run(then=then))

    def _begin(self, run: _Run) -> None:
        self._run, self._host.fresh_after = run, self.game.serial
        self.live.unattended = run.watching
        self._step(run)

    def _step(self, run: _Run) -> None:
        if run is not self._run:
            return
        if self.thinking:  # it is the thought of a run that was stopped
            self._host.later(0.05, partial(self._step, run))
            return
        before, self._run = View(self.game, TABLE), None  # an error leaves them stopped
        serial, think = self.game.serial, self.live.begin_step()
        self._run = run
        self.learning.follow()
        if think is None:
            self._after_a_step(run, before, serial)
        else:
            self.thinking = True
            self._host.in_background(partial(self._think, think), partial(self._decided, run, before, serial))

    def _think(self, think: Callable[[], Decision]) -> Decision | GmError:
        try:
            return think()
        except GmError as error:
            return error

    def _decided(self, run: _Run, before: View, serial: int, decision: Decision | GmError) -> None:
        self.thinking = False
        going_on, self._run = self._run, None
        if isinstance(decision, GmError):
            raise decision
        if self._host.journal and self._host.journal.game is self.game:
            self.live.end_step(decision)
        self._run = going_on
        if run is going_on:
            self._after_a_step(run, before, serial)

    def _after_a_step(self, run: _Run, before: View, serial: int) -> None:
        self._run, game = None, self.game
        if (attempt := self.live.attempt) and not (run.watching or run.then or self.live.rolls_everything):
            self._host.open_page(AttemptDialog(attempt, self._resolve_and_go_on, View(game, TABLE)))
            return
        if attempt:
            self.live.resolve(attempt, None)
        now, moved = View(game, TABLE), game.serial > serial
        if run.then and ((now.turn, now.phase) != (before.turn, before.phase) or not self.live.has_more()):
            self._host.afterwards(run.then)
        elif self.live.has_more() and (run.watching or run.then or now.people or not moved):
            self._run = run
            if run.watching and moved:
                self._host.fresh_after = serial
            self._host.later(PACE if run.watching and moved else 0.01, partial(self._step, run))
        elif TabletopView(now).mode() == "miniatures":
            lines = now.log.since(self._host.fresh_after)
            self._host.page.tell(" ".join(line.text for line in lines if line.kind == LineKind.HOLD))
        self.live.unattended = self.watching

    def _resolve(self, attempt: Attempt, success: bool | None) -> None:
        self._host.fresh_after = self.game.serial
        self.live.resolve(attempt, success)

    def _resolve_and_go_on(self, attempt: Attempt, success: bool | None) -> None:
        self._resolve(attempt, success)
        if View(self.game, TABLE).people and self.live.has_more():
            self._run = run = _Run()
            self._host.later(0.01, partial(self._step, run))

    def _pick_attempt(self, attempts: list[Attempt]) -> None:
        choices = tuple(Choice(one, f"{one.words} ({one.percent:g}%)") for one in attempts)
        question = Question("It is rolled from the scenario's model.", "pick", choices)
        self._host.open_page(
            Pick("Attempt", question, lambda one: self._resolve(one, None), View(self.game, TABLE))
        )
