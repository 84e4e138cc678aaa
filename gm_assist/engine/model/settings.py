"""What a saved game remembers of the evening and not of the battle. No undo takes any of it back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.viewers import Viewer
from gm_assist.scenario.field_store import Seat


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
