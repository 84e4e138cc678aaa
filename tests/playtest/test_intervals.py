"""The 95% intervals cover what they claim to, and are no wider than they need be."""

import subprocess
import sys
from collections import Counter
from functools import cache
from math import sqrt
from random import Random

import pytest

from gm_assist.playtest.intervals import mean, share
from gm_assist.playtest.runs import LEVELS
from gm_assist.playtest.tally import Tally
from gm_assist.playtest.text_report import comparison_lines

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


@cache
def estimate(kind, results):
    """As findings make it, from each result with its number of games."""
    key, tally = ("vp" if kind == "vp" else "difference", "it"), Tally()
    for result, games in results:
        tally.games += games
        tally.seen[key] += games
        tally.results[key, result] += games
    return tally.average(*key) if kind == "vp" else tally.difference("it", of_shares=kind == "wins")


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
    assert share(8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=0.0001)
    assert share(0, 100).high == pytest.approx(0.037, abs=0.0001)
    assert mean({0: 5000, 1: 5000}) == pytest.approx((0.5, 0.4902, 0.5098), abs=0.0001)
    assert mean({0: 1000}, least=0) == pytest.approx((0, 0, 0.03))
    assert mean({0: 1, 30: 1}).high == pytest.approx(20 + 4.3027 * 10, abs=0.001)


def test_vp_go_below_zero_only_where_some_were_lost():
    tally = Tally()
    tally.add({("vp", "prize"): 2})
    tally.add({})
    assert tally.average("vp", "prize")[:2] == (1, 0)
    tally.add({("vp", "fine"): -1})
    assert tally.average("vp", "prize").low < 0


def test_the_order_of_games_and_batches_makes_no_difference():
    random, found = Random(1), set()
    games = [{("vp", 1): vp} if vp else {} for vp in random.choices([0, 0, 0, 1, -3, 10], k=60)]
    for size in (1, 7, 60):
        random.shuffle(games)
        whole = Tally()
        for start in range(0, len(games), size):
            batch = Tally()
            for game in games[start : start + size]:
                batch.add(game)
            whole.merge(batch)
        found.add(whole.average("vp", 1))
    assert len(found) == 1


def test_a_comparison_prints_both_ends_of_an_interval():
    side = {"title": "A", "players": 2, "seed": 1, "bots": ["random"], "options": {}, "odds": {}}
    side |= {"model": "odds", "why_this_model": None, "own_forces": [], "unmodelled": [], "fixed": []}
    level = {"base": 1, "variant": 0.9, "difference": {"value": -0.1, "low": -1, "high": 0.25}}
    measures = {"seats.1": {**dict.fromkeys(LEVELS, level), "verdict": "cannot tell"}}
    found = {"base": side, "variant": side, "games": 10, "measures": measures, "caveat": ""}
    lines = list(comparison_lines(found, 72))
    assert "\n".join(lines).count("-100.0 to +25.0") == 3
    assert max(map(len, lines)) <= 72


def test_scipy_is_not_imported_before_there_are_findings():
    code = "import sys, gm_assist.cli.main, gm_assist.playtest.studies; sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
