"""Suggests legal places for the markers that players place. Distances run from base edge to base edge."""

from collections.abc import Callable
from math import dist
from typing import TypeAlias

from gm_assist.engine.model.dice import Dice
from gm_assist.mechanics.battlefield.geometry import Area, BattlefieldMap, Feature, Point

Layout: TypeAlias = list[tuple[Feature, Point]]

_STEPS = (1, 0.5)
"""Whole inches are easiest to measure, so halves are used only where nothing else fits."""
_EFFORT = 100_000
"""How many places one search may try. A bad early choice is cheaper to start over from than to undo."""
_ATTEMPTS = 10
_MOST_MARKERS = 100


def suggest_layout(plan: BattlefieldMap, seed: int) -> Layout | None:
    """The centre of each base, or None if no layout was found. Another seed may give another layout."""
    markers = [
        feature for feature in plan.features if feature.shape == "placed" for _ in range(feature.copies)
    ]
    for step in _STEPS if 0 < len(markers) <= _MOST_MARKERS else ():
        places = {marker: _places(plan, marker, step) for marker in dict.fromkeys(markers)}
        markers.sort(key=lambda marker: (len(places[marker]), plan.features.index(marker)))
        searches = (_Search(markers, places, Dice(seed, "layout", attempt)) for attempt in range(_ATTEMPTS))
        if (points := next(filter(None, (search.fill([]) for search in searches)), None)) is not None:
            layout = list(zip(markers, points, strict=True))
            return sorted(layout, key=lambda entry: (entry[0].sign, plan.features.index(entry[0]), entry[1]))
    return None if markers else []


def _gap(one: Feature, other: Feature) -> float:
    """The least distance between their centres."""
    apart = max(one.apart, other.apart) if one.group == other.group else 0
    return one.radius + other.radius + max(apart, one.clear_of_markers if other.shape == "marker" else 0)


def open_to(plan: BattlefieldMap, marker: Feature) -> Callable[[Point], bool]:
    """Whether its centre may be at a point, before any other marker is placed."""
    fixed = [(other.area.middle, _gap(marker, other)) for other in plan.features if other.shape == "marker"]
    table = Area("", 0, 0, plan.width, plan.depth)

    def allowed(point: Point) -> bool:
        free = marker.allows(point) and all(dist(point, at) >= gap for at, gap in fixed)
        return free and table.margin(point) >= marker.radius

    return allowed


def _places(plan: BattlefieldMap, marker: Feature, step: float) -> list[Point]:
    across, down = (range(int(length / step) + 1) for length in (plan.width, plan.depth))
    return list(filter(open_to(plan, marker), ((x * step, y * step) for x in across for y in down)))


class _Search:
    def __init__(self, markers: list[Feature], places: dict[Feature, list[Point]], dice: Dice) -> None:
        self._markers, self._places, self._dice, self._effort = markers, places, dice, _EFFORT

    def fill(self, points: list[Point]) -> list[Point] | None:
        """Markers that are alike go down from west to east, so that no layout is tried twice."""
        if len(points) == len(self._markers):
            return points
        marker, later = self._markers[len(points)], self._markers[len(points) + 1 :]
        untried = list(self._places[marker])
        for other, point in zip(self._markers, points, strict=False):
            gap, alike = _gap(marker, other), other == marker
            self._effort -= len(untried) + 1
            untried = [at for at in untried if dist(at, point) >= gap and not (alike and at < point)]
        while untried and self._effort > 0:
            point = untried.pop(self._dice.below(len(untried) // (1 + later.count(marker)) or 1))
            if found := self.fill([*points, point]):
                return found
        return None
