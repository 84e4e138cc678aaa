"""Malifaux's duels, damage, actions and terrain in both editions, in staged positions with given cards.

A duel's cards are typed with the attacker's first and the defender's last. Unless a test says otherwise,
both sides have 5 in every figure, a damage track of 2/3/4, and no cards in hand.
"""

from fractions import Fraction
from functools import partial

import pytest

from gm_assist.errors import RuleEvaluationError
from tests.staged_table import HERE, blade, box, figure, library_with, skirmish, staged

duel = partial(staged, "malifaux")
old_duel = partial(staged, "first-edition")
model = partial(figure, "6ss-gun")
either_edition = pytest.mark.parametrize("edition", ["malifaux", "first-edition"])

STRAIGHT, MISS = "9 2", "2 9"
"""Flips that win a duel by enough for a straight damage flip, and that lose it."""
FAR_OFF = (40, 30)


def damage(table, label="B1"):
    one = table.miniature(label)
    return one["full_health"] - one["health"]


def hand(table, name):
    return table.table["hands"][name]


@pytest.mark.parametrize(
    ("like", "figures", "melee", "shooting"),
    [
        ("4ss-gun", [5, 4, 4, 4], (4, 1, [1, 2, 4]), (5, 10, [1, 3, 4])),
        ("6ss-gun", [5, 5, 5, 6], (5, 1, [2, 3, 4]), (5, 10, [2, 3, 4])),
        ("8ss-gun", [5, 5, 5, 8], (6, 2, [2, 3, 5]), (6, 12, [2, 3, 4])),
        ("henchman-gun", [5, 5, 6, 9], (6, 2, [2, 3, 5]), (6, 10, [2, 3, 5])),
        ("master-gun", [5, 5, 6, 12], (6, 2, [2, 3, 5]), (6, 12, [2, 3, 5])),
        ("totem", [5, 4, 4, 4], (4, 1, [1, 2, 3]), None),
    ],
)
def test_the_stand_ins_have_the_typical_figures(like, figures, melee, shooting):
    one = duel(figure(like), model(FAR_OFF)).miniature("A1")
    weapons = {each["ranged"]: (each["skill"], each["range"], each["damage"]) for each in one["weapons"]}
    assert [one[key] for key in ("move", "defence", "will", "health")] == figures
    assert (weapons[False], weapons.get(True)) == (melee, shooting)


# Duels and damage


@pytest.mark.parametrize(
    ("flips", "defence", "hits"),
    [("7 7", 5, True), ("6 7", 5, False), ("7 7", 6, False), ("black 1", 4, True)],
)
def test_a_duel_is_card_and_stat_against_card_and_defence_and_the_attacker_wins_ties(flips, defence, hits):
    assert (duel(model(), model(0.5, defence=defence)).attack("A1", "B1", flips).pending == "harm") == hits


@pytest.mark.parametrize(
    ("flips", "cards", "dealt"),
    [
        ("1 1", "13 12 2", 2),
        ("2 1", "13 3", 2),
        ("6 1", "13 3", 2),
        ("7 1", "13", 4),
        ("11 1", "13", 4),
        ("12 1", "3 13", 4),
    ],
)
def test_the_margin_modifies_the_damage_flip(flips, cards, dealt):
    assert damage(duel(model(), model(0.5)).attack("A1", "B1", flips, cards)) == dealt


@pytest.mark.parametrize(
    ("card", "dealt"), [("black", 0), (1, 2), (5, 2), (6, 3), (10, 3), (11, 4), (13, 4), ("red", 5)]
)
def test_a_damage_card_is_weak_moderate_or_severe(card, dealt):
    assert damage(duel(model(), model(0.5)).attack("A1", "B1", STRAIGHT, card)) == dealt


@pytest.mark.parametrize(
    ("flips", "cards", "dealt"),
    [("2 1", "red 3", 5), ("12 1", "black 13", 0), ("12 1", "red black", 0), ("1 1", "3 red black", 0)],
)
def test_the_black_joker_must_be_taken_and_otherwise_the_red_may_be_even_on_a_minus(flips, cards, dealt):
    assert damage(duel(model(), model(0.5)).attack("A1", "B1", flips, cards)) == dealt


