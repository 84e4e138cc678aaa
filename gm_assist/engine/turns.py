"""Whose go it is: passing play on, taking a player out, and the fields that reset as time passes."""

from collections.abc import Sequence

from gm_assist.engine.state import LASTING, ORDERED
from gm_assist.engine.transaction import Transaction
from gm_assist.scenario.types import GAME, Things


def reset(tx: Transaction, span: str) -> None:
    """Returns to their start the fields that last for one `activation`, `phase` or `turn`."""
    things = tx.things
    if span == "turn" and things[GAME][LASTING]:
        tx.set(GAME, LASTING, tuple(effect for effect in things[GAME][LASTING] if effect[0] != span))
    for owner, field in tx.book.resets[span]:
        for thing in tx.book.holders(things, owner):
            start = field.starting(things, thing)
            if field.seen != "all" or things[thing][field.name] != start:
                tx.set(thing, field.name, start)
            forget(tx, thing, field.name)


def forget(tx: Transaction, thing: int, name: str) -> None:
    """The field's next value is a new one: not yet dealt, and not shown though the last one was."""
    for flag in (f"shown:{name}", f"dealt:{name}"):
        if tx.things[thing].get(flag):
            tx.set(thing, flag, False)


def activation_order(things: Things) -> tuple[int, ...]:
    """The order of play, then by seat any who were left out of it."""
    order: tuple[int, ...] = things[GAME]["order"]
    return order + tuple(seat for seat in things[GAME]["living"] if seat not in order)


def following(things: Things) -> int:
    """Who is active after the active player."""
    order = activation_order(things)
    return order[(order.index(things[GAME]["active"]) + 1) % len(order)]


def pass_play(tx: Transaction, *, leaving: int | None = None) -> None:
    seat = following(tx.things)
    reset(tx, "activation")
    tx.set(GAME, "active", None if seat == leaving else seat)


def put_in_order(tx: Transaction, seats: Sequence[int]) -> None:
    living = tx.things[GAME]["living"]
    order = tuple(seat for seat in dict.fromkeys((*seats, *living)) if seat in living)
    tx.set(GAME, "order", order)
    tx.set(GAME, ORDERED, True)
    if tx.things[GAME]["active"] is not None:
        tx.set(GAME, "active", order[0])


def take_out(tx: Transaction, seat: int) -> None:
    if tx.things[seat]["out"]:
        return
    if tx.things[GAME]["active"] == seat:
        pass_play(tx, leaving=seat)
    tx.set(seat, "out", True)
    for name in ("living", "order"):
        tx.set(GAME, name, tuple(other for other in tx.things[GAME][name] if other != seat))
