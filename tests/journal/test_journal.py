"""The journal's guarantees: private, locked, synced, append-only, and honest about damage."""

import copy
import errno
import json
import os
import random
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.views.view import View
from gm_assist.errors import DamagedSaveError, SaveError
from gm_assist.journal.format import seal
from gm_assist.journal.journal import GameJournal, recover
from gm_assist.journal.saves import save_new, saved_games
from tests.random_games import everything_in
from tests.scripted_game import ScriptedGame, library_of, shipped

NEW = "new masquerade Ann Bob Cy Dee seed=1"
LINES = ["host Ann", "next", "deal Bob=arcanist Cy=guild Dee=outcast", "next activation", "note Zoë", "undo"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="POSIX file modes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


@pytest.fixture
def table(path):
    table = ScriptedGame(NEW, *LINES, journal=path)
    with closing(table.console):
        yield table


@pytest.fixture
def saved(table, path):
    """The lines of a closed journal."""
    table.console.close()
    return path.read_bytes().splitlines(keepends=True)


def after(count):
    return everything_in(ScriptedGame(NEW, *LINES[:count]).game)


def reopened(path):
    with GameJournal.open(path) as journal:
        return everything_in(journal.game)


def resealed(line, change):
    content = json.loads(line)
    del content["crc"]
    change(content)
    return seal(content)


def test_each_game_has_its_own_file_in_the_data_folder(home):
    with save_new(ScriptedGame(NEW).game) as one, save_new(ScriptedGame(NEW).game) as two:
        assert one.path != two.path
        assert {save.path for save in saved_games()} == {one.path, two.path}
        assert one.path.is_relative_to(home)


@posix_only
def test_only_the_owner_can_read_a_journal_or_its_recovered_copy():
    mask = os.umask(0)
    try:
        with save_new(ScriptedGame(NEW).game) as journal:
            files = [journal.path, recover(journal.path)]
    finally:
        os.umask(mask)
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600, 0o600]


def test_a_journal_is_locked_while_it_is_open_and_no_longer(table, path):
    with pytest.raises(SaveError, match="open in another"):
        GameJournal.open(path)
    table.do("note still mine").console.close()
    assert reopened(path) == everything_in(table.game)


def test_a_new_game_never_overwrites_a_saved_one(saved, path):
    with pytest.raises(SaveError, match="already holds"):
        GameJournal.create(path, ScriptedGame(NEW).game)
    assert reopened(path) == after(len(LINES))


def test_the_first_line_has_the_format_and_the_scenario_and_each_other_line_one_command(saved):
    header, *commands = map(json.loads, saved)
    assert header["format"] == 1
    assert header["scenario"] == shipped().find("masquerade").document
    assert len(commands) == len(LINES)


def test_a_save_goes_on_under_the_scenario_as_it_then_was(path):
    document = copy.deepcopy(shipped().find("masquerade").document) | {"turns": 2}
    ScriptedGame(NEW, library=library_of(document), journal=path).console.close()
    table = ScriptedGame("next final", journal=path)
    table.console.close()
    assert table.view()["turn"] == 2


def test_nothing_is_rewritten_and_undo_and_redo_are_lines_too(table, path):
    for line in ["redo", "undo", "undo", "note other", "rename Bob Rob"]:
        before = path.read_bytes()
        table.do(line)
        assert path.read_bytes().startswith(before)
        assert path.read_bytes().count(b"\n") == before.count(b"\n") + 1


def test_a_refused_command_writes_nothing(table, path):
    before = path.read_bytes()
    table.refused("kill Nemo")
    table.refused("host Bob")
    assert path.read_bytes() == before


@pytest.mark.parametrize("line", ["kill Dee", "undo", "redo"])
def test_a_command_is_synced_before_the_game_changes(table, path, monkeypatch, line):
    before, synced = everything_in(table.game), []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append((path.read_bytes(), everything_in(table.game))))
    table.do(line)
    assert synced == [(path.read_bytes(), before)]
    assert everything_in(table.game) != before


@pytest.mark.slow
def test_a_journal_cut_at_any_byte_opens_at_the_last_whole_command(saved, path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    rng = random.Random(0)
    for count, line in enumerate(saved[1:]):
        whole, expected = b"".join(saved[: count + 1]), after(count)
        cuts = range(len(line) - 1)
        for cut in (
            cuts
            if len(line) < 250 or os.environ.get("GM_ASSIST_KILLS")
            else [0, 1, cuts[-1], *rng.sample(cuts, 20)]
        ):
            path.write_bytes(whole + line[:cut])
            with GameJournal.open(path) as journal:
                assert everything_in(journal.game) == expected
                assert bool(journal.take_notice()) == (cut > 0)


@pytest.mark.parametrize(
    ("tail", "kept"),
    [(lambda line: line[:9], -1), (lambda line: bytes(len(line)), -1), (lambda line: line[:-1], 0)],
    ids=["torn", "zeros", "no newline"],
)
def test_play_goes_on_after_a_torn_last_line(saved, path, tail, kept):
    path.write_bytes(b"".join(saved[:-1]) + tail(saved[-1]))
    ScriptedGame("note on", journal=path).console.close()
    with GameJournal.open(path) as journal:
        assert journal.take_notice() is None
        expected = ScriptedGame(NEW, *LINES[: len(LINES) + kept], "note on").game
        assert everything_in(journal.game) == everything_in(expected)


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: b"garbage\n",
        lambda line: b"\xff\x00\xfe\n",
        lambda line: line.replace(b"guild", b"guilt"),
        lambda line: b"",
        lambda line: resealed(line, lambda content: content["moves"][0]["events"].append(["explode"])),
    ],
    ids=["garbage", "binary", "one letter", "line lost", "unknown event"],
)
def test_damage_further_up_offers_the_sound_part_and_keeps_the_original(saved, path, damage):
    data = b"".join([*saved[:3], damage(saved[3]), *saved[4:]])
    path.write_bytes(data)
    with pytest.raises(DamagedSaveError, match="line 4"):
        GameJournal.open(path)
    first, second = recover(path), recover(path)
    assert len({path, first, second}) == 3
    assert reopened(first) == after(2)
    assert path.read_bytes() == data


