"""Each rule that Alliance & Betrayal asks of the table changes play: its ground, Morale, cards and deeds.

Ann has spades, Bob hearts and Cy diamonds, so each plays a card of that suit as its coup.
"""

from functools import partial
from math import dist

import pytest
from shapely import Point, Polygon

from gm_assist.autoplay.orders import walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.mechanics.miniatures.fighting.dice_pool import chance_of_success
from gm_assist.mechanics.miniatures.fighting.steps import next_step
from gm_assist.mechanics.miniatures.store import FORCE
from gm_assist.scenario.field_store import GAME
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import live_game
from tests.scripted_game import ScriptedGame
from tests.staged_scenarios import alliance, alliance_set_up, bot_game
from tests.staged_table import NAMES, blade, box, figure, gun

trooper = partial(figure, "trooper")
HIT, MISS, NOTHING_MUCH, DOWN, OUT = "3 4", "3 3", "1 1", "3 4", "4 5"
CY, FAR_OFF = trooper((44, 44)), (44, 4)
JOINT = {"Ann": "Bob", "Bob": "Ann"}


# The ground


@pytest.mark.parametrize("layout", range(6))
def test_the_ground_is_decimated_ruins_with_nothing_impassable_within_six_inches_of_the_centre(layout):
    pieces = alliance_set_up().do(f"deploy {layout}").table["terrain"]
    shapes = [Polygon(piece["points"]) for piece in pieces]
    ruins = [shape for piece, shape in zip(pieces, shapes, strict=True) if "house" in piece["name"]]
    names = [piece["name"] for piece in pieces]
    assert (len(ruins), names.count("Corner ruin"), names.count("Landmark")) == (6, 2, 2)
    assert [sum(piece[trait] for piece in pieces) for trait in ("dangerous", "difficult")] == [2, 2]
    for piece, shape in zip(pieces, shapes, strict=True):
        assert not piece["blocks_move"] or shape.distance(Point(24, 24)) > 6
        assert min(shape.distance(other) for other in shapes if other is not shape) >= 3 - 1e-6
    assert all(min(ruin.distance(other) for other in ruins if other is not ruin) <= 9 for ruin in ruins)


def test_a_miniature_has_one_move_and_a_second_is_a_dash_that_can_fail():
    def moved_twice(dice):
        table = alliance(trooper(), trooper(FAR_OFF), CY).do("walk A1 16/18")
        assert not table.allows("walk A1 22/18")
        return table.do("dash A1 22/18").roll(dice).at("A1")

    assert (moved_twice(HIT), moved_twice(MISS)) == ((22, 18), (16, 18))


@pytest.mark.parametrize(
    ("allies", "may"), [(JOINT, True), ({"Ann": "Bob"}, False), ({"Bob": "Ann"}, False), ({}, False)]
)
def test_only_joint_allies_may_come_within_an_inch_and_that_is_not_melee(allies, may):
    table = alliance(trooper(), trooper(4), CY, allies=allies)
    assert table.allows("walk A1 13.8/18") == may
    if may:
        assert table.do("walk A1 13.8/18").miniature("A1")["engaged"] == []
        assert not table.allows("dash A1 14.5/18")  # their bases still do not overlap


def test_a_warband_cannot_attack_the_one_that_it_named():
    assert not alliance(trooper(), trooper(4), CY, allies={"Ann": "Bob"}).allows("try A1 1 roll B1")
    assert alliance(trooper(), trooper(4), CY, allies={"Bob": "Ann"}).allows("try A1 1 roll B1")


def test_a_joint_ally_does_not_spend_blood_markers():
    table = alliance(trooper(), trooper(FAR_OFF), CY, allies=JOINT).wound("A1", wound_markers=1)
    assert table.do("dash A1 12/18").chooser == "Cy"


# Lucky rolls


@pytest.mark.parametrize(
    ("skill", "rolls", "drawn"),
    [
        (0, ["1 1"], 1),
        (0, ["6 6", "1 2 2"], 1),
        (0, ["1 2"], 0),
        (0, [HIT, "6 6"], 0),
        (1, ["1 1 2"], 0),
        (-1, ["1 1 6"], 1),
    ],
)
def test_a_two_or_a_twelve_on_the_kept_dice_of_a_success_roll_draws_a_card(skill, rolls, drawn):
    table = alliance(trooper(weapons=[gun(skill=skill)]), trooper(6), CY)
    before = table.player("Ann")["hand_count"]
    assert table.attack("A1", "B1", *rolls).player("Ann")["hand_count"] == before + drawn


