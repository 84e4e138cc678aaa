"""Everything that is true of one game at one moment.

A state is never changed once it is published. A command works on a fork, which shares whatever the
command does not touch; so undo only has to keep the old state.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from gm_assist.engine.model.private_fields import KIND, outlasts_a_new_deal
from gm_assist.engine.model.viewers import REFEREE, Audience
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


class LedgerLine(NamedTuple):
    """Points that one player gained or lost."""

    seat: Seat
    points: int
    turn: int
    why: Phrase
    rule: str | None = None
    """Which of the scenario's score lines made it, so that an amended turn can find it again."""
    pair: int | None = None
    """For VP that changed hands: the number of the first line of the two."""
    cancels: int | None = None
    """The number of the line that it voids. Lines are numbered from 1."""
    category: str | None = None


def uncancelled_lines(ledger: Sequence[LedgerLine]) -> dict[int, LedgerLine]:
    """By their numbers, the lines that neither cancel another nor are cancelled."""
    cancelled = {line.cancels for line in ledger}
    return {
        number: line for number, line in enumerate(ledger, 1) if number not in cancelled and not line.cancels
    }


Holder = TypeVar("Holder", bound=ThingId)


@dataclass(slots=True)
class LogLine:
    """A line of the log. Each leads to the one before it, so that states share their past."""

    serial: int
    """The number of the record that wrote it."""
    turn: int
    audience: Audience
    phrase: Phrase
    kind: str | None
    """The line's `LineKind`, or None if it was saved before lines had kinds."""
    earlier: "LogLine | None" = field(default=None, compare=False, repr=False)

    @property
    def is_memo(self) -> bool:
        """A private note names the referee in its audience, and is not shown with the game's secrets."""
        return REFEREE in (self.audience or ())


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
        return cls([_new_game(seats), *(_new_player() for _ in seats)])

    def fork(self) -> "State":
        return State(
            self.things.copy(), self.last_line, self.ledger, self.last_private_line, self.at_rest, set()
        )

    def unshare(self) -> None:
        """Copies every thing now, and not when it is first written to."""
        self.things[:] = [thing.copy() for thing in self.things]
        self._copied.update(range(len(self.things)))

    def write(self, thing: ThingId, name: str, value: FieldValue) -> None:
        fields = self.things[thing] if thing in self._copied else self.writable(thing)
        fields[name] = value

    def writable(self, thing: ThingId) -> Thing:
        """The thing, for an event that has several of its fields to write."""
        if thing not in self._copied:
            self._copied.add(thing)
            self.things[thing] = self.things[thing].copy()
        return self.things[thing]

    def write_line(self, serial: int, audience: Audience, phrase: Phrase, kind: str | None) -> None:
        self.last_line = LogLine(serial, self.things[GAME]["turn"], audience, phrase, kind, self.last_line)
        if audience:
            self.last_private_line = LogLine(serial, 0, audience, phrase, kind, self.last_private_line)

    def create(self, kind: str) -> None:
        piece: dict[str, FieldValue] = {KIND.key: kind}
        self._copied.add(len(self.things))
        self.things.append(piece)

    def add_player(self) -> None:
        self._copied.add(len(self.things))
        self.things.append(_new_player())

    def start_again(self, seats: tuple[Seat, ...]) -> None:
        """Only names, options and private notes are kept. Other things stay in the list, unused."""
        fresh: dict[ThingId, Thing] = {GAME: _new_game(seats), **{seat: _new_player() for seat in seats}}
        for thing, fields in fresh.items():
            for key in filter(outlasts_a_new_deal, self.things[thing]):
                fields[key] = self.things[thing][key]
            self.things[thing] = fields
        self._copied.update(fresh)
        memos = [line for line in self.newest_lines() if line.is_memo]
        self.ledger, self.last_line, self.last_private_line, self.at_rest = (), None, None, None
        for line in reversed(memos):
            self.write_line(line.serial, line.audience, line.phrase, line.kind)

    def told_to(self, seat: Seat) -> Iterator[LogLine]:
        """The lines that are for this seat and not for everyone, the newest first."""
        return (line for line in self.private_lines() if seat in (line.audience or ()))

    def private_lines(self) -> Iterator[LogLine]:
        """The lines that name who may read them, the newest first."""
        return _back_from(self.last_private_line)

    def newest_lines(self) -> Iterator[LogLine]:
        return _back_from(self.last_line)


def _new_game(seats: tuple[Seat, ...]) -> Thing:
    game: dict[str, FieldValue] = {"players": seats, "living": seats, "order": (), "winners": ()}
    return game | {"active": None, "turn": 0, "phase": "", "ordered": False}


def _new_player() -> Thing:
    player: dict[str, FieldValue] = {"name": "", "vp": 0, "out": False, "won": False}
    return player


def _back_from(line: LogLine | None) -> Iterator[LogLine]:
    while line:
        yield line
        line = line.earlier
