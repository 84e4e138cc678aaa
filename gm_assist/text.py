"""Plain text: decoding it, matching it, listing it and keeping terminal escapes out of it."""

import codecs
import difflib
import re
import unicodedata
from collections.abc import Iterable

# Control codes, line separators, direction overrides, and the halves that undecodable bytes leave behind.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_LISTED = 40


def is_plain(text: str) -> bool:
    return not _UNSAFE.search(text)


def printable(text: str) -> str:
    """The text with everything that a terminal would act on spelled out. Newlines are kept."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else ascii(found[0])[1:-1], text)


def fold(text: str) -> str:
    """The form in which two spellings of one word are equal."""
    return unicodedata.normalize("NFC", text).casefold().replace("’", "'")


def quoted(text: str) -> str:
    """A user's word, safe and short enough to repeat in a message."""
    return f'"{printable(text if len(text) <= 50 else text[:49] + "…")}"'


def listing(items: Iterable[str], last: str = "and") -> str:
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    shuffled = [one for one in known if len(word) < 60 and sorted(one) == sorted(word)]
    if near := difflib.get_close_matches(fold(word[:60]), known, n=1, cutoff=0.7) or shuffled:
        return f'; did you mean "{near[0]}"?'
    shown = known if len(known) <= _MOST_LISTED else [*known[:_MOST_LISTED], "one of the others"]
    return f"; use {listing(shown, 'or')}." if known else "."


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8 or UTF-16, with a byte-order mark or without, or else Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if data[:2].count(0) == 1:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
