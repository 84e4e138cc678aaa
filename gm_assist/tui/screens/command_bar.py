"""The command bar. At the table a secret is masked as it is typed, and read only behind the curtain."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widgets import Static

from gm_assist.engine.arguments.words import Word
from gm_assist.engine.commands.builtin_actions import META_COMMANDS
from gm_assist.engine.commands.language import action_named, complete, read_line, stub_start
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Action
from gm_assist.errors import Refusal
from gm_assist.session.drafts import Draft
from gm_assist.text import fold
from gm_assist.tui.flows.game_flow import GameFlow
from gm_assist.tui.flows.typed_commands import holds_secrets, keep_secret_words, owner_of_line, run_line
from gm_assist.tui.page import Dialog
from gm_assist.tui.text.paragraphs import ERROR, MUTED, SECRET, STRONG, Line, fitted, line, styled
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.panel import Panel

_SHOWN_HINTS = 24
_PLACE = "command bar"
"""The place of the bar's drafts."""


class _OpenPart(TextInput):
    """The part of the line that may be seen. Whatever passes the start of a secret is handed on at once."""

    def __init__(self, split: Callable[[str], str]) -> None:
        self._split: Callable[[str], str] = str
        super().__init__(id="open")
        self._split = split

    def validate_value(self, value: str) -> str:
        return self._split(super().validate_value(value))