def test_damage_that_joins_the_last_two_lines_destroys_neither(saved, path):
    data = b"".join([*saved[:-2], saved[-2][:-1], b"?", saved[-1]])
    path.write_bytes(data)
    with GameJournal.open(path) as journal:
        assert journal.take_notice()
    assert data in [file.read_bytes() for file in path.parent.iterdir() if file.is_file()]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda header: resealed(header, lambda content: content.update(format=2)), "newer"),
        (lambda header: header[:500], "damaged"),
        (lambda header: header.replace(b"Ann", b"Amy"), "damaged"),
        (lambda header: b"Dear diary\n", "not a gm-assist"),
        (lambda header: b'{"format": 1}\n', "not a gm-assist"),
        (lambda header: b"[" * 100_000, "not a gm-assist"),
        (lambda header: b"", "not a gm-assist"),
    ],
    ids=["newer", "cut", "altered", "text", "other JSON", "deep JSON", "empty"],
)
def test_a_file_that_cannot_be_opened_is_explained_and_left_alone(saved, path, spoil, message):
    path.write_bytes(data := spoil(saved[0]))
    for _ in range(2):  # the second time shows that the lock was let go
        with pytest.raises(SaveError, match=message) as error:
            GameJournal.open(path)
    assert path.name in str(error.value)
    assert path.read_bytes() == data


def test_a_missing_journal_is_not_created_by_opening_it(path):
    with pytest.raises(SaveError, match="no saved game"):
        GameJournal.open(path)
    assert not list(path.parent.iterdir())


def fill_the_disk(patch, how):
    write = os.write

    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    def write_half(file, data):
        patch.setattr(os, "write", full)
        return write(file, data[: len(data) // 2])

    patch.setattr(os, "fsync" if how == "sync" else "write", write_half if "half" in how else full)
    if how == "half, not cut back":
        patch.setattr(os, "ftruncate", full)


@pytest.mark.parametrize("how", ["write", "half", "sync", "half, not cut back"])
@pytest.mark.parametrize("line", ["kill Dee", "undo", "redo"])
def test_a_command_that_cannot_be_saved_did_not_happen(table, path, how, line):
    data = path.read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        fill_the_disk(patch, how)
        with pytest.raises(SaveError, match="No space left"):
            table.do(line)
    assert everything_in(table.game) == after(len(LINES))
    assert path.read_bytes() == data or how == "half, not cut back"
    table.do("done").console.close()
    with GameJournal.open(path) as journal:
        assert journal.take_notice() is None
        assert everything_in(journal.game) == everything_in(ScriptedGame(NEW, *LINES, "done").game)


@pytest.mark.parametrize("how", ["write", "half", "sync"])
def test_a_game_that_cannot_be_saved_leaves_no_half_file(path, how):
    with pytest.MonkeyPatch.context() as patch:
        fill_the_disk(patch, how)
        with pytest.raises(SaveError, match="No space left"):
            GameJournal.create(path, ScriptedGame(NEW).game)
    assert not [file for file in path.parent.iterdir() if file.stat().st_size]
    GameJournal.create(path, ScriptedGame(NEW).game).close()
    assert reopened(path) == after(0)


def test_short_writes_still_save_whole_commands(table, path):
    write = os.write
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "write", lambda file, data: write(file, data[:7]))
        table.do("kill Dee").console.close()
    assert reopened(path) == everything_in(table.game)


def test_lines_about_looks_and_undos_survive_undo_and_resume(table, path):
    table.do("guess Bob outcast").game.look(2)
    table.do("undo", "undo").console.close()
    with GameJournal.open(path) as journal:
        log = View(journal.game, TABLE).as_json()["log"]
    assert [line for line in log if "Bob" in line and "look" in line]
    assert [line for line in log if "Undone" in line and "Guess Who" in line]
    assert not [line for line in log if "wrong" in line]


def test_opening_checks_no_command_again(saved, table, path):
    def forbid(header):
        header["scenario"]["actions"]["host"]["musts"] = {"Nobody may be Host.": "False"}
        header["scenario"]["actions"]["host"]["do"] = [{"say": "A corrected rule."}]

    path.write_bytes(b"".join([resealed(saved[0], forbid), *saved[1:]]))
    assert reopened(path) == everything_in(table.game)


@pytest.mark.slow
def test_killing_the_process_loses_no_acknowledged_command(path):
    rng, kept = random.Random(0), 0
    ScriptedGame(NEW, journal=path).console.close()
    command = [sys.executable, "-m", "gm_assist", "run", "-", "--json", "--journal", str(path)]
    for _ in range(int(os.environ.get("GM_ASSIST_KILLS", 5))):
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                process.stdin.write("".join(f"note {n}\n" for n in range(kept, kept + 200)).encode())
                process.stdin.flush()
                replies = [process.stdout.readline() for _ in range(rng.randint(1, 30))]
            finally:
                process.kill()  # it is somewhere in the commands that follow
            replies += [line for line in process.stdout if line.endswith(b"\n")]
        assert all(json.loads(reply)["ok"] for reply in replies)
        with GameJournal.open(path) as journal:
            notes = [line.text.split()[-1] for line in View(journal.game, TABLE).log.recent(None)[1:]]
        assert notes == [str(n) for n in range(len(notes))]
        assert len(notes) - kept in (len(replies), len(replies) + 1)
        kept = len(notes)
