"""A version of a scenario that has not been learned starts from the weights of the nearest one that has."""

import copy
from dataclasses import replace

import pytest

from benchmarks.solved_games import FOLDER
from gm_assist.bots import self_play
from gm_assist.bots.learned.outline import carried_over, outline_of
from gm_assist.bots.learned.weights_cache import (
    RUNS,
    ScenarioVersion,
    TrainingSetup,
    load_weights,
    nearest_weights,
    needs_learning,
    save_weights,
)
from gm_assist.bots.pool import BotPool
from gm_assist.catalog.loading import compile_scenario, load_scenario
from gm_assist.playtest.simulator import GameSimulator, make_setup
from tests.scripted_game import ScriptedGame, shipped

ODDS, TABLE = TrainingSetup("odds", {}), TrainingSetup("table", {})


def edited(book, edit):
    document = copy.deepcopy(book.document)
    edit(document)
    return compile_scenario(document, "test.json", trusted=True)


def carried(scenario, edit, by_heading):
    book = shipped().find(scenario)
    return carried_over([{"": by_heading}], outline_of(book), outline_of(edited(book, edit)))[0][""]


@pytest.mark.parametrize("model", ["odds", "table"])
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_a_shipped_file_has_labelled_weights_just_where_it_needs_them(scenario, model):
    book, training = shipped().find(scenario), TrainingSetup(model, {})
    runs, nearest = load_weights(book, training), nearest_weights(book, training)
    assert bool(runs) == needs_learning(book, model), "run python benchmarks/teach.py"
    assert (nearest and nearest.runs) == runs, "run python benchmarks/teach.py"


def test_weights_follow_orders_that_have_changed_places_in_headings_and_in_cues():
    def swap(document):
        orders = document["playtest"]["table"]["orders"]
        orders[0], orders[1] = orders[1], orders[0]

    old = {"order 1 at": {"did order 2 to=host": 1}, "order 2.costume=guild": {"always": 2}}
    new = {"order 2 at": {"did order 1 to=host": 1}, "order 1.costume=guild": {"always": 2}}
    assert carried("masquerade", swap, old) == new


def test_a_move_that_is_gone_loses_its_weights_and_an_edited_one_keeps_them():
    def edit(document):
        moves = document["playtest"]["moves"]
        del moves[2]
        moves[2]["if"] = "turn > 1"

    old = {"sets#3": {"always": 3}, "sets#4.p": {"is me": 4}, "quarter#0.quarter=nw": {"always": 5}}
    assert carried("masquerade", edit, old) == {
        "sets#3.p": {"is me": 4},
        "quarter#0.quarter=nw": {"always": 5},
    }


def test_an_edited_move_that_could_be_either_of_two_gets_no_weights():
    def split(document):
        moves = document["playtest"]["moves"]
        moves[:1] = [moves[0] | {"if": "turn > 2"}, moves[0] | {"if": "turn < 2"}]

    assert carried("masquerade", split, {"kill#1": {"always": 1}}) == {}


def test_weights_follow_the_faces_of_cards():
    def reverse(document):
        document["cards"]["faces"].reverse()

    book = shipped().find("alliance-and-betrayal")
    last = len({face["name"] for face in book.document["cards"]["faces"]})
    moved = carried("alliance-and-betrayal", reverse, {"VP for own card 1": {"": 1}})
    assert moved == {f"VP for own card {last}": {"": 1}}


def test_a_file_with_a_move_put_in_front_plays_the_same_games_by_the_borrowed_weights():
    def insert(document):
        moves = document["playtest"]["moves"]
        moves.insert(0, moves[2] | {"model": "table"})

    def games(book, runs):
        setup = replace(make_setup(book, None, 1, [], [], model="odds"), learned=tuple(runs))
        return [*map(GameSimulator(book, setup).outcome, range(8))]

    book = shipped().find("masquerade")
    other, runs = edited(book, insert), load_weights(book, ODDS)
    assert games(other, nearest_weights(other, ODDS).runs) == games(book, runs) != games(other, runs)


def test_the_nearest_is_by_rules_then_shipped_and_then_by_options():
    book = shipped().find("masquerade")
    house = edited(book, lambda document: document.update(id="house", turns=9))
    longer = TrainingSetup("odds", {"turns": "4"})
    assert nearest_weights(house, ODDS).started_from == ScenarioVersion("masquerade", {}, True)
    save_weights(book, longer, [{}] * RUNS)
    assert nearest_weights(book, longer).started_from.is_shipped
    save_weights(house, ODDS, [{}] * RUNS)
    save_weights(house, longer, [{}] * RUNS)
    both = TrainingSetup("odds", {"turns": "4", "host_wins_early": "yes"})
    assert nearest_weights(house, both).started_from == ScenarioVersion("house", {"turns": "4"}, False)
    assert nearest_weights(house, both, only_shipped=True).started_from.is_shipped
    assert nearest_weights(house, TABLE).started_from.is_shipped


def test_another_game_under_the_same_id_is_no_start():
    sticks = edited(load_scenario(FOLDER / "sticks.json"), lambda document: document.update(id="masquerade"))
    assert nearest_weights(sticks, ODDS) is None


def test_learning_goes_on_from_its_softened_start_but_surveys_anew():
    start = {
        "": {"unmet#9": {"always": 2.5}, "VP for own card 1": {"": 9}},
        "spy": {"unmet#9": {"x=1": -0.2}},
    }
    learned = self_play.learn(shipped().find("alliance-and-betrayal"), "odds", {}, 1, start=start)
    assert (learned[""]["unmet#9"], learned["spy"]["unmet#9"]) == ({"always": 0.5}, {"x=1": -0.2})
    assert "VP for own card 1" not in learned[""]


@pytest.mark.parametrize(
    ("opening", "learns"),
    [("masquerade Ann Bob Cy turns=4", True), ("alchemical-machines Ann Bob target=12", False)],
)
def test_a_live_game_on_a_table_asks_for_learning_only_without_vp(opening, learns):
    pool = BotPool(ScriptedGame(f"new {opening} seed=1", "lay-table screen").game)
    pool.bot("tactician")
    assert bool(pool.untrained_for) == learns
