"""Reads a list of players as people type it, or paste it from a chat."""

import re
from collections.abc import Sequence

from gm_assist.engine.arguments.words import SEPARATORS, Word
from gm_assist.text import visible

_BETWEEN = re.compile(f"[{SEPARATORS}\n\r\t]")
_BULLET = re.compile(r"^(?:[-–*•] +|•|[0-9]{1,2}[.)] +)")
_FULL_STOP = re.compile(r"(?<=\w{3})[.!]$")
_AND = re.compile(r"(?:^| )(?:and|&) ")


def split_roster(text: str) -> list[str]:
    """Names between commas, semicolons or line ends, less bullets, @ signs, a last "and" and a full stop."""
    entries = (_BULLET.sub("", entry.strip()) for entry in _BETWEEN.split(visible(text)))
    names = [" ".join(entry.split()) for entry in entries if entry]
    if len(names) > 1:
        names[-1:] = filter(None, _AND.split(_FULL_STOP.sub("", names[-1]), maxsplit=1))
        names = [name.removeprefix("@") or name for name in names]
    return names


def roster_from_words(words: Sequence[Word]) -> list[str]:
    """Each word is a name, unless commas part them. A word in quotes is always one whole name."""
    if not any(_BETWEEN.search(word.text) for word in words if not word.in_quotes):
        joined = len(words) > 2 and (words[-2].says("and") or words[-2].says("&")) and not words[-2].in_quotes
        return [word.text for word in ([*words[:-2], words[-1]] if joined else words)]
    names: list[str] = []
    loose = ""
    for word in words:
        if word.in_quotes:
            names, loose = [*names, *_without_and(split_roster(loose)), word.text], ""
        else:
            loose += f" {word.text}"
    return names + split_roster(loose)


def roster_from_arguments(arguments: Sequence[str]) -> list[str]:
    """From a shell, which has taken the quotes off: one pasted list, or a word or a name in each argument."""
    if len(arguments) == 1:
        return split_roster(arguments[0])
    return roster_from_words(
        [
            Word(one.rstrip(SEPARATORS), in_quotes=True) if " " in one.strip() else Word(one)
            for one in arguments
        ]
    )


def _without_and(names: list[str]) -> list[str]:
    return [name for name in (re.sub("(?:^| )(?:and|&)$", "", name) for name in names) if name]
