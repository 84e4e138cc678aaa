"""How Betrayal cards are drawn: the 1/2/3 draw, bonus and lucky cards, and a deck that runs out."""

import pytest

from tests.scenario_data.alliance import DECK, JOINT, NAMES, column, game, hand, log, piles

either_way = pytest.mark.parametrize("options", ["hands=app", "hands=table"])


def gained(table, *lines):
    before = column(table, "hand_count")
    return [now - then for now, then in zip(column(table.do(*lines), "hand_count"), before, strict=True)]


@either_way
@pytest.mark.parametrize("line", ["draw", "next"])
@pytest.mark.parametrize(
    ("points", "cards"),
    [
        ([0, 0, 0, 0], [2, 2, 2, 2]),
        ([3, 2, 1, 0], [1, 2, 2, 3]),
        ([3, 3, 1, 0], [2, 2, 2, 3]),
        ([0, 1, 0, 0], [2, 1, 2, 2]),
        ([1, 1, 0, 0], [2, 2, 2, 2]),
        ([1, 0, 2], [2, 3, 1]),
    ],
)
def test_a_sole_leader_draws_one_and_a_player_alone_in_last_place_three(options, line, points, cards):
    table = game("draw", options=options, players=len(points))
    table.do(*(f"vp {name} +{vp}" for name, vp in zip(NAMES, points, strict=False) if vp))
    assert (gained(table, line), piles(table)) == (cards, (48 - sum(cards), 0))


def test_counts_go_by_the_vp_at_the_moment_of_drawing():
    table = game("draw").do("vp Ann +1", "bribe Ann Bob 1")
    assert gained(table, "draw", "bribe Bob Cy 1", "next") == [2, 1, 2, 2]


def test_a_warband_that_fled_draws_nothing_and_is_not_compared():
    table = game("draw").do("vp Ann +9", "vp Bob +2", "vp Cy +1", "flee Ann")
    assert gained(table, "draw") == [0, 1, 2, 3]


def test_hands_carry_over():
    table = game("end-of-turn", "Ann=KH,QD", JOINT).do("next alliances")
    assert {"KH", "QD"} < hand(table, "Ann")


@either_way
@pytest.mark.parametrize("phase", ["draw", "bonus"])
def test_the_cards_are_drawn_once_and_only_in_their_phase(options, phase):
    table = game(phase, options=options).do("draw")
    assert "undo" in table.refused("draw")
    assert gained(table, "next") == [0] * 4
    assert "only" in table.refused("draw")


def test_repeating_an_undone_draw_gives_the_same_cards():
    table = game("draw").do("draw")
    assert column(table, "hand", "referee") == column(table.do("undo", "draw"), "hand", "referee")


def test_a_hand_is_seen_by_its_owner_and_the_referee_alone():
    table = game("alliances", "Ann=KH,10D")
    assert (hand(table, "Ann"), column(table, "hand")) == ({"KH", "10D"}, [None] * 4)
    assert column(table, "hand", "Ann")[1:] == [None] * 3
    assert all(column(table, "hand", "referee"))
    other = game("alliances", "Ann=QC,JS")
    assert (table.view(), table.view("Bob")) == (other.view(), other.view("Bob"))


@pytest.mark.parametrize(
    ("dee", "words"),
    [
        ("", "Dee 2 cards"),
        ("Dee=8S", "Dee 2 cards"),
        ("Dee=8S,9S,10S", "Dee 2 cards"),
        ("Dee=8S Dee=9S", "Dee 2 cards"),
        ("Dee=8S,8S", "impossible"),
        ("Dee=8S,2S", "impossible"),
        ("Dee=8S,AS", "not a Betrayal card"),
        ("8S,9S", "NAME=CARD"),
    ],
)
def test_an_impossible_typed_draw_is_refused_even_by_force(dee, words):
    table, line = game("draw"), f"draw Ann=2S,3S Bob=4S,5S Cy=6S,7S {dee}"
    assert words in table.refused(line)
    assert words in table.refused(f"force {line}")


def test_a_card_in_a_hand_or_among_the_discards_cannot_be_drawn():
    table = game("activation", "Ann=JS,KH Bob=QC").do("play Ann JS")
    (message,) = {table.refused(f"lucky Ann {card}") for card in ("JS", "KH", "QC")}
    assert "impossible" in message


