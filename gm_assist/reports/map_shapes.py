"""Turns a battlefield into the one list of shapes from which every map is drawn.

`map_drawing` decides what is on a map. Two renderers decide how it looks: `reports/map_svg.py` for paper,
phones and the TV, and `tui/text/map_canvas.py` for the terminal. To put something new on every map, add a
shape here, and give each renderer a case for it. Positions and lengths are in inches.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import (
    BattlefieldArea,
    BattlefieldMap,
    MapCaption,
    MapFeature,
    PlacementDistanceRule,
    Point,
)
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.battlefield.layout import MarkerLayout, placement_limits
from gm_assist.mechanics.miniatures.view import MiniatureOrMarker, MiniaturesView
from gm_assist.scenario.field_store import PieceId, Seat


class DrawnMapRegion(NamedTuple):
    """A part of the map to shade or rule: the part of a rectangle or a line that meets some limits."""

    role: Literal["zone", "quarters", "allowed"]
    """What the region is: a zone, a line between quarters, or where a marker is allowed to be placed."""
    area: BattlefieldArea
    limits: tuple[PlacementDistanceRule, ...] = ()
    base_radius: float = 0
    """The radius of the base that has to meet the limits."""
    owner: Seat | None = None


class DrawnRangeRing(NamedTuple):
    """A circle on the map that shows a distance from a point, such as an objective's scoring range."""

    centre: Point
    radius: float
    owner: Seat | None


class DrawnMapMarker(NamedTuple):
    """A lettered disc on the map, for a marker at its fixed position or at a suggested one."""

    letter: str
    at: Point
    radius: float
    owner: Seat | None
    is_suggested: bool = False
    number: int | None = None
    """Tells apart suggested markers that have the same letter."""

    @property
    def label(self) -> str:
        return f"{self.letter}{self.number or ''}"


class DrawnMapCaption(NamedTuple):
    """Words on the map that belong to a zone, a marker or a point."""

    caption: MapCaption
    at: Point
    subject: DrawnMapRegion | DrawnMapMarker | None
    """The zone that the words are written in, or the marker that they are written around."""


class DrawnMapToken(NamedTuple):
    """A miniature, or a marker whose position the game tracks, drawn on the map with its label."""

    token: MiniatureOrMarker
    is_selected: bool


class DrawnWalkRange(NamedTuple):
    """The outline on the map of how far the selected miniature can walk for some of its action points."""

    start: Point
    inches: float
    owner: Seat
    is_furthest: bool
    """Whether the walk would take all the miniature's action points."""


class DrawnMovementTrail(NamedTuple):
    """A dotted line on the map, for a move that has just been made or for one that is planned."""

    start: Point
    end: Point
    owner: Seat | None
    is_planned: bool


class DrawnMapCursor(NamedTuple):
    """The cross on the map with which a person points at a position."""

    at: Point


MapShape: TypeAlias = (
    DrawnMapRegion
    | DrawnRangeRing
    | DrawnMapMarker
    | DrawnMapCaption
    | DrawnMapToken
    | DrawnWalkRange
    | DrawnMovementTrail
    | DrawnMapCursor
)


class MapDrawing(NamedTuple):
    """All that a renderer needs to draw a map: the battlefield's ground, and the shapes on it."""

    ground: BattlefieldGround
    shapes: Sequence[MapShape]


class MapHighlight(NamedTuple):
    """What to pick out on the map while an order is given: a miniature, its range, its goal and a cursor."""

    selected: PieceId | None = None
    action_points: int = 0
    pace: float = 0
    """The inches that the selected miniature walks for each of its action points."""
    goal: Point | None = None
    """Where the selected miniature is being sent."""
    cursor: Point | None = None
    route: tuple[Point, ...] = ()
    """The way that the selected miniature would go, as the points at which it starts, turns and ends."""
    first_move: str | None = None
    """The manoeuvre that the selected miniature has been told to begin with, such as `dash`."""


class MiniaturesMapOverlay(NamedTuple):
    """The miniatures and markers to draw over a scenario's map, in a game that tracks their positions."""

    ground: BattlefieldGround
    tokens: Sequence[MiniatureOrMarker]
    tracked_marker_letters: frozenset[str]
    """The letters of the markers that are among the tokens, and so are not drawn where the map has them."""
    earlier_positions: Mapping[PieceId, Point]
    """Where the tokens were a moment ago. Each token that has moved since then leaves a trail."""
    highlight: MapHighlight


