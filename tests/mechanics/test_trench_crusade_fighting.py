"""Trench Crusade's moves, rolls, injuries and keywords, each in a staged position with given dice."""

from fractions import Fraction
from functools import partial
from math import dist

import pytest

from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_after_spending
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from tests.staged_table import HERE, blade, box, figure, gun, staged

fight = partial(staged, "trench-crusade")
trooper = partial(figure, "trooper")

HIT, MISS, CRITICAL = "3 4", "3 3", "6 6"
NOTHING_MUCH, DOWN, OUT = "1 1", "3 4", "4 5"
SUCCESS = {-2: Fraction(25, 144), -1: Fraction(23, 72), 0: Fraction(7, 12), 1: Fraction(29, 36)}
"""The chance of a Success Roll with so many DICE."""
FAR_OFF = (40, 30)


def condition(table, label="B1"):
    one = table.miniature(label)
    return ("down" if one["knocked_down"] else "up", one["wound_markers"]) if one["standing"] else "out"


def gap(table, label, other):
    bases = table.miniature(label)["base"] + table.miniature(other)["base"]
    return dist(table.at(label), table.at(other)) - bases / 2


def with_b1_down(*bobs_others, **keys):
    """A2 has shot B1 Down, and it is Ann's go again. A1 is 6" from B1, and B1 has not activated."""
    bob = [trooper(6, **keys), trooper(FAR_OFF), *bobs_others]
    table = fight([trooper(), trooper((17, 10))], bob)
    return table.attack("A2", "B1", HIT, DOWN).do("rest", "rest B2")


# Rolls


@pytest.mark.parametrize(
    ("skill", "dice", "hits"),
    [(0, "3 3", False), (0, "3 4", True), (1, "1 3 4", True), (-1, "6 3 3", False), (-2, "6 6 3 4", True)],
)
def test_a_success_roll_totals_the_best_two_dice_or_with_a_penalty_the_worst(skill, dice, hits):
    table = fight(trooper(weapons=[gun(skill=skill)]), trooper(6)).attack("A1", "B1", dice)
    assert (table.pending == "harm") == hits


@pytest.mark.parametrize(
    ("armour", "dice", "result"),
    [
        (1, "1 1", ("up", 0)),
        (0, "1 1", ("up", 1)),
        (0, "3 3", ("up", 1)),
        (0, "3 4", ("down", 1)),
        (0, "4 4", ("down", 1)),
        (0, "4 5", "out"),
        (1, "4 5", ("down", 1)),
        (5, "6 6", "out"),  # no more than 3 comes off
        (5, "5 6", ("down", 1)),
    ],
)
def test_an_injury_roll_less_armour_is_read_from_the_table(armour, dice, result):
    table = fight(trooper(), trooper(6, armour=armour)).attack("A1", "B1", HIT, dice)
    assert condition(table) == result
    assert table.player("Ann")["vp"] == (result == "out")


@pytest.mark.parametrize(
    ("keys", "to_hit", "dice"),
    [
        ({}, "5 6", 2),
        ({}, CRITICAL, 3),
        ({"keywords": ["CRITICAL"]}, "5 6", 2),
        ({"keywords": ["CRITICAL"]}, CRITICAL, 4),
        ({"injury_dice": 1}, CRITICAL, 4),
    ],
)
def test_a_critical_hit_adds_an_injury_die_or_two_with_a_critical_weapon(keys, to_hit, dice):
    assert fight(trooper(weapons=[gun(**keys)]), trooper(6)).attack("A1", "B1", to_hit).dice_wanted == dice


# Blood Markers and Down


def test_an_enemy_spends_blood_markers_to_take_dice_off_a_success_roll():
    table = fight(trooper(), trooper(6)).wound("A1", wound_markers=3).attack("A1", "B1")
    assert table.chooser == "Bob"
    assert "No markers can be spent" in table.refused("spend Ann 0")
    assert "not enough markers" in table.refused("spend Bob 4")
    table.do("spend Bob 2").roll("6 6 3 3")
    assert (table.pending, condition(table, "A1")) == (None, ("up", 1))


