"""Scores a point on the table: what it is worth in VP for one miniature to end its activation there."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple, TypeAlias

from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.positional.scoring_areas import ScoringArea
from gm_assist.bots.positional.turn_values import TurnVpEstimates
from gm_assist.bots.targets import EnemyTarget
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.store import READY, STANDING
from gm_assist.scenario.field_store import FieldStore, PieceId

_ATTACKS_EXPECTED, _OBJECTIVES_EXPECTED = 0.33, 0.7
"""The share of the worst that enemies could do which is expected: by their attacks, and by
objective orders.
"""
_NEXT_TURN_INCHES = 8
"""The further inches from which an enemy could come close enough for an objective order in the next turn."""
_BLOCKING_COST = 0.6
"""The cost in VP of standing in the path of one's own drifting marker."""
_NEXT_ATTACK_SHARE = 0.7
"""What an attack in the miniature's next activation is worth, as a share of an attack now."""
_DISCOUNT_IF_SCORED_EACH_TURN, _DISCOUNT_OTHERWISE = 0.6, 0.75
"""The factor on an objective's worth for each activation that it is put off."""
_DELAY_COST, _LAST_CHANCE_COST = 0.03, 0.25
"""The share of a scoring area's worth that is lost for each activation's walk, and for having no
time to spare.
"""
_ENEMY_FIRST_CHANCE = 0.6
"""The probability that an enemy activates in the next turn before the miniature has moved again."""
_ODDS_AGAINST_PER_RIVAL, _ODDS_STEEPNESS = 3.5, 10
"""The odds against an enemy picking this miniature over an equally near target; and their power
of distance.
"""
_FAR_AWAY = 99
"""The distance in inches that stands for an enemy's having no other target."""

WantedArea: TypeAlias = tuple[ScoringArea, float, bool]
"""A scoring area, what one miniature adds there in VP, and whether that is paid in every turn."""


class ObjectiveOrder(NamedTuple):
    """An order that does something other than attack or walk, such as arming a marker, with its
    worth in VP.
    """

    order: MiniatureOrder
    worth: float
    worth_heading_for: float
    """The order's worth as somewhere to walk towards, which is less if friends are nearer to it."""
    cost: int
    within: float


class _EnemyThreat(NamedTuple):
    """An enemy that could harm a miniature, with the expected harm in VP at each range."""

    place: Point
    reach: float
    charge: float
    harm_in_reach: float
    harm_in_charge: float
    inches_to_another: float
    """The distance from the enemy to its nearest other target."""


