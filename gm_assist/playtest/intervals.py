"""Ordinary 95% confidence intervals for shares and means, as `simulate` and `compare` give them."""

from collections.abc import Callable, Sequence
from math import inf, sqrt
from statistics import fmean, stdev
from typing import Any, NamedTuple

from gm_assist.playtest.tally import SampleMoments, pooled

_Z_95 = 1.959964
"""How many standard errors a normal 95% interval reaches on each side."""
_UNSEEN_RESULT_DISTANCE = 10
"""How far from the mean a result that has not come up yet is taken to lie, where nothing else bounds it."""
_SPREAD_BEYOND_LUCK = 1.94
"""Four training runs that are alike spread over this many standard errors only once in 100 times."""


class IntervalEstimate(NamedTuple):
    """A measured value with the two ends of its confidence interval."""

    value: float
    low: float
    high: float

    def as_json(self) -> dict[str, float]:
        """Return the three numbers by name, rounded to five places."""
        return {name: round(number, 5) for name, number in self._asdict().items()}


def estimate_share(count: float, out_of: float) -> IntervalEstimate:
    """Return a proportion with Wilson's 95% interval, which also holds near 0 and 1."""
    if not out_of:
        return IntervalEstimate(0, 0, 1)
    middle = (count + _Z_95**2 / 2) / (out_of + _Z_95**2)
    half_width = _Z_95 * sqrt(count * (out_of - count) / out_of + _Z_95**2 / 4) / (out_of + _Z_95**2)
    return IntervalEstimate(count / out_of, max(middle - half_width, 0), min(middle + half_width, 1))


def estimate_mean(
    moments: SampleMoments, least: float = -inf, most: float = inf, risk: float = 0.05
) -> IntervalEstimate:
    """Return the mean of some games' results with an interval, within any bounds known for a result.

    `risk` is the chance that the interval misses the truth.

    Student's interval alone is too narrow where a few games hold much of the sum. So each end is Student's
    after one more game like the most extreme on that side. It is also far enough out for results that have
    not come up: n games can easily miss one whose chance is 3/n.
    """
    if not (games := moments.games):
        return IntervalEstimate(0, max(least, -_UNSEEN_RESULT_DISTANCE), min(most, _UNSEEN_RESULT_DISTANCE))

    def after_one_more(result: float) -> IntervalEstimate:
        count, total, squares = games + 1, moments.amounts + result, moments.amount_squares + result**2
        variance = (count * squares - total**2) / (count * (count - 1))
        mean, half_width = total / count, _student_quantile(count, risk) * sqrt(variance / count)
        return IntervalEstimate(mean, mean - half_width, mean + half_width)

    mean = moments.value
    low = min(
        after_one_more(moments.lowest).low, mean - 3 / games * min(mean - least, _UNSEEN_RESULT_DISTANCE)
    )
    high = max(
        after_one_more(moments.highest).high, mean + 3 / games * min(most - mean, _UNSEEN_RESULT_DISTANCE)
    )
    return IntervalEstimate(mean, max(low, least), min(high, most))


def _student_quantile(count: int, risk: float = 0.05) -> float:
    """Return the two-sided critical value of Student's t distribution, for the mean of `count` values."""
    from scipy.special import stdtrit  # slow to import, and some reports have no means

    return float(stdtrit(count - 1, 1 - risk / 2))


def student_half_width(values: Sequence[float]) -> float:
    """Return how far Student's 95% interval for the mean of these values reaches on each side."""
    return _student_quantile(len(values)) * stdev(values) / sqrt(len(values))


def share_over_runs(by_run: Sequence[SampleMoments]) -> dict[str, Any]:
    """Return, as JSON, the share of yeses in a yes/no measure, from its moments in each training run."""
    return _widened_by_runs(by_run, lambda moments: estimate_share(moments.amounts, moments.games), 0, 1)


def mean_over_runs(by_run: Sequence[SampleMoments], least: float = -inf, most: float = inf) -> dict[str, Any]:
    """Return, as JSON, the mean of a measure within its bounds, from its moments in each training run."""
    return _widened_by_runs(by_run, lambda moments: estimate_mean(moments, least, most), least, most)


def _widened_by_runs(
    by_run: Sequence[SampleMoments],
    estimate: Callable[[SampleMoments], IntervalEstimate],
    least: float,
    most: float,
) -> dict[str, Any]:
    """Return an estimate over all runs as JSON, with its interval widened to cover Student's for their mean.

    Where the runs differ by more than luck, the key `runs` has the least and the greatest of their values.
    """
    overall, runs = estimate(pooled(by_run)), [moments for moments in by_run if moments.games]
    if len(runs) < 2:
        return overall.as_json()
    estimates = [*map(estimate, runs)]
    values = [run.value for run in estimates]
    half_width = student_half_width(values)
    low = min(overall.low, max(overall.value - half_width, least))
    high = max(overall.high, min(overall.value + half_width, most))
    widened: dict[str, Any] = IntervalEstimate(overall.value, low, high).as_json()
    if stdev(values) > _SPREAD_BEYOND_LUCK * fmean((run.high - run.low) / (2 * _Z_95) for run in estimates):
        widened["runs"] = [round(min(values), 5), round(max(values), 5)]
    return widened
