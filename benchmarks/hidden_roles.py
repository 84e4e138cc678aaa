"""Measures how well tacticians deduce secret roles, how they act on them, and how often each role wins.

Run with `python -m benchmarks.hidden_roles [beliefs] [conduct] [wins] [--share SHARE] [--seed SEED]`.
The default is all three parts. Every interval is 95%, with a whole game as one observation.
"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from math import log
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.simple_opponents import HABITS, simple_opponent
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.bots.hidden_roles.beliefs import beliefs_in
from gm_assist.bots.learned.public_history import history_of
from gm_assist.bots.learned.weights_cache import TrainingSetup, load_weights
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.self_play import learn
from gm_assist.bots.tactician import TacticianBot
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import load_scenario
from gm_assist.engine.model.viewers import TABLE
from gm_assist.folders import shipped_folder
from gm_assist.mechanics.motives import ScenarioMotives
from gm_assist.playtest.intervals import estimate_share, student_half_width
from gm_assist.playtest.simulator import GameSimulator, make_setup

MASQUERADE = ScenarioCatalog(shipped_folder()).find("masquerade")
LIGHTHOUSE = Path(__file__).parent.parent / "docs" / "examples" / "lighthouse.json"
GAMES = {"odds": 1500, "table": 600}


class Games:
    """The numbered games of one scenario, model and seed. The same number gives the same deal and table."""

    def __init__(self, book, model, seed, players=None):
        setup = make_setup(book, players, seed, ["random"], [], model=model)
        self._simulator, self.seats = GameSimulator(book, setup), range(1, setup.players + 1)
        self._odds = {name: percent / 100 for name, percent in setup.odds.items()}
        self.motives = book.registry.find(ScenarioMotives)

    def play(self, number, bot):
        """Play a game with one bot in every seat, and return its cursor."""
        game = self._simulator.playout(number)
        cursor = AutoplayCursor(game, self._odds, Random(game.seed))
        cursor.play_out(dict.fromkeys(self.seats, bot))
        return cursor


def weights_of(book, model):
    return (load_weights(book, TrainingSetup(model, {})) or [learn(book, model, {}, 0)])[0]


def mean(values, form=".3f"):
    middle, half = fmean(values), student_half_width(values)
    return f"{middle:{form}} ({middle - half:{form}} to {middle + half:{form}})"


def share(count, out_of):
    value, low, high = estimate_share(count, out_of)
    return f"{value:.0%} ({100 * low:.0f} to {100 * high:.0f})"


# Beliefs


def losses(odds, role):
    """Return the log loss and the Brier score of some odds, given the true role."""
    brier = sum(chance**2 for chance in odds.values()) - 2 * odds.get(role, 0) + 1
    return -log(odds[role]), brier


def losses_in_a_game(games, number, bot):
    """Return a game's mean losses by the beliefs and by the pile, or None if it had nothing to predict.

    They are taken at each player's first choice in every turn after the first, for each role that the
    player cannot work out for certain. The pile's odds allow for revealed roles and for wrong guesses.
    """
    rows, asked = [], set()

    def noting(situation, prompt):
        things, seat = situation.game.state.things, prompt.seat
        if (turn := things[0]["turn"]) > 1 and (turn, seat) not in asked:
            asked.add((turn, seat))
            beliefs = beliefs_in(situation, games.motives)
            own, pile = beliefs.odds_for(seat), beliefs.odds_by_the_pile(seat)
            for other in (other for other in games.seats if len(pile[other]) > 1):
                rows.append(
                    (*losses(own[other], things[other]["role"]), *losses(pile[other], things[other]["role"]))
                )
        return bot(situation, prompt)

    games.play(number, noting)
    return [fmean(column) for column in zip(*rows, strict=True)] or None


def beliefs(seed, scale):
    lighthouse = load_scenario(LIGHTHOUSE)
    cases = [(MASQUERADE, "odds", 5), (MASQUERADE, "table", 5), (lighthouse, "odds", 7)]
    for book, model, players in cases:
        games, tactician = Games(book, model, seed, players), TacticianBot(weights_of(book, model))
        for name, bot in (("tacticians", tactician), ("random bots", random_bot)):
            count = round(GAMES[model] * scale / 2)
            rows = [*filter(None, (losses_in_a_game(games, number, bot) for number in range(count)))]
            print(f"{book.scenario.id}, {model}, reading {name}, {len(rows)} games:")
            for measure, own, pile in (("log loss", 0, 2), ("Brier", 1, 3)):
                print(
                    f"  {measure}: beliefs {fmean(row[own] for row in rows):.3f}, "
                    f"pile {fmean(row[pile] for row in rows):.3f}, "
                    f"gain {mean([row[pile] - row[own] for row in rows])}",
                    flush=True,
                )


# Conduct


def holders(things, *roles):
    return [seat for seat in things[0]["players"] if things[seat]["role"] in roles]


def tries(cursor, motives, doers, others):
    """Count the attacks that some players tried on some others."""
    deeds = beliefs_in(cursor, motives).deeds
    return sum(deeds[doer, "kill", other] for doer in doers for other in others)


def protection(cursor, motives):
    things = cursor.game.state.things
    if not (guild := holders(things, "guild")):
        return {}
    host = holders(things, "host")
    attackers = [seat for seat in things[0]["players"] if tries(cursor, motives, [seat], host)]
    return {
        "the Guild's attacks on those who attack the Host": tries(cursor, motives, guild, attackers),
        "the first Host survives": not things[host[0]]["out"],
    }


def temptation(cursor, motives):
    things = cursor.game.state.things
    if not (arcanists := holders(things, "arcanist")):
        return {}
    return {
        "attacks on an Arcanist by the Host or the Guild": tries(
            cursor, motives, holders(things, "host", "guild"), arcanists
        ),
        "an Arcanist dies a martyr": any(things[seat]["martyr"] for seat in arcanists),
    }


def deception(roles, posed, cursor, motives):
    """Return how often the Host guessed wrong at some roles, and what the table made of them while secret."""
    things, odds = cursor.game.state.things, cursor.public_odds
    if not (seats := holders(things, *roles)):
        return {}
    wrong = [seat for seat, role in history_of(cursor.game).roles_guessed if role != things[seat]["role"]]
    found = {"wrong guesses at it": fmean(wrong.count(seat) for seat in seats)}
    if seats := [seat for seat in seats if odds and len(odds[seat]) > 1]:
        found["the table's belief in its true role"] = fmean(
            odds[seat][things[seat]["role"]] for seat in seats
        )
        found[f"the table's belief that it is the {posed}"] = fmean(
            odds[seat].get(posed, 0) for seat in seats
        )
    return found


def measures_of(games, count, bot, measures):
    """Play games with one bot in every seat, and return for each measure a list of its results by game."""
    cursors = (games.play(number, _noting_odds(bot, games.motives)) for number in range(count))
    return zip(*([measure(cursor, games.motives) for measure in measures] for cursor in cursors), strict=True)


def print_differences(usual, without):
    """Print the mean of each figure over the games that have it both ways, and the paired difference."""
    pairs = defaultdict(list)
    for one, other in zip(usual, without, strict=True):
        for name in (name for name in one if name in other):
            pairs[name].append((one[name], other[name]))
    for name, values in pairs.items():
        on, off = (fmean(column) for column in zip(*values, strict=True))
        difference = mean([one - other for one, other in values], "+.3f")
        print(f"    {name}: {on:.3f} and {off:.3f}, difference {difference}, {len(values)} games", flush=True)


def _noting_odds(bot, motives):
    """Return a bot that leaves on the cursor what the table believed once each guest had had time to act.

    That is as turn 2 begins by the odds, and turn 3 on the table, where turn 1 is spent walking.
    """

    def noting(situation, prompt):
        situation.public_odds = getattr(situation, "public_odds", None)
        if situation.public_odds is None and situation.game.state.things[0]["turn"] == (
            3 if situation.rules.table else 2
        ):
            situation.public_odds = beliefs_in(situation, motives).odds_for(TABLE)
        return bot(situation, prompt)

    return noting


def conduct(seed, scale):
    trials = [
        (["guard-the-host", "hunt-the-wrathful", "stand-by-the-host"], protection),
        (["tempt", "martyrdom"], temptation),
        (["tempt"], partial(deception, ["arcanist"], "neverborn")),
        (
            ["pass-for-a-martyr", "drop-the-act"],
            partial(deception, ["neverborn", "resurrectionist"], "arcanist"),
        ),
    ]
    for model, count in GAMES.items():
        print(f"masquerade, {model}:")
        games, tactician = Games(MASQUERADE, model, seed), TacticianBot(weights_of(MASQUERADE, model))
        count, every = round(count * scale), {one for own in games.motives.of_role.values() for one in own}
        as_usual = measures_of(games, count, tactician, [measure for _, measure in trials])
        for (names, measure), usual in zip(trials, as_usual, strict=True):
            # The bots go on reading each other as if they had all their motives.
            without = tactician.ignoring(*(motive for motive in every if motive.name in names))
            print(f"  with and without {', '.join(names)}:")
            print_differences(usual, *measures_of(games, count, without, [measure]))


# Wins


def wins_of_one_seat(games, count, bot, others):
    """Play games with one seat, which goes round, given to `bot`. Return its wins and its games, by role."""
    won, held = Counter(), Counter()
    for number in range(count):
        seat = games.seats[number % len(games.seats)]

        def by_seat(situation, prompt, seat=seat):
            return (bot if prompt.seat == seat else others)(situation, prompt)

        things = games.play(number, by_seat).game.state.things
        held[role := things[seat]["role"]] += 1
        won[role] += seat in things[0]["winners"]
    return won, held


def print_wins(title, won, held):
    by_role = ", ".join(f"{role} {share(won[role], held[role])}" for role in sorted(held))
    print(f"{title}: {share(won.total(), held.total())} of {held.total()}; {by_role}", flush=True)


def wins(seed, scale):
    for model, count in GAMES.items():
        games, weights = Games(MASQUERADE, model, seed), weights_of(MASQUERADE, model)
        tactician, count = TacticianBot(weights), round(count * scale)
        # A tactician that is learning takes no notice of motives, and so plays by its weights alone.
        rivals = {"random": random_bot, "learned weights": TacticianBot(weights, is_learning=True)}
        if model == "table":
            rivals |= {habit: simple_opponent(habit, random_bot) for habit in HABITS}
        for name, rival in rivals.items():
            own, theirs = (wins_of_one_seat(games, count, bot, rival) for bot in (tactician, rival))
            print_wins(f"{model}, a tactician among {name}", *own)
            print_wins(f"{model}, one of them in its place", *theirs)
            if worse := [
                role for role in own[1] if own[0][role] / own[1][role] < theirs[0][role] / theirs[1][role]
            ]:
                print(f"  the tactician is behind as {', '.join(worse)}")
        print_wins(f"{model}, all tacticians", *wins_of_one_seat(games, count, tactician, tactician))


if __name__ == "__main__":
    parts = {"beliefs": beliefs, "conduct": conduct, "wins": wins}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--share", type=float, default=1, help="the share of the usual games to play")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    for part in flags.parts or parts:
        parts[part](flags.seed, flags.share)