def test_only_the_attacker_spends_blood_markers_to_add_injury_dice():
    table = fight(trooper(), trooper(6), trooper(FAR_OFF)).wound("B1", wound_markers=2)
    assert table.attack("A1", "B1", HIT).chooser == "Ann"
    assert not table.allows("spend Cy 1")
    assert condition(table.do("spend Ann 2").roll("1 1 4 5")) == "out"


def test_a_miniature_has_at_most_six_blood_markers():
    table = fight(trooper(), trooper(6)).wound("B1", wound_markers=6).attack("A1", "B1", HIT)
    assert condition(table.do("spend Ann 0").roll(NOTHING_MUCH)) == ("up", 6)


@pytest.mark.parametrize(
    ("is_down", "markers", "allowed"),
    [(False, 5, False), (False, 6, True), (True, 2, False), (True, 3, True)],
)
def test_a_bloodbath_costs_six_markers_or_three_if_down_and_totals_three_dice(is_down, markers, allowed):
    table = with_b1_down() if is_down else fight(trooper(), trooper(6))
    table.wound("B1", wound_markers=markers).attack("A1", "B1", HIT)
    assert table.allows("spend Ann 0 third=yes") == allowed
    if allowed:
        assert condition(table.do("spend Ann 0 third=yes"))[1] == 0
        assert condition(table.roll("3 3 3")) == "out"


def test_going_down_again_gives_two_blood_markers():
    table = with_b1_down().attack("A1", "B1", HIT).do("spend Ann 0").roll(DOWN)
    assert condition(table) == ("down", 3)


@pytest.mark.parametrize(("place", "dice"), [(0.5, 3), (6, 2)])
def test_only_melee_has_an_extra_injury_die_against_a_miniature_that_is_down(place, dice):
    assert with_b1_down().put("B1", place).attack("A1", "B1", HIT).do("spend Ann 0").dice_wanted == dice


def test_a_miniature_stands_up_for_free_with_half_its_movement_for_that_activation_only():
    table = with_b1_down().put("B1", (20, 18)).do("rest A1")
    assert not table.allows("walk B1 23.1/18")
    table.do("walk B1 23/18")
    assert condition(table) == ("up", 1)
    assert (table.allows("dash B1 26.1/18"), table.allows("dash B1 26/18")) == (False, True)
    table.do("rest", "next initiative", "order Bob Ann", "next")
    assert table.allows("walk B1 29/18")


def test_a_miniature_that_stands_up_has_its_charge_die_halved_too():
    table = with_b1_down().put("B1", (20, 18)).put("A2", (30, 2)).do("rest A1")
    assert table.do("charge B1 A1").roll("4").at("B1") == pytest.approx((15, 18), abs=0.02)


def test_a_miniature_that_is_down_still_holds_an_enemy_in_melee_and_attacks_with_a_penalty():
    table = with_b1_down().put("B1", 0.5)
    assert "must Retreat" in table.refused("walk A1 5/18")
    table.do("retreat A1 5/18", "spend Ann 0").roll("6 3 3")
    assert (table.pending, table.at("A1")) == (None, (5, 18))


# Moving


def test_a_miniature_has_one_move_of_up_to_its_movement():
    table = fight(trooper(), trooper(FAR_OFF))
    assert not table.allows("walk A1 16.1/18")
    assert "only once" in table.do("walk A1 11/18").refused("walk A1 12/18")


@pytest.mark.parametrize(("dice", "passes"), [(HIT, True), (MISS, False)])
def test_a_dash_is_a_risky_roll_whose_failure_ends_the_activation(dice, passes):
    table = fight(trooper(), trooper((30, 18))).do("dash A1 16/18").roll(dice)
    assert table.at("A1") == ((16, 18) if passes else HERE)
    assert table.allows("walk A1 13/17") == table.allows("try A1 1 roll B1") == passes
    assert not table.allows("dash A1 13/17")


def test_a_move_may_cross_a_friend_but_not_end_on_one_or_off_the_table():
    table = fight([trooper((3, 18)), trooper((5, 18))], trooper(FAR_OFF))
    assert "overlap" in table.refused("walk A1 5.9/18")
    assert "on the table" in table.refused("walk A1 0.4/18")
    assert table.do("walk A1 9/18").at("A1") == (9, 18)


