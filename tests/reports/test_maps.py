"""The shapes of a map, and what the terminal and the SVG renderer make of them."""

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, BattlefieldMap, MapCaption, MapFeature
from gm_assist.mechanics.battlefield.view import MapView
from gm_assist.reports.map_shapes import DrawnMapMarker, DrawnMapToken, map_drawing, miniatures_overlay
from gm_assist.reports.map_svg import map_svg
from gm_assist.scenario.field_store import GAME
from gm_assist.tui.map.canvas import TerminalMapCanvas, legend_symbol
from gm_assist.tui.text.paint import PlayerNameHighlighter
from tests.scenario_data.encounter import placing
from tests.scripted_game import shipped
from tests.table_games import table_game

CENTRE = BattlefieldArea("the centre", 12, 6)


def terminal_rows(drawing, size=(120, 60)):
    return [line.lead.plain for line in TerminalMapCanvas(drawing, *size, PlayerNameHighlighter()).lines()]


def svg_texts(element):
    for child in element.children:
        yield from [child] if isinstance(child, str) else svg_texts(child)


def drawing_of(game):
    return map_drawing(MapView(View(game, TABLE)).battlefield(), miniatures_overlay(game))


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_both_renderers_show_every_miniature_and_marker_of_a_game(scenario):
    game = table_game(scenario, 1)
    game = game.after_steps(len(game.done) // 2)
    table = View(game, TABLE).as_json()["table"]
    labels = {
        token["label"] for token in table["miniatures"] + table["markers"] if token.get("standing", True)
    }
    drawing = drawing_of(game)
    assert len(labels) > 1
    assert {
        token.label
        for token in TerminalMapCanvas(drawing, 120, 60, PlayerNameHighlighter()).tokens_at.values()
    } == labels
    assert labels <= set(svg_texts(map_svg(drawing)))


def test_a_marker_whose_position_is_tracked_is_not_also_drawn_where_it_began():
    game = placing("treasure-hunt").game
    plan = MapView(View(game, TABLE)).battlefield()
    [fixed] = [shape for shape in map_drawing(plan).shapes if isinstance(shape, DrawnMapMarker)]
    scene = miniatures_overlay(table_game("malifaux-encounter", 0))
    assert fixed.letter in scene.tracked_marker_letters
    kinds = {type(shape) for shape in map_drawing(plan, scene).shapes}
    assert DrawnMapToken in kinds
    assert DrawnMapMarker not in kinds


@pytest.mark.parametrize("shape", ["zone", "ring", "marker", "quarters"])
def test_a_caption_of_any_feature_is_on_every_map(shape):
    area = BattlefieldArea("a field", 2, 2, 20, 8) if shape == "zone" else CENTRE
    feature = MapFeature(shape, "", area, "X" * (shape == "marker"), 3, MapCaption(above="Shrine"))
    drawing = map_drawing(BattlefieldMap(24, 12, (feature,)))
    assert "Shrine" in "".join(terminal_rows(drawing))
    assert "Shrine" in svg_texts(map_svg(drawing))
    assert "Shrine" in svg_texts(map_svg(drawing, scale=4))


def test_the_terminal_draws_a_line_from_north_to_south_as_its_legend_shows_it():
    river = MapFeature("zone", "The river", BattlefieldArea("the river", 6, 0, 0, 12))
    rows = terminal_rows(map_drawing(BattlefieldMap(24, 12, (river,))), (27, 9))
    assert rows[1:-1] == [f"│      {legend_symbol(river)}                  │"] * 5


@pytest.mark.parametrize("size", [(40, 18), (60, 28)])
@pytest.mark.parametrize("scenario", list(shipped().books))
def test_labels_in_a_crowd_never_run_together(scenario, size):
    whole = table_game(scenario, 1)
    for steps in range(len(whole.done) // 4, len(whole.done), len(whole.done) // 8):
        if (game := whole.after_steps(steps)).state.things[GAME]["turn"]:
            cells = TerminalMapCanvas(drawing_of(game), *size, PlayerNameHighlighter()).tokens_at
            assert cells
            assert [
                token.label for (x, y), token in cells.items() if cells.get((x + 1, y), token) != token
            ] == []
