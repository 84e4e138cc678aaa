"""Suggests legal positions for the markers that players place. Gaps run from base edge to base edge."""

from functools import lru_cache, partial
from math import dist
from typing import TypeAlias

from gm_assist.engine.model.dice import RandomStream
from gm_assist.mechanics.battlefield.geometry import (
    BattlefieldArea,
    BattlefieldMap,
    MapFeature,
    PlacementDistanceRule,
    Point,
)
from gm_assist.mechanics.battlefield.ground import BattlefieldGround

MarkerLayout: TypeAlias = list[tuple[MapFeature, Point]]
"""The markers that players place, each with a position for the centre of its base."""

_GRID_STEPS = (1, 0.5)
"""The grids to search, in inches. Whole inches are easiest to measure, so halves are a last resort."""
_POSITIONS_PER_ATTEMPT = 100_000
"""How many positions one search may examine. Starting again is cheaper than undoing a bad early choice."""
_ATTEMPTS = 10
_MOST_MARKERS = 100
_NEAREST = 6
"""How many candidate positions a marker with a `towards` point is randomly placed among.

The candidates are the positions nearest to that point. Having several keeps the suggested layouts varied.
"""


def suggest_layout(
    plan: BattlefieldMap, seed: int, ground: BattlefieldGround | None = None
) -> MarkerLayout | None:
    """Return a legal position for every marker that players place, or None if the search finds no layout.

    A seed always gives the same layout, and another seed may give another. With a `ground`, the markers
    keep out of its impassable terrain.
    """
    markers = [
        feature for feature in plan.features if feature.shape == "placed" for _ in range(feature.copies)
    ]
    ground = ground or BattlefieldGround(plan.width, plan.depth)
    for step in _GRID_STEPS if 0 < len(markers) <= _MOST_MARKERS else ():
        legal = {marker: _legal_points(plan, marker, step) for marker in dict.fromkeys(markers)}
        markers.sort(key=lambda marker: (len(legal[marker]), plan.features.index(marker)))
        for attempt in range(_ATTEMPTS):
            if points := _MarkerLayoutSearch(
                ground, markers, legal, RandomStream(seed, "layout", attempt)
            ).complete([]):
                return sorted(
                    zip(markers, points, strict=True),
                    key=lambda entry: (entry[0].sign, plan.features.index(entry[0]), entry[1]),
                )
    return None if markers else []


def placement_limits(plan: BattlefieldMap, marker: MapFeature) -> tuple[PlacementDistanceRule, ...]:
    """Return every limit on a marker while it is the first to be placed.

    Besides keeping its own limits, the marker must be clear of the fixed markers, and wholly on the map.
    """
    clear_of_fixed_markers = (
        PlacementDistanceRule(
            "away_from", BattlefieldArea(fixed.text, *fixed.area.middle), fixed.radius + _gap(marker, fixed)
        )
        for fixed in plan.features
        if fixed.shape == "marker"
    )
    on_the_map = PlacementDistanceRule("wholly_in", BattlefieldGround(plan.width, plan.depth).edges)
    return (*marker.limits, *clear_of_fixed_markers, on_the_map)


def _gap(marker: MapFeature, other: MapFeature) -> float:
    """Return the least gap that a marker must leave between its base and another marker's."""
    apart = max(marker.apart, other.apart) if marker.group == other.group else 0
    return max(apart, marker.clear_of_markers if other.shape == "marker" else 0)


@lru_cache(maxsize=256)
def _legal_points(plan: BattlefieldMap, marker: MapFeature, step: float) -> list[Point]:
    ground = BattlefieldGround(plan.width, plan.depth)
    across, down = (range(int(length / step) + 1) for length in (plan.width, plan.depth))
    grid, limits = ((x * step, y * step) for x in across for y in down), placement_limits(plan, marker)
    return [point for point in grid if ground.meets_limits(point, limits, marker.radius)]


class _MarkerLayoutSearch:
    """A random backtracking search for marker positions, which gives up after a fixed amount of work."""

    def __init__(
        self,
        ground: BattlefieldGround,
        markers: list[MapFeature],
        legal: dict[MapFeature, list[Point]],
        dice: RandomStream,
    ) -> None:
        self._ground, self._markers, self._legal, self._dice = ground, markers, legal, dice
        self._positions_left = _POSITIONS_PER_ATTEMPT

    def complete(self, points: list[Point]) -> list[Point] | None:
        """Extend the positions of the first few markers to all of them, or return None if that fails.

        Identical markers are placed from west to east, so that no layout is tried twice.
        """
        if len(points) == len(self._markers):
            return points
        marker, later = self._markers[len(points)], self._markers[len(points) + 1 :]
        untried, distance = list(self._legal[marker]), self._ground.distance
        for other, taken in zip(self._markers, points, strict=False):
            least, is_identical = marker.radius + other.radius + _gap(marker, other), other == marker
            self._positions_left -= len(untried) + 1
            untried = [
                point
                for point in untried
                if distance(point, taken) >= least and not (is_identical and point < taken)
            ]
        if wish := marker.towards:
            untried.sort(key=partial(dist, wish))
        while untried and self._positions_left > 0:
            choices = min(_NEAREST, len(untried)) if wish else len(untried) // (1 + later.count(marker))
            point = untried.pop(self._dice.below(choices or 1))
            if self._ground.has_room_for(point, marker.radius) and (found := self.complete([*points, point])):
                return found
        return None
