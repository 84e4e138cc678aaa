"""Each rule that The Alchemical Machines asks of the table changes play."""

from itertools import combinations

import pytest
import shapely

from tests.staged_scenarios import begin, bot_game, machines_set_up
from tests.staged_table import box

MACHINES = [(24, 5), (37, 18), (24, 31), (11, 18)]
DROP = 7
"""The number of the order that drops a stone."""


@pytest.mark.parametrize("layout", range(6))
def test_there_are_eight_pieces_of_scenery_three_inches_from_the_edges_the_machines_and_each_other(layout):
    pieces = [
        shapely.Polygon(piece["points"])
        for piece in machines_set_up().do(f"deploy {layout}").table["terrain"]
    ]
    others = [shapely.box(0, 0, 48, 36).exterior, *(shapely.Point(at).buffer(15 / 25.4) for at in MACHINES)]
    assert len(pieces) >= 8
    assert min(one.distance(other) for one, other in combinations(pieces, 2)) >= 3
    assert min(piece.distance(other) for piece in pieces for other in others) >= 3


def test_the_scenery_is_in_the_way():
    table = begin(machines_set_up().do("deploy 1"))
    west, north, east, south = shapely.Polygon(
        next(one for one in table.table["terrain"] if one["blocks_move"])["points"]
    ).bounds
    line = f"walk A1 {east + 1}/{(north + south) / 2} via=direct"
    assert "blocked" in table.put("A1", (west - 1, (north + south) / 2)).refused(line)


def with_a_stone():
    """Return the second turn's first activation, in which Ann's Guard holds a stone."""
    table = begin(machines_set_up().do("remove-terrain", "deploy 1")).put("A2", (20, 18))
    return begin(table.do("gather Ann Guard 1"))


def drops_on_offer(table):
    return [entry for entry in table.menu("A2") if entry.order.finder.rule.action == "drop"]


def test_a_miniature_drops_its_stone_for_free_as_it_activates():
    table = with_a_stone()
    assert len(drops_on_offer(table)) == 1
    table.do(f"try A2 {DROP} done", "drop Ann Guard")
    assert (table.player("Ann")["minis"]["Guard"]["fire"], table.table["acting"]) == (
        0,
        {"label": "A2", "ap": 2},
    )


def test_a_miniature_that_has_moved_cannot_drop_its_stone():
    table = with_a_stone().do("walk A2 22/18")
    assert "as an activation begins" in table.refused(f"try A2 {DROP} done")
    assert drops_on_offer(table) == []


def test_bots_drop_stones():
    assert any(
        action == "drop"
        for number in range(20)
        for action, _ in bot_game("alchemical-machines", number).moves
    )


def test_a_miniature_works_a_machine_from_an_inch_between_bases_and_cannot_stand_on_it():
    table = begin(machines_set_up().do("remove-terrain", "deploy 1"))
    assert "not in range" in table.put("A1", (13.3, 18)).refused("try A1 1 done west")
    assert table.put("A1", (13.1, 18)).allows("try A1 1 done west")
    assert "overlap" in table.refused("walk A1 12/18")


@pytest.mark.parametrize("cause", ["an attack", "dangerous ground"])
def test_a_miniature_that_is_killed_is_removed_from_its_players_roster(cause):
    table = begin(machines_set_up().do("remove-terrain", box(21, 10, 23, 26, "dangerous"), "deploy 1"))
    table.put("A1", (18.8, 18)).put("B1", (20, 18)).wound("B1", health=1)
    if cause == "an attack":
        table.do("try A1 6 roll B1").roll("6 6", 1)
    else:
        table.put("A1", (16, 18)).pass_to("B1").do("walk B1 22/18")
    assert not table.miniature("B1")["standing"]
    assert table.player("Bob")["minis"]["Scout"]["removed"]