def test_a_twelve_on_a_dash_draws_a_card():
    table = alliance(trooper(), trooper(6), CY)
    before = table.player("Ann")["hand_count"]
    assert table.do("dash A1 5/18").roll("6 6").player("Ann")["hand_count"] == before + 1


# Morale


def after_losses(size, *injuries, leader=None, **more):
    """Return the Morale phase, after Ann has shot Bob's first miniatures with these Injury Rolls."""
    ann = [trooper((10, 4 + 3 * place)) for place in range(len(injuries))]
    bob = [trooper((16, 4 + 3 * place), keywords=["LEADER"] * (place == leader)) for place in range(size)]
    table = alliance(ann, bob, CY, **more)
    for number, injury in enumerate(injuries, 1):
        table.attack(f"A{number}", f"B{number}", HIT, injury).do("rest")
        if number < len(injuries):
            table.do(f"rest B{size + 1 - number}").pass_to("A1")
    return table.do("next morale")


@pytest.mark.parametrize(
    ("size", "injuries", "is_due"),
    [
        (2, [OUT], True),
        (2, [DOWN], True),
        (2, [NOTHING_MUCH], False),
        (3, [OUT], False),
        (4, [OUT, DOWN], True),
        (5, [OUT, DOWN], False),
    ],
)
def test_morale_is_checked_with_half_or_more_down_or_out_of_action(size, injuries, is_due):
    table = after_losses(size, *injuries)
    assert (table.allows("test Bob 1"), table.allows("test Ann 1")) == (is_due, False)


@pytest.mark.parametrize(
    ("leader", "injury", "percent"), [(1, OUT, 81), (None, OUT, 58), (0, OUT, 58), (0, DOWN, 58)]
)
def test_morale_has_an_extra_die_while_a_leader_stands(leader, injury, percent):
    table = after_losses(2, injury, leader=leader).do("test Bob 1")
    assert round(100 * chance_of_success(table.rules.kit, table.dice_wanted - 2)) == percent
    assert table.roll("1 3 4" if percent == 81 else "1 3").do("next").player("Bob")["shaken"] == (
        percent == 58
    )


def to_the_next_activation(table):
    return table.do("next initiative", "order Bob Ann Cy", "next activation")


@pytest.mark.parametrize(("check", "is_shaken"), [(MISS, True), (HIT, False)])
def test_every_success_roll_of_a_shaken_warband_is_risky(check, is_shaken):
    table = to_the_next_activation(after_losses(2, OUT).do("test Bob 1").roll(check))
    assert table.attack("B2", "A1", MISS).allows("walk B2 18/7") != is_shaken


@pytest.mark.parametrize(("second", "flees"), [(MISS, True), (HIT, False)])
def test_a_shaken_warband_recovers_or_flees_at_its_next_check(second, flees):
    table = to_the_next_activation(after_losses(2, OUT).do("test Bob 1").roll(MISS))
    table.do("next morale", "test Bob 1").roll(second).do("next")
    assert (table.player("Bob")["out"], table.miniature("B2")["standing"]) == (flees, not flees)
    assert flees or not table.player("Bob")["shaken"]


def test_bots_check_morale_only_for_real_losses_and_earn_deeds_only_in_fights():
    checks, deeds = [], []

    def watch(game):
        things, (action, args) = game.state.things, game.moves[-1]
        if action == "test":
            force = [things[one] for one in FORCE.of(things[args["me"]])]
            lost = sum(one["down"] or one["prone"] for one in force)
            checks.append(2 * lost >= len(force) or things[args["me"]]["shaken"])
        elif action == "deed":
            deeds.append(game.moves[-2][0] == "resolve")

    for number in range(3):
        bot_game("alliance-and-betrayal", number, watch)
    assert set(checks) == set(deeds) == {True}


# The Betrayal faces that are played on a roll


def offers(table, name):
    """Return the cards that the app offers a player on the pending roll, by the names of their faces."""
    found = orders_of(table.game.book).reactions.offers_on_a_roll(table.game, next_step(table.things), {})
    return {one.face.name: one.card for own in found for one in own if one.card.seat == NAMES.index(name) + 1}


