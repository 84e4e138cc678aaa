"""The keys of `playtest.table.fighting`, by which a kit gives one game's rules for moving and fighting."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from gm_assist.mechanics.battlefield.schema import Inches
from gm_assist.mechanics.miniatures.force_schema import Damage, MiniatureSpec
from gm_assist.scenario.schema.base import Id, RuleText, ScenarioFileModel, Source, Text, Texts

Manoeuvre: TypeAlias = Literal["walk", "dash", "charge", "retreat", "shoot", "fight", "focus", "interact"]
"""The things that a miniature can do in an activation. `ManoeuvresSpec` says what each one is."""
Circumstance: TypeAlias = Literal[
    "cover",
    "hard-cover",
    "concealed",
    "long-range",
    "into-melee",
    "each-engager",
    "charge",
    "focus",
    "frightening",
    "second-weapon",
    "attacker-down",
    "target-down",
]
"""The things that can make an attack easier or harder. `ModifierSpec` says what each one is."""
KeywordEffect: TypeAlias = Literal[
    "survives-once", "frightening", "strong", "heavy", "mobile", "deadly", "ends-activation", "risky", "label"
]
"""What a keyword can do. `FightingSpec.keywords` says what each one is."""


class ManoeuvreSpec(ScenarioFileModel, title="A manoeuvre"):
    """One thing that a miniature can do in an activation, with the game's name for it and its cost."""

    name: Text
    """The game's name for the manoeuvre, such as `Charge`."""
    ap: int = Field(default=1, ge=0, le=9)
    """How many action points (AP) the manoeuvre costs.

    One that costs none can be made once in an activation.
    """
    once: bool = False
    """Whether a miniature can make the manoeuvre only once in an activation."""
    not_after: list[Manoeuvre] = []
    """The manoeuvres that rule this one out for the rest of an activation."""
    inches: Inches | None = None
    """How far a dash, a charge or a retreat goes. Without this key, it is the miniature's `move`."""
    risky: bool = False
    """Whether a dash needs a successful roll first. If the roll fails, the activation ends."""
    die: int = Field(default=0, ge=0, le=20)
    """The number of sides of a die whose roll is added to the inches of a charge."""
    most: Inches | None = None
    """The furthest that a charge can go, and the furthest off that its target can be."""
    straight: bool = False
    """Whether a charge has to go in a straight line."""
    attacks: bool = False
    """Whether a charge includes a melee attack."""


class ManoeuvresSpec(ScenarioFileModel, title="The manoeuvres"):
    """What a miniature can do in an activation.

    A game need not have a dash, a charge, a focus or an interact.
    """

    walk: ManoeuvreSpec
    """An ordinary move, of up to the miniature's `move`."""
    dash: ManoeuvreSpec | None = None
    """A second way to move, such as a run, or an extra move that can fail."""
    charge: ManoeuvreSpec | None = None
    """A move up to an enemy that the miniature can see. An engaged miniature cannot charge."""
    retreat: ManoeuvreSpec
    """The only move by which an engaged miniature can get away."""
    shoot: ManoeuvreSpec
    """An attack with a ranged weapon. An engaged miniature cannot shoot."""
    fight: ManoeuvreSpec
    """An attack with a melee weapon."""
    focus: ManoeuvreSpec | None = None
    """Saves up the modifier `focus` for the miniature's next attack or duel."""
    interact: ManoeuvreSpec | None = None
    """Any of the scenario's orders that is `unengaged`. The order's own `ap` is what it costs."""


class EngagementSpec(ScenarioFileModel, title="Engagement"):
    """When a miniature is engaged by an enemy, and what happens when it leaves."""

    within: Inches = 0.1
    """The gap between bases at which an enemy engages a miniature. The default stands for base contact."""
    by_reach: bool = False
    """Whether an enemy also engages as far as its longest melee weapon reaches, if no terrain blocks its
    sight.
    """
    only_by_charge: bool = False
    """Whether a charge is the only way to become engaged. A retreat must then end clear of all enemies."""
    leaving: Literal["attacked", "opposed", "slowed", "stopped"]
    """What happens when a miniature retreats.

    With `attacked`, each enemy that engages it first makes an attack. With `opposed`, they do so only if it
    loses a roll of `reflexes` against the best of them. With `slowed`, the best of them attacks, and a hit
    shortens the move instead of doing damage. With `stopped`, each attacks, and a hit stops the move instead.
    """
    slowed_by: Damage = [2, 4, 6]
    """With `slowed`, the inches that a low, a middle and a high hit take off the move."""


