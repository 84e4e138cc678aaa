"""Shares and means with their 95% intervals."""

from collections.abc import Mapping
from math import inf, sqrt
from typing import NamedTuple

_Z = 1.959964
_SURPRISE = 10
"""How far from the mean a result that has not come up yet is taken to lie, where nothing else bounds it."""


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def share(count: int, out_of: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too."""
    if not out_of:
        return Estimate(0, 0, 1)
    middle = (count + _Z**2 / 2) / (out_of + _Z**2)
    reach = _Z * sqrt(count * (out_of - count) / out_of + _Z**2 / 4) / (out_of + _Z**2)
    return Estimate(count / out_of, max(middle - reach, 0), min(middle + reach, 1))


def mean(results: Mapping[int, int], least: float = -inf, most: float = inf) -> Estimate:
    """From the number of games with each result, and any bounds that a result is known to keep within.

    Student's interval alone is too narrow where a few games hold much of the sum. So each end is Student's
    after one more game like the most extreme on that side. It is also far enough out for results that have
    not come up: n games can easily miss one whose chance is 3/n.
    """
    results = {result: games for result, games in results.items() if games}
    count = sum(results.values())
    if not count:
        return Estimate(0, max(least, -_SURPRISE), min(most, _SURPRISE))
    total = sum(result * games for result, games in results.items())
    squares = sum(result**2 * games for result, games in results.items())
    value, lowest, highest = total / count, min(results), max(results)
    low = min(
        _student(total + lowest, squares + lowest**2, count + 1).low,
        value - 3 / count * min(value - least, _SURPRISE),
    )
    high = max(
        _student(total + highest, squares + highest**2, count + 1).high,
        value + 3 / count * min(most - value, _SURPRISE),
    )
    return Estimate(value, max(low, least), min(high, most))


def _student(total: int, squares: int, count: int) -> Estimate:
    from scipy.special import stdtrit  # slow to import, and only findings need it

    variance = (count * squares - total**2) / (count * (count - 1))
    value, reach = total / count, float(stdtrit(count - 1, 0.975)) * sqrt(variance / count)
    return Estimate(value, value - reach, value + reach)
