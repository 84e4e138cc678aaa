"""Splits a command line into words, and quotes a word so that it will be read back unchanged."""

import re
import unicodedata
from typing import NamedTuple

from gm_assist.errors import InvalidInput
from gm_assist.text import fold, is_plain, quoted, trimmed

LONGEST_LINE = 2000
SEPARATORS = ",;，；、"
QUOTES = '"“”„'

# A quote opens only at the start of a word or of a value, so 6" in a note is just inches.
_PART = rf"(?:[{QUOTES}](?:[^{QUOTES}]|[{QUOTES}]{{2}})*+[{QUOTES}]|(?![{QUOTES}])[^\s=]+)"
_WORD = re.compile(rf"(?:(?P<key>{_PART})=)?(?P<text>{_PART}(?=\s|$)|(?![{QUOTES}])\S*)")
_BARE = re.compile(rf"[^\s=#{QUOTES},;][^\s={QUOTES},;]*")
_COMMA_AFTER_A_QUOTE = re.compile(rf"([{QUOTES}][^{QUOTES}]*[{QUOTES}])[,;](?= |$)")
_ALL_QUOTED = re.compile(rf"([{QUOTES}](?:[^{QUOTES}]|[{QUOTES}]{{2}})*+[{QUOTES}])(?: #(?![0-9]).*)?")
_COMMENT = re.compile(r"#+(?:$| (?![0-9]))")
SEAT_NUMBER = re.compile(r"#[0-9]{1,2}(?=[ =,;]|\.?$)")
SPACED_SEAT_NUMBER = re.compile(r"^# ([0-9]{1,2}\.?)$")


class CommandWord(NamedTuple):
    """One word of a command line, such as `Ann` or `markers=2`."""

    text: str
    key: str | None = None
    """The part of the word before `=`, or None if the word has no `=`."""
    in_quotes: bool = False

    @property
    def whole(self) -> str:
        return self.text if self.key is None else f"{self.key}={self.text}"

    def says(self, literal: str) -> bool:
        """Say whether this word is the given keyword, ignoring capitals."""
        return self.key is None and fold(self.text) == literal


def with_single_spaces(line: str) -> str:
    """Return a command line with single spaces between its words. A line that is too long is refused."""
    if len(line) > LONGEST_LINE:
        raise InvalidInput(f"A command has at most {LONGEST_LINE} characters.")
    return " ".join(filter(None, map(trimmed, unicodedata.normalize("NFC", line).split())))


def first_word(text: str) -> tuple[CommandWord, str]:
    """Split off the first word of a line that has single spaces, and return it with the rest of the line."""
    if listed := _COMMA_AFTER_A_QUOTE.match(text):
        text = listed[1] + text[listed.end() :]
    found = _WORD.match(text)
    if found is None or text[found.end() : found.end() + 1].strip():
        raise InvalidInput(f"A quote is not closed, or no space follows it, at {quoted(text)}.")
    if not is_plain(found[0]):
        raise InvalidInput(f"{quoted(found[0])} holds a character that cannot be shown.")
    word = CommandWord(_unquoted(found["text"]), found["key"] and _unquoted(found["key"]), text[0] in QUOTES)
    return word, text[found.end() :].lstrip()


def split_words(line: str) -> list[CommandWord]:
    """Split a line into words, up to any comment. `language.read_line` also allows for free text."""
    rest, words = with_single_spaces(line), []
    while rest and not rest.startswith("#"):
        word, rest = first_word(rest)
        words.append(word)
    return words


def free_text(rest: str) -> str:
    """Return the rest of a line as free text, removing quotes only if they surround all of it."""
    if whole := _ALL_QUOTED.fullmatch(rest):
        return _unquoted(whole[1])
    return "" if _COMMENT.match(rest) else rest


def _unquoted(part: str) -> str:
    if part and part[0] in QUOTES:
        return re.sub(rf"([{QUOTES}])[{QUOTES}]", r"\1", part[1:-1]).strip()
    return part


def spell_word(text: str) -> str:
    """Return a text as one word of a command, in quotes if it needs them."""
    return text if _BARE.fullmatch(text) else '"' + re.sub(rf"[{QUOTES}]", r"\g<0>\g<0>", text) + '"'
