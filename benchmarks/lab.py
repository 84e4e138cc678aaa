"""Measures what the lab has found after a minute on each of the manual's questions, and how it scales.

Run with `python benchmarks/lab.py [questions] [scaling]`. The default is both.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress

QUESTIONS = (
    "study masquerade --players 5",
    "compare masquerade host_hand=4",
    "sweep masquerade goal.outcast-only-model.living=1..4",
    "study malifaux-encounter --fix kind=individual",
    "study alchemical-machines",
    "sweep alchemical-machines target=12,16,20",
    "sweep alliance-and-betrayal last_draws=3,6",
    "study alliance-and-betrayal --players 4",
)
SECONDS_FOR_A_QUESTION = 60
LINES_OF_AN_OPENING = 20


def start(command):
    return subprocess.Popen(
        [sys.executable, "-m", "gm_assist", *shlex.split(command)], stdout=subprocess.PIPE, text=True
    )


def questions():
    """Print the opening of each question's report, as Ctrl+C gives it after a minute."""
    for command in QUESTIONS:
        with start(command) as process:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=SECONDS_FOR_A_QUESTION)
            process.send_signal(signal.SIGINT)
            report = process.communicate()[0].splitlines()
        print(command, *report[:LINES_OF_AN_OPENING], sep="\n", end="\n\n", flush=True)


def run(command):
    """Run a gm-assist command. Return its JSON, its seconds on the clock, and the resources that it used."""
    began = time.perf_counter()
    process = start(f"{command} --json")
    found = json.load(process.stdout)
    usage = os.wait4(process.pid, 0)[2]
    return found, time.perf_counter() - began, usage


def scaling():
    """Print how a study's speed grows with the jobs, and its memory with the games."""
    command = "study masquerade --model odds --bot random --players 5"
    (_, alone, little), (_, both, _) = (run(f"{command} --games 6000 --jobs {jobs}") for jobs in (1, 2))
    found, _, much = run(f"{command} --games 30000 --jobs 2")
    print(f"Two jobs are {alone / both:.2f}× as fast as one")
    print(f"{found['games']:,} games take {much.ru_maxrss / little.ru_maxrss:.2f}× the memory of 6,000")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("questions", "scaling"):
        {"questions": questions, "scaling": scaling}[part]()
