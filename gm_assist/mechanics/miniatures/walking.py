"""The geometry of an order: where a miniature heads for, and where it stops. Miniatures are points."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, cos, dist, sin, tau

from gm_assist.mechanics.battlefield.geometry import Area, Limit, Point
from gm_assist.mechanics.miniatures.store import Zone

SLACK = 0.05
"""A walk goes this much further than it must, since positions are rounded to a hundredth of an inch."""
_INSET = 1.0


def is_at(area: Area, point: Point, within: float) -> bool:
    """With no range it must be inside the area, and not on its edge."""
    return area.distance(point) <= within if within else area.margin(point) > 0


def way_to(area: Area, point: Point, within: float) -> tuple[Point, float]:
    """The nearest point of the area to head for, and how far there is to walk."""
    if within and not (area.width or area.depth):
        return (area.x, area.y), gap_to((area.x, area.y), point, within)
    inset = 0 if within else min(_INSET, area.width / 2, area.depth / 2)
    goal = (
        min(max(point[0], area.x + inset), area.x + area.width - inset),
        min(max(point[1], area.y + inset), area.y + area.depth - inset),
    )
    return goal, 0 if is_at(area, point, within) else dist(point, goal) - within + SLACK


def gap_to(goal: Point, point: Point, within: float) -> float:
    """How far there is to walk to come within range of a point."""
    return 0 if (length := dist(point, goal)) <= within else length - within + SLACK


def towards(point: Point, goal: Point, inches: float) -> Point:
    """It never goes further than that, nor past the goal."""
    (x, y), (to_x, to_y), length = point, goal, dist(point, goal)
    hundredths = 100 * inches / length if length > inches else 100
    return (round(100 * x) + int((to_x - x) * hundredths)) / 100, (
        round(100 * y) + int((to_y - y) * hundredths)
    ) / 100


def walks_for(inches: float, pace: float) -> int:
    """How many actions it takes to walk that far."""
    return ceil(inches / pace - 1e-9) if inches > 0 else 0


@lru_cache(maxsize=64)
def spots_around(area: Area, within: float) -> tuple[Point, ...]:
    """Places for markers in range of an area: a ring near the limit, and then the middle."""
    (x, y), radius = area.middle, max(within - 0.5, 0)
    return (*((x + radius * cos(tau * n / 12), y + radius * sin(tau * n / 12)) for n in range(12)), (x, y))


def in_zones(zones: Sequence[Zone], point: Point) -> bool:
    x, y = point
    for zone in zones:
        _, west, north, width, depth = zone[0]
        inside = west <= x <= west + width and north <= y <= north + depth
        if inside and all(limit.allows(point, 0) for limit in revived(zone)[1]):
            return True
    return False


@lru_cache(maxsize=64)
def revived(zone: Zone) -> Zone:
    """With its classes, which a save does not keep."""
    return Area(*zone[0]), tuple(Limit(how, Area(*area), inches) for how, area, inches in zone[1])


@lru_cache(maxsize=64)
def front_of(zone: Zone, centre: Point) -> tuple[Point, ...]:
    """Legal places two inches apart, the nearest to the centre first. The middle, for a zone with none."""
    area = zone[0]
    across, down = (range(1, ceil(length), 2) for length in (area.width, area.depth))
    points = ((area.x + x, area.y + y) for x in across for y in down)
    legal = [point for point in points if all(limit.allows(point, 0.6) for limit in zone[1])]
    return tuple(sorted(legal, key=lambda point: dist(point, centre))) or (area.middle,)
