"""Works out the overrides that a file needs in order to extend a scenario and change some of its values.

This is the inverse of merging an extending file over its base.
"""

from typing import Any

from gm_assist.scenario.building.merging import CHANGE, REPLACED_LISTS, names_of_entry
from gm_assist.scenario.schema.base import ScenarioFileModel, keys_of, levels_of_names, models_in
from gm_assist.text import fold


def override_for(old: Any, new: Any, model: type[ScenarioFileModel]) -> dict[str, Any]:
    """Return the smallest JSON object that turns `old` into `new` when it is merged over `old`.

    Both objects must have the same keys throughout, and differ only in their numbers and strings.
    """
    keys = keys_of(model)
    return {
        key: value if key in REPLACED_LISTS else _override_of_key(old[key], value, keys[key].annotation)
        for key, value in new.items()
        if value != old[key]
    }


def _override_of_key(old: Any, new: Any, annotation: Any) -> Any:
    model, levels = next(models_in(annotation), None), levels_of_names(annotation)
    if not (isinstance(new, list) and any(isinstance(entry, dict) for entry in new)):
        return _override_by_name(old, new, model, levels)
    changed = [(index, entry) for index, entry in enumerate(new) if entry != old[index]]
    if model is None:  # conditions, which are merged by their refusals
        return [entry for _, entry in changed]
    return [
        {CHANGE: _name_for(old, index), **override_for(old[index], entry, model)} for index, entry in changed
    ]


def _override_by_name(old: Any, new: Any, model: type[ScenarioFileModel] | None, levels: int) -> Any:
    """Return the override that turns the value `old` into `new`.

    `levels` is how many nested objects, from the outside in, have keys that the author chose rather than keys
    that the schema defines.
    """
    if not isinstance(new, dict):
        return new
    if not levels:
        return override_for(old, new, model) if model else new
    changed = (name for name in new if new[name] != old[name])
    return {name: _override_by_name(old[name], new[name], model, levels - 1) for name in changed}


def _name_for(entries: list[Any], index: int) -> str | int:
    """Return a way to refer to a list entry: a name that no other entry has, or else its position from 1."""
    taken = {fold(name) for each in entries if each is not entries[index] for name in names_of_entry(each)}
    return next((name for name in names_of_entry(entries[index]) if fold(name) not in taken), index + 1)
