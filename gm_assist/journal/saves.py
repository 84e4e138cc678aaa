"""The folder of saved games. Its file names and its list tell only what the table knows."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gm_assist.engine.game import Game
from gm_assist.engine.sight import TABLE
from gm_assist.engine.views import View
from gm_assist.errors import GmError, SaveError
from gm_assist.folders import games_folder
from gm_assist.journal.journal import Journal, unused
from gm_assist.journal.reading import read_journal


def save_new(game: Game) -> Journal:
    folder = games_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(
            f"Games cannot be saved in {folder}: {error.strerror}. GM_ASSIST_HOME can name another folder."
        ) from None
    name = f"{game.book.scenario.id}-{datetime.now():%Y-%m-%d-%H%M%S}.jsonl"
    return Journal.create(unused(folder / name, "", ".jsonl"), game)


def saved_paths() -> list[Path]:
    """The most recently played first."""
    try:
        return sorted(games_folder().glob("*.jsonl"), key=_played, reverse=True)
    except OSError:
        return []


def saved_path(given: Path | None) -> Path:
    """The last game, if none is given. A bare name is also looked for among the saved games."""
    if given is not None:
        among = games_folder() / given
        return among if not os.path.lexists(given) and os.path.lexists(among) else given
    if paths := saved_paths():
        return paths[0]
    raise SaveError(f'There is no saved game in {games_folder()}. "gm-assist" starts a new one.')


def _played(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


@dataclass(frozen=True, slots=True)
class Summary:
    path: Path
    played: datetime
    view: View | None
    """The table's view; None if the file cannot be opened at all."""
    damaged: bool


def summarise(path: Path) -> Summary:
    played = datetime.fromtimestamp(_played(path))
    try:
        reading = read_journal(path)
    except GmError:
        return Summary(path, played, None, True)
    return Summary(path, played, View(reading.game, TABLE), reading.damaged)
