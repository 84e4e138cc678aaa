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

from gm_assist.autoplay.models import open_for_bots
from gm_assist.bots.learned.features import features_of
from gm_assist.bots.learned.fingerprint import rules_fingerprint
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.files import write_whole
from gm_assist.folders import home, shipped_folder

RUNS = 4
"""How many separate runs of learning are kept, so that results can show how much is owed to
learning's luck.
"""
_METHOD = 4
"""The version of the cues and of the learning.

Raise it when either changes, and teach the shipped files again.
"""
_KEY_LENGTH = 16
_LARGEST_WEIGHT = 1e15
"""The largest weight that a file may hold: far above any that is learned, and too low for a sum
to overflow.
"""


class TrainingSetup(NamedTuple):
    """The way of playing a scenario that one set of weights is learned for: its model and its options."""

    model: str
    options: Mapping[str, str]
    """The scenario's own options that are not at their defaults, by name."""


def training_setup(book: Rulebook, model: str, options: Mapping[str, str]) -> TrainingSetup:
    """Return the setup whose weights suit a game, leaving out the options that make no
    difference to learning.
    """
    declared = ((name, word) for name, word in sorted(options.items()) if name in book.scenario.options)
    changed = ((name, word) for name, word in declared if word != book.options[name].default)
    return TrainingSetup(
        model, {name: word for name, word in changed if not _makes_cards_real(book, name, word)}
    )


@lru_cache(maxsize=64)
def _makes_cards_real(book: Rulebook, name: str, word: str) -> bool:
    """Say whether an option's value gives the players real cards, which changes nothing that is
    to be learned.
    """
    with suppress(InvalidInput):
        things = open_for_bots(book, book.scenario.players.max, {name: word}, "odds").state.things
        return any(holds(things, {}) for holds in book.registry.real_secrets)
    return False


def weights_file_name(book: Rulebook, training: TrainingSetup) -> str:
    """Return the name under which a setup's weights are kept. It ends in a hash of all that decides play."""
    role = features_of(book).role  # if the file names no role, it is the first hidden field that could be one
    content = json.dumps([_METHOD, rules_fingerprint(book), role and role.name, training.options])
    return f"{book.scenario.id}-{training.model}-{sha256(content.encode()).hexdigest()[:_KEY_LENGTH]}.json.gz"


def shipped_weights_folder() -> Path:
    return shipped_folder() / "tactics"


def read_weights(path: Path) -> list[Weights] | None:
    """Read the weights of every run from a file. Return None if it is missing or damaged in any way."""
    with suppress(OSError, EOFError, ValueError, RecursionError, zlib.error):
        runs = json.loads(gzip.decompress(path.read_bytes()))
        if isinstance(runs, list) and len(runs) == RUNS and all(_holds_weights(run, 3) for run in runs):
            return runs
    return None


def _holds_weights(value: object, depth: int) -> bool:
    """Say whether a value is so many objects deep, and has nothing at the bottom but finite numbers."""
    if depth:
        return isinstance(value, dict) and all(_holds_weights(inner, depth - 1) for inner in value.values())
    return isinstance(value, int | float) and abs(value) < _LARGEST_WEIGHT


def _stored_weights(pattern: str) -> Iterator[list[Weights]]:
    """Yield the weights of each sound file whose name fits, the shipped ones first."""
    for folder in (shipped_weights_folder(), home() / "tactics"):
        with suppress(OSError):
            yield from filter(None, map(read_weights, sorted(folder.glob(pattern))))


def load_weights(book: Rulebook, training: TrainingSetup) -> list[Weights] | None:
    """Return the weights for these rules, even if they were learned under another id, or else None."""
    return next(_stored_weights(f"*{weights_file_name(book, training).removeprefix(book.scenario.id)}"), None)


def stand_in_weights(book: Rulebook, training: TrainingSetup) -> list[Weights]:
    """Return weights to play by meanwhile: those of another version of the scenario, or else empty ones."""
    pattern = f"{book.scenario.id}-{training.model}-{'?' * _KEY_LENGTH}.json.gz"
    return next(_stored_weights(pattern), [{}] * RUNS)


def save_weights(
    book: Rulebook, training: TrainingSetup, runs: list[Weights], folder: Path | None = None
) -> None:
    """Save the weights for a setup. If that fails, they are just learned again another time."""
    path = (folder or home() / "tactics") / weights_file_name(book, training)
    with suppress(OSError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, gzip.compress(json.dumps(runs, separators=(",", ":")).encode(), mtime=0))
