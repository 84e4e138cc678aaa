"""The game screen of the table and the referee: whose go it is, what happens now, which key does it."""

from functools import partial

from gm_assist.engine.actions import Action, Command
from gm_assist.engine.sight import REFEREE
from gm_assist.text import listing
from gm_assist.tui.board import Board, Offer, with_keys
from gm_assist.tui.page import Key
from gm_assist.tui.panels import (
    log_rows,
    now_rows,
    phase_tracks,
    player_rows,
    reminder_rows,
    stage_of,
    title_of,
)
from gm_assist.tui.pins import PinPage, has_pin
from gm_assist.tui.rows import paragraphs


class TablePage(Board):
    def draw(self) -> None:
        view = self.sitting.view
        self.banner.show(title_of(view), phase_tracks(view), self.gm.mode)
        self.now.show(paragraphs([now_rows(view), self.offer_rows()]))
        self.recent.show(log_rows(view.log(), self.sitting.fresh_after))
        self.players.show(player_rows(view))
        self.remember.show(reminders := reminder_rows(view))
        self.remember.display = bool(reminders)

    def bar(self) -> list[Key]:
        return [*self.table_keys(), Key("q", "Quit", self.gm.leave), Key("n", None, self.sitting.next_phase)]

    def offers(self) -> list[Offer]:
        sitting, view = self.sitting, self.sitting.view
        if view.over:
            return []
        step, its_action = self._natural_step()
        others = [self.offer_of(entry) for entry in sitting.menu.entries() if entry.action is not its_action]
        if view.book.phases[view.phase].stage == "turn":
            others += [
                Offer(fact.key, fact.field.label, partial(sitting.edit_fact, name))
                for name, fact in view.book.facts.items()
                if fact.key
            ]
        onward = Offer("n", f"On to {view.upcoming()}", sitting.next_phase)
        return (
            [step, *with_keys(others), onward] if step else [onward._replace(key="enter"), *with_keys(others)]
        )

    def _natural_step(self) -> tuple[Offer | None, Action | None]:
        """What Enter does, if not to leave the phase; and the action that then needs no line of its own."""
        sitting, view, menu = self.sitting, self.sitting.view, self.sitting.menu
        if seats := menu.awaited():
            label = f"Pass the laptop to {listing(map(view.name, seats))}"
            return Offer("enter", label, partial(sitting.behind_curtain, seats)), None
        if action := menu.owed():
            if menu.by_the_app(action):
                by_the_app = Offer(
                    "enter", action.default_text, partial(sitting.send, Command(action.name, {}))
                )
                return by_the_app, action if action.deals and sitting.viewer != REFEREE else None
            return Offer("enter", action.label, partial(sitting.start, action)), action
        if following := menu.following_player():
            return Offer(
                "enter", f"Done, on to {view.name(following)}", partial(sitting.send, Command("done", {}))
            ), None
        return None, None


class RefereePage(TablePage):
    secret = True
    idle_seconds = 120

    def on_mount(self) -> None:
        if not has_pin(self.sitting.game, REFEREE):
            self.tell("Anyone can open this screen until you set a PIN: press P.", "secret")

    def draw(self) -> None:
        super().draw()
        view = self.sitting.view
        where = f"{stage_of(view)} · {view.phase_name(view.phase)}"
        self.banner.show("REFEREE: EVERY SECRET IS SHOWING", mode=where)

    def bar(self) -> list[Key]:
        return [
            Key("escape", "Hide", self.gm.back_to_table),
            *self.table_keys(),
            Key("P", "PIN", lambda: self.gm.open_page(PinPage(self.sitting.game, REFEREE))),
            Key("n", None, self.sitting.next_phase),
            Key("q", None, self.gm.leave),
        ]
