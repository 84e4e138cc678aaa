"""Has the tests' independent checker replay 1,000 games of each scenario. The tests themselves take fewer.

Run with `python -m benchmarks.table_rules`, with the test dependencies installed.
"""

from collections.abc import Callable
from functools import partial

from gm_assist.playtest.processes import WorkerPool, all_cores
from tests.scripted_game import shipped
from tests.table_games import table_game, words_and_views
from tests.umpire import check

GAMES = 1000


def checked(scenario: str, number: int) -> tuple[int, int]:
    moves = list(words_and_views(table_game(scenario, number)))
    return len(moves), check(moves)


def checker(scenario: str) -> Callable[[int], tuple[int, int]]:
    return partial(checked, scenario)


def main() -> None:
    for scenario in shipped().books:
        pool = WorkerPool(partial(checker, scenario), all_cores())
        moves, facts = zip(*pool.results(range(GAMES)), strict=True)
        print(f"{scenario}: no foul in {GAMES:,} games, {sum(moves):,} commands and {sum(facts):,} facts")


if __name__ == "__main__":
    main()
