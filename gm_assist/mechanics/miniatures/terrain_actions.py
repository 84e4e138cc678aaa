"""Defines the commands of set-up that lay terrain, and that add, move and remove its pieces."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, get_args

from gm_assist.engine.arguments.kinds import ArgumentType, EnumMemberArgumentType, NumberArgumentType
from gm_assist.engine.arguments.param import ListParam, SingleValueParam
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.action import Action, unless
from gm_assist.mechanics.battlefield.geometry import Point, TerrainPiece, TerrainTrait
from gm_assist.mechanics.battlefield.schema import TerrainSpec
from gm_assist.mechanics.miniatures.arguments import (
    DeploymentSeedParam,
    PositionArgumentType,
    RouteArgumentType,
    TerrainArgumentType,
)
from gm_assist.mechanics.miniatures.command_factory import TableCommandFactory, optional_number
from gm_assist.mechanics.miniatures.deployment import clear_the_terrain, terrain_from_seed
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import TERRAIN
from gm_assist.scenario.field_store import GAME, Args, FieldStore
from gm_assist.text import counted

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

MOST_PIECES, MOST_CORNERS, LONGEST_PIECE_NAME = 60, 24, 30
_TOLERANCE = 0.05
"""The inches by which a piece may overstep the scenario's limits, since its corners are rounded."""
TERRAIN_COMMANDS = ("lay-terrain", "add-terrain", "move-terrain", "remove-terrain")
TRAIT_NAMES: dict[str, str] = {
    "blocks_move": "impassable",
    "blocks_sight": "blocks sight",
    "cover": "cover",
    "concealing": "concealing",
    "difficult": "difficult",
    "dangerous": "dangerous",
}
"""What people are told for each trait of a terrain piece."""


def terrain_actions(factory: TableCommandFactory) -> list[Action]:
    """Return the commands `lay-terrain`, `add-terrain`, `move-terrain` and `remove-terrain`."""
    rules = factory.rules
    piece = SingleValueParam("piece", TerrainArgumentType(rules), "Which piece, by its number?")
    traits = SingleValueParam(
        "traits", EnumMemberArgumentType("trait", TRAIT_NAMES), "How does it affect play?", optional=True
    )
    return [
        factory.action(
            "lay-terrain",
            (
                "Lay the terrain",
                "The app lays a table by the scenario's rules, in place of any terrain there is.",
            ),
            lambda tx, args: _change(
                rules, tx, terrain_from_seed(rules, args["layout"]), "The app lays the terrain."
            ),
            ["setup"],
            "[LAYOUT]",
            [DeploymentSeedParam("layout", NumberArgumentType(0, 9999), chance=True)],
        ),
        factory.action(
            "add-terrain",
            ("Add a piece of terrain", "OUTLINE is its corners, as 10/10+14/10+14/12+10/12."),
            partial(_add, rules),
            ["setup"],
            "NAME OUTLINE [TRAITS...]",
            [
                SingleValueParam("name", ArgumentType(), "What is it called?"),
                SingleValueParam(
                    "outline", RouteArgumentType(rules.areas), "Its corners, as 10/10+14/10+14/12?"
                ),
                ListParam(traits, repeats=False),
            ],
            unless(partial(_adding_fault, rules), "name", "outline"),
        ),
        factory.action(
            "move-terrain",
            (
                "Move a piece of terrain",
                "Puts its middle at a place, and turns it clockwise by so many degrees.",
            ),
            partial(_move, rules),
            ["setup"],
            "PIECE TO [turn=TURN]",
            [
                piece,
                SingleValueParam("to", PositionArgumentType(rules.areas), "Where does its middle go?"),
                optional_number("turn", -360, 360, "By how many degrees does it turn?"),
            ],
            unless(
                lambda things, args: _off_the_table(rules, things, _moved(rules, things, args).points),
                "piece",
                "to",
                "turn",
            ),
        ),
        factory.action(
            "remove-terrain",
            ("Remove terrain", "Takes one piece off the table, or with no number, all of them."),
            partial(_remove, rules),
            ["setup"],
            "[PIECE]",
            [SingleValueParam("piece", piece.kind, "Which piece? Leave it empty for all.", optional=True)],
        ),
    ]


def name_fault(name: str) -> str | None:
    """Return why a piece of terrain cannot have a name, or None if it can."""
    if not name.strip():
        return "Give the piece a name, such as Wood."
    is_too_long = len(name) > LONGEST_PIECE_NAME
    return f"The name of a piece has at most {LONGEST_PIECE_NAME} characters." if is_too_long else None


