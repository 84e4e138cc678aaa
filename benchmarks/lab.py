"""Measures how often a study is wrong about a game whose truth is known, and what six questions cost.

Run with `python benchmarks/lab.py [planted] [questions] [scaling]`. The default is all of them.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from gm_assist.catalog.loading import load_scenario
from gm_assist.playtest.findings import findings_of
from gm_assist.playtest.intervals import estimate_share
from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.playtest.presets import create_experiment

RAFFLE = Path(__file__).parent / "planted" / "raffle.json"
STUDIES = 100
QUESTIONS = (
    "study masquerade",
    "study malifaux-encounter --fix kind=individual --games 8000",
    "sweep alchemical-machines target=12..20:2 --games 1500",
    "sweep alliance-and-betrayal last_draws=2,3,6 --games 800",
    "study alchemical-machines --games 4000",
    "study alliance-and-betrayal --players 4 --games 2000",
)


def uneven(seed, players, games, *settings):
    """Study the raffle, and return the kind and the verdict of each finding that is high or low."""
    plan = ExperimentUserChoices("raffle", "study", players, games, seed, ("random",), settings)
    study = create_experiment(load_scenario(RAFFLE), plan)
    list(study.play())
    return {(each.kind, each.verdict) for each in findings_of(study) if each.verdict in ("high", "low")}


def print_count(what, count):
    """Print in how many of the studies something happened, with a 95% interval."""
    _, low, high = estimate_share(count, STUDIES)
    print(f"{what}: {count} of {STUDIES} ({low:.0%} to {high:.0%})", flush=True)


def planted():
    """Count the false findings in fair games, and the true ones in games that are rigged."""
    print_count(
        "Symmetric studies with a false finding",
        sum(bool(uneven(seed, None, 1200)) for seed in range(STUDIES)),
    )
    kinds = [("seat", "role", "initiative")[seed % 3] for seed in range(STUDIES)]
    found = [
        (kind, "high") in uneven(seed, 3, 2400, "rigged=15", f"favourite={kind}")
        for seed, kind in enumerate(kinds)
    ]
    print_count("Edges of 10 points found in 2,400 games", sum(found))


def run(command):
    """Run a gm-assist command. Return its JSON, its seconds on the clock, and the resources that it used."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "gm_assist", *shlex.split(command), "--json"], stdout=subprocess.PIPE
    )
    found = json.load(process.stdout)
    usage = os.wait4(process.pid, 0)[2]
    return found, time.perf_counter() - start, usage


def questions():
    """Print the answers to the manual's six questions, and the processor time that each takes."""
    for command in QUESTIONS:
        single, many = (
            run(f"simulate {command.split()[1]} --games {games}")[2].ru_utime for games in (1, 501)
        )
        found, _, usage = run(command)
        ratio = usage.ru_utime / (single + 40 * (many - single))
        print(
            f"{command}: {usage.ru_utime:.0f} s of processor, {ratio:.2f}× 20,000 games (limit 1×)",
            flush=True,
        )
        for line in [*found.get("findings", []), *found["notes"]]:
            print(f"  {line['text']}", flush=True)


def scaling():
    """Print how a study's speed grows with the jobs, and its memory with the games."""
    command = "study masquerade --model odds --bot random --players 5"
    (_, alone, little), (_, both, _) = (run(f"{command} --games 6000 --jobs {jobs}") for jobs in (1, 2))
    found, _, much = run(f"{command} --games 30000 --jobs 2")
    print(f"Two jobs are {alone / both:.2f}× as fast as one")
    print(f"{found['games']:,} games take {much.ru_maxrss / little.ru_maxrss:.2f}× the memory of 6,000")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("planted", "questions", "scaling"):
        {"planted": planted, "questions": questions, "scaling": scaling}[part]()
