"""The keys that a map adds to a scenario file. Lengths are in inches, and bases in millimetres."""

from typing import Annotated

from pydantic import Field, StringConstraints

from gm_assist.scenario.schema.base import (
    FileModel,
    Id,
    Ids,
    MechanicKeys,
    RuleText,
    Source,
    Text,
)

Inches = Annotated[float, Field(ge=0, le=144)]
Sign = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9#*+@]$")]


class AreaSpec(FileModel, title="An area"):
    """A rectangle, a line or a point."""

    name: Text
    """Its name in words."""
    at: list[Inches] = Field(min_length=2, max_length=2)
    """Its north-west corner: inches from the west, and from the north."""
    size: list[Inches] = Field(default=[0, 0], min_length=2, max_length=2)
    """Its width and depth."""


class FeatureSpec(FileModel, title="A feature of the map"):
    """It has one of `quarters`, `zone`, `ring` and `marker`. An area is given by its name, or by an
    expression in braces.
    """

    when: Source | None = Field(default=None, alias="if")
    """When it is drawn."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop: one for each round."""
    text: Text = ""
    """Its line in the legend."""
    quarters: bool = False
    """Draws the quarters."""
    zone: RuleText | None = None
    """Shades this area."""
    player: Source | None = Field(default=None, alias="of")
    """The player who deploys in this zone, in the table model."""
    ring: Inches | None = None
    """Draws a ring of this radius."""
    marker: Sign | None = None
    """Draws a marker with this letter."""
    name: Text = ""
    """What orders call the marker, in the table model."""
    at: RuleText = "centre"
    """The area at whose middle a ring or a marker stands."""
    above: Text = ""
    """A caption above it."""
    beside: Text = ""
    """A caption beside a marker, or in a zone."""
    below: Text = ""
    """A caption below it."""
    base: int = Field(default=30, ge=0, le=500)
    """A marker's base, in millimetres."""
    place: int | None = Field(default=None, ge=1, le=20)
    """The players place so many of this marker, and the app can suggest where."""
    on: RuleText | None = None
    """A limit: its centre is on this area."""
    wholly_in: RuleText | None = None
    """A limit: it is wholly in this area."""
    wholly_within: dict[Text, Inches] = {}
    """A limit: it is wholly within so many inches of each of these areas."""
    away_from: dict[Text, Inches] = {}
    """A limit: it is so many inches or more from each of these areas."""
    apart: Inches = 0
    """A limit: markers of one group keep this far apart."""
    clear_of_markers: Inches = 0
    """A limit: it keeps this far from every fixed marker."""
    group: Text = ""
    """Its group. The default is its `text`."""


class BattlefieldSpec(FileModel, title="A battlefield"):
    """Lengths are in inches from the north-west corner. The areas `edges`, `centre`, `centre-line`, `nw`,
    `ne`, `sw` and `se` are always there.
    """

    width: float = Field(ge=12, le=144)
    """From west to east."""
    depth: float = Field(ge=12, le=144)
    """From north to south."""
    on_screen: Ids = []
    """The phases in which the map stands on the game screen."""
    areas: dict[Id, AreaSpec] = {}
    """Named places."""
    map: list[FeatureSpec] = []
    """What is drawn."""


class BattlefieldKey(MechanicKeys):
    """The key `battlefield` of a scenario."""

    battlefield: BattlefieldSpec | None = None
    """The map."""


class VariantMapKey(MechanicKeys):
    """The key `map` of a variant."""

    map: list[FeatureSpec] = []
    """What it adds to the map."""
