"""The saves that the home screen offers: the latest of those that no other window has open."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from gm_assist.club.entries import Entry
from gm_assist.club.reading import entry_of
from gm_assist.journal.saves import Summary, Version, not_in_play, saved_games, summarise
from gm_assist.tui.page import PageHost

_MOST = 20


class ReadSave(NamedTuple):
    """A save that has been replayed."""

    summary: Summary
    entry: Entry


class SavesOnOffer:
    """The offer is known at once, so that Enter can resume. Workers then fill `read`."""

    def __init__(self, host: PageHost) -> None:
        self._host = host
        self.all = saved_games()
        self.offered = self._free()
        self.read: dict[Version, ReadSave] = {}

    @property
    def first(self) -> Summary | None:
        found = self.read.get(self.offered[0]) if self.offered else None
        return found.summary if found else None

    def start_reading(self) -> None:
        for saves in (self.offered[:1], self.offered[1:]):
            if unread := [save for save in saves if save not in self.read]:
                self._host.in_background(partial(_read, unread, self.all), self.read.update)

    def watch_locks(self) -> None:
        """Another window may open or close a game at any time. It takes microseconds to ask of one."""
        if self._free() != self.offered:
            self._list_afresh()

    def forget(self, deleted: Version) -> None:
        self.all = [save for save in self.all if save.path != deleted.path]
        self._list_afresh()

    def _free(self) -> list[Version]:
        return list(islice(not_in_play(self.all), _MOST))

    def _list_afresh(self) -> None:
        self.offered = self._free()
        self._host.in_background(saved_games, self._take)

    def _take(self, saves: list[Version]) -> None:
        self.all = saves
        self.offered = self._free()
        self.start_reading()


def _read(saves: Sequence[Version], among: Sequence[Version]) -> dict[Version, ReadSave]:
    latest = {save.game: save for save in reversed(among)}
    return {
        save: ReadSave(summary, entry_of(save, summary, latest=latest[save.game] == save))
        for save, summary in zip(saves, map(summarise, saves), strict=True)
    }
