"""The kinds of text that a scenario file holds: words, ids, names and expressions."""

import re
from typing import Annotated
from unicodedata import category

from gm_assist.scenario.limits import LONGEST_SOURCE
from gm_assist.scenario.schema.spec import Check, Limits, Shorthand
from gm_assist.text import fold, is_plain, quoted

FORMAT = 1


def _plain(text: str) -> str:
    if not is_plain(text):
        raise ValueError("the text holds a line break, a tab or another control character; take it out")
    return text


def _spelled(pattern: str, noun: str, rule: str, *, lower: bool) -> Check:
    fits = re.compile(pattern).fullmatch

    def check(text: str) -> str:
        # Many scripts write their vowels as marks, which patterns do not count as letters.
        bare = text if text.isascii() else "".join(c for c in text if not category(c).startswith("M"))
        if len(text) > 40 or not fits(bare) or (lower and text != fold(text)):
            raise ValueError(f"{quoted(text)} cannot be {noun}; use up to 40 {rule}")
        return text

    return Check(check)


def _as_source(value: object) -> object:
    return repr(value) if isinstance(value, int) else value


def as_list(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _as_conditions(value: object) -> object:
    return {"did not meet their goal": value} if isinstance(value, str) else value


Text = Annotated[str, Limits(max_length=LONGEST_SOURCE), Check(_plain)]
Source = Annotated[Text, Shorthand(_as_source, str | int | bool)]
"""The text of an expression."""
ID_SPELLING = _spelled(r"[^\W_][\w-]*", "an id", "small letters, digits and hyphens", lower=True)
Id = Annotated[str, ID_SPELLING]
Name = Annotated[
    str,
    _spelled(
        r"[a-z][a-z0-9_]*", "a name in expressions", "of a to z, digits and _, from a letter", lower=True
    ),
]
Member = Annotated[
    str, _spelled(r"[^\W_][\w-]*", "typed as one word", "letters, digits and hyphens", lower=False)
]
Hotkey = Annotated[str, Limits(pattern=r"^[a-z]$")]
_ONE_OR_MORE = Shorthand(as_list, str | list[str])
Ids = Annotated[list[Id], _ONE_OR_MORE]
Names = Annotated[list[Name], _ONE_OR_MORE]
Texts = Annotated[list[Text], _ONE_OR_MORE]
Members = Annotated[list[Member], _ONE_OR_MORE]
Conditions = Annotated[dict[Text, Source], Shorthand(_as_conditions, str | dict[str, Source])]
