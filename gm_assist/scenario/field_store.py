"""How the values of a game are stored.

A game is a list of *things*, each a dict of fields: the game itself, its first players, and then pieces and
latecomers as they come. A player or a piece is stored as its place in that list, and a list of values as a
tuple.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NewType, Protocol, Self, TypeAlias, overload

GameId = NewType("GameId", int)
Seat = NewType("Seat", int)
"""Which player, from 1. It never changes; where they sit is their place in the game's `players`."""
PieceId = NewType("PieceId", int)
ThingId: TypeAlias = GameId | Seat | PieceId

GAME = GameId(0)

FieldValue: TypeAlias = Any
"""The value of a field or an argument. Its type is declared in the scenario file, and checked there."""


class Thing(Protocol):
    """The fields of the game, a player or a piece. It is a dict, whose built-in fields have known types."""

    @overload
    def __getitem__(self, name: Literal["players", "living", "order", "winners"], /) -> tuple[Seat, ...]: ...
    @overload
    def __getitem__(self, name: Literal["active"], /) -> Seat | None: ...
    @overload
    def __getitem__(self, name: Literal["turn", "vp"], /) -> int: ...
    @overload
    def __getitem__(self, name: Literal["phase", "name"], /) -> str: ...
    @overload
    def __getitem__(self, name: Literal["out", "won", "ordered"], /) -> bool: ...
    @overload
    def __getitem__(self, name: str, /) -> FieldValue: ...
    def __setitem__(self, name: str, value: FieldValue, /) -> None: ...
    def __contains__(self, name: str, /) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def get(self, name: str, default: FieldValue = None, /) -> FieldValue: ...
    def copy(self) -> Self: ...


FieldStore: TypeAlias = list[Thing]
"""Every thing in a game. It is always called `things`."""
Args: TypeAlias = dict[str, FieldValue]
"""The arguments of a command, or the names that an expression can use, such as `me`."""
Evaluator: TypeAlias = Callable[[FieldStore, Args], FieldValue]
"""A compiled expression."""
Predicate: TypeAlias = Callable[[FieldStore, Args], bool]
"""A compiled condition."""
Phrase: TypeAlias = tuple[str, tuple[FieldValue, ...]]
"""Words with their values still apart, such as `("{player} flees.", (2,))`, because players get renamed."""


def always(things: FieldStore, args: Args) -> bool:
    return True


def never(things: FieldStore, args: Args) -> bool:
    return False


def seats_up_to(players: int) -> tuple[Seat, ...]:
    return tuple(map(Seat, range(1, players + 1)))


def seat_number(seats: Sequence[Seat], seat: Seat) -> int:
    """Where a player sits, from 1; or 0 for one who is no longer at the table."""
    return seats.index(seat) + 1 if seat in seats else 0


def option_key(name: str) -> str:
    """Where the game keeps an option's value."""
    return f"option:{name}"


class Mark:
    """A yes/no that is kept beside any field of any thing."""

    def __init__(self, name: str) -> None:
        self.name = name

    def key(self, field: str) -> str:
        return f"{self.name}:{field}"

    def is_on(self, thing: Thing, field: str) -> bool:
        return bool(thing.get(f"{self.name}:{field}"))


GONE_KEY = "~gone"
"""The key under which a player is marked as having left or conceded."""

SHOWN = Mark("shown")
"""The field's value has been revealed to the table."""
DEALT = Mark("dealt")
"""The field has been dealt, or its secret choice made."""
MARKS = {mark.name: mark for mark in (SHOWN, DEALT)}
