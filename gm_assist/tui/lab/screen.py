"""The lab's screen, on which a designer playtests a scenario with bots and watches the results come in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import OptionList, ProgressBar

from gm_assist.authoring.house_rules import keep_house_rule
from gm_assist.catalog.catalog import in_brief
from gm_assist.catalog.files import modification_times
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.errors import GmError, IllegalCommand, InvalidInput
from gm_assist.files import write_whole
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment
from gm_assist.playtest.rendering import LEGEND, report_page
from gm_assist.playtest.report import PlaytestReportHeadline
from gm_assist.playtest.settings import SettableNumber
from gm_assist.playtest.simulator import save_played
from gm_assist.text import listing
from gm_assist.tui.game.steps import GameReplayScreen
from gm_assist.tui.lab.plan import SimulationForm, number_picker, study_form, values_form
from gm_assist.tui.lab.run import BackgroundExperiment
from gm_assist.tui.lab.status import excuse_for, house_rule_hint, progress_of, state_of, status_of
from gm_assist.tui.lab.text import (
    PlaytestQuestion,
    chart_lines,
    headline_line,
    questions_for,
    whole_report_lines,
)
from gm_assist.tui.page import AppInterfaceForPages, BasePage, back
from gm_assist.tui.text.paragraphs import FAINT, MUTED, STRONG, WrappedLines, fitted, line, styled
from gm_assist.tui.widgets.inputs import TextInput
from gm_assist.tui.widgets.panel import HeaderBar, TextPanel, retitle

_SIDE_WIDTH = 26
_BOX_MARGINS = 5
"""How many columns of the box of charts go to its border, its padding and its scroll bar."""


class PlaytestScreen(BasePage):
    """The screen on which bots playtest a scenario, with a menu of questions, the findings and their charts.

    It keeps the run of the study, and a run for each option that has been swept. The plain report of a
    simulation or a comparison takes the place of all that until it is closed. One run plays at a time.
    """

    BINDINGS: ClassVar = [
        Binding("right,left", "switch_list", "Findings", key_display="←→", priority=True),
        Binding("enter", "open_numbered_game", "Open the game", key_display="Enter", priority=True),
        Binding("space", "page(1)", "Charts", key_display="Space", priority=True),
        Binding("backspace", "page(-1)", show=False),
        Binding("up", "scroll_report(-1)", show=False, priority=True),
        Binding("down", "scroll_report(1)", show=False, priority=True),
        Binding("s", "stop", "Stop", priority=True),
        Binding("r", "run_again", "Run", priority=True),
        Binding("n", "numbers", "Numbers", tooltip="Change any number of the rules or the map"),
        Binding("o", "options", "Options"),
        Binding("k", "keep", "Keep"),
        Binding(
            "h",
            "keep_house_rule",
            "House rule",
            show=False,
            tooltip="Keep this change as a house rule",
            priority=True,
        ),
        Binding("l", "learn", "Learn", priority=True),
        Binding(
            "m",
            "simulate",
            "Simulate",
            tooltip="Plain counts, or a comparison of two versions",
            priority=True,
        ),
        Binding("q", "close_plain_report", show=False, priority=True),
        Binding("escape", "stop_plain_report", "Stop, with the results so far", key_display="Esc"),
        back(action="back"),
    ]

    def __init__(
        self, host: AppInterfaceForPages, book: Rulebook, path: Path, plan: ExperimentUserChoices
    ) -> None:
        super().__init__()
        self._host, self._book, self._path, self._plan = host, book, path, plan
        self._house_rules: dict[tuple[str, ...], Path] = {}
        """The house rule file that has been written for each set of settings, to avoid duplicates."""
        self._file_stamps = modification_times(book.sources)
        self.run = BackgroundExperiment(create_experiment(book, plan))
        """The study or sweep that was started last."""
        self._runs_by_option = {"": self.run}
        self._plain_run: BackgroundExperiment | None = None
        """The simulation or comparison whose report fills the screen, if there is one."""
        self._simulation_answers: Sequence[str] = ()
        self._picked_numbers: list[SettableNumber] = []
        self._questions = questions_for(self.run.experiment)
        self._headlines: list[PlaytestReportHeadline] = []
        self._header, self._progress_bar = HeaderBar(), ProgressBar(1, show_eta=False)
        self._question_list, self._headline_list = OptionList(id="questions"), OptionList(id="findings")
        self._side, self._status, self._charts = Vertical(id="side"), TextPanel(), TextPanel()
        self._chart_box = VerticalScroll(id="charts", classes="box", can_focus=False)
        self._game_number = TextInput(most=9, placeholder="Game number: 1")
        self._game_number.restrict, self._game_number.wants_letters = "[0-9]*", False
        self._game_number.display = False

    def body(self) -> ComposeResult:
        yield self._header
        with Horizontal():
            with self._side:
                yield self._question_list
                with Vertical(id="played", classes="box"):
                    yield from (self._progress_bar, self._status)
            with Vertical():
                yield self._headline_list
                with self._chart_box:
                    yield self._charts
                yield self._game_number

    def start(self) -> None:
        retitle(self._question_list, "Questions")
        self._list_questions()
        self.set_focus(self._question_list)
        self.set_interval(0.25, self.redraw)
        self.set_interval(0.5, partial(self.host.act, self._replay_if_the_file_was_saved))
        self._start_run(self.run)

    def on_unmount(self) -> None:
        self.action_stop()

    # What is shown

    @property
    def finished(self) -> bool:
        """Whether no games are being played."""
        return (self._plain_run or self.run).finished

    @property
    def _question(self) -> PlaytestQuestion:
        return self._questions[self._question_list.highlighted or 0]

    @property
    def _shown_run(self) -> BackgroundExperiment | None:
        """The run whose results are on screen, or None if the highlighted sweep has not been played."""
        return self._plain_run or self._runs_by_option.get(self._question.option)

    def _list_questions(self) -> None:
        highlighted = self._question.label
        self._questions = questions_for(self.run.experiment, self._picked_numbers)
        labels = [question.label for question in self._questions]
        self._question_list.set_options(styled(fitted(label, _SIDE_WIDTH - 4)) for label in labels)
        self._question_list.highlighted = labels.index(highlighted) if highlighted in labels else 0

    def redraw_key(self) -> object:
        run = self._shown_run
        return (
            self._question,
            self.focused,
            run,
            run and (id(run.report), run.training_progress, run.finished),
        )

    def draw(self) -> None:
        self._header.title, self._header.middle = self._book.scenario.title, styled("Lab", STRONG)
        self._header.mode = state_of(self._shown_run)
        if self._plain_run:
            self._draw_plain_report(self._plain_run)
        else:
            self._draw_answer(self._shown_run)
        self.refresh_bindings()

    def _draw_plain_report(self, run: BackgroundExperiment) -> None:
        """Draw a simulation's or a comparison's report across the whole screen."""
        width = self.app.size.width - _BOX_MARGINS
        self._charts.show(
            whole_report_lines(run.report, width) if run.report else [line(excuse_for(run), FAINT)]
        )
        progress = house_rule_hint(run) if run.finished else f"{progress_of(run):.0%}"
        retitle(
            self._chart_box,
            "Comparison" if run.experiment.plan.preset == "compare" else "Simulation",
            progress,
        )

    def _draw_answer(self, run: BackgroundExperiment | None) -> None:
        """Draw the findings and the charts that answer the highlighted question."""
        question, report = self._question, run.report if run else None
        self._progress_bar.update(progress=progress_of(run) if run else 0)
        self._status.show([line(text, MUTED) for text in status_of(run, _SIDE_WIDTH - 4)])
        headlines = (
            [each for each in report.headlines if question.is_answered_by(each.topic)] if report else []
        )
        excuse = excuse_for(run) if run else f"Enter plays the same games at each value of {question.option}."
        self._list_headlines(headlines, excuse)
        width = self.app.size.width - _SIDE_WIDTH - _BOX_MARGINS
        self._charts.show(chart_lines(report, question, width) if report else [])
        legend = LEGEND if width > len(LEGEND) else LEGEND[LEGEND.index("▲") :]
        retitle(self._chart_box, " · ".join(filter(None, ("Charts", house_rule_hint(run)))), legend)

    def _list_headlines(self, headlines: list[PlaytestReportHeadline], excuse: str) -> None:
        """Fill the list of findings without moving its cursor, or show why there are none."""
        widget = self._headline_list
        retitle(
            widget,
            self._question.label,
            "Enter opens a typical game" if widget.has_focus and headlines else "",
        )
        if headlines != self._headlines or not headlines:
            self._headlines, highlighted, offset = headlines, widget.highlighted or 0, widget.scroll_y
            lines = [*map(headline_line, headlines)] or [line(excuse, FAINT)]
            widget.set_options([WrappedLines([each]) for each in lines])
            widget.highlighted = min(highlighted, widget.option_count - 1)
            widget.scroll_to(y=offset, animate=False)

    def _show_plain_run(self, run: BackgroundExperiment | None) -> None:
        """Give the whole screen to a simulation or a comparison, or with None to the questions."""
        self._plain_run = run
        self._side.display = self._headline_list.display = run is None
        self._game_number.display = bool(run and run.experiment.plan.preset == "simulate")
        self._chart_box.scroll_home(animate=False)
        self.set_focus(
            self._game_number if self._game_number.display else None if run else self._question_list
        )

    # Moving about

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        run, is_plain = self._shown_run, bool(self._plain_run)
        allowed = {
            "switch_list": not is_plain,
            "open_numbered_game": self._game_number.display and self.finished,
            "scroll_report": is_plain,
            "stop": not self.finished,
            "run_again": self.finished or run is not (self._plain_run or self.run),
            "options": not is_plain,
            "numbers": not is_plain,
            "keep_house_rule": bool(run and run.changed_settings),
            "keep": bool(run and run.report and not is_plain),
            "learn": bool(run and run.experiment.could_learn_more),
            "close_plain_report": is_plain and self.finished,
            "stop_plain_report": is_plain and not self.finished,
            "back": not is_plain or self.finished,
        }
        return allowed.get(action, super().check_action(action, parameters))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self._question_list:
            self._headline_list.highlighted = 0
            self._headline_list.scroll_home(animate=False, immediate=True)
            self._chart_box.scroll_home(animate=False)
            self.redraw()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.host.act(
            self._open_typical_game if event.option_list is self._headline_list else self._choose_question
        )

    def action_switch_list(self) -> None:
        self.set_focus(self._question_list if self._headline_list.has_focus else self._headline_list)

    def action_page(self, direction: int) -> None:
        """Scroll the charts by a page. Past the end, a question's charts begin again."""
        box = self._chart_box
        begins_again = direction > 0 and box.scroll_y >= box.max_scroll_y and not self._plain_run
        box.scroll_to(
            y=0 if begins_again else box.scroll_y + direction * (box.size.height - 1), animate=False
        )

    def action_scroll_report(self, rows: int) -> None:
        self._chart_box.scroll_relative(y=rows, animate=False)

    def action_close_plain_report(self) -> None:
        self._show_plain_run(None)

    def action_back(self) -> None:
        if self._plain_run:
            self.action_close_plain_report()
        else:
            self.action_close()

    # Starting and stopping runs

    def _start_run(self, run: BackgroundExperiment) -> None:
        """Play a run in the background, in place of any that is playing."""
        if run is not self.run:
            self.action_stop()
        if run.experiment.plan.has_findings:
            self.run = self._runs_by_option[run.experiment.plan.swept_option] = run
        else:
            self._show_plain_run(run)
        self.host.in_background(run.play, lambda error: self.refuse(error) if error else None)

    def _play(self, plan: ExperimentUserChoices) -> None:
        """Start a new run of a plan."""
        self._start_run(BackgroundExperiment(create_experiment(self._book, plan)))

    def _choose_question(self) -> None:
        """Go to the highlighted question's findings, or for a sweep ask which values to play."""
        if not (question := self._question).option:
            self.action_switch_list()
            return

        run = self._shown_run
        values = run.experiment.plan.sweep.partition("=")[2] if run else question.suggested_values
        self.host.open_page(values_form(question, values, self._plan, self._play))

    def action_numbers(self) -> None:
        def vary(number: SettableNumber) -> None:
            self._picked_numbers.append(number)
            self._list_questions()
            self._question_list.highlighted = [each.option for each in self._questions].index(number.name)
            self._choose_question()

        self.host.open_page(number_picker(self._book, vary))

    def action_run_again(self) -> None:
        if run := self._shown_run:
            self._play(run.experiment.plan)
        else:
            self._choose_question()

    def action_learn(self) -> None:
        """Have the tactician learn in full, and play the shown run again."""
        plan = (self._shown_run or self.run).experiment.plan
        if plan.has_findings:
            self._plan = replace(self._plan, learn=None)
        self._play(replace(plan, learn="full"))

    def action_stop(self) -> None:
        (self._plain_run or self.run).experiment.stop = True

    action_stop_plain_report = action_stop

    def action_options(self) -> None:
        def change_plan(plan: ExperimentUserChoices) -> None:
            has_same_rules = (plan.model, plan.settings) == (self._plan.model, self._plan.settings)
            plan = plan if has_same_rules else replace(plan, learn=None)
            self._play(plan)
            self._plan, self._runs_by_option = plan, {"": self.run}
            self._list_questions()

        self.host.open_page(study_form(self._book, self._plan, change_plan))

    def action_simulate(self) -> None:
        def simulate(plan: ExperimentUserChoices, answers: Sequence[str]) -> None:
            self._play(plan)
            self._simulation_answers = answers

        self.host.open_page(
            SimulationForm(self._book, self._host.library, self._simulation_answers, simulate)
        )

    def _replay_if_the_file_was_saved(self) -> None:
        """If the scenario file has changed, play the shown study or sweep again and mark the changes."""
        if self.host.page is not self or self._plain_run:
            return
        if (
            file_stamps := modification_times(self._book.sources)
        ) == self._file_stamps or None in file_stamps:
            return
        self._file_stamps, last = file_stamps, self._shown_run or self.run
        try:
            book = load_scenario(self._path)
            if book.document == self._book.document:
                self.tell("")
                return
            experiment = create_experiment(book, replace(last.experiment.plan, learn="quick"))
        except GmError as error:
            self.refuse(f"These results are of the file as it was. {in_brief(error)}")
            return
        self._book, self._runs_by_option, self._file_stamps = book, {}, modification_times(book.sources)
        earlier_report = last.earlier_report if last.earlier_report and not last.finished else last.report
        self._plan = replace(self._plan, learn="quick")  # so that an edit is answered at once
        self._start_run(BackgroundExperiment(experiment, earlier_report))
        self._list_questions()
        self.tell(f"{self._path.name} was saved, so the same games are being played again.")

    # Opening a game, and keeping a report or a house rule

    def _open_typical_game(self) -> None:
        """Play the highlighted finding's typical game again, and open it to be stepped through."""
        run, index = self._shown_run, self._headline_list.highlighted or 0
        if not (run and index < len(self._headlines) and (name := self._headlines[index].game)):
            raise IllegalCommand("No one game shows this.")

        def replay() -> Game:
            simulator, number = run.experiment.find_game(name)
            return simulator.play_with_history(number)

        def show(game: Game) -> None:
            if self.host.page is self:
                self.tell("")
                self.host.open_page(GameReplayScreen(game, REFEREE, f"game {name}"))

        self.tell(f"Playing game {name} again…")
        self.host.in_background(replay, show)

    def action_open_numbered_game(self) -> None:
        """Play the simulation's game with the typed number again, save it, and open the save."""
        experiment, number = (self._plain_run or self.run).experiment, int(self._game_number.value or 1)
        if not 1 <= number <= experiment.games_per_arm:
            raise InvalidInput(f"The games are numbered from 1 to {experiment.games_per_arm}.")
        self.tell(f"Playing game {number} again…")
        [arm] = experiment.arms
        self.host.in_background(lambda: save_played(arm.simulator_for(number), number)[0], self._host.resume)

    def action_keep_house_rule(self) -> None:
        if run := self._shown_run:
            settings = run.changed_settings
            if settings not in self._house_rules:
                self._house_rules[settings] = keep_house_rule(self._host.library, self._path, settings)
                self._host.library.take_in(self._house_rules[settings])
            name = self._house_rules[settings].stem
            self.tell(f"Kept {listing(settings)} as the house rule {name}, which is now on the home screen.")

    def action_keep(self) -> None:
        """Write the shown report as a web page in the current folder, under a name that is not taken."""
        if (run := self._shown_run) and run.report:
            stem = f"{self._book.scenario.id}-{run.experiment.plan.swept_option or 'study'}"
            names = (Path(f"{stem}{f'-{number}' if number > 1 else ''}.html") for number in count(1))
            path = next(name for name in names if not name.exists())
            try:
                write_whole(path, report_page(run.report))
            except OSError as error:
                raise GmError(f"{path} cannot be written: {error.strerror}.") from None
            self.tell(f"Kept as {path.resolve()}")
