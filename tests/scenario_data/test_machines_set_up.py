"""The Alchemical Machines' forces, quarters, deployment, binding, options and view."""

import pytest

from gm_assist.errors import InvalidInput
from tests.scenario_data.machines import (
    AFFINITIES,
    BIND,
    BOUND,
    ELEMENTS,
    column,
    game,
    instructions,
    minis,
    mustered,
    new,
    stones,
)
from tests.scripted_game import ScriptedGame


def elements(table):
    return {place: machine["element"] for place, machine in table.view()["machines"].items()}


@pytest.mark.parametrize("names", ["Ann", "Ann Bob Cy"])
def test_the_game_is_for_two(names):
    with pytest.raises(InvalidInput, match="2 players"):
        ScriptedGame(f"new alchemical-machines {names}")


@pytest.mark.parametrize(
    ("option", "rule"),
    [("wipe_out=maybe", "draw or win"), ("minutes=long", "whole number"), ("minutes=0", "minimum is 1")],
)
def test_an_option_takes_only_its_own_values(option, rule):
    with pytest.raises(InvalidInput, match=rule):
        new(option)


def test_next_stops_at_every_phase():
    table, seen = mustered(), []
    for _ in range(11):
        seen.append((table.view()["turn"], table.view()["phase"]))
        table.do("next")
    setup = [(0, phase) for phase in ("forces", "quarters", "scenery", "deployment", "binding")]
    turns = [(turn, phase) for turn in (1, 2) for phase in ("initiative", "activation", "end-of-turn")]
    assert seen == setup + turns


@pytest.mark.parametrize(
    ("lines", "missing"),
    [
        (["mini Ann Grunt", "mini Bob Grunt"], "affinity for Ann and Bob"),
        (["mini Ann Grunt", "mini Bob Grunt", "set Ann affinity=air"], "affinity for Bob"),
        ([*AFFINITIES, "mini Ann Grunt"], "miniatures (Bob)"),
        ([*AFFINITIES, "mini Bob Grunt"], "miniatures (Ann)"),
        ([*AFFINITIES, "mini Ann Grunt", "mini Bob Grunt", "dismiss Bob Grunt"], "miniatures (Bob)"),
    ],
)
@pytest.mark.parametrize("line", ["next", "next activation"])
def test_each_side_needs_an_affinity_and_a_miniature(lines, missing, line):
    assert missing in new().do(*lines).refused(line)


def test_both_sides_may_have_the_same_affinity():
    assert column(mustered().do("set Bob affinity=fire", "next"), "affinity") == ["fire", "fire"]


@pytest.mark.parametrize("element", ELEMENTS)
@pytest.mark.parametrize("step", [1, -1])
def test_a_store_is_of_the_affinity_whichever_is_given_first(element, step):
    lines = [f"set Ann affinity={element}", "mini Ann Sage focus=1 stones=3"][::step]
    table = new().do(*lines)
    assert stones(table, "Ann Sage") == {element: 3}
    table.do("set Bob affinity=air", "mini Bob Grunt", "next activation")
    assert stones(table, "Ann Sage") == {element: 3}


def test_a_store_follows_a_corrected_affinity():
    table = mustered(store=3).do("set Ann affinity=earth")
    assert stones(table, "Ann Sage") == stones(table.do("next"), "Ann Sage") == {"earth": 3}


def test_an_alchemist_of_focus_zero_may_have_a_store():
    assert stones(mustered().do("mini Bob Novice focus=0 stones=2", "next"), "Bob Novice") == {"water": 2}


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("set Ann affinity=wood", "water, earth, air or fire"),
        ("set Ann cards=0", "minimum is 1"),
        ("mini Ann Guard stones=1", "Only an Alchemist has a store"),
        ("mini Ann Guard focus=-1", "minimum is 0"),
        ("mini Ann Guard focus=1 stones=-1", "minimum is 0"),
        ("mini Ann Guard count=0", "minimum is 1"),
        ("dismiss Ann Guard", "Sage or Grunt"),
    ],
)
def test_a_force_that_cannot_be_is_refused(line, rule):
    assert rule in mustered().refused(line)


