"""Writes Python functions from compiled expressions, so that a whole check or effect is a single call.

In the code that is written, `T` is the game's things and `A` the arguments. Nothing from a scenario file gets
into it except through `repr`, and it runs without Python's builtins. Python's own compiling is slow, and most
rules are never used in one evening, so each function is compiled when it is first called.
"""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, TypeAlias

from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, FieldValue, Predicate, always

Namespace: TypeAlias = dict[str, Any]

_FIRST_LINE = 4
"""The number of a function's first own line, after two of `def` and one of `try`."""
_DEEPEST = 14
"""Python allows only 20 loops and `try` blocks within one another."""
_ARGUMENT_OR_TEXT = re.compile(r"""\bA\['(\w+)'\]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
"""Quoted text is matched too, so that nothing inside it is taken for an argument."""


class FunctionWriter:
    """Collects the lines of one function."""

    def __init__(self, parameters: str) -> None:
        self._parameters, self._lines = parameters, list[str]()
        self._depth, self._variables = 3, 0
        self._origins: dict[int, tuple[str, str]] = {}
        """By line number: the source and the path of the file's expression that the line is part of."""
        self._constants: dict[str, object] = {}
        self.namespace: Namespace = {"__builtins__": {}}
        """Its globals. They become a scenario's own as soon as one of its expressions is used."""
        self.bound: dict[str, str] = {}
        """The arguments that are in variables of their own, which are quicker to read than `A`."""
        self._has_dict = self._dict_is_whole = "A" in parameters.split(", ")

    @property
    def has_room(self) -> bool:
        """Whether more blocks can go inside the present one."""
        return self._depth < _DEEPEST

    def line(self, code: str) -> None:
        self._lines += [" " * self._depth + line for line in code.split("\n")]

    @contextmanager
    def binding(
        self, variables: dict[str, str], *, alone: bool = False, copied: bool = False
    ) -> Iterator[None]:
        """Within it, these arguments are in these variables.

        With `alone` there are no other arguments. With `copied`, `A` holds these same values.
        """
        before = self.bound, self._has_dict, self._dict_is_whole
        self.bound = variables if alone else self.bound | variables
        self._has_dict &= not alone
        self._dict_is_whole &= not alone and (copied or not variables)
        yield
        self.bound, self._has_dict, self._dict_is_whole = before

    def arguments(self) -> str:
        """Python for a dict of all the present arguments."""
        if self._dict_is_whole:
            return "A"
        entries = [f"{name!r}: {variable}" for name, variable in self.bound.items()]
        return "{" + ", ".join(["**A", *entries] if self._has_dict else entries) + "}"

    def argument_if_any(self, name: str) -> str:
        """Python for an argument, or for None where it has not been given."""
        return self.bound.get(name) or (f"A.get({name!r})" if self._has_dict else "None")

    def with_locals(self, python: str) -> str:
        """The code, with each `A['name']` read from wherever that argument now is."""

        def place(found: re.Match[str]) -> str:
            name = found[1]
            if name is None or (self._has_dict and name not in self.bound):
                return found[0]
            return self.bound.get(name) or f"{self.arguments()}[{name!r}]"

        return _ARGUMENT_OR_TEXT.sub(place, python)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Such as `if x` or `for x in y`."""
        if head == "if True":
            yield
            return
        self.line(f"{head}:")
        self._depth, length = self._depth + 1, len(self._lines)
        yield
        if len(self._lines) == length:
            self.line("pass")
        self._depth -= 1

    @contextmanager
    def working_out(self, source: str, path: str, namespace: Namespace) -> Iterator[None]:
        """For the lines of a file's expression. If one fails, the namespace's `fault` is told so."""
        self.namespace, first = namespace, len(self._lines)
        yield
        self._origins |= {_FIRST_LINE + index: (source, path) for index in range(first, len(self._lines))}

    def variable(self) -> str:
        self._variables += 1
        return f"v{self._variables}"

    def is_variable(self, name: str) -> bool:
        """Whether `variable` gave this name, so that it is not a constant."""
        return name.startswith("v")

    def assign(self, code: str) -> str:
        """Gives the name of a new variable that holds its value."""
        self.line(f"{(name := self.variable())} = {code}")
        return name

    def constant(self, value: object) -> str:
        """Gives the name by which the function can use any object."""
        self._constants[name := f"c{len(self._constants)}"] = value
        return name

    def value(self, evaluator: Evaluator) -> str:
        """Writes what works it out for the present arguments, and gives the name or number that it is."""
        if isinstance(evaluator, Inlinable):
            return evaluator.write(self)
        return self.assign(f"{self.constant(evaluator)}(T, {self.arguments()})")

    def when(self, test: Predicate, statement: str, *, holds: bool = True) -> None:
        """The statement must end by leaving, with `return`, `break` or `continue`."""
        if isinstance(test, Inlinable):
            test.write_exit(self, holds, statement)
        else:
            self.exit_if(f"{self.constant(test)}(T, {self.arguments()})", holds, statement)

    def unless(self, test: Predicate, statement: str) -> None:
        if test is not always:
            self.when(test, statement, holds=False)

    def exit_if(self, code: str, holds: bool, statement: str) -> None:
        with self.block(f"if {code}" if holds else f"if not ({code})"):
            self.line(statement)

    def function(self) -> Callable[..., Any]:
        body = ["  if True:", *self._lines, "   pass"]
        if self._origins:
            origins, failed_at = self.constant(self._origins), "error.__traceback__.tb_lineno"
            body[0] = "  try:"
            body += [
                "  except FAULTS as error:",
                f"   if {failed_at} in {origins}: fault(*{origins}[{failed_at}], error)",
                "   raise",
            ]
        self._constants["len"] = len
        heads = [f"def make({', '.join(self._constants)}):", f" def function({self._parameters}):"]
        source = "\n".join([*heads, *body, " return function"])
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

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        """As `FunctionWriter.when`."""
        writer.exit_if(self.write(writer), holds, statement)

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
    """An expression of the engine's own, which cannot fail. Each `{}` in it is one of the `parts`."""

    def __init__(self, python: str, *parts: Evaluator) -> None:
        self.python, self._parts = python, parts

    def write(self, writer: FunctionWriter) -> str:
        return writer.assign(self._code(writer))

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        writer.exit_if(self._code(writer), holds, statement)

    def _code(self, writer: FunctionWriter) -> str:
        python = self.python.format(*map(writer.value, self._parts)) if self._parts else self.python
        return writer.with_locals(python)


class Constant(Inlinable):
    """Always the same object."""

    def __init__(self, value: FieldValue) -> None:
        self.value = value

    def write(self, writer: FunctionWriter) -> str:
        return writer.constant(self.value)


class AllOf(Inlinable):
    """Whether every test holds. It stops at the first that does not."""

    decided_by = False

    def __init__(self, tests: Iterable[Predicate]) -> None:
        self._tests = tuple(tests)

    def write(self, writer: FunctionWriter) -> str:
        if not self._tests:
            return repr(not self.decided_by)
        result = writer.assign(writer.value(self._tests[0]))
        for test in self._tests[1:]:
            with writer.block(f"if not {result}" if self.decided_by else f"if {result}"):
                writer.line(f"{result} = {writer.value(test)}")
        return result

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        if holds == self.decided_by or len(self._tests) == 1:
            for test in self._tests:
                writer.when(test, statement, holds=holds)
        elif self._tests and writer.has_room:
            first = writer.value(self._tests[0])
            with writer.block(f"if {first}" if holds else f"if not {first}"):
                type(self)(self._tests[1:]).write_exit(writer, holds, statement)
        else:
            super().write_exit(writer, holds, statement)


class AnyOf(AllOf):
    """Whether any test holds. It stops at the first that does."""

    decided_by = True


class AnyPlayer(Inlinable):
    """Whether any of the tests holds with any of the `players`, or of the `living`, as `me`."""

    def __init__(self, among: Literal["players", "living"], tests: Iterable[Predicate]) -> None:
        self._among, self._test = among, AnyOf(tests)

    def write(self, writer: FunctionWriter) -> str:
        result, seat = writer.assign("False"), writer.variable()
        with writer.block(f"for {seat} in T[0][{self._among!r}]"), writer.binding({"me": seat}, alone=True):
            writer.when(self._test, f"{result} = True; break")
        return result


class Those(Inlinable):
    """A list of the objects whose tests hold."""

    def __init__(self, candidates: Iterable[tuple[object, Predicate]]) -> None:
        self._candidates = tuple(candidates)

    def write(self, writer: FunctionWriter) -> str:
        result = writer.assign("[]")
        for candidate, test in self._candidates:
            holds = "True" if test is always else writer.value(test)
            writer.line(f"if {holds}: {result}.append({writer.constant(candidate)})")
        return result


class Formula(Inlinable):
    """An expression from a scenario file, translated into Python, with where in the file it came from."""

    def __init__(self, python: str, source: str, path: str, namespace: Namespace) -> None:
        self.python, self._source, self._path, self._namespace = python, source, path, namespace

    def write(self, writer: FunctionWriter) -> str:
        code = writer.with_locals(self.python)
        if code in ("True", "False", "None", *writer.bound.values()) or code.isdecimal():
            return code
        with writer.working_out(self._source, self._path, self._namespace):
            return code if code.isidentifier() else writer.assign(code)

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        with writer.working_out(self._source, self._path, self._namespace):
            writer.exit_if(writer.with_locals(self.python), holds, statement)
