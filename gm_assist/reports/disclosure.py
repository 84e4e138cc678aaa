"""A report that shows secrets is a look like any other: it takes the PIN, and the table is told."""

from collections.abc import Callable
from pathlib import Path

from gm_assist.engine.model.settings import Noted
from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid, SaveError
from gm_assist.journal.journal import Journal
from gm_assist.scenario.field_store import Phrase
from gm_assist.session.pins import has_pin, pin_matches


def log_report(
    path: Path, game: Game, viewer: Viewer, ask_pin: Callable[[str], str] | None, tell: Callable[[str], None]
) -> Game:
    """Gives the game with its new line. Without `ask_pin` a script is asking, which is trusted."""
    table = View(game, TABLE)
    if viewer == TABLE or not game.book.field_rules.has_secrets or table.sees_everything():
        return game
    locked = has_pin(game, viewer) and not table.over
    if (
        locked
        and ask_pin
        and not pin_matches(game, viewer, ask_pin("The referee" if viewer == REFEREE else table.name(viewer)))
    ):
        raise Invalid("That is not the PIN.")
    notice = _notice(viewer, without_pin=locked and not ask_pin)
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


def _notice(viewer: Viewer, *, without_pin: bool) -> Phrase:
    ending = ", by a script and without the PIN." if without_pin else "."
    if viewer == REFEREE:
        return f"A report was made with every secret{ending}", ()
    return f"A report was made with {{player}}'s secrets{ending}", (viewer,)
