"""Chooses a miniature's order by motives, on a table that is not played for VP.

An order is worth what its deed gains for each action point that it takes, over the points that are left,
plus the worth of the place where the miniature ends. Orders are first estimated by straight lines. Planning a
route is slow, so only the best is planned, until one is still the best with its real route.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import atan2, ceil, cos, dist, sin, tau
from typing import NamedTuple

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    HoldPositionDecision,
    MiniatureOrderRequest,
)
from gm_assist.autoplay.deeds import deed_of_an_order
from gm_assist.autoplay.orders import (
    Destination,
    LegalOrderFinder,
    MiniatureOrder,
    WalkDestinationInArea,
    walk_to,
)
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.hidden_roles.likelihoods import DeedAt
from gm_assist.bots.hidden_roles.moves import likeliest, noise
from gm_assist.bots.hidden_roles.tuning import TUNING
from gm_assist.bots.hidden_roles.wishes import Consideration, Wishes
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.attempts import attack_step, reach_of
from gm_assist.mechanics.miniatures.fighting.attacks import attacks_of_one_action, with_circumstances
from gm_assist.mechanics.miniatures.fighting.motion import meets_danger
from gm_assist.mechanics.miniatures.fighting.resolution import chances_of_strike
from gm_assist.mechanics.miniatures.fighting.steps import NOBODY, PendingStep
from gm_assist.mechanics.miniatures.fighting_kit import FightingStats, stats_of
from gm_assist.mechanics.miniatures.rules import CompiledMiniatureOrder, MiniatureRules
from gm_assist.mechanics.miniatures.sight import engagers, gap_between
from gm_assist.mechanics.miniatures.store import READY, STANDING, can_act, radius_of
from gm_assist.scenario.field_store import GAME, FieldValue, GameObjectFields, PieceId, Seat

_DIRECTIONS = [(cos(tau * step / 12), sin(tau * step / 12)) for step in range(12)]
_MOST_ROUTES = 6
"""How many orders' routes are planned for one choice, at most."""
_DETOUR = tau / 9
"""The angle by which a miniature turns aside to get round something."""
_BESIDE = 2.5
"""The gap in inches between bases at which a miniature stops beside another that it wants to be near."""
_EDGE_MARGIN = 1.5
"""The inches that a miniature which flees keeps from the table's edge."""
_SUICIDE = 100
"""The factor on the cost of losing a miniature, if its own move would kill it. This rules such a move out."""
_SHARE_OF_A_RETREAT = 0.5
"""The share of its pace that a miniature is reckoned to keep on the move by which it leaves a melee."""


class _Fighter(NamedTuple):
    """The fields of a miniature that an attack's chances depend on, in a form that can key a cache."""

    stats: FightingStats
    health: int
    odds: int | None
    tough: int
    spared: bool

    @classmethod
    def of(cls, figure: GameObjectFields) -> "_Fighter":
        return cls(stats_of(figure), figure["health"], figure["odds"], figure["tough"], figure["spared"])


@lru_cache(maxsize=4096)
def _progress_of_a_strike(
    table: MiniatureRules, strike: PendingStep, attacker: _Fighter, target: _Fighter
) -> float:
    """Return the chance of a duel, or the share of a kill that one action's attacks bring on average."""
    own: dict[str, FieldValue] = attacker._asdict()
    chances = chances_of_strike(table, None, strike, own, target._asdict())
    if strike.purpose != "attack":
        return float(chances.hit)
    assert table.kit is not None
    wounds = min(chances.damage / target.health, chances.harm) if chances.damage else chances.harm / 4
    share = float(chances.kill) + TUNING.wound_share * max(float(wounds - chances.kill), 0)
    return min(share * len(attacks_of_one_action(table.kit, own, strike)), 1)


class _Influence(NamedTuple):
    """One enemy miniature's effect on the worth of the places near it: a threat or an attraction."""

    subject: str
    """The name of the deed that the enemy may do, or "" if the bot just wants to be near the enemy."""
    owner: Seat
    at: Point
    worth: float
    """What one attempt by the enemy is worth to the bot. It is negative if the bot fears the deed."""
    reach: float
    """The distance between centres within which the enemy can try the deed without moving."""
    pace: float
    tries: int
    """How many attempts the enemy can make in an activation, if it need not move."""
    free_moves: int
    """How many moves the enemy can make without losing an attempt, as in a charge."""

    def worth_at(self, point: Point) -> float:
        moves = max(dist(point, self.at) - self.reach, 0) / self.pace
        lost = max(moves + 0.5 - self.free_moves, 0) if moves else 0
        return self.worth * max(self.tries - lost, 0)


