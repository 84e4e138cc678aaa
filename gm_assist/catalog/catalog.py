"""The catalog of scenarios that can be played: the files of some folders, found by id or by path.

No file is read until a scenario is wanted. A broken file is listed with its error, and stops nothing else.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, Self

from gm_assist.catalog.files import SUFFIXES, read_text, scenario_files, stated_id, without_duplicates
from gm_assist.catalog.loading import compile_text, load_scenario, read_shipped
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, InvalidInput, ScenarioError
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import fold, listing, quoted, suggestion


class RulebooksById(Mapping[str, Rulebook]):
    """A mapping from scenario ids to rulebooks, in which each rulebook is compiled when first looked up."""

    def __init__(self) -> None:
        self.scenarios: dict[str, Scenario] = {}
        """The validated scenario under each id, which can be read without compiling its rules."""
        self._compilers: dict[str, Callable[[], Rulebook]] = {}

    def add(self, scenario: Scenario, get_rulebook: Callable[[], Rulebook]) -> None:
        """Add a scenario, with a function that returns the same compiled rulebook at every call."""
        self.scenarios[scenario.id], self._compilers[scenario.id] = scenario, get_rulebook

    def __getitem__(self, scenario_id: str) -> Rulebook:
        return self._compilers[scenario_id]()

    def __iter__(self) -> Iterator[str]:
        return iter(self.scenarios)

    def __len__(self) -> int:
        return len(self.scenarios)


class _ValidScenarioFile(NamedTuple):
    """A scenario file that has no faults, with a function that returns its compiled rulebook."""

    path: Path
    scenario: Scenario
    get_rulebook: Callable[[], Rulebook]


class _CatalogContents(NamedTuple):
    """The result of reading every file of a catalog."""

    books: RulebooksById
    paths: dict[str, list[Path]]
    broken: list[GmError]
    errors_by_name: dict[str, GmError]
    """The reason why each unusable id, or name of a broken file, cannot be played."""


class ScenarioCatalog:
    """The catalog of the scenarios in some folders, with the errors of the files that cannot be played."""

    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        self._load = cache(_load_file)

    @classmethod
    def standard(cls, more: Sequence[Path] = ()) -> Self:
        """Return the catalog of the shipped scenarios, the user's own, and those in any `more` folders."""
        return cls(shipped_folder(), *filter(os.path.lexists, [scenarios_folder()]), *more)

    def take_in(self, new_file: Path) -> None:
        """Add a newly written scenario file to the catalog, along with any other files in its folder."""
        self._folders += (new_file.parent,)
        for cached in ("_listing", "_contents"):
            self.__dict__.pop(cached, None)

    @property
    def books(self) -> RulebooksById:
        """The rulebook of every scenario that can be played, by its id."""
        return self._contents.books

    @property
    def paths(self) -> dict[str, list[Path]]:
        """The faultless files that have each id. If two files share an id, neither is in `books`."""
        return self._contents.paths

    @property
    def broken(self) -> list[GmError]:
        """An error for each folder that cannot be read, each faulty file and each id that two files share."""
        return self._contents.broken

    def find(self, name: str, near: Path | None = None) -> Rulebook:
        """Return a scenario's rulebook, given its id or its path. A path may be relative to `near`."""
        if file := self._only_file_with_id(fold(name)):
            return file.get_rulebook()
        return self.books.get(fold(name)) or load_scenario(self.path_of(name, near))

    def path_of(self, name: str, near: Path | None = None) -> Path:
        """Return a scenario's file, given its id or its path. A path may be relative to `near`."""
        if file := self._only_file_with_id(fold(name)):
            return file.path
        if error := self._contents.errors_by_name.get(fold(name)):
            raise InvalidInput(str(error))
        path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown user
        if found := next(filter(os.path.isfile, (path, (near or Path()) / path)), None):
            return found
        if name.lower().endswith(SUFFIXES) or len(path.parts) > 1:
            if not os.path.lexists(path):
                self._refuse_a_files_name(name)
            return path
        self._refuse_a_files_name(name)
        raise InvalidInput(f"There is no scenario {quoted(name)}{suggestion(name, self.books)}")

    def _only_file_with_id(self, scenario_id: str) -> _ValidScenarioFile | None:
        """Return the only faultless file with this id, without checking the files that state other ids."""
        paths, _ = self._listing
        files = (self._load(path) for path in paths if stated_id(path) in (scenario_id, None))
        sound = [
            file for file in files if isinstance(file, _ValidScenarioFile) and file.scenario.id == scenario_id
        ]
        return sound[0] if len(sound) == 1 else None

    def _refuse_a_files_name(self, name: str) -> None:
        """Refuse a name that is only the name of one of the catalog's files, and say which id to give."""
        for scenario_id, paths in self.paths.items():
            for path in paths:
                if fold(name) in (fold(path.stem), fold(path.name)):
                    raise InvalidInput(
                        f"There is no scenario {quoted(name)}. The one in {path} has the id "
                        f"{quoted(scenario_id)}; give that id, or the file's whole path."
                    )

    @cached_property
    def _listing(self) -> tuple[list[Path], list[GmError]]:
        """The scenario files in the catalog's folders, and an error for each folder that cannot be read."""
        paths, errors = list[Path](), list[GmError]()
        for folder in without_duplicates(self._folders):
            try:
                paths += scenario_files(folder)
            except GmError as error:
                errors.append(error)
        return without_duplicates(paths), errors

    @cached_property
    def _contents(self) -> _CatalogContents:
        """Every file of the catalog, read and sorted into those that can be played and those that cannot."""
        paths, folder_errors = self._listing
        contents = _CatalogContents(RulebooksById(), {}, [*folder_errors], {})
        files_by_id: dict[str, list[_ValidScenarioFile]] = {}
        for path in paths:
            if isinstance(file := self._load(path), _ValidScenarioFile):
                files_by_id.setdefault(file.scenario.id, []).append(file)
            else:
                contents.broken.append(file)
                for name in (path.stem, stated_id(path) or path.stem):
                    contents.errors_by_name[fold(name)] = file
        for scenario_id, files in files_by_id.items():
            contents.paths[scenario_id] = [file.path for file in files]
            if len(files) == 1:
                contents.books.add(files[0].scenario, files[0].get_rulebook)
            else:
                clash = f"{listing(str(file.path) for file in files)} have the same id, {quoted(scenario_id)}"
                error = InvalidInput(f"{clash}; change one's id, or name a file by its path.")
                contents.errors_by_name[scenario_id] = error
                contents.broken.append(error)
        return contents


def _load_file(path: Path) -> _ValidScenarioFile | ScenarioError:
    """Check a scenario file, and return it or its error. Compiling a shipped file is left until later."""
    try:
        if path.parent == shipped_folder():
            scenario, compile_rules = read_shipped(path)
            return _ValidScenarioFile(path, scenario, cache(compile_rules))
        book = compile_text(read_text(path))
    except ScenarioError as error:
        return error
    return _ValidScenarioFile(path, book.scenario, lambda: book)


def in_brief(error: GmError) -> str:
    """Return the first line of an error, with a count of the lines that are left out."""
    first, *others = str(error).splitlines()
    return f'{first} (and {len(others)} more, which "gm-assist check" lists)' if others else first
