"""The key that variants add to a scenario file."""

from pydantic import Field

from gm_assist.scenario.schema.base import FileModel, Id, Ids, MechanicKeys, Name, Source, Text, Texts
from gm_assist.scenario.schema.phases import ScoreSpec
from gm_assist.scenario.schema.screen import Notes


class VariantSpec(FileModel, title="A variant's card"):
    """It can be read on screen, with what it would score now."""

    name: Text
    """Its name."""
    form: Text = ""
    """A word after its name."""
    when: Source = Field(alias="if")
    """When it applies to a player, `me`."""
    set_up: Text = ""
    """What to put on the table."""
    special: Texts = []
    """Its rules, in words."""
    actions: Ids = []
    """Actions that are in play only with a card that names them."""
    reminders: Notes = []
    """Notes for the Remember panel."""
    status: Notes = []
    """Notes on how the player stands."""
    score: list[ScoreSpec] = []
    """Score lines, each with a plain number for `vp` and no braces in `why`."""


class VariantsSpec(FileModel, title="Variants"):
    """A player is asked only the facts that the cards in play score on."""

    name: Text
    """What a card is called, such as Strategy."""
    set_up_in: Id | None = None
    """The phase that shows each card's set-up."""
    scored_in: Id
    """The phase on leaving which they are scored."""
    category: Name | None = Field(default=None, alias="as")
    """The category of their VP."""
    cards: list[VariantSpec]
    """The cards."""
    discloses: bool = False
    """A card may be a secret, which its scoring then gives away."""


class VariantsKey(MechanicKeys):
    """The key `variants` of a scenario."""

    variants: VariantsSpec | None = None
    """Cards that each bring a player their own set-up, actions, questions and scoring."""
