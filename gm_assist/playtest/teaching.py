"""Has the tactician learn a scenario in worker processes, and gives a simulation's bots their weights."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gm_assist.bots.tactics.lessons import RUNS, Lesson, keep, lesson_for, recall
from gm_assist.bots.tactics.worths import Weights
from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.playtest.processes import WorkerPool, report_progress
from gm_assist.playtest.runs import Setup


class Progress(NamedTuple):
    """How far the learning has got."""

    share: float
    runs: list[Weights]
    """The weights from each run. It is empty until the end."""


def teach(
    book: Rulebook, lesson: Lesson, jobs: int, *, beside_threads: bool = False
) -> Generator[Progress, None, None]:
    """Learn a lesson. Yield several times a second, and last with the weights. Closing it stops the work.

    `beside_threads` is for the app, where the learning also gives way to other work.
    """
    make_learner = partial(_learner, book.document, lesson, gives_way=beside_threads)
    pool, runs = WorkerPool(make_learner, min(jobs, RUNS), beside_threads=beside_threads), []
    with closing(pool.poll(range(RUNS))) as polling:
        for weights in polling:
            if weights is None:
                yield Progress(pool.tasks_done / RUNS, [])
            else:
                runs.append(weights)
    yield Progress(1, runs)


def _learner(document: object, lesson: Lesson, *, gives_way: bool) -> Callable[[int], Weights]:
    """Prepare a worker process, and return the function that learns one run from its seed."""
    from gm_assist.bots.tactics.learning import learn  # NumPy is slow to import

    if gives_way and hasattr(os, "nice"):
        os.nice(10)
    book = compile_scenario(document, "the scenario", trusted=True)
    return partial(learn, book, lesson.model, lesson.options, progress=report_progress)


def teach_in_place(
    book: Rulebook, setups: list[Setup], places: Sequence[int], jobs: int, *, beside_threads: bool
) -> Generator[float, None, None]:
    """Give weights to the setups at these places, which have one model and the same options.

    Where none are kept yet they are learned first, and this yields the share that is learned.
    """
    first = setups[places[0]]
    if not first.needs_learning:
        return
    lesson = lesson_for(book, first.model, first.options)
    if (runs := recall(book, lesson)) is None:
        with closing(teach(book, lesson, jobs, beside_threads=beside_threads)) as teaching:
            for progress in teaching:
                yield progress.share
        keep(book, lesson, runs := progress.runs)
    for place in places:
        setups[place] = replace(setups[place], learned=tuple(runs))
