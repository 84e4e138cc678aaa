"""The public page at 1920 by 1080, in Chromium."""

import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

import gm_assist.phones
from gm_assist.library.library import Library
from gm_assist.mechanics.tabletop.rules import Tabletop
from gm_assist.phones.hub import Hub
from gm_assist.phones.server import PhoneServer
from gm_assist.tui.themes import DARK, LIGHT
from tests.engine.test_properties import BOOKS
from tests.phones.club import Phone, club, until
from tests.project.test_docs import DOCS
from tests.random_games import RandomGame, history, twin
from tests.scripted_game import ScriptedGame
from tests.tui.driver import DRAWN, MUSTERED

TV = (1920, 1080)
FAULTS = (Path(__file__).parent / "tv_faults.js").read_text(encoding="utf-8")


@asynccontextmanager
async def television(browser):
    """Gives a function that shows a game, and returns the page once it is drawn."""
    server, page = PhoneServer(Hub(), "127.0.0.1", 0), await browser.new_page(color_scheme="dark")
    await page.set_viewport_size({"width": TV[0], "height": TV[1]})
    await until(lambda: server.listener.started)
    await page.goto(server.url)

    async def show(game, name):
        server.hub.show(None)
        await page.wait_for_function(
            "() => document.getElementById('notice').textContent.startsWith('No game')"
        )
        server.hub.show(game)
        await page.wait_for_function("() => !document.getElementById('game').hidden")
        assert await page.evaluate(FAULTS) == [], name
        if folder := os.environ.get("GM_ASSIST_PHOTOS"):
            await page.screenshot(path=f"{folder}/tv-{name}.png")
        return page

    try:
        yield show
    finally:
        server.stop()


async def test_every_scenario_fits_at_every_player_count_and_can_be_read_across_a_room(browser):
    async with television(browser) as show:
        for name, book in BOOKS.items():
            for seed in range(book.scenario.players.max - book.scenario.players.min + 1):
                games = history(book, seed)
                for part in (1, 2, 3):
                    page = await show(games[(len(games) - 1) * part // 3], f"{name}-{seed}-{part}")
                assert await page.locator("#map svg").count() == ("battlefield" in book.document)
            if book.registry.find(Tabletop):
                games = [twin(game) for game in RandomGame(book, 1, "screen").steps()]
                await show(games[len(games) // 2], f"{name}-on-screen")


async def test_lines_that_cannot_fit_take_turns(browser):
    game = ScriptedGame(*MUSTERED, "mini Ann Pike count=15 focus=1", "mini Bob Bow count=15").game
    async with television(browser) as show:
        page = await show(game, "crowded")
        pages = int((await page.get_attribute("#panel h2", "data-page")).split("/")[1])
        assert pages > 1
        assert "Ann: Sage" in await page.inner_text("#panel")
        await page.wait_for_function("() => !document.getElementById('panel').innerText.includes('Sage')")
        assert await page.evaluate(FAULTS) == []


async def test_the_winner_comes_above_all(browser):
    async with television(browser) as show:
        page = await show(ScriptedGame(*DRAWN, "vp Cy 9", "next over").game, "won")
        assert await page.inner_text("#headline") == "★ Cy wins."
        assert await page.evaluate("parseFloat(getComputedStyle(headline).fontSize)") > 150
        assert await page.locator("#players .name").first.inner_text() == "Cy"


async def test_a_restarted_clock_is_sent_at_once_and_the_home_screen_is_no_game(browser, monkeypatch):
    async with club(*DRAWN) as user:
        await user.press("escape", "n")
        tv = await Phone().open(browser, user, size=TV)
        await tv.page.wait_for_function("() => /^2:5[0-7]$/.test(time.textContent)")
        assert await tv.page.evaluate(FAULTS) == []
        await tv.photograph("tv-clock")
        user.app.act(lambda: user.app.clock.work("restart"))
        await tv.page.wait_for_function("() => /^(3:00|2:5[89])$/.test(time.textContent)")
        user.app.act(user.app.go_home)
        await tv.sees("No game is open")
        assert "Alliance" not in await tv.page.inner_text("body")


def test_the_pages_have_the_laptops_colours():
    sheet = (Path(gm_assist.phones.__file__).parent / "page" / "page.css").read_text(encoding="utf-8")
    for part, theme in zip(sheet.split("prefers-color-scheme: light"), (DARK, LIGHT), strict=True):
        colours = dict(re.findall(r"--([\w-]+): (#\w+)", part))
        assert len(colours) > 12
        assert colours.items() <= theme.variables.items()


async def test_a_score_that_is_kept_in_a_reminder_is_shown(browser):
    table = ScriptedGame("new lighthouse Ann Bob Cy Dee Eve Fay", "next", library=Library(DOCS / "examples"))
    async with television(browser) as show:
        assert "Ships wrecked: 0 of 3" in await (await show(table.game, "wrecks")).inner_text("#panel")
