"""Playing with bots and alone, and playtesting from the app."""

import pytest

from gm_assist.bots import search
from gm_assist.session.privacy import set_pin
from gm_assist.session.seats import give_seat
from tests.tui.bot_driver import press, with_bots
from tests.tui.driver import DRAWN, FIVE, PLAYING, app_for, costumes_in, using


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(search, "PLANNER_STEPS", 100)
    monkeypatch.setattr("gm_assist.tui.game.solo.bots.PACE", 0.001)


@pytest.mark.slow
async def test_one_person_plays_bots_to_the_end_and_is_shown_no_bots_costume():
    async with using(with_bots([FIVE], 2, 3, 4, 5, kind="planner")) as user:
        while not (view := user.view())["over"]:
            screen = await user.sees()
            if not user.app.secret_page:
                known = {player["role"] for player in view["players"].values()}
                guesses = (line for line in view["log"] if "Guess Who" in line or " took " in line)
                named = " ".join(guesses) + (screen if "Guess Who on" in screen else "")
                assert [
                    one for one in costumes_in(screen) if one.lower() not in known and one not in named
                ] == []
            key = "y" if "Yes, go ahead" in screen else "d" if "Type the number" in screen else "enter"
            await press(
                user,
                "3"
                if "Pick another guest" in screen and view["host"] != "Cy"
                else "2"
                if "Pick another guest" in screen
                else key,
            )
            assert user.keys < 250
        assert any("comes off" in line or "it fails" in line for line in user.view()["log"])


async def test_an_attempt_is_resolved_on_the_table_and_comes_again_after_an_undo():
    async with using(with_bots(PLAYING, 1)) as user:
        user.game.looked.update(dict.fromkeys(range(1, 6), 9))
        await press(user, "enter")
        first = user.app.bots().live.attempt.words
        assert f"{first}." in await user.sees()
        await press(user, "n", "escape")
        assert f"Note: {first}: it fails." in user.view()["log"]
        await press(user, "u", *["y"] * user.game.done[-1].step.discloses, "enter")
        assert user.app.bots().live.attempt.words == first
        before = user.view("referee")["players"]
        await press(user, "y")
        assert f"Note: {first}: it comes off." in user.view()["log"]
        assert user.view("referee")["players"] != before or "wrong" in user.view()["log"][-1]


@pytest.mark.slow
async def test_a_game_of_bots_can_be_stepped_through_and_then_watched():
    async with using(with_bots([FIVE], 1, 2, 3, 4, 5)) as user:
        await press(user, "enter")
        assert len(user.game.done) == 1
        await press(user, "W")
        assert "Game over" in await user.sees()


async def test_a_bot_answers_an_offer_and_keeps_its_hand():
    async with using(with_bots((*DRAWN, "next", "offer Ann Bob 2H for 1"), 2, 3, 4)) as user:
        await press(user, "enter", "escape", "enter")
        assert any(
            line.startswith(("Ann trades", "Bob calls off the trade with Ann")) for line in user.view()["log"]
        )
        await user.press("escape")
        await user.command("view Bob")
        assert "Bob is a bot" in await user.sees()


async def test_taking_over_a_seat_needs_its_pin_and_leaves_a_line_that_no_undo_removes():
    app = app_for(*PLAYING)
    set_pin(app.journal.game, 2, "1234")
    give_seat(app.journal.game, 2, "random")
    async with using(app) as user:
        await user.press("B", "2", "0", *"9999", "enter")
        assert user.game.settings.bots == {2: "random"}
        await user.press(*"1234", "enter", "u")
        assert user.game.settings.bots == {}
        assert "A person takes over Bob's seat." in user.view()["log"]


@pytest.mark.slow
async def test_one_person_switches_seats_with_one_key_only_if_that_was_chosen_at_the_start():
    async with using(with_bots(PLAYING, alone=True)) as user:
        await user.press("tab", "tab")
        assert "You are the Guild" in await user.sees()
        await user.press("tab")
        assert "You are the Arcanist" in await user.sees()
    async with using(app_for(*PLAYING)) as user:
        await user.press("tab")
        assert user.app.secret_page is None


@pytest.mark.slow
async def test_the_new_game_screen_seats_bots():
    async with using(app_for()) as user:
        await press(user, "n")
        await user.click("The Masquerade")
        await user.press(*"Ann", "enter", "ctrl+b", "enter", "ctrl+b", "ctrl+b", *["enter"] * 8)
        assert (user.game.settings.bots, user.game.settings.alone) == ({2: "tactician", 3: "random"}, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "words"), [("", "Wins by role"), ("odds.kill=50", "The variant less the base")]
)
async def test_a_simulation_and_a_comparison_run_from_the_home_screen(variant, words):
    async with using(app_for(), size=(100, 60)) as user:
        await press(user, "p")
        await user.click("The Masquerade")
        await user.press("m", "backspace", "backspace", "up", *variant)  # while the study is still playing
        await press(user, "enter")
        assert user.app.page.finished
        assert words in await user.sees()
        await press(user, "7", "enter")
        assert ("Game over" in await user.sees()) == (not variant)
