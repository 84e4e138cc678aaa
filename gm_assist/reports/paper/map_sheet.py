"""The battlefield as it is before anyone has chosen anything, as shapes for an SVG drawing in inches."""

from math import ceil
from typing import NamedTuple

from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.view import View
from gm_assist.mechanics.battlefield.geometry import Area, BattlefieldMap, Feature, Limit
from gm_assist.mechanics.battlefield.layout import Layout, suggest_layout
from gm_assist.mechanics.battlefield.legend import terms
from gm_assist.mechanics.battlefield.view import MapView

_ROOM, _INCH = 172, 25.4
"""In millimetres: the longest that a side of the table can be drawn."""


class LegendLine(NamedTuple):
    """Features that have the same words, with their measurements."""

    feature: Feature
    terms: list[str]


class MapSheet(NamedTuple):
    """All that the map's sheet shows."""

    plan: BattlefieldMap
    scale: int
    """The table is this many times the size of the drawing."""
    layout: Layout
    """One legal way to set down the markers that players place."""
    legend: list[LegendLine]

    @property
    def millimetres(self) -> float:
        """Of paper, to an inch of table."""
        return _INCH / self.scale

    def clips(self, zone: Feature) -> list[str]:
        """For each of a zone's limits, an even-odd path around the ground that it allows."""
        return [self._allowed(limit) for limit in zone.limits]

    def _allowed(self, limit: Limit) -> str:
        area, inches = limit.area, limit.inches
        if limit.how == "away_from":
            return _around(Area("", 0, 0, self.plan.width, self.plan.depth), 0) + _around(area, inches)
        if limit.how == "wholly_within":
            return _around(area, inches)
        width, depth = (max(side - 2 * inches, 0) for side in (area.width, area.depth))
        return _around(Area("", area.x + inches, area.y + inches, width, depth), 0)

    def caption_at(self, zone: Feature) -> tuple[float, float]:
        """The middle of the ground that its limits leave."""
        area, steps = zone.area, [(step + 0.5) / 12 for step in range(12)]
        points = [(area.x + area.width * x, area.y + area.depth * y) for x in steps for y in steps]
        xs, ys = zip(*(list(filter(zone.allows, points)) or points), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)


def _around(area: Area, r: float) -> str:
    """The path that keeps `r` inches outside an area."""
    corner = f"a{r:g},{r:g} 0 0 1 "
    return (
        f"M{area.x:g},{area.y - r:g}h{area.width:g}{corner}{r:g},{r:g}v{area.depth:g}{corner}{-r:g},{r:g}"
        f"h{-area.width:g}{corner}{-r:g},{-r:g}v{-area.depth:g}{corner}{r:g},{-r:g}z"
    )


def map_sheet(book: Rulebook) -> MapSheet | None:
    names = [f"Player {seat}" for seat in range(1, book.scenario.players.max + 1)]
    plan = MapView(
        View(Game(book, open_game(book, names, {"seed": "0"}, is_a_sample=True)), TABLE)
    ).battlefield()
    if plan is None:
        return None
    alike: dict[str, list[Feature]] = {}
    for feature in plan.features:
        alike.setdefault(feature.text, []).append(feature)
    legend = [LegendLine(features[0], terms(plan, features)) for text, features in alike.items() if text]
    scale = ceil(max(plan.width, plan.depth) * _INCH / _ROOM)
    return MapSheet(plan, scale, suggest_layout(plan, 0) or [], legend)
