"""Reads a player's own force from a small JSON file."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from gm_assist.bots.models import lay_table, tabletop_of
from gm_assist.engine.arguments.thing_kinds import ANY_PLAYER
from gm_assist.engine.arguments.words import Word
from gm_assist.engine.rules.check import explain_refusal
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.errors import Invalid, Refusal
from gm_assist.library.files import read_text
from gm_assist.mechanics.tabletop.store import Mode
from gm_assist.scenario.field_store import FieldStore, Seat
from gm_assist.text import fold, quoted, suggestion

_EXAMPLE = '[{"name": "Scout", "count": 3, "move": 6}]'


def table_commands(game: Game, way: str | None, model: str | None, forces: Sequence[str]) -> list[Command]:
    """What lays the table of a new game, if any of these asks for one."""
    if model == "odds" and (way or forces):
        raise Invalid("--model odds has no positions, so it goes with neither table= nor --force.")
    if way is None and model != "table" and not forces:
        return []
    if (mode := "screen" if way is None else fold(way)) not in get_args(Mode):
        raise Invalid(f"The option table takes screen or miniatures, not {quoted(mode)}.")
    trial = game.branch(0)
    trial.play(laying := lay_table(game.book, mode))
    if enlisting := force_commands(game.book, trial.state.things, forces):
        trial.play(*enlisting)  # it may be refused, and then no game is saved
    return [laying, *enlisting]


def force_commands(book: Rulebook, things: FieldStore, forces: Sequence[str]) -> list[Command]:
    """Each of `forces` is a player and a file, as `Ann=mine.json` or `1=mine.json`."""
    commands = []
    for given in forces:
        who, equals, path = given.partition("=")
        if not (equals and path):
            raise Invalid(f"{quoted(given)} does not say whose force it is; write PLAYER=FILE.")
        commands += _enlisting(book, things, ANY_PLAYER.parse(who, things), Path(path).expanduser())
    return commands


def _enlisting(book: Rulebook, things: FieldStore, seat: Seat, path: Path) -> list[Command]:
    document, commands = read_text(path).document, []
    entries = document.get("miniatures") if isinstance(document, dict) else document
    if not (isinstance(entries, list) and entries and all(isinstance(one, dict) for one in entries)):
        raise Invalid(f"{path} is not a force. That is a list of miniatures, such as {_EXAMPLE}.")
    action = book.actions[tabletop_of(book).names["enlist"]]
    known = [param.name for param in action.params[1:]]
    for number, entry in enumerate(entries, 1):
        try:
            if unknown := next((key for key in entry if key not in known), None):
                raise Invalid(f"{quoted(unknown)} is not a key of a miniature{suggestion(unknown, known)}")
            if not entry.get("name"):
                raise Invalid('It has no "name".')
            words = [
                Word(str(value), key) for key, value in entry.items() if key != "name" and value is not None
            ]
            args = action.parse([Word(things[seat]["name"]), Word(str(entry["name"])), *words], things, {})
            if refusal := explain_refusal(action, things, args, False, book.field_rules.wording):
                raise refusal
        except Refusal as fault:
            raise Invalid(f"{path}, miniature {number}: {fault}") from None
        commands.append(Command(action.name, args))
    return commands
