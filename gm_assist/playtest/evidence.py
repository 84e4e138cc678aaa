"""Estimates a measure from a study's or a sweep's games, finds what it depends on, and judges it.

A *measure* is a quantity that is sampled in each game, such as whether seat 1 won. A *factor* is something
that is varied between games: the training run, the odds, the forces or the terrain. A *part* is one level of
a factor, such as the low odds. A *gap* is a measured value minus the value that would be fair.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import inf, sqrt
from statistics import fmean
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

from gm_assist.playtest.confidence_sequences import interval_from_moments
from gm_assist.playtest.intervals import IntervalEstimate, estimate_mean, estimate_share, student_half_width
from gm_assist.playtest.simulator import ODDS_LEVELS
from gm_assist.playtest.tally import MeasureKey, PlaytestTally, SampleMoments, pooled
from gm_assist.playtest.training import TRAINING_RUNS

HIGH, LOW, FAIR, UNSURE = "high", "low", "fair", "cannot tell"
"""The verdicts on a measure, as they are printed."""
LEARNING, ODDS, FORCES, TERRAIN = "learning", "odds", "forces", "terrain"
"""The names of the factors that are varied between games."""
STRATA = TRAINING_RUNS * len(ODDS_LEVELS)
"""How many pairings there are of a training run with a level of odds. A study's games take them in turn."""
SHARE_SPAN, DIFFERENCE_SPAN = (0.0, 1.0), (-1.0, 1.0)
"""The ranges of one game's sample: for a share of games, and for a difference between two shares."""
_PRIOR_RESIDUAL_SQUARES = 2
"""Added to a measure's variation, so that what has not happened yet is not taken to be impossible."""
_RISK_OF_FALSE_DIFFERENCE = 0.001
"""The significance level of the test of whether a measure differs between the parts of a factor."""

ValuesByPart: TypeAlias = Mapping[str, Mapping[str, float]]
"""A measure's values, by the name of the factor and then by the name of the part."""


class MeasureBreakdown(NamedTuple):
    """A measure's sample moments over all the games, and separately for each part of each factor."""

    whole: SampleMoments
    parts: Mapping[str, Mapping[str, SampleMoments]]
    has_runs: bool = False
    """Whether the bots had several training runs.

    If not, the parts of `LEARNING` are just arbitrary quarters of the games.
    """

    @property
    def values(self) -> ValuesByPart:
        return {
            factor: {name: part.value for name, part in parts.items()} for factor, parts in self.parts.items()
        }

    @property
    def standard_error(self) -> float:
        whole = self.whole
        return sqrt(whole.residual_squares + _PRIOR_RESIDUAL_SQUARES) / whole.weights if whole.weights else 1


def breakdown_of(
    tallies: Sequence[PlaytestTally], key: MeasureKey, *, has_runs: bool, missing_is_zero: bool = False
) -> MeasureBreakdown:
    """Pool a measure's moments from some tallies, overall and by factor.

    Each tally must have `STRATA` strata. The factors `LEARNING` and `ODDS` are left out until every one of
    their parts has a sample. The other factors list only the parts that have samples.
    """
    by_tally = [tally.by_stratum(key, missing_is_zero=missing_is_zero) for tally in tallies]
    strata, parts = [*map(pooled, zip(*by_tally, strict=True))], dict[str, dict[str, SampleMoments]]()
    for factor, names in ((LEARNING, [*map(str, range(1, TRAINING_RUNS + 1))]), (ODDS, ODDS_LEVELS)):
        found = {name: pooled(strata[index :: len(names)]) for index, name in enumerate(names)}
        if all(part.weights for part in found.values()):
            parts[factor] = found
    for (factor, name), under in (pair for tally in tallies for pair in tally.by_condition.items()):
        if (part := under.by_stratum(key, missing_is_zero=missing_is_zero)[0]).weights:
            earlier = parts.setdefault(factor, {}).get(name)
            parts[factor][name] = pooled([earlier, part]) if earlier else part
    return MeasureBreakdown(pooled(strata), parts, has_runs)


class StratifiedEstimate(NamedTuple):
    """A measure with its confidence interval, and its value in each part of each factor."""

    value: float
    low: float = 0
    high: float = 0
    games: int = 0
    parts: ValuesByPart = MappingProxyType({})
    depends_on: tuple[str, ...] = ()
    """The factors between whose parts the measure differs significantly."""

    @property
    def overall(self) -> IntervalEstimate:
        """The value and its interval alone."""
        return IntervalEstimate(self.value, self.low, self.high)

    def gaps_by(self, factor: str, fair: "StratifiedEstimate") -> dict[str, float]:
        """Return the gap from fair in each part of a factor.

        A part is compared with its own fair value if `fair` has one, and otherwise with the overall fair
        value. Fair values can differ between parts because, for example, bloodier games have more winners.
        """
        fair_values = fair.parts.get(factor, {})
        return {
            name: value - fair_values.get(name, fair.value)
            for name, value in self.parts.get(factor, {}).items()
        }

    def negated(self) -> "StratifiedEstimate":
        """Return this estimate as seen from the other side, such as B's lead over A from A's over B."""
        parts = {
            factor: {name: -value for name, value in values.items()} for factor, values in self.parts.items()
        }
        return self._replace(value=-self.value, low=-self.high, high=-self.low, parts=parts)

    def as_json(self) -> dict[str, Any]:
        """Return the estimate under its documented JSON keys."""

        def rounded(factor: str) -> dict[str, float]:
            return {name: round(value, 5) for name, value in sorted(self.parts.get(factor, {}).items())}

        return {
            **self.overall.as_json(),
            "games": self.games,
            "by_run": [*rounded(LEARNING).values()],
            "by_odds": [odds[level] for level in ODDS_LEVELS] if (odds := rounded(ODDS)) else [],
            "by_forces": rounded(FORCES),
            "by_terrain": rounded(TERRAIN),
        }


