"""Events and settings as format 1 spells them in JSON."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeAlias

from gm_assist.engine.model.events import Event, PointsScored
from gm_assist.engine.model.ledger import LedgerLine
from gm_assist.engine.model.settings import (
    AllRolled,
    BotsSeated,
    ClockUsed,
    JustDealing,
    Noted,
    Pin,
    PinSet,
    PlayedAlone,
    SettingChange,
    TokenSet,
)
from gm_assist.engine.model.viewers import viewer_numbered
from gm_assist.scenario.field_store import Seat

EventKinds: TypeAlias = Mapping[str, type[Event]]

_SWITCHES: dict[str, type[PlayedAlone | JustDealing | AllRolled]] = {
    "solo": PlayedAlone,
    "just deal": JustDealing,
    "all rolled": AllRolled,
}


def as_tuples(value: Any) -> Any:
    """JSON's lists as the tuples that a state holds."""
    if type(value) is not list:
        return value
    return tuple([as_tuples(item) if type(item) is list else item for item in value])


def encode_event(event: Event) -> list[object]:
    """Its tag, and then its fields in order."""
    if isinstance(event, PointsScored):
        return [event.tag, *event.line]
    assert dataclasses.is_dataclass(event)
    return [event.tag, *(getattr(event, field.name) for field in dataclasses.fields(event))]


def decode_event(encoded: list[Any], kinds: EventKinds) -> Event:
    """Raises LookupError or TypeError for what is no event."""
    tag, *values = encoded
    if list in map(type, values):
        values = as_tuples(values)
    return PointsScored(LedgerLine(*values)) if tag == PointsScored.tag else kinds[tag](*values)


def encode_setting(change: SettingChange) -> tuple[str, object]:
    """Its name and its value."""
    match change:
        case BotsSeated(bots):
            return "bots", bots
        case PlayedAlone(on) | JustDealing(on) | AllRolled(on):
            return next(name for name, kind in _SWITCHES.items() if isinstance(change, kind)), on
        case PinSet(viewer, pin):
            return f"pin {int(viewer)}", pin
        case TokenSet(seat, token):
            return f"token {seat}", token
        case ClockUsed(turn, seconds):
            return "clock" if turn is None else f"clock {turn}", seconds
        case Noted(what, detail):
            return what, detail


def decode_setting(name: str, value: Any) -> SettingChange:
    if name in _SWITCHES:
        return _SWITCHES[name](bool(value))
    match name.split():
        case ["bots"]:
            return BotsSeated(value)
        case ["pin", viewer]:
            return PinSet(viewer_numbered(int(viewer)), Pin(*value) if value else None)
        case ["token", seat]:
            return TokenSet(Seat(int(seat)), value)
        case ["clock"]:
            return ClockUsed(None, value)
        case ["clock", turn]:
            return ClockUsed(int(turn), value)
    return Noted(name, value)
