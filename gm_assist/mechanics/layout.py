"""Suggests legal places for the markers that players place. Distances run from base edge to base edge."""

from collections.abc import Callable
from math import dist
from typing import TypeAlias

from gm_assist.engine.chance import Dice
from gm_assist.engine.plan import Area, Feature, Plan, Point

Layout: TypeAlias = list[tuple[Feature, Point]]

_STEPS = (1, 0.5)
"""Whole inches are easiest to measure, so halves are used only where nothing else fits."""
_EFFORT = 400_000
"""How many places one search may try."""
_MOST_MARKERS = 100


def suggest(plan: Plan, seed: int) -> Layout | None:
    """The centre of each base, or None if no layout was found. Another seed gives another layout."""
    markers = [
        feature for feature in plan.features if feature.shape == "placed" for _ in range(feature.copies)
    ]
    for step in _STEPS if len(markers) <= _MOST_MARKERS else ():
        places = {marker: _places(plan, marker, step) for marker in dict.fromkeys(markers)}
        markers.sort(key=lambda marker: (len(places[marker]), plan.features.index(marker)))
        search = _Search(markers, Dice(seed, "layout", 0))
        if (points := search.fill(0, places)) is not None:
            layout = list(zip(markers, points, strict=True))
            return sorted(layout, key=lambda entry: (plan.features.index(entry[0]), entry[1]))
    return None


def _gap(one: Feature, other: Feature) -> float:
    """The least distance between their centres."""
    apart = max(one.apart, other.apart) if one.group == other.group else 0
    return one.radius + other.radius + max(apart, one.clear_of_markers if other.shape == "marker" else 0)


def open_to(plan: Plan, marker: Feature) -> Callable[[Point], bool]:
    """Whether its centre may be at a point, before any other marker is placed."""
    fixed = [(other.area.middle, _gap(marker, other)) for other in plan.features if other.shape == "marker"]
    table = Area("", 0, 0, plan.width, plan.depth)

    def allowed(point: Point) -> bool:
        free = marker.allows(point) and all(dist(point, at) >= gap for at, gap in fixed)
        return free and table.margin(point) >= marker.radius

    return allowed


def _places(plan: Plan, marker: Feature, step: float) -> list[Point]:
    across, down = (range(int(length / step) + 1) for length in (plan.width, plan.depth))
    return list(filter(open_to(plan, marker), ((x * step, y * step) for x in across for y in down)))


class _Search:
    def __init__(self, markers: list[Feature], dice: Dice) -> None:
        self._markers, self._dice, self._effort = markers, dice, _EFFORT

    def fill(self, done: int, places: dict[Feature, list[Point]]) -> list[Point] | None:
        """Markers that are alike go down from west to east, so that no layout is tried twice."""
        if done == len(self._markers):
            return []
        marker, later = self._markers[done], self._markers[done + 1 :]
        untried = list(places[marker])
        while untried and self._effort > 0:
            point = untried.pop(self._dice.below(len(untried) // (1 + later.count(marker)) or 1))
            left = {}
            for other in dict.fromkeys(later):
                gap, alike = _gap(marker, other), other == marker
                self._effort -= len(places[other])
                left[other] = [
                    at for at in places[other] if dist(at, point) >= gap and not (alike and at < point)
                ]
            self._effort -= 1
            if all(left.values()) and (rest := self.fill(done + 1, left)) is not None:
                return [point, *rest]
        return None
