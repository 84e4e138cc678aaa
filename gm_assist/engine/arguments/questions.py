"""What a form asks, one question at a time, on the way to a command."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.scenario.field_store import FieldValue, PieceId, Seat

BY_THE_APP = "~by the app"
"""The answer that leaves a step of chance to the app."""


class Choice(NamedTuple):
    """One answer that a question lists."""

    value: FieldValue
    label: str
    closed: str | None = None
    """Why it cannot be chosen."""
    forceable: bool = False
    seat: Seat | None = None
    """Set when the choice is a player, whose key on screen never changes."""
    key: str | None = None
    """The key that suits it, such as a card's rank."""
    piece: PieceId | None = None
    """Set when the choice is a piece, whose key never changes either."""


@dataclass(frozen=True, slots=True)
class Question:
    """One thing that a form asks: to pick, to mark several, or to type."""

    prompt: str
    style: Literal["pick", "several", "text", "number"] = "pick"
    choices: tuple[Choice, ...] = ()
    repeats: bool = False
    optional: bool = False
    likely: FieldValue = None
    """The choice that the cursor starts on, if that is open."""
    lettered: bool = False
    """A digit could be taken for a flip or a roll, so no choice has one as its key."""


Interview: TypeAlias = Generator[Question, FieldValue, FieldValue]
"""Yields questions, is sent each answer, and returns what they add up to."""

BY_THE_APP_CHOICE = Choice(BY_THE_APP, "Leave it to the app")
