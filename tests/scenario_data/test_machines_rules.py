"""The Alchemical Machines' stones, and what miniatures do to the machines."""

import re

import pytest

from tests.scenario_data.machines import (
    BOUND,
    ELEMENTS,
    carrying,
    game,
    hold,
    last_line,
    machine,
    minis,
    mustered,
    stones,
)

# Ann's Sage could give any of these in turn 1 once Bob controls the west, given a store of fire.
COMMANDS = [
    "gather Ann Sage",
    "drop Ann Sage",
    "spend Ann Sage 1",
    "control Ann Sage north",
    "activate Ann Sage north",
    "awaken Ann Sage west",
    "neutralise Ann Sage west",
    "remove Ann Sage",
]
STATES = [("neutral", None)] + [
    (state, owner) for owner in ("Ann", "Bob") for state in ("controlled", "activated", "awakened")
]
# For each of Ann's commands: the states it works from, what it leaves, and the rule that refuses the rest.
CHANGES = {
    "control": (STATES[:1], ("controlled", "Ann"), "Only a neutral machine"),
    "activate": (STATES[:2], ("activated", "Ann"), "neutral.*controlled"),
    "awaken": (STATES[:3], ("awakened", "Ann"), "neutral.*controlled.*activated"),
    "neutralise": (STATES[4:], ("neutral", None), "Only an opponent's machine"),
}


@pytest.mark.parametrize("face", [1, 2, 3, 4])
@pytest.mark.parametrize(("who", "element"), [("Ann Grunt", "fire"), ("Bob Grunt", "water")])
def test_one_to_four_gathers_the_sides_affinity(who, element, face):
    table = game(f"gather {who} {face}")
    assert stones(table, who) == {element: 1}
    assert "no such choice" in table.refused(f"choose {who.split()[0]} air")


@pytest.mark.parametrize(("face", "element"), [(5, "water"), (5, "earth"), (6, "air"), (6, "fire")])
def test_five_or_six_is_a_free_choice(face, element):
    table = game(f"gather Ann Grunt {face}")
    assert stones(table, "Ann Grunt") == {}
    assert stones(table.do(f"choose Ann {element}"), "Ann Grunt") == {element: 1}
    assert "no such choice" in table.refused("choose Ann air")


@pytest.mark.parametrize(("focus", "count"), [("", 1), ("focus=0", 1), ("focus=1", 2), ("focus=4", 5)])
@pytest.mark.parametrize("real", [True, False])
def test_a_miniature_gathers_one_stone_and_an_alchemist_focus_plus_one(focus, count, real):
    table = mustered().do(f"mini Ann Seeker {focus}", "next activation")
    table.do("gather Ann Seeker" + " 2" * count * real, "next")
    assert stones(table, "Ann Seeker") == {"fire": count}


def test_the_apps_dice_are_read_as_real_ones_are():
    table, faces = game(), set()
    for _ in range(12):
        before = stones(table, "Ann Sage").get("fire", 0)
        rolled = re.search("rolls ([^:]*):", " ".join(table.do("gather Ann Sage").view()["log"][-2:]))[1]
        dice = [int(face) for face in re.findall(r"\d+", rolled)]
        table.do(*("choose Ann air" for face in dice if face > 4))
        assert len(dice) == 3
        assert stones(table, "Ann Sage").get("fire", 0) == before + sum(face <= 4 for face in dice)
        faces.update(dice)
        table.do("next activation")
    assert faces == {1, 2, 3, 4, 5, 6}
    assert sum(stones(table, "Ann Sage").values()) == 36


@pytest.mark.parametrize(
    ("roll", "rule"),
    [
        ("Grunt 1 2", "1 die, not 2"),
        ("Sage 1 2", "3 dice, not 2"),
        ("Sage 1 2 3 4", "3 dice, not 4"),
        ("Grunt 0", "1 to 6"),
        ("Grunt 7", "1 to 6"),
        ("Sage 1 2 -3", "1 to 6"),
        ("Grunt six", "whole number"),
    ],
)
def test_real_dice_are_checked_for_being_possible(roll, rule):
    assert rule in game().refused(f"gather Ann {roll}")


def test_each_miniature_gathers_once_a_turn():
    table = game("gather Ann Sage 1 1 1", "gather Ann Grunt 1", "drop Ann Grunt", "gather Bob Sage 1 1 1")
    assert "once a turn" in table.refused("gather Ann Sage")
    assert "once a turn" in table.refused("gather Ann Grunt")
    table.do("next activation", "gather Ann Sage 1 1 1", "gather Ann Grunt 1")
    assert [stones(table, "Ann Sage"), stones(table, "Ann Grunt")] == [{"fire": 6}, {"fire": 1}]


