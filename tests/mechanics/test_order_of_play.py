"""When the order changes in the middle of a round, whoever has not gone still goes, once."""

from itertools import permutations

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.menus import ActionMenu
from tests.scripted_game import ScriptedGame, library_of

NAMES = ("Ann", "Bob", "Cy", "Dee")
ROUNDS = {
    "format": 1, "id": "rounds", "title": "Rounds", "players": {"min": 4, "max": 4},
    "phases": {"turn": [{"id": "fight", "order": {"by": "pick"}, "activations": "once"}]},
    "actions": {
        "seize": {"label": "Seize", "in": "fight", "args": {"me": "player"}, "do": [{"order": "[me]"}]},
        "flee": {"label": "Flee", "in": "fight", "args": {"me": "player"}, "do": [{"out": "me"}]},
    },
}  # fmt: skip
LIBRARY = library_of(ROUNDS)


def begun(*lines):
    return ScriptedGame("new rounds Ann Bob Cy Dee", "order Ann Bob Cy Dee", *lines, library=LIBRARY)


def goes(table, count):
    return [(table.view()["active"], table.do("done"))[0] for _ in range(count)]


@pytest.mark.parametrize("gone", range(4))
def test_a_forced_order_skips_nobody_repeats_nobody_and_holds_from_the_next_round(gone):
    for order in permutations(NAMES):
        table = begun(*["done"] * gone, f"force order {' '.join(order)}")
        waiting = [name for name in order if name in NAMES[gone + 1 :]]
        assert goes(table, 8 - gone) == [NAMES[gone], *waiting, *order]


def test_it_holds_in_a_shipped_scenario():
    table = ScriptedGame("new masquerade Ann Bob Cy Dee", "next initiative", "order Ann Bob Cy Dee", "next")
    assert goes(table.do("done", "force order Ann Cy Bob Dee"), 3) == ["Bob", "Cy", "Dee"]


def test_it_holds_through_a_second_change_and_a_player_going_out():
    table = begun("done", "force order Dee Cy Bob Ann", "done", "force order Ann Bob Cy Dee")
    assert goes(table, 3) == ["Dee", "Cy", "Ann"]
    assert goes(begun("done", "force order Dee Cy Bob Ann", "flee Dee"), 3) == ["Bob", "Cy", "Cy"]


def test_the_last_to_go_is_the_last_who_has_not_gone():
    table, last = begun("done", "force order Dee Cy Ann Bob"), []
    for _ in range(3):
        last.append(ActionMenu(table.game, TABLE).last_to_activate())
        table.do("done")
    assert last == [False, False, True]


def test_an_order_that_is_decided_as_the_round_begins_starts_with_its_first():
    assert goes(ScriptedGame("new rounds Ann Bob Cy Dee", "order Cy Ann Dee Bob", library=LIBRARY), 4) == [
        "Cy",
        "Ann",
        "Dee",
        "Bob",
    ]


def test_a_scenarios_own_change_of_order_gives_nobody_a_second_go():
    assert goes(begun("done", "seize Dee"), 4) == ["Dee", "Bob", "Cy", "Dee"]
    assert goes(begun("done", "seize Ann"), 3) == ["Bob", "Cy", "Dee"]
