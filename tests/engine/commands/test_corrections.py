"""The ledger, and mending it without undoing anything."""

from contextlib import closing

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from tests.scenario_data.alliance import JOINT, NAMES, column, game, log, scored
from tests.scripted_game import ScriptedGame


def second_turn(**more):
    """Lines 1 to 5: Ann's and Bob's alliance, with Ann's kill between them; Cy's 2 and 3 for the centre."""
    table = game("activation", allies=JOINT, **more)
    return table.do("kill Dee by Ann", "set Cy within3=1", "next initiative")


@pytest.fixture
def table():
    return second_turn()


def lines(table):
    return [(line["player"], line["vp"], line["turn"], line["void"]) for line in table.view()["ledger"]]


def vp(table):
    """Everyone's VP, having checked that they are the sums of the ledger."""
    names, points = table.view()["players"], column(table, "vp")
    assert points == [sum(line[1] for line in lines(table) if line[0] == name) for name in names]
    return points


def test_the_ledger_shows_everyone_each_point_by_turn_with_its_rule(table):
    ledger = table.do("vp Dee +4 best painted").view()["ledger"]
    assert ledger[-1] == {
        "line": 6,
        "player": "Dee",
        "vp": 4,
        "turn": 2,
        "why": "best painted",
        "void": False,
    }
    assert [line[:3] for line in lines(table)[:5]] == [
        *(("Ann", 1, 1), ("Ann", 1, 1), ("Bob", 1, 1), ("Cy", 2, 1), ("Cy", 3, 1))
    ]
    for line, word in zip(ledger, ["alliance", "kill", "alliance", '6"', '3"'], strict=False):
        assert word in line["why"]
    assert table.view("Ann")["ledger"] == table.view("referee")["ledger"] == ledger


def test_a_deduction_stops_at_zero_in_the_ledger_too(table):
    assert vp(table.do("vp Ann -5")) == [0, 1, 5, 0]
    assert "other than 0" in table.refused("vp Ann 0")


def test_void_cancels_a_line_with_a_later_one_in_the_same_turn_and_logs_the_reason(table):
    assert vp(table.do("void 5 measured wrongly")) == [2, 1, 2, 0]
    assert lines(table)[4:] == [("Cy", 3, 1, True), ("Cy", -3, 1, False)]
    assert "measured wrongly" in table.view()["log"][-1]
    assert (table.view()["turn"], table.view()["phase"]) == (2, "initiative")


@pytest.mark.parametrize("form", ["void {}", "reassign {} Dee"])
@pytest.mark.parametrize(
    ("line", "words"),
    [("7", "last is 6"), ("0", "1"), ("-1", "1"), ("two", "two"), ("5", "already void"), ("6", "cancels")],
)
def test_only_a_standing_line_can_be_corrected(table, form, line, words):
    assert words in table.do("void 5").refused(form.format(line))
    assert words in table.refused(f"force {form.format(line)}")


def test_an_empty_ledger_has_nothing_to_correct():
    assert "empty" in game("draw").refused("void 1")


@pytest.mark.parametrize("line", [6, 7])
def test_voiding_either_half_of_a_bribe_gives_the_vp_back(table, line):
    assert vp(table.do("bribe Cy Dee 2", "bribe Cy Dee 1", f"void {line}")) == [2, 1, 4, 1]


def test_reassign_gives_a_line_to_someone_else_with_its_turn_and_rule(table):
    assert vp(table.do("reassign 2 Dee")) == [1, 1, 5, 1]
    assert lines(table)[-1] == ("Dee", 1, 1, False)
    assert table.view()["ledger"][-1]["why"] == table.view()["ledger"][1]["why"]
    assert "Correction" in table.view()["log"][-1]


def test_reassign_needs_another_player(table):
    assert "already Ann's" in table.refused("reassign 2 Ann")
    assert "Zed" in table.refused("reassign 2 Zed")


def test_a_reassigned_line_can_be_corrected_again(table):
    assert vp(table.do("reassign 2 Dee", "reassign 7 Bob")) == [1, 2, 5, 0]
    assert vp(table.do("void 9")) == [1, 1, 5, 0]


