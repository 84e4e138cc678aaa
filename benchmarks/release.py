"""Unpacks earlier releases and times `simulate`, for the benchmarks that compare this checkout with them."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
FIRST_RELEASE = "e8afd5a"
LATEST_RELEASE = "d916f84"
GAMES = {
    "masquerade": 1500,
    "alliance-and-betrayal": 250,
    "malifaux-encounter": 600,
    "alchemical-machines": 600,
}


@contextmanager
def source_of(commit: str) -> Iterator[Path]:
    """Give the block a temporary folder that holds the source of a release."""
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        yield Path(release)


def random_bots(source: Path, scenario: Path, seed: int) -> tuple[float, float]:
    """Return the games and the commands a second that the package in `source` plays on one core."""
    words = [
        "simulate",
        str(scenario),
        f"--games={GAMES[scenario.stem]}",
        f"--seed={seed}",
        "--jobs=1",
        "--bot=random",
        "--json",
    ]
    found = json.loads(subprocess.check_output([sys.executable, "-m", "gm_assist", *words], cwd=source))
    return found["games"] / found["timing"]["seconds"], found["commands"] / found["timing"]["seconds"]
