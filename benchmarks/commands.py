"""Measures the time to play and save a command, and to reopen a game.

The baselines are appending the same lines to a file, and parsing their JSON. Run it with `python
benchmarks/commands.py`.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.folders import shipped_folder
from gm_assist.journal.restoring import read_journal
from gm_assist.script import ScriptSession

ROUNDS = 7
OPENING = ["new masquerade Ann Bob Cy Dee Eve seed=1", "next activation"]
COMMANDS = ["done", "guess {guest} miss", "set Bob markers=2", "done", "undo"] * 200


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - start


def play(session: ScriptSession, lines: list[str]) -> None:
    for line in lines:
        session.run(line)


def append_and_sync(path: Path, lines: list[bytes]) -> None:
    with path.open("ab", buffering=0) as file:
        for line in lines:
            file.write(line)
            os.fsync(file.fileno())


def parse_only(path: Path) -> None:
    for line in path.read_bytes().splitlines():
        json.loads(line)


def one_round(library: ScenarioCatalog, folder: Path) -> tuple[float, float, float, float]:
    """Return the seconds to play and save the commands, to only append them, to reopen and to only parse."""
    path = folder / "game.jsonl"
    session = ScriptSession(library, path)
    play(session, OPENING)
    view = session.view()
    assert view is not None
    guest = next(view.name(seat) for seat in view.seats if not view.value(seat, "revealed"))
    saving = seconds(play, session, [line.format(guest=guest) for line in COMMANDS])
    session.close()
    written = path.read_bytes().splitlines(keepends=True)[-len(COMMANDS) :]
    bare = seconds(append_and_sync, folder / "bare", written)
    return saving, bare, seconds(read_journal, path), seconds(parse_only, path)


def main() -> None:
    library, rounds = ScenarioCatalog(shipped_folder()), []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append(one_round(library, Path(folder)))
    saving, bare, opening, parsing = (
        1e6 * statistics.median(column) / len(COMMANDS) for column in zip(*rounds, strict=True)
    )
    print(f"play and save: {saving:.0f} µs a command, {saving / bare:.1f}× a bare append and sync")
    print(f"reopen: {opening:.0f} µs a command, {opening / parsing:.1f}× parsing the same JSON")


if __name__ == "__main__":
    main()
