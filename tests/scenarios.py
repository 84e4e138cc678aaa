"""Scenarios for tests to play: the shipped and example files, and builders of small ones."""

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from tests.paths import DOCS
from tests.scripted_game import ScriptedGame, library_of, shipped

FILES = [*sorted(shipped_folder().glob("*.json")), *sorted((DOCS / "examples").glob("*.json"))]

BASE = {
    **{"format": 1, "id": "test", "title": "Test", "players": {"min": 3, "max": 12}},
    "phases": {"turn": [{"id": "night"}, {"id": "day"}]},
}


BOOKS = {**shipped().books, **ScenarioCatalog(DOCS / "examples").books}

every_scenario = pytest.mark.parametrize("book", BOOKS.values(), ids=list(BOOKS))


COINS = {"player": {"coins": {"type": "count", "seen": "all", "max": 9}}}


def document(*turn, **keys):
    base = {"format": 1, "id": "test", "title": "Test", "players": {"min": 2, "max": 12}, "fields": COINS}
    return base | {"phases": {"turn": list(turn) or [{"id": "play"}]}} | keys


def game(*turn, new="Ann Bob Cy", **keys):
    return ScriptedGame(f"new test {new} seed=1", library=library_of(document(*turn, **keys)))


def act(*steps, **keys):
    """The action `act`, which takes a player unless it is told otherwise."""
    return {
        "act": {"label": "Act", "in": "any", "usage": "ME", "args": {"me": "player"}, "do": list(steps)}
        | keys
    }


COURIERS = DOCS / "examples" / "couriers.json"
