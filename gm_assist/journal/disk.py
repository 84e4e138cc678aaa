"""Low-level access to a save's file: private to its owner, locked while open, and checked for outside
changes.
"""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from gm_assist.errors import SaveError, SaveInUseError
from gm_assist.files import sync_file, sync_folder

if sys.platform != "win32":
    import fcntl

_BINARY = getattr(os, "O_BINARY", 0)  # Windows would otherwise rewrite newlines
_PAUSES = (0.01, 0.03, 0.06)
"""The seconds to wait between tries at a save's lock, which `is_open` may be holding for an instant."""


class LockedSaveFile:
    """An open and locked save file, with a copy in memory of its contents. Disk trouble raises `OSError`."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        if path.exists() and not path.is_file():
            raise SaveError(f"{path} is not an ordinary file, so it cannot hold a game.")
        if not Path(os.path.realpath(path)).parent.is_dir():
            raise SaveError(f"{path} cannot be opened for saving: there is no such folder.")
        self.path = path
        with ExitStack() as held:
            self._file = os.open(path, os.O_RDWR | _BINARY | (os.O_CREAT if create else 0), 0o600)
            held.callback(os.close, self._file)
            _lock(self._file, path, held)
            self._stamp = self._size_and_time()
            self.content = bytearray(self._read())
            self._held = held.pop_all()
        self._torn = False
        """Whether a write failed and could not be taken back, so that the file has stray bytes after
        `content`.
        """

    def close(self) -> None:
        self._held.close()

    def replace(self, data: bytes) -> None:
        """Replace the file's whole contents with `data`. If that fails, the file is closed and deleted."""
        try:
            self.path.chmod(0o600)
            self.cut_to(0)
            self.append(data)
        except OSError:
            self.close()
            self.path.unlink(missing_ok=True)
            raise
        sync_folder(self.path.resolve().parent)

    def cut_to(self, size: int) -> None:
        """Truncate the file to this many bytes."""
        os.ftruncate(self._file, size)
        del self.content[size:]
        self._torn, self._stamp = False, self._size_and_time()

    def append(self, data: bytes) -> None:
        """Append data to the file and wait until it is on disk. After a failure, none of the data counts."""
        try:
            if self._torn:
                self.cut_to(len(self.content))
            self._torn, rest = True, data
            os.lseek(self._file, len(self.content), os.SEEK_SET)
            while rest:
                rest = rest[os.write(self._file, rest) :]
            # Taken before the slow sync, so that a change made meanwhile is not mistaken for our own.
            written = (len(self.content) + len(data), os.fstat(self._file).st_mtime_ns)
            sync_file(self._file)
        except OSError:
            with suppress(OSError):
                self.cut_to(len(self.content))
            raise
        self.content += data
        self._torn, self._stamp = False, written

    def is_unchanged(self, *, thorough: bool = False) -> bool:
        """Say whether the file still holds what was written. Unless `thorough`, its size and time are
        trusted.
        """
        if thorough or self._size_and_time() != self._stamp:
            stamp, found = self._size_and_time(), self._read()
            if (found[: len(self.content)] if self._torn else found) != self.content:
                return False
            self._stamp = stamp
        return True

    def present_path(self) -> Path | None:
        """Return the file's path, or its new path if it was renamed in its folder, or None if it has gone."""
        if self._is_at(self.path):
            return self.path
        with suppress(OSError):
            alike = (file for file in self.path.parent.iterdir() if file.suffix == self.path.suffix)
            return next(filter(self._is_at, alike), None)
        return None

    def _is_at(self, path: Path) -> bool:
        try:
            return os.path.samestat(path.stat(), os.fstat(self._file))
        except OSError:
            return False

    def _size_and_time(self) -> tuple[int, int]:
        status = os.fstat(self._file)
        return status.st_size, status.st_mtime_ns

    def _read(self) -> bytes:
        with os.fdopen(self._file, "rb", buffering=0, closefd=False) as file:
            file.seek(0)
            return file.readall()


def is_open(path: Path) -> bool:
    """Say whether any gm-assist, this one or another, has a saved game open."""
    try:
        if not path.is_file():
            return False
        with ExitStack() as held:
            file = held.enter_context(path.open("rb")).fileno()
            if sys.platform == "win32":
                return not _try_to_lock(file, path, held)
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)  # shared, so two who ask do not see each other
            return False
    except OSError as error:
        return isinstance(error, BlockingIOError)


def delete_unless_open(path: Path) -> None:
    """Delete a save unless it is open. It is locked meanwhile, so nothing can open it after the check."""
    with ExitStack() as held:
        if path.is_file():
            file = held.enter_context(path.open("rb"))
            _lock(file.fileno(), path, held)
            if sys.platform == "win32":  # which cannot delete an open file
                file.close()
        path.unlink(missing_ok=True)


def _lock(file: int, path: Path, held: ExitStack) -> None:
    """Lock a save until `held` is closed, or raise `SaveInUseError` if another gm-assist has it open."""
    for pause in (*_PAUSES, 0):
        if _try_to_lock(file, path, held):
            return
        time.sleep(pause)
    raise SaveInUseError(f"{path} is open in another gm-assist. Close it there first.")


def _try_to_lock(file: int, path: Path, held: ExitStack) -> bool:
    """Try once to lock a save, and say whether that worked.

    The lock is on the file itself, so it survives a renaming. On Windows that would shut out readers too, and
    an open file cannot be renamed, so a separate lock file is used.
    """
    from filelock import (  # slow to import, and the home screen locks nothing
        FileLock,
        Timeout,
        lock_descriptor,
    )

    if sys.platform != "win32":
        return lock_descriptor(file, blocking=False)
    try:
        held.enter_context(FileLock(f"{path.resolve()}.lock", timeout=0, thread_local=False))
    except Timeout:
        return False
    return True


def unused_path(path: Path, tag: str, suffix: str) -> Path:
    """Return a path beside `path` that no file has yet, such as `game-recovered-2.jsonl`."""
    stem, number = f"{path.stem}-{tag}" if tag else path.stem, 1
    while os.path.lexists(free := path.with_name(f"{stem}{f'-{number}' if number > 1 else ''}{suffix}")):
        number += 1
    return free


def write_beside(path: Path, tag: str, suffix: str, data: bytes) -> LockedSaveFile:
    """Write data to a new file beside `path`, and return that file open and locked."""
    file = LockedSaveFile(unused_path(path, tag, suffix), create=True)
    file.replace(data)
    return file


def holds_something(path: Path) -> bool:
    """Say whether a path is a folder or a file that is not empty."""
    try:
        return path.is_dir() or path.stat().st_size > 0
    except OSError:
        return False
