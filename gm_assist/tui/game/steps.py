"""The screen that replays a game step by step on the map, forwards and back, without changing the game."""

from itertools import pairwise
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.reports.map_shapes import miniatures_overlay
from gm_assist.tui.game.panel_text import log_lines
from gm_assist.tui.game.player_text import player_summaries, side_lines
from gm_assist.tui.map.panel import MapPanel, width_beside
from gm_assist.tui.page import BasePage, back
from gm_assist.tui.text.paint import PlayerNameHighlighter
from gm_assist.tui.text.paragraphs import STRONG, styled
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel, retitle


class GameReplayScreen(BasePage):
    """A screen that steps through a game's history, showing the map, the players and the log at each step.

    A finished game opens at its first turn, and any other game at its latest step.
    """

    BINDINGS: ClassVar = [
        Binding("right,space,enter", "step(1)", "Step", key_display="←→"),
        Binding("left", "step(-1)", show=False),
        Binding("down,pagedown", "turn(1)", "Turn", key_display="↑↓"),
        Binding("up,pageup", "turn(-1)", show=False),
        Binding("home", "step(-99999)", "Start", key_display="Home"),
        Binding("end", "step(99999)", "End", key_display="End"),
        back(),
        Binding("H,q", "close", show=False),
    ]
    interruptible = False

    def __init__(self, game: Game, viewer: Viewer = TABLE, subtitle: str = "") -> None:
        """Show the game as `viewer` saw it. Only a game among bots may be shown with its secrets."""
        super().__init__()
        self._viewer = viewer
        self._game = game.after_steps(len(game.done))
        logged = {line.serial for line in View(self._game, viewer).log.recent(None)}
        self._stops = [0, *(count for count, past in enumerate(game.done, 1) if past.serial in logged)]
        """For each moment that has something in the log, the number of steps that had been played by then."""
        turns = [View(self._game.after_steps(count), TABLE).turn for count in self._stops]
        self._turn_starts = [stop for stop, (last, turn) in enumerate(pairwise(turns), 1) if last != turn]
        self._current_stop = (
            self._turn_starts[0] if View(game, TABLE).over and self._turn_starts else len(self._stops) - 1
        )
        self._header, self._map = HeaderBar(), MapPanel(id="map")
        self._header.subtitle = subtitle
        self._sides = TextPanel("Players", classes="box")
        self._log_panel = TextPanel(id="log", classes="-boxed", tail=True)

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            yield self._map
            with Vertical():
                yield from (self._sides, self._log_panel)

    def redraw_key(self) -> object:
        return self._current_stop

    def draw(self) -> None:
        then, (width, height) = self._game.after_steps(self._stops[self._current_stop]), self.app.size
        view, since = View(then, self._viewer), then.done[-1].serial - 1 if then.done else 0
        self._header.title, self._header.mode = view.book.scenario.title, self.host.mode
        self._header.middle = styled(view.progress.stage(), STRONG)
        self._map.display = bool(plan := MapView(view).battlefield())
        if plan:
            self._map.show_map(view, plan, (width_beside(width), height - 2), miniatures_overlay(then, since))
        self._sides.show(side_lines(view, player_summaries(view)))
        self._log_panel.show(log_lines(view.log.recent(height), PlayerNameHighlighter(view), since))
        retitle(self._log_panel, "Log", f"step {self._current_stop} of {len(self._stops) - 1}")

    def action_step(self, count: int) -> None:
        """Go forwards by so many steps, or back if the count is negative."""
        self._current_stop = min(max(self._current_stop + count, 0), len(self._stops) - 1)

    def action_turn(self, direction: int) -> None:
        """Go to the start of the next turn, or of the previous one if the direction is negative."""
        if direction > 0:
            self._current_stop = min(
                (stop for stop in self._turn_starts if stop > self._current_stop),
                default=len(self._stops) - 1,
            )
        else:
            self._current_stop = max(
                (stop for stop in self._turn_starts if stop < self._current_stop), default=0
            )
