"""The end screen: who won and why. Showing every secret is a step of its own."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll

from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.offers import Offer
from gm_assist.tui.screens.game_screen import FullGameScreen
from gm_assist.tui.text.notes import log_lines, stage_heading
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.players import player_summaries
from gm_assist.tui.text.race import race_lines
from gm_assist.tui.text.result import verdict_lines, winners_lines
from gm_assist.tui.widgets.panel import Panel, light_up, retitle

_ROOMY = 30


class ResultScreen(FullGameScreen):
    """The winners in large letters, and then each player unmasked."""

    BINDINGS: ClassVar = [
        Binding("up", "scroll(-1)", show=False, priority=True),
        Binding("down", "scroll(1)", show=False, priority=True),
        Binding("pageup", "scroll(-10)", show=False, priority=True),
        Binding("pagedown", "scroll(10)", show=False, priority=True),
    ]

    def __init__(self, flow: GameFlow) -> None:
        super().__init__(flow)
        self._column = Vertical(id="column")
        self._winners, self._verdicts = Panel(id="winners"), Panel()
        self._scroll, self._race = (
            VerticalScroll(id="verdicts", classes="box", can_focus=False),
            Panel("Score race", classes="box"),
        )

    def body(self) -> ComposeResult:
        yield from (self.header, self._winners)
        with Horizontal():
            with self._scroll:
                yield self._verdicts
            with self._column:
                with self.now:
                    yield self.moves
                yield from (self._race, self.recent)

    def draw(self) -> None:
        view, (width, height) = self.flow.view, self.app.size
        self.header.title, self.header.middle, self.header.mode = (
            view.book.scenario.title,
            stage_heading(view),
            self.host.mode,
        )
        self._column.styles.width = column = width * 2 // 5 if width >= 100 else 30
        self._winners.show(winners_lines(view, width - 6, large=True))
        light_up(self._winners, next(iter(view.winners), None))
        retitle(
            self._scroll,
            "Unmasked" if view.book.field_rules.has_secrets and not view.scores.has_vp() else "Result",
        )
        self._verdicts.show(verdict_lines(view, roomy=height >= _ROOMY))
        self.show_offers(view, self._offers(view))
        racing = view.scores.has_vp() and height >= _ROOMY
        self._race.show_or_hide(race_lines(view, player_summaries(view), column - 4) if racing else [])
        self.recent.show(log_lines(self.log_entries(height), Painter(view), self.flow.game.serial))

    def action_scroll(self, rows: int) -> None:
        self._scroll.scroll_relative(y=rows, animate=False)

    def _offers(self, view: View) -> list[Offer]:
        flow = self.flow
        reveal = Offer("s", "Show every secret", partial(flow.send, Command("reveal", {})))
        return [
            *([reveal] if self._keeps_secrets() else []),
            *self.card_offers("c"),
            *(
                [Offer("H", "Step through it", self.action_history)]
                if TabletopView(view).is_deployed()
                else []
            ),
            Offer("b", "Write a battle report", self._report),
            Offer("m", "Rematch", partial(flow.host.rematch, flow.game), aside="same players, same rulings"),
            Offer("h", "Home screen", flow.host.go_home),
        ]

    def _keeps_secrets(self) -> bool:
        return self.flow.game.book.field_rules.has_secrets and not self.flow.view.sees_everything()

    def _report(self) -> None:
        from gm_assist.reports.writing import save_report

        journal = self.flow.host.journal
        assert journal is not None
        kept = " (with no secrets; s shows them first)" if self._keeps_secrets() else ""
        path = save_report(self.flow.game, journal.path.stem, journal.ended)
        self.tell(f"The report is in {path}{kept}")
