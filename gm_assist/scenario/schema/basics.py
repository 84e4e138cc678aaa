"""The words, names and notes that every part of a scenario file is made of."""

import re
from typing import Annotated
from unicodedata import category

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from gm_assist.scenario.limits import LONGEST_SOURCE
from gm_assist.text import fold, is_plain, quoted

FORMAT = 1


def _plain(text: str) -> str:
    if not is_plain(text):
        raise ValueError("the text holds a line break, a tab or another control character; take it out")
    return text


def _spelled(pattern: str, noun: str, rule: str, *, lower: bool) -> AfterValidator:
    fits = re.compile(pattern).fullmatch

    def check(text: str) -> str:
        # Many scripts write their vowels as marks, which patterns do not count as letters.
        bare = text if text.isascii() else "".join(c for c in text if not category(c).startswith("M"))
        if len(text) > 40 or not fits(bare) or (lower and text != fold(text)):
            raise ValueError(f"{quoted(text)} cannot be {noun}; use up to 40 {rule}")
        return text

    return AfterValidator(check)


def _as_source(value: object) -> object:
    return repr(value) if isinstance(value, int) else value


def as_list(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _as_conditions(value: object) -> object:
    return {"did not meet their goal": value} if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(max_length=LONGEST_SOURCE), AfterValidator(_plain)]
Source = Annotated[Text, BeforeValidator(_as_source, json_schema_input_type=str | int | bool)]
Id = Annotated[str, _spelled(r"[^\W_][\w-]*", "an id", "small letters, digits and hyphens", lower=True)]
Name = Annotated[
    str,
    _spelled(
        r"[a-z][a-z0-9_]*", "a name in expressions", "of a to z, digits and _, from a letter", lower=True
    ),
]
Member = Annotated[
    str, _spelled(r"[^\W_][\w-]*", "typed as one word", "letters, digits and hyphens", lower=False)
]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z]$")]
_ONE_OR_MORE = BeforeValidator(as_list, json_schema_input_type=str | list[str])
Ids = Annotated[list[Id], _ONE_OR_MORE]
Names = Annotated[list[Name], _ONE_OR_MORE]
Texts = Annotated[list[Text], _ONE_OR_MORE]
Members = Annotated[list[Member], _ONE_OR_MORE]
Conditions = Annotated[
    dict[Text, Source], BeforeValidator(_as_conditions, json_schema_input_type=str | dict[str, Source])
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class NoteSpec(Part):
    """Words for a screen. They are shown only to a viewer who may see all that they read."""

    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    phases: Ids | None = Field(None, alias="in")
    title: Text = ""
    text: Text
    hidden: Text | None = None
    discloses: bool = False


def _as_note(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


Notes = Annotated[
    list[Annotated[NoteSpec, BeforeValidator(_as_note)]],
    BeforeValidator(as_list, json_schema_input_type=str | NoteSpec | list[str | NoteSpec]),
]
