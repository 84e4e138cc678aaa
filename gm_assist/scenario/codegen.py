"""Writes Python functions from compiled expressions, so that a whole check or effect is a single call.

In the code that is written, `T` is the game's things and `A` the arguments. Nothing from a scenario file gets
into it except through `repr`, and it runs without Python's builtins. Python's own compiling is slow, and most
rules are never used in one evening, so each function is compiled when it is first called.
"""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, TypeAlias

from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, FieldValue, Predicate, always

Namespace: TypeAlias = dict[str, Any]


class FunctionWriter:
    """Collects the lines of one function."""

    def __init__(self, parameters: str) -> None:
        self._lines = [f" def function({parameters}):"]
        self._depth, self._variables = 2, 0
        self._constants: dict[str, object] = {}
        self.namespace: Namespace = {"__builtins__": {}}
        """Its globals. They become a scenario's own as soon as one of its expressions is used."""

    def line(self, code: str) -> None:
        self._lines.append(" " * self._depth + code)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Such as `if x` or `for x in y`."""
        self.line(f"{head}:")
        self._depth, length = self._depth + 1, len(self._lines)
        yield
        if len(self._lines) == length:
            self.line("pass")
        self._depth -= 1

    def variable(self) -> str:
        self._variables += 1
        return f"v{self._variables}"

    def assign(self, code: str) -> str:
        """Gives the name of a new variable that holds its value."""
        self.line(f"{(name := self.variable())} = {code}")
        return name

    def constant(self, value: object) -> str:
        """Gives the name by which the function can use any object."""
        self._constants[name := f"c{len(self._constants)}"] = value
        return name

    def value(self, evaluator: Evaluator) -> str:
        """Writes what works it out for the present `A`, and gives the variable that then holds the result."""
        if isinstance(evaluator, Inlinable):
            return evaluator.write(self)
        return self.assign(f"{self.constant(evaluator)}(T, A)")

    def unless(self, test: Predicate, statement: str) -> None:
        if test is not always:
            self.line(f"if not {self.value(test)}: {statement}")

    def function(self) -> Callable[..., Any]:
        self._constants |= {"len": len, "int": int}
        source = "\n".join(
            [f"def make({', '.join(self._constants)}):", *self._lines, "  pass", " return function"]
        )
        made: Namespace = {}
        with warnings.catch_warnings(action="ignore"):
            exec(compile(source, "<scenario>", "exec"), self.namespace, made)
        function: Callable[..., Any] = made["make"](*self._constants.values())
        return function


class Inlinable(ABC):
    """An evaluator that can also be written into a larger function."""

    @abstractmethod
    def write(self, writer: FunctionWriter) -> str:
        """As `FunctionWriter.value`."""

    @cached_property
    def function(self) -> Evaluator:
        writer = FunctionWriter("T, A")
        writer.line(f"return {self.write(writer)}")
        return writer.function()

    def __call__(self, things: FieldStore, args: Args) -> FieldValue:
        return self.function(things, args)


def as_function(evaluator: Evaluator) -> Evaluator:
    """Compiles it now, for a caller that will use it very often."""
    return evaluator.function if isinstance(evaluator, Inlinable) else evaluator


class Snippet(Inlinable):
    """An expression of the engine's own, which cannot fail."""

    def __init__(self, python: str) -> None:
        self.python = python

    def write(self, writer: FunctionWriter) -> str:
        return writer.assign(self.python)


class Constant(Inlinable):
    """Always the same object."""

    def __init__(self, value: object) -> None:
        self._value = value

    def write(self, writer: FunctionWriter) -> str:
        return writer.constant(self._value)


class Formula(Inlinable):
    """An expression from a scenario file. If it fails, the namespace's `fault` is told which it was."""

    def __init__(self, python: str, source: str, path: str, namespace: Namespace) -> None:
        self._python, self._source, self._path, self._namespace = python, source, path, namespace

    def write(self, writer: FunctionWriter) -> str:
        writer.namespace, name = self._namespace, writer.variable()
        writer.line(f"try: {name} = {self._python}")
        writer.line(f"except FAULTS as error: fault({self._source!r}, {self._path!r}, error)")
        return name


class AllOf(Inlinable):
    """Whether every test holds. It stops at the first that does not."""

    decided_by = False

    def __init__(self, tests: Iterable[Predicate]) -> None:
        self._tests = tuple(tests)

    def write(self, writer: FunctionWriter) -> str:
        result = writer.assign(repr(not self.decided_by))
        for test in self._tests:
            with writer.block(f"if not {result}" if self.decided_by else f"if {result}"):
                writer.line(f"{result} = {writer.value(test)}")
        return result


class AnyOf(AllOf):
    """Whether any test holds. It stops at the first that does."""

    decided_by = True


class AnyPlayer(Inlinable):
    """Whether any of the tests holds with any of the `players`, or of the `living`, as `me`."""

    def __init__(self, among: Literal["players", "living"], tests: Iterable[Predicate]) -> None:
        self._among, self._tests = among, tuple(tests)

    def write(self, writer: FunctionWriter) -> str:
        result, outer, seat = writer.assign("False"), writer.assign("A"), writer.variable()
        with writer.block(f"for {seat} in T[0][{self._among!r}]"):
            writer.line(f"A = {{'me': {seat}}}")
            for test in self._tests:
                writer.line(f"if {writer.value(test)}: {result} = True; break")
        writer.line(f"A = {outer}")
        return result
