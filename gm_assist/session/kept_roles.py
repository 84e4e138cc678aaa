"""The sets of roles that are kept for next time, by name, in one file of the data folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from gm_assist.errors import GmError, Invalid
from gm_assist.files import write_whole
from gm_assist.folders import home
from gm_assist.session.role_sets import RoleSet, check_label, restore_roles, tidied
from gm_assist.text import as_seen, listing, quoted

_PATIENCE = 5
"""Seconds to wait for another gm-assist that is changing the file."""


@dataclass
class _Entry:
    """A set as the file holds it."""

    roles: str
    know: list[str] = field(default_factory=list)


class NameTaken(Invalid):
    """Other roles are already kept under this name."""


def kept_sets() -> dict[str, RoleSet]:
    """In the order of their names. A damaged file is refused, so that nothing is ever written over it."""
    from pydantic import TypeAdapter, ValidationError  # it is slow to import

    try:
        entries = TypeAdapter(dict[str, _Entry]).validate_json(_path().read_text(encoding="utf-8-sig"))
        return {
            name: restore_roles(entries[name].roles).with_knowing(entries[name].know)
            for name in sorted(entries, key=as_seen)
        }
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise GmError(f"The kept sets cannot be read from {_path()}: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        reason = ": ".join([*map(str, fault["loc"]), f"{fault['msg']}."])
    except UnicodeDecodeError:
        reason = "It is not UTF-8."
    except Invalid as error:
        reason = str(error)
    raise GmError(f"The kept sets in {_path()} are damaged; mend or delete that file. {reason}")


def kept_set(name: str) -> RoleSet:
    sets = kept_sets()
    return sets[_known_name(name, sets)]


def keep_set(name: str, roles: RoleSet, *, replace: bool = False) -> None:
    check_label(name := tidied(name), "set")
    with _changing() as sets:
        if (twin := spelling_of(name, sets)) is not None:
            if sets[twin] != roles and not replace:
                raise NameTaken(f"{quoted(twin)} is already kept, as: {sets[twin].described()}")
            del sets[twin]
        sets[name] = roles


def forget_set(name: str) -> RoleSet:
    """Gives what it was."""
    with _changing() as sets:
        return sets.pop(_known_name(name, sets))


def _path() -> Path:
    return home() / "role-sets.json"


def spelling_of(name: str, sets: dict[str, RoleSet]) -> str | None:
    """The name under which it is kept, whatever its capitals."""
    return next((one for one in sets if as_seen(one) == as_seen(tidied(name))), None)


def _known_name(name: str, sets: dict[str, RoleSet]) -> str:
    if (found := spelling_of(name, sets)) is None:
        others = f"use {listing(map(quoted, sets), 'or')}" if sets else "none has been kept yet"
        raise Invalid(f"There is no kept set called {quoted(name)}; {others}.")
    return found


@contextmanager
def _changing() -> Iterator[dict[str, RoleSet]]:
    path = _path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_PATIENCE):
            yield (sets := kept_sets())
            entries = {name: asdict(_Entry(one.stored(), one.knowing)) for name, one in sets.items()}
            write_whole(path, json.dumps(entries, indent=2, ensure_ascii=False) + "\n")
    except Timeout:
        raise GmError(f"Another gm-assist is changing {path}. Try again.") from None
    except OSError as error:
        raise GmError(f"The kept sets cannot be written to {path}: {error.strerror}.") from None
