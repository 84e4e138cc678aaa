"""Works out what a file that extends a scenario must say to change some of its values: merging in reverse."""

from typing import Any

from gm_assist.scenario.building.merging import CHANGE, REPLACED_LISTS, names_of_entry
from gm_assist.text import fold


def override_for(old: Any, new: Any, key: str = "") -> Any:
    """Return the least JSON that turns `old` into `new` when it is merged over it.

    The two must have the same shape, and differ only in their numbers and texts. `key` is the one that
    holds them.
    """
    if key in REPLACED_LISTS:
        return new
    if isinstance(new, dict):
        return {name: override_for(old[name], each, name) for name, each in new.items() if each != old[name]}
    if not (isinstance(new, list) and any(isinstance(entry, dict) for entry in new)):
        return new
    return [
        entry if "require" in entry else {CHANGE: _name_for(old, index), **override_for(old[index], entry)}
        for index, entry in enumerate(new)
        if entry != old[index]
    ]


def _name_for(entries: list[Any], index: int) -> str | int:
    """Return the name that only one entry of a list has, or else its number."""
    taken = {fold(name) for each in entries if each is not entries[index] for name in names_of_entry(each)}
    return next((name for name in names_of_entry(entries[index]) if fold(name) not in taken), index + 1)