def miniatures_overlay(
    game: Game, since: int | None = None, highlight: MapHighlight | None = None
) -> MiniaturesMapOverlay | None:
    """Return a game's miniatures and markers for the map, or None if no forces are deployed.

    With `since`, the serial number of a record of the game, the moves made after that record leave trails.
    """
    miniatures = MiniaturesView(View(game, TABLE))
    if not miniatures.is_deployed():
        return None
    earlier = {}
    if since is not None:
        steps = bisect_right(game.done, since, key=lambda past: past.serial)
        earlier = {
            token.id: token.at for token in MiniaturesView(View(game.after_steps(steps), TABLE)).tokens()
        }
    letters = miniatures.tracked_marker_letters()
    return MiniaturesMapOverlay(
        miniatures.ground(), miniatures.tokens(), letters, earlier, highlight or MapHighlight()
    )


def map_drawing(
    plan: BattlefieldMap,
    scene: MiniaturesMapOverlay | None = None,
    *,
    layout: MarkerLayout | None = None,
    show_limits_of: Sequence[MapFeature] = (),
) -> MapDrawing:
    """Return the shapes of a map, with any miniatures on it.

    The app does not know where players have placed markers, so those are drawn only from a suggested `layout`
    or from the scene. The map shades where each marker of `show_limits_of` may be placed.
    """
    ground = scene.ground if scene else BattlefieldGround(plan.width, plan.depth)
    if scene:
        untracked = (
            feature for feature in plan.features if feature.letter not in scene.tracked_marker_letters
        )
        plan = plan._replace(features=tuple(untracked))
    shapes = [shape for feature in plan.features for shape in _feature_shapes(feature, ground.edges)]
    shapes += (
        DrawnMapRegion("allowed", ground.edges, placement_limits(plan, marker), marker.radius)
        for marker in show_limits_of
    )
    shapes += suggested_markers(layout or [])
    shapes += _scene_shapes(scene) if scene else ()
    return MapDrawing(ground, shapes)


def suggested_markers(layout: MarkerLayout) -> Iterator[DrawnMapMarker]:
    """Yield the markers of a suggested layout, numbering those that share a letter."""
    totals, so_far = Counter(marker.sign for marker, _ in layout), Counter[str]()
    for marker, at in layout:
        so_far[marker.sign] += 1
        number = so_far[marker.sign] if totals[marker.sign] > 1 else None
        yield DrawnMapMarker(marker.sign, at, marker.radius, marker.owner, is_suggested=True, number=number)


def _feature_shapes(feature: MapFeature, edges: BattlefieldArea) -> Iterator[MapShape]:
    middle = feature.area.middle
    subject: DrawnMapRegion | DrawnMapMarker | None = None
    match feature.shape:
        case "quarters":
            yield DrawnMapRegion("quarters", BattlefieldArea("", 0, edges.depth / 2, edges.width, 0))
            yield DrawnMapRegion("quarters", BattlefieldArea("", edges.width / 2, 0, 0, edges.depth))
        case "zone":
            yield (subject := DrawnMapRegion("zone", feature.area, feature.limits, owner=feature.owner))
        case "ring":
            yield DrawnRangeRing(middle, feature.radius, feature.owner)
        case "marker":
            yield (subject := DrawnMapMarker(feature.sign, middle, feature.radius, feature.owner))
    if any(feature.caption):
        yield DrawnMapCaption(feature.caption, middle, subject)


def _scene_shapes(scene: MiniaturesMapOverlay) -> Iterator[MapShape]:
    highlight = scene.highlight
    selected = next((token for token in scene.tokens if token.id == highlight.selected), None)
    if selected and selected.owner:
        for spent in range(1, highlight.action_points + 1):
            is_furthest = spent == highlight.action_points
            yield DrawnWalkRange(selected.at, spent * highlight.pace, selected.owner, is_furthest)
    for token in scene.tokens:
        if (start := scene.earlier_positions.get(token.id, token.at)) != token.at:
            yield DrawnMovementTrail(start, token.at, token.owner, is_planned=False)
    if selected and (goal := highlight.cursor or highlight.goal):
        yield DrawnMovementTrail(selected.at, goal, selected.owner, is_planned=True)
    yield from (DrawnMapToken(token, token is selected) for token in scene.tokens)
    if highlight.cursor:
        yield DrawnMapCursor(highlight.cursor)
