"""Writes checked steps as one function. A step reads all of its values, and only then writes any."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gm_assist.engine.model.transaction import Effect, Transaction
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.expressions.loops import Loop
from gm_assist.scenario.field_store import Args, Evaluator, Predicate


class Verb(NamedTuple):
    """One thing that a step does."""

    reads: tuple[Evaluator, ...]
    write: Callable[..., None]
    """Called with the transaction and the values read."""
    inline_code: tuple[str, str] | None = None
    """Python for the usual case: a condition, and what then stands for `write`. `{0}` is the first value."""


class EffectStep(NamedTuple):
    """One step of a scenario file."""

    loop: Loop | None
    in_turn: bool
    """Each round of the loop is finished, and the game judged, before the next begins."""
    condition: Predicate | None
    verbs: list[Verb]
    inner: "list[EffectStep]"
    discloses: bool
    discloses_regardless: bool
    """It counts as telling a secret even where its condition fails."""
    veiled_writes: frozenset[str]
    """The fields that it may or may not write to, as a secret decides."""


def effect_of(steps: Sequence[EffectStep]) -> Effect:
    """It is written as Python when it is first used."""
    written: Effect | None = None

    def effect(tx: Transaction, args: Args) -> None:
        nonlocal written
        if written is None:
            written = _write_effect(steps)
        written(tx, args)

    return effect


def _write_effect(steps: Sequence[EffectStep]) -> Effect:
    writer = FunctionWriter("tx, A")
    writer.line("T = tx.things")
    for step in steps:
        _write_step(writer, step)
    return writer.function()


def _write_step(writer: FunctionWriter, step: EffectStep) -> None:
    if veiled := _veiled_writes(step):
        writer.line(f"tx.may_have_written({writer.constant(veiled)})")
    if step.loop is None:
        return _write_one_round(writer, step)
    (name, items), item = step.loop, writer.variable()
    listed = writer.value(items)
    with writer.binding({name: item}):
        if not step.in_turn:
            return _write_rounds_at_once(writer, step, item, listed)
        _write_disclosure(writer, step.discloses_regardless)
        with writer.block(f"for {item} in {listed}"), writer.block("if tx.ending is None"):
            _write_one_round(writer, step)
            return writer.line("tx.judge(tx)")


def _veiled_writes(step: EffectStep) -> frozenset[str]:
    """Return a step's veiled writes, with those of the inner steps that its loop writes all at once."""
    inner = map(_veiled_writes, step.inner) if step.loop and not step.in_turn else ()
    return step.veiled_writes.union(*inner)


def _write_one_round(writer: FunctionWriter, step: EffectStep) -> None:
    _write_disclosure(writer, step.discloses_regardless)
    with writer.block(f"if {writer.value(step.condition) if step.condition else True}"):
        _write_verbs(writer, step.verbs, _read_values(writer, step.verbs))
        for inner in step.inner:
            _write_step(writer, inner)
        _write_disclosure(writer, step.discloses)


def _write_rounds_at_once(writer: FunctionWriter, step: EffectStep, item: str, items: str) -> None:
    """Every round reads the same state. Loops do not nest, so the inner steps have none."""
    _write_disclosure(writer, step.discloses_regardless)
    if step.condition:
        kept = writer.assign("[]")
        with writer.block(f"for {item} in {items}"):
            writer.unless(step.condition, "continue")
            writer.line(f"{kept}.append({item})")
        items = kept
    with writer.block(f"if {items if step.condition else True}"):
        if step.verbs:
            plan = writer.assign("[]")
            with writer.block(f"for {item} in {items}"):
                values = _read_values(writer, step.verbs)
                varying = dict.fromkeys(
                    name for names in values for name in names if writer.is_variable(name)
                )
                together = "(" + "".join(f"{name}, " for name in varying) + ")"
                writer.line(f"{plan}.append({together})")
            with writer.block(f"for {together} in {plan}"):
                _write_verbs(writer, step.verbs, values)
        for inner in step.inner:
            _write_rounds_at_once(writer, inner, item, items)
        if step.discloses:
            writer.line(f"if {items}: tx.discloses = True")


def _read_values(writer: FunctionWriter, verbs: Sequence[Verb]) -> list[list[str]]:
    return [[writer.value(read) for read in verb.reads] for verb in verbs]


def _write_verbs(writer: FunctionWriter, verbs: Sequence[Verb], values: Sequence[Sequence[str]]) -> None:
    for verb, names in zip(verbs, values, strict=True):
        call = f"{writer.constant(verb.write)}({', '.join(['tx', *names])})"
        if verb.inline_code:
            condition, statement = (code.format(*names) for code in verb.inline_code)
            writer.line(statement if condition == "True" else f"if {condition}: {statement}\nelse: {call}")
        else:
            writer.line(call)


def _write_disclosure(writer: FunctionWriter, discloses: bool) -> None:
    if discloses:
        writer.line("tx.discloses = True")
