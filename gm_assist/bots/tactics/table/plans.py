"""Which miniature to activate, and the orders that are worth thinking of for it, each with its worth."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice, repeat
from math import dist
from operator import attrgetter
from typing import NamedTuple

from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.bots.tactics.table.ground import Errand, Ground
from gm_assist.bots.tactics.table.posts import beyond, post_of_order, step
from gm_assist.bots.tactics.table.stakes import A_DEED, Stakes
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.tabletop.activation import left_to
from gm_assist.mechanics.tabletop.rules import PLAIN_WALK, Tabletop
from gm_assist.mechanics.tabletop.store import STANDING, can_act
from gm_assist.mechanics.tabletop.walking import towards, walks_for
from gm_assist.scenario.field_store import FieldStore, PieceId

_MOST_AIMS, _MOST_WAYS = 4, 24
_WHIM = 0.01
_TAKEN = 0.7
"""What an errand's promise is multiplied by for each friend who is nearer to it, and nearest to it."""


class Plan(NamedTuple):
    """An order, and what the rest of the activation is worth if it begins so."""

    purpose: str
    """`hold`, `take a post`, `keep away`, `close in`, `attack` or `errand`."""
    order: Order | None
    worth: float


def next_to_act(things: FieldStore, stakes: Stakes, random: Callable[[], float]) -> PieceId:
    """Those that can attack go first, before they are killed. The rest wait to see what comes near."""
    if len(able := can_act(things, stakes.seat)) == 1:
        return able[0]
    enemies = [things[one]["at"] for side in stakes.may_attack for one in STANDING.of(things[side])]

    def haste(miniature: PieceId) -> float:
        hit, _, reach, charge, _ = stakes.fighters[miniature]
        length = min(map(dist, repeat(things[miniature]["at"]), enemies), default=999)
        if any(one.catches(things, miniature) for one in stakes.snares):
            return 9
        return hit * (2 if length <= reach else 1 if length <= charge else -1) + 0.02 * random()

    return max(able, key=haste)


