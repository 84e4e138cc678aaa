"""Plays the worked games in examples/. Two kinds of comment carry what is expected:

#= players.Ann.vp 3     after the last command, this path of the view holds this JSON value
#! guess Ann outcast    this command is refused, with a message, and changes nothing
"""

import io
import json
import re

import pytest

from gm_assist.script import ScriptSession, run_json
from tests.paths import TESTS
from tests.scripted_game import shipped

EXAMPLES = sorted((TESTS / "examples").glob("*.gm"))


def reply_to(console, command):
    out = io.StringIO()
    run_json(console, [command], "-", out, io.StringIO())
    reply = json.loads(out.getvalue())
    if reply["view"]:
        del reply["view"]["clock"]
    return reply


def check(view, expectation, where):
    path, wanted = expectation.split(maxsplit=1)
    got, wanted = view, json.loads(wanted)
    for key in path.split("."):
        assert isinstance(got, dict) and key in got, f"{where}: the view has no {key}"
        got = got[key]
    if path.endswith(".hand") and isinstance(got, list) and isinstance(wanted, list):
        got, wanted = sorted(got), sorted(wanted)
    assert json.dumps(got) == json.dumps(wanted), where  # as JSON, so that 1 is not true


def play(name, text):
    console, view = ScriptSession(shipped()), None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        where = f"{name}:{number}: {line}"
        if line.startswith("#="):
            check(view, line[2:], where)
        elif line.startswith("#!"):
            reply = reply_to(console, line[2:])
            assert not reply["ok"] and reply["error"], f"{where}: should be refused, with a message"
            assert reply["view"] == view, where
        elif line and not line.startswith("#"):
            reply = reply_to(console, line)
            assert reply["ok"], f"{where}: {reply['error']}"
            view = reply["view"]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_a_worked_game_plays_as_written(example):
    play(example.name, example.read_text(encoding="utf-8"))


def test_every_scenario_has_a_worked_game():
    text = "\n".join(example.read_text(encoding="utf-8") for example in EXAMPLES)
    assert set(shipped().books) - set(re.findall(r"^new (\S+)", text, re.MULTILINE)) == set()


@pytest.mark.parametrize("line", ["#= turn 1", "#= over 0", "#= players.Zed null", "#! host Ann", "host Zed"])
def test_an_example_that_is_wrong_fails_at_its_line(line):
    with pytest.raises(AssertionError, match="wrong:2"):
        play("wrong", f"new masquerade Ann Bob Cy\n{line}")
