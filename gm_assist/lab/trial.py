"""The games of a study or a sweep, as far as they have been played."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from gm_assist.bots.kinds import SEARCHING
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.model.wording import with_numbers
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.lab.plan import GAMES_IN_ALL, Plan
from gm_assist.lab.playing import Bench, Task
from gm_assist.lab.sums import CELLS, Key, Sums, level_of
from gm_assist.playtest.findings import described
from gm_assist.playtest.processes import WorkerPool
from gm_assist.playtest.runs import Measure, Runner
from gm_assist.playtest.teaching import teach_in_place
from gm_assist.text import listing, quoted

_LOOK_EVERY = 20 * CELLS
"""Games of an arm, between two looks at whether it has settled."""


class Trial:
    """Its results depend on the plan alone, and not on the number of jobs."""

    def __init__(self, book: Rulebook, plan: Plan, jobs: int) -> None:
        self.book, self.plan, self.jobs, self.arms = book, plan, jobs, plan.arms(book)
        self.games = plan.games or GAMES_IN_ALL // len(self.arms)
        """The most that an arm is given."""
        self.sums = [Sums() for _ in self.arms]
        self.came_up: set[Measure] = set()
        self.settled: set[int] = set()
        self.seconds = 0.0
        self.stop = False
        """Set this, from a signal or another thread, to end with the results so far."""
        self.is_borrowing = False
        """The tacticians go by what they learned of an earlier version of the file."""
        self._base = replace(plan, model=self.arms[0].setups[0].model).setup(
            book, self.arms[-1].setups[0].players, "usual"
        )
        self.about = described(book, self._base)
        now = (
            self.about["options"].get(plan.option)
            or f"{self._base.odds.get(plan.option.removeprefix('odds.'), 0):g}"
        )
        labels = [arm.label.removesuffix("%") for arm in self.arms]
        self.now = labels.index(now) if plan.sweep and now in labels else None
        """In a sweep, the arm with the value that the option has anyway."""

    @property
    def done(self) -> int:
        return sum(sums.count() for sums in self.sums)

    @property
    def progress(self) -> float:
        left = (self.games - sums.count() for arm, sums in enumerate(self.sums) if arm not in self.settled)
        return 1 - sum(left) / (self.games * len(self.arms))

    @property
    def learned(self) -> tuple[Weights, ...]:
        return self.arms[0].setups[0].learned

    def borrow(self, learned: Sequence[Weights]) -> None:
        self.is_borrowing = True
        self._give(learned)

    def _give(self, learned: Sequence[Weights]) -> None:
        for arm in self.arms:
            arm.setups[:] = [replace(setup, learned=tuple(learned)) for setup in arm.setups]

    def learn(self, *, beside_threads: bool = False) -> Generator[float, None, None]:
        """Yields the share that is learned, where nothing is kept yet."""
        if not self.arms[-1].setups[0].needs_learning:
            return
        classes = [arm.setups for arm in self.arms] if self.plan.relearn else [[self._base]]
        for place, setups in enumerate(classes):
            with closing(
                teach_in_place(
                    self.book, setups, range(len(setups)), self.jobs, beside_threads=beside_threads
                )
            ) as shares:
                for share in shares:
                    yield (place + share) / len(classes)
                    if self.stop:
                        return
        if not self.plan.relearn:
            self._give(classes[0][0].learned)

    def run(
        self, has_settled: Callable[["Trial", int], bool], *, beside_threads: bool = False
    ) -> Generator[int, None, None]:
        """Yields the number of games that are done. The tacticians must have learned."""
        if self.stop:
            return
        setups, start = [setup for arm in self.arms for setup in arm.setups], time.perf_counter()
        bench = partial(Bench, setups, (self.now or 0) if self.plan.sweep else None)
        pool = WorkerPool(bench, self.jobs, beside_threads=beside_threads)
        with closing(pool.results(self._tasks(), lambda: self.stop)) as batches:
            for batch in batches:
                for arm in (arm for arm in batch.sums if arm not in self.settled):
                    self.sums[arm].merge(batch.sums[arm])
                    self.came_up |= batch.came_up
                    if self.sums[arm].count() % _LOOK_EVERY == 0 and has_settled(self, arm):
                        self.settled.add(arm)
                self.seconds = time.perf_counter() - start
                yield self.done
                if len(self.settled) == len(self.arms):
                    return

    def _tasks(self) -> Iterator[Task]:
        arms = range(len(self.arms))
        groups = [tuple(arms)] if self.plan.sweep else [(arm,) for arm in arms]
        size = 1 if set(self._base.bots) & set(SEARCHING) else 4 if self.plan.sweep else 2 * CELLS
        for start in range(1, self.games + 1, size):
            numbers = range(start, min(start + size, self.games + 1))
            yield from (Task(group, numbers) for group in groups if group[0] not in self.settled)

    def typical(self, arm: int, key: Key, *, shows: bool = True) -> str | None:
        """The name of a game, as `runner_of` takes it."""
        number = self.sums[arm].typical(key, shows=shows)
        return f"{self.arms[arm].label}/{number}" if number else None

    def runner_of(self, game: str) -> tuple[Runner, int]:
        label, _, number = game.rpartition("/")
        arm = next((arm for arm in self.arms if arm.label == label), None)
        if arm and number.isdecimal() and len(number) > 9:
            raise Invalid(f"There is no game {quoted(game)}: its number is too large.")
        if arm is None or not (number.isdecimal() and int(number)):
            names = listing((f"{arm.label}/N" for arm in self.arms), "or")
            raise Invalid(f"There is no game {quoted(game)}. They are called {names}, with N from 1.")
        return Runner(self.book, arm.setups[level_of(int(number))]), int(number)

    def worded(self, text: str) -> str:
        """In a sweep, the number that varies goes by its option's name."""
        return with_numbers(text, self.about["options"] | {self.plan.option: f"the {self.plan.option}"})
