"""Moves a tactician's miniatures as far forward as their zones allow, once the app has deployed them."""

from collections.abc import Sequence
from functools import lru_cache

from gm_assist.bots.targets import nearest_area
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround, Zone
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import STANDING, ZONES
from gm_assist.scenario.field_store import FieldStore, Seat

_SPACING = 1.5
"""The inches between the places that miniatures are deployed on, which leaves room for real bases."""
_INSET = 0.25
"""The inches that a deployed miniature keeps inside the edge of its zone."""


def redeployment(table: MiniatureRules, things: FieldStore, seat: Seat) -> list[Command]:
    """Return the commands that move each miniature, within its zone, towards the nearest objective.

    An objective is an area that an order has a range to. If there is none, it is the centre.
    """
    ground, keys = (
        table.ground(things),
        (key for rule in table.orders if rule.spec.within for key in rule.areas),
    )
    objectives = [table.areas[key] for key in keys] or [table.areas["centre"]]
    taken, commands = set[Point](), []
    for miniature in STANDING.of(things[seat]):
        start = things[miniature]["at"]
        objective = nearest_area(ground, start, objectives)
        zone = next((zone for zone in ZONES.of(things[seat]) if ground.is_in_zones(start, [zone])), None)
        places = _places_nearest_first(ground, zone, objective) if zone else ()
        taken.add(place := next((place for place in places if place not in taken), start))
        if place != start:
            commands.append(Command(table.names["place"], {"token": miniature, "to": place}))
    return commands


@lru_cache(maxsize=64)
def _places_nearest_first(
    ground: BattlefieldGround, zone: Zone, objective: BattlefieldArea
) -> Sequence[Point]:
    """Return a grid of legal places in a deployment zone, the nearest to an objective first."""
    (_, west, north, width, depth), limits = zone
    grid = ((x, y) for x in _evenly_spaced(west, width) for y in _evenly_spaced(north, depth))

    def remoteness(point: Point) -> tuple[float, float]:
        return round(ground.distance_to_area(point, objective), 2), ground.distance(point, objective.middle)

    return sorted((point for point in grid if ground.meets_limits(point, limits, _INSET)), key=remoteness)


def _evenly_spaced(start: float, length: float) -> list[float]:
    """Return coordinates from just inside one edge of a zone to just inside the other."""
    span = length - 2 * _INSET
    if (gaps := int(span / _SPACING)) < 1:
        return [start + length / 2]
    return [round(start + _INSET + span * number / gaps, 2) for number in range(gaps + 1)]