def test_only_an_alchemist_gathers_while_holding_a_stone():
    table = game("gather Ann Grunt 1", "next activation")
    assert "Alchemist" in table.refused("gather Ann Grunt")
    assert stones(table.do("drop Ann Grunt", *carrying("Ann Grunt", "air")), "Ann Grunt") == {"air": 1}


def test_each_free_choice_is_settled_singly_by_its_own_side():
    table = game("gather Ann Sage 5 3 6", "choose Ann air")
    assert "no such choice" in table.refused("choose Bob air")
    assert "water, earth, air or fire" in table.refused("choose Ann wood")
    assert "free choice" in table.refused("control Ann Grunt north")
    table.do("choose Ann earth", "control Ann Grunt north")
    assert stones(table, "Ann Sage") == {"fire": 1, "air": 1, "earth": 1}


@pytest.mark.parametrize("who", ["Ann Grunt", "Bob Grunt"])
@pytest.mark.parametrize("line", COMMANDS)
def test_an_open_choice_blocks_both_sides(line, who):
    setting = ["control Bob Grunt west"] if "neutralise" in line else []
    table = game(*setting, f"gather {who} 5", store=1)
    assert "free choice" in table.refused(line)
    table.do(f"choose {who.split()[0]} air", line)


def test_next_settles_open_choices_as_the_affinity():
    table = game("gather Bob Sage 5 6 6", "choose Bob air", "next")
    assert stones(table, "Bob Sage") == {"air": 1, "water": 2}
    assert "no such choice" in table.do("next activation").refused("choose Bob air")


def test_drop_loses_one_stone_and_needs_its_element_only_among_several_kinds():
    table = game(*carrying("Ann Sage", "air", "air", "earth"))
    assert "several kinds" in table.refused("drop Ann Sage")
    assert "no stone of fire" in table.refused("drop Ann Sage fire")
    assert stones(table.do("drop Ann Sage earth", "drop Ann Sage"), "Ann Sage") == {"air": 1}
    assert "holds no stone" in table.do("drop Ann Sage").refused("drop Ann Sage")


def test_a_formula_takes_only_stones_of_the_affinity():
    table = game("gather Ann Sage 1 6 6", "choose Ann air", "choose Ann fire", store=2)
    assert "side's element" in table.refused("spend Ann Sage 5")
    assert "minimum is 1" in table.refused("spend Ann Sage 0")
    assert stones(table.do("spend Ann Sage 3"), "Ann Sage") == {"fire": 1, "air": 1}
    assert "side's element" in table.do("spend Ann Sage 1").refused("spend Ann Sage 1")


@pytest.mark.parametrize("line", ["spend Ann Grunt 1", "awaken Ann Grunt west"])
def test_formulas_and_awakening_are_for_alchemists(line):
    assert "Only an Alchemist" in game("gather Ann Grunt 1").refused(line)


def test_focus_zero_makes_an_alchemist():
    table = mustered().do(
        "mini Ann Novice focus=0 stones=1", "next binding", "bind north=fire east=air south=earth west=water"
    )
    table.do("next activation", "gather Ann Novice 1", "spend Ann Novice 1", "awaken Ann Novice north")
    assert machine(table, "north") == ("awakened", "Ann")


def test_a_removed_miniature_takes_its_stones_and_leaves_its_machines():
    table = game("awaken Ann Sage west", "remove Ann Sage", store=3)
    assert [mini["removed"] for mini in minis(table, "Ann").values()] == [True, False, False]
    assert (stones(table, "Ann Sage"), machine(table, "west")) == ({}, ("awakened", "Ann"))
    assert not minis(table, "Bob")["Sage"]["removed"]


@pytest.mark.parametrize("line", COMMANDS)
def test_a_removed_miniature_does_nothing_even_by_force(line):
    table = game("remove Ann Sage", store=3)
    assert "out of play" in table.refused(line)
    assert "out of play" in table.refused(f"force {line}")


@pytest.mark.parametrize("phase", ["initiative", "end-of-turn"])
def test_miniatures_act_only_in_activation(phase):
    table = game(f"next {phase}", store=3)
    for line in COMMANDS:
        assert "only in the activation phase" in table.refused(line)


def test_a_side_commands_only_its_own_miniatures():
    table = mustered().do("mini Bob Imp", "next activation")
    assert 'Ann has no miniature "Imp"' in table.refused("control Ann Imp north")


