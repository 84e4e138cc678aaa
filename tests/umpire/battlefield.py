"""The umpire's tape measure: bases, terrain, the length of a path, lines of sight and cover."""

import heapq
from dataclasses import dataclass
from itertools import pairwise
from math import dist, inf

from shapely import LineString, Point, Polygon, intersects_xy, unary_union

from tests.umpire.figures import Profile
from tests.umpire.record import require

SLACK = 0.02
"""The inches by which a move may be out, because commands give positions to a hundredth of an inch."""
HAIR = 1e-6
"""The allowance for rounding in a range, which includes its limit."""
SIDE = 0.95
"""The share of a base's radius at which a line of sight leaves its side."""


@dataclass(eq=False)
class Base:
    """Something round that stands on the table."""

    label: str
    at: tuple
    radius: float


@dataclass(eq=False)
class Marker(Base):
    sign: str
    owner: str | None
    carrier: "Model | None" = None


@dataclass(eq=False)
class Model(Base):
    name: str
    owner: str
    kind: str
    cost: int
    profile: Profile
    health: int
    standing: bool = True
    """Whether the model is still in play. One that is Down is."""
    down: bool = False
    blood: int = 0
    has_used_tough: bool = False
    focus: int = 0

    @property
    def melee(self):
        return self.profile.weapons[-1]


def gap(one, other):
    """Return the inches between the edges of two bases."""
    return dist(one.at, other.at) - one.radius - other.radius


def nearest_point(start, end, to):
    """Return the point of a straight line that is nearest to another point."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = ((to[0] - start[0]) * dx + (to[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(max(share, 0), 1)
    return start[0] + share * dx, start[1] + share * dy


def distance_to_path(path, to):
    return min(dist(nearest_point(start, end, to), to) for start, end in pairwise(path))


def closest_pass(model, path, other):
    """Return the least gap between two bases while the first follows a path."""
    return distance_to_path(path, other.at) - model.radius - other.radius


def towards(start, end, inches):
    share = inches / (dist(start, end) or 1)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


class Piece:
    """A piece of terrain, as the view describes it."""

    def __init__(self, shown):
        self.number, self.name, self.shape = shown["number"], shown["name"], Polygon(shown["points"])
        self.traits = {trait for trait, value in shown.items() if value is True}
        self.bounds = self.shape.bounds

    def gap(self, base):
        return self.shape.distance(Point(base.at)) - base.radius

    def holds(self, at):
        """Say whether a base with this centre is inside the piece, which takes over half of the base."""
        return intersects_xy(self.shape, *at)

    def inches_of(self, line):
        return self.shape.intersection(line).length if self.shape.intersects(line) else 0


class Battlefield:
    """The table's size and terrain."""

    def __init__(self, width, depth, terrain):
        self.width, self.depth, self.centre = width, depth, (width / 2, depth / 2)
        self.pieces = [*map(Piece, terrain)]

    def near(self, trait, path, margin=0):
        """Return the pieces with a trait whose bounding boxes come within a margin of a path's."""
        xs, ys = zip(*path, strict=True)
        west, north, east, south = min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin
        return [
            piece
            for piece in self.pieces
            if trait in piece.traits
            and piece.bounds[0] <= east
            and piece.bounds[2] >= west
            and piece.bounds[1] <= south
            and piece.bounds[3] >= north
        ]

    def crossed(self, trait, path):
        """Return the pieces with a trait that a path or a line of sight runs through or touches."""
        pieces = self.near(trait, path)
        line = LineString(path) if pieces else None
        return [piece for piece in pieces if piece.shape.intersects(line)]

    def quarter(self, at):
        return ("n" if at[1] < self.centre[1] else "s") + ("w" if at[0] < self.centre[0] else "e")

    # Movement

    def length(self, path):
        """Return the inches of movement that a path takes, with difficult ground counted double."""
        inches = 0
        for leg in pairwise(path):
            inches += dist(*leg) + sum(one.inches_of(LineString(leg)) for one in self.near("difficult", leg))
        return inches

    def obstruction(self, base, path, solids, slack=SLACK):
        """Return the foul that a base would commit by following a path, or None if the way is clear."""
        edge = base.radius - slack
        if not all(edge <= x <= self.width - edge and edge <= y <= self.depth - edge for x, y in path):
            return f"{base.label} left the table"
        for piece in self.near("blocks_move", path, edge):
            if piece.shape.distance(LineString(path)) < edge:
                return f"{base.label} entered impassable terrain, {piece.name} {piece.number}"
        for solid in solids:
            if closest_pass(base, path, solid) < -slack:
                return f"{base.label} went through {solid.label}"
        return None

    def require_room(self, base, others):
        """Require that a base stands on the table, clear of impassable terrain and of the other bases."""
        require(not (foul := self.obstruction(base, [base.at, base.at], ())), foul)
        for other in others:
            require(other is base or gap(base, other) >= -SLACK, f"{base.label} overlaps {other.label}")

    def shortest_way(self, base, end, solids, limit):
        """Return the length of the shortest way round walls and solid bases, or infinity if over a limit.

        Curves are cut a little and difficult ground is not counted, so no real path is shorter.
        """
        start, edge = base.at, base.radius - SLACK
        shapes = [one.shape.buffer(edge, quad_segs=3) for one in self.near("blocks_move", [start], limit + 1)]
        shapes += [
            Point(solid.at).buffer(solid.radius + edge, quad_segs=3)
            for solid in solids
            if dist(start, solid.at) + dist(solid.at, end) < limit + 2 * (solid.radius + edge)
        ]
        blocked = unary_union(shapes).buffer(-0.001, join_style="mitre")
        corners = {
            corner
            for shape in shapes
            for corner in shape.exterior.coords
            if dist(start, corner) + dist(corner, end) <= limit
        } | {end}
        queue = [(dist(start, corner) + dist(corner, end), 0, start, corner) for corner in corners]
        heapq.heapify(queue)
        while queue:
            _, so_far, last, corner = heapq.heappop(queue)
            if corner not in corners or blocked.intersects(LineString([last, corner])):
                continue
            corners.remove(corner)
            so_far += dist(last, corner)
            if corner == end:
                return so_far
            for onward in corners:
                if (estimate := so_far + dist(corner, onward) + dist(onward, end)) <= limit:
                    heapq.heappush(queue, (estimate, so_far, corner, onward))
        return inf

    # Sight

    def is_clear(self, line, viewer, target):
        """Say whether terrain leaves a line of sight open. A wood can be seen into and out of."""
        return all(
            "blocks_move" not in piece.traits and (piece.holds(viewer.at) or piece.holds(target.at))
            for piece in self.crossed("blocks_sight", line)
        )

    def intervening(self, trait, lines):
        """Return the pieces with a trait that any line of sight crosses, except one that the viewer is in.

        The first line runs from the viewer's centre.
        """
        crossed = {piece for line in lines for piece in self.crossed(trait, line)}
        return [piece for piece in crossed if not piece.holds(lines[0][0])]

    def cover(self, lines, target, within):
        """Return the pieces of cover that intervene, within so many inches of the target."""
        return [piece for piece in self.intervening("cover", lines) if piece.gap(target) <= within + HAIR]


def lines_between(one, other):
    """Return the lines between two bases' centres, their left sides and their right sides."""
    (x, y), (u, v), length = one.at, other.at, dist(one.at, other.at)
    dx, dy = (y - v) / length, (u - x) / length
    return [
        [
            (x + side * dx * one.radius, y + side * dy * one.radius),
            (u + side * dx * other.radius, v + side * dy * other.radius),
        ]
        for side in (0, SIDE, -SIDE)
    ]
