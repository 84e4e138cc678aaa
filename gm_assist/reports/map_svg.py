"""Renders a map's shapes as SVG, for the printed page, the phones and the TV.

The drawing's unit is an inch of battlefield. Colours and line widths are left to each page's style sheet,
which goes by the elements' classes. The result is a tree of elements and not markup, so that a page can put
users' words in as text. Shapes that only help someone to give an order in the terminal are not drawn.
"""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, PlacementDistanceRule, Point
from gm_assist.mechanics.battlefield.legend import inches
from gm_assist.reports.map_shapes import (
    DrawnMapCaption,
    DrawnMapMarker,
    DrawnMapRegion,
    DrawnMapToken,
    DrawnRangeRing,
    MapDrawing,
    MapShape,
)
from gm_assist.scenario.field_store import Seat
from gm_assist.scenario.limits import MOST_PLAYERS

_MAJOR_GRID_INCHES = 6
_LETTERS_ACROSS_A_SCREEN = 22
"""The longer side of the battlefield is this many times the size of the type on a screen."""
_LETTER_WIDTH, _LINE_HEIGHT = 0.68, 1.1
"""The width of an average letter and the height of a line of type on a screen, in ems."""


class SvgElement(NamedTuple):
    """One element of an SVG image: its tag, its attributes, and the elements or text inside it."""

    tag: str
    attributes: Mapping[str, str | float]
    children: Sequence["SvgElement | str"] = ()


def map_svg(drawing: MapDrawing, *, scale: int | None = None) -> SvgElement:
    """Render a map as an SVG image.

    With a `scale`, such as 8 for 1:8, the map is for printing: it has that size on paper, a ruler, a grid of
    inches and bases of their true size. Without, it fills its place on a screen, with large type.
    """
    return _SvgRenderer(drawing, scale).image()


