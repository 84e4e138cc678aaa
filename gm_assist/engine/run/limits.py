"""Writing to a field that the file has given limits."""

from gm_assist.engine.model.transaction import Transaction
from gm_assist.errors import RuleFault
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import FieldValue, ThingId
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
