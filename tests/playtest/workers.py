"""Tasks for the tests of the pool. A spawned worker imports this module, so it imports little itself."""

import gc
import os
import time
from multiprocessing.queues import SimpleQueue

from gm_assist.playtest.processes import report_progress


def make_worker(carry_out):
    return carry_out


def report_and_wait(share):
    report_progress(share)
    time.sleep(3600)


def half_an_answer(status):
    """Dies as a worker does that is killed while it sends a long result."""
    *_, answers = (one for one in gc.get_objects() if type(one) is SimpleQueue and not one._writer.closed)
    os.write(answers._writer.fileno(), (1_000_000).to_bytes(4) + b"the start")
    time.sleep(0.2)  # the parent begins to read it
    os._exit(status)


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
