"""The keys of a scenario's `playtest.table`: forces of miniatures, their orders, and what is measured."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gm_assist.mechanics.battlefield.schema import Inches, MapFeatureSpec, Sign
from gm_assist.mechanics.playtest_model.schema import BaseBotMoveSpec
from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Id,
    Ids,
    Members,
    Name,
    RuleText,
    ScenarioFileModel,
    Source,
    Text,
    as_list,
)

MOST_MINIATURES = 30
"""The largest number of miniatures that one side's force can have."""


class MiniatureSpec(ScenarioFileModel, title="A miniature"):
    """The profile of a miniature in a force. A player's own force file is a list of these profiles."""

    name: Text = Field(min_length=1)
    """The miniature's name. With a `count` above 1, the miniatures are numbered, as `Scout-1`."""
    count: int = Field(default=1, ge=1, le=MOST_MINIATURES)
    """How many miniatures of this profile the force has."""
    move: int = Field(default=5, ge=1, le=48)
    """How many inches the miniature walks for one action."""
    reach: int = Field(default=1, ge=1, le=72)
    """The range of the miniature's attack, in inches.

    An attack with a range of 2 or less is a melee attack.
    """
    actions: int | None = Field(default=None, ge=1, le=9)
    """How many action points (AP) the miniature has in an activation.

    Without this key, it has the playtest model's `actions`.
    """
    odds: int | None = Field(default=None, ge=0, le=100)
    """The percentage of the miniature's attacks that kill.

    Without this key, the `odds` of the attack order are used.
    """
    tough: int = Field(default=0, ge=0, le=100)
    """The miniature's chance, in percent, of surviving an attack that would have killed it."""
    kind: RuleText = ""
    """The kind of miniature, such as `master`, by which orders and measures can pick it out."""
    cost: int = Field(default=0, ge=0, le=999)
    """The miniature's cost in points, which a measure can add up."""
    details: RuleText = ""
    """Anything more that the scenario needs to know about the miniature, such as `focus=2`.

    The app puts these words at the end of the table model's `muster` command, which adds the miniature to the
    game.
    """


class DefaultForceSpec(ScenarioFileModel, title="A stand-in force"):
    """A stand-in force is used by a side that has not given its own miniatures.

    If there are several stand-in forces, the side gets the first whose `if` it meets.
    """

    when: Source = Field(default="True", alias="if")
    """The condition under which the player `me` gets this force."""
    miniatures: list[MiniatureSpec] = Field(min_length=1, max_length=MOST_MINIATURES)
    """The profiles of the miniatures in the force."""


