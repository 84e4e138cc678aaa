"""Measures how strong the tactician is among random bots, and what it costs.

Run with `python benchmarks/tactician.py [wins] [cost] [levels] [search]`. The default is all.
"""

import gc
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import load_scenario
from gm_assist.folders import shipped_folder
from gm_assist.playtest.intervals import estimate_share
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment

SHIPPED = ScenarioCatalog(shipped_folder()).books
EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"
GAMES = {
    "masquerade": 4000,
    "alliance-and-betrayal": 800,
    "malifaux-encounter": 2600,
    "alchemical-machines": 1000,
}
"""The games by the odds. A game on the table takes longer, so a quarter as many are played."""


def cases():
    yield from ((book, model) for model in ("odds", "table") for book in SHIPPED.values())
    yield from ((load_scenario(EXAMPLES / f"{name}.json"), "odds") for name in ("lighthouse", "bridgehead"))


def study_of(book, model, bots, games):
    return create_experiment(
        book, ExperimentUserChoices("", "simulate", games=games, bots=tuple(bots), model=model)
    )


def percent(found):
    return f"{found['value']:.0%} ({100 * found['low']:.0f} to {100 * found['high']:.0f})"


def first_seat(book, model, bots, games):
    """Play games with the named bots, and return the first seat's share of wins, overall and by role."""
    study, won, held = study_of(book, model, bots, games), Counter(), Counter()

    def note(outcome):
        if not outcome.left_out:
            held[outcome.roles[0]] += 1
            won[outcome.roles[0]] += 1 in outcome.winners

    for _ in study.play(note):
        pass
    return study.report().data["shares"]["seats"][0], {
        role: estimate_share(won[role], held[role]) for role in held if role
    }


def wins():
    for book, model in cases():
        games = GAMES.get(book.scenario.id, 3000) // (4 if model == "table" else 1)
        (mine, by_role), (plain, usual) = (
            first_seat(book, model, [kind, "random"], games) for kind in ("tactician", "random")
        )
        print(f"{book.scenario.id}, {model}: {percent(mine)} of {games}; random {percent(plain)}", flush=True)
        for role, own in by_role.items():
            if own.value < usual[role].value:
                print(
                    f"  below random as {role}: {percent(own._asdict())} to {percent(usual[role]._asdict())}"
                )


def seconds_a_step(book, model, kind):
    study = study_of(book, model, [kind], 1)
    list(study.train())
    runner, steps, number, start = study.arms[0].simulator_for(1), 0, 0, time.process_time()
    while (spent := time.process_time() - start) < 1:
        number += 1
        steps += runner.play(runner.playout(number), number).steps
    return spent / steps


def cost():
    gc.disable()
    for book, model in cases():
        rounds = [
            seconds_a_step(book, model, "tactician") / seconds_a_step(book, model, "random") for _ in range(3)
        ]
        print(
            f"{book.scenario.id}, {model}: {median(rounds):.1f}× random for each step (limit 3×)", flush=True
        )
    gc.enable()


def contest(name, model, pair, games):
    won = Counter()
    for seating in (pair, pair[::-1]):
        study = study_of(SHIPPED[name], model, seating, games // 2)
        list(study.play())
        won.update(dict(zip(seating, study.report().data["wins_by_seat"], strict=True)))
    decided = percent(estimate_share(won[pair[0]], won.total())._asdict())
    print(
        f"{name}, {model}: {pair[0]} {won[pair[0]]}, {pair[1]} {won[pair[1]]} of {games}; {decided}",
        flush=True,
    )


def levels():
    for name in ("alchemical-machines", "malifaux-encounter"):
        for model in ("odds", "table"):
            contest(name, model, ("tactician", "novice"), 300)


def search():
    for model, games in (("table", 24), ("odds", 60)):
        contest("alchemical-machines", model, ("master", "planner"), games)


if __name__ == "__main__":
    parts = {"wins": wins, "cost": cost, "levels": levels, "search": search}
    for part in sys.argv[1:] or parts:
        parts[part]()
