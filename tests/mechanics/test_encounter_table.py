"""Each rule that the Malifaux Encounter asks of the table changes play. Ann's zone is the south."""

from functools import partial

import pytest
from shapely import Polygon

from gm_assist.mechanics.miniatures.store import TERRAIN
from tests.bots.bot_games import live_game
from tests.staged_scenarios import bot_game, encounter, encounter_set_up
from tests.staged_table import box, figure

ARM, DISARM, DELIVER, DESTROY, PLANT, PLANT_IN_ZONE, PICK_UP, STRIKE = 2, 3, 4, 5, 7, 8, 9, 11
DESTROY_SHARED, DROP, PASS = 17, 18, 19
"""The numbers of the scenario's orders."""
minion = partial(figure, "6ss-gun", kind="minion")
totem = partial(figure, "totem", kind="totem")
FAR_OFF, RADIUS = (34, 14), 15 / 25.4
RUIN = box(16, 10, 20, 12, "cover")


def beside(table, marker, gap=0.0):
    """Return the place due south of a marker at which a 30 mm base has this gap to it."""
    (x, y), one = table.at(marker), table.miniature(marker)
    return x, y + one["base"] / 2 + gap + RADIUS - 0.001


def marker_of(table, sign, owner):
    return next(
        one["label"] for one in table.table["markers"] if (one["sign"], one["owner"]) == (sign, owner)
    )


def about_to(task, model):
    """Return a table on which A1 is in place for a task, and the command by which it does it."""
    if task == "plant":
        table = encounter("plant-evidence slaughter", model(), minion(FAR_OFF), terrain=[RUIN])
        return table.put("A1", (18, 12.5)), f"try A1 {PLANT} done terrain-1"
    strategies, order, sign, owner = {
        "arm": ("line-in-the-sand slaughter", ARM, "D", "Ann"),
        "disarm": ("slaughter line-in-the-sand", DISARM, "D", "Bob"),
        "destroy": ("destroy-the-evidence slaughter", DESTROY, "E", "Ann"),
        "destroy shared": ("destroy-the-evidence", DESTROY_SHARED, "E", "Ann"),
        "strike": ("slaughter supply-wagon", STRIKE, "W", "Bob"),
    }[task]
    table = encounter(strategies, model(), minion(FAR_OFF))
    marker = marker_of(table, sign, owner)
    if task == "disarm":
        table.do("arm Bob 1")
    table.put("A1", beside(table, marker, 0.5 * (task == "strike")))
    return table, f"try A1 {order} {'roll' if task == 'strike' else 'done'} {marker}"


@pytest.mark.parametrize("task", ["arm", "disarm", "destroy", "destroy shared", "plant", "strike"])
def test_an_engaged_model_cannot_arm_disarm_destroy_plant_or_strike_the_wagon(task):
    table, line = about_to(task, minion)
    x, y = table.at("A1")
    assert table.put("B1", (x, y + 2 * RADIUS + 1.1)).allows(line)
    assert "engaged" in table.put("B1", (x, y + 2 * RADIUS + 0.9)).refused(line)


@pytest.mark.parametrize("task", ["arm", "disarm", "destroy", "plant"])
def test_an_insignificant_model_cannot_interact(task):
    table, line = about_to(task, totem)
    assert "insignificant" in table.refused(line).lower()


def test_an_insignificant_model_can_destroy_evidence_in_the_shared_form():
    table, line = about_to("destroy shared", totem)
    assert table.allows(line)


@pytest.mark.parametrize(("model", "may"), [(minion, True), (totem, False)])
def test_an_insignificant_model_cannot_deliver_a_message(model, may):
    table = encounter("deliver-a-message", model(), figure("master", 1.9, kind="master"))
    assert table.allows(f"try A1 {DELIVER} done B1") == may


def measured(table, fact):
    return table.do("rest A1").player("Ann")[fact]


@pytest.mark.parametrize(
    ("strategy", "fact", "at"),
    [
        ("claim-jump", "at_claim", (18, 19)),
        ("reconnoiter", "nw", (9, 9)),
        ("turf-war", "across", (9, 9)),
        ("escape-and-survive", "escaped", (9, 9)),
    ],
)
def test_an_insignificant_model_does_not_count(strategy, fact, at):
    counts = [
        measured(encounter(strategy, [minion((3, 33)), model(at)], minion(FAR_OFF)), fact)
        for model in (minion, totem)
    ]
    assert counts == [1, 0]


def test_an_insignificant_model_counts_for_slaughter():
    table = encounter("slaughter", minion(), [totem(0.5), minion(FAR_OFF)]).attack("A1", "B1", "9 2", 13)
    assert table.player("Ann")["slain"] == 2


