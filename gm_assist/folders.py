"""Where scenarios and saved games are kept."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    override = os.environ.get("GM_ASSIST_HOME")
    return Path(override).expanduser() if override else user_data_path("gm-assist", appauthor=False)


def games_folder() -> Path:
    return home() / "games"


def scenarios_folder() -> Path:
    return home() / "scenarios"


def reports_folder() -> Path:
    return home() / "reports"


def kits_in(folder: Path) -> Path:
    return folder / "kits"


@cache
def shipped_folder() -> Path:
    """A wheel carries the scenarios inside the package; a checkout has them beside it."""
    inside = Path(__file__).parent / "scenario_data"
    return inside if inside.is_dir() else Path(__file__).parent.parent / "scenario_data"