class _Candidate(NamedTuple):
    """An order that the miniature could be given. `order` is None while its value is only an estimate."""

    value: float
    finder: LegalOrderFinder
    end: Point
    """Where the miniature would end, by a straight line."""
    place: Destination | None = None
    deed: DeedAt | None = None
    factor: float = 1
    order: MiniatureOrder | None = None


class OrderChooser:
    """Weighs the orders of one player's next miniature by that player's wishes."""

    def __init__(self, situation: BotDecisionContext, prompt: MiniatureOrderRequest, wishes: Wishes) -> None:
        self._situation, self._prompt, self._wishes = situation, prompt, wishes
        book, things = situation.game.book, situation.game.state.things
        self._things, self._finders = things, orders_of(book)
        self._table = table = self._finders.table
        self._kit, self._miniature = table.kit_in(things), can_act(things, prompt.seat)[0]
        self._figure = things[self._miniature]
        self._left, self._done = activation_allowance(table, things, self._miniature)
        self._pace = table.pace_of(things, self._figure) or 0.01
        self._is_engaged = bool(engagers(table, things, self._miniature))
        self._is_the_last_turn = book.schedule.last_turn(things) == things[GAME]["turn"]
        self._influences = [*self._dangers(), *self._attractions()]

    def choose(self) -> Decision:
        """Return the order that is worth most, or wait where it is if no order beats that."""
        least = self._worth_of_place(self._figure["at"]) + TUNING.least_gain
        candidates = [one for one in self._deeds() if one.value > least]
        # No walk can be worth more than this, so walks are not looked at while a deed is.
        walks_at_best: float | None = sum([max(one.worth, 0) * one.tries for one in self._influences])
        routes = 0
        while True:
            best = max(candidates, key=lambda one: one.value, default=None)
            if walks_at_best is not None and walks_at_best > (best.value if best else least):
                candidates += [one for one in self._walks() if one.value > least]
                walks_at_best = None
            elif best is None or best.order:
                return (best and best.order) or self._waiting()
            else:
                candidates.remove(best)
                planned = self._planned(best) if (routes := routes + 1) <= _MOST_ROUTES else None
                candidates += [planned] if planned and planned.value > least else []

    def _waiting(self) -> Decision:
        """Return the decision for a miniature that stays put: to focus if it can, or else to hold."""
        focus, seat = self._finders.focus, self._prompt.seat
        if focus and focus.is_open_to(self._things, self._miniature, self._left, self._done):
            order = MiniatureOrder(focus, self._miniature, {ACTOR: seat}, None, self._figure["at"], 0)
            if order.id not in self._prompt.ruled_out:
                return order
        return HoldPositionDecision(self._miniature)

    def considerations_for(self, order: MiniatureOrder) -> list[Consideration]:
        """Return the considerations that speak for an order: for its deed, and then for where it ends."""
        wishes, things, deed = self._wishes, self._things, self._deed_of(order.finder, order.target_token)
        legs, start = order.approach(things).legs, self._figure["at"]
        end = legs[-1].points[-1] if legs else start
        gains = {
            (one.subject, one.owner): (one.worth, gain)
            for one in self._influences
            if (gain := one.worth_at(end) - one.worth_at(start)) > 0
        }
        for_the_place = [
            one
            for one, worth in wishes.worths.items()
            if one.motive.kind in ("suffers", "near")
            and worth * gains.get((one.motive.subject, one.other), (0, 0))[0] > 0
        ]
        for_the_place.sort(key=lambda one: -gains[one.motive.subject, one.other][1])
        return (wishes.considerations_for(deed) if deed else []) + for_the_place

    # The worth of a place

    def _worth_of_place(self, point: Point) -> float:
        return sum([influence.worth_at(point) for influence in self._influences])

    def _dangers(self) -> Iterator[_Influence]:
        """Yield an influence for each deed, feared or wanted, that an enemy may do to the miniature."""
        things, table, wishes = self._things, self._table, self._wishes
        for (name, other), worth in wishes.suffering.items():
            rule = next((rule for rule in table.orders if rule.action == name and rule.needs_an_enemy), None)
            if rule is None or not worth:
                continue
            worth *= wishes.chance_of_suffering(name, other)
            for enemy in (READY if self._is_the_last_turn else STANDING).of(things[other]):
                figure = things[enemy]
                weapon = 0 if self._kit and rule.spec.attack and stats_of(figure).weapons else None
                yield _Influence(
                    name,
                    other,
                    figure["at"],
                    worth * self._progress(rule, enemy, self._miniature, weapon),
                    reach_of(rule, figure, weapon) + radius_of(figure) + radius_of(self._figure),
                    table.pace_of(things, figure) or 0.01,
                    table.actions_of(things, figure) if rule.spec.attack else 1,
                    self._free_moves(figure, weapon) if rule.spec.attack else 1,
                )

    def _attractions(self) -> Iterator[_Influence]:
        for other, worth in self._wishes.nearness.items():
            for friend in STANDING.of(self._things[other])[:1]:
                # The pull falls off over several moves, so that a miniature which is far away sets out.
                at, moves = self._things[friend]["at"], 4
                yield _Influence("", other, at, worth / moves, self._pace, self._pace, moves, 0)

    def _free_moves(self, figure: GameObjectFields, weapon: int | None) -> int:
        """Return 1 if a miniature can charge with a weapon for the price of the attack, or else 0."""
        charge = self._kit.manoeuvres.get("charge") if self._kit else None
        is_melee = weapon is not None and not stats_of(figure).weapons[weapon].ranged
        return int(bool(charge and charge.attacks and is_melee))

    # The worth of a deed

    def _progress(
        self,
        rule: CompiledMiniatureOrder,
        miniature: PieceId,
        target: PieceId | None,
        weapon: int | None,
        at: Point | None = None,
    ) -> float:
        """Return the expected progress of one attempt: its chance of success, or an attack's share of a kill.

        If `at` is given, the attempt is made from that point, and circumstances such as cover are included.
        """
        table, things = self._table, self._things
        if not (target and "stats" in things[target] and table.is_fought(rule, things)):
            return self._situation.odds[rule.spec.odds] if rule.spec.odds else 1
        if rule.spec.attack and weapon is None:
            return 0
        strike = attack_step(rule, miniature, target, weapon)
        strike = with_circumstances(table, things, strike, at) if at else strike
        attacker = _Fighter.of(things[miniature])._replace(health=1)
        strike = strike._replace(kind="strike", miniature=NOBODY, target=NOBODY)
        return _progress_of_a_strike(table, strike, attacker, _Fighter.of(things[target]))

    def _deed_of(self, finder: LegalOrderFinder, token: PieceId | None) -> DeedAt | None:
        name = deed_of_an_order(self._table, finder.rule)
        return (name, (token and self._things[token]["owner"]) or self._prompt.seat) if name else None

    def _value(self, gain: float, action_points: float, end: Point) -> float:
        """Return an order's value: the gain from the attempts that it allows, plus the worth of its `end`.

        `gain` is for one attempt, and `action_points` is the cost of reaching the target and making that
        attempt.
        """
        if (short_by := action_points - self._left) <= 0:
            tries = self._left / max(action_points, 1)
        elif self._is_the_last_turn:
            tries = 0
        else:
            whole = self._table.actions_of(self._things, self._figure)
            tries = self._left / whole * TUNING.later_share**short_by
        return gain * tries + self._worth_of_place(end)

    def _deeds(self) -> Iterator[_Candidate]:
        """Yield a candidate, valued by straight lines, for each order whose deed gains something."""
        things, figure, wishes, miniature = self._things, self._figure, self._wishes, self._miniature
        start = figure["at"]
        for finder in self._prompt.finders:
            rule = finder.rule
            if not finder.is_open_to(things, miniature, self._left, self._done):
                continue
            weapon, cost = (
                next(iter(finder.weapons_for(things, miniature)), None),
                finder.cost(things, wishes.seat),
            )
            for _, place in finder.destinations(things, miniature):
                factor = noise(self._situation.random)
                token = None if isinstance(place, WalkDestinationInArea) else place
                deed = self._deed_of(finder, token)
                if deed is None or max(wishes.gain_from(deed, 0), wishes.gain_from(deed, 1)) <= 0:
                    continue
                if isinstance(place, WalkDestinationInArea):
                    inches, goal = place.walk_length, place.goal
                else:
                    inches = max(gap_between(figure, things[place]) - reach_of(rule, figure, weapon), 0)
                    goal = things[place]["at"]
                moves = ceil(inches / self._pace)
                points = cost + max(moves - (rule.spec.attack and self._free_moves(figure, weapon)), 0)
                end = _towards(start, goal, min(inches, self._left * self._pace))
                progress = self._progress(rule, miniature, token, weapon)
                gain = factor * wishes.gain_from(deed, progress, is_later=points > self._left)
                if gain > 0:
                    value = self._value(gain, points, end)
                    yield _Candidate(value, finder, end, place, deed, factor)

    def _walks(self) -> Iterator[_Candidate]:
        """Yield an estimate for a walk in each direction, and towards each miniature that attracts."""
        if not self._influences or self._has_just_walked():
            return
        ground, start = self._table.ground(self._things), self._figure["at"]
        inches = self._pace * (self._left - self._is_engaged * (1 - _SHARE_OF_A_RETREAT))
        points = [
            ground.nearest_point_in(
                (start[0] + across * inches, start[1] + down * inches), ground.edges, _EDGE_MARGIN
            )
            for across, down in (
                _DIRECTIONS if any(one.worth_at(start) < 0 for one in self._influences) else ()
            )
        ]
        for one in self._influences:
            if one.worth > 0 and (gap := dist(start, one.at) - 2 * radius_of(self._figure) - _BESIDE) > 1:
                points.append(_towards(start, one.at, min(gap, inches)))
        for point in points:
            if ground.has_room_for(point, radius_of(self._figure)):
                yield _Candidate(self._worth_of_place(point), self._finders.plain_walk, point)

    def _has_just_walked(self) -> bool:
        """Say whether the last thing done was this miniature's walk, which another walk could only undo."""
        action, args = self._situation.game.moves_made()[-1]
        return action == self._table.names["walk"] and args["miniature"] == self._miniature

    def _planned(self, candidate: _Candidate) -> _Candidate | None:
        """Plan a candidate's route, and return the candidate with its order and its value by that route.

        Return None if no order can carry the candidate out.
        """
        things, finder, wishes, miniature = self._things, candidate.finder, self._wishes, self._miniature
        deed, place, ruled_out = candidate.deed, candidate.place, self._prompt.ruled_out
        if deed is None or place is None:
            order = walk_to(finder, things, miniature, candidate.end)
            if order.id in ruled_out or not (legs := order.approach(things).legs):
                return None
            value = self._worth_of_place(legs[-1].points[-1]) + self._toll_of(order)
            return candidate._replace(value=value, order=order)
        orders = [
            order
            for order in finder.orders_to(things, miniature, [(0, place)])
            if order.id not in ruled_out and finder.rule.suits_a_bot(things, order.args)
        ]
        if not orders:
            return None
        args, right = likeliest(wishes, finder, [order.args for order in orders], deed[1])
        orders = [order for order in orders if order.args is args]
        ways = [(order, order) for order in orders if order.approach(things).does_anything]
        if not any(order.can_be_finished(things) or not self._toll_of(order) for order, _ in ways):
            ways += [(walk, orders[0]) for walk in self._detours(orders[0].goal)]
        planned = [
            candidate._replace(
                value=self._value_by_route(given, aim, deed, right, candidate.factor), order=given
            )
            for given, aim in ways
        ]
        return max(planned, key=lambda one: one.value, default=None)

    def _detours(self, goal: Point) -> Iterator[MiniatureOrder]:
        """Yield walks to each side of the way to a goal, for when that way is blocked or dangerous."""
        ground, start = self._table.ground(self._things), self._figure["at"]
        heading = atan2(goal[1] - start[1], goal[0] - start[0])
        inches = min(self._left * self._pace, dist(start, goal))
        for angle in (heading - _DETOUR, heading + _DETOUR):
            point = start[0] + cos(angle) * inches, start[1] + sin(angle) * inches
            point = ground.nearest_point_in(point, ground.edges, _EDGE_MARGIN)
            walk = walk_to(self._finders.plain_walk, self._things, self._miniature, point)
            if walk.id not in self._prompt.ruled_out and walk.approach(self._things).legs:
                yield walk

    def _value_by_route(
        self, given: MiniatureOrder, aim: MiniatureOrder, deed: DeedAt, right: float, factor: float
    ) -> float:
        """Return the value of the order `given`, by its planned route, as a way to carry out the order `aim`.

        The two are the same order unless `given` is a detour. `right` is the chance that a guess at a role is
        right, and `factor` is the candidate's random noise.
        """
        (legs, arrives, points), start = given.approach(self._things), self._figure["at"]
        end, arrives = legs[-1].points[-1] if legs else start, arrives and given is aim
        progress = self._progress(
            aim.finder.rule, aim.miniature, aim.target_token, aim.weapon, end if arrives else None
        )
        if legs and legs[0].manoeuvre == "retreat":  # which may well be slowed
            points += 1
            arrives = arrives and points <= self._left
        still_to_go = aim.walk_length - (dist(start, aim.goal) - dist(end, aim.goal))
        needed = points if arrives else max(points, self._left) + 1 + max(still_to_go, 0) / self._pace
        gain = factor * self._wishes.gain_from(deed, right * progress, is_later=not arrives)
        return self._value(gain, needed, end) + self._toll_of(given)

    def _toll_of(self, order: MiniatureOrder) -> float:
        """Return the worth, 0 or less, of the wounds that an order's moves cost in dangerous terrain."""
        legs = order.approach(self._things).legs
        if not (wounds := sum([meets_danger(self._table, self._things, leg.points) for leg in legs])):
            return 0
        life = min([-TUNING.least_worth_of_life, *self._wishes.suffering.values()])
        health = self._figure["health"]
        return life * (_SUICIDE if wounds >= health else TUNING.wound_share * wounds / health)


def _towards(start: Point, goal: Point, inches: float) -> Point:
    share = min(inches / (dist(start, goal) or 1), 1)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share
