"""Keeps forces and terrain layouts under names in the user's data folder, and reads such files."""

import json
import os
import re
import stat
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from gm_assist.errors import GmError, InvalidInput
from gm_assist.files import write_whole
from gm_assist.folders import forces_folder, terrain_folder
from gm_assist.scenario.limits import LARGEST_FILE
from gm_assist.text import fold, quoted

_NAME = re.compile(r"\w[\w '-]{0,39}")
_FORMAT = 1
"""The version of the kept files that this release writes, which is also the latest that it can read."""


class KeptFiles(NamedTuple):
    """One kind of thing that a user can keep for other games. Each is a JSON file named after it."""

    noun: str
    folder: Callable[[], Path]

    @property
    def version_key(self) -> str:
        """The key under which a file of this kind states the version of its format."""
        return f"gm-assist-{self.noun}"

    def names(self) -> list[str]:
        """List the names that are in use, in alphabetical order."""
        stems = (path.stem for path in self.folder().glob(f"{self.noun}-*.json"))
        return sorted(stem.removeprefix(f"{self.noun}-") for stem in stems)

    def path_of(self, name: str) -> Path:
        """Return the file for a name, whether or not it exists. A name that cannot be used is refused."""
        if not _NAME.fullmatch(name := fold(name.strip())):
            raise InvalidInput(
                f"{quoted(name)} will not do as a name. Use up to 40 letters, digits, spaces and hyphens."
            )
        return self.folder() / f"{self.noun}-{name}.json"  # the prefix avoids the names that Windows reserves

    def find(self, given: str) -> Path | None:
        """Return the file that a user means by a path or by a kept name, or None for an unknown name."""
        path = os.path.expanduser(given)  # noqa: PTH111 - pathlib's raises for an unknown user
        if os.path.isfile(path):  # noqa: PTH113 - pathlib's raises for a name that is too long
            return Path(path)
        if kept := [name for name in self.names() if fold(name) == fold(given.strip())]:
            return self.folder() / f"{self.noun}-{kept[0]}.json"
        return None if _NAME.fullmatch(given) else Path(path)

    def keep(self, name: str, contents: Mapping[str, object]) -> Path:
        """Write a file under a name, in place of any that has the name already, and return its path."""
        path = self.path_of(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            document = {self.version_key: _FORMAT, **contents}
            write_whole(path, json.dumps(document, ensure_ascii=False, indent=1) + "\n")
        except OSError as error:
            raise GmError(f"{path} cannot be written: {error.strerror}. Nothing was kept.") from None
        return path

    def check_version(self, document: Mapping[str, object], source: str) -> None:
        """Refuse a file whose format is not one that this release can read."""
        if document.get(self.version_key, _FORMAT) != _FORMAT:
            raise InvalidInput(f"{source} is in the format of a later gm-assist. Upgrade to open it.")


KEPT_FORCES, KEPT_TERRAIN = KeptFiles("force", forces_folder), KeptFiles("terrain", terrain_folder)


def read_bytes(path: Path) -> bytes:
    """Read a user's file of a force or a layout. A pipe is refused unopened, since opening it could hang."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InvalidInput(f"{path} is not an ordinary file. Name the file itself.")
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InvalidInput(f"No file can have the name {quoted(str(path))}.") from None
    if len(data) > LARGEST_FILE:
        raise InvalidInput(f"{path} is too large: the limit is {LARGEST_FILE // 10**6} MB.")
    return data
