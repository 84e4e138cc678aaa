"""Input widgets for a line of text and for a PIN, and the draft that keeps what was typed into a form."""

import json
from collections.abc import Hashable
from typing import Any

from textual.widgets import Input

from gm_assist.session.drafts import UnsentTextDraft, ViewerTextDrafts
from gm_assist.text import is_plain

SHORTEST_PIN, LONGEST_PIN = 4, 8


class TextInput(Input):
    """A one-line text input that drops control characters and can keep what is typed as a draft.

    Its cursor does not blink, since each blink would cost a frame.
    """

    def __init__(
        self, value: str = "", *, most: int = 500, placeholder: str = "", id: str | None = None
    ) -> None:
        self.draft: UnsentTextDraft | None = None
        """The draft to which every change is written, or None if the text is not to be kept."""
        super().__init__(value, placeholder, max_length=most, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False
        self.wants_letters = True
        """Whether letters are typed into the input. If it is for a number, they still act as keys."""

    def validate_value(self, value: str) -> str:
        return value if is_plain(value) else "".join(filter(is_plain, value))

    def watch_value(self, value: str) -> None:
        if self.draft:
            self.draft.text = value

    def edit(self, draft: UnsentTextDraft | None) -> None:
        """Show a draft's text, and keep the draft up to date from now on. With None, empty the input."""
        self.draft = draft
        self.replace_all(draft.text if draft else "")

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return super().check_consume_key(key, character) and (self.wants_letters or not key.isalpha())

    def replace_all(self, text: str) -> None:
        """Replace the whole text, and put the cursor at its end."""
        self.value = text
        self.cursor_position = len(self.value)


class UnsubmittedFormValues:
    """Keeps the values of all of a form's fields until it is submitted, so that closing it loses nothing.

    A form that opens with other values, such as a rematch's names, has a draft of its own.
    """

    NOTICE = "This is your draft. Ctrl+U clears a line."

    def __init__(self, drafts: ViewerTextDrafts, form: Hashable, defaults: dict[str, Any]) -> None:
        """Find a form's draft. `defaults` holds the values that it opens with, which must suit JSON."""
        self._defaults, self._is_submitted = defaults, False
        self._draft = drafts.resume((form, json.dumps(defaults)))
        self.is_resumed = bool(self._draft.text)
        """Whether the form was changed and left earlier, so that it opens with those changes."""
        self.values: dict[str, Any] = json.loads(self._draft.text) if self.is_resumed else defaults
        """The values with which to fill the form as it opens."""

    def keep(self, values: dict[str, Any]) -> None:
        """Store the form's present values. Call this after every change."""
        self._draft.text = "" if self._is_submitted or values == self._defaults else json.dumps(values)

    def discard(self) -> None:
        """Forget the values for good, because the form has been submitted."""
        self._is_submitted = True
        self._draft.discard()


class PinInput(TextInput):
    """An input for a PIN, which takes only digits and shows them as dots. Other keys go to the screen."""

    def __init__(self) -> None:
        super().__init__(most=LONGEST_PIN)
        self.password, self.restrict = True, "[0-9]*"

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key.isdigit()

    def take(self) -> str:
        """Return the PIN that was typed, and empty the input."""
        pin, self.value = self.value, ""
        return pin
