"""A report in any of its formats."""

import json
from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path

from gm_assist.engine.model.records import Noted
from gm_assist.engine.model.viewers import REFEREE, TABLE, Viewer
from gm_assist.engine.model.visibility import may_show_secrets
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import GmError, Illegal, SaveError
from gm_assist.files import write_whole
from gm_assist.folders import reports_folder
from gm_assist.journal.journal import Journal
from gm_assist.reports.plain_text import plain_text
from gm_assist.reports.post import markdown, post
from gm_assist.reports.replay import script
from gm_assist.reports.story import story
from gm_assist.session.privacy import PinPrompt, admit, has_more_than_the_table, notice_of_look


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


def check_allowed(game: Game, viewer: Viewer, form: str) -> None:
    if viewer != TABLE and not may_show_secrets(game.state.things):
        raise Illegal("This game has no referee, so a report has only the table's view until it is over.")
    if form == "gm" and viewer != REFEREE:
        raise Illegal("A script holds every secret, so it needs --as referee.")


def report(
    game: Game, viewer: Viewer, form: str, *, with_ledger: bool = False, ended: date | None = None
) -> str:
    """Write a game's report. `ended` is the day on which the game ended, which only its save knows."""
    check_allowed(game, viewer, form)
    if form == "gm":
        return script(game)
    if form == "json":
        return json.dumps(story(game, viewer, ended), indent=1) + "\n"
    return (markdown if form == "md" else plain_text)(
        post(story(game, viewer, ended), with_ledger=with_ledger)
    )


def save_report(game: Game, name: str, ended: date | None) -> Path:
    """The table's, in Markdown. A report that has been edited since is left as it is."""
    text, folder = report(game, TABLE, "md", ended=ended), reports_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / (f"{name}-{number}.md" if number > 1 else f"{name}.md") for number in count(1))
        path = next(one for one in paths if not one.exists() or one.read_bytes() == text.encode())
        write_whole(path, text)
    except OSError as error:
        raise GmError(f"The report cannot be written in {folder}: {error.strerror}.") from None
    return path
