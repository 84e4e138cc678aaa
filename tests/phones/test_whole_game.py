"""A whole game in which every player's move is made on a phone."""

import asyncio

import pytest

from gm_assist.session.privacy import issue_token
from tests.phones.club import Phone, club, until
from tests.tui.driver import DRAWN


@pytest.mark.slow
async def test_five_turns_of_alliances_from_phones_end_with_the_winner_on_every_page(browser):
    async with club(*DRAWN) as user:
        await user.press("escape")
        tokens = [issue_token(user.game, seat) for seat in (1, 2, 3, 4)]
        phones = await asyncio.gather(*(Phone().open(browser, user, token) for token in tokens))
        tv = await Phone().open(browser, user, size=(1920, 1080))

        async def go_on(to):
            await user.command(f"next {to}")
            await user.press(*["y"] * (type(user.app.page).__name__ == "ConfirmDialog"))
            await until(lambda: user.view()["phase"] == to)

        async def name(phone, ally):
            await phone.tap("You have a choice", "Name an ally", ally, "Yes", "Hide")

        for turn in range(1, 6):
            await go_on("alliances")
            await tv.sees(f"Turn {turn} of 5 · alliances")
            await asyncio.gather(*map(name, phones, ("Bob", "Ann", "Nobody", "Nobody")))
            await go_on("activation")
            await tv.sees("Ann ⇄ Bob")
        await user.command("vp Cy 30")
        await go_on("over")
        for page in (*phones, tv):
            await page.sees("★ Cy wins.")
            assert page.problems == []
        await phones[2].photograph("end")
        await tv.photograph("tv-end")
