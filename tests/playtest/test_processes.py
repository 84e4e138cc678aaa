"""The pool of workers ends cleanly however it is stopped, with forked workers and with spawned ones."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from gm_assist.cli.playtesting import ending_workers
from gm_assist.errors import GmError, ScenarioError
from gm_assist.playtest.processes import WorkerDiedError, WorkerPool
from gm_assist.playtest.tally import PlaytestTally
from tests.playtest.planted import RAFFLE
from tests.playtest.workers import half_an_answer, make_worker, report_and_wait, wait_until

pytestmark = pytest.mark.slow

both_ways = pytest.mark.parametrize("spawned", [False, True], ids=["usual", "spawned"])
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


@pytest.fixture(autouse=True)
def no_worker_is_left():
    yield
    assert not multiprocessing.active_children()


def pool_of(carry_out, spawned, jobs=2):
    return WorkerPool(partial(make_worker, carry_out), jobs, beside_threads=spawned)


@both_ways
def test_results_come_in_the_order_of_their_tasks(spawned):
    assert [*pool_of(abs, spawned).results(range(0, -40, -1))] == [*range(40)]


@both_ways
@pytest.mark.parametrize("dying", [os._exit, half_an_answer])
def test_a_worker_that_dies_gives_an_error(dying, spawned):
    with pytest.raises(WorkerDiedError):
        next(pool_of(dying, spawned).results([1]))


@both_ways
def test_progress_is_seen_and_a_stop_does_not_wait_for_the_tasks(spawned):
    pool = pool_of(report_and_wait, spawned)
    assert [*pool.results([0.25, 0.5, 1], lambda: pool.tasks_done == 0.75)] == []


def test_an_error_in_making_a_worker_reaches_the_parent_with_its_words():
    with pytest.raises(GmError, match=r"a\.json: turns: wrong"):
        next(WorkerPool(refuse, 1).results([1]))


def refuse():
    raise ScenarioError("a.json", ["turns: wrong"])


def test_a_system_that_starts_no_more_processes_gives_an_error(monkeypatch):
    def start(process):
        raise BlockingIOError(11, "Resource temporarily unavailable")

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", start)
    with pytest.raises(GmError, match="cannot be started: Resource temporarily unavailable"):
        next(pool_of(abs, spawned=True).results([1]))


@posix_only
@both_ways
def test_a_signal_waits_until_the_worker_that_is_starting_has_started(spawned, monkeypatch):
    def start_under_fire(process):
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)  # as when another thread receives it
        start(process)
        started.append(process)

    start, started = multiprocessing.process.BaseProcess.start, []
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", start_under_fire)
    with pytest.raises(SystemExit), ending_workers(pool_of(abs, spawned, jobs=1).results([1])) as results:
        next(results)
    assert len(started) == 1


@pytest.mark.parametrize(("platform", "jobs"), [("win32", 61), ("linux", 256)])
def test_windows_gets_no_more_workers_than_it_allows(platform, jobs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        pool = pool_of(abs, spawned=True, jobs=256)
    assert pool.jobs == jobs


# The whole program, with workers that are spawned, as on macOS and Windows

_SPAWNING = (
    "from gm_assist.playtest import processes; processes.FORKS = False; "
    "from gm_assist.cli.main import main; main()"
)
PLAYING = ("simulate", RAFFLE, "--bot=random", "--games=99999999")
STUDYING = ("sweep", RAFFLE, "rigged=0,1", "--bot=random", "--games=99999999")
LEARNING = ("study", "masquerade", "--set=host_wins_early=yes")
each_job = pytest.mark.parametrize("words", [PLAYING, STUDYING, LEARNING], ids=["play", "sweep", "learn"])


@contextmanager
def at_work(*words):
    """The program, from the first moment at which it has a worker; and a function that lists its workers."""

    def workers():
        found = []
        for child in psutil.Process(program.pid).children():
            with suppress(psutil.Error):
                found += [child] if "--multiprocessing-fork" in child.cmdline() else []
        return found

    command = [sys.executable, "-c", _SPAWNING, *words, "--jobs=2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as program:
        try:
            wait_until(workers)
            yield program, workers
        finally:
            with suppress(ProcessLookupError):
                os.killpg(program.pid, signal.SIGKILL)


def ending_of(program):
    """Its status and output. The workers hold its pipes too, so this also waits until they are all gone."""
    out, err = program.communicate(timeout=60)
    return program.returncode, out, err


@posix_only
@each_job
def test_ctrl_c_while_the_workers_start_gives_the_results_so_far(words):
    with at_work(*words) as (program, _):
        time.sleep(0.05)  # a worker's Python is up by now, and is importing
        os.killpg(program.pid, signal.SIGINT)
        status, out, err = ending_of(program)
    assert (status, err, json.loads(out)["interrupted"]) == (0, "", True)


@posix_only
@pytest.mark.parametrize("words", [STUDYING, LEARNING], ids=["sweep", "learn"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_program(words, name):
    with at_work(*words) as (program, workers):
        wait_until(lambda: sum(one.num_threads() > 1 for one in workers()) == 2)
        program.send_signal(getattr(signal, name))
        status, _, err = ending_of(program)
    assert (status, err) == (143, "") if name == "SIGTERM" else "Traceback" not in err


@posix_only
def test_a_worker_that_is_killed_as_it_starts_ends_the_program_with_the_cause():
    with at_work("simulate", "malifaux-encounter") as (program, workers):
        workers()[0].kill()
        status, _, err = ending_of(program)
    assert (status, err) == (1, f"gm-assist: {WorkerDiedError()}\n")


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def kill_a_worker():
    multiprocessing.active_children()[0].kill()


@pytest.mark.parametrize(
    ("mishap", "error"), [(ctrl_c, ""), (kill_a_worker, f"gm-assist: {WorkerDiedError()}\n")]
)
def test_the_games_so_far_are_reported_and_written(mishap, error, gm, monkeypatch, tmp_path):
    def merge_the_first_batch(tally, batch):
        monkeypatch.setattr(PlaytestTally, "merge", merge)
        merge(tally, batch)
        mishap()

    merge = PlaytestTally.merge
    monkeypatch.setattr(PlaytestTally, "merge", merge_the_first_batch)
    status, out, err = gm(*PLAYING, "--jobs=2", "--json", "--csv=games.csv")
    assert (status, err, json.loads(out)["interrupted"]) == (bool(error), error, True)
    assert json.loads(out)["games"] == len((tmp_path / "games.csv").read_text().splitlines()) - 1 > 0
