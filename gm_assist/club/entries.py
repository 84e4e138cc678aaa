"""The public facts about one saved game, as plain values that can be cached without the game."""

from datetime import datetime
from typing import NamedTuple


class PlayerResult(NamedTuple):
    """One player's name, result, score and role in one saved game."""

    seat: int
    name: str
    bot: bool
    result: str | None
    """The player's result, `win`, `draw` or `loss`. It is None in an unfinished or abandoned game."""
    vp: int | None
    """The player's victory points, or None in a game that has none."""
    against: int | None
    """The victory points of the player's best opponent, or None in a game that has none."""
    role: str | None
    """The name of the player's role, or None if it has not been revealed to everyone."""

    @property
    def won(self) -> bool:
        return self.result == "win"


class SavedGameEntry(NamedTuple):
    """The index's entry for one save file: its date, scenario, progress and players.

    The entry of a file that cannot be opened has no players.
    """

    file: str
    played: float
    """The game's date, in seconds since 1970: when it ended, or until then when it was last played."""
    game: str
    """An id that is the same for every save file of one game."""
    latest: bool
    """Whether this is the latest save file of its game, which is the one that the standings count."""
    relation: str | None = None
    damaged: bool = True
    scenario: str = ""
    title: str = ""
    standing: str = ""
    """The game's turn and score, or its result, in words."""
    over: bool = False
    practice: bool = False
    """Whether the game was not a contest between people: a demo, a simulation, solo play or an abandoned
    game.
    """
    has_roles: bool = False
    players: tuple[PlayerResult, ...] = ()

    @property
    def when(self) -> datetime:
        return datetime.fromtimestamp(self.played)

    @property
    def people(self) -> list[PlayerResult]:
        """The players of this game who were not bots."""
        return [player for player in self.players if not player.bot]

    @property
    def is_a_result(self) -> bool:
        """Whether the standings count this save: the latest, undamaged file of a finished game between
        people.
        """
        return self.over and self.latest and not (self.practice or self.damaged)
