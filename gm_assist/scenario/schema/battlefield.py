"""The shape of a scenario's map. Lengths are in inches, and bases in millimetres."""

from typing import Annotated

from pydantic import Field, StringConstraints

from gm_assist.scenario.schema.basics import Id, Ids, Part, Source, Text

Inches = Annotated[float, Field(ge=0, le=144)]
Sign = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9#*+@]$")]


class AreaSpec(Part):
    name: Text
    at: list[Inches] = Field(min_length=2, max_length=2)
    size: list[Inches] = Field([0, 0], min_length=2, max_length=2)


class FeatureSpec(Part):
    when: Source | None = Field(None, alias="if")
    each: Text | None = Field(None, alias="for")
    text: Text = ""
    quarters: bool = False
    zone: Text | None = None
    ring: Inches | None = None
    marker: Sign | None = None
    at: Text = "centre"
    above: Text = ""
    beside: Text = ""
    below: Text = ""
    base: int = Field(30, ge=0, le=500)
    place: int | None = Field(None, ge=1, le=20)
    on: Text | None = None
    wholly_in: Text | None = None
    wholly_within: dict[Text, Inches] = {}
    away_from: dict[Text, Inches] = {}
    apart: Inches = 0
    clear_of_markers: Inches = 0
    group: Text = ""


class BattlefieldSpec(Part):
    width: float = Field(ge=12, le=144)
    depth: float = Field(ge=12, le=144)
    on_screen: Ids = []
    areas: dict[Id, AreaSpec] = {}
    map: list[FeatureSpec] = []
