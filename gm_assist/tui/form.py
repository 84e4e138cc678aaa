"""The box that fills in one action, a question at a time, and asks before it shows a secret."""

from collections.abc import Callable

from gm_assist.engine.arguments.questions import Question
from gm_assist.engine.commands.forms import Form
from gm_assist.engine.rules.command import Command
from gm_assist.errors import GmError, Illegal
from gm_assist.scenario.field_store import FieldValue
from gm_assist.tui.asking import Asking
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.rows import Row, key_row, line, paragraphs


class FormPage(Dialog):
    def __init__(
        self, form: Form, play: Callable[[Command], None], title: str, warning: str | None = None
    ) -> None:
        super().__init__(title)
        self._form, self._play, self._warning = form, play, warning
        self._overrule_with: tuple[FieldValue] | None = None
        self._asking: Asking | None = None
        self.interruptible = not form.action.presentation.interrupt
        self._ask()

    def rows(self) -> list[Row]:
        self._catch_up()
        form, excuse = self._form, self._form.action.presentation.overrule
        trail = [Row(((f"{prompt} ", "muted"), (answer, "strong"))) for prompt, answer in form.trail]
        trail += [
            line(f"Overruling the rules{f', for {excuse}' * bool(excuse)}. The log will say so.", "secret")
        ] * form.forced
        trail = [line(f"{form.action.presentation.terms}.", "muted")] * bool(
            form.action.presentation.terms
        ) + trail
        if self._asking:
            excuses = [key_row("o", f"It was {excuse}")] * self._excusable()
            return paragraphs([trail, self._asking.rows(), excuses])
        return paragraphs(
            [trail, [line(self._warning or "")], [key_row("y", "Yes, go ahead", role="strong")]]
        )

    def keys(self) -> list[Key]:
        keys = self._asking.keys() if self._asking else [Key("y", "Yes", self._send)]
        if self._overrule_with or self._excusable() or (self._asking and self._asking.overrulable):
            keys.append(Key("ctrl+o" if self.typing else "o", "Overrule", self._overrule))
        return [*keys, Key("escape", "Back" if self._form.trail else "Cancel", self._back)]

    def typed(self, key: str) -> None:
        if self._asking and self.typing and self._asking.text.take(key):
            self._overrule_with = None

    def _excusable(self) -> bool:
        choices = self._asking.question.choices if self._asking else ()
        return bool(self._form.action.presentation.overrule) and any(choice.forceable for choice in choices)

    def _catch_up(self) -> None:
        """A card played over the form may have opened or closed its choices. What was marked stays."""
        if self._form.refresh() and self._asking and isinstance(self._form.step, Question):
            before, self._asking = self._asking, Asking(self._form.step, self._answer)
            self._asking.text, self._asking.picked = before.text, before.picked
            self._asking.cursor = min(before.cursor, max(len(self._form.step.choices) - 1, 0))

    def _ask(self) -> None:
        step = self._form.step
        self._asking = Asking(step, self._answer) if isinstance(step, Question) else None
        self.typing = bool(self._asking and self._asking.typing)
        self.digits_only = isinstance(step, Question) and step.style == "number"
        self._overrule_with = None

    def _answer(self, value: FieldValue) -> None:
        try:
            self._form.answer(value)
        except Illegal as refusal:
            self._overrule_with = (value,) if refusal.forceable else None
            raise
        if isinstance(self._form.step, Question) or self._warning:
            return self._ask()
        try:
            return self._send()
        except GmError:
            self._form.back()  # the last answer stays on screen, to be sent again
            raise

    def _overrule(self) -> None:
        tried, choice = self._overrule_with, self._asking and self._asking.overrulable
        several = self._asking and self._asking.question.style == "several"
        self._form.overrule()
        self._ask()
        if tried:
            self._answer(tried[0])
        elif choice and not several:
            self._answer(choice.value)

    def _send(self) -> None:
        assert isinstance(self._form.step, Command)
        self._play(self._form.step)
        self.close()

    def _back(self) -> None:
        if self._form.back():
            self._ask()
        else:
            self.close()
