"""The dialog that asks the user to confirm an action."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import STRONG, Line, spaced, styled
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import Panel


class ConfirmDialog(Dialog):
    """A dialog that asks the user to confirm an action with a letter key, and then calls `then`.

    Enter does nothing here, so that a held Enter can never agree to anything.
    """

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
        """Make the dialog. If a phone's move could make `words` untrue, give a function that returns them."""
        super().__init__(title)
        self._words, self._then, self._paint = words, then, paint or Painter()
        self._text, self._yes = Panel(classes="spaced"), KeyMenu(can_focus=False)
        self._item = MenuItem(key, styled(yes, STRONG), self._agree)

    def contents(self) -> ComposeResult:
        yield from (self._text, self._yes)

    def draw(self) -> None:
        words = self._words() if callable(self._words) else self._words
        self._text.show(spaced([Line(self._paint(text))] for text in words))
        self._yes.show([self._item])

    def menus(self) -> Sequence[KeyMenu]:
        return [self._yes]

    def _agree(self) -> None:
        self.action_close()
        self._then()
