"""The folder of saved games. Its file names and its list tell only what the table knows."""

import os
import stat
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, SaveError
from gm_assist.folders import games_folder
from gm_assist.journal.disk import delete_unless_open, is_open, unused_path
from gm_assist.journal.format import time_of
from gm_assist.journal.journal import Journal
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


def save_new(game: Game) -> Journal:
    folder = games_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(
            f"Games cannot be saved in {folder}: {error.strerror}. GM_ASSIST_HOME can name another folder."
        ) from None
    name = f"{game.book.scenario.id}-{datetime.now():%Y-%m-%d-%H%M%S}.jsonl"
    return Journal.create(unused_path(folder / name, "", ".jsonl"), game)


def saved_games() -> list[Version]:
    """List the saved games, the most recently played first, with the versions of one game together.

    Folders, pipes and links that lead nowhere hold no game, and are left out.
    """
    try:
        return [one for versions in by_game(files_in(games_folder(), ".jsonl")) for one in versions]
    except OSError:
        return []


def not_in_play(saves: Iterable[Version]) -> Iterator[Version]:
    """Those of `saved_games` whose game is not open anywhere, in that version or in another."""
    for _, group in groupby(saves, lambda save: save.game):
        versions = list(group)
        if not any(is_open(save.path) for save in versions):
            yield from versions


def delete_save(path: Path) -> None:
    """Refuses one that is open."""
    try:
        delete_unless_open(path)
    except OSError as error:
        raise SaveError(f"{path} cannot be deleted: {error.strerror}.") from None


def saved_path(given: Path | None) -> Path:
    """Find the save that a command names, or the last game's if it names none.

    A bare name is also looked for among the saved games.
    """
    if given is not None:
        among = games_folder() / given
        path = among if not os.path.lexists(given) and os.path.lexists(among) else given
        _check_can_hold_a_game(path)
        return path
    if saves := saved_games():
        return saves[0].path
    try:
        files_in(games_folder(), ".jsonl")
    except OSError as error:
        if os.path.lexists(games_folder()):
            raise SaveError(
                f"The saved games in {games_folder()} cannot be listed: {error.strerror}."
            ) from None
    raise SaveError(f'There is no saved game in {games_folder()}. "gm-assist" starts a new one.')


def _check_can_hold_a_game(path: Path) -> None:
    """Refuse a link that leads nowhere, and a pipe that is named like a save: reading it would hang."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        if os.path.islink(path):  # noqa: PTH114 - pathlib's raises for a name that is too long
            raise SaveError(f"{path} is a link that leads to no file: {error.strerror}.") from None
        return  # whoever opens it says what is wrong
    if path.suffix == ".jsonl" and not stat.S_ISREG(mode):
        raise SaveError(f"{path} is not an ordinary file, so it cannot hold a game.")


def open_saved(path: Path) -> Journal:
    """Opens it, with a notice if other files hold the same game."""
    journal = Journal.open(path)
    if notice := versions_notice(path):
        journal.tell(notice)
    return journal


def versions_notice(path: Path) -> str | None:
    versions = versions_beside(path)
    own = next((version for version in versions if version.path.name == path.name), None)
    if own is None or own.relation is None:
        return None
    if own is versions[0]:
        return f"{path.name} is {own.relation}; {versions[1].path.name} is {versions[1].relation}."
    return f"{path.name} is {own.relation}. The latest is {versions[0].path.name}."


@dataclass(frozen=True, slots=True)
class Summary:
    """What a list of saved games shows of one."""

    path: Path
    played: datetime
    game: Game | None
    """None if the file cannot be opened at all."""
    damaged: bool
    relation: str | None

    @property
    def view(self) -> View | None:
        return View(self.game, TABLE) if self.game else None


def summarise(save: Version) -> Summary:
    played = datetime.fromtimestamp(save.played)
    try:
        reading = read_journal(save.path)
    except GmError:
        return Summary(save.path, played, None, True, None)
    return Summary(save.path, played, reading.game, reading.damaged, save.relation)
