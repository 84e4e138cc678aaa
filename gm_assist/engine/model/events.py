"""The facts that change a state. They are what the journal keeps, so their shapes are a file format.

("set", thing, field, value)
("create", kind of piece)
("reveal", thing, field)
("move", cards or how many, from thing, from pile, to thing, to pile)
("score", seat, points, turn, why, rule, pair, cancels, category)
("log", audience, phrase)
("chance", purpose)
"""

from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.state import LedgerLine, State
from gm_assist.scenario.field_store import GAME, Args, FieldValue

Event: TypeAlias = tuple[FieldValue, ...]


class Move(NamedTuple):
    """One action as it was taken, with the results of chance written in, and the events that it caused."""

    action: str
    args: Args
    forced: bool
    discloses: bool
    """Whether someone learned something about a secret from it."""
    events: tuple[Event, ...]


def apply(state: State, event: Event, serial: int) -> None:
    kind = event[0]
    if kind == "set":
        state.write(event[1], event[2], event[3])
    elif kind == "log":
        state.write_line(serial, event[1], event[2])
    elif kind == "reveal":
        state.write(event[1], f"shown:{event[2]}", True)
    elif kind == "chance":
        counter = f"drawn:{event[1]}"
        state.write(GAME, counter, state.things[GAME].get(counter, 0) + 1)
    elif kind == "move":
        _move(state, *event[1:])
    elif kind == "score":
        line = LedgerLine(*event[1:])
        state.ledger += (line,)
        state.write(line.seat, "vp", state.things[line.seat]["vp"] + line.points)
        if line.category:
            state.write(line.seat, line.category, state.things[line.seat][line.category] + line.points)
    elif kind == "create":
        state.create(event[1])
    else:
        raise ValueError(f"unknown kind of event: {kind!r}")


def changed_by(event: Event) -> tuple[str, ...]:
    """The names of the fields that it writes to, as far as a rule can read them."""
    match event[0]:
        case "set":
            return (event[2],)
        case "reveal":
            return (f"shown:{event[2]}",)
        case "move":
            return (event[3], event[5], f"{event[3]}_count", f"{event[5]}_count")
        case "score":
            return ("vp", event[-1])
    return ()


def _move(
    state: State, cards: tuple[str, ...] | int, giver: int, source: str, taker: int, target: str
) -> None:
    """A pile is a sorted tuple with a count beside it. One of real, unseen cards is None and a count."""
    things = state.things
    count = cards if isinstance(cards, int) else len(cards)
    state.write(giver, f"{source}_count", things[giver][f"{source}_count"] - count)
    state.write(taker, f"{target}_count", things[taker][f"{target}_count"] + count)
    if isinstance(cards, int):
        return
    if things[giver][source] is not None:
        left = list(things[giver][source])
        for card in cards:
            left.remove(card)
        state.write(giver, source, tuple(left))
    if things[taker][target] is not None:
        state.write(taker, target, tuple(sorted(things[taker][target] + cards)))
