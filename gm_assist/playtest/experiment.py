"""Plays the games of a playtesting experiment, in this process or in workers, and tallies what they show."""

import gc
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import takewhile
from math import ceil
from typing import Any, NamedTuple

from gm_assist.bots.hidden_roles.coverage import motives_cover_every_turn
from gm_assist.bots.learned.weights_cache import needs_learning, training_setup
from gm_assist.catalog.loading import compile_scenario
from gm_assist.catalog.number_changes import with_numbers_changed
from gm_assist.engine.model.wording import with_numbers
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.playtest.bot_play import any_bot_searches, has_a_tactician
from gm_assist.playtest.conditions import conditions_of
from gm_assist.playtest.evidence import STRATA
from gm_assist.playtest.outcomes import SimulatedGameOutcome
from gm_assist.playtest.plan import DEFAULT_GAMES_IN_ALL, ExperimentUserChoices
from gm_assist.playtest.processes import WorkerPool, all_cores
from gm_assist.playtest.report import PlaytestReport
from gm_assist.playtest.samples import StatisticsToCollect
from gm_assist.playtest.simulator import ODDS_LEVELS, GameSimulator, SimulationSetup, describe_setup
from gm_assist.playtest.tally import Condition, GameSamples, MeasureKey, PlaytestTally
from gm_assist.playtest.training import LearningMode, TrainingResult, obtain_weights
from gm_assist.text import listing, quoted

_GAMES_IN_A_BATCH = 24
"""How many games a worker is given at once. It is doubled for random bots, whose games are far quicker."""
_PAIRED_GAMES_IN_A_BATCH = 4
"""How many game numbers a batch has instead, where it plays each of them in every arm."""
_GAMES_BETWEEN_LOOKS = 240
"""How many games an arm plays between two checks of whether it has settled. Each batch size divides it."""
_FEW_GAMES = 100
"""So few games of quick bots are over before worker processes could start."""
_MOST_GAMES_IN_A_SHORT_RUN = 1000
"""The most games, over all arms, for which a simulation or a comparison defaults to quick learning."""


@dataclass(eq=False)
class ExperimentArm:
    """One of the conditions that an experiment tries, such as a number of players, with its results."""

    label: str
    book_as_written: Rulebook
    """The scenario's rulebook as its file has it, before any setting has changed a number."""
    setups: list[SimulationSetup]
    """The setups that the arm's games rotate through: just one, or those of `setups_for_each_condition`."""
    baseline: "ExperimentArm | None" = None
    """The arm whose games, with the same seeds, this arm's games are compared with."""
    training_setup: SimulationSetup | None = None
    """The setup whose options the tactician is trained with, if they are not this arm's own."""
    is_current_value: bool = False
    """In a sweep, whether this arm has the value that the option has anyway."""
    is_settled: bool = False
    """Whether more games would change no verdict, so that this arm has stopped playing."""
    tally: PlaytestTally = field(init=False)

    def __post_init__(self) -> None:
        self.begin_tally(1)

    def begin_tally(self, training_runs: int) -> None:
        """Give the arm an empty tally. Its games will rotate through `training_runs` sets of weights."""
        self.tally = PlaytestTally(STRATA if len(self.setups) > 1 else training_runs)

    @cached_property
    def book(self) -> Rulebook:
        """The rules that the arm's games are played by."""
        return with_numbers_changed(self.book_as_written, self.setups[0].numbers)

    @property
    def has_several_runs(self) -> bool:
        """Whether the arm's games rotate through the weights of more than one training run."""
        return len(self.setups[0].learned) > 1

    @property
    def players(self) -> int:
        """How many players each of the arm's games has."""
        return self.setups[0].players

    def simulator_for(self, number: int) -> GameSimulator:
        """Return the simulator for the arm's game with this number, taking the arm's setups in turn."""
        return GameSimulator(self.book, self.setups[number % len(self.setups)])

    def typical_game(self, key: MeasureKey, *, went_well: bool = True) -> str | None:
        """Return the name, such as `4/37`, of a typical game in which a measure went well or badly."""
        number = self.tally.typical_game(key, went_well=went_well)
        return f"{self.label}/{number}" if number else None


class ExperimentArmsAndSetup(NamedTuple):
    """The arms that an experiment is to play, and the setup that its report describes."""

    arms: list[ExperimentArm]
    described_setup: SimulationSetup


