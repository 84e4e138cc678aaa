"""Putting miniatures and markers on the table, and taking them off."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import dist
from string import ascii_uppercase

from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.events import PieceCreated
from gm_assist.engine.model.transaction import Transaction
from gm_assist.errors import RuleFault
from gm_assist.mechanics.battlefield.geometry import Area, BattlefieldMap, Feature, Point
from gm_assist.mechanics.battlefield.layout import suggest_layout
from gm_assist.mechanics.miniatures.rules import Tabletop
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
    Profile,
    markers_lettered,
    numbered,
)
from gm_assist.mechanics.miniatures.walking import front_of, towards
from gm_assist.scenario.field_store import GAME, FieldValue, PieceId, Seat
from gm_assist.text import counted, fold, unaccented

_LAYOUTS = 8
"""Finding places for markers is slow, so there are only so many layouts of each group."""
_SPREAD = 3
"""A side deploys among this many times as many places as it needs, at the front of its zone."""
_CONTACT = 1.5
"""A marker that moves by itself stops this far from a miniature."""


def _create(tx: Transaction, kind: str, fields: dict[str, FieldValue]) -> PieceId:
    thing = PieceId(len(tx.things))
    tx.emit(PieceCreated(kind))
    for name, value in fields.items():
        tx.set(thing, name, value)
    return thing


def add_marker(tx: Transaction, sign: str, name: str, owner: Seat | None, at: Point) -> PieceId:
    alike = [tx.things[one] for one in markers_lettered(tx.things, sign)]
    number = 1 + max((one["number"] for one in alike if one["owner"] == owner), default=0)
    serial = 1 + max((one["serial"] for one in alike), default=0)
    fields = {"sign": sign, "name": name, "label": f"{sign}{serial}", "serial": serial, "number": number}
    marker = _create(tx, MARKER, {**fields, "owner": owner, "at": at, "carrier": None, "taken_by": None})
    tx.put(GAME, MARKERS, (*MARKERS.of(tx.things[GAME]), marker))
    return marker


def deploy(table: Tabletop, tx: Transaction, layout: int) -> None:
    """Every side that is not on the table yet; and the markers, the first time."""
    things = tx.things
    features = table.features(things, tx.field_rules.wording)
    if not DEPLOYED.of(things[GAME]):
        tx.put(GAME, DEPLOYED, True)
        _set_out_markers(table, tx, [one for one in features if one.sign], layout)
    for seat in things[GAME]["living"]:
        if not ZONES.of(things[seat]):
            zones = [(one.area, one.limits) for one in features if one.shape == "zone" and one.owner == seat]
            tx.put(seat, ZONES, tuple(zones) or ((table.areas["edges"], ()),))
            _deploy_side(table, tx, seat, Dice(layout, "deploy", seat))


def _set_out_markers(table: Tabletop, tx: Transaction, features: Sequence[Feature], layout: int) -> None:
    for _, group in groupby(sorted(features, key=lambda one: one.group), key=lambda one: one.group):
        for feature, at in _places(table.areas["edges"], tuple(group), layout % _LAYOUTS):
            add_marker(tx, feature.letter, feature.name or "marker", feature.owner, at)


@lru_cache(maxsize=512)
def _places(edges: Area, group: tuple[Feature, ...], seed: int) -> list[tuple[Feature, Point]]:
    if (placed := suggest_layout(BattlefieldMap(edges.width, edges.depth, group), seed)) is None:
        raise RuleFault(f"There is no room on the table for these markers: {group[0].text}.")
    fixed = [(one, one.area.middle) for one in group if one.shape == "marker"]
    return sorted(fixed + placed, key=lambda entry: entry[1])


def _roll_call(table: Tabletop, tx: Transaction, seat: Seat) -> Iterator[tuple[str, Profile, PieceId | None]]:
    """A piece has the profile of its name, or else the force's last."""
    things, force = tx.things, table.force_of(tx.things, seat)
    if table.plural is None:
        for one in force:
            yield from ((name, one, None) for name in numbered(one.name, one.number))
        return
    named = {fold(one.name): one for one in force}
    for piece in (piece for piece in things[seat][table.plural] if not things[piece]["out"]):
        name = things[piece]["name"]
        yield name, named.get(fold(name)) or named.get(fold(re.sub(r"-[0-9]+$", "", name)), force[-1]), piece


