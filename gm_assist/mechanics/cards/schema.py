"""The keys that a deck of cards adds to a scenario file."""

from pydantic import Field

from gm_assist.scenario.limits import MOST_ARGUMENTS
from gm_assist.scenario.schema.actions import Argument, StepSpec
from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    Ids,
    MechanicKeys,
    Member,
    Members,
    Name,
    RuleText,
    Source,
    Text,
)


class FaceSpec(FileModel, title="A card's face"):
    """An action of `me`, taken by playing the card."""

    ranks: Members
    """The ranks that have it."""
    side: Text
    """The side that has it."""
    name: Text
    """Its name."""
    text: Text
    """What it does."""
    phases: Ids = Field(alias="in")
    """The phases in which it can be played."""
    usage: RuleText = ""
    """Its further arguments, as in an action."""
    args: dict[Name, Argument] = Field(default={}, max_length=MOST_ARGUMENTS)
    """Their types."""
    needs: Conditions = {}
    """Each refusal, with the condition that avoids it."""
    musts: Conditions = {}
    """The same, but `force` does not skip them."""
    do: list[StepSpec] = []
    """Its steps."""
    discloses: bool = False
    """Its menus and refusals may depend on secrets."""


class CardsSpec(FileModel, title="Cards"):
    """They bring the commands `play`, `give`, `trade`, `offer`, `accept` and `decline`, and the fields
    `hand`, `hand_count`, `game.discard`, `game.deck_count` and `game.discard_count`. A player who is out
    discards.
    """

    name: Text = "card"
    """What one is called."""
    ranks: list[Member] = Field(min_length=1, max_length=25)
    """The ranks. The deck has one card of each rank and suit."""
    suits: Name
    """A set whose members are single capitals."""
    own_decks: bool = False
    """Each player has a whole deck and discards of their own, with the fields `discard`, `deck_count` and
    `discard_count`. Such cards cannot be `traded`.
    """
    real: Source = "False"
    """When the players hold real cards, and the app knows only the counts and the discards."""
    sides: dict[Text, Source]
    """For each side of a card, when it shows, from `me` and its `suit`. The first that holds counts."""
    faces: list[FaceSpec]
    """One for every rank and side."""
    traded: Ids = []
    """The phases in which cards can be given and traded."""


class CardsKey(MechanicKeys):
    """The key `cards` of a scenario."""

    cards: CardsSpec | None = None
    """A deck with hands, discards and trades."""


class DrawKey(MechanicKeys):
    """The key `draw` of an action."""

    draw: Source | None = None
    """Makes it a draw of so many cards: for `me`, or with no arguments once in the phase for everyone."""
