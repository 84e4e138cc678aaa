"""The lines of the log that a viewer may read."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from gm_assist.engine.model.state import LogLine
from gm_assist.engine.model.viewers import may_read_line, seat_of
from gm_assist.engine.views.old_log_lines import kind_of_old_line
from gm_assist.engine.views.viewpoint import ViewSection
from gm_assist.scenario.field_store import Phrase

LOG_LINES = 50


class LogEntry(NamedTuple):
    """A line of the log, worded."""

    serial: int
    turn: int
    text: str
    private: bool
    phrase: Phrase
    is_memo: bool
    kind: str
    """The line's `LineKind`."""


class LogView(ViewSection):
    """The log, worded as it is read."""

    def newest_lines(self) -> Iterator[LogEntry]:
        return self.readable(
            heapq.merge(self._state.newest_lines(), reversed(self._notices), key=lambda line: -line.serial)
        )

    def readable(self, lines: Iterable[LogLine]) -> Iterator[LogEntry]:
        """Word those of these lines that this viewer may read, and leave out the rest."""
        for line in lines:
            if may_read_line(self._things, self.viewer, line.audience):
                text, private = self._say(line.phrase), line.audience is not None
                kind = line.kind or kind_of_old_line(self.book, line.phrase)
                yield LogEntry(line.serial, line.turn, text, private, line.phrase, line.is_memo, kind)

    def own_lines(self) -> Iterator[str]:
        """The lines that were told to this seat and not to the table, the newest first."""
        seat = seat_of(self.viewer)
        return (self._say(line.phrase) for line in (self._state.told_to(seat) if seat else ()))

    def has_memos(self) -> bool:
        """Whether anybody has a private note. Screens offer a look for it even in a game without secrets."""
        return any(line.is_memo for line in self._state.private_lines())

    def memos(self) -> list[str]:
        """The private notes that this viewer may read, the oldest first."""
        lines = (line for line in self._state.private_lines() if line.is_memo)
        return [
            self._say(line.phrase)
            for line in lines
            if may_read_line(self._things, self.viewer, line.audience)
        ][::-1]

    def recent(self, most: int | None = LOG_LINES) -> list[LogEntry]:
        return list(islice(self.newest_lines(), most))[::-1]

    def since(self, serial: int) -> list[LogEntry]:
        return list(takewhile(lambda line: line.serial > serial, self.newest_lines()))[::-1]