@pytest.mark.parametrize("line", ["mini Ann Grunt", "mini Ann GRUNT focus=1", "force mini Ann Grunt"])
def test_names_are_unique_within_a_side(line):
    assert "Ann already has a miniature called" in mustered().refused(line)


def test_the_two_sides_may_use_the_same_name():
    table = mustered(store=2).do("next")
    assert [stones(table, "Ann Sage"), stones(table, "Bob Sage")] == [{"fire": 2}, {}]


def test_several_alike_are_numbered_on_from_the_last():
    table = new().do("mini Ann Guard count=2", "mini Ann Guard count=2")
    assert list(minis(table, "Ann")) == ["Guard-1", "Guard-2", "Guard-3", "Guard-4"]
    assert "already has" in table.refused('mini Ann "Guard-2"')


def test_several_alike_each_have_their_own_store():
    table = mustered().do(
        "mini Ann Adept focus=0 stones=2 count=2", "next activation", 'spend Ann "Adept-1" 1'
    )
    assert [minis(table, "Ann")[name]["fire"] for name in ("Adept-1", "Adept-2")] == [1, 2]


def test_a_dismissed_miniature_is_out_of_play_and_frees_its_name():
    table = mustered(store=3).do("dismiss Ann Sage")
    assert [name for name, mini in minis(table, "Ann").items() if not mini["removed"]] == ["Grunt"]
    assert stones(table.do("mini Ann Sage", "next"), "Ann Sage") == {}
    assert not minis(table, "Ann")["Sage"]["removed"]


@pytest.mark.parametrize("line", ["mini Ann Guard", "dismiss Ann Grunt"])
def test_the_forces_are_fixed_once_their_phase_is_left(line):
    assert "only in the forces phase" in mustered().do("next").refused(line)


@pytest.mark.parametrize(("pick", "rest"), [("nw-se", "ne-sw"), ("ne-sw", "nw-se")])
def test_the_first_player_picks_the_quarters_and_the_other_gets_the_rest(pick, rest):
    table = mustered().do("next", "order Bob Ann")
    assert "pick to Bob" in table.refused(f"quarters Ann {pick}")
    assert column(table.do(f"quarters Bob {pick}", "next"), "quarters") == [rest, pick]


def test_the_quarters_are_diagonally_opposite():
    assert "diagonal" in mustered().do("next", "order Ann Bob").refused("quarters Ann nw-ne")


@pytest.mark.parametrize("name", ["Ann", "Bob"])
def test_the_quarters_are_picked_once(name):
    table = mustered().do("next", "order Ann Bob", "quarters Ann nw-se")
    assert "already picked" in table.refused(f"quarters {name} ne-sw")


def test_the_picker_and_the_quarters_default_to_chance():
    games = [mustered(seed=seed).do("next scenery") for seed in range(10)]
    assert {table.view()["order"][0] for table in games} == {"Ann", "Bob"}
    assert {tuple(column(table, "quarters")) for table in games} == {("nw-se", "ne-sw"), ("ne-sw", "nw-se")}


def test_the_scenery_has_an_order_of_its_own():
    table = mustered().do("next", "order Ann Bob", "next", "order Bob Ann")
    assert table.view()["order"] == ["Bob", "Ann"]
    assert "undo" in table.refused("order")


@pytest.mark.parametrize("scenery", ["Ann Bob", "Bob Ann"])
@pytest.mark.parametrize("pick", ["Ann Bob", "Bob Ann"])
@pytest.mark.parametrize(("ann", "bob", "order"), [(3, 2, "Ann Bob"), (2, 3, "Bob Ann"), (2, 2, None)])
def test_more_cards_deploy_first_or_else_the_picker_of_the_quarters(ann, bob, order, pick, scenery):
    table = mustered().do(f"set Ann cards={ann}", f"set Bob cards={bob}")
    table.do("next", f"order {pick}", "next", f"order {scenery}", "next")
    assert table.view()["order"] == (order or pick).split()