def test_a_base_stays_on_the_table_all_the_way():
    table = fight(trooper((1, 18)), trooper(FAR_OFF))
    assert (table.allows("walk A1 1/20 via=0.6/19"), table.allows("walk A1 1/20 via=0.1/19")) == (True, False)


def test_only_a_charge_comes_within_an_inch_of_an_enemy():
    table = fight(trooper(), trooper(4))
    assert "Only a charge" in table.refused("walk A1 13.1/18")
    assert table.do("walk A1 12.9/18").miniature("A1")["engaged"] == []


def test_a_move_cannot_pass_within_an_inch_of_an_enemy():
    table = fight(trooper(), trooper((13, 19.5)))
    assert (table.allows("walk A1 16/18 via=direct"), table.allows("walk A1 16/18")) == (False, False)
    assert table.put("B1", (13, 20.1)).allows("walk A1 16/18 via=direct")


def test_a_miniature_in_melee_moves_only_within_an_inch_of_its_enemy():
    table = fight(trooper(), trooper(0.5))
    assert table.allows("walk A1 10.2/19")
    assert "must Retreat" in table.refused("walk A1 9/18")
    assert not table.allows("walk A1 10.2/19 via=8/18")


@pytest.mark.parametrize(("die", "arrives"), [(2, False), (3, True)])
def test_a_charge_goes_movement_and_a_die_and_succeeds_within_an_inch(die, arrives):
    table = fight(trooper(), trooper(9.8)).do("charge A1 B1").roll(die)
    assert table.at("A1") == pytest.approx((16 + die, 18), abs=0.02)
    assert (table.miniature("A1")["engaged"], table.pending) == (["B1"] * arrives, None)
    assert table.allows("try A1 1 roll B1 weapon=2") == arrives


def test_a_charge_that_cannot_arrive_may_still_be_made():
    table = fight(trooper(weapons=[blade(keywords=["HEAVY"])]), trooper(11)).do("charge A1 B1")
    assert table.at("A1") == pytest.approx((16, 18), abs=0.02)


@pytest.mark.parametrize(("die", "engaged"), [(1, []), (3, ["B1"])])
def test_a_charge_goes_round_a_wall_by_the_shorter_side(die, engaged):
    table = fight(trooper(), trooper((16, 18)), terrain=[box(12.5, 15, 13.5, 23, "blocks_move")])
    table.do("charge A1 B1").roll(die)
    assert (table.miniature("A1")["engaged"], table.at("A1")[1] < 18) == (engaged, True)


def test_a_charge_stops_at_contact():
    assert 0 <= gap(fight(trooper(), trooper(3)).do("charge A1 B1").roll(6), "A1", "B1") < 0.1


def test_a_charge_goes_at_most_twelve_inches():
    table = fight(trooper(move=10), trooper((22.9, 18)), terrain=[box(12, 0, 16, 36, "difficult")])
    assert table.do("charge A1 B1").roll(6).at("A1") == pytest.approx((18, 18), abs=0.06)


def test_a_charge_needs_a_visible_enemy_within_twelve_inches_and_is_not_made_from_melee():
    assert fight(trooper(), trooper(11.9)).allows("charge A1 B1")
    assert 'within 12"' in fight(trooper(), trooper(12.1)).refused("charge A1 B1")
    hidden = fight(trooper(), trooper(6), terrain=[box(13, 17, 14, 19, "blocks_sight")])
    assert "cannot see" in hidden.refused("charge A1 B1")
    assert "engaged" in fight(trooper(), [trooper(0.5), trooper((10, 12))]).refused("charge A1 B2")


def test_a_charge_keeps_an_inch_from_other_enemies_on_its_way():
    in_a_gateway = [box(14, 0, 15, 16, "blocks_move"), box(14, 20, 15, 36, "blocks_move")]
    table = fight(trooper(), [trooper(9), trooper((14.5, 18.1))], terrain=in_a_gateway)
    assert not table.allows("charge A1 B1")
    assert table.put("B2", FAR_OFF).allows("charge A1 B1")


