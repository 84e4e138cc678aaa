"""Collects what is wrong with a scenario, so that one reading finds it all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from gm_assist.scenario.limits import MOST_PROBLEMS
from gm_assist.scenario.paths import Problem, is_under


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
