"""Just deal: hurries through set-up, then offers only what a table without a tracker needs."""

from functools import partial

from gm_assist.engine.commands.forms import Form
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.command import Command
from gm_assist.mechanics.just_deal import JustDealKey
from gm_assist.scenario.field_store import Seat
from gm_assist.session.just_deal import (
    dealt_at,
    go_on_in_full,
    is_waiting,
    play_until_people_are_needed,
    start_again,
)
from gm_assist.text import listing
from gm_assist.tui.board import Board
from gm_assist.tui.dialogs import Confirm
from gm_assist.tui.form import FormPage
from gm_assist.tui.offers import Offer, with_keys
from gm_assist.tui.page import Key
from gm_assist.tui.panels import alert_rows, now_rows, phone_rows, title_of
from gm_assist.tui.rows import line, paragraphs


class WaitingPage(Board):
    _awaiting_phones = False

    def draw(self) -> None:
        view, game = self.sitting.view, self.sitting.game
        self.banner.show(title_of(view), mode=self.gm.mode)
        if not is_waiting(game):
            words = [line("The deal is not finished.", "strong"), *phone_rows(view, self.sitting.menu)]
        elif self._winding_up():
            words = now_rows(view)
        else:
            words = [
                line(
                    "Everyone has their secret. Play on the table, and come back when you need to.", "strong"
                )
            ]
        self.now.show(paragraphs([alert_rows(view), words, self.offer_rows()]))
        self.draw_players_and_log()

    def offers(self) -> list[Offer]:
        sitting, book = self.sitting, self.sitting.game.book
        if not is_waiting(sitting.game):
            skip = [Offer("n", "Go on without those who have not looked", self._skip)] * bool(
                self._awaited() and JustDealKey.of(book.scenario).just_deal
            )
            again = [Offer("a", "Start the deal again", self._start_again)] * bool(sitting.game.done)
            full = [Offer("f", "Go on as a full game", partial(go_on_in_full, sitting.game))]
            return [Offer("enter", "Go on with the deal", self.go_on), *again, *skip, *full]
        look = Offer("p", "Look again", sitting.private_look)
        if self._winding_up():
            return [Offer("enter", f"On to {sitting.view.progress.upcoming()}", sitting.next_phase), look]
        if (spec := JustDealKey.of(book.scenario).just_deal) is None:
            return [look, Offer("f", "Go on as a full game", partial(go_on_in_full, sitting.game))]
        end = partial(sitting.start, book.actions["finish"], then=self._ask_closing)
        return with_keys(
            [
                look,
                *(self._offer(book.actions[name]) for name in spec.offers),
                Offer("e", "End the game", end),
                Offer("f", "Go on as a full game", self._ask_turn),
            ],
            own="p",
        )

    def bar(self) -> list[Key]:
        game = self.sitting.game
        undo, redo = self.undo_keys()
        if not (game.done and game.done[-1].serial > dealt_at(game)):
            undo = Key("u", "Undo the deal" if game.done else None, self._start_again)
        reading = [
            Key("J", "Phones", self.show_phones),
            Key("r", "Rules", self.show_rules),
            Key("l", "Log", self.show_log),
            Key("?", "Help", self.show_help),
        ]
        return [undo, redo, *reading, Key("h", "Home", self.gm.go_home), Key("q", "Quit", self.gm.leave)]

    def go_on(self) -> None:
        step = play_until_people_are_needed(self.sitting.game)
        self._awaiting_phones = step is None and not is_waiting(self.sitting.game)
        match step:
            case Action() as action:
                self.sitting.start(action, then=self.go_on)
            case tuple(facts):
                self.sitting.edit_facts(facts, "Before the deal", then=self.go_on)
            case list(seats):
                self.sitting.behind_curtain(seats, then=self.go_on)

    def go_on_if_all_are_ready(self) -> None:
        """After a phone's move. Someone at the laptop is never called to it unasked."""
        menu = self.sitting.menu
        if self._awaiting_phones and not (menu.awaited() or menu.awaited(on_phones=True)):
            self.go_on()

    def _start_again(self) -> None:
        def again() -> None:
            start_again(self.sitting.game)
            self.go_on()

        words = [
            "The whole deal is taken back, and the log will say so.",
            "If nothing is changed, the app deals the same cards again.",
        ]
        self.gm.open_page(Confirm("Start the deal again", words, "Yes, start again", again))

    def _skip(self) -> None:
        sitting, spec = self.sitting, JustDealKey.of(self.sitting.game.book.scenario).just_deal
        names = listing(map(sitting.view.name, self._awaited()))
        words = [f"The app makes any secret choice that is still open for {names}. They can look later."]
        go_on = partial(sitting.play, Command("next", {"phase": spec and spec.waits_in}))
        self.gm.open_page(Confirm("Go on without them", words, "Yes, go on", go_on))

    def _awaited(self) -> list[Seat]:
        return self.sitting.menu.awaited() + self.sitting.menu.awaited(on_phones=True)

    def _winding_up(self) -> bool:
        view = self.sitting.view
        return not view.over and view.book.schedule.phases[view.phase].stage == "closing"

    def _offer(self, action: Action) -> Offer:
        sitting = self.sitting
        if not sitting.menu.is_private(action):
            return self.offer_of(sitting.menu.entry(action))
        ask = partial(sitting.private_look, lambda private: private.choose(private.menu.entry(action)))
        return Offer(action.presentation.key, action.label, ask)

    def _ask_closing(self) -> None:
        if self._winding_up():
            self.sitting.next_phase()

    def _ask_turn(self) -> None:
        game = self.sitting.game
        form = Form(game, TABLE, game.book.actions["jump"])
        self.gm.open_page(FormPage(form, partial(go_on_in_full, game), "Go on as a full game"))
