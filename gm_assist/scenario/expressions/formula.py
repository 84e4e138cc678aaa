"""An expression from a scenario file, as a part of the functions that `codegen` writes."""

from gm_assist.scenario.codegen import FunctionWriter, Inlinable, Namespace
from gm_assist.scenario.expressions.unrolling import unrolled


class Formula(Inlinable):
    """Its translation into Python, with where it came from."""

    def __init__(self, python: str, source: str, path: str, namespace: Namespace) -> None:
        self.python, self._source, self._path, self._namespace = python, source, path, namespace

    def write(self, writer: FunctionWriter) -> str:
        code = writer.with_locals(self.python)
        if code in ("True", "False", "None", *writer.bound.values()) or code.isdecimal():
            return code
        with writer.working_out(self._source, self._path, self._namespace):
            code = unrolled(code, writer)
            return code if code.isidentifier() else writer.assign(code)

    def write_exit(self, writer: FunctionWriter, holds: bool, statement: str) -> None:
        with writer.working_out(self._source, self._path, self._namespace):
            writer.exit_if(unrolled(writer.with_locals(self.python), writer), holds, statement)
