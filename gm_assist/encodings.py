"""Turns the bytes of a user's file into text."""

from typing import NamedTuple

_EIGHT_BIT = ["utf_8", "cp1252"]
_SIXTEEN_BIT = ["utf_16", "utf_16_le", "utf_16_be"]
NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
READ_AS_WINDOWS = (
    "it is not valid UTF-8, so it is read as Windows-1252; if accents look wrong, save it as UTF-8"
)


class Decoded(NamedTuple):
    """A file's text, with every line ending in a plain newline."""

    text: str
    as_windows: bool


def decode(data: bytes) -> Decoded | None:
    """None if it is in none of the encodings."""
    from charset_normalizer import from_bytes  # a game on a shipped scenario starts without it

    # The library ranks readings by their likeness to prose. Offered all, it takes a short command in
    # Windows-1252 for Chinese in UTF-16, and "Müller 3♠" in UTF-8 for Windows-1252.
    offered = _SIXTEEN_BIT if 0 in data[:4] else _EIGHT_BIT
    readings = from_bytes(data, cp_isolation=offered, threshold=100, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None:
        return None
    text = str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, best.encoding == "cp1252" and not text.isascii())
