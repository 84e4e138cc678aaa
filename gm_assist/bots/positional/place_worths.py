"""Works out what it is worth in VP for one miniature to stop at each of its candidate places.

That is the scoring areas there, the objectives and the enemies that it could go on to, and any screening or
blocking, less the harm that it can expect before it activates again.
"""

from collections.abc import Sequence

import numpy as np

from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.positional.combat import steps_for
from gm_assist.bots.positional.places import ROOM, CandidatePlaces
from gm_assist.bots.positional.position import TablePosition, chance_in_time
from gm_assist.bots.positional.terrain_tables import Array

_TO_FIND_A_LINE = 4
"""The inches that an enemy is reckoned to walk, to see a miniature that is out of its sight."""
_NEARNESS = 6
"""The extra distance in inches that makes an enemy e times less likely to pick a target."""
_GUARDS_WITHIN = 4
"""The inches from a rival's objective within which a miniature counts as guarding it."""
_ONE_TURN_LATER = 0.2
"""The factor on the threat of a rival's objective against this miniature, if it is two activations away."""
_TURNS_LOOKED_AHEAD = 2
"""How many of the turns to come add to the worth of an area that is scored in every turn."""


class PlaceWorths:
    """The `total` worth of each candidate place, and its parts, from which `aims.py` finds reasons."""

    def __init__(
        self,
        position: TablePosition,
        places: CandidatePlaces,
        objectives: Sequence[tuple[MiniatureOrder, float]],
        prizes: Array,
    ) -> None:
        """Work out the worth of every place.

        `objectives` are the miniature's objectives with their worths. `prizes` is what killing each enemy is
        worth.
        """
        self._position, self._places, self._stakes, self._tuning = (
            position,
            places,
            position.stakes,
            position.tuning,
        )
        nothing = np.zeros((0, len(places.steps)))
        self.area_worths, self.area_gaps = np.zeros(0), nothing.T
        """The VP that the miniature adds in each area, and the inches from each place (rows) to each area."""
        self.objectives_ahead, self.objective_worths = list[MiniatureOrder](), nothing
        """The objectives that the miniature could do later, and the worth of each (rows) from each place."""
        self.objectives_guarded, self.guarding_worths = list[MiniatureOrder](), nothing
        """The rivals' objectives that could be guarded, and the worth of guarding each from each place."""
        self.next_attacks, self.threats = nothing, nothing
        """Two arrays with a row for each enemy and a column for each place.

        `next_attacks` is the worth of attacking the enemy in the miniature's next activation. `threats` is
        the share of the miniature's life that the enemy is expected to take before then.
        """
        self.total: Array = (
            np.zeros(len(places.steps)) + self._areas() + self._objectives(objectives) + self._posts()
        )
        if places.enemies:
            self.total += self._next_attack(prizes) - self._harm_by_attacks() - self._harm_by_objectives()
        if self._stakes.terrain.has_hazards:
            life = max(position.lives[position.me], 0)
            self.total -= self._tuning.hazard * life * self._stakes.terrain.is_hazardous(places.spots)

    def _areas(self) -> Array | float:
        """Return the worth of the best scoring area from each place, plus any areas that contain it."""
        position, places, stakes, tuning = self._position, self._places, self._stakes, self._tuning
        if not stakes.areas:
            return 0
        amounts = stakes.amounts[position.rows[position.me]]
        for sign in (position.things[marker]["sign"] for marker in places.figure["carries"]):
            amounts = amounts + [
                one.measure.spec.marker == sign and one.side == stakes.seat for one in stakes.counts
            ]
        self.area_worths = np.maximum(amounts * position.count_worths, 0)[stakes.has_an_area]
        if not self.area_worths.any():
            return 0
        self.area_gaps = gaps = stakes.areas.gaps(places.spots.at, places.radius)
        gaps[1:] += ROOM
        walks = gaps + stakes.terrain.detours(stakes.area_cells, places.spots.cell).T * stakes.is_small
        stride = (
            stakes.strides[position.rows[position.me]]
            * places.fighter.pace
            / stakes.fighters[position.rows[position.me]].pace
        )
        needed = np.maximum(walks, 0) / stride
        inside, outside = 1, chance_in_time(needed, stakes.turns_left, tuning.area_delay, tuning.hurry)
        if (each_turn := stakes.is_scored_each_turn[stakes.has_an_area]).any():
            future = tuning.later_turns * min(stakes.turns_left, _TURNS_LOOKED_AHEAD)
            inside = 1 + future * each_turn
            outside *= np.where(each_turn, future * np.exp(-2 * tuning.objective_delay * needed), 1)
        worths = np.where(gaps <= 0, inside, outside) * self.area_worths
        found: Array = tuning.area * (worths @ stakes.is_within.T).max(axis=1)
        return found

    def _objectives(self, objectives: Sequence[tuple[MiniatureOrder, float]]) -> Array | float:
        """Return, for each place, the worth of the best objective that can be reached in a later turn."""
        position, places, stakes, tuning = self._position, self._places, self._stakes, self._tuning
        numbers = [number for number, (order, _) in enumerate(objectives) if order.target is not None]
        if not (numbers and stakes.turns_left):
            return 0
        self.objectives_ahead = orders = [objectives[number][0] for number in numbers]
        goals = stakes.terrain.spots(np.array([complex(*order.goal) for order in orders]))
        off = np.abs(goals.at - places.start)
        friends = np.abs(position.spots.at[position.owners == stakes.seat, None] - goals.at)
        is_nearer = (friends < off - 1e-6) & (friends == friends.min(axis=1, keepdims=True))
        worths = np.exp(-tuning.crowding * is_nearer.sum(axis=0)) * [
            objectives[number][1] for number in numbers
        ]
        ranges = off - [order.walk_length - 1e-6 for order in orders]
        walks = np.abs(goals.at[:, None] - places.spots.at) + stakes.terrain.detours(
            goals.cell, places.spots.cell
        )
        actions = np.maximum(walks - ranges[:, None], 0) / places.fighter.pace
        costs = [[order.finder.cost(position.things, stakes.seat)] for order in orders]
        needed = np.maximum(((actions + np.ceil(actions)) / 2 + costs) / places.fighter.actions, 0.01)
        shares = chance_in_time(needed, stakes.turns_left, tuning.objective_delay, tuning.hurry / 2)
        self.objective_worths = worths[:, None] * shares * np.exp(-tuning.objective_delay * np.ceil(needed))
        for number, order in zip(numbers, orders, strict=True):  # once done there, it goes on to another
            is_the_same = [other.target == order.target for other in orders]
            self.objective_worths[is_the_same, places.first_objective + number] = 0
        found: Array = self.objective_worths.max(axis=0)
        return found

    def _posts(self) -> Array | float:
        """Return what each place is worth for screening, guarding, or being in a drifting marker's way."""
        position, places, tuning, at = self._position, self._places, self._tuning, self._places.spots.at
        worth: Array | float = 0
        for path in position.drift_paths:
            weight = -tuning.clear_path
            if not path.is_own:
                blockers = path.blocked_from(position.spots.at, position.radii) * ~position.is_rival
                blockers[position.me] = 0
                weight = 0 if blockers.any() else tuning.blocking
            worth = worth + weight * path.stake * path.blocked_from(at, places.radius)
        for spot, stake in places.screens:
            worth = worth + tuning.screening * stake * np.exp(-np.abs(at - spot) / _NEARNESS)
        return worth + self._guarding()

    def _guarding(self) -> Array | float:
        """Return what each place is worth for being at a rival's objective, to engage whoever comes."""
        position, places = self._position, self._places
        guarded = [pair for pair in position.rival_objectives if pair[0].finder.spec.unengaged]
        if not (
            guarded
            and self._stakes.kit
            and (self._stakes.turns_left or position.is_ready[places.enemy_rows].any())
        ):
            return 0
        self.objectives_guarded = [order for order, _ in guarded]
        goals = np.array(
            [position.after_its_drift(complex(*position.goal_of(order))) for order, _ in guarded]
        )
        is_a_friend = position.owners == self._stakes.seat
        is_a_friend[position.me] = False
        guards = (np.abs(position.spots.at[is_a_friend, None] - goals) < _GUARDS_WITHIN).sum(axis=0)
        worths = np.exp(-self._tuning.crowding * guards) * [worth for _, worth in guarded]
        beyond = np.maximum(np.abs(goals[:, None] - places.spots.at) - _GUARDS_WITHIN / 2, 0)
        self.guarding_worths = worths[:, None] * np.exp(beyond / -_NEARNESS)
        found: Array = self._tuning.guarding * self.guarding_worths.max(axis=0)
        return found

    def _next_attack(self, prizes: Array) -> Array | float:
        """Return what the best attack in the miniature's next activation is worth from each place."""
        if not self._stakes.turns_left:
            return 0
        places, rate = self._places, -self._tuning.closing_in
        fighter, (shot, _, _, blow) = places.fighter, places.on_them
        self.next_attacks = prizes * blow * np.exp(rate * np.maximum(places.walks - fighter.melee_range, 0))
        if fighter.gun_range:
            by_gun = prizes * shot * np.exp(rate * np.maximum(places.gaps - fighter.gun_range / 2, 0))
            self.next_attacks = np.maximum(self.next_attacks, by_gun)
        found: Array = self._tuning.next_attack * self.next_attacks.max(axis=0)
        return found

    def _goes(self) -> Array:
        """Return how many activations each enemy is expected to have before this miniature's next."""
        next_turn = self._tuning.next_turn_danger * (self._stakes.turns_left > 0)
        found: Array = self._position.is_ready[self._places.enemy_rows, None] + next_turn
        return found

    def _harm_by_attacks(self) -> Array:
        """Return the VP that enemies' attacks are expected to cost at each place."""
        position, places, stakes, tuning = self._position, self._places, self._stakes, self._tuning
        rows, (shot, in_cover, at_long_range, blow) = position.rows[places.enemy_rows, None], places.on_me
        threats = blow * stakes.blows[rows, steps_for(places.walks - stakes.melee_ranges[rows])]
        if shot.any():
            ranges, hidden = stakes.gun_ranges[rows], ~places.is_seen * min(tuning.cover, 1)
            shots = stakes.shots[rows, steps_for(np.maximum(places.gaps - ranges, hidden * _TO_FIND_A_LINE))]
            shots *= (1 - hidden / 2) * (shot * ~places.is_in_a_melee[:, None])
            shots *= 1 - places.shelters_me * (tuning.cover * (1 - in_cover))
            shots *= 1 - (places.gaps > ranges / 2 + _TO_FIND_A_LINE) * (1 - at_long_range)
            threats = np.maximum(threats, shots)
        # An enemy picks among all that it can reach, and is likeliest to pick the nearest.
        apart = np.abs(places.enemy_spots.at[:, None] - position.spots.at)
        is_a_target = (stakes.owners[rows] != position.owners) & (apart < stakes.striking_distances[rows])
        is_a_target[:, position.me] = False
        others = (np.exp((1 - apart) / _NEARNESS) * is_a_target).sum(axis=1, keepdims=True)
        self.threats = (
            threats
            * (self._goes() * stakes.is_a_threat[rows])
            / (1 + others * np.exp(places.gaps / _NEARNESS))
        )
        found: Array = (
            tuning.danger * max(position.lives[position.me], 0) * (1 - np.exp(-self.threats.sum(axis=0)))
        )
        return found

    def _harm_by_objectives(self) -> Array | float:
        """Return the VP that rivals are expected to win at each place by objectives aimed at this
        miniature.
        """
        position, places, stakes = self._position, self._places, self._stakes
        harm: Array | float = 0
        for order, worth in position.rival_objectives:
            if order.target == places.miniature:
                rows, doer = position.rows[places.enemy_rows, None], position.things[order.miniature]
                walks = stakes.table.actions_of(position.things, doer) - order.finder.cost(
                    position.things, order.seat
                )
                beyond = places.gaps - (
                    order.finder.rule.range_of(doer) + max(walks, 0) * doer["move"] + ROOM
                )
                near = np.where(beyond <= 0, 1, _ONE_TURN_LATER * (beyond <= stakes.strides[rows]))
                goes = np.minimum(self._goes(), 1) * (stakes.owners[rows] == order.seat)
                harm = harm + self._tuning.being_an_objective * worth * (near * goes).max(axis=0)
        return harm
