"""Puts miniatures and markers on the battlefield, moves markers that drift, and removes the killed."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from math import ceil
from operator import attrgetter
from string import ascii_uppercase

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.events import PieceCreatedEvent
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.errors import RuleEvaluationError
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, BattlefieldMap, MapFeature, Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround, Zone, ground_of
from gm_assist.mechanics.battlefield.layout import suggest_layout
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import (
    ACTING,
    DEPLOYED,
    FORCE,
    MARKER,
    MARKERS,
    MINIATURE,
    OWN_FORCE,
    READY,
    STANDING,
    ZONES,
    MiniatureProfile,
    all_standing,
    markers_lettered,
    numbered_names,
)
from gm_assist.scenario.field_store import GAME, FieldValue, PieceId, Seat
from gm_assist.text import counted, fold, unaccented

_MARKER_LAYOUTS = 8
"""How many different layouts a group of markers can have. Finding a layout is slow, so each is cached."""
_DEPLOYMENT_SPREAD = 3
"""How many positions at the front of a zone there are to choose from, for each miniature that deploys."""
_DRIFT_CLEARANCE = 1.5
"""The inches short of a miniature at which a marker that moves by itself stops."""
_BASE_RADIUS = 0.6
"""The inches by which a deployed miniature keeps inside its zone's limits, to leave room for its base."""


def _create(tx: GameTransaction, kind: str, fields: dict[str, FieldValue]) -> PieceId:
    thing = PieceId(len(tx.things))
    tx.emit(PieceCreatedEvent(kind))
    for name, value in fields.items():
        tx.set(thing, name, value)
    return thing


def add_marker(tx: GameTransaction, sign: str, name: str, owner: Seat | None, at: Point) -> PieceId:
    """Put a new marker on the battlefield, labelled with its letter and the next free number."""
    others = [tx.things[other] for other in markers_lettered(tx.things, sign)]
    number = 1 + max((other["number"] for other in others if other["owner"] == owner), default=0)
    serial = 1 + max((other["serial"] for other in others), default=0)
    fields = {"sign": sign, "name": name, "label": f"{sign}{serial}", "serial": serial, "number": number}
    marker = _create(tx, MARKER, {**fields, "owner": owner, "at": at, "carrier": None, "taken_by": None})
    tx.put(GAME, MARKERS, (*MARKERS.of(tx.things[GAME]), marker))
    return marker


def deploy(rules: MiniatureRules, tx: GameTransaction, layout: int) -> None:
    """Deploy every side that is not on the battlefield yet. The first deployment also sets out the markers.

    `layout` is the seed that decides all the positions.
    """
    things = tx.things
    features = rules.features(things, tx.field_rules.wording)
    if not DEPLOYED.of(things[GAME]):
        tx.put(GAME, DEPLOYED, True)
        _set_out_markers(rules, tx, [feature for feature in features if feature.sign], layout)
    for seat in things[GAME]["living"]:
        if not ZONES.of(things[seat]):
            zones = [
                (zone.area, zone.limits) for zone in features if zone.shape == "zone" and zone.owner == seat
            ]
            tx.put(seat, ZONES, tuple(zones) or ((rules.areas["edges"], ()),))
            _deploy_side(rules, tx, seat, RandomStream(layout, "deploy", seat))


def _set_out_markers(
    rules: MiniatureRules, tx: GameTransaction, features: Sequence[MapFeature], layout: int
) -> None:
    by_group = attrgetter("group")
    for _, group in groupby(sorted(features, key=by_group), key=by_group):
        for feature, at in _marker_positions(rules.areas["edges"], tuple(group), layout % _MARKER_LAYOUTS):
            add_marker(tx, feature.letter, feature.name or "marker", feature.owner, at)


@lru_cache(maxsize=512)
def _marker_positions(
    edges: BattlefieldArea, group: tuple[MapFeature, ...], seed: int
) -> list[tuple[MapFeature, Point]]:
    """Return a legal position for each marker of one group, from west to east."""
    if (placed := suggest_layout(BattlefieldMap(edges.width, edges.depth, group), seed)) is None:
        raise RuleEvaluationError(f"There is no room on the table for these markers: {group[0].text}.")
    fixed = [(marker, marker.area.middle) for marker in group if marker.shape == "marker"]
    return sorted(fixed + placed, key=lambda entry: entry[1])


def _miniatures_to_deploy(
    rules: MiniatureRules, tx: GameTransaction, seat: Seat
) -> Iterator[tuple[str, MiniatureProfile, PieceId | None]]:
    """Yield the name, the profile and the scenario's own piece, if any, of each miniature of a side.

    A piece gets the profile that has its name, or else the last profile of the force.
    """
    things, force = tx.things, rules.force_of(tx.things, seat)
    if rules.plural is None:
        for profile in force:
            yield from ((name, profile, None) for name in numbered_names(profile.name, profile.number))
        return
    named = {fold(profile.name): profile for profile in force}
    for piece in (piece for piece in things[seat][rules.plural] if not things[piece]["out"]):
        name = things[piece]["name"]
        yield name, named.get(fold(name)) or named.get(fold(re.sub(r"-[0-9]+$", "", name)), force[-1]), piece


