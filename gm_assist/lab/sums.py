"""Adds up what games show, in sums whose size does not grow with the games."""

from collections.abc import Iterable, Mapping
from operator import add
from typing import NamedTuple, TypeAlias

from gm_assist.bots.tactics.lessons import RUNS
from gm_assist.playtest.runs import LEVELS

CELLS = RUNS * len(LEVELS)
"""The games take the runs of learning in turn, and the levels of the odds, so they meet every pairing."""
Key: TypeAlias = tuple[str, str]
"""A kind of measure, such as `role`, and its subject."""
Shape: TypeAlias = tuple[str, int]
"""How a game ended, and in which turn."""
GAMES: Key = ("games", "")


def run_of(number: int) -> int:
    return number % RUNS


def level_of(number: int) -> int:
    return number % len(LEVELS)


class Reading(NamedTuple):
    """What one game adds to a measure. The measure is the sum of the amounts over that of the weights."""

    amount: float
    weight: float = 1
    shows: bool | None = None
    """The game is an example of the subject doing well, or badly, or of neither."""


class Moments(NamedTuple):
    """Of the readings of some games."""

    games: float = 0
    amounts: float = 0
    weights: float = 0
    amount_squares: float = 0
    products: float = 0
    weight_squares: float = 0

    @property
    def value(self) -> float:
        return self.amounts / self.weights if self.weights else 0

    @property
    def scatter(self) -> float:
        """The sum of squares of what the value leaves unexplained."""
        value = self.value
        return max(self.amount_squares - 2 * value * self.products + value**2 * self.weight_squares, 0)


def together(parts: Iterable[Moments]) -> Moments:
    return Moments(*map(sum, zip(*parts, strict=True)))


class Sums:
    """For each measure, its moments in each cell, and the first game of each shape that shows it."""

    def __init__(self) -> None:
        self.cells: dict[Key, list[Moments]] = {}
        self._examples: dict[tuple[Key, bool], dict[Shape, int]] = {}

    def add(self, number: int, readings: Mapping[Key, Reading], shape: Shape | None) -> None:
        """A game without a `shape` is nobody's example."""
        cell = number % CELLS
        for key, (amount, weight, shows) in readings.items():
            own = self._cells_of(key)
            more = 1, amount, weight, amount * amount, amount * weight, weight * weight
            own[cell] = Moments(*map(add, own[cell], more))
            if shape and shows is not None:
                self._examples.setdefault((key, shows), {}).setdefault(shape, number)

    def merge(self, later: "Sums") -> None:
        for key, cells in later.cells.items():
            own = self._cells_of(key)
            for cell, more in enumerate(cells):
                if more.games:
                    own[cell] = Moments(*map(add, own[cell], more))
        for side, numbers in later._examples.items():
            self._examples[side] = numbers | self._examples.get(side, {})

    def _cells_of(self, key: Key) -> list[Moments]:
        return self.cells.get(key) or self.cells.setdefault(key, [Moments()] * CELLS)

    def count(self, key: Key = GAMES) -> int:
        return int(sum(cell.games for cell in self.cells.get(key, ())))

    def subjects(self, kind: str) -> list[str]:
        return [subject for own, subject in self.cells if own == kind]

    def among_all(self, key: Key) -> list[Moments]:
        """For what is read only in the games that have it: the others count as 0."""
        return [
            Moments(every.games, own.amounts, every.games, own.amount_squares, own.amounts, every.games)
            for own, every in zip(self.cells.get(key) or [Moments()] * CELLS, self.cells[GAMES], strict=True)
        ]

    def typical(self, key: Key, *, shows: bool) -> int | None:
        """Of the games that show it, one with the commonest ending and length."""
        numbers = self._examples.get((key, shows), {})
        commonest = max(
            sorted(numbers),
            key=lambda shape: self.count(("ending", shape[0])) * self.count(("last turn", str(shape[1]))),
            default=None,
        )
        return numbers[commonest] if commonest else None
