"""The widget that shows the battlefield's map, as large as its place on a screen allows."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Point
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker
from gm_assist.reports.map_shapes import MiniaturesMapOverlay, map_drawing
from gm_assist.tui.map.canvas import TerminalMapCanvas
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import FAINT, StyledLine, styled
from gm_assist.tui.widgets.panel import TextPanel

_NARROWEST_COLUMN = 39
_TOKEN_LEGEND = "Solid: still to act. Underlined: a marker."


def width_beside(screen_width: int) -> int:
    """Return the most columns that the map may take as a screen's main panel, leaving a column beside it."""
    return screen_width - max(screen_width // 3, _NARROWEST_COLUMN)


class MapPanel(TextPanel):
    """A panel that shows the battlefield's map with its legend, and reports clicks on the map."""

    @dataclass
    class Clicked(Message):
        """A message that the map was clicked, with the position and any miniature or marker there.

        A click on the frame or the legend has no position.
        """

        point: Point | None
        token: MiniatureOrMarker | None

    _drawn_from: object = None
    _canvas: TerminalMapCanvas | None = None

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

        Any rows to spare show the notes and then the legend. The map is redrawn only if it has changed.
        """
        if (wanted := (plan, size, scene, notes)) != self._drawn_from or self._canvas is None:
            self._drawn_from = wanted
            texts = [*dict.fromkeys(feature.text for feature in plan.features if feature.text)]
            texts = [_TOKEN_LEGEND, *texts] if scene else texts
            self._canvas = TerminalMapCanvas(map_drawing(plan, scene), *size, PlayerNameHighlighter(view))
            lines, width = self._canvas.lines(), self._canvas.columns + 2
            spare_rows = size[1] - len(lines)
            for extra in (*notes, *(StyledLine(styled(text, FAINT), styled(" • ", FAINT)) for text in texts)):
                if (spare_rows := spare_rows - len(extra.rows(width))) >= 0:
                    lines.append(extra)
            self.show(lines)
            self.styles.width = width
        return self._canvas.columns + 2

    def on_click(self, event: events.Click) -> None:
        canvas, (x, y) = self._canvas, (event.x - 1, event.y - 1)
        if canvas and 0 <= x < canvas.columns and 0 <= y < canvas.rows:
            self.post_message(self.Clicked(canvas.point_at((x, y)), canvas.tokens_at.get((x, y))))
        else:
            self.post_message(self.Clicked(None, None))
