"""Turns the bytes of a user's file into text."""

from collections.abc import Sequence
from typing import NamedTuple

from charset_normalizer import from_bytes

EIGHT_BIT = ("utf_8", "cp1252")
PROMISED = (*EIGHT_BIT, "utf_16", "utf_16_le", "utf_16_be")
NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
READ_AS_WINDOWS = (
    "it is not valid UTF-8, so it is read as Windows-1252; if accents look wrong, save it as UTF-8"
)


class Decoded(NamedTuple):
    """A file's text, with every line ending in a plain newline."""

    text: str
    as_windows: bool


def decode(data: bytes, encodings: Sequence[str] = PROMISED) -> Decoded | None:
    """None if it is in none of the encodings."""
    # Commands and JSON are mostly punctuation, which the usual threshold takes for a wrong guess.
    best = from_bytes(data, cp_isolation=list(encodings), threshold=100, preemptive_behaviour=False).best()
    if best is None:
        return None
    text = str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, best.encoding == "cp1252" and not text.isascii())