def _label_letter(rules: MiniatureRules, tx: GameTransaction, seat: Seat) -> str:
    """Choose the letter that begins the labels of a side's miniatures: the player's initial, if it is free.

    No label can then be taken for a marker, for another side's miniature or for a player's name.
    """
    things = tx.things
    forces = (FORCE.of(things[other]) for other in things[GAME]["players"])
    taken = {things[force[0]]["label"][0] for force in forces if force} | rules.signs
    names = (things[other]["name"].upper() for other in things[GAME]["players"])
    taken |= {name[0] for name in names if name[1:].isdigit()}
    letters = unaccented(things[seat]["name"]).upper()[:1] + ascii_uppercase
    return next(letter for letter in letters if letter in ascii_uppercase and letter not in taken)


def _deploy_side(rules: MiniatureRules, tx: GameTransaction, seat: Seat, dice: RandomStream) -> None:
    """Create one player's miniatures, split evenly between the player's deployment zones."""
    side, zones = list(_miniatures_to_deploy(rules, tx, seat)), ZONES.of(tx.things[seat])
    per_zone, letter = ceil(len(side) / len(zones)), _label_letter(rules, tx, seat)
    ground = ground_of(rules.areas, tx.things)
    positions = [
        dice.some(_deployment_points(ground, zone)[: _DEPLOYMENT_SPREAD * per_zone + 2], per_zone)
        for zone in zones
    ]
    force = []
    for index, (name, profile, piece) in enumerate(side):
        in_zone = positions[index % len(zones)]
        fields = {"name": name, "label": f"{letter}{index + 1}", "owner": seat, "piece": piece, "down": False}
        fields |= {"move": profile.move, "reach": profile.reach, "actions": profile.actions}
        fields |= {"odds": profile.odds, "tough": profile.tough, "kind": profile.kind, "cost": profile.cost}
        fields |= {"carries": (), "at": in_zone[index // len(zones) % len(in_zone)]}
        force.append(_create(tx, MINIATURE, fields))
    for key in (FORCE, STANDING, READY):
        tx.put(seat, key, tuple(force))
    tx.set(seat, "standing", len(force))
    whose = "their own force" if OWN_FORCE.of(tx.things[seat]) else "the stand-in figures"
    tx.say("{player} deploys {text}, with {text}.", seat, counted(len(force), "miniature"), whose)


@lru_cache(maxsize=64)
def _deployment_points(ground: BattlefieldGround, zone: Zone) -> tuple[Point, ...]:
    """Return legal positions two inches apart in a zone, starting with the nearest to the centre.

    A zone that is too small to have any gives its middle.
    """
    area, limits = zone
    across, down = (range(1, ceil(length), 2) for length in (area.width, area.depth))
    grid = ((area.x + x, area.y + y) for x in across for y in down)
    legal = [point for point in grid if ground.meets_limits(point, limits, _BASE_RADIUS)]
    return tuple(sorted(legal, key=partial(ground.distance, ground.edges.middle))) or (area.middle,)


def remove_miniature(tx: GameTransaction, miniature: PieceId) -> None:
    """Take a miniature off the battlefield. Any marker that it carried stays where it fell."""
    things = tx.things
    fields = things[miniature]
    seat = fields["owner"]
    for marker in fields["carries"]:
        tx.set(marker, "at", fields["at"])
        tx.set(marker, "carrier", None)
    tx.set(miniature, "carries", ())
    tx.set(miniature, "down", True)
    for key in (STANDING, READY):
        tx.put(seat, key, tuple([other for other in key.of(things[seat]) if other != miniature]))
    tx.set(seat, "standing", things[seat]["standing"] - 1)
    tx.set(seat, "fallen", things[seat]["fallen"] + 1)
    if (activation := ACTING.of(things[GAME])) and activation[0] == miniature:
        tx.put(GAME, ACTING, (miniature, 0, ()))


def remove_miniatures_of_those_out(tx: GameTransaction) -> None:
    """Remove every miniature whose player, or whose piece in the scenario, is out of the game."""
    things = tx.things
    for seat in things[GAME]["players"]:
        for miniature in STANDING.of(things[seat]):
            if things[seat]["out"] or ((piece := things[miniature]["piece"]) and things[piece]["out"]):
                remove_miniature(tx, miniature)


def drift(rules: MiniatureRules, tx: GameTransaction, marker: PieceId, goal: Point, inches: float) -> None:
    """Move a marker by itself towards a goal, stopping short of any miniature in its way."""
    things = tx.things
    miniatures = [things[miniature]["at"] for miniature in all_standing(things)]
    ground, start = ground_of(rules.areas, things), things[marker]["at"]
    tx.set(marker, "at", ground.walk_until_blocked(start, goal, inches, miniatures, _DRIFT_CLEARANCE))