@pytest.mark.parametrize(("armour", "card", "dealt"), [(1, 13, 3), (2, 1, 1), (2, "black", 0)])
def test_armour_comes_off_damage_to_a_minimum_of_one(armour, card, dealt):
    assert damage(duel(model(), model(0.5, armour=armour)).attack("A1", "B1", STRAIGHT, card)) == dealt


def test_damage_adds_up_and_no_health_kills():
    table = duel(model(), model(0.5)).attack("A1", "B1", STRAIGHT, 6)
    assert (table.miniature("B1")["health"], table.player("Ann")["vp"]) == (3, 0)
    table.attack("A1", "B1", STRAIGHT, 6)
    assert (table.miniature("B1")["standing"], table.player("Ann")["vp"]) == (False, 1)
    assert table.miniature("A1")["engaged"] == []


# Hands and cheating

HANDS = {"Ann": [3, 13], "Bob": [4, 12]}


def choosers(table):
    """Keep every flip of the duel, and list who was asked."""
    asked = []
    while table.pending == "cheat duel":
        asked.append(table.chooser)
        table.do(f"cheat {table.chooser}")
    return asked


@pytest.mark.parametrize(
    ("flips", "asked"),
    [
        ("5 9", ["Ann", "Bob"]),
        ("9 5", ["Bob", "Ann"]),
        ("7 7", ["Bob", "Ann"]),
        ("black 7", ["Bob"]),
        ("7 black", ["Ann"]),
        ("red 7", ["Ann"]),
        ("7 red", ["Bob"]),
    ],
)
def test_the_lower_total_cheats_first_but_not_over_its_black_joker_or_against_a_flipped_red(flips, asked):
    assert choosers(duel(model(), model(0.5), hands=HANDS).attack("A1", "B1", flips)) == asked


def test_it_is_the_lower_total_and_not_the_lower_card_that_cheats_first():
    assert duel(model(), model(0.5, defence=8), hands=HANDS).attack("A1", "B1", "9 7").chooser == "Ann"


def test_each_side_cheats_once_with_a_card_that_leaves_its_hand():
    table = duel(model(), model(0.5), hands={"Ann": [10, 13], "Bob": [4, 12]}).attack("A1", "B1", "5 9")
    assert "no flip to cheat" in table.refused("cheat Bob 12")
    assert "not in the hand" in table.refused("cheat Ann 12")
    table.do("cheat Ann 10", "cheat Bob 12")
    assert table.pending is None
    assert (hand(table, "Ann")["cards"], sorted(hand(table, "Ann")["discards"])) == ([13], [5, 10])


def test_a_red_joker_from_the_hand_does_not_stop_the_other_side_from_cheating():
    table = duel(model(), model(0.5), hands={"Ann": [14], "Bob": [12]}).attack("A1", "B1", "5 9")
    assert table.do("cheat Ann red").chooser == "Bob"


def test_a_minus_flip_cannot_be_cheated():
    table = duel(model(), model(6), terrain=[box(13, 15, 14, 21, "concealing")], hands=HANDS)
    assert choosers(table.attack("A1", "B1", "5 6 9")) == ["Bob"]


@pytest.mark.parametrize(
    ("flips", "cards", "may"),
    [("9 2", "1", True), ("13 2", "1 1", True), ("7 2", "1 1", False), ("9 2", "black", False)],
)
def test_a_damage_flip_can_be_cheated_unless_it_is_a_minus_or_the_black_joker(flips, cards, may):
    table = (
        duel(model(), model(0.5), hands={"Ann": [13]}).attack("A1", "B1", flips).do("cheat Ann").roll(cards)
    )
    assert table.allows("cheat Ann 13") == may
    if may:
        assert damage(table.do("cheat Ann 13")) == 4


def test_only_cards_that_could_matter_are_offered():
    table = duel(model(), model(0.5), hands={"Ann": [2, 8, 9]}).attack("A1", "B1", "5 9")
    assert [words.split(":")[0] for words in table.options] == ["Keep the flip", "9"]


def test_a_card_that_is_in_the_hand_or_the_discards_cannot_be_flipped():
    table = duel(model(), model(0.5), hands={"Bob": [0]}).attack("A1", "B1")
    assert not table.allows("roll 5 black")
    table.roll("black 5").do("cheat Bob").attack("A1", "B1")
    assert (table.allows("roll black 5"), table.allows("roll 1 5")) == (False, True)


