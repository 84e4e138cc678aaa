"""How fast random bots play, beside OpenSpiel's Python dominoes; and how that scales with cores and games.

Run with `python benchmarks/playtest.py`, after `pip install -e ".[bench]"`.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time

import pyspiel
from open_spiel.python.games import block_dominoes  # noqa: F401 - importing it registers the game

from gm_assist.folders import shipped_folder
from gm_assist.library.library import Library
from gm_assist.playtest.runs import make_setup
from gm_assist.playtest.studies import Study

ROUNDS = 7
SECONDS = 1.5


def dominoes(seed: int) -> float:
    """Decisions a second. Dealing the tiles is chance, and is not counted."""
    game, rng, decisions = pyspiel.load_game("python_block_dominoes"), random.Random(seed), 0
    start = time.perf_counter()
    while time.perf_counter() - start < SECONDS:
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, chances = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(rng.choices(actions, chances)[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                decisions += 1
    return decisions / (time.perf_counter() - start)


def ours(book, seed: int) -> tuple[float, float]:
    """Decisions and commands a second, as `simulate --jobs 1` plays and counts them."""
    study = Study([book], [make_setup(book, None, seed, [], [])], 10**6, 1)
    start = time.perf_counter()
    for _ in study.run():
        study.stop = time.perf_counter() - start > SECONDS
    seconds, found = time.perf_counter() - start, study.findings()
    return found["decisions"] / seconds, found["commands"] / seconds


def simulate(scenario: str, games: int, jobs: int) -> tuple[float, float]:
    """The whole command's seconds, and the peak memory in MB of its largest process."""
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
    books = Library(shipped_folder()).books
    for name, book in books.items():
        rounds = [(dominoes(seed), *ours(book, seed)) for seed in range(ROUNDS)]
        theirs, decisions, commands = map(statistics.median, zip(*rounds, strict=True))
        ratio = statistics.median(own / other for other, own, _ in rounds)
        print(
            f"{name}: {decisions:,.0f} decisions/s ({commands:,.0f} commands/s), {ratio:.2f}× {theirs:,.0f}"
        )
    rounds = [
        [simulate("masquerade", *size) for size in ((1000, 1), (10_000, 1), (10_000, 2))] for _ in range(3)
    ]
    print(f"two jobs: {statistics.median(one[0] / two[0] for _, one, two in rounds):.2f}× one")
    for place, what in enumerate(("time", "memory")):
        ratio = statistics.median(large[place] / small[place] for small, large, _ in rounds)
        print(f"ten times the games: {ratio:.2f}× the {what}")


if __name__ == "__main__":
    main()
