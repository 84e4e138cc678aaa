"""A game step by step on the map, forwards and back, as the table saw it. It changes nothing."""

from itertools import pairwise
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical

from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.tui.page import Page, back
from gm_assist.tui.text.map_tokens import Highlight, scene_of
from gm_assist.tui.text.notes import log_lines
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import STRONG, styled
from gm_assist.tui.text.players import player_summaries, side_lines
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.map_panel import MapPanel, width_beside
from gm_assist.tui.widgets.panel import Panel, retitle


class StepsScreen(Page):
    """A finished game opens at its first turn, and any other where it stands."""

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
        """Any other viewer is only for a game that bots played among themselves."""
        super().__init__()
        self._viewer = viewer
        self._game = game.after_steps(len(game.done))
        told = {line.serial for line in View(self._game, viewer).log.recent(None)}
        self._stops = [0, *(count for count, past in enumerate(game.done, 1) if past.serial in told)]
        """How many steps are behind each moment that has something to show."""
        turns = [View(self._game.after_steps(count), TABLE).turn for count in self._stops]
        self._turns = [at for at, (last, turn) in enumerate(pairwise(turns), 1) if last != turn]
        self._at = self._turns[0] if View(game, TABLE).over and self._turns else len(self._stops) - 1
        self._header, self._map = HeaderBar(), MapPanel(id="map")
        self._header.subtitle = subtitle
        self._sides = Panel("Players", classes="box")
        self._lines = Panel(id="log", classes="-boxed", tail=True)

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            yield self._map
            with Vertical():
                yield from (self._sides, self._lines)

    def showing(self) -> object:
        return self._at

    def draw(self) -> None:
        then, (width, height) = self._game.after_steps(self._stops[self._at]), self.app.size
        view, since = View(then, self._viewer), then.done[-1].serial - 1 if then.done else 0
        self._header.title, self._header.mode = view.book.scenario.title, self.host.mode
        self._header.middle = styled(view.progress.stage(), STRONG)
        self._map.display = bool(plan := MapView(view).battlefield())
        if plan:
            self._map.show_map(
                view, plan, (width_beside(width), height - 2), scene_of(then, since, Highlight())
            )
        self._sides.show(side_lines(view, player_summaries(view)))
        self._lines.show(log_lines(view.log.recent(height), Painter(view), since))
        retitle(self._lines, "Log", f"step {self._at} of {len(self._stops) - 1}")

    def action_step(self, count: int) -> None:
        self._at = min(max(self._at + count, 0), len(self._stops) - 1)

    def action_turn(self, way: int) -> None:
        if way > 0:
            self._at = min((at for at in self._turns if at > self._at), default=len(self._stops) - 1)
        else:
            self._at = max((at for at in self._turns if at < self._at), default=0)
