"""Answers that cannot both be true are refused."""

import json

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import ScenarioError
from tests.scenario_data.encounter import column, game
from tests.scripted_game import ScriptedGame, library_of

CLASHES = [
    (["treasure-hunt"], "Ann treasure=carried", "Bob treasure=carried"),
    (["treasure-hunt"], "Ann treasure=loose", "Bob treasure=carried"),
    (["treasure-hunt"], "Ann treasure=loose", "Bob treasure=loose"),
    (["slaughter"], "Ann masters=1", "Ann left_value=0"),
    (["turf-war"], "Ann across=0", "Ann in_enemy_zone=yes"),
    (["escape-and-survive"], "Ann hired=8", "Ann escaped=9"),
    (["turf-war", "distract"], "Ann across=0", "Ann master_across=yes"),
    (["turf-war", "distract"], "Ann across=0", "Ann others_across=yes"),
]


@pytest.mark.parametrize(("strategies", "one", "other"), CLASHES)
def test_the_second_of_two_answers_that_clash_is_refused_even_by_force(strategies, one, other):
    table = game(*strategies).do("finish", f"set {one}")
    assert table.refused(f"set {other}") == table.refused(f"force set {other}")
    if "hired" not in one:
        assert game(*strategies).do(f"set {other}").refused(f"set {one}")


def test_each_player_can_carry_their_own_treasure_in_the_individual_form():
    table = game("treasure-hunt", "treasure-hunt").do(
        "finish", "set Ann treasure=carried", "set Bob treasure=carried"
    )
    assert column(table.do("next"), "vp") == [4, 4]


def test_an_amendment_is_held_to_the_same_and_a_grid_of_them_is_put_in_an_order_that_works():
    table = game("treasure-hunt").do(
        "finish", "set Ann treasure=carried", "set Bob treasure=elsewhere", "next"
    )
    assert "one Treasure" in table.refused("amend 1 Bob treasure=carried")
    answers = {(2, "treasure"): "carried", (1, "treasure"): "elsewhere"}
    assert [seat for seat, _ in View(table.game, TABLE).facts.in_a_workable_order(answers)] == [1, 2]
    assert column(table.do("amend 1 Ann treasure=elsewhere", "amend 1 Bob treasure=carried"), "vp") == [0, 4]


FLAG = {
    "format": 1,
    "id": "flag",
    "title": "Flag",
    "players": {"min": 3, "max": 3},
    "turns": 1,
    "fields": {
        "player": {
            "flag": {"type": "yesno?", "seen": "all", "ask": "Holds the flag"},
            "plan": {"type": "yesno"},
        }
    },
    "answers_must": {"Only one holds the flag.": "len(p for p in players if p.flag != None and p.flag) <= 1"},
    "phases": {
        "turn": [{"id": "count", "asks": "flag", "score": [{"if": "me.flag", "vp": 1, "why": "the flag"}]}]
    },
    "playtest": {"facts": {"flag": "random"}},
}


def test_any_file_can_declare_such_a_condition_and_bots_keep_to_it(gm, tmp_path):
    table = ScriptedGame("new flag Ann Bob Cy", "set Ann flag=yes", library=library_of(FLAG))
    assert table.refused("set Cy flag=yes") == "Only one holds the flag."
    (tmp_path / "flag.json").write_text(json.dumps(FLAG))
    found = json.loads(gm("simulate", "flag.json", "--games", "50", "--json").out)
    assert 0.5 < found["vp_by_rule"]["the flag"]["value"] <= 1


@pytest.mark.parametrize(
    ("test", "fault"), [("me.plan or me.flag", "depends on the secret"), ("turn > 0", "reads no fact")]
)
def test_such_a_condition_reads_facts_and_no_secret(test, fault):
    with pytest.raises(ScenarioError, match=fault):
        library_of(FLAG | {"answers_must": {"No.": test}})
