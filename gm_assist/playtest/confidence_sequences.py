"""Confidence sequences for a mean: intervals that hold however often they are looked at.

They are made by betting (Waudby-Smith and Ramdas, 2024). Imagine staking a part of one's wealth in every game
on the result being above some number. If that number is the true mean, the bet is fair, and by Ville's
inequality the wealth ever grows 1/r times with a chance of at most r. So a number against which the bettor
has grown that rich is ruled out. This adapts to the variance: results that hardly vary rule out a lot.
"""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from math import exp, log, log1p

from gm_assist.playtest.intervals import IntervalEstimate
from gm_assist.playtest.tally import SampleMoments

_STAKES = {0.04: 0.15, 0.09: 0.2, 0.17: 0.3, 0.35: 0.2, 0.8: 0.15}
"""The bettor's mix of strategies: each fraction of wealth to stake per game, with its weight in the mix.

A weight is the share of the starting wealth that is bet in that way. A small stake is best for detecting a
small difference, and a large stake for a large difference.
"""
_STEPS = 2**14
"""The resolution of the search for an interval's end: the number of steps between the mean and a bound."""

_Gains = Sequence[tuple[float, float]]
"""A bet's outcomes, as pairs: the gain per unit staked (at least -1), and how many games had that gain."""


def interval_from_counts(
    counts: Mapping[float, int], least: float, most: float, risk: float
) -> IntervalEstimate:
    """Return the mean of some results with its confidence interval, given how often each result came up.

    Every possible result must lie between `least` and `most`. `risk` is the chance that the interval ever
    excludes the true mean, however often it is recomputed as games are added.
    """
    mean = sum(result * count for result, count in counts.items()) / sum(counts.values())

    def gains(number: float, bound: float) -> _Gains:
        return [((result - number) / (number - bound), count) for result, count in counts.items()]

    return IntervalEstimate(mean, *(_end(mean, bound, gains, risk / 2) for bound in (least, most)))


def interval_from_moments(moments: SampleMoments, least: float, most: float, risk: float) -> IntervalEstimate:
    """Return a measure's value with its confidence interval, knowing only its mean and its variance.

    The results are assumed to have the distribution with these moments that is worst for the bettor. That
    distribution has two values, one of which is `least` or `most`. The assumption is exact for wins and
    losses.
    """
    games, weight = moments.games, moments.weights / moments.games

    def gains(number: float, bound: float) -> _Gains:
        mean, stake = (moments.value - number) / (number - bound), weight * (number - bound)
        variance = max(moments.squares_about(number) / games / stake**2 - mean**2, 0)
        losses = games * variance / (variance + (mean + 1) ** 2)
        return [(-1, losses), (mean + variance / (mean + 1), games - losses)]

    ends = (_end(moments.value, bound, gains, risk / 2) for bound in (least, most))
    return IntervalEstimate(moments.value, *ends)


def games_for_precision(variance: float, half_width: float, risk: float) -> float:
    """Estimate how many games are needed for an interval of `half_width`, if results have this variance."""
    return 2 * variance * log(2 / risk / min(_STAKES.values())) / half_width**2


def _end(mean: float, bound: float, gains: Callable[[float, float], _Gains], risk: float) -> float:
    """Return one end of the interval: the value nearest to `mean`, towards `bound`, that betting rules out.

    Return `bound` itself if no value is ruled out.
    """

    def number_at(step: int) -> float:
        return mean + (bound - mean) * step / _STEPS

    def is_ruled_out(step: int) -> bool:
        return _has_grown(gains(number_at(step), bound), 1 / risk)

    if abs(mean - bound) < 1e-9:
        return bound
    return number_at(bisect(range(_STEPS), False, key=is_ruled_out))


def _has_grown(gains: _Gains, times: float) -> bool:
    """Say whether these gains have multiplied the bettor's starting wealth by at least `times`."""
    logarithms = {stake: sum(count * log1p(stake * gain) for gain, count in gains) for stake in _STAKES}
    return sum(share * exp(min(logarithms[stake], 100)) for stake, share in _STAKES.items()) >= times
