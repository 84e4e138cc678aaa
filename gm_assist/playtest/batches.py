"""Plays the numbered games of a simulation or a comparison, a batch at a time."""

import gc
from collections.abc import Callable, Generator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from gm_assist.catalog.loading import compile_scenario
from gm_assist.playtest.processes import WorkerPool
from gm_assist.playtest.runs import Outcome, Runner, Setup
from gm_assist.playtest.tally import Tally, differences, numbers_of

_BATCH = 25
_ALONE = 100
"""So few games of quick bots are over before other processes could start."""


class Batch(NamedTuple):
    """The results of some consecutive games."""

    tallies: list[list[Tally]]
    """For the one setup, or for each pair of them: a tally for each run of learning."""
    outcomes: list[Outcome]


def empty_tallies(setups: Sequence[Setup]) -> list[list[Tally]]:
    runs = max(len(setups[0].learned), 1)
    return [[Tally() for _ in range(runs)] for _ in range(max(len(setups) // 2, 1))]


def batches(
    runners: Sequence[Runner],
    games: int,
    jobs: int,
    should_stop: Callable[[], bool],
    *,
    outcomes: bool = False,
    beside_threads: bool = False,
) -> Generator[Batch, None, None]:
    """Yield the batches in the order of their games, which are numbered from 1, until `should_stop` says so.

    With `beside_threads`, even a few games are played in other processes, so that the screen stays quick.
    """
    setups = [runner.setup for runner in runners]
    planning = any(runner.searches for runner in runners)
    size = 1 if planning else max(_BATCH // len(setups), 1)
    spans = (range(start, min(start + size, games + 1)) for start in range(1, games + 1, size))
    if not beside_threads and (jobs == 1 or (games * len(setups) <= _ALONE and not planning)):
        yield from (_play(runners, span, outcomes) for span in takewhile(lambda _: not should_stop(), spans))
        return
    workers = min(jobs, -(-games // size))
    pool = WorkerPool(partial(_worker, setups, outcomes), workers, beside_threads=beside_threads)
    yield from pool.results(spans, should_stop)


def runners_for(setups: Sequence[Setup]) -> list[Runner]:
    books = {id(setup.document): setup.document for setup in setups}
    compiled = {
        key: compile_scenario(document, "the scenario", trusted=True) for key, document in books.items()
    }
    return [Runner(compiled[id(setup.document)], setup) for setup in setups]


def _worker(setups: Sequence[Setup], outcomes: bool) -> Callable[[range], Batch]:
    return partial(_play, runners_for(setups), outcomes=outcomes)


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
