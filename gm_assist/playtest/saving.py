"""Keeps one game of a simulation, to be opened on screen."""

from pathlib import Path

from gm_assist.errors import GmError, SaveError
from gm_assist.journal.saves import save_new
from gm_assist.playtest.runs import Runner


def save_played(runner: Runner, number: int) -> tuple[Path, str | None]:
    """Its file; and why it stopped, if it did not reach its end."""
    game = runner.game(number)
    with save_new(game) as journal:
        try:
            runner.play(runner.begin(game), number)
        except SaveError:
            raise
        except GmError as error:
            return journal.path, str(error)
    return journal.path, None
