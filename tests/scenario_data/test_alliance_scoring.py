"""Alliance & Betrayal's points, Glorious Deeds and winner."""

import pytest

from tests.scenario_data.alliance import JOINT, NAMES, column, game, scored, suited

DEEDS = [
    *("backstabber", "capture", "death-from-above", "lord-of-war", "no-escape"),
    *("reaper", "sniper", "suicidal-bravery", "trickster"),
]


def test_only_a_joint_alliance_scores():
    assert scored(game("activation", allies=f"{JOINT} Cy=Dee Dee=Ann")) == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("kills", "points"),
    [
        (["Bob by Ann"], 1),
        (["Bob Bob Cy by Ann"], 1),
        (["Bob by Ann", "Bob by Ann"], 2),
        (["Ann Bob by Ann"], 1),
        (["Ann Ann by Ann"], 0),
        (["Bob"], 0),
    ],
)
def test_each_attack_that_takes_out_another_warbands_model_scores_one_when_the_turn_does(kills, points):
    table = game("activation").do(*(f"kill {kill}" for kill in kills), "next end-of-turn")
    assert column(table, "vp") == [0] * 4
    assert scored(table) == [points, 0, 0, 0]


def test_a_kill_still_scores_after_its_victim_flees():
    assert scored(game("activation").do("kill Bob by Ann", "flee Bob")) == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("facts", "points"),
    [
        ([], [0, 0, 0, 0]),
        (["Ann within6=yes", "Bob within6=yes"], [2, 2, 0, 0]),
        (["Ann within3=1"], [5, 0, 0, 0]),
        (["Ann within6=yes within3=2", "Bob within3=1"], [5, 2, 0, 0]),
        (["Ann within3=2", "Bob within3=2", "Cy within3=1"], [2, 2, 2, 0]),
    ],
)
def test_the_centre_scores_two_and_three_more_for_the_most_models_within_three_inches(facts, points):
    assert scored(game("end-of-turn").do(*(f"set {fact}" for fact in facts))) == points


@pytest.mark.parametrize("fact", ["within3=-1", "within3=many", "within6=3", "attacks=1"])
def test_the_centre_is_a_yes_or_no_and_a_count(fact):
    assert game("end-of-turn").refused(f"set Ann {fact}")


def test_scoring_clears_the_turn_so_that_nothing_scores_twice():
    table = game("activation", allies=JOINT).do("kill Cy by Ann", "set Ann within6=yes within3=2")
    assert scored(table) == [7, 1, 0, 0]
    assert (column(table, "within6"), column(table, "within3")) == ([False] * 4, [0] * 4)
    assert scored(table) == [7, 1, 0, 0]


def test_the_last_turn_is_scored_and_cleared_too():
    table = game("end-of-turn").do(*["next end-of-turn"] * 4, "set Ann within3=1", "next")
    assert (table.view()["phase"], column(table, "vp")[0], column(table, "within3")[0]) == ("final", 5, 0)


def test_a_warband_that_fled_scores_nothing_more_and_is_not_compared():
    table = game("activation", allies=JOINT).do("vp Ann +4", "kill Cy by Ann", "deed Ann sniper")
    table.do("set Ann within3=5", "set Cy within3=1", "flee Ann", "next over")
    assert column(table, "vp") == [4, 0, 5, 0]


def test_finish_leaves_the_turn_unscored_but_scores_the_deeds():
    table = game("activation", allies=JOINT).do("kill Cy by Ann", "set Ann within3=1", "deed Cy sniper")
    assert table.do("finish").view()["phase"] == "final"
    assert column(table.do("next"), "vp") == [0, 0, 1, 0]


@pytest.mark.parametrize("deed", DEEDS)
def test_a_deed_goes_once_to_the_first_and_scores_on_leaving_final(deed):
    table = game("activation").do(f"deed Bob {deed}", "next final")
    for name in ("Ann", "Bob"):
        assert "Bob did that first" in table.refused(f"deed {name} {deed}")
    assert column(table, "vp") == [0] * 4
    assert column(table.do("next"), "vp") == [0, 1, 0, 0]


def test_one_warband_can_do_all_nine_deeds_even_in_final():
    table = game("draw").do("finish", *(f"deed Ann {deed} Priest" for deed in DEEDS), "next")
    assert column(table, "vp") == [9, 0, 0, 0]


def test_a_deed_stays_taken_when_its_warband_flees():
    assert "first" in game("activation").do("deed Ann sniper", "flee Ann").refused("deed Bob sniper")


def test_a_deed_is_one_of_the_nine_and_is_done_in_play():
    assert "juggler" in game("activation").refused("deed Ann juggler")
    assert "turn" in suited().refused("deed Ann sniper")
    assert "over" in suited().do("next over").refused("deed Ann sniper")


@pytest.mark.parametrize(
    ("lines", "winners"),
    [
        ([], []),
        (["vp Bob +2", "vp Cy +1"], ["Bob"]),
        (["vp Bob +2", "vp Cy +2"], []),
        (["vp Bob +2", "vp Cy +2", "deed Cy sniper"], ["Cy"]),
        (["vp Ann +9", "vp Bob +1", "flee Ann"], ["Bob"]),
        (["vp Ann +1", "vp Bob +1", "flee Ann"], ["Bob"]),
        (["vp Ann +9", "flee Ann"], []),
    ],
)
def test_the_most_vp_among_those_still_in_the_game_wins_and_a_tie_is_a_draw(lines, winners):
    table = game("activation").do(*lines, "next final")
    assert table.view()["winners"] == []
    assert table.do("next").view()["winners"] == winners
    assert table.view()["over"]


@pytest.mark.parametrize("players", [3, 4])
def test_the_last_warband_wins_at_once_whatever_the_vp(players):
    table = game("activation", players=players).do("vp Bob +9")
    for name in NAMES[1:players]:
        assert not table.view()["over"]
        table.do(f"flee {name}")
    assert [table.view()[key] for key in ("phase", "turn", "winners")] == ["over", 1, ["Ann"]]
