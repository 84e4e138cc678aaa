"""The facts that change a state. The journal keeps them, so their tags and fields are a file format."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from gm_assist.engine.model.private_fields import draw_count
from gm_assist.engine.model.state import LedgerLine, State
from gm_assist.engine.model.viewers import Audience
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId


class Event(ABC):
    """One change to a state. A mechanic can have kinds of its own."""

    __slots__ = ()
    tag: ClassVar[str]
    """Its name in a saved game."""

    @abstractmethod
    def apply(self, state: State, serial: int) -> None:
        """`serial` is the number of the record that it is part of."""

    def fields_changed(self) -> tuple[str, ...]:
        """The names that it writes to, as far as a rule can read them."""
        return ()


@dataclass(slots=True)
class FieldSet(Event):
    """A field of the game, a player or a piece has a new value."""

    tag: ClassVar[str] = "set"
    thing: ThingId
    field: str
    value: FieldValue

    def apply(self, state: State, serial: int) -> None:
        state.write(self.thing, self.field, self.value)

    def fields_changed(self) -> tuple[str, ...]:
        return (self.field,)


@dataclass(slots=True)
class FieldRevealed(Event):
    """A hidden field is shown to the table."""

    tag: ClassVar[str] = "reveal"
    thing: ThingId
    field: str

    def apply(self, state: State, serial: int) -> None:
        state.write(self.thing, SHOWN.key(self.field), True)

    def fields_changed(self) -> tuple[str, ...]:
        return (SHOWN.key(self.field),)


@dataclass(slots=True)
class PieceCreated(Event):
    """A piece is added after the last thing. Further events set its fields."""

    tag: ClassVar[str] = "create"
    kind: str

    def apply(self, state: State, serial: int) -> None:
        state.create(self.kind)


@dataclass(slots=True)
class PlayerAdded(Event):
    """A player is added after the last thing. Further events name them and give them a seat."""

    tag: ClassVar[str] = "player"

    def apply(self, state: State, serial: int) -> None:
        state.add_player()


@dataclass(slots=True)
class SetUpAgain(Event):
    """The game is back before its set-up, with these players in this seating."""

    tag: ClassVar[str] = "again"
    seats: tuple[Seat, ...]

    def apply(self, state: State, serial: int) -> None:
        state.start_again(self.seats)


@dataclass(slots=True)
class PointsScored(Event):
    """A line is added to the ledger, and its points to the player's VP."""

    tag: ClassVar[str] = "score"
    line: LedgerLine

    def apply(self, state: State, serial: int) -> None:
        line = self.line
        state.ledger += (line,)
        player = state.writable(line.seat)
        player["vp"] += line.points
        if line.category:
            player[line.category] += line.points

    def fields_changed(self) -> tuple[str, ...]:
        return ("vp", self.line.category) if self.line.category else ("vp",)


@dataclass(slots=True)
class LineLogged(Event):
    """A line is added to the log."""

    tag: ClassVar[str] = "log"
    audience: Audience
    phrase: Phrase
    kind: str | None = field(default=None, compare=False)
    """The line's `LineKind`, or None in an old save. A replayed line equals its original either way."""

    def apply(self, state: State, serial: int) -> None:
        state.write_line(serial, self.audience, self.phrase, self.kind)


@dataclass(slots=True)
class ChanceUsed(Event):
    """The app drew chance for this purpose, so the next such draw comes out afresh."""

    tag: ClassVar[str] = "chance"
    purpose: str

    def apply(self, state: State, serial: int) -> None:
        count = draw_count(self.purpose)
        state.write(GAME, count.key, count.of(state.things[GAME]) + 1)


CORE_EVENTS: tuple[type[Event], ...] = (
    FieldSet,
    FieldRevealed,
    PieceCreated,
    PlayerAdded,
    SetUpAgain,
    PointsScored,
    LineLogged,
    ChanceUsed,
)
