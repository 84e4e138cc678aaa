"""Measures what bargaining gains a bot, how many joint alliances bots make, and whether a habit beats them.

Run with `python -m benchmarks.bargaining [gain] [joint] [habits] [cost] [--model table] [--games N]`, with
the test dependencies installed. The default is every part, by the odds. The bots' numbers were compared on
seeds below 1,000, and these games start at seed 200,000. Each game moves the bots round by one seat.
"""

import argparse
import time
from statistics import fmean

from gm_assist.bots.bargaining.bot import BargainingTactician
from gm_assist.bots.learned.weights_cache import TrainingSetup, load_weights
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.tactician import TacticianBot
from gm_assist.playtest.intervals import estimate_share, student_half_width
from tests.bots.bargaining_games import HABITS, CreatureOfHabit, lead_of, play_games
from tests.scripted_game import shipped

BOOK = shipped().find("alliance-and-betrayal")
FIRST_SEED = 200_000


def mean(values, form):
    middle, half = fmean(values), student_half_width(values)
    return f"{middle:{form}} ({middle - half:{form}} to {middle + half:{form}})"


def report(label, results, count):
    """Print how the first `count` bots did: their share of the games that were won, and their lead in VP."""
    won = estimate_share(sum(sum(one.wins[:count]) for one in results), sum(sum(one.wins) for one in results))
    fair, leads = count / len(results[0].wins), [lead_of(one, count) for one in results]
    wins = f"{won.value:.0%} ({won.low:.0%} to {won.high:.0%}) of wins, where {fair:.0%} is fair"
    print(f"{label}: {wins}; lead {mean(leads, '+.1f')} VP", flush=True)


def gain(play, weights):
    talker, silent = BargainingTactician(weights), BargainingTactician(weights, talks=False)
    for talkers, others in ((2, 2), (2, 1), (3, 1)):
        report(
            f"{talkers} that bargain, {others} silent", play([talker] * talkers + [silent] * others), talkers
        )


def joint(play, weights):
    kinds = {"bargaining": BargainingTactician(weights), "random": random_bot}
    for players in (3, 4):
        for name, bot in kinds.items():
            rates = [one.joint / one.choices for one in play([bot] * players)]
            print(f"{players} {name}: {mean(rates, '.0%')} of choices make a joint alliance", flush=True)


def habits(play, weights):
    for players in (3, 4):
        for name, habit in HABITS.items():
            bots = [CreatureOfHabit(habit, weights), *[BargainingTactician(weights)] * (players - 1)]
            report(f"{players} players, {name}", play(bots), 1)


def cost(play, weights):
    for name, bot in {"without": TacticianBot(weights), "with": BargainingTactician(weights)}.items():
        start, games = time.process_time(), len(play([bot] * 4))
        print(f"{name} bargaining: {1000 * (time.process_time() - start) / games:.0f} ms a game", flush=True)


def main():
    parts = {"gain": gain, "joint": joint, "habits": habits, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--model", choices=("odds", "table"), default="odds")
    parser.add_argument("--games", type=int, default=600)
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)}")
    runs = load_weights(BOOK, TrainingSetup(options.model, {})) if options.model == "odds" else None

    def play(bots):
        seeds = range(FIRST_SEED, FIRST_SEED + options.games)
        return [result._replace(game=None) for result in play_games(BOOK, options.model, bots, seeds)]

    for part in options.parts or parts:
        parts[part](play, runs[0] if runs else {})


if __name__ == "__main__":
    main()
