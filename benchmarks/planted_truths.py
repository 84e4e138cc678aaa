"""Measures how often a study is wrong about a game whose truth is known, and how many games it needs.

Run with `python -m benchmarks.planted_truths [false] [needed]` in a git checkout, with the `bench` extra.
This version and the latest release are each measured through their own `study --json`, with `random` bots.
"""

import json
import sys
from bisect import bisect
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, quantiles

from scipy.stats import binomtest

from benchmarks.release import CHECKOUT, LATEST_RELEASE, source_of

RAFFLE, HUNT = (str(Path(__file__).parent / "planted" / name) for name in ("raffle.json", "hunt.json"))
FAIR_GAMES = {"The Raffle, 2 to 4 players": (RAFFLE, "--games=1200"), "The Hunt": (HUNT, "--games=2400")}
THREE_RIGGED = RAFFLE, "--players=3", "--set=rigged=15"
TRUTHS = {
    "A seat's edge of 10 points": ("seat 1", "high", *THREE_RIGGED, "--set=favourite=seat"),
    "A role's edge of 10 points": ("red", "high", *THREE_RIGGED, "--set=favourite=role"),
    "The same for going first": ("1st", "high", *THREE_RIGGED, "--set=favourite=initiative"),
    "One wins 60% against a team": ("fox", "high", HUNT, "--set=fox_wins=60"),
    "One wins 9% against a team": ("fox", "low", HUNT, "--set=fox_wins=9"),
}
FAIR_STUDIES, RIGGED_STUDIES = 200, 40
LADDER = sorted({12 * round(1.12**step) for step in range(52)})
"""The numbers of games that a study is tried with."""


def uneven(seed, *words):
    """Run a study, and return the subject and the verdict of each finding that is high or low."""
    from gm_assist.cli.main import cli  # of whichever version this process has

    with redirect_stdout(StringIO()) as printed:
        cli(["study", *words, f"--seed={seed}", "--bot=random", "--jobs=1", "--json"], standalone_mode=False)
    findings = json.loads(printed.getvalue())["findings"]
    return {(each["subject"], each["verdict"]) for each in findings if each["verdict"] in ("high", "low")}


def games_needed(seed, subject, verdict, *words):
    """Return the number of games from which a study names a truth, as found by bisection."""

    def finds_it(games):
        return (subject, verdict) in uneven(seed, *words, f"--games={games}")

    return LADDER[bisect(LADDER, False, hi=len(LADDER) - 1, key=finds_it)]


def use_source(source):
    sys.path.insert(0, source)


def for_each_seed(source, measure, seeds, arguments):
    """Return what a function gives for each seed, in a new process that runs the package in `source`."""
    with ProcessPoolExecutor(1, get_context("spawn"), use_source, (str(source),)) as pool:
        return [task.result() for task in [pool.submit(measure, seed, *arguments) for seed in range(seeds)]]


def false(_release):
    """Print how many studies of an exactly fair game have a finding."""
    for name, words in FAIR_GAMES.items():
        count = sum(map(bool, for_each_seed(CHECKOUT, uneven, FAIR_STUDIES, words)))
        low, high = binomtest(count, FAIR_STUDIES).proportion_ci(method="wilson")
        print(f"{name}: {count} of {FAIR_STUDIES} studies ({low:.1%} to {high:.1%}; limit 5%)", flush=True)


def needed(release):
    """Print how many games each version needs to find each truth, on average and in 9 studies of 10."""
    for name, truth in TRUTHS.items():
        now, then = (for_each_seed(each, games_needed, RIGGED_STUDIES, truth) for each in (CHECKOUT, release))
        figures = (fmean(now), fmean(then)), (quantiles(now, n=10)[-1], quantiles(then, n=10)[-1])
        mean, most = (f"{new:.0f} to {old:.0f} games, {new / old:.2f}×" for new, old in figures)
        print(f"{name}: {mean}; in 9 of 10, {most} (aim 0.5×)", flush=True)


if __name__ == "__main__":
    with source_of(LATEST_RELEASE) as unpacked:
        for part in sys.argv[1:] or ("false", "needed"):
            {"false": false, "needed": needed}[part](unpacked)
