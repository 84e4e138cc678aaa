"""Files written by earlier releases. Never regenerate those in `formats/`: add new ones beside them."""

import json
import shutil
from pathlib import Path

import pytest

from gm_assist.catalog.loading import load_scenario
from gm_assist.playtest.simulator import GameSimulator, make_setup
from gm_assist.session.privacy import pin_matches
from tests.paths import TESTS
from tests.scripted_game import ScriptedGame, library_of

FORMATS = TESTS / "formats"


def reopened(name, tmp_path):
    return ScriptedGame(journal=Path(shutil.copy(FORMATS / name, tmp_path)))


def test_a_masquerade_saved_in_format_1_opens_whole_and_plays_on(tmp_path):
    table = reopened("masquerade-1.jsonl", tmp_path)
    view = table.view("referee")
    assert {name: player["role"] for name, player in view["players"].items()} == {
        "Ann": "host",
        "Robert": "guild",
        "Zoë Q": "arcanist",
        "Dee": "resurrectionist",
    }
    assert (view["host"], view["players"]["Ann"]["vp"], view["players"]["Dee"]["target"]) == (
        "Robert",
        2,
        "Zoë Q",
    )
    assert table.view()["players"]["Zoë Q"]["role"] is None
    assert view["log"][-1] == "Zoë Q had a private look."
    assert (pin_matches(table.game, 3, "4711"), pin_matches(table.game, 3, "0000")) == (True, False)
    assert "Note: kept" in table.do("redo").view()["log"]
    assert table.do("next over").view()["winners"] == ["Zoë Q"]
    table.console.close()


def test_an_alliance_and_betrayal_saved_in_format_1_opens_whole_and_plays_on(tmp_path):
    table = reopened("alliance-and-betrayal-1.jsonl", tmp_path)
    view = table.view("Ann")
    assert [player["vp"] for player in view["players"].values()] == [6, 0, 1, 2]
    assert (view["players"]["Ann"]["hand_count"], view["players"]["Cy"]["hand"]) == (3, None)
    assert [line["line"] for line in view["ledger"] if line["void"]] == [5]
    table.do("accept Cy Ann QD", "amend 1 Dee within3=2")
    assert "10S" in table.view("Cy")["players"]["Cy"]["hand"]
    assert table.do("next over").view()["winners"] == ["Dee"]
    table.console.close()


def test_a_scenario_written_in_format_1_loads_and_plays():
    library = library_of(json.loads((FORMATS / "scenario-1.json").read_text(encoding="utf-8")))
    table = ScriptedGame(
        "new masquerade Ann Bob Cy", "host Ann", "next", "deal Bob=arcanist Cy=outcast", library=library
    )
    assert table.do("next activation", "kill Bob by Ann", "next").view()["winners"] == ["Bob"]


def test_a_game_of_the_machines_saved_in_format_1_opens_whole_and_plays_on(tmp_path):
    table = reopened("alchemical-machines-1.jsonl", tmp_path)
    view = table.view()
    assert view["machines"]["west"] == {"element": "fire", "state": "awakened", "owner": "Ann"}
    assert list(view["players"]["Ann"]["minis"]) == ["Sage", "Guard-1", "Guard-2"]
    assert (view["players"]["Ann"]["vp"], table.game.settings.bots) == (4, {2: "planner"})
    assert table.do("choose Bob air", "next over").view()["winners"] == ["Ann"]
    table.console.close()


def test_an_encounter_saved_in_format_1_opens_whole_and_plays_on(tmp_path):
    table = reopened("malifaux-encounter-1.jsonl", tmp_path)
    assert table.view()["players"]["Ann"]["armed"] == [1, 3, 5]
    assert table.game.settings.tokens[1] == "a" * 20
    view = table.do("next final", "set Ann at_enemy_claim=1", "next").view()
    assert [player["vp"] for player in view["players"].values()] == [2, 4]
    table.console.close()


@pytest.mark.parametrize("path", sorted((FORMATS / "scenarios-1").glob("*.json")), ids=lambda path: path.stem)
def test_scenarios_with_the_rest_of_format_1_load_and_are_played_by_bots(path):
    book = load_scenario(path)
    assert GameSimulator(book, make_setup(book, None, 1, [], [])).outcome(1).decisions
