"""Telling that a save is open, and deleting one that is not."""

import shutil

import pytest

from gm_assist.errors import SaveInUseError
from gm_assist.journal import disk
from gm_assist.journal.journal import GameJournal
from gm_assist.journal.saves import delete_save, not_in_play, saved_games
from tests.club.saves import saved

NEW = "new masquerade Ann Bob Cy"


def test_no_version_of_an_open_game_is_on_offer():
    other, path = saved(NEW), saved(NEW)
    shutil.copy(path, path.with_name("copy.jsonl"))
    with GameJournal.open(path):
        assert [save.path for save in not_in_play(saved_games())] == [other]
    assert len(list(not_in_play(saved_games()))) == 3


def test_an_open_save_is_never_deleted():
    path = saved(NEW)
    with GameJournal.open(path), pytest.raises(SaveInUseError):
        delete_save(path)
    assert path.exists()
    delete_save(path)
    assert not path.exists()


def test_a_lock_that_is_held_for_an_instant_does_not_stop_a_game_from_opening(monkeypatch):
    path = saved(NEW)
    holder = GameJournal.open(path)
    monkeypatch.setattr(disk.time, "sleep", lambda seconds: holder.close())
    with GameJournal.open(path):
        assert disk.is_open(path)
