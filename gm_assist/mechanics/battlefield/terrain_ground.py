"""The ground of a battlefield that has terrain, whose pieces are Shapely polygons.

This module is imported when a game first has terrain, because importing Shapely takes a tenth of a second.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import pairwise
from math import dist, inf
from typing import Any, NamedTuple, cast, get_args

import shapely
from shapely import Polygon

from gm_assist.mechanics.battlefield.geometry import Circle, Point, TerrainPiece, TerrainTrait
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.battlefield.routes import Route, circle_in_the_way, find_route, stopping_short

_DETOUR_FOR_DANGER = 4
"""The most inches that a route goes out of its way to keep out of one piece of dangerous terrain."""
_LOOK_AHEAD = 3
"""The inches beyond the end of a move for which a straight way has to be open, to be taken at once."""
_OPEN_GROUND = BattlefieldGround(0, 0)
"""A ground on which no walk is slowed, for cutting a route by its plain length."""
_TOUCHING = 0.005
"""The inches by which an obstacle is made smaller than it should be, so that a base may touch it."""
_CORNER_ROOM = 0.05
"""The inches that a route keeps from an obstacle's corner, so that rounding cannot make it cut the corner."""


class Footprint(NamedTuple):
    """A terrain piece's polygon, with the box round it, by which most lines are found to miss it at once."""

    west: float
    north: float
    east: float
    south: float
    polygon: Polygon
    piece: TerrainPiece
    corners: tuple[Point, ...] = ()
    """For an obstacle, the points just outside its corners at which a route can turn, in order."""


class TerrainGround(BattlefieldGround):
    """A playing surface with one layout of terrain on it.

    `BattlefieldGround` says what each method answers.
    """

    def __init__(self, width: float, depth: float, terrain: tuple[TerrainPiece, ...]) -> None:
        super().__init__(width, depth)
        self.terrain = terrain
        self._by_key = {piece.key: _footprint(Polygon(piece.points), piece) for piece in terrain}
        self._with_trait = {
            trait: [footprint for footprint in self._by_key.values() if trait in footprint.piece.traits]
            for trait in get_args(TerrainTrait)
        }
        self._best_avoided = [
            _footprint(footprint.polygon, footprint.piece, _corners(_grown(footprint.polygon, _CORNER_ROOM)))
            for footprint in self._by_key.values()
            if {"difficult", "dangerous"} & {*footprint.piece.traits}
        ]
        self._obstacles, self._touching = cache(self._grow_obstacles), cache(self._find_points_touching)
        # A route is measured when it is planned, when it is checked, and when it is walked.
        self._difficult_stretches = lru_cache(maxsize=32)(
            partial(_stretches_inside, self._with_trait["difficult"])
        )
        self._is_open, self._is_free = (
            lru_cache(maxsize=8)(self._test_way),
            lru_cache(maxsize=8)(self._test_spot),
        )

    def has_room_for(self, point: Point, radius: float) -> bool:
        return self._is_free(point, radius)

    def _test_spot(self, point: Point, radius: float) -> bool:
        return self.is_on_the_table(point, radius) and not _holding(self._obstacles(radius), point)

    def is_way_clear(self, points: Sequence[Point], radius: float, circles: Sequence[Circle]) -> bool:
        for start, end in pairwise(points):
            if (circles and circle_in_the_way(circles, start, end)) or not self._is_open(
                start, end, points[0], radius
            ):
                return False
        return True

    def _test_way(self, start: Point, end: Point, origin: Point, radius: float) -> bool:
        """Say whether a base meets no obstacle on a line. One that began its move in a wall can walk out."""
        met = _crossed(self._obstacles(radius), start, end)
        return not met or len(_holding(met, origin)) == len(met)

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
        """Return the shortest route that is found, or one round difficult or dangerous ground if that is
        better.
        """

        length = dist(start, goal) - within
        if length > 0:  # most ways are open, so a straight line is tried before any search is set up
            arrives = length <= furthest + _LOOK_AHEAD
            end = stopping_short(start, goal, within if arrives else within + length - furthest - _LOOK_AHEAD)
            if not (
                (circles and circle_in_the_way(circles, start, end))
                or _crossed(self._obstacles(radius), start, end)
                or _crossed(self._best_avoided, start, end)
            ):
                return Route((start, end), arrives)

        def search(obstacles: list[Footprint]) -> Route:
            if inside := _holding(obstacles, start):
                obstacles = [obstacle for obstacle in obstacles if obstacle not in inside]
            in_the_way = partial(_corners_in_the_way, obstacles)
            return find_route(start, goal, within, in_the_way, circles, is_on_the_table, furthest)

        def is_on_the_table(point: Point) -> bool:
            return self.is_on_the_table(point, radius)

        def burden(route: Route) -> float:
            legs = pairwise(route.points)
            dangers = sum(len(self.pieces_crossed(*leg, "dangerous")) for leg in legs)
            left = max(dist(route.points[-1], goal) - within, 0)
            return self.walking_cost(route.points) + left + _DETOUR_FOR_DANGER * dangers * shuns_danger

        direct = search(self._obstacles(radius))
        soon = _OPEN_GROUND.first_part(direct.points, furthest)
        met = [piece for leg in pairwise(soon) for piece in _crossed(self._best_avoided, *leg)]
        if met := [
            piece for piece in met if not (_holding([piece], start) or _holding([piece], direct.points[-1]))
        ]:
            detour = search(self._obstacles(radius) + met)
            is_too_long = direct.arrives and self.walking_cost(direct.points) <= furthest < self.walking_cost(
                detour.points
            )
            if (detour.arrives or not direct.arrives) and not is_too_long and burden(detour) < burden(direct):
                return detour
        return direct

    def walking_cost(self, points: Sequence[Point]) -> float:
        cost, start = 0.0, points[0]
        for end in points[1:]:
            cost += dist(start, end)
            for enters, leaves in self._difficult_stretches(start, end):
                cost += leaves - enters
            start = end
        return cost

    def _distance_bought(self, start: Point, end: Point, inches: float) -> float:
        for enters, leaves in self._difficult_stretches(start, end):
            if inches <= enters:
                break
            if inches - enters <= 2 * (leaves - enters):
                return (enters + inches) / 2
            inches -= leaves - enters
        return inches

    def pieces_at(self, point: Point, trait: TerrainTrait) -> list[TerrainPiece]:
        return [footprint.piece for footprint in _holding(self._with_trait[trait], point)]

    def pieces_crossed(self, start: Point, end: Point, trait: TerrainTrait) -> list[TerrainPiece]:
        return [footprint.piece for footprint in _crossed(self._with_trait[trait], start, end)]

    def is_line_of_sight(self, start: Point, end: Point, viewer: Point, target: Point) -> bool:
        for footprint in _crossed(self._with_trait["blocks_sight"], start, end):
            if not (_holding([footprint], viewer) or _holding([footprint], target)):
                return False
        return True

    def distance_to_piece(self, point: Point, key: str) -> float:
        footprint = self._by_key.get(key)
        return footprint.polygon.distance(shapely.Point(point)) if footprint else inf

    def points_touching(self, key: str, radius: float, within: float) -> Sequence[Point]:
        return self._touching(key, radius, within)

    def _find_points_touching(self, key: str, radius: float, within: float) -> list[Point]:
        ring = shapely.segmentize(_grown(self._by_key[key].polygon, radius + _CORNER_ROOM), 1)
        return [
            point
            for point in _corners(ring)
            if self.distance_to_piece(point, key) <= radius + within and self.has_room_for(point, radius)
        ]

    def _grow_obstacles(self, radius: float) -> list[Footprint]:
        """Return the pieces that block movement, each grown by a base's radius, so that the base acts as a
        point.
        """
        return [
            _footprint(
                _grown(footprint.polygon, radius - _TOUCHING),
                footprint.piece,
                _corners(_grown(footprint.polygon, radius + _CORNER_ROOM)),
            )
            for footprint in self._with_trait["blocks_move"]
        ]