def play(table, name, face):
    card = offers(table, name)[face]
    table.game.play(card.command, *card.then)
    return table.apply_results()


def attacking(place, *rolls, **cards):
    return alliance(trooper(), trooper(place), CY, cards=cards).attack("A1", "B1", *rolls)


def test_counter_has_the_target_of_a_melee_attack_strike_instead():
    table = play(attacking(0.5, Bob="2H"), "Bob", "Counter").roll(HIT, OUT)
    assert [table.miniature(label)["standing"] for label in ("A1", "B1")] == [False, True]
    assert table.do("next initiative").player("Bob")["vp"] == 1
    assert play(attacking(0.5, Bob="2H"), "Bob", "Counter").roll(MISS).pending is None
    assert not offers(attacking(6, Bob="2H"), "Bob")


def test_misdirection_turns_a_shot_on_another_target_with_its_own_modifiers():
    def shooting(cy, terrain=()):
        table = alliance(
            [trooper(), trooper((10, 20))], trooper(6), trooper(cy), cards={"Bob": "2S"}, terrain=terrain
        )
        return table.attack("A1", "B1")

    table = play(shooting((10, 3)), "Bob", "Misdirection").roll("6 3 4", OUT)  # at long range
    assert [table.miniature(label)["standing"] for label in ("A2", "B1", "C1")] == [True, True, False]
    assert not offers(shooting((44, 44)), "Bob")
    assert not offers(shooting((10, 3), [box(8, 10, 12, 11, "blocks_sight")]), "Bob")
    assert not offers(attacking(0.5, Bob="2S"), "Bob")


def before_a_coup_de_grace(markers, injury=DOWN, **keys):
    ann, bob = [trooper(), trooper((17, 10))], [trooper(6, **keys), trooper(FAR_OFF)]
    table = alliance(ann, bob, CY, cards={"Ann": "4S"}).attack("A2", "B1", HIT, injury)
    return (
        table.do("rest", "rest B2", "rest C1")
        .put("B1", 0.5)
        .wound("B1", wound_markers=markers)
        .attack("A1", "B1")
    )


def test_coup_de_grace_removes_a_model_that_is_down_with_three_blood_markers_with_no_roll():
    table = play(before_a_coup_de_grace(3), "Ann", "Coup de Grâce")
    assert (table.miniature("B1")["standing"], table.pending) == (False, None)
    assert "kill" in [action for action, _ in table.game.moves_made()]
    assert not offers(before_a_coup_de_grace(2), "Ann")
    assert not offers(before_a_coup_de_grace(3, NOTHING_MUCH), "Ann")


def test_tough_still_saves_a_model_from_coup_de_grace():
    assert play(before_a_coup_de_grace(3, keywords=["TOUGH"]), "Ann", "Coup de Grâce").miniature("B1")[
        "standing"
    ]


def test_bad_luck_takes_a_die_off_a_success_roll():
    assert play(attacking(6, Bob="5S"), "Bob", "Bad Luck").roll("6 3 3").pending is None
    dashing = alliance(trooper(), trooper(6), CY, cards={"Cy": "5S"}).do("dash A1 5/18")
    assert play(dashing, "Cy", "Bad Luck").roll("6 3 3").at("A1") == (10, 18)
    assert not offers(attacking(6, HIT, Bob="5S"), "Bob")


def test_bad_luck_can_be_played_on_an_attack_between_two_other_warbands():
    assert play(attacking(6, Cy="5S"), "Cy", "Bad Luck").roll("6 3 3").pending is None


@pytest.mark.parametrize(
    ("card", "face", "dice"), [("JS", "Sure Thing", "1 1 1 3 4"), ("JH", "Good Luck", "1 3 4")]
)
def test_sure_thing_and_good_luck_add_dice_to_a_success_roll(card, face, dice):
    assert play(attacking(6, Ann=card), "Ann", face).roll(dice).pending == "harm"
    assert not offers(attacking(6, HIT, Ann=card), "Ann")


def test_good_luck_adds_a_die_to_a_morale_check():
    table = play(after_losses(2, OUT, cards={"Bob": "JS"}).do("test Bob 1"), "Bob", "Good Luck")
    assert not table.roll("1 3 4").do("next").player("Bob")["shaken"]


