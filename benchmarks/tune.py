"""Tunes the numbers of the tactician's table evaluator by self-play, and writes them into their record.

Run with `python -m benchmarks.tune [ROUNDS]` in a checkout. A round is 1,200 pairs of games, and takes about
five minutes. The games are of the scenarios in `benchmarks/tuning/`, which no benchmark plays, with their own
seeds.

The method is simultaneous perturbation (SPSA: Spall, 1992). For each pair, every number is scaled up or down
at random, and a tactician with those numbers plays one with the opposite changes, once in each seat. After a
round, a number moves only if its effect stands out from luck, since the rest would drift at random. The new
numbers are written only if they do better than the old ones in fresh games, and worse in no scenario.
"""

import re
import sys
from math import copysign, exp, log, sqrt, tanh
from pathlib import Path
from random import Random

from benchmarks.table_games import TableGames
from gm_assist.bots.positional import tuning
from gm_assist.bots.tactician import TacticianBot
from gm_assist.catalog.loading import load_scenario
from gm_assist.playtest.intervals import estimate_share

SCENARIOS = sorted((Path(__file__).parent / "tuning").glob("*.json"))
TUNING_SEED, CHECKING_SEED = 90_001, 90_002
PAIRS_IN_A_ROUND, PAIRS_IN_A_CHECK = 1200, 200
SPREAD = 0.35
"""How far each number is scaled in a trial, as a logarithm."""
STANDS_OUT = 2.5
"""The standard errors by which a number's effect must differ from 0 for it to move. It moves by `SPREAD`."""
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


def tuned_for_a_round(tables, logarithms, round_number):
    """Return the logarithms of the numbers after one more round of games."""
    rng, effects, variance = Random(TUNING_SEED + round_number), dict.fromkeys(logarithms, 0.0), 0
    for pair in range(round_number * PAIRS_IN_A_ROUND, (round_number + 1) * PAIRS_IN_A_ROUND):
        signs = {name: rng.choice((-1, 1)) for name in logarithms}
        up, down = (
            tactician({name: logarithms[name] + way * sign for name, sign in signs.items()})
            for way in (SPREAD, -SPREAD)
        )
        gain = advantage(tables[pair % len(tables)], pair // len(tables), up, down)
        effects = {name: effect + gain * signs[name] for name, effect in effects.items()}
        variance += gain**2
    moved = {name: effect for name, effect in effects.items() if abs(effect) > STANDS_OUT * sqrt(variance)}
    print(
        f"Round {round_number + 1}:",
        *(f"{name} {'up' if way > 0 else 'down'};" for name, way in moved.items()),
    )
    return logarithms | {name: logarithms[name] + copysign(SPREAD, effect) for name, effect in moved.items()}


def share_of_pairs_won(book, bot):
    """Return how often a bot does better than the record's own in the same seat of the same game."""
    old, games = TacticianBot({}), TableGames(book, CHECKING_SEED)
    gains = [advantage(games, number, bot, old) for number in range(PAIRS_IN_A_CHECK)]
    return estimate_share(sum(gain > 0 for gain in gains), sum(gain != 0 for gain in gains))


def write(record):
    path = Path(tuning.__file__)
    source = path.read_text()
    for name, value in record._asdict().items():
        source = re.sub(rf"(?m)^(    {name}: float = ).*$", rf"\g<1>{float(f'{value:.2g}')}", source)
    path.write_text(source)


def main(rounds=3):
    books = [load_scenario(path) for path in SCENARIOS]
    tables = [TableGames(book, TUNING_SEED) for book in books]
    first = now = {name: log(value) for name, value in tuning.TUNED._asdict().items() if name not in FIXED}
    for round_number in range(rounds):
        now = tuned_for_a_round(tables, now, round_number)
    if now == first:
        print("No number has moved.")
        return
    bot = tactician(now)
    shares = [share_of_pairs_won(book, bot) for book in books]
    for book, share in zip(books, shares, strict=True):
        interval = f"{share.low:.0%} to {share.high:.0%}"
        print(f"{book.scenario.id}: better in {share.value:.0%} of the pairs ({interval})")
    if any(share.low > 0.5 for share in shares) and all(share.high > 0.5 for share in shares):
        write(bot.tuning)
        print("The record has the new numbers.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