@pytest.mark.parametrize(("count", "more", "fewer"), [(1, 1, 0), (2, 1, 1), (5, 3, 2), (8, 4, 4)])
def test_a_side_splits_as_evenly_as_it_can_between_its_corners(count, more, fewer):
    table = new().do(*AFFINITIES, f"mini Ann Guard count={count}", "mini Bob Guard count=7", "mini Bob Spare")
    said = instructions(table.do("dismiss Bob Spare", "next deployment"))
    assert f"Ann: {more} in one corner and {fewer} in the other" in said
    assert "Bob: 4 in one corner and 3 in the other" in said


def test_a_typed_binding_is_kept():
    table = mustered().do("next binding")
    assert elements(table) == dict.fromkeys(BOUND)
    table.do("bind west=water south=earth east=air north=fire", "next")
    assert elements(table) == {"north": "fire", "east": "air", "south": "earth", "west": "water"}


@pytest.mark.parametrize("line", ["bind", "next"])
def test_the_app_gives_each_machine_a_different_element(line):
    draws = [elements(mustered(seed=seed).do("next binding", line)) for seed in range(12)]
    assert all(sorted(draw.values()) == sorted(ELEMENTS) for draw in draws)
    assert len({draw["north"] for draw in draws}) > 2


@pytest.mark.parametrize("first", ["bind", BIND])
@pytest.mark.parametrize("again", ["bind", BIND])
def test_the_machines_are_bound_once(first, again):
    assert 'already bound; "undo"' in mustered().do("next binding", first).refused(again)


def test_an_undone_binding_is_drawn_the_same_again():
    table = mustered().do("next binding", "bind")
    assert elements(table) == elements(table.do("undo", "bind"))


@pytest.mark.parametrize("force", ["", "force"])
@pytest.mark.parametrize(
    ("binding", "rule"),
    [
        ("north=fire east=fire south=air west=earth", "1 water, 1 earth, 1 air and 1 fire"),
        ("north=fire east=water south=air", "north, east, south and west"),
        ("north=wood east=fire south=air west=earth", "water, earth, air or fire"),
        ("middle=water east=fire south=air west=earth", "north, east, south or west"),
        ("north=water north=fire south=air west=earth", "north"),
    ],
)
def test_an_impossible_binding_is_refused(force, binding, rule):
    assert rule in mustered().do("next binding").refused(f"{force} bind {binding}")


@pytest.mark.parametrize(("line", "phase"), [("bind", "binding"), ("quarters Ann nw-se", "quarters")])
def test_a_step_of_the_set_up_waits_for_its_phase(line, phase):
    assert f"only in the {phase} phase" in mustered().refused(line)


def test_initiative_is_rolled_on_the_table_or_picked_at_random_every_turn():
    table, firsts = game(), set()
    assert table.do("next initiative", "order Bob Ann", "next").view()["active"] == "Bob"
    for _ in range(10):
        firsts.add(table.do("next initiative", "order").view()["order"][0])
    assert firsts == {"Ann", "Bob"}


def test_the_view_of_a_new_game():
    view = new().view()
    assert view["machines"] == {
        place: {"element": None, "state": "neutral", "owner": None} for place in BOUND
    }
    for player in view["players"].values():
        assert [player[key] for key in ("vp", "affinity", "cards", "minis")] == [0, None, 1, {}]


def test_the_view_of_a_game_in_play():
    table = game("control Bob Grunt east", store=2)
    assert table.view()["machines"]["east"] == {"element": "earth", "state": "controlled", "owner": "Bob"}
    sage = {"water": 0, "earth": 0, "air": 0, "fire": 2, "removed": False}
    assert sage.items() <= minis(table, "Ann")["Sage"].items()


def test_nothing_is_hidden():
    table = game("gather Ann Sage", "next", store=2)
    assert table.view() == table.view("Ann") == table.view("Bob") == table.view("referee")