class ExperimentKind(NamedTuple):
    """A kind of playtesting experiment, such as a sweep: what it plays, measures and reports."""

    design: Callable[[Rulebook, ExperimentUserChoices], ExperimentArmsAndSetup]
    sampling: StatisticsToCollect
    report: Callable[["PlaytestExperiment"], PlaytestReport]
    is_settled: Callable[["PlaytestExperiment", ExperimentArm], bool] | None = None
    """Says whether an arm can stop early. Without it, every arm plays all of its games."""


class PlaytestExperiment:
    """A series of games that bots play to test a scenario, with the results so far. It can be stopped early.

    The results depend on the plan and the bots' weights, and not on the number of processes.
    """

    def __init__(
        self, preset: ExperimentKind, book: Rulebook, plan: ExperimentUserChoices, jobs: int | None = None
    ) -> None:
        """Check the plan and prepare the arms. `jobs` is the number of processes, by default one a core."""
        self._preset, self.book, self.plan, self.jobs = preset, book, plan, jobs or all_cores()
        self.arms, self.described_setup = preset.design(book, plan)
        self.games_per_arm = plan.games or DEFAULT_GAMES_IN_ALL // len(self.arms)
        self._shares_its_games = bool(preset.is_settled and not plan.games)
        """Whether the arms share a budget of games, so that an arm which stops early leaves others more."""
        self.seconds = 0.0
        """How long the games have taken so far, by the clock."""
        self.stop = False
        """Set this, from a signal handler or another thread, to end with the results so far."""

    # The results so far

    @property
    def games_played(self) -> int:
        """How many games have been played, in all arms together."""
        return sum(arm.tally.games for arm in self.arms)

    @property
    def progress(self) -> float:
        """The fraction of the games that have been played, or that are no longer needed."""
        games, open_arms = (
            self.games_per_arm * len(self.arms),
            [arm for arm in self.arms if not arm.is_settled],
        )
        if self._shares_its_games and open_arms:
            return min(self.games_played / games, 1)
        return 1 - sum(self.games_per_arm - arm.tally.games for arm in open_arms) / games

    @property
    def stopped_early(self) -> bool:
        """Whether the experiment was stopped with games still to play."""
        return self.stop and self.progress < 1

    @property
    def player_counts(self) -> list[int]:
        """The numbers of players that the arms have, in rising order."""
        return sorted({arm.players for arm in self.arms})

    @cached_property
    def description(self) -> dict[str, Any]:
        """The JSON keys that say what is played, as they are before any training."""
        return describe_setup(self.book, self.described_setup)

    def common_json(self) -> dict[str, Any]:
        """Return the JSON keys that say whether the experiment was finished, and how long it took."""
        return {
            "interrupted": self.progress < 1,
            "timing": {"seconds": round(self.seconds, 3), "jobs": self.jobs},
        }

    def report(self) -> PlaytestReport:
        """Return the report on the games played so far."""
        return self._preset.report(self)

    def fill_in_options(self, text: str) -> str:
        """Return a scenario's text with the options' values written in. A swept option goes by its name."""
        swept = self.plan.swept_option
        return with_numbers(text, self.description["options"] | {swept: f"the {swept}"})

    def find_game(self, name: str) -> tuple[GameSimulator, int]:
        """Return the simulator and the number of a game that a finding names, such as `4/37`."""
        label, _, number = name.rpartition("/")
        arm = next((arm for arm in self.arms if arm.label == label), None)
        if arm and number.isdecimal() and len(number) > 9:
            raise InvalidInput(f"There is no game {quoted(name)}: its number is too large.")
        if arm is None or not (number.isdecimal() and int(number)):
            names = listing((f"{arm.label}/N" for arm in self.arms), "or")
            raise InvalidInput(f"There is no game {quoted(name)}. They are called {names}, with N from 1.")
        return arm.simulator_for(int(number)), int(number)

    # Training the bots

    @property
    def learning_mode(self) -> LearningMode:
        """How much the tactician trains before the games begin.

        Unless the plan says otherwise, a short simulation or comparison gets `quick`, and the rest get
        `full`.
        """
        games = self.games_per_arm * len(self.arms)
        is_short = not self.plan.has_findings and games <= _MOST_GAMES_IN_A_SHORT_RUN
        return self.plan.learn or ("quick" if is_short else "full")

    @property
    def training_runs(self) -> int:
        """How many training runs' weights the games rotate through, or 0 if no bot uses learned weights."""
        return max(len(arm.setups[0].learned) for arm in self.arms)

    @property
    def learning(self) -> Mapping[str, Any] | None:
        """The report's JSON object `learning`, which says how the bots were trained, or None if none were.

        If the arms differ, this is the object of the arm whose training calls for the strongest warning.
        """
        return max(
            filter(None, (arm.setups[0].learning for arm in self.arms)),
            key=lambda each: (each["could_change"], each["depends_on_cache"], bool(each["text"])),
            default=None,
        )

    @property
    def could_learn_more(self) -> bool:
        """Whether more training could change the results, as some weights are borrowed or briefly trained."""
        return bool((learning := self.learning) and learning["could_change"])

    def _untrained_arms(self) -> list[tuple[Rulebook, SimulationSetup, list[ExperimentArm]]]:
        """Group the arms whose bots still need weights by the scenario and the setup to train them with."""
        groups: dict[object, tuple[Rulebook, SimulationSetup, list[ExperimentArm]]] = {}
        for arm in self.arms:
            own = arm.setups[0]
            if motives_cover_every_turn(arm.book, own.model):
                continue
            if has_a_tactician(own.bots) and needs_learning(arm.book, own.model) and not own.learned:
                setup = arm.training_setup or own
                book = with_numbers_changed(arm.book_as_written, setup.numbers)
                groups.setdefault((book, *setup.options.items()), (book, setup, []))[2].append(arm)
        return [*groups.values()]

    def train(self, *, beside_threads: bool = False) -> Generator[float, None, None]:
        """Give the tacticians their weights. While any are being learned, yield the fraction done."""
        groups, obtained = self._untrained_arms(), list[tuple[Rulebook, TrainingResult]]()
        for groups_done, (book, setup, arms) in enumerate(groups):
            if self.stop:
                return
            lesson = training_setup(book, setup.model, setup.options)
            training = obtain_weights(
                book, lesson, self.learning_mode, self.jobs, beside_threads=beside_threads, obtained=obtained
            )
            with closing(training):
                for progress in takewhile(lambda _: not self.stop, training):
                    if isinstance(progress, TrainingResult):
                        obtained.append((book, progress))
                        self._give_weights(arms, progress)
                    else:
                        yield (groups_done + progress) / len(groups)

    def _give_weights(self, arms: Sequence[ExperimentArm], result: TrainingResult) -> None:
        learned, learning = tuple(result.runs), result.as_json()
        for arm in arms:
            arm.setups = [replace(setup, learned=learned, learning=learning) for setup in arm.setups]
        for arm in self.arms:  # the differences in a pair of games depend on the runs of both sides
            arm.begin_tally(self.training_runs)

    # Playing the games

    def play(
        self,
        on_outcome: Callable[[SimulatedGameOutcome], object] | None = None,
        *,
        beside_threads: bool = False,
    ) -> Generator[int, None, None]:
        """Play the games, after any training that is still needed. Yield `games_played` after each batch.

        `on_outcome` is called with the outcome of each game, in order. With `beside_threads`, which is for
        the app, even a few games are played in other processes, so that the screen stays quick.
        """
        for _ in self.train(beside_threads=beside_threads):
            pass
        if self.stop:
            return
        start = time.perf_counter()
        with closing(self._play_batches(bool(on_outcome), beside_threads)) as batches:
            for batch in batches:
                for index, tally in batch.tallies.items():
                    self._add_to_arm(self.arms[index], tally)
                if on_outcome:
                    for outcome in batch.outcomes:
                        on_outcome(outcome)
                self.seconds = time.perf_counter() - start
                yield self.games_played
                if self.progress >= 1:
                    return

    def _add_to_arm(self, arm: ExperimentArm, tally: PlaytestTally) -> None:
        """Add a batch's tally to an arm, unless that has settled since the batch was handed out."""
        if tally.games and not arm.is_settled:
            arm.tally.merge(tally)
            if self._preset.is_settled and arm.tally.games % _GAMES_BETWEEN_LOOKS == 0:
                arm.is_settled = self._preset.is_settled(self, arm)

    def _play_batches(
        self, keep_outcomes: bool, beside_threads: bool
    ) -> Generator["_BatchResult", None, None]:
        """Yield the result of each batch in the order of the games, until `stop` is set."""
        arms = [
            _ExperimentArmTask(
                arm.setups, self.arms.index(arm.baseline) if arm.baseline else None, arm.tally.strata
            )
            for arm in self.arms
        ]
        make_player = partial(_BatchPlayer, arms, self._preset.sampling, keep_outcomes)
        bots, is_paired = self.described_setup.bots, any(arm.baseline for arm in self.arms)
        is_slow, usual_size = (
            any_bot_searches(bots),
            _PAIRED_GAMES_IN_A_BATCH if is_paired else _GAMES_IN_A_BATCH,
        )
        batch_size = 1 if is_slow else usual_size if has_a_tactician(bots) else 2 * usual_size
        indices = range(len(arms))
        arm_groups = [tuple(indices)] if is_paired else [(index,) for index in indices]
        batches = self._batches(arm_groups, batch_size)
        is_brief = self.games_per_arm * len(arms) <= _FEW_GAMES and not is_slow
        if not beside_threads and (self.jobs == 1 or is_brief):
            player = make_player([arm.book for arm in self.arms])
            for batch in takewhile(lambda _: not self.stop, batches):
                yield player(batch, lambda: self.stop)
        else:
            workers = min(self.jobs, len(arm_groups) * ceil(self.games_per_arm / batch_size))
            pool = WorkerPool[_GameBatch, _BatchResult](make_player, workers, beside_threads=beside_threads)
            yield from pool.results(batches, lambda: self.stop)

    def _batches(self, arm_groups: Sequence[tuple[int, ...]], size: int) -> Iterator["_GameBatch"]:
        """Yield the batches to play, taking the groups of arms in turn and skipping settled arms."""
        most = self.games_per_arm * (len(self.arms) if self._shares_its_games else 1)
        for first in range(1, most + 1, size):
            numbers = range(first, min(first + size, most + 1))
            yield from (
                _GameBatch(group, numbers) for group in arm_groups if not self.arms[group[0]].is_settled
            )


