"""Small boxes that ask one thing."""

from collections.abc import Callable, Sequence

from gm_assist.engine.arguments.questions import Question
from gm_assist.scenario.field_store import FieldValue
from gm_assist.tui.asking import Asking
from gm_assist.tui.page import Dialog, Key
from gm_assist.tui.rows import GAP, Row, key_row, line, paragraphs


class Confirm(Dialog):
    """Enter does nothing here, so that a held Enter can never agree to anything."""

    def __init__(
        self,
        title: str,
        words: Sequence[str] | Callable[[], Sequence[str]],
        yes: str,
        then: Callable[[], object],
        key: str = "y",
    ) -> None:
        """Words that a phone's move could make untrue are given as what works them out."""
        super().__init__(title)
        self._words, self._yes, self._then, self._key = words, yes, then, key

    def rows(self) -> list[Row]:
        return [
            *paragraphs([line(text)] for text in (self._words() if callable(self._words) else self._words)),
            GAP,
            key_row(self._key, self._yes, role="strong"),
        ]

    def keys(self) -> list[Key]:
        return [
            Key(self._key, self._yes, self._agree),
            Key("escape", "Cancel", self.close),
            Key("n", None, self.close),
        ]

    def _agree(self) -> None:
        self.close()
        self._then()


class Pick(Dialog):
    def __init__(
        self, title: str, question: Question, then: Callable[[FieldValue], object], *, overrules: bool = False
    ) -> None:
        """With `overrules`, a closed choice that could be forced can be handed on all the same."""
        super().__init__(title)
        self._overrules = overrules
        self._asking, self._then = Asking(question, self._answer), then

    def rows(self) -> list[Row]:
        return self._asking.rows()

    def keys(self) -> list[Key]:
        tried = self._asking.overrulable
        overrule = (
            [Key("o", "Overrule", lambda: self._answer(tried.value))] if tried and self._overrules else []
        )
        return [*self._asking.keys(), *overrule, Key("escape", "Cancel", self.close)]

    def _answer(self, value: FieldValue) -> None:
        self.close()
        self._then(value)
