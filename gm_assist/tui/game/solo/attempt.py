"""The dialog that asks how a bot's attempt went."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult

from gm_assist.autoplay.audience import UnresolvedBotAttempt
from gm_assist.engine.views.view import View
from gm_assist.tui.page import Dialog, back
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import FAINT, STRONG, StyledLine, spaced, styled
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.panel import TextPanel


class BotAttemptResultDialog(Dialog):
    """A dialog that asks whether a bot's attempt succeeded on the real table, or whether the app is to roll
    it.

    The answer is passed to `resolve`, as True, False, or None for a roll.
    """

    BINDINGS: ClassVar = [back("Later")]

    def __init__(
        self,
        attempt: UnresolvedBotAttempt,
        resolve: Callable[[UnresolvedBotAttempt, bool | None], None],
        view: View,
    ) -> None:
        super().__init__("A bot's attempt")
        self._attempt, self._resolve, self._view = attempt, resolve, view
        self._text, self._menu = TextPanel(classes="spaced"), KeyMenu()

    def contents(self) -> ComposeResult:
        yield from (self._text, self._menu)

    def start(self) -> None:
        paint = PlayerNameHighlighter(self._view)
        lately = [StyledLine(paint(entry.text, FAINT, quiet=True)) for entry in self._view.log.recent(2)]
        words = ", ".join(filter(None, (self._attempt.words, self._attempt.reason)))
        self._text.show(spaced([lately, [StyledLine(paint(f"{words}.", STRONG))]]))
        done, failed = self._attempt.choice.finder.move.outcomes
        items = [
            MenuItem("enter", styled(f"Roll it from the model: {self._attempt.percent:g}%"), None),
            MenuItem("y", styled(f"Resolved on the table: {done or 'it came off'}"), True),
            MenuItem("n", styled(f"Resolved on the table: {failed or 'it failed'}"), False),
        ]
        self._menu.show(items, 0)

    def menus(self) -> Sequence[KeyMenu]:
        return [self._menu]

    def on_key_menu_item_chosen(self, event: KeyMenu.ItemChosen) -> None:
        self.host.act(partial(self._answer, event.item.value))

    def _answer(self, success: bool | None) -> None:
        self.action_close()
        self._resolve(self._attempt, success)