def test_each_turn_the_discards_are_shuffled_in_and_a_player_discards_any_cards_and_refills_to_six():
    table = duel(model(), model(0.5), hands={"Ann": [2, 3, 13]}).attack("A1", "B1", "black 9")
    table.do("rest", "rest B1", "next initiative", "order Ann Bob", "next")
    assert "not all in the hand" in table.refused("discard Ann 2 2")
    assert "takes 5 cards" in table.do("discard Ann 2 3").refused("refill Ann 1 1 1")
    table.do("refill Ann black 4 5 6 7", "refill Bob")
    assert (hand(table, "Ann")["cards"], hand(table, "Bob")["count"]) == ([0, 4, 5, 6, 7, 13], 6)
    assert table.pending is None


def test_a_deck_that_runs_out_is_shuffled_and_play_goes_on():
    table = duel(
        model(actions=9, weapons=[blade(range=1, attacks=6, damage=[0, 0, 0])]), model(0.5, health=99)
    )
    flips = 0
    for _ in range(9):
        table.attack("A1", "B1")
        while table.pending:
            flips += table.dice_wanted - (table.pending == "hit")
            table.do("roll")
    assert flips > 54 > len(hand(table, "Ann")["discards"])


# Actions


@pytest.mark.parametrize(
    ("edition", "like", "inches"),
    [("malifaux", "6ss", 10), ("malifaux", "master", 15), ("first-edition", "master", 10)],
)
def test_a_model_has_two_actions_and_a_third_edition_master_three(edition, like, inches):
    table = staged(edition, figure(like), model(FAR_OFF))
    assert (table.allows(f"walk A1 {10 + inches}/18"), table.allows(f"walk A1 {10.1 + inches}/18")) == (
        True,
        False,
    )


def test_an_attack_costs_one_action():
    table = duel(model(), model(0.5)).attack("A1", "B1", MISS).attack("A1", "B1", MISS)
    assert "has 0" in table.refused("try A1 1 roll B1")


@pytest.mark.parametrize(("place", "pending"), [(5.9, "hit"), (6.1, None)])
def test_a_charge_is_one_action_that_moves_and_then_attacks_if_it_is_in_reach(place, pending):
    table = duel(model(), model(place)).do("charge A1 B1")
    assert (table.pending, table.table["acting"]["ap"]) == (pending, 1)
    assert table.at("A1") == pytest.approx((15, 18), abs=0.02)


def test_a_model_charges_once_in_an_activation():
    assert "only once" in duel(model(), model(9)).do("charge A1 B1").refused("charge A1 B1")


@either_edition
def test_a_charge_is_straight(edition):
    table = staged(edition, model(), model(4), terrain=[box(12, 17, 12.5, 19, "blocks_move")])
    assert "no straight way" in table.refused("charge A1 B1")


def test_concentrating_gives_a_plus_to_one_duel_and_its_damage():
    table = duel(model(actions=3), model(0.5, health=9)).do("focus A1")
    assert "only once" in table.refused("focus A1")
    assert damage(table.attack("A1", "B1", "1 9 2", "1 13")) == 4
    assert table.attack("A1", "B1").dice_wanted == 2


def test_a_plus_and_a_minus_cancel():
    table = duel(model(), model(6), terrain=[box(13, 15, 14, 21, "concealing")]).do("focus A1")
    assert table.attack("A1", "B1").dice_wanted == 2


def test_no_flip_has_more_than_three_extra_cards():
    table = duel(model(), model(0.5)).do("focus A1").attack("A1", "B1").do("alter dice=3")
    assert table.dice_wanted == 1 + 3 + 1


def test_a_marker_is_dropped_over_four_inches_from_friendly_ones():
    table = duel(model(actions=9), model(FAR_OFF)).do("try A1 2 done", "walk A1 15.1/18")
    assert 'within 4"' in table.refused("try A1 2 done")  # markers are 1.18" across
    assert table.do("walk A1 15.3/18").allows("try A1 2 done")


# Engagement


def test_a_model_is_engaged_within_an_enemys_melee_range_and_not_its_own():
    table = duel(figure("8ss"), model(1.5))
    assert (table.miniature("A1")["engaged"], table.miniature("B1")["engaged"]) == ([], ["A1"])
    assert table.allows("walk A1 6/18")
    assert table.put("B1", 2.1).miniature("B1")["engaged"] == []


