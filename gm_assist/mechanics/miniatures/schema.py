"""The key `table` of a playtest model: forces on the battlefield, and the orders that they can be given."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gm_assist.mechanics.battlefield.schema import FeatureSpec, Inches, Sign
from gm_assist.scenario.schema.base import (
    FileModel,
    Id,
    Ids,
    MechanicKeys,
    Members,
    Name,
    RuleText,
    Source,
    Text,
    as_list,
)

MOST_MINIATURES = 30
"""In one side's force."""


class MiniatureSpec(FileModel, title="A miniature"):
    """One entry of a force. A player's own force file is a list of these."""

    name: Text = Field(min_length=1)
    """Its name. Several are numbered."""
    count: int = Field(default=1, ge=1, le=MOST_MINIATURES)
    """How many alike."""
    move: int = Field(default=5, ge=1, le=48)
    """The inches that it walks for one action."""
    reach: int = Field(default=1, ge=1, le=72)
    """The inches at which it attacks. Up to 2 is melee."""
    actions: int | None = Field(default=None, ge=1, le=9)
    """Its actions (AP) in an activation. The default is the model's `actions`."""
    odds: int | None = Field(default=None, ge=0, le=100)
    """The percent of its attacks that kill. The default is the attack's own `odds`."""
    tough: int = Field(default=0, ge=0, le=100)
    """The percent of such attacks on it that it survives all the same."""
    kind: RuleText = ""
    """What orders and measures know it as, such as `master`."""
    cost: int = Field(default=0, ge=0, le=999)
    """What it is worth."""
    details: RuleText = ""
    """Further words for the `muster` command, such as `focus=2`."""


class ForceSpec(FileModel, title="A stand-in force"):
    """A side that has not given its own miniatures gets the first force that applies."""

    when: Source = Field(default="True", alias="if")
    """Whether it is for `me`."""
    miniatures: list[MiniatureSpec] = Field(min_length=1, max_length=MOST_MINIATURES)
    """What is in it."""


class TableOrderSpec(FileModel, title="An order"):
    """The miniature walks straight to within range, and then acts. It has at most one of `at`, `marker` and
    `enemy`; with only `at`, it just walks. Besides `me`, its expressions can read `foe`, `kind`, `cost` and
    `target` (the piece) of an enemy, and `whose` and `number` (from the west) of a marker.
    """

    action: Id | None = None
    """The action that it takes. If that names one of its player's miniatures, it is this one."""
    given: dict[Name, Source] = Field(default={}, alias="with")
    """Arguments, each with an expression. The rest are chosen."""
    when: Source | None = Field(default=None, alias="if")
    """When it may be given."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop, of whose rounds one is chosen."""
    at: RuleText | None = None
    """An area to go to."""
    marker: Sign | None = None
    """The letter of a marker to go to."""
    enemy: bool = False
    """It goes to an enemy miniature."""
    attack: bool = False
    """It goes to an enemy miniature, which is killed if the roll succeeds."""
    kinds: Members = []
    """The kinds of enemy that will do. The default is any."""
    within: Inches | None = None
    """Its range. The default is the miniature's reach for an attack, 1" of a marker, and inside an area."""
    outside_zone: bool = False
    """It cannot be done in its side's deployment zones."""
    ap: Source = "1"
    """The actions that it costs, apart from walking."""
    once: bool = False
    """It can be done once in an activation."""
    odds: Name | None = None
    """The name of its chance. Without one it always succeeds."""
    otherwise: dict[Name, Source] = Field(default={}, alias="else")
    """The arguments with which the action is taken if the roll fails."""
    drops: Sign | None = None
    """It puts down a marker with this letter."""
    apart: Inches = 0
    """That marker keeps this far from its side's others."""
    removes: bool = False
    """The marker is taken off the table."""
    carries: int | None = Field(default=None, ge=1, le=48)
    """The miniature picks up the marker, and then walks at most this far for an action."""
    dropped: Id | None = None
    """The action that is taken, with the same arguments, if that carrier is killed."""
    carrying: bool = False
    """It is only for a miniature that carries a marker."""
    fallback: bool = False
    """A miniature that cannot carry out another order this activation does this with its last action."""
    pursue: Source | None = None
    """Whether a `random` bot sets out for it from further than one activation away. The default is no for an
    attack, and otherwise yes.
    """
    most: int | None = Field(default=None, ge=1)
    """A `random` bot sends at most so many miniatures to one area, and then leaves them there."""
    label: Text = ""
    """Its name in a menu. The default is the action's."""
    say: Text = ""
    """What the miniature is told to do when it gets there, such as `control it`."""
    done: Text = ""
    """What success means, such as `{machine} is controlled`."""


