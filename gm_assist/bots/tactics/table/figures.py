"""What miniatures can do to one another."""

from collections.abc import Mapping
from math import dist
from typing import NamedTuple

from gm_assist.bots.orders import OrderSearch
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat, Thing


class Fighter(NamedTuple):
    """A miniature's figures for the table's first kind of attack."""

    hit: float
    """Its chance to kill, before the target's toughness."""
    soft: float
    """The share of such blows that kill it."""
    reach: float
    charge: float
    """How far off it can attack in one activation."""
    blows: int
    """How many attacks it makes if it need not walk."""


def fighter_of(
    things: FieldStore, own: Thing, attack: OrderSearch | None, odds: Mapping[str, float]
) -> Fighter:
    if attack is None:
        return Fighter(0, 0, 0, 0, 0)
    hit = odds.get(attack.spec.odds or "", 1) if own["odds"] is None else own["odds"] / 100
    reach, actions = attack.rule.range_of(own), attack.table.actions_of(things, own)
    blows = 1 if attack.spec.once else actions
    return Fighter(hit, 1 - own["tough"] / 100, reach, reach + (actions - 1) * own["move"], blows)


class Snare(NamedTuple):
    """A deed that a rival can do to the seat's miniatures, and what that would cost the seat."""

    search: OrderSearch
    rival: Seat
    harm: float

    def traps(self, things: FieldStore, miniature: PieceId) -> list[tuple[Point, float]]:
        """Each enemy's place, and from how far it could do this to the miniature in one activation."""
        search, found = self.search, []
        if not search.spec.kinds or things[miniature]["kind"] in search.spec.kinds:
            cost = search.cost(things, self.rival)
            for enemy in map(things.__getitem__, STANDING.of(things[self.rival])):
                walks = search.table.actions_of(things, enemy) - cost
                found.append((enemy["at"], search.rule.range_of(enemy) + walks * enemy["move"]))
        return found

    def catches(self, things: FieldStore, miniature: PieceId) -> bool:
        at = things[miniature]["at"]
        return any(dist(there, at) <= inches for there, inches in self.traps(things, miniature))
