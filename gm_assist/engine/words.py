"""Splits a command line into words, and spells a word so that it splits back the same."""

import re
import unicodedata
from typing import NamedTuple

from gm_assist.errors import Invalid
from gm_assist.text import fold, is_plain, quoted

LONGEST_LINE = 2000
QUOTES = '"“”„'

# A quote opens only at the start of a word or of a value, so 6" in a note is just inches.
_PART = rf"(?:[{QUOTES}](?:[^{QUOTES}]|[{QUOTES}]{{2}})*+[{QUOTES}]|(?![{QUOTES}])[^\s=]+)"
_WORD = re.compile(rf"(?:(?P<key>{_PART})=)?(?P<text>{_PART}(?=\s|$)|(?![{QUOTES}])\S*)")
_BARE = re.compile(rf"[^\s=#{QUOTES}][^\s={QUOTES}]*")


class Word(NamedTuple):
    text: str
    key: str | None = None
    """What stood before `=`, if anything did."""

    @property
    def whole(self) -> str:
        return self.text if self.key is None else f"{self.key}={self.text}"

    def says(self, literal: str) -> bool:
        return self.key is None and fold(self.text) == literal


def split(line: str) -> list[Word]:
    if len(line) > LONGEST_LINE:
        raise Invalid(f"A command has at most {LONGEST_LINE} characters.")
    rest = " ".join(unicodedata.normalize("NFC", line.removeprefix("\ufeff")).split())
    words = []
    while rest and not rest.startswith("#"):
        found = _WORD.match(rest)
        if found is None or rest[found.end() : found.end() + 1].strip():
            raise Invalid(f"A quote is not closed, or no space follows it, at {quoted(rest)}.")
        if not is_plain(found[0]):
            raise Invalid(f"{quoted(found[0])} holds a character that cannot be shown.")
        words.append(Word(_unquoted(found["text"]), found["key"] and _unquoted(found["key"])))
        rest = rest[found.end() :].lstrip()
    return words


def _unquoted(part: str) -> str:
    if part and part[0] in QUOTES:
        return re.sub(rf"([{QUOTES}])[{QUOTES}]", r"\1", part[1:-1]).strip()
    return part


def spell(text: str) -> str:
    return text if _BARE.fullmatch(text) else '"' + re.sub(rf"[{QUOTES}]", r"\g<0>\g<0>", text) + '"'
