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
from pathlib import Path

from gm_assist.folders import shipped_folder
from gm_assist.library.library import Library
from gm_assist.script import ScriptSession

ROUNDS, KEYS = int(sys.argv[1]) if sys.argv[1:] else 9, 24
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
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "GM_ASSIST_HOME": str(home)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        start = time.perf_counter()
        self._process = subprocess.Popen(
            [sys.executable, *arguments], stdin=slave, stdout=slave, stderr=slave, env=environment
        )
        os.close(slave)
        self._read(first_words)
        self.started = time.perf_counter() - start

    def press(self, key: bytes, words: bytes) -> float:
        """From a quiet screen, until the words have been drawn."""
        while select.select([self._master], [], [], 0.06)[0]:
            os.read(self._master, 65536)
        start = time.perf_counter()
        os.write(self._master, key)
        self._read(words)
        return time.perf_counter() - start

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


def save_game(path: Path, commands: int) -> int:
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
                    "done",
                    f"set {one} within3={number % 3}",
                    "done",
                ][number % 5]
            )
    for line in lines:
        console.run(line)
    console.close()
    return len(console.game.done)


def one_round(folder: Path, saves: dict[int, Path]) -> dict[str, float]:
    bare = Terminal(["-c", BARE], folder, b"Ready")
    found = {"bare start": bare.started}
    found["bare key"] = statistics.median(bare.press(b"x", b"Count%d." % (n + 1)) for n in range(KEYS))
    found["bare memory"] = bare.close()
    home = Terminal(["-m", "gm_assist"], folder, b"New game")
    found["start"] = home.started
    home.press(b"n", b"The Masquerade")
    home.close()
    for commands, save in saves.items():
        game = Terminal(
            ["-m", "gm_assist", "resume", shutil.copy(save, folder / "game.jsonl")], folder, b"Record a kill"
        )
        found[f"resume {commands}"] = game.started
        if commands <= 2000:
            found[f"key {commands}"] = statistics.median(
                game.press(b"\r", b"activates one") for _ in range(KEYS)
            )
        found[f"memory {commands}"] = game.close()
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        saves = {commands: folder / f"{commands}.jsonl" for commands in (200, 2000, 5000, 10_000)}
        for commands, path in saves.items():
            assert save_game(path, commands) == commands
        rounds = [one_round(folder, saves) for _ in range(ROUNDS + 1)][1:]  # the first fills the caches

    def show(what: str, ours: str, baseline: str, unit: str = "ms") -> None:
        own, other = (
            statistics.median(one[key] for one in rounds) * (1000 if unit == "ms" else 1)
            for key in (ours, baseline)
        )
        ratio = statistics.median(one[ours] / one[baseline] for one in rounds)
        print(f"{what}: {own:.1f} {unit}, {ratio:.2f}× {baseline} ({other:.1f} {unit})")

    show("start, with four scenarios loaded", "start", "bare start")
    show("key to screen, after 200 commands", "key 200", "bare key")
    show("key to screen, after 2,000", "key 2000", "key 200")
    show("peak memory, after 200 commands", "memory 200", "bare memory", "MB")
    show("peak memory, after 5,000", "memory 5000", "bare memory", "MB")
    show("resuming 5,000 commands", "resume 5000", "start")
    show("resuming 10,000", "resume 10000", "resume 5000")


if __name__ == "__main__":
    main()
