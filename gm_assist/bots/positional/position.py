"""Reads the table as it stands into arrays, and works out what each miniature's life is worth in VP."""

from typing import NamedTuple

import numpy as np

from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.positional.stakes import PhaseStakes
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.bots.positional.tuning import EvaluatorTuning
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.store import FORCE, READY, STANDING, markers_lettered, radius_of
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId

_CHANCE_TO_STAY = 0.85
"""The chance that a miniature which is in a head count now is still in it when the count is scored."""
_GRACE = 0.3
"""The spare activations that `chance_in_time` adds, so that arriving just in time is worth more than 0."""
_WORTH_IN_THE_LAST_TURN = 0.1
"""The share of its usual worth that a life keeps in the last turn, apart from what it scores."""
_PATH_ROOM = 0.3
"""The inches that a base keeps clear of the path of a drifting marker."""
_BEYOND_THE_NEXT_DRIFT = 0.25
"""The factor on the cost of blocking one's own drifting marker, at a point beyond the marker's next drift.

The cost is lower there because the miniature will have time to move away.
"""


class DriftPath(NamedTuple):
    """The remaining path of a drifting marker, and the VP that depend on its arrival."""

    name: str
    start: complex
    heading: complex
    """The direction of the drift, as a complex number of length 1."""
    length: float
    inches_to_score: float
    inches_a_turn: float
    radius: float
    stake: float
    is_own: bool

    def blocked_from(self, points: Array, radius: Array | float) -> Array:
        """Return how much a base of this radius would obstruct the marker at each point, from 0 to 1."""
        along = (points - self.start) / self.heading
        room = self.radius + radius + (_PATH_ROOM if self.is_own else -_PATH_ROOM)
        last = (self.length if self.is_own else self.inches_to_score) + room
        is_in_the_way = (np.abs(along.imag) < room) & (along.real > 0) & (along.real < last)
        is_next = along.real < self.inches_a_turn + room
        found: Array = is_in_the_way * np.where(is_next | (not self.is_own), 1, _BEYOND_THE_NEXT_DRIFT)
        return found


def chance_in_time(needed: Array, available: Array | float, delay: float, hurry: float) -> Array:
    """Return the fraction of a place's worth that counts for a miniature that has yet to get there.

    `needed` and `available` are numbers of activations, and the fraction is 0 if too few are available.
    `delay` is the rate of decay for each activation needed. For `hurry`, see `EvaluatorTuning.hurry`.
    """
    spare = (available + _GRACE - needed) * (needed <= available)
    found: Array = spare / (spare + hurry + 1e-9) * np.exp(-delay * needed)
    return found