class _SvgRenderer:
    """A renderer of one map's shapes as SVG elements, for paper or for a screen."""

    def __init__(self, drawing: MapDrawing, scale: int | None) -> None:
        self._ground, self._shapes = drawing
        self._width, self._depth = self._ground.edges.width, self._ground.edges.depth
        self._is_printed = scale is not None
        self._millimetre = (scale or 0) / 25.4
        """A millimetre of paper, in the drawing's unit."""
        self._em = max(self._width, self._depth) / _LETTERS_ACROSS_A_SCREEN
        """The size of the type on a screen, in the drawing's unit."""
        self._clip_paths = 0

    def image(self) -> SvgElement:
        """Return the whole image. On paper the zones are opaque, so the grid is drawn over them."""
        margin = 7 * self._millimetre if self._is_printed else 0.7 * self._em
        width, height = self._width + 2 * margin, self._depth + 2 * margin
        attributes: dict[str, str | float] = {
            "class": "map",
            "role": "img",
            "aria-label": "The map, with north at the top",
            "viewBox": f"{-margin} {-margin} {width} {height}",
        }
        zones, lines, labels = list[SvgElement](), list[SvgElement](), list[SvgElement]()
        for shape in self._shapes:
            if isinstance(shape, DrawnMapRegion) and not shape.area.is_line:
                zones += self._elements(shape)
            else:
                (lines if isinstance(shape, DrawnMapRegion | DrawnRangeRing) else labels).extend(
                    self._elements(shape)
                )
        edge = SvgElement("rect", {"class": "table", "width": self._width, "height": self._depth})
        if self._is_printed:
            attributes["width"], attributes["height"] = (
                f"{side / self._millimetre}mm" for side in (width, height)
            )
            attributes["style"] = f"--mm: {self._millimetre}px"
            return SvgElement("svg", attributes, [*zones, *self._graph_paper(), edge, *lines, *labels])
        attributes["font-size"] = self._em
        grid = self._grid(_MAJOR_GRID_INCHES, "grid")
        return SvgElement("svg", attributes, [edge, grid, *zones, *lines, *labels])

    def _elements(self, shape: MapShape) -> Iterator[SvgElement]:
        match shape:
            case DrawnMapRegion():
                yield from self._region(shape)
            case DrawnRangeRing((x, y), radius, owner):
                yield SvgElement("circle", {"class": _classes("line", owner), "cx": x, "cy": y, "r": radius})
                if self._is_printed:
                    yield _text(inches(radius), (x, y - radius))
            case DrawnMapMarker():
                kind = "placed" if shape.is_suggested else "marker"
                yield self._disc(shape.letter, shape.at, self._radius_of(shape), _classes(kind, shape.owner))
            case DrawnMapToken(token):
                kind = "marker" if token.is_marker else "ready" if token.ready else ""
                yield self._disc(token.label, token.at, 0.7 * self._em, _classes(kind, token.owner))
            case DrawnMapCaption():
                yield from self._printed_caption(shape) if self._is_printed else self._screen_caption(shape)

    # The grid

    def _grid(self, spacing: int, classes: str) -> SvgElement:
        down = (f"M{x},0v{self._depth}" for x in range(spacing, int(self._width) + 1, spacing))
        across = (f"M0,{y}h{self._width}" for y in range(spacing, int(self._depth) + 1, spacing))
        return SvgElement("path", {"class": classes, "d": "".join((*down, *across))})

    def _graph_paper(self) -> Iterator[SvgElement]:
        """Yield a grid of inches, with a ruler along the north and west edges."""
        yield self._grid(1, "grid")
        yield self._grid(_MAJOR_GRID_INCHES, "grid major")
        for x in range(0, int(self._width) + 1, _MAJOR_GRID_INCHES):
            yield _text(inches(x), (x, -3 * self._millimetre), "ruler")
        for y in range(0, int(self._depth) + 1, _MAJOR_GRID_INCHES):
            yield _text(inches(y), (-3.8 * self._millimetre, y), "ruler")

    # Regions

    def _region(self, region: DrawnMapRegion) -> Iterator[SvgElement]:
        """Yield a clipping path for each of the region's limits, and then the region inside them all."""
        _, x, y, width, depth = region.area
        if region.role == "quarters":
            kind, path = "line quarters", f"M{x},{y}l{width},{depth}"
        else:
            kind, path = "line" if region.area.is_line else "zone", f"M{x},{y}h{width}v{depth}h{-width}z"
        element = SvgElement("path", {"class": _classes(kind, region.owner), "d": path})
        for limit in region.limits:
            self._clip_paths += 1
            name = f"clip-{self._clip_paths}"
            outline = SvgElement("path", {"d": self._outline_of(limit), "clip-rule": "evenodd"})
            yield SvgElement("clipPath", {"id": name}, [outline])
            element = SvgElement("g", {"clip-path": f"url(#{name})"}, [element])
        yield element

    def _outline_of(self, limit: PlacementDistanceRule) -> str:
        """Return an even-odd path around all the points that meet a limit."""
        how, area, gap = limit
        if how == "away_from":
            return _path_around(self._ground.edges, 0) + _path_around(area, gap)
        if how == "wholly_within":
            return _path_around(area, gap)
        width, depth = (max(side - 2 * gap, 0) for side in (area.width, area.depth))
        return _path_around(BattlefieldArea("", area.x + gap, area.y + gap, width, depth), 0)

    def _middle_of(self, region: DrawnMapRegion) -> Point:
        """Return the middle of the part of a region that its limits leave, judged from a grid of samples."""
        area, shares = region.area, [(step + 0.5) / 12 for step in range(12)]
        samples = [(area.x + area.width * x, area.y + area.depth * y) for x in shares for y in shares]
        inside = [point for point in samples if self._ground.meets_limits(point, region.limits)] or samples
        return fmean(x for x, _ in inside), fmean(y for _, y in inside)

    # Discs and captions

    def _radius_of(self, marker: DrawnMapMarker) -> float:
        """Return the radius to draw a marker with. On a screen it is at least large enough for a letter."""
        return marker.radius if self._is_printed else max(marker.radius, 0.65 * self._em)

    def _disc(self, label: str, at: Point, radius: float, classes: str) -> SvgElement:
        circle = SvgElement("circle", {"cx": at[0], "cy": at[1], "r": radius})
        size = None if self._is_printed else self._em * (0.72 if len(label) > 1 else 0.9)
        return SvgElement("g", {"class": f"disc {classes}"}, [circle, _text(label, at, size=size)])

    def _printed_caption(self, shape: DrawnMapCaption) -> Iterator[SvgElement]:
        """Yield a zone's caption as one line, and any other caption above, beside and below its subject."""
        caption, (x, y), subject = shape
        if isinstance(subject, DrawnMapRegion):
            yield _text(" · ".join(filter(None, caption)), self._middle_of(subject))
            return
        radius, millimetre = subject.radius if subject else 0, self._millimetre
        if caption.above:
            yield _text(caption.above, (x, y - radius - 2.5 * millimetre))
        if caption.beside:
            yield _text(caption.beside, (x + radius + 1.5 * millimetre, y), "beside")
        if caption.below:
            yield _text(caption.below, (x, y + radius + 2.5 * millimetre))

    def _screen_caption(self, shape: DrawnMapCaption) -> Iterator[SvgElement]:
        """Yield a caption as a stack of lines: in a zone, under a marker, or over a marker in the south."""
        caption, (x, y), subject = shape
        lines, line_height, owner = list(filter(None, caption)), _LINE_HEIGHT * self._em, None
        if isinstance(subject, DrawnMapMarker):
            radius = self._radius_of(subject)
            top = y + radius if y < 0.7 * self._depth else y - radius - len(lines) * line_height
            first_line = top + 0.6 * self._em
        else:
            if subject:
                (x, y), owner = self._middle_of(subject), subject.owner
            first_line = y - (len(lines) - 1) / 2 * line_height
        for row, line in enumerate(lines):
            yield self._text_inside_edges(line, (x, first_line + row * line_height), owner)

    def _text_inside_edges(self, text: str, at: Point, owner: Seat | None) -> SvgElement:
        """Return a line of text that is moved in from the battlefield's edges.

        A player's text is shrunk to fit half of the map, because another player's may be beside it.
        """
        ems = len(text) * _LETTER_WIDTH
        size = min(self._em, self._width / 2 / ems) if owner else self._em
        across, down = min(ems * size, self._width) / 2, 0.7 * self._em
        room = BattlefieldArea("", across, down, self._width - 2 * across, self._depth - 2 * down)
        return _text(text, self._ground.nearest_point_in(at, room), _classes("", owner), size)


def _text(text: str, at: Point, classes: str = "", size: float | None = None) -> SvgElement:
    attributes: dict[str, str | float] = {"x": at[0], "y": at[1], "class": classes}
    return SvgElement("text", attributes | ({"font-size": size} if size else {}), [text])


def _classes(kind: str, owner: Seat | None) -> str:
    """Return an element's classes, with those that give a player's colour if it has an owner."""
    return f"{kind} player p{(owner - 1) % MOST_PLAYERS + 1}".strip() if owner else kind


def _path_around(area: BattlefieldArea, gap: float) -> str:
    """Return the closed path that keeps `gap` inches outside an area, with rounded corners."""
    corner = f"a{gap:g},{gap:g} 0 0 1 "
    return (
        f"M{area.x:g},{area.y - gap:g}h{area.width:g}{corner}{gap:g},{gap:g}"
        f"v{area.depth:g}{corner}{-gap:g},{gap:g}h{-area.width:g}{corner}{-gap:g},{-gap:g}"
        f"v{-area.depth:g}{corner}{gap:g},{-gap:g}z"
    )
