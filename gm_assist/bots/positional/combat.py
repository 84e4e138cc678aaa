"""Sums up the rules of moving and fighting as numbers that the evaluator can multiply in bulk.

All of them are worked out from the fighting kit's own rules, once for each kind of miniature, and then kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_of_success
from gm_assist.mechanics.miniatures.fighting.motion import charge_die, charge_inches
from gm_assist.mechanics.miniatures.fighting.resolution import chances_of_strike
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep
from gm_assist.mechanics.miniatures.fighting_kit import DoneSoFar, FightingKit, FightingStats, stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.scenario.field_store import FieldStore, GameObjectFields

STEPS_TO_AN_INCH, MOST_STEPS = 2, 96
"""The resolution of a `Mobility`'s arrays: the entries for each inch of a walk, and the entries in all."""
_INJURY_SHARE = 0.2
"""The share of a miniature's health that an injury counts as, in a game whose injuries remove no health."""
_CHANCE_TO_GET_AWAY = 0.55
"""About how often a miniature gets out of a melee, in a game whose enemies can hold it back."""


@dataclass(frozen=True, eq=False)
class Fighter:
    """All that the evaluator reads of how one miniature moves and fights.

    Miniatures that are alike share one.
    """

    stats: FightingStats | None
    """The miniature's stats under the fighting kit, or None in a game without a kit."""
    odds: float | None
    """The percentage of the miniature's attacks that kill, if a single roll decides an attack."""
    tough: int
    spared: bool
    move: float
    pace: float
    actions: int
    carries: bool
    gun_range: float
    """The shooting range between bases, or 0 with no gun. Without a kit, every attack is a shot."""
    melee_range: float


_shared_fighter = lru_cache(maxsize=1024)(Fighter)


class Mobility(NamedTuple):
    """What a miniature can do in the rest of an activation, by the length of the walk that it makes.

    Each array has an entry for every half inch, and the last stands for any walk that is too long.
    """

    arrives: Array
    """The chance that the miniature completes the walk."""
    shots: Array
    """How many shots the miniature can expect to take in addition to the walk."""
    blows: Array
    """How many melee attacks the miniature can expect to make on an enemy that takes this walk to reach."""
    spare: Array
    """The action points that are left, or -1 if the walk is too long."""
    lengths: tuple[float, ...]
    """The distance in inches of each sequence of moves that the miniature could make, the shortest first."""
    stride: float = 0
    """The mean distance in inches that the miniature covers if it does nothing but move."""
    striking_distance: float = 0
    """The greatest distance in inches from which the miniature could move and attack an enemy."""


class AttackShares(NamedTuple):
    """The expected share of a kill that one action's attacks achieve, with partial credit for wounds."""

    shot: float
    in_cover: float
    """The factor on a shot if the target is in cover."""
    at_long_range: float
    blow: float


def steps_for(inches: Array) -> Array:
    """Convert walk lengths in inches to indexes into the arrays of a `Mobility`."""
    found: Array = np.minimum(np.maximum(inches * STEPS_TO_AN_INCH + 0.999, 0), MOST_STEPS - 1).astype(
        np.intp
    )
    return found


def fighter_of(
    table: MiniatureRules, things: FieldStore, figure: GameObjectFields, odds: Mapping[str, float]
) -> Fighter:
    """Return the `Fighter` that describes a miniature. `odds` are the game's named chances, from 0 to 1."""
    moving = (
        figure["move"],
        table.pace_of(things, figure),
        table.actions_of(things, figure),
        bool(figure["carries"]),
    )
    if table.kit_in(things) and "stats" in figure:
        stats = stats_of(figure)
        gun = next((weapon.range for weapon in stats.weapons if weapon.ranged), 0)
        melee = 0 if stats.melee is None else stats.weapons[stats.melee].range
        return _shared_fighter(stats, figure["odds"], figure["tough"], figure["spared"], *moving, gun, melee)
    if (attack := table.attack) is None:
        return _shared_fighter(None, 0, 0, False, *moving, 0, 0)
    percent = 100 * odds.get(attack.spec.odds or "", 1) if figure["odds"] is None else figure["odds"]
    return _shared_fighter(None, percent, figure["tough"], False, *moving, attack.range_of(figure), 0)


@lru_cache(maxsize=8192)
def attack_shares(
    table: MiniatureRules,
    attacker: Fighter,
    target: Fighter,
    health: int,
    prone: bool,
    markers: int,
    wound: float,
) -> AttackShares:
    """Return the expected share of a kill from an attacker's shots and blows against one target.

    `health`, `prone` and `markers` (wound markers) are the target's present state. `wound` is the credit for
    damage that does not kill: at 1, taking half of the target's health counts as half a kill.
    """
    if attacker.stats is None or target.stats is None:
        return AttackShares((attacker.odds or 0) / 100 * (1 - target.tough / 100), 1, 1, 0)
    weapons = attacker.stats.weapons

    def share(weapon: int, *circumstances: str) -> float:
        step = PendingStep(
            "strike", harm=markers, weapon=weapon, circumstances=circumstances + ("target-down",) * prone
        )
        fields: dict[str, Any] = vars(attacker) | {"health": attacker.stats and attacker.stats.health}
        chances = chances_of_strike(table, None, step, fields, vars(target) | {"health": health})
        kill, harm = float(chances.kill), float(chances.harm)
        hurt = (
            min(float(chances.damage) / health, harm)
            if chances.damage
            else kill + _INJURY_SHARE * (harm - kill)
        )
        each = kill + wound * max(hurt * (1 - target.tough / 100) - kill, 0)
        return 1 - (1 - each) ** (weapons[weapon].attacks if attacker.odds is None else 1)

    blow = 0 if attacker.stats.melee is None else share(attacker.stats.melee)
    if not (attacker.gun_range and (shot := share(0))):
        return AttackShares(0, 1, 1, blow)
    return AttackShares(shot, share(0, "cover") / shot, share(0, "long-range") / shot, blow)


