"""The quick ways agree with the plain ones: compiled tests of arguments, and games that keep no history."""

from random import Random

import pytest

from gm_assist.bots.phase_moves import model_of
from gm_assist.bots.policies import play_out
from gm_assist.bots.scheduler import Scheduler
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.single_param import SingleParam
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.run.playout import Playout
from tests.engine.test_properties import every_scenario
from tests.random_games import history, state_of
from tests.scripted_game import shipped


@every_scenario
def test_an_arguments_compiled_test_finds_fault_with_the_same_values_as_its_message(book):
    tried = 0
    for game in history(book, 1)[::10]:
        things = game.state.things
        for param in (one for action in book.actions.values() for one in action.params):
            if isinstance(param, SingleParam) and param.kind.style != "text":
                values = [
                    *param.kind.options(things),
                    *range(-1, len(things)),
                    *([None] if param.optional else []),
                ]
                faultless = param.faultless()
                for value in (one for one in values if not isinstance(one, bool)):
                    args = {ACTOR: 1, param.name: value}
                    assert bool(faultless(things, args)) == (param.fault(value, things, args) is None), (
                        param.name,
                        value,
                    )
                    tried += 1
    assert tried


@pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))
def test_a_playout_comes_to_the_same_state_as_a_recorded_game_and_leaves_its_source_alone(book):
    odds = {name: one.percent / 100 for name, one in model_of(book).spec.odds.items()}
    names = [f"P{seat}" for seat in range(book.scenario.players.max)]
    first = Game(book, open_game(book, names, {}))
    before = state_of(first)
    for seed in range(3):
        recorded, playout = first.afresh(seed), Playout(first, seed)
        for game in (recorded, playout):
            play_out(Scheduler(game, odds, Random(seed)), {})
        assert (playout.state.things, playout.state.ledger) == (recorded.state.things, recorded.state.ledger)
        assert playout.actions_taken == [move.action for past in recorded.done for move in past.step.moves]
    assert state_of(first) == before
