"""Plans the moves by which a miniature gets into position for an order: walks, a dash, a retreat or a charge.

Every leg of a plan has passed the rules' own check, so what a menu shows of a plan is what happens.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import dist, inf
from typing import NamedTuple, TypeAlias

from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ROUNDING_ALLOWANCE
from gm_assist.mechanics.battlefield.routes import Route
from gm_assist.mechanics.miniatures.activation import action_points_to_walk, activation_allowance
from gm_assist.mechanics.miniatures.attempts import (
    acting_radius,
    cost_of,
    manoeuvre_of,
    position_fault,
    reach_of,
)
from gm_assist.mechanics.miniatures.fighting.motion import charge_die, charge_inches
from gm_assist.mechanics.miniatures.fighting_kit import DoneSoFar, MoveOption, MoveSequence, stats_of
from gm_assist.mechanics.miniatures.movement import charge_target_fault
from gm_assist.mechanics.miniatures.rules import CompiledMiniatureOrder, MiniatureRules
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import radius_of
from gm_assist.mechanics.miniatures.surroundings import Surroundings
from gm_assist.scenario.field_store import FieldStore, PieceId

OrderTarget: TypeAlias = PieceId | str | None
"""What an order is aimed at: a miniature or a marker by its id, an area or terrain by its key, or nothing."""

_NOT_WORTH_AN_ACTION = 0.1
"""The inches that a walk to a point gives up, if they would cost one more move."""
_LOST_TO_ROUNDING = 0.02
"""The most inches that a move can lose when its end is rounded to a hundredth."""
_LOOK_EVERY = 1.5
"""The inches between the points of a route at which a miniature that is to shoot looks for a line of sight.
"""
_STAND_OFF = 0.5
"""The inches that a miniature which is to shoot keeps outside the engagement range of its target."""


class Leg(NamedTuple):
    """One move of a plan, which one command makes.

    The route of a charge may be longer than its die allows.
    """

    manoeuvre: str
    points: tuple[Point, ...]
    ap: int


class Approach(NamedTuple):
    """The moves that a miniature makes for an order in this activation."""

    legs: tuple[Leg, ...]
    arrives: bool
    """True if it can then carry the order out, unless a roll on the way fails."""
    ap: int = 0
    """The action points that the moves cost, with those of the order itself if it arrives."""

    @property
    def does_anything(self) -> bool:
        return self.arrives or bool(self.legs)


NO_APPROACH = Approach((), False)


@lru_cache(maxsize=256)
def _walks(pace: float, actions_left: int) -> list[MoveSequence]:
    """List the ways to move on a table with no fighting kit, which are one walk for each action point."""
    return [
        MoveSequence((MoveOption("walk", ap, ap * pace),), ap, ap * pace, ())
        for ap in range(1, actions_left + 1)
    ]


class ApproachPlanner:
    """Plans how one miniature gets into position for one order, as the game stands."""

    def __init__(
        self,
        table: MiniatureRules,
        things: FieldStore,
        rule: CompiledMiniatureOrder,
        miniature: PieceId,
        target: OrderTarget,
        weapon: int | None,
    ) -> None:
        self._table, self._things, self._rule, self._miniature = table, things, rule, miniature
        self._target, self._weapon, self._kit = target, weapon, table.kit_in(things)
        self._fields = fields = things[miniature]
        self._start: Point = fields["at"]
        self._left, self._done = activation_allowance(table, things, miniature)
        self._pace = table.pace_of(things, fields)
        self._manoeuvre = None if rule.only_walks else manoeuvre_of(table, rule, fields, weapon)
        self._cost = 0 if rule.only_walks else cost_of(table, things, rule, fields, self._manoeuvre)

    def plan(
        self, goal: Point, *, first_move: str | None = None, share_of_pace: float = 1, keeping: int = 0
    ) -> Approach:
        """Return the cheapest way into position, or else the moves that go furthest towards it.

        `goal` is the point to head for. `first_move` names a manoeuvre to begin with, and `keeping` is the
        action points that must be left over. `share_of_pace` slows every walk, on a table with no fighting
        kit.
        """
        rule, kit, target = self._rule, self._kit, self._target
        if rule.number < 0:  # it focuses
            return Approach((), True, kit.manoeuvres["focus"].ap) if kit else NO_APPROACH
        if (target is not None or not rule.only_walks) and self._is_in_position(self._start):
            can_act = not rule.only_walks and self._can_act(0, self._done)
            return Approach((), True, self._cost) if can_act else NO_APPROACH
        self._pace *= share_of_pace
        self._left -= keeping
        is_engaged = bool(engagers(self._table, self._things, self._miniature))
        if is_engaged and self._weapon is not None and rule.spec.attack:
            return self._closing_in(goal)
        if is_engaged and target is None and (shuffle := self._within_the_melee(goal)):
            return shuffle
        sequences = self._sequences("retreat" if is_engaged else first_move)
        if self._weapon is not None and rule.spec.attack and isinstance(target, int):
            return self._attack(target, sequences)
        if not sequences:
            return NO_APPROACH
        around = Surroundings(self._table, self._things, self._miniature, furthest := sequences[-1].inches)
        return self._follow(around, self._route(around, goal, furthest), sequences, goal)

    def nearest_position(self, goal: Point) -> Point:
        """Return the nearest point at which the order can be carried out, however far off it is."""
        return self._route(Surroundings(self._table, self._things, self._miniature), goal, inf).points[-1]

    def _sequences(self, first: str | None) -> Sequence[MoveSequence]:
        if self._kit is None:
            return _walks(self._pace, self._left)
        return self._kit.move_sequences(
            self._pace, self._fields["move"], self._left, self._done, first, not self._fields["carries"]
        )

    def _can_act(self, spent: int, done: DoneSoFar) -> bool:
        if self._left - spent < self._cost:
            return False
        return not (self._kit and self._manoeuvre) or self._kit.allows(
            self._manoeuvre, self._left - spent, done
        )

    def _is_in_position(self, point: Point) -> bool:
        table, things, rule, target = self._table, self._things, self._rule, self._target
        if rule.only_walks and rule.area and isinstance(target, str) and not rule.spec.within:
            return table.ground(things).is_at_area(point, table.areas[target], 0, -radius_of(self._fields))
        return position_fault(table, things, rule, self._miniature, target, self._weapon, point) is None

    def _within_the_melee(self, goal: Point) -> Approach | None:
        """Return a walk to a point at which the miniature is still engaged by the same enemies, if there is
        one.
        """
        around = Surroundings(self._table, self._things, self._miniature, self._pace)
        if not {*around.holders(self._start)} <= {*around.holders(goal)} or not (
            sequences := self._sequences("walk")
        ):
            return None
        route = around.route(self._start, goal, 0, around.obstacles(self._start, goal), self._pace)
        approach = self._follow(around, route, sequences[:1], goal)
        return approach if approach.arrives else None

    def _closing_in(self, goal: Point) -> Approach:
        """Return the walk by which an engaged miniature brings its melee weapon in reach, if it can then
        attack.
        """
        assert self._weapon is not None
        if stats_of(self._fields).weapons[self._weapon].ranged or not (walks := self._sequences("walk")[:1]):
            return NO_APPROACH
        around = Surroundings(self._table, self._things, self._miniature, walks[0].inches)
        approach = self._follow(around, self._route(around, goal, walks[0].inches), walks, goal)
        return approach if approach.arrives else NO_APPROACH

    def _route(self, around: Surroundings, goal: Point, furthest: float) -> Route:
        """Return a route to a spot where the order can be carried out, or else one that sets out for it."""
        rule, target, start, fields = self._rule, self._target, self._start, self._fields
        will_do: Callable[[Point], bool] = self._is_in_position
        within = reach_of(rule, fields, self._weapon)
        if isinstance(target, int):
            within += radius_of(fields) + radius_of(self._things[target]) - ROUNDING_ALLOWANCE
        elif rule.terrain_area and target:
            spots = sorted(
                around.ground.points_touching(target, around.radius, within), key=partial(dist, start)
            )
            circles = around.obstacles(start, None)
            route = around.route_to_any(start, iter(spots), circles, furthest, will_do)
            return route or Route(
                around.route(start, next(iter(spots), goal), 0, circles, furthest).points, False
            )
        elif target and within:
            within += acting_radius(rule, fields) - ROUNDING_ALLOWANCE
        else:
            within, will_do = 0, will_do if target or not rule.only_walks else lambda spot: True
        end = around.ground.point_along(goal, start, within) if dist(goal, start) > within else start
        circles = around.obstacles(start, None if rule.spec.unengaged and not rule.spec.hardness else end)
        return around.route_into_range(start, goal, max(within, 0), circles, furthest, will_do)

    def _follow(
        self, around: Surroundings, route: Route, sequences: Sequence[MoveSequence], goal: Point
    ) -> Approach:
        """Make the cheapest of some sequences of moves that covers a route, or else the one that goes
        furthest.
        """
        ground, points, rule = around.ground, route.points, self._rule
        needed = ground.walking_cost(points)
        slack = _NOT_WORTH_AN_ACTION if self._target is None and rule.only_walks else 0
        enough = [
            one
            for one in sequences
            if one.inches + slack - _LOST_TO_ROUNDING * (len(one.moves) - 1) >= needed
        ]
        acting = route.arrives and next(
            (one for one in enough if rule.only_walks or self._can_act(one.ap, one.done)), None
        )
        sequence = acting or (enough[0] if enough else sequences[-1])
        if (
            acting
            and isinstance(self._target, str)
            and rule.area
            and rule.spec.within
            and not (rule.spec.apart or rule.spec.base)
        ):
            # It walks on to half of the order's range if that takes no further move, which leaves room for
            # others.
            deeper = ground.walk_towards(
                points[-1],
                goal,
                max(min(rule.spec.within / 2, acting.inches - needed - ROUNDING_ALLOWANCE), 0),
            )
            if (legs := self._legs(around, (*points[:-1], deeper), sequence)) and self._is_in_position(
                legs[-1].points[-1]
            ):
                return Approach(legs, True, sum(leg.ap for leg in legs) + self._cost)
        legs = self._legs(around, points, sequence)
        arrives = bool(
            acting and legs and dist(legs[-1].points[-1], points[-1]) <= (slack and slack + _LOST_TO_ROUNDING)
        )
        return Approach(legs, arrives, sum([leg.ap for leg in legs]) + self._cost * arrives)

    def _legs(
        self, around: Surroundings, points: tuple[Point, ...], sequence: MoveSequence
    ) -> tuple[Leg, ...]:
        """Divide as much of a route as a sequence of moves covers between those moves."""
        legs = []
        for manoeuvre, ap, inches in sequence.moves:
            part = around.longest_move(points, inches, partial(around.allows, manoeuvre))
            if len(part) < 2:
                break
            if manoeuvre == "walk" and inches > self._pace:
                walks = action_points_to_walk(around.ground.walking_cost(part), self._pace)
                ap = walks * (self._kit.manoeuvres["walk"].ap if self._kit else 1)
            legs.append(Leg(manoeuvre, part, ap))
            if part[-1] == points[-1]:
                break
            points = part[-1], *(point for point in points[len(part) - 1 :] if point != part[-1])
        return tuple(legs)

    # Attacks, with a fighting kit

    def _attack(self, target: PieceId, sequences: Sequence[MoveSequence]) -> Approach:
        kit, fields, enemy = self._kit, self._fields, self._things[target]
        assert kit is not None and self._weapon is not None
        weapon, furthest = stats_of(fields).weapons[self._weapon], sequences[-1].inches if sequences else 0
        if not weapon.ranged and (charge := self._charge(target, sequences)):
            return charge
        if not sequences:
            return NO_APPROACH
        around, start, goal = (
            Surroundings(self._table, self._things, self._miniature, furthest),
            self._start,
            enemy["at"],
        )
        if not (weapon.ranged or kit.engagement.only_by_charge):
            return self._follow(around, self._route(around, goal, furthest), sequences, goal)
        near = around.radius + enemy["keeps_off"] + _STAND_OFF
        points = around.route(start, goal, near, around.obstacles(start, None), furthest).points
        inches = max(
            dist(start, goal) - weapon.range - around.radius - enemy["radius"] + ROUNDING_ALLOWANCE,
            _STAND_OFF,
        )
        length = min(furthest, around.ground.walking_cost(points))
        while weapon.ranged and length and inches < length + _LOOK_EVERY:
            part = around.ground.first_part(points, min(inches, length))
            if self._is_in_position(part[-1]) and around.has_room_at(part[-1]):
                return self._follow(around, Route(part, True), sequences, goal)
            inches += _LOOK_EVERY
        return self._follow(around, Route(points, False), sequences, goal)

    def _charge(self, target: PieceId, sequences: Sequence[MoveSequence]) -> Approach | None:
        """Return a charge that can reach the target, after a walk or a dash if need be, or else None."""
        kit, fields, enemy, start = self._kit, self._fields, self._things[target], self._start
        assert kit is not None and self._weapon is not None
        if (spec := kit.manoeuvres.get("charge")) is None or fields["carries"]:
            return None
        longest = charge_inches(kit, fields, self._pace, charge_die(kit, fields)[-1])
        reach = stats_of(fields).weapons[self._weapon].range + fields["radius"] + enemy["radius"]
        shortfall = dist(start, enemy["at"]) - reach - longest
        run_ups = [
            MoveSequence((), 0, 0, self._done),
            *sequences,
            *([] if kit.counts_ap else self._sequences("dash")),
        ]
        around, way = None, None
        for run_up in run_ups:
            if run_up.inches < shortfall or not kit.allows("charge", self._left - run_up.ap, run_up.done):
                continue
            if not (spec.attacks or self._can_act(run_up.ap + spec.ap, (*run_up.done, "charge"))):
                continue
            around = around or Surroundings(
                self._table, self._things, self._miniature, longest + max(one.inches for one in run_ups)
            )
            legs: tuple[Leg, ...] = ()
            if run_up.moves:
                near = around.radius + enemy["keeps_off"] + _STAND_OFF
                way = way or around.route(start, enemy["at"], near, around.obstacles(start, None)).points
                if not (legs := self._legs(around, way, run_up)):
                    continue
            at = legs[-1].points[-1] if legs else start
            if charge_target_fault(self._table, self._things, self._miniature, target, at):
                continue
            route = around.charge_route(at, target, longest + fields["engages"], straight=spec.straight)
            if route and dist(around.longest_push(route, longest)[-1], enemy["at"]) <= reach:
                ap = sum(leg.ap for leg in legs) + spec.ap + (0 if spec.attacks else self._cost)
                return Approach((*legs, Leg("charge", route, spec.ap)), True, ap)
        return None
