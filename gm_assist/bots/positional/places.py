"""Lists the places where one miniature might end its activation, and measures each against every enemy."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import tau

import numpy as np

from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.positional.combat import Fighter, attack_shares, fighter_of, mobility_of, steps_for
from gm_assist.bots.positional.position import TablePosition
from gm_assist.bots.positional.terrain_tables import Array, Spots
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.scenario.field_store import GameObjectFields

ROOM = 0.15
"""The margin in inches that a place keeps from other bases, and from the edge of a scoring area."""
_DIRECTIONS = 16
"""In how many directions walks of each length are tried."""
_SHORT_OF_FULL = 0.04
"""The inches by which a walk that is tried stops short of the miniature's full move, for rounding."""
_MOST_MARKERS = 3
"""How many wound markers, at most, are reckoned to be spent on one roll to injure."""
_SCREEN_GAP = 2.5
"""The inches in front of a carrier at which a miniature screens it best."""


class CandidatePlaces:
    """The places that the evaluator scores for one miniature.

    They come in this order: where it stands, the ends of some walks, a place in reach of each enemy, and the
    place for each objective. An array about enemies has a row for each enemy and a column for each place.
    """

    def __init__(
        self, position: TablePosition, objectives: Sequence[MiniatureOrder], *, may_walk: bool
    ) -> None:
        stakes, things, me = position.stakes, position.things, position.me
        self._position, self.miniature, self.figure = position, position.miniatures[me], position.figures[me]
        self.fighter = fighter_of(stakes.table, things, self.figure, stakes.odds)
        self.left, self.done = activation_allowance(stakes.table, things, self.miniature)
        self.melee = engagers(stakes.table, things, self.miniature)
        self.mobility = mobility_of(stakes.table, self.fighter, self.left, self.done, bool(self.melee))
        self.start, self.radius = complex(*self.figure["at"]), float(position.radii[me])
        self.enemy_rows = position.is_rival.nonzero()[0]
        """Each enemy's row in the arrays of the `TablePosition`."""
        self.enemies = [position.miniatures[row] for row in self.enemy_rows.tolist()]
        self.enemy_spots = Spots(*[column[self.enemy_rows] for column in position.spots])
        self.screens = [*self._screens()]
        """The best place from which to screen each friendly carrier, with the VP that it carries."""

        walks = self._walks(self.mobility.lengths if may_walk else ())
        ways, bases = self.enemy_spots.at - self.start, position.radii[self.enemy_rows] + self.radius
        contacts = self.start + ways * np.maximum(
            1 - (bases + self.fighter.melee_range) / (np.abs(ways) + 1e-9), 0
        )
        self.contact_enemies = np.arange(len(self.enemies))
        """For each place in melee reach, the index in `enemies` of the enemy that it reaches.

        One place straight in front of each enemy comes first. Any further places are on an enemy's flanks.
        """
        for enemy, flanks in self._flanks(bases) if may_walk else ():
            contacts = np.concatenate([contacts, flanks])
            self.contact_enemies = np.concatenate([self.contact_enemies, np.full(len(flanks), enemy)])
        ends = [self._end_of(order) for order in objectives]
        self.first_contact, self.first_objective = 1 + len(walks), 1 + len(walks) + len(contacts)
        self.spots = spots = stakes.terrain.spots(np.concatenate([[self.start], walks, contacts, ends]))
        inches = np.abs(spots.at - self.start)
        self.steps = steps_for(inches + stakes.terrain.detours(spots.cell[0], spots.cell) * (inches > 1))
        """For each place, the index into the arrays of `mobility` for the walk there."""

        self.gaps = np.abs(self.enemy_spots.at[:, None] - spots.at) - bases[:, None]
        self.walks = self.gaps + stakes.terrain.detours(self.enemy_spots.cell, spots.cell)
        """The walking distance in inches from each enemy to each place: `gaps` plus terrain detours."""
        self.is_seen, self.shelters_enemy, self.shelters_me = stakes.terrain.sight(self.enemy_spots, spots)
        figures = [position.figures[row] for row in self.enemy_rows.tolist()]
        self.is_in_a_melee = np.array([bool(figure.get("engaged_by")) for figure in figures], bool)
        self.on_them, self.on_me = self._attack_shares(figures)
        """The `AttackShares` of the miniature's attack on each enemy, and of each enemy's attack on it."""

    def _walks(self, lengths: tuple[float, ...]) -> Array:
        """Return the ends of the walks that are worth trying, at which the miniature would have room."""
        position, stakes = self._position, self._position.stakes
        if not lengths:
            return np.zeros(0, complex)
        tried = [self.start + _pattern(lengths), *[spot + _CLUSTER[:7] for spot, _ in self.screens]]
        tried += [
            middle + _CLUSTER for middle in stakes.small_areas if abs(middle - self.start) < lengths[-1] + 4
        ]
        if 0 < self.fighter.gun_range < lengths[0]:  # the rings are too coarse to find so short a range
            ways = self.enemy_spots.at - self.start
            reach = position.radii[self.enemy_rows] + self.radius + self.fighter.gun_range - ROOM
            tried.append(self.start + ways * np.maximum(1 - reach / (np.abs(ways) + 1e-9), 0))
        for path in position.drift_paths:
            if not path.is_own:
                tried.append(
                    path.start + path.heading * np.arange(path.radius + self.radius + ROOM, path.length)
                )
        walks = np.concatenate(tried)
        keeps_off = np.where(position.owners == stakes.seat, position.radii, stakes.keeps_off[position.rows])
        keeps_off = keeps_off + (self.radius + ROOM if self.radius else 0)
        keeps_off[position.me] = 0
        inches = np.abs(walks - position.spots.at[:, None])
        is_open = (inches >= keeps_off[:, None]).all(axis=0) & (inches[position.me] <= lengths[-1])
        found: Array = walks[is_open & stakes.terrain.has_room(walks, self.radius)]
        return found

    def _flanks(self, bases: Array) -> Iterator[tuple[int, Array]]:
        """Yield the index of each enemy that blocks a friendly marker, with places to strike it from."""
        position = self._position
        for path in position.drift_paths if self.radius and not self.melee else ():
            in_the_way = path.blocked_from(self.enemy_spots.at, position.radii[self.enemy_rows]) * path.is_own
            for enemy in in_the_way.nonzero()[0].tolist():
                ring = self.enemy_spots.at[enemy] + _ring(bases[enemy] + self.fighter.melee_range - ROOM, 12)
                yield enemy, ring[position.stakes.terrain.has_room(ring, self.radius)]

    def _end_of(self, order: MiniatureOrder) -> complex:
        way = complex(*order.goal) - self.start
        return self.start + way * min(order.walk_length / (abs(way) or 1), 1)

    def _screens(self) -> Iterator[tuple[complex, float]]:
        position = self._position
        for row, stake in position.carried.items():
            if row != position.me and not position.is_rival[row] and self.enemies:
                ways = self.enemy_spots.at - position.spots.at[row]
                way = ways[np.abs(ways).argmin()]
                yield position.spots.at[row] + way * min(_SCREEN_GAP / (abs(way) or 1), 0.5), stake

    def _attack_shares(self, figures: Sequence[GameObjectFields]) -> tuple[Array, Array]:
        position, own = self._position, self.fighter
        table, wound, fighters = position.stakes.table, position.tuning.wound, position.stakes.fighters
        state, shares = self._state_of(own, self.figure), list[float]()
        for row, figure in zip(position.rows[self.enemy_rows].tolist(), figures, strict=True):
            shares += attack_shares(table, own, fighters[row], *self._state_of(fighters[row], figure), wound)
            shares += attack_shares(table, fighters[row], own, *state, wound)
        columns = np.array(shares).reshape(-1, 8).T[:, :, None]
        return columns[:4], columns[4:]

    def _state_of(self, fighter: Fighter, figure: GameObjectFields) -> tuple[int, bool, int]:
        """Return a miniature's health, whether it is knocked down, and the wound markers that count on it."""
        if fighter.stats is None or not self._position.tuning.wounded:
            return fighter.stats.health if fighter.stats else 1, False, 0
        return figure["health"], figure["prone"], min(figure["wound_markers"], _MOST_MARKERS)


def _ring(radius: float, points: int, turned: float = 0) -> Array:
    found: Array = radius * np.exp(1j * tau * (np.arange(points) + turned) / points)
    return found


_CLUSTER = np.concatenate([[0], _ring(1.3, 6), _ring(2.2, 10, 0.5), _ring(3.2, 12)])
"""The offsets that are tried around a crowded point, such as the middle of a small scoring area."""


@lru_cache(maxsize=256)
def _pattern(lengths: tuple[float, ...]) -> Array:
    """Return the offsets of the walks to try: a ring of points at each length, and more rings in between."""
    rings, last = [], 0.0
    for length in lengths:
        rings.append(_ring(length - _SHORT_OF_FULL, _DIRECTIONS))
        between = np.linspace(last, length, 4 if length - last > 5.5 or not last else 3)[1:-1]
        for number, radius in enumerate(between, 1):
            rings.append(_ring(radius, _DIRECTIONS if radius > 3 else _DIRECTIONS // 2, number / 2))
        last = length
    return np.concatenate(rings)
