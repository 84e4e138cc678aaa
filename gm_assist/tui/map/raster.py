"""Finds the terminal cells that an outline or a circle covers. Coordinates are columns and rows."""

from collections.abc import Iterator, Sequence
from math import ceil, cos, floor, sin, tau
from typing import TypeAlias

from gm_assist.mechanics.battlefield.geometry import Point

Cell: TypeAlias = tuple[int, int]
"""A character position inside the map's frame, as a column and a row."""

_BLANK_BRAILLE, _BRAILLE_BITS = 0x2800, ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
"""The code of the Braille character with no dots, and the bit for each dot by its column and row."""


def cells_in_outline(outline: Sequence[Point]) -> set[Cell]:
    """Return the cells whose middles are inside an outline. A part thinner than a cell still gets one."""
    cells = set(_scan_rows(outline)) | {(x, y) for y, x in _scan_rows([(y, x) for x, y in outline])}
    x, y = (floor(sum(along) / len(outline)) for along in zip(*outline, strict=True))
    return cells or {(x, y)}


def _scan_rows(outline: Sequence[Point]) -> Iterator[Cell]:
    """Yield the cells inside an outline along the middle of each row, at least one for each stretch."""
    sides = list(zip(outline, (*outline[1:], outline[0]), strict=True))
    for row in range(floor(min(y for _, y in outline)), ceil(max(y for _, y in outline))):
        middle = row + 0.5
        crossings = sorted(
            x + (end_x - x) * (middle - y) / (end_y - y)
            for (x, y), (end_x, end_y) in sides
            if (y <= middle) != (end_y <= middle)
        )
        for enters, leaves in zip(crossings[::2], crossings[1::2], strict=True):
            for column in range(ceil(enters - 0.5), ceil(leaves - 0.5)) or [floor((enters + leaves) / 2)]:
                yield column, row


def braille_circle(centre: Point, columns: float, rows: float) -> dict[Cell, str]:
    """Return the Braille characters that draw a circle, whose radius is so many columns and so many rows."""
    bits: dict[Cell, int] = {}
    steps = ceil(16 * columns)
    for angle in (tau * step / steps for step in range(steps)):
        column, across = divmod(floor(2 * (centre[0] + columns * cos(angle))), 2)
        row, down = divmod(floor(4 * (centre[1] + rows * sin(angle))), 4)
        bits[column, row] = bits.get((column, row), 0) | _BRAILLE_BITS[across][down]
    return {cell: chr(_BLANK_BRAILLE + dots) for cell, dots in bits.items()}
