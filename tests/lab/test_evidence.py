"""The statistics, on made-up readings whose truth is known."""

import numpy as np
import pytest

from gm_assist.lab.evidence import NOTHING, figure_of, mean_of, verdict_on
from gm_assist.lab.sums import CELLS, Moments, Reading, Sums, level_of, run_of

HALF = NOTHING._replace(value=0.5)


def cells_of(wins, games):
    return [Moments(games, won, games, won, won, games) for won in map(int, wins)]


def exactly(share_in, games=1000):
    return cells_of([games * share_in(run_of(cell), level_of(cell)) for cell in range(CELLS)], games)


def looks(rng, share, count):
    wins = rng.binomial(20, share, (count, CELLS)).cumsum(axis=0)
    return (cells_of(own, 20 * look) for look, own in enumerate(wins, 1))


@pytest.mark.parametrize("share", [0.5, 0.03])
def test_looking_again_and_again_misleads_seldom_where_an_ordinary_interval_often_would(share):
    def misled(risk):
        rng = np.random.default_rng(1)
        studies = ([figure_of(cells, risk) for cells in looks(rng, share, 25)] for _ in range(150))
        return sum(any(not one.low <= share <= one.high for one in study) for study in studies) / 150

    assert misled(0.05) <= 0.05 < misled(None)


def test_fair_needs_the_whole_interval_inside_the_margin():
    few, many = (figure_of(exactly(lambda *_: 0.5, games), 0.01) for games in (20, 1000))
    assert [verdict_on(one, HALF, 0.04) for one in (few, many)] == ["cannot tell", "fair"]


def test_a_verdict_that_one_run_of_learning_contradicts_is_withheld():
    figure = figure_of(exactly(lambda run, _: 0.4 if run == 0 else 0.7), 0.01, HALF)
    assert (verdict_on(figure, HALF, 0.04), figure.runs_differ, figure.levels_differ) == (
        "cannot tell",
        True,
        False,
    )


def test_a_mean_that_is_fair_only_because_the_odds_cancel_is_not_called_fair():
    figure = figure_of(exactly(lambda _, level: 0.4 + level / 10), 0.01, HALF)
    assert (verdict_on(figure, HALF, 0.04), figure.levels_differ) == ("cannot tell", True)


def test_a_share_that_only_follows_the_fair_share_does_not_depend_on_the_odds():
    cells = exactly(lambda _, level: 0.2 + level / 10)
    figure = figure_of(cells, 0.01, fair := mean_of([cells, cells]))
    assert (verdict_on(figure, fair, 0.04), figure.levels_differ) == ("fair", False)


def test_the_sums_do_not_grow_with_the_games():
    def size(games):
        sums = Sums()
        for number in range(games):
            sums.add(number, {("seat", "1"): Reading(number % 2, 1, bool(number % 2))}, ("time", number % 5))
        return len(repr(vars(sums)).translate(dict.fromkeys(map(ord, "0123456789"))))

    assert size(60) == size(6000)
