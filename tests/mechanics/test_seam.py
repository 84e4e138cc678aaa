"""A mechanic is one module and one line in a list, and taking one out breaks only the files that use it."""

import pytest

from gm_assist.catalog.loading import compile_scenario, file_format
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import NEXT, Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.menus import Menu
from gm_assist.engine.views.view import View
from gm_assist.errors import Illegal, ScenarioError
from gm_assist.mechanics.installed import MECHANICS
from gm_assist.scenario.loading.json_schema import json_schema
from tests.engine.test_properties import BOOKS
from tests.mechanics.tide import TIDE, TideView
from tests.paths import CHECKOUT, TESTS

WITH_TIDE = (*MECHANICS, TIDE)
HARBOUR = {
    "format": 1, "id": "harbour", "title": "Harbour", "players": {"min": 2, "max": 2},
    "tide": {"in": "flood", "by": 2},
    "phases": {"turn": [{"id": "flood"}]},
    "rules": [{"if": "game.tide >= 5", "end": "over", "why": "The harbour is flooded"}],
}  # fmt: skip


def harbour(**changes):
    book = compile_scenario(HARBOUR | changes, "harbour.json", mechanics=WITH_TIDE)
    return Game(book, open_game(book, ["Ann", "Bob"], {}))


def test_its_field_effects_action_and_section_work_with_the_files_rules_and_with_undo():
    game = harbour()
    assert [entry.action.name for entry in Menu(game, TABLE).entries()] == ["bail"]
    game.play(Command("bail", {}), Command("bail", {}))
    with pytest.raises(Illegal, match="no water"):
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
    assert (
        json_schema(file_format(WITH_TIDE))["$defs"]["TideSpec"]["properties"]["by"]["description"]
        == "How far."
    )
    assert "tide" not in json_schema(file_format())["properties"]


@pytest.mark.parametrize("mechanic", MECHANICS, ids=lambda mechanic: mechanic.name)
def test_without_a_mechanic_only_the_files_that_use_it_stop_loading(mechanic):
    others = tuple(one for one in WITH_TIDE if one is not mechanic)
    assert compile_scenario(HARBOUR, "harbour.json", mechanics=others).scenario.id == "harbour"
    keys = "|".join(key.spelled for spec in mechanic.keys for key in spec.declared)
    with pytest.raises(ScenarioError, match=f'"({keys})" is an unknown key'):
        for book in BOOKS.values():  # those that come before the first to use it still load
            compile_scenario(book.document, "book.json", mechanics=others)


def test_the_architecture_page_shows_the_mechanic_as_it_is():
    source = (TESTS / "mechanics" / "tide.py").read_text(encoding="utf-8")
    assert source[source.index("class TideSpec") :] in (CHECKOUT / "docs" / "architecture.md").read_text(
        encoding="utf-8"
    )
