"""A pool of worker processes, which plays the games of experiments and trains the bots.

It adds to `ProcessPoolExecutor` what a program at a terminal needs. The work can be stopped at once, Ctrl+C
reaches the parent alone, a worker that dies gives an error that says so, and no worker outlives its parent.
"""

import ctypes
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, MutableSequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, redirect_stderr
from itertools import islice
from multiprocessing import connection
from typing import Any, Generic, TypeVar

from gm_assist.errors import GmError

Task = TypeVar("Task")
Result = TypeVar("Result")

FORKS = sys.platform == "linux"
"""Whether workers are forked, which is quick. Elsewhere, and beside threads, each starts a new Python."""
_MOST_ON_WINDOWS = 61
"""The most workers that a pool has on Windows, which cannot wait for more processes at once."""
_TASKS_AHEAD = 4
"""How many tasks are handed out for each worker, so that none is idle and few results are held."""
_SECONDS_BETWEEN_CHECKS = 0.1


class WorkerDiedError(GmError):
    """The error that a worker process ended before its work was done."""

    def __init__(self) -> None:
        super().__init__(
            "A process that was playing games ended unexpectedly. It was killed, or the computer ran out of "
            "memory. Try again; on the command line, a smaller --jobs needs less memory."
        )


def all_cores() -> int:
    """Return how many processor cores this program may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool(Generic[Task, Result]):
    """A pool of processes that carry out tasks. They run only while `results` or `poll` is being read."""

    def __init__(
        self, make_worker: Callable[[], Callable[[Task], Result]], jobs: int, *, beside_threads: bool = False
    ) -> None:
        """Prepare a pool of `jobs` processes, none of which is started yet.

        `make_worker` must be picklable. It is called once in each process, and returns the function that
        carries out a task. A caller that has other threads sets `beside_threads`, since forking it is unsafe.
        """
        self.jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self._make_worker = make_worker
        self._context = multiprocessing.get_context("fork" if FORKS and not beside_threads else "spawn")
        self._fractions_done: MutableSequence[float] = []
        """The fraction done of each pending task, indexed by the task's number modulo the length."""
        self._finished = 0

    @property
    def tasks_done(self) -> float:
        """How many tasks are finished, plus the fractions that running tasks have given `report_progress`."""
        return self._finished + sum(self._fractions_done)

    def results(
        self, tasks: Iterable[Task], should_stop: Callable[[], bool] = bool
    ) -> Generator[Result, None, None]:
        """Yield each task's result, in order. End early, within a moment, once `should_stop` says so."""
        polling = self.poll(tasks)
        try:
            for result in polling:
                if result is not None:
                    yield result
                if should_stop():
                    return
        finally:
            polling.close()

    def poll(self, tasks: Iterable[Task]) -> Generator[Result | None, None, None]:
        """Yield each task's result in order, and None several times a second while the next is awaited.

        Closing the generator kills the workers. A worker's own error is raised here.
        """
        numbered, pending, executor = enumerate(tasks), deque[Future[Result]](), None
        try:
            with _starting_workers():
                executor = self._new_executor()
            while True:
                for number, task in islice(numbered, len(self._fractions_done) - len(pending)):
                    pending.append(_submit(executor, number, task))
                if not pending:
                    return
                if wait([pending[0]], _SECONDS_BETWEEN_CHECKS).done:
                    self._fractions_done[self._finished % len(self._fractions_done)] = 0
                    self._finished += 1
                    yield pending.popleft().result()
                elif _has_a_dead_worker(executor):
                    raise WorkerDiedError
                else:
                    yield None
        except BrokenProcessPool:
            raise WorkerDiedError from None
        finally:
            if executor:
                with _signals_put_off():
                    _kill_workers(executor)

    def _new_executor(self) -> ProcessPoolExecutor:
        # The worker's recipe goes by shared memory. As an argument it would go by a pipe, and writing more
        # than a pipe holds waits for ever if the new process dies before it has read it.
        recipe = pickle.dumps(self._make_worker)
        shared_recipe = self._context.RawArray("c", len(recipe))
        shared_recipe.raw = recipe
        self._fractions_done, self._finished = self._context.RawArray("d", _TASKS_AHEAD * self.jobs), 0
        return ProcessPoolExecutor(
            self.jobs, self._context, _start_worker, (shared_recipe, self._fractions_done)
        )


