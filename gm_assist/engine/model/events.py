"""The events that change a game's state. Saved games hold them, so their tags and fields never change."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from gm_assist.engine.model.private_fields import draw_count
from gm_assist.engine.model.state import GameState, StoredVpLedgerLine
from gm_assist.engine.model.viewers import Audience
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId


class GameEvent(ABC):
    """The base class of events. An event is one change to a game's state, and a mechanic can define more."""

    __slots__ = ()
    tag: ClassVar[str]
    """The name under which this type of event is written in a saved game."""

    @abstractmethod
    def apply(self, state: GameState, serial: int) -> None:
        """Make this event's change to the state. `serial` numbers the saved record that holds the event."""

    def fields_changed(self) -> tuple[str, ...]:
        """Return the names of the fields that this event writes and that a scenario's rules can read."""
        return ()


@dataclass(slots=True)
class FieldChangedEvent(GameEvent):
    """An event that gives a new value to one field of the game, a player or a piece."""

    tag: ClassVar[str] = "set"
    thing: ThingId
    field: str
    value: FieldValue

    def apply(self, state: GameState, serial: int) -> None:
        state.write(self.thing, self.field, self.value)

    def fields_changed(self) -> tuple[str, ...]:
        return (self.field,)


@dataclass(slots=True)
class FieldRevealedEvent(GameEvent):
    """An event that shows a hidden field to everyone."""

    tag: ClassVar[str] = "reveal"
    thing: ThingId
    field: str

    def apply(self, state: GameState, serial: int) -> None:
        state.write(self.thing, SHOWN.key(self.field), True)

    def fields_changed(self) -> tuple[str, ...]:
        return (SHOWN.key(self.field),)


@dataclass(slots=True)
class PieceCreatedEvent(GameEvent):
    """An event that adds a new, empty piece to the game. Later events set its fields."""

    tag: ClassVar[str] = "create"
    kind: str

    def apply(self, state: GameState, serial: int) -> None:
        state.create(self.kind)


@dataclass(slots=True)
class PlayerAddedEvent(GameEvent):
    """An event that adds a new player to the game. Later events name the player and give them a seat."""

    tag: ClassVar[str] = "player"

    def apply(self, state: GameState, serial: int) -> None:
        state.add_player()


@dataclass(slots=True)
class SetUpRestartedEvent(GameEvent):
    """An event that takes the game back to before its set-up, with the given players in the given order."""

    tag: ClassVar[str] = "again"
    seats: tuple[Seat, ...]

    def apply(self, state: GameState, serial: int) -> None:
        state.start_again(self.seats)


@dataclass(slots=True)
class PointsScoredEvent(GameEvent):
    """An event that adds a line to the ledger of VP, and adds the line's points to the player's total."""

    tag: ClassVar[str] = "score"
    line: StoredVpLedgerLine

    def apply(self, state: GameState, serial: int) -> None:
        line = self.line
        state.ledger += (line,)
        player = state.writable(line.seat)
        player["vp"] += line.points
        if line.category:
            player[line.category] += line.points

    def fields_changed(self) -> tuple[str, ...]:
        return ("vp", self.line.category) if self.line.category else ("vp",)


@dataclass(slots=True)
class LineLoggedEvent(GameEvent):
    """An event that adds a line to the game's log."""

    tag: ClassVar[str] = "log"
    audience: Audience
    phrase: Phrase
    kind: str | None = field(default=None, compare=False)
    """What the line is about, as a `LineKind`. It is None in a game that was saved before lines had kinds.

    Comparisons ignore it, so that such a line still equals the same line when the game is replayed.
    """

    def apply(self, state: GameState, serial: int) -> None:
        state.write_line(serial, self.audience, self.phrase, self.kind)


@dataclass(slots=True)
class RandomDrawCountedEvent(GameEvent):
    """An event that counts one random draw for a purpose, so that the next such draw gets new numbers."""

    tag: ClassVar[str] = "chance"
    purpose: str

    def apply(self, state: GameState, serial: int) -> None:
        count = draw_count(self.purpose)
        state.write(GAME, count.key, count.of(state.things[GAME]) + 1)


CORE_EVENTS: tuple[type[GameEvent], ...] = (
    FieldChangedEvent,
    FieldRevealedEvent,
    PieceCreatedEvent,
    PlayerAddedEvent,
    SetUpRestartedEvent,
    PointsScoredEvent,
    LineLoggedEvent,
    RandomDrawCountedEvent,
)
