"""Look-up tables of one layout of terrain, by which a bot judges sight, cover and walking distance in bulk.

The tables have an entry for each pair of *cells* of a coarse grid, so they are only estimates. The rules
never read them, and every order is planned and checked by exact geometry before it is given. A *piece* is a
piece of terrain, and a set of pieces is a bit mask. A *node* is the centre of a cell, or a corner at which a
walk can turn.

A point is a complex number here: inches from the west edge, plus inches from the north edge times i.
"""

from functools import lru_cache
from math import ceil, pi, sqrt
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
import shapely
from numpy.typing import NDArray

from gm_assist.mechanics.battlefield.geometry import TerrainTrait
from gm_assist.mechanics.battlefield.ground import BattlefieldGround

Array: TypeAlias = NDArray[Any]

_CELL_INCHES, _MOST_CELLS = 2, 600
"""The least side of a cell in inches, and the number of cells above which the cells are made larger."""
_SPOTS_ACROSS_A_CELL = 4
"""How many squares of the fine grid span one cell. That grid says which pieces a point is in or beside."""
_USUAL_RADIUS = 0.6
"""The radius in inches that the tables assume for every base."""
_MOST_PIECES = 64
"""The most pieces of terrain that the tables cover, since a set of pieces is a 64-bit mask."""
_NO_WAY = 200
"""The length in inches that is given to an impossible walk."""


class Spots(NamedTuple):
    """An array of points, with the grid cell and the terrain at each. Sets of pieces are bit masks."""

    at: Array
    cell: Array
    inside: Array
    """The pieces that each point is in."""
    beside: Array
    """The pieces that would give cover to a base at each point, against a line that crosses them."""


