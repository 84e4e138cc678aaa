"""Scores all of one miniature's options for the rest of its activation at once, in VP.

An option is a place to stop, with what the miniature does on the way. Its score is the sum of what the place
is worth (scoring areas, objectives and enemies to go on to, screening and blocking, less the danger there),
and of the attack or the objective that it carries out.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import tau
from typing import NamedTuple

import numpy as np

from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder, OrderId
from gm_assist.bots.positional.combat import Fighter, attack_shares, fighter_of, mobility_of, steps_for
from gm_assist.bots.positional.position import TablePosition, chance_in_time
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.scenario.field_store import GameObjectFields, PieceId

_DIRECTIONS = 16
"""In how many directions walks of each length are tried."""
_SHORT_OF_FULL = 0.04
"""The inches by which a walk that is tried stops short of the miniature's full move, for rounding."""
_ROOM = 0.15
"""The inches by which a place keeps clear of other bases, and inside a scoring area or a weapon's range."""
_COST_OF_MOVING = 0.01
"""The VP that any walk must gain, so that a miniature does not shuffle about for nothing."""
_TO_FIND_A_LINE = 4
"""The inches that an enemy is reckoned to walk, to see a miniature that is out of its sight."""
_NEARNESS = 6
"""An enemy is e times less likely to pick a target that is this many inches further off."""
_INTO_A_MELEE = 0.35
"""What a shot at an enemy who is fighting a friend is worth, as a share of a clear shot."""
_SCREEN_GAP = 2.5
"""The inches in front of a carrier at which a miniature screens it best."""
_ONE_TURN_LATER = 0.2
"""The share of a rival's objective on a miniature that is feared, if it would take the rival two goes."""


class ScoredOption(NamedTuple):
    """One way for a miniature to spend the rest of its activation, with its score in VP."""

    score: float
    end: Point | None
    """Where it walks to, or None if it stays or an order takes it somewhere."""
    enemy: PieceId | None = None
    """The enemy that it attacks, if any."""
    shoots: bool = False
    objective: MiniatureOrder | None = None
    place: int = 0
    """The number of the place where it stops, among the evaluator's."""


