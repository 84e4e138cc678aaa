"""Bargaining with bots on screen, at 80 by 24."""

import asyncio
from contextlib import asynccontextmanager

from gm_assist.mechanics.bargains.talks import partners, unpaid_debts
from tests.tui.bot_driver import is_busy, press, with_bots
from tests.tui.driver import app_for, using

START = ("new alliance-and-betrayal Ann Bob Cy seed=1", "next alliances")
LEADING = (*START, 'vp Ann 9 "a head start"')


@asynccontextmanager
async def against_bots(lines):
    async with using(with_bots(lines, 2, 3, kind="tactician")) as user:
        await user.app.keys_taken()
        while is_busy(user.app):
            await asyncio.sleep(0.005)
        yield user


async def test_the_bots_speak_unasked_and_one_key_makes_a_deal():
    async with against_bots(START) as user:
        assert "2 Accept Bob" in await user.sees("#moves")
        await press(user, "2")
        assert "Bob and Ann have a deal" in await user.sees()
        await press(user, "enter", "2", "enter", "enter", "y")
        assert user.view()["players"]["Ann"]["joint"]


async def test_a_price_is_named_in_three_keys_and_paid_in_two():
    async with against_bots(LEADING) as user:
        await press(user, "m", "2", "0")
        assert "Bob wants" in await user.sees("#side")
        await press(user, "2")
        assert "Enter Pay Bob" in await user.sees("#moves")
        await press(user, "enter")
        things = user.game.state.things
        assert (partners(things)[1], unpaid_debts(things)) == (2, [])
        assert things[2]["vp"] == 9 - things[1]["vp"] > 0


async def test_a_typed_proposal_is_answered_at_once_and_an_undo_stays_undone():
    async with against_bots(LEADING) as user:
        await press(user, *":propose", "space", *"Ann", "space", *"Cy", "enter")
        assert "Cy wants" in await user.sees("#side")
        steps = len(user.game.done)
        await press(user, "u")
        await press(user, *["y"] * ("Yes, undo" in await user.sees()))
        assert len(user.game.done) == steps - 1


async def test_a_choice_made_before_a_deal_is_asked_for_again():
    async with against_bots(LEADING) as user:
        await press(user, "enter", "0", "enter", "m", "2", "3", "enter")
        assert "Enter Name an ally again" in await user.sees("#moves")
        await press(user, "enter", "2")
        assert user.view("referee")["players"]["Ann"]["ally"] == "Bob"


async def test_leaving_the_phase_with_no_answer_does_not_keep_the_bots_apart():
    async with against_bots(START) as user:
        await press(user, "n", "y")
        assert user.view()["players"]["Bob"]["joint"]


async def test_a_game_without_bots_has_no_such_entry():
    async with using(app_for(*START)) as user:
        assert "Pass the laptop" in (screen := await user.sees())
        assert "Propose" not in screen


async def test_a_bots_offer_of_cards_has_a_key():
    lines = ("new alliance-and-betrayal Ann Bob Cy seed=1", "next draw", "draw Ann=7C,6C Bob=8H,KH Cy=3D,2C")
    async with against_bots((*lines, "next alliances", "offer Bob Ann 8H for 1")) as user:
        assert "k See the cards that Bob offers" in await user.sees("#moves")
        await press(user, "k")
        assert "8♥" in await user.sees()
