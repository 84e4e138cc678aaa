"""The designer's lab: choose a question, and watch its answer settle."""

from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import OptionList, ProgressBar

from gm_assist.catalog.catalog import in_brief
from gm_assist.catalog.files import stamps
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.errors import GmError, Illegal
from gm_assist.files import write_whole
from gm_assist.lab.as_html import report_page
from gm_assist.lab.drawing import LEGEND
from gm_assist.lab.plan import Plan
from gm_assist.lab.report import Headline
from gm_assist.lab.trial import Trial
from gm_assist.playtest.processes import all_cores
from gm_assist.text import counted
from gm_assist.tui.dialogs.lab_plan import plan_dialog
from gm_assist.tui.dialogs.typed_fields import TypedFields
from gm_assist.tui.flows.host import GameHost
from gm_assist.tui.flows.lab_run import LabRun
from gm_assist.tui.page import Page, back
from gm_assist.tui.screens.steps import StepsScreen
from gm_assist.tui.screens.study import StudyScreen
from gm_assist.tui.text.lab import (
    LabQuestion,
    chart_lines,
    charts_for,
    headline_line,
    headlines_for,
    questions_for,
)
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, Paragraphs, fitted, line, styled
from gm_assist.tui.widgets.header import HeaderBar
from gm_assist.tui.widgets.panel import Panel, retitle

_SIDE = 26