class OptionEvaluator:
    """The scores of all the options of the miniature that a position was read for."""

    def __init__(
        self, position: TablePosition, finders: Sequence[LegalOrderFinder], ruled_out: frozenset[OrderId]
    ) -> None:
        self.position, self._stakes, self._tuning = position, position.stakes, position.tuning
        stakes, things, me = position.stakes, position.things, position.me
        self.miniature, self._figure = position.miniatures[me], position.figures[me]
        self._fighter = fighter_of(stakes.table, things, self._figure, stakes.odds)
        self._left, self._done = activation_allowance(stakes.table, things, self.miniature)
        self._melee = engagers(stakes.table, things, self.miniature)
        self._mobility = mobility_of(stakes.table, self._fighter, self._left, self._done, bool(self._melee))
        self._start, self._radius = complex(*self._figure["at"]), float(position.radii[me])
        self._may_attack = any(finder.spec.attack for finder in finders)
        self._may_walk = (0, self.miniature, None, None) not in ruled_out
        self.objectives = [
            (order, self._tuning.objective * (worth + position.worth_of_handling(order)))
            for order, worth in stakes.objectives_of(things, self.miniature, finders)
            if worth > 0 and order.id not in ruled_out
        ]
        self._enemies = np.flatnonzero(position.is_rival)
        self._enemy_rows = position.rows[self._enemies]
        self._choose_places()
        self._measure_the_enemies()
        self.place_worths = self._areas() + self._objectives_ahead() + self._posts() + self._next_attack()
        self.danger = self._danger()
        self.place_worths -= self.danger

    # The places

    def _choose_places(self) -> None:
        """List the places: where it stands, then walks, then contact with enemies, then objectives."""
        position, stakes, start, terrain = self.position, self._stakes, self._start, self._stakes.terrain
        lengths = self._mobility.lengths if self._may_walk else ()
        walks = start + _pattern(lengths)
        if lengths and stakes.areas and stakes.is_small.any():
            walks = np.concatenate([walks, (stakes.area_middles.at[stakes.is_small, None] + _INSIDE).ravel()])
        walks = np.concatenate([walks, *self._spots_for_posts()]) if lengths else walks
        keeps_off = np.where(position.owners == stakes.seat, position.radii, stakes.keeps_off[position.rows])
        keeps_off = keeps_off + (self._radius + _ROOM) * bool(self._radius)
        keeps_off[position.me] = 0
        has_room = (np.abs(walks - position.spots.at[:, None]) >= keeps_off[:, None]).all(axis=0)
        is_near = np.abs(walks - start) <= max(lengths, default=0)
        walks = walks[has_room & is_near & terrain.has_room(walks, self._radius)]

        ways = position.spots.at[self._enemies] - start
        reach = position.radii[self._enemies] + self._radius + self._fighter.melee_range
        self._to_contact = np.maximum(np.abs(ways) - reach, 0)
        contacts = start + ways * (self._to_contact / (np.abs(ways) + 1e-9))
        ends = [
            start + (way := complex(*order.goal) - start) * min(order.walk_length / (abs(way) or 1), 1)
            for order, _ in self.objectives
        ]
        self._first_contact, self._first_end = 1 + len(walks), 1 + len(walks) + len(contacts)
        self.places = terrain.spots(np.concatenate([[start], walks, contacts, ends]))
        inches = np.abs(self.places.at - start)
        inches += terrain.detours(self.places.cell[0], self.places.cell) * (inches > 1)
        self._steps = steps_for(inches)

    def _spots_for_posts(self) -> Iterator[Array]:
        for path in self.position.drift_paths:
            if not path.is_own:
                yield path.start + path.heading * np.arange(path.radius + self._radius + _ROOM, path.length)
        for spot, _ in self._screens():
            yield spot + _INSIDE[:7]

    def _screens(self) -> Iterator[tuple[complex, float]]:
        """Yield the best spot from which to screen each friendly carrier, with the VP that it carries."""
        position = self.position
        for row, stake in position.carried.items():
            if row != position.me and not position.is_rival[row] and len(self._enemies):
                ways = position.spots.at[self._enemies] - position.spots.at[row]
                way = ways[np.abs(ways).argmin()]
                yield position.spots.at[row] + way * min(_SCREEN_GAP / (abs(way) or 1), 0.5), stake

    def _measure_the_enemies(self) -> None:
        """Work out the gap, the walk and the sight between each enemy (rows) and each place (columns)."""
        position, stakes, enemies = self.position, self._stakes, self._enemies
        spots = type(position.spots)(*[column[enemies] for column in position.spots])
        self._gaps = np.abs(spots.at[:, None] - self.places.at) - (
            position.radii[enemies, None] + self._radius
        )
        self._walks = self._gaps + stakes.terrain.detours(spots.cell, self.places.cell)
        self.is_seen, self._enemy_is_sheltered, self.is_sheltered = stakes.terrain.sight(spots, self.places)
        figures = [position.figures[enemy] for enemy in enemies.tolist()]
        theirs = [stakes.fighters[row] for row in self._enemy_rows.tolist()]
        table, own, wound = stakes.table, self._fighter, self._tuning.wound
        state = self._state_of(own, self._figure)
        shares = [
            attack_shares(table, own, fighter, *self._state_of(fighter, figure), wound)
            + attack_shares(table, fighter, own, *state, wound)
            for fighter, figure in zip(theirs, figures, strict=True)
        ]
        columns = np.array(shares).reshape(-1, 8).T[:, :, None]
        self._on_them, self._on_me = columns[:4], columns[4:]
        self._prizes = (position.lives[enemies] * stakes.may_be_attacked[self._enemy_rows])[:, None]
        self._prizes *= self._may_attack
        self._is_in_a_melee = np.array([bool(figure.get("engaged_by")) for figure in figures], bool)

    def _state_of(self, fighter: Fighter, figure: GameObjectFields) -> tuple[int, bool]:
        """Return the health that a miniature is reckoned to have, and whether it is knocked down."""
        if fighter.stats is None:
            return 1, False
        if self._tuning.wounded:
            return figure["health"], figure["prone"]
        return fighter.stats.health, False

    # What each place is worth

    def _areas(self) -> Array:
        """Return what the best scoring area adds at each place, with the others that it lies within."""
        position, stakes, tuning = self.position, self._stakes, self._tuning
        amounts = stakes.amounts[position.rows[position.me]].astype(float)
        for marker in self._figure["carries"]:
            amounts += [
                count.measure.spec.marker == position.things[marker]["sign"] and count.side == stakes.seat
                for count in stakes.counts
            ]
        self.area_worths = np.maximum(amounts * position.count_worths, 0)[stakes.has_an_area]
        if not (stakes.areas and self.area_worths.any()):
            return np.zeros(len(self.places.at))
        self.area_gaps = gaps = stakes.areas.gaps(self.places.at, self._radius) + _ROOM
        gaps[0] -= _ROOM
        walks = gaps + stakes.terrain.detours(stakes.area_middles.cell, self.places.cell).T * stakes.is_small
        stride = self._fighter.pace / self._fighter.move * stakes.strides[position.rows[position.me]]
        needed = np.maximum(walks, 0) / stride
        later = chance_in_time(needed, stakes.turns_left, tuning.area_delay, tuning.hurry)
        each_turn, is_in = stakes.is_scored_each_turn[stakes.has_an_area], gaps <= 0
        if each_turn.any():
            future = tuning.later_turns * min(stakes.turns_left, 2)
            next_turn = later * np.exp(-tuning.objective_delay * 2 * needed)
            share = np.where(
                each_turn, np.where(is_in, 1 + future, future * next_turn), np.where(is_in, 1, later)
            )
        else:
            share = np.where(is_in, 1, later)
        found: Array = tuning.area * ((share * self.area_worths) @ stakes.is_within.T.astype(float)).max(
            axis=1
        )
        return found

    def _objectives_ahead(self) -> Array | float:
        """Return what the best objective to go on to in a later turn is worth from each place."""
        position, stakes, tuning, fighter = self.position, self._stakes, self._tuning, self._fighter
        ahead = [(number, *pair) for number, pair in enumerate(self.objectives) if pair[0].target is not None]
        if not (ahead and stakes.turns_left):
            return 0
        goals = stakes.terrain.spots(np.array([complex(*order.goal) for _, order, _ in ahead]))
        worths = np.array([worth for _, _, worth in ahead])
        costs = np.array([order.finder.cost(position.things, stakes.seat) for _, order, _ in ahead])
        off = np.abs(goals.at - self._start)
        ranges = off - [order.walk_length for _, order, _ in ahead]
        friends = position.spots.at[position.owners == stakes.seat]
        inches = np.abs(friends[:, None] - goals.at)
        is_nearer = (inches < off - 1e-6) & (inches == inches.min(axis=1, keepdims=True))
        worths = worths * np.exp(-tuning.crowding * is_nearer.sum(axis=0))
        walks = np.abs(goals.at[:, None] - self.places.at) + stakes.terrain.detours(
            goals.cell, self.places.cell
        )
        points = np.maximum(walks - (ranges[:, None] + 1e-6), 0) / fighter.pace
        needed = ((points + np.ceil(points)) / 2 + costs[:, None]) / fighter.actions
        needed = np.maximum(needed, 0.01)
        shares = chance_in_time(needed, stakes.turns_left, tuning.objective_delay, tuning.hurry / 2)
        self.objective_worths = worths[:, None] * shares * np.exp(-tuning.objective_delay * np.ceil(needed))
        self.objectives_ahead = [order for _, order, _ in ahead]
        for row, (number, order, _) in enumerate(ahead):  # what has been done there cannot be done again
            same = [other.target == order.target for other in self.objectives_ahead]
            self.objective_worths[same, self._first_end + number] = 0
        found: Array = self.objective_worths.max(axis=0)
        return found

    def _posts(self) -> Array | float:
        """Return what each place is worth for screening a carrier, and for being in a marker's way or out of it."""
        position, tuning, at = self.position, self._tuning, self.places.at
        worth: Array | float = 0
        for path in position.drift_paths:
            if path.is_own:
                worth = worth - tuning.clear_path * path.stake * path.blocked_from(at, self._radius)
            else:
                blockers = path.blocked_from(position.spots.at, position.radii) * ~position.is_rival
                blockers[position.me] = 0
                if not blockers.any():
                    worth = worth + tuning.blocking * path.stake * path.blocked_from(at, self._radius)
        for spot, stake in self._screens():
            worth = worth + tuning.screening * stake * np.exp(-np.abs(at - spot) / _NEARNESS)
        return worth

    def _next_attack(self) -> Array | float:
        """Return what the best attack in the miniature's next activation is worth from each place."""
        if not (self._stakes.turns_left and len(self._enemies)):
            return 0
        fighter, tuning, (shot, _, _, blow) = self._fighter, self._tuning, self._on_them
        by_gun = shot * np.exp(-tuning.closing_in * np.maximum(self._gaps - fighter.gun_range / 2, 0))
        by_hand = blow * np.exp(-tuning.closing_in * np.maximum(self._walks - fighter.melee_range, 0))
        self.next_attacks = self._prizes * np.maximum(by_gun, by_hand)
        found: Array = tuning.next_attack * self.next_attacks.max(axis=0)
        return found

    def _danger(self) -> Array:
        """Return the VP that the miniature is expected to lose at each place, before it next activates."""
        position, stakes, tuning, rows = self.position, self._stakes, self._tuning, self._enemy_rows
        enemies, life = self._enemies, max(position.lives[position.me], 0)
        shot, in_cover, at_long_range, blow = self._on_me
        gaps, ranges, is_unseen = (
            self._gaps,
            stakes.gun_ranges[rows, None],
            ~self.is_seen * min(tuning.cover, 1),
        )
        shots = stakes.shots[rows[:, None], steps_for(np.maximum(gaps - ranges, is_unseen * _TO_FIND_A_LINE))]
        shots *= shot * (1 - is_unseen / 2) * ~self._is_in_a_melee[:, None]
        shots *= 1 - self.is_sheltered * (tuning.cover * (1 - in_cover))
        shots *= np.where(gaps > ranges / 2 + _TO_FIND_A_LINE, at_long_range, 1)
        blows = blow * stakes.blows[rows[:, None], steps_for(self._walks - stakes.melee_ranges[rows, None])]
        # An enemy picks among all that it can reach, and is likeliest to pick the nearest.
        apart = np.abs(position.spots.at[enemies, None] - position.spots.at)
        is_a_target = (position.owners[enemies, None] != position.owners) & (
            apart < stakes.striking_distances[rows, None]
        )
        is_a_target[:, position.me] = False
        others = (np.exp(apart / -_NEARNESS) * is_a_target).sum(axis=1, keepdims=True)
        picked = 1 / (1 + others * np.exp((gaps + 1) / _NEARNESS))
        goes = position.is_ready[enemies] + tuning.next_turn_danger * (stakes.turns_left > 0)
        self.threats = np.maximum(shots, blows) * picked * (goes * stakes.is_a_threat[rows])[:, None]
        lost = tuning.danger * (1 - np.exp(-self.threats.sum(axis=0)))
        harm: Array = life * (lost + tuning.hazard * stakes.terrain.is_hazardous(self.places))
        for order, worth in position.rival_objectives:
            if order.target == self.miniature:
                spare = max(
                    stakes.fighters[rows[0]].actions - order.finder.cost(position.things, order.seat), 0
                )
                reach = (
                    order.finder.rule.range_of(position.things[order.miniature]) + spare * self._fighter.move
                )
                near = np.where(
                    gaps <= reach + _ROOM, 1, _ONE_TURN_LATER * (gaps <= reach + stakes.strides[rows, None])
                )
                harm += tuning.danger * worth * (near * np.minimum(goes, 1)[:, None]).max(axis=0)
        return harm

    # What it does on the way

    def options(self) -> Iterator[ScoredOption]:
        """Yield the options from the best down. They are estimates, so the caller must check each one."""
        position, mobility, steps = self.position, self._mobility, self._steps
        first_contact, first_end, worths = self._first_contact, self._first_end, self.place_worths
        has_enemies, leaving = len(self._enemies) > 0, self._cost_of_leaving()
        arrives, spare = mobility.arrives[steps], mobility.spare[steps]
        # A move that may fail leaves the miniature about where its surest move would.
        surely = worths[:first_contact][arrives[:first_contact] == 1].max()
        fallen_short = (worths[0] + surely) / 2
        scores = arrives * worths + (1 - arrives) * np.minimum(fallen_short, worths)
        scores -= (_COST_OF_MOVING * (1 + steps / 24) + leaving) * (steps > 0)
        shots, shot_from = self._shots(), np.zeros(first_contact)
        if has_enemies:
            shot_from = shots.max(axis=0)
        here = shot_from[0] if self._can_shoot_and_go_on() else 0
        shooting = mobility.shots[steps[:first_contact]] * np.maximum(shot_from, here)
        on_the_spot = [
            pair for pair in self.objectives if pair[0].target is None and self._can_do(pair[0], 0)
        ]
        extra = max([worth for _, worth in on_the_spot], default=0) * (spare[:first_contact] > 0)
        scores[:first_contact] += np.maximum(shooting, extra)
        scores[:first_contact][arrives[:first_contact] == 0] = -np.inf
        scores[0] = worths[0] + shooting[0]
        scores[first_contact:first_end] = self._melee_scores(leaving) if has_enemies else 0
        for number, (order, worth) in enumerate(self.objectives):
            place = first_end + number
            is_open = self._can_do(order, place)
            scores[place] = scores[place] + arrives[place] * worth if is_open else -np.inf
            if not order.walk_length and is_open:  # it may still move off afterwards
                cost = order.finder.cost(position.things, self._stakes.seat)
                then = spare[:first_contact] >= cost
                if order.target is None:
                    scores[place] = max(
                        scores[place],
                        (scores[:first_contact] - np.maximum(shooting, extra))[then].max()
                        + worth
                        + _COST_OF_MOVING,
                    )
        for place in np.argsort(-scores, kind="stable").tolist():
            if (score := float(scores[place])) == -np.inf:
                return
            if place >= first_end:
                yield ScoredOption(score, None, objective=self.objectives[place - first_end][0], place=place)
            elif place >= first_contact:
                yield ScoredOption(score, None, self._enemy(place - first_contact), place=place)
            else:
                end = self.places.at[place]
                point = (round(float(end.real), 2), round(float(end.imag), 2)) if place else None
                if shooting[place] > 0 and shooting[place] >= extra[place]:
                    source = 0 if here >= shot_from[place] else place
                    for enemy in np.argsort(-shots[:, source], kind="stable")[:3].tolist():
                        if shots[enemy, source] > 0:
                            yield ScoredOption(
                                score, point if source else None, self._enemy(enemy), True, place=place
                            )
                    if source:
                        continue
                    yield ScoredOption(score - shooting[place], point, place=place)
                else:
                    yield ScoredOption(score, point, place=place)

    def _enemy(self, row: int) -> PieceId:
        return self.position.miniatures[self._enemies[row]]

    def _can_do(self, order: MiniatureOrder, place: int) -> bool:
        """Say whether the miniature seems able to walk to a place and carry out an objective in this activation."""
        things, finder = self.position.things, order.finder
        return bool(
            self._mobility.spare[self._steps[place]] >= finder.cost(things, self._stakes.seat)
            and finder.is_open_to(things, self.miniature, self._left, self._done)
        )

    def _can_shoot_and_go_on(self) -> bool:
        stats = self._fighter.stats
        return not (stats and stats.weapons and "ends-activation" in stats.weapons[0].keywords)

    def _shots(self) -> Array:
        """Return what one shot at each enemy is worth from each place that it can walk to."""
        walks, fighter, (shot, in_cover, at_long_range, _) = (
            slice(self._first_contact),
            self._fighter,
            self._on_them,
        )
        gaps = self._gaps[:, walks]
        if not (fighter.gun_range and self._mobility.shots.any()):
            return np.zeros(gaps.shape)
        is_clear = self.is_seen[:, walks] & (gaps <= fighter.gun_range - _ROOM / 3)
        worths = self._prizes * shot * np.where(self._is_in_a_melee, _INTO_A_MELEE, 1)[:, None] * is_clear
        worths *= np.where(self._enemy_is_sheltered[:, walks], in_cover, 1)
        worths *= np.where(gaps > fighter.gun_range / 2, at_long_range, 1)
        worths[:, 0] *= not self._melee
        found: Array = worths
        return found

    def _melee_scores(self, leaving: float) -> Array:
        """Return the score of going for each enemy, to strike it or only to engage it."""
        position, mobility, contacts = (
            self.position,
            self._mobility,
            slice(self._first_contact, self._first_end),
        )
        steps, kit, worths = self._steps[contacts], self._stakes.kit, self.place_worths
        blows = mobility.blows[steps]
        arrives = np.minimum(blows, 1)
        if kit and not kit.engagement.only_by_charge:
            arrives = np.maximum(arrives, mobility.arrives[steps])
        if self._melee:
            is_held = np.isin(np.array(position.miniatures)[self._enemies], self._melee)
            blows, arrives = np.where(is_held, mobility.blows[0], 0), is_held * min(mobility.blows[0], 1)
        attack = self._prizes[:, 0] * (1 - (1 - np.minimum(self._on_them[3, :, 0], 1)) ** blows)
        stops = self._tuning.engaging * position.stoppable[self._enemies] * ~self._is_in_a_melee
        scores = (
            attack
            + arrives * (worths[contacts] + stops)
            + (1 - arrives) * np.minimum(worths[0], worths[contacts])
        )
        may_go = (arrives > 0) & (self._prizes[:, 0] > 0) & bool(kit and self._fighter.melee_range)
        found: Array = np.where(may_go, scores, -np.inf)
        return found

    def _cost_of_leaving(self) -> float:
        """Return the VP that the miniature expects to lose by the blows of the enemies that it walks away from."""
        position, kit = self.position, self._stakes.kit
        if not (self._melee and kit and kit.engagement.leaving in ("attacked", "opposed")):
            return 0
        is_held = np.isin(np.array(position.miniatures)[self._enemies], self._melee)
        share = float(self._on_me[3, is_held].sum()) * (0.6 if kit.engagement.leaving == "opposed" else 1)
        return self._tuning.leaving_melee * min(share, 1) * max(float(position.lives[position.me]), 0)


def _ring(radius: float, points: int, turned: float = 0) -> Array:
    found: Array = radius * np.exp(1j * tau * (np.arange(points) + turned) / points)
    return found


_INSIDE = np.concatenate([[0], _ring(1.3, 6), _ring(2.2, 10, 0.5), _ring(3.2, 12)])
"""The places that are tried round the middle of a small scoring area, where room is short."""


@lru_cache(maxsize=256)
def _pattern(lengths: tuple[float, ...]) -> Array:
    """Return the walks that are tried, from a miniature at 0: a ring at each length, and rings in between."""
    rings, last = [np.zeros(0, complex)], 0.0
    for length in lengths:
        rings.append(_ring(length - _SHORT_OF_FULL, _DIRECTIONS))
        between = np.linspace(last, length, 4 if length - last > 5.5 or not last else 3)[1:-1]
        rings += [
            _ring(radius, _DIRECTIONS if radius > 3 else 8, number % 2 / 2 + 0.5)
            for number, radius in enumerate(between)
        ]
        last = length
    return np.concatenate(rings)
