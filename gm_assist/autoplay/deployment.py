"""Moves a side's miniatures as far forward as their zones allow, once the app has deployed them.

A tactician deploys like this, and it is where a person's miniatures stand until they move them.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import dist

from gm_assist.autoplay.agenda import steps_of_this_phase
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround, Zone
from gm_assist.mechanics.miniatures.placement import bases_on_the_table, has_room
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import STANDING, ZONES, radius_of
from gm_assist.scenario.field_store import Seat

_SPACING = 1.5
"""The inches between the places that miniatures are deployed on, which leaves room for real bases."""
_INSET = 0.25
"""The least inches that a deployed miniature's centre keeps inside the edge of its zone."""


def forward_deployment(table: MiniatureRules, game: Game, seat: Seat) -> list[Command]:
    """Return the commands that move each miniature, within its zone, towards the nearest objective.

    An objective is an area that an order has a range to. If there is none, it is the centre. With no VP to
    race for, or once any of the side's miniatures has been placed, they all stay where they are.
    """
    things, place = game.state.things, table.names["place"]
    placed = (
        move.args["token"]
        for past in steps_of_this_phase(game)
        for move in past.step.moves
        if move.action == place
    )
    if not game.book.has_vp or any(things[token]["owner"] == seat for token in placed):
        return []
    ground, keys = (
        table.ground(things),
        (key for rule in table.orders if rule.spec.within for key in rule.areas),
    )
    objectives = [table.areas[key] for key in keys] or [table.areas["centre"]]
    taken, commands = bases_on_the_table(table, things), []
    for miniature in STANDING.of(things[seat]):
        start, radius = things[miniature]["at"], radius_of(things[miniature])
        objective = min(objectives, key=partial(ground.distance_to_area, start))
        zone = next((zone for zone in ZONES.of(things[seat]) if ground.is_in_zones(start, [zone])), None)
        taken.remove((start, radius))
        spots = _places_nearest_first(ground.edges, zone, objective, radius) if zone else ()
        spot = next(
            (spot for spot in spots if has_room(ground, spot, radius, taken) and (spot, radius) not in taken),
            start,
        )
        taken.append((spot, radius))
        if spot != start:
            commands.append(Command(place, {"token": miniature, "to": spot}))
    return commands


@lru_cache(maxsize=256)
def _places_nearest_first(
    edges: BattlefieldArea, zone: Zone, objective: BattlefieldArea, radius: float
) -> Sequence[Point]:
    """Return a grid of places at which a base is wholly in a deployment zone, the nearest to an objective
    first.
    """
    (_, west, north, width, depth), limits = zone
    ground, inset = BattlefieldGround(edges.width, edges.depth), max(_INSET, radius + 0.01)
    grid = ((x, y) for x in _evenly_spaced(west, width, inset) for y in _evenly_spaced(north, depth, inset))

    def remoteness(point: Point) -> tuple[float, float]:
        return round(ground.distance_to_area(point, objective), 2), dist(point, objective.middle)

    return sorted(
        (
            point
            for point in grid
            if ground.meets_limits(point, limits, inset) and ground.is_in_zones(point, [zone], radius)
        ),
        key=remoteness,
    )


def _evenly_spaced(start: float, length: float, inset: float) -> list[float]:
    """Return coordinates from just inside one edge of a zone to just inside the other."""
    span = length - 2 * inset
    if (gaps := int(span / _SPACING)) < 1:
        return [start + length / 2]
    return [round(start + inset + span * number / gaps, 2) for number in range(gaps + 1)]