@pytest.mark.parametrize(
    ("first", "barred"),
    [
        (["walk A1 11/18"], "charge A1 B1"),
        (["charge A1 B1", "roll 1"], "walk A1 15/18"),
        (["charge A1 B1", "roll 6"], "retreat A1 15/18"),
        (["try A1 1 roll B1", "roll 1 2"], "charge A1 B1"),
        (["try A1 1 roll B1", "roll 1 2"], "try A1 1 roll B1"),
        (["charge A1 B1", "roll 1"], "try A1 1 roll B1 weapon=1"),
        (["charge A1 B1", "roll 6", "try A1 1 roll B1", "roll 1 2"], "try A1 1 roll B1"),
    ],
)
def test_some_actions_rule_out_others(first, barred):
    message = fight(trooper(), trooper(9)).do(*first).refused(barred)
    assert "cannot both" in message or "only once" in message


def test_a_miniature_can_move_shoot_and_dash_in_any_order():
    table = fight(trooper(), trooper((22, 18))).attack("A1", "B1", MISS).do("dash A1 10/12").roll(HIT)
    assert table.do("walk A1 10/6").at("A1") == (10, 6)


def test_each_enemy_in_melee_attacks_once_before_a_retreat():
    two_blades = [blade(), blade(name="Other")]
    table = fight(trooper(), [trooper(0.5, weapons=two_blades), trooper((10, 16.5))]).do("retreat A1 5/20")
    assert (table.roll(MISS).pending, table.at("A1")) == ("hit", HERE)
    assert (table.roll(MISS).pending, table.at("A1")) == (None, (5, 20))
    assert table.miniature("B1")["engaged"] == []


@pytest.mark.parametrize(("injury", "gets_away"), [(NOTHING_MUCH, True), (DOWN, False), (OUT, False)])
def test_a_retreat_is_stopped_only_by_going_down_or_out(injury, gets_away):
    table = fight(trooper(), trooper(0.5)).do("retreat A1 5/18").roll(HIT, injury)
    assert table.at("A1") == ((5, 18) if gets_away else HERE)
    assert (table.table["acting"]["ap"] > 0) == gets_away
    assert table.player("Bob")["vp"] == (injury == OUT)


def test_a_retreat_ends_over_an_inch_from_all_enemies():
    table = fight(trooper(), [trooper(0.5), trooper((4, 18))])
    assert "clear of every enemy" in table.refused("retreat A1 9.8/18")
    assert "clear of every enemy" in table.refused("retreat A1 5.5/18")
    assert table.allows("retreat A1 7/18")


# Attacks


def test_a_shot_needs_range_and_sight_and_is_not_made_from_melee():
    assert fight(trooper(), trooper(23.9)).allows("try A1 1 roll B1")
    assert "not in range" in fight(trooper(), trooper(24.1)).refused("try A1 1 roll B1")
    hidden = fight(trooper(), trooper(6), terrain=[box(13, 17, 14, 19, "blocks_sight")])
    assert "cannot see" in hidden.refused("try A1 1 roll B1")
    assert "engaged" in fight(trooper(), [trooper(0.5), trooper((10, 12))]).refused("try A1 1 roll B2")


def test_a_miniature_blocks_no_sight():
    assert fight(trooper(), [trooper(8), figure("brute", 4)]).allows("try A1 1 roll B1")


def test_a_fight_needs_a_melee_weapon_and_an_enemy_within_an_inch():
    assert fight(trooper(), trooper(0.99)).allows("try A1 1 roll B1 weapon=2")
    assert not fight(trooper(), trooper(1.01)).allows("try A1 1 roll B1 weapon=2")
    assert not fight(trooper(weapons=[gun()]), trooper(0.5)).allows("try A1 1 roll B1")


@pytest.mark.parametrize(
    ("target", "wall", "dice"),
    [
        (22.9, None, 0),
        (23.1, None, -1),  # beyond half range
        (20, (19, 17, 19.5, 19), -1),
        (20, (17, 17, 17.5, 19), 0),  # it does not touch the wall
        (20, (20.5, 17, 21, 19), 0),  # the wall is behind it
        (30, (29, 17, 29.5, 19), -2),
    ],
)
def test_cover_and_long_range_each_take_a_die_off_a_shot(target, wall, dice):
    table = fight(trooper(), trooper((target, 18)), terrain=[box(*wall, "cover")] if wall else [])
    assert table.chances().hit == SUCCESS[dice]
    assert table.attack("A1", "B1").dice_wanted == 2 - dice


