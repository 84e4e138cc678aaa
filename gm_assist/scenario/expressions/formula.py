"""An expression from a scenario file, as a part of the functions that `codegen` writes."""

from collections.abc import Iterator
from contextlib import contextmanager

from gm_assist.scenario.codegen import FunctionWriter, Inlinable, Namespace
from gm_assist.scenario.expressions.unrolling import unrolled


class Formula(Inlinable):
    """Its translation into Python. If that fails, the namespace's `fault` is told which it was."""

    def __init__(self, python: str, source: str, path: str, namespace: Namespace) -> None:
        self.python, self._source, self._path, self._namespace = python, source, path, namespace

    def write(self, writer: FunctionWriter) -> str:
        code = writer.with_locals(self.python)
        if code in ("True", "False", "None", *writer.bound.values()) or code.isdecimal():
            return code
        with self._guarded(writer):
            code = unrolled(code, writer)
            return code if code.isidentifier() else writer.assign(code)

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        with self._guarded(writer):
            writer.exit_if(unrolled(writer.with_locals(self.python), writer), holds, statement)

    @contextmanager
    def _guarded(self, writer: FunctionWriter) -> Iterator[None]:
        writer.namespace = self._namespace
        with writer.block("try"):
            yield
        writer.line(f"except FAULTS as error: fault({self._source!r}, {self._path!r}, error)")
