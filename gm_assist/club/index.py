"""An entry for every saved game, cached in a file so that only the saves that have changed are replayed.

The engine is imported only if one has: that takes longer than reading a thousand entries.
"""

import json
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gm_assist import __version__
from gm_assist.club.entries import Entry, Player
from gm_assist.errors import SaveError
from gm_assist.files import write_whole
from gm_assist.folders import games_folder, home

_LAYOUT = 2
"""Raise it whenever an entry's fields or their meanings change."""
_STEP = 0.5
"""Seconds of replaying between two reports of progress."""

_Stamp = list[int]
_Known = dict[str, tuple[_Stamp, Entry]]


class Index(NamedTuple):
    """The entries so far, the latest date first."""

    entries: list[Entry]
    unread: int = 0
    """How many saves are still to be read."""


def index_in_steps() -> Iterator[Index]:
    """Nothing is read until a step is asked for. A caller may stop at any, and the work so far is kept."""
    return _steps(games_folder(), home() / "saves.index")


def _steps(folder: Path, cache: Path) -> Iterator[Index]:
    stamps, cached = _stamps(folder), _load(cache)
    known = {name: kept for name, kept in cached.items() if kept[0] == stamps.get(name)}
    if not len(known) == len(cached) == len(stamps):
        touched = {entry.game for name, (_, entry) in cached.items() if name not in known}
        for _ in _catch_up(folder, stamps, known, touched):
            _store(cache, known)
            yield Index(_in_order(known), len(stamps) - len(known))
        _store(cache, known)
    yield Index(_in_order(known))


def _catch_up(folder: Path, stamps: dict[str, _Stamp], known: _Known, touched: set[str]) -> Iterator[None]:
    """Adds to `known`, and pauses now and then. When one version of a game changes, all are read again."""
    from gm_assist.club.reading import entry_of
    from gm_assist.journal.saves import glance, grouped, ranked, summarise

    saves = [glance(folder / name) for name in stamps if name not in known]
    touched = touched | {save.game for save in saves}
    for name in [name for name, (_, entry) in known.items() if entry.game in touched]:
        del known[name]
        saves.append(glance(folder / name))
    pause = time.monotonic() + _STEP
    for versions in grouped(sorted(saves, key=lambda save: save.played, reverse=True)):
        if time.monotonic() >= pause:
            yield
            pause = time.monotonic() + _STEP
        for place, save in enumerate(ranked(versions)):
            known[save.path.name] = stamps[save.path.name], entry_of(save, summarise(save), latest=not place)


def _in_order(known: _Known) -> list[Entry]:
    return sorted(
        (entry for _, entry in known.values()), key=lambda one: (one.played, one.file), reverse=True
    )


def _stamps(folder: Path) -> dict[str, _Stamp]:
    """Taken before any file is read, so that one which changes meanwhile is read again next time."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix == ".jsonl"]
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SaveError(f"The saved games in {folder} cannot be listed: {error.strerror}.") from None
    stamps = {}
    for path in paths:
        with suppress(OSError):  # it has just gone
            if path.is_file():
                status = path.stat()
                stamps[path.name] = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
    return stamps


def _heading(body: bytes) -> bytes:
    return f"gm-assist {__version__} index {_LAYOUT} {zlib.crc32(body):08x}".encode()


def _load(cache: Path) -> _Known:
    """Nothing, if it is missing, damaged or another release's."""
    try:
        heading, _, body = cache.read_bytes().partition(b"\n")
        rows = json.loads(body) if heading == _heading(body) else []
        entries = (
            (stamp, Entry._make([*row, tuple(map(Player._make, seats))])) for stamp, (*row, seats) in rows
        )
        return {entry.file: (stamp, entry) for stamp, entry in entries}
    except (OSError, ValueError, TypeError):
        return {}


def _store(cache: Path, known: _Known) -> None:
    """A save that could not be opened is left out, to be tried again."""

    body = json.dumps([kept for kept in known.values() if kept[1].players]).encode()
    with suppress(OSError):  # it is only a cache
        write_whole(cache, b"%s\n%s" % (_heading(body), body), private=True)