def test_a_model_is_not_engaged_by_an_enemy_that_cannot_see_it():
    table = duel(model(), figure("8ss", 1.5), terrain=[box(11, 15, 11.5, 21, "blocks_sight")])
    assert table.miniature("A1")["engaged"] == []


@either_edition
@pytest.mark.parametrize("line", ["try A1 1 roll B2", "try A1 2 done", "charge A1 B2", "walk A1 6/18"])
def test_being_engaged_forbids_shooting_interacting_charging_and_walking_out(edition, line):
    table = staged(edition, model(), [model(0.9), model((10, 13))])
    assert "engaged" in table.refused(line)
    assert table.put("B1", 1.1).allows(line)


def test_a_model_can_walk_into_an_engagement():
    assert duel(model(), model(4)).do("walk A1 13.5/18").miniature("A1")["engaged"] == ["B1"]


@pytest.mark.parametrize(
    ("flips", "walked"),
    [([MISS], 5), ([STRAIGHT, 1], 3), ([STRAIGHT, 6], 1), ([STRAIGHT, 11], 0), ([STRAIGHT, "black"], 5)],
)
def test_a_hit_on_a_model_that_disengages_shortens_its_move_and_does_no_damage(flips, walked):
    table = duel(model(), model(0.5)).do("retreat A1 5/18").roll(*flips)
    assert table.at("A1") == pytest.approx((10 - walked, 18), abs=0.02)
    assert (damage(table, "A1"), table.pending, table.table["acting"]["ap"]) == (0, None, 1)


def test_only_one_engager_attacks_a_model_that_disengages_with_a_plus_for_each_other():
    table = duel(model(), [model(0.5), model((10.8, 16.6))]).do("retreat A1 5/18").roll(STRAIGHT, "1 6")
    assert (table.pending, table.at("A1")) == (None, pytest.approx((9, 18), abs=0.02))


def test_a_model_cannot_interact_after_it_disengages():
    table = duel(model(), model(0.5)).do("retreat A1 5/18").roll(MISS)
    assert "cannot both Disengage and Interact" in table.refused("try A1 2 done")
    assert table.allows("try A1 1 roll B1")


def test_a_shot_into_an_engagement_has_a_minus():
    table = duel([model(), model((17, 19.5))], model((17, 18)))
    assert table.attack("A1", "B1", "13 2 9").pending is None


# The table


@pytest.mark.parametrize(("south", "is_seen"), [(18.3, True), (19, False)])
def test_any_clear_line_between_two_bases_gives_sight(south, is_seen):
    table = duel(model(), model(8), terrain=[box(14, 15, 15, south, "blocks_sight")])
    assert table.allows("try A1 1 roll B1") == is_seen


@pytest.mark.parametrize(("size", "target_size", "is_seen"), [(1, 2, True), (2, 2, False), (2, 3, True)])
def test_a_model_blocks_sight_if_it_is_as_tall_as_both_ends(size, target_size, is_seen):
    table = duel([model(), model(3, size=size, base=50)], model(8, size=target_size))
    assert table.allows("try A1 1 roll B1") == is_seen


@pytest.mark.parametrize(
    ("west", "east", "is_seen"),
    [(8, 13, True), (17, 22, True), (13, 16, False)],
    ids=["out", "in", "through"],
)
def test_dense_terrain_can_be_seen_into_and_out_of_but_not_through(west, east, is_seen):
    table = duel(model(), model(8), terrain=[box(west, 14, east, 22, "blocks_sight")])
    assert table.allows("try A1 1 roll B1") == is_seen


LOW_WALL = box(17, 15, 18, 21, "cover")


def test_cover_gives_a_point_of_defence_and_a_minus_damage_flip_against_a_shot():
    behind_it = partial(duel, model(), model((19, 18)), terrain=[LOW_WALL])
    assert behind_it().attack("A1", "B1", "7 7").pending is None
    assert damage(behind_it().attack("A1", "B1", STRAIGHT, "13 1")) == 2
    assert behind_it().put("B1", (21, 18)).attack("A1", "B1", "7 7").pending == "harm"


def test_cover_and_concealment_are_no_help_in_melee():
    table = duel(model(), model(0.9), terrain=[box(10.8, 15, 11.3, 21, "cover", "concealing")])
    assert table.chances() == duel(model(), model(0.9)).chances()


