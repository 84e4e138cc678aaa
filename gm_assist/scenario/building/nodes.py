"""Values of a document that remember which file they were written in, and where."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from gm_assist.errors import ScenarioError
from gm_assist.scenario.problems import WHOLE_FILE, child_path


class SourceFile(NamedTuple):
    """A scenario's or a kit's file."""

    name: str
    document: Any
    line_at: Callable[[str], int]
    """From a path in it."""


class Origin(NamedTuple):
    """A place in a file."""

    file: SourceFile
    steps: tuple[str | int, ...] = ()
    used_at: "Origin | None" = None
    """For a place in a kit: where that was asked for."""

    def child(self, step: str | int) -> "Origin":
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
        return ScenarioError(self.file.name, [f"{self.path or WHOLE_FILE}: {message}"], [self.line])


class Entries(dict[str, "Node"]):
    """An object that was put together from several places."""


class Items(list["Node"]):
    """A list that was."""


class Node(NamedTuple):
    """Its value is plain JSON, all from one place, until something inside it comes from another."""

    value: Any
    origin: Origin
    given: tuple["Node", ...] = ()
    """The parameters that were written into a kit's text, or into its key."""

    def entries(self) -> dict[str, "Node"]:
        if isinstance(self.value, Entries):
            return dict(self.value)
        return {key: Node(value, self.origin.child(key)) for key, value in self.value.items()}

    def items(self) -> list["Node"]:
        """Of a list; or of one value, which may stand for a list of it."""
        if isinstance(self.value, Items):
            return list(self.value)
        if isinstance(self.value, list):
            return [Node(value, self.origin.child(at)) for at, value in enumerate(self.value)]
        return [self]

    def plain(self) -> Any:
        if isinstance(self.value, Entries):
            return {key: node.plain() for key, node in self.value.items()}
        return [node.plain() for node in self.value] if isinstance(self.value, Items) else self.value