class TablePosition:
    """The standing miniatures at one moment, valued for the player of the miniature that is to act.

    Most arrays have a row for each standing miniature, and `me` is the row of the one that is to act.
    """

    def __init__(
        self, stakes: PhaseStakes, things: FieldStore, miniature: PieceId, tuning: EvaluatorTuning
    ) -> None:
        self.stakes, self.things, self.tuning = stakes, things, tuning
        rows = [row for row, one in enumerate(stakes.miniatures) if not things[one]["down"]]
        self.rows = np.array(rows)
        """Each standing miniature's row in the arrays of the `PhaseStakes`."""
        self.miniatures = [stakes.miniatures[row] for row in rows]
        self.figures = [things[one] for one in self.miniatures]
        self.me = self.miniatures.index(miniature)
        self.spots = stakes.terrain.spots(np.array([complex(*figure["at"]) for figure in self.figures]))
        ready = {one for seat in things[GAME]["living"] for one in READY.of(things[seat])}
        self.is_ready = np.array([one in ready for one in self.miniatures])
        self.radii, self.owners = stakes.radii[self.rows], stakes.owners[self.rows]
        self.is_rival = stakes.is_rival[self.rows]
        self.count_worths = np.zeros(len(stakes.counts))
        """The VP that the player gains if each head count goes up by 1."""
        self.lives = self._worth_as_fighters() + self._worth_as_counted()
        """What the player loses with each miniature of their side, and gains by the death of each rival's."""
        self.rival_objectives = stakes.actions.rival_objectives(things)
        self.stoppable = np.zeros(len(rows))
        """For each enemy, the VP of the best nearby objective that engaging the enemy would prevent."""
        if self.rival_objectives:
            self._add_rival_objectives()
        self.drift_paths = self._drift_paths() if stakes.table.spec.drifts else []
        for path in self.drift_paths:
            if path.is_own and path.inches_to_score > 0:
                in_the_way = path.blocked_from(self.spots.at, self.radii) * self.is_rival
                self.lives += tuning.blocking * path.stake * in_the_way
        self.carried = {
            row: sum([self.stake_in(marker) for marker in figure["carries"]])
            for row, figure in enumerate(self.figures)
            if figure["carries"]
        }
        """The VP at stake in the markers that each carrier holds, by the carrier's row."""
        for row, stake in self.carried.items():
            self.lives[row] += tuning.carrier * stake

    def stake_in(self, marker: PieceId) -> float:
        """Return the VP at stake in a marker: the summed absolute worths of the head counts it is in."""
        fields = self.things[marker]
        return sum(
            abs(worth)
            for count, worth in zip(self.stakes.counts, self.count_worths.tolist(), strict=True)
            if count.measure.spec.marker == fields["sign"] and fields["owner"] in (count.side, None)
        )

    def worth_of_handling(self, order: MiniatureOrder) -> float:
        """Return the VP at stake in the marker that an order picks up, removes or drops."""
        spec, marker = order.finder.spec, order.target_token
        if marker and spec.marker and (spec.carries or spec.removes):
            return self.stake_in(marker) * (self.tuning.carrier if spec.carries else 1)
        return sum(
            abs(worth)
            for count, worth in zip(self.stakes.counts, self.count_worths.tolist(), strict=True)
            if spec.drops and count.measure.spec.marker == spec.drops and count.side == order.seat
            if count.area is None or order.target or count.area.contains(order.goal)
        )

    def _worth_as_fighters(self) -> Array:
        """Return the part of each life's worth that does not depend on where the miniature stands.

        That is a base value, the risk of a rout, the miniature's fighting strength, and the VP that killing
        it pays.
        """
        stakes, tuning, turns, rows = self.stakes, self.tuning, self.stakes.turns_left, self.rows
        life: Array | float = tuning.life * (1 if turns else _WORTH_IN_THE_LAST_TURN)
        if stakes.losses_can_rout:
            life += tuning.life_with_checks * self._fear_of_a_rout()
        lives = life + tuning.fighting_strength * stakes.strengths[rows] * (turns + self.is_ready)
        sign = np.where(self.is_rival, 1, -1)
        lives *= np.abs(stakes.side_shares[rows]) * max(len(stakes.rivals), 1) ** (-sign * tuning.bystander)
        found: Array = lives + tuning.kill_vp * sign * stakes.kill_worths[rows]
        return found

    def _fear_of_a_rout(self) -> Array:
        """Return how much each miniature's loss would matter for the checks that can rout its side.

        Losses matter more and more until half of the side is gone. From then on it checks in every turn
        anyway, and what matters is a miniature that helps it to pass.
        """
        stakes, things, tuning = self.stakes, self.things, self.tuning
        lead = things[stakes.seat]["vp"] - max([things[rival]["vp"] for rival in stakes.rivals], default=0)
        way_to_checks = np.zeros(self.owners.max() + 1)
        for side in {*self.owners.tolist()}:
            way_to_checks[side] = 2 - 2 * len(STANDING.of(things[side])) / len(FORCE.of(things[side]))
        way = way_to_checks[self.owners]
        fears = np.where(way < 1, 1 + tuning.near_a_rout * way, tuning.past_half)
        fears += tuning.steadying * stakes.helps_in_checks[self.rows]
        fears[self.owners == stakes.seat] *= 1 + tuning.sitting_on_a_lead * max(lead, 0)
        found: Array = fears * (1 if stakes.turns_left else 3 * _WORTH_IN_THE_LAST_TURN)
        return found

    def _worth_as_counted(self) -> Array | float:
        """Set `count_worths`, and return the part of each life's worth that comes from head counts."""
        stakes, tuning, rows = self.stakes, self.tuning, self.rows
        if not stakes.valuer:
            return 0
        amounts, has_an_area = stakes.amounts[rows], stakes.has_an_area
        chances = np.full(amounts.shape, _CHANCE_TO_STAY)
        if stakes.areas:
            gaps = stakes.areas.gaps(self.spots.at, self.radii[:, None])
            later = stakes.turns_left * ~stakes.is_scored_each_turn[has_an_area]
            needed = np.maximum(gaps, 0) / stakes.strides[rows, None]
            arrives = chance_in_time(needed, self.is_ready[:, None] + later, tuning.area_delay, tuning.hurry)
            arrives = np.where(gaps <= 0, 1, arrives)
            # It cannot be in two separate areas, and will most likely be in the nearest.
            pull = arrives**4 * ((amounts[:, has_an_area] > 0) & stakes.is_innermost)
            share = np.where(stakes.is_innermost, pull / (pull.sum(axis=1, keepdims=True) + 1e-9), 1)
            chances[:, has_an_area] *= np.where(gaps <= 0, 1, arrives * share)
        others = chances.copy()
        others[self.me, has_an_area] = 0
        self.count_worths = stakes.valuer.worths(others, amounts, stakes.shares, tuning.helping)
        counted = chances * amounts * self.count_worths
        in_areas = counted @ has_an_area
        anywhere = tuning.kill_vp * (counted.sum(axis=1) - in_areas)
        found: Array = np.where(
            self.is_rival,
            -tuning.enemy_in_area * in_areas - anywhere,
            tuning.friend_in_area * in_areas + anywhere,
        )
        return found

    def _add_rival_objectives(self) -> None:
        """Add to each enemy's life a share of the best objective that it is near."""
        orders = [order for order, _ in self.rival_objectives]
        harms = np.array([harm + self.worth_of_handling(order) for order, harm in self.rival_objectives])
        goals = np.array([complex(*self.goal_of(order)) for order in orders])
        needed = np.abs(self.spots.at[:, None] - goals) / self.stakes.strides[self.rows, None]
        is_theirs = self.owners[:, None] == np.array([order.seat for order in orders])
        near = (
            harms
            * np.exp(-needed)
            * (is_theirs & (needed <= (self.is_ready + self.stakes.turns_left)[:, None]))
        )
        self.lives += self.tuning.enemy_at_objective * near.max(axis=1)
        self.stoppable = (near * [order.finder.spec.unengaged for order in orders]).max(axis=1)

    def goal_of(self, order: MiniatureOrder) -> Point:
        """Return where an order's target is now, since it may have moved after the order was found."""
        return self.things[token]["at"] if (token := order.target_token) else order.goal

    def stops_own_marker(self, point: Point) -> bool:
        """Say whether the miniature, at a point, would stop the next drift of one of its side's markers."""
        at, radius = np.array(complex(*point)), self.radii[self.me] - _PATH_ROOM
        return any(path.is_own and path.blocked_from(at, radius) == 1 for path in self.drift_paths)

    def after_its_drift(self, point: complex) -> complex:
        """Return where a drifting marker at a point will be next, or the same point if none is there."""
        path = next((path for path in self.drift_paths if abs(path.start - point) < 0.01), None)
        return point + path.heading * min(path.inches_a_turn, path.length) if path else point

    def _drift_paths(self) -> list[DriftPath]:
        stakes, things, paths = self.stakes, self.things, []
        for drift in stakes.table.spec.drifts:
            for marker in markers_lettered(things, drift.marker) if drift.to in stakes.table.areas else ():
                fields, goal = things[marker], complex(*stakes.table.areas[drift.to].middle)
                way, radius = goal - complex(*fields["at"]), radius_of(fields) or 0.5
                withins = [
                    count.area.within
                    for count in stakes.counts
                    if count.area and count.measure.spec.marker == drift.marker
                ]
                to_score, is_own = (
                    abs(way) - max(withins, default=0) - radius,
                    fields["owner"] not in stakes.rivals,
                )
                if abs(way) > _PATH_ROOM and (is_own or to_score > 0) and (stake := self.stake_in(marker)):
                    heading, start = way / abs(way), goal - way
                    paths.append(
                        DriftPath(
                            fields["name"],
                            start,
                            heading,
                            abs(way),
                            to_score,
                            drift.inches,
                            radius,
                            stake,
                            is_own,
                        )
                    )
        return paths