def test_cover_takes_a_die_off_a_fight_too():
    table = fight(trooper(), trooper(0.8), terrain=[box(11, 17, 11.25, 19, "cover")])
    assert table.chances().hit == SUCCESS[-1]


@pytest.mark.parametrize(("die", "victim"), [(3, "A2"), (4, "B1")])
def test_half_of_the_shots_into_a_friends_melee_go_to_the_friend(die, victim):
    table = fight([trooper(), trooper((17, 19.5))], trooper((17, 18)))
    assert table.chances().hit == SUCCESS[0] / 2
    assert condition(table.attack("A1", "B1", die, HIT, OUT), victim) == "out"
    assert table.player("Ann")["vp"] == (victim == "B1")


def test_a_shot_that_strays_to_a_friend_out_of_sight_is_wasted():
    wall = box(15, 19, 16, 22, "blocks_sight")
    table = fight([trooper(), trooper((17, 19.5))], trooper((17, 18)), terrain=[wall])
    assert table.attack("A1", "B1", 1).pending is None


def test_a_shot_into_a_melee_of_other_sides_does_not_stray():
    assert fight(trooper(), trooper((17, 18)), trooper((17, 19.5))).attack("A1", "B1").pending == "hit"


def test_a_second_melee_weapon_gives_an_extra_attack_with_a_penalty():
    table = fight(trooper(weapons=[blade(), blade(name="Other")]), trooper(0.5)).attack("A1", "B1", MISS)
    assert table.roll("6 3 3").pending is None
    assert fight(trooper(), trooper(0.5)).attack("A1", "B1", MISS).pending is None


# Keywords


@pytest.mark.parametrize(("own", "place", "dice"), [([], 0.5, -1), (["FEAR"], 0.5, 0), ([], 6, 0)])
def test_fear_takes_a_die_off_melee_unless_both_have_it(own, place, dice):
    assert fight(trooper(keywords=own), trooper(place, keywords=["FEAR"])).chances().hit == SUCCESS[dice]


def test_tough_turns_only_the_first_out_of_action_into_down():
    table = fight(trooper(weapons=[gun(attacks=2)]), trooper(6, keywords=["TOUGH"]))
    assert table.chances().kill == 0
    assert condition(table.attack("A1", "B1", HIT, OUT)) == ("down", 1)
    assert condition(table.roll(HIT).do("spend Ann 0").roll(OUT)) == "out"


def test_an_assault_weapon_can_shoot_and_then_charge_and_fight():
    table = fight(trooper(weapons=[gun(keywords=["ASSAULT"]), blade()]), trooper(6)).attack("A1", "B1", MISS)
    assert table.do("charge A1 B1").roll(1).attack("A1", "B1").pending == "hit"


@pytest.mark.parametrize("is_strong", [False, True])
def test_a_heavy_weapon_does_not_shoot_with_any_move_unless_its_bearer_is_strong(is_strong):
    heavy = trooper(weapons=[gun(keywords=["HEAVY"])], keywords=["STRONG"] * is_strong)
    assert fight(heavy, trooper(9)).do("walk A1 11/18").allows("try A1 1 roll B1") == is_strong
    table = fight(heavy, trooper(9)).attack("A1", "B1", MISS)
    assert table.allows("walk A1 11/18") == table.allows("dash A1 11/18") == is_strong


@pytest.mark.parametrize(("keywords", "pending"), [([], None), (["STRONG"], "charge die")])
def test_a_heavy_weapon_takes_away_the_charge_die_unless_its_bearer_is_strong(keywords, pending):
    table = fight(trooper(weapons=[blade(keywords=["HEAVY"])], keywords=keywords), trooper(6.5))
    assert table.do("charge A1 B1").pending == pending
    assert table.at("A1") == pytest.approx(HERE if pending else (16, 18), abs=0.02)


