"""Reads and writes users' files safely: decodes their text, and replaces a file whole or not at all.

Every file is written here except a saved game, which is only ever appended to.
"""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from gm_assist.errors import GmError

if sys.platform != "win32":
    import fcntl

_LOCK_WAIT_SECONDS = 5
_OWNER_ONLY, _USUAL_PERMISSIONS = 0o600, 0o666


@contextmanager
def open_whole(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open a temporary file for writing, which replaces `path` if the block ends without an error.

    Until then, and after any failure, `path` is as it was. A file that is replaced keeps its permissions, and
    a link to it stays a link. A new `private` file can be read by its owner alone. A device, a pipe or this
    program's own standard output cannot be replaced, so it is written directly. Disk trouble raises
    `OSError`.
    """
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old:
        with path.open("ab") as existing:  # refuses a folder, or a file that is read-only
            if not stat.S_ISREG(old.st_mode) or _is_a_standard_stream(old):
                yield existing
                return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gm-assist-{os.urandom(6).hex()}.draft")
    # Whoever opened a draft while it had wider permissions than the old file could go on reading it.
    first_mode = _OWNER_ONLY if private or old else _USUAL_PERMISSIONS
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
            if old:
                _copy_permissions(old, draft)
            yield file
            file.flush()
            sync_file(file.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)


def write_whole(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace a file with `content`, or leave the file as it was if that fails. Text is written as UTF-8."""
    with open_whole(path, private=private) as file:
        file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


@contextmanager
def locked_for_change(path: Path) -> Iterator[None]:
    """Stop every other gm-assist from changing a file while the block reads it and writes it back.

    The file's folder is made if it is missing. Disk trouble raises `OSError`.
    """
    from filelock import FileLock, Timeout  # slow to import

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with FileLock(f"{path}.lock", timeout=_LOCK_WAIT_SECONDS):
            yield
    except Timeout:
        raise GmError(f"Another gm-assist is changing {path}. Try again.") from None


def _is_a_standard_stream(file: os.stat_result) -> bool:
    """Say whether standard output or standard error goes to this file, as with `/dev/stdout >> log`."""
    for descriptor in (1, 2):
        with suppress(OSError):  # it may be closed
            if os.path.samestat(file, os.fstat(descriptor)):
                return True
    return False


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """Give a temporary file the owner, group and permissions of the file that it will replace, if allowed."""
    if sys.platform != "win32":
        with suppress(OSError):  # only an administrator can give a file away
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):  # some memory sticks have no permissions
        draft.chmod(stat.S_IMODE(old.st_mode))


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


NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"
READ_AS_WINDOWS = (
    "it is not valid UTF-8, so it is read as Windows-1252; if accents look wrong, save it as UTF-8"
)


class DecodedText(NamedTuple):
    """The decoded text of a user's file, with every line ending in a plain newline."""

    text: str
    as_windows: bool
    """Whether the file had to be read as Windows-1252, which is a guess that the user should be told of."""


def decode(data: bytes) -> DecodedText | None:
    """Decode the bytes of a user's file as UTF-8, UTF-16 or Windows-1252. Return None if they are
    not text.
    """
    import logging

    from bs4 import UnicodeDammit  # slow to import, and a game on a shipped scenario starts without it

    logging.getLogger("bs4").setLevel(logging.ERROR)  # the caller says what is wrong, and with which file
    reading = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = reading.unicode_markup
    if text is None or (text and reading.contains_replacement_characters) or "\0" in text:
        return None
    return DecodedText(
        text.replace("\r\n", "\n").replace("\r", "\n"), reading.original_encoding == "windows-1252"
    )
