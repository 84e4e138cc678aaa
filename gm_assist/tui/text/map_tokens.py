"""Draws miniatures and markers on the map, with what the one in hand can reach and where it is sent."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import dist
from typing import NamedTuple

from rich.cells import cell_len

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Feature, Point
from gm_assist.mechanics.miniatures.view import TabletopView, Token
from gm_assist.scenario.field_store import PieceId
from gm_assist.tui.text.map_drawing import Canvas, Cell
from gm_assist.tui.text.paint import Painter, colour_of
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG

_NEARBY = sorted(
    ((x, y) for x in range(-9, 10) for y in range(-4, 5)), key=lambda step: step[0] ** 2 + 4 * step[1] ** 2
)
"""Where a label may stand aside for another, the nearest first."""


class Highlight(NamedTuple):
    """What is marked on the map."""

    chosen: PieceId | None = None
    actions: int = 0
    pace: int = 0
    """A ring shows how far that miniature can walk for each of its actions."""
    goal: Point | None = None
    """Where it is sent."""
    cursor: Point | None = None


class Scene(NamedTuple):
    """All that a modelled table adds to the map."""

    tokens: Sequence[Token]
    earlier: Mapping[PieceId, Point]
    """Where things stood a moment ago."""
    highlight: Highlight = Highlight()


class TokenCanvas(Canvas):
    """A miniature that has still to act is solid, and the one in hand is in brackets."""

    def __init__(self, plan: BattlefieldMap, width: int, height: int, paint: Painter, scene: Scene) -> None:
        super().__init__(plan, width, height, paint)
        self._scene = scene
        self.tokens_at: dict[Cell, Token] = {}

    def _label(self, markers: Sequence[tuple[str, Feature, Point]]) -> None:
        """Captions come last, and make way."""
        for label, _, point in markers:
            self._marker(label, point)
        tokens, earlier, (chosen, actions, pace, goal, cursor) = self._scene
        own = next((token for token in tokens if token.id == chosen), None)
        if own and own.owner:
            for walks in range(1, actions + 1):
                sign = ("▪", colour_of(own.owner)) if walks == actions else ("·", FAINT)
                self._rim(own.at, walks * pace, sign)
        for token in tokens:
            if earlier.get(token.id, token.at) != token.at:
                self._path(earlier[token.id], token.at, "∙", colour_of(token.owner) if token.owner else FAINT)
        if own and (to := cursor or goal):
            self._path(own.at, to, "●", STRONG)
        for token in sorted(tokens, key=lambda token: (token is not own, not token.is_marker)):
            self._token(token, chosen=token is own)
        if cursor:
            x, y = self._cell(cursor)
            self._write("+", x, y, "bold reverse")
        for feature in self.plan.features:
            for text, cell in self._captions(feature):
                self._caption(
                    text.strip(), (cell[0] + text.startswith(" "), cell[1]), may_move=feature.shape != "zone"
                )

    def _caption(self, text: str, cell: Cell, *, may_move: bool) -> None:
        x, y = max(min(cell[0], self.columns - cell_len(text)), 0), cell[1]
        for across, down in _NEARBY if may_move else _NEARBY[:1]:
            cells = [(x + across + n, y + down) for n in range(cell_len(text))]
            beside = ((cells[0][0] - 1, y + down), (cells[-1][0] + 1, y + down))
            if all(map(self._is_free, cells)) and all(map(self._is_ground, beside)):
                return self._write(text, *cells[0], MUTED)
        return None

    def _rim(self, centre: Point, inches: float, sign: tuple[str, str]) -> None:
        """The outermost cells that are within so far."""
        for (x, y), point in self._points():
            around = (self.point_at(cell) for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
            if (
                dist(point, centre) <= inches
                and self._is_ground((x, y))
                and any(dist(one, centre) > inches for one in around)
            ):
                self._cells[x, y] = sign

    def _path(self, start: Point, end: Point, sign: str, style: str) -> None:
        (x, y), (to_x, to_y) = self._cell(start), self._cell(end)
        steps = max(abs(to_x - x) // 2, abs(to_y - y), 1)
        for step in range(steps + 1):
            cell = round(x + (to_x - x) * step / steps), round(y + (to_y - y) * step / steps)
            if self._is_ground(cell):
                self._cells[cell] = (sign, style)

    def _is_ground(self, cell: Cell) -> bool:
        return cell not in self._written

    def _token(self, token: Token, *, chosen: bool) -> None:
        label, (x, y) = f"[{token.label}]" if chosen else token.label, self._cell(token.at)
        x = max(min(x - chosen, self.columns - len(label)), 0)
        places = ([(x + across + n, y + down) for n in range(len(label))] for across, down in _NEARBY)
        cells = next((one for one in places if all(map(self._is_free, one))), None)
        cells = cells or [(x + n, y) for n in range(len(label))]
        self.tokens_at |= dict.fromkeys(cells, token)
        colour = colour_of(token.owner) if token.owner else ""
        weight = (
            "italic underline" if token.is_marker else "bold reverse" if token.ready or chosen else "bold"
        )
        self._write(label, *cells[0], f"{weight} {colour}".strip())

    def _is_free(self, cell: Cell) -> bool:
        x, y = cell
        on_the_map = 0 <= x < self.columns and 0 <= y < self.lines
        return on_the_map and cell not in self._written


def scene_of(game: Game, since: int, highlight: Highlight) -> Scene | None:
    """With the ways that things have gone since that serial number. None where no table is deployed."""
    table = TabletopView(View(game, TABLE))
    if not table.is_deployed():
        return None
    steps = bisect_right(game.done, since, key=lambda past: past.serial)
    before = TabletopView(View(game.after_steps(steps), TABLE)).tokens()
    return Scene(table.tokens(), {token.id: token.at for token in before}, highlight)
