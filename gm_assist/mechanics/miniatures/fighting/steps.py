"""The pending steps of a fight, and what a mechanic has to supply to resolve them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, TypeAlias

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import ACTING, PENDING, describe_token
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, GameObjectFields, PieceId, Seat
from gm_assist.text import counted

NOBODY = PieceId(0)
"""Stands for no miniature in a pending step."""
BY_A_CARD = "card"
"""The circumstance of an attack that a reaction card has changed."""


class PendingStep(NamedTuple):
    """Something that has to be rolled, chosen or applied before play can go on.

    Saved games hold steps as plain tuples, so a new attribute goes at the end, and kinds keep their names.
    """

    kind: str
    """The name under which a mechanic, `attacks.py` or `motion.py` has the code for this step."""
    miniature: PieceId = NOBODY
    """The miniature that attacks, moves or rolls."""
    target: PieceId = NOBODY
    weapon: int = 0
    """The place of the attack's weapon among the miniature's weapons, from 0."""
    order: int = 0
    """The number of the scenario's order whose action follows a kill or a success."""
    purpose: str = "attack"
    """What a hit does: an `attack` harms, a `duel` or a `break` carries out its order, and a `slow` or a
    `stop`
    hinders a retreat."""
    circumstances: tuple[str, ...] = ()
    hit: int = 0
    """The dice or cards that are added to the roll to hit, besides those of the circumstances."""
    harm: int = 0
    """The dice or cards that are added to the roll for injury or damage, besides those of the
    circumstances.
    """
    chooser: Seat | None = None
    """The player who has a choice to make before the step can go on."""
    data: Any = None
    """Anything more that this kind of step needs.

    - `move`: the manoeuvre, the route, the most inches and the AP. `charge`: the percent of its distance.
    - `charged`: where the activation began. `attack`: whether it is a free attack.
    - `stray`: the target for each face of the die. `one roll`: the percent that kills.
    - `harm`: whether three dice are added up, or with cards the damage that a Red Joker has dealt already.
    - `cheat duel`: both cards, and the sides still to choose (0 attacks). `cheat damage`: the card.
    - `refill` and `check`: the player. `action`: the scenario's action and its arguments.
    """

    def then(self, kind: str, data: Any = None, chooser: Seat | None = None) -> "PendingStep":
        """Return the next step of the same attack."""
        _, miniature, target, weapon, order, purpose, circumstances, hit, harm, _, _ = self
        return PendingStep(
            kind, miniature, target, weapon, order, purpose, circumstances, hit, harm, chooser, data
        )


def next_step(things: FieldStore) -> PendingStep | None:
    """Return the step that play is waiting for, or None if nothing is pending."""
    if not (pending := PENDING.of(things[GAME])) or things[GAME]["phase"] == OVER:
        return None
    step = pending[-1]
    return step if type(step) is PendingStep else PendingStep(*step)


class Fight:
    """The pending steps while one command works on them, with all that the code of a step needs."""

    __slots__ = ("kit", "rules", "steps", "things", "tx")

    def __init__(self, rules: MiniatureRules, tx: GameTransaction) -> None:
        assert rules.kit is not None
        self.rules, self.kit, self.tx, self.things = rules, rules.kit, tx, tx.things
        pending = PENDING.of(tx.things[GAME])
        self.steps = [step if type(step) is PendingStep else PendingStep(*step) for step in pending]
        """The steps as a stack: the last in the list is the next to be taken."""

    def push(self, *steps: PendingStep) -> None:
        """Add steps that are taken next, in the order given."""
        self.steps += steps[::-1]

    def tell(self, miniature: PieceId, words: str, *values: FieldValue) -> None:
        """Log a line of the fight that begins with a miniature's name. Reports leave such lines out."""
        if self.tx.for_people:
            self.tx.say(
                "{phrase} " + words, describe_token(self.things[miniature]), *values, kind=LogLineKind.ROUTINE
            )

    def end_activation(self, miniature: PieceId) -> None:
        """Cut a miniature's activation short, if it is activating, with any move or attack that it has
        begun.
        """
        self.steps[:] = [
            step
            for step in self.steps
            if step.miniature != miniature or step.kind not in _GIVEN_UP_WITH_AN_ACTIVATION
        ]
        if (activation := ACTING.of(self.things[GAME])) and activation[0] == miniature and activation[1]:
            self.tx.put(GAME, ACTING, (miniature, 0, activation[2]))


