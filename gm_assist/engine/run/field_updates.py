"""Writing to a field that the file has given limits."""

from collections.abc import Callable
from functools import lru_cache

from gm_assist.engine.model.field_rules import FieldRules, Reset
from gm_assist.engine.model.private_fields import LASTING
from gm_assist.engine.model.transaction import Transaction
from gm_assist.errors import RuleFault
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, MARKS, FieldStore, FieldValue, ThingId
from gm_assist.scenario.limits import LONGEST_LIST


def store_within_limits(tx: Transaction, thing: ThingId, field: Field, value: FieldValue) -> None:
    """Sets a field, within its limits. The message leaves the value out, which may be a secret."""
    if type(value) is int:
        if not field.least <= value <= field.most and _holds_numbers(field):
            raise _outside_limits(field)
    elif type(value) is tuple:
        if len(value) > LONGEST_LIST:
            raise RuleFault(f"That would make the field {field.label} longer than {LONGEST_LIST} items.")
        for number in value if _holds_numbers(field) else ():
            if number is not None and not field.least <= number <= field.most:
                raise _outside_limits(field)
    tx.set(thing, field.name, value)


def _holds_numbers(field: Field) -> bool:
    return (field.type.item or field.type).name == "number"


def _outside_limits(field: Field) -> RuleFault:
    return RuleFault(f"That would take {field.label} outside its limits, {field.least} to {field.most}.")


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
