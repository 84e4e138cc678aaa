"""Confidence sequences and verdicts for `study` and `sweep`, which hold however often they are looked at."""

from collections.abc import Iterable, Sequence
from math import log, sqrt
from statistics import NormalDist, fmean
from typing import Any, NamedTuple

from gm_assist.playtest.intervals import IntervalEstimate, student_half_width
from gm_assist.playtest.simulator import ODDS_LEVELS
from gm_assist.playtest.tally import SampleMoments, pooled
from gm_assist.playtest.training import TRAINING_RUNS

HIGH, LOW, FAIR, UNSURE = "high", "low", "fair", "cannot tell"
"""The verdicts on a measure, as they are printed."""
STRATA = TRAINING_RUNS * len(ODDS_LEVELS)
"""How many pairings there are of a training run with a level of odds. A study's games take them in turn."""
_PRIOR_RESIDUAL_SQUARES = 2
"""Added to a measure's variation, so that what has not happened yet is not taken to be impossible."""
_TIGHTEST_NEAR_GAMES = 200
"""The number of games at which the confidence sequence begins to be tight. It loosens only slowly later."""
_RISK_OF_FALSE_DIFFERENCE = 0.001
"""The chance that training runs, or levels of odds, are said to differ when they are alike."""


class StratifiedEstimate(NamedTuple):
    """A measure with its confidence interval, and its value in each training run and at each odds level."""

    value: float
    low: float = 0
    high: float = 0
    games: int = 0
    by_run: tuple[float, ...] = ()
    """The value in each training run's games. It is empty until every run has had a game."""
    by_level: tuple[float, ...] = ()
    """The value at low, usual and high odds. It is empty until every level has had a game."""
    runs_differ: bool = False
    """Whether the training runs differ by more than luck."""
    levels_differ: bool = False
    """Whether the levels of odds differ by more than luck."""

    @property
    def overall(self) -> IntervalEstimate:
        """The value and its interval alone."""
        return IntervalEstimate(self.value, self.low, self.high)

    def clamped(self, least: float, most: float) -> "StratifiedEstimate":
        """Return this estimate with its interval cut down to what is possible."""
        return self._replace(low=max(self.low, least), high=min(self.high, most))

    def negated(self) -> "StratifiedEstimate":
        """Return this estimate as seen from the other side, such as B's lead over A from A's over B."""
        by_run, by_level = (tuple(-value for value in values) for values in (self.by_run, self.by_level))
        return self._replace(
            value=-self.value, low=-self.high, high=-self.low, by_run=by_run, by_level=by_level
        )

    def as_json(self) -> dict[str, Any]:
        """Return the estimate under its documented JSON keys."""
        return {
            **self.overall.as_json(),
            "games": self.games,
            "by_run": [round(value, 5) for value in self.by_run],
            "by_odds": [round(value, 5) for value in self.by_level],
        }


NO_EFFECT = StratifiedEstimate(0)
"""The fair value of a measure that is a difference."""


def standard_error(moments: SampleMoments) -> float:
    """Return the standard error of a measure's value, or 1 if no game has had the measure."""
    return (
        sqrt(moments.residual_squares + _PRIOR_RESIDUAL_SQUARES) / moments.weights if moments.weights else 1
    )


def _mixture_boundary(games: float, risk: float) -> float:
    """Return Robbins's normal mixture boundary in standard errors, which is ever crossed with this risk."""
    return sqrt((1 + _TIGHTEST_NEAR_GAMES / games) * (log(1 + games / _TIGHTEST_NEAR_GAMES) - 2 * log(risk)))


def _regrouped(strata: Sequence[SampleMoments], count: int) -> list[SampleMoments]:
    """Pool the strata by training run or by level of odds, of which there are `count`.

    The result is empty unless every run or level has had a game.
    """
    parts = [pooled(strata[index::count]) for index in range(count)]
    return parts if all(part.weights for part in parts) else []


def _gaps(values: Sequence[float], fair_values: Sequence[float], overall_fair: float) -> list[float]:
    """Return how far each run's or level's value is above its own fair value, or else the overall one."""
    return [
        value - fair for value, fair in zip(values, fair_values or [overall_fair] * len(values), strict=False)
    ]


