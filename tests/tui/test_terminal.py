"""The real program in a real pseudo-terminal."""

import os
import select
import signal
import struct
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.slow

pty, fcntl, termios = (pytest.importorskip(name) for name in ("pty", "fcntl", "termios"))


class Terminal:
    def __init__(self, *arguments, **environment):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        command = [sys.executable, "-m", "gm_assist", *arguments]
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24", **environment}
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
        os.close(slave)

    def read_until(self, words=None):
        """What is printed from now until these words, or else until the program ends."""
        printed, deadline = b"", time.monotonic() + 60
        while not (words and words in printed):
            assert time.monotonic() < deadline, printed[-500:]
            if select.select([self.master], [], [], 0.2)[0]:
                try:
                    chunk = os.read(self.master, 65536)
                except OSError:
                    chunk = b""
                if not chunk:
                    assert words is None, printed[-500:]
                    break
                printed += chunk
        return printed

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)


@pytest.fixture
def at_a_secret(tmp_path):
    # The delay is in seconds. Textual's timer never fires after one of 0.
    shots = {"TEXTUAL_SCREENSHOT": "1", "TEXTUAL_SCREENSHOT_LOCATION": str(tmp_path)}
    terminal = Terminal("deal", "masquerade", "Ann", "Bob", "Cy", **shots)
    terminal.read_until(b"Who is the Host?")
    os.write(terminal.master, b"1 ")  # one burst: the second key is for a page that does not exist yet
    terminal.read_until(b"You are the")
    yield terminal
    terminal.close()
    assert not list(tmp_path.rglob("*.svg"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_secret_on_the_terminal(at_a_secret, name):
    at_a_secret.process.send_signal(getattr(signal, name))
    _, wipe, afterwards = at_a_secret.read_until().rpartition(b"\x1b[2J")
    assert wipe
    assert b"\x1b[?1049l" in afterwards  # back to the ordinary screen
    assert b"You are the" not in afterwards
    assert at_a_secret.process.wait(30) == 0


def test_ctrl_c_hides_a_secret_and_does_not_quit(at_a_secret):
    os.write(at_a_secret.master, b"\x03")
    at_a_secret.read_until(b"Hidden.")
    assert at_a_secret.process.poll() is None


def test_the_environment_can_neither_take_a_screenshot_nor_end_the_program(at_a_secret):
    time.sleep(2)
    os.write(at_a_secret.master, b"\x03")
    at_a_secret.read_until(b"Hidden.")


def test_closing_the_terminal_ends_the_program_so_that_its_save_is_free(at_a_secret):
    os.close(at_a_secret.master)
    at_a_secret.master = os.open(os.devnull, os.O_RDONLY)
    at_a_secret.process.send_signal(signal.SIGHUP)
    assert at_a_secret.process.wait(30) in (0, 1)
