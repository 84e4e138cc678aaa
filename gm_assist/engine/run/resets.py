"""Puts back the fields that last for only an activation, a phase or a turn."""

from collections.abc import Callable
from functools import lru_cache

from gm_assist.engine.model.field_rules import FieldRules, Reset
from gm_assist.engine.model.private_fields import LASTING
from gm_assist.engine.model.transaction import Transaction
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.field_store import GAME, MARKS, FieldStore, ThingId


def reset_fields(tx: Transaction, span: str) -> None:
    """Returns to their start the fields that last for one `activation`, `phase` or `turn`."""
    if span == "turn" and (lasting := LASTING.of(tx.things[GAME])):
        tx.put(GAME, LASTING, tuple(effect for effect in lasting if effect[0] != span))
    tidied = tx.tidied
    for reset in tx.field_rules.resets[span]:
        if not reset.keys <= tidied:
            _reset_field(tx, reset)
            if reset.stays_reset:
                tidied |= reset.keys


def _reset_field(tx: Transaction, reset: Reset) -> None:
    things, field, steady, value, (shown, dealt) = (
        tx.things,
        reset.field,
        reset.steady,
        reset.start,
        reset.marks,
    )
    name, hidden = field.name, field.seen != "all"
    for thing in tx.field_rules.holders(things, reset.owner):
        own = things[thing]
        if not steady:
            value = field.starting(things, thing)
        if own[name] != value or hidden:  # whether a secret has changed must not show
            tx.set(thing, name, value)
        if shown in own or dealt in own:
            clear_marks(tx, thing, name)


@lru_cache(maxsize=8)
def would_reset(field_rules: FieldRules, span: str) -> Callable[[FieldStore], bool]:
    """Gives the test of whether `reset_fields` may have a field to write."""
    writer = FunctionWriter("T")
    for reset in field_rules.resets[span]:
        changed = f"T[thing][{reset.field.name!r}] != {writer.constant(reset.start)}"
        with writer.block(f"for thing in {field_rules.holders_code(reset.owner)}"):
            writer.line(f"if {changed if reset.steady and reset.field.seen == 'all' else True}: return True")
    writer.line("return False")
    return writer.function()


def clear_marks(tx: Transaction, thing: ThingId, name: str) -> None:
    """The field's next value is a new one: not yet dealt, and not shown though the last one was."""
    for mark in MARKS.values():
        if mark.is_on(tx.things[thing], name):
            tx.set(thing, mark.key(name), False)
