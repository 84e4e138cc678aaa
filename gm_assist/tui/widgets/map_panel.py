"""The battlefield, as large as its place on a screen allows."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Point
from gm_assist.mechanics.miniatures.view import TabletopView, Token
from gm_assist.tui.text.map_drawing import Canvas
from gm_assist.tui.text.map_tokens import Scene, TokenCanvas
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import FAINT, Line, styled
from gm_assist.tui.widgets.panel import Panel

_NARROWEST_COLUMN = 39
_KEY = "Solid: still to act. Underlined: a marker."


def width_beside(screen: int) -> int:
    """The most that a map takes as the main panel, with a column beside it."""
    return screen - max(screen // 3, _NARROWEST_COLUMN)


class MapPanel(Panel):
    """It draws the map again only when that has changed."""

    @dataclass
    class Clicked(Message):
        """The map was clicked. Without a point, it was its frame or its legend."""

        point: Point | None
        token: Token | None

    _drawn: object = None
    _canvas: Canvas | None = None

    @property
    def cell_size(self) -> Point:
        """In inches, across and down."""
        canvas = self._canvas
        return (canvas.plan.width / canvas.columns, canvas.plan.depth / canvas.lines) if canvas else (1, 1)

    def show_map(
        self,
        view: View,
        plan: BattlefieldMap,
        size: tuple[int, int],
        scene: Scene | None = None,
        notes: Sequence[Line] = (),
    ) -> int:
        """Gives the width that it takes. Any rows to spare are for the notes, and then the legend."""
        if (wanted := (plan, size, scene, notes)) != self._drawn or self._canvas is None:
            self._drawn = wanted
            texts = [*dict.fromkeys(feature.text for feature in plan.features if feature.text)]
            if scene:
                signs = TabletopView(view).signs()
                plan = plan._replace(features=tuple(one for one in plan.features if one.letter not in signs))
                self._canvas, texts = TokenCanvas(plan, *size, Painter(view), scene), [_KEY, *texts]
            else:
                self._canvas = Canvas(plan, *size, Painter(view))
            lines, width = self._canvas.draw(), self._canvas.columns + 2
            spare = size[1] - len(lines)
            for one in (*notes, *(Line(styled(text, FAINT), styled(" • ", FAINT)) for text in texts)):
                if (spare := spare - len(one.rows(width))) >= 0:
                    lines.append(one)
            self.show(lines)
            self.styles.width = width
        return self._canvas.columns + 2

    def on_click(self, event: events.Click) -> None:
        canvas, (x, y) = self._canvas, (event.x - 1, event.y - 1)
        if canvas and 0 <= x < canvas.columns and 0 <= y < canvas.lines:
            token = canvas.tokens_at.get((x, y)) if isinstance(canvas, TokenCanvas) else None
            self.post_message(self.Clicked(canvas.point_at((x, y)), token))
        else:
            self.post_message(self.Clicked(None, None))
