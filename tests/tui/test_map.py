"""The map of a game on screen: the ground that a miniature can reach, the zoom, and the full map screen."""

from math import dist
from random import Random

import pytest

from gm_assist.autoplay.orders import walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.reach import NEAR_ENOUGH, movement_reach
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.reports.map_shapes import MapHighlight, map_drawing, miniatures_overlay
from gm_assist.tui.map.canvas import MapWindow, TerminalMapCanvas
from gm_assist.tui.text.paint import PlayerNameHighlighter
from tests.fight_set_ups import encounter
from tests.scripted_game import ScriptedGame
from tests.table_games import MACHINES
from tests.tui.bot_driver import press, with_bots
from tests.tui.driver import using

TERRAIN = (
    "remove-terrain",
    "add-terrain Wall 12/6+13/6+13/14+12/14 blocks_move",
    "add-terrain Mud 2/8+9/8+9/12+2/12 difficult",
    "add-terrain Wire 8/13+11/13+11/14+8/14 dangerous",
)
BEGIN = ("next initiative", "order Ann Bob", "next")
BY_A_WALL = (*MACHINES, *TERRAIN, "place A1 10,10", *BEGIN)
IN_A_CROWD = (
    *MACHINES,
    *TERRAIN,
    "place A1 10,10",
    "place A2 10,8",
    "place B1 8.8,10",
    "place B2 8,8",
    *BEGIN,
)
TRENCHES = (
    *("new alliance-and-betrayal Ann Bob Cy seed=1", "lay-table screen", "suits Ann=S Bob=H Cy=D"),
    *("next deployment", "order Ann Bob Cy", "zone Ann nw", "zone Bob ne", "zone Cy se", "deploy"),
    *(*TERRAIN, "place A1 10,10", *(f"place A{n} {2 * n},30" for n in range(2, 9))),
    *("next initiative", "order Ann Bob Cy", "next"),
    *("draw Ann=3H,9H Bob=9S,9D Cy=9C,JH", "next activation"),
)


def game_and_miniature(lines):
    """The `place` commands are forced, since they put miniatures outside their deployment zones."""
    table = ScriptedGame(lines[0])
    table.do(*forced(lines[1:]))
    return table.game, next(
        one for one in MiniaturesView(View(table.game, TABLE)).tokens() if one.label == "A1"
    )


def forced(lines):
    return [f"force {line}" if line.startswith("place") else line for line in lines]


def kinds(lines, *points, first_move=None):
    game, miniature = game_and_miniature(lines)
    reach = movement_reach(game, miniature.id, first_move)
    reach.work_out(points)
    return [reach.known.get(point) for point in points]


def test_reach_goes_round_walls_and_is_slowed_by_difficult_ground():
    open_ground, behind_the_wall, in_the_wall, in_the_mud = (10, 6.5), (13.8, 10), (12.5, 10), (6.5, 10)
    found = kinds(BY_A_WALL, open_ground, in_the_wall, in_the_mud, (40, 30))
    assert found == ["one move", None, "more moves", None]
    assert kinds(TRENCHES, behind_the_wall, (10, 6.2)) == ["risky", "one move"]  # the way round needs a dash


def test_a_way_that_needs_a_roll_is_risky():
    beyond_a_move, in_the_wire, near = (10, 1), (9.5, 13.5), (10, 7)
    assert kinds(TRENCHES, beyond_a_move, in_the_wire, near) == ["risky", "risky", "one move"]
    assert kinds(TRENCHES, near, first_move="dash") == ["risky"]
    assert kinds(TRENCHES, near, beyond_a_move, first_move="walk") == ["one move", None]
    assert kinds(IN_A_CROWD, (10.5, 12.5)) == ["risky"]


