"""Has the tests' independent umpire check many games of each scenario. The tests themselves take fewer.

Run with `python -m benchmarks.table_rules [GAMES] [--scenario NAME]`, with the test dependencies installed.
Random bots play on every core, and two games in five use the named stand-in forces. The report says how much
was checked and lists the fouls, and the exit status is 1 if there was any.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from gm_assist.playtest.processes import WorkerPool, all_cores
from tests.scripted_game import shipped
from tests.table_games import table_game, words_and_views
from tests.umpire import Foul, check

MOST_FOULS_LISTED = 10
Verdict = tuple[Counter[str], str | None]
"""How much of a game was checked, and its first foul if it has one. A game with a foul adds to no count."""


def verdict(scenario: str, number: int) -> Verdict:
    stand_ins = number % 5 > 2
    try:
        return check(words_and_views(table_game(scenario, number, stand_ins=stand_ins))), None
    except Foul as foul:
        return Counter(), f"game {number}{' with stand-ins' if stand_ins else ''}: {foul}"


def make_umpire(scenario: str) -> Callable[[int], Verdict]:
    return partial(verdict, scenario)


def report(scenario: str, games: int) -> int:
    """Check so many games of a scenario, print the result, and return how many had a foul."""
    began, checked, fouls = time.perf_counter(), Counter[str](), []
    for counts, foul in WorkerPool(partial(make_umpire, scenario), all_cores()).results(range(games)):
        checked += counts
        fouls += [foul] if foul else []
    print(f"{scenario}: a foul in {len(fouls):,} of {games:,} games ({time.perf_counter() - began:.0f} s)")
    print("  checked " + ", ".join(f"{count:,} {what}" for what, count in checked.most_common()))
    for foul in fouls[:MOST_FOULS_LISTED]:
        print(f"  {foul}")
    return len(fouls)


def main() -> None:
    parser = argparse.ArgumentParser(description="Have the independent umpire check games of random bots.")
    parser.add_argument("games", nargs="?", type=int, default=1000, help="games of each scenario (1000)")
    parser.add_argument("--scenario", choices=[*shipped().books], help="check only this scenario")
    args = parser.parse_args()
    scenarios = [args.scenario] if args.scenario else shipped().books
    sys.exit(1 if sum(report(scenario, args.games) for scenario in scenarios) else 0)


if __name__ == "__main__":
    main()