# What follows may run in a worker process.


class _ExperimentArmTask(NamedTuple):
    """What a worker process must know of an experiment's arm in order to play its games."""

    setups: list[SimulationSetup]
    baseline: int | None
    """The index of the arm that this arm's games are compared with."""
    strata: int


class _GameBatch(NamedTuple):
    """A task for a worker process: consecutive game numbers, each to be played in each of some arms."""

    arms: tuple[int, ...]
    numbers: range


class _BatchResult(NamedTuple):
    """What one batch of games showed: a tally for each arm by its index, and any outcomes asked for."""

    tallies: dict[int, PlaytestTally]
    outcomes: list[SimulatedGameOutcome]


class _BatchPlayer:
    """A function that plays and measures batches of an experiment's games."""

    def __init__(
        self,
        arms: Sequence[_ExperimentArmTask],
        sampling: StatisticsToCollect,
        keep_outcomes: bool,
        books: Sequence[Rulebook] = (),
    ) -> None:
        """Prepare to play the arms. Rulebooks cannot be pickled, so a worker process compiles its own."""
        self._arms, self._sampling, self._keep_outcomes = arms, sampling, keep_outcomes
        if not books:
            documents = {id(arm.setups[0].document): arm.setups[0].document for arm in arms}
            compiled = {
                key: compile_scenario(each, "the scenario", trusted=True) for key, each in documents.items()
            }
            books = [compiled[id(arm.setups[0].document)] for arm in arms]
        self._simulators = [
            [GameSimulator(book, setup) for setup in arm.setups]
            for book, arm in zip(books, arms, strict=True)
        ]

    def __call__(self, batch: _GameBatch, should_stop: Callable[[], bool] = bool) -> _BatchResult:
        result = _BatchResult({index: PlaytestTally(self._arms[index].strata) for index in batch.arms}, [])
        samples_by_arm: dict[int, dict[int, GameSamples]] = {index: {} for index in batch.arms}
        gc.disable()  # games are freed by reference counts, and looking for cycles took a fifth of the time
        try:
            for number in takewhile(lambda _: not should_stop(), batch.numbers):
                played = {index: self._play_game(index, number, result) for index in batch.arms}
                for index, (samples, conditions) in played.items():
                    if self._sampling.compare_pair and (baseline := self._arms[index].baseline) is not None:
                        samples.update([*self._sampling.compare_pair(played[baseline][0], samples)])
                    samples_by_arm[index][number] = samples
                    result.tallies[index].add_conditions(number, samples, conditions)
            for index, tally in result.tallies.items():
                tally.add(samples_by_arm[index])
        finally:
            gc.enable()
        return result

    def _play_game(self, arm: int, number: int, result: _BatchResult) -> tuple[GameSamples, list[Condition]]:
        """Play one game, and return its samples and the conditions that it is also tallied under.

        Only a game with the usual odds and forces is kept as an example.
        """
        simulators, traced = self._simulators[arm], self._sampling.traced
        finished = simulators[setup := number % len(simulators)].simulate(number, traced=traced)
        samples, outcome = self._sampling.measure(finished), finished.outcome
        if traced and setup == ODDS_LEVELS.index("usual"):
            result.tallies[arm].add_example(number, samples, outcome.ending, outcome.turn)
        if self._keep_outcomes:
            result.outcomes.append(outcome)
        return samples, conditions_of(finished) if traced else []
