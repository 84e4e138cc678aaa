"""The words, names and notes that every part of a scenario file is made of."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from gm_assist.text import is_plain

FORMAT = 1
MOST_PLAYERS = 12
MOST_PIECES = 200


def _plain(text: str) -> str:
    if not is_plain(text):
        raise ValueError("text cannot hold control characters")
    return text


def _as_source(value: object) -> object:
    return repr(value) if isinstance(value, int) else value


def as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_conditions(value: object) -> object:
    return {"did not meet their goal": value} if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(max_length=2000), AfterValidator(_plain)]
Source = Annotated[Text, BeforeValidator(_as_source)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]*$", max_length=40)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
Member = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9-]*$", max_length=40)]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z]$")]
Ids = Annotated[list[Id], BeforeValidator(as_list)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
Members = Annotated[list[Member], BeforeValidator(as_list)]
Conditions = Annotated[dict[Text, Source], BeforeValidator(_as_conditions)]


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


Notes = Annotated[list[Annotated[NoteSpec, BeforeValidator(_as_note)]], BeforeValidator(as_list)]
