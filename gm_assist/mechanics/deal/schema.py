"""The key that a deal adds to a scenario file."""

from gm_assist.scenario.schema.base import FileModel, MechanicKeys, Member, Name, Source, Text


class DealSpec(FileModel, title="A deal"):
    """One card of a pile for each taker; the rest stay unseen. A secret deal also brings the command
    `ACTION-own`, for real cards and no referee.
    """

    field: Name
    """The field that gets the card. Its type is a set, with a `?`."""
    to: Source = "players"
    """The list of players or pieces that get one."""
    pile: dict[Member, Source]
    """Each member, with how many of it there are."""
    curtain: Source = "True"
    """While this holds, a secret card is seen behind the curtain."""
    clears: list[Name] = []
    """Fields that go back to their start on a new deal."""
    ask: Text = "Which card did you draw?"
    """The question for a player who enters their own real card."""


class DealKey(MechanicKeys):
    """The key `deal` of an action."""

    deal: DealSpec | None = None
    """Makes it a deal. It has no `args`."""