def test_severe_terrain_halves_speed():
    table = duel(model(), model(FAR_OFF), terrain=[box(5, 0, 30, 36, "difficult")])
    assert (table.allows("walk A1 15/18"), table.allows("walk A1 15.1/18")) == (True, False)


def test_hazardous_terrain_deals_one_damage_which_can_kill():
    table = duel(model(actions=3, health=2), model(FAR_OFF), terrain=[box(12, 0, 30, 36, "dangerous")])
    assert damage(table.do("walk A1 11/18"), "A1") == 0
    assert damage(table.do("walk A1 14/18"), "A1") == 1
    assert not table.do("walk A1 16/18").miniature("A1")["standing"]
    assert table.player("Bob")["vp"] == 0


# The first edition


def test_first_edition_red_damage_is_severe_and_another_flip_that_cannot_be_cheated():
    table = old_duel(model(), model(0.5, health=12), hands={"Ann": [13]}).attack("A1", "B1", STRAIGHT)
    table.do("cheat Ann").roll("red").do("cheat Ann").roll(6)
    assert (damage(table), table.pending) == (4 + 3, None)


def test_a_first_edition_charge_takes_two_actions_goes_six_inches_and_has_plus_damage():
    table = old_duel(model(), model(6.9)).do("charge A1 B1")
    assert (table.table["acting"]["ap"], table.at("A1")) == (0, pytest.approx((16, 18), abs=0.02))
    assert damage(table.roll(STRAIGHT, "1 13")) == 4
    assert "takes 2 AP" in old_duel(model(), model(6)).do("walk A1 11/18").refused("charge A1 B1")


@pytest.mark.parametrize(("flips", "end"), [(MISS, (5, 18)), ("7 7", HERE)])
def test_a_first_edition_hit_on_a_model_that_leaves_stops_it_harmlessly(flips, end):
    table = old_duel(model(), model(0.5)).do("retreat A1 5/18").roll(flips)
    assert (table.at("A1"), damage(table, "A1"), table.pending) == (end, 0, None)


@pytest.mark.parametrize(("die", "victim"), [(1, "A2"), (2, "B1")])
def test_a_first_edition_shot_into_melee_has_a_random_target_with_more_defence(die, victim):
    into_melee = partial(old_duel, [model(), model((17, 19.5))], model((17, 18)))
    assert into_melee().attack("A1", "B1", die, "7 7").pending is None
    assert damage(into_melee().attack("A1", "B1", die, STRAIGHT, 6), victim) == 3


@pytest.mark.parametrize(("traits", "dealt"), [(["cover"], 3), (["cover", "blocks_move"], 2)])
def test_first_edition_cover_is_a_minus_to_hit_and_hard_cover_adds_armour(traits, dealt):
    table = old_duel(model(), model((19, 18)), terrain=[box(17, 15, 18, 21, *traits)])
    assert damage(table.attack("A1", "B1", "13 9 2", 6)) == dealt


def test_first_edition_cover_reaches_one_inch():
    assert old_duel(model(), model((19.7, 18)), terrain=[LOW_WALL]).chances().hit == Fraction(521, 972)


def test_the_first_edition_has_no_concentrate():
    assert "focus" in old_duel(model(), model(FAR_OFF)).refused("focus A1")


def test_a_model_engaged_from_beyond_its_own_reach_is_offered_a_step_in_and_a_strike():
    table = duel(model(), figure("8ss-gun", 1.8))
    (attack,) = (entry.order for entry in table.menu("A1") if entry.order.finder.rule.spec.attack)
    assert attack.can_be_finished(table.things)
    assert [leg.manoeuvre for leg in attack.approach(table.things).legs] == ["walk"]


@pytest.mark.parametrize(
    ("without", "complaint"),
    [("[0, 0]", "more of the card 0 than a deck has"), (str([*range(1, 13)] * 4), "can spare at most")],
)
def test_a_deck_that_cannot_be_made_is_refused_with_the_cause(without, complaint):
    library = library_with(skirmish("malifaux", fighting={"cards": {"without": without}}))
    table = duel(model(), model(0.5), library=library)
    with pytest.raises(RuleEvaluationError, match=complaint):
        table.attack("A1", "B1", STRAIGHT)
