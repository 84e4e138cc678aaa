"""What happens to a game, one record at a time. A saved game is its opening and then these."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import ChanceUsed, Event, SetUpAgain
from gm_assist.engine.model.state import State
from gm_assist.engine.model.viewers import Viewer
from gm_assist.scenario.field_store import Args, Phrase, Seat

ATTEMPT = "An attempt"
"""The label of a step that resolves an attempt by the odds of the playtest model."""
ORDER_GIVEN = "An order"
"""The label of a step in which a miniature of the table model walks or acts."""


class Pin(NamedTuple):
    """A PIN as it is kept: salted and hashed."""

    salt: str
    digest: str


class BotsSeated(NamedTuple):
    """These are now all the seats that bots play, each with its kind of bot."""

    bots: tuple[tuple[Seat, str], ...]


class PlayedAlone(NamedTuple):
    """Sets `Settings.alone`."""

    on: bool


class JustDealing(NamedTuple):
    """Sets `Settings.just_deal`."""

    on: bool


class AllRolled(NamedTuple):
    """Sets `Settings.all_rolled`."""

    on: bool


class PinSet(NamedTuple):
    """A viewer has a new PIN, or none."""

    viewer: Viewer
    pin: Pin | None


class TokenSet(NamedTuple):
    """A seat has a new token for its phone, or none."""

    seat: Seat
    token: str | None


class ClockUsed(NamedTuple):
    """So much of a countdown has run. The turn is None where there is one countdown for the whole game."""

    turn: int | None
    seconds: float


class Noted(NamedTuple):
    """Something that changes no setting and is recorded for its notice, such as a report being made."""

    what: str
    detail: object


SettingChange: TypeAlias = (
    BotsSeated | PlayedAlone | JustDealing | AllRolled | PinSet | TokenSet | ClockUsed | Noted
)


@dataclass(frozen=True, slots=True)
class Settings:
    """The settings as they stand."""

    bots: Mapping[Seat, str] = field(default_factory=dict)
    alone: bool = False
    """One person plays every seat that is not a bot's, so there is no curtain."""
    just_deal: bool = False
    all_rolled: bool = False
    """There are no miniatures at all, so every attempt is rolled from the model."""
    pins: Mapping[Viewer, Pin | None] = field(default_factory=dict)
    tokens: Mapping[Seat, str | None] = field(default_factory=dict)
    clock_used: Mapping[int | None, float] = field(default_factory=dict)

    def after(self, change: SettingChange) -> "Settings":
        match change:
            case BotsSeated(bots):
                return replace(self, bots=dict(bots))
            case PlayedAlone(on):
                return replace(self, alone=on)
            case JustDealing(on):
                return replace(self, just_deal=on)
            case AllRolled(on):
                return replace(self, all_rolled=on)
            case PinSet(viewer, pin):
                return replace(self, pins={**self.pins, viewer: pin})
            case TokenSet(seat, token):
                return replace(self, tokens={**self.tokens, seat: token})
            case ClockUsed(turn, seconds):
                return replace(self, clock_used={**self.clock_used, turn: seconds})
            case Noted():
                return self

    def without(self, seats: Collection[Seat]) -> "Settings":
        """With nothing kept for these seats."""
        return replace(
            self,
            bots={seat: kind for seat, kind in self.bots.items() if seat not in seats},
            pins={viewer: pin for viewer, pin in self.pins.items() if viewer not in seats},
            tokens={seat: token for seat, token in self.tokens.items() if seat not in seats},
        )


NO_SETTINGS = Settings()


@dataclass(frozen=True, slots=True)
class Opening:
    """How a game began. Its events seat the players and give every field its start."""

    players: int
    seed: int
    events: tuple[Event, ...]


@dataclass(slots=True)
class Move:
    """One action as it was taken, with the results of chance written in, and the events that it caused."""

    action: str
    args: Args
    forced: bool
    discloses: bool
    """Whether someone learned something about a secret from it."""
    events: tuple[Event, ...]

    def apply(self, state: State, serial: int) -> None:
        for event in self.events:
            event.apply(state, serial)

    @property
    def starts_again(self) -> bool:
        """Whether it took the game back to its set-up."""
        return any(isinstance(event, SetUpAgain) for event in self.events)


@dataclass(slots=True)
class Step:
    """What one undo takes back: a command's own move, and any that the app made to complete it."""

    label: str
    moves: tuple[Move, ...]

    @property
    def discloses(self) -> bool:
        return any(move.discloses for move in self.moves)

    @property
    def by_chance(self) -> bool:
        """Whether the app flipped, rolled or chose anything in it."""
        return any(isinstance(event, ChanceUsed) for move in self.moves for event in move.events)


class Undo(NamedTuple):
    """The last step was taken back. A notice, here and below, is a public line that no undo removes."""

    notice: Phrase | None


class Redo(NamedTuple):
    """The step that was last taken back was put back."""

    notice: Phrase | None


class Look(NamedTuple):
    """A viewer was shown their secrets."""

    viewer: Viewer
    notice: Phrase | None


class SettingRecord(NamedTuple):
    """One of the settings changed."""

    change: SettingChange
    notice: Phrase | None = None


Record: TypeAlias = Step | Undo | Redo | Look | SettingRecord


@dataclass(slots=True)
class HistoryEntry:
    """A step with the states on either side of it."""

    serial: int
    step: Step
    before: State
    after: State


def since_the_last_new_deal(done: Sequence[HistoryEntry]) -> Sequence[HistoryEntry]:
    """The steps after the last one that began set-up again."""
    again = (at for at, past in enumerate(done, 1) if any(move.starts_again for move in past.step.moves))
    return done[max(again, default=0) :]
