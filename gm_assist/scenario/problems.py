"""Collects what is wrong with a scenario, so that one reading finds it all."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from gm_assist.scenario.limits import MOST_PROBLEMS
from gm_assist.text import quoted

WHOLE_FILE = "the file"
_SIMPLE = re.compile(r"[\w$-]{1,50}")
_QUOTED = re.compile(r'"([^"]*)"')


class Problem(NamedTuple):
    """Something wrong at one path in a file."""

    path: str
    message: str
    about: str | None = None
    """The value or key at fault, somewhere under the path."""


def child_path(path: str, step: str | int) -> str:
    if isinstance(step, int):
        return f"{path}[{step}]"
    return f"{path}.{step}".lstrip(".") if _SIMPLE.fullmatch(step) else f"{path}[{quoted(step)}]"


def is_under(path: str, parent: str) -> bool:
    return path == parent or path.startswith((f"{parent}.", f"{parent}["))


def nearest_known_path(path: str, known: Mapping[str, Any]) -> str:
    """The path, or as much of it as is in the file."""
    while path and path not in known:
        path = path[: max(path.rfind("."), path.rfind("["), 0)]
    return path


def walk(value: Any, path: str = "", key: str | int = "") -> Iterator[tuple[str, str | int, Any]]:
    yield path, key, value
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, item in steps:
        yield from walk(item, child_path(path, step), step)


def pinpointed(problems: Iterable[Problem], document: Any) -> list[str]:
    """Each problem once, as `path: message`, with its path led down to the words that it is about."""
    entries = {path: (key, value) for path, key, value in walk(document)}
    found: dict[str, None] = {}
    for problem in problems:
        start = nearest_known_path(problem.path, entries)
        under = [(path, *entry) for path, entry in entries.items() if is_under(path, start)]
        places = []
        for words in (problem.about, *_QUOTED.findall(problem.message)[:1]):
            places += [
                path for path, _, value in under if not isinstance(value, dict | list) and str(value) == words
            ]
            places += [path for path, key, _ in under if key == words]
        reports = [f"{path or WHOLE_FILE}: {problem.message}" for path in places or [problem.path]]
        # The same words may be wrong twice under one path.
        fresh = (report for report in reports if report not in found)
        found[next(fresh, reports[0]) if problem.about else reports[0]] = None
    return list(found)


class Mistake(Exception):
    """Something is wrong at one place in a scenario file."""

    about: str | None = None
    """The file's own words that are at fault, by which their line is found."""


class TooManyProblems(Exception):
    """There is no use in reading on."""


class Problems:
    """The faults and warnings of one file."""

    def __init__(self) -> None:
        self.found: list[Problem] = []
        self.cautions: list[Problem] = []
        """Leaks and the like: a new game must have none, and a saved one plays on regardless."""
        self.warnings: list[Problem] = []
        """What `check` points out, though the file loads."""
        self.path = ""
        self.broken_names: set[str] = set()
        """What could not be declared. Each use of it would only repeat that."""
        self.broken_paths: list[str] = []
        self._noted = 0

    @contextmanager
    def at(self, path: str, declaring: str | None = None) -> Iterator[None]:
        """Notes a mistake with its place, and carries on after the block."""
        outer, self.path = self.path, path
        try:
            yield
        except Mistake as mistake:
            self.note(mistake)
            self.broken_names.update([declaring] if declaring else [])
        finally:
            self.path = outer

    def note(self, mistake: Mistake) -> None:
        self._add(self.found, Problem(self.path, str(mistake), mistake.about))
        self._noted += 1
        if len(self.found) >= MOST_PROBLEMS or self._noted >= 10 * MOST_PROBLEMS:
            raise TooManyProblems

    def caution(self, message: str, about: str | None = None) -> None:
        if len(self.cautions) < MOST_PROBLEMS:
            self._add(self.cautions, Problem(self.path, message, about))

    def warn(self, message: str, about: str | None = None) -> None:
        if len(self.warnings) < MOST_PROBLEMS:
            self.warnings.append(Problem(self.path, message, about))

    def _add(self, problems: list[Problem], problem: Problem) -> None:
        subject = re.search(r'"(?:[^"]*\.)?([^".]*)"', problem.message)
        echo = subject and subject[1] in self.broken_names
        if not (echo or any(is_under(problem.path, path) for path in self.broken_paths)):
            problems.append(problem)
