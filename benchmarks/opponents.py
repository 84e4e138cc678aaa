"""Measures the tactician on the table against three simple opponents, and the master against the tactician.

Run with `python -m benchmarks.opponents [simple|master] [SCENARIO…]` in a checkout. The bot that is measured
takes each seat in turn, and every other seat has the opponent. No tuning has used these games' seed.
"""

import sys
from collections import defaultdict
from math import sqrt
from statistics import fmean, stdev

from benchmarks.simple_opponents import HABITS, simple_opponent
from benchmarks.table_games import TableGames
from gm_assist.autoplay.models import role_field
from gm_assist.bots.kinds import make_bot
from gm_assist.bots.learned.features import role_of
from gm_assist.bots.learned.weights_cache import TrainingSetup, load_weights
from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from gm_assist.playtest.intervals import estimate_share

SEED = 2027
GAMES = {
    "masquerade": 500,
    "alliance-and-betrayal": 300,
    "malifaux-encounter": 200,
    "alchemical-machines": 100,
}
MASTERS_GAMES = {"malifaux-encounter": 60, "alchemical-machines": 60}


def percent(count, total):
    share = estimate_share(count, total)
    return f"{share.value:.0%} ({100 * share.low:.0f} to {100 * share.high:.0f})"


def record(results, players):
    """Word a bot's results: its share of the decided games for two players, and of all games for more."""
    won = sum(result.won and result.decided for result in results)
    if players > 2:
        games = len(results)
        return f"{percent(won, games)} of {games} games, {players * won / games:.2f}× a fair share"
    decided = sum(result.decided for result in results)
    return f"{percent(won, decided)} of {decided} decided games in {len(results)}"


def weights_of(book):
    return {} if book.has_vp else load_weights(book, TrainingSetup("table", {}))[0]


def against_the_simple(book):
    """Print the tactician's record against each habit, and each role in which a habit does better."""
    table, tactician, role = TableGames(book, SEED), make_bot("tactician", weights_of(book)), role_field(book)
    bots = {habit: simple_opponent(habit, tactician) for habit in HABITS}
    points = defaultdict(lambda: defaultdict(list))
    for name, bot in ({"tactician": tactician} | (bots if role else {})).items():
        for habit, opponent in bots.items():
            results = []
            for number in range(GAMES[book.scenario.id]):
                result = table.play(number, bot, opponent)
                results.append(result._replace(game=None))
                if role:
                    field = book.field_rules.fields["player"][role]
                    held = role_of(field, result.game.state.things, 1 + number % table.players)
                    is_a_draw = table.players == 2 and not result.decided
                    points[held][name].append(0.5 if is_a_draw else result.won and result.decided)
            if name == "tactician":
                print(f"{book.scenario.id} against {habit}: {record(results, table.players)}", flush=True)
    for held, by_bot in sorted((held, by_bot) for held, by_bot in points.items() if held):
        own, best = by_bot["tactician"], max(HABITS, key=lambda habit: fmean(by_bot[habit]))
        error = 1.96 * sqrt(stdev(own) ** 2 / len(own) + stdev(by_bot[best]) ** 2 / len(by_bot[best]))
        lead = fmean(own) - fmean(by_bot[best])
        print(f"  {held}: {fmean(own):.0%} of {len(own)}, {100 * lead:+.0f} ± {100 * error:.0f} on {best}")


def master_against_the_tactician(book):
    table, weights = TableGames(book, SEED, keeps_history=True), weights_of(book)
    master, tactician = make_bot("master", weights), make_bot("tactician", weights)
    results = [table.play(number, master, tactician) for number in range(MASTERS_GAMES[book.scenario.id])]
    print(f"{book.scenario.id}, master against tactician: {record(results, table.players)}", flush=True)


def main(part="simple", *scenarios):
    books = ScenarioCatalog(shipped_folder()).books
    measure, usual = (
        (master_against_the_tactician, MASTERS_GAMES) if part == "master" else (against_the_simple, GAMES)
    )
    for name in scenarios or usual:
        measure(books[name])


if __name__ == "__main__":
    main(*sys.argv[1:])
