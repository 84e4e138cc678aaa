"""Renders a map's shapes as characters in the terminal, to scale.

A cell is twice as high as it is wide. Every shape has a character of its own, so the map needs no colour.
"""

from collections.abc import Iterator
from itertools import groupby, tee
from math import cos, sin, tau
from typing import TypeAlias, TypeVar

from rich.cells import cell_len
from textual.content import Content

from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, MapFeature, Point
from gm_assist.mechanics.battlefield.legend import inches
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker
from gm_assist.reports.map_shapes import (
    DrawnMapCaption,
    DrawnMapCursor,
    DrawnMapMarker,
    DrawnMapRegion,
    DrawnMapToken,
    DrawnMovementTrail,
    DrawnRangeRing,
    DrawnWalkRange,
    MapDrawing,
)
from gm_assist.tui.text.paint import PlayerNameHighlighter, colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, StyledLine, fitted, styled

Cell: TypeAlias = tuple[int, int]
"""A character position inside the map's frame, as a column and a row."""
_Shape = TypeVar("_Shape")

ALLOWED_SYMBOL = "▒"
"""The character that shades where a marker may be placed."""
_ZONE_SYMBOL, _ACROSS_SYMBOL, _DOWN_SYMBOL = "░", "╌", "╎"
_SMALL_RING_INCHES = 3
_REGION_STYLES = {"zone": "$edge", "quarters": FAINT, "allowed": MUTED}
"""The style of each kind of region, in the order in which the kinds are drawn."""
_NEARBY_OFFSETS = sorted(
    ((x, y) for x in range(-9, 10) for y in range(-4, 5)), key=lambda step: step[0] ** 2 + 4 * step[1] ** 2
)
"""The columns and rows by which a label may move aside for another label, starting with the least."""


def legend_symbol(feature: MapFeature) -> str:
    """Return the character that stands for a feature on the map, for the legend."""
    match feature.shape:
        case "zone":
            return _area_symbol(feature.area)
        case "ring":
            return _ring_symbol(feature.radius)
        case "quarters":
            return _DOWN_SYMBOL
    return feature.sign


def _area_symbol(area: BattlefieldArea) -> str:
    return _ACROSS_SYMBOL if not area.depth else _DOWN_SYMBOL if not area.width else _ZONE_SYMBOL


def _ring_symbol(radius: float) -> str:
    return "∘" if radius <= _SMALL_RING_INCHES else "•"


