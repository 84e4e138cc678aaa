"""The game screen of the table and the referee: whose go it is, what happens now, which key does it."""

from functools import partial

from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.session.pins import has_pin
from gm_assist.tui.board import Board
from gm_assist.tui.clock_face import clock_rows, clock_title
from gm_assist.tui.map_drawing import Canvas
from gm_assist.tui.offers import Offer
from gm_assist.tui.page import Key
from gm_assist.tui.panels import (
    now_rows,
    phase_tracks,
    phone_rows,
    reminder_rows,
    standing_rows,
    title_of,
)
from gm_assist.tui.pins import PinPage
from gm_assist.tui.rows import Part, Row, paragraphs
from gm_assist.tui.sitting import Sitting
from gm_assist.tui.table_menu import TableMenu
from gm_assist.tui.widgets import Panel

_ROOMY = 34
"""With fewer lines than this, the map has the side of the screen to itself."""
_LEAST_MAP = 9


class TablePage(Board):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting)
        self.clock, self.standing = (
            Panel("", id="clock"),
            Panel(sitting.view.notes.panel_title(), id="standing"),
        )
        self.map = Panel("", id="map")

    def side(self) -> list[Panel]:
        return [self.clock, self.players, self.map, self.standing, self.remember]

    def draw(self) -> None:
        view = self.sitting.view
        self.banner.show(title_of(view), phase_tracks(view), self.gm.mode)
        self.now.show(
            paragraphs(
                [
                    now_rows(view) + phone_rows(view, self.sitting.menu),
                    *map(self.offer_rows, TableMenu(self).groups()),
                ]
            )
        )
        self.draw_players_and_log()
        self.draw_clock()
        mapped = MapView(view).is_on_screen()
        beside = not mapped or self.gm.window[1] >= _ROOMY
        self.standing.show_or_hide(standing_rows(view) if beside else [])
        self.remember.show_or_hide(reminder_rows(view) if beside else [])
        self.map.show_or_hide(self._map_rows(view) if mapped else [])

    def _map_rows(self, view: View) -> list[Row]:
        """The map has the room that the other panels leave, and a click on it opens the whole."""
        others = [panel for panel in self.side() if panel.display and panel is not self.map]
        room = self.gm.window[1] - 2 - sum(len(panel.body.lines(self.side_width)) + 2 for panel in others)
        if (plan := MapView(view).battlefield()) is None:
            return []
        canvas = Canvas(plan, self.side_width + 4, max(room, _LEAST_MAP))
        margin: Part = (" " * ((self.side_width + 2 - canvas.columns) // 2), "")
        return [Row(lead=(margin, *row.lead), key="M") for row in canvas.rows()]

    def draw_clock(self) -> None:
        reading = self.gm.clock and self.gm.clock.read()
        view = self.sitting.view
        height = 0 if MapView(view).is_on_screen() else self.gm.window[1] // 4
        self.clock.show_or_hide(clock_rows(reading, self.side_width, height) if reading else [])
        if reading:
            self.clock.retitle(
                clock_title(reading), f"t {'Pause' if reading.running else 'Start'} · T Restart"
            )

    def bar(self) -> list[Key]:
        return [*self.table_keys(), Key("q", "Quit", self.gm.leave), Key("n", None, self.sitting.next_phase)]

    def keys(self) -> list[Key]:
        clock = self.gm.clock
        if not (clock and (reading := clock.read())):
            return super().keys()
        toggle = "pause" if reading.running else "start" if reading.left else "restart"
        return [
            Key("t", None, partial(clock.work, toggle)),
            Key("T", None, partial(clock.work, "restart")),
            *super().keys(),
        ]

    def offers(self) -> list[Offer]:
        return [offer for group in TableMenu(self).groups() for offer in group]


class RefereePage(TablePage):
    secret = True
    idle_seconds = 120

    def draw(self) -> None:
        super().draw()
        view = self.sitting.view
        where = f"{view.progress.stage()} · {view.progress.phase_name(view.phase)}"
        self.banner.show("REFEREE: EVERY SECRET IS SHOWING", mode=where)
        self.recent.retitle(
            "Log", "" if has_pin(self.sitting.game, REFEREE) else "No PIN guards this screen: P sets one"
        )

    def bar(self) -> list[Key]:
        return [
            Key("escape", "Hide", self.gm.back_to_table),
            *(key._replace(label=None) if key.key == "p" else key for key in self.table_keys()),
            Key("P", "PIN", lambda: self.gm.open_page(PinPage(self.sitting.game, REFEREE))),
            Key("n", None, self.sitting.next_phase),
            Key("q", None, self.gm.leave),
        ]