class MeasureSpec(FileModel, title="A measure"):
    """It counts miniatures or markers. A number is that count, and a yes/no is whether there are any."""

    when: Source = Field(default="True", alias="if")
    """It finds none unless this holds."""
    marker: Sign | None = None
    """It counts markers with this letter, and not miniatures."""
    whose: Source = "me"
    """Whose are counted. A marker that is nobody's is everybody's."""
    kinds: Members = []
    """The kinds of miniature that count. The default is any."""
    count: Literal["standing", "lost", "all", "wiped"] = "standing"
    """Which of them. `wiped` is 1 if there were some and none is left."""
    worth: bool = False
    """It adds up their `cost`."""
    at: RuleText | None = None
    """Only those in this area, or `within` so far of it."""
    near: Sign | None = None
    """Only those `within` so far of a marker with this letter."""
    near_whose: Source = "me"
    """Whose marker that is."""
    within: Inches = 0
    """The distance for `at` or `near`."""
    away_from: dict[Text, Inches] = {}
    """Only those so many inches or more from each of these areas."""
    held_by: Literal["me", "nobody"] | None = None
    """Only markers that are carried by one of `me`'s miniatures, or by none."""
    then: Source | None = None
    """The answer if there are any. With a list of measures, the first that finds any counts."""
    otherwise: Source | None = Field(default=None, alias="else")
    """The answer if no measure does."""


class DriftSpec(FileModel, title="A marker that moves by itself"):
    """It goes straight, and stops at any miniature."""

    marker: Sign
    """Its letter."""
    phases: Ids = Field(alias="in")
    """It moves as these phases begin."""
    to: RuleText = "centre"
    """The area to whose middle it goes."""
    inches: Inches
    """How far."""
    when: Source = Field(default="True", alias="if")
    """Whether it moves, with its owner as `me`."""


class ReactionSpec(FileModel, title="A card on the table"):
    """When a card's face is offered, and what it does to the order in hand."""

    when: Literal["attacks", "attacked", "enemy-walks", "enemy-charges", "enemy-retreats", "loses"]
    """Its holder attacks or is attacked; an enemy walks, walks into melee with them, or walks out of it; or
    they have just lost a miniature to an attack.
    """
    melee: bool | None = None
    """It is only for melee attacks, or only for ranged ones."""
    odds: int = Field(default=100, ge=0, le=1000)
    """The attack's chance becomes this percent of what it was. After `loses`, it is that of the holder's
    attacks on that player, for the turn.
    """
    move: int = Field(default=100, ge=0, le=100)
    """The walk becomes this percent of what it was."""
    does: Literal["cancel", "reverse", "redirect"] | None = None
    """The activation ends; the target attacks instead; or the attack goes to another player's miniature."""


class TabletopSpec(FileModel, title="The table model"):
    """Miniatures are points on the battlefield. They deploy in the zones of the map that are `of` them."""

    deploy_in: Id
    """The phase of set-up at whose end they deploy."""
    forces: Annotated[
        list[ForceSpec], BeforeValidator(as_list, json_schema_input_type=ForceSpec | list[ForceSpec])
    ] = Field(min_length=1)
    """The stand-in forces."""
    orders: list[TableOrderSpec] = Field(min_length=1, max_length=60)
    """What a miniature can be told to do in a phase with activations."""
    measures: dict[
        Name,
        Annotated[
            list[MeasureSpec],
            BeforeValidator(as_list, json_schema_input_type=MeasureSpec | list[MeasureSpec]),
        ],
    ] = {}
    """The facts that come from positions."""
    kinds: Name | None = None
    """The set that a miniature's `kind` is a member of."""
    muster: Id | None = None
    """In a scenario that has pieces for its miniatures: the action that adds one, as `ME NAME`."""
    markers: list[FeatureSpec] = []
    """Further markers for each player, as `me`, such as stand-ins for terrain."""
    drifts: list[DriftSpec] = []
    """Markers that move by themselves."""
    cards: dict[Text, ReactionSpec] = {}
    """Faces of cards, by name, that act on orders."""


class TabletopKey(MechanicKeys):
    """The key `table` of a playtest model."""

    table: TabletopSpec | None = None
    """Forces with positions. With it, the default model is `table`; without, there is only `odds`."""
