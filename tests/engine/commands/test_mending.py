"""Corrections, private notes, forgotten PINs, the clock, and moves out of turn."""

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from gm_assist.reports.story import story
from gm_assist.reports.writing import script
from gm_assist.script import status_lines
from gm_assist.session.privacy import has_pin, set_pin
from tests.scripted_game import ScriptedGame
from tests.shown import shown_to
from tests.tui.driver import ALLIED, DRAWN, GATHERING, PLAYING, REAL_HANDS

NO_REFEREE = ("new masquerade Ann Bob Cy referee=no", "host Ann", "next activation")


def hand(table, name):
    return table.view(name)["players"][name]["hand"]


def test_a_card_goes_to_the_right_hand_and_only_those_two_are_told_which():
    table = ScriptedGame(*ALLIED, "correct Bob card=2H")
    assert (hand(table, "Ann"), hand(table, "Bob")) == (["10S"], ["2H", "8H", "KS"])
    assert table.view("Cy")["log"][-1] == "Correction: a card goes from Ann's hand to Bob's hand."
    assert "2♥" in table.view("Bob")["log"][-1]
    assert shown_to(resample_secrets(table.game, 3, 1), 3) == shown_to(table.game, 3)
    assert hand(table.do("undo"), "Ann") == ["10S", "2H"]


def test_the_count_of_a_real_hand_is_mended():
    view = ScriptedGame(REAL_HANDS, "next alliances", "correct Ann hand_count=5").view()
    assert (view["players"]["Ann"]["hand_count"], view["deck_count"]) == (5, 37)


def test_a_wrong_slip_is_mended_and_scores():
    table = ScriptedGame(*ALLIED, "correct Dee ally=Cy", "next initiative")
    assert [player["vp"] for player in table.view()["players"].values()] == [1, 1, 1, 1]


def test_a_morale_result_is_mended():
    table = ScriptedGame(*ALLIED, "next", "morale Ann fail", "correct Ann morale=pass", "next")
    assert not table.view()["players"]["Ann"]["shaken"]


def test_a_role_is_mended_with_a_public_line_that_does_not_say_to_what():
    logs = [
        ScriptedGame(*PLAYING, f"correct Cy role={role}").view("Bob") for role in ("neverborn", "arcanist")
    ]
    assert logs[0] == logs[1]
    assert logs[0]["log"][-1] == "Correction: the referee has put a secret right: Cy, Costume."
    assert (
        ScriptedGame(*PLAYING, "correct Cy role=neverborn").view("Cy")["players"]["Cy"]["role"] == "neverborn"
    )


def test_a_piece_is_mended_in_several_ways_at_once():
    north = ScriptedGame(*GATHERING, "correct north owner=Bob state=controlled").view()["machines"]["north"]
    assert (north["owner"], north["state"]) == ("Bob", "controlled")


def test_a_player_is_brought_back():
    view = ScriptedGame(*ALLIED, "flee Bob", "correct Bob out=no").view()
    assert (view["players"]["Bob"]["out"], view["order"]) == (False, ["Ann", "Cy", "Dee", "Bob"])


def test_a_correction_after_the_end_changes_the_result():
    table = ScriptedGame(*PLAYING, "finish", "next", "correct Cy markers=3")
    assert table.view()["winners"] == ["Cy"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("correct Ann", "FIELD=VALUE"),
        ("correct role=guild", "FIELD=VALUE"),
        ("correct Zed role=guild", "not a player"),
        ("correct Bob rol=guild", '"role"'),
        ("correct Bob role=wolf", "no role"),
        ("correct Bob markers=100", "the maximum is 99"),
        ("correct Bob revealed=yes", "no stored"),
    ],
)
def test_a_bad_correction_names_its_cause(line, why):
    assert why in ScriptedGame(*PLAYING).refused(line)


def test_with_no_referee_only_public_facts_are_mended():
    table = ScriptedGame(*NO_REFEREE, "correct Bob markers=2")
    assert "no referee" in table.refused("force correct Bob role=outcast")


