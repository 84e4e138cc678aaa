"""Who wins when somebody leaves or concedes."""

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.views.outcome import placings
from tests.authoring.files import played, write
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame, library_of

LIBRARY = ScenarioCatalog(
    CHECKOUT / "scenario_data", CHECKOUT / "docs" / "examples", CHECKOUT / "tests" / "cases"
)
WAYS_TO_GO = pytest.mark.parametrize("goes", ["leave", "concede"])


def game(*lines):
    return ScriptedGame(*lines, library=LIBRARY)


def result(table):
    view = table.view()
    return view["winners"] if view["over"] else "goes on"


def own_scenario(**keys):
    document = {
        "format": 1,
        "id": "own",
        "title": "Own",
        "players": {"min": 2, "max": 6},
        "turns": 2,
        "phases": {"turn": [{"id": "play", "activations": True}]},
    }
    return library_of(document | keys)


def hidden_roles(*roles):
    names = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay"][: len(roles)]
    cards = " ".join(f"{name}={role}" for name, role in zip(names, roles, strict=True))
    scenario = "lighthouse" if "keeper" in roles else "traitor"
    return game(f"new {scenario} {' '.join(names)}", f"deal {cards}", "next")


@WAYS_TO_GO
@pytest.mark.parametrize(
    "comparison",
    [
        "all(p == me or p.vp < me.vp for p in players)",
        "not any(p != me and p.vp >= me.vp for p in players)",
        "me.vp == max(p.vp for p in players)",
        "most(p.vp for p in players) == me",
        "game.leader == me",
        "len(p for p in players if p.vp > me.vp) == 0",
        "all(me.vp - v > 0 for v in [p.vp for p in players if p != me])",
    ],
)
def test_a_leader_who_has_gone_is_out_of_the_comparison_however_it_is_written(goes, comparison):
    fields = {"game": {"leader": {"is": "most(p.vp for p in players)", "seen": "all"}}}
    library = own_scenario(fields=fields, goals=[{"why": "leads", "end": {"trails": comparison}}])
    table = ScriptedGame("new own Ann Bob Cy", "vp Ann 5", "vp Bob 2", f"{goes} Ann", library=library)
    assert result(table.do("finish")) == ["Bob"]


@pytest.mark.parametrize(
    "opening",
    [
        ("new couriers Ann Bob", "next", "vp Ann 5"),
        ("new alliance-and-betrayal Ann Bob Cy", "next activation", "vp Ann 5", "leave Cy"),
        ("new teams Ann Bob Cy Dee", "next activation", "vp Ann 5", "leave Cy", "leave Dee"),
    ],
)
def test_the_one_who_stays_beats_a_leader_who_goes_home(opening):
    table = game(*opening, "leave Ann")
    while not table.view()["over"]:
        table.do("next")
    assert result(table) == ["Bob"]


def test_a_leaver_does_not_deny_anyone_the_points_for_the_most_of_something():
    most = {"if": "all(p == me or p.coins < me.coins for p in players)", "vp": 3, "why": "most coins"}
    library = own_scenario(
        fields={"player": {"coins": {"type": "count", "seen": "all", "ask": "Coins"}}},
        phases={"turn": [{"id": "play", "score": [most]}]},
    )
    table = ScriptedGame("new own Ann Bob Cy", "set Ann coins=5", "set Bob coins=2", library=library)
    table.do("next", "leave Ann", "next")
    assert [table.view()["players"][name]["vp"] for name in ("Ann", "Bob")] == [3, 3]
    table.do("amend 1 Bob coins=4")  # Ann was still there in turn 1
    assert [table.view()["players"][name]["vp"] for name in ("Ann", "Bob")] == [3, 3]


@WAYS_TO_GO
def test_a_team_keeps_the_points_of_a_member_who_has_gone(goes):
    table = game("new teams Ann Bob Cy Dee", "next activation", "vp Ann 3", "vp Bob 1", f"{goes} Ann")
    assert result(table) == "goes on"
    assert result(table.do("finish")) == ["Cy"]


@WAYS_TO_GO
def test_when_a_whole_open_team_has_gone_the_other_wins(goes):
    table = game("new teams Ann Bob Cy Dee", "next activation", "vp Ann 3", "concede Ann", f"{goes} Cy")
    assert result(table) == ["Bob", "Dee"]


