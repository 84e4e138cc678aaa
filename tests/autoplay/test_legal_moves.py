"""A bot's quick search for one move agrees with its full search, and with the action's own check."""

from itertools import islice
from random import Random

import pytest

from gm_assist.autoplay.choices import MoveDecisionRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.autoplay.models import model_of
from gm_assist.bots.random_bot import random_bot
from gm_assist.bots.tactician import TacticianBot
from gm_assist.engine.rules.check import first_failed_requirement
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.bots.bot_games import prompts_of
from tests.scripted_game import ScriptedGame, library_of, shipped

each_shipped = pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))


def cursor_for(book, seed):
    game = GameSimulator(book, make_setup(book, None, 1, [], [])).game(seed)
    return AutoplayCursor(game, model_of(book).chances(), Random(seed))


@each_shipped
def test_the_search_for_one_move_finds_the_first_of_the_full_search_whatever_it_remembers(book):
    cursor = cursor_for(book, 1)
    for number, prompt in enumerate(islice(prompts_of(cursor), 200)):
        things = cursor.game.state.things
        for finder in prompt.finders:
            quick, full = Random(number), Random(number)
            args = finder.find_one(things, prompt.seat, quick.random, cursor.state_cache)
            assert ([args] if args else []) == finder.find(things, prompt.seat, 1, full.random)
            if args and finder.action:
                [command] = finder.commands(things, args)
                assert first_failed_requirement(finder.action, things, command.args) is None


@each_shipped
def test_a_game_played_out_at_once_is_the_game_played_step_by_step(book):
    at_once, by_steps = cursor_for(book, 2), cursor_for(book, 2)
    at_once.play_out(dict.fromkeys(at_once.game.state.things[0]["players"], random_bot))
    assert list(prompts_of(by_steps))
    assert [past.step for past in at_once.game.done] == [past.step for past in by_steps.game.done]


CHASING = {
    "format": 1,
    "id": "chasing",
    "title": "Chasing",
    "players": {"min": 3, "max": 3},
    "fields": {"player": {"near": {"type": "count?", "ask": "How many are near?", "seen": "all"}}},
    "phases": {"turn": [{"id": "chase", "activations": True}]},
    "actions": {"chase": {"label": "Chase", "in": "chase", "args": {"me": "player", "other": "player"}}},
    "playtest": {
        "odds": {"luck": {"text": "luck", "percent": 50}},
        "moves": [{"action": "chase", "if": "other != me and other.near > 0", "odds": "luck"}],
    },
}


def test_a_tacticians_attempt_has_a_target_even_if_another_players_fact_is_unanswered():
    game = ScriptedGame("new chasing Ann Bob Cy", "set Bob near=1", library=library_of(CHASING)).game
    targets = []
    for seed in range(40):
        cursor = AutoplayCursor(game, {"luck": 0.5}, Random(seed))
        decision = TacticianBot({})(cursor, MoveDecisionRequest(1, cursor.agenda().moves.in_a_go))
        targets += [decision.args["other"]] if isinstance(decision, ChosenMove) else []
    assert set(targets) == {2}