NO_EFFECT = StratifiedEstimate(0)
"""The fair value of a measure that is a difference."""


def estimate_for_a_verdict(
    measure: MeasureBreakdown,
    risk: float,
    span: tuple[float, float] | None,
    fair: StratifiedEstimate = NO_EFFECT,
    least_standard_error: float = 0,
) -> StratifiedEstimate:
    """Estimate a measure that is to get a verdict, with an interval from a confidence sequence.

    `risk` is the chance that the interval ever excludes the true value. `span` is the range of one game's
    sample; with None, it is estimated from the games so far. `least_standard_error` is a floor on the
    standard error in the test of whether parts differ. It matters when the gap from `fair` is less certain
    than the measure itself.
    """
    whole = measure.whole
    if not whole.weights:
        return StratifiedEstimate(0, *(span or DIFFERENCE_SPAN))
    if span is None:
        reach = 2 * max(-whole.lowest, whole.highest, 0.5) * whole.games / whole.weights
        span = -reach, reach
    return _with_parts(measure, interval_from_moments(whole, *span, risk), span, fair, least_standard_error)


def describe(measure: MeasureBreakdown, *, is_a_share: bool) -> StratifiedEstimate:
    """Estimate a measure that gets no verdict, with an ordinary 95% interval.

    If no game has had a negative value, the measure is assumed to be a count, and its interval stops at 0.
    """
    whole = measure.whole
    if is_a_share:
        return _with_parts(measure, estimate_share(whole.amounts, whole.games), SHARE_SPAN)
    least = 0 if whole.lowest >= 0 else -inf
    return _with_parts(measure, estimate_mean(whole, least), (least, inf))


def _with_parts(
    measure: MeasureBreakdown,
    interval: IntervalEstimate,
    span: tuple[float, float],
    fair: StratifiedEstimate = NO_EFFECT,
    least_standard_error: float = 0,
) -> StratifiedEstimate:
    """Build an estimate from an interval, adding each part's value and the factors that matter.

    If there were several training runs, the interval is widened to cover Student's t interval for the mean of
    the runs.
    """
    estimate = StratifiedEstimate(*interval, measure.whole.games, measure.values)
    if measure.has_runs and LEARNING in measure.parts:
        half_width = student_half_width([*estimate.parts[LEARNING].values()])
        estimate = estimate._replace(
            low=max(min(estimate.low, estimate.value - half_width), span[0]),
            high=min(max(estimate.high, estimate.value + half_width), span[1]),
        )
    variance = max(measure.standard_error, least_standard_error) ** 2 * measure.whole.weights
    differing = (
        factor
        for factor, parts in measure.parts.items()
        if len(parts) > 1 and (factor != LEARNING or measure.has_runs)
        if _differ(estimate.gaps_by(factor, fair), parts, variance)
    )
    return estimate._replace(depends_on=tuple(differing))


def _differ(gaps: Mapping[str, float], parts: Mapping[str, SampleMoments], variance: float) -> bool:
    """Say whether some parts' gaps from fair differ by more than luck, by Cochran's Q test."""
    from scipy.special import chdtri  # slow to import, and `simulate` does not need it

    mean = fmean([*gaps.values()], [parts[name].weights for name in gaps])
    spread = sum(parts[name].weights * (gap - mean) ** 2 for name, gap in gaps.items()) / variance
    return bool(spread > chdtri(len(parts) - 1, _RISK_OF_FALSE_DIFFERENCE))


def mean_of(group: Sequence[MeasureBreakdown]) -> StratifiedEstimate:
    """Return the unweighted mean of several measures, without an interval.

    The mean is given overall, and for each part in which every one of the measures was sampled.
    """
    by_member, parts = [member.values for member in group], dict[str, dict[str, float]]()
    for factor, names in by_member[0].items():
        for name in names:
            if all(name in values.get(factor, ()) for values in by_member):
                parts.setdefault(factor, {})[name] = fmean(values[factor][name] for values in by_member)
    return StratifiedEstimate(fmean(member.whole.value for member in group), parts=parts)


def verdict_on(
    estimate: StratifiedEstimate,
    fair: StratifiedEstimate,
    margin: float,
    paired_gap: IntervalEstimate | None = None,
) -> str:
    """Judge whether a measure is `HIGH`, `LOW` or `FAIR`, or return `UNSURE`.

    Fair means that the whole interval is within the margin, and so is each part of a factor that it depends
    on. High or low means that the interval is on one side of the fair value, and so are all the training
    runs and levels of odds, if it depends on those.

    Where the fair value is itself measured, `paired_gap` is the gap as measured game by game. It must agree.
    """
    if LEARNING not in estimate.parts or ODDS not in estimate.parts:
        return UNSURE
    gap = estimate.value - fair.value
    ends = [estimate.low - fair.value, estimate.high - fair.value]
    part_gaps = {factor: [*estimate.gaps_by(factor, fair).values()] for factor in estimate.depends_on}
    paired_ends = [paired_gap.low, paired_gap.high] if paired_gap else []
    around_the_gap = [gap + end - paired_gap.value for end in paired_ends] if paired_gap else []
    if all(abs(each) <= margin for each in chain(ends, around_the_gap, *part_gaps.values())):
        return FAIR
    must_agree = [*ends, *paired_ends, *part_gaps.get(LEARNING, ()), *part_gaps.get(ODDS, ())]
    return HIGH if min(must_agree) > 0 else LOW if max(must_agree) < 0 else UNSURE
