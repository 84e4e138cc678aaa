"""Turns the bytes of a user's file into text."""

import logging
from typing import NamedTuple

NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
READ_AS_WINDOWS = (
    "it is not valid UTF-8, so it is read as Windows-1252; if accents look wrong, save it as UTF-8"
)


class DecodedText(NamedTuple):
    """A file's text, with every line ending in a plain newline."""

    text: str
    as_windows: bool
    """Whether it had to be read as Windows-1252, which is a guess that the user should be told of."""


def decode(data: bytes) -> DecodedText | None:
    """Decode a user's file. Returns None if it is not text."""
    from bs4 import UnicodeDammit  # slow to import, and a game on a shipped scenario starts without it

    logging.getLogger("bs4").setLevel(logging.ERROR)  # the caller says what is wrong, and with which file
    reading = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = reading.unicode_markup
    if text is None or (text and reading.contains_replacement_characters) or "\0" in text:
        return None
    return DecodedText(
        text.replace("\r\n", "\n").replace("\r", "\n"), reading.original_encoding == "windows-1252"
    )
