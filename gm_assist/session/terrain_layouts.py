"""Keeps a table's terrain as a layout file, and turns a layout into the commands that lay it again."""

from collections.abc import Iterable
from typing import Any

from gm_assist.engine.arguments.words import CommandWord
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.errors import CommandRefused, InvalidInput
from gm_assist.mechanics.battlefield.geometry import TerrainPiece
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.terrain_actions import TRAIT_NAMES
from gm_assist.scenario.field_store import FieldStore
from gm_assist.scenario.loading.json_text import ParsedJsonFile
from gm_assist.scenario.problems import child_path
from gm_assist.session.kept_files import KEPT_TERRAIN, read_bytes
from gm_assist.text import quoted, suggestion

_EXAMPLE = '{"name": "Wood", "points": [[10, 10], [14, 10], [14, 12]], "cover": true}'


def layout_of(rules: MiniatureRules, things: FieldStore) -> dict[str, Any]:
    """Return a game's terrain and the size of its table, as a layout file holds them."""
    edges = rules.areas["edges"]
    pieces = [
        {"name": piece.name, "points": _outline(piece), **dict.fromkeys(piece.traits, True)}
        for piece in rules.ground(things).terrain
    ]
    return {"width": edges.width, "depth": edges.depth, "pieces": pieces}


def relaying_commands(rules: MiniatureRules, pieces: Iterable[TerrainPiece]) -> list[Command]:
    """Return the commands that clear a table and put these pieces on it."""
    adding = ({"name": piece.name, "outline": _outline(piece), "traits": piece.traits} for piece in pieces)
    return [
        Command(rules.names["remove-terrain"], {"piece": None}),
        *(Command(rules.names["add-terrain"], args) for args in adding),
    ]


def _outline(piece: TerrainPiece) -> tuple[tuple[float, float], ...]:
    """Return a piece's corners to a hundredth of an inch, which is as exact as a command can be."""
    return tuple((round(x, 2), round(y, 2)) for x, y in piece.points)


def layout_commands(game: Game, rules: MiniatureRules, given: str) -> list[Command]:
    """Return the commands that lay a kept layout or a layout file, having tried them on a copy of the game.

    A fault is refused with the file and the line where it is.
    """
    if (path := KEPT_TERRAIN.find(given)) is None:
        hint = suggestion(given, KEPT_TERRAIN.names())
        raise InvalidInput(f"{quoted(given)} is neither a file nor a terrain layout that you have kept{hint}")
    text = ParsedJsonFile(read_bytes(path), str(path))
    if text.duplicate_keys:
        raise text.error([])
    layout, edges = text.document if isinstance(text.document, dict) else {}, rules.areas["edges"]
    KEPT_TERRAIN.check_version(layout, str(path))
    width, depth = layout.get("width"), layout.get("depth")
    if not (isinstance(layout.get("pieces"), list) and _is_inches(width) and _is_inches(depth)):
        raise InvalidInput(
            f'{path} is not a terrain layout. That has the table\'s "width" and "depth" in inches, and a '
            f'list of "pieces" such as {_EXAMPLE}.'
        )
    if (width, depth) != (edges.width, edges.depth):
        raise InvalidInput(
            f'The layout {given} is for a table of {width:g}" × {depth:g}", and {game.book.scenario.title} '
            f'is played on {edges.width:g}" × {edges.depth:g}". Choose a layout of that size.'
        )
    trial, commands = game.branch(0), relaying_commands(rules, ())
    trial.play(*commands)
    action = game.book.actions[rules.names["add-terrain"]]
    for index, piece in enumerate(layout["pieces"]):
        try:
            commands.append(Command(action.name, action.parse(_words_of(piece), trial.state.things, {})))
            trial.play(commands[-1])
        except CommandRefused as fault:
            line = text.line_of(child_path("pieces", index))
            raise InvalidInput(f"{path}:{line}, piece {index + 1}: {fault}") from None
    return commands


def _is_inches(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1000


def _words_of(piece: object) -> list[CommandWord]:
    """Spell a piece of a layout file as the words of the command `add-terrain`."""
    if not (isinstance(piece, dict) and isinstance(piece.get("name"), str) and "points" in piece):
        raise InvalidInput(f'A piece needs a "name" and "points", as in {_EXAMPLE}.')
    for key, value in piece.items():
        if key not in (known := ("name", "points", *TRAIT_NAMES)):
            raise InvalidInput(f"{quoted(key)} is not a key of a piece{suggestion(key, known)}")
        if key in TRAIT_NAMES and not isinstance(value, bool):
            raise InvalidInput(f"Its {quoted(key)} must be true or false.")
    points = piece["points"] if isinstance(piece["points"], list) else []
    if not points or not all(
        isinstance(at, list) and len(at) == 2 and all(map(_is_inches, at)) for at in points
    ):
        raise InvalidInput(f'Its "points" must be pairs of inches from the west and north, as in {_EXAMPLE}.')
    outline = "+".join(f"{abs(x):.2f}/{abs(y):.2f}" for x, y in points)
    return [
        *map(CommandWord, (piece["name"], outline, *(trait for trait in TRAIT_NAMES if piece.get(trait))))
    ]
