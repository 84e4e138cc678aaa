"""Who wins The Masquerade, and why. Ann is always the first Host; a Resurrectionist is Bob, hunting Cy."""

import pytest

from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.views.view import View
from tests.scripted_game import ScriptedGame

NAMES = ["Ann", "Bob", "Cy", "Dee", "Eve"]


def played(roles, script, options=""):
    """The guests wear these Costumes in seating order, and the script starts in turn 1's activation."""
    hands = dict(zip(NAMES[1:], roles.split(), strict=False))
    return ScriptedGame(
        f"new masquerade Ann {' '.join(hands)} seed=1 {options}",
        "host Ann",
        "next",
        "deal " + " ".join(f"{name}={role}" for name, role in hands.items()),
        "target Bob Cy",
        "next activation",
        *filter(None, script.split("; ")),
    )


def outcome(roles, script, options=""):
    """Whether the script ended the game, and who has won once it is over."""
    table = played(roles, script, options)
    early = table.view()["phase"] == "final"
    return early, " ".join(table.do("next over").view()["winners"])


def verdict(table, name, viewer=TABLE):
    reasons = View(table.game, viewer).outcome.verdict(NAMES.index(name) + 1)
    return reasons and "; ".join(reasons)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("kill Bob by Ann", (True, "Bob")),
        ("kill Bob by Cy", (True, "Bob")),
        ("unmask Cy; kill Bob by Cy", (True, "Bob")),
        ("guess Bob outcast; kill Bob by Ann", (True, "Bob")),
        ("kill Bob by Dee", (False, "")),
        ("kill Bob by Bob", (False, "")),
        ("kill Bob", (False, "")),
        ("guess Bob arcanist; kill Bob by Ann", (False, "")),
        ("unmask Bob; kill Bob by Cy", (False, "")),
    ],
)
def test_the_arcanist_wins_at_once_if_killed_in_secret_by_the_host_or_the_guild(script, expected):
    assert outcome("arcanist guild outcast arcanist", script) == expected


@pytest.mark.parametrize("script", ["kill Ann; kill Bob by Ann", "kill Ann Bob by Ann"])
def test_a_dead_host_is_still_the_host_as_an_arcanists_killer(script):
    assert outcome("arcanist outcast arcanist", script) == (True, "Bob")


def test_two_arcanists_martyred_together_both_win():
    assert outcome("arcanist arcanist outcast", "kill Bob Cy by Ann") == (True, "Bob Cy")


@pytest.mark.parametrize(
    ("script", "winners"),
    [
        ("set Bob markers=3", "Bob Cy"),
        ("set Bob markers=2; set Cy markers=1", "Bob Cy"),
        ("set Bob markers=2; set Cy markers=1; kill Bob Cy", "Bob Cy"),
        ("set Bob markers=1; set Cy markers=1", ""),
        ("set Bob markers=2; set Ann markers=3; set Dee markers=3", ""),
        ("set Bob markers=3; next initiative; set Bob markers=2", ""),
    ],
)
def test_all_arcanists_win_at_the_end_with_three_markers_between_them(script, winners):
    assert outcome("arcanist arcanist outcast", script) == (False, winners)


@pytest.mark.parametrize(
    ("third", "script", "expected"),
    [
        ("arcanist", "kill Ann", (True, "Bob")),
        ("arcanist", "kill Bob; kill Ann by Cy", (True, "Bob")),
        ("arcanist", "kill Cy by Bob", (False, "")),
        ("guild", "kill Ann by Bob", (False, "")),
        ("guild", "kill Dee by Bob", (False, "")),
        ("guild", "kill Ann; kill Dee", (True, "Bob")),
        ("guild", "kill Dee; kill Ann", (True, "Bob")),
        ("guild", "kill Ann Dee", (True, "Bob")),
    ],
)
def test_the_neverborn_wins_at_once_when_the_host_and_any_guild_are_dead(third, script, expected):
    assert outcome(f"neverborn outcast {third} arcanist", script) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("kill Cy by Bob", (True, "Bob")),
        ("kill Bob Cy by Bob", (True, "Bob")),
        ("kill Bob; kill Cy by Bob", (True, "Bob")),
        ("kill Cy by Dee", (False, "Bob")),
        ("kill Cy", (False, "Bob")),
        ("kill Cy; kill Bob", (False, "")),
        ("kill Dee by Bob", (False, "")),
    ],
)
def test_the_resurrectionist_wins_by_killing_or_outliving_their_target(script, expected):
    assert outcome("resurrectionist outcast arcanist arcanist", script) == expected


