"""Links that lead nowhere, folders and pipes among the user's files crash no command, and hang none."""

import json
import os
import signal
import sys
from itertools import product
from pathlib import Path

import pytest

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.tui.app import GmAssistApp
from tests.authoring.files import write
from tests.scripted_game import ScriptedGame
from tests.tui.driver import using

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")

ODD = {
    "loop": (lambda path: path.symlink_to(path.name), "a link that leads back to itself"),
    "dangling": (lambda path: path.symlink_to("gone"), "a link to gone, which is not there"),
    "folder": (Path.mkdir, "not an ordinary file, but a folder"),
    "pipe": (lambda path: os.mkfifo(path), "not an ordinary file, but a pipe"),
    "locked": (Path.touch, "Permission denied"),
}
"""How to make each kind of entry, and what is said of it."""


@pytest.fixture(autouse=True)
def cluttered(home, monkeypatch):
    """Each of the user's folders has every kind of odd entry, beside something sound."""
    write(home / "scenarios", use="kills")
    write(home / "scenarios", "variant", {"id": "variant"}, extend="mine")
    for folder, suffix in (("scenarios", ".json"), ("scenarios/kits", ".json"), ("games", ".jsonl")):
        (home / folder).mkdir(exist_ok=True)
        for name, (make, _) in ODD.items():
            make(home / folder / f"{name}{suffix}")
    ScriptedGame("new masquerade Ann Bob Cy", journal=home / "games" / "game.jsonl").console.close()
    really_open = Path.open

    def open_unless_locked(path, *args, **more):  # chmod does not stop an administrator
        if path.stem == "locked":
            raise PermissionError(13, "Permission denied")
        return really_open(path, *args, **more)

    monkeypatch.setattr(Path, "open", open_unless_locked)
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it is waiting on a pipe"))
    signal.alarm(120)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, before)


@pytest.mark.parametrize(
    "command",
    [
        "show variant",
        "print mine",
        "check variant --no-play",
        "copy variant house --short",
        "copy masquerade house",
        "simulate variant --games=1 --jobs=1 --bot=random",
        "report",
        "standings --games",
        "players",
    ],
)
def test_a_command_on_something_sound_works(gm, command):
    result = gm(*command.split())
    assert result.status == 0, result.err


def test_the_lists_name_each_odd_entry_with_its_cause_and_go_on(gm, home):
    for command, sound in (
        (["list"], "variant: Mine"),
        (["kits"], "votes\n"),
        (["check", str(home / "scenarios"), "--no-play"], "(variant) "),
    ):
        out = gm(*command).out
        assert sound in out
        for name, (_, cause) in ODD.items():
            assert any(f"{name}.json: " in line and cause in line for line in out.splitlines()), (
                command,
                name,
            )


@pytest.mark.slow
@pytest.mark.parametrize("name", ODD)
def test_naming_an_odd_entry_is_refused_with_its_cause(gm, home, tmp_path, name):
    users = [write(tmp_path, "extends", extend=name), write(tmp_path, "uses", use=name)]
    for command in (
        ["show", name],
        ["kits", name],
        ["copy", name, "new"],
        *(["show", str(one)] for one in users),
    ):
        assert ODD[name][1] in gm(*command).err, command
    for command, folder in product(("report", "resume"), (Path(), home / "games")):
        result = gm(command, str(folder / f"{name}.jsonl"))
        assert result.status == 1
        assert f"{name}.jsonl" in result.err


async def test_the_home_screen_resumes_the_sound_game():
    async with using(GmAssistApp(ScenarioCatalog.standard())) as user:
        await user.press("enter")
        assert user.app.journal.path.name == "game.jsonl"


@pytest.mark.parametrize("kind", ["loop", "dangling", "pipe"])
def test_a_whole_folder_can_be_odd(gm, tmp_path, monkeypatch, kind):
    monkeypatch.setenv("GM_ASSIST_HOME", str(tmp_path))
    for name in ("scenarios", "games"):
        ODD[kind][0](tmp_path / name)
    assert "scenarios: the folder cannot be read" in gm("list").out
    assert gm("show", "masquerade").status == gm("kits").status == 0
    assert "scenarios cannot be made" in gm("copy", "masquerade", "house", "--short").err
    assert "games cannot be listed" in gm("report").err


def test_a_link_to_a_sound_file_is_not_a_second_scenario_with_its_id(gm, home):
    (home / "scenarios" / "alias.json").symlink_to("mine.json")
    assert json.loads(gm("show", "mine", "--whole").out)["id"] == "mine"
