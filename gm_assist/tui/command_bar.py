"""The command bar. At the table a secret is masked as it is typed, and read only behind the curtain."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from gm_assist.engine.arguments.words import Word
from gm_assist.engine.commands.completion import complete, stub_start
from gm_assist.engine.commands.language import (
    action_named,
    parse_command,
    parse_seat,
    parse_viewer,
    read_line,
)
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.rules.action import Action
from gm_assist.errors import Invalid, Refusal
from gm_assist.text import fold
from gm_assist.tui.dialogs import Confirm
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.rows import Row, line
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.textline import CARET, TextLine

_SHOWN_HINTS = 24


class CommandBar(Dialog):
    typing = True

    def __init__(self, sitting: Sitting, history: list[str]) -> None:
        super().__init__("Command")
        self._sitting, self._history = sitting, history
        self._line = TextLine()
        self._recalled = len(history)
        self._cycle: list[str] = []
        self._stem = ""

    def rows(self) -> list[Row]:
        action, masked_from = self._typed_action(), self._masked_from()
        typed, text = self._line.parts(), self._line.text
        if masked_from is not None:  # even the secret's length would tell something
            typed = ((text[:masked_from] + "•••" * (len(text) > masked_from), "strong"), CARET)
        rows = [Row(typed, ((": ", "key"),), current=True)]
        if action:
            rows.append(
                Row(
                    (
                        (f"{action.name} {action.syntax.usage}  ", "heading"),
                        (action.presentation.help, "muted"),
                    )
                )
            )
        if masked_from is not None:
            rows.append(line("The rest is secret. Enter takes it behind the curtain.", "secret"))
        elif hints := self._cycle or self._completions():
            shared = stub_start(self._stem if self._cycle else self._line.text)
            rows.append(line("  ".join(hint[shared:] for hint in hints[:_SHOWN_HINTS]), "muted"))
        return rows

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Run", self._run),
            Key("tab", "Complete", self._complete),
            Key("up", "Earlier" if self._history else None, partial(self._recall, -1)),
            Key("down", None, partial(self._recall, 1)),
            Key("escape", "Cancel", self.close),
        ]

    def typed(self, key: str) -> None:
        # The cursor stays at the end of a masked line: editing the command's name would unmask the rest.
        if self._masked_from() is None or key not in ("left", "home", "ctrl+a"):
            self._line.take(key)
        self._cycle = []

    def _beginnings(self) -> Iterator[tuple[int, Action, list[Word]]]:
        """Each place after a word at which the line so far names an action, with the words after its name."""
        text = self._line.text
        for end in range(1, len(text) + 1):
            if text[end - 1].isspace() or end == len(text):
                with suppress(Refusal):
                    if words := read_line(self._sitting.game, text[:end]):
                        yield end, *action_named(self._sitting.game, words)[:2]

    def _typed_action(self) -> Action | None:
        return next((action for _, action, _ in self._beginnings()), None)

    def _masked_from(self) -> int | None:
        for end, action, rest in self._beginnings():
            if self._sitting.viewer != TABLE or not self._holds_secrets(action):
                return None
            if len(rest) >= action.has_actor:
                return end if self._line.text[end - 1].isspace() else None
        return None

    def _holds_secrets(self, action: Action) -> bool:
        return self._sitting.menu.is_private(action) or self._sitting.menu.carries_secret(action)

    def _completions(self) -> list[str]:
        return complete(self._sitting.game, self._line.text) if self._masked_from() is None else []

    def _complete(self) -> None:
        if self._cycle:
            self._line.replace(self._cycle[(self._cycle.index(self._line.text) + 1) % len(self._cycle)])
        elif len(hints := self._completions()) == 1:
            self._line.replace(hints[0] if hints[0].endswith("=") else f"{hints[0]} ")
        elif hints:
            self._cycle, self._stem = hints, self._line.text
            self._line.replace(hints[0])

    def _recall(self, step: int) -> None:
        self._recalled = min(max(self._recalled + step, 0), len(self._history))
        self._line.replace([*self._history, ""][self._recalled])
        self._cycle = []

    def _run(self) -> None:
        sitting, text = self._sitting, self._line.text
        try:
            words = read_line(sitting.game, text)
        except Invalid:
            if self._masked_from() is None:
                raise
            raise Invalid("A quote is not closed.") from None
        if not words:
            return self.close()
        if words[0].says("view"):
            viewer = parse_viewer(sitting.game, words[1:])
            return self.gm.back_to_table() if viewer == TABLE else sitting.behind_curtain([viewer])
        if len(words) == 1 and (words[0].says("undo") or words[0].says("redo")):
            self.close()
            return sitting.undo() if words[0].says("undo") else sitting.redo()
        if words[0].says("clock") and self.gm.clock:
            self.gm.clock.work(fold(" ".join(word.whole for word in words[1:])))
            return self.close()
        if words[0].says("new"):
            raise Invalid("A new game starts from the home screen: press Esc, then x.")
        action, rest, _ = action_named(sitting.game, words)
        secret = sitting.menu.is_private(action) or (
            self._holds_secrets(action) and len(rest) > action.has_actor
        )
        if secret and sitting.viewer == TABLE:
            return self._behind_curtain(action, words, rest)
        command = parse_command(sitting.game, words)
        if (refusal := sitting.menu.refusal(command)) and not refusal.forceable:
            raise refusal
        if not secret:
            self._history.append(text)
        self.close()
        return sitting.send(command)

    def _behind_curtain(self, action: Action, words: list[Word], rest: list[Word]) -> None:
        sitting, text = self._sitting, self._line.text
        if action.has_actor and not rest:
            raise Invalid(f"Say whose move it is. The form is: {action.name} {action.syntax.usage}")
        viewer = parse_seat(sitting.game, rest[0]) if action.has_actor else REFEREE
        if viewer == REFEREE and not sitting.view.refereed:
            raise Invalid(
                "With no referee, nobody may type another's secret. Leave it to the app; "
                "or, if a private look offers it, each enters their own there."
            )

        def errand(private: Sitting) -> None:
            if len(rest) == action.has_actor:
                return private.choose(private.menu.entry(action))
            command = parse_command(private.game, words)
            confirm = Confirm(
                action.label,
                ["This was typed at the table:", text],
                "Yes, do it",
                partial(private.send, command),
            )
            return private.app.open_page(confirm)

        sitting.behind_curtain([viewer], errand)