class CommandBar(Dialog):
    """Takes a typed command. It opens empty, and Up recalls unsent lines before those that were sent.

    A secret goes into a second input that has no width, since even its length would tell something.
    """

    BINDINGS: ClassVar = [
        Binding("enter", "run", "Run", priority=True, key_display="Enter"),
        Binding("tab", "complete", "Complete", key_display="Tab"),
        Binding("up", "recall(-1)", "Earlier"),
        Binding("down", "recall(1)", show=False),
        Binding("backspace", "unmask", show=False, priority=True),
    ]
    AUTO_FOCUS = "#open"

    def __init__(self, flow: GameFlow) -> None:
        super().__init__("Command")
        self._flow = flow
        self._secret_drafts: list[Draft] = []
        self._lines = [*map(Draft, flow.host.history), *flow.drafts.unsent(_PLACE), flow.drafts.add(_PLACE)]
        """What Up and Down move through. Each keeps its changes, and the last is the new line."""
        self._sent_lines = len(flow.host.history)
        self._secret, self._dots, self._hints = TextInput(id="secret"), Panel(id="dots"), Panel(id="hints")
        self._masking, self._secret.password = False, True
        self._open = _OpenPart(self._without_the_secret)
        self._recalled = len(self._lines) - 1
        self._cycle: list[str] = []
        self._stem = ""

    def contents(self) -> ComposeResult:
        with HorizontalGroup():
            yield from (Static(":", id="colon"), self._open, self._dots, self._secret)
        yield self._hints

    @property
    def _text(self) -> str:
        return self._open.value + self._secret.value

    def showing(self) -> object:
        return self._open.value, self._masking, bool(self._secret.value), self._recalled

    def draw(self) -> None:
        text, lines = self._open.value, []
        self._cycle = self._cycle if text in self._cycle else []
        self._open.styles.width = cell_len(text) if self._masking else "1fr"
        self._open.can_focus, self._secret.display = not self._masking, self._masking
        self._dots.show_or_hide([line("•••", STRONG)] if self._secret.value else [])
        self.set_focus(self._secret if self._masking else self._open)
        if self._masking:
            self._open.scroll_home(animate=False)
        if action := next((action for _, action, _ in self._beginnings(text)), None):
            lines.append(
                Line(
                    styled(f"{action.name} {action.syntax.usage}  ", STRONG)
                    + styled(action.presentation.help, MUTED)
                )
            )
        if (
            not text
            and self._recalled > self._sent_lines
            and (unsent := self._lines[self._recalled - 1].text)
        ):
            words = fitted(unsent, self.app.size.width // 2).rstrip()
            lines.append(Line(styled("Not sent (↑ brings it back): ", MUTED) + styled(words)))
        elif text and self._sent_lines <= self._recalled < len(self._lines) - 1:
            lines.append(line("This is your draft. Ctrl+U clears it.", MUTED))
        if self._masking:
            lines.append(self._about_the_secret())
        elif hints := self._cycle or complete(self._flow.game, text):
            shared = stub_start(self._stem if self._cycle else text)
            lines.append(line("  ".join(hint[shared:] for hint in hints[:_SHOWN_HINTS]), MUTED))
        self._hints.show(lines)

    def _about_the_secret(self) -> Line:
        """A wrong name is pointed out at once, since it cannot be mended without erasing the secret."""
        try:
            owner_of_line(self._flow, self._open.value)
        except Refusal as refusal:
            return line(f"✗ {refusal}", ERROR)
        return line("The rest is secret. Enter takes it behind the curtain.", SECRET)

    def on_input_changed(self) -> None:
        self._keep_the_line()
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "unmask":
            return self._masking and not self._secret.value
        return super().check_action(action, parameters)

    def action_unmask(self) -> None:
        self._write(self._open.value[:-1])

    def action_complete(self) -> None:
        text = self._open.value
        if self._masking:
            return
        if self._cycle:
            self._write(self._cycle[(self._cycle.index(text) + 1) % len(self._cycle)])
        elif len(hints := complete(self._flow.game, text)) == 1:
            self._write(hints[0] if hints[0].endswith("=") else f"{hints[0]} ")
        elif hints:
            self._cycle, self._stem = hints, text
            self._write(hints[0])

    def action_recall(self, step: int) -> None:
        if (wanted := self._recalled + step) not in range(len(self._lines)):
            return
        self._recalled, self._secret_drafts = wanted, []
        self._write(self._lines[wanted].text)

    def action_run(self) -> None:
        run_line(self._flow, self._text, masked=self._masking, close=self.action_close, sent=self._discard)

    def _keep_the_line(self) -> None:
        """Brings the drafts up to date with what is typed."""
        text, draft = self._open.value, self._lines[self._recalled]
        if self._recalled < self._sent_lines and text != draft.text:  # a changed copy of a line that was sent
            self._recalled = len(self._lines)
            self._lines.append(draft := self._flow.drafts.add(_PLACE))
        for secret in self._secret_drafts:
            secret.discard()
        self._secret_drafts = (
            keep_secret_words(self._flow, text, self._secret.value) if self._secret.value else []
        )
        if self._recalled >= self._sent_lines:
            draft.text = text if self._may_be_kept(text) else ""

    def _may_be_kept(self, text: str) -> bool:
        """The table keeps no secret command, and no unknown one, which may be a secret one misspelt."""
        if self._flow.viewer != TABLE or fold(text.strip().partition(" ")[0]) in set(META_COMMANDS) - {
            "force"
        }:
            return True
        return not self._masking and any(self._beginnings(text))

    def _discard(self) -> None:
        for draft in (self._lines[self._recalled], *self._secret_drafts):
            draft.discard()

    def _write(self, text: str) -> None:
        self._secret.value, self._masking = "", False
        self._open.replace_all(text)

    def _without_the_secret(self, text: str) -> str:
        start = self._secret_starts_at(text)
        self._masking = start is not None
        if start is not None and text[start:]:
            self._secret.replace_all(text[start:] + self._secret.value)
        return text[:start]

    def _beginnings(self, text: str) -> Iterator[tuple[int, Action, list[Word]]]:
        """Each place after a word at which the text so far names an action, with the words after its name."""
        for end in range(1, len(text) + 1):
            if text[end - 1].isspace() or end == len(text):
                with suppress(Refusal):
                    if words := read_line(self._flow.game, text[:end]):
                        yield end, *action_named(self._flow.game, words)[:2]

    def _secret_starts_at(self, text: str) -> int | None:
        for end, action, rest in self._beginnings(text):
            if self._flow.viewer != TABLE or not holds_secrets(self._flow, action):
                return None
            if len(rest) >= action.has_actor:
                return end if text[end - 1].isspace() else None
        return None
