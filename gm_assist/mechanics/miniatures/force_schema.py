"""The keys that describe miniatures and their weapons, in a scenario file and in a player's force file."""

from typing import Annotated

from pydantic import Field

from gm_assist.scenario.schema.base import Id, RuleText, ScenarioFileModel, Source, Text, Texts

MOST_MINIATURES = 30
"""The largest number of miniatures that one side's force can have."""
MOST_WEAPONS = 6
"""The largest number of weapons that one miniature can have."""

Keywords = Annotated[list[RuleText], Field(max_length=20)]
Damage = Annotated[list[Annotated[int, Field(ge=0, le=30)]], Field(min_length=3, max_length=3)]


class WeaponSpec(ScenarioFileModel, title="A weapon"):
    """One way in which a miniature can attack, in a scenario that has a fighting kit."""

    name: Text = Field(min_length=1, max_length=40)
    """The weapon's name."""
    ranged: bool = False
    """Whether the weapon shoots. Otherwise it is a melee weapon."""
    range: float = Field(default=0, ge=0, le=72)
    """How far the weapon reaches, in inches from base to base.

    A melee weapon always reaches as far as the kit's engagement range.
    """
    skill: int = Field(default=0, ge=-6, le=12)
    """How well the miniature attacks with the weapon.

    With a pool of dice it is the dice that are added to the roll to hit. Otherwise it is added to the total.
    """
    damage: Damage = [1, 2, 3]
    """The low, middle and high damage of a hit. A pool of dice does not use it."""
    injury_dice: int = Field(default=0, ge=-4, le=4)
    """The dice that are added to the roll to injure. Only a pool of dice uses it."""
    injury: int = Field(default=0, ge=-6, le=6)
    """What is added to the total of the roll to injure. Only a pool of dice uses it."""
    attacks: int = Field(default=1, ge=1, le=6)
    """How many attacks one action makes with the weapon."""
    keywords: Keywords = []
    """The weapon's keywords. The fighting kit says which ones it knows."""


class MiniatureSpec(ScenarioFileModel, title="A miniature"):
    """The profile of a miniature in a force. A player's own force file is a list of these profiles."""

    name: Text = Field(min_length=1)
    """The miniature's name. With a `count` above 1, the miniatures are numbered, as `Scout-1`."""
    count: int = Field(default=1, ge=1, le=MOST_MINIATURES)
    """How many miniatures of this profile the force has."""
    like: Id | None = None
    """The key of one of the fighting kit's `profiles`, which supplies every figure that is left out."""
    move: int = Field(default=5, ge=1, le=48)
    """How many inches the miniature walks for one action."""
    reach: int = Field(default=1, ge=1, le=72)
    """The range of the miniature's attack, in inches. An attack with a range of 2 or less is a melee attack.

    With a fighting kit, give `weapons` instead. A `reach` without them changes the range of the usual weapon.
    """
    actions: int | None = Field(default=None, ge=1, le=9)
    """How many action points (AP) the miniature has in an activation.

    Without this key, it has the playtest model's `actions`.
    """
    odds: int | None = Field(default=None, ge=0, le=100)
    """Makes each of the miniature's attacks one roll, which kills this percent of the time.

    Without this key, it attacks by the fighting kit, or else at the `odds` of the attack order. Beside real
    miniatures the kit is not used.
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
    base: int = Field(default=0, ge=0, le=150)
    """The diameter of the miniature's base, in millimetres. With 0 the miniature is a point."""
    health: int = Field(default=1, ge=1, le=99)
    """How much damage kills the miniature. A pool of dice does not use it."""
    boxes: list[Annotated[int, Field(ge=0, le=99)]] = Field(default=[], max_length=6)
    """How the `health` is split between the kit's `wound_dice`, from the best die to the worst.

    Without this key it is split evenly.
    """
    defence: int = Field(default=0, ge=0, le=30)
    """What the miniature adds to its card against an attack, or the total that dice must reach to hit it."""
    will: int = Field(default=0, ge=0, le=30)
    """What the miniature adds to its card against an order's `duel`."""
    reflexes: int = Field(default=0, ge=0, le=30)
    """What the miniature adds to an opposed roll for leaving melee."""
    armour: int = Field(default=0, ge=0, le=6)
    """What is taken off the damage of a hit on the miniature, or off the roll to injure it."""
    size: int = Field(default=2, ge=0, le=6)
    """How tall the miniature is. In some kits it blocks sight between miniatures that are no taller."""
    keywords: Keywords = []
    """The miniature's keywords. The fighting kit says which ones it knows."""
    weapons: list[WeaponSpec] = Field(default=[], max_length=MOST_WEAPONS)
    """The miniature's weapons."""
    unmodelled: Texts = Field(default=[], max_length=40)
    """The miniature's abilities and equipment that the model does not know.

    They are listed, and do nothing.
    """


class DefaultForceSpec(ScenarioFileModel, title="A stand-in force"):
    """A stand-in force is used by a side that has not given its own miniatures.

    If there are several stand-in forces, the side gets the first whose `if` it meets.
    """

    when: Source = Field(default="True", alias="if")
    """The condition under which the player `me` gets this force."""
    miniatures: list[MiniatureSpec] = Field(min_length=1, max_length=MOST_MINIATURES)
    """The profiles of the miniatures in the force."""


class NamedForceSpec(ScenarioFileModel, title="A stand-in force to choose"):
    """A ready-made force that a player can choose by its key, in place of the usual stand-in force."""

    text: Text
    """What the force is like, in a few words."""
    miniatures: list[MiniatureSpec] = Field(min_length=1, max_length=MOST_MINIATURES)
    """The profiles of the miniatures in the force."""
