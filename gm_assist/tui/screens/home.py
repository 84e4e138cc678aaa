"""The home screen: the last game, the scenarios with a preview of each, and the saved games."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalGroup

from gm_assist.catalog.catalog import in_brief
from gm_assist.catalog.loading import load_scenario
from gm_assist.club.players import read_merges
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.journal.saves import summarise
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.scenario.field_store import seats_up_to
from gm_assist.session.just_deal import can_be_dealt, just_deal_options
from gm_assist.tui.dialogs.pick import Pick
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.flows.saves_on_offer import SavesOnOffer
from gm_assist.tui.page import NamedCommand, Page
from gm_assist.tui.screens.new_game import NewGameScreen, Prefill
from gm_assist.tui.screens.reading import ReadingScreen
from gm_assist.tui.screens.saved_games import SavedGames
from gm_assist.tui.text.big_letters import big_letters
from gm_assist.tui.text.help import help_lines
from gm_assist.tui.text.paint import Painter
from gm_assist.tui.text.paragraphs import ERROR, MUTED, STRONG, Line, line, styled
from gm_assist.tui.text.rules import rules_lines
from gm_assist.tui.text.saves import describe_save, preview_lines, save_row, seats_of
from gm_assist.tui.widgets.key_menu import KeyMenu, MenuItem
from gm_assist.tui.widgets.map_panel import MapPanel
from gm_assist.tui.widgets.panel import Panel, light_up, retitle

_ROOMY = 28


class HomeScreen(Page):
    """Saves and maps are read in workers, so the first frame does not wait for them."""

    BINDINGS: ClassVar = [
        Binding("n", "new_game", "New"),
        Binding("d", "just_deal", "Deal", tooltip="Just deal: secret roles, and no tracker"),
        Binding("a", "any_roles", "Any roles", tooltip="Deal roles that you type, with no scenario"),
        Binding("m", "rematch", "Rematch", tooltip="The last game's players and rulings"),
        Binding("s", "saved_games", "Saved"),
        Binding("S", "standings", "Standings", show=False, tooltip="Wins and VP across the saved games"),
        Binding("p", "playtest", "Playtest", tooltip="Many games by bots, or a comparison"),
        Binding("r", "rules", "Rules"),
        Binding("t", "theme", "Dark or light", show=False),
        Binding("question_mark", "help", "Help"),
        Binding("q", "app.leave", "Quit"),
    ]
    AUTO_FOCUS = "#scenarios"

    def __init__(self, host: GameHost) -> None:
        super().__init__()
        self._host, self._books = host, host.library.books
        self._saves = SavesOnOffer(host)
        self._maps: dict[str, tuple[View, BattlefieldMap] | None] = {}
        self._title_text, self._broken = Panel(id="title"), Panel(id="broken")
        self._continue, self._last, self._go = (
            VerticalGroup(id="continue"),
            Panel(),
            KeyMenu(id="go", can_focus=False),
        )
        self._scenarios, self._saved = KeyMenu(id="scenarios"), KeyMenu(id="saved")
        self._preview, self._about, self._map = (
            Horizontal(id="preview", classes="box"),
            Panel(id="about"),
            MapPanel(id="map"),
        )

    def body(self) -> ComposeResult:
        yield self._title_text
        with self._continue:
            yield from (self._last, self._go)
        with Horizontal(id="choosing"):
            yield self._scenarios
            with self._preview:
                yield from (self._about, self._map)
        yield from (self._broken, self._saved)

    def start(self) -> None:
        scenarios = enumerate(self._books.scenarios.items())
        roomy = 2 * len(self._books) <= self.app.size.height // 2 - 3
        self._scenarios.show(
            [
                MenuItem(
                    str(place + 1) if place < 9 else None,
                    styled(one.title),
                    partial(self._start, name, False),
                    detail=f"{seats_of(one)} players" if roomy else "",
                )
                for place, (name, one) in scenarios
            ]
        )
        self._broken.show_or_hide(
            [line(f"✗ {in_brief(error)}", ERROR) for error in self._host.library.broken]
        )
        for widget, title in ((self._scenarios, "New game"), (self._saved, "Saved games")):
            retitle(widget, title)
        self._saves.start_reading()
        self.set_interval(1, self._saves.watch_locks)

    def showing(self) -> object:
        saves = self._saves.offered, len(self._saves.all), len(self._saves.read)
        return saves, self._scenarios.highlighted, len(self._maps)

    def draw(self) -> None:
        width, height = self.app.size
        motto = styled("It keeps the secrets, the order and the score. You keep the dice.", MUTED)
        name = big_letters("gm-assist", width) if height >= _ROOMY or not self._saves.all else None
        self._title_text.show(
            [*(Line(lead=styled(row, STRONG)) for row in name), Line(motto)]
            if name
            else [Line(motto, styled("gm-assist  ", STRONG))]
        )
        self._draw_last_game()
        self._draw_preview(width, height)
        rows = [
            MenuItem(
                None, save_row(self._saves.read[save].entry, width - 9), partial(self._host.resume, save.path)
            )
            for save in self._saves.offered
            if save in self._saves.read
        ]
        self._saved.display = bool(self._saves.all)
        self._saved.show(rows, self._saved.highlighted)
        retitle(
            self._saved, "Saved games", f"Tab comes here · s lists all {len(self._saves.all):,} · S standings"
        )
        self.refresh_bindings()

    def menus(self) -> Sequence[KeyMenu]:
        at_a_cursor = isinstance(self.focused, KeyMenu) and self.focused.highlighted is not None
        return [self._scenarios] if at_a_cursor else [self._go, self._scenarios]

    def named_commands(self) -> list[NamedCommand]:
        scenarios = self._books.scenarios.items()
        return [
            *(
                NamedCommand(f"New game: {one.title}", partial(self._start, name, False))
                for name, one in scenarios
            ),
            *super().named_commands(),
        ]

    def on_key_menu_chosen(self, event: KeyMenu.Chosen) -> None:
        self.host.act(event.item.value)

    def on_option_list_option_highlighted(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "rematch":
            return bool(self._saves.offered)
        if action in ("saved_games", "standings"):
            return bool(self._saves.all)
        return super().check_action(action, parameters)

    def action_new_game(self) -> None:
        self._which("New game", lambda name: self._start(name, False))

    def action_just_deal(self) -> None:
        self._which("Just deal", lambda name: self._start(name, True), can_be_dealt)

    def action_any_roles(self) -> None:
        from gm_assist.tui.screens.any_roles import AnyRolesScreen

        self.host.open_page(AnyRolesScreen(self._host))

    def action_rematch(self) -> None:
        if (game := (self._saves.first or summarise(self._saves.offered[0])).game) is None:
            raise Invalid("The last game cannot be opened.")
        self._host.rematch(game)

    def action_playtest(self) -> None:
        from gm_assist.playtest.plan import ExperimentPlan  # the bots are slow to import
        from gm_assist.tui.screens.lab import LabScreen

        def open_lab(name: str) -> None:
            path = self._host.library.path_of(name)
            self.host.open_page(LabScreen(self._host, load_scenario(path), path, ExperimentPlan(name)))

        self._which("Playtest", open_lab)

    def action_rules(self) -> None:
        def read(name: str) -> None:
            book = self._books[name]
            self.host.open_page(ReadingScreen(f"{book.scenario.title} · Rules", rules_lines(book)))

        self._which("Rules", read)

    def action_saved_games(self) -> None:
        self.host.open_page(SavedGames(self._host, self._saves.all, self._saves.forget))

    def action_standings(self) -> None:
        from gm_assist.tui.screens.standings import StandingsScreen

        self.host.open_page(StandingsScreen(self._host, read_merges()))

    def action_theme(self) -> None:
        self._host.switch_theme()

    def action_help(self) -> None:
        self.host.open_page(ReadingScreen("Help", help_lines(None)))

    def _draw_last_game(self) -> None:
        last = self._saves.first
        view = last.view if last else None
        passed_over = self._saves.offered and self._saves.offered[0] != self._saves.all[0]
        footnote = "A later game is open in another window" if passed_over else ""
        retitle(self._continue, "CONTINUE" if self._saves.offered else "START", footnote)
        light_up(self._continue, view.active if view else None)
        if not self._saves.offered:
            words = (
                "Every saved game is open in another window. Pick a scenario for a new one."
                if self._saves.all
                else 'Pick a scenario below. Or see a game against bots, with "gm-assist demo".'
            )
            self._last.show([line(words, MUTED)])
            self._go.show([MenuItem("enter", styled("New game"), self.action_new_game)])
            return
        paint, label = (
            Painter(view),
            "See how the last game ended" if view and view.over else "Resume the last game",
        )
        if passed_over:
            label = label.replace("the last game", "this game")
        if view and view.active and not view.just_deal:
            label += f": it is {view.name(view.active)}'s go"
        self._last.show(
            [Line(paint(describe_save(last) if last else self._saves.offered[0].path.name, STRONG))]
        )
        self._go.show(
            [MenuItem("enter", paint(label), partial(self._host.resume, self._saves.offered[0].path))]
        )

    def _draw_preview(self, width: int, height: int) -> None:
        if not self._books:
            return
        name = list(self._books)[self._scenarios.highlighted or 0]
        retitle(self._preview, self._books.scenarios[name].title, "↑↓ shows another")
        self._about.show(preview_lines(self._books.scenarios[name]))
        rows = height - 11 - (min(len(self._saves.offered) + 2, height * 35 // 100) if self._saves.all else 0)
        drawn = self._maps.get(name)
        self._map.display = drawn is not None and width >= 100
        if name not in self._maps and width >= 100:
            self._maps[name] = None
            self.host.in_background(partial(_first_map, self._books, name), partial(self._take_map, name))
        elif drawn:
            self._map.show_map(*drawn, ((width - 36) // 2, rows))

    def _take_map(self, name: str, drawn: tuple[View, BattlefieldMap] | None) -> None:
        self._maps[name] = drawn
        self._draw_preview(*self.app.size)

    def _start(self, name: str, just_deal: bool) -> None:
        book = self._books[name]
        prefill = Prefill(options=just_deal_options(book, {}) if just_deal else {})
        self.host.open_page(NewGameScreen(self._host, book, prefill, just_deal=just_deal))

    def _which(
        self, title: str, then: Callable[[str], object], fits: Callable[[Rulebook], bool] | None = None
    ) -> None:
        choices = tuple(
            Choice(name, f"{one.title} ({one.game})" if one.game else one.title)
            for name, one in self._books.scenarios.items()
            if fits is None or fits(self._books[name])
        )
        if not choices:
            raise Invalid("No scenario for this could be loaded.")
        likely = list(self._books)[self._scenarios.highlighted or 0]
        self.host.open_page(Pick(title, Question("Which scenario?", "pick", choices, likely=likely), then))


def _first_map(books: Mapping[str, Rulebook], name: str) -> tuple[View, BattlefieldMap] | None:
    """As it is before anything has been set up."""
    book = books[name]
    names = [f"Player {seat}" for seat in seats_up_to(book.scenario.players.max)]
    view = View(Game(book, open_game(book, names, {}, is_a_sample=True)), TABLE)
    plan = MapView(view).battlefield()
    return (view, plan) if plan else None
