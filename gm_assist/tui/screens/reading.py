"""A page that is only read: the rules, the help, the full log."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll

from gm_assist.tui.page import Page, back
from gm_assist.tui.text.paragraphs import Line
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.panel import Panel


class ReadingScreen(Page):
    """One long text that scrolls."""

    BINDINGS: ClassVar = [
        Binding("space", "page_down", "Page down", key_display="↑↓ Space"),
        back(),
        Binding("q", "close", show=False),
    ]

    def __init__(self, title: str, lines: Sequence[Line], *, from_the_end: bool = False) -> None:
        super().__init__()
        self._heading, self._from_the_end = title, from_the_end
        self._header, self.text, self._scroll = HeaderBar(), Panel(), VerticalScroll(id="reading")
        self.text.show(lines)

    def body(self) -> ComposeResult:
        yield self._header
        with self._scroll:
            yield self.text

    def start(self) -> None:
        self._header.title, self._header.mode = self._heading, self.host.mode
        if self._from_the_end:
            self._scroll.anchor()

    def action_page_down(self) -> None:
        self._scroll.scroll_page_down(animate=False)
