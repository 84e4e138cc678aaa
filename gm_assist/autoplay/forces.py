"""Gets forces of miniatures into a game: reads a player's own force file, and musters a force as pieces."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, get_args

from gm_assist.autoplay.models import lay_table, tabletop_of
from gm_assist.catalog.files import read_text
from gm_assist.engine.arguments.kinds import ANY_PLAYER
from gm_assist.engine.arguments.words import CommandWord, split_words
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.rules.check import explain_refusal
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.errors import CommandRefused, GmError, InvalidInput
from gm_assist.mechanics.miniatures.enlisting import shared_name
from gm_assist.mechanics.miniatures.force_schema import MOST_MINIATURES
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import PlayMode, numbered_names
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat
from gm_assist.scenario.problems import child_path
from gm_assist.text import fold, listing, quoted, suggestion

_EXAMPLE = '[{"name": "Scout", "count": 3, "move": 6}]'


def table_commands(game: Game, way: str | None, model: str | None, forces: Sequence[str]) -> list[Command]:
    """Return the commands that lay a new game's table and enlist its forces, or none if it is to have no
    table.

    The arguments are the command line's `table=`, `--model` and `--force`. Any of them can ask for a table.
    """
    if model == "odds" and (way or forces):
        raise InvalidInput("--model odds has no positions, so it goes with neither table= nor --force.")
    if way is None and model != "table" and not forces:
        return []
    if (mode := "screen" if way is None else fold(way)) not in get_args(PlayMode):
        raise InvalidInput(f"The option table takes screen or miniatures, not {quoted(mode)}.")
    trial = game.branch(0)
    trial.play(laying := lay_table(game.book, mode))
    if enlisting := force_commands(game.book, trial.state.things, forces):
        trial.play(*enlisting)  # it may be refused, and then no game is saved
    return [laying, *enlisting]


def force_commands(book: Rulebook, things: FieldStore, forces: Sequence[str]) -> list[Command]:
    """Make the commands that enlist the miniatures of some force files.

    Each of `forces` is a player and a file, as `Ann=mine.json` or `1=mine.json`. Two files for one player
    make one force. A fault is refused with the seat, the file and the line where it is.
    """
    paths = defaultdict[Seat, list[Path]](list)
    for given in forces:
        who, equals, path = given.partition("=")
        if not (equals and path):
            raise InvalidInput(f"{quoted(given)} does not say whose force it is; write PLAYER=FILE.")
        path = os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises for an unknown user
        paths[ANY_PLAYER.parse(who, things)].append(Path(path))
    commands = []
    for seat, files in paths.items():
        action = book.actions[tabletop_of(book).names["enlist"]]
        try:
            entries = [entry for path in files for entry in _read_force(book, action, things, seat, path)]
            _check_together(entries, files)
        except GmError as fault:
            whose = f"seat {things[GAME]['players'].index(seat) + 1} ({things[seat]['name']})"
            raise InvalidInput(f"The force of {whose} cannot be used. {fault}") from None
        commands += [Command(action.name, entry.args) for entry in entries]
    return commands


class _ForceFileEntry(NamedTuple):
    """One entry of a force file, as the arguments of `enlist`."""

    place: str
    """The entry's file, its line and its number in the list, for a message."""
    args: Args

    @property
    def name_and_count(self) -> tuple[str, int]:
        return self.args["name"], self.args["count"] or 1


def _read_force(
    book: Rulebook, action: Action, things: FieldStore, seat: Seat, path: Path
) -> list[_ForceFileEntry]:
    """Read the entries of one force file, and check each entry by itself."""
    text, found = read_text(path), []
    if text.duplicate_keys:
        raise text.error([])
    within = "miniatures" if isinstance(text.document, dict) else ""
    entries = text.document.get(within) if within else text.document
    if not (isinstance(entries, list) and entries and all(isinstance(entry, dict) for entry in entries)):
        raise InvalidInput(f"{path} is not a force. That is a list of miniatures, such as {_EXAMPLE}.")
    for index, entry in enumerate(entries):
        place = f"{path}:{text.line_of(child_path(within, index))}, miniature {index + 1}"
        try:
            args = action.parse([CommandWord(things[seat]["name"]), *_words_of(entry, action)], things, {})
            if refusal := explain_refusal(action, things, args, False, book.field_rules.wording):
                raise refusal
        except CommandRefused as fault:
            raise InvalidInput(f"{place}: {fault}") from None
        found.append(_ForceFileEntry(place, args))
    return found


def _words_of(entry: Mapping[str, object], action: Action) -> list[CommandWord]:
    """Spell a force file's entry as the words of the command `enlist` that follow the player's name."""
    known = [param.name for param in action.params[1:]]
    for key, value in entry.items():
        if key not in known:
            raise InvalidInput(f"{quoted(key)} is not a key of a miniature{suggestion(key, known)}")
        if isinstance(value, list | dict | bool):
            raise InvalidInput(f"Its {quoted(key)} must be one number or one text, as in {_EXAMPLE}.")
    if not entry.get("name"):
        raise InvalidInput('It has no "name".')
    figures = (
        CommandWord(str(value), key) for key, value in entry.items() if key != "name" and value is not None
    )
    return [CommandWord(str(entry["name"])), *figures]


def _check_together(entries: Sequence[_ForceFileEntry], files: Sequence[Path]) -> None:
    """Refuse a force that is too large, or in which two miniatures have one name."""
    if (size := sum(entry.name_and_count[1] for entry in entries)) > MOST_MINIATURES:
        raise InvalidInput(
            f"There are {size} miniatures in {listing(map(str, files))}, and a force has at most "
            f"{MOST_MINIATURES}. Take out {size - MOST_MINIATURES}."
        )
    for earlier, later in combinations(entries, 2):
        if name := shared_name(later.name_and_count, earlier.name_and_count):
            raise InvalidInput(
                f"{later.place}: the name {quoted(name)} is repeated from {earlier.place}. "
                'Give each a name of its own, or write one entry with a "count".'
            )


def has_to_muster(book: Rulebook, things: FieldStore, seat: Seat) -> bool:
    """Say whether a player should now enter their miniatures as pieces, in a scenario that has
    such pieces.
    """
    table = book.registry.find(MiniatureRules)
    if not (table and table.spec.muster and table.plural):
        return False
    has_pieces = any(not things[piece]["out"] for piece in things[seat][table.plural])
    return not has_pieces and things[GAME]["phase"] in book.actions[table.spec.muster].phases


def muster_commands(book: Rulebook, things: FieldStore, seat: Seat) -> list[Command]:
    """Return the commands that enter each miniature of a player's force as one of the scenario's
    own pieces.
    """
    table, commands = tabletop_of(book), []
    action = book.actions[table.spec.muster or ""]
    takes_a_count = any(slot.key == "count" for slot in action.syntax.slots)
    for profile in table.force_of(things, seat):
        for name in [profile.name] if takes_a_count else numbered_names(profile.name, profile.number):
            words = [CommandWord(things[seat]["name"]), CommandWord(name), *split_words(profile.details)]
            words += [CommandWord(str(profile.number), "count")] if takes_a_count else []
            commands.append(Command(action.name, action.parse(words, things, {})))
    return commands
