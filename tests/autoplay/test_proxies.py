"""Bots beside people who hold real cards."""

import pytest

from gm_assist.autoplay.proxies import proxy_hand
from gm_assist.bots.learned.weights_cache import training_setup
from gm_assist.errors import IllegalCommand
from gm_assist.session.seats import seat_at_the_start
from tests.bots.bot_games import hint_for, log_of, play_on, with_bots
from tests.scripted_game import ScriptedGame

REAL = "new alliance-and-betrayal Ann Bob Cy hands=table turns=3 seed=1"


@pytest.mark.parametrize("kind", ["tactician", "random"])
@pytest.mark.parametrize("laid", [(), ("lay-table screen",)])
def test_a_bot_plays_only_what_it_holds_and_no_real_card_is_used_up(laid, kind):
    table, live = with_bots(REAL, *laid, kind=kind)
    play_on(live)
    game, played = table.game, 0
    assert table.view()["phase"] == "over"
    for count, past in enumerate(game.done):
        for move in (move for move in past.step.moves if move.action == "proxy"):
            before = game.after_steps(count)
            before.seed, played = game.seed, played + 1
            assert move.args["card"] in proxy_hand(before, move.args["me"])
    things = game.state.things
    assert played > 1
    assert things[0]["discard"] == ()
    assert (
        things[0]["deck_count"]
        + things[0]["aside_count"]
        + sum(things[one]["hand_count"] for one in (1, 2, 3))
        == 48
    )


def test_its_hand_follows_the_count_of_its_real_cards():
    table = ScriptedGame(REAL, "next alliances")
    before = proxy_hand(table.game, 2)
    table.do("give Ann Bob 1")
    after = proxy_hand(table.game, 2)
    assert (len(before), len(after)) == (2, 3)
    assert set(before) < set(after)
    assert proxy_hand(table.game, 3) != before


def test_the_table_is_told_what_to_do_with_the_real_card():
    table = ScriptedGame(REAL, "next activation", "proxy Bob JS", "play Ann JS")
    assert "One of Bob's real cards goes back into the deck, unseen." in log_of(table)
    assert table.game.state.things[0]["discard"] == ("JS",)


def test_there_are_no_proxies_where_the_app_holds_the_cards():
    table = ScriptedGame("new alliance-and-betrayal Ann Bob Cy seed=1", "next activation")
    with pytest.raises(IllegalCommand, match="the app holds these"):
        table.do("force proxy Bob JS")


def test_a_hint_names_no_card_of_a_hand_that_the_app_cannot_see():
    table = ScriptedGame(REAL, "next end-of-turn")
    seat_at_the_start(table.game, {2: "tactician", 3: "tactician"}, alone=True)
    assert hint_for(table.game, 1) == "Hint: there is nothing better to do now than to go on."


def test_real_hands_need_no_learning_of_their_own():
    book = ScriptedGame(REAL).game.book
    assert training_setup(book, "table", {"hands": "table", "turns": "3"}).options == {"turns": "3"}
