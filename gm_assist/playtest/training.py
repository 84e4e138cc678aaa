"""Gets the tactician bot's weights for an experiment: finds them, borrows them, or trains them in workers.

A *version* is a scenario with particular rules and options. To *borrow* is to use the weights of a similar
version without training. *Shipped* weights come with the app; others are in the user's cache.

Quick learning uses the best weights that exist already, and does one brief training run only if there are
none. Full learning continues from the weights of the most similar known version, and saves its result.
"""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

from gm_assist.bots.learned.outline import carried_over, outline_of
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.learned.weights_cache import (
    RUNS,
    LearnedWeights,
    ScenarioVersion,
    TrainingSetup,
    are_versions_of_one_scenario,
    find_weights,
    nearest_weights,
    save_weights,
)
from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.processes import WorkerPool, report_progress

TRAINING_RUNS = RUNS
"""How many independent training runs full learning does, so that their variation can be measured."""
LearningMode: TypeAlias = Literal["quick", "full", "repeatable"]
"""How much training the user asks for.

`repeatable` is like `full`, but may start only from shipped weights, so that the user's cache cannot affect
the results.
"""
ADVICE_TO_LEARN = (
    "Further learning could change these results. To have it, add --learn full, or press l in the lab. "
    "It can take minutes, and is done only once."
)


class TrainingProgress(NamedTuple):
    """How far the training of the tactician bot has got, with its result once it is finished."""

    share: float
    """The fraction of the training that is done."""
    runs: list[Weights]
    """The weights from each training run. The list is empty until the training is finished."""


class TrainingResult(NamedTuple):
    """The weights that tacticians are to play by, with what a report must say about them."""

    runs: list[Weights]
    stage: Literal["full", "borrowed", "brief"]
    """Where the weights came from: full training for this version, another version, or one brief run."""
    started_from: ScenarioVersion | None = None
    depends_on_cache: bool = False
    """Whether the same command could use different weights on a computer whose cache of weights is empty."""

    def as_json(self) -> dict[str, Any]:
        """Return the documented JSON object `learning`."""
        version = self.started_from
        return {
            "stage": self.stage,
            "could_change": self.stage != "full",
            "started_from": version
            and {"scenario": version.scenario, "options": {**version.options}, "shipped": version.is_shipped},
            "depends_on_cache": self.depends_on_cache,
            "text": " ".join(self._sentences()),
        }

    def _sentences(self) -> Iterable[str]:
        version = self.started_from and _version_in_words(self.started_from)
        if self.stage == "brief":
            yield "The tactician has had one brief run of learning, so it may play badly."
            yield "The intervals do not cover the luck of that run."
        elif self.stage == "borrowed":
            yield f"The tactician has not learned this version, and plays as it learned to for {version}."
        elif version:
            yield f"The tactician has learned this version in full, going on from {version}."
        elif self.depends_on_cache:
            yield "The tactician has learned this version in full."
        if self.depends_on_cache:
            yield (
                "That was learned on this computer, so the same command may give other results on another. "
                "With --learn repeatable, it does not."
            )


def _version_in_words(version: ScenarioVersion) -> str:
    options = " ".join(f"{name}={value}" for name, value in version.options.items())
    name = f"the shipped {version.scenario}" if version.is_shipped else f"a version of {version.scenario}"
    return f"{name} with {options}" if options else name


def obtain_weights(
    book: Rulebook,
    lesson: TrainingSetup,
    mode: LearningMode,
    jobs: int,
    *,
    beside_threads: bool,
    obtained: Sequence[tuple[Rulebook, TrainingResult]] = (),
) -> Generator[float | TrainingResult, None, None]:
    """Find or train the weights for one arm. Yield the fraction of training done, and finally the result.

    `obtained` has the results for the experiment's earlier arms. If one of those did a brief run, its weights
    are reused, because the random differences of a second run would look like an effect of the changed rules.
    """
    if known := _weights_at_hand(book, lesson, mode, obtained):
        yield known
        return
    is_brief = mode == "quick"
    start = None if is_brief else nearest_weights(book, lesson, only_shipped=mode == "repeatable")
    training = teach(book, lesson, jobs, beside_threads=beside_threads, start=start, is_brief=is_brief)
    with closing(training):
        for progress in training:
            if not progress.runs:
                yield progress.share
    if is_brief:
        yield TrainingResult(progress.runs, "brief")
    else:
        learned = LearnedWeights(progress.runs, start.started_from if start else None)
        save_weights(book, lesson, learned.runs, started_from=learned.started_from)
        yield TrainingResult(
            learned.runs, "full", learned.started_from, not _is_repeatable(book, lesson, learned)
        )


def _weights_at_hand(
    book: Rulebook,
    lesson: TrainingSetup,
    mode: LearningMode,
    obtained: Sequence[tuple[Rulebook, TrainingResult]],
) -> TrainingResult | None:
    """Return existing weights that satisfy the learning mode, or None if training is needed."""
    if found := find_weights(book, lesson):
        is_same_anywhere = found.is_shipped or (mode != "quick" and _is_repeatable(book, lesson, found))
        if is_same_anywhere or mode != "repeatable":
            return TrainingResult(found.runs, "full", found.started_from, not is_same_anywhere)
    if mode != "quick":
        return None
    if (nearest := nearest_weights(book, lesson)) and (version := nearest.started_from):
        return TrainingResult(nearest.runs, "borrowed", version, not version.is_shipped)
    for other, result in obtained:
        if result.stage == "brief" and are_versions_of_one_scenario(book, other):
            return result._replace(runs=carried_over(result.runs, outline_of(other), outline_of(book)))
    return None


def _is_repeatable(book: Rulebook, lesson: TrainingSetup, learned: LearnedWeights) -> bool:
    """Say whether full learning would produce these same weights on a computer with an empty cache."""
    shipped = nearest_weights(book, lesson, only_shipped=True)
    return learned.started_from == (shipped.started_from if shipped else None)


def teach(
    book: Rulebook,
    lesson: TrainingSetup,
    jobs: int,
    *,
    beside_threads: bool = False,
    start: LearnedWeights | None = None,
    is_brief: bool = False,
) -> Generator[TrainingProgress, None, None]:
    """Train the tactician. Yield the progress several times a second, and last of all with the weights.

    Each run goes on from the run of the same number in `start`, if that is given. Closing the generator stops
    the work. With `beside_threads`, which is for the app, a long training runs at a low priority.
    """
    make_learner = partial(
        _make_learner, book.document, lesson, start, is_brief, low_priority=beside_threads and not is_brief
    )
    count, runs = 1 if is_brief else TRAINING_RUNS, []
    pool = WorkerPool(make_learner, min(jobs, count), beside_threads=beside_threads)
    with closing(pool.poll(range(count))) as polling:
        for weights in polling:
            if weights is None:
                yield TrainingProgress(pool.tasks_done / count, [])
            else:
                runs.append(weights)
    yield TrainingProgress(1, runs)


def _make_learner(
    document: object,
    lesson: TrainingSetup,
    start: LearnedWeights | None,
    is_brief: bool,
    *,
    low_priority: bool,
) -> Callable[[int], Weights]:
    """Prepare a worker process, and return a function that does a training run, given its number."""
    from gm_assist.bots.self_play import learn  # NumPy is slow to import

    if low_priority and hasattr(os, "nice"):
        os.nice(10)
    book = compile_scenario(document, "the scenario", trusted=True)

    def do_run(number: int) -> Weights:
        weights = start.runs[number] if start else None
        return learn(
            book, lesson.model, lesson.options, number, report_progress, start=weights, is_brief=is_brief
        )

    return do_run