def test_only_the_resurrectionists_pick_counts():
    assert outcome("outcast arcanist arcanist", "kill Cy by Bob") == (False, "")


def test_a_target_stays_one_after_promotion():
    assert outcome("resurrectionist guild outcast", "kill Ann; kill Cy by Bob") == (True, "Bob")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("kill Ann; kill Cy", (True, "Bob")),
        ("kill Ann Cy", (True, "Bob")),
        ("kill Cy", (False, "")),
        ("kill Ann Cy Bob", (True, "")),
    ],
)
def test_the_outcast_wins_at_once_as_the_only_model_alive(script, expected):
    assert outcome("outcast arcanist", script) == expected


def test_the_last_model_alive_plays_on_unless_it_is_the_outcast():
    assert outcome("outcast arcanist", "kill Ann Bob") == (False, "")
    assert outcome("outcast arcanist", "kill Ann Bob; kill Cy") == (True, "")


@pytest.mark.parametrize(
    ("script", "winners"),
    [
        ("guess Bob arcanist; guess Cy arcanist", "Ann"),
        ("unmask Bob; kill Cy", "Ann"),
        ("guess Bob arcanist", ""),
        ("unmask Bob; unmask Cy; kill Ann", ""),
    ],
)
def test_the_host_wins_alive_at_the_end_with_every_costume_revealed(script, winners):
    assert outcome("arcanist arcanist", script) == (False, winners)


@pytest.mark.parametrize(
    ("script", "winners"),
    [
        ("unmask Bob; unmask Cy; unmask Dee", "Ann Bob"),
        ("kill Bob; unmask Cy; unmask Dee", "Ann Bob"),
        ("unmask Cy; unmask Dee", ""),
        ("unmask Bob; unmask Cy; unmask Dee; kill Ann Bob", ""),
    ],
)
def test_the_guild_wins_when_the_host_does(script, winners):
    assert outcome("guild arcanist arcanist", script) == (False, winners)


def test_the_first_host_does_not_win_with_a_promoted_guild():
    assert outcome("guild arcanist arcanist", "kill Ann; unmask Cy; unmask Dee") == (False, "Bob")
    assert outcome("guild arcanist arcanist", "kill Ann; unmask Cy") == (False, "")


@pytest.mark.parametrize(
    ("option", "script", "expected"),
    [
        ("no", "unmask Bob; guess Cy arcanist", (False, "Ann")),
        ("yes", "unmask Bob; guess Cy arcanist", (True, "Ann")),
        ("yes", "unmask Bob; kill Cy", (True, "Ann")),
        ("yes", "unmask Bob", (False, "")),
        ("yes", "kill Ann; unmask Bob; unmask Cy", (False, "")),
        ("yes", "unmask Bob; kill Cy Ann", (False, "")),
    ],
)
def test_host_wins_early_ends_the_game_at_the_last_costume_if_a_host_lives(option, script, expected):
    assert outcome("arcanist arcanist", script, f"host_wins_early={option}") == expected


def test_a_promotion_that_reveals_the_last_costume_can_win_early():
    script = "unmask Cy; unmask Dee; kill Ann"
    assert outcome("guild arcanist outcast", script, "host_wins_early=yes") == (True, "Bob")


@pytest.mark.parametrize("early", ["", "host_wins_early=yes"])
@pytest.mark.parametrize(
    ("option", "winners"),
    [("", "Ann Bob Dee"), ("host_shares_win=yes", "Ann Bob Dee"), ("host_shares_win=no", "Bob")],
)
def test_host_shares_win_decides_an_immediate_win_that_reveals_the_last_costume(early, option, winners):
    script = "unmask Dee; kill Cy by Bob"
    assert outcome("resurrectionist outcast guild", script, f"{option} {early}") == (True, winners)


def test_host_shares_win_no_still_shares_a_win_at_the_end():
    script = "unmask Bob; kill Cy"
    assert outcome("resurrectionist outcast", script, "host_shares_win=no") == (False, "Ann Bob")


