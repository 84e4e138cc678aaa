"""What is written reaches other programs whole, whatever their idea of an encoding."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.scripted_game import ScriptedGame


@pytest.fixture
def save(tmp_path):
    ScriptedGame("new masquerade 美咲 Bob Cy", journal=tmp_path / "save.jsonl").console.close()
    return tmp_path / "save.jsonl"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "text"),
    [(["run", "--journal"], "美咲"), (["report"], "美咲"), (["show", "alliance-and-betrayal"], "−")],
)
def test_a_pipe_gets_utf_8_whatever_the_locale(save, command, text):
    line = [sys.executable, "-m", "gm_assist", *command, *([] if "show" in command else [save])]
    done = subprocess.run(
        line, input=b"", capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert text in done.stdout.decode("utf-8")


@pytest.mark.parametrize("command", [["report", "save.jsonl"], ["schema"], ["show", "masquerade"]])
def test_output_writes_what_would_be_printed_and_never_over_a_save(gm, save, command):
    assert gm(*command, "--output", "out.txt") == (0, "", "")
    assert Path("out.txt").read_text(encoding="utf-8") == gm(*command).out
    data = save.read_bytes()
    assert "would be lost" in gm(*command, "--output", "save.jsonl").err
    assert save.read_bytes() == data
    assert "cannot be written" in gm(*command, "--output", "no/such/folder").err


def test_show_does_not_write_over_the_scenario_that_it_shows(gm):
    path = gm("copy", "masquerade", "ball").out.strip()
    assert "would be lost" in gm("show", "ball", "--output", path).err


def test_a_csv_has_the_mark_that_excel_needs(gm):
    gm("simulate", "masquerade", "--games", "2", "--csv", "rows.csv")
    assert Path("rows.csv").read_bytes().startswith(b"\xef\xbb\xbfgame,")
