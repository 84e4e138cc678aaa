"""Cards and VP that change hands: gifts, trades, offers and bribes."""

import pytest

from tests.scenario_data.alliance import JOINT, PHASES, column, game, hand, log, suited

HANDS = "Ann=KH,JS Bob=QS,9C Cy=8D,10D"
ALLIES = f"{JOINT} Cy=Dee"
"""So that nobody draws a bonus card."""


@pytest.fixture
def table():
    return game("activation", HANDS, ALLIES)


@pytest.fixture
def real():
    return game("activation", allies=ALLIES, options="hands=table")


def hands(table):
    return hand(table, "Ann"), hand(table, "Bob")


def test_a_gift_moves_the_cards(table):
    assert hands(table.do("give Ann Bob KH JS")) == (set(), {"KH", "JS", "QS", "9C"})


def test_a_trade_moves_cards_both_ways_and_need_not_be_even(table):
    assert hands(table.do("trade Ann Bob KH for QS 9C")) == ({"JS", "QS", "9C"}, {"KH"})


@pytest.mark.parametrize(
    "lines", ["give Ann Bob {}", "trade Ann Bob {} for QS", "offer Ann Bob {} for QS;accept Bob Ann QS"]
)
def test_others_learn_how_many_cards_and_not_which(lines):
    one, other = (game("activation", HANDS).do(*lines.format(card).split(";")) for card in ("KH", "JS"))
    assert (one.view(), one.view("Cy")) == (other.view(), other.view("Cy"))
    assert "1 card" in one.view()["log"][-1]
    assert "K♥" in log(one, "Bob")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("give Ann Bob QS", "own hand"),
        ("give Ann Bob KH KH", "each once"),
        ("give Ann Bob KH JS 8D", "holds 2 cards"),
        ("give Ann Ann KH", "different players"),
        ("give Ann Bob", "missing"),
        ("give Ann Bob ,", "At least one"),
        ("give Ann Bob 1", "not a Betrayal card"),
        ("trade Ann Bob KH for 8D", "own hand"),
        ("trade Ann Bob QS for KH", "own hand"),
        ("trade Ann Bob KH for KH", "own hand"),
        ("trade Ann Ann KH for JS", "different players"),
        ("trade Ann Bob KH", "missing"),
        ("offer Ann Bob QS for 1", "own hand"),
        ("offer Ann Ann KH for 1", "different players"),
        ("offer Ann Bob KH for 0", "at least one"),
        ("offer Ann Bob KH for 3", "holds 2 cards"),
        ("offer Ann Bob KH for QS QS", "only once"),
        ("accept Bob Ann QS", "no offer"),
        ("decline Bob Ann", "no offer"),
    ],
)
def test_an_impossible_exchange_is_refused_even_by_force(table, line, words):
    assert words in table.refused(line)
    assert words in table.refused(f"force {line}")


def test_a_refused_gift_does_not_tell_where_the_card_is(table):
    assert len({table.refused(f"give Ann Bob {card}") for card in ("QS", "8D", "KC")}) == 1


def test_cards_and_vp_change_hands_in_every_phase_of_a_turn():
    table = game("end-of-turn", HANDS).do("vp Ann +9", "next")
    for _ in PHASES:
        table.do("give Ann Bob KH", "trade Ann Bob JS for KH", "give Bob Ann JS", "bribe Ann Bob 1", "next")
    assert (table.view()["turn"], column(table, "vp")) == (3, [1, 8, 0, 0])


def test_after_the_turns_only_vp_change_hands(table):
    table.do("vp Ann +2", "finish")
    for line in ("give Ann Bob KH", "trade Ann Bob KH for QS", "offer Ann Bob KH for 1"):
        assert "during a turn" in table.refused(line)
    assert column(table.do("bribe Ann Bob 1"), "vp") == [1, 1, 0, 0]
    assert "over" in table.do("next").refused("bribe Ann Bob 1")


def test_real_cards_change_hands_by_number(real):
    assert column(real.do("trade Ann Bob 1 for 2"), "hand_count") == [3, 1, 2, 2]
    assert column(real.do("give Ann Cy 3"), "hand_count") == [0, 1, 5, 2]
    assert "holds cards" in real.refused("give Ann Bob 1")
    assert "Bob holds 1 card." in real.refused("give Bob Ann 2")


