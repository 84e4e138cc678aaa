"""Stores the weights that the tactician has learned of a scenario, and finds them again by its rules."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gm_assist.bots.models import open_first
from gm_assist.bots.tactics.eyes import eyes_for
from gm_assist.bots.tactics.fingerprint import rules_fingerprint
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.files import write_whole
from gm_assist.folders import home, shipped_folder

RUNS = 4
"""Each learns apart from the others, so that results can show how much is owed to the luck of learning."""
_METHOD = 4
"""Raise it with any change to the cues or to the learning, and teach the shipped files again."""
_KEY_LENGTH = 16
_LARGEST_WEIGHT = 1e15
"""Far above any that is learned, and low enough that no sum of weights overflows."""


class Lesson(NamedTuple):
    """What is to be learned of a scenario."""

    model: str
    options: Mapping[str, str]
    """Those of the file's own that are not at their defaults."""


def lesson_for(book: Rulebook, model: str, options: Mapping[str, str]) -> Lesson:
    own = ((name, word) for name, word in sorted(options.items()) if name in book.scenario.options)
    changed = ((name, word) for name, word in own if word != book.options[name].default)
    return Lesson(model, {name: word for name, word in changed if not _makes_cards_real(book, name, word)})


@lru_cache(maxsize=64)
def _makes_cards_real(book: Rulebook, name: str, word: str) -> bool:
    """Who holds the cards changes nothing that is to be learned."""
    with suppress(Invalid):
        things = open_first(book, book.scenario.players.max, {name: word}, "odds").state.things
        return any(holds(things, {}) for holds in book.registry.real_secrets)
    return False


def file_name(book: Rulebook, lesson: Lesson) -> str:
    """Return the name under which a lesson's weights are kept. It ends in a hash of all that decides play."""
    role = eyes_for(book).role  # if the file names no role, it is the first hidden field that could be one
    content = json.dumps([_METHOD, rules_fingerprint(book), role and role.name, lesson.options])
    return f"{book.scenario.id}-{lesson.model}-{sha256(content.encode()).hexdigest()[:_KEY_LENGTH]}.json.gz"


def shipped_lessons() -> Path:
    return shipped_folder() / "tactics"


def read_weights(path: Path) -> list[Weights] | None:
    """Read the weights of every run from a file. Return None if it is missing or damaged in any way."""
    with suppress(OSError, EOFError, ValueError, RecursionError, zlib.error):
        runs = json.loads(gzip.decompress(path.read_bytes()))
        if isinstance(runs, list) and len(runs) == RUNS and all(_holds_weights(run, 3) for run in runs):
            return runs
    return None


def _holds_weights(value: object, depth: int) -> bool:
    """Tell whether a value is so many objects deep, and has nothing at the bottom but finite numbers."""
    if depth:
        return isinstance(value, dict) and all(_holds_weights(one, depth - 1) for one in value.values())
    return isinstance(value, int | float) and abs(value) < _LARGEST_WEIGHT


def _kept_weights(pattern: str) -> Iterator[list[Weights]]:
    """Yield the weights of each sound file whose name fits, the shipped ones first."""
    for folder in (shipped_lessons(), home() / "tactics"):
        with suppress(OSError):
            yield from filter(None, map(read_weights, sorted(folder.glob(pattern))))


def recall(book: Rulebook, lesson: Lesson) -> list[Weights] | None:
    """Return the weights for these rules, even if they were learned under another id, or else None."""
    return next(_kept_weights(f"*{file_name(book, lesson).removeprefix(book.scenario.id)}"), None)


def nearest(book: Rulebook, lesson: Lesson) -> list[Weights]:
    """Return weights to play by meanwhile: those of another version of the scenario, or else empty ones."""
    pattern = f"{book.scenario.id}-{lesson.model}-{'?' * _KEY_LENGTH}.json.gz"
    return next(_kept_weights(pattern), [{}] * RUNS)


def keep(book: Rulebook, lesson: Lesson, runs: list[Weights], folder: Path | None = None) -> None:
    """Save a lesson's weights. If that fails, the lesson is only learned again another time."""
    path = (folder or home() / "tactics") / file_name(book, lesson)
    with suppress(OSError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, gzip.compress(json.dumps(runs, separators=(",", ":")).encode(), mtime=0))
