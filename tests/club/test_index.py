"""The index is a cache: it spares work, and nothing depends on it."""

import os
import subprocess
import sys

import pytest

from gm_assist.club import index
from gm_assist.club.index import index_in_steps
from gm_assist.journal import saves
from tests.club.saves import play_on, read_index, saved

NEW = "new masquerade Ann Bob Cy"


@pytest.fixture
def replayed(monkeypatch):
    paths, read = [], saves.read_journal
    monkeypatch.setattr(saves, "read_journal", lambda path: paths.append(path) or read(path))
    return paths


def test_only_a_save_that_has_changed_is_replayed(replayed):
    one, _ = saved(NEW), saved(NEW)
    first = read_index()
    replayed.clear()
    assert (read_index(), replayed) == (first, [])
    play_on(one, "rename Ann Anna")
    assert read_index()[0].players[0].name == "Anna"
    assert replayed == [one]


def test_a_save_replaced_by_one_of_the_same_size_and_date_is_noticed():
    path = saved(NEW)
    assert read_index()[0].players
    before, other = path.stat(), path.with_suffix(".new")
    other.write_bytes(path.read_bytes().replace(b"Ann", b"Amy"))
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    other.replace(path)
    assert read_index()[0].damaged


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"Ann", b"Amy")]
)
def test_a_spoiled_or_deleted_index_is_made_again(home, spoil):
    saved(NEW)
    entries, cache = read_index(), home / "saves.index"
    cache.write_bytes(spoil(cache.read_bytes()))
    assert read_index() == entries
    cache.unlink()
    assert read_index() == entries


def test_an_index_that_cannot_be_written_does_no_harm(home):
    path = saved(NEW)
    (home / "saves.index").mkdir()
    assert [entry.file for entry in read_index()] == [path.name]
    assert sorted(one.name for one in home.iterdir()) == ["games", "saves.index"]


def test_with_no_saves_nothing_is_written(home):
    assert read_index() == []
    assert not home.exists()


def test_a_reading_that_is_stopped_keeps_its_work(monkeypatch, replayed):
    oldest, _ = saved(NEW), saved(NEW)
    monkeypatch.setattr(index, "_STEP", 0)
    steps = index_in_steps()
    assert [next(steps).unread, next(steps).unread] == [2, 1]
    replayed.clear()
    assert (len(read_index()), replayed) == (2, [oldest])


def test_indexed_standings_do_without_the_engine():
    saved(NEW)
    read_index()
    command = [sys.executable, "-X", "importtime", "-m", "gm_assist", "standings"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "gm_assist.club.index" in imported
    assert "gm_assist.engine" not in imported
