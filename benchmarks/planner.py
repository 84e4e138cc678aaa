"""How often one planner wins among random bots, beside a random bot in its seat; and how long it thinks.

Run with `python benchmarks/planner.py`.
"""

import time

from gm_assist.bots import policies as bots
from gm_assist.catalog.catalog import Library
from gm_assist.folders import shipped_folder
from gm_assist.playtest.plan import ExperimentPlan
from gm_assist.playtest.presets import create_experiment
from gm_assist.playtest.runs import Runner, make_setup

GAMES = {"masquerade": 200, "alliance-and-betrayal": 20, "alchemical-machines": 40, "malifaux-encounter": 40}


def first_seat(book, names: list[str], games: int) -> str:
    study = create_experiment(
        book, ExperimentPlan("", "simulate", games=games, bots=tuple(names), model="odds")
    )
    for _ in study.play():
        pass
    share = study.report().data["shares"]["seats"][0]
    return f"{share['value']:.1%} ({share['low']:.1%} to {share['high']:.1%}) of {games}"


def slowest_choice(book) -> float:
    times = []

    def timed(table, prompt):
        start = time.perf_counter()
        decision = bots.planner(table, prompt)
        times.append(time.perf_counter() - start)
        return decision

    bots.BOTS["planner"] = timed
    Runner(book, make_setup(book, None, 1, ["planner", "random"], [], model="odds")).outcome(1)
    bots.BOTS["planner"] = bots.planner
    return max(times)


def main() -> None:
    for name, book in Library(shipped_folder()).books.items():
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