class TerrainTables:
    """The terrain of one battlefield, as arrays that answer for many pairs of points at once."""

    def __init__(self, ground: BattlefieldGround, cover_within: float) -> None:
        self.width, self.depth = ground.edges.width, ground.edges.depth
        self._pieces = ground.terrain[:_MOST_PIECES]
        side = max(_CELL_INCHES, sqrt(self.width * self.depth / _MOST_CELLS))
        self._spot_inches = side / _SPOTS_ACROSS_A_CELL
        columns, rows = ceil(self.width / side), ceil(self.depth / side)
        self._spot_columns = columns * _SPOTS_ACROSS_A_CELL
        self.centres = _grid(columns, rows, side)
        """The middle of each cell."""
        spots = _grid(self._spot_columns, rows * _SPOTS_ACROSS_A_CELL, self._spot_inches)
        self._blocks_sight = self._bits("blocks_sight")
        self._dangerous, solid = self._bits("dangerous"), self._bits("blocks_move")
        self.has_hazards = bool(self._dangerous)
        self._inside = self._pieces_near(spots, 0, "blocks_sight", "cover", "concealing", "dangerous")
        self._beside = self._pieces_near(spots, _USUAL_RADIUS + cover_within, "cover")
        self._beside |= self._bits("concealing")
        self._is_free = self._pieces_near(spots, _USUAL_RADIUS, "blocks_move") == 0

        nodes = np.concatenate([self.centres, self._corners()])
        inside = self._pieces_near(nodes, 0)
        crossed, cells = self._pieces_crossed(nodes, inside), len(self.centres)
        self._crossed = crossed[:cells, :cells].copy()
        self._detour = self._detours(nodes, inside, crossed, solid)[:cells, :cells].copy()
        self._cell = (spots.imag // side * columns + spots.real // side).astype(np.intp)
        is_blocked = (inside[:cells] & solid) != 0
        if (strays := is_blocked[self._cell]).any() and not is_blocked.all():
            gaps = np.abs(spots[strays, None] - self.centres) + _NO_WAY * is_blocked
            self._cell[strays] = gaps.argmin(axis=1)

    def spots(self, points: Array) -> Spots:
        """Return the cell and the terrain at each point. Every point must be on the table."""
        spot = self._spot_of(points)
        return Spots(points, self._cell[spot], self._inside[spot], self._beside[spot])

    def has_room(self, points: Array, radius: float) -> Array:
        """Say for each point whether a base there would be on the table, and clear of impassable terrain."""
        middle, half_width, half_depth = complex(self.width, self.depth) / 2, self.width / 2, self.depth / 2
        off = points - middle
        is_on = (np.abs(off.real) < half_width - radius) & (np.abs(off.imag) < half_depth - radius)
        found: Array = is_on & self._is_free[self._spot_of(points)]
        return found

    def detours(self, cells: Array | int, other_cells: Array) -> Array:
        """Return the inches that terrain adds to each walk from `cells` (rows) to `other_cells`."""
        return self._detour[cells][..., other_cells]

    def is_hazardous(self, ends: Spots) -> Array:
        """Say for each point whether it is in dangerous terrain."""
        found: Array = (ends.inside & self._dangerous) != 0
        return found

    def sight(self, these: Spots, those: Spots) -> tuple[Array, Array, Array]:
        """Return line of sight and cover between the points of `these` (rows) and `those` (columns).

        The three boolean arrays say whether there is a line of sight, whether the row's point has cover from
        the column's point, and whether the column's point has cover from the row's point.
        """
        crossed, inside = self._crossed[these.cell][:, those.cell], these.inside[:, None]
        not_in_these, not_in_those = crossed & ~inside, crossed & ~those.inside
        return (
            (not_in_these & not_in_those & self._blocks_sight) == 0,
            (not_in_those & these.beside[:, None]) != 0,
            (not_in_these & those.beside) != 0,
        )

    def _spot_of(self, points: Array) -> Array:
        scaled = points / self._spot_inches
        spot = scaled.imag.astype(np.intp) * self._spot_columns + scaled.real.astype(np.intp)
        found: Array = np.minimum(np.maximum(spot, 0), len(self._is_free) - 1)
        return found

    def _bits(self, *traits: TerrainTrait) -> np.uint64:
        """Return the set of the pieces that have any of these traits."""
        return np.uint64(
            sum(1 << bit for bit, piece in enumerate(self._pieces) if {*traits} & {*piece.traits})
        )

    def _pieces_near(self, points: Array, inches: float, *traits: TerrainTrait) -> Array:
        """Return for each point the bit mask of the pieces that are within `inches` of it.

        If any `traits` are given, only the pieces that have one of them are included.
        """
        found = np.zeros(len(points), np.uint64)
        for bit, piece in enumerate(self._pieces):
            if not traits or {*traits} & {*piece.traits}:
                shape = shapely.Polygon(piece.points).buffer(inches, join_style="mitre")
                west, north, east, south = shape.bounds
                x, y = points.real, points.imag
                near = np.flatnonzero((x >= west) & (x <= east) & (y >= north) & (y <= south))
                found[near[shapely.contains_xy(shape, x[near], y[near])]] |= np.uint64(1 << bit)
        return found

    def _corners(self) -> Array:
        """Return the points at which a walk can turn, just outside the pieces that block it or slow it."""
        in_the_way = (piece for piece in self._pieces if {"blocks_move", "difficult"} & {*piece.traits})
        shapes = (shapely.Polygon(one.points).buffer(_USUAL_RADIUS, join_style="mitre") for one in in_the_way)
        corners = (
            corner for shape in shapes for corner in cast("shapely.Polygon", shape).exterior.coords[:-1]
        )
        return np.array(
            [complex(x, y) for x, y in corners if 0 < x < self.width and 0 < y < self.depth], complex
        )

    def _pieces_crossed(self, nodes: Array, inside: Array) -> Array:
        """Return the set of the pieces that the line between each two nodes meets."""
        crossed: Array = inside[:, None] | inside
        x, y = nodes.real.astype(np.float32), nodes.imag.astype(np.float32)
        for bit, piece in enumerate(self._pieces):
            # A line crosses a side if the side's ends are on either hand of it, and the other way round.
            is_left = [np.outer(x - px, y - py) > np.outer(y - py, x - px) for px, py in piece.points]
            meets = np.zeros(crossed.shape, bool)
            for corner, (px, py) in enumerate(piece.points):
                qx, qy = piece.points[corner - 1]
                is_outside = (qx - px) * (y - py) > (qy - py) * (x - px)
                meets |= (is_left[corner] != is_left[corner - 1]) & (is_outside[:, None] != is_outside)
            crossed[meets] |= np.uint64(1 << bit)
        return crossed

    def _detours(self, nodes: Array, inside: Array, crossed: Array, solid: np.uint64) -> Array:
        """Return the inches that terrain adds to the walk between each two nodes, turning only at corners.

        This is the Floyd-Warshall algorithm. A line through difficult ground is taken to spend the piece's
        mean chord in it, and half of that if one end is inside.
        """
        straight = np.abs(nodes[:, None] - nodes).astype(np.float32)
        walk = np.where(crossed & solid, np.float32(_NO_WAY), straight)
        for bit, piece in enumerate(self._pieces):
            if "difficult" in piece.traits:
                shape, own = shapely.Polygon(piece.points), np.uint64(1 << bit)
                is_in = (inside & own) != 0
                chord = np.where(is_in[:, None] != is_in, 0.6, 1) * pi * shape.area / shape.length
                walk += ((crossed & own) != 0) * np.minimum(straight, chord)
        for corner in range(len(self.centres), len(nodes)):
            np.minimum(walk, walk[corner, :, None] + walk[corner], out=walk)
        found: Array = walk - straight
        return found


def _grid(columns: int, rows: int, side: float) -> Array:
    """Return the middles of the squares of a grid, row by row."""
    found: Array = ((np.arange(columns) + 0.5) + 1j * (np.arange(rows)[:, None] + 0.5)).ravel() * side
    return found


@lru_cache(maxsize=32)
def terrain_tables(ground: BattlefieldGround, cover_within: float) -> TerrainTables:
    """Return a battlefield's tables. They take about a tenth of a second to build, so they are cached."""
    return TerrainTables(ground, cover_within)