def test_malediction_adds_two_injury_dice():
    table = play(attacking(6, HIT, Ann="7H"), "Ann", "Malediction").roll("1 1 4 5")
    assert not table.miniature("B1")["standing"]
    assert not offers(attacking(6, Ann="7H"), "Ann")


def test_flee_fails_a_morale_check_with_no_roll():
    table = play(after_losses(2, OUT, cards={"Ann": "QS"}).do("test Bob 1"), "Ann", "Flee!")
    assert (table.pending, table.do("next").player("Bob")["shaken"]) == (None, True)
    assert not offers(attacking(6, Bob="QH"), "Bob")


def test_hold_on_has_a_failed_morale_check_rolled_again():
    table = after_losses(2, OUT, cards={"Cy": "QS"}, allies={"Cy": "Bob"}).do("test Bob 1").roll(MISS)
    assert not table.allows("test Bob 1")
    assert not table.do("play Cy QS Bob", "test Bob 1").roll(HIT).do("next").player("Bob")["shaken"]


# The faces that are played on a loss


def play_for_a_loss(table, face):
    """Have Bob play a card for the miniature that A1 has just killed."""
    found = orders_of(table.game.book).reactions.offers_after_a_loss(table.game, 2, table.id_of("A1"), {})
    card = next(one.card for one in found if one.face.name == face)
    table.game.play(card.command, *card.then)
    return table


def test_revenge_adds_two_dice_against_the_killer_until_the_turn_ends():
    table = alliance(
        [trooper(), trooper((10, 20))],
        [trooper(6), trooper((17, 21)), trooper(FAR_OFF)],
        CY,
        cards={"Bob": "4S"},
    )
    usual = table.chances("B2", "A1").hit
    play_for_a_loss(table.attack("A1", "B1", HIT, OUT), "Revenge").do("rest")
    assert table.chances("B2", "A2").hit == usual
    table.attack("B2", "A1", "1 1 3 4", NOTHING_MUCH)
    assert to_the_next_activation(table).chances("B2", "A1").hit == usual


@pytest.mark.parametrize("is_played", [False, True])
def test_inglorious_keeps_the_killer_from_a_deed(is_played):
    table = alliance(
        trooper(weapons=[blade(), blade(name="Other")]),
        [trooper(0.5), trooper((10, 16.5)), trooper(FAR_OFF)],
        CY,
        cards={"Bob": "KS"},
    )
    table.attack("A1", "B1", HIT, OUT)
    if is_played:
        play_for_a_loss(table, "Inglorious")
    table.do("rest", "retreat B2 10/12").roll(HIT, OUT)
    assert deeds(table) == ([] if is_played else ["lord-of-war"])


# The faces that are played on an order


def ordered(table, order, face):
    """Give an order as a person does, with one card played on it or none. Return the faces on offer."""
    seat_at_the_start(table.game, {}, alone=True)
    live = live_game(table.game)
    live.give_order(order)
    shown = {
        one.face.name: one.card
        for one in (live.cursor.shown_cards.finders if live.cursor.shown_cards else ())
    }
    if shown:
        live.play_card(shown[face] if face else None)
    return list(shown)


def walking(table, to):
    return walk_to(orders_of(table.game.book).plain_walk, table.things, table.id_of("A1"), to)


def charging(table):
    return next(
        entry.order
        for entry in table.menu("A1")
        if [leg.manoeuvre for leg in entry.order.approach(table.things).legs] == ["charge"]
    )


@pytest.mark.parametrize(("card", "face"), [("3S", "Tripwires"), ("5H", "Saboteur")])
def test_tripwires_and_saboteur_halve_a_move(card, face):
    for played, inches in ((face, 3), (None, 6)):
        table = alliance(trooper(), trooper(FAR_OFF), CY, cards={"Bob": card})
        assert ordered(table, walking(table, (16, 18)), played) == [face]
        assert dist(table.at("A1"), (10, 18)) == pytest.approx(inches, abs=0.05)


def test_tripwires_halve_a_charge_with_its_die():
    table = alliance(trooper(weapons=[blade()]), trooper(7.5), CY, cards={"Bob": "3S"})
    ordered(table, charging(table), "Tripwires")
    die = next(args["results"][0] for action, args in table.game.moves_made() if action == "roll")
    assert table.at("A1") == pytest.approx((10 + (6 + die) / 2, 18), abs=0.05)


