"""Measures how many games a second bots play, beside the latest release.

Run with `python benchmarks/simulation_speed.py [random|tactician]` in a git checkout, on Linux. The two
versions share one core at the same time, so that other work on the machine slows both alike, and each is
charged its processor time.
"""

import compileall
import os
import statistics
import subprocess
import sys
from pathlib import Path

from release import CHECKOUT, GAMES, LATEST_RELEASE, source_of

ROUNDS = 3
LIMITS = {"random": {"odds": 0.9, "table": 0.5}, "tactician": {"table": 1}}
"""The least ratio wanted of each bot and model. The release's table has no terrain, bases or kits."""


def processor_seconds(sources: list[Path], *flags: str) -> list[float]:
    """Run `simulate` from each source at once, and return the processor time that each took."""
    command = [sys.executable, "-m", "gm_assist", "simulate", *flags, "--jobs=1", "--json"]
    running = [subprocess.Popen(command, cwd=source, stdout=subprocess.DEVNULL) for source in sources]
    ended = [os.wait4(process.pid, 0) for process in running]
    assert not any(status for _, status, _ in ended), "a simulation failed"
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ended]


def speed_ratio(sources: list[Path], games: int, *flags: str) -> float:
    """Return the first source's games a second over the second's, leaving out the time to start up."""
    many, one = (processor_seconds(sources, *flags, f"--games={count}") for count in (games, 1))
    return (many[1] - one[1]) / (many[0] - one[0])


def main(bot: str = "random") -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with source_of(LATEST_RELEASE) as release:
        sources = [CHECKOUT, release]
        for source in sources:
            compileall.compile_dir(source / "gm_assist", quiet=1)
        for name, games in GAMES.items():
            for model, limit in LIMITS[bot].items():
                count = 2 * games if model == "odds" else games // (2 if bot == "random" else 5)
                ratios = [
                    speed_ratio(sources, count, name, f"--bot={bot}", f"--model={model}", f"--seed={seed}")
                    for seed in range(ROUNDS)
                ]
                print(f"{name}, {model}: {statistics.median(ratios):.2f}× (limit {limit}×)", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
