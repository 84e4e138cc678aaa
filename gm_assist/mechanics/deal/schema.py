"""The key that a deal adds to a scenario file."""

from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Member,
    Name,
    ScenarioFileModel,
    Source,
    Text,
)


class DealSpec(ScenarioFileModel, title="A deal"):
    """A deal gives one card from a pile to each player or piece, such as a secret role.

    Nobody sees the cards that are left over. A secret deal also adds a command for games with real cards and
    no referee. If the action is `deal`, each player enters their own card with `deal-own`.
    """

    field: Name
    """The field that stores the card which each player or piece gets. Its type is a set from `values`
    followed by `?`, such as `role?`.
    """
    to: Source = "players"
    """The list of the players or pieces that get a card."""
    pile: dict[Member, Source]
    """The cards in the pile, each with how many copies there are, such as `{"wolf": 2, "farmer":
    "len(players) - 2"}`.
    """
    curtain: Source = "True"
    """The condition under which secret cards are entered and looked at in private. When it is false, they can
    be typed in front of everyone, and nobody is called to look.
    """
    clears: list[Name] = []
    """Other fields of the same player or piece that go back to their starting values whenever it is dealt a
    card.
    """
    ask: Text = "Which card did you draw?"
    """The question put to a player who enters their own real card."""


class DealSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets an action have a `deal` key."""

    deal: DealSpec | None = None
    """Makes this action deal one card from a pile to each player or piece. The action can have no `args`."""
