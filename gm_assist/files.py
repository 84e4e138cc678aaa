"""Writes a file whole or not at all. Every file but a saved game, which only grows, is written here."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_OWNER_ONLY, _USUAL_PERMISSIONS = 0o600, 0o666


@contextmanager
def open_whole(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` if the block ends without an error.

    Until then, and after any failure, `path` is as it was. A file that is replaced keeps its permissions, and
    a link to it stays a link. A new `private` file can be read by its owner alone. A device or a pipe, such
    as /dev/stdout, cannot be replaced, so it is written directly. Disk trouble raises `OSError`.
    """
    try:
        old_mode = path.stat().st_mode
    except FileNotFoundError:
        old_mode = None
    if old_mode is not None:
        with path.open("ab") as existing:  # refuses a folder, or a file that is read-only
            if not stat.S_ISREG(old_mode):
                yield existing
                return
    target = path.resolve()
    draft = target.with_name(f".gm-assist-{os.urandom(6).hex()}.draft")
    new_mode = _OWNER_ONLY if private else _USUAL_PERMISSIONS
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, new_mode)) as file:
            if old_mode is not None:
                with suppress(OSError):  # some memory sticks have no permissions
                    draft.chmod(stat.S_IMODE(old_mode))
            yield file
            file.flush()
            sync_file(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)


def write_whole(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Make `path` hold all of `content`, or leave it as it was. Text is written as UTF-8."""
    with open_whole(path, private=private) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def sync_file(descriptor: int) -> None:
    """Wait until all that was written to an open file is on the disk."""
    if sys.platform == "darwin":  # fsync stops at the drive's cache there
        with suppress(OSError):  # network drives do not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Wait until a folder's list of files is on the disk, so that a new file outlasts a power cut."""
    with suppress(OSError):  # Windows cannot open a folder, and does not need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