class MiniatureOrderSpec(BaseBotMoveSpec, title="An order"):
    """An order tells a miniature to walk into range of something, and then to act. The destination is given
    by one of `at`, `marker` and `enemy`. An order that has only `at` is just a walk. If the order's action
    needs to know which miniature is acting, the app fills that in.

    Orders are public, so their expressions cannot use secrets. `me` is the player who gives the order. In an
    order against an enemy miniature, `foe` is the enemy player, and `kind` and `cost` come from the enemy
    miniature's profile. If the scenario keeps its miniatures as `pieces`, `target` is the enemy miniature. In
    an order that goes to a marker, `whose` is the marker's owner, and `number` is the marker's number. Each
    owner's markers of one letter are numbered from 1, west to east. A marker that is dropped later gets the
    next number.
    """

    at: RuleText | None = None
    """The area that the miniature goes to."""
    marker: Sign | None = None
    """The letter of the markers that the miniature can go to."""
    enemy: bool = False
    """Whether the order's destination is an enemy miniature."""
    attack: bool = False
    """Whether the order is an attack: it goes to an enemy miniature, which is killed if the roll succeeds."""
    kinds: Members = []
    """The kinds of enemy miniature that the order can be aimed at. The default is any."""
    within: Inches | None = None
    """How close the miniature must get, in inches.

    Without this key, an attack uses the miniature's `reach`. An order at a marker needs 1", and an order at
    an area needs the miniature to be inside the area.
    """
    outside_zone: bool = False
    """Whether the order is forbidden inside the miniature's own deployment zones."""
    ap: Source = "1"
    """How many actions (AP) the order costs, apart from walking."""
    once: bool = False
    """Whether a miniature can carry out the order only once in an activation."""
    drops: Sign | None = None
    """The letter of a marker that the miniature puts down."""
    apart: Inches = 0
    """How far a dropped marker must be from its side's other markers with the same letter."""
    removes: bool = False
    """Whether the marker that the order goes to is taken off the table."""
    carries: int | None = Field(default=None, ge=1, le=48)
    """Makes the miniature pick up the marker.

    Give the most inches that the miniature can then walk for one action.
    """
    dropped: Id | None = None
    """The action that is taken if the miniature is killed while it carries the marker. That action gets the
    arguments in this order's `with`.
    """
    carrying: bool = False
    """Whether the order is only for a miniature that carries a marker."""
    fallback: bool = False
    """With `true`, a bot uses this order when a miniature cannot reach the target of another order.

    The miniature walks part of the way, and ends its activation by carrying out this order.
    """
    pursue: Source | None = None
    """The condition under which a `random` bot walks towards a target that it cannot reach in one activation.

    Without this key, the bot does so for every order except an attack.
    """
    most: int | None = Field(default=None, ge=1)
    """The most miniatures that a `random` bot sends to one area.

    The bot then leaves those miniatures there.
    """
    label: Text = ""
    """The order's name in a menu. The default is the action's label."""


class FactMeasurementSpec(ScenarioFileModel, title="A measure"):
    """A measure answers one of the app's questions by counting miniatures or markers on the table.

    If the question asks for a number, the answer is the count. If it asks for yes or no, the answer is yes
    when the count is above 0.
    """

    when: Source = Field(default="True", alias="if")
    """The measure is used only while this condition is true. While the condition is false, the count is 0."""
    marker: Sign | None = None
    """The letter of the markers to count. Without it, miniatures are counted."""
    whose: Source = "me"
    """The player whose miniatures or markers are counted.

    A marker that has no owner counts for every player.
    """
    kinds: Members = []
    """The kinds of miniature that count. The default is any."""
    count: Literal["standing", "lost", "all", "wiped"] = "standing"
    """Which miniatures are counted: `standing`, `lost` or `all`.

    With `wiped`, the count is 1 if all the miniatures are lost, and otherwise 0.
    """
    worth: bool = False
    """Whether the measure adds up the miniatures' `cost`, in place of counting them."""
    at: RuleText | None = None
    """Counts only the miniatures or markers in this area. Add `within` to count those near the area too."""
    near: Sign | None = None
    """Counts only the miniatures or markers that are near a marker with this letter.

    `within` gives the distance.
    """
    near_whose: Source = "me"
    """The player who owns the marker that `near` names."""
    within: Inches = 0
    """The distance in inches that goes with `at` or `near`."""
    away_from: dict[Text, Inches] = {}
    """Counts only the miniatures or markers that keep their distance from the areas that you name.

    With `{"centre": 6}`, they must be at least 6" from the centre.
    """
    held_by: Literal["me", "nobody"] | None = None
    """With `me`, counts only the markers that the player's own miniatures carry.

    With `nobody`, counts only the markers that nobody carries.
    """
    then: Source | None = None
    """The answer to give if the count is above 0, instead of the count.

    In a list of measures, the first measure that counts anything gives the answer.
    """
    otherwise: Source | None = Field(default=None, alias="else")
    """The answer to give if none of the measures counts anything."""


class DriftingMarkerSpec(ScenarioFileModel, title="A marker that moves by itself"):
    """A marker that moves by itself in a straight line as a phase begins, and stops at any miniature."""

    marker: Sign
    """The letter of the markers that move."""
    phases: Ids = Field(alias="in")
    """The phases at whose start the marker moves."""
    to: RuleText = "centre"
    """The area towards whose middle the marker moves."""
    inches: Inches
    """How many inches the marker moves each time."""
    when: Source = Field(default="True", alias="if")
    """The condition under which the marker moves, with its owner as `me`."""


