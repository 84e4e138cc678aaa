"""Saves that another program copies, renames, replaces or deletes: no acknowledged command is lost."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import SaveInUseError
from gm_assist.journal import disk
from gm_assist.journal.journal import GameJournal, recover
from gm_assist.journal.restoring import read_journal
from gm_assist.journal.saves import saved_games, saved_path, summarise
from gm_assist.tui.home.screen import describe_save
from tests.paths import TESTS
from tests.scripted_game import ScriptedGame

fcntl = pytest.importorskip("fcntl", reason="Windows lets nobody move or replace an open file")

NEW = "new masquerade Ann Bob Cy seed=1"
FORMAT_1 = TESTS / "formats"


@pytest.fixture
def path(home):
    (home / "games").mkdir(parents=True)
    return home / "games" / "game.jsonl"


def notes_in(path):
    reading = read_journal(path)
    assert not reading.rest
    return [
        line.text[6:] for line in View(reading.game, TABLE).log.recent(None) if line.text.startswith("Note: ")
    ]


def played(path, *notes, new=True):
    ScriptedGame(*[NEW][:new], *(f"note {note}" for note in notes), journal=path).console.close()
    return path


def replace_with(path, data):
    path.with_name("incoming").write_bytes(data)
    path.with_name("incoming").replace(path)


def zero_in_place(path, old):
    with path.open("r+b") as file:
        file.seek(-100, os.SEEK_END)
        file.write(bytes(100))
    os.utime(path, ns=(1, 1))


TOUCHES = {
    "older version in place": lambda path, old: path.write_bytes(old),
    "longer version in place": lambda path, old: path.write_bytes(path.read_bytes() + b"more\n"),
    "emptied": lambda path, old: path.write_bytes(b""),
    "same size": zero_in_place,
    "replaced": replace_with,
    "deleted": lambda path, old: path.unlink(),
    "moved to the bin": lambda path, old: path.rename(path.parent.parent / path.name),
    "renamed as a backup": lambda path, old: path.rename(path.with_suffix(".old")),
    "folder deleted": lambda path, old: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("then", [["note c", "note d"], []], ids=["goes on", "quits"])
@pytest.mark.parametrize("touch", TOUCHES.values(), ids=TOUCHES)
def test_the_whole_game_goes_into_a_new_file_and_the_other_programs_work_is_left(path, touch, then):
    table = ScriptedGame(NEW, "note a", journal=path)
    old = path.read_bytes()
    table.do("note b")
    touch(path, old)
    theirs = path.read_bytes() if path.exists() else None
    table.do(*then).console.close()
    [notice] = table.console.take_notices()
    assert "game-continued.jsonl" in notice
    assert notes_in(path.with_name("game-continued.jsonl")) == list("abcd"[: 2 + len(then)])
    assert (path.read_bytes() if path.exists() else None) == theirs
    assert saved_path(None).name == "game-continued.jsonl"


def test_a_change_in_the_middle_of_a_sync_loses_nothing(path, monkeypatch):
    table = ScriptedGame(NEW, journal=path)
    old, sync = path.read_bytes(), os.fsync

    def overwritten(file):
        monkeypatch.setattr(os, "fsync", sync)
        path.write_bytes(old)

    monkeypatch.setattr(os, "fsync", overwritten)
    table.do("note a")
    assert notes_in(table.console.journal.path) == ["a"]
    table.console.close()


def test_a_backup_that_only_changes_the_date_disturbs_nothing(path):
    table = ScriptedGame(NEW, journal=path)
    os.utime(path, (1, 1))
    table.do("note a").console.close()
    assert (table.console.take_notices(), list(path.parent.iterdir())) == ([], [path])


@pytest.mark.parametrize(
    "make",
    [Path.rename, lambda path, other: other.hardlink_to(path), lambda path, other: other.symlink_to(path)],
)
def test_an_open_save_is_locked_under_any_name(path, make):
    table, other = ScriptedGame(NEW, journal=path), path.with_name("friday.jsonl")
    make(path, other)
    with pytest.raises(SaveInUseError):
        GameJournal.open(other)
    table.do("note a").console.close()
    assert notes_in(other) == ["a"]


@pytest.mark.parametrize("lost", [1, 30, 1000])
def test_whenever_bytes_are_dropped_the_original_is_kept_and_the_user_told_how_many(path, lost):
    data = played(path, *range(10)).read_bytes()
    path.write_bytes(spoiled := data[:-lost] + bytes(lost))
    with GameJournal.open(path) as journal:
        notice = journal.take_notice()
    assert f"{len(data) - len(path.read_bytes()):,} bytes" in notice
    assert f"after {len(notes_in(path))} commands" in notice
    assert "game-original.bak" in notice
    assert path.with_name("game-original.bak").read_bytes() == spoiled


def conflicted_copy(path):
    return Path(shutil.copyfile(path, path.with_name(f"{path.stem} (conflicted copy).jsonl")))


def test_a_newer_file_that_holds_less_is_not_the_last_game_and_is_shown_as_a_version(path, gm):
    copy = conflicted_copy(played(path, "a"))
    played(path, "b", "c", new=False)
    os.utime(copy, (4e9, 4e9))
    assert saved_path(None) == path
    latest, older = (describe_save(summarise(save)) for save in saved_games())
    assert "the latest of 2 versions" in latest
    assert "an older version of this game, 2 steps behind" in older
    assert "The latest is game.jsonl" in gm("run", "--journal", str(copy)).err
    assert "conflicted copy" in gm("report").err


def test_a_fresh_copy_of_an_old_game_is_not_the_last_game(path):
    old = played(path.with_name("old.jsonl"), "a", "b", "c")
    played(path, "a")
    os.utime(conflicted_copy(old), (4e9, 4e9))
    assert [(save.path.stem, save.relation) for save in saved_games()] == [
        ("game", None),
        ("old", "the latest of 2 versions of this game"),
        ("old (conflicted copy)", "a copy of this game"),
    ]


def test_of_two_versions_that_went_different_ways_the_one_last_played_comes_first(path):
    copy = conflicted_copy(played(path, "a"))
    played(path, "b", "c", new=False)
    played(copy, "x", new=False)
    first, second = saved_games()
    assert (first.path, second.path) == (copy, path)
    assert "a different way" in second.relation


def test_saves_that_hold_no_times_are_told_apart_by_how_far_they_go(path):
    lines = (FORMAT_1 / "masquerade-1.jsonl").read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines))
    os.utime(path, (1, 1))
    path.with_name("copy.jsonl").write_bytes(b"".join(lines[:-3]))
    assert saved_path(None) == path


def test_a_recovered_game_comes_before_its_damaged_original(path):
    lines = played(path, *"abcd").read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], b"?\n", *lines[3:]]))
    assert recover(path) == saved_path(None)


def test_on_macos_a_sync_reaches_past_the_drives_cache(path, monkeypatch):
    table, asked = ScriptedGame(NEW, journal=path), []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(disk, "fcntl", fcntl, raising=False)
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda file, request: asked.append(request))
        table.do("note a")
    table.console.close()
    assert asked == [51]


def test_on_windows_the_name_is_locked_so_that_reports_can_still_read_the_file(path, monkeypatch):
    monkeypatch.setattr(disk, "sys", type("Windows", (), {"platform": "win32"}))
    with GameJournal.open(played(path, "a")):
        assert path.with_name("game.jsonl.lock").exists()
        with pytest.raises(SaveInUseError):
            GameJournal.open(path)
    GameJournal.open(path).close()
