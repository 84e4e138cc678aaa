"""Decides which miniature a tactician activates, and lists the orders worth considering, each
with its worth.
"""

from collections.abc import Iterator
from operator import attrgetter, itemgetter
from typing import NamedTuple

from gm_assist.autoplay.choices import MiniatureOrderRequest
from gm_assist.autoplay.legal_moves import RandomSource
from gm_assist.autoplay.order_terms import chance_of_leg
from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder, walk_to
from gm_assist.bots.positional.position_scorer import ObjectiveOrder, PositionScorer, WantedArea
from gm_assist.bots.positional.scoring_areas import EDGE_ROOM, area_of_order
from gm_assist.bots.positional.turn_values import OBJECTIVE_WORTH, TurnVpEstimates
from gm_assist.bots.targets import TIE_IN_VP, best_enemies, nearest_objectives, pick_attack
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import action_points_to_walk, activation_allowance
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import STANDING, can_act, radius_of
from gm_assist.scenario.field_store import FieldStore, PieceId

_MISLEADING_ORDER_COST = 0.1
"""The cost in VP of calling a walk towards a scoring area an attack, so that orders say what they are for."""
_SHORTEST_WALK = 1
"""The inches below which a walk is not worth making, unless it enters a scoring area."""
_WALKS_PLANNED = 2
"""How many of the best-looking walks for one purpose are planned, to see where they would really end."""
_SHARE_PER_NEARER_FRIEND = 0.62
"""The factor on an objective's appeal for each friend who is nearer to it, and has no nearer objective."""
_HOLD, _TAKE_AN_AREA, _KEEP_AWAY, _CLOSE_IN = "hold", "take a post", "keep away", "close in"
"""The purposes of a hold or a plain walk. They are headings of the stored weights, so they never change."""


class ActivationPlan(NamedTuple):
    """An order that a tactician considers for a miniature, with what the rest of its activation
    is then worth.
    """

    purpose: str
    """What a hold or a plain walk is for. It is empty for one of the file's own orders."""
    order: MiniatureOrder | None
    """The order, or None for holding position."""
    worth: float


def next_to_activate(things: FieldStore, values: TurnVpEstimates, random: RandomSource) -> PieceId:
    """Pick a miniature to activate: first one that must get away, then one in a race, then one that can
    attack.

    The rest wait to see what comes near.
    """
    if len(able := can_act(things, values.seat)) == 1:
        return able[0]
    enemies = [things[enemy]["at"] for side in values.sides_to_attack for enemy in STANDING.of(things[side])]
    nearest = values.ground.distance_to_nearest

    def urgency(miniature: PieceId) -> float:
        kill_chance, _, reach, charge, _ = values.profiles[miniature]
        place = things[miniature]["at"]
        if values.threats and any(threat.endangers(things, miniature) for threat in values.threats):
            return 9
        if values.races and nearest(place, values.races) <= charge - reach + 1:
            return 3 + kill_chance + 0.02 * random()
        inches = nearest(place, enemies)
        return kill_chance * (2 if inches <= reach else 1 if inches <= charge else -1) + 0.02 * random()

    return max(able, key=urgency)