def test_a_reassigned_bribe_is_still_voided_whole(table):
    assert vp(table.do("bribe Cy Dee 2", "reassign 7 Bob")) == [2, 3, 3, 0]
    assert vp(table.do("void 6")) == [2, 1, 5, 0]


@pytest.mark.parametrize(
    ("amendment", "points"),
    [
        ("Ann attacks=3", [4, 1, 5, 0]),
        ("Ann attacks=0", [1, 1, 5, 0]),
        ("Ann attacks=1", [2, 1, 5, 0]),
        ("Dee within6=yes", [2, 1, 5, 2]),
        ("Cy within6=yes", [2, 1, 5, 0]),
        ("Cy within3=0", [2, 1, 0, 0]),
        ("Dee within3=1", [2, 1, 2, 2]),
        ("Dee within3=2 attacks=1", [2, 1, 2, 6]),
    ],
)
def test_amend_scores_an_earlier_turn_again_for_everyone(table, amendment, points):
    assert vp(table.do(f"amend 1 {amendment}")) == points
    assert {line[2] for line in lines(table)} == {1}
    assert "Correction to turn 1" in log(table)


def test_amend_leaves_the_other_lines_and_the_present_turn_alone(table):
    before = lines(table.do("next activation", "kill Cy by Bob", "set Ann within6=yes"))
    assert lines(table.do("amend 1 Bob attacks=1")) == [*before, ("Bob", 1, 1, False)]
    assert scored(table) == [4, 3, 5, 0]


def test_amend_changes_only_the_turn_it_names(table):
    table.do("set Cy within3=1", "next initiative", "amend 1 Cy within3=0")
    assert vp(table) == [2, 1, 5, 0]
    assert vp(table.do("amend 2 Cy within3=0 within6=yes")) == [2, 1, 2, 0]


def test_amendments_build_on_each_other(table):
    assert vp(table.do("amend 1 Dee within3=2", "amend 1 Cy within3=3")) == [2, 1, 5, 2]
    assert vp(table.do("amend 1 Dee within3=0", "amend 1 Cy within3=1")) == [2, 1, 5, 0]


def test_amend_neither_brings_back_a_void_line_nor_pays_a_reassigned_one_twice(table):
    assert vp(table.do("void 1", "amend 1 Ann attacks=2")) == [2, 1, 5, 0]
    assert vp(table.do("reassign 5 Dee", "amend 1 Dee within3=2")) == [2, 1, 2, 5]


def test_amend_keeps_a_greedy_bastard():
    table = game("end-of-turn", "Ann=KS", JOINT).do("play Ann KS", "next", "amend 1 Bob attacks=1")
    assert vp(table) == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("amendment", "words"),
    [
        ("3 Ann attacks=1", "not been scored"),
        ("9 Ann attacks=1", "not been scored"),
        ("0 Ann attacks=1", "1"),
        ("1 Ann attacks=-1", "0"),
        ("1 Ann within6=maybe", "maybe"),
        ("1 Ann ducats=1", "ducats"),
        ("1 Ann alignment=fallen", "alignment"),
        ("1 Ann attacks=1 attacks=2", "once"),
        ("1 Ann attacks", "value"),
        ("1 Ann", "missing"),
    ],
)
def test_amend_needs_a_scored_turn_and_facts_that_it_was_scored_on(table, amendment, words):
    assert words in table.refused(f"amend {amendment}")


def test_a_turn_cut_short_by_finish_cannot_be_amended(table):
    assert "attacks" in table.do("finish", "next").refused("amend 2 Ann attacks=1")


def test_move_deed_gives_a_deed_to_someone_else():
    table = game("activation").do("deed Ann sniper", "deed Ann reaper", "move-deed sniper Bob")
    assert "Correction" in table.view()["log"][-1]
    assert "Bob did that first" in table.refused("deed Cy sniper")
    assert vp(table.do("next over")) == [1, 1, 0, 0]


def test_a_deed_moved_to_nobody_can_be_done_again():
    table = game("activation").do("deed Ann sniper", "finish", "move-deed sniper nobody", "deed Cy sniper")
    assert vp(table.do("next")) == [0, 0, 1, 0]


