"""Every file is written whole or not at all, and only `files.py` and the journal write any."""

import ast
import errno
import os
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from gm_assist.authoring import checking
from gm_assist.bots.learned import weights_cache
from gm_assist.cli.output import open_csv
from gm_assist.errors import GmError
from gm_assist.files import open_whole, write_whole
from gm_assist.folders import reports_folder
from gm_assist.reports.writing import save_report
from gm_assist.tui import themes
from tests.paths import CHECKOUT
from tests.scripted_game import ScriptedGame, shipped

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, permissions or limits")


@pytest.fixture(params=["while writing", "while syncing"])
def full_disk(request, monkeypatch):
    """A block in which no file can grow past `room` bytes; or in which the disk says so only at the sync."""

    def refuse(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    @contextmanager
    def at_the_sync(room=2):
        with monkeypatch.context() as patch:
            patch.setattr("gm_assist.files.sync_file", refuse)
            yield

    @contextmanager
    def at_a_write(room=2):
        resource = pytest.importorskip("resource")
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                yield
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return at_a_write if request.param == "while writing" else at_the_sync


def files_under(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }


@pytest.fixture
def club(gm, home):
    """A saved game, and an earlier version of each file that a command would replace."""
    (home / "games").mkdir(parents=True)
    for number, name in enumerate(("Ann", "Anne", "Annie")):
        ScriptedGame(
            f"new masquerade {name} Bob Cy", journal=home / "games" / f"{number}.jsonl"
        ).console.close()
    for command in ("players --merge Anne Ann", "deal --roles A,B --keep old", "copy masquerade old"):
        assert gm(*command.split()).status == 0
    for name in ("old.txt", "old.csv"):
        Path(name).write_text("What was here before.")


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "report --output old.txt",
        "report --output new.txt",
        "show masquerade --output old.txt",
        "print masquerade --output old.txt",
        "schema --output old.txt",
        "standings --csv old.csv",
        "simulate masquerade --games=2 --jobs=1 --bot=random --csv old.csv",
        "study masquerade --games=2 --jobs=1 --bot=random --html old.txt",
        "copy masquerade house",
        "copy masquerade house --short --to .",
        "create house",
        "deal --roles C,D --keep new",
        "deal --forget old",
        "players --merge Annie Ann",
    ],
)
def test_on_a_full_disk_a_command_changes_no_file_says_so_and_works_later(
    gm, club, tmp_path, full_disk, command
):
    before, answers = files_under(tmp_path), [""] * 9
    with full_disk(4096 if "study" in command else 2):  # the limit also counts a study's shared memory
        result = gm(*command.split(), lines=answers)
    assert result.status == 1
    assert any(os.strerror(cause) in result.err for cause in (errno.ENOSPC, errno.EFBIG)), result.err
    assert files_under(tmp_path) == before
    assert gm(*command.split(), lines=answers).status == 0
    assert files_under(tmp_path) != before


def test_nor_do_the_files_that_are_kept_in_passing(gm, club, home, full_disk):
    book, game = shipped().find("masquerade"), ScriptedGame("new masquerade Ann Bob Cy").game
    writers = [
        lambda: themes.remember_theme(themes.remembered_theme()),
        lambda: weights_cache.save_weights(book, weights_cache.TrainingSetup("odds", {}), [{}]),
        lambda: checking._save_script(Path("mine.json"), book, 1, ["Ann Bob Cy"]),
        lambda: gm("standings"),
    ]
    (home / "saves.index").write_text("An old index.")
    for write in writers:
        before = files_under(home)
        with full_disk():
            write()
        assert files_under(home) == before
        write()
        assert files_under(home) != before
    before = files_under(reports_folder())
    with full_disk(), pytest.raises(GmError, match="cannot be written"):
        save_report(game, "report", None)
    assert files_under(reports_folder()) == before


@pytest.mark.parametrize("trouble", [KeyboardInterrupt, BrokenPipeError])
def test_a_csv_is_left_as_it_was_by_other_trouble_and_is_not_blamed_for_it(tmp_path, trouble):
    (path := tmp_path / "rows.csv").write_text("old")
    with pytest.raises(trouble), open_csv(path) as file:
        file.write("new")
        raise trouble
    assert files_under(tmp_path) == {path: b"old"}


def test_a_csv_that_cannot_be_written_is_refused_before_any_work(tmp_path):
    with pytest.raises(GmError, match="cannot be written"), open_csv(tmp_path / "no" / "rows.csv"):
        pytest.fail("the block was entered")


@posix_only
def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    (path := tmp_path / "file").write_text("old")
    path.chmod(0o640)
    (link := tmp_path / "link").symlink_to(path)
    with open_whole(link) as file:
        file.write(b"new")
        assert path.read_text() == "old"
    assert (link.is_symlink(), path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (True, "new", 0o640)
    write_whole(secret := tmp_path / "secret", "", private=True)
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600


@posix_only
def test_a_link_to_itself_is_ordinary_disk_trouble(gm):
    Path("loop").symlink_to("loop")
    assert "loop cannot be written" in gm("schema", "--output", "loop").err


@posix_only
def test_standard_output_is_added_to_and_not_replaced(tmp_path):
    (log := tmp_path / "log").write_text("before ")
    program = "from gm_assist.files import *; write_whole(Path('/dev/stdout'), 'during '); print('after')"
    with log.open("a") as out:
        subprocess.run([sys.executable, "-c", program], stdout=out, check=True)
    assert log.read_text() == "before during after\n"


WRITERS = {
    "write_text",
    "write_bytes",
    "touch",
    "os.truncate",
    "ftruncate",
    "copyfile",
    "copytree",
    "copy2",
    "FileHandler",
}
WRITERS |= {
    "mkstemp",
    "NamedTemporaryFile",
    "savez",
    "savez_compressed",
    "savetxt",
    "tofile",
    "save_html",
    "save_svg",
}
WRITERS |= {"os.open", "os.write", "shutil.copy", "shutil.move", "np.save", "numpy.save"}
OPENERS = {"open", "fdopen", "open_file", "File", "FileIO", "GzipFile", "ZipFile"}


def writes_in(source):
    """The lines on which Python source writes a file by itself, or opens one in a mode that could."""

    def could_write(mode):
        if not isinstance(mode, ast.Constant):
            return isinstance(mode, ast.Name | ast.IfExp) and "mode" in ast.unparse(mode)
        return set(str(mode.value)) <= set("rwaxbt+") and not set(str(mode.value)).isdisjoint("wax+")

    lines = []
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = ast.unparse(call.func)
        last, arguments = name.rpartition(".")[2], [*call.args, *(one.value for one in call.keywords)]
        if {name, last} & WRITERS or (last in OPENERS and any(map(could_write, arguments))):
            lines.append(call.lineno)
    return lines


def test_only_the_journal_and_one_function_write_files():
    package = CHECKOUT / "gm_assist"
    writing = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if writes_in(path.read_text(encoding="utf-8"))
    }
    assert writing == {"files.py", "journal/disk.py"}, "use write_whole or open_whole"


@pytest.mark.parametrize(
    "line", ["path.write_text(text)", "path.open('w')", "open(path, mode='ab')", "gzip.open(path, mode)"]
)
def test_that_check_sees_a_write(line):
    assert writes_in(f"path.open('rb')\n{line}") == [2]
