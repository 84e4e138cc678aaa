"""`gm-assist copy`: the start of a variant."""

import json
from pathlib import Path

from gm_assist.errors import GmError, Invalid
from gm_assist.folders import scenarios_folder
from gm_assist.library.library import SCHEMA_SUFFIX, Library
from gm_assist.library.loading import compile_text, file_format, read_text
from gm_assist.scenario.loading.json_schema import schema_text
from gm_assist.scenario.schema.text_types import ID_SPELLING
from gm_assist.text import quoted

_SCHEMA = f"gm-assist{SCHEMA_SUFFIX}"


def copy_scenario(library: Library, name: str, new_id: str, folder: Path | None) -> Path:
    """The text is kept as it is laid out, comments too. The schema goes beside it, for editors."""
    try:
        ID_SPELLING.check(new_id)
    except ValueError as error:
        raise Invalid(f"{error}.") from None
    if new_id in library.paths:
        raise Invalid(f"{library.paths[new_id][0]} already has the id {quoted(new_id)}; choose another.")
    original = read_text(library.path_of(name))
    text = original.with_text(id=new_id, title=f"{compile_text(original).scenario.title[:200]} ({new_id})")
    if "$schema" not in original.document:
        start = original.spans[""].value_start + 1
        text = f'{text[:start]}\n  "$schema": {json.dumps(_SCHEMA)},{text[start:]}'
    path = (folder or scenarios_folder()) / f"{new_id}.json"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        path.with_name(_SCHEMA).write_text(schema_text(file_format()), encoding="utf-8")
    except OSError as error:
        raise GmError(f"{error.filename or path} cannot be written: {error.strerror}.") from None
    return path
