"""The Betrayal cards that the app itself carries out, and the conditions of each."""

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from tests.scenario_data.alliance import JOINT, column, game, scored


@pytest.fixture(params=["app", "table"])
def at(request):
    def at(phase, cards, allies="", options="", players=4):
        return game(phase, cards, allies, f"hands={request.param} {options}", players)

    return at


def lasting(table):
    return " ".join(View(table.game, TABLE).notes.lasting())


def test_power_play_makes_a_player_name_you(at):
    table = at("announce", "Ann=3S", "Ann=Bob Bob=Cy Cy=Bob").do("play Ann 3S Bob")
    assert column(table, "ally") == ["Bob", "Ann", "Bob", None]
    assert column(table, "joint") == [True, True, False, False]


def test_power_play_leaves_your_own_choice_alone(at):
    assert column(at("announce", "Ann=3S", "Bob=Cy").do("play Ann 3S Bob"), "ally")[:2] == [None, "Ann"]


@pytest.mark.parametrize("allies", ["", "Bob=Ann"])
def test_power_play_needs_a_player_who_named_someone_else(at, allies):
    assert "other than you" in at("announce", "Ann=3S", allies).refused("play Ann 3S Bob")


def test_power_play_cannot_cross_alignments(at):
    assert "alignments" in at("announce", "Ann=3S", "Cy=Dee", "aligned=yes").refused("play Ann 3S Cy")


@pytest.mark.parametrize("model", ["", "War Wolf"])
def test_revenge_stays_on_screen_until_the_turn_ends(at, model):
    table = at("activation", "Ann=4H").do("kill Ann by Bob", f"play Ann 4H Bob {model}", "next end-of-turn")
    assert f"Bob's {model}" in lasting(table) and "+2 Dice" in lasting(table)
    assert lasting(table.do("next")) == ""


@pytest.mark.parametrize(
    "lines",
    [[], ["kill Ann"], ["kill Ann by Cy"], ["kill Cy by Bob"], ["kill Ann by Bob", "next activation"]],
)
def test_revenge_needs_their_attack_on_your_model_this_turn(at, lines):
    assert "this turn" in at("activation", "Ann=4H").do(*lines).refused("play Ann 4H Bob")


def test_valuable_lives_pays_for_each_model_lost_in_any_way(at):
    table = at("activation", "Ann=6H").do("kill Ann Ann Cy by Bob", "kill Ann", "kill Ann by Ann")
    assert column(table.do("next end-of-turn", "play Ann 6H"), "ducats") == [40, 0, 0, 0]


def test_valuable_lives_counts_this_turn_only_and_ducats_are_kept(at):
    table = at("activation", "Ann=6H,6D").do("kill Ann Ann by Bob", "next end-of-turn", "play Ann 6H")
    table.do("next activation", "kill Ann by Bob", "next end-of-turn", "play Ann 6D")
    assert column(table, "ducats")[0] == 30


def test_double_cross_ends_your_choice_and_not_theirs(at):
    table = at("activation", "Ann=8S", JOINT).do("play Ann 8S")
    assert (column(table, "ally"), column(table, "joint")) == ([None, "Ann", None, None], [False] * 4)
    assert "ally" in table.refused("kill Ann by Bob")
    assert scored(table.do("kill Bob by Ann")) == [1, 0, 0, 0]


@pytest.mark.parametrize("play", ["8S", "9S Cy"])
def test_a_cross_needs_you_to_have_named_someone(at, play):
    assert "named someone" in at("activation", "Ann=8S,9S", "Bob=Ann").refused(f"play Ann {play}")


@pytest.mark.parametrize("play", ["8S", "9S Cy", "10S"])
def test_a_sealed_name_is_no_alliance_and_the_refusal_does_not_tell_of_it(at, play):
    table = at("alliances", f"Ann={play.split()[0]}").do("vp Bob +1")
    unsealed = table.refused(f"play Ann {play}")
    assert table.do("ally Ann Bob", "ally Bob Ann").refused(f"play Ann {play}") == unsealed


