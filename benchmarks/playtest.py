"""Measures how fast random bots play, beside the first release and OpenSpiel's dominoes in Python.

Run with `python benchmarks/playtest.py` in a git checkout, after `pip install -e ".[bench]"`.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pyspiel
from open_spiel.python.games import block_dominoes  # noqa: F401 - importing it registers the game
from release import CHECKOUT, FIRST_RELEASE, GAMES, random_bots, source_of

ROUNDS = 5
SECONDS = 1.5


def dominoes(seed: int) -> tuple[float, float]:
    """Return the games and the moves a second of random dominoes. Dealing a tile is not counted as a move."""
    game, rng, games, moves = pyspiel.load_game("python_block_dominoes"), random.Random(seed), 0, 0
    start = time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        state, games = game.new_initial_state(), games + 1
        while not state.is_terminal():
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(actions, chances)[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                moves += 1
    seconds = time.perf_counter() - start
    return games / seconds, moves / seconds


def against_the_baselines(release: Path) -> None:
    """Print each scenario's speed beside that of the release and of dominoes."""
    for name in GAMES:
        scenario, rounds = release / "scenario_data" / f"{name}.json", []
        for seed in range(ROUNDS):
            (games, commands), (released, _) = (
                random_bots(source, scenario, seed) for source in (CHECKOUT, release)
            )
            their_games, moves = dominoes(seed)
            rounds.append((games, games / released, games / their_games, commands, commands / moves))
        words = (
            "{:,.0f} games/s, {:.2f}× the release, {:.2f}× dominoes; {:,.0f} commands/s, {:.2f}× its moves"
        )
        print(f"{name}:", words.format(*map(statistics.median, zip(*rounds, strict=True))))


def simulate(scenario: str, games: int, jobs: int) -> tuple[float, float]:
    """Run `simulate`, and return its seconds and the peak memory in MB of its largest process."""
    command = [
        sys.executable,
        "-m",
        "gm_assist",
        "simulate",
        scenario,
        f"--games={games}",
        f"--jobs={jobs}",
        "--json",
    ]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert json.load(process.stdout)["games"] == games
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    with source_of(FIRST_RELEASE) as release:
        against_the_baselines(release)
    rounds = [
        [simulate("masquerade", *size) for size in ((1000, 1), (10_000, 1), (10_000, 2))] for _ in range(3)
    ]
    print(f"two jobs: {statistics.median(one[0] / two[0] for _, one, two in rounds):.2f}× one")
    for place, what in enumerate(("time", "memory")):
        ratio = statistics.median(large[place] / small[place] for small, large, _ in rounds)
        print(f"ten times the games: {ratio:.2f}× the {what}")


if __name__ == "__main__":
    main()
