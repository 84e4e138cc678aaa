"""Arranging the terrain during set-up."""

from contextlib import asynccontextmanager
from functools import partial

import pytest

from gm_assist.autoplay.models import tabletop_of
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.miniatures.terrain_actions import where_forbidden
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.tui.game.solo.terrain import open_terrain_editor
from tests.scripted_game import ScriptedGame
from tests.table_games import MACHINES
from tests.tui.driver import app_for, using

TWO_PIECES = (
    *MACHINES[:2],
    "add-terrain Wall 10/10+16/10+16/12+10/12 blocks_move",
    "add-terrain Mud 30/20+38/20+38/28+30/28 difficult",
)


@asynccontextmanager
async def editing(*lines):
    async with using(app_for(*lines)) as user:
        await user.pilot.pause()
        user.app.act(partial(open_terrain_editor, user.app.page.flow))
        await user.pilot.pause()
        yield user


def terrain(user):
    return MiniaturesView(user.app.pages[0].flow.view).terrain()


def boxes(user):
    return [tuple(piece.box) for piece in terrain(user)]


async def test_a_move_and_a_turn_are_one_step_to_undo():
    async with editing(*TWO_PIECES) as user:
        before = boxes(user)
        await user.press("right", "right", "shift+down", "T")
        assert boxes(user) == before
        await user.press("enter")
        assert boxes(user)[0] == ("Wall 1", 14, 8.25, 2, 6)
        await user.press("u")
        assert boxes(user) == before
        await user.press("U", "left", "escape")
        assert boxes(user)[0] == ("Wall 1", 14, 8.25, 2, 6)


async def test_a_click_picks_a_piece_and_another_moves_it_no_further_than_the_edge():
    async with editing(*TWO_PIECES) as user:
        await user.click("~~")
        assert "Mud 2: difficult" in await user.sees("#legend")
        await user.pilot.click("#map", offset=(1, 1))
        await user.press("t", "left", "up", "tab")
        _, x, y, width, _ = boxes(user)[1]
        assert (x, y, width) == pytest.approx((0, 0, 9.8), abs=0.02)


async def test_a_piece_of_the_scenario_and_a_piece_of_ones_own_are_added():
    async with editing(*TWO_PIECES) as user:
        await user.press("a", "1", "up", "enter")
        assert boxes(user)[2] == ("Hut 3", 22, 15.5, 4, 3)
        await user.press("a", "3", "enter")
        assert "Give the piece a name" in await user.sees()
        await user.type("[b]Pond")
        await user.press("down", "ctrl+u", "x", "enter")
        assert "The width must be a number of inches from 0.25 to 48." in await user.sees()
        await user.press("backspace", "6", "enter", "2", "5", "enter", "enter")
        pond = terrain(user)[3]
        assert (pond.name, pond.traits, len(pond.points), pond.box.width) == ("[b]Pond", ("difficult",), 8, 6)
        assert "[b]Pond 4: difficult" in await user.sees("#legend")


async def test_removing_clearing_and_laying_a_new_table():
    async with editing(*TWO_PIECES) as user:
        await user.press("d")
        assert [piece.title for piece in terrain(user)] == ["Mud 2"]
        await user.press("C", "right")
        assert not terrain(user)
        assert "Press a to add a piece" in await user.sees()
        await user.press("n")
        assert {piece.name for piece in terrain(user)} == {"Hut", "Thicket"}
        await user.press(*"uuuuuu")
        assert "The last step did not change the terrain" in await user.sees()
        assert MiniaturesView(user.app.pages[0].flow.view).mode() == "screen"


@pytest.mark.parametrize(
    ("lines", "reason"),
    [(MACHINES[:1], "no model of the table"), ((*MACHINES, "next initiative"), "can be changed only")],
)
async def test_the_editor_says_why_it_cannot_open(lines, reason):
    async with editing(*lines) as user:
        assert reason in await user.sees()
        assert len(user.app.pages) == 1


TRENCHES = ("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen")


@pytest.mark.parametrize(
    ("piece", "where"),
    [
        ("22/22+26/22+26/26+22/26 blocks_move", 'within 6.1" of the centre'),
        ("1/20+4/20+4/24+1/24 blocks_move", 'within 2" of an edge'),
        ("8/20+12/20+12/24+8/24 blocks_move", None),
        ("22/22+26/22+26/26+22/26 cover", None),
    ],
)
async def test_an_impassable_piece_may_stand_where_the_scenario_has_none_and_a_line_says_so(piece, where):
    async with editing(*TRENCHES, f"add-terrain Wall {piece}") as user:
        shown = await user.sees("#legend")
        assert f"nothing impassable {where}, but" in shown if where else "nothing impassable" not in shown


@pytest.mark.parametrize("new", ["alliance-and-betrayal Ann Bob Cy", "malifaux-encounter Ann Bob"])
def test_the_apps_own_terrain_is_never_out_of_place(new):
    for seed in range(5):
        game = ScriptedGame(f"new {new} seed=1", "lay-table screen", f"lay-terrain {seed}").game
        pieces = MiniaturesView(View(game, TABLE)).terrain()
        assert {where_forbidden(tabletop_of(game.book), piece) for piece in pieces} == {None}


def test_clearing_a_bare_table_logs_nothing():
    table = ScriptedGame(*TWO_PIECES, "remove-terrain", "remove-terrain")
    cleared = [line for line in table.view("referee")["log"] if "cleared" in line]
    assert cleared == ["The table is cleared of 2 pieces of terrain."]
