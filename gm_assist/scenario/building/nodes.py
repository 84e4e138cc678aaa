"""JSON values that remember the file and the place where they were written, so that faults can be traced."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from gm_assist.errors import ScenarioError
from gm_assist.scenario.problems import WHOLE_FILE, child_path


class SourceFile(NamedTuple):
    """The name and the parsed JSON of a scenario file or a kit."""

    name: str
    document: Any
    line_at: Callable[[str], int]
    """A function that returns the line number of a path in the file."""


class SourceLocation(NamedTuple):
    """The place where a value was written: a file, and the keys and indexes that lead to the value."""

    file: SourceFile
    steps: tuple[str | int, ...] = ()
    used_at: "SourceLocation | None" = None
    """For a place in a kit, the place in the scenario whose `use` asked for that kit."""

    def child(self, step: str | int) -> "SourceLocation":
        """Return the place of one key or list index inside this place."""
        return SourceLocation(self.file, (*self.steps, step), self.used_at)

    @property
    def path(self) -> str:
        return reduce(child_path, self.steps, "")

    @property
    def line(self) -> int:
        return self.file.line_at(self.path)

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}"

    def fault(self, message: str) -> ScenarioError:
        """Return an error that reports a message at this place's file, line and path."""
        return ScenarioError(self.file.name, [f"{self.path or WHOLE_FILE}: {message}"], [self.line])


class MergedJsonObject(dict[str, "LocatedJsonValue"]):
    """A JSON object that was merged from several places, so that each of its values is a node with
    an origin.
    """


class MergedJsonList(list["LocatedJsonValue"]):
    """A JSON list that was merged from several places, so that each of its items is a node with an origin."""


class LocatedJsonValue(NamedTuple):
    """A JSON value together with the place where it was written.

    The value is plain JSON while all of it comes from one place, and otherwise is a `MergedJsonObject` or a
    `MergedJsonList`.
    """

    value: Any
    origin: SourceLocation
    given: tuple["LocatedJsonValue", ...] = ()
    """The values of the kit parameters that were substituted into this node's text or its key."""

    def entries(self) -> dict[str, "LocatedJsonValue"]:
        """Return the values of this JSON object as nodes, by their keys."""
        if isinstance(self.value, MergedJsonObject):
            return dict(self.value)
        return {key: LocatedJsonValue(value, self.origin.child(key)) for key, value in self.value.items()}

    def items(self) -> list["LocatedJsonValue"]:
        """Return the items of this JSON list as nodes. Any other value counts as a list of just itself."""
        if isinstance(self.value, MergedJsonList):
            return list(self.value)
        if isinstance(self.value, list):
            return [LocatedJsonValue(value, self.origin.child(at)) for at, value in enumerate(self.value)]
        return [self]

    def plain(self) -> Any:
        """Return this node's value as ordinary JSON, without any origins."""
        if isinstance(self.value, MergedJsonObject):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, MergedJsonList) else self.value
