"""Dealing typed roles on screen."""

import pytest
from textual import events

from gm_assist.journal.saves import open_saved, save_new, saved_path
from gm_assist.session.any_roles import new_deal, roles_of
from gm_assist.session.just_deal import begin_just_deal
from gm_assist.session.role_lists import EXAMPLE
from gm_assist.session.role_sets import keep_set, kept_sets, parse_roles
from gm_assist.tui.app import GmAssistApp
from tests.scripted_game import shipped
from tests.tui.driver import app_for, using

WOLVES = parse_roles(EXAMPLE).with_knowing(["Wolf"])


async def settled(user):
    """Waits for the file to be read or written, or the scenario compiled."""
    await user.pilot.pause()
    for worker in list(user.app.workers):
        if worker.name == "in_background":
            await worker.wait()
    await user.pilot.pause()


async def paste(user, text):
    user.app.post_message(events.Paste(text))
    await user.pilot.pause()
    await user.app.keys_taken()


@pytest.mark.slow
async def test_roles_typed_on_the_home_screen_are_dealt_once_they_fit():
    async with using(app_for()) as user:
        await user.press("a")
        await paste(user, "2 [b]Wolf\n{me}")
        await user.press("enter")
        await paste(user, "Ann Lee\nBob\nCy\nDee")
        await user.press("enter", "space", "ctrl+s")
        await settled(user)
        assert "Too few roles: 3 roles for 4 players" in await user.sees("#message")
        await user.press("up", "up", ".", ".", ".")
        assert "4 players: 2 × [b]Wolf and 2 × {me}." in await user.sees()
        await user.press("ctrl+s")
        await settled(user)
        assert roles_of(user.game.book).described() == "2 [b]Wolf, {me}... (know each other: [b]Wolf)"
        for _ in range(4):
            await user.press("space", "enter", "enter")
        assert "Dealt: 2 × [b]Wolf, 2 × {me}." in await user.sees()


@pytest.mark.slow
async def test_every_look_has_one_shape_and_the_deal_resumes_shows_its_roles_and_has_no_result():
    journal = save_new(game := new_deal(WOLVES, ["Ann", "Bob", "Cy", "Dee"], {}))
    begin_just_deal(game)
    shapes, roles = set(), []
    async with using(GmAssistApp(shipped(), journal)) as user:
        for _ in range(4):
            await user.press("space")
            shapes.add(tuple(bool(row[2:40].strip()) for row in await user.lines()))
            roles.append((await user.sees("#card")).split()[2])
            await user.press("enter", "enter")
    assert len(shapes) == 1
    assert sorted(roles) == ["Seer", "Villager", "Wolf", "Wolf"]
    async with using(GmAssistApp(shipped(), open_saved(saved_path(None)))) as user:
        assert (await user.sees("#roster")).count("role hidden") == 4
        assert [offer.key for offer in user.app.page.offers] == ["p", "s", "e", "m"]
        await user.press("e", "y")
        assert (await user.sees("#roster")).split()[1::2] == roles
        first = user.game
        assert not user.view()["over"]
        await user.press("m", "enter")
        await settled(user)
        assert user.game.opening.seed != first.opening.seed
        assert roles_of(user.game.book) == WOLVES


@pytest.mark.slow
async def test_a_set_is_reused_replaced_after_asking_and_forgotten():
    keep_set("w", WOLVES)
    async with using(app_for()) as user:
        await user.press("a")
        await settled(user)
        await user.press("up", "enter", "ctrl+k", "x", "enter")
        await settled(user)
        assert kept_sets() == {"w": WOLVES, "x": WOLVES}
        await user.press("down", "space", "ctrl+k", "w", "enter")
        assert "already kept" in await user.sees()
        await user.press("y")
        await settled(user)
        assert kept_sets()["w"] == parse_roles(EXAMPLE)
        await user.press("up", "up", "up", "delete", "y")
        await settled(user)
        assert list(kept_sets()) == ["x"]


@pytest.mark.slow
async def test_a_pasted_table_and_sign_up_sheet_are_shown_as_they_were_read_before_the_deal():
    async with using(app_for()) as user:
        await user.press("a")
        await paste(user, "Wolf\tEvil\nSeer\tGood")
        assert "more than a role and its count" in await user.sees("#message")
        await paste(user, "Role\tCount\r\nWolf\t2\r\n")
        await paste(user, "- Seer\n- Villager (the rest)")
        assert "For 3 to 12 players: 2 × Wolf, 1 × Seer and Villager for the rest." in await user.sees(
            "#pile"
        )
        await user.press("enter")
        await paste(user, "Holt, Una\tu@example.org\nVic Lee\tv@example.org\nWyn\tw@example.org\n")
        assert "3 players: 2 × Wolf and 1 × Seer." in await user.sees("#pile")
        await user.press("ctrl+s")
        await settled(user)
        assert list(user.view()["players"]) == ["Holt, Una", "Vic Lee", "Wyn"]


async def test_an_unclear_line_of_players_is_explained_and_not_dealt():
    async with using(app_for()) as user:
        await user.press("a")
        await paste(user, '{"Wolf": 1, "Villager": 2}')
        await user.press("enter")
        await paste(user, "Ann, bob@example.org, Cy")
        assert "is an e-mail address" in await user.sees("#pile")
        await user.press("ctrl+s")
        assert "is an e-mail address" in await user.sees("#message")
        assert user.app.journal is None
