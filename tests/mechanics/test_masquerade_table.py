"""Each rule that The Masquerade asks of the table changes play. Ann is the Host."""

from collections import Counter
from fractions import Fraction

import pytest

from tests.staged_scenarios import begin, masquerade, masquerade_set_up
from tests.staged_table import box, figure

GUESS, DROP, REMOVE = 2, 3, 4
"""The numbers of the scenario's orders."""
HOST, CY = figure("8ss", (18, 18)), figure("6ss", (30, 3))


def guest(at, **keys):
    return figure("6ss", at, **keys)


def figures_of(table, label):
    one = table.miniature(label)
    return one["health"], one["defence"], one["weapons"][0]["skill"], one["weapons"][0]["damage"]


ROWS = {4: (4, 4, 4, [1, 2, 4]), 6: (6, 5, 5, [2, 3, 4]), 8: (8, 5, 6, [2, 3, 5])}
"""Health, Df, melee stat and damage, by cost."""


def test_the_host_has_the_figures_of_eight_soulstones_and_a_guest_those_of_six():
    table = masquerade_set_up().do("deploy")
    assert [figures_of(table, label) for label in ("A1", "B1", "C1")] == [ROWS[8], ROWS[6], ROWS[6]]


def test_a_hired_model_has_the_figures_of_its_cost():
    table = masquerade_set_up(3, "hire Ann Butler enforcer 6", "hire Bob Maid minion 4").do("deploy")
    assert [figures_of(table, label) for label in ("A1", "B1", "C1")] == [ROWS[6], ROWS[4], ROWS[6]]


def test_the_host_holds_six_cards_and_a_guest_four():
    table = begin(masquerade_set_up().do("deploy")).do("refill Ann", "refill Bob", "refill Cy")
    assert [hand["count"] for hand in table.table["hands"].values()] == [6, 4, 4]


@pytest.mark.parametrize(("cheating", "hits"), [("cheat Ann 13", True), ("cheat Ann", False)])
def test_a_hand_is_used_to_cheat_a_flip(cheating, hits):
    table = masquerade(HOST, guest(0.5), CY, hands={"Ann": [13]}).attack("A1", "B1", "3 9").do(cheating)
    assert (table.pending == "harm") == hits


@pytest.mark.parametrize(
    ("players", "refused", "allowed"),
    [(3, "black", "3"), (3, "1 1", "1 2"), (4, "1", "2"), (3, "2 2 2 2", "2 2 2")],
)
def test_the_costume_cards_are_out_of_the_hosts_deck_in_every_turn(players, refused, allowed):
    def hand(cards, size):
        return " ".join([*cards.split(), "8", "9", "10", "11", "12"][:size])

    table = begin(masquerade_set_up(players).do("deploy"))
    for _ in range(2):
        assert "does not hold" in table.refused(f"refill Ann {hand(refused, 6)}")
        assert table.do(f"refill Ann {hand(allowed, 6)}").allows(f"refill Bob {hand(refused, 4)}")
        begin(table.holding())


def test_the_host_flips_better_than_a_guest():
    table = masquerade(guest((18, 18)), guest(0.5), CY)
    whole = Counter({0: 1, 14: 1} | dict.fromkeys(range(1, 14), 4))
    hosts = whole - Counter([0, 1, 1, 1, 2])
    wins = sum(hosts[own] * whole[theirs] for own in hosts for theirs in whole if own >= theirs)
    assert table.chances("A1", "B1").hit == Fraction(wins, 49 * 54) > table.chances("B1", "A1").hit


def guess(table, costume):
    """Return the command by which the Host tries Guess Who on Bob, from the menu of orders."""
    entry = next(
        one
        for one in table.menu("A1")
        if one.order.finder.rule.number == GUESS and one.order.target == table.id_of("B1")
    )
    way = [order.args["costume"] for _, order in entry.variants].index(costume) + 1
    return f"try A1 {GUESS} roll B1 way={way}"


@pytest.mark.parametrize(("will", "is_revealed"), [(5, True), (6, False)])
def test_guess_who_is_a_duel_of_stat_five_against_willpower(will, is_revealed):
    table = masquerade(HOST, guest(4, will=will, defence=9), CY)
    assert table.do(guess(table, "neverborn")).roll("7 7").player("Bob")["revealed"] == is_revealed


