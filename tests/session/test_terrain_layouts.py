"""Keeping a table's terrain, and laying it in another game."""

import json

import pytest

from gm_assist.autoplay.models import tabletop_of
from gm_assist.errors import GmError
from gm_assist.reports.writing import script
from gm_assist.session.kept_files import KEPT_TERRAIN
from gm_assist.session.seats import rematch_commands
from gm_assist.session.terrain_layouts import layout_commands, layout_of
from tests.scripted_game import ScriptedGame, shipped

WOOD = {"name": "Wood", "points": [[10, 10], [14, 10], [14, 12]], "cover": True}


def new(*lines, scenario="masquerade"):
    players = " ".join(["Ann", "Bob", "Cy"][: shipped().find(scenario).scenario.players.max])
    return ScriptedGame(f"new {scenario} {players}", "lay-table screen", *lines).game


def layout(game):
    return layout_of(tabletop_of(game.book), game.state.things)


@pytest.mark.parametrize("scenario", list(shipped().books))
def test_a_kept_layout_is_laid_again_and_replays(scenario):
    KEPT_TERRAIN.keep("Home", wanted := layout(new("lay-terrain 7", scenario=scenario)))
    game = new("lay-terrain 8", scenario=scenario)
    assert layout(game) != wanted
    game.play(*layout_commands(game, tabletop_of(game.book), "home"))
    assert layout(game) == wanted
    assert layout(ScriptedGame(*script(game).splitlines()).game) == wanted


def test_a_rematch_repeats_terrain_only_if_a_person_laid_or_edited_it():
    game, again = new("lay-terrain 3", "remove-terrain 1"), new()
    again.play(*rematch_commands(game.book, game.done))
    assert layout(again) == layout(game)
    assert [command.action for command in rematch_commands(game.book, new().done)] == ["lay-table"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"width": 20}, 'is for a table of 20" ×'),
        ({"pieces": None}, "is not a terrain layout"),
        ({"gm-assist-terrain": 2}, "a later gm-assist"),
        ({"pieces": [WOOD, WOOD | {"covre": True}]}, 'piece 2: "covre" is not a key'),
        ({"pieces": [WOOD | {"points": [[1, 1], [2, "x"]]}]}, "pairs of inches"),
        ({"pieces": [WOOD | {"points": [[1, 1], [2, 2]]}]}, "three or more corners"),
        ({"pieces": [WOOD | {"points": [[1, 1], [200, 2], [3, 9]]}]}, "off the table"),
    ],
)
def test_a_bad_layout_is_refused_with_its_cause(tmp_path, change, message):
    game = new()
    (path := tmp_path / "mine.json").write_text(json.dumps(layout(game) | change))
    with pytest.raises(GmError) as refusal:
        layout_commands(game, tabletop_of(game.book), str(path))
    assert message in str(refusal.value)


def test_a_simulation_is_played_on_the_given_layout(gm):
    KEPT_TERRAIN.keep("copse", layout(new()) | {"pieces": [WOOD]})
    flags = ("simulate", "masquerade", "--games=1", "--jobs=1", "--bot=random")
    assert "Terrain: the layout copse, of 1 piece." in " ".join(gm(*flags, "--terrain=copse").out.split())
    saved = gm(*flags, "--terrain=copse", "--save=1").out.strip()
    assert (
        "add-terrain Wood 10/10+14/10+14/12 cover" in gm("report", saved, "--format=gm", "--as=referee").out
    )
    assert 'did you mean "copse"' in gm(*flags, "--terrain=cops").err
    assert "--terrain does not go with" in gm(*flags, "--terrain=copse", "--model=odds").err
