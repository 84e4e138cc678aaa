"""The kinds of simple value that a command can hold: text, a member of a set, a number, a yes or no."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from gm_assist.errors import Invalid, Misspelt
from gm_assist.scenario.codegen import Those
from gm_assist.scenario.field_store import Evaluator, FieldStore, FieldValue, always
from gm_assist.text import fold, is_plain, quoted, suggestion, unaccented

LONGEST_TEXT = 500


class ValueKind:
    """As it stands, the kind of free text."""

    style: Literal["pick", "text", "number"] = "text"
    names_players = False

    def parse(self, text: str, things: FieldStore) -> FieldValue:
        return " ".join(unicodedata.normalize("NFC", text).split())

    def word(self, value: FieldValue, things: FieldStore) -> str:
        return str(value)

    def label(self, value: FieldValue, things: FieldStore) -> str:
        return self.word(value, things)

    def options(self, things: FieldStore) -> Sequence[FieldValue]:
        """What a menu lists."""
        return ()

    def fault(self, value: FieldValue, things: FieldStore) -> str | None:
        """Why the value is impossible, whatever the rules say."""
        if not is_plain(value):
            return f"{quoted(value)} holds a character that cannot be shown."
        return None if 0 < len(value) <= LONGEST_TEXT else f"Give between 1 and {LONGEST_TEXT} characters."

    def faultless_code(self, value: str) -> str | None:
        """For a compiled check: Python that is true where `fault` finds nothing. None has it called."""
        return None

    def possible_code(self) -> str | None:
        """Python for those of the `options` that have no fault. With None they all are, and it is called."""
        return None


class MemberKind(ValueKind):
    """A member of one of the file's sets, typed as its key or its name."""

    style = "pick"

    def __init__(
        self, noun: str, labels: dict[str, str], in_play: dict[str, Evaluator] | None = None
    ) -> None:
        self.noun, self.labels, self.in_play = noun, labels, in_play or {}
        self._listed = Those((key, self.in_play.get(key, always)) for key in labels)

    def parse(self, text: str, things: FieldStore) -> str:
        for form in (fold, unaccented):
            found = [key for key in self.labels if form(key) == form(text)]
            found = found or [key for key, label in self.labels.items() if form(label) == form(text)]
            if len(found) == 1 or (found and form is fold):
                return found[0]
        raise Misspelt(f"There is no {self.noun} {quoted(text)}{suggestion(text, self.options(things))}")

    def label(self, value: str, things: FieldStore) -> str:
        return self.labels[value]

    def options(self, things: FieldStore) -> Sequence[str]:
        return self._listed.function(things, {}) if self.in_play else list(self.labels)

    def fault(self, value: str, things: FieldStore) -> str | None:
        return None if value in self.labels else f"There is no such {self.noun}."

    def faultless_code(self, value: str) -> str:
        return f"{value} in {tuple(self.labels)!r}"

    def possible_code(self) -> str | None:
        return None if self.in_play else repr(tuple(self.labels))


class NumberKind(ValueKind):
    """A whole number within limits."""

    style: Literal["pick", "text", "number"] = "number"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def parse(self, text: str, things: FieldStore) -> int:
        text = text.strip().replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"[+-]?[0-9]{1,40}", text):
            raise Invalid(f"{quoted(text)} is not a whole number.")
        return int(text)

    def fault(self, value: int, things: FieldStore) -> str | None:
        if value < self.least:
            return f"{value} is too few: the least is {self.least}."
        return f"{value} is too many: the most is {self.most}." if value > self.most else None

    def faultless_code(self, value: str) -> str:
        return f"{self.least} <= {value} <= {self.most}"


class DigitKind(NumberKind):
    """A number whose whole range has keys of its own, so it is picked from a list."""

    style = "pick"

    def options(self, things: FieldStore) -> Sequence[int]:
        return range(self.least, self.most + 1)

    def possible_code(self) -> str:
        return repr(tuple(self.options([])))


class YesNoKind(ValueKind):
    """A yes or a no."""

    style = "pick"

    WORDS = ("yes", "y", "true", "no", "n", "false")

    def parse(self, text: str, things: FieldStore) -> bool:
        if fold(text) not in self.WORDS:
            raise Invalid(f"{quoted(text)} is neither yes nor no.")
        return fold(text) in ("yes", "y", "true")

    def word(self, value: bool, things: FieldStore) -> str:
        return "yes" if value else "no"

    def options(self, things: FieldStore) -> Sequence[bool]:
        return (True, False)

    def fault(self, value: bool, things: FieldStore) -> str | None:
        return None

    def faultless_code(self, value: str) -> str:
        return "True"

    def possible_code(self) -> str:
        return repr(self.options([]))


class OptionalKind(ValueKind):
    """Another kind, with a word for None."""

    def __init__(self, kind: ValueKind, word: str, label: str) -> None:
        while isinstance(kind, MemberKind) and word in map(fold, kind.labels):  # the file's own member wins
            word = f"-{word}"
        self.kind, self.none_word, self.none_label, self.style = kind, word, label, kind.style
        self.names_players = kind.names_players

    def parse(self, text: str, things: FieldStore) -> FieldValue:
        return None if fold(text) == self.none_word else self.kind.parse(text, things)

    def word(self, value: FieldValue, things: FieldStore) -> str:
        return self.none_word if value is None else self.kind.word(value, things)

    def label(self, value: FieldValue, things: FieldStore) -> str:
        return self.none_label if value is None else self.kind.label(value, things)

    def options(self, things: FieldStore) -> Sequence[FieldValue]:
        return (*self.kind.options(things), None) if self.style == "pick" else ()

    def fault(self, value: FieldValue, things: FieldStore) -> str | None:
        return None if value is None else self.kind.fault(value, things)

    def faultless_code(self, value: str) -> str | None:
        code = self.kind.faultless_code(value)
        return code and f"({value} is None or {code})"

    def possible_code(self) -> str | None:
        code = self.kind.possible_code()
        return code and f"(*{code}, None)"
