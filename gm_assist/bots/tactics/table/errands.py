"""Errands: the orders that do something and are not attacks, such as arming a marker."""

from collections.abc import Sequence
from itertools import groupby, islice, repeat
from math import dist
from operator import attrgetter
from typing import NamedTuple

from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.bots.tactics.table.stakes import Stakes
from gm_assist.mechanics.miniatures.activation import left_to
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.scenario.field_store import FieldStore, PieceId

_MOST_AIMS = 2
"""Of each kind of order, the nearest."""
_MOST_WAYS = 24
_TAKEN = 0.62
"""What an errand's promise is multiplied by for each friend who is nearer to it, and nearest to it."""


class Errand(NamedTuple):
    """An order, with what it is worth now and as something to head for."""

    order: Order
    worth: float
    promise: float
    cost: int
    within: float


def errands_of(
    things: FieldStore, stakes: Stakes, searches: Sequence[OrderSearch], miniature: PieceId
) -> list[Errand]:
    """With those that it has not the AP for just now. Of several ways to act out of reach, any will do."""
    own, found = things[miniature], list[Errand]()
    fresh = stakes.table.actions_of(things, own), left_to(stakes.table, things, miniature)[1]
    for search in searches:
        if search.spec.attack or search.rule.only_walks:
            continue
        by_aim = groupby(search.orders(things, miniature, None, fresh), key=attrgetter("aim"))
        for aim, alike in islice(by_aim, _MOST_AIMS):
            worth, cost, ways = stakes.deed(search), search.cost(things, stakes.seat), [next(alike)]
            if search.chooses_arguments and search.can_finish(things, ways[0]):
                ways += islice(alike, _MOST_WAYS)
            promise, within = 0 if aim is None else worth, search.rule.range_of(own)
            found += [Errand(order, worth, promise, cost, within) for order in ways]
    return _shared_out(things, found, miniature)


def _shared_out(things: FieldStore, errands: list[Errand], miniature: PieceId) -> list[Errand]:
    """So that a whole side does not set out for one marker."""
    if not (taken := {errand.order.goal: 1.0 for errand in errands if errand.promise}):
        return errands
    own = things[miniature]
    for friend in (one for one in STANDING.of(things[own["owner"]]) if one != miniature):
        length, goal = min(zip(map(dist, repeat(things[friend]["at"]), taken), taken, strict=True))
        taken[goal] *= _TAKEN if length < dist(own["at"], goal) else 1
    return [
        Errand(order, worth, promise * taken.get(order.goal, 0), cost, within)
        for order, worth, promise, cost, within in errands
    ]
