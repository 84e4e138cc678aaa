"""Measures the battlefield: distances, areas, lines of sight and routes.

Rules, bots and maps all ask a `BattlefieldGround`, which `MiniatureRules.ground` gives for a game. Lengths
are in inches, and a point is inches from the west edge and from the north edge.

`BattlefieldGround` keeps two kinds of question apart. *Distance* is a straight line, as a tape measure
gives it, and decides what is in range. A *route* is what a miniature walks, and goes round what is in the
way. The ground knows the terrain and no miniatures, so a caller passes in the circles that those take up.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, repeat
from math import atan2, dist, hypot, inf, tau
from typing import TypeAlias

from gm_assist.mechanics.battlefield.geometry import (
    BattlefieldArea,
    Circle,
    PlacementDistanceRule,
    Point,
    TerrainPiece,
    TerrainTrait,
)
from gm_assist.mechanics.battlefield.routes import Route, circle_in_the_way, find_route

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


class BattlefieldGround:
    """A playing surface with no terrain. It answers every question about distances, areas, sight and routes.

    `TerrainGround`, a subclass, gives the answers for a surface with terrain. In a tight loop, bind a
    method to a local name first: `distance` is `math.dist` itself, with no Python call around it.
    """

    terrain: tuple[TerrainPiece, ...] = ()

    def __init__(self, width: float, depth: float) -> None:
        self.edges = BattlefieldArea("the table's edges", 0, 0, width, depth)
        """The whole battlefield, as an area."""
        self.distance: Callable[[Point, Point], float] = dist
        """Return the straight-line distance between two points, which decides what is in range."""

    # Distances between points

    def distances(self, origin: Point, points: Iterable[Point]) -> list[float]:
        """Return the distance from the origin to each of the points, in their order."""
        return list(map(self.distance, repeat(origin), points))

    def distance_to_nearest(self, origin: Point, points: Iterable[Point]) -> float:
        """Return the distance from the origin to the nearest of the points, or infinity if there are none."""
        return min(map(self.distance, repeat(origin), points), default=inf)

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

    def is_at_area(self, point: Point, area: BattlefieldArea, within: float, radius: float = 0) -> bool:
        """Say whether any part of a base is within a range of an area, or with a negative `radius` all of it.

        With a range of 0 it must be inside the area, and being on the edge does not count.
        """
        if within:
            return self.distance_to_area(point, area) - radius <= within
        return self.depth_inside(point, area) > -radius

    def nearest_point_in(self, point: Point, area: BattlefieldArea, inset: float = 0) -> Point:
        """Return the nearest point that is in an area, and at least `inset` inches inside its edges."""
        _, west, north, width, depth = area
        return (
            min(max(point[0], west + inset), west + width - inset),
            min(max(point[1], north + inset), north + depth - inset),
        )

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

    def is_in_zones(self, point: Point, zones: Iterable[Zone], radius: float = 0) -> bool:
        """Say whether a base is wholly in any of the deployment zones.

        On a line or a point, its centre must be.
        """
        x, y = point
        for (_, west, north, width, depth), limits in zones:
            room = radius if width and depth else 0
            is_inside = west + room <= x <= west + width - room and north + room <= y <= north + depth - room
            if is_inside and self.meets_limits(point, limits, radius):
                return True
        return False

    # Straight walks, by which bots estimate how far off something is

    def distance_into_range(self, start: Point, target: Point, within: float) -> float:
        """Return the least that a miniature must walk to have a target in range, which is 0 if it has."""
        length = self.distance(start, target)
        return 0 if length <= within else length - within + ROUNDING_ALLOWANCE

    def way_to_area(
        self, start: Point, area: BattlefieldArea, within: float, radius: float = 0
    ) -> tuple[Point, float]:
        """Return the point to head for, and the least to walk, to be in range of an area or wholly inside
        it.
        """
        if within and not (area.width or area.depth):
            return (area.x, area.y), self.distance_into_range(start, (area.x, area.y), within + radius)
        inset = (
            0
            if within
            else min(max(_AREA_INSET, radius + ROUNDING_ALLOWANCE), area.width / 2, area.depth / 2)
        )
        goal = self.nearest_point_in(start, area, inset)
        if self.is_at_area(start, area, within, radius if within else -radius):
            return goal, 0
        return goal, self.distance(start, goal) - (within and within + radius) + ROUNDING_ALLOWANCE

    def walk_towards(self, start: Point, goal: Point, inches: float) -> Point:
        """Return where a straight walk of at most so many inches towards a goal ends, to a hundredth of an
        inch.

        The walk never passes the goal, and rounding never makes it longer.
        """
        (x, y), (goal_x, goal_y), length = start, goal, self.distance(start, goal)
        hundredths = 100 * inches / length if length > inches else 100
        return (
            (round(100 * x) + int((goal_x - x) * hundredths)) / 100,
            (round(100 * y) + int((goal_y - y) * hundredths)) / 100,
        )

    def walk_until_blocked(
        self, start: Point, goal: Point, inches: float, radius: float, circles: Sequence[Circle]
    ) -> Point:
        """Return where a base stops on its straight way to a goal, if terrain and the circles block it.

        It goes in steps of half an inch, and a base then closes up. A circle that a step leads away from
        does not block. If the base is only a point, neither does a circle that is no nearer the goal than
        the start is.
        """
        ahead = [circle for circle in circles if radius or dist(circle[0], goal) < dist(start, goal)]
        reached, walked = start, 0.0
        for stride in (0.5, 0.02) if radius else (0.5,):
            while walked + stride <= inches + 1e-9:
                step = self.walk_towards(start, goal, walked + stride)
                if any(dist(step, centre) < min(least, dist(reached, centre)) for centre, least in ahead):
                    break
                if not self.is_way_clear((reached, step), radius, ()):
                    break
                reached, walked = step, walked + stride
        return reached

    # Routes

    def is_on_the_table(self, point: Point, radius: float) -> bool:
        _, _, _, width, depth = self.edges
        return radius <= point[0] <= width - radius and radius <= point[1] <= depth - radius

    def has_room_for(self, point: Point, radius: float) -> bool:
        """Say whether a base could stand at a point: on the table, and out of all terrain that blocks
        movement.
        """
        return self.is_on_the_table(point, radius)

    def is_way_clear(self, points: Sequence[Point], radius: float, circles: Sequence[Circle]) -> bool:
        """Say whether a base can follow a route without its centre entering a circle, or it meeting
        terrain.
        """
        return not circles or not any(circle_in_the_way(circles, *leg) for leg in pairwise(points))

    def route(
        self,
        start: Point,
        goal: Point,
        within: float,
        radius: float,
        circles: Sequence[Circle],
        furthest: float = inf,
        *,
        shuns_danger: bool = True,
    ) -> Route:
        """Return a base's route to within so many inches of a goal.

        Only its first `furthest` inches are sure.
        """
        return find_route(
            start,
            goal,
            within,
            lambda *_: None,
            circles,
            lambda point: self.is_on_the_table(point, radius),
            furthest,
        )

    def walking_cost(self, points: Sequence[Point]) -> float:
        """Return how many inches of a miniature's move a route uses. Difficult ground counts double."""
        return sum(map(dist, points, points[1:]))

    def first_part(self, points: Sequence[Point], inches: float) -> tuple[Point, ...]:
        """Return as much of a route as a miniature can walk with so many inches of its move."""
        for number, (start, end) in enumerate(pairwise(points), 1):
            if (cost := self.walking_cost((start, end))) > inches:
                return (
                    *points[:number],
                    self.walk_towards(start, end, self._distance_bought(start, end, inches)),
                )
            inches -= cost
        return tuple(points)

    def _distance_bought(self, start: Point, end: Point, inches: float) -> float:
        """Return how far along a straight line so many inches of a miniature's move take it."""
        return inches

    # Terrain, of which this ground has none

    def pieces_at(self, point: Point, trait: TerrainTrait) -> list[TerrainPiece]:
        """Return the pieces with a trait that a point is in."""
        return []

    def pieces_crossed(self, start: Point, end: Point, trait: TerrainTrait) -> list[TerrainPiece]:
        """Return the pieces with a trait that a straight line meets."""
        return []

    def is_line_of_sight(self, start: Point, end: Point, viewer: Point, target: Point) -> bool:
        """Say whether no terrain blocks a line, apart from pieces that the viewer or the target stands in."""
        return True

    def distance_to_piece(self, point: Point, key: str) -> float:
        """Return the distance from a point to the terrain piece with this key, or infinity if there is
        none.
        """
        return inf

    def points_touching(self, key: str, radius: float, within: float) -> Sequence[Point]:
        """Return well-spread points at which a base is just outside a terrain piece, and within range of
        it.
        """
        return ()