def _letter_for(table: Tabletop, tx: Transaction, seat: Seat) -> str:
    """From the player's name if it can be. No label is then a marker's, another side's or a player's name."""
    things = tx.things
    forces = (FORCE.of(things[other]) for other in things[GAME]["players"])
    taken = {things[force[0]]["label"][0] for force in forces if force} | table.signs
    names = (things[other]["name"].upper() for other in things[GAME]["players"])
    taken |= {name[0] for name in names if name[1:].isdigit()}
    letters = unaccented(things[seat]["name"]).upper()[:1] + ascii_uppercase
    return next(letter for letter in letters if letter in ascii_uppercase and letter not in taken)


def _deploy_side(table: Tabletop, tx: Transaction, seat: Seat, dice: Dice) -> None:
    """It is split evenly between its zones."""
    side, zones = list(_roll_call(table, tx, seat)), ZONES.of(tx.things[seat])
    each, centre, letter = (
        -(-len(side) // len(zones)),
        table.areas["centre"].middle,
        _letter_for(table, tx, seat),
    )
    places = [dice.some(front_of(zone, centre)[: _SPREAD * each + 2], each) for zone in zones]
    force = []
    for index, (name, one, piece) in enumerate(side):
        own = places[index % len(zones)]
        fields = {"name": name, "label": f"{letter}{index + 1}", "owner": seat, "piece": piece, "down": False}
        fields |= {"move": one.move, "reach": one.reach, "actions": one.actions, "odds": one.odds}
        fields |= {"tough": one.tough, "kind": one.kind, "cost": one.cost, "carries": ()}
        force.append(_create(tx, MINIATURE, {**fields, "at": own[index // len(zones) % len(own)]}))
    for key in (FORCE, STANDING, READY):
        tx.put(seat, key, tuple(force))
    tx.set(seat, "standing", len(force))
    whose = "their own force" if OWN_FORCE.of(tx.things[seat]) else "the stand-in figures"
    tx.say("{player} deploys {text}, with {text}.", seat, counted(len(force), "miniature"), whose)


def take_off(tx: Transaction, miniature: PieceId) -> None:
    """What it carried stays where it fell."""
    things = tx.things
    own = things[miniature]
    seat = own["owner"]
    for marker in own["carries"]:
        tx.set(marker, "at", own["at"])
        tx.set(marker, "carrier", None)
    tx.set(miniature, "carries", ())
    tx.set(miniature, "down", True)
    for key in (STANDING, READY):
        tx.put(seat, key, tuple([one for one in key.of(things[seat]) if one != miniature]))
    tx.set(seat, "standing", things[seat]["standing"] - 1)
    tx.set(seat, "fallen", things[seat]["fallen"] + 1)
    if (now := ACTING.of(things[GAME])) and now[0] == miniature:
        tx.put(GAME, ACTING, (miniature, 0, ()))


def follow_those_out(tx: Transaction) -> None:
    """A miniature leaves the table with its player or its piece."""
    things = tx.things
    for seat in things[GAME]["players"]:
        for miniature in STANDING.of(things[seat]):
            if things[seat]["out"] or ((piece := things[miniature]["piece"]) and things[piece]["out"]):
                take_off(tx, miniature)


def drift(tx: Transaction, marker: PieceId, goal: Point, inches: float) -> None:
    things, start = tx.things, tx.things[marker]["at"]
    standing = (things[one]["at"] for seat in things[GAME]["players"] for one in STANDING.of(things[seat]))
    ahead = [
        at for at in standing if dist(at, goal) < dist(start, goal) and dist(at, start) < inches + _CONTACT
    ]
    reached = start
    for halves in range(1, int(2 * inches) + 1):
        step = towards(start, goal, halves / 2)
        if any(dist(step, at) < min(_CONTACT, dist(reached, at)) for at in ahead):
            break
        reached = step
    tx.set(marker, "at", reached)