_GIVEN_UP_WITH_AN_ACTIVATION = frozenset({"move", "dash", "leave", "risky", "charge", "attack", "success"})

AutomaticStep: TypeAlias = Callable[[Fight, PendingStep], None]
"""The code of a step that needs no roll and no choice, and so is taken as soon as it is next."""


class Roll(Protocol):
    """The code of a step that dice or flipped cards decide."""

    def draw(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, dice: RandomStream
    ) -> tuple[int, ...]:
        """Return random results for the step."""

    def fault(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, results: Sequence[int]
    ) -> str | None:
        """Return why the step cannot have these results, or None if it can."""

    def settle(self, fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
        """Apply the results, and push any steps that follow from them."""


Die: TypeAlias = Sequence[int]
"""A die, as the numbers on its faces."""
D6: Die = (1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class DiceRoll:
    """A step that dice decide, given as the dice to roll and what to do with the results."""

    dice: Callable[[FightingKit, FieldStore, PendingStep], Sequence[Die]]
    apply: Callable[[Fight, PendingStep, tuple[int, ...]], None]

    def draw(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, dice: RandomStream
    ) -> tuple[int, ...]:
        wanted = self.dice(kit, things, step)
        return tuple(
            [die[face] for die, face in zip(wanted, dice.each_below([*map(len, wanted)]), strict=True)]
        )

    def fault(
        self, kit: FightingKit, things: FieldStore, step: PendingStep, results: Sequence[int]
    ) -> str | None:
        if len(results) != len(wanted := self.dice(kit, things, step)):
            return f"This takes {'1 die' if len(wanted) == 1 else f'{len(wanted)} dice'}, not {len(results)}."
        for die, result in zip(wanted, results, strict=True):
            if result not in die:
                return f"That die shows {die[0]} to {die[-1]}, not {result}."
        return None

    def settle(self, fight: Fight, step: PendingStep, results: tuple[int, ...]) -> None:
        self.apply(fight, step, results)


class AttackChances(NamedTuple):
    """The exact chances of one attack or duel, if nobody cheats, spends a marker or plays a card."""

    hit: Fraction
    harm: Fraction = Fraction(0)
    """The chance that the target takes any damage or injury."""
    kill: Fraction = Fraction(0)
    damage: Fraction = Fraction(0)
    """The mean damage, with misses counted as none. A pool of dice deals no damage."""

    def scaled(self, share: Fraction) -> "AttackChances":
        """Return the chances of an attack that gets this far only for a share of the time."""
        return AttackChances(*(chance * share for chance in self))


class FightOption(NamedTuple):
    """One answer that a player can give to a pending choice, as one of the table's commands."""

    command: str
    """The command's usual name, such as `cheat`."""
    args: Args
    words: str


class AttackMechanic(NamedTuple):
    """One way to resolve attacks.

    It has the step `strike`, which begins an attack whose target is settled.
    """

    automatic: Mapping[str, AutomaticStep]
    rolls: Mapping[str, Roll]
    chances: Callable[
        [MiniatureRules, FieldStore | None, PendingStep, GameObjectFields, GameObjectFields], AttackChances
    ]
    """Returns the chances of a `strike`, given the attacker and the target.

    Without a game, decks are whole.
    """


def dice_in_words(results: Sequence[int]) -> str:
    return " ".join(map(str, results))


def damage_in_words(damage: int, health: int) -> str:
    return f"takes {damage} damage, and has {counted(health, 'point')} of health left."