def test_a_guest_is_the_target_of_guess_who_once_in_an_activation():
    table = masquerade(HOST, guest(4), guest((18, 14)))
    table.do(guess(table, "neverborn")).roll("3 9")
    assert [table.allows(f"try A1 {GUESS} roll {label}") for label in ("B1", "C1")] == [False, True]


def test_guess_who_needs_six_inches_and_a_line_of_sight():
    line = f"try A1 {GUESS} roll B1"
    assert masquerade(HOST, guest(5.9), CY).allows(line)
    assert "not in range" in masquerade(HOST, guest(6.1), CY).refused(line)
    assert "cannot see" in masquerade(
        HOST, guest(4), CY, terrain=[box(20, 15, 21, 21, "blocks_sight")]
    ).refused(line)


@pytest.mark.parametrize(
    ("costume", "flips", "before", "after"),
    [
        ("neverborn", "9 3", 4, 6),
        ("neverborn", "9 3", 7, 8),
        ("outcast", "9 3", 4, 4),
        ("neverborn", "3 9", 4, 4),
    ],
)
def test_a_right_guess_heals_two_up_to_the_starting_health(costume, flips, before, after):
    table = masquerade(HOST, guest(4), CY).wound("A1", health=before)
    assert table.do(guess(table, costume)).roll(flips).miniature("A1")["health"] == after


def test_in_the_end_phase_guess_who_ignores_range_and_sight():
    table = masquerade(HOST, guest(4), CY, terrain=[box(24, 10, 25, 26, "blocks_sight", "concealing")])
    line = guess(table, "neverborn")
    assert not table.put("B1", (33, 18)).wound("A1", health=4).allows(line)
    table.do("next end-phase", line).roll("7 7")
    assert (table.player("Bob")["revealed"], table.miniature("A1")["health"]) == (True, 6)


def test_only_the_host_can_begin_guess_who():
    table = masquerade(HOST, guest((25, 18)), guest((28, 18))).pass_to("B1")
    assert not table.allows(f"try B1 {GUESS} roll C1")


def test_an_engaged_model_cannot_drop_a_scheme_marker():
    table = masquerade(HOST, guest(0.9), CY)
    assert "engaged" in table.refused(f"try A1 {DROP} done centre")
    assert table.put("B1", 1.1).do(f"try A1 {DROP} done centre", "rest").player("Ann")["markers"] == 1


def test_an_engaged_model_cannot_remove_a_scheme_marker():
    table = masquerade(HOST, guest((25, 18)), CY).do(f"try A1 {DROP} done centre", "rest")
    assert "engaged" in table.put("A1", (15, 18)).put("B1", (18, 18)).refused(f"try B1 {REMOVE} done S1")
    assert table.put("A1", (14, 18)).do(f"try B1 {REMOVE} done S1", "rest").player("Ann")["markers"] == 0


@pytest.mark.parametrize(("players", "actions"), [(4, 2), (5, 3)])
def test_the_host_has_a_third_action_with_five_players(players, actions):
    table = masquerade_set_up(players).do("deploy")
    assert [table.miniature(label)["actions"] for label in ("A1", "B1")] == [actions, 2]


def test_a_guest_whose_model_is_killed_is_out_and_revealed():
    table = masquerade(HOST, guest(0.5), CY).wound("B1", health=2).attack("A1", "B1", "9 2", 3)
    assert (table.player("Bob")["out"], table.player("Bob")["revealed"]) == (True, True)


def test_a_guest_whose_model_dies_in_hazardous_terrain_is_out_and_revealed():
    table = masquerade(HOST, guest((9, 9)), CY, terrain=[box(10, 0, 14, 16, "dangerous")]).wound(
        "B1", health=1
    )
    table.pass_to("B1").do("walk B1 12/9")
    assert (table.player("Bob")["out"], table.player("Bob")["revealed"]) == (True, True)
    assert table.things[2]["killer"] is None


@pytest.mark.parametrize(("target", "is_offered"), [("B1", False), ("D1", True)])
def test_only_the_arcanist_is_offered_a_card_that_loses_the_duel(target, is_offered):
    guests = {"B1": guest((30, 30)), "C1": CY, "D1": guest((3, 30))} | {target: guest(0.5)}
    table = masquerade(HOST, *guests.values(), hands={"Bob": [1, 13], "Dee": [1, 13]}).attack(
        "A1", target, "5 9"
    )
    assert any(option.startswith("1: lose") for option in table.options) == is_offered
