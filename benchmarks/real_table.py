"""Measures how well bots play by order lists, on a table that they cannot see.

Run with `python -m benchmarks.real_table [GAMES [SCENARIO ...]]`. `tests/hidden_table/` has the true table
and the script that answers from it. Each seed is played twice: by order lists, and by bots that see the true
table. The intervals are 95% bootstrap intervals over seeds, since the orders of one game are not independent.
"""

import sys
from collections import Counter
from random import Random

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from gm_assist.scenario.field_store import GAME
from tests.hidden_table.game import PLAYER, HiddenTableGame

PLAYERS = {"alchemical-machines": 2, "alliance-and-betrayal": 3, "malifaux-encounter": 2, "masquerade": 4}
FIRST_SEED = 1000
"""The order lists were developed on lower seeds."""
RESAMPLES = 2000


def score(game):
    """Return the bots' VP, or in a game without VP how many of them have won."""
    if game.book.schedule.is_scored:
        return game.vp_of_the_bots()
    return sum(seat != PLAYER for seat in game.app.state.things[GAME]["winners"])


def one_seed(book, seed):
    blind = HiddenTableGame(book, PLAYERS[book.scenario.id], seed).play()
    seeing = HiddenTableGame(book, PLAYERS[book.scenario.id], seed, bots_see=True).play()
    counts = blind.counts + Counter(blind=score(blind), seeing=score(seeing), games=1)
    counts["carried out"] = counts["orders"] - counts["failed"]
    counts["activations"] = blind.keys.total()
    counts["in three keys"] = sum(number for keys, number in blind.keys.items() if keys <= 3)
    return counts


def ratio(results, part, whole):
    def of(sample):
        return sum(one[part] for one in sample) / (sum(one[whole] for one in sample) or 1)

    rng = Random(0)
    ratios = sorted(of(rng.choices(results, k=len(results))) for _ in range(RESAMPLES))
    low, high = ratios[RESAMPLES // 40], ratios[-RESAMPLES // 40]
    return f"{of(results):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def main(games="40", *scenarios):
    for name in scenarios or PLAYERS:
        book = ScenarioCatalog(shipped_folder()).find(name)
        results = [one_seed(book, seed) for seed in range(FIRST_SEED, FIRST_SEED + int(games))]
        total, unit = sum(results, Counter()), "VP" if book.schedule.is_scored else "wins"
        print(f"{name}: {games} seeds, {total['orders']} orders")
        print(f"  carried out as written: {ratio(results, 'carried out', 'orders')}")
        print(f"  only the last line applied: {ratio(results, 'last_line', 'orders')}")
        print(f"  answered in at most 3 keys: {ratio(results, 'in three keys', 'activations')}")
        print(
            f"  {unit}, {total['blind']} against {total['seeing']}: {ratio(results, 'blind', 'seeing')}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
