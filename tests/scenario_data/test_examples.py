"""Plays the worked games in examples/, as `gm-assist test` does."""

import re

import pytest

from gm_assist.authoring.expectations import check_script
from gm_assist.script import ScriptSession
from tests.paths import TESTS
from tests.scripted_game import shipped

EXAMPLES = sorted((TESTS / "examples").glob("*.gm"))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_a_worked_game_plays_as_written(example):
    result = check_script(ScriptSession(shipped()), example.read_text(encoding="utf-8").splitlines())
    assert (result.failures, result.held > 0) == ([], True)


def test_every_scenario_has_a_worked_game():
    text = "\n".join(example.read_text(encoding="utf-8") for example in EXAMPLES)
    assert set(shipped().books) - set(re.findall(r"^new (\S+)", text, re.MULTILINE)) == set()
