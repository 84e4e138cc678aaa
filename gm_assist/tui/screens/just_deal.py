"""The screen of a game that is only being dealt."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from gm_assist.engine.model.records import since_the_last_new_deal
from gm_assist.session.just_deal import dealt_at, is_any_roles, is_waiting
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.just_deal import JustDealFlow
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.page import NamedCommand, Page
from gm_assist.tui.screens.game_screen import GameScreen
from gm_assist.tui.text.notes import alert_lines, log_lines, now_lines, phone_lines, stage_heading
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import STRONG, line
from gm_assist.tui.widgets.board import Board


class JustDealScreen(GameScreen):
    """The players, and the few things that only the app can judge."""

    BINDINGS: ClassVar = [
        Binding("u", "undo", "Undo"),
        Binding("U", "redo", "Redo", show=False),
        Binding("J", "phones", "Phones"),
        Binding("x", "more", "More"),
        Binding("h", "home", "Home"),
        Binding("q", "app.leave", "Quit"),
    ]

    def __init__(self, flow: GameFlow) -> None:
        super().__init__(flow)
        self.deal = JustDealFlow(flow)
        self._board = Board(self.now, self.prompt, self.moves, self.recent)

    def body(self) -> ComposeResult:
        yield from (self.header, self._board)

    def draw(self) -> None:
        view = self.flow.view
        self.header.title, self.header.middle, self.header.mode = (
            view.book.scenario.title,
            stage_heading(view),
            self.host.mode,
        )
        offers = self.deal.offers()
        if not is_waiting(self.flow.game):
            words = [
                *alert_lines(view),
                line("The deal is not finished.", STRONG),
                *phone_lines(view, self.flow.menu),
            ]
        elif is_any_roles(view.book):
            words = now_lines(view)
            offers.append(Offer("m", "New round", self._new_round, aside="shuffled afresh"))
        elif self.deal.is_winding_up():
            words = now_lines(view)
        else:
            words = [
                *alert_lines(view),
                line("Everyone has their secret. Play on the table, and come back when you need to.", STRONG),
            ]
        self.prompt.show(words)
        self.show_offers(view, offers)
        rows = self._board.show(view, None, None)
        self.recent.show(log_lines(self.log_entries(max(rows, 1)), Painter(view), self.flow.host.fresh_after))

    def named_commands(self) -> list[NamedCommand]:
        return [*(NamedCommand(one.label, one.run) for one in self.offers), *Page.named_commands(self)]

    def action_undo(self) -> None:
        game = self.flow.game
        if game.done and (game.done[-1].serial > dealt_at(game) or not since_the_last_new_deal(game.done)):
            self.flow.undo()
        else:
            self.deal.start_again()

    def action_redo(self) -> None:
        self.flow.redo()

    def action_more(self) -> None:
        self.offer_more()

    def action_home(self) -> None:
        self.flow.host.go_home()

    def _new_round(self) -> None:
        from gm_assist.session.any_roles import roles_of
        from gm_assist.tui.screens.any_roles import AnyRolesScreen

        view, host = self.flow.view, self.flow.host
        names = [view.name(seat) for seat in view.seats if not view.is_out(seat)]
        host.open_page(AnyRolesScreen(host, roles_of(view.book), names, referee=view.refereed))
