"""The quick ways agree with the plain ones: compiled tests of arguments, and games that keep no history."""

from itertools import product
from random import Random

import pytest

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import model_of
from gm_assist.bots.random_bot import random_bot
from gm_assist.engine.arguments.param import ACTOR, SingleValueParam
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.private_fields import (
    LEDGER_LENGTH_BEFORE_SCORING,
    OLD_SECRET_COUNT,
    SCORED,
    VERDICT,
    scoring_snapshot,
)
from gm_assist.engine.rules.check import compile_whole_check, first_failed_requirement, legal_completions
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.mechanics.cards.faces import DeckCardEffects, details_lister
from gm_assist.mechanics.order import RESULTS
from gm_assist.scenario.field_store import GAME
from tests.random_games import history, state_of
from tests.scenarios import every_scenario
from tests.scripted_game import ScriptedGame, library_of, shipped


@every_scenario
def test_an_arguments_compiled_test_finds_fault_with_the_same_values_as_its_message(book):
    tried = 0
    for game in history(book, 1)[::10]:
        things = game.state.things
        for param in (one for action in book.actions.values() for one in action.params):
            if isinstance(param, SingleValueParam) and param.kind.style != "text":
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


def what_rules_read(game):
    """All but what is kept only for people: flips, old news, why the losers lost, and what was scored on."""
    things = [dict(thing) for thing in game.state.things]
    things[GAME].pop(RESULTS.key, None)
    things[GAME].pop(LEDGER_LENGTH_BEFORE_SCORING.key, None)
    for turn, phase in SCORED.of(things[GAME]):
        things[GAME].pop(scoring_snapshot(turn, phase).key, None)
    for seat in things[GAME]["players"]:
        things[seat].pop(OLD_SECRET_COUNT.key, None)
        if seat not in things[GAME]["winners"]:
            things[seat].pop(VERDICT.key, None)
    return things, game.state.ledger


@pytest.mark.parametrize("book", shipped().books.values(), ids=list(shipped().books))
def test_a_playout_comes_to_the_same_state_as_a_recorded_game_and_leaves_its_source_alone(book):
    odds = {name: one.percent / 100 for name, one in model_of(book).spec.odds.items()}
    names = [f"P{seat}" for seat in range(book.scenario.players.max)]
    first = Game(book, open_game(book, names, {}))
    before = state_of(first)
    for seed in range(3):
        recorded, playout = first.restarted(seed), FastPlayoutGame(first, seed)
        for game in (recorded, playout):
            AutoplayCursor(game, odds, Random(seed)).play_out(
                dict.fromkeys(first.state.things[GAME]["players"], random_bot)
            )
        assert what_rules_read(playout) == what_rules_read(recorded)
        assert playout.moves == recorded.moves_made()
    assert state_of(first) == before


@every_scenario
def test_the_check_for_whole_commands_refuses_what_the_usual_check_does(book):
    checks = {name: compile_whole_check(action) for name, action in book.actions.items()}
    games = history(book, 1)
    moves = [move for past in games[-1].done for move in past.step.moves]
    for game in games[::10]:
        things = game.state.things
        for move in (one for one in moves if not book.actions[one.action].is_correction):
            action = book.actions[move.action]
            given = [pair for pair in move.args.items() if pair[0] not in chance_of(action)]
            for args in (dict(given), dict(given[:1])):
                assert checks[move.action](things, args) == first_failed_requirement(action, things, args)


def chance_of(action):
    return {param.name for param in action.params if param.chance}


def test_the_details_listed_for_a_face_are_its_legal_completions():
    found = 0
    for book in (one for one in shipped().books.values() if one.registry.find(DeckCardEffects)):
        faces = {face.action for face in book.registry.find(DeckCardEffects).faces.values()}
        for game in history(book, 2)[::10]:
            things = game.state.things
            for face, seat in product(filter(details_lister, faces), things[GAME]["players"]):
                ways = list(legal_completions(face, things, {ACTOR: seat}, made_up=True))
                assert [{ACTOR: seat, **dict(way)} for way in details_lister(face)(things, seat)] == ways
                found += len(ways)
    assert found


def test_dice_drawn_together_fall_as_they_would_one_by_one():
    rng = Random(1)
    for seed in range(100):
        together, singly = RandomStream(seed, "test", 0), RandomStream(seed, "test", 0)
        for _ in range(8):
            limits = [rng.choice([1, 2, 6, 54, 10**6]) for _ in range(rng.choice([0, 1, 5, 20, 90]))]
            assert together.each_below(limits) == [singly.below(limit) for limit in limits]


def test_a_standing_rule_that_takes_vp_fires_once_the_giver_has_some():
    table = ScriptedGame(
        "new toll Ann Bob",
        library=library_of(
            {
                "format": 1, "id": "toll", "title": "Toll", "players": {"min": 2, "max": 2},
                "phases": {"turn": [{"id": "play"}]},
                "rules": [{"for": "p in players", "if": "p.seat == 1",
                           "vp": "1", "from": "p", "to": "p.opp", "why": "toll"}],
            }
        ),
    )  # fmt: skip
    table.do("note nothing to pay yet", "vp Ann 1")
    assert [player["vp"] for player in table.view()["players"].values()] == [0, 1]