def test_end_of_game_goals_are_judged_after_an_early_end():
    script = "kill Cy by Ann; set Dee markers=3"
    assert outcome("resurrectionist arcanist arcanist outcast", script) == (True, "Bob Cy Dee")


def test_one_kill_can_make_several_immediate_wins():
    assert outcome("resurrectionist neverborn outcast", "kill Ann Bob Cy by Bob") == (True, "Bob Cy Dee")


def test_an_immediate_winner_is_revealed_at_once_and_the_other_winners_on_leaving_final():
    table = played("resurrectionist outcast arcanist guild", "set Dee markers=3; kill Cy by Bob")
    view = table.view()
    assert (view["winners"], view["over"], view["active"]) == ([], False, None)
    assert [player["role"] for player in view["players"].values()][1:] == [
        *("resurrectionist", "outcast", None, None)
    ]
    view = table.do("next").view()
    assert (view["winners"], view["turn"]) == (["Bob", "Dee"], 1)
    assert [view["players"][name]["role"] for name in ("Dee", "Eve")] == ["arcanist", None]


@pytest.mark.parametrize("afterwards", [[], ["vp Ann 1"]])
def test_a_costume_shown_for_winning_at_the_end_does_not_help_the_host(afterwards):
    table = played("arcanist outcast", "unmask Cy; set Bob markers=3; next over").do(*afterwards)
    assert table.view()["winners"] == ["Bob"]
    assert table.view()["players"]["Bob"]["revealed"]


def test_showing_every_secret_changes_no_winner():
    assert played("arcanist outcast", "next over; reveal; vp Ann 1").view()["winners"] == []


@pytest.mark.parametrize(
    ("roles", "script", "name", "reason"),
    [
        ("arcanist outcast", "kill Bob by Ann", "Bob", "killed, while still secret"),
        ("arcanist outcast", "set Bob markers=4", "Bob", "4 Scheme Markers"),
        ("arcanist outcast", "unmask Bob", "Bob", "fewer than 3"),
        ("arcanist outcast", "unmask Bob", "Ann", "still secret"),
        ("arcanist outcast", "kill Ann", "Ann", "did not survive"),
        ("arcanist outcast", "kill Bob Cy", "Ann", "every Costume is revealed"),
        ("arcanist outcast", "kill Ann Bob", "Cy", "the Outcast is the only model alive"),
        ("arcanist outcast", "unmask Cy", "Cy", "not the only model alive"),
        ("neverborn outcast", "kill Ann", "Bob", "Host dead"),
        ("neverborn outcast", "unmask Bob", "Bob", "still alive"),
        ("resurrectionist outcast", "kill Cy by Bob", "Bob", "killed their target"),
        ("resurrectionist outcast", "kill Cy", "Bob", "their target is dead"),
        ("resurrectionist outcast", "kill Bob Cy", "Bob", "did not survive"),
        ("guild arcanist outcast", "kill Bob Cy Dee", "Bob", "wins with the Host"),
        ("guild arcanist outcast", "unmask Bob", "Bob", "the Host did not win"),
        ("guild arcanist outcast", "kill Ann", "Bob", "still secret"),
    ],
)
def test_the_verdict_says_why_a_known_player_won_or_lost(roles, script, name, reason):
    assert reason in verdict(played(roles, f"{script}; next over"), name)


def test_the_verdict_says_when_the_host_could_not_share():
    table = played("arcanist outcast", "unmask Cy; kill Bob by Ann; next", "host_shares_win=no")
    assert "cannot share" in verdict(table, "Ann")


def test_a_secret_losers_reason_is_withheld_until_every_secret_is_shown():
    table = played("arcanist outcast", "next over")
    assert [verdict(table, "Bob", viewer) for viewer in (TABLE, 1, 3)] == [None, None, None]
    assert "fewer than 3" in verdict(table, "Bob", 2)
    assert verdict(table, "Bob", 2) == verdict(table, "Bob", REFEREE) == verdict(table.do("reveal"), "Bob")


def test_secret_losers_leave_no_trace_in_the_tables_view():
    one, other = (played(roles, "next over") for roles in ("arcanist outcast", "neverborn resurrectionist"))
    assert one.view() == other.view()
