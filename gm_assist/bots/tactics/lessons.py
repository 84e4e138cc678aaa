"""Keeps what the tactician has learned of a file, and has it learned where nothing is kept yet."""

import gzip
import json
import multiprocessing
import os
import signal
import sys
import zlib
from collections.abc import Generator, Mapping, MutableSequence
from contextlib import redirect_stderr, suppress
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from gm_assist.bots.models import open_first
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.files import write_whole
from gm_assist.folders import home, shipped_folder
from gm_assist.library.loading import compile_scenario

RUNS = 4
"""Each learns apart from the others, so that results can show how much is owed to the luck of learning."""
_METHOD = 3
"""Raise it with any change to the cues or to the learning, and teach the shipped files again."""
_progress: list[MutableSequence[float]] = []


class Lesson(NamedTuple):
    """What is to be learned of a scenario."""

    model: str
    options: Mapping[str, str]
    """Those of the file's own that are not at their defaults."""


class Progress(NamedTuple):
    """How far the learning has got."""

    share: float
    runs: list[Weights]
    """Empty until the end."""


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
    """What a designer measures has no part in play, so changing that costs no learning."""
    document: Any = book.document
    model = {key: part for key, part in document["playtest"].items() if key != "measures"}
    content = json.dumps([_METHOD, {**document, "playtest": model}, lesson.options]).encode()
    return f"{book.scenario.id}-{lesson.model}-{sha256(content).hexdigest()[:16]}.json.gz"


def shipped_lessons() -> Path:
    return shipped_folder() / "tactics"


def _read(path: Path) -> list[Weights] | None:
    """A file that is damaged counts as none, and is learned again."""
    with suppress(OSError, EOFError, ValueError, zlib.error):
        runs = json.loads(gzip.decompress(path.read_bytes()))
        if isinstance(runs, list) and len(runs) == RUNS and all(isinstance(run, dict) for run in runs):
            return runs
    return None


def recall(book: Rulebook, lesson: Lesson) -> list[Weights] | None:
    name = file_name(book, lesson)
    return _read(shipped_lessons() / name) or _read(home() / "tactics" / name)


def nearest(book: Rulebook, lesson: Lesson) -> list[Weights]:
    """To go on with meanwhile: what is known of another version of the scenario, or else nothing."""
    pattern = f"{book.scenario.id}-{lesson.model}-{'?' * 16}.json.gz"
    others = (
        path for folder in (shipped_lessons(), home() / "tactics") for path in sorted(folder.glob(pattern))
    )
    return next(filter(None, map(_read, others)), None) or [{}] * RUNS


def keep(book: Rulebook, lesson: Lesson, runs: list[Weights], folder: Path | None = None) -> None:
    """If it cannot be kept, it is only learned again another time."""
    path = (folder or home() / "tactics") / file_name(book, lesson)
    with suppress(OSError):
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, gzip.compress(json.dumps(runs, separators=(",", ":")).encode(), mtime=0))


def teach(
    book: Rulebook, lesson: Lesson, jobs: int, *, apart: bool = False
) -> Generator[Progress, None, None]:
    """Yields several times a second, and last with the weights. Closing it stops the work.

    `apart` is for a caller with threads, beside which a process cannot safely be forked.
    """
    context = multiprocessing.get_context("fork" if sys.platform == "linux" and not apart else "spawn")
    with redirect_stderr(sys.__stderr__):  # a screen's stand-in for it has no file to hand on
        done = context.RawArray("d", RUNS)
        pool = context.Pool(min(jobs, RUNS), _start, (done, apart))
    try:
        work = pool.starmap_async(_learn, [(book.document, lesson, run) for run in range(RUNS)], 1)
        while not work.ready():
            yield Progress(sum(done) / RUNS, [])
            work.wait(0.2)
        yield Progress(1, work.get())
    finally:
        pool.terminate()


def _start(done: MutableSequence[float], in_the_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the runs have the cores already
    if in_the_background and hasattr(os, "nice"):
        os.nice(10)
    _progress[:] = [done]


def _learn(document: object, lesson: Lesson, run: int) -> Weights:
    from gm_assist.bots.tactics.learning import learn  # NumPy is slow to import

    book = compile_scenario(document, "the scenario", trusted=True)
    return learn(book, lesson.model, lesson.options, run, partial(_progress[0].__setitem__, run))
