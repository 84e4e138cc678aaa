"""Stores the weights that the tactician has learned of a scenario, and finds them again by its rules.

Beside each file of weights is a label, which outlines the rules that they were learned for. The labels show
which known version of a scenario is nearest to one that has not been learned.
"""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from gm_assist.autoplay.models import open_for_bots
from gm_assist.bots.learned.features import features_of
from gm_assist.bots.learned.fingerprint import rules_fingerprint
from gm_assist.bots.learned.outline import PlaceIdentity, RulesOutline, carried_over, outline_of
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
_LEAST_LIKENESS = 0.5
"""The share of their rules that two files must have in common to count as versions of one scenario.

The shipped scenarios share at most 0.12 with one another, and a house rule usually keeps more than 0.9.
"""
_WEIGHTS, _LABEL = ".json.gz", ".label.gz"
_READING_ERRORS = (OSError, EOFError, ValueError, RecursionError, zlib.error)


class TrainingSetup(NamedTuple):
    """The way of playing a scenario that one set of weights is learned for: its model and its options."""

    model: str
    options: Mapping[str, str]
    """The scenario's own options that are not at their defaults, by name."""


class ScenarioVersion(NamedTuple):
    """Names a version of a scenario that the tactician has learned, for a report."""

    scenario: str
    options: Mapping[str, str]
    is_shipped: bool


class LearnedWeights(NamedTuple):
    """The weights from each run of learning, with where they came from."""

    runs: list[Weights]
    started_from: ScenarioVersion | None = None
    """The version of the scenario whose weights the learning started from, or None for a fresh start."""
    is_shipped: bool = False


class _Label(BaseModel, defer_build=True):
    """A label file's contents: the rules and setup that some weights were learned for, and their origin."""

    method: int
    scenario: str
    model: str
    options: dict[str, str]
    started_from: ScenarioVersion | None
    rules: list[str] = Field(min_length=1)
    places: dict[str, PlaceIdentity]

    @property
    def outline(self) -> RulesOutline:
        return RulesOutline(frozenset(self.rules), self.places)


def needs_learning(book: Rulebook, model: str) -> bool:
    """Say whether the tactician needs learned weights for a model of play, "odds" or "table".

    It needs none on a table with VP, where it works out its moves from the rules.
    """
    return not (model == "table" and book.has_vp)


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
    key = sha256(content.encode()).hexdigest()[:_KEY_LENGTH]
    return f"{book.scenario.id}-{training.model}-{key}{_WEIGHTS}"


def shipped_weights_folder() -> Path:
    return shipped_folder() / "tactics"


def read_weights(path: Path) -> list[Weights] | None:
    """Read the weights of every run from a file. Return None if it is missing or damaged in any way."""
    with suppress(*_READING_ERRORS):
        runs = json.loads(gzip.decompress(path.read_bytes()))
        if isinstance(runs, list) and len(runs) == RUNS and all(_holds_weights(run, 3) for run in runs):
            return runs
    return None


def _holds_weights(value: object, depth: int) -> bool:
    """Say whether a value is so many objects deep, and has nothing at the bottom but finite numbers."""
    if depth:
        return isinstance(value, dict) and all(_holds_weights(inner, depth - 1) for inner in value.values())
    return isinstance(value, int | float) and abs(value) < _LARGEST_WEIGHT


def label_path(weights_path: Path) -> Path:
    """Return the path of the label that goes with a file of weights."""
    return weights_path.with_name(weights_path.name.removesuffix(_WEIGHTS) + _LABEL)


def _read_label(weights_path: Path) -> _Label | None:
    """Read the label of a file of weights. Return None if it is missing, damaged or out of date."""
    with suppress(*_READING_ERRORS):
        label = _Label.model_validate_json(gzip.decompress(label_path(weights_path).read_bytes()))
        return label if label.method == _METHOD else None
    return None


def _stored_files(pattern: str) -> Iterator[tuple[Path, bool]]:
    """Yield (path, is shipped) for each file of weights that matches a glob pattern, shipped files first."""
    for folder, is_shipped in ((shipped_weights_folder(), True), (home() / "tactics", False)):
        with suppress(OSError):
            yield from ((path, is_shipped) for path in sorted(folder.glob(pattern)))


def find_weights(book: Rulebook, training: TrainingSetup) -> LearnedWeights | None:
    """Return the stored weights for exactly these rules and this setup, or None if there are none.

    The weights may have been learned under another scenario id.
    """
    ending = weights_file_name(book, training).removeprefix(book.scenario.id)
    for path, is_shipped in _stored_files(f"*{ending}"):
        if is_shipped and (runs := read_weights(path)):
            return LearnedWeights(runs, is_shipped=True)
        if (label := _read_label(path)) and (runs := read_weights(path)):
            return LearnedWeights(runs, label.started_from)
    return None


def load_weights(book: Rulebook, training: TrainingSetup) -> list[Weights] | None:
    """Return the stored weights for exactly these rules, one set for each run of learning, or else None."""
    return found.runs if (found := find_weights(book, training)) else None


def are_versions_of_one_scenario(one: Rulebook, other: Rulebook) -> bool:
    """Say whether two scenarios share enough rules for the weights of one to be useful in the other."""
    return outline_of(one).likeness(outline_of(other)) >= _LEAST_LIKENESS


def nearest_weights(
    book: Rulebook, training: TrainingSetup, *, only_shipped: bool = False
) -> LearnedWeights | None:
    """Return the weights of the most similar version that is known, renumbered for this one, or else None.

    Among versions whose rules are equally near, a shipped one comes first, because every computer has it.
    Then comes the one that differs in the fewest options.
    """
    outline, candidates = outline_of(book), []
    for path, is_shipped in _stored_files(f"*{_WEIGHTS}"):
        label = _read_label(path) if is_shipped or not only_shipped else None
        if label and label.model == training.model:
            likeness = outline.likeness(label.outline)
            other_options = {name for name, _ in label.options.items() ^ training.options.items()}
            if likeness >= _LEAST_LIKENESS:
                candidates.append(((-likeness, not is_shipped, len(other_options)), path, is_shipped, label))
    for _, path, is_shipped, label in sorted(candidates, key=lambda candidate: candidate[0]):
        if runs := read_weights(path):
            version = ScenarioVersion(label.scenario, label.options, is_shipped)
            return LearnedWeights(carried_over(runs, label.outline, outline), version)
    return None


def save_weights(
    book: Rulebook,
    training: TrainingSetup,
    runs: list[Weights],
    folder: Path | None = None,
    started_from: ScenarioVersion | None = None,
) -> None:
    """Save the weights for a setup. If that fails, they are just learned again another time."""
    path = (folder or home() / "tactics") / weights_file_name(book, training)
    with suppress(OSError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, gzip.compress(json.dumps(runs, separators=(",", ":")).encode(), mtime=0))
        save_label(book, training, path, started_from)


def save_label(
    book: Rulebook, training: TrainingSetup, weights_path: Path, started_from: ScenarioVersion | None = None
) -> None:
    """Write the label for a file of weights."""
    outline = outline_of(book)
    label = _Label(
        method=_METHOD,
        scenario=book.scenario.id,
        model=training.model,
        options=dict(training.options),
        started_from=started_from,
        rules=sorted(outline.rules),
        places=outline.places,
    )
    write_whole(label_path(weights_path), gzip.compress(label.model_dump_json().encode(), mtime=0))
