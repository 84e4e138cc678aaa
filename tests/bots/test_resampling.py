"""A redraw reaches all that its viewer cannot rule out, and nothing else."""

import pytest

from gm_assist.bots.resampling import resample_secrets
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from tests.scripted_game import ScriptedGame
from tests.shown import secrets_in


def masquerade(*lines, deal="Bob=arcanist Cy=neverborn Dee=outcast Eve=arcanist"):
    opening = ["new masquerade Ann Bob Cy Dee Eve seed=1", "host Ann", "next", f"deal {deal}"]
    return ScriptedGame(*opening, "next activation", *lines).game


def redrawn_roles(game, viewer, seat):
    return {View(resample_secrets(game, viewer, seed), seat).value(seat, "role") for seed in range(60)}


COSTUMES = {"arcanist", "guild", "neverborn", "resurrectionist", "outcast"}


def test_a_redraw_reaches_every_costume_that_the_viewer_cannot_rule_out():
    game = masquerade()
    assert redrawn_roles(game, TABLE, 2) == COSTUMES
    assert redrawn_roles(game, 3, 2) == COSTUMES - {"neverborn"}
    assert redrawn_roles(game, 3, 3) == {"neverborn"}


def test_a_redraw_respects_a_wrong_guess():
    assert redrawn_roles(masquerade("guess Bob outcast"), TABLE, 2) == COSTUMES - {"outcast"}


@pytest.mark.slow
def test_a_redraw_respects_a_promotion_and_a_win_that_did_not_come():
    game = masquerade("kill Ann", deal="Bob=arcanist Cy=resurrectionist Dee=outcast Eve=arcanist")
    assert redrawn_roles(game, TABLE, 2) == COSTUMES - {"guild", "neverborn"}


def test_games_that_differ_only_in_secrets_redraw_alike():
    one = masquerade("guess Cy guild")
    two = masquerade("guess Cy guild", deal="Bob=arcanist Cy=outcast Dee=guild Eve=resurrectionist")
    assert secrets_in(one) != secrets_in(two)
    for viewer in (TABLE, 1, 2):
        assert secrets_in(resample_secrets(one, viewer, 5)) == secrets_in(resample_secrets(two, viewer, 5))


def test_why_a_player_lost_does_not_give_away_who_killed_them():
    def ended(deal):
        opening = ["new masquerade Ann Bob Cy Dee seed=1", "host Ann", "next", f"deal Bob=arcanist {deal}"]
        return View(ScriptedGame(*opening, "force kill Bob by Cy", "force finish", "next").game, TABLE)

    # Bob would win if the Guild had killed him, and a win may disclose it.
    one, two = ended("Cy=neverborn Dee=outcast"), ended("Cy=outcast Dee=neverborn")
    assert one.winners == two.winners == ()
    assert one.outcome.verdict(2)
    assert [one.outcome.verdict(seat) for seat in one.seats] == [
        two.outcome.verdict(seat) for seat in two.seats
    ]


ANN, BOB, CY, DEE = 1, 2, 3, 4


def hands_of_two(*lines, cards="Ann=2S,3S Bob=4H,5H Cy=6D,7D Dee=8C,9C"):
    opening = ["new alliance-and-betrayal Ann Bob Cy Dee seed=1", "suits Ann=S Bob=H Cy=D Dee=C", "next draw"]
    return ScriptedGame(
        *opening, f"draw {cards}", "next", "ally Ann Bob", "ally Cy Dee", "next activation", *lines
    )


def redrawn_hands(table, viewer, seat):
    return [
        set(View(resample_secrets(table.game, viewer, seed), seat).value(seat, "hand")) for seed in range(200)
    ]


def test_a_redraw_reaches_every_card_that_the_viewer_has_not_seen():
    reached = set().union(*redrawn_hands(hands_of_two("play Cy 6D"), ANN, BOB))
    assert len(reached) == 45
    assert not reached & {"2S", "3S", "6D"}


def test_a_card_that_the_viewer_gave_stays_put_until_it_could_have_moved_on():
    table = hands_of_two("give Ann Bob 2S")
    assert all("2S" in hand for hand in redrawn_hands(table, ANN, BOB))
    table.do("give Bob Cy 4H")
    assert {"2S" in hand for hand in redrawn_hands(table, ANN, CY)} == {True, False}
    assert not any("2S" in hand for hand in redrawn_hands(table, ANN, DEE))


def test_an_offer_shows_its_cards_to_the_other_player_alone():
    table = hands_of_two("offer Ann Bob 2S for 1")
    assert all("2S" in hand for hand in redrawn_hands(table, BOB, ANN))
    assert not all("2S" in hand for hand in redrawn_hands(table, CY, ANN))


def test_games_that_differ_only_in_unseen_cards_redraw_to_the_same_history():
    one = hands_of_two("offer Bob Cy 4H for 6D", "accept Cy Bob 6D", "give Cy Dee 4H 7D")
    two = hands_of_two(
        *("offer Bob Cy KS for 1", "accept Cy Bob 2H", "give Cy Dee QC KS"),
        cards="Ann=2S,3S Bob=KS,2D Cy=QC,2H Dee=JH,10H",
    )
    for viewer in (TABLE, ANN):
        first, second = (resample_secrets(table.game, viewer, 5) for table in (one, two))
        assert [past.step for past in first.done] == [past.step for past in second.done]


def test_a_redraw_is_found_after_many_unseen_trades():
    table = hands_of_two()
    for _ in range(40):
        hands = {name: player["hand"] for name, player in table.view("referee")["players"].items()}
        table.do(f"trade Ann Bob {hands['Ann'][0]} for {hands['Bob'][0]}")
    table.do(f"force play Ann {table.view('Ann')['players']['Ann']['hand'][0]}")
    assert View(resample_secrets(table.game, TABLE, 1), TABLE).as_json() == table.view()
