"""A study's intervals and verdicts, on made-up results whose truth is known."""

import json
from statistics import stdev

import numpy as np
import pytest
from scipy.stats import t as student

from gm_assist.playtest.confidence_sequences import interval_from_counts, interval_from_moments
from gm_assist.playtest.dependence import holding_sentences, parts_that_hold
from gm_assist.playtest.evidence import (
    SHARE_SPAN,
    StratifiedEstimate,
    breakdown_of,
    describe,
    estimate_for_a_verdict,
    mean_of,
    verdict_on,
)
from gm_assist.playtest.fair_shares import WinShareGroup
from gm_assist.playtest.findings import FairnessFinding
from gm_assist.playtest.intervals import estimate_share
from gm_assist.playtest.samples import results_kind
from gm_assist.playtest.tally import OneGameMeasurement, PlaytestTally, SampleMoments

HALF, KEY = StratifiedEstimate(0.5), ("role", "red")


def wins(won, games):
    return SampleMoments(games, won, games, won, won, games)


def exactly(share_in, rounds=1000, *, has_runs=True):
    """Return the breakdown of games whose share of wins is a function of the run and the level of odds."""
    tally = PlaytestTally(12)
    tally.add(
        {
            number: {KEY: OneGameMeasurement(number // 12 < rounds * share_in(number % 4, number % 3))}
            for number in range(12 * rounds)
        }
    )
    return breakdown_of([tally], KEY, has_runs=has_runs)


def judged(measure, fair=HALF):
    estimate = estimate_for_a_verdict(measure, 0.01, SHARE_SPAN, fair)
    return verdict_on(estimate, fair, 0.04), estimate.depends_on


@pytest.mark.parametrize("share", [0.5, 0.03])
def test_looking_again_and_again_misleads_seldom_where_an_ordinary_interval_often_would(share):
    studies = np.random.default_rng(1).binomial(40, share, (100, 20)).cumsum(axis=1).tolist()

    def misled(interval):
        looks = ([interval(won, 40 * look) for look, won in enumerate(study, 1)] for study in studies)
        return sum(any(not one.low <= share <= one.high for one in study) for study in looks) / len(studies)

    betting = misled(lambda won, games: interval_from_moments(wins(won, games), 0, 1, 0.05))
    assert betting <= 0.05 < misled(estimate_share)


def test_no_wins_in_220_games_is_under_7_percent_even_among_many_findings():
    assert interval_from_moments(wins(0, 220), 0, 1, 0.05 / 500).high < 0.07


def test_moments_give_the_same_interval_as_counts_for_wins_and_losses():
    by_counts = interval_from_counts({0: 70, 1: 30}, 0, 1, 0.01)
    assert interval_from_moments(wins(30, 100), 0, 1, 0.01) == pytest.approx(by_counts, abs=1e-3)


def test_results_that_hardly_vary_give_a_narrower_interval():
    steady, wild = (interval_from_counts({0.5 - by: 200, 0.5 + by: 200}, 0, 1, 0.01) for by in (0.05, 0.5))
    assert steady.high - steady.low < (wild.high - wild.low) / 4


def test_fair_needs_the_whole_interval_inside_the_margin():
    assert [judged(exactly(lambda *_: 0.5, rounds))[0] for rounds in (20, 1000)] == ["cannot tell", "fair"]


def test_a_verdict_that_one_run_of_learning_contradicts_is_withheld():
    assert judged(exactly(lambda run, _: 0.4 if run == 0 else 0.7)) == ("cannot tell", ("learning",))


def test_quarters_of_the_games_are_never_blamed_on_learning():
    assert judged(exactly(lambda run, _: 0.4 if run == 0 else 0.7, has_runs=False)) == ("high", ())


def test_the_interval_covers_that_of_the_runs_values_even_if_their_gaps_are_alike():
    measure = exactly(lambda run, _: 0.3 + run / 10)
    estimate = estimate_for_a_verdict(measure, 0.01, SHARE_SPAN, mean_of([measure, measure]))
    half_width = student.ppf(0.975, 3) * stdev([0.3, 0.4, 0.5, 0.6]) / 2
    assert (estimate.low, estimate.high) == pytest.approx((0.45 - half_width, 0.45 + half_width), abs=0.002)


def test_a_mean_that_is_fair_only_because_the_odds_cancel_is_not_called_fair():
    assert judged(exactly(lambda _, level: 0.4 + level / 10)) == ("cannot tell", ("odds",))


def test_a_share_that_only_follows_the_fair_share_does_not_depend_on_the_odds():
    measure = exactly(lambda _, level: 0.2 + level / 10)
    assert judged(measure, mean_of([measure, measure])) == ("fair", ())


def test_a_count_has_no_negative_lower_end():
    tally = PlaytestTally(12)
    tally.add({number: {KEY: OneGameMeasurement(9 * (number == 5))} for number in range(24)})
    assert describe(breakdown_of([tally], KEY, has_runs=False), is_a_share=False).low == 0


@pytest.mark.parametrize(
    ("shares", "holding", "sentence"),
    [
        ({"usual": 0.5, "shooter": 0.9, "brawler": 0.5}, ["shooter"], 'holds only with the "shooter" forces'),
        ({"usual": 0.5, "shooter": 0.8, "brawler": 0.8}, ["shooter", "brawler"], "not hold with the usual"),
        ({"usual": 0.7, "shooter": 0.9, "brawler": 0.6}, None, None),
    ],
)
def test_a_finding_that_holds_for_only_some_forces_says_which(shares, holding, sentence):
    tally = PlaytestTally(12)
    for number in range(3600):
        forces = [*shares][number // 12 % 3]
        samples = {KEY: OneGameMeasurement(number // 36 < 100 * shares[forces])}
        tally.add({number: samples})
        tally.add_conditions(number, samples, [("forces", forces)])
    estimate = estimate_for_a_verdict(breakdown_of([tally], KEY, has_runs=False), 0.01, SHARE_SPAN, HALF)
    finding = FairnessFinding(*KEY, None, estimate, HALF, verdict_on(estimate, HALF, 0.04))
    assert (finding.verdict, estimate.depends_on) == ("high", ("forces",))
    assert parts_that_hold(finding).get("forces") == holding
    assert [sentence in said for said in holding_sentences(finding)] == [True] * bool(sentence)


def roles_of(results):
    """Return the group and the breakdowns of some games, given how many games each result had."""
    games = [dict(result) for result, count in results.items() for _ in range(count)]
    np.random.default_rng(1).shuffle(games)
    tally, one = PlaytestTally(12), OneGameMeasurement(1)
    tally.add(
        {
            number: {("role", role): OneGameMeasurement(won) for role, won in game.items()}
            | {(results_kind("role"), json.dumps(game)): one}
            for number, game in enumerate(games)
        }
    )
    members = {role: breakdown_of([tally], ("role", role), has_runs=False) for role in games[0]}
    return WinShareGroup(tally, "role", members), members


def won_by(winners, roles="abcd"):
    return tuple((role, int(role in winners)) for role in roles)


def test_a_hopeless_role_does_not_drag_down_the_fair_share():
    group, _ = roles_of({won_by("a"): 330, won_by("b"): 330, won_by("c"): 330, won_by("d"): 10})
    assert (group.hopeless, group.fair.value) == (["d"], pytest.approx(0.33))


def test_luck_that_moves_one_role_against_a_team_is_not_taken_for_an_edge():
    group, members = roles_of({won_by("a"): 550, won_by("bcd"): 450})
    paired = group.paired_gap("a", 0.01)
    estimate = estimate_for_a_verdict(members["a"], 0.01, SHARE_SPAN, group.fair, paired.standard_error)
    assert verdict_on(estimate, group.fair, 0.04) == "high"  # by its share alone, which would be too strong
    assert verdict_on(estimate, group.fair, 0.04, paired.interval) == "cannot tell"
