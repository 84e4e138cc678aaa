"""The table model: its limits and its commands."""

import json

import pytest

from gm_assist.autoplay.models import unmodelled_faces
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.journal.journal import GameJournal
from gm_assist.journal.saves import save_new
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.reports.writing import script
from tests.random_games import RandomGame, check_printing, everything_in
from tests.scripted_game import ScriptedGame, shipped
from tests.table_games import ACTIVATING, MACHINES, table_game

every_scenario = pytest.mark.parametrize("scenario", list(shipped().books))


def miniature(table, label):
    return next(one for one in table.view()["table"]["miniatures"] if one["label"] == label)


def test_a_miniature_is_held_to_its_move_its_ap_its_range_and_its_turn():
    table = ScriptedGame(*ACTIVATING)
    assert table.refused("walk A1 4,16.1") == "That walk takes 4 AP, and Sage has 3."
    assert table.refused("walk A1 49,4") == "That is off the table."
    assert table.refused("walk B1 centre") == "It is not Bob's go."
    assert table.refused("try A1 5 done") == "That cannot be done in its deployment zone."
    table.do("walk A1 4,12")
    assert table.view()["table"]["acting"] == {"label": "A1", "ap": 1}
    assert table.refused("walk A2 centre") == "Sage is in the middle of its activation."
    assert table.refused("try A1 1 done west") == "It is not in range."
    assert "placed only in set-up" in table.refused("place A1 centre")
    table.do("rest", "rest B1")
    assert table.refused("walk A1 4,13") == "Sage has had its activation."


def test_a_side_deploys_only_in_its_own_zones():
    table = ScriptedGame(*MACHINES)
    assert (
        table.refused("place A1 44,4")
        == table.refused("place A1 centre")
        == "Its base must be wholly in its side's zones."
    )


def test_positions_are_undone_and_resumed_in_the_middle_of_an_activation():
    table = ScriptedGame(MACHINES[0])
    with save_new(table.game) as journal:
        table.do(*ACTIVATING[1:], "walk A1 4,12", "walk A1 4,16", "undo")
    assert (miniature(table, "A1")["y"], table.view()["table"]["acting"]["ap"]) == (12, 1)
    with GameJournal.open(journal.path) as resumed:
        assert everything_in(resumed.game) == everything_in(table.game)


def test_a_referees_game_has_no_table():
    table = ScriptedGame(
        *(line for line in MACHINES if line.split()[0] not in ("lay-table", "deploy")), "next activation"
    )
    assert "table" not in table.view()
    assert "no model of the table" in table.refused("walk A1 centre")


@pytest.mark.slow
@every_scenario
@pytest.mark.parametrize("way", ["screen", "miniatures"])
def test_any_commands_at_a_table_print_and_replay(scenario, way):
    games = [RandomGame(shipped().find(scenario), seed, way).played() for seed in range(8)]
    assert any(View(game, TABLE).as_json().get("table", {}).get("miniatures") for game in games)
    for game in games:
        check_printing(game)


@every_scenario
def test_a_simulated_game_replays_from_its_script(scenario):
    game = table_game(scenario, 2)
    again = ScriptedGame(*script(game).splitlines())
    assert again.view()["table"] == View(game, TABLE).as_json()["table"]


def test_every_card_is_played_or_listed_as_unmodelled(gm):
    book = shipped().find("alliance-and-betrayal")
    found = json.loads(
        gm("simulate", "alliance-and-betrayal", "--games=60", "--jobs=1", "--bot=random", "--json").out
    )
    faces = {face.name for face in book.registry.find(DeckCardEffects).faces.values()}
    played = {
        name for name in faces for kind, count in found["cards"].items() if name in kind and count["times"]
    }
    assert found["unmodelled"] == unmodelled_faces(book, book.registry.find(MiniatureRules)) != []
    # Coup de Grâce needs a target that is Down with three Blood Markers, which few games have.
    assert played | {"Coup de Grâce"} == faces - set(found["unmodelled"])


