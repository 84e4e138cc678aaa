"""A study's intervals and verdicts, on made-up results whose truth is known."""

import numpy as np
import pytest

from gm_assist.playtest.evidence import (
    STRATA,
    StratifiedEstimate,
    estimate_from_strata,
    fair_share_of,
    verdict_on,
)
from gm_assist.playtest.tally import SampleMoments

HALF = StratifiedEstimate(0.5)


def strata_of(wins, games):
    return [SampleMoments(games, won, games, won, won, games) for won in map(int, wins)]


def exactly(share_in, games=1000):
    return strata_of([games * share_in(stratum % 4, stratum % 3) for stratum in range(STRATA)], games)


def looks(rng, share, count):
    wins = rng.binomial(20, share, (count, STRATA)).cumsum(axis=0)
    return (strata_of(own, 20 * look) for look, own in enumerate(wins, 1))


@pytest.mark.parametrize("share", [0.5, 0.03])
def test_looking_again_and_again_misleads_seldom_where_an_ordinary_interval_often_would(share):
    def misled(risk):
        rng = np.random.default_rng(1)
        studies = (
            [estimate_from_strata(strata, risk) for strata in looks(rng, share, 25)] for _ in range(150)
        )
        return sum(any(not one.low <= share <= one.high for one in study) for study in studies) / 150

    assert misled(0.05) <= 0.05 < misled(None)


def test_fair_needs_the_whole_interval_inside_the_margin():
    few, many = (estimate_from_strata(exactly(lambda *_: 0.5, games), 0.01) for games in (20, 1000))
    assert [verdict_on(one, HALF, 0.04) for one in (few, many)] == ["cannot tell", "fair"]


def test_a_verdict_that_one_run_of_learning_contradicts_is_withheld():
    estimate = estimate_from_strata(exactly(lambda run, _: 0.4 if run == 0 else 0.7), 0.01, HALF)
    assert (verdict_on(estimate, HALF, 0.04), estimate.runs_differ, estimate.levels_differ) == (
        "cannot tell",
        True,
        False,
    )


def test_a_mean_that_is_fair_only_because_the_odds_cancel_is_not_called_fair():
    estimate = estimate_from_strata(exactly(lambda _, level: 0.4 + level / 10), 0.01, HALF)
    assert (verdict_on(estimate, HALF, 0.04), estimate.levels_differ) == ("cannot tell", True)


def test_a_share_that_only_follows_the_fair_share_does_not_depend_on_the_odds():
    strata = exactly(lambda _, level: 0.2 + level / 10)
    estimate = estimate_from_strata(strata, 0.01, fair := fair_share_of([strata, strata]))
    assert (verdict_on(estimate, fair, 0.04), estimate.levels_differ) == ("fair", False)