def test_oh_no_you_dont_cancels_a_retreat_with_its_free_attacks_and_ends_the_activation():
    table = alliance(trooper(), trooper(0.5), CY, cards={"Bob": "6H"})
    ordered(table, walking(table, (5, 18)), "Oh No You Don't")
    assert (table.at("A1"), table.view()["active"]) == ((10, 18), "Bob")
    assert "roll" not in [action for action, _ in table.game.moves_made()]
    free = alliance(trooper(), trooper(3), CY, cards={"Bob": "6H"})
    assert ordered(free, walking(free, (5, 18)), None) == []


def test_hesitation_cancels_a_charge_and_ends_the_activation():
    for played, engaged, active in (("Hesitation", False, "Bob"), (None, True, "Ann")):
        table = alliance(trooper(weapons=[blade()]), trooper(4), CY, cards={"Bob": "7H"})
        assert ordered(table, charging(table), played) == ["Hesitation"]
        assert (table.at("A1") != (10, 18), table.view()["active"]) == (engaged, active)
    walker = alliance(trooper(), trooper(4), CY, cards={"Bob": "7H"})
    assert ordered(walker, walking(walker, (5, 18)), None) == []


# The faces that change alliances and points


@pytest.mark.parametrize(
    "line", ["play Ann 8S", "play Ann 9S Cy", "play Ann 10S"], ids=["Double-Cross", "Triple-Cross", "Con"]
)
def test_a_card_that_ends_a_joint_alliance_puts_the_allies_in_melee(line):
    table = alliance(trooper(), trooper(0.5), CY, cards={"Ann": line.split()[2]}, allies=JOINT).do(
        "vp Bob 1 gift"
    )
    assert (table.miniature("A1")["engaged"], table.allows("try A1 1 roll B1")) == ([], False)
    assert (table.do(line).miniature("A1")["engaged"], table.allows("try A1 1 roll B1")) == (["B1"], True)


def test_power_play_turns_an_alliance_and_so_who_may_be_attacked():
    def may_shoot(*playing):
        table = alliance(
            trooper(),
            trooper(6),
            trooper((10, 12)),
            cards={"Cy": "3D"},
            allies={"Ann": "Bob"},
            announcing=playing,
        )
        return [table.allows(f"try A1 1 roll {target}") for target in ("B1", "C1")]

    assert (may_shoot(), may_shoot("play Cy 3D Ann")) == ([False, True], [True, False])


@pytest.mark.parametrize(
    ("card", "vp"), [("8H", 1), ("9H", 1), ("10H", 2)], ids=["Bribe", "Bribe-9", "Large Bribe"]
)
def test_a_bribe_gives_points_in_the_middle_of_a_fight(card, vp):
    table = attacking(6, HIT, Ann=card).do(f"play Ann {card} Cy")
    assert (table.player("Cy")["vp"], table.pending) == (vp, "harm")


@pytest.mark.parametrize(("playing", "vp"), [([], [1, 1]), (["play Ann KS"], [2, 0])])
def test_greedy_bastard_takes_a_joint_alliances_points(playing, vp):
    table = alliance(trooper(), trooper(4), CY, cards={"Ann": "KS"}, allies=JOINT).do(
        "next end-of-turn", *playing, "next"
    )
    assert [table.player(name)["vp"] for name in ("Ann", "Bob")] == vp


# Glorious Deeds


def deeds(table):
    return [args["deed"] for action, args in table.game.moves_made() if action == "deed"]


@pytest.mark.parametrize(("allies", "done"), [({"Bob": "Ann"}, ["backstabber"]), ({"Bob": "Cy"}, [])])
def test_backstabber_is_a_kill_of_a_model_whose_warband_is_allied_to_yours(allies, done):
    assert deeds(alliance(trooper(), trooper(6), CY, allies=allies).attack("A1", "B1", HIT, OUT)) == done


@pytest.mark.parametrize(
    ("begins", "ends", "done"), [(24, 24, ["capture"]), (24, 26, []), (26, 24, []), (25, 25, [])]
)
def test_capture_is_one_model_on_the_centre_as_a_turn_begins_and_as_it_ends(begins, ends, done):
    table = alliance(trooper((begins, 24)), trooper(FAR_OFF), CY)
    table.do(*(["rest A1"] if begins == ends else [f"walk A1 {ends}/24", "rest"]), "rest B1", "rest C1")
    assert deeds(table) == done


