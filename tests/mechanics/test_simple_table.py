"""A scenario with no fighting kit and no terrain keeps the simple table: points, and one roll to kill."""

import json

from gm_assist.journal.journal import GameJournal
from gm_assist.journal.saves import save_new
from tests.random_games import everything_in
from tests.simple_table import ACTIVATING, DEPLOYING, OUTPOST, outpost


def test_a_miniature_is_held_to_its_move_its_ap_its_range_and_its_turn():
    table = outpost(*ACTIVATING)
    assert table.refused("walk A1 4,16.1") == "That walk takes 4 AP, and Sage has 3."
    assert table.refused("walk A1 49,4") == "That is off the table."
    assert table.refused("walk B1 centre") == "It is not Bob's go."
    assert table.refused("try A1 2 done") == "That cannot be done in its deployment zone."
    assert table.do("walk A1 4,12").table["acting"] == {"label": "A1", "ap": 1}
    assert table.refused("walk A2 centre") == "Sage is in the middle of its activation."
    assert table.refused("try A1 3 done centre") == "It is not in range."
    assert "placed only in set-up" in table.refused("place A1 centre")
    assert table.do("rest", "rest B1").refused("walk A1 4,13") == "Sage has had its activation."


def test_a_side_deploys_only_in_its_own_zones():
    table = outpost(*DEPLOYING)
    assert (
        table.refused("place A1 44,4")
        == table.refused("place A1 centre")
        == "That is outside its side's zones."
    )
    assert table.do("place A1 6,0").at("A1") == (6, 0)


def test_miniatures_are_points_that_walk_through_enemies_and_engage_nobody():
    table = outpost(*ACTIVATING).put("B1", (5, 4)).do("walk A1 5,4")
    assert (table.miniature("A1")["base"], table.miniature("A1")["engaged"], table.table["terrain"]) == (
        0,
        [],
        [],
    )
    assert table.do("walk A1 13,4").table["acting"]["ap"] == 0


def test_an_attack_is_reported_as_a_kill_or_a_failure():
    table = outpost(*ACTIVATING).put("B1", (5, 4))
    assert "No dice or cards" in table.refused("try A1 1 roll B1")
    assert table.do("try A1 1 failed B1").miniature("B1")["standing"]
    assert not table.do("try A1 1 done B1").miniature("B1")["standing"]


def test_positions_are_undone_and_resumed_in_the_middle_of_an_activation():
    table = outpost()
    with save_new(table.game) as journal:
        table.do(*ACTIVATING, "walk A1 4,12", "walk A1 4,16", "undo")
    assert (table.at("A1"), table.table["acting"]["ap"]) == ((4, 12), 1)
    with GameJournal.open(journal.path) as resumed:
        assert everything_in(resumed.game) == everything_in(table.game)


def test_the_odds_of_an_attack_can_be_set_and_decide_the_kills(gm):
    def wins(percent):
        flags = (
            "--games=6",
            "--jobs=1",
            "--bot=random",
            "--json",
            "--model=table",
            f"--set=odds.kill={percent}",
        )
        return sum(json.loads(gm("simulate", str(OUTPOST), *flags).out)["wins_by_seat"])

    assert wins(0) == 0 < wins(90)
