"""What happens to a game, one record at a time. A saved game is its opening and then these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import ChanceUsed, Event, SetUpAgain
from gm_assist.engine.model.settings import SettingChange
from gm_assist.engine.model.state import State
from gm_assist.engine.model.viewers import Viewer
from gm_assist.scenario.field_store import Args, Phrase

ATTEMPT = "An attempt"
"""The label of a step that resolves an attempt by the odds of the playtest model."""
ORDER_GIVEN = "An order"
"""The label of a step in which a miniature of the table model walks or acts."""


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