@pytest.mark.parametrize(("same_turn", "done"), [(True, ["lord-of-war"]), (False, [])])
def test_lord_of_war_is_two_melee_kills_by_one_model_in_a_turn(same_turn, done):
    bob = [trooper(0.5), trooper((10, 16.5)), *(trooper((44, 4 + 2 * place)) for place in range(3))]
    table = alliance(trooper(), bob, CY).attack("A1", "B1", HIT, OUT).do("rest")
    if not same_turn:
        to_the_next_activation(table)
    assert deeds(table.do("retreat B2 10/12").roll(HIT, OUT)) == done


@pytest.mark.parametrize(("wall", "die", "done"), [(True, 6, ["no-escape"]), (False, 6, []), (True, 1, [])])
def test_no_escape_is_a_charge_that_reaches_an_enemy_unseen_as_the_activation_began(wall, die, done):
    table = alliance(trooper(), trooper((20, 18)), CY, terrain=[box(11, 17, 12, 19, "blocks_sight")] * wall)
    assert deeds(table.do("dash A1 10/14").roll(HIT).do("charge A1 B1").roll(die)) == done


def test_reaper_is_three_kills_by_one_model():
    bob = [trooper((16, 10 + 2 * place)) for place in range(7)]
    table, so_far = alliance(trooper(), bob, CY), []
    for number in (1, 2, 3):
        so_far.append(deeds(table.pass_to("A1").attack("A1", f"B{number}", HIT, OUT)))
        to_the_next_activation(table.do("rest")).do("rest B7")
    assert so_far == [[], [], ["reaper"]]


@pytest.mark.parametrize(
    ("keywords", "x", "has_cover", "done"),
    [
        (["ELITE"], 30, True, ["sniper"]),
        ([], 30, True, []),
        (["ELITE"], 20, True, []),
        (["ELITE"], 30, False, []),
    ],
)
def test_sniper_is_a_shot_that_kills_an_elite_at_long_range_and_in_cover(keywords, x, has_cover, done):
    table = alliance(
        trooper(),
        trooper((x, 18), keywords=keywords),
        CY,
        terrain=[box(x - 1, 17, x - 0.5, 19, "cover")] * has_cover,
    )
    table.attack("A1", "B1")
    assert deeds(table.roll(" ".join("5" * table.dice_wanted), OUT)) == done


@pytest.mark.parametrize(("second", "done"), [((16.6, 19.3), ["suicidal-bravery"]), ((17, 22), [])])
def test_suicidal_bravery_is_a_charge_that_reaches_two_models(second, done):
    table = alliance(trooper(), [trooper((17, 18)), trooper(second)], CY)
    assert deeds(table.do("charge A1 B1").roll(6)) == done


def test_trickster_is_a_kill_with_an_attack_that_a_card_affected():
    assert deeds(play(attacking(6, Ann="JH"), "Ann", "Good Luck").roll("1 3 4", OUT)) == ["trickster"]
    assert deeds(attacking(6, HIT, OUT, Ann="JH")) == []


def test_a_deed_goes_only_to_the_first_who_does_it():
    table = alliance(
        trooper(), [trooper(6), trooper((17, 21))], trooper((17, 26)), allies={"Bob": "Ann", "Cy": "Bob"}
    )
    table.attack("A1", "B1", HIT, OUT).do("rest").attack("B2", "C1", HIT, OUT)
    assert (deeds(table), table.pending, table.things[GAME]["active"]) == (["backstabber"], None, 2)


def test_a_result_lists_valuable_lives_and_the_deed_that_needs_height_as_left_out(gm):
    report = gm("simulate", "alliance-and-betrayal", "--games=1", "--jobs=1", "--bot=random").out
    assert "Valuable Lives" in " ".join(report.split())
    assert "Death From Above" in " ".join(report.split())


def test_the_terrain_is_laid_before_a_person_chooses_a_zone():
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen")
    table.do("suits Ann=S Bob=H Cy=D", "next deployment")
    assert not table.view()["table"]["terrain"]
    live_game(table.game).step()
    assert table.view()["table"]["terrain"]
    assert not any(table.game.state.things[seat]["zone"] for seat in (1, 2, 3))
