"""Alliance & Betrayal's set-up, order of play, alliances, kills, Morale and view."""

import re

import pytest

from gm_assist.errors import InvalidInput
from tests.scenario_data.alliance import (
    JOINT,
    NAMES,
    PHASES,
    column,
    game,
    hand,
    log,
    new,
    piles,
    scored,
    suited,
)
from tests.scripted_game import ScriptedGame


@pytest.mark.parametrize("names", ["Ann Bob", "Ann Bob Cy Dee Eve"])
def test_the_game_is_for_three_or_four(names):
    with pytest.raises(InvalidInput, match=r"3 (to|or) 4"):
        ScriptedGame(f"new alliance-and-betrayal {names}")


@pytest.mark.parametrize("option", ["hands", "bribe_from", "bonus_card", "aligned"])
def test_an_option_takes_only_its_own_values(option):
    with pytest.raises(InvalidInput, match="maybe"):
        new(f"{option}=maybe")


@pytest.mark.parametrize("hands", ["app", "table"])
@pytest.mark.parametrize("players", [3, 4])
def test_next_stops_at_every_phase_of_five_turns(hands, players):
    table, seen = new(f"hands={hands}", players), []
    for _ in range(44):
        seen.append((table.view()["turn"], table.view()["phase"]))
        table.do("next")
    setup = [(0, phase) for phase in ("suits", "terrain", "deployment")]
    assert seen == [*setup, *((turn, phase) for turn in range(1, 6) for phase in PHASES), (5, "final")]
    assert [table.view()[key] for key in ("turn", "phase", "over")] == [5, "over", True]


@pytest.mark.parametrize("line", ["suits", "next"])
@pytest.mark.parametrize("players", [3, 4])
def test_the_app_gives_each_player_a_different_suit(line, players):
    deals = [column(new("", players, seed).do(line), "suit", "referee") for seed in range(20)]
    assert all(len(set(suits)) == players for suits in deals)
    assert {suits[0] for suits in deals} == set("SHDC")


@pytest.mark.parametrize(
    "suits",
    ["Ann=S Bob=S Cy=D Dee=C", "Ann=S Bob=H Cy=D", "Ann=X Bob=H Cy=D Dee=C", "Ann=S Ann=H Cy=D Dee=C"],
)
def test_typed_suits_are_one_each_and_all_different(suits):
    assert new().refused(f"suits {suits}")


def test_suits_are_given_once():
    assert "undo" in suited().refused("suits")


def test_a_suit_is_secret_until_its_zone_is_taken():
    table = suited().do("next deployment", "order Bob Ann Cy Dee")
    assert column(table, "suit") == [None] * 4
    assert column(table, "suit", "Ann") == ["S", None, None, None]
    assert column(table, "suit", "referee") == list("SHDC")
    assert column(table.do("zone Bob ne"), "suit") == [None, "H", None, None]
    assert column(table.do("next"), "suit") == list("SHDC")


def test_zones_are_taken_in_a_new_order_strictly_and_once_each():
    table = suited().do("next", "order Ann Bob Cy Dee", "next")
    assert "order first" in table.refused("zone Ann nw")
    assert "Cy is next" in table.do("order Cy Bob Ann Dee").refused("zone Ann nw")
    assert "Cy has that corner" in table.do("zone Cy nw").refused("zone Bob nw")
    assert "already" in table.refused("zone Cy se")
    assert "middle" in table.refused("zone Bob middle")


def test_zones_default_to_free_corners_at_random():
    games = [re.findall(r"the (\S+) corner", log(new(seed=seed).do("next initiative"))) for seed in range(20)]
    assert all(len(set(corners)) == 4 for corners in games)
    assert len({corners[0] for corners in games}) == 4


def test_aligned_needs_every_alignment_before_the_suits_are_left():
    table = new("aligned=yes").do("set Ann alignment=faithful", "set Bob alignment=fallen")
    assert "Cy and Dee" in table.refused("next")
    assert column(table, "alignment") == ["faithful", "fallen", None, None]


@pytest.mark.parametrize(
    ("cards", "order"),
    [
        ("Ann=2S Bob=KC Cy=AC Dee=10H", ["Cy", "Bob", "Dee", "Ann"]),
        ("Ann=9C Bob=9H Cy=9D Dee=9S", ["Dee", "Bob", "Cy", "Ann"]),
        ("Ann=th Bob=J♣ Cy=qd Dee=9S", ["Cy", "Bob", "Ann", "Dee"]),
    ],
)
def test_aces_are_high_and_suits_break_ties(cards, order):
    assert game("initiative").do(f"order {cards}").view()["order"] == order


