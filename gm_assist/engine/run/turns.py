"""Whose go it is: passing play on, taking a player out, and the fields that reset as time passes."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.engine.model.state import LASTING, ORDERED, ROUND
from gm_assist.engine.model.transaction import Transaction
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue


class Reset(NamedTuple):
    owner: str
    field: Field
    steady: bool
    """Its start is always the same, and is `start`."""
    start: FieldValue
    flags: tuple[str, str]


def compile_resets(fields: Sequence[tuple[str, Field]], span: str) -> list[Reset]:
    return [
        Reset(
            owner,
            field,
            steady,
            field.starting([], GAME) if steady else None,
            (f"shown:{field.name}", f"dealt:{field.name}"),
        )
        for owner, field in fields
        if field.spec and field.spec.resets == span
        for steady in [field.start is None]
    ]


def reset_fields(tx: Transaction, span: str) -> None:
    """Returns to their start the fields that last for one `activation`, `phase` or `turn`."""
    things, book = tx.things, tx.book
    if span == "turn" and things[GAME][LASTING]:
        tx.set(GAME, LASTING, tuple(effect for effect in things[GAME][LASTING] if effect[0] != span))
    for owner, field, steady, start, (shown, dealt) in book.resets[span]:
        name, hidden = field.name, field.seen != "all"
        for thing in book.holders(things, owner):
            value, own = start if steady else field.starting(things, thing), things[thing]
            if hidden or own[name] != value:  # whether a secret has changed must not show
                tx.set(thing, name, value)
            if shown in own or dealt in own:
                clear_marks(tx, thing, name)


def clear_marks(tx: Transaction, thing: int, name: str) -> None:
    """The field's next value is a new one: not yet dealt, and not shown though the last one was."""
    for flag in (f"shown:{name}", f"dealt:{name}"):
        if tx.things[thing].get(flag):
            tx.set(thing, flag, False)


def activation_order(things: FieldStore) -> tuple[int, ...]:
    """The order of play, then by seat any who were left out of it."""
    order: tuple[int, ...] = things[GAME]["order"]
    living = things[GAME]["living"]
    return order if len(order) == len(living) else order + tuple(seat for seat in living if seat not in order)


def still_to_go(things: FieldStore) -> tuple[int, ...]:
    """Those who come after the active player in this round."""
    if (waiting := things[GAME].get(ROUND)) is not None:
        return tuple(seat for seat in waiting if not things[seat]["out"])
    order = activation_order(things)
    return order[order.index(things[GAME]["active"]) + 1 :]


def next_to_go(things: FieldStore) -> int:
    """Who is active after the active player."""
    return (still_to_go(things) or activation_order(things))[0]


def pass_play(tx: Transaction, *, leaving: int | None = None) -> None:
    waiting = still_to_go(tx.things)
    seat = next((seat for seat in waiting or activation_order(tx.things) if seat != leaving), None)
    reset_fields(tx, "activation")
    tx.set(GAME, "active", seat)
    if tx.things[GAME].get(ROUND) is not None:
        tx.set(GAME, ROUND, waiting[1:] if waiting else None)


def set_order(tx: Transaction, order: tuple[int, ...], *, keep_active: bool = False) -> None:
    """In the middle of a round, whoever has not gone yet still goes, once, in the new order."""
    active = tx.things[GAME]["active"]
    waiting = () if active is None else (active, *still_to_go(tx.things))
    tx.set(GAME, "order", order)
    tx.set(GAME, ORDERED, True)
    if active is None:
        return
    whole = activation_order(tx.things)
    queue = [seat for seat in whole if seat in waiting]
    first = active if keep_active else queue[0]
    rest = tuple(seat for seat in queue if seat != first)
    tx.set(GAME, "active", first)
    tx.set(GAME, ROUND, None if rest == whole[whole.index(first) + 1 :] else rest)


def put_in_order(tx: Transaction, seats: Sequence[int]) -> None:
    living = tx.things[GAME]["living"]
    set_order(tx, tuple(seat for seat in dict.fromkeys((*seats, *living)) if seat in living))


def take_out(tx: Transaction, seat: int) -> None:
    if tx.things[seat]["out"]:
        return
    if tx.things[GAME]["active"] == seat:
        pass_play(tx, leaving=seat)
    tx.set(seat, "out", True)
    for name in ("living", "order"):
        tx.set(GAME, name, tuple(other for other in tx.things[GAME][name] if other != seat))
