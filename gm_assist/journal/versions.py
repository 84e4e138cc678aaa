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

_TAIL = 20_000


class Version(NamedTuple):
    """One file that holds a game."""

    path: Path
    played: float
    relation: str | None = None
    """Where several files hold the game: how this one stands to the others, in words."""


def by_game(paths: Iterable[Path]) -> list[list[Version]]:
    """The game last played comes first, and so does the latest version of each."""
    games = defaultdict[object, list[Version]](list)
    for path in paths:
        identity, played = _glance(path)
        games[identity].append(Version(path, played))
    ranked = (_ranked(versions) if len(versions) > 1 else versions for versions in games.values())
    return sorted(ranked, key=lambda versions: (versions[0].played, versions[0].path.stem), reverse=True)


def versions_beside(path: Path) -> list[Version]:
    """The files in its folder that hold the same game as this one, itself included."""
    try:
        near = [one for one in path.parent.iterdir() if one.suffix == path.suffix and one.is_file()]
    except OSError:
        return []
    identity = _glance(path)[0]
    return next(iter(by_game(one for one in near if _glance(one)[0] == identity)), [])


def _glance(path: Path) -> tuple[object, float]:
    """What tells its game from others, which is its first line; and when it was last played."""
    try:
        if not path.is_file():
            return path, 0
        with path.open("rb") as file:
            first, status = file.readline(10_000_000).strip(), os.fstat(file.fileno())
            file.seek(max(status.st_size - _TAIL, 0))
            lines = [first, *file.read().splitlines()]
    except OSError:
        return path, 0
    played = next(filter(None, map(time_of, reversed(lines))), status.st_mtime)
    return ((len(first), zlib.crc32(first)), played) if first else (path, 0)


def _ranked(versions: list[Version]) -> list[Version]:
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
