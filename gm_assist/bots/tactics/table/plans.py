"""Which miniature to activate, and the orders that are worth thinking of for it, each with its worth."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from math import dist, inf
from operator import itemgetter
from typing import NamedTuple

from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.bots.tactics.table.errands import errands_of
from gm_assist.bots.tactics.table.ground import Ground, prey_of
from gm_assist.bots.tactics.table.posts import Post, beyond, post_of_order, step
from gm_assist.bots.tactics.table.stakes import A_DEED, Stakes
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures.activation import left_to, walks_for
from gm_assist.mechanics.miniatures.rules import PLAIN_WALK, Tabletop
from gm_assist.mechanics.miniatures.store import STANDING, can_act
from gm_assist.scenario.field_store import FieldStore, PieceId

_WHIM = 0.005
"""Of plans that are within so much of one another, any may be taken."""
_PRETENCE = 0.1
"""What it costs to call a walk towards a post an attack, so that orders say what they are for."""
_SHUFFLE = 1
"""Inches that are not worth walking."""


class Plan(NamedTuple):
    """An order, and what the rest of the activation is worth if it begins so."""

    purpose: str
    """`hold`, `take a post`, `keep away`, `close in`, `attack` or `errand`."""
    order: Order | None
    worth: float


def next_to_act(things: FieldStore, stakes: Stakes, random: Callable[[], float]) -> PieceId:
    """First one that must get away, then one that can win a race, then one that can attack.

    The rest wait to see what comes near.
    """
    if len(able := can_act(things, stakes.seat)) == 1:
        return able[0]
    enemies = [things[one]["at"] for side in stakes.may_attack for one in STANDING.of(things[side])]

    def haste(miniature: PieceId) -> float:
        hit, _, reach, charge, _ = stakes.fighters[miniature]
        at = things[miniature]["at"]
        if stakes.snares and any(one.catches(things, miniature) for one in stakes.snares):
            return 9
        if stakes.prizes and min(map(dist, repeat(at), stakes.prizes)) <= charge - reach + 1:
            return 3 + hit + 0.02 * random()
        length = min(map(dist, repeat(at), enemies), default=inf)
        return hit * (2 if length <= reach else 1 if length <= charge else -1) + 0.02 * random()

    return max(able, key=haste)


@lru_cache(maxsize=8)
def plain_walk(table: Tabletop, book: Rulebook) -> OrderSearch:
    return OrderSearch(PLAIN_WALK, table, book)


class Plans:
    """For one miniature, as the game stands."""

    def __init__(
        self,
        things: FieldStore,
        book: Rulebook,
        stakes: Stakes,
        searches: Sequence[OrderSearch],
        miniature: PieceId,
    ) -> None:
        table, own = stakes.table, things[miniature]
        self._things, self._stakes, self._searches, self._miniature = things, stakes, searches, miniature
        self._ground = ground_of(table.areas, things)
        self._at, self._pace = own["at"], table.pace_of(things, own)
        self._fighter, self._walk = stakes.fighters[miniature], plain_walk(table, book)
        self.left, done = left_to(table, things, miniature)
        self._errands, self._posts = errands_of(things, stakes, searches, miniature), self._find_posts()
        self._attacks = [one for one in searches if one.spec.attack and one.rule.number not in done]
        self._prey = prey_of(things, stakes, miniature) if self._attacks or not self._posts else []

    def shortlist(self, random: Callable[[], float]) -> list[Plan]:
        """Every errand, and the best way to fight or walk, which needs no learning."""
        if free := self._free_attack():
            return [free]
        span = self.left * self._pace
        ground = Ground(
            self._things, self._stakes, self._miniature, self._posts, self._errands, self._prey, span
        )
        after = [ground.worth(self._at)] * (self.left + 1)
        walks = [Plan("hold", None, after[0]), *self._walks(ground, after)]
        best = max(walks, key=lambda plan: plan.worth + _WHIM * random())
        for worth, search, enemy in sorted(
            self._ways_to_attack(ground, after), key=lambda way: -way[0] - _WHIM * random()
        ):
            if worth < best.worth:
                break
            if order := search.against(self._things, self._miniature, enemy):
                best = Plan("attack", order, worth)
                break
        return [best, *self._deeds(ground)]

    def most_at_stake(self) -> float:
        return max([A_DEED, *(errand.worth for errand in self._errands)])

    def _free_attack(self) -> Plan | None:
        """Its one attack, where it has nowhere to hurry to and can still walk afterwards."""
        is_free = self.left > 1 and self._attacks and self._attacks[0].spec.once
        if self._errands or not (is_free and self._prey):
            return None
        worth, there, enemy = self._prey[0]
        if worth <= 0 or dist(self._at, there) > self._fighter.reach:
            return None
        entries = (post.entry(self._at) for post, _, _ in self._posts if not post.holds(self._at))
        if any(dist(self._at, entry) > self._pace for entry in entries):
            return None
        order = self._attacks[0].against(self._things, self._miniature, enemy)
        return order and Plan("attack", order, worth)

    def _walks(self, ground: Ground, after: list[float]) -> list[Plan]:
        """The best for each purpose. It improves `after`: the best place to end in, by the AP for walking."""
        at, pace, left, plans = self._at, self._pace, self.left, list[Plan]()
        if self._searches[0].rules_out((PLAIN_WALK.number, self._miniature, None)):
            return plans
        for purpose, goals in self._goals(ground):
            best, end = -inf, None
            least = 0 if purpose == "take a post" else _SHUFFLE
            for goal in goals:
                for walks in range(1, min(left, walks_for(dist(at, goal) - least, pace)) + 1):
                    worth = ground.worth(point := step(self._ground, at, goal, walks * pace)) - _WHIM * walks
                    for more in range(walks, left + 1):
                        after[more] = max(after[more], worth)
                    if (worth := worth + self._blows(point, left - walks)) > best:
                        best, end = worth, point
            if end:
                plans.append(
                    Plan(purpose, Order(self._walk, self._miniature, {}, None, end, dist(at, end)), best)
                )
        return plans

    def _goals(self, ground: Ground) -> Iterator[tuple[str, list[Point]]]:
        at, posts = self._at, self._posts
        yield "take a post", [post.entry(at) for post, _, _ in posts if not post.holds(at)]
        if danger := ground.danger_from(at):
            far = beyond(at, danger, self.left * self._pace, self._stakes.table.areas["edges"])
            lost = [one for one in posts if not one[0].holds(far)]
            post, _, each_turn = max(lost, key=itemgetter(1)) if lost else (None, 0, False)
            yield "keep away", [*([post.entry(far)] if post else []), *([] if each_turn else [far])]
        if self._prey and self._stakes.turns and not self._attacks:
            there = self._prey[0][1]
            yield (
                "close in",
                [
                    self._ground.walk_towards(
                        at, there, self._ground.path_length_into_range(at, there, self._fighter.reach)
                    )
                ],
            )

    def _blows(self, point: Point, actions: int) -> float:
        """What attacks from there are worth, with so many AP."""
        if not (actions and self._attacks):
            return 0
        _, _, reach, _, blows = self._fighter
        best = max([blow for blow, at, _ in self._prey if dist(at, point) <= reach], default=0)
        return 0.97 * best * min(actions, blows)

    def _ways_to_attack(
        self, ground: Ground, after: list[float]
    ) -> Iterator[tuple[float, OrderSearch, PieceId]]:
        """Each with its worth. Whether the scenario allows it is asked later, being slow."""
        things, at, left, pace = self._things, self._at, self.left, self._pace
        for search in self._attacks:
            cost = max(search.cost(things, self._stakes.seat), 1)
            reach = search.rule.range_of(things[self._miniature])
            for blow, there, enemy in self._prey:
                gap = self._ground.path_length_into_range(at, there, reach)
                blows = max(min((left - walks_for(gap, pace)) // cost, 1 if search.spec.once else left), 0)
                if gap:
                    end = self._ground.walk_towards(at, there, min(gap, left * pace))
                    worth = (
                        ground.worth(end) if blows else ground.worth(end, ()) - _PRETENCE * bool(self._posts)
                    )
                    yield blow * blows + worth, search, enemy
                elif blows:
                    yield max(blow * blows + after[0], blow + after[left - cost]), search, enemy

    def _find_posts(self) -> list[tuple[Post, float, bool]]:
        things, miniature, stakes = self._things, self._miniature, self._stakes
        found = [
            (stake.post, worth, stake.each_turn)
            for stake in stakes.posts[stakes.seat]
            if (worth := stake.for_one(things, miniature)) > 0
        ]
        for search in self._searches if things[miniature]["carries"] else ():
            if search.rule.only_walks and search.spec.carrying:
                found += [
                    (post_of_order(things, one), A_DEED, False) for one in search.aims(things, miniature)
                ]
        return found

    def _deeds(self, ground: Ground) -> Iterator[Plan]:
        left, pace = self.left, self._pace
        for errand in self._errands:
            order, worth, _, cost, _ = errand
            spare = left - walks_for(order.gap, pace) - cost
            end = self._ground.walk_towards(self._at, order.goal, min(order.gap, left * pace))
            if spare >= 0:
                others = [one for one in self._errands if one.order.aim != order.aim]
                yield Plan("errand", order, worth + ground.worth(end, others) + self._blows(end, spare))
            elif order.gap:
                yield Plan("errand", order, ground.worth(end, [errand]))
