"""`gm-assist copy`: the start of a variant. And where a new scenario's file goes."""

import json
import os
from contextlib import suppress
from pathlib import Path

from gm_assist.authoring.scenario_parts import copy_with_comments
from gm_assist.catalog.catalog import Library
from gm_assist.catalog.files import (
    SCHEMA_SUFFIX,
    SHIPPED,
    SUFFIXES,
    find_base,
    is_shipped_id,
    read_text,
    real_path,
)
from gm_assist.catalog.loading import compile_whole
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid
from gm_assist.files import write_whole
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.scenario.loading.json_schema import schema_text
from gm_assist.scenario.loading.json_text import laid_out
from gm_assist.scenario.schema.base import check_id
from gm_assist.text import quoted

SCHEMA = f"gm-assist{SCHEMA_SUFFIX}"


def check_new_id(library: Library, new_id: str, folder: Path | None) -> None:
    """Refuse an id that is misspelt, that a scenario has, or whose file in `folder` is already there."""
    try:
        check_id(new_id)
    except ValueError as error:
        raise Invalid(f"{error}.") from None
    if new_id in library.paths:
        raise Invalid(f"{library.paths[new_id][0]} already has the id {quoted(new_id)}; choose another.")
    _free_path(new_id, folder)


def _free_path(new_id: str, folder: Path | None) -> Path:
    """Give the path of a new scenario's file, which is named after its id. One that is taken is refused."""
    path = (folder or scenarios_folder()) / f"{new_id}.json"
    if os.path.lexists(path):
        raise Invalid(f"{path} already exists, and would be lost. Choose another id, or rename that file.")
    return path


def write_new(text: str, new_id: str, folder: Path | None) -> Path:
    """Write a new scenario's file, with the JSON Schema beside it for editors, and return its path."""
    path = _free_path(new_id, folder)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "something else has that name" if isinstance(error, FileExistsError) else error.strerror
        raise GmError(f"The folder {path.parent} cannot be made: {reason}.") from None
    schema = path.with_name(SCHEMA)
    try:
        if schema.is_file() or not os.path.lexists(schema):  # a pipe of that name would hang the command
            write_whole(schema, schema_text(ScenarioFile))
        write_whole(path, text)
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def copy_scenario(
    library: Library, name: str, new_id: str, folder: Path | None, *, short: bool = False
) -> Path:
    """Copy a scenario under a new id, and return the new file's path. A `short` copy only extends it.

    A full copy needs no other file but the shipped kits. It keeps the original's layout and comments, unless
    the original extends a scenario or uses a kit of the user's.
    """
    check_new_id(library, new_id, folder)
    original = read_text(path := library.path_of(name))
    book, whole = compile_whole(original)
    names = {"id": new_id, "title": f"{book.scenario.title[:200]} ({new_id})"}
    if short:
        text = _short_form(book, _name_to_extend(path, _free_path(new_id, folder)), names)
    elif copy := copy_with_comments(original, book, _free_path(new_id, folder)):
        text = copy.with_text(**names)
        if "$schema" not in copy.document:
            start = copy.spans[""].value_start + 1
            text = f'{text[:start]}\n  "$schema": {json.dumps(SCHEMA)},{text[start:]}'
    else:
        text = (
            laid_out({"$schema": SCHEMA, "format": 1} | names | whole.document | names | {"$schema": SCHEMA})
            + "\n"
        )
    return write_new(text, new_id, folder)


def _name_to_extend(base: Path, new_file: Path) -> str:
    """Choose the words for `extend` that lead from the new file to `base`, and to no other of its name."""
    base = real_path(base) if base.is_symlink() else base
    if real_path(base.parent) == real_path(shipped_folder()):
        names = [base.stem, f"{SHIPPED}{base.stem}"]
    else:
        names = [base.name] if is_shipped_id(base.stem) else [base.stem, base.name]
    for name in names:
        with suppress(GmError):
            if real_path(find_base(name, new_file)) == real_path(base):
                return name
    if base.suffix.lower() not in SUFFIXES or base.name.startswith("."):
        raise Invalid(f"{base} cannot be extended under that name; call it NAME.json, or leave out --short.")
    if os.path.lexists(namesake := new_file.with_name(base.name)) and real_path(namesake) != real_path(base):
        raise Invalid(
            f"The copy would extend {namesake} in place of {base}; rename one, or add --to {base.parent}"
        )
    raise Invalid(f"A file extends only one in its own folder or yours; add --to {base.parent}")


def _short_form(book: Rulebook, extend: str, names: dict[str, str]) -> str:
    keys = {"$schema": SCHEMA, "format": 1, "extend": extend, **names}
    numbers = {name: {"number": one.number} for name, one in book.scenario.options.items() if not one.choices}
    example = f'"options": {json.dumps(dict([*numbers.items()][-1:]))},' if numbers else '"turns": 3,'
    return "\n".join(
        [
            "{",
            *(
                f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)},"
                for key, value in keys.items()
            ),
            '  // "gm-assist show --whole" on this file prints all that there is to change.',
            "  // State only what differs, such as:",
            f"  // {example}",
            "}\n",
        ]
    )
