"""The whole map, with the measurements to set it up by, each marker's limits, and a suggested layout."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll

from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap, Feature
from gm_assist.mechanics.battlefield.layout import Layout, suggest_layout
from gm_assist.mechanics.battlefield.legend import position, terms
from gm_assist.tui.page import Page, back
from gm_assist.tui.text.map_drawing import SIGNS, Canvas, labelled, sign_of
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, Line, line, spaced, styled
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.panel import Panel, retitle


class MapScreen(Page):
    """The drawing, and beside it a legend."""

    BINDINGS: ClassVar = [
        Binding("s", "suggest", "Suggest a layout"),
        Binding("tab", "next_limits", "Next marker's limits", key_display="Tab"),
        back(),
        Binding("M,q", "close", show=False),
    ]

    def __init__(self, view: View, plan: BattlefieldMap) -> None:
        super().__init__()
        self._heading, self._plan, self._paint = f"{view.book.scenario.title} · Map", plan, Painter(view)
        self._header, self._drawing, self._legend = HeaderBar(), Panel(id="map"), Panel()
        self._alike: dict[str, list[Feature]] = {}
        for feature in sorted(plan.features, key=lambda feature: feature.shape != "placed"):
            self._alike.setdefault(feature.text, []).append(feature)
        self._to_place = [alike for alike in self._alike.values() if alike[0].shape == "placed"]
        self._shaded, self._suggestions = 0, 0
        self._suggested: Layout | None = None

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            yield self._drawing
            with VerticalScroll(id="legend", classes="box") as legend:
                retitle(legend, "Measurements")
                yield self._legend

    def showing(self) -> object:
        return self._shaded, self._suggested

    def draw(self) -> None:
        width, height = self.app.size
        canvas = Canvas(self._plan, width * 11 // 20, height - 2, self._paint)
        shaded = self._to_place[self._shaded] if self._to_place and not self._suggested else []
        self._header.title, self._header.mode = self._heading, self.host.mode
        self._drawing.styles.width = canvas.columns + 2
        self._drawing.show(canvas.draw(self._suggested, shaded))
        places = [
            Line(styled(position(self._plan, point)), styled(f"{label:<3} ", STRONG))
            for label, _, point in labelled(self._suggested or [])
        ]
        entries = [
            one for text, alike in self._alike.items() if text for one in self._entry(alike, alike is shaded)
        ]
        note = line("W, N, E and S are inches from that edge to a base's centre.", MUTED)
        self._legend.show(
            spaced([[line("A legal layout", STRONG), *places] if places else [], entries, [note]])
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (
            bool(self._to_place)
            if action in ("suggest", "next_limits")
            else super().check_action(action, parameters)
        )

    def action_suggest(self) -> None:
        self._suggestions += 1
        self.host.in_background(partial(suggest_layout, self._plan, self._suggestions), self._lay_out)

    def action_next_limits(self) -> None:
        self._shaded = (self._shaded + (0 if self._suggested else 1)) % len(self._to_place)
        self._suggested = None

    def _lay_out(self, layout: Layout | None) -> None:
        if not layout:
            raise Illegal("No layout was found within these limits. Another try may find one.")
        self._suggested = layout

    def _entry(self, alike: Sequence[Feature], shaded: bool) -> list[Line]:
        first, margin = alike[0], styled(f"{SIGNS['allowed']} " if shaded else "  ", MUTED)
        sign = styled(sign_of(first), "bold reverse" if first.sign else MUTED).pad_right(1)
        return [
            Line(self._paint(first.text), sign),
            *(Line(styled(text, STRONG), margin) for text in terms(self._plan, alike)),
        ]
