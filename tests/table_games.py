"""Simulated games on the table, as the words and views that the umpire reads."""

import shlex
from functools import cache, partial
from itertools import cycle, islice

from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import parse_command, spell_command
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.scripted_game import shipped


@cache
def _runner(scenario, players):
    book = shipped().find(scenario)
    return GameSimulator(book, make_setup(book, players, 1, ["random"], [], model="table"))


def table_game(scenario, number, *, stand_ins=False):
    """Return a game that random bots have played. Consecutive numbers go through every player count.

    With `stand_ins`, the players take the scenario's named stand-in forces in rotation.
    """
    book = shipped().find(scenario)
    seats = book.scenario.players
    players = seats.min + number % (seats.max - seats.min + 1)
    runner = _runner(scenario, players)
    game = runner.set_up_table(runner.game(number))
    if stand_ins:
        forces = cycle(book.registry.find(MiniatureRules).stand_ins)
        for seat, force in enumerate(islice(forces, number % 6, number % 6 + players), 1):
            game.play(parse_command(game, split_words(f"stand-ins P{seat} {force}")))
    runner.play(game, number)
    return game


def words_and_views(game):
    def view(state):
        then = game.after_steps(0)
        then.state = state
        return View(then, REFEREE).as_json()

    for past in game.done:
        state = past.before
        for move in past.step.moves:
            line = spell_command(game.book, state.things, Command(move.action, move.args, move.forced))
            state = state.fork()
            move.apply(state, past.serial)
            yield shlex.split(line), partial(view, state)


MACHINES = (
    *("new alchemical-machines Ann Bob seed=1", "lay-table screen"),
    *("set Ann affinity=fire", "mini Ann Sage focus=2 stones=2", "mini Ann Guard count=2"),
    *("set Bob affinity=water", "mini Bob Seer focus=1", "mini Bob Scout"),
    *("next", "order Ann Bob", "quarters Ann nw-se", "next deployment", "deploy"),
)
ACTIVATING = (*MACHINES, "place A1 4,4", "next initiative", "order Ann Bob", "next")