class SightSpec(ScenarioFileModel, title="Sight and cover"):
    """How a line of sight is drawn, and when terrain gives cover."""

    edges: bool = False
    """Whether lines between the sides of two bases count, besides the line between their centres."""
    miniatures_block: bool = False
    """Whether a miniature blocks sight between two others whose `size` is no greater than its own."""
    cover_within: Inches = 1
    """How near a target's base must be to a piece with `cover` that a line of sight crosses, to have cover.
    """


class ModifierSpec(ScenarioFileModel, title="A modifier"):
    """How one circumstance changes an attack."""

    when: Circumstance
    """The circumstance.

    The target has `cover`, and `hard-cover` too if the piece blocks movement. It is `concealed` behind a
    concealing piece, or at `long-range` beyond half of the weapon's range. A shot goes `into-melee` if its
    target is engaged, and has `each-engager` once for each miniature that engages the target. The attack is
    part of a `charge`, or uses a saved `focus`, or is the extra attack of a `second-weapon`. The target is
    `frightening` and the attacker is not. With `attacker-down` and `target-down`, that miniature has been
    knocked down.
    """
    attack: Literal["melee", "ranged"] | None = None
    """Limits the modifier to one kind of attack."""
    hit: int = Field(default=0, ge=-3, le=3)
    """How many dice or cards are added to the roll to hit.

    With 1, one is added and the best count. With -1, one is added and the worst count.
    """
    harm: int = Field(default=0, ge=-3, le=3)
    """The dice or cards that are added to the roll for injury or damage, in the same way."""
    defence: int = Field(default=0, ge=-3, le=3)
    """What is added to the target's `defence`."""
    armour: int = Field(default=0, ge=0, le=3)
    """What is added to the target's `armour`."""


class DicePoolSpec(ScenarioFileModel, title="A pool of dice"):
    """Attacks by a pool of six-sided dice, of which the best two are added up, or with a penalty the worst
    two.

    A hit is followed by a roll to injure, which can leave wound markers, knock the target down or remove it.
    """

    succeeds_on: int = Field(ge=2, le=12)
    """The least total at which a roll succeeds."""
    critical_on: int = Field(default=12, ge=2, le=13)
    """The least total at which a hit adds a die to the roll to injure."""
    injuries: list[int] = Field(min_length=3, max_length=3)
    """The least totals of a roll to injure that give a wound marker, knock the target down, and remove it."""
    worst_penalty: int = Field(default=3, ge=0, le=12)
    """The most that armour and a weapon together can take off a roll to injure."""
    marker: Text = "wound marker"
    """The game's name for a wound marker. An enemy can spend one to take a die off its bearer's roll, or to
    add one to a roll to injure its bearer.
    """
    most_markers: int = Field(default=6, ge=0, le=9)
    """The most wound markers that a miniature can have."""
    third_die: Text = "a third die"
    """The game's name for spending wound markers so that three dice of a roll to injure are added up."""
    third_die_costs: list[int] = Field(default=[6, 3], min_length=2, max_length=2)
    """The wound markers that this costs against a miniature that is standing, and against one that is down.
    """
    all_risky_if: Source = "False"
    """The condition under which any failed roll ends the activation of a miniature of the player `me`."""


