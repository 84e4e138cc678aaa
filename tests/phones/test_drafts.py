"""Words that are typed on a phone are kept until they are sent or discarded, in Chromium."""

import pytest

from gm_assist.engine.views.view import View
from gm_assist.session.privacy import issue_token
from tests.phones.club import club, phone_of, play
from tests.tui.driver import MUSTERED, PLAYING

WORDS = "Dee lied about the bridge"


async def open_note(phone):
    await phone.page.click("#tools >> text=Notes")
    await phone.page.click("text=Write a private note")
    return phone.page.locator("#form input")


@pytest.mark.slow
async def test_a_note_is_sent_after_back_a_new_phase_and_the_end_of_the_game(browser):
    async with club(*PLAYING) as user:
        bob = await phone_of(browser, user, 2)
        box = await open_note(bob)
        await box.fill(WORDS)
        await bob.tap("Go on", "Back")
        assert await box.input_value() == WORDS
        await bob.photograph("draft")
        user.app.act(lambda: play(user, "next over"))
        await bob.tap("Go on", "Yes")
        assert View(user.game, 2).log.memos() == [f"Bob's private note: {WORDS}"]
        assert await bob.has_in_sight("#status")
        await bob.page.click("text=Write a private note")
        assert await box.input_value() == ""
        assert bob.problems == []


@pytest.mark.slow
async def test_a_note_outlasts_hiding_cancel_and_a_reload_for_its_own_seat_alone(browser):
    async with club(*PLAYING) as user:
        bob = await phone_of(browser, user, 2)
        box, address = await open_note(bob), bob.page.url
        await box.fill(WORDS)
        await bob.page.evaluate("dispatchEvent(new Event('blur'))")
        assert await box.count() == 0
        await bob.page.click("#tools >> text=Notes")
        assert await box.input_value() == WORDS
        await bob.tap("Cancel")
        await bob.sees(f"Draft: {WORDS}")
        await bob.photograph("draft-in-notes")

        await bob.page.goto(f"{address.partition('#')[0]}#{issue_token(user.game, 3)}")
        await bob.page.locator("#whose", has_text="Cy").wait_for()
        assert await (await open_note(bob)).input_value() == ""
        await bob.page.goto(address)
        await bob.page.locator("#whose", has_text="Bob").wait_for()
        assert WORDS not in await bob.page.content()
        assert await (await open_note(bob)).input_value() == WORDS
        assert WORDS.encode() not in b"".join(bob.sent)

        await bob.page.click("#form >> text=Discard")
        await bob.page.reload()
        assert await (await open_note(bob)).input_value() == ""


@pytest.mark.slow
async def test_a_refusal_is_in_sight_and_the_words_of_a_stale_move_come_back(browser):
    async with club(*MUSTERED) as user:
        bob = await phone_of(browser, user, 2)
        await bob.tap("Add miniatures", "Go on")
        assert await bob.has_in_sight("#form .error")
        await bob.page.fill("#form input", "Aurlok Totem")
        user.app.act(lambda: play(user, "mini Bob Bow"))
        await bob.tap("Go on")
        await bob.sees("What you typed is kept")
        assert await bob.has_in_sight("#status")
        await bob.photograph("stale")
        await bob.tap("Add miniatures")
        assert await bob.page.input_value("#form input") == "Aurlok Totem"


@pytest.mark.slow
async def test_a_lost_network_is_said_in_the_form_and_the_note_is_sent_afterwards(browser):
    async with club(*PLAYING) as user:
        bob = await phone_of(browser, user, 2)
        await (await open_note(bob)).fill(WORDS)
        await bob.tap("Go on")
        await bob.context.set_offline(True)
        await bob.tap("Yes")
        await bob.sees("did not answer")
        assert await bob.has_in_sight("#form .error")
        await bob.photograph("offline")
        await bob.context.set_offline(False)
        await bob.tap("Yes")
        await bob.page.locator("#sheet").get_by_text(f"note: {WORDS}").wait_for()
        assert len(View(user.game, 2).log.memos()) == 1
