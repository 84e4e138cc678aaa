"""The shape of a scenario's words for the screens."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from gm_assist.scenario.schema.base import (
    FileModel,
    Ids,
    Name,
    RuleText,
    Source,
    Text,
    Texts,
    as_list,
)


class NoteSpec(FileModel, title="A note"):
    """Text, or this object. It is shown only to a viewer who may see every field that it reads."""

    when: Source | None = Field(default=None, alias="if")
    """When it is shown."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop: one for each round."""
    phases: Ids | None = Field(default=None, alias="in")
    """The phases in which it is shown."""
    title: Text = ""
    """Its heading."""
    text: Text
    """Its words."""
    hidden: Text | None = None
    """What others see instead."""
    discloses: bool = False
    """A briefing is shown to its player whatever it reads."""


def _as_note(value: object) -> object:
    return {"text": value} if isinstance(value, str) else value


Notes = Annotated[
    list[Annotated[NoteSpec, BeforeValidator(_as_note)]],
    BeforeValidator(as_list, json_schema_input_type=str | NoteSpec | list[str | NoteSpec]),
]


class PanelSpec(FileModel, title="A panel"):
    """It stands under the players."""

    title: Text
    """Its title."""
    players: Notes
    """Notes on each player, as `me`."""


class ScreenSpec(FileModel, title="The screens"):
    """Each key holds a note or a list of them."""

    panel: PanelSpec | None = None
    """A panel of the scenario's own."""
    tags: Notes = []
    """Beside each player's name, as `me`."""
    briefing: Notes = []
    """On the private screen of `me`. Without this, it lists their hidden fields."""
    reminders: Notes = []
    """In the Remember panel."""


class SectionSpec(FileModel, title="A section of the rules page"):
    """The rules in the author's words."""

    title: Text
    """Its heading."""
    text: Texts = []
    """Its paragraphs. `{options.NAME}` in one is filled with that option's value."""
    values: Name | None = None
    """A set whose members it lists, with their `text`."""
