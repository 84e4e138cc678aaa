"""The dialog that asks for several labelled lines of text."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paragraphs import MUTED, styled
from gm_assist.tui.widgets.inputs import TextInput, WholeFormDraft


class TypedFields(Dialog):
    """A dialog with several labelled text inputs, which passes their values to `then`.

    If `then` raises a refusal, the dialog stays open with what was typed.
    """

    BINDINGS: ClassVar = [
        Binding("enter", "accept", "Run", priority=True, key_display="Enter"),
        Binding("up", "app.focus_previous", "Move", key_display="↑↓", priority=True),
        Binding("down", "app.focus_next", show=False, priority=True),
    ]

    def __init__(self, title: str, fields: Mapping[str, str], then: Callable[[list[str]], object]) -> None:
        super().__init__(title)
        self._draft, self._then = WholeFormDraft(self.host.drafts.outside_games, title, dict(fields)), then
        self._fields = {label: TextInput(text) for label, text in self._draft.values.items()}

    def contents(self) -> ComposeResult:
        for label, field in self._fields.items():
            yield from (Static(styled(label, MUTED)), field)

    def start(self) -> None:
        self.tell(self._draft.NOTICE if self._draft.is_resumed else "")

    def on_input_changed(self) -> None:
        self._draft.keep({label: field.value for label, field in self._fields.items()})

    def action_accept(self) -> None:
        self._then([field.value.strip() for field in self._fields.values()])
        self._draft.discard()
        self.action_close()
