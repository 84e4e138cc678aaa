"""The dialog that asks one question: a choice from a list, or a line of text."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from gm_assist.engine.arguments.questions import Question
from gm_assist.engine.views.view import View
from gm_assist.scenario.field_store import FieldValue
from gm_assist.tui.page import Dialog
from gm_assist.tui.widgets.key_menu import KeyMenu
from gm_assist.tui.widgets.question import QuestionWidget


class Pick(Dialog):
    """A dialog that asks for one choice from a list or one line of text, and passes the answer to `then`."""

    BINDINGS: ClassVar = [Binding("o", "overrule", "Overrule")]

    def __init__(
        self,
        title: str,
        question: Question,
        then: Callable[[FieldValue], object],
        view: View | None = None,
        *,
        overrules: bool = False,
        wide: bool = False,
    ) -> None:
        """Make the dialog.

        With `overrules`, the user can overrule the rules to pick an unavailable choice.
        """
        super().__init__(title, wide=wide)
        self._question, self._then, self._view, self._overrules = question, then, view, overrules
        self.asking = QuestionWidget()
        is_text, drafts = question.style == "text", self.host.drafts.outside_games
        self._draft = drafts.resume((title, question.prompt)) if is_text else None

    def contents(self) -> ComposeResult:
        yield self.asking

    def start(self) -> None:
        self.asking.ask(self._question, self._view, draft=self._draft)
        self.asking.typing.select_all()  # a name or a date is short, and more often replaced than continued

    def showing(self) -> object:
        return self.asking.overrulable

    def draw(self) -> None:
        self.refresh_bindings()

    def menus(self) -> Sequence[KeyMenu]:
        return [self.asking.menu]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "overrule":
            return self._overrules and self.asking.overrulable is not None
        return super().check_action(action, parameters)

    def action_overrule(self) -> None:
        if tried := self.asking.overrulable:
            self._answer(tried.value)

    def on_question_widget_answer_given(self, event: QuestionWidget.AnswerGiven) -> None:
        self.host.act(partial(self._answer, event.value))

    def _answer(self, value: FieldValue) -> None:
        self.action_close()
        self._then(value)
        if self._draft:
            self._draft.discard()
