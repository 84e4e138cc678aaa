"""Runs a game's countdown clock, which can be paused and which only rings when the time is up.

Time is not part of the game's state, so undo leaves it alone. The game keeps how much of each countdown has
been used; whether it is running is known only here, which is why a clock comes back from a restart paused.
Time that is added or taken off is a command, and so can be undone.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from gm_assist.engine.model.records import ClockTimeElapsed
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.errors import IllegalCommand, InvalidInput, SaveError
from gm_assist.mechanics.clock import ADD_TIME, CompiledCountdown, DurationArgumentType
from gm_assist.scenario.field_store import GAME

SAVE_EVERY = 10
"""The seconds between saves of a running clock, which is the most time that a crash can give back."""


class ClockReading(NamedTuple):
    """What the countdown clock shows: its label, its full and remaining seconds, and whether it is
    running.
    """

    label: str
    seconds: int
    left: int
    running: bool


class _CountdownId(NamedTuple):
    """Identifies one countdown by its turn, or by None if one countdown covers the whole game."""

    turn: int | None


class CountdownClock:
    """The running countdown of one game, which saves how much of its time has been used."""

    def __init__(self, game: Game, now: Callable[[], float]) -> None:
        """Start paused. `now` should be the wall clock, because people go on talking while a laptop
        sleeps.
        """
        self._game, self._now = game, now
        self._period = self._current_period()
        self._since: float | None = None
        """The time at which the running clock was last saved, or None while it is paused."""

    def follow(self, *, start: bool) -> None:
        """Catch up after a command: stop a countdown that the game has left, and with `start` begin a new
        one.
        """
        if (wanted := self._current_period()) != self._period:
            self.stop()
            self._period = wanted
            self._since = (
                self._now()
                if start and wanted and wanted.turn not in self._game.settings.clock_used
                else None
            )

    def read(self) -> ClockReading | None:
        """Return what the clock shows now, or None if the current phase has no clock."""
        countdown = self._game.book.registry.find(CompiledCountdown)
        if countdown is None or self._period is None:
            return None
        seconds = countdown.seconds(self._game.state.things, {})
        left = max(math.ceil(seconds + self._extra() - self._used()), 0)
        return ClockReading(countdown.label, seconds, left, self._since is not None)

    def tick(self) -> bool:
        """Save the running clock if that is due, and say whether the time has just run out. Call
        this often.
        """
        if self._since is None or not (reading := self.read()):
            return False
        if reading.left == 0:
            self.stop()
        elif not 0 <= self._now() - self._since < SAVE_EVERY:  # below 0, the wall clock was set back
            with suppress(SaveError):
                self._save(self._used(), running=True)
        return reading.left == 0

    def run_command(self, words: str) -> None:
        """Carry out a `clock` command, given the words after `clock`, such as "pause" or "add 2:00"."""
        word, _, time = words.partition(" ")
        if word not in (("add", "set") if time else ("start", "pause", "restart")):
            raise InvalidInput("The form is: clock start|pause|restart|add M:SS|set M:SS")
        if not (reading := self.read()):
            raise IllegalCommand("No clock runs in this phase.")
        if time:
            seconds = DurationArgumentType().parse(time, [])
            if word == "set" and seconds < 0:
                raise InvalidInput("The clock cannot be set below 0:00.")
            return self.add(seconds if word == "add" else seconds - reading.left)
        if word == "start" and reading.left == 0:
            raise IllegalCommand('The time is up. "clock restart" gives it all again.')
        return self._save(self._extra() if word == "restart" else self._used(), running=word != "pause")

    def add(self, seconds: int) -> None:
        """Add seconds to the clock, or take them off down to 0:00. A clock that had run out starts again."""
        if not (reading := self.read()):
            raise IllegalCommand("No clock runs in this phase.")
        if not (seconds := max(seconds, -reading.left)):
            return
        command = Command(self._game.book.builtin(ADD_TIME).name, {"time": seconds})
        allowed = reading.seconds + self._extra()
        self._game.play(command)
        if reading.left == 0:
            self._save(allowed, running=True)

    def stop(self) -> None:
        """Pause the clock. This works even on a full disk, which the next command will report."""
        if self._since is not None:
            used = self._used()
            try:
                self._save(used, running=False)
            except SaveError:
                self._game.settings, self._since = (
                    self._game.settings.after(ClockTimeElapsed(self._turn, used)),
                    None,
                )

    def _current_period(self) -> _CountdownId | None:
        """Return the countdown that applies in the game's current phase, or None if there is none."""
        countdown, of_game = self._game.book.registry.find(CompiledCountdown), self._game.state.things[GAME]
        if countdown is None or of_game["phase"] not in countdown.phases:
            return None
        return _CountdownId(of_game["turn"] if countdown.each_turn else None)

    @property
    def _turn(self) -> int | None:
        return self._period.turn if self._period else None

    def _extra(self) -> int:
        """Return the seconds that players have added to the current countdown."""
        countdown, things = self._game.book.registry.find(CompiledCountdown), self._game.state.things
        return countdown.extra(things).of(things[GAME]) if countdown else 0

    def _used(self) -> float:
        before = self._game.settings.clock_used.get(self._turn, 0.0)
        return before if self._since is None else before + max(self._now() - self._since, 0)

    def _save(self, used: float, *, running: bool) -> None:
        now = self._now()
        self._game.remember(ClockTimeElapsed(self._turn, round(used, 3)))
        self._since = now if running else None