def test_evidence_is_planted_on_the_tables_own_terrain_once_for_each_piece():
    terrain = [RUIN, box(16, 2, 20, 4, "cover"), box(16, 24, 20, 26, "cover")]
    table = encounter("plant-evidence", minion((18, 12.7), actions=9), minion(FAR_OFF), terrain=terrain)

    def places():
        return {entry.order.target for entry in table.menu("A1") if entry.order.finder.rule.action == "plant"}

    assert places() == {"terrain-1", "terrain-2"}
    assert "not in range" in table.refused(f"try A1 {PLANT} done terrain-1")
    assert not table.put("A1", (18, 23.5)).allows(f"try A1 {PLANT} done terrain-3")
    table.put("A1", (18, 12.5)).do(f"try A1 {PLANT} done terrain-1", 'plant Ann "Piece 1" half')
    assert places() == {"terrain-2"}


def test_bots_plant_evidence_on_real_pieces_in_the_enemys_half():
    planted = 0
    for number in range(60):
        game = bot_game("malifaux-encounter", number)
        pieces = {piece.title: Polygon(piece.points) for piece in TERRAIN.of(game.state.things[0])}
        for args in (args for action, args in game.moves if action == "plant"):
            assert (pieces[args["feature"]].centroid.y < 18) == (args["me"] == 1)
            planted += 1
        if planted:
            break
    assert planted


# The Wagon


def test_the_wagon_has_a_fifty_millimetre_base_that_models_cannot_cross():
    table = encounter("supply-wagon slaughter", minion(), minion(FAR_OFF)).put("W1", (13, 18))
    assert table.miniature("W1")["base"] == pytest.approx(50 / 25.4, abs=0.001)
    assert (table.allows("walk A1 11.4/18"), table.allows("walk A1 11.5/18")) == (True, False)
    assert (table.allows("walk A1 16/18"), table.allows("walk A1 16/18 via=direct")) == (True, False)


@pytest.mark.parametrize(("card", "damage"), [(5, 0), (6, 1)])
def test_the_wagon_is_damaged_only_by_a_strike_that_reaches_its_hardness_of_three(card, damage):
    table, line = about_to("strike", minion)
    assert table.do(line).roll(card).player("Bob")["damage"] == damage


@pytest.mark.parametrize(("hits", "moves"), [(2, True), (3, False)])
def test_the_third_hit_destroys_the_wagon(hits, moves):
    table, line = about_to("strike", partial(minion, actions=3))
    for _ in range(hits):
        table.do(line).roll(13)
    start = table.put("A1", (3, 33)).at("W1")
    assert (table.do("next closing").at("W1") != start) == moves


def test_the_wagon_cannot_be_shot():
    table, line = about_to("strike", minion)
    assert "no melee weapon" in table.refused(f"{line} weapon=1")
    assert "not in range" in table.put("A1", beside(table, "W1", 1.1)).refused(line)
    assert not table.allows("try A1 1 roll W1")


def test_the_wagons_owner_places_it_wholly_in_their_zone():
    table = encounter_set_up("supply-wagon", "slaughter").deploy([minion((3, 33))], [minion((3, 3))])
    assert table.do("place W1 30/31.1").at("W1") == (30, 31.1)
    assert not table.allows("place W1 30/30.5")
    assert not table.allows("place W1 4/33")


@pytest.mark.parametrize(("model", "stops_at"), [((30, 28), 27), ((18, 28), 28 + 40 / 25.4)])
def test_the_wagon_moves_six_inches_at_the_centre_and_stops_at_a_model(model, stops_at):
    table = encounter("supply-wagon slaughter", minion(), minion(model)).put("W1", (18, 33))
    assert table.do("next closing").at("W1") == pytest.approx((18, stops_at), abs=0.05)


@pytest.mark.parametrize(("order", "first"), [("Ann Bob", "W1"), ("Bob Ann", "W2")])
def test_shared_wagons_move_in_the_order_of_play(order, first):
    table = encounter("supply-wagon supply-wagon", minion((3, 33)), minion((3, 3)))
    table.put("W1", (18, 22)).put("W2", (18, 14)).do(f"force order {order}", "next closing")
    assert table.at(first) == pytest.approx((18, 18), abs=0.05)


# The Treasure


def carrying(*friends, enemy=FAR_OFF, model=minion):
    """Return a table on which A1 has picked up the Treasure at the centre, and has two actions left."""
    table = encounter("treasure-hunt slaughter", [model((18, 18), actions=3), *friends], minion(enemy))
    return table.do(f"try A1 {PICK_UP} done T1", "pickup Ann")


def order_from_the_menu(table, number):
    live_game(table.game).give_order(
        next(one.order for one in table.menu("A1") if one.order.finder.rule.number == number)
    )
    return table