@pytest.mark.parametrize("dee", ["Dee=KS", "", "Dee=1S", "Dee=7", "Dee=4S,5S"])
def test_an_order_draw_is_one_different_card_each(dee):
    assert game("initiative").refused(f"order Ann=KS Bob=2H Cy=3H {dee}")


def test_typed_order_cards_need_only_differ_from_each_other():
    line = "order Ann=2S Bob=3S Cy=4S Dee=5S"
    table = game("activation", "Ann=2S,3S").do("next initiative", line, "next initiative", line)
    assert table.view()["order"] == NAMES[::-1]
    assert "undo" in table.refused("order")


@pytest.mark.parametrize("seed", range(3))
def test_the_apps_draw_deck_repeats_no_card_and_is_apart_from_the_betrayal_deck(seed):
    table, cards = new(seed=seed), []
    for phase in ["terrain", "deployment", *["initiative"] * 5]:
        before = piles(table.do(f"next {phase}"))
        cards += re.findall(r"\((.+?)\)", table.do("order").view()["log"][-1])
        assert piles(table) == before
    assert len(set(cards)) == len(cards) == 28


def test_play_goes_round_and_round_and_skips_a_warband_that_fled():
    table = game("initiative").do("order Cy Ann Dee Bob", "next activation")
    assert [table.do("done").view()["active"] for _ in range(4)] == ["Ann", "Dee", "Bob", "Cy"]
    assert table.do("flee Ann", "flee Cy").view()["active"] == "Dee"
    assert table.view()["order"] == ["Dee", "Bob"]


def test_a_sealed_name_is_seen_by_its_owner_and_the_referee_alone():
    table = game("alliances").do("ally Ann Bob", "ally Bob Ann", "ally Cy Ann")
    assert column(table, "ally") == [None] * 4
    assert column(table, "ally", "Bob") == [None, "Ann", None, None]
    assert column(table, "ally", "referee") == ["Bob", "Ann", "Ann", None]
    assert not any(any(column(table, "joint", viewer)) for viewer in ("table", "Ann", "referee"))


@pytest.mark.parametrize("viewer", ["table", "Bob", "Cy"])
def test_nothing_in_another_view_depends_on_a_sealed_name(viewer):
    views = [game("alliances").do(f"ally Ann {other}").view(viewer) for other in ("Bob", "Cy", "nobody")]
    assert views[0] == views[1] == views[2]


def test_the_last_name_sealed_is_shown_and_the_default_is_nobody():
    table = game("alliances").do("ally Ann Cy", "ally Ann Bob", "ally Bob Ann", "ally Cy Dee")
    table.do("ally Cy nobody", "next")
    assert column(table, "ally") == ["Bob", "Ann", None, None]
    assert column(table, "joint") == [True, True, False, False]


def test_an_ally_is_another_warband_still_in_the_game_named_while_names_are_sealed():
    table = game("alliances").do("flee Dee")
    assert "another" in table.refused("ally Ann Ann")
    assert "out of the game" in table.refused("ally Ann Dee")
    assert "out of the game" in table.refused("ally Dee Ann")
    assert "alliances" in table.do("next").refused("ally Ann Bob")


def test_aligned_forbids_a_choice_across_alignments():
    table = game("alliances", options="aligned=yes")
    assert "alignments" in table.refused("ally Ann Cy")
    assert column(table.do("ally Ann Bob", "ally Cy nobody", "next"), "ally") == ["Bob", None, None, None]


def test_alignments_do_not_limit_alliances_by_default():
    table = game("alliances").do("set Ann alignment=faithful", "set Cy alignment=fallen", "ally Ann Cy")
    assert column(table.do("next"), "ally")[0] == "Cy"


def test_alliances_last_one_turn():
    table = game("end-of-turn", allies=JOINT).do("next")
    assert (column(table, "ally", "referee"), column(table, "joint")) == ([None] * 4, [False] * 4)
    assert column(table.do("next announce"), "ally") == [None] * 4


def test_you_cannot_attack_the_warband_you_name_but_it_can_attack_you():
    table = game("activation", allies="Ann=Bob")
    assert "ally" in table.refused("kill Bob by Ann")
    assert "ally" in table.refused("kill Cy Bob by Ann")
    assert scored(table.do("kill Ann by Bob")) == [0, 1, 0, 0]


def test_force_records_a_blast_on_an_ally_and_scores_it():
    table = game("activation", allies="Ann=Bob").do("force kill Bob by Ann")
    assert "blast or Misdirection" in log(table)
    assert scored(table) == [1, 0, 0, 0]


