"""Finds the scenario files and compiles them."""

from pathlib import Path
from typing import Any

from gm_assist.engine.rulebook import Rulebook
from gm_assist.errors import Invalid, ScenarioError
from gm_assist.mechanics import MECHANICS
from gm_assist.scenario.reading import read_document
from gm_assist.text import fold, quoted, suggestion


def compile_scenario(document: Any, source: str) -> Rulebook:
    return Rulebook(document, source, MECHANICS)


def shipped_folder() -> Path:
    """A wheel carries the scenarios inside the package; a checkout has them beside it."""
    inside = Path(__file__).parent / "scenario_data"
    return inside if inside.is_dir() else Path(__file__).parent.parent / "scenario_data"


class Library:
    """Every scenario in a folder. A broken file is kept as its error, and stops nothing else."""

    def __init__(self, folder: Path | None = None) -> None:
        self.books: dict[str, Rulebook] = {}
        self.broken: dict[str, ScenarioError] = {}
        for path in sorted((folder or shipped_folder()).glob("*.json")):
            try:
                self._add(path)
            except ScenarioError as error:
                self.broken[path.stem] = error

    def _add(self, path: Path) -> None:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ScenarioError(path.name, [f"cannot be read: {error.strerror}"]) from None
        book = compile_scenario(read_document(data, path.name), path.name)
        if self.books.setdefault(book.scenario.id, book) is not book:
            raise ScenarioError(
                path.name, [f"id: another file already has the id {quoted(book.scenario.id)}"]
            )

    def find(self, name: str) -> Rulebook:
        if book := self.books.get(fold(name)):
            return book
        if error := self.broken.get(fold(name)):
            raise Invalid(str(error))
        raise Invalid(f"There is no scenario {quoted(name)}{suggestion(name, self.books)}")
