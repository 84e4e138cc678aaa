"""Generates Python functions from compiled expressions, so that a whole check or effect is a single call.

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
"""The global variables of the generated functions."""

_FIRST_LINE = 4
"""The line number at which a generated function's body starts, after two lines of `def` and one of `try`."""
_DEEPEST = 14
"""The deepest indent of generated code. Python allows only 20 nested loops and `try` blocks."""
_ARGUMENT_OR_TEXT = re.compile(r"""\bA\['(\w+)'\]|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
"""Matches `A['name']` in generated code. Strings are matched too, so that nothing in one is replaced."""


class PythonFunctionWriter:
    """A builder that collects the lines of one generated Python function, and then compiles them."""

    def __init__(self, parameters: str) -> None:
        self._parameters, self._lines = parameters, list[str]()
        self._depth, self._variables = 3, 0
        self._origins: dict[int, tuple[str, str]] = {}
        """The source and the path of the scenario's expression that each line was generated from, by line
        number.
        """
        self._constants: dict[str, object] = {}
        self.namespace: Namespace = {"__builtins__": {}}
        """The function's globals, which become a scenario's as soon as one of its expressions is written."""
        self.bound: dict[str, str] = {}
        """The local variable that holds each argument, for the arguments that need not be read from `A`."""
        self._has_dict = self._dict_is_whole = "A" in parameters.split(", ")

    @property
    def has_room(self) -> bool:
        """Whether another block can be nested inside the current one without passing Python's limit."""
        return self._depth < _DEEPEST

    def line(self, code: str) -> None:
        """Add one or more lines of code to the function, at the current indent."""
        self._lines += [" " * self._depth + line for line in code.split("\n")]

    @contextmanager
    def binding(
        self, variables: dict[str, str], *, alone: bool = False, copied: bool = False
    ) -> Iterator[None]:
        """Within the `with` block, make the generated code read these arguments from these local variables.

        With `alone` there are no other arguments. With `copied`, `A` holds these same values.
        """
        before = self.bound, self._has_dict, self._dict_is_whole
        self.bound = variables if alone else self.bound | variables
        self._has_dict &= not alone
        self._dict_is_whole &= not alone and (copied or not variables)
        yield
        self.bound, self._has_dict, self._dict_is_whole = before

    def arguments(self) -> str:
        """Return Python code for a dict of all the arguments that are in scope."""
        if self._dict_is_whole:
            return "A"
        entries = [f"{name!r}: {variable}" for name, variable in self.bound.items()]
        return "{" + ", ".join(["**A", *entries] if self._has_dict else entries) + "}"

    def argument_if_any(self, name: str) -> str:
        """Return Python code for an argument's value, which is None if the argument was not given."""
        return self.bound.get(name) or (f"A.get({name!r})" if self._has_dict else "None")

    def with_locals(self, python: str) -> str:
        """Return the code with each `A['name']` replaced by the variable that holds that argument, if one
        does.
        """

        def place(found: re.Match[str]) -> str:
            name = found[1]
            if name is None or (self._has_dict and name not in self.bound):
                return found[0]
            return self.bound.get(name) or f"{self.arguments()}[{name!r}]"

        return _ARGUMENT_OR_TEXT.sub(place, python)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        """Indent the lines that are added in the `with` block under a head such as `if x` or `for x in y`."""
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
        """Record that the lines added in the `with` block come from one expression of a scenario file.

        If one of those lines fails, the namespace's `fault` is called with the expression's source and path.
        """
        self.namespace, first = namespace, len(self._lines)
        yield
        self._origins |= {_FIRST_LINE + index: (source, path) for index in range(first, len(self._lines))}

    def variable(self) -> str:
        """Return the name of a new local variable."""
        self._variables += 1
        return f"v{self._variables}"

    def is_variable(self, name: str) -> bool:
        """Say whether a name in the generated code is a local variable, as opposed to a constant."""
        return name.startswith("v")

    def assign(self, code: str) -> str:
        """Add a line that stores the value of `code` in a new variable, and return the variable's name."""
        self.line(f"{(name := self.variable())} = {code}")
        return name

    def constant(self, value: object) -> str:
        """Make any Python object available to the generated function, and return its name there."""
        self._constants[name := f"c{len(self._constants)}"] = value
        return name

    def value(self, evaluator: Evaluator) -> str:
        """Add the code that works out an evaluator, and return the variable or literal that holds
        its result.
        """
        if isinstance(evaluator, InlinableEvaluator):
            return evaluator.write(self)
        return self.assign(f"{self.constant(evaluator)}(T, {self.arguments()})")

    def when(self, test: Predicate, statement: str, *, holds: bool = True) -> None:
        """Add code that runs `statement` if the result of `test` equals `holds`.

        The statement must end with `return`, `break` or `continue`.
        """
        if isinstance(test, InlinableEvaluator):
            test.write_exit(self, holds, statement)
        else:
            self.exit_if(f"{self.constant(test)}(T, {self.arguments()})", holds, statement)

    def unless(self, test: Predicate, statement: str) -> None:
        """Add code that runs `statement` if `test` is false. The statement must leave, as for `when`."""
        if test is not always:
            self.when(test, statement, holds=False)

    def exit_if(self, code: str, holds: bool, statement: str) -> None:
        """Add an `if` that runs `statement` when the truth of the Python expression `code` equals `holds`."""
        with self.block(f"if {code}" if holds else f"if not ({code})"):
            self.line(statement)

    def function(self) -> Callable[..., Any]:
        """Compile the lines that have been added, and return them as a function."""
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


class InlinableEvaluator(ABC):
    """An evaluator that can be called alone, or can write its code into a larger generated function."""

    @abstractmethod
    def write(self, writer: PythonFunctionWriter) -> str:
        """Add this evaluator's code to a function, and return the variable or literal that holds
        its result.
        """

    def write_exit(self, writer: PythonFunctionWriter, holds: bool, statement: str) -> None:
        """Add code to a function that runs `statement` if this evaluator's result equals `holds`."""
        writer.exit_if(self.write(writer), holds, statement)

    @cached_property
    def function(self) -> Evaluator:
        """This evaluator as a function of its own, which is compiled when it is first needed."""
        writer = PythonFunctionWriter("T, A")
        writer.line(f"return {self.write(writer)}")
        return writer.function()

    def __call__(self, things: FieldStore, args: Args) -> FieldValue:
        return self.function(things, args)


def as_function(evaluator: Evaluator) -> Evaluator:
    """Compile an evaluator now and return the plain function, for a caller that will call it very often."""
    return evaluator.function if isinstance(evaluator, InlinableEvaluator) else evaluator


class PythonSnippet(InlinableEvaluator):
    """An evaluator made from a piece of the engine's own Python, which cannot fail.

    Each `{}` in the Python is replaced by the value of one of the `parts`.
    """

    def __init__(self, python: str, *parts: Evaluator) -> None:
        self.python, self._parts = python, parts

    def write(self, writer: PythonFunctionWriter) -> str:
        return writer.assign(self._code(writer))

    def write_exit(self, writer: PythonFunctionWriter, holds: bool, statement: str) -> None:
        writer.exit_if(self._code(writer), holds, statement)

    def _code(self, writer: PythonFunctionWriter) -> str:
        python = self.python.format(*map(writer.value, self._parts)) if self._parts else self.python
        return writer.with_locals(python)


class ConstantEvaluator(InlinableEvaluator):
    """An evaluator that always returns the same value."""

    def __init__(self, value: FieldValue) -> None:
        self.value = value

    def write(self, writer: PythonFunctionWriter) -> str:
        return writer.constant(self.value)


class AndCondition(InlinableEvaluator):
    """A condition that is true if all of its tests are true. It stops at the first false test."""

    decided_by = False
    """The result of a single test that settles the whole condition."""

    def __init__(self, tests: Iterable[Predicate]) -> None:
        self._tests = tuple(tests)

    def write(self, writer: PythonFunctionWriter) -> str:
        if not self._tests:
            return repr(not self.decided_by)
        result = writer.assign(writer.value(self._tests[0]))
        for test in self._tests[1:]:
            with writer.block(f"if not {result}" if self.decided_by else f"if {result}"):
                writer.line(f"{result} = {writer.value(test)}")
        return result

    def write_exit(self, writer: PythonFunctionWriter, holds: bool, statement: str) -> None:
        if holds == self.decided_by or len(self._tests) == 1:
            for test in self._tests:
                writer.when(test, statement, holds=holds)
        elif self._tests and writer.has_room:
            first = writer.value(self._tests[0])
            with writer.block(f"if {first}" if holds else f"if not {first}"):
                type(self)(self._tests[1:]).write_exit(writer, holds, statement)
        else:
            super().write_exit(writer, holds, statement)


class OrCondition(AndCondition):
    """A condition that is true if any of its tests is true. It stops at the first true test."""

    decided_by = True


class AnyPlayerCondition(InlinableEvaluator):
    """A condition that is true if any of its tests is true for some player, who is passed to them as `me`."""

    def __init__(self, among: Literal["players", "living"], tests: Iterable[Predicate]) -> None:
        self._among, self._test = among, OrCondition(tests)

    def write(self, writer: PythonFunctionWriter) -> str:
        result, seat = writer.assign("False"), writer.variable()
        with writer.block(f"for {seat} in T[0][{self._among!r}]"), writer.binding({"me": seat}, alone=True):
            writer.when(self._test, f"{result} = True; break")
        return result


class FilteredListEvaluator(InlinableEvaluator):
    """An evaluator that returns a list of the candidates whose conditions are true."""

    def __init__(self, candidates: Iterable[tuple[object, Predicate]]) -> None:
        self._candidates = tuple(candidates)

    def write(self, writer: PythonFunctionWriter) -> str:
        result = writer.assign("[]")
        for candidate, test in self._candidates:
            holds = "True" if test is always else writer.value(test)
            writer.line(f"if {holds}: {result}.append({writer.constant(candidate)})")
        return result


class TranslatedExpression(InlinableEvaluator):
    """An expression from a scenario file, translated into Python, with its source and path for error
    messages.
    """

    def __init__(self, python: str, source: str, path: str, namespace: Namespace) -> None:
        self.python, self._source, self._path, self._namespace = python, source, path, namespace

    def write(self, writer: PythonFunctionWriter) -> str:
        code = writer.with_locals(self.python)
        if code in ("True", "False", "None", *writer.bound.values()) or code.isdecimal():
            return code
        with writer.working_out(self._source, self._path, self._namespace):
            return code if code.isidentifier() else writer.assign(code)

    def write_exit(self, writer: PythonFunctionWriter, holds: bool, statement: str) -> None:
        with writer.working_out(self._source, self._path, self._namespace):
            writer.exit_if(writer.with_locals(self.python), holds, statement)