class LabScreen(Page):
    """It has a run for the study, and one for each option that has been varied. One plays at a time."""

    BINDINGS: ClassVar = [
        Binding("right,left", "cross", "Findings", key_display="←→", priority=True),
        Binding("space", "page(1)", "Charts", key_display="Space"),
        Binding("backspace", "page(-1)", show=False),
        Binding("s", "stop", "Stop"),
        Binding("r", "again", "Run"),
        Binding("o", "options", "Options"),
        Binding("k", "keep", "Keep"),
        Binding("l", "learn", "Learn"),
        Binding("m", "more", "Simulate", tooltip="Plain counts, or a comparison of two versions"),
        back(),
    ]

    def __init__(self, host: GameHost, book: Rulebook, path: Path, plan: Plan) -> None:
        super().__init__()
        self._host, self._book, self._path, self._plan = host, book, path, plan
        self._saved = stamps(book.sources)
        self.run = LabRun(Trial(book, plan, all_cores()))
        """The one that was started last."""
        self._runs, self._asked = {"": self.run}, questions_for(self.run.trial)
        self._told: list[Headline] = []
        self._header, self._bar = HeaderBar(), ProgressBar(1, show_eta=False)
        self._questions, self._findings = OptionList(id="questions"), OptionList(id="findings")
        self._status, self._charts = Panel(), Panel()
        self._scroll = VerticalScroll(id="charts", classes="box", can_focus=False)

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            with Vertical(id="side"):
                yield self._questions
                with Vertical(id="played", classes="box"):
                    yield from (self._bar, self._status)
            with Vertical():
                yield self._findings
                with self._scroll:
                    yield self._charts

    def start(self) -> None:
        retitle(self._questions, "Questions")
        self._list_questions()
        self.set_focus(self._questions)
        self.set_interval(0.25, self.redraw)
        self.set_interval(0.5, partial(self.host.act, self._follow_the_file))
        self._begin(self.run)

    def on_unmount(self) -> None:
        self.run.trial.stop = True

    # What is shown

    @property
    def _question(self) -> LabQuestion:
        return self._asked[self._questions.highlighted or 0]

    @property
    def _shown(self) -> LabRun | None:
        return self._runs.get(self._question.option)

    def _list_questions(self) -> None:
        label, self._asked = self._question.label, questions_for(self.run.trial)
        self._questions.set_options(styled(fitted(one.label, _SIDE - 4)) for one in self._asked)
        self._questions.highlighted = next(
            (at for at, one in enumerate(self._asked) if one.label == label), 0
        )

    def showing(self) -> object:
        run = self._shown
        return self._question, self.focused, run, run and (id(run.report), run.learning, run.finished)

    def draw(self) -> None:
        question, run = self._question, self._shown
        report = run and run.report
        self._header.title, self._header.middle = self._book.scenario.title, styled("Lab", STRONG)
        self._header.mode = (
            ""
            if run is None
            else "playing"
            if not run.finished
            else "stopped"
            if run.trial.progress < 1
            else "done"
        )
        self._bar.update(
            progress=0 if run is None else run.trial.progress if run.learning is None else run.learning
        )
        self._status.show([line(text, MUTED) for text in _status_of(run)])
        self._tell(headlines_for(report, question) if report else [], question, run)
        width = self.app.size.width - _SIDE - 5
        self._charts.show(chart_lines(charts_for(report, question), report, width) if report else [])
        retitle(self._scroll, "Charts", LEGEND if width > len(LEGEND) else LEGEND[LEGEND.index("▲") :])
        self.refresh_bindings()

    def _tell(self, told: list[Headline], question: LabQuestion, run: LabRun | None) -> None:
        hint = "Enter opens a typical game" if self._findings.has_focus and told else ""
        retitle(self._findings, question.label, hint)
        if told != self._told or not told:
            waiting = (
                f"Enter plays the same games at each value of {question.option}."
                if run is None
                else "The tactician is learning this file, which it does only once."
                if run.learning is not None
                else "These games have shown nothing of this."
                if run.finished
                else "The first games are being played."
            )
            self._told, at, offset = told, self._findings.highlighted or 0, self._findings.scroll_y
            self._findings.set_options(
                [Paragraphs([one]) for one in map(headline_line, told)]
                or [Paragraphs([line(waiting, FAINT)])]
            )
            self._findings.highlighted = min(at, self._findings.option_count - 1)
            self._findings.scroll_to(y=offset, animate=False)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self._questions:
            self._findings.highlighted = 0
            self._findings.scroll_home(animate=False, immediate=True)
            self._scroll.scroll_home(animate=False)
            self.redraw()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.host.act(self._open_game if event.option_list is self._findings else self._ask)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        run = self._shown
        allowed = {
            "stop": not self.run.finished,
            "again": self.run.finished or run is not self.run,
            "keep": bool(run and run.report),
            "learn": bool(run and run.trial.is_borrowing),
        }
        return allowed.get(action, super().check_action(action, parameters))

    def action_cross(self) -> None:
        self.set_focus(self._questions if self._findings.has_focus else self._findings)

    def action_page(self, way: int) -> None:
        scroll = self._scroll
        past_the_end = way > 0 and scroll.scroll_y >= scroll.max_scroll_y
        scroll.scroll_to(
            y=0 if past_the_end else scroll.scroll_y + way * (scroll.size.height - 1), animate=False
        )

    # What is played

    def _begin(self, run: LabRun) -> None:
        if run is not self.run:
            self.run.trial.stop = True
        self.run = self._runs[run.trial.plan.option] = run
        self.host.in_background(run.play, lambda trouble: self.refuse(trouble) if trouble else None)

    def _play(self, plan: Plan, *, borrows: bool = True) -> None:
        learned = self.run.trial.learned if borrows and self.run.trial.is_borrowing else ()
        self._begin(LabRun(Trial(self._book, plan, all_cores()), learned=learned))

    def _ask(self) -> None:
        if not (question := self._question).option:
            return self.action_cross()

        def sweep(typed: list[str]) -> None:
            self._play(replace(self._plan, sweep=f"{question.option}={typed[0]}"))

        last = self._shown and self._shown.trial.plan.sweep
        fields = {"Values, as V1,V2,… or LOW..HIGH": last.partition("=")[2] if last else question.values}
        return self.host.open_page(TypedFields(question.label, fields, sweep))

    def action_again(self) -> None:
        self._play(self._shown.trial.plan) if self._shown else self._ask()

    def action_learn(self) -> None:
        self._play((self._shown or self.run).trial.plan, borrows=False)

    def action_stop(self) -> None:
        self.run.trial.stop = True

    def action_options(self) -> None:
        def change(plan: Plan) -> None:
            same_lesson = (plan.model, plan.settings) == (self._plan.model, self._plan.settings)
            self._play(plan, borrows=same_lesson)
            self._plan, self._runs = plan, {"": self.run}
            self._list_questions()

        self.host.open_page(plan_dialog(self._book, self._plan, change))

    def action_more(self) -> None:
        self.action_stop()
        self.host.open_page(StudyScreen(self._host, self._book))

    def _follow_the_file(self) -> None:
        if (
            self.host.page is not self
            or (stamp := stamps(self._book.sources)) == self._saved
            or None in stamp
        ):
            return None
        self._saved, last = stamp, self._shown or self.run
        try:
            book = load_scenario(self._path)
            if book.document == self._book.document:
                return self.tell("")
            trial = Trial(book, last.trial.plan, all_cores())
        except GmError as error:
            return self.refuse(f"These results are of the file as it was. {in_brief(error)}")
        self._book, self._runs, self._saved = book, {}, stamps(book.sources)
        before = last.before if last.before and not last.finished else last.report
        same_model = trial.about["model"] == last.trial.about["model"]
        self._begin(LabRun(trial, before, last.trial.learned if same_model else ()))
        self._list_questions()
        return self.tell(f"{self._path.name} was saved, so the same games are being played again.")

    # What is taken away

    def _open_game(self) -> None:
        run, at = self._shown, self._findings.highlighted or 0
        if not (run and at < len(self._told) and (name := self._told[at].game)):
            raise Illegal("No one game shows this.")

        def replay() -> Game:
            runner, number = run.trial.runner_of(name)
            runner.play(game := runner.begin(runner.game(number)), number)
            return game

        def show(game: Game) -> None:
            if self.host.page is self:
                self.tell("")
                self.host.open_page(StepsScreen(game, REFEREE, f"game {name}"))

        self.tell(f"Playing game {name} again…")
        self.host.in_background(replay, show)

    def action_keep(self) -> None:
        if (run := self._shown) and run.report:
            stem = f"{self._book.scenario.id}-{run.trial.plan.option or 'study'}"
            names = (Path(f"{stem}{f'-{number}' if number > 1 else ''}.html") for number in count(1))
            path = next(one for one in names if not one.exists())
            try:
                write_whole(path, report_page(run.report))
            except OSError as error:
                raise GmError(f"{path} cannot be written: {error.strerror}.") from None
            self.tell(f"Kept as {path.resolve()}")


def _status_of(run: LabRun | None) -> list[str]:
    if run is None:
        return ["Not played yet"]
    trial = run.trial
    counts = sorted({arm.setups[0].players for arm in trial.arms})
    players = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
    return [
        "Learning" if run.learning is not None else counted(trial.done, "game"),
        f"{players} players, {trial.about['model']}",
        "As it learned before"
        if trial.is_borrowing
        else fitted(", ".join(dict.fromkeys(trial.about["bots"])), _SIDE - 4),
    ]
