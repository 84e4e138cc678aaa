"""What the table knows of one saved game, as plain values that can be kept without the game."""

from datetime import datetime
from typing import NamedTuple


class Player(NamedTuple):
    """One seat of a saved game."""

    seat: int
    name: str
    bot: bool
    result: str | None
    """`win`, `draw` or `loss`; None while the game goes on, and in one that was abandoned."""
    vp: int | None
    """None in a game that has no VP."""
    against: int | None
    """The VP of their best opponent."""
    role: str | None
    """None unless the table has seen it."""

    @property
    def won(self) -> bool:
        return self.result == "win"


class Entry(NamedTuple):
    """One file of the folder of saved games. If it cannot be opened, it has no players."""

    file: str
    played: float
    """The game's date, in seconds since 1970: when it ended, or until then when it was last played."""
    game: str
    """The same for every version of one game."""
    latest: bool
    """Of the versions of its game, this is the one that counts."""
    relation: str | None = None
    damaged: bool = True
    scenario: str = ""
    title: str = ""
    standing: str = ""
    """The turn and the score, or the result, in words."""
    over: bool = False
    practice: bool = False
    """It was no contest between people: a demo, a simulation, one person alone, or a game abandoned."""
    has_roles: bool = False
    players: tuple[Player, ...] = ()

    @property
    def when(self) -> datetime:
        return datetime.fromtimestamp(self.played)

    @property
    def people(self) -> list[Player]:
        return [player for player in self.players if not player.bot]

    @property
    def is_a_result(self) -> bool:
        """Whether the standings count it."""
        return self.over and self.latest and not (self.practice or self.damaged)
