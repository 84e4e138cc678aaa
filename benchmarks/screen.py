"""Start-up, key to screen, memory and resuming, in a pseudo-terminal, beside a bare one-widget Textual app.

Run with `python benchmarks/screen.py [ROUNDS]`, on Linux.
"""

import fcntl
import os
import pty
import select
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from itertools import cycle, islice
from pathlib import Path

from gm_assist.catalog.catalog import Library
from gm_assist.folders import shipped_folder
from gm_assist.script import ScriptSession

ROUNDS, KEYS = int(sys.argv[1]) if sys.argv[1:] else 9, 12
QUIET = 0.1
USUAL, LONG = 200, 2000
UP, DOWN, ESCAPE = b"\x1b[A", b"\x1b[B", b"\x1b[27u"
BARE = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    count = 0
    def compose(self):
        yield Static("Ready")
    def on_key(self):
        self.count += 1
        self.query_one(Static).update(f"Count{self.count}.")

Bare().run()
"""
NAMES = ["Ann", "Bob", "Cy", "Dee"]


class Terminal:
    def __init__(self, arguments: list[str], home: Path, first_words: bytes) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 36, 120, 0, 0))
        environment = {
            **os.environ,
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "GM_ASSIST_HOME": str(home),
        }
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        start = time.perf_counter()
        self._process = subprocess.Popen(
            [sys.executable, *arguments], stdin=slave, stdout=slave, stderr=slave, env=environment
        )
        os.close(slave)
        self._read(first_words)
        self.started = time.perf_counter() - start
        self._wait_for_quiet()
        time.sleep(0.5)
        self._wait_for_quiet()

    def press(self, key: bytes) -> float:
        """From a quiet screen, until the last that the key has drawn."""

        start = time.perf_counter()
        os.write(self._master, key)
        assert select.select([self._master], [], [], 30)[0], key
        return self._wait_for_quiet() - start

    def typical(self, *keys: bytes) -> float:
        return statistics.median(self.press(key) for key in islice(cycle(keys), KEYS))

    def _wait_for_quiet(self) -> float:
        """When the last output came."""
        last = 0.0
        while select.select([self._master], [], [], QUIET)[0]:
            os.read(self._master, 65536)
            last = time.perf_counter()
        return last

    def close(self) -> float:
        """Its peak memory, in MB."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        self._process.kill()
        self._process.wait()
        os.close(self._master)
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def _read(self, words: bytes) -> None:
        printed = b""
        while words not in printed:
            assert select.select([self._master], [], [], 30)[0], (words, printed[-2000:])
            printed += os.read(self._master, 65536)


def save_game(path: Path, commands: int) -> None:
    """Alliance & Betrayal, up to turn 5's activation. Each turn has a fifth of the commands."""
    console = ScriptSession(Library(shipped_folder()), path)
    lines = [f"new alliance-and-betrayal {' '.join(NAMES)} seed=1"]
    for _ in range(5):
        lines += ["next alliances", "ally Ann Bob", "ally Bob Ann", "ally Cy Dee", "next activation"]
        for number in range(commands // 5 - 5):
            one, other = NAMES[number % 2], NAMES[2 + number // 8 % 2]
            lines.append(
                [
                    f"kill {other}" + f" by {one}" * (number % 15 == 0),
                    "done",
                    f"vp {one} 1",
                    f"set {one} within3={number % 3}",
                    f"vp {other} 1",
                ][number % 5]
            )
    for line in lines:
        console.run(line)
    console.close()
    assert len(console.game.done) == commands
    print(f"{commands} commands make {len(console.game.state.ledger)} lines of ledger")


def play(game: Terminal) -> dict[str, float]:
    found = {"resume": game.started, "passing the go": game.typical(b"\r")}
    found["undo and redo"] = game.typical(b"u", b"U")
    found["moving in Now"] = game.typical(DOWN, UP)
    found["opening a form"] = game.press(b"k")
    game.press(ESCAPE)
    game.press(b":")
    found["typing"] = game.typical(*(bytes([letter]) for letter in b"note a lamp."))
    game.press(ESCAPE)
    found["opening the ledger"] = game.press(b"v")
    found["moving in the ledger"] = game.typical(UP)
    game.press(ESCAPE)
    found["opening the log"] = game.press(b"l")
    return found | {"memory": game.close()}


def one_round(folder: Path, saves: dict[int, Path]) -> dict[str, float]:
    bare = Terminal(["-c", BARE], folder, b"Ready")
    found = {"bare start": bare.started, "bare key": bare.typical(b"x"), "bare memory": bare.close()}
    home = Terminal(["-m", "gm_assist"], folder, b"New game")
    found["home"] = home.started
    home.close()
    for commands, save in saves.items():
        copy = shutil.copy(save, folder / "game.jsonl")
        game = Terminal(["-m", "gm_assist", "resume", copy], folder, b"Record a kill")
        found |= {f"{job} {commands}": figure for job, figure in play(game).items()}
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        saves = {commands: folder / f"{commands}.original" for commands in (USUAL, LONG)}
        for commands, path in saves.items():
            save_game(path, commands)
        rounds = [one_round(folder, saves) for _ in range(ROUNDS + 1)][1:]  # the first fills the caches

    def show(what: str, ours: str, baseline: str, unit: str = "ms") -> None:
        own, other = (
            statistics.median(one[key] for one in rounds) * (1000 if unit == "ms" else 1)
            for key in (ours, baseline)
        )
        ratio = statistics.median(one[ours] / one[baseline] for one in rounds)
        print(f"{what}: {own:.1f} {unit}, {ratio:.2f}× {baseline} ({other:.1f} {unit})")

    show("the home screen's first frame", "home", "bare start")
    for commands in saves:
        print(f"After {commands} commands")
        show("  the first frame", f"resume {commands}", "bare start")
        for job in ("passing the go", "undo and redo", "moving in Now", "typing", "moving in the ledger"):
            show(f"  {job}", f"{job} {commands}", "bare key")
        for job in ("opening a form", "opening the ledger", "opening the log"):
            show(f"  {job}", f"{job} {commands}", "bare key")
        show("  peak memory", f"memory {commands}", "bare memory", "MB")


if __name__ == "__main__":
    main()
