"""Measures how often one planner bot wins among random bots, and how long it thinks about a choice.

Run with `python benchmarks/planner.py`.
"""

import time
from random import Random

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import model_of, open_for_bots
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.search import planner
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment

GAMES = {"masquerade": 200, "alliance-and-betrayal": 20, "alchemical-machines": 40, "malifaux-encounter": 40}


def first_seat(book, names: list[str], games: int) -> str:
    """Play games with the named bots by the odds, and return the first seat's share of wins in words."""
    study = create_experiment(
        book, ExperimentUserChoices("", "simulate", games=games, bots=tuple(names), model="odds")
    )
    for _ in study.play():
        pass
    share = study.report().data["shares"]["seats"][0]
    return f"{share['value']:.1%} ({share['low']:.1%} to {share['high']:.1%}) of {games}"


def slowest_choice(book) -> float:
    """Play one game with a planner in the first seat, and return the seconds of its slowest choice."""
    times, search, players = [], planner(), book.scenario.players.max

    def timed(situation, prompt):
        start = time.perf_counter()
        decision = search(situation, prompt)
        times.append(time.perf_counter() - start)
        return decision

    game = open_for_bots(book, players, {}, "odds").restarted(1)
    bots = dict.fromkeys(range(1, players + 1), random_bot) | {1: timed}
    AutoplayCursor(game, model_of(book).chances(), Random(1)).play_out(bots)
    return max(times)


def main() -> None:
    for name, book in ScenarioCatalog(shipped_folder()).books.items():
        planning, plain = (
            first_seat(book, ["planner", "random"], GAMES[name]),
            first_seat(book, ["random"], 2000),
        )
        print(
            f"{name}: planner {planning}; random {plain}; slowest choice {slowest_choice(book):.2f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
