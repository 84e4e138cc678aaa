"""Tunes the numbers of the tactician's table evaluator by self-play, and writes them into their record.

Run with `python -m benchmarks.tune [PAIRS]` in a checkout. The default of 2,500 pairs of games takes about
ten minutes. The games are of the scenarios in `benchmarks/tuning/`, which no benchmark plays, with their
own seeds.

The method is SPSA (Spall, 1992). For each pair, every number is scaled up or down at random, and a tactician
with those numbers plays one with the opposite changes, once in each seat. The numbers then move a little
towards the winner's. They are written only if they go on to beat the old ones in fresh games.
"""

import re
import sys
from math import exp, log, tanh
from pathlib import Path
from random import Random

from benchmarks.table_games import TableGames
from gm_assist.bots.positional import tuning
from gm_assist.bots.tactician import TacticianBot
from gm_assist.catalog.loading import load_scenario
from gm_assist.playtest.intervals import estimate_share

SCENARIOS = sorted((Path(__file__).parent / "tuning").glob("*.json"))
TUNING_SEED, CHECKING_SEED = 90_001, 90_002
SPREAD, RATE = 0.35, 0.012
"""How far each number is scaled in a trial, and how far one pair of games moves it, both as logarithms."""
AT_MOST_1 = {"helping", "wound", "wounded", "cover", "next_turn_danger", "hazard"}
FIXED = {"wounded", "clear_path"}
"""These say whether a rule of good play is kept at all, so they are not for luck to weaken."""


def tactician(logarithms):
    bot = TacticianBot({})
    numbers = {name: round(exp(value), 3) for name, value in logarithms.items()}
    bot.tuning = tuning.TUNED._replace(
        **{name: min(number, 1.0) if name in AT_MOST_1 else number for name, number in numbers.items()}
    )
    return bot


def advantage(games, number, one, other):
    """Return how much better one bot does in a seat than the other does, in the same game, from -1 to 1."""
    results = games.play(number, one, other), games.play(number, other, one)
    first, second = ((result.won and result.decided) + tanh(result.lead / 4) / 2 for result in results)
    return (first - second) / 2


def tune(books, pairs):
    """Return a tactician with the numbers that so many pairs of games lead to."""
    tables, rng = [TableGames(book, TUNING_SEED) for book in books], Random(TUNING_SEED)
    now = {name: log(value) for name, value in tuning.TUNED._asdict().items() if name not in FIXED}
    for pair in range(pairs):
        signs = {name: rng.choice((-1, 1)) for name in now}
        up, down = (
            tactician({name: now[name] + way * signs[name] for name in now}) for way in (SPREAD, -SPREAD)
        )
        gain = advantage(tables[pair % len(tables)], pair // len(tables), up, down)
        now = {name: value + RATE * gain * signs[name] for name, value in now.items()}
    return tactician(now)


def wins_against_the_old(books, bot, pairs):
    """Return how often a bot does better than the record's own in the same seat of the same game."""
    old, tables = TacticianBot({}), [TableGames(book, CHECKING_SEED) for book in books]
    gains = [advantage(games, number, bot, old) for games in tables for number in range(pairs // len(tables))]
    return estimate_share(sum(gain > 0 for gain in gains), sum(gain != 0 for gain in gains))


def write(record):
    path = Path(tuning.__file__)
    source = path.read_text()
    for name, value in record._asdict().items():
        source = re.sub(rf"(?m)^(    {name}: float = ).*$", rf"\g<1>{float(f'{value:.2g}')}", source)
    path.write_text(source)


def main(pairs=2500):
    books = [load_scenario(path) for path in SCENARIOS]
    bot = tune(books, pairs)
    share = wins_against_the_old(books, bot, max(pairs // 8, len(books)))
    print(bot.tuning)
    print(
        f"The new numbers do better in {share.value:.0%} of the pairs ({share.low:.0%} to {share.high:.0%})."
    )
    if share.value > 0.5:
        write(bot.tuning)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
