"""No glance, slip or held key shows a secret to the wrong person."""

import pytest
from textual import events

from gm_assist.crash import crash_message
from gm_assist.tui.game.table import PublicGameScreen
from tests.tui.driver import COSTUMES, DEALT, PLAYING, app_for, costumes_in, using


def looks(user):
    return [line for line in user.view()["log"] if "look" in line]


@pytest.mark.slow
@pytest.mark.parametrize("key", ["enter", "space", "escape", "3", "y", "p"])
@pytest.mark.parametrize("start", [[], ["enter"], ["enter", "space", "3"], ["enter", "space", "3", "enter"]])
async def test_a_held_key_exposes_no_other_hand(start, key):
    async with using(app_for(*DEALT)) as user:
        await user.press(*start)
        allowed = ["Bob had a private look."] if "space" in start or (key == "space" and start) else []
        await user.press(*[key] * 10)
        assert looks(user) == allowed
        assert costumes_in(await user.sees()) <= ({"Guild"} if allowed else set())


@pytest.mark.slow
@pytest.mark.parametrize("entry", [["p", "3", "space"], ["R", "space"]])
@pytest.mark.parametrize("cause", ["escape", "ctrl+c", "blur", "idle", "shrink"])
async def test_a_secret_is_hidden_by(cause, entry):
    async with using(app_for(*PLAYING)) as user:
        await user.press(*entry, *["l"] * (cause != "escape"))
        assert "Arcanist" in await user.sees()
        if cause == "blur":
            user.app.post_message(events.AppBlur())
        elif cause == "idle":
            user.app.last_input -= 1000
            for _ in range(100):  # the app looks once a second, and later on a busy machine
                await user.pilot.pause(0.1 if user.app.secret_page else 0)
        elif cause == "shrink":
            await user.pilot.resize_terminal(40, 10)
            await user.pilot.resize_terminal(80, 24)
        else:
            await user.press(cause)
        assert not costumes_in(await user.sees())
        assert user.app.secret_page is None


@pytest.mark.slow
async def test_a_pin_guards_the_look_and_outlasts_a_restart():
    async with using(app_for(*PLAYING)) as user:
        await user.press("p", "3", "space")
        assert "Set a PIN" in await user.sees()
        await user.press("P", *"4711", "enter", *"4712", "enter")
        assert "did not match" in await user.sees()
        await user.press(*"4711", "enter", *"4711", "enter")
    async with using(app_for()) as user:
        await user.press("enter", "p", "3", "space", *"1234")
        assert "1234" not in await user.sees()
        await user.press("space")
        assert "That is not the PIN." in await user.sees()
        await user.press("enter")
        assert not costumes_in(await user.sees())
        await user.press(*"4711", "enter")
        assert "You are the Arcanist" in await user.sees()
        assert looks(user) == ["Cy had a private look."] * 2


async def test_a_game_without_a_referee_has_no_way_into_referee_mode():
    async with using(app_for("new masquerade Ann Bob Cy referee=no", "next activation")) as user:
        await user.press("R", "space")
        await user.command("view referee")
        assert "no referee" in await user.sees()
        assert user.app.secret_page is None


async def test_a_secret_typed_at_the_table_is_masked_sent_behind_the_curtain_and_forgotten():
    async with using(app_for(*DEALT)) as user:
        await user.type(":target Bob Dee")
        await user.press("home", "x", "backspace")
        assert ": target Bob •••" in await user.sees()
        await user.press("enter")
        assert "Pass the laptop to Bob" in await user.sees()
        assert user.view("Bob")["players"]["Bob"]["target"] is None
        await user.press("space", "y", "enter", "enter", ":", "up")
        assert user.view("Bob")["players"]["Bob"]["target"] == "Dee"
        assert user.app.history == []
        assert "target Bob" not in await user.sees()


async def test_what_the_referee_types_of_a_secret_is_not_in_the_tables_history():
    async with using(app_for(*DEALT)) as user:
        await user.press("R", "space")
        await user.command("target Bob Dee")
        await user.command("rename Bob Rob")
        assert user.app.history == ["rename Bob Rob"]


async def test_a_step_that_shows_a_secret_asks_first_and_so_does_its_undo():
    async with using(app_for(*PLAYING)) as user:
        await user.command("kill Eve")
        await user.press("enter", "enter", "space")
        assert not costumes_in(await user.sees())
        await user.press("y")
        assert "Outcast" in await user.sees()
        await user.press("u", "y")
        assert not costumes_in(await user.sees())
        assert "Undone, though" in user.view()["log"][-1]


async def test_the_rules_list_what_may_be_in_play_and_not_what_is():
    async with using(app_for("new masquerade Ann Bob Cy", "next activation"), size=(120, 40)) as user:
        await user.press("r")
        screen = await user.sees()
        assert all(f"• {role}." in screen for role in COSTUMES if role != "Guild")
        assert "• Guild." not in screen


async def test_a_crash_prints_no_secret(monkeypatch, capsys):
    app = app_for(*PLAYING)

    def fail(page):
        secret = page.flow.game.state.things[3]["role"]
        raise ValueError(secret)

    with pytest.raises(ValueError, match="arcanist"):
        async with using(app) as user:
            monkeypatch.setattr(PublicGameScreen, "draw", fail)
            await user.press("enter")
    printed = "".join(capsys.readouterr()) + crash_message(app.crash)
    assert "a fault of its own (ValueError" in printed
    assert "arcanist" not in printed.lower()
    assert "Traceback" not in printed


async def test_no_screenshot_can_be_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using(app_for(*PLAYING)) as user:
        await user.press("R", "space", "ctrl+p")
        await user.type("screen")
        await user.pilot.pause(0.3)
        assert "Screenshot" not in await user.sees()
        assert user.app.screen is not user.app.page
        user.app.save_screenshot(path=str(tmp_path))
        user.app.action_screenshot(path=str(tmp_path))
        await user.pilot.pause(0.1)
    assert not list(tmp_path.rglob("*.svg"))


@pytest.mark.slow
async def test_names_and_notes_stay_text():
    names = ["[bold]Zoë[/b]", "[@click=app.quit]x", "{player}"]
    async with using(app_for(f'new masquerade {names[0]} "{names[1]}" {names[2]}'), size=(120, 40)) as user:
        await user.command("note [/b] [red]$error")
        await user.press("enter")
        screen = await user.sees()
        assert [name for name in names if name in screen] == names
        await user.press("3", "enter", "enter", "enter")
        assert f"I am {names[0]}: show me" in await user.sees()
        await user.press("space")
        assert f"For {names[0]} alone" in await user.sees()
        await user.press("escape", "escape", "l")
        assert "Note: [/b] [red]$error" in await user.sees()
        await user.press("escape", "x", "6")
        assert names[0] in await user.sees()


@pytest.mark.slow
@pytest.mark.parametrize(
    "start", ['force "target" Bob ', '"TARGET"   "Bob" ', "target\N{NO-BREAK SPACE}Bob "]
)
async def test_a_secret_is_masked_however_the_command_is_spelled(start):
    async with using(app_for(*DEALT)) as user:
        await user.press(":")
        user.app.post_message(events.Paste(f"{start}Zzz"))
        await user.pilot.pause()
        await user.press("z")
        screen = await user.sees()
        assert "•••" in screen
        assert "Zzz" not in screen