@pytest.mark.parametrize(
    ("flags", "model", "says_why"),
    [
        ([], "table", False),
        (["--model=odds"], "odds", False),
        (["--set=odds.reach=30"], "odds", True),
    ],
)
def test_the_model_is_chosen_by_the_flags_and_named(gm, flags, model, says_why):
    found = json.loads(
        gm("simulate", "alchemical-machines", "--games=2", "--jobs=1", "--bot=random", "--json", *flags).out
    )
    assert (found["model"], bool(found["why_this_model"])) == (model, says_why)


def test_odds_that_the_chosen_model_does_not_use_are_refused(gm):
    result = gm("simulate", "alchemical-machines", "--model=table", "--set=odds.reach=30")
    assert (result.status, result.err.strip()) == (1, "gm-assist: The table model has no use for odds.reach.")


def test_the_odds_of_one_roll_are_refused_where_attacks_use_the_games_own_dice(gm):
    result = gm("simulate", "alchemical-machines", "--set=odds.fight=30")
    assert result.status == 1
    assert "No simulation uses odds.fight" in result.err


def test_a_sides_own_force_changes_its_odds(gm, tmp_path):
    (tmp_path / "mine.json").write_text(
        '[{"name": "Giant", "count": 8, "move": 12, "odds": 90, "tough": 95}]'
    )
    words = (
        "simulate",
        "alliance-and-betrayal",
        "--games=12",
        "--jobs=1",
        "--bot=random",
        "--json",
        "--force=2=mine.json",
    )
    found = json.loads(gm(*words).out)
    assert found["own_forces"] == [2]
    assert found["wins_by_seat"][1] >= 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{}", "is not a force"),
        ('[{"name": "A", "mvoe": 4}]', 'miniature 1: "mvoe" is not a key of a miniature'),
        ('[{"name": "A"}, {"name": "B", "move": 0}]', "miniature 2"),
        ('[{"count": 2}]', 'has no "name"'),
        ('[{"name": "A", "count": 20}, {"name": "B", "count": 15}]', "There are 35 miniatures in mine.json"),
        ('[{"name": "A", "count": 31}]', "mine.json:1, miniature 1: "),
        ('{"miniatures": [\n{"name": "A"},\n{"name": "B"},\n{"move": 3}]}', "mine.json:4, miniature 3: "),
        (json.dumps([{"name": "A" * 31}]), "at most 30 characters, and"),
        ('[{"name": "A", "move": 4, "move": 6}]', "this key is a duplicate"),
        ('[{"name": ["A", "B"]}]', 'Its "name" must be one number or one text'),
        ('[{"name": "A"', "mine.json:1: "),
    ],
)
def test_a_wrong_force_is_refused_with_its_place(gm, tmp_path, text, message):
    (tmp_path / "mine.json").write_text(text)
    for command, name in ((["simulate", "masquerade"], "P2"), (["play", "masquerade", "Ann,Bob,Cy"], "Bob")):
        result = gm(*command, "--force=2=mine.json")
        assert result.status == 1
        assert f"The force of seat 2 ({name}) cannot be used." in result.err
        assert message in result.err


def test_two_files_for_one_seat_are_checked_as_one_force(gm, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps([{"name": name, "count": 16}]))
    refusal = gm("simulate", "masquerade", "--force=1=a.json", "--force=2=a.json", "--force=P1=b.json").err
    assert "32 miniatures in a.json and b.json, and a force has at most 30. Take out 2." in refusal


def test_a_miniature_is_refused_as_it_is_enlisted_and_not_when_it_musters():
    table = ScriptedGame(*MACHINES[:2], "enlist Ann Guard count=2")
    assert 'Ann already has a miniature called "guard-1"' in table.refused("enlist Ann guard-1")
    assert "would give Ann 31 miniatures" in table.refused("enlist Ann Scout count=29")
    assert "Its details are for the command mini" in table.refused('enlist Ann Sage details="bogus=3"')
