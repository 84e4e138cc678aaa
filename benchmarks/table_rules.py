"""Has the tests' independent checker replay 1,000 games of each scenario. The tests themselves take fewer.

Run with `python -m benchmarks.table_rules`, with the test dependencies installed.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.scripted_game import shipped
from tests.table_checker import check
from tests.table_games import table_game, words_and_views

GAMES = 1000


def checked(scenario: str, number: int) -> tuple[int, int]:
    moves = list(words_and_views(table_game(scenario, number)))
    return len(moves), check(moves)


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for scenario in shipped().books:
            moves, facts = zip(*pool.map(partial(checked, scenario), range(GAMES), chunksize=20), strict=True)
            print(f"{scenario}: no foul in {GAMES:,} games, {sum(moves):,} commands and {sum(facts):,} facts")


if __name__ == "__main__":
    main()