def _parts_differ(parts: Sequence[SampleMoments], gaps: Sequence[float], whole: SampleMoments) -> bool:
    """Say whether the runs' or levels' gaps from fair differ by more than luck, by Cochran's Q test."""
    from scipy.special import chdtri  # slow to import, and `simulate` does not need it

    if not parts:
        return False
    weights = [part.weights for part in parts]
    mean, variance = fmean(gaps, weights), standard_error(whole) ** 2 * whole.weights
    spread = sum(weight * (gap - mean) ** 2 for weight, gap in zip(weights, gaps, strict=True)) / variance
    return bool(spread > chdtri(len(parts) - 1, _RISK_OF_FALSE_DIFFERENCE))


def estimate_from_strata(
    strata: Sequence[SampleMoments],
    risk: float | None = None,
    fair: StratifiedEstimate = NO_EFFECT,
    least_standard_error: float = 0,
    *,
    has_runs: bool = True,
) -> StratifiedEstimate:
    """Estimate a measure from its moments in each of the `STRATA`.

    With a `risk`, that is the chance that the interval ever misses the truth, however often it is looked at.
    Without, the interval is an ordinary 95% one. Either way it covers Student's for the training runs' mean.
    Each run and each level is set against its own fair value, since bloodier games have more winners.

    Unless the bots had several runs of learning (`has_runs`), the games are still split in four. Those
    quarters are alike but for luck, and so are never said to differ.
    """
    whole = pooled(strata)
    if not whole.weights:
        return StratifiedEstimate(0, -1, 1)
    runs, levels = _regrouped(strata, TRAINING_RUNS), _regrouped(strata, len(ODDS_LEVELS))
    by_run, by_level = (tuple(part.value for part in parts) for parts in (runs, levels))
    run_gaps, level_gaps = _gaps(by_run, fair.by_run, fair.value), _gaps(by_level, fair.by_level, fair.value)
    errors = _mixture_boundary(whole.games, risk) if risk else NormalDist().inv_cdf(0.975)
    half_width = errors * max(standard_error(whole), least_standard_error)
    if runs:
        half_width = max(half_width, student_half_width(run_gaps))
    return StratifiedEstimate(
        whole.value,
        whole.value - half_width,
        whole.value + half_width,
        whole.games,
        by_run,
        by_level,
        runs_differ=has_runs and _parts_differ(runs, run_gaps, whole),
        levels_differ=_parts_differ(levels, level_gaps, whole),
    )


def fair_share_of(group: Iterable[Sequence[SampleMoments]]) -> StratifiedEstimate:
    """Return the mean of a group's shares of wins, such as all the seats', overall and by run and level.

    Each member of the group is given as its moments in each stratum. The result has no interval.
    """
    group = [*group]

    def means(count: int) -> tuple[float, ...]:
        members = [_regrouped(strata, count) for strata in group]
        by_part = zip(*members, strict=True) if all(members) else ()
        return tuple(fmean(moments.value for moments in part) for part in by_part)

    overall = fmean(pooled(strata).value for strata in group)
    return StratifiedEstimate(overall, by_run=means(TRAINING_RUNS), by_level=means(len(ODDS_LEVELS)))


def verdict_on(estimate: StratifiedEstimate, fair: StratifiedEstimate, margin: float) -> str:
    """Judge whether a measure is `HIGH`, `LOW` or `FAIR`, or return `UNSURE`.

    Fair means that the whole interval is within the margin, and so are runs or levels that really differ.
    High or low means that the interval, every training run and every level are on one side of the fair value.
    """
    run_gaps = _gaps(estimate.by_run, fair.by_run, fair.value)
    level_gaps = _gaps(estimate.by_level, fair.by_level, fair.value)
    if not (run_gaps and level_gaps):
        return UNSURE
    real_gaps = (run_gaps if estimate.runs_differ else []) + (level_gaps if estimate.levels_differ else [])
    if all(abs(gap) <= margin for gap in (estimate.low - fair.value, estimate.high - fair.value, *real_gaps)):
        return FAIR
    if estimate.low > fair.value and min(run_gaps + level_gaps) > 0:
        return HIGH
    return LOW if estimate.high < fair.value and max(run_gaps + level_gaps) < 0 else UNSURE
