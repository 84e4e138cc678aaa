"""The cost of a saved command and of reopening a game, each beside the least that the job could cost.

Run with `python benchmarks/commands.py`.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gm_assist.catalog.catalog import Library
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


def play(console: ScriptSession, lines: list[str]) -> None:
    for line in lines:
        console.run(line)


def append_and_sync(path: Path, lines: list[bytes]) -> None:
    with path.open("ab", buffering=0) as file:
        for line in lines:
            file.write(line)
            os.fsync(file.fileno())


def parse_only(path: Path) -> None:
    for line in path.read_bytes().splitlines():
        json.loads(line)


def one_round(library: Library, folder: Path) -> tuple[float, float, float, float]:
    path = folder / "game.jsonl"
    console = ScriptSession(library, path)
    play(console, OPENING)
    view = console.view()
    assert view is not None
    guest = next(view.name(seat) for seat in view.seats if not view.value(seat, "revealed"))
    saving = seconds(play, console, [line.format(guest=guest) for line in COMMANDS])
    console.close()
    written = path.read_bytes().splitlines(keepends=True)[-len(COMMANDS) :]
    bare = seconds(append_and_sync, folder / "bare", written)
    return saving, bare, seconds(read_journal, path), seconds(parse_only, path)


def main() -> None:
    library, rounds = Library(shipped_folder()), []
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