@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize("lines", [BY_A_WALL, IN_A_CROWD, TRENCHES], ids=["wall", "crowd", "trenches"])
def test_a_cell_is_shown_as_reachable_only_if_the_order_to_go_there_ends_there(lines, zoom):
    game, miniature = game_and_miniature(lines)
    scene = miniatures_overlay(game, highlight=MapHighlight(miniature.id, action_points=1))
    drawing = map_drawing(MapView(View(game, TABLE)).battlefield(), scene)
    canvas = TerminalMapCanvas(drawing, 41, 21, PlayerNameHighlighter(), MapWindow(zoom, miniature.at))
    scene.reach.work_out(canvas.points().values())
    canvas.lines()
    things, walk = game.state.things, orders_of(game.book).plain_walk
    ways = {
        cell: walk_to(walk, things, miniature.id, point).approach(things).legs
        for cell, point in canvas.points().items()
    }
    arriving = {
        cell
        for cell, legs in ways.items()
        if legs and dist(legs[-1].points[-1], canvas.point_at(cell)) <= NEAR_ENOUGH
    }
    assert len(canvas.reach_at) > 10
    assert set(canvas.reach_at) <= arriving
    assert arriving - set(canvas.reach_at) <= set(canvas.terrain_at)

    sure = sorted(cell for cell, kind in canvas.reach_at.items() if kind != "risky")
    for cell in Random(1).sample(sure, min(len(sure), 8)):
        played, _ = game_and_miniature(lines)
        for leg in ways[cell]:
            args = {"miniature": miniature.id, "to": leg.points[-1], "via": leg.points[1:-1], "ap": None}
            played.play(Command(walk.table.names[leg.manoeuvre], args))
        assert dist(played.state.things[miniature.id]["at"], canvas.point_at(cell)) <= NEAR_ENOUGH


def test_a_reach_is_kept_until_the_game_changes():
    game, miniature = game_and_miniature(BY_A_WALL)
    before = movement_reach(game, miniature.id)
    assert movement_reach(game, miniature.id) is before
    game.play(Command("walk", {"miniature": miniature.id, "to": (10, 7), "via": None, "ap": None}))
    assert movement_reach(game, miniature.id) is not before


async def test_the_map_zooms_in_on_a_crowd_until_another_zoom_is_chosen():
    async with using(with_bots(forced(IN_A_CROWD), 2)) as user:
        await press(user, "escape")
        shown, panel = await user.sees("#map"), user.app.page.board.map
        assert "A1 engaged by B1 · zoom 2×" in shown
        assert "▫ risky" in shown
        zooms = []
        for _ in range(4):
            await press(user, "z")
            zooms.append(panel.zoom)
        assert zooms == [1, 2, 4, 2]


async def test_the_full_map_lists_terrain_and_miniatures_and_zooms():
    async with using(with_bots(forced(IN_A_CROWD), 2), (120, 36)) as user:
        await press(user, "M")
        legend = await user.sees("#legend")
        assert "Wall 1: impassable" in legend
        assert "A1 Sage: health 10 of 10, engaged by B1" in legend
        await press(user, "z")
        assert "↖A2" in await user.sees("#map")
        await press(user, "left", "up")
        assert "↖A2" not in await user.sees("#map")
        assert "A2" in await user.sees("#map")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
@pytest.mark.parametrize("is_crowded", [False, True])
async def test_the_labels_round_the_miniature_in_hand_are_near_their_true_places(size, is_crowded):
    lines = list(encounter())
    spots = [(x, y) for y in (16.7, 18, 19.3) for x in (15.4, 16.7, 18, 19.3, 20.6) if (x, y) != (18, 18)]
    labels = [f"{side}{number}" for number in range(1, 8) for side in "AB"][1:]
    crowd = [f"{label} {x},{y}" for label, (x, y) in zip(labels, spots, strict=False)]
    others = [f"force place {place}" for place in crowd] if is_crowded else ["force place B1 28,18"]
    lines[-3:-3] = others
    async with using(with_bots(lines, 2), size) as user:
        await press(user, "enter")
        panel = user.app.page.board.map
        assert (panel.zoom > 1) == is_crowded
        canvas = panel._canvas
        for token in {one for one in canvas.tokens_at.values() if dist(one.at, (18, 18)) <= 4}:
            cells = (cell for cell, one in canvas.tokens_at.items() if one == token)
            assert min(dist(canvas.point_at(cell), token.at) for cell in cells) <= 1.5
