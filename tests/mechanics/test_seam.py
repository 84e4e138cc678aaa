"""A mechanic is one module and one line in a list, and taking one out breaks only the files that use it."""

import pytest

from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import NEXT, Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.engine.views.view import View
from gm_assist.errors import IllegalCommand, ScenarioError
from gm_assist.mechanics.installed import MECHANICS, ScenarioFile
from gm_assist.scenario.loading.json_schema import json_schema
from tests.mechanics.tide import TIDE, TideKey, TideView
from tests.paths import CHECKOUT, TESTS


class FileWithTide(TideKey, ScenarioFile):
    pass


HARBOUR = {
    "format": 1, "id": "harbour", "title": "Harbour", "players": {"min": 2, "max": 2},
    "tide": {"in": "flood", "by": 2},
    "phases": {"turn": [{"id": "flood"}]},
    "rules": [{"if": "game.tide >= 5", "end": "over", "why": "The harbour is flooded"}],
}  # fmt: skip


def harbour(**changes):
    book = compile_scenario(
        HARBOUR | changes, "harbour.json", model=FileWithTide, mechanics=(*MECHANICS, TIDE)
    )
    return Game(book, open_game(book, ["Ann", "Bob"], {}))


def test_its_field_effects_action_and_section_work_with_the_files_rules_and_with_undo():
    game = harbour()
    assert [entry.action.name for entry in ActionMenu(game, TABLE).entries()] == ["bail"]
    game.play(Command("bail", {}), Command("bail", {}))
    with pytest.raises(IllegalCommand, match="no water"):
        game.play(Command("bail", {}))
    view = View(game, TABLE)
    assert (view.as_json()["tide"], TideView(view).highest()) == (0, 2)
    game.undo()
    game.play(NEXT, NEXT)
    assert View(game, TABLE).outcome.ending() == "The harbour is flooded"
    assert "The tide rises to 6." in View(game, TABLE).as_json()["log"]


def test_its_standing_rule_runs_whenever_the_field_that_it_names_changes():
    game = harbour(rules=[])
    game.play(NEXT)
    assert View(game, TABLE).notes.alert() == "High water"
    game.play(Command("bail", {}), Command("bail", {}))
    assert View(game, TABLE).notes.alert() is None


def test_its_action_does_not_silently_replace_one_of_the_files():
    with pytest.raises(ScenarioError, match='it brings its own "bail"'):
        harbour(actions={"bail": {"label": "Leave", "do": [{"say": "Gone."}]}})


@pytest.mark.parametrize(
    ("tide", "fault"),
    [
        ({"in": "flod"}, 'tide.in: "flod" is not a phase'),
        ({"in": "flood", "by": 0}, "tide.by: 0 is too small"),
    ],
)
def test_its_keys_are_checked_like_any_others(tide, fault):
    with pytest.raises(ScenarioError, match=fault):
        harbour(tide=tide)


def test_its_keys_are_in_the_json_schema_with_their_meanings():
    assert json_schema(FileWithTide)["$defs"]["TideSpec"]["properties"]["by"]["description"] == "How far."
    assert "tide" not in json_schema(ScenarioFile)["properties"]


@pytest.mark.parametrize("mechanic", MECHANICS, ids=lambda mechanic: mechanic.name)
def test_a_file_that_does_not_use_a_mechanic_plays_without_it(mechanic):
    others = tuple(one for one in (*MECHANICS, TIDE) if one is not mechanic)
    book = compile_scenario(HARBOUR, "harbour.json", model=FileWithTide, mechanics=others)
    (game := Game(book, open_game(book, ["Ann", "Bob"], {}))).play(NEXT, NEXT)
    assert View(game, TABLE).over


def test_the_architecture_page_shows_the_mechanic_as_it_is():
    source = (TESTS / "mechanics" / "tide.py").read_text(encoding="utf-8")
    assert source[source.index("class TideSpec") :] in (
        CHECKOUT / "docs" / "development" / "architecture.md"
    ).read_text(encoding="utf-8")
