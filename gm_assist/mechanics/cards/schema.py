"""The keys that a deck of cards adds to a scenario file."""

from pydantic import Field

from gm_assist.scenario.limits import MOST_ARGUMENTS
from gm_assist.scenario.schema.actions import Argument, EffectStepSpec
from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Conditions,
    Ids,
    Member,
    Members,
    Name,
    RuleText,
    ScenarioFileModel,
    Source,
    Text,
)


class CardEffectSpec(ScenarioFileModel, title="A card's face"):
    """A face is what a card does when it is played. It is written like an action, in which `me` is the player
    who plays the card.
    """

    ranks: Members
    """The ranks of the cards that have this face, such as `"2"` or `["J", "Q"]`."""
    side: Text
    """The side of the card that this face is on. It must be one of the deck's `sides`."""
    name: Text
    """The name that players see for this face, such as "Counter"."""
    text: Text
    """The face's rule in words, which is shown in the hand and in the log."""
    phases: Ids = Field(alias="in")
    """The phases in which the card can be played."""
    usage: RuleText = ""
    """What is typed after the card to play it, with each argument in capitals, such as `PLAYER [MODEL]`."""
    args: dict[Name, Argument] = Field(default={}, max_length=MOST_ARGUMENTS)
    """The things that the player must name when playing the card, each with its type, as in an action."""
    needs: Conditions = {}
    """The conditions for playing the card. Each key is a message, shown when the condition beside it is
    false. A player can overrule these with `force`.
    """
    musts: Conditions = {}
    """Conditions for playing the card that `force` cannot overrule. They are written like `needs`."""
    do: list[EffectStepSpec] = []
    """The steps that happen when the card is played."""
    discloses: bool = False
    """Set this to true if it is acceptable for the card's choices or refusals to give away a secret."""


class CardsSpec(ScenarioFileModel, title="Cards"):
    """A deck has one card of each rank in each suit. It adds the command `play`, and with `traded` also
    `give`, `trade`, `offer`, `accept` and `decline`. In an expression, `me.hand` is a player's cards, and
    `game.discard` is the discard pile. `me.hand_count`, `game.deck_count` and `game.discard_count` count the
    cards in the hand, the deck and the discard pile. A player who goes out of the game discards their hand.
    """

    name: Text = "card"
    """What one card is called on screen, such as "Event card"."""
    ranks: list[Member] = Field(min_length=1, max_length=25)
    """The ranks in the deck, such as `["2", "3", "J"]`. Letters must be capitals."""
    suits: Name
    """The name of the set in `values` that lists the suits. Each suit is one capital letter, such as `H`."""
    own_decks: bool = False
    """Set this to true to give each player a whole deck and a discard pile of their own. Each player then has
    the fields `discard`, `deck_count` and `discard_count`. Such cards cannot be `traded`.
    """
    real: Source = "False"
    """The condition under which the players use real cards, such as `options.cards == 'real'`. The app then
    knows only how many cards each player holds, and which have been discarded.
    """
    sides: dict[Text, Source]
    """A card can do different things for different players, and each of its uses is called a *side*. Give
    each side a name and a condition.

    A card uses the first side whose condition is true. For example, `"coup": "suit == me.suit"` makes a card
    a coup when its suit is the suit of the player who holds it.
    """
    faces: list[CardEffectSpec]
    """What the cards do. Each rank needs a face for each of the `sides`. With two sides, a Jack needs two
    faces.
    """
    traded: Ids = []
    """The phases in which players can give and trade cards. Without this key, they never can."""


class CardsSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets a scenario have a `cards` key."""

    cards: CardsSpec | None = None
    """Gives the scenario a deck of cards, which players draw, hold, play and perhaps trade."""


class CardDrawSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets an action have a `draw` key."""

    draw: Source | None = None
    """Makes this action draw cards. Give the number of cards for each player, as a number or as an expression
    about `me`. If the action has the argument `me`, only that player draws. If it has no arguments, everyone
    draws, once in the phase.
    """