@pytest.mark.parametrize(
    ("line", "hands"),
    [
        ("give Ann Bob 3", [0, 5, 2, 2]),
        ("trade Ann Bob 1 for 3", [4, 1, 2, 2]),
        ("trade Ann Bob 3 for 1", [1, 4, 2, 2]),
    ],
)
def test_a_real_hand_wins_over_the_apps_count_of_it(real, line, hands):
    deck = real.view()["deck_count"]
    assert column(real.do(f"force {line}"), "hand_count") == hands
    assert real.view()["deck_count"] == deck - 1
    assert [line for line in real.view()["log"] if "The real hand wins" in line]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("give Ann Bob 3", "holds 2 cards"),
        ("give Ann Bob 0", "At least one"),
        ("give Ann Bob -1", "how many"),
        ("give Ann Bob KH", "how many"),
        ("give Ann Bob 1 1", "how many"),
        ("trade Ann Bob 2 for 3", "holds 2 cards"),
        ("offer Ann Bob 1 for 1", '"trade"'),
        ("accept Bob Ann 1", '"trade"'),
    ],
)
def test_real_cards_are_given_as_a_number_that_is_held(real, line, words):
    assert words in real.refused(line)


def test_an_offer_moves_nothing_and_is_shown_only_to_the_two(table):
    before = hands(table)
    assert hands(table.do("offer Ann Bob KH for 1")) == before
    assert ["K♥" in log(table, viewer) for viewer in ("Bob", "Cy", "table")] == [True, False, False]


@pytest.mark.parametrize("wanted", ["2", "9C QS"])
def test_accepting_an_offer_makes_the_trade_once(table, wanted):
    table.do(f"offer Ann Bob KH for {wanted}", "accept Bob Ann QS 9C")
    assert hands(table) == ({"JS", "QS", "9C"}, {"KH"})
    assert "no offer" in table.refused("accept Bob Ann KH")


@pytest.mark.parametrize(("wanted", "given"), [("1", "QS 9C"), ("2", "QS"), ("QS", "9C"), ("QS", "QS 9C")])
def test_an_offer_is_met_with_what_it_asks_for(table, wanted, given):
    assert "asks for" in table.do(f"offer Ann Bob KH for {wanted}").refused(f"accept Bob Ann {given}")


def test_an_offer_may_ask_for_a_card_that_is_not_held_but_cannot_then_be_met(table):
    assert "own hand" in table.do("offer Ann Bob KH for 8D").refused("accept Bob Ann 8D")


@pytest.mark.parametrize("line", ["accept Cy Ann 8D", "accept Ann Bob JS", "decline Cy Ann"])
def test_only_the_player_it_was_made_to_can_answer_an_offer(table, line):
    assert "no offer" in table.do("offer Ann Bob KH for 1").refused(line)


@pytest.mark.parametrize(
    "line",
    [
        *("decline Bob Ann", "decline Ann Bob", "offer Ann Cy KH for 1"),
        *("give Ann Cy KH", "play Ann JS", "lucky Ann", "next initiative"),
    ],
)
def test_an_offer_ends_when_called_off_or_replaced_or_with_a_change_of_hand_or_turn(table, line):
    assert "no offer" in table.do("offer Ann Bob KH for 1", line).refused("accept Bob Ann QS")


def test_the_log_tells_when_an_offer_to_another_player_replaces_one(table):
    assert "Ann's offer to Bob lapses" in log(table.do("offer Ann Bob KH for 1", "offer Ann Cy KH for 1"))


@pytest.mark.parametrize("name", ["Ann", "Bob"])
def test_an_offer_ends_when_either_warband_flees(table, name):
    assert "out of the game" in table.do("offer Ann Bob KH for 1", f"flee {name}").refused(
        "accept Bob Ann QS"
    )


def test_an_offer_outlasts_a_phase(table):
    assert "KH" in hand(table.do("offer Ann Bob KH for 1", "next", "accept Bob Ann QS"), "Bob")


def test_a_bribe_moves_vp_up_to_all_that_one_has(table):
    assert column(table.do("vp Ann +3", "bribe Ann Cy 3"), "vp") == [0, 0, 3, 0]


@pytest.mark.parametrize(
    ("bribe", "words"), [("Bob 3", "Ann has 2"), ("Bob 0", "1"), ("Bob -1", "1"), ("Ann 1", "another")]
)
def test_a_bribe_is_one_or_more_of_ones_own_vp_to_another(table, bribe, words):
    assert words in table.do("vp Ann +2").refused(f"bribe Ann {bribe}")
    assert words in table.refused(f"force bribe Ann {bribe}")


def test_points_cannot_be_given_away_before_they_are_scored(table):
    assert "scored" in table.do("kill Cy by Ann", "deed Ann sniper").refused("bribe Ann Bob 1")


def test_no_bribe_is_paid_during_set_up():
    assert "turn" in suited().do("vp Ann +1").refused("bribe Ann Bob 1")