def test_triple_cross_makes_a_new_joint_alliance(at):
    table = at("activation", "Ann=9S", JOINT).do("play Ann 9S Cy")
    assert column(table, "ally") == ["Cy", "Ann", "Ann", None]
    assert scored(table) == [1, 0, 1, 0]


@pytest.mark.parametrize("target", ["Bob", "Cy"])
def test_triple_cross_needs_a_player_who_names_nobody_and_is_not_the_one_left(at, target):
    table = at("activation", "Ann=9S", "Ann=Bob Cy=Dee")
    assert "must name nobody" in table.refused(f"play Ann 9S {target}")


def test_triple_cross_needs_a_player_while_one_qualifies(at):
    assert "Dee" in at("activation", "Ann=9S", "Ann=Bob Cy=Dee").refused("play Ann 9S")


@pytest.mark.parametrize(
    ("allies", "options", "lines"),
    [
        ("Ann=Bob Cy=Dee Dee=Cy", "", []),
        ("Ann=Bob", "aligned=yes", []),
        ("Ann=Bob Cy=Bob", "", ["flee Dee"]),
    ],
)
def test_triple_cross_is_a_double_cross_when_nobody_qualifies(at, allies, options, lines):
    table = at("activation", "Ann=9S", allies, options).do(*lines)
    others = column(table, "ally")[1:]
    assert column(table.do("play Ann 9S"), "ally") == [None, *others]


def test_triple_cross_cannot_cross_alignments(at):
    assert "alignments" in at("activation", "Ann=9S", JOINT, "aligned=yes").refused("play Ann 9S Cy")


BRIBES = pytest.mark.parametrize(("card", "points"), [("8H", 1), ("9H", 1), ("10H", 2)])


@BRIBES
@pytest.mark.parametrize("own", [0, 3])
def test_the_bank_pays_for_a_bribe_card(at, card, points, own):
    table = at("activation", f"Ann={card}").do(*["vp Ann +1"] * own, f"play Ann {card} Bob")
    assert column(table, "vp") == [own, points, 0, 0]


@BRIBES
def test_with_bribe_from_giver_the_player_pays_and_must_have_the_vp(at, card, points):
    table = at("activation", f"Ann={card}", options="bribe_from=giver").do(*["vp Ann +1"] * (points - 1))
    assert "giver pays" in table.refused(f"play Ann {card} Bob")
    assert column(table.do("vp Ann +1", f"play Ann {card} Bob"), "vp") == [0, points, 0, 0]


def test_con_takes_a_point_and_ends_both_choices(at):
    table = at("activation", "Ann=10S", f"{JOINT} Cy=Bob").do("vp Bob +3", "play Ann 10S")
    assert column(table, "ally") == [None, None, "Bob", None]
    assert scored(table) == [1, 2, 0, 0]


@pytest.mark.parametrize("allies", ["", "Ann=Bob", "Bob=Ann", "Ann=Bob Bob=Cy"])
def test_con_needs_a_joint_ally(at, allies):
    assert "joint ally" in at("activation", "Ann=10S", allies).do("vp Bob +1").refused("play Ann 10S")


def test_con_needs_the_ally_to_have_vp_already_scored(at):
    assert "has VP" in at("activation", "Ann=10S", JOINT).do("kill Cy by Bob").refused("play Ann 10S")


def test_flee_is_a_failed_check(at):
    table = at("morale", "Ann=QS").do("play Ann QS Bob")
    assert "one result" in table.refused("morale Bob pass")
    assert column(table.do("next"), "shaken") == [False, True, False, False]


def test_flee_drives_off_a_shaken_warband(at):
    table = at("morale", "Ann=QS").do("morale Bob fail", "next morale", "play Ann QS Bob", "next")
    assert column(table, "out") == [False, True, False, False]


