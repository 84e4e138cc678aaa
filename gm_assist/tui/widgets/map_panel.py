"""The battlefield, as large as its place on a screen allows."""

from textual.message import Message

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.tui.text.map_drawing import Canvas
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import FAINT, Line, styled
from gm_assist.tui.widgets.panel import Panel


class MapPanel(Panel):
    """It draws the map again only when that has changed."""

    class Clicked(Message):
        """The map was clicked."""

    _drawn: object = None

    def show_map(self, view: View, plan: BattlefieldMap, width: int, height: int) -> int:
        """Gives the width that it takes."""
        canvas = Canvas(plan, width, height, Painter(view))
        if (wanted := (plan, width, height)) != self._drawn:
            self._drawn = wanted
            texts = dict.fromkeys(feature.text for feature in plan.features if feature.text)
            legend = [Line(styled(text, FAINT), styled(" • ", FAINT)) for text in texts]
            self.show([*canvas.draw(), *legend[: max(height - canvas.lines - 2, 0) // 2]])
            self.styles.width = canvas.columns + 2
        return canvas.columns + 2

    def on_click(self) -> None:
        self.post_message(self.Clicked())