@lru_cache(maxsize=2048)
def mobility_of(
    table: MiniatureRules, fighter: Fighter, left: int, done: DoneSoFar, is_engaged: bool
) -> Mobility:
    """Return a miniature's `Mobility`, given its action points `left` and what it has already `done`."""
    mobility = Mobility(
        np.zeros(MOST_STEPS), np.zeros(MOST_STEPS), np.zeros(MOST_STEPS), np.full(MOST_STEPS, -1), ()
    )
    if fighter.stats is None or table.kit is None:
        return _mobility_without_a_kit(table, fighter, left, done, mobility)
    kit, stats = table.kit, fighter.stats
    first, may_dash = "retreat" if is_engaged else None, not fighter.carries
    sequences = [*kit.move_sequences(fighter.pace, fighter.move, left, done, first, may_dash)]
    lengths = tuple(sequence.inches for sequence in sequences)
    if not (kit.counts_ap or is_engaged):  # a dash alone leaves it free to charge
        sequences += kit.move_sequences(fighter.pace, fighter.move, left, done, "dash", may_dash)[:1]
    ways = [(0.0, 1.0, left, done)]
    for sequence in sequences:
        chance = _CHANCE_TO_GET_AWAY if is_engaged and kit.engagement.leaving == "stopped" else 1.0
        if any(kit.manoeuvres[move.manoeuvre].risky for move in sequence.moves):
            chance *= float(chance_of_success(kit, 0))
        ways.append((sequence.inches, chance, left - sequence.ap, sequence.done))
    for inches, chance, spare, did in ways:
        _raise(mobility.arrives, inches, chance)
        _raise(mobility.spare, inches, spare)
        if fighter.gun_range and (inches or not is_engaged):
            _raise(
                mobility.shots, inches, chance * _times(kit, kit.manoeuvre_for(stats.weapons[0]), spare, did)
            )
        if stats.melee is None:
            continue
        if not (inches and kit.engagement.only_by_charge):
            _raise(mobility.blows, inches, chance * _times(kit, "fight", spare, did))
        if may_dash and not is_engaged and kit.allows("charge", spare, did):
            charge, fields = kit.manoeuvres["charge"], vars(fighter)
            blows = charge.attacks + _times(kit, "fight", spare - charge.ap, (*did, "charge"))
            for passed, face in enumerate(die := charge_die(kit, fields)):
                reach = inches + charge_inches(kit, fields, fighter.pace, face)
                _raise(mobility.blows, reach, chance * blows * (1 - passed / len(die)))
    return _summed_up(fighter, mobility, lengths)


@lru_cache(maxsize=1024)
def strength_of(table: MiniatureRules, fighter: Fighter) -> float:
    """Return the expected share of a kill that a miniature achieves in one activation without moving.

    The target is a standard one: the kit's first profile, or else a miniature with the attacker's own stats.
    """
    kit, mobility = table.kit, mobility_of(table, fighter, fighter.actions, (), False)
    stats = (
        kit.stats(next(iter(kit.profiles.values())))
        if kit and fighter.stats and kit.profiles
        else fighter.stats
    )
    usual = replace(fighter, stats=stats, tough=0, spared=False)
    shares = attack_shares(table, fighter, usual, stats.health if stats else 1, False, 0, 1)
    return float(min(max(shares.shot * mobility.shots[0], shares.blow * mobility.blows[0]), 1))


def _mobility_without_a_kit(
    table: MiniatureRules, fighter: Fighter, left: int, done: DoneSoFar, mobility: Mobility
) -> Mobility:
    attack = table.attack
    most = 0 if attack is None or attack.number in done else 1 if attack.spec.once else left
    for walks in range(left + 1):
        _raise(mobility.arrives, walks * fighter.pace, 1)
        _raise(mobility.spare, walks * fighter.pace, left - walks)
        _raise(mobility.shots, walks * fighter.pace, min(left - walks, most))
    return _summed_up(fighter, mobility, tuple(walks * fighter.pace for walks in range(1, left + 1)))


def _summed_up(fighter: Fighter, mobility: Mobility, lengths: tuple[float, ...]) -> Mobility:
    stride = max(float(mobility.arrives[1:].sum()), 1) / STEPS_TO_AN_INCH
    by_gun = np.count_nonzero(mobility.shots) / STEPS_TO_AN_INCH + fighter.gun_range
    by_hand = np.count_nonzero(mobility.blows) / STEPS_TO_AN_INCH + fighter.melee_range
    return mobility._replace(lengths=lengths, stride=stride, striking_distance=max(by_gun, by_hand) + 1)


def _times(kit: FightingKit, manoeuvre: str, left: int, done: DoneSoFar) -> int:
    """Return how many times a miniature could make one manoeuvre with what is left of its activation."""
    if not kit.allows(manoeuvre, left, done):
        return 0
    spec = kit.manoeuvres[manoeuvre]
    return 1 if spec.once or not spec.ap else left // spec.ap


def _raise(by_length: Array, inches: float, least: float) -> None:
    """Raise each entry of `by_length` for a walk of up to `inches` to at least `least`, in place."""
    part = by_length[: min(int(inches * STEPS_TO_AN_INCH) + 1, MOST_STEPS - 1)]
    part[:] = np.maximum(part, least)
