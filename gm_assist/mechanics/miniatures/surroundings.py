"""What is near a miniature that is about to move: where it can stand, and which ways are open to it.

The rules check a move here, and the planner of orders looks for one here, so the two cannot disagree.
"""

from collections.abc import Callable, Iterator, Sequence
from math import cos, dist, inf, sin, tau

from gm_assist.mechanics.battlefield.geometry import Circle, Point
from gm_assist.mechanics.battlefield.routes import Route
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import MARKERS, STANDING, radius_of
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId

CONTACT = 0.04
"""The gap in inches that a miniature leaves when it moves into base contact, so that rounding cannot close
it.
"""
_MARGIN = 0.001
"""The inches by which a miniature keeps outside the range at which it would be engaged."""
_STEP_BACK = 0.25
"""The inches by which a move is shortened, again and again, until it ends where the miniature has room."""
_BEYOND_THE_MOVE = 2.5
"""The inches past the end of a move in which bases still count, since they decide where a charge is aimed."""
_MOST_OTHER_SPOTS = 2
"""How many other spots round a target are routed to, if the nearest is taken."""
_TURNS = [
    (cos(angle), sin(angle))
    for angle in (tau * step / 12 for step in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6))
]
"""The turns to the spots round a target, from the side that faces the miniature to the far side."""


