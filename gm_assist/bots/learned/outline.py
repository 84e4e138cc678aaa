"""Compares two versions of a scenario, and carries the tactician's weights over from one to the other.

Weights name a move, an order or a card's face by its *place*: its number in the file, as in `kill#1`, `order
2` and `card 3`. An edit can shift the places, so weights are renumbered before another version uses them. An
*outline* is the set of hashes by which two versions are compared.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from gm_assist.bots.learned.fingerprint import face_numbers, rules_without_words
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.schema import CardsSchemaMixin

_PLACE = re.compile(r"[\w-]+#[1-9][0-9]*|\b(?:order|card) [1-9][0-9]*")
"""Matches a place in a heading or a cue. Number 0 is not matched: it is for what the file does not list."""
_WHAT_A_MOVE_DOES = ("action", "with", "sets", "for", "at", "marker", "terrain", "enemy", "attack", "model")
"""The keys that identify a move or an order across versions, even if its conditions, odds or costs change."""


class PlaceIdentity(NamedTuple):
    """Two hashes by which a move, an order or a face is recognised in another version of the scenario."""

    exact: str
    loose: str
    """The fallback hash, which still matches after the move, order or face has been edited or renamed."""


class RulesOutline(NamedTuple):
    """A scenario's rules as hashes, stored with its weights so that other versions can reuse those."""

    rules: frozenset[str]
    """A short hash of each single rule, such as one condition or one number."""
    places: dict[str, PlaceIdentity]
    """The identity of the move, order or face at each place, such as `order 2`."""

    def likeness(self, other: "RulesOutline") -> float:
        """Return the share of the two versions' rules that both have, from 0 to 1: Jaccard's index."""
        return len(self.rules & other.rules) / len(self.rules | other.rules)


@lru_cache(maxsize=16)
def outline_of(book: Rulebook) -> RulesOutline:
    """Return the outline of a scenario's rules."""
    rules, places = rules_without_words(book), {}
    playtest = rules.get("playtest", {})
    for number, move in enumerate(playtest.get("moves", ()), 1):
        places[f"{move.get('action', 'sets')}#{number}"] = _identity_of_move("move", move)
    for number, order in enumerate(playtest.get("table", {}).get("orders", ()), 1):
        places[f"order {number}"] = _identity_of_move("order", order)
    if cards := CardsSchemaMixin.of(book.scenario).cards:
        for face, effect in zip(cards.faces, rules["cards"]["faces"], strict=True):
            identity = PlaceIdentity(_hash("card", face.name), _hash("card", {**effect, "name": None}))
            places.setdefault(f"card {face_numbers(book)[face.name]}", identity)
    return RulesOutline(frozenset(_single_rules("", rules)), places)


def _hash(*values: object) -> str:
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:8]


def _identity_of_move(kind: str, move: Mapping[str, Any]) -> PlaceIdentity:
    return PlaceIdentity(_hash(kind, move), _hash(kind, [move.get(key) for key in _WHAT_A_MOVE_DOES]))


def _single_rules(path: str, value: object) -> Iterator[str]:
    """Yield a hash of each leaf of a JSON value with its path of keys. List indexes are left out."""
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _single_rules(f"{path}.{key}", inner)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            yield from _single_rules(path, item)
    else:
        yield _hash(path, value)


def carried_over(runs: Sequence[Weights], old: RulesOutline, new: RulesOutline) -> list[Weights]:
    """Renumber one version's weights for another, leaving out those for whatever cannot be found there."""
    new_places = _matching_places(old.places, new.places)

    @cache
    def renumbered(name: str) -> str | None:
        if all(place in new_places for place in _PLACE.findall(name)):
            return _PLACE.sub(lambda place: new_places[place[0]], name)
        return None

    def with_new_keys(named: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for name, value in named.items() if (key := renumbered(name)) is not None}

    return [
        {
            role: {heading: with_new_keys(by_cue) for heading, by_cue in with_new_keys(by_heading).items()}
            for role, by_heading in run.items()
        }
        for run in runs
    ]


def _matching_places(old: Mapping[str, PlaceIdentity], new: Mapping[str, PlaceIdentity]) -> dict[str, str]:
    """Map each place of the old version to its place in the new version, leaving out any with no match.

    Identical moves, orders or faces are paired in file order. An edited one is paired only if the match is
    unambiguous.
    """
    matches: dict[str, str] = {}
    unmatched = dict(new)
    for place, identity in old.items():
        if match := next((name for name, other in unmatched.items() if other.exact == identity.exact), None):
            matches[place] = match
            del unmatched[match]
    edited = {place: identity.loose for place, identity in old.items() if place not in matches}
    for place, loose in edited.items():
        alike = [name for name, other in unmatched.items() if other.loose == loose]
        if len(alike) == 1 == [*edited.values()].count(loose):
            matches[place] = alike[0]
    return matches
