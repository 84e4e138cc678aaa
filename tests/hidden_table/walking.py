"""Measures and moves one miniature on the true table, as a player does with a tape measure."""

from math import cos, dist, sin, tau

from shapely import LineString, Point

from gm_assist.autoplay.choices import (
    HoldPositionDecision,
    MiniatureOrderRequest,
)
from gm_assist.autoplay.orders import walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.estimate import inches_of_movement
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    AwayFrom,
    Marker,
    Place,
    RoomForAMarker,
    Terrain,
    own_drifting_marker,
)
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.mechanics.miniatures import store
from gm_assist.mechanics.miniatures.activation import act, activation_allowance, out_of_turn
from gm_assist.mechanics.miniatures.sight import engagers, put_at
from gm_assist.mechanics.miniatures.store import MARKERS, all_standing, position
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.field_store import GAME

_WORTH_A_DETOUR = 1.5
"""The inches of progress that a player gives up to end a move in cover."""


def spots_round(centre):
    """Yield a point, and then others in ever wider rings round it."""
    yield centre
    for inches in (0.5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18, 24, 30):
        for turn in range(24):
            angle = tau * turn / 24
            yield round(centre[0] + inches * cos(angle), 2), round(centre[1] + inches * sin(angle), 2)


class MiniatureWalker:
    """Finds the landmarks of a list on the true table, and walks one miniature towards them."""

    def __init__(self, hidden, game, miniature):
        self.hidden, self.game, self.miniature = hidden, game, miniature
        self.finders, self.table = orders_of(game.book), hidden.table
        self.seat = game.state.things[miniature]["owner"]

    @property
    def things(self):
        return self.game.state.things

    @property
    def at(self):
        return self.things[self.miniature]["at"]

    def hold(self, cursor, asked):
        if isinstance(asked, MiniatureOrderRequest):
            return HoldPositionDecision(self.miniature)
        return self.hidden.bots.bot_for(asked)(cursor, asked)

    # Doing things

    def _can_go_on(self):
        things = self.things
        is_on = things[GAME]["phase"] in self.table.phases and things[GAME]["active"] == self.seat
        return (
            is_on
            and not out_of_turn(things, self.miniature)
            and not things[self.miniature]["down"]
            and activation_allowance(self.table, things, self.miniature)[0]
        )

    def _do(self, order):
        self.hidden.play_out(self.game, self.seat, self.hold, order)

    def _supposing(self, order):
        """Return this miniature after a walk's first stage, if every roll on the way went well."""
        game = self.game.branch(0)
        legs = order.approach(self.things).legs
        tx = begin_transaction(game.book, game.state, 0, 0)
        act(self.table, tx, self.miniature, sum(leg.ap for leg in legs), tuple(leg.manoeuvre for leg in legs))
        tx.put(GAME, store.PENDING, ())
        put_at(self.table, tx, self.miniature, legs[-1].points[-1])
        game.state = tx.state
        return type(self)(self.hidden, game, self.miniature)

    # Moving

    def _marker(self, landmark):
        """Return the true marker that a landmark names, or None if there is none."""
        named, things = self.hidden.app.state.things[landmark.token], self.things
        alike = [
            marker
            for marker in MARKERS.of(things[GAME])
            if all(
                things[marker][key] == named[key]
                for key in ("sign", "owner", *["number"] * landmark.is_numbered)
            )
        ]
        return min(alike, key=lambda marker: dist(self.at, position(things, things[marker])), default=None)

    def _pieces(self, landmark):
        ground = self.table.ground(self.things)
        pieces = [
            piece
            for piece in ground.terrain
            if ground.is_at_area(piece.box.middle, landmark.area, 0)
            and not (landmark.barred and ground.is_at_area(piece.box.middle, landmark.barred, 0))
            and piece.key not in self.hidden.used_terrain[self.seat]
        ]
        return sorted(pieces, key=lambda piece: ground.distance_to_piece(self.at, piece.key))

    def _enemies(self, group):
        members = [
            one
            for one in group.members(self.things)
            if not group.standing or self._is_at(group.standing, self.things[one]["at"], one)
        ]
        return sorted(members, key=lambda enemy: dist(self.at, self.things[enemy]["at"]))

    def _gap(self, landmark, point, who=None):
        """Return how far a miniature at a point is from a landmark, or None if there is no such thing."""
        things, ground = self.things, self.table.ground(self.things)
        radius = things[who or self.miniature]["radius"]
        if landmark == STAY:
            return 0
        if isinstance(landmark, Place):
            edge = -radius if landmark.wholly or (landmark.away_from and not landmark.within) else radius
            if landmark.within or landmark.area.is_line:
                gap = ground.distance_to_area(point, landmark.area) - edge - landmark.within
            elif (gap := ground.distance_to_area(point, landmark.area)) == 0:
                gap = -ground.depth_inside(point, landmark.area) - edge
            else:
                gap -= edge
            limits = (
                inches - ground.distance_to_area(point, area) + radius for area, inches in landmark.away_from
            )
            if isinstance(landmark, RoomForAMarker):
                markers = (things[one] for one in landmark.markers(things))
                limits = (landmark.apart + 2 * one["radius"] - dist(point, one["at"]) for one in markers)
            return max(gap, 0) + sum(max(short, 0) for short in limits)
        if isinstance(landmark, Marker):
            if (marker := self._marker(landmark)) is None:
                return None
            gap = dist(point, position(things, things[marker])) - things[marker]["radius"]
            return max(gap + (radius if landmark.wholly else -radius) - max(landmark.within, 0.1), 0)
        if isinstance(landmark, Terrain):
            pieces = self._pieces(landmark)
            return max(ground.distance_to_piece(point, pieces[0].key) - radius - 0.1, 0) if pieces else None
        group = landmark.enemies if isinstance(landmark, AwayFrom) else landmark
        if not (enemies := self._enemies(group)):
            return None
        inches = dist(point, things[enemies[0]]["at"])
        return 200 - inches if isinstance(landmark, AwayFrom) else max(inches - 1 - 2 * radius, 0)

    def _is_at(self, landmark, point, who=None):
        return self._gap(landmark, point, who) == 0

    def _walks(self, landmark, clearance=0, **limits):
        """List some walks towards a landmark, beginning with the one that ends nearest, or in cover."""
        things, ground = self.things, self.table.ground(self.things)
        around, spots = Surroundings(self.table, things, self.miniature), [*spots_round(self.at)][1:]
        now = self._gap(landmark, self.at)

        shelters = [piece.key for piece in ground.terrain if {"cover", "concealing"} & {*piece.traits}]

        def cost(spot):
            gap = self._gap(landmark, spot)
            is_sheltered = any(ground.distance_to_piece(spot, key) <= 1 for key in shelters)
            return (gap and gap + _WORTH_A_DETOUR) - _WORTH_A_DETOUR * is_sheltered * (1 if gap else 0.2)

        spots = [
            spot
            for spot in spots
            if around.has_room_at(spot)
            and not self._is_in_the_way(spot)
            and self._keeps_clear(spot, clearance)
            and self._gap(landmark, spot) < (now or 0.01)
        ]
        best = sorted(spots, key=lambda spot: self._gap(landmark, spot) + dist(self.at, spot) / 20)[:3]
        inches = inches_of_movement(self.table, things, self.miniature, limits.get("keeping", 0)) + 1
        near = sorted(
            (spot for spot in spots if dist(self.at, spot) <= inches),
            key=lambda spot: self._gap(landmark, spot),
        )
        found = []
        for spot in (*best, *sorted(near[:16], key=cost)[:3]):
            order = walk_to(self.finders.plain_walk, things, self.miniature, spot)
            order._approach = order.planner(things).plan(spot, **limits)
            if (
                (legs := order._approach.legs)
                and not self._is_in_the_way(end := legs[-1].points[-1])
                and self._keeps_clear(end, clearance)
            ):
                found.append((cost(end) + order._approach.ap / 100, len(found), order))
        return [order for *_, order in sorted(found)]

    def _keeps_clear(self, spot, clearance):
        """Say whether a move to a spot goes no nearer than so many inches to any enemy."""
        things, radius = self.things, self.things[self.miniature]["radius"]
        enemies = (things[one] for one in all_standing(things) if things[one]["owner"] != self.seat)
        return not clearance or all(
            dist(spot, enemy["at"]) >= min(clearance + radius + enemy["radius"], dist(self.at, enemy["at"]))
            for enemy in enemies
        )

    def _is_in_the_way(self, spot):
        """Say whether the miniature would hold up its own side's drifting marker at a spot."""
        if not (named := own_drifting_marker(self.table, self.hidden.app.state.things, self.seat)):
            return False
        marker = self.things[self._marker(named)]
        goal = next(
            self.table.areas[one.to].middle for one in self.table.spec.drifts if one.marker == marker["sign"]
        )
        room = marker["radius"] + self.things[self.miniature]["radius"] + 0.1
        return dist(marker["at"], goal) > 1 and LineString([marker["at"], goal]).distance(Point(spot)) < room

    def _move(self, landmark, *, must=False, clearance=0):
        if (
            landmark is None
            or not self._can_go_on()
            or (landmark == STAY and not self._is_in_the_way(self.at))
        ):
            return None
        if (gap := self._gap(landmark, self.at)) is None:
            return "There is no such place."
        if (gap or self._is_in_the_way(self.at)) and (walks := self._walks(landmark, clearance)):
            self._do(walks[0])
        elif gap > 1 and must and not clearance and not isinstance(landmark, AwayFrom):
            is_held = engagers(self.table, self.things, self.miniature)
            return "It is held in melee." if is_held else "It cannot move that way."
        return None
