"""The battlefield as a viewer may know it. Lengths are in inches from the north-west corner."""

from math import hypot
from typing import NamedTuple, TypeAlias

from gm_assist.scenario.field_store import Seat

Point: TypeAlias = tuple[float, float]


class Area(NamedTuple):
    """A rectangle, which may be as thin as a line or as small as a point."""

    name: str
    x: float
    y: float
    width: float = 0
    depth: float = 0

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.depth / 2

    def distance(self, point: Point) -> float:
        """0 inside it."""
        x, y = point
        _, west, north, width, depth = self
        across = west - x if x < west else x - west - width if x > west + width else 0
        down = north - y if y < north else y - north - depth if y > north + depth else 0
        return hypot(across, down)

    def margin(self, point: Point) -> float:
        """How far inside its edges the point is."""
        x, y = point
        return min(x - self.x, self.x + self.width - x, y - self.y, self.y + self.depth - y)


class Limit(NamedTuple):
    """Where a base may stand."""

    how: str
    """`on` or `wholly_in` the area; so many inches `wholly_within`, `away_from` or `inside` it."""
    area: Area
    inches: float = 0

    def allows(self, point: Point, radius: float) -> bool:
        match self.how:
            case "on":
                return self.area.distance(point) < 0.001
            case "wholly_within":
                return self.area.distance(point) + radius <= self.inches
            case "away_from":
                return self.area.distance(point) - radius >= self.inches
        return self.area.margin(point) - radius >= self.inches


class Caption(NamedTuple):
    """Words on the map, around a feature's middle."""

    above: str = ""
    beside: str = ""
    below: str = ""


class Feature(NamedTuple):
    """One thing on the map."""

    shape: str
    """`quarters`, `zone`, `ring`, `marker` (which has its place) or `placed` (which a player places)."""
    text: str
    area: Area
    sign: str = ""
    radius: float = 0
    caption: Caption = Caption()
    limits: tuple[Limit, ...] = ()
    copies: int = 1
    apart: float = 0
    group: str = ""
    """Markers of one group keep `apart` from one another."""
    clear_of_markers: float = 0
    """How far it keeps from every marker that has its place."""
    owner: Seat | None = None
    """Whose zone it is, or whose card put it there."""
    letter: str = ""
    """A marker's `sign` as the file has it."""
    name: str = ""

    def allows(self, point: Point) -> bool:
        return all(limit.allows(point, self.radius) for limit in self.limits)


class BattlefieldMap(NamedTuple):
    """The size of the table, and the features on it that a viewer may know of."""

    width: float
    depth: float
    features: tuple[Feature, ...]
