"""A report that shows secrets is a look like any other: it takes the PIN, and the table is told."""

from collections.abc import Callable
from pathlib import Path

from gm_assist.engine.model.settings import Noted
from gm_assist.engine.model.viewers import TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import SaveError
from gm_assist.journal.journal import Journal
from gm_assist.session.offscreen_looks import PinPrompt, admit, has_more_than_the_table, notice_of_look


def log_report(
    path: Path, game: Game, viewer: Viewer, ask_pin: PinPrompt | None, tell: Callable[[str], None]
) -> Game:
    """Log in a saved game that a report shows its secrets, and return the game with that line."""
    if not has_more_than_the_table(game, viewer):
        return game
    table, without_pin = View(game, TABLE), admit(game, viewer, ask_pin)
    ending = ", by a script and without the PIN." if without_pin else "."
    notice = notice_of_look("A report was made with", viewer, ending)
    if (
        table.over
        and game.notices
        and (game.notices[-1].serial, game.notices[-1].phrase) == (game.serial, notice)
    ):
        return game
    try:
        with Journal.open(path) as journal:
            journal.playing = False
            journal.game.remember(Noted("report", viewer), notice)
    except SaveError as error:
        if table.over:  # undoing the end says that any report could have been made
            return game
        raise SaveError(
            f"A report with secrets must leave a line in the game's log, and cannot. {error}"
        ) from None
    if mended := journal.take_notice():
        tell(mended)
    return journal.game
