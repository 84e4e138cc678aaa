"""Alkemy's actions, dice, wounds and engagement, each in a staged position with given dice."""

from fractions import Fraction
from functools import partial

import pytest

from tests.staged_table import HERE, box, figure, staged

fight = partial(staged, "alkemy")
troop = partial(figure, "troop")

CONTACT, FAR_OFF = 0.02, (40, 30)
HIT, MISS = "3 4", "3 3"


@pytest.mark.parametrize(
    ("like", "figures", "combat", "damage"),
    [
        ("troop", (2, 3, 10, 7), 3, [1, 2, 3]),
        ("alchemist", (3, 3, 10, 10), 3, [1, 3, 4]),
        ("hero", (4, 4, 11, 12), 5, [2, 3, 4]),
    ],
)
def test_the_stand_ins_have_the_figures_of_the_sheet(like, figures, combat, damage):
    one = fight(figure(like), troop(FAR_OFF)).miniature("A1")
    assert (one["actions"], one["reflexes"], one["defence"], one["health"]) == figures
    assert [(weapon["skill"], weapon["damage"]) for weapon in one["weapons"]] == [(combat, damage)]


def test_walking_four_inches_costs_one_action_point_and_running_ten_costs_two():
    table = fight(figure("hero"), troop(FAR_OFF))
    assert table.do("walk A1 14/18").table["acting"]["ap"] == 3
    assert not table.allows("dash A1 24.1/18")
    assert table.do("dash A1 24/18").table["acting"]["ap"] == 1
    assert (table.allows("dash A1 25/18"), table.allows("walk A1 28.1/18")) == (False, False)


def test_a_charge_of_six_inches_into_contact_costs_one_action_point_and_attacks_with_a_bonus_die():
    table = fight(troop(), troop(5.9)).do("charge A1 B1")
    assert (table.miniature("A1")["engaged"], table.table["acting"]["ap"]) == (["B1"], 1)
    assert table.roll("1 3 4", 1).miniature("B1")["health"] == 6
    assert table.attack("A1", "B1").dice_wanted == 2


def test_a_charge_makes_no_attack_beyond_six_inches():
    table = fight(troop(), troop(6.3))
    assert not table.allows("charge A1 B1") or table.do("charge A1 B1").pending is None


@pytest.mark.parametrize(("rolls", "health"), [([MISS], 10), ([HIT, 1], 9), ([HIT, 2], 7), ([HIT, 3], 6)])
def test_an_attack_that_reaches_the_defence_deals_low_middle_or_high_damage(rolls, health):
    table = fight(figure("alchemist"), figure("alchemist", CONTACT)).attack("A1", "B1", *rolls)
    assert (table.miniature("B1")["health"], table.pending, table.table["acting"]["ap"]) == (health, None, 2)


@pytest.mark.parametrize(
    ("health", "best_face", "ways_in_36"),
    [(7, 6, 21), (5, 6, 21), (4, 5, 17), (3, 5, 17), (2, 4, 7), (1, 4, 7)],
)
def test_the_first_unmarked_box_gives_the_colour_of_the_dice(health, best_face, ways_in_36):
    table = fight(troop(), troop(CONTACT)).wound("A1", health=health)
    assert table.chances().hit == Fraction(ways_in_36, 36)
    table.attack("A1", "B1")
    assert (table.allows(f"roll 1 {best_face}"), table.allows(f"roll 1 {best_face + 1}")) == (True, False)


def test_a_miniature_with_no_box_left_is_killed():
    table = fight(troop(), troop(CONTACT)).wound("B1", health=3).attack("A1", "B1", HIT, 3)
    assert (table.miniature("B1")["standing"], table.player("Ann")["vp"]) == (False, 1)


@pytest.mark.parametrize("line", ["walk A1 7/18", "dash A1 4/18", "try A1 1 roll B2"])
def test_only_base_contact_engages_and_stops_a_walk_a_run_or_a_shot(line):
    table = fight(figure("archer"), [troop(CONTACT), troop((10, 10))])
    assert "engaged" in table.refused(line)
    assert table.put("B1", 0.3).allows(line)


def test_a_miniature_leaves_freely_if_it_wins_an_opposed_roll_against_the_best_enemy():
    leaving = partial(fight, troop(), [troop(CONTACT), figure("hero", (10, 16.8))])
    won = leaving().do("retreat A1 7/20").roll("4 5 3 4")  # 9 + 3 against 7 + 4
    assert (won.pending, won.at("A1")) == (None, (7, 20))
    tied = leaving().do("retreat A1 7/20").roll("4 4 3 4")
    assert (tied.pending, tied.at("A1")) == ("hit", HERE)


def test_after_a_lost_roll_each_enemy_has_a_free_attack_and_the_move_goes_on():
    table = fight(troop(), [troop(CONTACT), troop((10, 16.8))]).do("retreat A1 7/20")
    table.roll("1 1 6 6", HIT, 2, HIT, 3)
    assert (table.miniature("A1")["health"], table.at("A1"), table.pending) == (2, (7, 20), None)


def test_a_miniature_that_is_killed_as_it_leaves_is_not_attacked_again():
    table = fight(troop(), [troop(CONTACT), troop((10, 16.8))]).wound("A1", health=1).do("retreat A1 7/20")
    assert (table.roll("1 1 6 6", HIT, 1).pending, table.player("Bob")["vp"]) == (None, 1)


def test_a_shot_needs_a_line_of_sight():
    table = fight(figure("archer"), troop(8), terrain=[box(14, 15, 15, 21, "blocks_sight")])
    assert "cannot see" in table.refused("try A1 1 roll B1")


@pytest.mark.parametrize(("dice", "pending"), [("4 4", None), ("3 4", "harm")])
def test_cover_cancels_a_shot_on_eight_or_more(dice, pending):
    table = fight(figure("archer"), troop((19, 18)), terrain=[box(17, 15, 18, 21, "cover")])
    assert table.chances().hit == Fraction(7, 12) * Fraction(21, 36)
    assert table.attack("A1", "B1", HIT, dice).pending == pending


def test_cover_is_no_help_in_melee():
    table = fight(troop(), troop(CONTACT), terrain=[box(10.6, 15, 14, 21, "cover")])
    assert table.attack("A1", "B1", HIT).pending == "harm"