class TerminalMapCanvas:
    """A map drawn on a grid of terminal characters, which also knows what is at each cell for a click."""

    def __init__(self, drawing: MapDrawing, width: int, height: int, paint: PlayerNameHighlighter) -> None:
        """Draw the map as large as fits in so many columns and rows, frame included."""
        self._ground, self._shapes, self._paint = drawing.ground, drawing.shapes, paint
        self._width, self._depth = drawing.ground.edges.width, drawing.ground.edges.depth
        scale = min((width - 2) / self._width, 2 * (height - 2) / self._depth)
        # Both sides are odd, so that the centre has a cell of its own.
        self.columns = max((int(self._width * scale + 0.01) - 1) | 1, 3)
        self.rows = max((int(self._depth * scale / 2 + 0.01) - 1) | 1, 3)
        self.tokens_at: dict[Cell, MiniatureOrMarker] = {}
        """The miniature or marker whose label covers each cell."""
        self._cells: dict[Cell, tuple[str, str]] = {}
        """The character and the style of each cell that is not blank."""
        self._text_cells: set[Cell] = set()
        self._marker_cells: set[Cell] = set()
        self._draw()

    @property
    def cell_size(self) -> tuple[float, float]:
        """The inches of battlefield that one cell covers, across and down."""
        return self._width / self.columns, self._depth / self.rows

    def point_at(self, cell: Cell) -> Point:
        """Return the position on the battlefield at the middle of a cell."""
        return (cell[0] + 0.5) * self._width / self.columns, (cell[1] + 0.5) * self._depth / self.rows

    def lines(self) -> list[StyledLine]:
        """Return the map as lines of styled text, in a frame that gives the battlefield's size."""
        title = f" N · {inches(self._width)} × {inches(self._depth)} "[: self.columns]
        side = styled("│", FAINT)
        return [
            StyledLine(lead=styled(f"╭{title.center(self.columns, '─')}╮", FAINT)),
            *(StyledLine(lead=side + self._row(y) + side) for y in range(self.rows)),
            StyledLine(lead=styled(f"╰{'─' * self.columns}╯", FAINT)),
        ]

    def _draw(self) -> None:
        """Draw the shapes from the ground up.

        On a map with miniatures the captions come last, and make way for everything else.
        """
        tokens = self._all(DrawnMapToken)
        captions = [line for shape in self._all(DrawnMapCaption) for line in self._caption_lines(shape)]
        for role in _REGION_STYLES:
            for region in self._all(DrawnMapRegion):
                if region.role == role:
                    self._draw_region(region)
        for ring in self._all(DrawnRangeRing):
            self._draw_ring(ring)
        for text, cell, _ in () if tokens else captions:
            self._write(text, cell, "")
        for marker in self._all(DrawnMapMarker):
            self._draw_marker(marker)
        for walk_range in self._all(DrawnWalkRange):
            self._draw_walk_range(walk_range)
        for trail in self._all(DrawnMovementTrail):
            self._draw_trail(trail)
        for token in sorted(tokens, key=lambda shape: (not shape.is_selected, not shape.token.is_marker)):
            self._draw_token(token)
        for cursor in self._all(DrawnMapCursor):
            self._write("+", self._cell_at(cursor.at), "bold reverse")
        for text, cell, may_move in captions if tokens else ():
            self._write_where_free(text, cell, may_move=may_move)

    def _all(self, kind: type[_Shape]) -> list[_Shape]:
        return [shape for shape in self._shapes if isinstance(shape, kind)]

    # Shapes on the ground

    def _draw_region(self, region: DrawnMapRegion) -> None:
        symbol = ALLOWED_SYMBOL if region.role == "allowed" else _area_symbol(region.area)
        self._cells |= dict.fromkeys(self._cells_in(region), (symbol, _REGION_STYLES[region.role]))

    def _cells_in(self, region: DrawnMapRegion) -> list[Cell]:
        """Return the cells that a region covers. A line covers every cell that it passes through."""
        ground, area = self._ground, region.area
        left, top = self._cell_at((area.x, area.y))
        right, bottom = self._cell_at((area.x + area.width, area.y + area.depth))
        points = {
            (x, y): self.point_at((x, y)) for y in range(top, bottom + 1) for x in range(left, right + 1)
        }
        if area.is_line:
            points = {cell: ground.nearest_point_in(point, area) for cell, point in points.items()}
        else:
            points = {
                cell: point for cell, point in points.items() if ground.depth_inside(point, area) > 0.01
            }
        return [
            cell
            for cell, point in points.items()
            if ground.meets_limits(point, region.limits, region.base_radius)
        ]

    def _draw_ring(self, ring: DrawnRangeRing) -> None:
        (x, y), radius = ring.centre, ring.radius
        dots = 4 * max(int(radius * self.columns / self._width), 2)
        for angle in (tau * dot / dots for dot in range(dots)):
            cell = self._cell_at((x + radius * cos(angle), y + radius * sin(angle)))
            self._cells[cell] = (_ring_symbol(radius), MUTED)

    def _draw_walk_range(self, shape: DrawnWalkRange) -> None:
        """Mark the outermost cells that the miniature can walk to."""
        path_length, start, furthest = self._ground.distance, shape.start, shape.inches
        dot = ("▪", colour_of(shape.owner)) if shape.is_furthest else ("·", FAINT)
        reachable = {
            (x, y)
            for y in range(-1, self.rows + 1)
            for x in range(-1, self.columns + 1)
            if path_length(start, self.point_at((x, y))) <= furthest
        }
        for x, y in reachable:
            is_outermost = not reachable.issuperset(((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
            if is_outermost and self._is_free((x, y)):
                self._cells[x, y] = dot

    def _draw_trail(self, trail: DrawnMovementTrail) -> None:
        dot = ("●", STRONG) if trail.is_planned else ("∙", colour_of(trail.owner) if trail.owner else FAINT)
        (x, y), (end_x, end_y) = self._cell_at(trail.start), self._cell_at(trail.end)
        steps = max(abs(end_x - x) // 2, abs(end_y - y), 1)
        for step in range(steps + 1):
            cell = round(x + (end_x - x) * step / steps), round(y + (end_y - y) * step / steps)
            if self._is_free(cell):
                self._cells[cell] = dot

    # Labels and captions

    def _draw_marker(self, marker: DrawnMapMarker) -> None:
        """Write a marker's label, a row up or down if it would cover another marker's."""
        label, (x, y) = marker.label, self._cell_at(marker.at)
        x = min(x, self.columns - len(label))
        choices = [_run_of_cells((x, row), len(label)) for row in (y, y - 1, y + 1) if 0 <= row < self.rows]
        cells = next(filter(self._marker_cells.isdisjoint, choices), choices[0])
        self._marker_cells.update(cells)
        self._write(label, cells[0], "bold reverse")

    def _draw_token(self, shape: DrawnMapToken) -> None:
        """Write a token's label in the nearest free cells, with a gap between it and its neighbours if it
        can.

        A miniature that has still to act is solid, and the selected one is in brackets.
        """
        token, is_selected = shape
        label, (x, y) = f"[{token.label}]" if is_selected else token.label, self._cell_at(token.at)
        x = max(min(x - is_selected, self.columns - len(label)), 0)
        choices = (_run_of_cells((x + across, y + down), len(label)) for across, down in _NEARBY_OFFSETS)
        free, nearest_free = tee(cells for cells in choices if all(map(self._is_free, cells)))
        cells = next(filter(self._touches_no_text, free), None) or next(
            nearest_free, _run_of_cells((x, y), len(label))
        )
        self.tokens_at |= dict.fromkeys(cells, token)
        is_solid = token.ready or is_selected
        weight = "italic underline" if token.is_marker else "bold reverse" if is_solid else "bold"
        self._write(label, cells[0], f"{weight} {colour_of(token.owner)}" if token.owner else weight)

    def _caption_lines(self, shape: DrawnMapCaption) -> Iterator[tuple[str, Cell, bool]]:
        """Yield each line of a caption, cut to fit, with its first cell and whether it may move aside.

        A zone's caption may not move, since it could then seem to belong to another zone.
        """
        (x, y), subject = self._cell_at(shape.at), shape.subject
        if isinstance(subject, DrawnMapRegion) and (cells := self._cells_in(subject)):
            x, y = (round(sum(along) / len(cells)) for along in zip(*cells, strict=True))
        longest, may_move = max(self.columns // 3 + 1, 10), not isinstance(subject, DrawnMapRegion)
        for down, text in enumerate(shape.caption, -1):
            if not text:
                continue
            text = fitted(text, min(cell_len(text), longest))
            if isinstance(subject, DrawnMapMarker) and not down:
                fits_to_the_right = x + 3 + cell_len(text) <= self.columns
                yield f" {text} ", (x + 1 if fits_to_the_right else x - 2 - cell_len(text), y), may_move
            else:
                yield text, (x - cell_len(text) // 2, y + down), may_move

    def _write_where_free(self, text: str, start: Cell, *, may_move: bool) -> None:
        """Write a line of a caption in the nearest place where it touches no other text, or not at all."""
        x, y, text = start[0] + text.startswith(" "), start[1], text.strip()
        x = max(min(x, self.columns - cell_len(text)), 0)
        for across, down in _NEARBY_OFFSETS if may_move else _NEARBY_OFFSETS[:1]:
            cells = _run_of_cells((x + across, y + down), cell_len(text))
            if cells and all(map(self._is_free, cells)) and self._touches_no_text(cells):
                self._write(text, (x + across, y + down), MUTED)
                return

    # The grid of cells

    def _cell_at(self, point: Point) -> Cell:
        x, y = point[0] / self._width * self.columns, point[1] / self._depth * self.rows
        return max(min(int(x), self.columns - 1), 0), max(min(int(y), self.rows - 1), 0)

    def _is_free(self, cell: Cell) -> bool:
        """Say whether a cell is on the map and has no text in it."""
        return 0 <= cell[0] < self.columns and 0 <= cell[1] < self.rows and cell not in self._text_cells

    def _touches_no_text(self, run: list[Cell]) -> bool:
        """Say whether the cells just before and just after a run of cells have no text in them."""
        (first, y), (last, _) = run[0], run[-1]
        return self._text_cells.isdisjoint(((first - 1, y), (last + 1, y)))

    def _write(self, text: str, start: Cell, style: str) -> None:
        """Write text from a cell onwards, inside the frame. A wide letter leaves its second cell empty."""
        x, y = max(min(start[0], self.columns - cell_len(text)), 0), start[1]
        for letter in filter(cell_len, text):
            cells = _run_of_cells((x, y), cell_len(letter))
            for cell in cells:
                self._erase(cell)
            self._cells |= dict.fromkeys(cells, ("", style)) | {cells[0]: (letter, style)}
            self._text_cells.update(cells)
            x += len(cells)

    def _erase(self, cell: Cell) -> None:
        """Blank a cell, and the other half of any wide letter that it is part of."""
        letter, _ = self._cells.pop(cell, (" ", ""))
        if cell_len(letter) != 1:
            self._cells.pop((cell[0] + 1 if letter else cell[0] - 1, cell[1]), None)

    def _row(self, y: int) -> Content:
        cells = (self._cells.get((x, y), (" ", "")) for x in range(self.columns))
        runs = groupby(cells, key=lambda cell: cell[1])
        return Content().join(self._paint("".join(text for text, _ in run), style) for style, run in runs)


def _run_of_cells(start: Cell, length: int) -> list[Cell]:
    return [(start[0] + across, start[1]) for across in range(length)]