def next_piece_number(terrain: Sequence[TerrainPiece]) -> int:
    """Return the number that a piece gets if it is added to some terrain."""
    return 1 + max((piece.number for piece in terrain), default=0)


def where_forbidden(rules: MiniatureRules, piece: TerrainPiece) -> str | None:
    """Say where an impassable piece is, as in `within 6" of the centre`, if the scenario lays none there.

    The result is None for any other piece, and in a scenario that has no impassable terrain.
    """
    from shapely import MultiPoint, Polygon  # slow to import

    kinds, outline = [kind for kind in rules.spec.terrain if kind.blocks_move], Polygon(piece.points)
    if "blocks_move" not in piece.traits or not kinds:
        return None

    def shape_of(key: str) -> "BaseGeometry":
        _, x, y, width, depth = rules.areas[key]
        return MultiPoint([(x, y), (x + width, y), (x + width, y + depth), (x, y + depth)]).convex_hull

    def is_too_near(kind: TerrainSpec, key: str) -> bool:
        area = shape_of(key).boundary if key == "edges" else shape_of(key)
        return outline.distance(area) < kind.away_from.get(key, 0) - _TOLERANCE

    for key in kinds[0].away_from:
        if all(is_too_near(kind, key) for kind in kinds):
            inches = min(kind.away_from[key] for kind in kinds)
            return f'within {inches:g}" of {"an edge" if key == "edges" else rules.areas[key].name}'
    is_allowed = any(
        any(shape_of(key).buffer(_TOLERANCE).covers(outline) for key in kind.wholly_in)
        and not any(is_too_near(kind, key) for key in kind.away_from)
        for kind in kinds
    )
    return None if is_allowed else "here"


def _change(rules: MiniatureRules, tx: GameTransaction, terrain: Sequence[TerrainPiece], news: str) -> None:
    tx.put(GAME, TERRAIN, tuple(terrain))
    if news:
        tx.say("{text}", news, kind=LogLineKind.ROUTINE)
    clear_the_terrain(rules, tx)


def _off_the_table(rules: MiniatureRules, things: FieldStore, points: Sequence[Point]) -> str | None:
    is_on = all(rules.ground(things).is_on_the_table(point, 0) for point in points)
    return None if is_on else "Part of the piece would be off the table."


def _adding_fault(rules: MiniatureRules, things: FieldStore, args: Args) -> str | None:
    from gm_assist.mechanics.battlefield.terrain_layout import is_simple  # slow to import

    if len(rules.ground(things).terrain) >= MOST_PIECES:
        return f"A table has at most {MOST_PIECES} pieces of terrain."
    if fault := name_fault(args["name"]):
        return fault
    if len(args["outline"]) > MOST_CORNERS:
        return f"An outline has at most {MOST_CORNERS} corners, and this has {len(args['outline'])}."
    return (
        None
        if is_simple(args["outline"])
        else "An outline needs three or more corners in order, and must not cross itself."
    )


def _add(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    terrain = rules.ground(tx.things).terrain
    traits = tuple(trait for trait in get_args(TerrainTrait) if trait in args["traits"])
    piece = TerrainPiece(next_piece_number(terrain), args["name"], args["outline"], traits)
    _change(rules, tx, (*terrain, piece), f"{piece.title} is put on the table.")


def _moved(rules: MiniatureRules, things: FieldStore, args: Args) -> TerrainPiece:
    from gm_assist.mechanics.battlefield.terrain_layout import moved  # slow to import

    piece = next(piece for piece in rules.ground(things).terrain if piece.number == args["piece"])
    return piece._replace(points=moved(piece.points, args["to"], args["turn"] or 0))


def _move(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    piece = _moved(rules, tx.things, args)
    terrain = [piece if other.number == piece.number else other for other in rules.ground(tx.things).terrain]
    _change(rules, tx, terrain, f"{piece.title} is moved.")


def _remove(rules: MiniatureRules, tx: GameTransaction, args: Args) -> None:
    terrain = rules.ground(tx.things).terrain
    gone = [piece for piece in terrain if args["piece"] in (None, piece.number)]
    news = (
        f"{gone[0].title} is removed."
        if args["piece"]
        else f"The table is cleared of {counted(len(gone), 'piece')} of terrain."
    )
    _change(rules, tx, [piece for piece in terrain if piece not in gone], news if gone else "")
