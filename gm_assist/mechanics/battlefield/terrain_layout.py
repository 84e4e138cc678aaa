"""Makes the outlines of terrain pieces, and lays a legal table of them from a seed."""

from collections.abc import Mapping, Sequence
from math import cos, sin, tau

import shapely
from shapely import Polygon, affinity

from gm_assist.engine.model.dice import RandomStream
from gm_assist.errors import RuleEvaluationError
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, Point, TerrainPiece
from gm_assist.mechanics.battlefield.schema import TerrainShape, TerrainSpec

_WALL_THICKNESS = 0.75
"""The thickness in inches of each of the two walls of a `corner`."""
_TRIES_FOR_A_PIECE, _TRIES_FOR_A_TABLE = 150, 40


def outline(
    shape: TerrainShape, width: float, depth: float, middle: Point, degrees: float = 0
) -> tuple[Point, ...]:
    """Return the corners of a piece of some shape and size, turned clockwise about its middle."""
    if shape == "round":
        corners = [(width / 2 * cos(tau * n / 8), depth / 2 * sin(tau * n / 8)) for n in range(8)]
    elif shape == "corner" and min(width, depth) > (wall := _WALL_THICKNESS):
        corners = [(0, 0), (width, 0), (width, wall), (wall, wall), (wall, depth), (0, depth)]
    else:
        corners = [(0, 0), (width, 0), (width, depth), (0, depth)]
    return moved(corners, middle, degrees)


def moved(points: Sequence[Point], middle: Point, degrees: float = 0) -> tuple[Point, ...]:
    """Return an outline turned clockwise, and moved so that the box round it has the given middle."""
    turned = affinity.rotate(Polygon(points), degrees) if degrees else Polygon(points)
    west, north, east, south = turned.bounds
    across, down = middle[0] - (west + east) / 2, middle[1] - (north + south) / 2
    corners = shapely.get_coordinates(turned).tolist()[:-1]
    return tuple((round(x + across, 2), round(y + down, 2)) for x, y in corners)


def is_simple(points: Sequence[Point]) -> bool:
    """Say whether an outline encloses some ground, and does not cross itself."""
    return len(points) >= 3 and (polygon := Polygon(points)).is_valid and polygon.area > 0


def lay_terrain(
    specs: Sequence[TerrainSpec], areas: Mapping[str, BattlefieldArea], seed: int
) -> tuple[TerrainPiece, ...]:
    """Return a table of terrain that keeps all of a file's limits. A seed always gives the same table.

    The pieces are put down at random in the file's order. If one finds no room, the table is begun again.
    """
    wanted = [
        (spec, areas[spec.wholly_in[copy % len(spec.wholly_in)]])
        for spec in specs
        for copy in range(spec.count)
    ]
    for attempt in range(_TRIES_FOR_A_TABLE):
        dice, laid = (
            RandomStream(seed, "terrain", attempt),
            list[tuple[TerrainSpec, Polygon, tuple[Point, ...]]](),
        )
        for spec, area in wanted:
            for _ in range(_TRIES_FOR_A_PIECE):
                points = _random_outline(spec, area, dice)
                if points and _keeps_its_limits(spec, polygon := Polygon(points), areas, laid):
                    laid.append((spec, polygon, points))
                    break
            else:
                break
        else:
            return tuple(
                TerrainPiece(number, spec.name, points, spec.traits)
                for number, (spec, _, points) in enumerate(laid, 1)
            )
    raise RuleEvaluationError(
        f"There is no room on the table for the terrain {wanted[len(laid)][0].name}. Make the pieces "
        'fewer or smaller, or lower their "apart" and "away_from".'
    )


def _random_outline(spec: TerrainSpec, area: BattlefieldArea, dice: RandomStream) -> tuple[Point, ...] | None:
    """Return a piece's outline somewhere in an area, square to the table, or None if it does not fit that
    way.
    """
    quarter_turns = dice.below(4)
    width, depth = spec.size[::-1] if quarter_turns % 2 else spec.size
    if width > area.width or depth > area.depth:
        return None
    x, y = (dice.below(int(2 * spare) + 1) / 2 for spare in (area.width - width, area.depth - depth))
    middle = area.x + x + width / 2, area.y + y + depth / 2
    return outline(spec.shape, spec.size[0], spec.size[1], middle, 90 * quarter_turns)


def _keeps_its_limits(
    spec: TerrainSpec,
    polygon: Polygon,
    areas: Mapping[str, BattlefieldArea],
    laid: Sequence[tuple[TerrainSpec, Polygon, tuple[Point, ...]]],
) -> bool:
    for key, inches in spec.away_from.items():
        _, x, y, width, depth = areas[key]
        area = shapely.MultiPoint(
            [(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]
        ).convex_hull
        if polygon.distance(area.boundary if key == "edges" else area) < inches:
            return False
    gaps = [(other, polygon.distance(its_polygon)) for other, its_polygon, _ in laid]
    if any(not gap or gap < min(spec.apart, other.apart) for other, gap in gaps):
        return False
    neighbours = [gap for other, gap in gaps if other.near is not None]
    return spec.near is None or not neighbours or min(neighbours) <= spec.near
