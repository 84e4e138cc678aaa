"""Asks before something is done."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import STRONG, Line, spaced, styled
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import Panel


class Confirm(Dialog):
    """Enter does nothing here, so that a held Enter can never agree to anything."""

    BINDINGS: ClassVar = [Binding("n", "close", show=False)]

    def __init__(
        self,
        title: str,
        words: Sequence[str] | Callable[[], Sequence[str]],
        yes: str,
        then: Callable[[], object],
        key: str = "y",
        paint: Painter | None = None,
    ) -> None:
        """Words that a phone's move could make untrue are given as what works them out."""
        super().__init__(title)
        self._words, self._then, self._paint = words, then, paint or Painter()
        self._text, self._yes = Panel(classes="spaced"), KeyMenu(can_focus=False)
        self._item = MenuItem(key, styled(yes, STRONG))

    def contents(self) -> ComposeResult:
        yield from (self._text, self._yes)

    def draw(self) -> None:
        words = self._words() if callable(self._words) else self._words
        self._text.show(spaced([Line(self._paint(text))] for text in words))
        self._yes.show([self._item])

    def menus(self) -> Sequence[KeyMenu]:
        return [self._yes]

    def on_key_menu_chosen(self) -> None:
        self.host.act(self._agree)

    def _agree(self) -> None:
        self.action_close()
        self._then()
