"""Whose go it is: passing play on, setting the order of play, and taking a player out."""

from collections.abc import Sequence

from gm_assist.engine.model.private_fields import ROUND
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.run.field_updates import reset_fields
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


def activation_order(things: FieldStore) -> tuple[Seat, ...]:
    """The order of play, then by seat any who were left out of it."""
    of_game = things[GAME]
    order, living = of_game["order"], of_game["living"]
    if len(order) == len(living):
        return order
    return tuple(dict.fromkeys(order + living)) if order else living


def still_to_go(things: FieldStore) -> tuple[Seat, ...]:
    """Those who come after the active player in this round."""
    if (waiting := ROUND.of(things[GAME])) is not None:
        return tuple(seat for seat in waiting if not things[seat]["out"])
    order = activation_order(things)
    return order[order.index(things[GAME]["active"]) + 1 :]


def next_to_go(things: FieldStore) -> Seat:
    """Who is active after the active player."""
    return (still_to_go(things) or activation_order(things))[0]


def pass_play(tx: Transaction, *, leaving: Seat | None = None) -> None:
    waiting = still_to_go(tx.things)
    seat = next((seat for seat in waiting or activation_order(tx.things) if seat != leaving), None)
    reset_fields(tx, "activation")
    tx.set(GAME, "active", seat)
    if ROUND.of(tx.things[GAME]) is not None:
        tx.put(GAME, ROUND, waiting[1:] if waiting else None)


def set_order(tx: Transaction, order: tuple[Seat, ...], *, keep_active: bool = False) -> None:
    """In the middle of a round, whoever has not gone yet still goes, once, in the new order."""
    active = tx.things[GAME]["active"]
    waiting = () if active is None else (active, *still_to_go(tx.things))
    tx.set(GAME, "order", order)
    tx.set(GAME, "ordered", True)
    if active is None:
        return
    whole = activation_order(tx.things)
    queue = [seat for seat in whole if seat in waiting]
    first = active if keep_active else queue[0]
    rest = tuple(seat for seat in queue if seat != first)
    tx.set(GAME, "active", first)
    tx.put(GAME, ROUND, None if rest == whole[whole.index(first) + 1 :] else rest)


def put_in_order(tx: Transaction, seats: Sequence[Seat]) -> None:
    living = tx.things[GAME]["living"]
    set_order(tx, tuple(seat for seat in dict.fromkeys((*seats, *living)) if seat in living))


def bring_back(tx: Transaction, seat: Seat) -> None:
    """For a player who was taken out by mistake. They go last in any order of play."""
    if not tx.things[seat]["out"]:
        return
    tx.set(seat, "out", False)
    tx.set(GAME, "living", tuple(one for one in tx.things[GAME]["players"] if not tx.things[one]["out"]))
    if order := tx.things[GAME]["order"]:
        tx.set(GAME, "order", (*order, seat))


def take_out(tx: Transaction, seat: Seat) -> None:
    if tx.things[seat]["out"]:
        return
    if tx.things[GAME]["active"] == seat:
        pass_play(tx, leaving=seat)
    tx.set(seat, "out", True)
    for name in ("living", "order"):
        tx.set(GAME, name, tuple([other for other in tx.things[GAME][name] if other != seat]))
