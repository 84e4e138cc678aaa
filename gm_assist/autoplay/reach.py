"""Works out the ground that a miniature can reach in what is left of its activation, for the map to show.

There is no second copy of the movement rules here. A point is reachable if the order to go there, as the
planner plans it, ends there. Planning costs up to a few tenths of a millisecond, so each answer is kept.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import dist
from typing import Literal, TypeAlias

from gm_assist.autoplay.approach import Leg
from gm_assist.autoplay.order_menu import move_towards
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import activation_allowance, begins_in_danger
from gm_assist.mechanics.miniatures.fighting.motion import free_attacks, meets_danger
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.field_store import PieceId

ReachKind: TypeAlias = Literal["one move", "more moves", "risky"]
"""What it takes to reach a point. A `risky` way has a roll, a free attack or dangerous terrain on it."""

NEAR_ENOUGH = 0.1
"""The inches by which a move may miss a point and still count as ending there."""


class MovementReach:
    """The ground that one miniature can reach as a game stands, found point by point as it is asked for."""

    def __init__(self, game: Game, miniature: PieceId, first_move: str | None) -> None:
        self._things, self._miniature, self._first_move = game.state.things, miniature, first_move
        self._book = game.book
        self._rules, self._start = orders_of(game.book).plain_walk.table, self._things[miniature]["at"]
        self._kit = self._rules.kit_in(self._things)
        self._furthest = self._longest_move() + NEAR_ENOUGH
        self._around = Surroundings(self._rules, self._things, miniature, self._furthest)
        self._begins_in_danger = begins_in_danger(self._rules, self._things, miniature)
        self.known: dict[Point, ReachKind | None] = {}
        """The answers so far. None stands for a point that cannot be reached."""

    def unknown(self, points: Iterable[Point]) -> list[Point]:
        """Return those of some points that are near enough to be reached, and have not been tried yet."""
        return [
            point
            for point in points
            if point not in self.known and dist(self._start, point) <= self._furthest
        ]

    def work_out(self, points: Iterable[Point]) -> None:
        """Find what it takes to reach each of some points, and keep the answers in `known`."""
        for point in self.unknown(points):
            self.known[point] = self._kind_of_way_to(point)

    def _longest_move(self) -> float:
        """Return the most inches that the miniature could cover on open ground, however it began."""
        rules, things, fields = self._rules, self._things, self._things[self._miniature]
        (left, done), pace = (
            activation_allowance(rules, things, self._miniature),
            rules.pace_of(things, fields),
        )
        if self._kit is None:
            return left * pace
        sequences = (
            sequence
            for first in (None, "retreat", self._first_move)
            for sequence in self._kit.move_sequences(pace, fields["move"], left, done, first, True)
        )
        return max((sequence.inches for sequence in sequences), default=0)

    def _kind_of_way_to(self, point: Point) -> ReachKind | None:
        if not self._around.has_room_at(point):
            return None
        order = move_towards(self._book, self._things, self._miniature, point, self._first_move)
        approach = order.approach(self._things)
        if not (legs := approach.legs) or dist(legs[-1].points[-1], point) > NEAR_ENOUGH:
            return None
        if self._begins_in_danger or any(map(self._is_risky, legs)):
            return "risky"
        one_walk = self._kit.manoeuvres["walk"].ap if self._kit else 1
        return "one move" if len(legs) == 1 and approach.ap <= one_walk else "more moves"

    def _is_risky(self, leg: Leg) -> bool:
        if self._kit is None:
            return False
        if leg.manoeuvre == "retreat" and free_attacks(self._rules, self._things, self._miniature):
            return True
        return self._kit.manoeuvres[leg.manoeuvre].risky or meets_danger(
            self._rules, self._things, leg.points
        )


def movement_reach(game: Game, miniature: PieceId, first_move: str | None = None) -> MovementReach:
    """Return a miniature's reach. Until the game changes it is the same object, with the answers so far."""
    return _cached_reach(game, id(game.state.things), miniature, first_move)


@lru_cache(maxsize=12)
def _cached_reach(game: Game, state_id: int, miniature: PieceId, first_move: str | None) -> MovementReach:
    """Make a reach. It holds on to the game's state, so no other state can come to have the same id."""
    return MovementReach(game, miniature, first_move)
