"""Measures `gm-assist standings` on 1,000 saved games, with and without the index of saves.

The baseline is a process that only parses the saves' JSON. Every timing is of a whole process, start-up
included. Run it with `python benchmarks/standings.py [SAVES]`.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.folders import games_folder, shipped_folder
from gm_assist.journal.saves import save_new
from gm_assist.playtest.simulator import GameSimulator, make_setup

ROUNDS = 7
GAMES_PER_SCENARIO = 5
"""How many different games of each scenario are played. The saves repeat them with other players."""
NAMES = [f"Player {number}" for number in range(1, 41)]
STANDINGS = ["-m", "gm_assist", "standings", "--json"]
PARSING = [
    "-c",
    "import json, pathlib, sys\n"
    "for path in pathlib.Path(sys.argv[1]).iterdir():\n"
    "    for line in path.read_bytes().splitlines(): json.loads(line)",
]


def finished_games() -> list[Game]:
    games = []
    for book in ScenarioCatalog(shipped_folder()).books.values():
        runner = GameSimulator(book, make_setup(book, None, 1, (), ()))
        for number in range(1, GAMES_PER_SCENARIO + 1):
            runner.play(game := runner.game(number), number)
            games.append(game)
    return games


def save_with_other_players(played: Game, rng: random.Random) -> None:
    game = Game(played.book, open_game(played.book, rng.sample(NAMES, played.opening.players), {}))
    with save_new(game):
        for past in played.done:
            game.adopt(past.step)


def timed(*arguments: str) -> tuple[float, bytes]:
    """Run Python with these arguments, and return the seconds that it took and what it printed."""
    start = time.perf_counter()
    printed = subprocess.run([sys.executable, *arguments], check=True, capture_output=True).stdout
    return time.perf_counter() - start, printed


def one_round(count: int, changed: Path) -> tuple[float, float, float, float]:
    """Return the seconds for the standings with an index and after one change, and for the baselines."""
    indexed, printed = timed(*STANDINGS)
    assert json.loads(printed)["counted"] == count
    changed.touch()
    after_a_game = timed(*STANDINGS)[0]
    return (
        indexed,
        after_a_game,
        timed("-m", "gm_assist", "--version")[0],
        timed(*PARSING, str(changed.parent))[0],
    )


def main(count: int) -> None:
    games, rng = finished_games(), random.Random(1)
    for number in range(count):
        save_with_other_players(games[number % len(games)], rng)
    paths = sorted(games_folder().iterdir())
    print(f"{count:,} saves, {sum(path.stat().st_size for path in paths) / 1e6:.0f} MB")
    first = timed(*STANDINGS)[0]
    rounds = [one_round(count, paths[0]) for _ in range(ROUNDS)]
    indexed, after_a_game, starting, parsing = map(statistics.median, zip(*rounds, strict=True))
    print(f"no index: {first:.1f} s, {first / parsing:.1f}× parsing the saves' JSON")
    for name, taken in (("indexed", indexed), ("one save changed", after_a_game)):
        ratios = (
            f"{taken / parsing:.2f}× parsing the saves' JSON, {taken / starting:.1f}× gm-assist --version"
        )
        print(f"{name}: {taken:.2f} s, {ratios}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["GM_ASSIST_HOME"]:
        main(int(sys.argv[1]) if sys.argv[1:] else 1000)
