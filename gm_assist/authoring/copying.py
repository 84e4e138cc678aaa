"""`gm-assist copy`: the start of a variant. And where a new scenario's file goes."""

import errno
import json
import os
from pathlib import Path

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import GmError, Invalid
from gm_assist.files import write_whole
from gm_assist.folders import scenarios_folder, shipped_folder
from gm_assist.library.files import SCHEMA_SUFFIX, read_text
from gm_assist.library.library import Library
from gm_assist.library.loading import compile_whole, file_format
from gm_assist.scenario.loading.json_schema import schema_text
from gm_assist.scenario.loading.layout import laid_out
from gm_assist.scenario.schema.text_types import ID_SPELLING
from gm_assist.text import quoted

SCHEMA = f"gm-assist{SCHEMA_SUFFIX}"


def check_new_id(library: Library, new_id: str) -> None:
    try:
        ID_SPELLING.check(new_id)
    except ValueError as error:
        raise Invalid(f"{error}.") from None
    if new_id in library.paths:
        raise Invalid(f"{library.paths[new_id][0]} already has the id {quoted(new_id)}; choose another.")


def write_new(text: str, new_id: str, folder: Path | None) -> Path:
    """The schema goes beside it, for editors."""
    path = (folder or scenarios_folder()) / f"{new_id}.json"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        write_whole(path.with_name(SCHEMA), schema_text(file_format()))
        write_whole(path, text)
    except OSError as error:
        raise GmError(f"{path} cannot be written: {error.strerror}.") from None
    return path


def copy_scenario(
    library: Library, name: str, new_id: str, folder: Path | None, *, short: bool = False
) -> Path:
    """A whole copy needs no other file. It keeps the text as it is laid out, unless that builds on others."""
    check_new_id(library, new_id)
    original = read_text(path := library.path_of(name))
    book, whole = compile_whole(original)
    names = {"id": new_id, "title": f"{book.scenario.title[:200]} ({new_id})"}
    if short:
        within_reach = {
            one.resolve() for one in (folder or scenarios_folder(), scenarios_folder(), shipped_folder())
        }
        if path.parent.resolve() not in within_reach:
            raise Invalid(f"A file extends only one in its own folder or yours; add --to {path.parent}")
        text = _short_form(book, path, names)
    elif len(whole.files) > 1:
        text = (
            laid_out({"$schema": SCHEMA, "format": 1} | names | whole.document | names | {"$schema": SCHEMA})
            + "\n"
        )
    else:
        text = original.with_text(**names)
        if "$schema" not in original.document:
            start = original.spans[""].value_start + 1
            text = f'{text[:start]}\n  "$schema": {json.dumps(SCHEMA)},{text[start:]}'
    return write_new(text, new_id, folder)


def _short_form(book: Rulebook, path: Path, names: dict[str, str]) -> str:
    keys = {"$schema": SCHEMA, "format": 1, "extend": path.stem, **names}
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
