"""Measures how long a short simulation keeps its user waiting, and how well a warm start plays.

Run with `python -m benchmarks.waiting [time] [strength] [unlearning]`. The default is all. `strength` learns
two variants from nothing, which takes some minutes.
"""

import copy
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.solved_games import FOLDER, gain
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.learned.weights_cache import TrainingSetup, nearest_weights
from gm_assist.bots.self_play import learn
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import compile_scenario, load_scenario
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.folders import shipped_folder
from gm_assist.playtest.intervals import estimate_share
from gm_assist.playtest.simulator import GameSimulator, make_setup

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
HOUSE_RULE = '{"format": 1, "id": "house", "extend": "masquerade", "playtest": {"turns": 29}}'
SHORT_RUNS = {
    "a shipped file, as the baseline": ["masquerade"],
    "a changed option": ["masquerade", "--set=turns=4"],
    "a house rule": ["house.json"],
    "a changed option on a table with VP": ["alchemical-machines", "--set=target=12"],
    "a new file by the odds": [str(EXAMPLES / "lighthouse.json")],
}
RUNS_COMPARED, GAMES = 2, 2000


def seconds_to_results(words: Sequence[str]) -> float:
    """Return the processor time of a simulation of 20 games, with its workers, on a first use of the app."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "house.json").write_text(HOUSE_RULE)
        command, before = [sys.executable, "-m", "gm_assist", "simulate", *words, "--games=20"], os.times()
        environment = os.environ | {"GM_ASSIST_HOME": str(Path(folder, "home"))}
        subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def time_to_results() -> None:
    rounds = [[*map(seconds_to_results, SHORT_RUNS.values())] for _ in range(3)]
    for index, name in enumerate(SHORT_RUNS):
        seconds, ratios = [each[index] for each in rounds], [each[index] / each[0] for each in rounds]
        print(f"{name}: {median(seconds):.1f} s, {median(ratios):.2f}× the baseline", flush=True)


def variants() -> Iterator[tuple[str, Rulebook, dict[str, str]]]:
    """Yield versions of shipped scenarios that have not been learned, each with its options."""
    books = ScenarioCatalog(shipped_folder()).books
    document = copy.deepcopy(books["masquerade"].document)
    del document["playtest"]["motives"]  # with them, nothing is learned
    yield "masquerade with turns=4", compile_scenario(document, "the variant", trusted=True), {"turns": "4"}
    document = copy.deepcopy(books["alchemical-machines"].document)
    document["playtest"]["moves"].reverse()
    for odds in document["playtest"]["odds"].values():
        odds |= {"percent": odds["percent"] // 2, "low": None, "high": None}
    book = compile_scenario(document, "the variant", trusted=True)
    yield "alchemical-machines with target=10, its odds halved and its moves reversed", book, {"target": "10"}


def share_of_wins(book: Rulebook, options: dict[str, str], runs: Sequence[Weights]) -> str:
    """Return how often one tactician wins among random bots by the odds, with a 95% interval."""
    settings = [f"{name}={value}" for name, value in options.items()]
    setup = make_setup(book, None, 1, ["tactician", "random"], settings, model="odds")
    simulator = GameSimulator(book, replace(setup, learned=tuple(runs)))
    share = estimate_share(sum(1 in simulator.outcome(game).winners for game in range(GAMES)), GAMES)
    return f"{share.value:.1%} ({100 * share.low:.1f} to {100 * share.high:.1f})"


def strength() -> None:
    for name, book, options in variants():
        print(name)
        borrowed = nearest_weights(book, TrainingSetup("odds", options), only_shipped=True).runs
        print(f"  no weights: {share_of_wins(book, options, [{}])}")
        print(f"  borrowed: {share_of_wins(book, options, borrowed)}", flush=True)
        costs = []
        for way, starts, is_brief in (
            ("from nothing", [None] * RUNS_COMPARED, False),
            ("warm start", borrowed[:RUNS_COMPARED], False),
            ("as few games from nothing", [{}] * RUNS_COMPARED, False),
            ("brief", [None] * RUNS_COMPARED, True),
        ):
            began = time.process_time()
            runs = [
                learn(book, "odds", options, seed, start=start, is_brief=is_brief)
                for seed, start in enumerate(starts)
            ]
            costs.append(time.process_time() - began)
            cost = f"{costs[-1] / len(runs):.1f} s a run, {costs[-1] / costs[0]:.2f}× from nothing"
            print(f"  {way}: {share_of_wins(book, options, runs)}; {cost}", flush=True)


def reversed_sticks() -> Rulebook:
    """Return the solved game of sticks with its goal reversed, so that the last stick loses."""
    document = copy.deepcopy(load_scenario(FOLDER / "sticks.json").document)
    document["goals"][0]["now"] = "game.sticks == 0 and game.last != me"
    return compile_scenario(document, "the variant", trusted=True)


def unlearning() -> None:
    """Print what a best response gains against each way of learning, where the start is all wrong."""
    usual, book = load_scenario(FOLDER / "sticks.json"), reversed_sticks()
    borrowed = [learn(usual, "odds", {}, seed) for seed in range(4)]
    for way, runs in {
        "borrowed": borrowed,
        "from nothing": [learn(book, "odds", {}, seed) for seed in range(4)],
        "warm start": [learn(book, "odds", {}, seed, start=start) for seed, start in enumerate(borrowed)],
    }.items():
        print(f"sticks reversed, {way}: {', '.join(f'{gain(book, run):.1%}' for run in runs)}", flush=True)


if __name__ == "__main__":
    parts = {"time": time_to_results, "strength": strength, "unlearning": unlearning}
    for part in sys.argv[1:] or parts:
        parts[part]()
