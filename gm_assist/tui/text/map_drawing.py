"""Draws the battlefield to scale. A cell is twice as high as it is wide, and no shape needs colour."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import cos, sin, tau
from typing import TypeAlias

from rich.cells import cell_len
from textual.content import Content

from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Feature, Point
from gm_assist.mechanics.battlefield.layout import Layout, open_to
from gm_assist.mechanics.battlefield.legend import inches
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import FAINT, MUTED, Line, fitted, styled

SIGNS = {"zone": "░", "line": "╌", "quarters": "╎", "ring": "•", "small ring": "∘", "allowed": "▒"}
_SMALL_RING = 3

Cell: TypeAlias = tuple[int, int]


def sign_of(feature: Feature) -> str:
    thin = feature.shape == "zone" and not feature.area.depth
    small = feature.shape == "ring" and feature.radius <= _SMALL_RING
    return feature.sign or SIGNS["line" if thin else "small ring" if small else feature.shape]


def labelled(layout: Layout) -> Iterator[tuple[str, Feature, Point]]:
    """Markers with one sign are numbered."""
    totals, seen = Counter(feature.sign for feature, _ in layout), Counter[str]()
    for feature, point in layout:
        seen[feature.sign] += 1
        yield feature.sign + (str(seen[feature.sign]) if totals[feature.sign] > 1 else ""), feature, point


class Canvas:
    """A grid of cells that one map is drawn on."""

    def __init__(self, plan: BattlefieldMap, width: int, height: int, paint: Painter) -> None:
        """As large as fits, frame included. Odd sides give the centre a cell of its own."""
        scale = min((width - 2) / plan.width, 2 * (height - 2) / plan.depth)
        self.plan, self._paint = plan, paint
        self.columns = max((int(plan.width * scale + 0.01) - 1) | 1, 3)
        self.lines = max((int(plan.depth * scale / 2 + 0.01) - 1) | 1, 3)
        self._cells: dict[Cell, tuple[str, str]] = {}
        self._signs: set[Cell] = set()
        self._written: set[Cell] = set()

    def draw(self, layout: Layout | None = None, limits_of: Sequence[Feature] = ()) -> list[Line]:
        features = self.plan.features
        for feature in (one for one in features if one.shape == "zone"):
            self._zone(feature)
        if any(feature.shape == "quarters" for feature in features):
            self._quarters()
        for feature in limits_of:
            self._shade(feature)
        for feature in (one for one in features if one.shape == "ring"):
            self._ring(feature)
        fixed = [(one.sign, one, one.area.middle) for one in features if one.shape == "marker"]
        self._label([*fixed, *labelled(layout or [])])
        return self._framed()

    def _label(self, markers: Sequence[tuple[str, Feature, Point]]) -> None:
        for feature in self.plan.features:
            for text, (x, y) in self._captions(feature):
                self._write(text, x, y, "")
        for label, _, point in markers:
            self._marker(label, point)

    def point_at(self, cell: Cell) -> Point:
        return (cell[0] + 0.5) * self.plan.width / self.columns, (
            cell[1] + 0.5
        ) * self.plan.depth / self.lines

    def _framed(self) -> list[Line]:
        top = f" N · {inches(self.plan.width)} × {inches(self.plan.depth)} "[: self.columns]
        side = styled("│", FAINT)
        return [
            Line(lead=styled(f"╭{top.center(self.columns, '─')}╮", FAINT)),
            *(Line(lead=side + self._row(y) + side) for y in range(self.lines)),
            Line(lead=styled(f"╰{'─' * self.columns}╯", FAINT)),
        ]

    def _row(self, y: int) -> Content:
        cells = (self._cells.get((x, y), (" ", "")) for x in range(self.columns))
        runs = groupby(cells, key=lambda cell: cell[1])
        return Content().join(self._paint("".join(text for text, _ in run), style) for style, run in runs)

    def _cell(self, point: Point) -> Cell:
        x, y = point[0] / self.plan.width * self.columns, point[1] / self.plan.depth * self.lines
        return max(min(int(x), self.columns - 1), 0), max(min(int(y), self.lines - 1), 0)

    def _points(self) -> Iterator[tuple[Cell, Point]]:
        cells = ((x, y) for y in range(self.lines) for x in range(self.columns))
        return ((cell, self.point_at(cell)) for cell in cells)

    def _covered(self, zone: Feature) -> list[Cell]:
        area = zone.area
        if not area.depth:
            (start, y), (end, _) = self._cell((area.x, area.y)), self._cell((area.x + area.width, area.y))
            return [(x, y) for x in range(start, end + 1)]
        return [cell for cell, point in self._points() if area.margin(point) > 0.01 and zone.allows(point)]

    def _zone(self, zone: Feature) -> None:
        self._cells |= dict.fromkeys(self._covered(zone), (sign_of(zone), "$edge"))

    def _quarters(self) -> None:
        middle, level = self.columns // 2, self.lines // 2
        self._cells |= {(x, level): (SIGNS["line"], FAINT) for x in range(self.columns)}
        self._cells |= {(middle, y): (SIGNS["quarters"], FAINT) for y in range(self.lines)}

    def _shade(self, marker: Feature) -> None:
        allowed = open_to(self.plan, marker)
        self._cells |= {cell: (SIGNS["allowed"], MUTED) for cell, point in self._points() if allowed(point)}

    def _ring(self, ring: Feature) -> None:
        (x, y), steps = ring.area.middle, 4 * max(int(ring.radius * self.columns / self.plan.width), 2)
        for angle in (tau * step / steps for step in range(steps)):
            self._cells[self._cell((x + ring.radius * cos(angle), y + ring.radius * sin(angle)))] = (
                sign_of(ring),
                MUTED,
            )

    def _captions(self, feature: Feature) -> Iterator[tuple[str, Cell]]:
        (x, y), caption, room = (
            self._cell(feature.area.middle),
            feature.caption,
            max(self.columns // 3 + 1, 10),
        )
        if feature.shape == "zone" and any(caption) and (cells := self._covered(feature)):
            x, y = (round(sum(along) / len(cells)) for along in zip(*cells, strict=True))
        for down, text in enumerate(caption, -1):
            if text:
                text = fitted(text, min(cell_len(text), room))
                after = feature.shape == "marker" and not down
                start = x + 2 if x + 3 + cell_len(text) <= self.columns else x - 1 - cell_len(text)
                across = start - 1 if after else x - cell_len(text) // 2
                yield f" {text} " if after else text, (across, y + down)

    def _marker(self, label: str, point: Point) -> None:
        """One that would cover another's label is drawn a line away."""
        x, y = self._cell(point)
        x = min(x, self.columns - len(label))
        lines = [at for at in (y, y - 1, y + 1) if 0 <= at < self.lines]
        y = next((at for at in lines if self._signs.isdisjoint((x + n, at) for n in range(len(label)))), y)
        self._signs.update((x + n, y) for n in range(len(label)))
        self._write(label, x, y, "bold reverse")

    def _write(self, text: str, x: int, y: int, style: str) -> None:
        """A wide letter takes two cells, the second of them empty."""
        x = max(min(x, self.columns - cell_len(text)), 0)
        for letter in (letter for letter in text if cell_len(letter)):
            for cell in range(x, x + cell_len(letter)):
                self._clear(cell, y)
            self._cells |= {(x + 1, y): ("", style)} if cell_len(letter) == 2 else {}
            self._cells[x, y] = (letter, style)
            self._written.update((x + n, y) for n in range(cell_len(letter)))
            x += cell_len(letter)

    def _clear(self, x: int, y: int) -> None:
        text, _ = self._cells.pop((x, y), (" ", ""))
        if cell_len(text) != 1:
            self._cells.pop((x + 1 if text else x - 1, y), None)
