"""Measures the battlefield. This is the only place where a distance or a path is worked out.

Rules, bots and maps all ask a `BattlefieldGround`, which `ground_of` gives for a game. Lengths are in
inches, and a point is inches from the west edge and from the north edge.

`BattlefieldGround` keeps two kinds of question apart. *Distance* is a straight line, as a tape measure
gives it, and decides what is in range. A *path* is what a miniature walks. The battlefield is open, so a
path is straight too, but a caller must ask the question that it means: terrain would change paths, and not
distances. Any further question about the battlefield, such as sight or cover, belongs on
`BattlefieldGround` too.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from math import atan2, cos, dist, hypot, inf, sin, tau
from typing import TypeAlias

from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, PlacementDistanceRule, Point
from gm_assist.scenario.field_store import FieldStore

Zone: TypeAlias = tuple[BattlefieldArea, tuple[PlacementDistanceRule, ...]]
"""A deployment zone: an area, and the limits that leave only a part of the area open.

A saved game gives the area and each limit back as a plain tuple, so unpack them and use no attribute names.
"""

ROUNDING_ALLOWANCE = 0.05
"""The inches added to a walk into range, so that rounding the end position cannot leave it out of range."""

_AREA_INSET = 1.0
"""The inches by which a miniature that is sent into an area goes past the area's edge."""
_ON_TOLERANCE = 0.001
"""The inches by which a point may miss a line and still count as on the line."""
_COMPASS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
_ENGAGED_WITHIN = 1.1
"""The inches from an enemy within which a miniature is engaged."""


