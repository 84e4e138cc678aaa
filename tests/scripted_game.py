"""A game driven by command lines, for tests."""

from functools import cache

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.catalog.loading import compile_scenario
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.commands.language import parse_viewer
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from gm_assist.folders import shipped_folder
from gm_assist.script import ScriptSession


@cache
def shipped():
    return ScenarioCatalog(shipped_folder())


def library_of(document, trusted=False):
    """A library that holds one scenario, written by a test."""
    library, book = ScenarioCatalog(), compile_scenario(document, "test.json", trusted=trusted)
    library.books.add(book.scenario, lambda: book)
    return library


class ScriptedGame:
    def __init__(self, *lines, library=None, journal=None):
        self.console = ScriptSession(library or shipped(), journal)
        self.do(*lines)

    @property
    def game(self):
        return self.console.game

    def do(self, *lines):
        for line in lines:
            self.console.run(line)
        return self

    def view(self, viewer="table"):
        return View(self.game, parse_viewer(self.game, split_words(viewer))).as_json()

    def refused(self, line):
        """The message that the line is refused with, having checked that nothing changed."""
        state, serial = self.game.state, self.game.serial
        things = [dict(thing) for thing in state.things]
        with pytest.raises(CommandRefused) as refusal:
            self.do(line)
        assert (self.game.state, self.game.state.things, self.game.serial) == (state, things, serial)
        return str(refusal.value)