@pytest.mark.parametrize("result", ["pass", "fail"])
def test_flee_needs_a_player_with_no_result_yet(at, result):
    assert "no Morale result" in at("morale", "Ann=QS").do(f"morale Bob {result}").refused("play Ann QS Bob")


@pytest.mark.parametrize("again", ["pass", "fail"])
@pytest.mark.parametrize("failure", ["morale Bob fail", "play Cy QD Bob"])
def test_hold_on_wipes_a_failure_even_from_flee(at, failure, again):
    table = at("morale", "Ann=QH Cy=QD", "Ann=Bob").do(failure, "play Ann QH Bob", f"morale Bob {again}")
    assert column(table.do("next"), "shaken")[1] is (again == "fail")


def test_a_shaken_warband_must_roll_again_after_hold_on(at):
    table = at("morale", "Ann=QH").do("morale Bob fail", "next alliances", "ally Ann Bob", "next morale")
    assert "Bob" in table.do("morale Bob fail", "play Ann QH Bob").refused("next")


@pytest.mark.parametrize(
    ("allies", "lines"),
    [
        ("Ann=Bob", []),
        ("Ann=Bob", ["morale Bob pass"]),
        ("Bob=Ann", ["morale Bob fail"]),
        ("Ann=Cy", ["morale Bob fail", "morale Cy fail"]),
    ],
)
def test_hold_on_needs_a_failure_by_the_player_you_name(at, allies, lines):
    assert "whom you name" in at("morale", "Ann=QH", allies).do(*lines).refused("play Ann QH Bob")


def test_greedy_bastard_scores_you_two_and_your_ally_none_for_one_turn(at):
    table = at("end-of-turn", "Ann=KS", f"{JOINT} Cy=Dee Dee=Cy").do("play Ann KS", "set Bob within6=yes")
    assert scored(table) == [2, 2, 1, 1]
    assert scored(table.do("next alliances", "ally Ann Bob", "ally Bob Ann")) == [3, 3, 1, 1]


@pytest.mark.parametrize("allies", ["", "Ann=Bob", "Bob=Ann"])
def test_greedy_bastard_needs_a_joint_alliance(at, allies):
    assert "joint ally" in at("end-of-turn", "Ann=KS", allies).refused("play Ann KS")


def test_two_greedy_bastards_cancel_each_other(at):
    assert scored(at("end-of-turn", "Ann=KS Bob=KH", JOINT).do("play Ann KS", "play Bob KH")) == [0] * 4


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("play Bob 8H", [0, 0, 0, 0]),
        ("flee Bob", [0, 0, 0, 0]),
        ("play Ann 9S Cy", [1, 0, 1, 0]),
        ("play Bob 9H Cy", [0, 1, 1, 0]),
    ],
)
def test_greedy_bastard_is_lost_with_the_alliance(at, line, points):
    assert scored(at("end-of-turn", "Ann=KS,9S Bob=8H,9H", JOINT).do("play Ann KS", line)) == points


def test_inglorious_bars_one_model_from_deeds_for_the_rest_of_the_game(at):
    table = at("activation", "Ann=KH").do('play Ann KH Bob "War Wolf"', "next activation")
    assert "Bob's War Wolf" in lasting(table)
    assert "Inglorious" in table.refused("deed Bob sniper war wolf")
    assert "Inglorious" in table.do("finish").refused('deed Bob sniper "War Wolf"')
    table.do("deed Bob sniper Priest", "deed Cy reaper War Wolf", "next")
    assert column(table, "vp") == [0, 1, 1, 0]


def test_inglorious_leaves_an_earlier_deed_standing(at):
    table = at("activation", "Ann=KH").do("deed Bob sniper Priest", "play Ann KH Bob Priest", "next over")
    assert column(table, "vp") == [0, 1, 0, 0]


def test_inglorious_needs_a_model(at):
    assert "MODEL" in at("activation", "Ann=KH").refused("play Ann KH Bob")