def test_when_a_hidden_team_has_conceded_the_other_wins_with_its_dead():
    table = hidden_roles("wrecker", "wrecker", "keeper", "keeper", "keeper")
    assert result(table.do("correct Eve out=yes", "concede Ann")) == "goes on"
    assert result(table.do("concede Bob")) == ["Cy", "Dee", "Eve"]


def test_several_teams_win_together_when_the_one_that_they_all_hunt_concedes(tmp_path):
    roles = {"wolf": {}, "seer": {}, "farmer": {}}
    kits = {"hidden-roles": {"roles": roles, "everyone_else": "farmer", "hunted": "wolf"}, "votes": {}}
    path = write(tmp_path, players={"min": 4, "max": 4}, use=kits)
    script = "deal Ann=wolf Bob=seer Cy=farmer Dee=farmer; next; concede Ann"
    assert played(path, script, "Ann Bob Cy Dee").as_json()["winners"] == ["Bob", "Cy", "Dee"]


def test_when_the_last_of_a_hidden_team_goes_home_the_game_is_called_with_no_winner():
    table = hidden_roles("wrecker", "wrecker", "keeper", "keeper", "keeper")
    assert result(table.do("leave Ann")) == "goes on"
    assert result(table.do("leave Bob")) == []
    assert "The game was called when Bob, the last of a team, left." in table.view()["log"]


def test_a_goal_that_only_a_departure_met_counts_after_the_next_kill():
    table = hidden_roles("traitor", "loyal", "loyal", "loyal").do("leave Cy", "leave Dee")
    assert result(table.do("note still here", "vp Bob 1")) == "goes on"
    assert result(table.do("name Ann Bob", "next")) == ["Ann"]


def test_the_masquerades_own_ruling_keeps_the_neverborn_from_winning_by_the_last_host_going_home():
    opening = ("new masquerade Ann Bob Cy Dee Eve", "host Ann", "next")
    table = game(*opening, "deal Bob=guild Cy=neverborn Dee=arcanist Eve=arcanist", "next activation")
    assert result(table.do("kill Ann by Cy", "leave Bob", "kill Dee by Cy")) == "goes on"
    table.do("undo", "undo", "undo", "leave Ann", "kill Bob by Cy", "next")
    assert result(table) == ["Cy"]


@pytest.mark.parametrize(
    ("goal", "bobs_vp", "winners"),
    [
        ("me.vp >= 5 and me.vp > opp.vp", 1, []),
        ("me.vp >= 5 and me.vp > opp.vp", 6, ["Bob"]),
        ("not opp.vp >= me.vp", 1, ["Bob"]),
        ("me.vp - opp.vp > 0", 1, ["Bob"]),
        ("me.vp + opp.vp >= 20", 1, []),
    ],
)
def test_an_opponent_who_leaves_settles_a_comparison_and_nothing_else(goal, bobs_vp, winners):
    library = own_scenario(players={"min": 2, "max": 2}, goals=[{"why": "wins", "end": goal}])
    table = ScriptedGame("new own Ann Bob", "vp Ann 9", f"vp Bob {bobs_vp}", "leave Ann", library=library)
    assert result(table) == winners


def test_a_dead_guild_wins_with_a_host_to_whom_the_last_guest_concedes():
    opening = ("new masquerade Ann Bob Cy Dee", "host Ann", "next", "deal Bob=guild Cy=outcast Dee=neverborn")
    assert result(game(*opening, "next activation", "kill Bob Cy by Ann", "concede Dee")) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("keys", "results"),
    [
        ({}, ["draw", "draw", "loss"]),
        (
            {"no_winner": "You are all drawn into the pit.", "goals": [{"why": "x", "end": "False"}]},
            ["loss"] * 3,
        ),
        (
            {"no_winner": "Remis.", "no_winner_is_a_draw": True, "goals": [{"why": "x", "end": "False"}]},
            ["draw"] * 3,
        ),
    ],
)
def test_a_tie_on_any_number_is_a_draw_and_so_is_what_the_file_calls_one(keys, results):
    richest = [{"why": "richest", "end": "me == most(p.gold for p in players)"}]
    library = own_scenario(
        **{"fields": {"player": {"gold": {"type": "count", "seen": "all"}}}, "goals": richest} | keys
    )
    view = ScriptedGame(
        "new own Ann Bob Cy", "correct Ann gold=2 Bob gold=2", "finish", library=library
    ).console.view()
    assert [placings(view)[seat].result for seat in view.seats] == results
