"""The screen with the full map: its legend, the measurements for a real table and a suggested layout."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll

from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.layout import MarkerLayout, suggest_layout
from gm_assist.mechanics.battlefield.legend import MapLegendEntry, describe_position, legend_entries
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.reports.map_shapes import map_drawing, overlay_of_terrain, overlay_of_view, suggested_markers
from gm_assist.tui.map.canvas import ALLOWED_SYMBOL, legend_symbol
from gm_assist.tui.map.legend import roster_lines, terrain_lines
from gm_assist.tui.map.panel import MapPanel
from gm_assist.tui.page import BasePage, back
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import MUTED, STRONG, StyledLine, line, spaced, styled
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel, retitle


class MapScreen(BasePage):
    """A screen that shows the map beside its legend and measurements, and suggests where to place markers.

    Once the miniatures are in play it shows and lists them, and the markers are no longer to be placed.
    """

    BINDINGS: ClassVar = [
        Binding("s", "suggest", "Suggest a layout"),
        Binding("tab", "next_limits", "Next marker's limits", key_display="Tab"),
        Binding("z", "zoom", "Zoom"),
        Binding("left", "pan(-1, 0)", "Pan", key_display="←↑↓→", priority=True),
        Binding("right", "pan(1, 0)", show=False, priority=True),
        Binding("up", "pan(0, -1)", show=False, priority=True),
        Binding("down", "pan(0, 1)", show=False, priority=True),
        back(),
        Binding("M,q", "close", show=False),
    ]

    def __init__(self, view: View, plan: BattlefieldMap) -> None:
        super().__init__()
        self._heading, self._plan, self._paint = (
            f"{view.book.scenario.title} · Map",
            plan,
            PlayerNameHighlighter(view),
        )
        self._header, self._drawing, self._legend = HeaderBar(), MapPanel(id="map"), TextPanel()
        self._view, self._scene = view, overlay_of_view(view)
        if self._scene and not view.turn and MiniaturesView(view).mode() != "screen":
            self._scene = overlay_of_terrain(self._scene.ground)
        self._tokens = self._scene.tokens if self._scene else ()
        placed_first = sorted(plan.features, key=lambda feature: feature.shape != "placed")
        self._entries = legend_entries(plan, placed_first)
        self._to_place = [
            entry for entry in self._entries if entry.features[0].shape == "placed" and not self._tokens
        ]
        self._shaded = 0
        """The index, among the entries to place, of the entry whose legal positions are shaded."""
        self._suggestions = 0
        self._suggested: MarkerLayout | None = None

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            yield self._drawing
            with VerticalScroll(id="legend", classes="box") as legend:
                retitle(legend, "Legend" if self._tokens else "Measurements")
                yield self._legend

    def redraw_key(self) -> object:
        return self._shaded, self._suggested

    def draw(self) -> None:
        width, height = self.app.size
        shaded = self._to_place[self._shaded] if self._to_place and not self._suggested else None
        drawing = map_drawing(
            self._plan, self._scene, layout=self._suggested, show_limits_of=shaded.features if shaded else ()
        )
        self._header.title, self._header.mode = self._heading, self.host.mode
        self._drawing.show_drawing(self._view, drawing, (width * 11 // 20, height - 2))
        places = [
            StyledLine(
                styled(describe_position(self._plan, marker.at)), styled(f"{marker.label:<3} ", STRONG)
            )
            for marker in suggested_markers(self._suggested or [])
        ]
        entries = [
            row for entry in self._entries if entry.text for row in self._entry_lines(entry, entry is shaded)
        ]
        note = line("W, N, E and S are inches from that edge to a base's centre.", MUTED)
        layout = [line("A legal layout", STRONG), *places] if places else []
        terrain = terrain_lines(self._scene.terrain) if self._scene else []
        self._legend.show(spaced([layout, terrain, roster_lines(self._view, self._tokens), entries, [note]]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "pan":  # otherwise the arrows scroll the legend
            return self._drawing.zoom > 1
        return (
            bool(self._to_place)
            if action in ("suggest", "next_limits")
            else super().check_action(action, parameters)
        )

    def action_zoom(self) -> None:
        self._drawing.next_zoom()
        self.refresh_bindings()

    def action_pan(self, across: int, down: int) -> None:
        self._drawing.pan(across, down)

    def on_map_panel_clicked(self, event: MapPanel.Clicked) -> None:
        """Go on to the next zoom, round the point that was clicked."""
        if event.point:
            self._drawing.follow(event.point)
            self.action_zoom()

    def action_suggest(self) -> None:
        """Look for another legal layout of the markers, in the background."""
        self._suggestions += 1
        ground = self._scene.ground if self._scene else None
        self.host.in_background(
            partial(suggest_layout, self._plan, self._suggestions, ground), self._show_layout
        )

    def action_next_limits(self) -> None:
        """Shade where the next kind of marker may be placed, hiding any suggested layout."""
        self._shaded = (self._shaded + (0 if self._suggested else 1)) % len(self._to_place)
        self._suggested = None

    def _show_layout(self, layout: MarkerLayout | None) -> None:
        if not layout:
            raise IllegalCommand("No layout was found within these limits. Another try may find one.")
        self._suggested = layout

    def _entry_lines(self, entry: MapLegendEntry, is_shaded: bool) -> list[StyledLine]:
        feature, margin = entry.features[0], styled(f"{ALLOWED_SYMBOL} " if is_shaded else "  ", MUTED)
        symbol = styled(legend_symbol(feature), "bold reverse" if feature.sign else MUTED).pad_right(1)
        return [
            StyledLine(self._paint(entry.text), symbol),
            *(StyledLine(styled(text, STRONG), margin) for text in entry.measurements),
        ]
