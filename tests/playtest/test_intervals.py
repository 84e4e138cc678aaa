"""The 95% intervals cover what they claim to, and are no wider than they need be."""

from collections import Counter
from functools import cache
from math import sqrt
from random import Random

import pytest

from gm_assist.playtest.intervals import (
    IntervalEstimate,
    estimate_mean,
    estimate_share,
    mean_over_runs,
    share_over_runs,
)
from gm_assist.playtest.simulation_report import mean_per_game
from gm_assist.playtest.tally import OneGameMeasurement, PlaytestTally, SampleMoments, pooled

RUNS = 400
SHAPES = {  # each result with its weight
    "vp: a rare 10": {0: 97, 10: 3},
    "vp: a very rare 4": {0: 998, 4: 2},
    "vp: often 1, seldom 10": {0: 70, 1: 28, 10: 2},
    "vp: nearly always 4": {0: 1, 4: 9},
    "vp: a seat's total": {0: 30, 1: 10, 2: 25, 4: 20, 6: 10, 12: 5},
    "change: a few VP": {-4: 3, 0: 85, 1: 4, 6: 8},
    "wins: seldom lost": {-1: 5, 0: 95},
    "wins: either way": {-1: 15, 0: 65, 1: 20},
}


def moments_of(results):
    """Return the moments of some games, from the number of games with each result."""
    return pooled(
        SampleMoments(n, n * x, n, n * x * x, n * x, n, x, x) for x, n in dict(results).items() if n
    )


def mean(results, *bounds):
    return estimate_mean(moments_of(results), *bounds)


@cache
def estimate(kind, results):
    """Estimate a mean within the bounds that a report uses for this kind of measure."""
    return mean(results, *{"vp": (0,), "wins": (-1, 1)}.get(kind, ()))


def true_mean(weights):
    return sum(result * weight for result, weight in weights.items()) / sum(weights.values())


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10, 30, 100, 1000])
def test_a_mean_is_covered(count):
    random, coverage = Random(count), {}
    for name, weights in SHAPES.items():
        pool, truth = list(Counter(weights).elements()), true_mean(weights)
        runs = (frozenset(Counter(random.choices(pool, k=count)).items()) for _ in range(RUNS))
        found = (estimate(name.split(":")[0], results) for results in runs)
        coverage[name] = sum(one.low <= truth <= one.high for one in found) / RUNS
    assert {name: covered for name, covered in coverage.items() if covered < 0.93} == {}


@pytest.mark.parametrize("name", [name for name in SHAPES if "very rare" not in name])
def test_a_thousand_games_give_nearly_the_normal_interval(name):
    weights = SHAPES[name]
    results = {result: 1000 * weight // sum(weights.values()) for result, weight in weights.items()}
    found = estimate(name.split(":")[0], frozenset(results.items()))
    variance = sum(games * (result - found.value) ** 2 for result, games in results.items()) / 999
    assert 1 <= (found.high - found.low) / (2 * 1.96 * sqrt(variance / 1000)) < 1.1


@pytest.mark.parametrize("games", [0, 1, 2])
def test_so_few_games_call_no_change(games):
    for found in (mean({1: games}, -1, 1), mean({-1: games}, -1, 1), mean({10: games})):
        assert found.low < 0 < found.high


def test_intervals_match_known_values():
    assert estimate_share(8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=0.0001)
    assert estimate_share(0, 100).high == pytest.approx(0.037, abs=0.0001)
    assert mean({0: 5000, 1: 5000}) == pytest.approx((0.5, 0.4902, 0.5098), abs=0.0001)
    assert mean({0: 1000}, 0) == pytest.approx((0, 0, 0.03))
    assert mean({0: 1, 30: 1}).high == pytest.approx(20 + 4.3027 * 10, abs=0.001)


def test_vp_go_below_zero_only_where_some_were_lost():
    tally = PlaytestTally()
    tally.add({1: {("vp", "prize"): OneGameMeasurement(2)}, 2: {}})
    assert IntervalEstimate(**mean_per_game(tally, ("vp", "prize")))[:2] == (1, 0)
    tally.add({3: {("vp", "fine"): OneGameMeasurement(-1)}})
    assert mean_per_game(tally, ("vp", "prize"))["low"] < 0


def test_an_interval_covers_the_spread_between_training_runs_and_says_so():
    apart = share_over_runs([moments_of({1: wins, 0: 1000 - wins}) for wins in (90, 280, 150, 280)])
    assert (apart["value"], apart["low"] < 0.06, apart["runs"]) == (0.2, True, [0.09, 0.28])
    assert share_over_runs([moments_of({1: 200, 0: 800})] * 4) == estimate_share(800, 4000).as_json()


def test_widening_for_the_training_runs_keeps_within_what_is_possible():
    wins = mean_over_runs([moments_of({1: 3}), moments_of({-1: 3})], -1, 1)
    assert (wins["low"], wins["high"]) == (-1, 1)
    tally = PlaytestTally(4)
    tally.add({number: {("vp", "prize"): OneGameMeasurement(number % 4 // 3 * 5)} for number in range(400)})
    assert mean_per_game(tally, ("vp", "prize"))["low"] == 0


def test_a_training_run_in_which_something_never_happened_counts_as_0():
    tally = PlaytestTally(4)
    tally.add(
        {number: {} if number % 4 else {("ending", "rout"): OneGameMeasurement(1)} for number in range(400)}
    )
    assert share_over_runs(tally.occurrences_by_stratum(("ending", "rout")))["runs"] == [0, 1]
