"""A simulation or a comparison from start to findings. It can be stopped, and then has the results so far."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain, cycle
from typing import Any

from gm_assist.catalog.catalog import Library
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.playtest.batches import batches, empty_tallies
from gm_assist.playtest.findings import add_verdicts, comparison, simulation
from gm_assist.playtest.runs import LEVELS, Outcome, Runner, Setup, make_setup
from gm_assist.playtest.tally import Tally
from gm_assist.playtest.teaching import teach_in_place
from gm_assist.playtest.text_report import comparison_lines, simulation_lines
from gm_assist.playtest.training_runs import widened


class Study:
    """One simulation or comparison, with its results so far."""

    def __init__(self, books: Sequence[Rulebook], setups: Sequence[Setup], games: int, jobs: int) -> None:
        self.books, self.setups, self.games, self._jobs = books, [*setups], games, jobs
        self._tallies = empty_tallies(setups)
        self._seconds = 0.0
        self.stop = False
        """Set this, from a signal or another thread, to end with the results so far."""

    @property
    def done(self) -> int:
        return sum(tally.games for tally in self._tallies[-1])

    def learn(self, *, beside_threads: bool = False) -> Generator[float, None, None]:
        """Gives the tacticians their weights. Where none are kept yet, yields the share that is learned."""
        for side, book in enumerate(self.books):
            places = range(side, len(self.setups), len(self.books))
            with closing(
                teach_in_place(book, self.setups, places, self._jobs, beside_threads=beside_threads)
            ) as teaching:
                for share in teaching:
                    yield share
                    if self.stop:
                        return
        if not self.done:
            self._tallies = empty_tallies(self.setups)

    def run(
        self, each: Callable[[Outcome], object] | None = None, *, beside_threads: bool = False
    ) -> Generator[int, None, None]:
        """Yields the number of games that are done."""
        for _ in () if self.stop else self.learn(beside_threads=beside_threads):
            pass
        if self.stop:
            return
        start = time.perf_counter()
        runners = [Runner(book, setup) for book, setup in zip(cycle(self.books), self.setups)]
        played = batches(
            runners,
            self.games,
            self._jobs,
            lambda: self.stop,
            outcomes=bool(each),
            beside_threads=beside_threads,
        )
        with closing(played):
            for batch in played:
                for tally, more in zip(chain(*self._tallies), chain(*batch.tallies), strict=True):
                    tally.merge(more)
                for outcome in batch.outcomes if each else ():
                    each(outcome)  # type: ignore[misc]
                self._seconds = time.perf_counter() - start
                yield self.done

    def findings(self) -> dict[str, Any]:
        timing = {"seconds": round(self._seconds, 3), "jobs": self._jobs}
        found = self._found([_merged(tallies) for tallies in self._tallies])
        if (
            len(
                by_run := [
                    self._found(tallies) for tallies in zip(*self._tallies, strict=True) if tallies[0].games
                ]
            )
            > 1
        ):
            found = widened(found, by_run)
        if len(self.books) == 2:
            add_verdicts(found)
        else:
            timing["decisions_per_second"] = round(found["decisions"] / (self._seconds or 1))
        return {**found, "interrupted": self.done < self.games, "timing": timing}

    def _found(self, tallies: Sequence[Tally]) -> dict[str, Any]:
        if len(self.books) == 2:
            return comparison(self.books, self.setups, tallies)
        return simulation(self.books[0], self.setups[0], tallies[0])

    def lines(self, width: int) -> Iterator[str]:
        return (comparison_lines if len(self.books) == 2 else simulation_lines)(self.findings(), width)


def _merged(tallies: Sequence[Tally]) -> Tally:
    whole = Tally()
    for tally in tallies:
        whole.merge(tally)
    return whole


def compared(library: Library, base: Rulebook, words: Sequence[str]) -> tuple[list[Rulebook], list[str]]:
    """The two scenarios, and the variant's settings, from a scenario's name or settings or both."""
    names = [word for word in words if "=" not in word or word.lower().endswith(".json")]
    if len(names) > 1 or not words:
        raise Invalid("Give one variant to compare with: a second scenario, OPTION=VALUE, or both.")
    return [base, library.find(names[0]) if names else base], [word for word in words if word not in names]


def paired_setups(
    books: Sequence[Rulebook],
    players: int | None,
    seed: int,
    bots: Sequence[str],
    both: Sequence[str],
    changes: Sequence[str],
    model: str | None = None,
    forces: Sequence[str] = (),
    **finer: Sequence[str],
) -> list[Setup]:
    """Both sides are played by one model: the odds, if either needs that."""
    most = min(book.scenario.players.max for book in books)
    if most < max(book.scenario.players.min for book in books):
        raise Invalid("The two scenarios have no number of players in common.")
    players = most if players is None else players
    sides = list(zip(books, (both, [*both, *changes]), strict=True))
    alone = [
        make_setup(book, players, seed, bots, settings, "usual", model, forces, **finer)
        for book, settings in sides
    ]
    model = "odds" if any(setup.model == "odds" for setup in alone) else "table"
    why = next((setup.why_odds for setup in alone if setup.why_odds), None)
    return [
        replace(make_setup(book, players, seed, bots, settings, level, model, forces, **finer), why_odds=why)
        for level in LEVELS
        for book, settings in sides
    ]
