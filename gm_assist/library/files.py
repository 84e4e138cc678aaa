"""Reads a scenario's file, and finds the others that it may build on."""

import json
import os
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from gm_assist.errors import GmError, ScenarioError
from gm_assist.folders import kits_in, scenarios_folder, shipped_folder
from gm_assist.scenario.building.assembly import EXTEND, USE
from gm_assist.scenario.building.nodes import Origin, SourceFile
from gm_assist.scenario.limits import LARGEST_FILE
from gm_assist.scenario.loading.json_text import ScenarioText
from gm_assist.text import quoted, suggestion

SUFFIXES = (".json", ".jsonc")
SCHEMA_SUFFIX = ".schema.json"


def scenario_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    except OSError as error:
        raise GmError(f"{folder}: the folder cannot be read: {error.strerror}") from None
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(SCHEMA_SUFFIX)]


def read_text(path: Path) -> ScenarioText:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ScenarioError(str(path), ["it is not an ordinary file; name a scenario's JSON file"])
        with path.open("rb") as file:
            return ScenarioText(file.read(LARGEST_FILE + 1), str(path))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "no file can have that name"
        raise ScenarioError(str(path), [f"it cannot be read: {reason}"]) from None


def source_of(text: ScenarioText) -> SourceFile:
    return SourceFile(text.source, text.document, text.line_of)


def read_source(path: Path) -> SourceFile:
    """The package's own files are plain JSON, which is quicker to read. Their lines are found only for a
    fault.
    """
    if path.parent in (shipped_folder(), kits_in(shipped_folder())):
        with suppress(OSError, ValueError, RecursionError):
            text = cache(lambda: read_text(path))
            return SourceFile(str(path), json.loads(path.read_bytes()), lambda at: text().line_of(at))
    if (own := read_text(path)).twins:
        raise own.error([])
    return source_of(own)


def find_source(key: str, name: str, at: Origin) -> SourceFile:
    """Only among the files that lie in the asking file's own folder, in the user's, or in the package."""
    asking = Path(at.file.name)
    own = asking.parent.parent if at.used_at else asking.parent
    folders = [kits_in(one) if key == USE else one for one in (own, scenarios_folder(), shipped_folder())]
    known = []
    for folder in filter(os.path.isdir, folders):
        for path in scenario_files(folder):
            if key == EXTEND and path.resolve() == asking.resolve():
                continue
            if name not in (path.stem, path.name):
                known.append(path.stem)
            elif (
                path.is_symlink()
                and path.resolve().parent != folder.resolve()
                and shipped_folder() not in path.parents
            ):
                raise at.fault(
                    f"{quoted(name)} is a link that leads out of its folder; put the file itself there"
                )
            else:
                return read_source(path)
    hint = suggestion(name, dict.fromkeys(known))
    if key == USE:
        raise at.fault(f"there is no kit {quoted(name)}{hint}")
    raise at.fault(f"{quoted(name)} is not shipped, and is no file in this folder or your own{hint}")


def stamps(paths: list[str]) -> list[int | None]:
    """They change whenever one of the files is saved."""
    found: list[int | None] = []
    for path in map(Path, paths):
        try:
            found.append(path.stat().st_mtime_ns)
        except (OSError, ValueError):
            found.append(None)
    return found
