"""Turns sums into figures whose intervals can be trusted however early, or often, they are looked at."""

from collections.abc import Callable, Iterable, Sequence
from math import log, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from scipy.special import chdtri, ndtri, stdtrit

from gm_assist.lab.sums import Moments, level_of, run_of, together

HIGH, LOW, FAIR, UNSURE = "high", "low", "fair", "cannot tell"
_SURPRISES = 2
"""Added to the scatter, so that what has not happened yet is not taken to be impossible."""
_TIGHTEST_NEAR = 200
"""The games at which the boundary begins to be tight. It loosens only slowly after that."""
_BY_LUCK = 0.001
"""How seldom runs, or levels of the odds, that are alike are said to differ."""


class Figure(NamedTuple):
    """A measure with its interval, and its value in each run of learning and at each level of the odds."""

    value: float
    low: float
    high: float
    games: int
    runs: tuple[float, ...] = ()
    levels: tuple[float, ...] = ()
    runs_differ: bool = False
    levels_differ: bool = False
    """By more than luck."""

    def within(self, least: float, most: float) -> "Figure":
        return self._replace(low=max(self.low, least), high=min(self.high, most))


NOTHING = Figure(0, 0, 0, 0)


def standard_error(moments: Moments) -> float:
    return sqrt(moments.scatter + _SURPRISES) / moments.weights if moments.weights else 1


def _boundary(games: float, risk: float) -> float:
    """Robbins's normal mixture, in standard errors: the chance of ever crossing it is `risk`."""
    return sqrt((1 + _TIGHTEST_NEAR / games) * (log(1 + games / _TIGHTEST_NEAR) - 2 * log(risk)))


def _parts(cells: Sequence[Moments], part_of: Callable[[int], int]) -> list[Moments]:
    """Empty unless every part has been seen."""
    parts = [
        together(cell for at, cell in enumerate(cells) if part_of(at) == part)
        for part in sorted({*map(part_of, range(len(cells)))})
    ]
    return parts if all(part.weights for part in parts) else []


def _gaps(values: Sequence[float], fair: Sequence[float], otherwise: float) -> list[float]:
    return [own - usual for own, usual in zip(values, fair or [otherwise] * len(values), strict=False)]


def _differ(parts: Sequence[Moments], gaps: Sequence[float], whole: Moments) -> bool:
    """Cochran's Q."""
    if not parts:
        return False
    weights = [part.weights for part in parts]
    mean, variance = fmean(gaps, weights), standard_error(whole) ** 2 * whole.weights
    spread = sum(weight * (gap - mean) ** 2 for weight, gap in zip(weights, gaps, strict=True)) / variance
    return bool(spread > chdtri(len(parts) - 1, _BY_LUCK))


def figure_of(
    cells: Sequence[Moments], risk: float | None = None, fair: Figure = NOTHING, least_error: float = 0
) -> Figure:
    """With no `risk`, the interval is an ordinary 95% one. It always covers Student's for the runs' mean.

    Each run and each level is set against its own fair figure, since bloodier games have more winners.
    """
    whole = together(cells)
    if not whole.weights:
        return Figure(0, -1, 1, 0)
    runs, levels = _parts(cells, run_of), _parts(cells, level_of)
    by_run, by_level = (tuple(part.value for part in parts) for parts in (runs, levels))
    run_gaps, level_gaps = _gaps(by_run, fair.runs, fair.value), _gaps(by_level, fair.levels, fair.value)
    errors = _boundary(whole.games, risk) if risk else float(ndtri(0.975))
    reach = errors * max(standard_error(whole), least_error)
    if runs:
        reach = max(reach, float(stdtrit(len(runs) - 1, 0.975)) * stdev(run_gaps) / sqrt(len(runs)))
    differ = _differ(runs, run_gaps, whole), _differ(levels, level_gaps, whole)
    value = whole.value
    return Figure(value, value - reach, value + reach, int(whole.games), by_run, by_level, *differ)


def mean_of(group: Iterable[Sequence[Moments]]) -> Figure:
    """It has no interval."""
    group = [*group]

    def by_part(part_of: Callable[[int], int]) -> tuple[float, ...]:
        each = [_parts(cells, part_of) for cells in group]
        return (
            tuple(fmean(one.value for one in parts) for parts in zip(*each, strict=True)) if all(each) else ()
        )

    return Figure(
        fmean(together(cells).value for cells in group), 0, 0, 0, by_part(run_of), by_part(level_of)
    )


def verdict_on(figure: Figure, fair: Figure, margin: float) -> str:
    runs, levels = _gaps(figure.runs, fair.runs, fair.value), _gaps(figure.levels, fair.levels, fair.value)
    if not (runs and levels):
        return UNSURE
    real = (runs if figure.runs_differ else []) + (levels if figure.levels_differ else [])
    if all(abs(gap) <= margin for gap in (figure.low - fair.value, figure.high - fair.value, *real)):
        return FAIR
    if figure.low > fair.value and min(runs + levels) > 0:
        return HIGH
    return LOW if figure.high < fair.value and max(runs + levels) < 0 else UNSURE
