"""Puts back the fields that last for only an activation, a phase or a turn."""

from gm_assist.engine.model.private_fields import LASTING
from gm_assist.engine.model.transaction import Transaction
from gm_assist.scenario.field_store import GAME, MARKS, ThingId


def reset_fields(tx: Transaction, span: str) -> None:
    """Returns to their start the fields that last for one `activation`, `phase` or `turn`."""
    things, catalog = tx.things, tx.catalog
    if span == "turn" and LASTING.of(things[GAME]):
        tx.put(GAME, LASTING, tuple(effect for effect in LASTING.of(things[GAME]) if effect[0] != span))
    for owner, field, steady, start, (shown, dealt) in catalog.resets[span]:
        name, hidden = field.name, field.seen != "all"
        for thing in catalog.holders(things, owner):
            value, own = start if steady else field.starting(things, thing), things[thing]
            if hidden or own[name] != value:  # whether a secret has changed must not show
                tx.set(thing, name, value)
            if shown in own or dealt in own:
                clear_marks(tx, thing, name)


def clear_marks(tx: Transaction, thing: ThingId, name: str) -> None:
    """The field's next value is a new one: not yet dealt, and not shown though the last one was."""
    for mark in MARKS.values():
        if mark.is_on(tx.things[thing], name):
            tx.set(thing, mark.key(name), False)
