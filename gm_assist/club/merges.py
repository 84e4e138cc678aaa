"""Which spellings are one person's name. The user decides that, so it is kept apart from the index."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from gm_assist.errors import GmError
from gm_assist.files import write_whole
from gm_assist.folders import home
from gm_assist.text import as_seen

_PATIENCE = 5
"""Seconds to wait for another gm-assist that is changing the file."""


class Merges:
    """Spellings, each with the name that it counts as. That name may itself have been merged since."""

    def __init__(self, pairs: Mapping[str, str]) -> None:
        self.pairs = dict(pairs)
        self._into = {as_seen(spelling): name for spelling, name in pairs.items()}

    def name_for(self, spelling: str) -> str:
        passed: list[str] = []
        while (seen := as_seen(spelling)) in self._into:
            if seen in passed:  # a circle, which only editing the file can make
                return min(self._into[one] for one in passed[passed.index(seen) :])
            passed.append(seen)
            spelling = self._into[seen]
        return spelling


def merges_path() -> Path:
    return home() / "merged-names.json"


def read_merges() -> Merges:
    """A file that cannot be read is an error, and is never written over."""
    path, advice = merges_path(), "Mend it, or move it away to start again."
    try:
        pairs = json.loads(path.read_bytes())
    except FileNotFoundError:
        return Merges({})
    except OSError as error:
        raise GmError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise GmError(f"{path} holds the merged names, and is not JSON: {error}. {advice}") from None
    if not (isinstance(pairs, dict) and all(isinstance(name, str) and name for name in pairs.values())):
        raise GmError(f'{path} should hold spellings with their names, as {{"Bobby": "Bob"}}. {advice}')
    return Merges(pairs)


@contextmanager
def changing_merges() -> Iterator[dict[str, str]]:
    """The pairs, to be changed in place. The file is locked meanwhile, and then replaced whole."""
    from filelock import FileLock, Timeout  # slow to import

    path = merges_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=_PATIENCE):
            yield (pairs := read_merges().pairs)
            text = json.dumps(pairs, indent=1, ensure_ascii=False) + "\n"
            write_whole(path, text, private=True)
    except Timeout:
        raise GmError(f"Another gm-assist is changing {path}. Try again.") from None
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None