def test_move_deed_needs_a_deed_that_someone_else_has(table):
    assert "No deed" in table.refused("move-deed sniper Bob")
    assert "Nobody has" in table.do("deed Ann reaper").refused("move-deed sniper Bob")
    assert "already" in table.refused("move-deed reaper Ann")


def test_a_deed_that_is_scored_is_moved_by_its_line():
    table = game("activation").do("deed Ann sniper", "next over", "reassign 1 Bob")
    assert (vp(table), table.view()["winners"]) == ([0, 1, 0, 0], ["Bob"])


@pytest.mark.parametrize(
    ("correction", "points", "balance"),
    [
        ("void 5", [6, 1, 0, 0], 2),
        ("reassign 5 Dee", [6, 1, 0, 3], 2),
        ("amend 1 Cy within3=0", [6, 1, 0, 0], 4),
    ],
)
def test_a_correction_below_zero_adds_a_balancing_line(table, correction, points, balance):
    assert vp(table.do("bribe Cy Ann 4", correction)) == points
    assert lines(table)[-1][:2] == ("Cy", balance)
    assert "balances" in table.view()["ledger"][-1]["why"]
    assert lines(table.do("void 3"))[-1] == ("Bob", -1, 1, False), "down to 0 needs none"


@pytest.mark.parametrize(
    ("correction", "points"),
    [
        ("void 5", 2),
        ("reassign 4 Ann", 3),
        ("reassign 2 Cy", 6),
        ("amend 1 Cy attacks=2", 7),
        ("vp Cy -1", 4),
    ],
)
def test_a_warband_that_fled_can_be_corrected(table, correction, points):
    assert vp(table.do("flee Cy", correction))[2] == points
    assert column(table, "out")[2]


def test_a_deed_can_be_moved_from_a_warband_that_fled(table):
    assert vp(table.do("deed Cy sniper", "flee Cy", "move-deed sniper Dee", "next over")) == [2, 1, 5, 1]


def test_an_amended_turn_compares_those_who_were_in_the_game_then(table):
    assert vp(table.do("flee Cy", "amend 1 Dee within3=1")) == [2, 1, 2, 2]


def test_a_turn_cannot_be_amended_for_a_warband_that_had_already_fled(table):
    message = table.do("flee Cy", "next initiative").refused("amend 2 Cy attacks=1")
    assert "Cy was out of the game" in message


@pytest.mark.parametrize(
    ("correction", "winners"),
    [
        ("void 4", ["Cy"]),
        ("void 5", []),
        ("reassign 5 Bob", ["Bob"]),
        ("amend 1 Dee within3=2", ["Dee"]),
        ("vp Ann +4", ["Ann"]),
    ],
)
def test_after_the_end_the_winners_are_judged_again(table, correction, winners):
    assert table.do("next over").view()["winners"] == ["Cy"]
    assert table.do(correction).view()["winners"] == winners
    assert table.do("undo").view()["winners"] == ["Cy"]


def test_no_correction_takes_the_win_from_the_last_warband(table):
    table.do(*(f"flee {name}" for name in NAMES[1:]), "vp Cy +9", "void 1")
    assert table.view()["winners"] == ["Ann"]


def test_the_masquerade_has_a_ledger_once_vp_are_given():
    table = ScriptedGame("new masquerade Ann Bob Cy seed=1", "vp Ann +3 best costume", "vp Ann +1")
    assert vp(table.do("reassign 1 Bob", "void 2")) == [0, 3, 0]
    assert "amend" in table.refused("amend 1 Ann attacks=1")
    table.do("host Ann", "next", "deal Bob=arcanist Cy=outcast", "next activation", "kill Bob by Ann")
    assert table.do("next").view()["winners"] == ["Bob"]
    assert vp(table.do("reassign 4 Cy")) == [0, 0, 3]
    assert table.view()["winners"] == ["Bob"]


