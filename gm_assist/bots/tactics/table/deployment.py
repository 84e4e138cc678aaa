"""Where a tactician puts its miniatures, once the app has deployed them: as far forward as it may."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist

from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.battlefield.geometry import Area, Point
from gm_assist.mechanics.battlefield.ground import Ground as BattlefieldGround
from gm_assist.mechanics.battlefield.ground import Zone, ground_of
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.mechanics.miniatures.store import STANDING, ZONES
from gm_assist.scenario.field_store import FieldStore, Seat

_APART = 1.5
"""Inches between places, which leaves room for real bases."""
_INSET = 0.25


def redeployment(table: Tabletop, things: FieldStore, seat: Seat) -> list[Command]:
    """Each stays in its zone, and gets near to the nearest area that an order is for, or else the centre."""
    ground = ground_of(table.areas, things)
    keys = (key for rule in table.orders if rule.spec.within for key in rule.areas)
    aims, taken, commands = [table.areas[key] for key in keys] or [table.areas["centre"]], set[Point](), []
    for miniature in STANDING.of(things[seat]):
        at = things[miniature]["at"]
        aim = min(aims, key=lambda area: ground.distance_to_area(at, area))
        zone = next((zone for zone in ZONES.of(things[seat]) if ground.is_in_zones(at, [zone])), None)
        free = (place for place in _places(ground, zone, aim) if place not in taken) if zone else iter(())
        taken.add(place := next(free, at))
        if place != at:
            commands.append(Command(table.names["place"], {"token": miniature, "to": place}))
    return commands


@lru_cache(maxsize=64)
def _places(ground: BattlefieldGround, zone: Zone, aim: Area) -> Sequence[Point]:
    """The nearest to the aim first."""
    (_, west, north, width, depth), limits = zone
    points = ((x, y) for x in _spaced(west, width) for y in _spaced(north, depth))
    legal = (point for point in points if ground.meets_limits(point, limits, _INSET))
    return sorted(
        legal, key=lambda point: (round(ground.distance_to_area(point, aim), 2), dist(point, aim.middle))
    )


def _spaced(start: float, length: float) -> list[float]:
    """From one edge to the other."""
    span = length - 2 * _INSET
    if (gaps := int(span / _APART)) < 1:
        return [start + length / 2]
    return [round(start + _INSET + span * number / gaps, 2) for number in range(gaps + 1)]
