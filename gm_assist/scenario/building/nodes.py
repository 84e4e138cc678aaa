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


class Origin(NamedTuple):
    """The place where a value was written: a file, and the keys and indexes that lead to the value."""

    file: SourceFile
    steps: tuple[str | int, ...] = ()
    used_at: "Origin | None" = None
    """For a place in a kit, the place in the scenario whose `use` asked for that kit."""

    def child(self, step: str | int) -> "Origin":
        """Return the place of one key or list index inside this place."""
        return Origin(self.file, (*self.steps, step), self.used_at)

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


class Entries(dict[str, "Node"]):
    """A JSON object that was merged from several places, so that each of its values is a node with
    an origin.
    """


class Items(list["Node"]):
    """A JSON list that was merged from several places, so that each of its items is a node with an origin."""


class Node(NamedTuple):
    """A JSON value together with the place where it was written.

    The value is plain JSON while all of it comes from one place, and otherwise is `Entries` or `Items`.
    """

    value: Any
    origin: Origin
    given: tuple["Node", ...] = ()
    """The values of the kit parameters that were substituted into this node's text or its key."""

    def entries(self) -> dict[str, "Node"]:
        """Return the values of this JSON object as nodes, by their keys."""
        if isinstance(self.value, Entries):
            return dict(self.value)
        return {key: Node(value, self.origin.child(key)) for key, value in self.value.items()}

    def items(self) -> list["Node"]:
        """Return the items of this JSON list as nodes. Any other value counts as a list of just itself."""
        if isinstance(self.value, Items):
            return list(self.value)
        if isinstance(self.value, list):
            return [Node(value, self.origin.child(at)) for at, value in enumerate(self.value)]
        return [self]

    def plain(self) -> Any:
        """Return this node's value as ordinary JSON, without any origins."""
        if isinstance(self.value, Entries):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, Items) else self.value
