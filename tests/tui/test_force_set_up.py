"""Choosing, pasting, editing and keeping a force, and keeping terrain, on screen."""

from textual import events

from gm_assist.autoplay.models import tabletop_of
from gm_assist.session.kept_files import KEPT_FORCES, KEPT_TERRAIN
from tests.force_lists import CREW_OF_NAMES, WARBAND
from tests.tui.bot_driver import press, with_bots
from tests.tui.driver import using

LINES = ["new malifaux-encounter Ann Bob", "lay-table screen"]


def force(app):
    game = app.journal.game
    return tabletop_of(game.book).force_of(game.state.things, 1)


async def test_a_pasted_list_is_shown_edited_and_kept():
    async with using(app := with_bots(LINES, alone=True)) as user:
        await press(user, "f", "1", "p")
        app.post_message(events.Paste(WARBAND))
        await user.sees()
        await app.keys_taken()
        assert 'is a list for "Trench Crusade"' in await user.sees()
        app.post_message(events.Paste(CREW_OF_NAMES))
        await user.sees()
        await app.keys_taken()
        assert "not hired: Stray" in await user.sees()
        await press(user, "2", "e", "end", "s", "enter", "escape", "k", "m", "enter")
        assert [each.name for each in force(app)][1:] == ["Owls", "Guard", "Guard 2"]
        assert KEPT_FORCES.names() == ["m"]


async def test_editing_a_stand_in_keeps_the_rest_of_its_force():
    async with using(app := with_bots(LINES, alone=True)) as user:
        await press(user, "f", "1", "s", "3")
        shooters = force(app)
        await press(user, "2", "x")
        assert force(app) == (shooters[0], *shooters[2:])
        assert shooters[-1].name == "Gunman"


async def test_terrain_is_kept_and_laid_again():
    async with using(with_bots(LINES, alone=True)) as user:
        await press(user, "T", "a", "k", "m", "enter")
        kept = user.view()["table"]
        await press(user, "a", "1")
        assert (KEPT_TERRAIN.names(), user.view()["table"]) == (["m"], kept)
        assert "The layout m is laid." in await user.sees()
