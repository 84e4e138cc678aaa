"""Finds a short way across the battlefield, round terrain and round circles such as enemies' bases.

It is an A* search on a visibility graph that is built only as far as it is needed. From each point it tries a
straight line to the goal. If something is in the way, it tries the corners at which that obstacle can be
passed. So open ground costs one test of a line, and nothing is worked out in advance for a layout.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import heappop, heappush
from math import acos, atan2, ceil, cos, dist, floor, inf, pi, sin
from typing import NamedTuple, TypeAlias

from gm_assist.mechanics.battlefield.geometry import Circle, Point

CornersInTheWay: TypeAlias = Callable[[Point, Point], Sequence[Point] | None]
"""A function that returns the corners of an obstacle that a straight line meets, or None if it meets none."""

_MOST_LINES = 60
"""How many lines one search tests before it settles for the nearest that it has come to the goal."""
_EIGHTH = pi / 4
_OCTAGON = [(cos(n * _EIGHTH) / cos(_EIGHTH / 2), sin(n * _EIGHTH) / cos(_EIGHTH / 2)) for n in range(8)]
"""The corners of an octagon whose sides touch a circle of radius 1. A route goes round a circle by these."""
_CORNER_ROOM = 0.03


class Route(NamedTuple):
    """A way across the battlefield, as the points at which it starts, turns and ends."""

    points: tuple[Point, ...]
    arrives: bool
    """False if the route only sets out towards its goal, because the goal is too far off or shut in."""


def circle_in_the_way(circles: Sequence[Circle], start: Point, end: Point) -> Circle | None:
    """Return a circle that a straight line enters, or None.

    A line may lead out of a circle that it starts in.
    """
    x, y = start
    across, down = end[0] - x, end[1] - y
    squared = across * across + down * down
    for circle in circles:
        (centre_x, centre_y), radius = circle
        centre_x -= x
        centre_y -= y
        if (along := centre_x * across + centre_y * down) > 0:
            share = along / squared if along < squared else 1
            centre_x -= across * share
            centre_y -= down * share
            if centre_x * centre_x + centre_y * centre_y < radius * radius:
                return circle
    return None


def find_route(
    start: Point,
    goal: Point,
    within: float,
    terrain: CornersInTheWay,
    circles: Sequence[Circle],
    is_on_the_table: Callable[[Point], bool],
    furthest: float = inf,
) -> Route:
    """Return a route from `start` to within so many inches of `goal`.

    A miniature can walk only so far in an activation, so the search stops once it has `furthest` inches of
    the most promising route.
    """
    ways_round = partial(_ways_round, terrain, circles)
    lines: list[tuple[float, float, tuple[Point, ...], Point | None]] = [(0, 0, (start,), None)]
    reached, tried = {start}, set[tuple[Point, Point]]()
    best: tuple[float, tuple[Point, ...]] = dist(start, goal), (start,)
    for _ in range(_MOST_LINES):
        if not lines:
            break
        _, walked, points, corner = heappop(lines)
        if corner in reached:
            continue
        here = points[-1]
        end = corner or stopping_short(here, goal, within)
        if (others := ways_round(here, end)) is not None:
            for other in others:
                if other not in reached and (here, other) not in tried and is_on_the_table(other):
                    tried.add((here, other))
                    heappush(lines, (walked + dist(here, other) + dist(other, goal), walked, points, other))
        elif corner is None:
            return Route(points if end == here else (*points, end), True)
        else:
            walked, points, left = walked + dist(here, corner), (*points, corner), dist(corner, goal)
            if walked >= furthest:
                return Route(points, False)
            reached.add(corner)
            best = min(best, (left, points))
            heappush(lines, (walked + left, walked, points, None))
    return Route(best[1], False)


def stopping_short(start: Point, goal: Point, within: float) -> Point:
    """Return the first point on the straight way to a goal that is within so many inches of it."""
    if not within:
        return round(goal[0], 2), round(goal[1], 2)
    if (length := dist(start, goal)) <= within:
        return start
    share = 1 - within / length
    return round(start[0] + (goal[0] - start[0]) * share, 2), round(
        start[1] + (goal[1] - start[1]) * share, 2
    )


def _ways_round(
    terrain: CornersInTheWay, circles: Sequence[Circle], start: Point, end: Point
) -> Iterator[Point] | None:
    """Return the points at which to pass something that a line meets, or None if the line is clear."""
    if circles and (circle := circle_in_the_way(circles, start, end)):
        return _sides_of_circle(start, circle)
    corners = terrain(start, end)
    return None if corners is None else _outermost(start, corners)


def _sides_of_circle(viewpoint: Point, circle: Circle) -> Iterator[Point]:
    """Yield the furthest corner of a circle's octagon that can be walked to on each side of the circle."""
    (x, y), radius = circle
    bearing = atan2(viewpoint[1] - y, viewpoint[0] - x)
    spread = _EIGHTH / 2 + acos(min(radius / dist(viewpoint, (x, y)), 1))
    for number in (floor((bearing + spread) / _EIGHTH), ceil((bearing - spread) / _EIGHTH)):
        across, down = _OCTAGON[number % 8]
        yield round(x + across * (radius + _CORNER_ROOM), 2), round(y + down * (radius + _CORNER_ROOM), 2)


def _outermost(viewpoint: Point, corners: Sequence[Point]) -> Iterator[Point]:
    """Yield the corners of a polygon that a line from a viewpoint would graze without going in."""
    x, y = viewpoint
    before, corner = corners[-2], corners[-1]
    for after in corners:
        across, down = corner[0] - x, corner[1] - y
        side_before = across * (before[1] - y) - down * (before[0] - x)
        if side_before * (across * (after[1] - y) - down * (after[0] - x)) >= 0:
            yield corner
        before, corner = corner, after
