"""Measures how fast random bots play the table model, beside the first release's model, which had no
positions.

Run with `python benchmarks/table.py` in a git checkout.
"""

import statistics

from release import CHECKOUT, FIRST_RELEASE, GAMES, random_bots, source_of

ROUNDS = 3


def main() -> None:
    with source_of(FIRST_RELEASE) as release:
        for name in GAMES:
            rounds = [
                [
                    random_bots(one, one / "scenario_data" / f"{name}.json", seed)[0]
                    for one in (CHECKOUT, release)
                ]
                for seed in range(ROUNDS)
            ]
            games = statistics.median(now for now, _ in rounds)
            ratio = statistics.median(now / then for now, then in rounds)
            print(f"{name}: {games:,.0f} games/s, {ratio:.2f}× the release (limit 0.5×)", flush=True)


if __name__ == "__main__":
    main()