class ActivationPlanner:
    """Lists the orders that are worth considering for one miniature as the game stands, and values
    each in VP.
    """

    def __init__(
        self, things: FieldStore, values: TurnVpEstimates, prompt: MiniatureOrderRequest, miniature: PieceId
    ) -> None:
        figure, self._profile = things[miniature], values.profiles[miniature]
        self._things, self._values, self._prompt, self._miniature = things, values, prompt, miniature
        self._ground, self._start, self._pace = (
            values.ground,
            figure["at"],
            values.table.pace_of(things, figure),
        )
        self.actions_left, done_once = activation_allowance(values.table, things, miniature)
        self._objectives, self._areas = self._find_objectives(), self._find_areas()
        self._attacks = [
            finder
            for finder in prompt.finders
            if finder.spec.attack
            and finder.rule.number not in done_once
            and finder.weapons_for(things, miniature)
        ]
        self._done, self._walks_left, self._cost_of_leaving = done_once, self.actions_left, 0.0
        """The moves that the miniature has left, and the harm in VP that it expects for leaving a melee."""
        melee = engagers(values.table, things, miniature)
        if kit := values.table.kit_in(things):
            first = "retreat" if melee else None
            moves = kit.move_sequences(
                self._pace, figure["move"], self.actions_left, done_once, first, not figure["carries"]
            )
            self._walks_left = int(moves[-1].inches / self._pace) if moves else 0
            if (
                not kit.counts_ap
            ):  # each move that it has left counts as an action point, and so does its attack
                self.actions_left = self._walks_left + bool(self._attacks)
            self._walks_left = min(self._walks_left, self.actions_left)
            if melee:
                blows = sum(values.profiles[enemy].kill_chance for enemy in melee)
                self._cost_of_leaving = (
                    blows * self._profile.frailty * values.worth_of_life(things, miniature)
                )
        self._enemies = []
        if self._attacks or not self._areas:
            kill_chance, _, reach, charge, _ = self._profile
            profiles, worth_of_life = values.profiles, values.worth_of_life

            def worth_of_attacking(enemy: PieceId) -> float:
                return kill_chance * profiles[enemy].frailty * worth_of_life(things, enemy)

            sides = values.sides_to_attack
            self._enemies = best_enemies(
                things, self._ground, miniature, sides, worth_of_attacking, reach, charge
            )
            if melee:  # it can attack nobody further off
                near = [enemy for enemy in melee if things[enemy]["owner"] in sides]
                self._enemies = sorted(
                    [(worth_of_attacking(enemy), things[enemy]["at"], enemy) for enemy in near], reverse=True
                )

    def shortlist(self, random: RandomSource) -> list[ActivationPlan]:
        """Return the best way to fight, walk or hold, which needs no learning, and then
        every objective order.
        """
        if free := self._free_attack():
            return [free]
        things, miniature, inches_left = self._things, self._miniature, self._walks_left * self._pace
        scorer = PositionScorer(
            things, self._values, miniature, self._areas, self._objectives, self._enemies, inches_left
        )
        best_ending = [scorer.worth(self._start)] * (self.actions_left + 1)
        walks = [ActivationPlan(_HOLD, None, best_ending[0]), *self._walks(scorer, best_ending)]
        best = max(walks, key=lambda plan: plan.worth + TIE_IN_VP * random())
        attacks = self._valued_attacks(scorer, best_ending)
        if attack := pick_attack(things, miniature, attacks, best.worth, self._prompt.ruled_out, random):
            best = ActivationPlan("", *attack)
        return [best, *self._objective_plans(scorer)]

    def most_at_stake(self) -> float:
        """Return the most VP that hang on one order of this miniature's, which sets the scale
        for its scores.
        """
        return max([OBJECTIVE_WORTH, *(objective.worth for objective in self._objectives)])

    def _free_attack(self) -> ActivationPlan | None:
        """Return the miniature's one attack, if its best enemy is in range and it can still walk
        where it must.
        """
        is_free = self.actions_left > 1 and self._attacks and self._attacks[0].spec.once
        if self._objectives or not (is_free and self._enemies):
            return None
        (worth, place, enemy), start = self._enemies[0], self._start
        if worth <= 0 or self._ground.distance(start, place) > self._profile.reach:
            return None
        entries = (area.entry(start) for area, _, _ in self._areas if not area.contains(start))
        if any(self._ground.distance(start, entry) > self._pace for entry in entries):
            return None
        order = self._attacks[0].order_against(self._things, self._miniature, enemy)
        if (
            order
            and order.id not in self._prompt.ruled_out
            and order.approach(self._things)[:2] == ((), True)
        ):
            return ActivationPlan("", order, worth)
        return None

    def _walks(self, scorer: PositionScorer, best_ending: list[float]) -> list[ActivationPlan]:
        """Return the best walk for each purpose.

        This also raises `best_ending`, the worth of the best place to end in by the action points spent
        walking.
        """
        start, pace, left, ground, plans = self._start, self._pace, self.actions_left, self._ground, []
        plain_walk = self._values.plain_walk
        if (plain_walk.rule.number, self._miniature, None, None) in self._prompt.ruled_out:
            return []
        for purpose, goals in self._walking_goals(scorer):
            estimates: list[tuple[float, Point, int]] = []
            least = 0 if purpose == _TAKE_AN_AREA else _SHORTEST_WALK
            for goal in goals:
                for walks in range(
                    1,
                    min(self._walks_left, action_points_to_walk(ground.distance(start, goal) - least, pace))
                    + 1,
                ):
                    point = ground.walk_towards(start, goal, walks * pace - 0.01)  # with room for rounding
                    worth = scorer.worth(point) - TIE_IN_VP * walks - self._cost_of_leaving
                    for more in range(walks, left + 1):
                        best_ending[more] = max(best_ending[more], worth)
                    estimates.append((worth + self._attacks_from(point, left - walks), point, walks))
            ways = [
                self._as_walked(scorer, purpose, *estimate)
                for estimate in sorted(estimates)[-_WALKS_PLANNED:]
            ]
            plans += sorted(filter(None, ways), key=attrgetter("worth"))[-1:]
        return plans

    def _as_walked(
        self, scorer: PositionScorer, purpose: str, estimate: float, point: Point, walks: int
    ) -> ActivationPlan | None:
        """Return a walk to a point with its worth where it would really end, or None if it cannot be made."""
        things = self._things
        order = walk_to(self._values.plain_walk, things, self._miniature, point)
        if not (legs := order.approach(things).legs):
            return None
        chance, end = float(chance_of_leg(things, order, legs[-1])), legs[-1].points[-1]
        if end == point and chance == 1:
            return ActivationPlan(purpose, order, estimate)
        worth = chance * (scorer.worth(end) + self._attacks_from(end, self.actions_left - walks))
        worth += (1 - chance) * scorer.worth(legs[-1].points[0]) if chance < 1 else 0
        return ActivationPlan(purpose, order, worth - TIE_IN_VP * walks - self._cost_of_leaving)

    def _walking_goals(self, scorer: PositionScorer) -> Iterator[tuple[str, list[Point]]]:
        """Yield each purpose that a plain walk could have, with the points to try walking towards."""
        start, areas, ground = self._start, self._areas, self._ground
        outside = [area for area, _, _ in areas if not area.contains(start)]
        has_a_base = radius_of(self._things[self._miniature])  # then the nearest way in may be taken
        middles = [area.area.middle for area in outside if has_a_base and area.within]
        yield _TAKE_AN_AREA, [*(area.entry(start) for area in outside), *middles]
        if danger := scorer.centre_of_danger(start):
            inches = ground.distance(danger, start) + self.actions_left * self._pace
            far = ground.nearest_point_in(ground.point_along(danger, start, inches), ground.edges, EDGE_ROOM)
            lost = [wanted for wanted in areas if not wanted[0].contains(far)]
            area, _, each_turn = max(lost, key=itemgetter(1)) if lost else (None, 0, False)
            yield _KEEP_AWAY, [*([area.entry(far)] if area else []), *([] if each_turn else [far])]
        if self._enemies and self._values.turns_left and not self._attacks:
            place = self._enemies[0][1]
            inches = ground.distance_into_range(start, place, self._profile.reach)
            yield _CLOSE_IN, [ground.walk_towards(start, place, inches)]

    def _attacks_from(self, point: Point, actions: int) -> float:
        """Return the worth of the attacks that the miniature could make from a point with some
        action points.
        """
        if not (actions and self._attacks):
            return 0
        distance, (_, _, reach, _, attacks) = self._ground.distance, self._profile
        best = max([worth for worth, place, _ in self._enemies if distance(place, point) <= reach], default=0)
        return 0.97 * best * min(actions, attacks)

    def _valued_attacks(
        self, scorer: PositionScorer, best_ending: list[float]
    ) -> Iterator[tuple[float, LegalOrderFinder, PieceId]]:
        """Yield each kind of attack on each of the best enemies, with its worth together with
        where it ends.
        """
        things, start, left, pace, ground = (
            self._things,
            self._start,
            self.actions_left,
            self._pace,
            self._ground,
        )
        for finder in self._attacks:
            cost = max(finder.cost(things, self._values.seat), 1)
            figure, is_fought = things[self._miniature], finder.table.is_fought(finder.rule, things)
            reach = self._profile.reach if is_fought else finder.rule.range_of(figure)
            in_one_go = (
                finder.longest_walk(
                    things, figure, activation_allowance(finder.table, things, self._miniature)[0], self._done
                )
                * is_fought
            )
            for each, place, enemy in self._enemies:
                inches = ground.distance_into_range(start, place, reach)
                attacks = max(
                    min(
                        (left - action_points_to_walk(inches, pace)) // cost, 1 if finder.spec.once else left
                    ),
                    0,
                )
                if inches:
                    attacks = max(attacks, inches <= in_one_go)  # a charge goes further than a walk
                    end = ground.walk_towards(
                        start, place, inches if attacks else min(inches, self._walks_left * pace)
                    )
                    if attacks:
                        yield each * attacks + scorer.worth(end), finder, enemy
                    else:
                        yield (
                            scorer.worth(end, ()) - _MISLEADING_ORDER_COST * bool(self._areas),
                            finder,
                            enemy,
                        )
                elif attacks:
                    yield max(each * attacks + best_ending[0], each + best_ending[left - cost]), finder, enemy

    def _objective_plans(self, scorer: PositionScorer) -> Iterator[ActivationPlan]:
        left, pace = self.actions_left, self._pace
        for objective in self._objectives:
            order, worth, _, cost, _ = objective
            spare = left - action_points_to_walk(order.walk_length, pace) - cost
            end = self._ground.walk_towards(self._start, order.goal, min(order.walk_length, left * pace))
            worth -= self._cost_of_leaving if order.walk_length else 0
            if spare >= 0:
                others = [other for other in self._objectives if other.order.target != order.target]
                yield ActivationPlan(
                    "", order, worth + scorer.worth(end, others) + self._attacks_from(end, spare)
                )
            elif order.walk_length:
                yield ActivationPlan("", order, scorer.worth(end, [objective]))

    def _find_areas(self) -> list[WantedArea]:
        """List the scoring areas where the miniature would add something, and any place to carry
        a marker to.
        """
        things, miniature, values = self._things, self._miniature, self._values
        areas = [
            (valued.area, worth, valued.scores_each_turn)
            for valued in values.areas[values.seat]
            if (worth := valued.gain_from(things, miniature)) > 0
        ]
        for finder in self._prompt.finders if things[miniature]["carries"] else ():
            if finder.rule.only_walks and finder.spec.carrying:
                orders = finder.possible_orders(things, miniature)
                areas += [(area_of_order(things, order), OBJECTIVE_WORTH, False) for order in orders]
        return areas

    def _find_objectives(self) -> list[ObjectiveOrder]:
        """List the miniature's nearest objective orders, even those that it lacks the action
        points for now.
        """
        things, values, figure, objectives = self._things, self._values, self._things[self._miniature], []
        for finder in self._prompt.finders:
            if finder.spec.attack or finder.rule.only_walks:
                continue
            if orders := nearest_objectives(things, finder, self._miniature, self._prompt.ruled_out):
                worth, cost = values.worth_of_objective(finder), finder.cost(things, values.seat)
                within = finder.rule.range_of(figure)
                objectives += [
                    ObjectiveOrder(order, worth, 0 if order.target is None else worth, cost, within)
                    for order in orders
                ]
        return self._shared_with_friends(objectives)

    def _shared_with_friends(self, objectives: list[ObjectiveOrder]) -> list[ObjectiveOrder]:
        """Mark down the objectives that friends are nearer to, so that a whole side does not go
        for one marker.
        """
        shares = {objective.order.goal: 1.0 for objective in objectives if objective.worth_heading_for}
        if not shares:
            return objectives
        things, ground = self._things, self._ground
        for friend in STANDING.of(things[self._values.seat]):
            if friend != self._miniature:
                inches, goal = min(zip(ground.distances(things[friend]["at"], shares), shares, strict=True))
                shares[goal] *= _SHARE_PER_NEARER_FRIEND if inches < ground.distance(self._start, goal) else 1
        return [
            ObjectiveOrder(order, worth, worth_heading_for * shares.get(order.goal, 0), cost, within)
            for order, worth, worth_heading_for, cost, within in objectives
        ]
