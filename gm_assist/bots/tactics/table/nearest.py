"""The orders to choose among in a game without VP, where only learning can tell what they are worth."""

from collections.abc import Callable
from itertools import groupby, islice
from operator import attrgetter

from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.scenario.field_store import FieldStore, PieceId

_MOST_AIMS, _MOST_WAYS = 4, 24
_IN_REACH = 1.5
_INCHES = 8
"""Untaught, an aim is e times less likely for each so many inches of walking."""


def nearest_orders(
    things: FieldStore, search: OrderSearch, miniature: PieceId, random: Callable[[], float]
) -> tuple[list[Order], list[float]]:
    """Those at the nearest few aims, with the scores that they begin with."""
    orders, priors = list[Order](), list[float]()
    by_aim = groupby(search.orders(things, miniature, random), key=attrgetter("aim"))
    for _, alike in islice(by_aim, _MOST_AIMS):
        ways = [first := next(alike)]
        in_reach = search.can_finish(things, first)
        if in_reach and search.chooses_arguments:  # out of reach, any way to act there will do
            ways += islice(alike, _MOST_WAYS)
        orders += ways
        priors += [_IN_REACH * in_reach - first.gap / _INCHES] * len(ways)
    return orders, priors
