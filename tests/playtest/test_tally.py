"""The running statistics of simulated games."""

from random import Random

from gm_assist.playtest.tally import OneGameMeasurement, PlaytestTally

VP = ("vp", "prize")


def test_batches_of_any_size_give_the_same_moments():
    vp = Random(1).choices([0, 0, 0, 1, -3, 10], k=60)
    games = [(number, {VP: OneGameMeasurement(points)} if points else {}) for number, points in enumerate(vp)]
    for size in (1, 7, 60):
        whole = PlaytestTally(4)
        for start in range(0, len(games), size):
            batch = PlaytestTally(4)
            batch.add(dict(games[start : start + size]))
            whole.merge(batch)
        total, strata = whole.total(VP), whole.by_stratum(VP, missing_is_zero=True)
        assert (total.games, total.lowest, total.highest) == (60 - vp.count(0), -3, 10)
        assert total.amount_squares == sum(points**2 for points in vp)
        assert [(each.games, each.amounts) for each in strata] == [(15, sum(vp[at::4])) for at in range(4)]


def test_a_tally_does_not_grow_with_the_games():
    def size(games):
        tally = PlaytestTally(12)
        for number in range(games):
            samples = {VP: OneGameMeasurement(number, 1, bool(number % 2))}
            tally.add({number: samples})
            tally.add_example(number, samples, "time", number % 5)
        return repr(vars(tally)).count(",")

    assert size(60) == size(6000)
