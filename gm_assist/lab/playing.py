"""Plays the lab's games in another process, a span of them at a time."""

import gc
from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.lab.handicaps import handicap_readings
from gm_assist.lab.readings import readings_of
from gm_assist.lab.sums import Key, Reading, Shape, Sums, level_of
from gm_assist.playtest.batches import runners_for
from gm_assist.playtest.course import Course
from gm_assist.playtest.runs import LEVELS, Measure, Setup

CHANGE = "change in "
"""Before a kind, it makes the kind of a sweep's paired differences."""
_IN_EVERY_GAME = ("ending", "last turn")
"""A game that has no reading for one of these counts as 0."""


class Task(NamedTuple):
    """Some games of some arms."""

    arms: tuple[int, ...]
    numbers: range


class Batch(NamedTuple):
    """By arm, what a task found; and all that came up in its games."""

    sums: dict[int, Sums]
    came_up: set[Measure]


class Bench:
    """In a sweep, `usual` is the arm that the others are set against. A study has none."""

    def __init__(self, setups: Sequence[Setup], usual: int | None) -> None:
        """There is a setup for each level of each arm."""
        self._runners, self._usual = runners_for(setups), usual

    def __call__(self, task: Task) -> Batch:
        batch = Batch({arm: Sums() for arm in task.arms}, set())
        gc.disable()  # a game is freed by its counts
        try:
            for number in task.numbers:
                played = {arm: self._play(arm, number, batch.came_up) for arm in task.arms}
                for arm, (readings, shape) in played.items():
                    if self._usual not in (None, arm):
                        readings = readings | _changes(played[self._usual or 0][0], readings)
                    batch.sums[arm].add(
                        number, readings, shape if LEVELS[level_of(number)] == "usual" else None
                    )
        finally:
            gc.enable()
        return batch

    def _play(self, arm: int, number: int, came_up: set[Measure]) -> tuple[dict[Key, Reading], Shape]:
        runner = self._runners[arm * len(LEVELS) + level_of(number)]
        course = Course(game := runner.fresh(number))
        outcome = runner.outcome_of(game, number, runner.play(game, number).decisions, course)
        came_up.update(outcome.counts)
        readings = readings_of(outcome, course, is_scored=runner.book.schedule.is_scored)
        if self._usual is None:
            readings |= handicap_readings(runner, outcome, game.state.things)
        return readings, (outcome.ending, outcome.turn)


def _changes(usual: dict[Key, Reading], other: dict[Key, Reading]) -> dict[Key, Reading]:
    changes = {}
    for key in other | usual:
        absent = Reading(0) if key[0] in _IN_EVERY_GAME else None
        before, after = usual.get(key, absent), other.get(key, absent)
        if before and after and key[0] not in ("card", "tempo"):
            changes[CHANGE + key[0], key[1]] = Reading(
                after.amount / after.weight - before.amount / before.weight
            )
    return changes
