"""The tactician answers an offer by what the cards are worth to it."""

from random import Random

import pytest

from gm_assist.autoplay.choices import MoveDecisionRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.bots.tactician import TacticianBot
from tests.bots.bot_games import learned, log_of, paid_to_others_by, played_out
from tests.scripted_game import ScriptedGame


def answers(offer):
    """Bob's suit is hearts. He holds Sure Thing, which more than doubles an attack's odds, and a Bribe."""
    table = ScriptedGame(
        *("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen", "suits Ann=S Bob=H Cy=D"),
        *("next draw", "draw Ann=7C,6C Bob=JH,8C Cy=2C,3C", "next alliances", f"offer Ann Bob {offer}"),
    )
    policy = TacticianBot(learned("alliance-and-betrayal", "table"))
    for seed in range(40):
        cursor = AutoplayCursor(table.game, {}, Random(seed))
        choice = policy(cursor, MoveDecisionRequest(2, cursor.agenda().moves.replies))
        yield choice.args.get("cards")


def test_it_takes_a_useful_card_and_gives_its_worst():
    assert set(answers("7C for 1")) == {("8C",)}


@pytest.mark.parametrize("offer", ["6C for JH", "6C for 2", "7C for 2"])
def test_it_declines_to_give_more_than_it_gets(offer):
    assert [*answers(offer)].count(None) > 36


@pytest.mark.parametrize("model", ["odds", "table"])
def test_it_has_found_out_which_cards_are_gifts_and_plays_none(model):
    assert learned("alliance-and-betrayal", "odds")[""][paid_to_others_by("Large Bribe")][""] > 0.5
    table = played_out(
        "new alliance-and-betrayal Ann Bob Cy seed=1", *["lay-table screen"] * (model == "table")
    )
    plays = [line for line in log_of(table) if " plays " in line]
    assert plays
    assert not any("Bribe" in line for line in plays)
