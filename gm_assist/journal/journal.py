"""An open journal: locked, private to its owner, and synced before any command counts."""

import os
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout

from gm_assist import __version__
from gm_assist.engine.game import Game, Record
from gm_assist.errors import DamagedSave, SaveError
from gm_assist.journal.lines import FORMAT, KIND, encode, seal
from gm_assist.journal.reading import Reading, read_journal
from gm_assist.text import counted

_BINARY = getattr(os, "O_BINARY", 0)  # Windows would otherwise rewrite newlines


class Journal:
    """Keeps its game: from now on each record is on disk before the game takes it."""

    def __init__(self, path: Path, game: Game, lock: BaseFileLock, size: int) -> None:
        self.path, self.game = path, game
        self.notice: str | None = None
        """Something that was put right on opening, for the user to be told."""
        self._lock, self._size = lock, size
        self._file = os.open(path, os.O_WRONLY | _BINARY)
        self._dirty = False
        game.keep = self._append

    @classmethod
    def create(cls, path: Path, game: Game, *, replacing: bool = False) -> Self:
        header = {
            "kind": KIND,
            "format": FORMAT,
            "written_by": __version__,
            "players": game.opening.players,
            "seed": str(game.opening.seed),  # as text: it is too long for many JSON readers
            "scenario": game.book.document,
            "events": game.opening.events,
        }
        data, lock = seal(header), _locked(path)
        try:
            if holds_something(path) and not replacing:
                raise SaveError(f"{path} already holds a game.")
            write_whole(path, data)
            return cls(path, game, lock, len(data))
        except BaseException as error:
            _unlock(lock)
            raise _explained(error, f"The game cannot be saved in {path}") from None

    @staticmethod
    def check(path: Path) -> None:
        """Raises what `open` would, and mends nothing."""
        lock = _locked(_existing(path))
        try:
            _sound(path)
        finally:
            _unlock(lock)

    @classmethod
    def open(cls, path: Path) -> Self:
        lock = _locked(_existing(path))
        try:
            reading = _sound(path)
            if reading.rest.endswith(b"\n"):  # not what a crash usually leaves, so it may be worth something
                write_whole(unused(path, "original", ".bak"), reading.sound + reading.rest)
            journal = cls(path, reading.game, lock, len(reading.sound))
        except BaseException as error:
            _unlock(lock)
            raise _explained(error, f"{path} cannot be opened for saving") from None
        if reading.rest:
            journal.notice = "The save's last line was not whole and has been dropped. All before it is safe."
            journal._dirty = True
        try:
            journal._write(b"" if reading.sound.endswith(b"\n") else b"\n")
        except SaveError:
            journal.close()
            raise
        return journal

    def close(self) -> None:
        if self._file >= 0:
            os.close(self._file)
            self._file = -1
            _unlock(self._lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _append(self, record: Record) -> None:
        self._write(encode(self.game.serial + 1, record))

    def _write(self, data: bytes) -> None:
        try:
            if self._dirty:
                self._cut_back()
            self._dirty = True
            os.lseek(self._file, self._size, os.SEEK_SET)
            _write_and_sync(self._file, data)
            if os.fstat(self._file).st_nlink == 0:
                raise FileNotFoundError(0, "its file has been deleted or replaced")
        except OSError as error:
            with suppress(OSError):
                self._cut_back()
            raise SaveError(
                f"The game could not be saved ({error.strerror}), so that did not happen."
            ) from None
        self._size += len(data)
        self._dirty = False

    def _cut_back(self) -> None:
        os.ftruncate(self._file, self._size)
        self._dirty = False


def _existing(path: Path) -> Path:
    if not os.path.lexists(path):
        raise SaveError(f"There is no saved game at {path}.")
    return path


def _sound(path: Path) -> Reading:
    reading = read_journal(path)
    if reading.damaged:
        line, commands = len(reading.sound.splitlines()) + 1, counted(len(reading.game.done), "command")
        raise DamagedSave(f"{path} is damaged at line {line}. The game is sound up to there: {commands}.")
    return reading


def recover(path: Path) -> Path:
    """Copies the sound part of a damaged journal to a new file. The original is left as it is."""
    copy = unused(path, "recovered", path.suffix)
    try:
        write_whole(copy, read_journal(path).sound)
    except OSError as error:
        raise _explained(error, f"The recovered game cannot be saved in {copy}") from None
    return copy


def holds_something(path: Path) -> bool:
    try:
        return path.is_dir() or path.stat().st_size > 0
    except OSError:
        return False


def unused(path: Path, tag: str, suffix: str) -> Path:
    stem, number = f"{path.stem}-{tag}".rstrip("-"), 1
    while (free := path.with_name(f"{stem}{f'-{number}' if number > 1 else ''}{suffix}")).exists():
        number += 1
    return free


def write_whole(path: Path, data: bytes) -> None:
    """The file appears with all of its data or not at all, and only its owner can read it."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise OSError(0, "it is not an ordinary file")
    draft = path.with_name(f"{path.name}.part")
    try:
        draft.unlink(missing_ok=True)
        file = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, 0o600)
        try:
            _write_and_sync(file, data)
        finally:
            os.close(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and does not need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _write_and_sync(file: int, data: bytes) -> None:
    while data:
        data = data[os.write(file, data) :]
    os.fsync(file)


def _locked(path: Path) -> BaseFileLock:
    try:
        if path.exists() and not path.is_file():
            raise SaveError(f"{path} is not an ordinary file, so it cannot hold a game.")
        if not path.resolve().parent.is_dir():
            raise SaveError(f"{path} cannot be opened for saving: there is no such folder.")
        lock = FileLock(f"{path.resolve()}.lock", mode=0o600, thread_local=False)
        lock.acquire(timeout=0)
    except Timeout:
        raise SaveError(f"{path} is open in another gm-assist. Close it there first.") from None
    except OSError as error:
        raise _explained(error, f"{path} cannot be opened for saving") from None
    return lock


def _unlock(lock: BaseFileLock) -> None:
    with suppress(OSError):  # Windows cannot remove it while it is held; filelock does so there itself
        Path(lock.lock_file).unlink()
    lock.release()


def _explained(error: BaseException, what: str) -> BaseException:
    return SaveError(f"{what}: {error.strerror}.") if isinstance(error, OSError) else error