def _corners_in_the_way(obstacles: Iterable[Footprint], start: Point, end: Point) -> Sequence[Point] | None:
    """Return the corners of the nearest obstacle that a straight line meets, or None if it meets none."""
    met = _crossed(obstacles, start, end)
    if len(met) > 1:
        met.sort(
            key=lambda obstacle: dist(
                start, ((obstacle.west + obstacle.east) / 2, (obstacle.north + obstacle.south) / 2)
            )
        )
    return met[0].corners if met else None


@lru_cache(maxsize=64)
def _line(start: Point, end: Point) -> Any:
    """Return a straight line as Shapely takes it. One move asks several questions about the same line."""
    return shapely.linestrings((start, end))


def _crossed(footprints: Iterable[Footprint], start: Point, end: Point) -> list[Footprint]:
    """Return the footprints that a straight line meets."""
    (x, y), (end_x, end_y), line, found = start, end, None, []
    left, right = (x, end_x) if x < end_x else (end_x, x)
    top, bottom = (y, end_y) if y < end_y else (end_y, y)
    for footprint in footprints:
        if footprint[0] <= right and footprint[2] >= left and footprint[1] <= bottom and footprint[3] >= top:
            if line is None:
                line = _line(start, end)
            if footprint[4].intersects(line):
                found.append(footprint)
    return found


def _holding(footprints: Iterable[Footprint], point: Point) -> list[Footprint]:
    """Return the footprints that a point is in."""
    (x, y), found = point, []
    for footprint in footprints:
        west, north, east, south, polygon, _, _ = footprint
        if west <= x <= east and north <= y <= south and shapely.intersects_xy(polygon, x, y):
            found.append(footprint)
    return found


def _stretches_inside(footprints: Iterable[Footprint], start: Point, end: Point) -> list[tuple[float, float]]:
    """Return the stretches of a straight line that lie in any footprint, in order, as inches from its
    start.
    """
    if not (met := _crossed(footprints, start, end)):
        return []
    area = met[0].polygon if len(met) == 1 else shapely.union_all([footprint.polygon for footprint in met])
    inside = area.intersection(_line(start, end))
    if type(inside) is shapely.LineString:
        parts = [shapely.get_coordinates(inside).tolist()]
    else:
        parts = [shapely.get_coordinates(part).tolist() for part in shapely.get_parts(inside)]
    ends = ([dist(start, point) for point in part] for part in parts if part)
    return sorted((min(inches), max(inches)) for inches in ends)


def _footprint(polygon: Polygon, piece: TerrainPiece, corners: tuple[Point, ...] = ()) -> Footprint:
    shapely.prepare(polygon)
    return Footprint(*polygon.bounds, polygon, piece, corners)


def _grown(polygon: Polygon, inches: float) -> Polygon:
    """Return a polygon with its sides moved outwards.

    Its corners stay sharp, so it has no more than before.
    """
    return cast("Polygon", polygon.buffer(max(inches, 0), join_style="mitre", mitre_limit=1.5))


def _corners(polygon: Polygon) -> tuple[Point, ...]:
    return tuple(
        (round(x, 2), round(y, 2)) for x, y in shapely.get_coordinates(polygon.exterior).tolist()[:-1]
    )