def test_the_treasure_slows_its_carrier_to_four_inches():
    table = carrying()
    assert (table.allows("walk A1 18/26"), table.allows("walk A1 18/26.1")) == (True, False)
    assert table.do("walk A1 18/26").at("T1") == (18, 26)


def test_the_treasure_can_be_dropped_for_one_action():
    table = order_from_the_menu(carrying(), DROP)
    assert (table.player("Ann")["carrier"], table.table["acting"]["ap"]) == (None, 1)
    assert table.do("walk A1 18/23").at("T1") == (18, 18)


def test_the_treasure_can_be_passed_to_a_model_in_base_contact():
    assert "not in range" in carrying(minion(0.5)).refused(f"try A1 {PASS} done A2")
    table = order_from_the_menu(carrying(minion(0.5)), PASS)
    assert (table.miniature("T1")["carrier"], table.player("Ann")["carrier"]) == ("A2", "Ann")
    assert not table.pass_to("B1").do("rest B1").allows("walk A2 19.7/26.1")


def test_the_treasure_falls_where_its_carrier_is_killed():
    table = carrying(minion((3, 33)), enemy=(24, 22)).do("walk A1 18/22", "rest").wound("A1", health=1)
    table.attack("B1", "A1", "9 2", 1)
    assert (table.at("T1"), table.miniature("T1")["carrier"], table.player("Ann")["carrier"]) == (
        (18, 22),
        None,
        None,
    )


@pytest.mark.parametrize("strategies", ["treasure-hunt slaughter", "treasure-hunt"])
@pytest.mark.parametrize("cause", ["its own side's shot", "hazardous terrain"])
def test_the_treasure_falls_though_no_enemy_killed_its_carrier(strategies, cause):
    ann, bog = [minion((18, 18), actions=3), minion((18, 26))], box(10, 12, 26, 16, "dangerous")
    table = encounter(strategies, ann, minion(FAR_OFF), terrain=[bog]).wound("A1", health=1)
    table.do(f"try A1 {PICK_UP} done T1", "pickup Ann")
    if cause == "hazardous terrain":
        table.do("walk A1 18/15")
    else:
        table.do("rest", "rest B1").put("B1", (20, 18)).attack("A2", "B1", 1, "10 2", 3)
    assert not table.miniature("A1")["standing"]
    assert (table.miniature("T1")["carrier"], table.player("Ann")["carrier"]) == (None, None)
    assert table.player("Ann")["slain"] == table.player("Bob")["slain"] == 0


@pytest.mark.parametrize(("strategies", "cost"), [("treasure-hunt slaughter", 1), ("treasure-hunt", 2)])
def test_picking_up_the_treasure_needs_base_contact_and_one_action_or_two_if_shared(strategies, cost):
    table, line = encounter(strategies, minion(), minion(FAR_OFF)), f"try A1 {PICK_UP} done T1"
    assert "not in range" in table.put("A1", beside(table, "T1", 0.3)).refused(line)
    assert table.put("A1", beside(table, "T1")).do(line).table["acting"]["ap"] == 2 - cost


def test_the_treasure_falls_if_its_carrier_charges():
    table = carrying(enemy=(23, 18)).do("charge A1 B1")
    assert (table.at("T1"), table.player("Ann")["carrier"], table.pending) == ((18, 18), None, "hit")


@pytest.mark.parametrize(("model", "state"), [(minion, "carried"), (totem, "loose")])
def test_the_treasure_of_an_insignificant_carrier_counts_as_loose(model, state):
    assert carrying(model=model).put("A1", (18, 33)).do("rest").player("Ann")["treasure"] == state


# Measuring with bases


@pytest.mark.parametrize(("base", "count"), [(30, 1), (50, 0)])
def test_completely_within_is_measured_to_the_far_side_of_the_base(base, count):
    """The Claim Marker's own base reaches 0.59" from the centre, so its 3" end at 3.59"."""
    assert (
        measured(encounter("claim-jump", minion((18, 20.9), base=base), minion(FAR_OFF)), "at_claim") == count
    )


@pytest.mark.parametrize(("y", "is_across"), [(17.3, True), (17.5, False)])
def test_a_master_is_across_only_with_all_of_its_base(y, is_across):
    table = encounter("distract", figure("master", (9, y), kind="master"), minion(FAR_OFF))
    assert measured(table, "master_across") == is_across


@pytest.mark.parametrize(
    ("at", "count"),
    [((17.9, 9), 1), ((18, 9), 0), ((18.1, 9), 0), ((15.4, 15.4), 1), ((15.6, 15.6), 0)],
    ids=["just over half", "half", "under half", "clear of the centre", "its edge within 3 of the centre"],
)
def test_a_quarter_counts_a_model_with_more_than_half_of_its_base_in_it(at, count):
    assert measured(encounter("reconnoiter", minion(at), minion(FAR_OFF)), "nw") == count
