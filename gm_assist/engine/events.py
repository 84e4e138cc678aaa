"""The facts that change a state. They are what the journal keeps, so their shapes are a file format.

("set", thing, field, value)
("reveal", thing, field)
("score", seat, points, turn, why)
("log", audience, phrase)
("chance", purpose)
"""

from typing import NamedTuple, TypeAlias

from gm_assist.engine.state import LedgerLine, LogLine, LogLink, State
from gm_assist.scenario.types import GAME, Args, Value

Event: TypeAlias = tuple[Value, ...]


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
        state.log = LogLink(LogLine(serial, state.things[GAME]["turn"], event[1], event[2]), state.log)
    elif kind == "reveal":
        state.write(event[1], f"shown:{event[2]}", True)
    elif kind == "chance":
        counter = f"drawn:{event[1]}"
        state.write(GAME, counter, state.things[GAME].get(counter, 0) + 1)
    elif kind == "score":
        line = LedgerLine(*event[1:])
        state.ledger += (line,)
        state.write(line.seat, "vp", state.things[line.seat]["vp"] + line.points)
    else:
        raise ValueError(f"unknown kind of event: {kind!r}")
