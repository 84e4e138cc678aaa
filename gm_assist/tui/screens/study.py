"""Runs a simulation or a comparison from the app, and shows what it found."""

import re
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import ProgressBar, Static

from gm_assist.bots.kinds import DEFAULT, KINDS
from gm_assist.bots.phase_moves import model_of
from gm_assist.engine.arguments.kinds import NumberKind
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid
from gm_assist.playtest.processes import all_cores
from gm_assist.playtest.runs import Runner, make_setup
from gm_assist.playtest.saving import save_played
from gm_assist.playtest.studies import Study, compared, paired_setups
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.page import Page, back
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Line, line, styled
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.panel import Panel


class StudyScreen(Page):
    """Asks what to play."""

    BINDINGS: ClassVar = [
        Binding("enter", "run", "Run", priority=True, key_display="Enter"),
        Binding("up", "app.focus_previous", "Move", key_display="↑↓", priority=True),
        Binding("down", "app.focus_next", show=False, priority=True),
        back(),
    ]

    def __init__(self, host: GameHost, book: Rulebook) -> None:
        super().__init__()
        odds = model_of(book).spec.odds
        self._host, self._book, self._header = host, book, HeaderBar()
        options = (book.options[name] for name in book.scenario.options)
        self._known = [f"{one.name}={'|'.join(one.choices) or one.default}" for one in options]
        self._known += [f"odds.{name}={one.percent:g}" for name, one in odds.items()]
        fields = {
            "Games": "1000",
            "Players": str(book.scenario.players.max),
            f"Bots by seat: {', '.join(KINDS)}": DEFAULT,
            "Seed": "1",
            "Settings, as OPTION=VALUE": "",
            "Compare with: settings, another scenario, or both": "",
        }
        self._fields = {label: TextInput(text) for label, text in fields.items()}

    def body(self) -> ComposeResult:
        yield self._header
        with VerticalScroll(id="study", classes="box", can_focus=False):
            for label, field in self._fields.items():
                yield from (Static(styled(label, MUTED)), field)
            yield Static(styled("Settings: " + "  ".join(self._known), FAINT), id="about")

    def start(self) -> None:
        self._header.title, self._header.middle = self._book.scenario.title, styled("Playtest", STRONG)

    def action_run(self) -> None:
        games, players, bots, seed, settings, variant = (field.value for field in self._fields.values())
        count, seats, number = (NumberKind(0, 0).parse(text, []) for text in (games, players, seed))
        if count < 1:
            raise Invalid("Play at least one game.")
        given = (seats, number, bots.replace(",", " ").split(), re.sub(" *= *", "=", settings).split())
        if words := [word.whole for word in split_words(re.sub(" *= *", "=", variant))]:
            books, changes = compared(self._host.library, self._book, words)
            setups = paired_setups(books, *given, changes)
        else:
            books, setups = [self._book], [make_setup(self._book, *given)]
        self.host.open_page(FindingsScreen(self._host, Study(books, setups, count, all_cores())))


class FindingsScreen(Page):
    """A bar while the games are played, and then the findings."""

    BINDINGS: ClassVar = [
        Binding("escape", "stop", "Stop, with the results so far", key_display="Esc"),
        Binding("enter", "open", "Open the game with this number", key_display="Enter", priority=True),
        Binding("space", "page_down", "Page down", key_display="↑↓ Space", priority=True),
        Binding("up", "scroll(-1)", show=False, priority=True),
        Binding("down", "scroll(1)", show=False, priority=True),
        back(),
        Binding("q", "close", show=False, priority=True),
    ]

    def __init__(self, host: GameHost, study: Study) -> None:
        super().__init__()
        self._host, self._study, self.finished = host, study, False
        self._learned: float | None = None
        self._header, self._bar = HeaderBar(), ProgressBar(study.games)
        self._scroll, self._text = VerticalScroll(id="reading"), Panel()
        self._number = TextInput(most=9, placeholder="Game number: 1")
        self._number.restrict, self._number.wants_letters, self._number.display = "[0-9]*", False, False

    def body(self) -> ComposeResult:
        yield self._header
        with self._scroll:
            yield from (self._bar, self._text)
        yield self._number

    def start(self) -> None:
        self._header.title, self._header.middle = (
            self._study.books[0].scenario.title,
            styled("Playtest", STRONG),
        )
        self.set_interval(0.1, self._show_progress)
        self.host.in_background(partial(self._play, self.app.size.width - 6), self._show)

    def _show_progress(self) -> None:
        if not self.finished:
            learning = self._learned is not None and not self._study.done
            self._bar.update(
                progress=(self._learned or 0) * self._study.games if learning else self._study.done
            )
            self._text.show(
                [line("The tactician is learning this scenario, which it does only once.")]
                if learning
                else []
            )

    def on_unmount(self) -> None:
        self._study.stop = True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        allowed = {"stop": not self.finished, "close": self.finished, "open": self._number.display}
        return allowed.get(action, super().check_action(action, parameters))

    def action_stop(self) -> None:
        self._study.stop = True

    def action_scroll(self, rows: int) -> None:
        self._scroll.scroll_relative(y=rows, animate=False)

    def action_page_down(self) -> None:
        self._scroll.scroll_page_down(animate=False)

    def action_open(self) -> None:
        study, number = self._study, int(self._number.value or 1)
        if not 1 <= number <= study.games:
            raise Invalid(f"The games are numbered from 1 to {study.games}.")
        self.tell(f"Playing game {number} again…")
        self.host.in_background(
            lambda: save_played(Runner(study.books[0], study.setups[0]), number)[0], self._host.resume
        )

    def _play(self, width: int) -> tuple[list[str], str | None]:
        """The findings, and why the games stopped if something went wrong."""
        trouble = None
        try:
            for share in self._study.learn(beside_threads=True):
                self._learned = share
            for _ in self._study.run(beside_threads=True):
                pass
        except (GmError, OSError) as error:
            trouble = str(error)
        return list(self._study.lines(width)), trouble

    def _show(self, found: tuple[list[str], str | None]) -> None:
        if self not in self._host.pages:
            return
        lines, trouble = found
        self.finished, self._bar.display = True, False
        self._text.show(Line(lead=styled(text, "" if text.startswith(" ") else STRONG)) for text in lines)
        if len(self._study.books) == 1:
            self._number.display = True
            self.set_focus(self._number)
        self.refresh_bindings()
        if trouble:
            self.refuse(trouble)
