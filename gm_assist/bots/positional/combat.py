"""Sums up how well a miniature fights in a few numbers, which a tactician can multiply quickly."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from gm_assist.autoplay.orders import LegalOrderFinder
from gm_assist.mechanics.miniatures.fighting.resolution import chances_of_strike
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep
from gm_assist.mechanics.miniatures.fighting_kit import FightingStats, stats_of
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.scenario.field_store import FieldStore, FieldValue, GameObjectFields

_INJURY_SHARE = 0.15
"""What an injury that takes off no health is worth, as a share of a kill.

It makes the next attack deadlier.
"""
_USUAL_RADIUS = 0.6
"""The radius in inches that is reckoned for the base of a target."""


class CombatProfile(NamedTuple):
    """A miniature's numbers for fighting, with the table's first kind of attack."""

    kill_chance: float
    """The share of a usual enemy that one of the miniature's attacks kills, on average."""
    frailty: float
    """How much more of the miniature an attack kills than it does of a usual one."""
    reach: float
    """The distance between centres at which the miniature can attack without moving."""
    charge: float
    """From how many inches away the miniature can attack within one activation, moving first."""
    attacks: int
    """How many attacks the miniature makes in an activation if it need not move."""


class _Fighter(NamedTuple):
    """All that the chances of an attack in the open read of a miniature."""

    stats: FightingStats
    health: int
    odds: int | None = None
    tough: int = 0
    spared: bool = False


def combat_profile(
    things: FieldStore, figure: GameObjectFields, attack: LegalOrderFinder | None, odds: Mapping[str, float]
) -> CombatProfile:
    """Return a miniature's numbers for fighting with one kind of attack order, or with None for no attack."""
    if attack is None:
        return CombatProfile(0, 0, 0, 0, 0)
    table = attack.table
    reach, actions = attack.rule.range_of(figure), table.actions_of(things, figure)
    if (kit := table.kit_in(things)) is None:
        kill_chance = odds.get(attack.spec.odds or "", 1) if figure["odds"] is None else figure["odds"] / 100
        charge = reach + (actions - 1) * figure["move"]
        return CombatProfile(
            kill_chance, 1 - figure["tough"] / 100, reach, charge, 1 if attack.spec.once else actions
        )
    stats, usual_stats = stats_of(figure), kit.stats(next(iter(kit.profiles.values())))
    own = _Fighter(stats, figure["health"], figure["odds"], figure["tough"], figure["spared"])
    usual = _Fighter(usual_stats, usual_stats.health)
    frailty = _share_killed(table, usual, own) / (_share_killed(table, usual, usual) or 1)
    reach = max([weapon.range for weapon in stats.weapons[:1]], default=0) + figure["radius"] + _USUAL_RADIUS
    is_a_shooter = any(weapon.ranged for weapon in stats.weapons)
    moves = (
        figure["move"] * max(actions - 1, 1)
        if is_a_shooter
        else attack.longest_walk(things, figure, actions, ())
    )
    attacks = actions // kit.manoeuvres["fight"].ap if kit.manoeuvres["fight"].ap else 1
    return CombatProfile(_share_killed(table, own, usual), frailty, reach, reach + moves, attacks)


@lru_cache(maxsize=4096)
def _share_killed(table: MiniatureRules, attacker: _Fighter, target: _Fighter) -> float:
    """Return the share of a target that one action's attacks with the attacker's best weapon kill, on
    average.
    """
    if not attacker.stats.weapons:
        return 0

    def fields(fighter: _Fighter) -> GameObjectFields:
        found: dict[str, FieldValue] = fighter._asdict()
        return found

    chances = chances_of_strike(table, None, PendingStep("strike"), fields(attacker), fields(target))
    if chances.damage:
        share = min(float(chances.damage) / target.health, float(chances.harm)) * (1 - target.tough / 100)
    else:
        share = float(chances.kill) + _INJURY_SHARE * float(chances.harm - chances.kill)
    return min(share * (1 if attacker.odds is not None else attacker.stats.weapons[0].attacks), 1)
