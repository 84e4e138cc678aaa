"""The end screen: who won and why. Showing every secret is a step of its own."""

from functools import partial

from textual.app import ComposeResult

from gm_assist.engine.rules.command import Command
from gm_assist.tui.board import Board
from gm_assist.tui.offers import Offer
from gm_assist.tui.page import Key
from gm_assist.tui.panels import reminder_rows, result_rows, title_of
from gm_assist.tui.rows import paragraphs


class ResultPage(Board):
    def body(self) -> ComposeResult:
        self.now.retitle("Result")
        yield self.now

    def draw(self) -> None:
        view = self.sitting.view
        self.banner.show(title_of(view), mode=self.gm.mode)
        self.now.show(paragraphs([result_rows(view), reminder_rows(view), self.offer_rows()]))

    def offers(self) -> list[Offer]:
        sitting, view = self.sitting, self.sitting.view
        reveal = Offer("s", "Show every secret", partial(sitting.send, Command("reveal", {})))
        return [
            *[reveal] * (view.book.catalog.has_secrets and not view.sees_everything()),
            *(offer._replace(key="c") for offer in self.card_offers()),
            Offer("b", "Write a battle report", self._report),
            Offer("m", "Rematch: same players, same rulings", partial(self.gm.rematch, sitting.game)),
            Offer("h", "Home screen", self.gm.go_home),
        ]

    def _report(self) -> None:
        from gm_assist.reports.writing import save_report

        assert self.gm.journal is not None
        path, view = save_report(self.sitting.game, self.gm.journal.path.stem), self.sitting.view
        kept = view.book.catalog.has_secrets and not view.sees_everything()
        self.tell(f"The report is in {path}" + " (with no secrets; s shows them first)" * kept)

    def bar(self) -> list[Key]:
        return [*(key for key in self.table_keys() if key.key != "R"), Key("q", "Quit", self.gm.leave)]
