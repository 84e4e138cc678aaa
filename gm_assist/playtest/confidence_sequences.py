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
"""The parts of the wealth that are risked in a game, each with the share of the first wealth that does so.

A small stake is best for finding a small gap, and a large one for a large gap.
"""
_STEPS = 2**14
"""Into how many steps the way from the measured mean to a bound is cut, in search of an interval's end."""

_Gains = Sequence[tuple[float, float]]
"""What a bet gained for each unit staked, which is at least -1, each with the number of games that it did."""


def interval_from_counts(
    counts: Mapping[float, int], least: float, most: float, risk: float
) -> IntervalEstimate:
    """Return the mean of some results, given how often each came up, with its confidence sequence.

    Every possible result must lie between `least` and `most`. `risk` is the chance of ever missing the truth.
    """
    mean = sum(result * count for result, count in counts.items()) / sum(counts.values())

    def gains(number: float, bound: float) -> _Gains:
        return [((result - number) / (number - bound), count) for result, count in counts.items()]

    return IntervalEstimate(mean, *(_end(mean, bound, gains, risk / 2) for bound in (least, most)))


def interval_from_moments(moments: SampleMoments, least: float, most: float, risk: float) -> IntervalEstimate:
    """Return a measure's value with its confidence sequence, knowing only its mean and its variance.

    Of all results with these moments, the worst for the bettor have two values, one of which is the bound.
    So those are assumed, which is exact for wins and losses.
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
    """Return about how many games make an interval this narrow, for results with this variance."""
    return 2 * variance * log(2 / risk / min(_STAKES.values())) / half_width**2


def _end(mean: float, bound: float, gains: Callable[[float, float], _Gains], risk: float) -> float:
    """Return the number nearest to the mean, on the side of one bound, that the betting has ruled out."""

    def number_at(step: int) -> float:
        return mean + (bound - mean) * step / _STEPS

    def is_ruled_out(step: int) -> bool:
        return _has_grown(gains(number_at(step), bound), 1 / risk)

    if abs(mean - bound) < 1e-9:
        return bound
    return number_at(bisect(range(_STEPS), False, key=is_ruled_out))


def _has_grown(gains: _Gains, times: float) -> bool:
    """Say whether the bettor's wealth has grown so many times."""
    logarithms = {stake: sum(count * log1p(stake * gain) for gain, count in gains) for stake in _STAKES}
    return sum(share * exp(min(logarithms[stake], 100)) for stake, share in _STAKES.items()) >= times
