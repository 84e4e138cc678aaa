"""Spreads tasks over processes, with only a few results ever in hand."""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import redirect_stderr
from multiprocessing.pool import AsyncResult
from typing import Any, TypeVar

from gm_assist.errors import GmError

Task = TypeVar("Task")
Result = TypeVar("Result")

_worker: list[Callable[[Any], Any]] = []


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_processes(
    make_worker: Callable[[], Callable[[Task], Result]], tasks: Iterable[Task], jobs: int, *, apart: bool
) -> Generator[Result, None, None]:
    """In the order of the tasks. Closing it stops the work. `apart` is for a caller with threads."""
    forks = sys.platform == "linux" and not apart  # a fork starts at once, but is not safe beside threads
    context = multiprocessing.get_context("fork" if forks else "spawn")
    with redirect_stderr(sys.__stderr__):  # a screen's stand-in for it has no file to hand on
        pool = context.Pool(jobs, _start, (make_worker,))
    try:
        pending: deque[AsyncResult[Result]] = deque()
        for task in tasks:
            pending.append(pool.apply_async(_work, (task,)))
            if len(pending) > 4 * jobs:
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())
    finally:
        pool.terminate()


def _result(job: "AsyncResult[Result]") -> Result:
    for _ in range(3600):  # short waits let Ctrl+C through on Windows
        job.wait(0.5)
        if job.ready():
            return job.get()
    raise GmError("A process that was playing games has stopped answering.")


def _start(make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which has the results
    _worker[:] = [make_worker()]


def _work(task: object) -> Any:
    return _worker[0](task)
