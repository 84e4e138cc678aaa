"""Orders saves by what they hold, since sync tools and backups copy files and change their dates."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gm_assist.errors import GmError
from gm_assist.journal.format import time_of
from gm_assist.journal.restoring import RestoredSave, read_journal
from gm_assist.text import counted

_HEAD, _TAIL = 65_536, 20_000


class Version(NamedTuple):
    """One file that holds a game."""

    path: Path
    played: float
    game: str
    """The same for every version of one game, and for no other."""
    relation: str | None = None
    """Where several files hold the game: how this one stands to the others, in words."""


def by_game(paths: Iterable[Path]) -> list[list[Version]]:
    """The game last played comes first, and so does the latest version of each."""
    games = map(ranked, grouped(map(glance, paths)))
    return sorted(games, key=lambda versions: (versions[0].played, versions[0].path.stem), reverse=True)


def grouped(saves: Iterable[Version]) -> list[list[Version]]:
    games = defaultdict[str, list[Version]](list)
    for save in saves:
        games[save.game].append(save)
    return list(games.values())


def files_in(folder: Path, suffix: str) -> list[Path]:
    """List a folder's ordinary files that have this suffix. An entry that cannot be examined is left out."""
    return [*filter(os.path.isfile, (one for one in folder.iterdir() if one.suffix == suffix))]


def versions_beside(path: Path) -> list[Version]:
    """The files in its folder that hold the same game as this one, itself included."""
    try:
        near = files_in(path.parent, path.suffix)
    except OSError:
        return []
    game = glance(path).game
    return ranked([one for one in map(glance, near) if one.game == game])


def glance(path: Path) -> Version:
    """Reads only its two ends. What tells its game from others is its first line."""
    unreadable = Version(path, 0, str(path))
    try:
        if not path.is_file():
            return unreadable
        with path.open("rb", buffering=_HEAD) as file:
            first, status = file.readline(10_000_000).strip(), os.fstat(file.fileno())
            file.seek(max(status.st_size - _TAIL, 0))
            tail = file.read()
    except OSError:
        return unreadable
    played = time_of(tail) or next(filter(None, map(time_of, reversed([first, *tail.splitlines()]))), None)
    game = f"{len(first)}-{zlib.crc32(first):08x}"
    return Version(path, played or status.st_mtime, game) if first else unreadable


def ranked(versions: list[Version]) -> list[Version]:
    """The versions of one game, the latest first, each with its relation to the others."""
    if len(versions) < 2:
        return versions
    readings: dict[Version, RestoredSave] = {}
    for version in versions:
        try:
            readings[version] = read_journal(version.path)
        except GmError:
            return versions

    def rank(version: Version) -> tuple[float, int, bool, float, int]:
        """Of two that hold the same, the original is the older file, or has the shorter name."""
        reading = readings[version]
        return (
            reading.played or 0,
            reading.game.serial,
            not reading.rest,
            -version.played,
            -len(version.path.name),
        )

    latest, *others = sorted(versions, key=rank, reverse=True)
    return [
        latest._replace(relation=f"the latest of {len(versions)} versions of this game"),
        *(other._replace(relation=_relation(readings[other], readings[latest])) for other in others),
    ]


def _relation(other: RestoredSave, latest: RestoredSave) -> str:
    if latest.sound.splitlines()[: len(lines := other.sound.splitlines())] != lines:
        return "another version of this game, which went a different way"
    behind = latest.game.serial - other.game.serial
    return (
        f"an older version of this game, {counted(behind, 'step')} behind"
        if behind
        else "a copy of this game"
    )
