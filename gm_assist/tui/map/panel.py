"""The widget that shows the battlefield's map, as large as its place on a screen allows, and zooms it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import dist
from typing import TYPE_CHECKING

from textual import events
from textual.message import Message
from textual.worker import WorkType

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Point, TerrainPiece
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker
from gm_assist.reports.map_shapes import (
    DrawnMapCursor,
    DrawnMapToken,
    DrawnReach,
    MapDrawing,
    MiniaturesMapOverlay,
    map_drawing,
)
from gm_assist.tui.map.canvas import MapWindow, TerminalMapCanvas, grid_size
from gm_assist.tui.map.legend import reach_key, short_legend
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import FAINT, StyledLine, styled
from gm_assist.tui.widgets.panel import TextPanel

if TYPE_CHECKING:
    from gm_assist.autoplay.reach import MovementReach

_NARROWEST_COLUMN = 39
_LEAST_HEIGHT_FOR_A_LEGEND, _LEGEND_ROWS = 30, 2
"""A panel of at least this height keeps so many rows for the legend of a table with terrain."""
_POINTS_AT_ONCE, _POINTS_BETWEEN_KEYS = 120, 10
"""How many points of a miniature's reach are worked out while a key waits, and how many in each step of the
background work on a larger number.
"""
_FRAME_SECONDS = 0.02
"""How long the work on a reach waits, so that the screen first answers the key."""
_NEAR_INCHES, _MISLEADING_INCHES = 4, 1.5
"""The map zooms in if a token within the first distance of the selected one has its label further away than
the second.
"""
_AUTOMATIC_ZOOMS = (1, 2, 4)


def width_beside(screen_width: int) -> int:
    """Return the most columns that the map may take as a screen's main panel, leaving a column beside it."""
    return screen_width - max(screen_width // 3, _NARROWEST_COLUMN)


class MapPanel(TextPanel):
    """A panel that shows the battlefield's map with its legend, and reports clicks on the map."""

    @dataclass
    class Clicked(Message):
        """A message that the map was clicked, with the position and any token or terrain there.

        A click on the frame or the legend has no position.
        """

        point: Point | None
        token: MiniatureOrMarker | None
        piece: TerrainPiece | None = None

    _drawn_from: object = None
    _canvas: TerminalMapCanvas | None = None
    _shown: tuple[View, MapDrawing, tuple[int, int], Sequence[StyledLine]] | None = None
    """The view, the drawing, the size, and the lines below the map."""
    _zooms: tuple[int, ...] = ()
    """The zoom that the user has chosen, and those that come after it. With none, the panel chooses."""
    _followed: Point | None = None
    _centre: Point | None = None

    @property
    def zoom(self) -> int:
        """How many times larger the map is drawn than if it showed the whole battlefield."""
        return self._canvas.zoom if self._canvas else 1

    @property
    def cell_size(self) -> tuple[float, float]:
        """The inches of battlefield that one character covers, across and down."""
        return self._canvas.cell_size if self._canvas else (1, 1)

    def show_map(
        self,
        view: View,
        plan: BattlefieldMap,
        size: tuple[int, int],
        scene: MiniaturesMapOverlay | None = None,
        notes: Sequence[StyledLine] = (),
    ) -> int:
        """Show a map within `size`, which is columns and rows, and return the columns that the map takes.

        Any rows to spare show the legend and the notes. A zoomed map follows the miniature in hand.
        """
        width, height = size
        keeps_rows = scene and scene.terrain and height >= _LEAST_HEIGHT_FOR_A_LEGEND
        size = width, height - _LEGEND_ROWS if keeps_rows else height
        drawing = map_drawing(plan, scene)
        columns, rows = grid_size(drawing.ground.edges, *size)
        texts = dict.fromkeys(feature.text for feature in plan.features if feature.text)
        features = [StyledLine(styled(text, FAINT), styled(" • ", FAINT)) for text in texts]
        legend = short_legend(scene, columns + 2) if scene else []
        below, spare_rows = [], height - rows - 2
        for extra in (*notes, *legend, *features):
            if (spare_rows := spare_rows - len(extra.rows(columns + 2))) >= 0:
                below.append(extra)
        if scene and not scene.highlight.cursor:
            self._followed = None  # so that the map comes back from wherever the cursor has taken it
        self.follow(_point_of_interest(scene) if scene else None)
        return self.show_drawing(view, drawing, size, below)

    def show_drawing(
        self,
        view: View,
        drawing: MapDrawing,
        size: tuple[int, int],
        below: Sequence[StyledLine] = (),
    ) -> int:
        """Show a map's shapes with some lines below them, and return the columns that the map takes.

        The map is redrawn only if it has changed. A crowded one is zoomed unless the user has chosen a zoom.
        """
        self._shown = view, drawing, size, below
        wanted = drawing.ground.edges, drawing.shapes, size, below, self._zooms, self._followed
        if wanted != self._drawn_from:
            self._drawn_from = wanted
            self._draw()
        return grid_size(drawing.ground.edges, *size)[0] + 2

    def follow(self, point: Point | None) -> None:
        """Centre a zoomed map on a point when it is next shown, unless it follows that point already."""
        if point and point != self._followed:
            self._followed = self._centre = point

    def pan(self, across: int, down: int) -> None:
        """Shift a zoomed map by so many quarters of its frame, to the east and to the south."""
        if canvas := self._canvas:
            (x, y), (column, row) = canvas.centre, canvas.cell_size
            self._centre = x + across * column * canvas.columns / 4, y + down * row * canvas.rows / 4
            self._draw()

    def next_zoom(self) -> None:
        """Go on to the next zoom. After the last, the panel chooses for itself again."""
        self._zooms = self._zooms[1:] if self._zooms else (2, 4, 1) if self.zoom == 1 else (1, 2, 4)
        shapes = self._shown[1].shapes if self._shown else ()
        has_selection = any(isinstance(shape, DrawnMapToken) and shape.is_selected for shape in shapes)
        if self._zooms == (1,) and not has_selection:  # the panel would choose the whole table anyway
            self._zooms = ()
        self._draw()

    def _draw(self) -> None:
        """Draw the map. If much of a miniature's reach is not known yet, it is drawn again once that is."""
        if self._shown is None:
            return
        view, drawing, size, below = self._shown
        zoom = self._zooms[0] if self._zooms else _zoom_for_true_labels(drawing, size)
        window = MapWindow(zoom, self._centre or drawing.ground.edges.middle)
        self._canvas = canvas = TerminalMapCanvas(drawing, *size, PlayerNameHighlighter(view), window)
        footnote, reach = "", next((one.reach for one in drawing.shapes if isinstance(one, DrawnReach)), None)
        if zoom > 1:
            self._centre = canvas.centre
        self.workers.cancel_group(self, "reach")
        if reach:
            if len(unknown := reach.unknown(canvas.points().values())) > _POINTS_AT_ONCE:
                work: WorkType[None] = partial(self._draw_with_reach, reach, unknown)
                self.run_worker(work, name="in_background", group="reach")
            else:
                reach.work_out(unknown)
            footnote = reach_key(reach.known.values())
        self.show([*canvas.lines(footnote), *below])
        self.styles.width = canvas.columns + 2

    async def _draw_with_reach(self, reach: "MovementReach", points: Sequence[Point]) -> None:
        """Work out a reach a few points at a time, between keys, and then draw the map again."""
        await asyncio.sleep(_FRAME_SECONDS)
        for first in range(0, len(points), _POINTS_BETWEEN_KEYS):
            reach.work_out(points[first : first + _POINTS_BETWEEN_KEYS])
            await asyncio.sleep(0)
        self._draw()

    def on_click(self, event: events.Click) -> None:
        canvas, (x, y) = self._canvas, (event.x - 1, event.y - 1)
        if canvas and 0 <= x < canvas.columns and 0 <= y < canvas.rows:
            token, piece = canvas.tokens_at.get((x, y)), canvas.terrain_at.get((x, y))
            self.post_message(self.Clicked(canvas.point_at((x, y)), token, piece))
        else:
            self.post_message(self.Clicked(None, None))


def _point_of_interest(scene: MiniaturesMapOverlay) -> Point | None:
    """Return the position of the selected token, or else of one that has just moved, or else None."""
    selected = [token for token in scene.tokens if token.id == scene.highlight.selected]
    moved = [token for token in scene.tokens if scene.earlier_positions.get(token.id, token.at) != token.at]
    return next((token.at for token in selected + moved), None)


def _zoom_for_true_labels(drawing: MapDrawing, size: tuple[int, int]) -> int:
    """Return the least zoom at which the labels round the selected token are close to their true places."""
    tokens = (shape for shape in drawing.shapes if isinstance(shape, DrawnMapToken))
    if (at := next((token.at for token, is_selected in tokens if is_selected), None)) is None:
        return 1
    # A cursor would pull the frame after it, and so change the zoom while a person points.
    drawing = drawing._replace(shapes=[one for one in drawing.shapes if not isinstance(one, DrawnMapCursor)])
    for zoom in _AUTOMATIC_ZOOMS[:-1]:
        canvas = TerminalMapCanvas(drawing, *size, PlayerNameHighlighter(), MapWindow(zoom, at))
        near = (error for token, error in canvas.label_errors().items() if dist(token.at, at) <= _NEAR_INCHES)
        if max(near, default=0) <= _MISLEADING_INCHES:
            return zoom
    return _AUTOMATIC_ZOOMS[-1]