class PositionScorer:
    """Says what each point on the table is worth in VP as the place where one miniature ends its activation.

    That is the scoring areas there, less the expected harm from enemies, plus what it could do next turn.
    """

    def __init__(
        self,
        things: FieldStore,
        values: TurnVpEstimates,
        miniature: PieceId,
        areas: Sequence[WantedArea],
        objectives: Sequence[ObjectiveOrder],
        enemies: Sequence[EnemyTarget],
        inches_left: float,
    ) -> None:
        """Prepare to score points for a miniature that can still walk `inches_left` in this activation."""
        figure = things[miniature]
        self._distance = values.ground.distance
        self._turns_left, self._profile = values.turns_left, values.profiles[miniature]
        self._areas, self._objectives, self._enemies = areas, objectives, enemies
        self._odds_against = _ODDS_AGAINST_PER_RIVAL * len(values.rivals)
        self._discount = _DISCOUNT_IF_SCORED_EACH_TURN if values.scorings else _DISCOUNT_OTHERWISE
        self._pace, self._actions = (
            values.table.pace_of(things, figure),
            values.table.actions_of(things, figure),
        )
        self._threats = _threats_to(things, values, miniature, inches_left)

    def worth(self, point: Point, objectives: Sequence[ObjectiveOrder] | None = None) -> float:
        """Return the worth of ending at a point. `objectives` are those that it may go on to, if not all."""
        distance, odds_against = self._distance, self._odds_against
        worth = self._worth_of_areas(point) if self._areas else 0
        for place, reach, charge, harm_in_reach, harm_in_charge, to_another in self._threats:
            if (inches := distance(place, point)) <= charge:  # an enemy goes for the nearest, or nearly so
                harm = harm_in_reach if inches <= reach else harm_in_charge
                worth -= harm / (1 + odds_against * (inches / to_another) ** _ODDS_STEEPNESS)
        if not self._turns_left:
            return worth
        _, _, reach, charge, attacks = self._profile
        best_attack = 0.0
        for attack, place, _ in self._enemies:
            inches = distance(place, point)
            attack *= (
                attacks if inches <= reach else 1 if inches <= charge else 0.6 * 0.93 ** (inches - charge)
            )
            if attack > best_attack:
                best_attack = attack
        objectives = self._objectives if objectives is None else objectives
        return (
            worth
            + _NEXT_ATTACK_SHARE * best_attack
            + (self._best_objective(point, objectives) if objectives else 0)
        )

    def centre_of_danger(self, point: Point) -> Point | None:
        """Return the mean place of the threats to a point, the nearer and worse counting more, or None."""
        east = south = total = 0.0
        for place, _, _, harm, _, _ in self._threats:
            weight = harm / (1 + self._distance(place, point))
            east, south, total = east + place[0] * weight, south + place[1] * weight, total + weight
        return (east / total, south / total) if total > 0 else None

    def _best_objective(self, point: Point, objectives: Sequence[ObjectiveOrder]) -> float:
        best = 0.0
        for order, _, worth, cost, within in objectives:
            if worth > best:
                walks = max(self._distance(point, order.goal) - within, 0) / self._pace
                if (activations := (walks + cost) / self._actions) <= self._turns_left:
                    best = max(best, worth * self._discount ** ((activations + ceil(activations)) / 2))
        return best

    def _worth_of_areas(self, point: Point) -> float:
        """Add up the scoring areas that a point is in, and the best one to go on to, less any
        left for that.
        """
        turns, held, best, inside, outside = self._turns_left, 0.0, 0.0, [], []
        for wanted in self._areas:
            if wanted[0].contains(point):
                held += wanted[1] * (turns + 1 if wanted[2] else 1)
                inside.append(wanted)
            elif turns:
                outside.append(wanted)
        for area, worth, each_turn in outside:
            activations = self._distance(point, entry := area.entry(point)) / self._pace / self._actions
            if activations <= turns:
                if each_turn:
                    worth *= (turns + 1) * _DISCOUNT_IF_SCORED_EACH_TURN ** (activations + ceil(activations))
                else:
                    worth *= (
                        1 - _DELAY_COST * (1 + activations) - _LAST_CHANCE_COST * (ceil(activations) == turns)
                    )
                for left_behind, its_worth, _ in inside:
                    worth -= 0 if left_behind.contains(entry) else its_worth
                best = worth if worth > best else best
        return held + best


def _threats_to(
    things: FieldStore, values: TurnVpEstimates, miniature: PieceId, inches_left: float
) -> list[_EnemyThreat]:
    """List the enemies that could harm a miniature anywhere that it can walk to, and its side's
    drift paths.
    """
    start, profiles, ground, threats = things[miniature]["at"], values.profiles, values.ground, []
    expected = 1 if values.losses_can_rout else _ATTACKS_EXPECTED
    loss = expected * profiles[miniature].frailty * values.worth_of_life(things, miniature)
    next_turn, distance = _ENEMY_FIRST_CHANCE * (values.turns_left > 0), ground.distance
    places = {
        side: [things[other]["at"] for other in STANDING.of(things[side]) if other != miniature]
        for side in values.areas
    }
    for rival in values.rivals:
        other_targets = [
            place for side, its_places in places.items() if side != rival for place in its_places
        ]
        ready = READY.of(things[rival])
        for enemy, place in zip(STANDING.of(things[rival]), places[rival], strict=True):
            kill_chance, _, reach, charge, attacks = profiles[enemy]
            if distance(start, place) <= charge + inches_left and (
                harm := loss * kill_chance * ((enemy in ready) + next_turn)
            ):
                nearest = ground.distance_to_nearest(place, other_targets) + 0.1
                to_another = _FAR_AWAY if nearest > charge else nearest
                threats.append(_EnemyThreat(place, reach, charge, harm * attacks, harm, to_another))
    for threat in values.threats:
        harm = threat.harm * _OBJECTIVES_EXPECTED
        for place, radius in threat.danger_circles(things, miniature):
            if distance(start, place) <= radius + inches_left + _NEXT_TURN_INCHES:
                threats.append(
                    _EnemyThreat(place, radius, radius + _NEXT_TURN_INCHES, harm, harm / 8, _FAR_AWAY)
                )
    for centre, radius in values.drift_paths:
        threats.append(_EnemyThreat(centre, radius, radius, _BLOCKING_COST, 0, _FAR_AWAY))
    return threats