class ReactionCardSpec(ScenarioFileModel, title="A card on the table"):
    """Says when a card can be played in reaction to a miniature's order, and how it changes that order."""

    when: Literal["attacks", "attacked", "enemy-walks", "enemy-charges", "enemy-retreats", "loses"]
    """When the app offers to play the card.

    With `attacks` the card's holder is attacking, and with `attacked` the holder is being attacked. With
    `enemy-walks` any enemy miniature walks. With `enemy-charges` an enemy walks up to one of the holder's
    miniatures to attack it in melee. With `enemy-retreats` an enemy starts a walk while in melee with one of
    the holder's miniatures. With `loses` an attack has just killed one of the holder's miniatures.
    """
    melee: bool | None = None
    """True if the card is only for melee attacks, and false if it is only for ranged attacks."""
    odds: int = Field(default=100, ge=0, le=1000)
    """Scales the attack's chance, as a percentage: 50 halves the chance, and 200 doubles it.

    A card with `"when": "loses"` takes revenge instead. If Bob kills Ann's miniature and she plays the card,
    it scales all her attacks on Bob for the rest of the turn.
    """
    move: int = Field(default=100, ge=0, le=100)
    """The miniature walks this percent of its usual distance."""
    does: Literal["cancel", "reverse", "redirect"] | None = None
    """A special effect.

    `cancel` ends the miniature's activation. `reverse` makes the target attack the attacker instead.
    `redirect` turns the attack on another player's miniature.
    """


class MiniatureRulesSpec(ScenarioFileModel, title="The table model"):
    """The table model is a simple version of the battle for bots to play.

    Each miniature is a point on the battlefield, and acts when it is given an order. Each player deploys in
    their own zones of the map. A zone's key `of` says whose zone it is.
    """

    deploy_in: Id
    """The phase of set-up at whose end the miniatures are deployed."""
    forces: Annotated[
        list[DefaultForceSpec],
        BeforeValidator(as_list, json_schema_input_type=DefaultForceSpec | list[DefaultForceSpec]),
    ] = Field(min_length=1)
    """The stand-in forces, for sides that have not given their own miniatures."""
    orders: list[MiniatureOrderSpec] = Field(min_length=1, max_length=60)
    """What a miniature can be told to do in a phase with activations."""
    measures: dict[
        Name,
        Annotated[
            list[FactMeasurementSpec],
            BeforeValidator(as_list, json_schema_input_type=FactMeasurementSpec | list[FactMeasurementSpec]),
        ],
    ] = {}
    """The questions that the app answers for itself from the miniatures' positions.

    Give the name of each fact, with one measure or a list of measures.
    """
    kinds: Name | None = None
    """The name of the set in `values` that lists the kinds of miniature, such as `master` and `minion`."""
    muster: Id | None = None
    """The action that adds a miniature, if the scenario keeps track of miniatures as `pieces`.

    The action's command must take the player first, and the miniature's name second.
    """
    markers: list[MapFeatureSpec] = []
    """Extra markers that are put down for each player, who is `me` in them.

    Use them to stand for terrain, for example.
    """
    drifts: list[DriftingMarkerSpec] = []
    """The markers that move by themselves as a phase begins."""
    cards: dict[Text, ReactionCardSpec] = {}
    """The cards that a player can play in reaction to an order.

    Give the name of each card's face, with its effect.
    """


class MiniaturesSchemaMixin(BaseMechanicSchemaMixin):
    """Adds the key `table`, for forces with positions, to a scenario's `playtest` block."""

    table: MiniatureRulesSpec | None = None
    """Gives the bots miniatures with positions on the battlefield.

    Without this key, bots play without positions, and each attempt succeeds at a fixed chance.
    """
