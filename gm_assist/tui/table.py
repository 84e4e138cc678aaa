"""The game screen of the table and the referee: whose go it is, what happens now, which key does it."""

from functools import partial

from gm_assist.engine.actions import Action, Command
from gm_assist.engine.sight import REFEREE
from gm_assist.text import listing
from gm_assist.tui.board import Board
from gm_assist.tui.clock_face import clock_rows, clock_title
from gm_assist.tui.offers import Offer, with_keys
from gm_assist.tui.page import Key
from gm_assist.tui.panels import (
    now_rows,
    phase_tracks,
    reminder_rows,
    stage_of,
    standing_rows,
    title_of,
)
from gm_assist.tui.pins import PinPage, has_pin
from gm_assist.tui.rows import paragraphs
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.widgets import Panel


class TablePage(Board):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        panel = sitting.game.book.scenario.screen.panel
        self.clock, self.standing = (
            Panel("", id="clock"),
            Panel(panel.title if panel else "In play", id="standing"),
        )

    def side(self) -> list[Panel]:
        return [self.clock, self.players, self.standing, self.remember]

    def draw(self) -> None:
        view = self.sitting.view
        self.banner.show(title_of(view), phase_tracks(view), self.gm.mode)
        self.now.show(paragraphs([now_rows(view), *map(self.offer_rows, self._groups())]))
        self.draw_players_and_log()
        self.standing.show_or_hide(standing_rows(view))
        self.remember.show_or_hide(reminder_rows(view))
        self.draw_clock()

    def draw_clock(self) -> None:
        reading = self.gm.clock and self.gm.clock.read()
        self.clock.show_or_hide(
            clock_rows(reading, self.side_width, self.gm.window[1] // 4) if reading else []
        )
        if reading:
            self.clock.retitle(
                clock_title(reading), f"t {'Pause' if reading.running else 'Start'} · T Restart"
            )

    def bar(self) -> list[Key]:
        return [*self.table_keys(), Key("q", "Quit", self.gm.leave), Key("n", None, self.sitting.next_phase)]

    def keys(self) -> list[Key]:
        clock = self.gm.clock
        if not (clock and (reading := clock.read())):
            return super().keys()
        toggle = "pause" if reading.running else "start" if reading.left else "restart"
        return [
            Key("t", None, partial(clock.work, toggle)),
            Key("T", None, partial(clock.work, "restart")),
            *super().keys(),
        ]

    def offers(self) -> list[Offer]:
        return [offer for group in self._groups() for offer in group]

    def _groups(self) -> tuple[list[Offer], list[Offer]]:
        """What belongs to this phase, and what can be done at any time in a turn."""
        sitting, view, menu = self.sitting, self.sitting.view, self.sitting.menu
        if view.over:
            return [], []
        step, its_action = self._natural_step()
        turn = {phase.id for phase in view.book.stages["turn"]}
        entries = [e for e in menu.entries() if e.action is not its_action and not e.action.interrupt]
        standing = [entry for entry in entries if entry.action.phases >= turn] if menu.interrupts() else []
        any_time = [Offer(a.key, a.label, partial(sitting.interrupt, a)) for a in menu.interrupts()]
        any_time += map(self.offer_of, standing)
        own = [self.offer_of(entry) for entry in entries if entry not in standing] + self._other_ways(step)
        if view.book.phases[view.phase].stage == "turn":
            facts = (fact for fact in view.book.facts.values() if fact.key and view.asked_of(fact))
            own += [Offer(fact.key, fact.field.label, partial(sitting.edit_fact, fact)) for fact in facts]
        keyed = with_keys([*any_time, *own], taken="t" * bool(view.book.parts.countdown))
        any_time, own = keyed[: len(any_time)], keyed[len(any_time) :]
        onward = Offer("n", self._onward(), sitting.next_phase)
        return [step, *own, onward] if step else [onward._replace(key="enter"), *own], any_time

    def _onward(self) -> str:
        view = self.sitting.view
        phase = view.book.phases[view.phase]
        if any(map(view.asked_of, phase.asks)):
            return "Answer the questions" + " and score" * bool(phase.scoring)
        return f"{'Score, and on' if phase.scoring else 'On'} to {view.upcoming()}"

    def _other_ways(self, step: Offer | None) -> list[Offer]:
        """Whichever way to do this phase's business is not the natural one."""
        menu = self.sitting.menu
        ways = [self._slips("e"), self._lap("a")] if menu.on_slips() else []
        if menu.last_to_activate():
            ways.append(self._done("d"))
        return [way for way in ways if way and not (step and way.label == step.label)]

    def _natural_step(self) -> tuple[Offer | None, Action | None]:
        """What Enter does, if not to leave the phase; and the action that then needs no line of its own."""
        sitting, menu = self.sitting, self.sitting.menu
        if (slips := menu.on_slips()) and slips[1] and menu.owing(slips[0]):
            return self._slips("enter"), None
        if lap := self._lap("enter"):
            return lap, None
        if action := menu.owed():
            if not menu.by_the_app(action):
                return Offer("enter", action.label, partial(sitting.start, action)), action
            by_the_app = Offer("enter", action.default_text, partial(sitting.send, Command(action.name, {})))
            return by_the_app, None if sitting.asks_anything(action) else action
        return None if menu.last_to_activate() else self._done("enter"), None

    def _slips(self, key: str) -> Offer | None:
        slips = self.sitting.menu.on_slips()
        return slips and Offer(key, "Type in the paper slips", partial(self.sitting.enter_slips, slips[0]))

    def _lap(self, key: str) -> Offer | None:
        view, seats = self.sitting.view, self.sitting.menu.awaited()
        everyone = len(seats) > 2 and len(seats) == sum(not view.value(seat, "out") for seat in view.seats)
        label = (
            "Pass the laptop round" if everyone else f"Pass the laptop to {listing(map(view.name, seats))}"
        )
        return Offer(key, label, partial(self.sitting.behind_curtain, seats)) if seats else None

    def _done(self, key: str) -> Offer | None:
        sitting, following = self.sitting, self.sitting.menu.following_player()
        if following is None:
            return None
        return Offer(
            key, f"Done, on to {sitting.view.name(following)}", partial(sitting.send, Command("done", {}))
        )


class RefereePage(TablePage):
    secret = True
    idle_seconds = 120

    def draw(self) -> None:
        super().draw()
        view = self.sitting.view
        where = f"{stage_of(view)} · {view.phase_name(view.phase)}"
        self.banner.show("REFEREE: EVERY SECRET IS SHOWING", mode=where)
        self.recent.retitle(
            "Log", "" if has_pin(self.sitting.game, REFEREE) else "No PIN guards this screen: P sets one"
        )

    def bar(self) -> list[Key]:
        return [
            Key("escape", "Hide", self.gm.back_to_table),
            *(key._replace(label=None) if key.key == "p" else key for key in self.table_keys()),
            Key("P", "PIN", lambda: self.gm.open_page(PinPage(self.sitting.game, REFEREE))),
            Key("n", None, self.sitting.next_phase),
            Key("q", None, self.gm.leave),
        ]