class BattlefieldGround:
    """The playing surface of one game, which answers every question about distances, areas and paths.

    Miniatures are points. In a tight loop, bind a method to a local name first: `distance` and `path_length`
    are `math.dist` itself, with no Python call around it.
    """

    __slots__ = ("distance", "edges", "path_length")

    def __init__(self, width: float, depth: float) -> None:
        self.edges = BattlefieldArea("the table's edges", 0, 0, width, depth)
        """The whole battlefield, as an area."""
        self.distance: Callable[[Point, Point], float] = dist
        """Return the straight-line distance between two points, which decides what is in range."""
        self.path_length: Callable[[Point, Point], float] = dist
        """Return how far a miniature has to walk from the first point to the second."""

    # Distances between points

    def distances(self, origin: Point, points: Iterable[Point]) -> list[float]:
        """Return the distance from the origin to each of the points, in their order."""
        return list(map(self.distance, repeat(origin), points))

    def distance_to_nearest(self, origin: Point, points: Iterable[Point]) -> float:
        """Return the distance from the origin to the nearest of the points, or infinity if there are none."""
        return min(map(self.distance, repeat(origin), points), default=inf)

    def is_engaged(self, point: Point, enemies: Iterable[Point]) -> bool:
        """Say whether a miniature at a point is close enough to any of these enemies to be in melee."""
        return self.distance_to_nearest(point, enemies) <= _ENGAGED_WITHIN

    def compass_direction(self, start: Point, end: Point) -> str:
        """Name the direction from start to end as one of eight compass points, such as "north-east"."""
        return _COMPASS[round(atan2(end[1] - start[1], end[0] - start[0]) / tau * 8) % 8]

    def point_along(self, start: Point, through: Point, inches: float) -> Point:
        """Return the point so many inches from `start` on the straight line through a second point.

        The result may lie beyond the second point, or off the battlefield. For a walk, use `walk_towards`.
        """
        share = inches / (self.distance(start, through) or 1)
        return start[0] + (through[0] - start[0]) * share, start[1] + (through[1] - start[1]) * share

    # Areas and zones

    def distance_to_area(self, point: Point, area: BattlefieldArea) -> float:
        """Return the distance from a point to the nearest part of an area, which is 0 inside the area."""
        x, y = point
        _, west, north, width, depth = area
        across = west - x if x < west else x - west - width if x > west + width else 0
        down = north - y if y < north else y - north - depth if y > north + depth else 0
        return hypot(across, down)

    def depth_inside(self, point: Point, area: BattlefieldArea) -> float:
        """Return how far a point is inside an area's nearest edge, which is negative outside the area."""
        x, y = point
        _, west, north, width, depth = area
        return min(x - west, west + width - x, y - north, north + depth - y)

    def is_at_area(self, point: Point, area: BattlefieldArea, within: float) -> bool:
        """Say whether a point is within a range of an area.

        With a range of 0 the point must be inside the area, and a point on the edge does not count.
        """
        return self.distance_to_area(point, area) <= within if within else self.depth_inside(point, area) > 0

    def nearest_point_in(self, point: Point, area: BattlefieldArea, inset: float = 0) -> Point:
        """Return the nearest point that is in an area, and at least `inset` inches inside its edges."""
        _, west, north, width, depth = area
        return (
            min(max(point[0], west + inset), west + width - inset),
            min(max(point[1], north + inset), north + depth - inset),
        )

    def points_around(self, area: BattlefieldArea, within: float) -> tuple[Point, ...]:
        """Return well-spread points in range of an area's middle: twelve near the limit, then the middle."""
        return _ring_and_middle(area, within)

    def meets_limits(self, point: Point, limits: Iterable[PlacementDistanceRule], radius: float = 0) -> bool:
        """Say whether a round base of this radius, centred on the point, keeps all the placement limits."""
        for how, area, inches in limits:
            match how:
                case "on":
                    is_kept = self.distance_to_area(point, area) < _ON_TOLERANCE
                case "wholly_within":
                    is_kept = self.distance_to_area(point, area) + radius <= inches
                case "away_from":
                    is_kept = self.distance_to_area(point, area) - radius >= inches
                case _:
                    is_kept = self.depth_inside(point, area) - radius >= inches
            if not is_kept:
                return False
        return True

    def is_in_zones(self, point: Point, zones: Iterable[Zone]) -> bool:
        """Say whether a point is in any of the deployment zones, counting their edges."""
        x, y = point
        for (_, west, north, width, depth), limits in zones:
            if west <= x <= west + width and north <= y <= north + depth and self.meets_limits(point, limits):
                return True
        return False

    # Paths

    def path_length_into_range(self, start: Point, target: Point, within: float) -> float:
        """Return how far a miniature must walk to have a target in range, which is 0 if it has already."""
        length = self.distance(start, target)
        return 0 if length <= within else length - within + ROUNDING_ALLOWANCE

    def path_to_area(self, start: Point, area: BattlefieldArea, within: float) -> tuple[Point, float]:
        """Return the point to head for, and how far to walk, to be at an area as `is_at_area` judges it."""
        if within and not (area.width or area.depth):
            return (area.x, area.y), self.path_length_into_range(start, (area.x, area.y), within)
        inset = 0 if within else min(_AREA_INSET, area.width / 2, area.depth / 2)
        goal = self.nearest_point_in(start, area, inset)
        if self.is_at_area(start, area, within):
            return goal, 0
        return goal, self.path_length(start, goal) - within + ROUNDING_ALLOWANCE

    def walk_towards(self, start: Point, goal: Point, inches: float) -> Point:
        """Return where a walk of at most so many inches towards a goal ends, to a hundredth of an inch.

        The walk never passes the goal, and rounding never makes it longer.
        """
        (x, y), (goal_x, goal_y), length = start, goal, self.path_length(start, goal)
        hundredths = 100 * inches / length if length > inches else 100
        return (
            (round(100 * x) + int((goal_x - x) * hundredths)) / 100,
            (round(100 * y) + int((goal_y - y) * hundredths)) / 100,
        )

    def walk_until_blocked(
        self, start: Point, goal: Point, inches: float, obstacles: Sequence[Point], clearance: float
    ) -> Point:
        """Return where a walk towards a goal ends if it must stop `clearance` inches short of any obstacle.

        The walk goes in steps of half an inch. An obstacle that is no nearer the goal than the start is does
        not block, and neither does one that the step leads away from.
        """
        distance = self.distance
        ahead = [
            obstacle
            for obstacle in obstacles
            if distance(obstacle, goal) < distance(start, goal)
            and distance(obstacle, start) < inches + clearance
        ]
        reached = start
        for half_inches in range(1, int(2 * inches) + 1):
            step = self.walk_towards(start, goal, half_inches / 2)
            if any(distance(step, other) < min(clearance, distance(reached, other)) for other in ahead):
                break
            reached = step
        return reached


def ground_of(areas: Mapping[str, BattlefieldArea], things: FieldStore) -> BattlefieldGround:
    """Return the ground of one game, given its scenario's named areas and the game's fields.

    Every game of a scenario has the same open ground. Callers still ask game by game, and do not carry the
    answer from one game to another, so that only this function decides what a game's ground is.
    """
    edges = areas["edges"]
    return _open_ground(edges.width, edges.depth)


_open_ground = lru_cache(maxsize=64)(BattlefieldGround)


@lru_cache(maxsize=64)
def _ring_and_middle(area: BattlefieldArea, within: float) -> tuple[Point, ...]:
    (x, y), radius = area.middle, max(within - 0.5, 0)
    return (*((x + radius * cos(tau * n / 12), y + radius * sin(tau * n / 12)) for n in range(12)), (x, y))
