"""Runs a simulation or a comparison from the app, and shows what it found."""

import re
import threading
from functools import partial

from textual.app import ComposeResult

from gm_assist.bots.phase_moves import model_of
from gm_assist.engine.arguments.kinds import NumberKind
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid
from gm_assist.playtest.batches import all_cores
from gm_assist.playtest.runs import Runner, make_setup
from gm_assist.playtest.saving import save_played
from gm_assist.playtest.studies import Study, compared, paired_setups
from gm_assist.tui.page import Key, Page
from gm_assist.tui.reading import ReadingPage
from gm_assist.tui.rows import GAP, Row, line
from gm_assist.tui.textline import TextLine
from gm_assist.tui.widgets import Panel

_BAR = 40


class StudyPage(Page):
    typing = True

    def __init__(self, book: Rulebook) -> None:
        super().__init__()
        odds = model_of(book).spec.odds
        self._book, self._panel, self._at = book, Panel("", id="text"), 0
        options = (book.options[name] for name in book.scenario.options)
        self._known = [f"{one.name}={'|'.join(one.choices) or one.default}" for one in options]
        self._known += [f"odds.{name}={one.percent:g}" for name, one in odds.items()]
        fields = {
            "Games": "1000",
            "Players": str(book.scenario.players.max),
            "Bots by seat: random or planner": "random",
            "Seed": "1",
            "Settings, as OPTION=VALUE": "",
            "Compare with: settings, another scenario, or both": "",
        }
        self._fields = {label: TextLine(text) for label, text in fields.items()}

    def body(self) -> ComposeResult:
        yield self._panel

    def draw(self) -> None:
        self.banner.show(f"{self._book.scenario.title} · Playtest")
        rows = []
        for at, (label, text) in enumerate(self._fields.items()):
            here = at == self._at
            parts = text.parts() if here else ((text.text, ""),)
            rows += [
                line(label, "heading"),
                Row(parts, (("▸ " if here else "  ", "key"),), f"row {at}", here),
            ]
        self._panel.show([*rows, GAP, line("Settings: " + "  ".join(self._known), "muted")])

    def keys(self) -> list[Key]:
        return [
            Key("enter", "Run", self._run),
            Key("up", "Move", partial(self._go, self._at - 1)),
            *(Key(key, None, partial(self._go, self._at + 1)) for key in ("down", "tab")),
            *(Key(f"row {at}", None, partial(self._go, at)) for at in range(len(self._fields))),
            Key("escape", "Back", self.close),
        ]

    def typed(self, key: str) -> None:
        list(self._fields.values())[self._at].take(key)

    def _go(self, at: int) -> None:
        self._at = at % len(self._fields)

    def _run(self) -> None:
        games, players, bots, seed, settings, variant = (text.text for text in self._fields.values())
        count, seats, number = (NumberKind(0, 0).parse(text, []) for text in (games, players, seed))
        if count < 1:
            raise Invalid("Play at least one game.")
        given = (seats, number, bots.replace(",", " ").split(), re.sub(" *= *", "=", settings).split())
        if words := [word.whole for word in split_words(re.sub(" *= *", "=", variant))]:
            books, changes = compared(self.gm.library, self._book, words)
            setups = paired_setups(books, *given, changes)
        else:
            books, setups = [self._book], [make_setup(self._book, *given)]
        self.gm.open_page(FindingsPage(Study(books, setups, count, all_cores())))


class FindingsPage(ReadingPage):
    def __init__(self, study: Study) -> None:
        super().__init__(f"{study.books[0].scenario.title} · Playtest", [])
        self._study, self._number = study, TextLine(most=9)
        self._trouble: Exception | None = None
        self._worker = threading.Thread(target=self._work, daemon=True)
        self.finished = False

    def on_mount(self) -> None:
        self._worker.start()
        self._watch()

    def on_unmount(self) -> None:
        self._study.stop = True

    def keys(self) -> list[Key]:
        if not self.finished:
            return [Key("escape", "Stop, with the results so far", self._stop)]
        number = self._number.text or "1"
        opening = Key("enter", f"Open game {number} (type its number)", partial(self._open, int(number)))
        return [*super().keys(), *[opening] * (len(self._study.books) == 1)]

    def typed(self, key: str) -> None:
        if key == "backspace" or key in list("0123456789"):
            self._number.take(key)

    def _stop(self) -> None:
        self._study.stop = True

    def _work(self) -> None:
        try:
            for _ in self._study.run(apart=True):
                pass
        except Exception as error:  # it is raised again where the app can deal with it
            self._trouble = error

    def _watch(self) -> None:
        study = self._study
        if self._worker.is_alive():
            filled = _BAR * study.done // study.games
            self.text.show(
                [line(f"{'█' * filled}{'░' * (_BAR - filled)}  {study.done:,} of {study.games:,}")]
            )
            return self.gm.later(0.1, self._watch)
        self.finished = True
        lines = study.lines(self.gm.window[0] - 6)
        self.text.show([Row(lead=((text, "" if text.startswith(" ") else "heading"),)) for text in lines])
        if self._trouble:
            raise GmError(str(self._trouble)) if isinstance(self._trouble, OSError) else self._trouble
        return None

    def _open(self, number: int) -> None:
        if not 1 <= number <= self._study.games:
            raise Invalid(f"The games are numbered from 1 to {self._study.games}.")
        self.gm.resume(save_played(Runner(self._study.books[0], self._study.setups[0]), number)[0])