def test_a_kill_is_made_in_activation_between_warbands_in_the_game():
    table = game("activation").do("flee Dee")
    assert "out of the game" in table.refused("kill Dee by Ann")
    assert "out of the game" in table.refused("kill Ann by Dee")
    assert "activation" in table.do("next").refused("kill Bob by Ann")


def shaken(*names, players=4):
    """Turn 2's Morale phase."""
    return game("morale", players=players).do(*(f"morale {name} fail" for name in names), "next morale")


def test_a_failure_makes_shaken_on_leaving_and_the_others_default_to_pass():
    table = game("morale").do("morale Ann fail", "morale Bob pass")
    assert column(table, "shaken") == [False] * 4
    assert column(table.do("next"), "shaken") == [True, False, False, False]


def test_each_warband_has_one_result_in_the_morale_phase():
    assert "one result" in game("morale").do("morale Ann fail").refused("morale Ann pass")
    assert "only" in game("activation").refused("morale Ann pass")


def test_next_needs_a_result_for_every_shaken_warband():
    table = shaken("Ann", "Cy").do("morale Ann pass")
    assert "Cy" in table.refused("next") and "Ann" not in table.refused("next")
    assert "Cy" in table.refused("next over")


def test_a_pass_ends_shaken_and_a_second_failure_flees():
    table = shaken("Ann", "Bob").do("morale Ann pass", "morale Bob fail")
    assert column(table, "out") == [False] * 4
    assert column(table.do("next"), "out") == [False, True, False, False]
    assert column(table, "shaken")[0] is False


def test_a_shaken_warband_that_chose_to_flee_needs_no_result():
    assert shaken("Ann").do("flee Ann", "next").view()["phase"] == "end-of-turn"


def test_when_all_fail_they_flee_in_the_order_of_play_and_the_last_wins():
    table = game("morale", players=3).do(*(f"morale {name} fail" for name in NAMES[:3]))
    table.do("next initiative", "order Cy Ann Bob", "next morale")
    table.do(*(f"morale {name} fail" for name in NAMES[:3]), "next")
    assert (table.view()["winners"], column(table, "out")) == (["Bob"], [True, False, True])


def test_a_warband_that_flees_discards_its_hand_face_up():
    table = game("activation", "Ann=KH,QD", JOINT).do("flee Ann")
    assert (hand(table, "Ann"), column(table, "hand_count")[0], piles(table)[1]) == (set(), 0, 2)
    assert "K♥" in log(table) and "Q♦" in log(table)


def test_real_cards_are_set_aside_by_a_warband_that_flees():
    table = game("activation", allies=JOINT, options="hands=table").do("flee Ann")
    assert (column(table, "hand_count")[0], piles(table)) == (0, (38, 0))


def test_names_by_and_for_a_warband_that_flees_lapse():
    table = game("activation", allies=f"{JOINT} Cy=Ann Dee=Bob").do("flee Ann")
    assert (column(table, "ally"), column(table, "joint")) == ([None, None, None, "Bob"], [False] * 4)


def test_sealed_names_lapse_too():
    table = game("alliances").do("ally Ann Bob", "ally Bob Ann", "flee Ann")
    assert column(table, "ally", "referee") == column(table.do("next"), "ally") == [None] * 4


@pytest.mark.parametrize(
    "line",
    [
        *("bribe Ann Bob 1", "bribe Bob Ann 1", "give Bob Ann 1", "give Ann Bob 1", "trade Bob Ann 1 for 1"),
        *("deed Ann sniper", "lucky Ann", "morale Ann pass", "flee Ann"),
    ],
)
def test_a_warband_that_fled_does_nothing_and_is_given_nothing(line):
    table = game("morale", options="hands=table").do("vp Ann +2", "vp Bob +2", "flee Ann")
    assert "out of the game" in table.refused(line)


def test_fleeing_is_done_during_a_turn():
    assert "turn" in suited().refused("flee Ann")
    assert "turn" in game("draw").do("finish").refused("flee Ann")


def test_the_view_has_every_key_of_the_sheet():
    view = new().view("referee")
    assert (view["deck_count"], view["discard_count"], view["ledger"]) == (48, 0, [])
    assert view["players"]["Ann"] == {
        **{"vp": 0, "out": False, "suit": None, "alignment": None, "hand": [], "hand_count": 0},
        **{"ally": None, "joint": False, "shaken": False, "ducats": 0, "within6": False, "within3": 0},
    }
