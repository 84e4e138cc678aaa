"""The scenarios of some folders, by id. A broken file is kept as its error, and stops nothing else."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from gm_assist.engine.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid, ScenarioError
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.library.loading import compile_text, load, read_text
from gm_assist.text import fold, listing, quoted, suggestion

_SUFFIXES = (".json", ".jsonc")
SCHEMA_SUFFIX = ".schema.json"


def scenario_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES)
    except OSError as error:
        raise GmError(f"{folder}: the folder cannot be read: {error.strerror}") from None
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(SCHEMA_SUFFIX)]


class Library:
    def __init__(self, *folders: Path) -> None:
        self.books: dict[str, Rulebook] = {}
        self.paths: dict[str, list[Path]] = {}
        """The sound files that have each id. Where there are two, neither is in `books`."""
        self.broken: list[GmError] = []
        self._unusable: dict[str, GmError] = {}
        for folder in {folder.resolve(): folder for folder in folders}.values():
            try:
                for path in scenario_files(folder):
                    self._add(path, proven=folder == shipped_folder())
            except GmError as error:
                self.broken.append(error)
        for name, paths in self.paths.items():
            if len(paths) > 1:
                files = listing(map(str, paths))
                clash = (
                    f"{files} have the same id, {quoted(name)}; change one's id, or name a file by its path."
                )
                del self.books[name]
                self._unusable[name] = Invalid(clash)
                self.broken.append(self._unusable[name])

    @classmethod
    def standard(cls, more: Sequence[Path] = ()) -> Self:
        """The package's scenarios, the user's own, and those of any further folders."""
        return cls(shipped_folder(), *[scenarios_folder()] * scenarios_folder().exists(), *more)

    def find(self, name: str, near: Path | None = None) -> Rulebook:
        """By id, or by a file's path. A relative one is also looked for in the folder `near`."""
        return self.books.get(fold(name)) or load(self.path_of(name, near))

    def path_of(self, name: str, near: Path | None = None) -> Path:
        if fold(name) in self.books:
            return self.paths[fold(name)][0]
        if error := self._unusable.get(fold(name)):
            raise Invalid(str(error))
        path = Path(os.path.expanduser(name))  # noqa: PTH111 - pathlib's raises for an unknown user
        if found := next((one for one in (path, (near or Path()) / path) if os.path.isfile(one)), None):  # noqa: PTH113
            return found
        if name.lower().endswith(_SUFFIXES) or len(path.parts) > 1:
            return path
        raise Invalid(f"There is no scenario {quoted(name)}{suggestion(name, self.books)}")

    def _add(self, path: Path, *, proven: bool) -> None:
        names = [path.stem]
        try:
            text = read_text(path)
            names += [str(text.document.get("id"))] if isinstance(text.document, dict) else []
            book = compile_text(text, proven=proven)
        except ScenarioError as error:
            self.broken.append(error)
            self._unusable |= dict.fromkeys(map(fold, names), error)
        else:
            self.books[book.scenario.id] = book
            self.paths.setdefault(book.scenario.id, []).append(path)


def in_brief(error: GmError) -> str:
    first, *others = str(error).splitlines()
    return first + f' (and {len(others)} more, which "gm-assist check" lists)' * bool(others)
