"""The scenarios of some folders, by id. A broken file is kept as its error, and stops nothing else."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from gm_assist.catalog.files import SUFFIXES, once_each, read_text, scenario_files
from gm_assist.catalog.loading import (
    compile_text,
    load_scenario,
    read_shipped,
)
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid, ScenarioError
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import fold, listing, quoted, suggestion


class Books(Mapping[str, Rulebook]):
    """The rulebooks of a library, by id. One that is known to be sound is compiled when first wanted."""

    def __init__(self) -> None:
        self.scenarios: dict[str, Scenario] = {}
        self._makers: dict[str, Callable[[], Rulebook]] = {}

    def add(self, scenario: Scenario, make: Callable[[], Rulebook]) -> None:
        self.scenarios[scenario.id], self._makers[scenario.id] = scenario, cache(make)

    def __getitem__(self, name: str) -> Rulebook:
        return self._makers[self.scenarios[name].id]()

    def __iter__(self) -> Iterator[str]:
        return iter(self.scenarios)

    def __len__(self) -> int:
        return len(self.scenarios)


class Library:
    """Every scenario that can be played, and the errors of those that cannot."""

    def __init__(self, *folders: Path) -> None:
        self.books = Books()
        self.paths: dict[str, list[Path]] = {}
        """The sound files that have each id. Where there are two, neither is in `books`."""
        self.broken: list[GmError] = []
        self._unusable: dict[str, GmError] = {}
        files: list[Path] = []
        for folder in once_each(folders):
            try:
                files += scenario_files(folder)
            except GmError as error:
                self.broken.append(error)
        for path in once_each(files):
            self._add(path)
        for name, paths in self.paths.items():
            if len(paths) > 1:
                clash = f"{listing(map(str, paths))} have the same id, {quoted(name)}"
                self._unusable[name] = Invalid(f"{clash}; change one's id, or name a file by its path.")
                self.broken.append(self._unusable[name])
                del self.books.scenarios[name]

    @classmethod
    def standard(cls, more: Sequence[Path] = ()) -> Self:
        """The package's scenarios, the user's own, and those of any further folders."""
        return cls(shipped_folder(), *filter(os.path.lexists, [scenarios_folder()]), *more)

    def find(self, name: str, near: Path | None = None) -> Rulebook:
        """By id, or by a file's path. A relative one is also looked for in the folder `near`."""
        return self.books.get(fold(name)) or load_scenario(self.path_of(name, near))

    def path_of(self, name: str, near: Path | None = None) -> Path:
        if fold(name) in self.books.scenarios:
            return self.paths[fold(name)][0]
        if error := self._unusable.get(fold(name)):
            raise Invalid(str(error))
        path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown user
        if found := next((one for one in (path, (near or Path()) / path) if os.path.isfile(one)), None):  # noqa: PTH113
            return found
        if name.lower().endswith(SUFFIXES) or len(path.parts) > 1:
            if not os.path.lexists(path):
                self._refuse_a_files_name(name)
            return path
        self._refuse_a_files_name(name)
        raise Invalid(f"There is no scenario {quoted(name)}{suggestion(name, self.books)}")

    def _refuse_a_files_name(self, name: str) -> None:
        """If this is only the name of one of the library's files, say which id to give instead."""
        for own_id, paths in self.paths.items():
            for path in paths:
                if fold(name) in (fold(path.stem), fold(path.name)):
                    raise Invalid(
                        f"There is no scenario {quoted(name)}. The one in {path} has the id "
                        f"{quoted(own_id)}; give that id, or the file's whole path."
                    )

    def _add(self, path: Path) -> None:
        names = [path.stem]
        try:
            if path.parent == shipped_folder():
                scenario, compile_it = read_shipped(path)
                self.books.add(scenario, compile_it)
            else:
                text = read_text(path)
                names += [str(text.document.get("id"))[:100]] if isinstance(text.document, dict) else []
                scenario = (book := compile_text(text)).scenario
                self.books.add(scenario, lambda: book)
        except ScenarioError as error:
            self.broken.append(error)
            self._unusable |= dict.fromkeys(map(fold, names), error)
        else:
            self.paths.setdefault(scenario.id, []).append(path)


def in_brief(error: GmError) -> str:
    first, *others = str(error).splitlines()
    return f'{first} (and {len(others)} more, which "gm-assist check" lists)' if others else first