def test_a_memo_is_for_its_viewer_and_the_referee_even_once_every_secret_is_shown():
    table = ScriptedGame(
        *PLAYING, "memo Bob owes me £5 # really", "memo referee watch Cy", "finish", "next", "reveal"
    )
    seen = {who: " ".join(table.view(who)["log"]) for who in ("table", "Bob", "Cy", "referee")}
    assert [who for who, log in seen.items() if "owes me £5 # really" in log] == ["Bob", "referee"]
    assert [who for who, log in seen.items() if "watch Cy" in log] == ["referee"]
    assert "memo" not in script(table.game)
    assert "watch Cy" not in str(story(table.game, REFEREE))


def test_with_no_referee_a_memo_stays_its_writers_after_the_end():
    table = ScriptedGame(*NO_REFEREE, "memo Bob a hunch", "finish", "next")
    assert "a hunch" not in " ".join(table.view("referee")["log"])
    assert "no referee" in table.refused("memo referee x")


def test_a_memo_outlasts_a_new_deal():
    table = ScriptedGame(*PLAYING, "memo referee pizza at 8", "leave Eve redeal=yes")
    assert "Referee's private note: pizza at 8" in table.view("referee")["log"]


def test_a_cleared_pin_comes_back_with_undo_and_the_log_keeps_a_line():
    table = ScriptedGame(*PLAYING)
    set_pin(table.game, 2, "1234")
    assert table.do("clear-pin Bob").view()["log"][-1] == "Bob's PIN is cleared by the referee."
    assert not has_pin(table.game, 2)
    assert "Clear a forgotten PIN" in table.do("undo").view()["log"][-1]
    assert has_pin(table.game, 2)
    set_pin(table.do("redo").game, 2, "4321")
    assert has_pin(table.do("done").game, 2)
    assert not has_pin(table.do("undo", "undo", "clear-pin Bob").game, 2)


def test_time_is_added_set_and_undone():
    table = ScriptedGame(*DRAWN, "next")

    def left(*lines):
        return table.do(*lines).console.as_json()["clock"]["left"]

    assert [left("clock add 1:30"), left("clock set 0:45"), left("undo"), left("clock add -9:00")] == [
        270,
        45,
        270,
        0,
    ]
    assert (left("clock add 2"), left("clock restart")) == (120, 180)
    assert "not a time" in table.refused("clock add 1:75")
    assert "below 0:00" in table.refused("clock set -1:00")
    assert "No clock" in table.do("next").refused("clock add 1:00")


def test_a_move_outside_its_players_go_is_recorded_with_a_warning():
    table = ScriptedGame(*GATHERING)
    active = table.view()["active"]
    mine, theirs = ("Ann Sage", "Bob Seer") if active == "Ann" else ("Bob Seer", "Ann Sage")
    assert table.do(f"control {mine} north").console.warning is None
    assert f"it is {active}'s go" in table.do(f"control {theirs} east").console.warning
    assert table.view()["machines"]["east"]["owner"] == theirs.split()[0]
    assert table.do(f"remove {theirs}").console.warning is None


@pytest.mark.parametrize(("option", "winner"), [("no", "Bob"), ("yes", "Ann")])
def test_a_warband_that_fled_wins_only_by_the_option(option, winner):
    table = ScriptedGame(
        f"{REAL_HANDS} fled_can_win={option}", "next activation", "vp Ann 5", "vp Bob 3", "flee Ann"
    )
    assert table.do("finish", "next").view()["winners"] == [winner]
    upset = "Ann had the most VP, but did not win: fled, and a Warband that fled cannot win."
    assert (upset in status_lines(View(table.game, TABLE))) == (option == "no")


@pytest.mark.parametrize(
    ("option", "second", "kind"),
    [("individual", 2, "individual"), ("shared", 2, "shared"), ("shared", 3, "individual")],
)
def test_equal_flips_make_the_encounter_shared_only_by_the_option(option, second, kind):
    table = ScriptedGame(
        f"new malifaux-encounter Ann Bob equal_flips={option}", "encounter individual", "next"
    )
    view = table.do("strategy Ann 2", f"strategy Bob {second}", "next").view()
    assert (view["kind"], view["phase"], view["players"]["Ann"]["strategy"]) == (
        kind,
        "placement",
        "claim-jump",
    )
