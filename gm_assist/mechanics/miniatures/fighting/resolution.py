"""Works through the pending steps of a fight by the kit's own mechanic, and gives an attack's exact
chances.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.fighting import attacks, motion
from gm_assist.mechanics.miniatures.fighting.card_duels import CARD_DUELS
from gm_assist.mechanics.miniatures.fighting.dice_pool import DICE_POOL
from gm_assist.mechanics.miniatures.fighting.steps import (
    AttackChances,
    AttackMechanic,
    AutomaticStep,
    Fight,
    PendingStep,
    Roll,
)
from gm_assist.mechanics.miniatures.fighting.wound_dice import WOUND_DICE
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import PENDING
from gm_assist.scenario.field_store import GAME, FieldStore, GameObjectFields

OUTCOMES = frozenset({"kill", "success", "failure", "drop", "heal", "action"})
"""The kinds of step that the command `resolve` applies.

One of the scenario's own actions may go with each.
"""


class StepCode(NamedTuple):
    """The code of every kind of step that is taken by itself or by a roll, under one fighting kit."""

    mechanic: AttackMechanic
    automatic: Mapping[str, AutomaticStep]
    rolls: Mapping[str, Roll]


@lru_cache(maxsize=32)
def code_of(kit: FightingKit) -> StepCode:
    mechanic = DICE_POOL if kit.spec.dice_pool else CARD_DUELS if kit.spec.cards else WOUND_DICE
    ending: dict[str, AutomaticStep] = {"end": lambda fight, step: fight.end_activation(step.miniature)}
    return StepCode(
        mechanic,
        {**attacks.AUTOMATIC, **motion.AUTOMATIC, **mechanic.automatic, **ending},
        {**attacks.ROLLS, **motion.ROLLS, **mechanic.rolls},
    )


def carry_on(fight: Fight) -> None:
    """Take every step that needs no roll and no choice, and store the steps that are then left."""
    steps, automatic = fight.steps, code_of(fight.kit).automatic
    while steps and (code := automatic.get(steps[-1].kind)):
        code(fight, steps.pop())
    if steps or PENDING.of(fight.things[GAME]):
        fight.tx.put(GAME, PENDING, tuple(steps))


def drop_steps_of_those_out(fight: Fight) -> None:
    """Give up every step that waits for a player who has left the game, or for one of their miniatures."""
    things = fight.things

    def is_moot(step: PendingStep) -> bool:
        seats = [things[token]["owner"] for token in (step.miniature, step.target) if token]
        seats += [step.data] if step.kind in ("refill", "check") else []
        return step.kind not in OUTCOMES and any(seat and things[seat]["out"] for seat in seats)

    steps = [
        step._replace(chooser=None) if step.chooser and things[step.chooser]["out"] else step
        for step in fight.steps
        if not is_moot(step)
    ]
    if steps != fight.steps:
        fight.steps = steps
        carry_on(fight)


def take_steps(rules: MiniatureRules, tx: GameTransaction, steps: Sequence[PendingStep]) -> None:
    """Add steps to be taken next, in the order given, and carry on as far as the first roll or choice."""
    (fight := Fight(rules, tx)).push(*steps)
    carry_on(fight)


def chances_of(
    rules: MiniatureRules, things: FieldStore, attack: PendingStep, at: Point | None = None
) -> AttackChances:
    """Return the exact chances of an `attack` step on its target, if it is made from `at` as the game
    stands.
    """
    strike = attacks.with_circumstances(rules, things, attack, at)
    chances = chances_of_strike(rules, things, strike, things[attack.miniature], things[attack.target])
    if targets := attacks.stray_targets(rules, things, attack):
        return chances.scaled(Fraction(targets.count(attack.target), len(targets)))
    return chances


def chances_of_strike(
    rules: MiniatureRules,
    things: FieldStore | None,
    strike: PendingStep,
    attacker: GameObjectFields,
    target: GameObjectFields,
) -> AttackChances:
    """Return the exact chances of an attack whose circumstances are known.

    Without a game, decks are whole.
    """
    assert rules.kit is not None
    if strike.purpose == "attack" and attacker["odds"] is not None:
        chances = attacks.one_roll_chances(things, attacker, target)
    else:
        chances = code_of(rules.kit).mechanic.chances(rules, things, strike, attacker, target)
    return chances._replace(kill=attacks.after_its_save(chances.kill, target))
