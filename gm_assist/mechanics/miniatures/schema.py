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
    """The range of the miniature's attack, in inches. Up to 2 is melee."""
    actions: int | None = Field(default=None, ge=1, le=9)
    """How many actions (AP) the miniature has in an activation. The default is the model's `actions`."""
    odds: int | None = Field(default=None, ge=0, le=100)
    """The percent of the miniature's attacks that kill. The default is the attack's own `odds`."""
    tough: int = Field(default=0, ge=0, le=100)
    """The percent of killing attacks on this miniature that it survives all the same."""
    kind: RuleText = ""
    """The kind of miniature, such as `master`, by which orders and measures can pick it out."""
    cost: int = Field(default=0, ge=0, le=999)
    """The miniature's cost in points, which a measure can add up."""
    details: RuleText = ""
    """Further words for the `muster` command, such as `focus=2`."""


class DefaultForceSpec(ScenarioFileModel, title="A stand-in force"):
    """A default force. A side that has not given its own miniatures gets the first of these that applies."""

    when: Source = Field(default="True", alias="if")
    """The condition under which the player `me` gets this force."""
    miniatures: list[MiniatureSpec] = Field(min_length=1, max_length=MOST_MINIATURES)
    """The profiles of the miniatures in the force."""


class MiniatureOrderSpec(BaseBotMoveSpec, title="An order"):
    """One kind of order for a miniature, which is a move with a destination: it walks into range, then acts.

    An order has at most one of `at`, `marker` and `enemy`; with only `at`, the miniature just walks. If the
    action names one of its player's miniatures, that is the one with the order. Orders are given in the open,
    so they read only what everyone sees. Besides `me`, their expressions can read `foe`, `kind`, `cost` and
    `target` (the piece) of an enemy, and `whose` and `number` (from the west) of a marker.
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
    """The order's range. The default is the miniature's reach for an attack, 1" of a marker, and inside an
    area.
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
    """The miniature picks up the marker, and then walks at most this many inches for an action."""
    dropped: Id | None = None
    """The action that is taken, with the order's own arguments, if the marker's carrier is killed."""
    carrying: bool = False
    """Whether the order is only for a miniature that carries a marker."""
    fallback: bool = False
    """Whether a miniature that falls short of another order does this one with its last action."""
    pursue: Source | None = None
    """Whether a `random` bot sets out for a target that is more than one activation away. The default is no
    for an attack, and otherwise yes.
    """
    most: int | None = Field(default=None, ge=1)
    """A `random` bot sends at most so many miniatures to one area, and then leaves them there."""
    label: Text = ""
    """The order's name in a menu. The default is the action's label."""


class FactMeasurementSpec(ScenarioFileModel, title="A measure"):
    """A way to answer a player's fact by counting miniatures or markers on the table.

    A fact that is a number gets the count, and a yes/no gets whether there are any.
    """

    when: Source = Field(default="True", alias="if")
    """The condition under which the measure counts anything. Otherwise its count is 0."""
    marker: Sign | None = None
    """The letter of the markers to count. Without it, miniatures are counted."""
    whose: Source = "me"
    """The player whose miniatures or markers are counted. A marker that is nobody's is everybody's."""
    kinds: Members = []
    """The kinds of miniature that count. The default is any."""
    count: Literal["standing", "lost", "all", "wiped"] = "standing"
    """Which miniatures count: those standing, those lost, or all. `wiped` is 1 if all of them are lost."""
    worth: bool = False
    """Whether the measure adds up the miniatures' `cost`, in place of counting them."""
    at: RuleText | None = None
    """An area. Only miniatures or markers that are in it, or `within` so far of it, are counted."""
    near: Sign | None = None
    """A marker's letter. Only miniatures or markers `within` so far of such a marker are counted."""
    near_whose: Source = "me"
    """The player who owns the marker that `near` names."""
    within: Inches = 0
    """The distance in inches that goes with `at` or `near`."""
    away_from: dict[Text, Inches] = {}
    """Areas, each with a distance. Only miniatures or markers at least that far from each are counted."""
    held_by: Literal["me", "nobody"] | None = None
    """Counts only the markers that one of `me`'s miniatures carries, or only those that nobody carries."""
    then: Source | None = None
    """The fact's value if the count is above 0. In a list of measures, the first that finds any decides."""
    otherwise: Source | None = Field(default=None, alias="else")
    """The fact's value if none of its measures finds anything."""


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
    """When the card is offered: its holder attacks or is attacked; an enemy walks, walks into melee with
    them, or walks out of it; or they have just lost a miniature to an attack.
    """
    melee: bool | None = None
    """True if the card is only for melee attacks, and false if it is only for ranged attacks."""
    odds: int = Field(default=100, ge=0, le=1000)
    """The attack's chance becomes this percent of what it was. After `loses`, that goes for the holder's
    attacks on the killer's side, for the rest of the turn.
    """
    move: int = Field(default=100, ge=0, le=100)
    """The miniature walks this percent of its usual distance."""
    does: Literal["cancel", "reverse", "redirect"] | None = None
    """A special effect: the activation ends; the target attacks instead; or the attack goes
    to another player's miniature.
    """


class MiniatureRulesSpec(ScenarioFileModel, title="The table model"):
    """The table model, in which miniatures are points on the battlefield and act by orders.

    Each side deploys in the zones of the map that are `of` its player.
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
    """The facts that are worked out from positions, each with its measure or a list of measures."""
    kinds: Name | None = None
    """The set that a miniature's `kind` is a member of."""
    muster: Id | None = None
    """In a scenario that has pieces for its miniatures: the action that adds one, as `ME NAME`."""
    markers: list[MapFeatureSpec] = []
    """Further markers for each player, as `me`, such as stand-ins for terrain."""
    drifts: list[DriftingMarkerSpec] = []
    """The markers that move by themselves as a phase begins."""
    cards: dict[Text, ReactionCardSpec] = {}
    """The faces of cards that can be played on orders, by name, each with its effect."""


class MiniaturesSchemaMixin(BaseMechanicSchemaMixin):
    """Adds the key `table`, for forces with positions, to a scenario's `playtest` block."""

    table: MiniatureRulesSpec | None = None
    """Forces with positions. With it, the default model is `table`; without, there is only `odds`."""
