"""Trains the tactician bot on a scenario in worker processes, or finds the weights of earlier training."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.learned.weights_cache import (
    RUNS,
    TrainingSetup,
    load_weights,
    save_weights,
    training_setup,
)
from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.processes import WorkerPool, report_progress
from gm_assist.playtest.simulator import SimulationSetup

TRAINING_RUNS = RUNS
"""How many times the tactician learns a scenario from scratch, so that the luck of learning can be seen."""


class TrainingProgress(NamedTuple):
    """How far the training of the tactician bot has got, with its result once it is finished."""

    share: float
    """The fraction of the training that is done."""
    runs: list[Weights]
    """The weights from each training run. The list is empty until the training is finished."""


def teach(
    book: Rulebook, lesson: TrainingSetup, jobs: int, *, beside_threads: bool = False
) -> Generator[TrainingProgress, None, None]:
    """Train the tactician. Yield the progress several times a second, and last of all with the weights.

    Closing the generator stops the work. With `beside_threads`, which is for the app, the training runs at
    a low priority.
    """
    make_learner = partial(_make_learner, book.document, lesson, low_priority=beside_threads)
    pool, runs = WorkerPool(make_learner, min(jobs, TRAINING_RUNS), beside_threads=beside_threads), []
    with closing(pool.poll(range(TRAINING_RUNS))) as polling:
        for weights in polling:
            if weights is None:
                yield TrainingProgress(pool.tasks_done / TRAINING_RUNS, [])
            else:
                runs.append(weights)
    yield TrainingProgress(1, runs)


def _make_learner(document: object, lesson: TrainingSetup, *, low_priority: bool) -> Callable[[int], Weights]:
    """Prepare a worker process, and return the function that carries out one training run from its seed."""
    from gm_assist.bots.self_play import learn  # NumPy is slow to import

    if low_priority and hasattr(os, "nice"):
        os.nice(10)
    book = compile_scenario(document, "the scenario", trusted=True)
    return partial(learn, book, lesson.model, lesson.options, progress=report_progress)


def cached_weights(book: Rulebook, setup: SimulationSetup) -> list[Weights] | None:
    """Return the weights that were learned earlier for a setup's model and options, or None."""
    return load_weights(book, training_setup(book, setup.model, setup.options))


def obtain_weights(
    book: Rulebook, setup: SimulationSetup, jobs: int, *, beside_threads: bool
) -> Generator[TrainingProgress, None, None]:
    """Yield the cached weights for a setup at once, or else train as `teach` does and cache the result."""
    if runs := cached_weights(book, setup):
        yield TrainingProgress(1, runs)
        return
    lesson = training_setup(book, setup.model, setup.options)
    with closing(teach(book, lesson, jobs, beside_threads=beside_threads)) as training:
        for progress in training:
            if progress.runs:
                save_weights(book, lesson, progress.runs)
            yield progress
