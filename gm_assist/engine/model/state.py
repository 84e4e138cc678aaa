"""Everything that is true of one game at one moment.

A state is never changed once it is published. A command works on a fork, which shares whatever the
command does not touch; so undo only has to keep the old state.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

from gm_assist.engine.model.ledger import LedgerLine
from gm_assist.engine.model.private_fields import KIND
from gm_assist.scenario.field_store import (
    GAME,
    FieldStore,
    FieldValue,
    Phrase,
    Seat,
    Thing,
    ThingId,
    seats_up_to,
)

Holder = TypeVar("Holder", bound=ThingId)
Audience: TypeAlias = tuple[Seat, ...] | None
"""The seats that may read a line of the log, besides the referee. None is everyone."""


@dataclass(slots=True)
class LogLine:
    """A line of the log. Each leads to the one before it, so that states share their past."""

    serial: int
    """The number of the record that wrote it."""
    turn: int
    audience: Audience
    phrase: Phrase
    earlier: "LogLine | None" = field(default=None, compare=False, repr=False)


def kind_of_thing(things: FieldStore, thing: ThingId) -> str:
    """`game`, `player`, or a kind of piece."""
    return "game" if thing == GAME else KIND.of(things[thing]) or "player"


def with_values(things: FieldStore, values: Mapping[tuple[Holder, str], FieldValue]) -> FieldStore:
    """A copy in which these fields, by thing and name, have other values."""
    changed = [thing.copy() for thing in things]
    for (thing, name), value in values.items():
        changed[thing][name] = value
    return changed


@dataclass(slots=True, eq=False)
class State:
    """The fields, the log and the ledger. Only events change it."""

    things: FieldStore
    last_line: LogLine | None = None
    ledger: tuple[LedgerLine, ...] = ()
    last_private_line: LogLine | None = None
    """A second chain, of just the lines that are not for everyone."""
    at_rest: bool | None = None
    """Set while the standing rules are known to have nothing to do: to whether the goals were judged too."""
    _copied: set[int] = field(default_factory=set)

    @classmethod
    def empty(cls, players: int) -> "State":
        seats = seats_up_to(players)
        game: dict[str, FieldValue] = {"players": seats, "living": seats, "order": (), "winners": ()}
        game |= {"active": None, "turn": 0, "phase": "", "ordered": False}
        player: dict[str, FieldValue] = {"name": "", "vp": 0, "out": False, "won": False}
        return cls([game, *(player.copy() for _ in seats)])

    def fork(self) -> "State":
        return State(
            self.things.copy(), self.last_line, self.ledger, self.last_private_line, self.at_rest, set()
        )

    def unshare(self) -> None:
        """Copies every thing now, and not when it is first written to."""
        self.things[:] = [thing.copy() for thing in self.things]
        self._copied.update(range(len(self.things)))

    def write(self, thing: ThingId, name: str, value: FieldValue) -> None:
        own = self.things[thing] if thing in self._copied else self.writable(thing)
        own[name] = value

    def writable(self, thing: ThingId) -> Thing:
        """The thing, for an event that has several of its fields to write."""
        if thing not in self._copied:
            self._copied.add(thing)
            self.things[thing] = self.things[thing].copy()
        return self.things[thing]

    def write_line(self, serial: int, audience: Audience, phrase: Phrase) -> None:
        self.last_line = LogLine(serial, self.things[GAME]["turn"], audience, phrase, self.last_line)
        if audience:
            self.last_private_line = LogLine(serial, 0, audience, phrase, self.last_private_line)

    def create(self, kind: str) -> None:
        piece: dict[str, FieldValue] = {KIND.key: kind}
        self._copied.add(len(self.things))
        self.things.append(piece)

    def told_to(self, seat: Seat) -> Iterator[LogLine]:
        """The lines that are for this seat and not for everyone, the newest first."""
        return (line for line in _back_from(self.last_private_line) if seat in (line.audience or ()))

    def newest_lines(self) -> Iterator[LogLine]:
        return _back_from(self.last_line)


def _back_from(line: LogLine | None) -> Iterator[LogLine]:
    while line:
        yield line
        line = line.earlier
