"""The package's own scenarios are not validated again at each start. Everything else is."""

import json
import subprocess
import sys

import pytest

from tests.scripted_game import ScriptedGame, shipped

SCRIPT = "new masquerade Ann Bob Cy\nhost Ann\n"
FIRST_FRAME = """
import asyncio
from gm_assist.journal.saves import open_saved, saved_path
from gm_assist.catalog.catalog import Library
from gm_assist.tui.app import GmApp

async def show():
    async with GmApp(Library.standard(), open_saved(saved_path(None))).run_test() as pilot:
        await pilot.pause()

asyncio.run(show())
"""


def imports_pydantic(*words):
    command = [sys.executable, "-X", "importtime", *words]
    return (
        " pydantic"
        in subprocess.run(command, input=SCRIPT, capture_output=True, text=True, check=True).stderr
    )


@pytest.mark.parametrize("command", ["run", "list", "--version"])
def test_a_command_on_shipped_scenarios_does_without_pydantic(command):
    assert not imports_pydantic("-m", "gm_assist", command)


def test_so_does_the_first_frame_of_a_resumed_game(home):
    (home / "games").mkdir(parents=True)
    ScriptedGame(*SCRIPT.splitlines(), journal=home / "games" / "game.jsonl").console.close()
    assert not imports_pydantic("-c", FIRST_FRAME)


def test_a_users_file_is_still_validated(home, gm):
    (home / "scenarios").mkdir(parents=True)
    document = shipped().find("masquerade").document | {"id": "mine", "titel": "x"}
    (home / "scenarios" / "mine.json").write_text(json.dumps(document))
    assert '"titel" is an unknown key' in gm("list").out
    assert imports_pydantic("-m", "gm_assist", "list")