def _submit(executor: ProcessPoolExecutor, number: int, task: object) -> Future[Any]:
    """Hand a task to the executor, which may start a worker for it."""
    with _starting_workers():
        try:
            return executor.submit(_carry_out, number, task)
        except BrokenPipeError:  # the new worker died before it had read what to do
            raise WorkerDiedError from None
        except (OSError, ValueError):
            if _has_a_dead_worker(executor):  # so the executor has closed the pipes that a new one needs
                raise WorkerDiedError from None
            raise


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Surround a call that may start processes, and report it clearly if the system refuses."""
    try:
        # A screen's stand-in for stderr has no file to hand on.
        with _signals_put_off(), _ctrl_c_blocked(), redirect_stderr(sys.__stderr__):
            yield
    except OSError as error:
        raise GmError(
            f"The processes that play the games cannot be started: {error.strerror or error}. "
            "On the command line, try a smaller --jobs."
        ) from None


@contextmanager
def _signals_put_off() -> Iterator[None]:
    """Handle Ctrl+C and SIGTERM only after the block, so that no worker is half started or half ended."""
    arrived: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()  # a signal interrupts no other thread
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    handlers = {each: signal.signal(each, lambda number, _: arrived.append(number)) for each in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received in arrived:
            signal.raise_signal(received)


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl+C during the block. A process that starts meanwhile inherits this, and never receives it."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


# The executor has no public way to reach its processes, so these two use its private attributes.


def _has_a_dead_worker(executor: ProcessPoolExecutor) -> bool:
    """Say whether a worker has died. The executor itself misses one that dies while sending a result."""
    return bool(connection.wait([worker.sentinel for worker in [*executor._processes.values()]], 0))


def _kill_workers(executor: ProcessPoolExecutor) -> None:
    """End the workers without waiting for their tasks, and then the executor's own threads."""
    workers = [*executor._processes.values()]
    for worker in workers:
        worker.kill()
    executor._result_queue._writer.close()  # type: ignore[attr-defined]  # else half an answer is awaited
    executor.shutdown()
    for worker in workers:
        worker.join()


# What follows runs in the workers.


class _WorkerProcessState:
    """The data that a worker process keeps from one task to the next."""

    recipe: Any
    """The pickled `make_worker`, in shared memory."""
    fractions_done: MutableSequence[float]
    carry_out: Callable[[Any], Any] | None = None
    task_number = 0


_worker = _WorkerProcessState()


def report_progress(share: float) -> None:
    """Tell the parent process, from within a task, what fraction of that task is done."""
    _worker.fractions_done[_worker.task_number % len(_worker.fractions_done)] = share


def _start_worker(recipe: Any, fractions_done: MutableSequence[float]) -> None:
    """Set up a new worker process, before its first task."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which has the results
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has inherited the parent's handler
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers have the cores already
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _worker.recipe, _worker.fractions_done = recipe, fractions_done


def _end_with_the_parent() -> None:
    """Wait until the parent is gone, however that happens, and then end this process."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _carry_out(number: int, task: object) -> Any:
    """Carry out one task in a worker process, and return its result."""
    _worker.task_number = number
    try:
        if _worker.carry_out is None:  # here and not at the start, where an error would not reach the parent
            _worker.carry_out = pickle.loads(_worker.recipe.raw)()
        return _worker.carry_out(task)
    except GmError as error:
        raise GmError(str(error)) from None  # some of its subclasses cannot be unpickled
