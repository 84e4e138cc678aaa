"""Spreads numbered games over processes, a batch at a time, with only a few batches ever in hand."""

import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import redirect_stderr
from multiprocessing.pool import AsyncResult
from typing import NamedTuple

from gm_assist.errors import GmError
from gm_assist.library.loading import compile_scenario
from gm_assist.playtest.runs import Outcome, Runner, Setup
from gm_assist.playtest.tally import Tally, differences, numbers_of

_BATCH = 25
_ALONE = 100
"""So few games of quick bots are over before other processes could start."""
_runners: list[Runner] = []


class Batch(NamedTuple):
    """The results of some consecutive games."""

    tallies: list[list[Tally]]
    """For the one setup, or for each pair of them: a tally for each run of learning."""
    outcomes: list[Outcome]


def empty_tallies(setups: Sequence[Setup]) -> list[list[Tally]]:
    runs = max(len(setups[0].learned), 1)
    return [[Tally() for _ in range(runs)] for _ in range(max(len(setups) // 2, 1))]


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches(
    runners: Sequence[Runner], games: int, jobs: int, *, outcomes: bool = False, apart: bool = False
) -> Generator[Batch, None, None]:
    """In the order of their games, which are numbered from 1. `apart` keeps the work out of this process."""
    setups = [runner.setup for runner in runners]
    planning = any(runner.searches for runner in runners)
    size = 1 if planning else max(_BATCH // len(setups), 1)
    spans = (range(start, min(start + size, games + 1)) for start in range(1, games + 1, size))
    if not apart and (jobs == 1 or (games * len(setups) <= _ALONE and not planning)):
        yield from (_play(runners, span, outcomes) for span in spans)
        return
    forks = sys.platform == "linux" and not apart  # a fork starts at once, but is not safe beside threads
    context = multiprocessing.get_context("fork" if forks else "spawn")
    with redirect_stderr(sys.__stderr__):  # a screen's stand-in for it has no file to hand on
        pool = context.Pool(min(jobs, -(-games // size)), _start, (setups,))
    try:
        pending: deque[AsyncResult[Batch]] = deque()
        for span in spans:
            pending.append(pool.apply_async(_work, (span, outcomes)))
            if len(pending) > 4 * jobs:
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())
    finally:
        pool.terminate()


def _result(job: "AsyncResult[Batch]") -> Batch:
    for _ in range(3600):  # short waits let Ctrl+C through on Windows
        job.wait(0.5)
        if job.ready():
            return job.get()
    raise GmError("A process that was playing games has stopped answering.")


def _runners_for(setups: Sequence[Setup]) -> list[Runner]:
    books = {id(setup.document): setup.document for setup in setups}
    compiled = {
        key: compile_scenario(document, "the scenario", trusted=True) for key, document in books.items()
    }
    return [Runner(compiled[id(setup.document)], setup) for setup in setups]


def _start(setups: Sequence[Setup]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which has the results
    _runners[:] = _runners_for(setups)


def _work(span: range, outcomes: bool) -> Batch:
    return _play(_runners, span, outcomes)


def _play(runners: Sequence[Runner], span: range, outcomes: bool) -> Batch:
    batch = Batch(empty_tallies([runner.setup for runner in runners]), [])
    gc.disable()  # a game is freed by its counts, and looking through it for cycles took a fifth of the time
    try:
        games = [[runner.outcome(number) for runner in runners] for number in span]
        for pair, tallies in enumerate(batch.tallies):
            for run, tally in enumerate(tallies):
                own = [played for played in games if played[0].number % len(tallies) == run]
                if len(runners) == 1:
                    tally.add(*[numbers_of(played[0]) for played in own])
                else:
                    tally.add(*[differences(played[2 * pair], played[2 * pair + 1]) for played in own])
        batch.outcomes.extend(played[0] for played in games if outcomes)
    finally:
        gc.enable()
    return batch
