"""The arrangement of a game in play. More room brings more: rows, then cards and the race, then the map."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll

from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.miniatures.view import TabletopView
from gm_assist.reports.map_shapes import Scene
from gm_assist.scenario.field_store import Seat
from gm_assist.session.clock import ClockReading
from gm_assist.tui.text.notes import in_play_lines, phase_track, reminder_lines
from gm_assist.tui.text.paragraphs import Line
from gm_assist.tui.text.players import (
    PlayerSummary,
    player_summaries,
    roster_footnote,
    roster_lines,
    score_strip,
    side_lines,
)
from gm_assist.tui.text.race import race_lines
from gm_assist.tui.widgets.clock_face import CLOCK_WIDTH, ClockFace
from gm_assist.tui.widgets.key_menu import KeyMenu
from gm_assist.tui.widgets.map_panel import MapPanel, width_beside
from gm_assist.tui.widgets.panel import Panel, light_up, retitle
from gm_assist.tui.widgets.player_card import NARROWEST_CARD, PlayerCards

_WIDE = (110, 30)
_HUGE = (150, 40)
_SIDE_BY_SIDE = 72
_LEAST_LOG, _LOG_BESIDE_THE_MAP = 2, 5


class Board(Vertical):
    """Its heights are worked out here and set only when they change, because laying out is slow."""

    def __init__(self, now: Vertical, prompt: Panel, moves: KeyMenu, recent: Panel) -> None:
        super().__init__()
        self._now, self._prompt, self._moves, self._recent = now, prompt, moves, recent
        self._track, self.clock = Panel(id="track"), ClockFace()
        self._roster, self._cards = Panel(id="roster", classes="box"), PlayerCards()
        self._in_play, self._remember = Panel(classes="box"), Panel("Remember", classes="box -last")
        self._race, self.map = Panel("Score race", id="race", classes="box"), MapPanel(id="map")
        self._sides = Panel(id="sides")
        self._top, self._main = Horizontal(id="top"), Horizontal(id="main")
        self._side = VerticalScroll(id="side", can_focus=False)

    def compose(self) -> ComposeResult:
        yield self._track
        with self._top:
            yield from (self._roster, self._cards, self.clock)
        with Horizontal(id="body"):
            yield self.map
            with Vertical():
                yield self._sides
                with self._main:
                    with self._now:
                        yield from (self._prompt, self._moves)
                    with self._side:
                        yield from (self._in_play, self._remember)
                yield from (self._race, self._recent)

    def show(
        self, view: View, following: Seat | None, reading: ClockReading | None, scene: Scene | None = None
    ) -> int:
        """The Now panel is filled in already. Gives the rows that are left for the log."""
        width, height = self.app.size
        wide = width >= _WIDE[0] and height >= _WIDE[1]
        self._recent.set_class(wide, "-boxed")
        self._track.show_or_hide([] if view.just_deal else [Line(phase_track(view, width - 2))])
        players, room = player_summaries(view, following), height - 2 - self._track.display
        table = TabletopView(view)
        map_first = bool(scene and (wide or table.is_in_activations() or table.is_in_deployment()))
        self._top.display, self._sides.display = not map_first, map_first
        self.show_clock(reading)
        if map_first:
            width -= self._show_map_first(view, room, scene, wide)
            self._sides.set_class(wide, "box")
            self._sides.show(side_lines(view, players) if wide else score_strip(view, players, width))
            room -= self._sides.height_at(width)
        else:
            room -= self._show_players(view, players, wide)
            width -= self._show_map(view, room, wide, scene)
        stacked, racing = width < _SIDE_BY_SIDE, wide and players[0].vp is not None
        race_rows = len(players) + 3 if racing else 0
        self._main.set_class(stacked, "-stacked")
        self._show_side(
            view,
            in_full=wide and (map_first or not stacked),
            in_play=not view.just_deal and (wide or not (stacked and map_first)),
            reminders=not view.just_deal and (wide or not stacked),
        )
        least_log = _LOG_BESIDE_THE_MAP if map_first else _LEAST_LOG
        main = self._fit_main(width, room - least_log - (2 if wide else 0), room, stacked)
        room -= main
        self._race.show_or_hide(
            race_lines(view, players, width - 4)
            if racing and room >= race_rows + (2 * least_log if map_first else 0)
            else []
        )
        retitle(self._race, "Score race", "━ scored  ┅ due" if any(one.due for one in players) else "")
        room -= race_rows if self._race.display else 0
        room -= 2 if wide else 0
        self._recent.display = room > 0
        retitle(self._recent, "Log" if wide else "", "l shows it all" if wide else "")
        retitle(self._now, "NOW")
        light_up(self._now, None if view.just_deal else view.active)
        return max(room, 0)

    def show_clock(self, reading: ClockReading | None) -> None:
        self.clock.show(reading)
        if self._sides.display:
            retitle(self._sides, "Players", f"{reading.label} {self.clock.value}" if reading else "")

    def _show_map_first(self, view: View, rows: int, scene: Scene | None, wide: bool) -> int:
        width, plan = self.app.size.width, MapView(view).battlefield()
        assert plan is not None
        self.map.display = True
        notes = (
            []
            if wide
            else [Line(one.body, one.lead.pad_left(1)) for one in in_play_lines(view, in_full=True)]
        )
        return self.map.show_map(view, plan, (width_beside(width), rows), scene, notes)

    def _show_players(self, view: View, players: Sequence[PlayerSummary], wide: bool) -> int:
        width = self.app.size.width - (CLOCK_WIDTH if self.clock.display else 0)
        self._cards.display = as_cards = wide and width // len(players) >= NARROWEST_CARD
        self._roster.show_or_hide([] if as_cards else roster_lines(view, players, width - 4))
        if as_cards:
            rows = self._cards.show(players, view.scores.finish_line(), width)
        else:
            ordered = view.order and not view.just_deal
            retitle(self._roster, "Order of play" if ordered else "Players", roster_footnote(view, players))
            rows = self._roster.height_at(width)
        self._top.styles.height = rows = max(rows, 5 if self.clock.display else 0)
        return rows

    def _show_map(self, view: View, rows: int, wide: bool, scene: Scene | None) -> int:
        """It has the room that the race does not need."""
        width, height = self.app.size
        huge = width >= _HUGE[0] and height >= _HUGE[1]
        wanted = MapView(view).is_on_screen() or huge or (wide and not view.scores.has_vp())
        plan = MapView(view).battlefield() if wanted and not view.just_deal else None
        self.map.display = plan is not None
        return (
            self.map.show_map(view, plan, (width * 9 // 20 if wide else width // 2 - 2, rows), scene)
            if plan
            else 0
        )

    def _show_side(self, view: View, *, in_full: bool, in_play: bool, reminders: bool) -> None:
        retitle(self._in_play, view.notes.panel_title())
        self._in_play.show_or_hide(in_play_lines(view, in_full=in_full) if in_play else [])
        self._remember.show_or_hide(reminder_lines(view) if reminders else [])
        self._side.display = self._in_play.display or self._remember.display
        self._in_play.set_class(not self._remember.display, "-last")

    def _fit_main(self, width: int, usual: int, most: int, stacked: bool) -> int:
        """The Now panel gets all that it needs, and the side what the log can spare."""
        beside = self._side.display and not stacked
        now_width = width * 11 // 20 if beside else width
        self._now.styles.width = now_width
        now = min(self._prompt.height_at(now_width - 4) + self._moves.height_at(now_width - 4) + 2, most)
        side_width = width - now_width if beside else width
        side = self._in_play.height_at(side_width) + self._remember.height_at(side_width)
        rows = max(now, min(now + side if stacked else side, usual))
        if stacked and rows - now < 3:
            self._side.display, rows = False, now
        self._main.styles.height, self._now.styles.height = rows, now if stacked else rows
        self._side.set_class(side <= (rows - now if stacked else rows), "-roomy")
        return rows