class CardDuelSpec(ScenarioFileModel, title="Duels with cards"):
    """Attacks by opposed flips. Each player has a deck, and a secret hand from which to replace a flipped
    card.

    A deck has four each of 1 to 13, a Black Joker that counts 0, and a Red Joker that counts 14.
    """

    hand_name: Text = "hand"
    """The game's name for a player's hand."""
    hand: Source = "6"
    """How many cards the player `me` draws up to in each turn."""
    without: Source | None = None
    """A list of the cards that are left out of the deck of the player `me`, such as `[0, 1, 1]`."""
    offers_to_lose: Source = "False"
    """The condition under which the player `me` may want to be hit. It can read their own secrets.

    A person is then also offered cards that make an attack on them better.
    """
    most_extra: int = Field(default=3, ge=0, le=3)
    """The most cards that modifiers can add to a flip."""
    margins: list[int] = Field(min_length=3, max_length=3)
    """The least margins of victory at which damage is flipped with one penalty, with none, and with a bonus.

    A smaller margin has two penalties.
    """
    bands: list[int] = Field(min_length=2, max_length=2)
    """The lowest cards that deal middle damage and high damage."""
    red_joker: Literal["plus-one", "flip-again"]
    """What the Red Joker adds to high damage: one point, or another flip that cannot be replaced."""


class WoundDiceSpec(ScenarioFileModel, title="Dice that weaken with wounds"):
    """Attacks by two dice plus a skill against a defence. A wounded miniature rolls worse dice.

    A hit deals the weapon's low, middle or high damage, with equal chance.
    """

    dice: dict[Text, Annotated[list[int], Field(min_length=2, max_length=12)]] = Field(
        min_length=1, max_length=6
    )
    """The name of each die with its faces, from the die of an unhurt miniature to the worst."""
    cover_saves_on: int | None = Field(default=None, ge=2, le=12)
    """The least total of two ordinary dice at which cover cancels a shot."""


class FightingSpec(ScenarioFileModel, title="A fighting kit"):
    """One game's rules for moving and fighting.

    Give it one of the keys `dice_pool`, `cards` and `wound_dice`.
    """

    name: Text
    """The name of the game, or of its edition."""
    dice_pool: DicePoolSpec | None = None
    """Resolves attacks with a pool of dice and a table of injuries."""
    cards: CardDuelSpec | None = None
    """Resolves attacks as duels with cards."""
    wound_dice: WoundDiceSpec | None = None
    """Resolves attacks with dice that weaken as a miniature is wounded."""
    manoeuvres: ManoeuvresSpec
    """What a miniature can do in an activation."""
    engagement: EngagementSpec
    """When miniatures are engaged, and how they get away."""
    sight: SightSpec = SightSpec()
    """How sight and cover are judged."""
    modifiers: list[ModifierSpec] = []
    """The circumstances that change an attack."""
    stray_shots: Literal["friends", "anyone"] | None = None
    """Makes a shot into a melee risk another target.

    With `friends`, half of the shots at an enemy that engages one of the shooter's side go to that miniature.
    With `anyone`, the target is drawn from it and all who engage it.
    """
    hazard_damage: int = Field(default=1, ge=0, le=30)
    """The damage that a move in dangerous terrain deals. A pool of dice rolls for an injury instead."""
    keywords: dict[RuleText, KeywordEffect] = {}
    """The keywords that the model knows, each with what it does.

    A miniature that `survives-once` is only knocked down the first time that it would be removed. A
    `frightening` one gives that modifier. A `heavy` weapon cannot shoot in an activation with any move, and
    its bearer rolls no die for a charge, unless the bearer is `strong`. A `mobile` weapon can shoot in an
    activation with a charge or a fight. A `deadly` one adds two dice to injure on a critical hit. An attack
    with one that `ends-activation` is the last thing that the miniature does, as is a miss with a `risky`
    one. A `label` does nothing by itself, but a scenario's orders, measures and events can read it.
    """
    profiles: dict[Id, MiniatureSpec] = Field(min_length=1)
    """Stand-in figures, which a miniature takes by naming one with `like`.

    A stand-in that names none gets the first, and a player's own miniature gets the table's
    `usual_miniature`. Either then fights as the profile whose key is its `kind`, if there is one.
    """
    assumes: Texts = []
    """The rules of the game that the kit leaves out, or has had to assume.

    They are shown with every result.
    """