@pytest.mark.parametrize(("state", "owner"), STATES)
@pytest.mark.parametrize("command", CHANGES)
def test_each_change_of_a_machine_works_only_from_its_own_states(command, state, owner):
    allowed, result, rule = CHANGES[command]
    table = game(*carrying("Ann Sage", "air", "air", "air"))
    if owner:
        hold(table, owner, south=state)
    assert machine(table, "south") == (state, owner)
    if (state, owner) in allowed:
        assert machine(table.do(f"{command} Ann Sage south"), "south") == result
        assert stones(table, "Ann Sage") == {"air": 3 if command == "control" else 2}
    else:
        assert re.search(rule, table.refused(f"{command} Ann Sage south"))
    assert {machine(table, place) for place in ("north", "east", "west")} == {("neutral", None)}


@pytest.mark.parametrize("element", ELEMENTS)
def test_any_stone_activates(element):
    table = game(*carrying("Bob Grunt", element), "activate Bob Grunt east")
    assert (machine(table, "east"), stones(table, "Bob Grunt")) == (("activated", "Bob"), {})
    assert "takes a stone" in table.refused("activate Bob Grunt north")


def test_activate_needs_its_element_among_several_kinds():
    table = game(*carrying("Ann Sage", "air", "air", "earth"))
    assert "several kinds" in table.refused("activate Ann Sage north")
    assert "no stone of water" in table.refused("activate Ann Sage north water")
    assert stones(table.do("activate Ann Sage north air"), "Ann Sage") == {"air": 1, "earth": 1}


@pytest.mark.parametrize(("place", "element"), BOUND.items())
@pytest.mark.parametrize("command", ["awaken", "neutralise"])
def test_awaken_and_neutralise_take_the_machines_own_element(command, place, element):
    others = [other for other in ELEMENTS if other != element]
    table = game(*carrying("Ann Sage", *others), *carrying("Ann Mason", *ELEMENTS))
    if command == "neutralise":
        table.do(f"control Bob Grunt {place}")
    assert "machine's element" in table.refused(f"{command} Ann Sage {place}")
    assert stones(table.do(f"{command} Ann Mason {place}"), "Ann Mason") == dict.fromkeys(others, 1)


@pytest.mark.parametrize("spelling", ["neutralise", "neutralize", "NEUTRALIZE"])
def test_anyone_neutralises_in_either_spelling_and_may_then_take_the_machine(spelling):
    table = game("awaken Ann Sage west", *carrying("Bob Grunt", "fire"), store=1)
    assert machine(table.do(f"{spelling} Bob Grunt west"), "west") == ("neutral", None)
    assert machine(table.do("control Bob Grunt west"), "west") == ("controlled", "Bob")


def test_a_store_pays_for_any_machine_action():
    table = game("control Bob Grunt west", store=3)
    table.do(*(f"{command} Ann Sage west" for command in ("neutralise", "activate", "awaken")))
    assert (machine(table, "west"), stones(table, "Ann Sage")) == (("awakened", "Ann"), {})


def test_the_app_says_what_costs_an_ap_and_what_needs_an_inch():
    table = game("control Bob Grunt west", store=5)
    assert "1 AP" in last_line(table.do("gather Ann Grunt 1"))
    for command in ("neutralise", "control", "activate", "awaken"):
        assert '1 AP, within 1"' in last_line(table.do(f"{command} Ann Sage west"))
    for line in ("drop Ann Sage", "spend Ann Sage 1", "remove Ann Sage"):
        assert "AP" not in last_line(table.do(line))


def test_force_overrules_a_rule_and_is_marked_in_the_log():
    table = game("control Bob Grunt north", "force control Ann Grunt north")
    assert machine(table, "north") == ("controlled", "Ann")
    assert any("overruled" in line for line in table.view()["log"])


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("spend Ann Sage 5", {}),
        ("awaken Ann Sage east", {"fire": 1}),
        ("activate Ann Sage east air", {"fire": 1}),
        ("awaken Ann Grunt east", {"fire": 1}),
        ("neutralise Ann Sage north", {"fire": 1}),
    ],
)
def test_a_forced_payment_never_goes_below_no_stones(line, left):
    assert stones(game("control Bob Grunt north", f"force {line}", store=1), "Ann Sage") == left


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("drop Ann Grunt", "holds no stone"),
        ("drop Ann Sage air", "no stone of air"),
        ("choose Ann air", "no such choice"),
        ("gather Ann Grunt 7", "1 to 6"),
        ("spend Ann Sage -1", "minimum is 1"),
        ("control Ann Grunt middle", "north, east, south or west"),
    ],
)
def test_force_cannot_use_what_does_not_exist(line, rule):
    assert rule in game(store=1).refused(f"force {line}")


def test_a_free_choice_from_a_forced_gather_is_settled_by_next():
    table = game("next", "force gather Ann Grunt 6", "next")
    assert stones(table, "Ann Grunt") == {"fire": 1}
