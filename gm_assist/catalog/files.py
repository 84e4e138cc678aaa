"""Reads scenario files from disk, and finds the scenarios and kits that their `extend` and `use` name."""

import errno
import json
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from gm_assist.errors import GmError, ScenarioError
from gm_assist.folders import kits_in, scenarios_folder, shipped_folder
from gm_assist.scenario.building.assembly import USE
from gm_assist.scenario.building.nodes import SourceFile, SourceLocation
from gm_assist.scenario.limits import LARGEST_FILE
from gm_assist.scenario.loading.json_text import ParsedJsonFile, without_comments
from gm_assist.text import listing, quoted, suggestion

SUFFIXES = (".json", ".jsonc")
SCHEMA_SUFFIX = ".schema.json"
SHIPPED = "shipped:"
"""The prefix in `extend` that means a shipped scenario, even if a user's file has the same name."""
_NO_PATHS = "; a path cannot be given, so put that file there and give only its name"


def real_path(path: Path) -> Path:
    """Follow a path's links as far as they lead. Unlike `Path.resolve`, this allows a link to itself."""
    return Path(os.path.realpath(path))


def without_duplicates(paths: Iterable[Path]) -> list[Path]:
    """Remove paths that lead to the same file or folder, preferring the real path to a link."""
    paths, chosen = list(paths), dict[Path, Path]()
    for path in sorted(paths, key=os.path.islink):
        chosen.setdefault(real_path(path), path)
    representatives = set(chosen.values())
    return [path for path in dict.fromkeys(paths) if path in representatives]