def shortlist(plans: Sequence[Plan], random: Callable[[], float]) -> list[Plan]:
    """Every errand, and the best way to fight or walk. Those are worked out better than they can be learned."""
    errands = [one for one in plans if one.purpose == "errand"]
    others = (one for one in plans if one.purpose != "errand")
    return [max(others, key=lambda one: one.worth + _WHIM * random()), *errands]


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
        self._state, self._at, self._pace = (
            left_to(table, things, miniature),
            own["at"],
            table.pace_of(things, own),
        )
        self.left, done = self._state
        self._walk, self._errands = plain_walk(table, book), self._find_errands()
        self._ground = Ground(things, stakes, miniature, self._errands, self.left * self._pace)
        for search in (
            one for one in searches if one.rule.only_walks and one.spec.carrying and own["carries"]
        ):
            self._ground.posts += [
                (post_of_order(things, order), A_DEED, False) for order in search.aims(things, miniature)
            ]
        self._may_attack = bool(stakes.attack and stakes.attack.rule.number not in done)
        self._after = [self._ground.worth(self._at)] * (self.left + 1)
        """The best place to end in, by how many AP there are for walking."""

    def all(self) -> list[Plan]:
        plans = [Plan("hold", None, self._after[0])]
        if not self._searches[0].rules_out((PLAIN_WALK.number, self._miniature, None)):
            plans += self._walks()
        return [*plans, *self._attacks(), *self._deeds()]

    def _walks(self) -> Iterator[Plan]:
        """The best walk for each purpose."""
        ground, at, pace, after = self._ground, self._at, self._pace, self._after
        for purpose, goals in self._goals().items():
            best, end = after[0] - 1000, None
            for goal in goals:
                for walks in range(1, min(self.left, walks_for(dist(at, goal) - 0.1, pace)) + 1):
                    worth = ground.worth(point := step(at, goal, walks * pace)) - 0.002 * walks
                    after[walks:] = [max(worth, one) for one in after[walks:]]
                    if (worth := worth + self._blows(point, self.left - walks)) > best:
                        best, end = worth, point
            if end:
                yield Plan(purpose, Order(self._walk, self._miniature, {}, None, end, dist(at, end)), best)

    def _goals(self) -> dict[str, list[Point]]:
        ground, at = self._ground, self._at
        goals = {"take a post": [post.entry(at) for post, _, _ in ground.posts if not post.holds(at)]}
        if danger := ground.danger_from(at):
            far = beyond(at, danger, self.left * self._pace, self._stakes.table.areas["edges"])
            held = [(worth, post) for post, worth, _ in ground.posts if not post.holds(far)]
            goals["keep away"] = [far, max(held, key=lambda one: one[0])[1].entry(far)] if held else [far]
        if ground.prey and self._stakes.turns and not self._may_attack:
            there = ground.prey[0].at
            goals["close in"] = [towards(at, there, max(dist(at, there) - ground.fighter.reach + 0.05, 0))]
        return goals

    def _blows(self, point: Point, actions: int) -> float:
        """What attacks from there are worth, with so many AP."""
        if not (actions and self._may_attack):
            return 0
        return 0.97 * self._ground.best_blow(point) * min(actions, self._ground.fighter.blows)

    def _attacks(self) -> Iterator[Plan]:
        things, ground, after, left = self._things, self._ground, self._after, self.left
        for search in (one for one in self._searches if one.spec.attack):
            cost = max(search.cost(things, self._stakes.seat), 1)
            for blow, at, enemy in ground.prey if search.rule.number not in self._state[1] else ():
                if (order := search.against(things, self._miniature, enemy)) is None:
                    continue
                spare = left - walks_for(order.gap, self._pace)
                blows = max(min(spare // cost, 1 if search.spec.once else left), 0)
                if order.gap:
                    end = towards(self._at, at, min(order.gap, left * self._pace))
                    yield Plan("attack", order, blow * blows + ground.worth(end))
                elif blows:
                    yield Plan("attack", order, max(blow * blows + after[0], blow + after[left - cost]))

    def _find_errands(self) -> list[Errand]:
        things, stakes, own = self._things, self._stakes, self._things[self._miniature]
        state, found = (stakes.table.actions_of(things, own), self._state[1]), list[Errand]()
        for search in self._searches:
            if not (search.spec.attack or search.rule.only_walks):
                by_aim = groupby(search.orders(things, self._miniature, None, state), key=attrgetter("aim"))
                for _, alike in islice(by_aim, _MOST_AIMS):
                    worth, cost = stakes.deed(search, stakes.seat), search.cost(things, stakes.seat)
                    ways = [first := next(alike)]
                    if search.chooses_arguments and walks_for(first.gap, self._pace) + cost <= self.left:
                        ways += islice(alike, _MOST_WAYS)
                    promise, within = 0 if first.aim is None else worth, search.rule.range_of(own)
                    found += [Errand(order, worth, promise, cost, within) for order in ways]
        if not (goals := [*{errand.order.goal for errand in found if errand.promise}]):
            return found
        taken = dict.fromkeys(goals, 1.0)
        for friend in (one for one in STANDING.of(things[stakes.seat]) if one != self._miniature):
            length, goal = min(zip(map(dist, repeat(things[friend]["at"]), goals), goals, strict=True))
            taken[goal] *= _TAKEN if length < dist(self._at, goal) else 1
        return [one._replace(promise=one.promise * taken.get(one.order.goal, 0)) for one in found]

    def _deeds(self) -> Iterator[Plan]:
        ground, left, pace = self._ground, self.left, self._pace
        for order, worth, _, cost, _ in self._errands:
            spare = left - walks_for(order.gap, pace) - cost
            end = towards(self._at, order.goal, min(order.gap, left * pace))
            if spare >= 0:
                yield Plan("errand", order, worth + ground.worth(end, order) + self._blows(end, spare))
            elif order.gap:
                yield Plan("errand", order, ground.worth(end, only=order))