class Surroundings:
    """The bases, the engagement ranges and the terrain around one miniature, as they bear on its moves."""

    __slots__ = (
        "_bases",
        "_enemies",
        "_is_charging",
        "_miniature",
        "_only_by_charge",
        "_rules",
        "_solid",
        "_things",
        "ground",
        "radius",
    )

    def __init__(
        self, rules: MiniatureRules, things: FieldStore, miniature: PieceId, inches: float = inf
    ) -> None:
        """Look at all that could matter to a move of so many inches."""
        fields, kit = things[miniature], rules.kit_in(things)
        self._rules, self._things, self._miniature = rules, things, miniature
        self.ground, self.radius = rules.ground(things), radius_of(fields)
        self._only_by_charge = kit is not None and kit.engagement.only_by_charge
        self._is_charging = False
        """True while a charge is routed, which takes the shortest way even through danger."""
        self._bases: list[Circle] = []
        """The circles in which the miniature's centre cannot stop, because its base would overlap another."""
        self._solid: list[Circle] = []
        """The circles of solid markers and fixtures, which its centre cannot even cross."""
        self._enemies: list[tuple[PieceId, Point, float, float]] = []
        """Each enemy with its place, and the distances between centres at which it touches and engages."""
        if not (radius := self.radius) and not kit:
            return
        seat, at, inches = fields["owner"], fields["at"], inches + radius + _BEYOND_THE_MOVE
        for side in things[GAME]["players"]:
            is_hostile = None if side != seat else False
            for other in STANDING.of(things[side]):
                its = things[other]
                if dist(at, its["at"]) < inches + its["keeps_off"] and other != miniature:
                    self._bases.append((its["at"], touches := radius + its["radius"]))
                    if is_hostile is None:
                        is_hostile = not rules.are_friendly(things, seat, side)
                    if is_hostile:
                        self._enemies.append((other, its["at"], touches, radius + its["keeps_off"]))
        if rules.spec.solid or rules.fixtures:
            markers = (things[marker] for marker in MARKERS.of(things[GAME]))
            solid = [(one["at"], radius_of(one)) for one in markers if one["sign"] in rules.spec.solid]
            self._solid = [(centre, radius + size) for centre, size in (*solid, *rules.fixtures)]
            self._bases += self._solid

    # What the rules allow

    def has_room_at(self, point: Point) -> bool:
        """Say whether the miniature could stand at a point: on the table, and clear of terrain and other
        bases.
        """
        for centre, least in self._bases:
            if dist(point, centre) < least:
                return False
        return self.ground.has_room_for(point, self.radius)

    def obstacles(self, start: Point, end: Point | None, *ignoring: PieceId) -> list[Circle]:
        """Return the circles that a move from `start` must keep its centre out of, if it is to stop at `end`.

        These are enemies' bases, and their engagement ranges too, since a miniature cannot walk in and out
        again. With no `end`, it does not mean to become engaged. Only the bases of those in `ignoring` count.
        """
        circles = [*self._solid]
        may_engage = end is not None and not self._only_by_charge
        for enemy, at, touches, engages in self._enemies:
            is_open = (
                dist(start, at) <= engages
                or enemy in ignoring
                or (may_engage and end and dist(end, at) <= engages)
            )
            circles.append((at, touches if is_open else engages + _MARGIN))
        return circles

    def fault(self, points: Sequence[Point], manoeuvre: str) -> str | None:
        """Return why the miniature cannot walk, dash or retreat along a route, or None if it can."""
        start, end = points[0], points[-1]
        if not self.has_room_at(end):
            if not self.ground.is_on_the_table(end, self.radius):
                return "Its base would not be wholly on the table."
            is_terrain = not self.ground.has_room_for(end, self.radius)
            return "That is in impassable terrain." if is_terrain else "Its base would overlap another."
        for corner in points[1:-1]:
            if not self.ground.is_on_the_table(corner, self.radius):
                return "Its base would leave the table on the way."
        if self._enemies and (fault := self._engagement_fault(points, manoeuvre)):
            return fault
        if not self.ground.is_way_clear(points, self.radius, self.obstacles(start, end)):
            return "The way there is blocked by terrain or by an enemy."
        return None

    def allows(self, manoeuvre: str, points: Sequence[Point]) -> bool:
        return self.fault(points, manoeuvre) is None

    def holders(self, start: Point) -> list[PieceId]:
        """Return the enemies that would engage the miniature at a point."""
        for _, at, _, engages in self._enemies:
            if dist(start, at) <= engages + _MARGIN:
                return engagers(self._rules, self._things, self._miniature, start)
        return []

    def _engagement_fault(self, points: Sequence[Point], manoeuvre: str) -> str | None:
        before, after = self.holders(points[0]), self.holders(points[-1])
        if manoeuvre == "retreat":
            return "A retreat must end clear of every enemy." if after and self._only_by_charge else None
        if before and not all({*before} <= {*self.holders(point)} for point in points[1:]):
            assert self._rules.kit is not None
            return f"It is engaged, so it must {self._rules.kit.manoeuvres['retreat'].name} to get away."
        if self._only_by_charge and len(after) > len(before):
            return "Only a charge can bring it that close to an enemy."
        return None

    # Finding a way

    def route(
        self, start: Point, goal: Point, within: float, circles: Sequence[Circle], furthest: float = inf
    ) -> Route:
        return self.ground.route(
            start, goal, within, self.radius, circles, furthest, shuns_danger=not self._is_charging
        )

    def route_into_range(
        self,
        start: Point,
        target: Point,
        within: float,
        circles: Sequence[Circle],
        furthest: float,
        will_do: Callable[[Point], bool],
    ) -> Route:
        """Return a route to a spot within range of a target, where the miniature has room and that will do.

        It is the nearest such spot, or else one of a few others. If there is none, the route only sets out.
        """
        route = self.route(start, target, within, circles, furthest)
        if route.arrives and self.has_room_at(end := route.points[-1]) and will_do(end):
            return route
        if dist(start, target) - within < furthest and (
            route.arrives or self.ground.walking_cost(route.points) < furthest
        ):
            spots = _spots_round(target, within, route.points[-1], 2 * self.radius + CONTACT)
            if other := self.route_to_any(start, spots, circles, furthest, will_do):
                return other
        return Route(route.points, False)

    def route_to_any(
        self,
        start: Point,
        spots: Iterator[Point],
        circles: Sequence[Circle],
        furthest: float,
        will_do: Callable[[Point], bool],
    ) -> Route | None:
        """Return a route to one of the first spots that are near enough, have room and will do, or else
        None.
        """
        tries = _MOST_OTHER_SPOTS
        for spot in spots:
            if dist(start, spot) > furthest:
                continue
            for centre, radius in circles:
                if dist(spot, centre) <= radius:
                    break
            else:
                if self.has_room_at(spot := _rounded(spot)) and will_do(spot):
                    if (route := self.route(start, spot, 0, circles, furthest)).arrives:
                        return route
                    if not (tries := tries - 1):
                        break
        return None

    def longest_move(
        self, points: Sequence[Point], inches: float, will_do: Callable[[Sequence[Point]], bool]
    ) -> tuple[Point, ...]:
        """Return the longest first part of a route that costs at most so many inches and will do.

        If no part will do, the result is only the route's start.
        """
        ground, allowed = self.ground, inches
        part = ground.first_part(points, inches)
        while len(part) > 1 and inches > 0:
            if (
                cost := ground.walking_cost(part)
            ) > allowed + 1e-9:  # by rounding, at the edge of difficult ground
                inches -= CONTACT
            elif part[-1] != part[0] and will_do(part):
                return part
            else:
                inches = min(inches, cost) - _STEP_BACK
            part = ground.first_part(points, max(inches, 0))
        return (points[0],)

    def longest_push(self, points: Sequence[Point], inches: float) -> tuple[Point, ...]:
        """Return the longest first part of a route that is known to be open, at whose end the base has
        room.
        """
        return self.longest_move(points, inches, lambda part: self.has_room_at(part[-1]))

    def charge_route(
        self, start: Point, target: PieceId, furthest: float, *, straight: bool
    ) -> tuple[Point, ...] | None:
        """Return the route of a charge into base contact with a target, or None if there is no way to reach
        it.

        The route may be longer than the charge can go. Once it is within engagement range of its target, it
        may pass near other enemies.
        """
        its = self._things[target]
        at, touches = its["at"], self.radius + its["radius"] + CONTACT
        bases = self.obstacles(start, None, *(enemy for enemy, *_ in self._enemies))
        if straight:
            for spot in map(_rounded, _spots_round(at, touches, start, inf)):
                if dist(start, spot) > dist(start, at):
                    break
                if self.has_room_at(spot) and self.ground.is_way_clear((start, spot), self.radius, bases):
                    return start, spot
            return None
        near = max(touches + self._things[self._miniature]["engages"] - 2 * CONTACT, touches)
        circles = self.obstacles(start, None, target) if self._only_by_charge else bases
        self._is_charging = True
        route = self.route_into_range(start, at, near, circles, furthest, lambda spot: True)
        self._is_charging = False
        if not route.arrives:
            return None
        contact = self.ground.walk_towards(end := route.points[-1], at, max(dist(end, at) - touches, 0))
        is_open = (
            contact != end
            and self.has_room_at(contact)
            and self.ground.is_way_clear((end, contact), self.radius, bases)
        )
        return (*route.points, contact) if is_open else route.points


def _spots_round(centre: Point, within: float, facing: Point, apart: float) -> Iterator[Point]:
    """Yield spots on rings round a centre, the outermost first, and on each ring the nearest to `facing`
    first.

    With a range of 0, the rings go outwards instead, to find room beside a point that is taken.
    """
    (x, y), apart = centre, max(apart, 1)
    length = dist(centre, facing)
    across, down = ((facing[0] - x) / length, (facing[1] - y) / length) if length else (1, 0)
    for radius in (
        (within, within - apart, within - 2 * apart) if within else (apart / 2, apart, 2 * apart, 3 * apart)
    ):
        for cosine, sine in _TURNS if radius > 0 else ():
            yield x + radius * (across * cosine - down * sine), y + radius * (down * cosine + across * sine)


def _rounded(point: Point) -> Point:
    return round(point[0], 2), round(point[1], 2)
