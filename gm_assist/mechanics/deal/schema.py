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
    """A deal gives each player or piece one card from a pile. The card might be a secret role, for example.

    Nobody sees the cards that are left over. If the players deal real secret cards and have no referee, each
    player tells the app their own card. The command for that is the action's name followed by `-own`, as in
    `deal-own`.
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
    """Other fields to reset. When a player or piece is dealt a card, these fields of theirs go back to their
    starting values.
    """
    ask: Text = "Which card did you draw?"
    """The question put to a player who enters their own real card."""


class DealSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets an action have a `deal` key."""

    deal: DealSpec | None = None
    """Makes this action deal one card from a pile to each player or piece. The action can have no `args`."""