def scenario_files(folder: Path) -> list[Path]:
    """List the entries of a folder that are named like scenarios or kits, whether or not they can be read."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
    except OSError as error:
        raise GmError(f"{folder}: the folder cannot be read: {_reason(folder, error)}") from None
    return [path for path in paths if not path.name.startswith(".") and not path.name.endswith(SCHEMA_SUFFIX)]


def read_text(path: Path) -> ParsedJsonFile:
    """Read and parse a JSON file of the user's. A pipe is refused without being opened, since that could
    hang.
    """
    try:
        if not stat.S_ISREG(mode := path.stat().st_mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
            raise ScenarioError(str(path), [f"it is not an ordinary file, but {kind}; name a JSON file"])
        with path.open("rb") as file:
            return ParsedJsonFile(file.read(LARGEST_FILE + 1), str(path))
    except OSError as error:
        raise ScenarioError(str(path), [f"it cannot be read: {_reason(path, error)}"]) from None
    except ValueError:
        raise ScenarioError(str(path), ["it cannot be read: no file can have that name"]) from None


def _reason(path: Path, error: OSError) -> str:
    """Say why a file or a folder could not be opened, and mention it if the cause is a broken link."""
    if os.path.islink(path):  # noqa: PTH114 - pathlib's raises for a name that is too long
        if error.errno == errno.ELOOP:
            return "it is a link that leads back to itself; delete it"
        if error.errno == errno.ENOENT:
            return f"it is a link to {path.readlink()}, which is not there"
    return str(error.strerror)


def source_of(text: ParsedJsonFile) -> SourceFile:
    """Wrap a parsed JSON file as the `SourceFile` that a scenario is assembled from."""
    return SourceFile(text.source, text.document, text.line_of)


def read_source(path: Path) -> SourceFile:
    """Read a scenario or a kit, for another file to build on.

    A shipped file is known to be well formed, so Python's quicker parser reads it. Its line numbers are
    found only if a fault has to be reported.
    """
    if path.parent in (shipped_folder(), kits_in(shipped_folder())):
        with suppress(OSError, ValueError, RecursionError):
            document = json.loads(without_comments(path.read_text(encoding="utf-8")))
            with_lines = cache(lambda: read_text(path))
            return SourceFile(str(path), document, lambda place: with_lines().line_of(place))
    if (text := read_text(path)).duplicate_keys:
        raise text.error([])
    return source_of(text)


def find_source(key: str, name: str, at: SourceLocation) -> SourceFile:
    """Read the scenario that `extend` names, or the kit that `use` names.

    It is looked for in the asking file's own folder, then in the user's, and then in the package. A scenario
    is found by its file's name, or failing that by its id.
    """
    asking = Path(at.file.name)
    folder = asking.parent.parent if at.used_at else asking.parent
    try:
        path = _find_kit(name, folder) if key == USE else find_base(name, asking)
    except GmError as error:
        raise at.fault(str(error)) from None
    return read_source(path)


def find_base(name: str, asking: Path) -> Path:
    """Find the file that `"extend": name` means in the file `asking`, which need not exist yet."""
    folders, wanted = _folders_for(asking.parent), name.removeprefix(SHIPPED).strip()
    searched, itself = [shipped_folder()] if name.startswith(SHIPPED) else folders, real_path(asking)
    for path in _files_in(searched):
        if wanted in (path.stem, path.name) and real_path(path) != itself:
            return _within_its_folder(path, name)
    others = [path for path in without_duplicates(_files_in(searched)) if real_path(path) != itself]
    names = sorted({path.stem for path in others})
    if name.startswith(SHIPPED):
        raise GmError(f"no scenario called {quoted(wanted)} is shipped{suggestion(wanted, names)}")
    if len(owners := [path for path in others if stated_id(path) == name]) > 1:
        files = listing(map(str, sorted(owners)))
        raise GmError(f"{files} have the same id, {quoted(name)}; change one's id, or give a file's name")
    if owners:
        return _within_its_folder(owners[0], name)
    if name == stated_id(asking) or any(name in (file.stem, file.name) for file in _files_in(folders)):
        raise GmError(
            f"{quoted(name)} is this very file, and a file cannot extend itself; "
            'name the scenario that it changes, or take "extend" out'
        )
    if any(name == path.stem for path in _files_in([*map(kits_in, folders)])):
        raise GmError(f'{quoted(name)} is a kit, and not a scenario; name it in "use" instead')
    hint = _NO_PATHS if _is_a_path(name) else suggestion(name, names)
    raise GmError(f"{quoted(name)} is not shipped, and is no file in this folder or your own{hint}")


def is_shipped_id(name: str) -> bool:
    """Say whether a shipped scenario has this id. Each shipped file is named after its id."""
    return any(name == path.stem for path in scenario_files(shipped_folder()))


def _find_kit(name: str, own_folder: Path) -> Path:
    folders, known = _folders_for(own_folder), []
    for path in _files_in([*map(kits_in, folders)]):
        if name in (path.stem, path.name):
            return _within_its_folder(path, name)
        known.append(path.stem)
    if path_beside := next((file for file in _files_in(folders) if name in (file.stem, file.name)), None):
        advice = "" if is_shipped_id(name) else f"if {path_beside} is a kit, move it into kits/ beside it; "
        hint = f'; {advice}to build on a scenario, name it in "extend"'
    else:
        hint = _NO_PATHS if _is_a_path(name) else suggestion(name, dict.fromkeys(known))
    raise GmError(f"there is no kit {quoted(name)}{hint}")


def _folders_for(own_folder: Path) -> list[Path]:
    """List the folders that a file in `own_folder` can build on, in the order that they are searched."""
    return [own_folder, scenarios_folder(), shipped_folder()]


def _files_in(folders: list[Path]) -> Iterator[Path]:
    for folder in filter(os.path.isdir, folders):
        yield from scenario_files(folder)


def _is_a_path(name: str) -> bool:
    return "/" in name or "\\" in name


def _within_its_folder(path: Path, name: str) -> Path:
    """Return a path, but refuse a link out of its folder, by which a stranger's scenario could read
    any file.
    """
    if shipped_folder() not in path.parents and real_path(path).parent != real_path(path.parent):
        raise GmError(f"{quoted(name)} is a link that leads out of its folder; put the file itself there")
    return path


def stated_id(path: Path) -> str | None:
    """Return the id that a scenario file states, or None if it states none or cannot be read."""
    if path.parent == shipped_folder():
        return path.stem
    try:
        status = path.stat()
    except OSError:
        return None
    return _id_of_version(path, status.st_ino, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=1024)
def _id_of_version(path: Path, *version: int) -> str | None:
    """Read a file's id once for each version of the file, since every other file may ask for it."""
    try:
        document = read_text(path).document
    except GmError:
        return None
    found = document.get("id") if isinstance(document, dict) else None
    return found if isinstance(found, str) else None


def modification_times(paths: list[str]) -> list[int | None]:
    """Return each file's modification time, or None for a missing file, to detect when any of them
    is saved.
    """
    found: list[int | None] = []
    for path in map(Path, paths):
        try:
            found.append(path.stat().st_mtime_ns)
        except (OSError, ValueError):
            found.append(None)
    return found
