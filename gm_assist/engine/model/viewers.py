"""Who can be looking at a game: a player, the whole table, or the referee."""

from enum import IntEnum
from typing import Final, TypeAlias

from gm_assist.scenario.field_store import Seat


class Onlooker(IntEnum):
    """A viewer who has no seat. Saved games hold these numbers."""

    TABLE = -1
    """Everyone at once, and so only what is public."""
    REFEREE = -2


TABLE: Final = Onlooker.TABLE
REFEREE: Final = Onlooker.REFEREE

Viewer: TypeAlias = Seat | Onlooker


def viewer_numbered(number: int) -> Viewer:
    return Seat(number) if number > 0 else Onlooker(number)


def seat_of(viewer: Viewer) -> Seat | None:
    return None if isinstance(viewer, Onlooker) else viewer
