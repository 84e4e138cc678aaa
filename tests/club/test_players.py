"""The club's names: completing them, and merging two spellings."""

import os

import pytest

from gm_assist.club.players import (
    ClubRoster,
    MergedPlayerNames,
    completion,
    merge_names,
    merges_path,
    read_merges,
    unmerge_name,
)
from gm_assist.club.standings import Standings
from gm_assist.errors import GmError
from tests.club.saves import battle, read_index, saved


def names():
    return ClubRoster(read_index(), read_merges()).names()


def merge(spelling, name):
    return merge_names(read_index(), spelling, name)


@pytest.fixture
def three_bobs():
    for bob in ("Robert", "Bobby", "Bob"):
        saved(f"new malifaux-encounter Ann {bob}")


def test_capitals_make_no_new_player_and_the_last_spelling_is_used():
    saved("new malifaux-encounter ann Bob")
    saved("new malifaux-encounter Cy Ann")
    assert names() == ["Cy", "Ann", "Bob"]


@pytest.mark.parametrize(
    ("typed", "taken", "name"),
    [
        ("a", [], "Anna"),
        ("ann", [], "Ann"),
        ("a", ["ANNA"], "Ann"),
        ("zoe", [], "Zoë"),
        ("x", [], None),
        ("", [], None),
    ],
)
def test_a_name_is_completed(typed, taken, name):
    assert completion(typed, ["Anna", "Ann", "Zoë"], taken) == name


def test_merges_chain_and_each_can_be_taken_back(three_bobs):
    assert merge("bobby", "bob") == "Bobby now counts as Bob."
    merge("Bob", "Robert")
    assert names() == ["Ann", "Robert"]
    unmerge_name("Bob")
    assert names() == ["Ann", "Bob", "Robert"]


@pytest.mark.parametrize(
    ("spelling", "name", "words"),
    [
        ("Bob", "Bobby", "already count as one player"),
        ("Bobby", "Robert", "Unmerge Bobby first"),
        ("Ann", "Robert", "are two people"),
        ("Robrt", "Bob", 'did you mean "Robert"'),
    ],
)
def test_a_merge_that_makes_no_sense_is_refused(three_bobs, spelling, name, words):
    merge("Bobby", "Bob")
    with pytest.raises(GmError, match=words):
        merge(spelling, name)
    assert read_merges().pairs == {"Bobby": "Bob"}


def test_merged_names_that_meet_later_keep_their_own_results(three_bobs):
    merge("Bobby", "Bob")
    battle({"Bob": 3, "Bobby": 1, "Ann": 0})
    players = Standings(read_index(), read_merges()).players
    assert (players["Bob"].games, players["Bobby"].losses) == (1, 1)


def test_merges_outlast_the_index_and_the_saves(three_bobs, home):
    merge("Bobby", "Bob")
    for path in (home / "saves.index", *(home / "games").iterdir()):
        path.unlink()
    saved("new malifaux-encounter Ann Bobby")
    assert names() == ["Ann", "Bob"]


@pytest.mark.parametrize("text", ['{"Bobby": "Bob"', '["Bob"]', '{"Bobby": 1}'])
def test_a_file_of_merges_that_cannot_be_read_is_not_written_over(three_bobs, text):
    merges_path().write_text(text)
    with pytest.raises(GmError, match=r"merged-names\.json"):
        merge("Robert", "Bob")
    assert merges_path().read_text() == text


def test_a_full_disk_loses_no_merge(three_bobs, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    merge("Bobby", "Bob")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GmError, match="No space left"):
        merge("Robert", "Bob")
    assert read_merges().pairs == {"Bobby": "Bob"}


def test_a_circle_typed_into_the_file_is_one_player():
    merges = MergedPlayerNames({"Bob": "Rob", "Rob": "Bob"})
    assert merges.name_for("Bob") == merges.name_for("Rob") == "Bob"
