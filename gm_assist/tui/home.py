"""The home screen: resume, saved games, a new game, a rematch."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult

from gm_assist import __version__
from gm_assist.engine.arguments.questions import Choice, Question
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.journal.saves import Summary, saved_games, summarise
from gm_assist.library.library import in_brief
from gm_assist.session.just_deal import can_be_dealt, just_deal_options
from gm_assist.text import listing
from gm_assist.tui.dialogs import Pick
from gm_assist.tui.new_game import NewGamePage
from gm_assist.tui.page import Key, Page, scroll_keys
from gm_assist.tui.panels import title_of
from gm_assist.tui.reading import ReadingPage, help_rows, rules_rows
from gm_assist.tui.rows import Row, key_row, line, paragraphs
from gm_assist.tui.themes import switch_theme
from gm_assist.tui.widgets import Panel

_SAVES_AT_ONCE = 20


def describe(save: Summary) -> str:
    if save.view is None:
        return f"{save.path.name} · cannot be opened"
    names = listing(map(save.view.name, save.view.seats))
    parts = [
        title_of(save.view),
        names,
        f"{save.played:%d %b %H:%M}",
        save.relation,
        save.damaged and "damaged",
    ]
    return " · ".join(part for part in parts if part)


class HomePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._panel = Panel("", id="home")
        saves = saved_games()
        self._last = summarise(saves[0]) if saves else None

    def body(self) -> ComposeResult:
        yield self._panel

    def draw(self) -> None:
        self.banner.show("gm-assist", mode=__version__)
        menu = []
        for key in self._menu():
            menu.append(key_row(key.key, key.label or "", role="strong" if key.key == "enter" else ""))
            if key.key == "enter" and self._last:
                menu.append(Row(((describe(self._last), "muted"),), (("    ", ""),), "enter"))
        broken = [line(f"✗ {in_brief(error)}", "error") for error in self.gm.library.broken]
        motto = [
            line("gm-assist", "heading"),
            line("It keeps the secrets, the order and the score. You keep the dice."),
        ]
        self._panel.show(paragraphs([motto, menu, broken]))

    def keys(self) -> list[Key]:
        return [
            *(key._replace(label=None) for key in self._menu()),
            Key("n", None, self._new_game),
            Key("?", "Help", lambda: self.gm.open_page(ReadingPage("Help", help_rows(None)))),
            Key("t", "Dark or light", partial(switch_theme, self.gm)),
            Key("q", "Quit", self.gm.leave),
            *scroll_keys(self._panel),
        ]

    def _menu(self) -> list[Key]:
        last = self._last
        resume = (
            "See how the last game ended" if last and last.view and last.view.over else "Resume the last game"
        )
        keys = [Key("enter", resume, partial(self.gm.resume, last.path))] if last else []
        keys.append(Key("n" if last else "enter", "New game", self._new_game))
        keys.append(Key("d", "Just deal: secret roles, and no tracker", self._just_deal))
        if last and last.game:
            keys.append(
                Key("m", "Rematch: the last game's players and rulings", partial(self.gm.rematch, last.game))
            )
        if last:
            keys.append(Key("s", "Saved games", self._saved_games))
        keys.append(Key("p", "Playtest: many games by bots, or a comparison", self._playtest))
        return [*keys, Key("r", "Read the rules", self._rules)]

    def _playtest(self) -> None:
        from gm_assist.tui.study import StudyPage

        self._which("Playtest", lambda book: self.gm.open_page(StudyPage(book)))

    def _new_game(self) -> None:
        self._which("New game", lambda book: self.gm.open_page(NewGamePage(book, just_deal=False)))

    def _just_deal(self) -> None:
        def ask(book: Rulebook) -> None:
            self.gm.open_page(NewGamePage(book, just_deal=True, options=just_deal_options(book, {})))

        self._which("Just deal", ask, can_be_dealt)

    def _rules(self) -> None:
        def read(book: Rulebook) -> None:
            self.gm.open_page(ReadingPage(f"{book.scenario.title} · Rules", rules_rows(book)))

        self._which("Rules", read)

    def _which(
        self, title: str, then: Callable[[Rulebook], object], fits: Callable[[Rulebook], bool] | None = None
    ) -> None:
        books = self.gm.library.books
        choices = tuple(
            Choice(name, scenario.title + f" ({scenario.game})" * bool(scenario.game))
            for name, scenario in books.scenarios.items()
            if fits is None or fits(books[name])
        )
        if not choices:
            raise Invalid("No scenario for this could be loaded.")
        self.gm.open_page(
            Pick(title, Question("Which scenario?", "pick", choices), lambda name: then(books[name]))
        )

    def _saved_games(self, start: int = 0) -> None:
        saves, end = saved_games(), start + _SAVES_AT_ONCE
        choices = [
            Choice(partial(self.gm.resume, save.path), describe(summarise(save))) for save in saves[start:end]
        ]
        choices += [Choice(partial(self._saved_games, end), "Older games…")] * (len(saves) > end)
        self.gm.open_page(
            Pick("Saved games", Question("Which game?", "pick", tuple(choices)), lambda run: run())
        )
