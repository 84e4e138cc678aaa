"""From a file's bytes to a rulebook, or to every problem with its line."""

import hashlib
import json
import stat
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

from gm_assist.encodings import READ_AS_WINDOWS
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import ScenarioError
from gm_assist.folders import shipped_folder
from gm_assist.library.trials import try_out
from gm_assist.mechanics.installed import MECHANICS
from gm_assist.scenario.limits import LARGEST_FILE, MOST_PROBLEMS
from gm_assist.scenario.loading.json_text import ScenarioText
from gm_assist.scenario.loading.validation import validate
from gm_assist.scenario.paths import WHOLE_FILE, child_path, pinpointed
from gm_assist.scenario.problems import Problems, TooManyProblems

CHECKED = "checked.sha256"


def compile_scenario(document: Any, source: str, *, proven: bool = False) -> Rulebook:
    """A `proven` scenario is one of ours or has been played, and is not refused for what would still run."""
    scenario, faults, doubtful = validate(document)
    problems, book = Problems(), None
    problems.broken_names.update(step for place in doubtful for step in place[-2:] if isinstance(step, str))
    problems.broken_names.update(["opp"] * any(place[:1] == ("players",) for place in doubtful))
    problems.broken_paths += [reduce(child_path, place, "") for place in doubtful]
    with suppress(TooManyProblems):
        book = Rulebook(document, scenario, MECHANICS, problems) if scenario else None
        if book and not proven:
            try_out(book, problems, playable=not (problems.found or doubtful))
    found = problems.found + ([] if proven else problems.cautions)
    if book is None or faults or found:
        faults += pinpointed(found[:MOST_PROBLEMS], document)
        if len(faults) >= MOST_PROBLEMS:
            faults[MOST_PROBLEMS:] = [f"{WHOLE_FILE}: there may be more; mend these {MOST_PROBLEMS} first"]
        raise ScenarioError(source, faults)
    return book


def read_text(path: Path) -> ScenarioText:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ScenarioError(str(path), ["it is not an ordinary file; name a scenario's JSON file"])
        with path.open("rb") as file:
            return ScenarioText(file.read(LARGEST_FILE + 1), str(path))
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "no file can have that name"
        raise ScenarioError(str(path), [f"it cannot be read: {reason}"]) from None


def load_scenario(path: Path) -> Rulebook:
    return compile_text(read_text(path))


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def checked_document(path: Path) -> Any:
    """A file of the package, if it is just as the tests checked it. Any other gives None."""
    with suppress(OSError):
        if path.parent == shipped_folder() and path.stat().st_size <= LARGEST_FILE:
            data = path.read_bytes()
            if fingerprint(data) in (path.parent / CHECKED).read_text(encoding="utf-8"):
                return json.loads(data)
    return None


def proven_book(document: Any) -> Rulebook:
    """Most saves hold a scenario that is already loaded, so each is compiled once."""
    return _proven(json.dumps(document))


@lru_cache(maxsize=16)
def _proven(document: str) -> Rulebook:
    return compile_scenario(json.loads(document), "the saved scenario", proven=True)


def compile_text(text: ScenarioText) -> Rulebook:
    try:
        book = compile_scenario(text.document, text.source)
    except ScenarioError as error:
        encoding = [f"{WHOLE_FILE}: {READ_AS_WINDOWS}"] if text.as_windows else []
        raise text.error([*encoding, *error.problems]) from None
    if text.twins:
        raise text.error([])
    if text.as_windows:
        book.notices.append(f"{text.source}: {READ_AS_WINDOWS}.")
    return book
