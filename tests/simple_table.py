"""Games on the simple table, which a scenario has if it names no fighting kit and no terrain."""

from tests.paths import TESTS
from tests.staged_table import StagedTable

OUTPOST = TESTS / "mechanics" / "outpost.json"
DEPLOYING = ("lay-table screen", "deploy 1")
ACTIVATING = (*DEPLOYING, "place A1 4,4", "next", "order Ann Bob", "next")
"""The commands that lead to Ann's first activation. Her Sage (A1) has 3 AP, and walks 4" for each."""


def outpost(*lines):
    return StagedTable(f'new "{OUTPOST}" Ann Bob seed=1', *lines)