CORRECTIONS = [
    "void 5 a slip",
    "reassign 2 Dee",
    "amend 1 Dee within3=2",
    "move-deed sniper Bob",
    "vp Ann -1",
]


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_correction_is_one_step_for_undo_and_redo(table, correction):
    before = table.do("deed Ann sniper", "bribe Cy Ann 5").view("referee")
    after = table.do(correction).view("referee")
    assert table.do("undo").view("referee") == before != after
    assert table.do("redo").view("referee") == after


def test_an_undone_amendment_is_forgotten(table):
    assert vp(table.do("amend 1 Dee within3=5", "undo", "amend 1 Bob within3=2")) == [2, 6, 2, 0]


def test_corrections_survive_a_reopened_journal_and_can_be_built_on(tmp_path):
    path, earlier = tmp_path / "game.jsonl", ["deed Ann sniper", "bribe Ann Bob 1", *CORRECTIONS]
    later = ["amend 1 Bob within3=3", "void 6", "next over"]
    with closing((saved := second_turn(journal=path)).console):
        before = saved.do(*earlier).view("referee")
    with closing((again := ScriptedGame(journal=path)).console):
        assert again.view("referee") == before
        assert "already void" in again.refused("void 5")
        assert again.do(*later).view("referee") == second_turn().do(*earlier, *later).view("referee")


def test_a_balancing_line_goes_back_when_a_later_correction_makes_it_needless():
    table = ScriptedGame(
        "new alliance-and-betrayal Ann Bob Cy", "next end-of-turn", "set Cy within3=1", "next"
    )
    table.do("bribe Cy Ann 5", "amend 1 Cy within3=0", "amend 1 Cy within3=1")
    assert [player["vp"] for player in table.view()["players"].values()] == [5, 0, 0]


def test_the_turn_under_way_can_be_amended_before_it_is_scored(table):
    assert vp(table.do("amend 2 Dee attacks=2")) == [2, 1, 5, 0]
    assert vp(table.do("next initiative"))[3] == 2


def test_a_reassigned_kill_stays_when_its_new_owner_is_given_a_kill_of_their_own(table):
    assert vp(table.do("reassign 2 Cy", "amend 1 Cy attacks=1")) == [1, 1, 7, 0]
    assert vp(table.do("amend 1 Cy attacks=0")) == [1, 1, 6, 0]


def test_a_reassigned_line_goes_when_what_earned_it_is_amended_away(table):
    assert vp(table.do("reassign 5 Dee", "amend 1 Dee within3=2")) == [2, 1, 2, 5]


def test_half_of_a_bribe_cannot_go_to_the_other_half(table):
    assert "pays themselves" in table.do("bribe Cy Dee 2").refused("reassign 7 Cy")


def level_until_turn_3(hands):
    table = ScriptedGame(f"new alliance-and-betrayal Ann Bob Cy hands={hands} seed=1", "next activation")
    return table.do("next activation", "next activation")


def hindsight(table, line):
    serial = table.game.serial
    lines = View(table.do(line).game, TABLE).log.since(serial)
    return [line.text.removeprefix("With this correction, ") for line in lines if "draw" in line.text]


@pytest.mark.parametrize("hands", ["app", "table"])
def test_an_amendment_says_which_draws_it_would_have_changed_and_that_they_stand(hands):
    table = level_until_turn_3(hands)
    held = [player["hand_count"] for player in table.view()["players"].values()]
    assert hindsight(table, "amend 1 Ann within6=yes") == [
        "Ann would have drawn 1 card in turn 2, not 2.",
        "Ann would have drawn 1 card in turn 3, not 2.",
        "The draws stand as they were made.",
    ]
    assert [player["hand_count"] for player in table.view()["players"].values()] == held
    assert hindsight(table, "amend 1 Ann within3=1") == []
    assert hindsight(table, "amend 1 Ann within6=no within3=0") == []


def test_other_corrections_say_so_too_and_only_of_the_draws_after_their_turn():
    table = level_until_turn_3("app")
    assert hindsight(table, "amend 2 Bob within6=yes")[:-1] == [
        "Bob would have drawn 1 card in turn 3, not 2."
    ]
    assert hindsight(table, "reassign 1 Cy")[:-1] == ["Cy would have drawn 1 card in turn 3, not 2."]