@either_way
@pytest.mark.parametrize(
    ("ruling", "allies", "cards"),
    [
        ("", "", [1, 1, 1, 1]),
        ("", "Ann=Bob", [0, 0, 1, 1]),
        ("", "Ann=Bob Cy=Dee", [0, 0, 0, 0]),
        ("bonus_card=unallied", "Ann=Bob", [0, 1, 1, 1]),
        ("bonus_card=unallied", JOINT, [0, 0, 1, 1]),
    ],
)
def test_the_bonus_card_goes_to_those_without_an_alliance(options, ruling, allies, cards):
    assert gained(game("bonus", allies=allies, options=f"{options} {ruling}"), "next") == cards


def test_the_bonus_goes_by_the_alliances_at_the_moment_of_drawing():
    table = game("bonus", "Ann=8S", "Ann=Bob Cy=Dee").do("play Ann 8S")
    assert gained(table, "draw") == [1, 1, 0, 0]


def test_a_typed_bonus_is_for_those_who_are_owed_it():
    table = game("bonus", allies="Ann=Bob Cy=Bob")
    assert "Dee 1 card" in table.refused("draw Ann=KS Dee=KH")
    assert "KH" in hand(table.do("draw Dee=KH"), "Dee")


@either_way
@pytest.mark.parametrize("phase", ["activation", "morale"])
def test_each_lucky_roll_draws_one_card(options, phase):
    assert gained(game(phase, options=options), "lucky Bob", "lucky Bob") == [0, 2, 0, 0]


def test_a_lucky_card_can_be_typed_but_only_one_and_only_while_dice_are_rolled():
    table = game("morale")
    assert "1 card" in table.refused("lucky Bob KH KS")
    assert "KH" in hand(table.do("lucky Bob KH"), "Bob")
    assert "only" in table.do("next").refused("lucky Bob")


def run_down(left, options="hands=app"):
    """So many cards are left in the deck, and the discards are JS and JH."""
    table = game("activation", "Ann=JS,JH", options=options).do("play Ann JS", "play Ann JH")
    return table.do(*["lucky Dee"] * (piles(table)[0] - left))


def in_the_deck(table):
    held = {card for cards in column(table, "hand", "referee") for card in cards}
    return [card for card in DECK if card not in {*held, "JS", "JH"}]


@either_way
def test_the_discards_become_the_deck_only_when_a_card_is_needed(options):
    table = run_down(0, options)
    assert piles(table) == (0, 2)
    assert piles(table.do("lucky Bob")) == (1, 0)
    assert "shuffled" in log(table)


def test_all_48_cards_can_be_drawn_with_three_players():
    table = game("activation", players=3).do(*["lucky Ann"] * 39)
    assert sorted(card for cards in column(table, "hand", "referee") for card in cards) == sorted(DECK)


@either_way
def test_with_no_cards_left_a_player_draws_nothing_and_is_told(options):
    table = run_down(0, options).do("lucky Bob", "lucky Bob")
    assert gained(table, "lucky Cy") == [0] * 4
    assert "no more" in table.view()["log"][-1]


@either_way
def test_players_draw_what_there_is_in_the_order_of_play(options):
    table = run_down(1, options).do("next initiative", "order Cy Ann Dee Bob", "next")
    assert (gained(table, "draw"), piles(table)) == ([1, 0, 2, 0], (0, 0))
    assert "Ann draws 1 card, not 2" in log(table)


def test_a_typed_draw_empties_the_deck_before_it_takes_a_discard():
    table = run_down(1).do("next initiative", "order Cy Ann Dee Bob", "next")
    (last,) = in_the_deck(table)
    assert "impossible" in table.refused(f"draw Cy=JS,JH Ann={last}")
    table.do(f"draw Ann=JS Cy=JH,{last}")
    assert {"JH", last} <= hand(table, "Cy") and "JS" in hand(table, "Ann")


def test_a_real_card_can_be_played_again_after_a_reshuffle():
    table = run_down(0, "hands=table")
    assert "discards" in table.refused("play Dee JS")
    assert piles(table.do("lucky Dee", "play Dee JS")) == (1, 1)


def test_real_cards_are_counted_and_never_named():
    table = game("draw", options="hands=table")
    assert "real cards" in table.refused("draw Ann=2S,3S Bob=4S,5S Cy=6S,7S Dee=8S,9S")
    assert "Ann draws 2 cards" in log(table.do("draw"))
    assert "real cards" in table.do("next activation").refused("lucky Ann KS")
    assert all(column(table, "hand", viewer) == [None] * 4 for viewer in ("table", "Ann", "referee"))
