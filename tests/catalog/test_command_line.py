"""A command that the program prints can be pasted into the shell of the system that it runs on."""

import subprocess
import sys

import pytest

from gm_assist.playtest.plan import ExperimentUserChoices
from gm_assist.text import command_line

FOR_CMD = {
    "odds.kill=10..30:5": "odds.kill=10..30:5",
    r"C:\Users\Zoë\house.json": r"C:\Users\Zoë\house.json",
    r"C:\My games\Bob's.json": r'''"C:\My games\Bob's.json"''',
    "R&D(2)^<x>|y": '"R&D(2)^<x>|y"',
    "odds.kill=0.5%": '"odds.kill=0.5%"',
    "rigged=1,2": '"rigged=1,2"',
    "C:\\My games\\": '"C:\\My games\\\\"',
    '6" & more': '"6"" & more"',
    "%TEMP% $HOME": '^%"TEMP"^%" $HOME"',
    "": '""',
}


@pytest.mark.parametrize(("word", "quoted"), FOR_CMD.items())
def test_on_windows_it_is_quoted_for_cmd(word, quoted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command_line("run", word)
    assert line == f"gm-assist run {quoted}"


def test_this_systems_shell_gives_every_word_back():
    program = f'"{sys.executable}" -c "import sys; print(ascii(sys.argv[1:]))"'
    line = command_line(*FOR_CMD).replace("gm-assist", program, 1)
    assert subprocess.check_output(line, shell=True, text=True).strip() == ascii([*FOR_CMD])


def test_the_command_that_repeats_a_study_is_quoted_for_windows(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = ExperimentUserChoices(r"D:\my games\a.json", folders=(r"D:\kits",)).command()
    assert line == r'gm-assist study "D:\my games\a.json" --scenarios D:\kits'
