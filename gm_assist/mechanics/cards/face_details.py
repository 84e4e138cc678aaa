"""Lists the legal details of a card's face for a bot, in one compiled function for each face."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeAlias

from gm_assist.engine.arguments.param import ACTOR, Param
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.choices import most_tries
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.field_store import FieldStore, FieldValue, Seat
from gm_assist.scenario.limits import LARGEST

Details: TypeAlias = tuple[tuple[str, FieldValue], ...]
"""A face's arguments other than `me`, as pairs of name and value."""


@lru_cache(maxsize=256)
def details_lister(face: Action) -> Callable[[FieldStore, Seat], list[Details]] | None:
    """It finds what `legal_completions` makes up, in the same order. A face that takes a list has none."""
    if any(param.can_widen for param in face.params):
        return None
    writer = FunctionWriter("T, me")
    writer.line(f"found, tries = [], {most_tries(face) - 1 if len(face.params) > 2 else LARGEST}")
    with writer.binding({ACTOR: "me"}):
        writer.line(f"if {writer.constant(compiled_check(face))}(T, {writer.arguments()}): return found")
        _write_loops(writer, face, face.params[1:])
    writer.line("return found")
    return writer.function()


def _write_loops(writer: FunctionWriter, face: Action, params: Sequence[Param]) -> None:
    if not params:
        pairs = "".join(f"({name!r}, {value}), " for name, value in writer.bound.items() if name != ACTOR)
        return writer.line(f"found.append(({pairs}))")
    param, value = params[0], writer.variable()
    samples = f"({writer.value(only)},)" if (only := param.only_sample()) else writer.value(param.samples)
    with writer.block(f"for {value} in {samples}"), writer.binding({param.name: value}):
        writer.line("if (tries := tries - 1) < 0: return found")
        writer.unless(param.faultless(), "continue")
        for rule in face.needs:
            if param.name in rule.names and rule.names <= writer.bound.keys():
                writer.unless(rule.holds, "continue")
        return _write_loops(writer, face, params[1:])