@pytest.mark.parametrize("reloads", [False, True])
def test_an_automatic_weapon_shoots_several_times_and_reload_then_ends_the_activation(reloads):
    table = fight(trooper(weapons=[gun(attacks=3, keywords=["RELOAD"] * reloads)]), trooper(6))
    assert table.attack("A1", "B1", MISS, MISS).pending == "hit"
    assert table.roll(MISS).pending is None
    assert table.allows("walk A1 9/18") != reloads


def test_the_shots_of_an_automatic_weapon_stop_when_the_target_is_out():
    assert fight(trooper(weapons=[gun(attacks=3)]), trooper(6)).attack("A1", "B1", HIT, OUT).pending is None


# Terrain


def test_difficult_ground_counts_double():
    table = fight(trooper(), trooper(FAR_OFF), terrain=[box(12, 0, 13, 36, "difficult")])
    assert (table.allows("walk A1 15/18"), table.allows("walk A1 15.1/18")) == (True, False)


WIRE = box(12, 0, 20, 36, "dangerous")


def test_entering_dangerous_ground_is_a_risky_roll_whose_failure_adds_an_injury_roll():
    entering = partial(fight, trooper(), trooper((25, 18)), terrain=[WIRE])
    assert entering().do("walk A1 11.9/18").pending is None
    assert entering().do("walk A1 14/18").roll(HIT).allows("try A1 1 roll B1")
    failed = entering().do("walk A1 14/18").roll(MISS, NOTHING_MUCH)
    assert (condition(failed, "A1"), failed.allows("try A1 1 roll B1")) == (("up", 1), False)


def test_a_death_in_dangerous_ground_scores_for_nobody():
    table = fight(trooper(), trooper(FAR_OFF), terrain=[WIRE]).do("walk A1 14/18").roll(MISS, OUT)
    assert (condition(table, "A1"), table.player("Ann")["vp"], table.player("Bob")["vp"]) == ("out", 0, 0)


@pytest.mark.parametrize(
    "line", ["walk A1 17/18", "dash A1 17/18", "try A1 1 roll B1", "charge A1 B1", "rest A1"]
)
def test_a_miniature_that_is_activated_in_dangerous_ground_rolls_before_anything_else(line):
    table = fight(trooper((14, 18)), trooper((25, 18)), terrain=[WIRE]).do(line)
    assert table.pending == "risky"
    assert (table.roll(MISS, NOTHING_MUCH).pending, table.at("A1")) == (None, (14, 18))


def test_a_retreat_that_dangerous_ground_has_prevented_gives_the_enemy_no_attack():
    table = fight(trooper((14, 18)), trooper(0.5), terrain=[WIRE]).do("retreat A1 10/18")
    assert (table.roll(MISS, NOTHING_MUCH).pending, table.at("A1")) == (None, (14, 18))


def test_one_move_rolls_for_dangerous_ground_once():
    table = fight(trooper((14, 18)), trooper(FAR_OFF), terrain=[WIRE]).do("walk A1 17/18").roll(HIT)
    assert (table.pending, table.at("A1")) == (None, (17, 18))


def test_a_charge_through_dangerous_ground_rolls_for_it():
    table = fight(trooper(), trooper(6), terrain=[WIRE]).do("charge A1 B1").roll(3)
    assert table.pending == "risky"


@pytest.mark.parametrize(("keywords", "can_be_killed"), [([], True), (["TOUGH"], False)])
def test_the_chances_of_spending_markers_allow_for_tough(keywords, can_be_killed):
    table = (
        fight(trooper(), trooper(6, keywords=keywords)).wound("B1", wound_markers=2).attack("A1", "B1", HIT)
    )
    chance = chance_after_spending(table.rules.kit, table.things, next_step(table.things), 2, third=False)
    assert (chance > 0) == can_be_killed


def test_the_phase_cannot_be_left_in_the_middle_of_an_attack():
    table = fight(trooper(), trooper(6)).attack("A1", "B1", HIT)
    assert "A roll or a choice is still to be made" in table.refused("next")
    assert condition(table.roll(OUT)) == "out"
