"""Posts: the parts of the table where a miniature is wanted."""

from collections.abc import Sequence
from math import dist

from gm_assist.bots.orders import Order
from gm_assist.mechanics.battlefield.geometry import Area, Point
from gm_assist.mechanics.battlefield.ground import Ground as BattlefieldGround
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures.measuring import markers_of
from gm_assist.mechanics.miniatures.rules import Measure, Tabletop
from gm_assist.mechanics.miniatures.store import position
from gm_assist.scenario.field_store import FieldStore, Seat

_ROOM = 0.1
"""Inches that a miniature keeps inside a post's edge."""


class Post:
    """It is in an area or near it, and away from others. With no `kinds`, every miniature counts there."""

    __slots__ = ("_ground", "_spot", "area", "away_from", "kinds", "within")

    def __init__(
        self,
        ground: BattlefieldGround,
        area: Area,
        within: float = 0,
        away_from: Sequence[tuple[Area, float]] = (),
        kinds: Sequence[str] = (),
    ) -> None:
        self.area, self.within, self.away_from, self.kinds = area, within, away_from, kinds
        self._ground = ground
        self._spot = area.middle if within and not (area.width or area.depth or away_from) else None
        """For a plain circle, which is quicker to measure from."""

    @property
    def words(self) -> str:
        """Such as `within 3" of the centre`."""
        if self.within:
            return f'within {self.within:g}" of {self.area.name}'
        if self.away_from and self._ground.depth_inside(self.away_from[0][0].middle, self.area) > 0:
            return f'{self.away_from[0][1]:g}" from {self.away_from[0][0].name}'
        return f"inside {self.area.name}"

    def holds(self, point: Point) -> bool:
        if self._spot:
            return dist(self._spot, point) <= self.within
        if not self._ground.is_at_area(point, self.area, self.within):
            return False
        return not self.away_from or all(
            self._ground.distance_to_area(point, area) >= inches for area, inches in self.away_from
        )

    def takes(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds

    def entry(self, point: Point) -> Point:
        """The nearest place in it, or about that, to a point outside it."""
        if self._spot:
            return _along(self._spot, point, self.within - _ROOM)
        if not self._ground.is_at_area(point, self.area, self.within):
            edge = _nearest(self.area, point, 0 if self.within else _ROOM)
            point = _along(edge, point, self.within - _ROOM) if self.within else edge
        for area, inches in self.away_from:
            if (length := self._ground.distance_to_area(point, area)) < inches:
                outside = point if length else self.area.middle
                point = _along(_nearest(area, outside), outside, inches + _ROOM)
        return point


def _nearest(area: Area, point: Point, inset: float = 0) -> Point:
    _, west, north, width, depth = area
    return (
        min(max(point[0], west + inset), west + width - inset),
        min(max(point[1], north + inset), north + depth - inset),
    )


def _along(start: Point, through: Point, inches: float) -> Point:
    """So far from the start, in that direction."""
    share = inches / (dist(start, through) or 1)
    return start[0] + (through[0] - start[0]) * share, start[1] + (through[1] - start[1]) * share


def beyond(point: Point, danger: Point, inches: float, edges: Area) -> Point:
    """Straight away from the danger, as far as the table goes."""
    return _nearest(edges, _along(danger, point, dist(danger, point) + inches), _ROOM)


def step(ground: BattlefieldGround, point: Point, goal: Point, inches: float) -> Point:
    """A walk of at most that length, with room for rounding."""
    return ground.walk_towards(point, goal, inches - 0.01)


def post_of_measure(table: Tabletop, things: FieldStore, way: Measure, seat: Seat) -> Post | None:
    """None if it counts miniatures wherever they are."""
    me, spec = {"me": seat}, way.spec
    away_from = tuple((table.areas[key(things, me)], inches) for key, inches in way.away_from)
    if spec.near:
        markers = markers_of(things, spec.near, way.near_whose(things, me))
        at = position(things, markers[0]) if markers else None
        return at and Post(
            ground_of(table.areas, things),
            Area(f"the {markers[0]['name']}", *at),
            spec.within,
            away_from,
            spec.kinds,
        )
    if way.area:
        return Post(
            ground_of(table.areas, things),
            table.areas[way.area(things, me)],
            spec.within,
            away_from,
            spec.kinds,
        )
    return (
        Post(ground_of(table.areas, things), table.areas["edges"], 0, away_from, spec.kinds)
        if away_from
        else None
    )


def post_of_order(things: FieldStore, order: Order) -> Post:
    """Where an order that only walks would send a miniature."""
    within = order.search.rule.range_of(things[order.miniature])
    if isinstance(order.aim, str):
        return Post(ground_of(order.search.table.areas, things), order.search.table.areas[order.aim], within)
    return Post(ground_of(order.search.table.areas, things), Area("", *order.goal), within)
