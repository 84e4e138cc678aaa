"""What it is worth to one miniature to end its activation at a point."""

from collections.abc import Sequence
from itertools import repeat
from math import ceil, dist
from typing import NamedTuple

from gm_assist.bots.orders import Order
from gm_assist.bots.tactics.table.posts import Post
from gm_assist.bots.tactics.table.stakes import Stakes
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.tabletop.store import READY, STANDING
from gm_assist.scenario.field_store import FieldStore, PieceId

_FEAR = 0.35
"""How much of the worst that enemies could do is expected."""
_HOPE = 0.7
"""What an attack in the next activation counts for, beside one now."""
_LATER = 0.72
"""What a deed counts for, for each activation that it is put off."""
_DELAY, _LAST_CHANCE = 0.03, 0.25
"""The share of a post's worth that each activation's walk from it costs; and having no time to spare."""
_CROWD, _STEEP = 4.0, 8
_WARY = 0.6
_MARGIN = 8
_MOST_PREY = 6


class Prey(NamedTuple):
    """An enemy, with what one attack on it is worth."""

    worth: float
    at: Point
    miniature: PieceId


class Errand(NamedTuple):
    """An order that is not an attack, with what it is worth now and as something to head for."""

    order: Order
    worth: float
    promise: float
    cost: int
    within: float


class _Threat(NamedTuple):
    """An enemy that could do harm. It is taken to go for what is near."""

    at: Point
    reach: float
    charge: float
    near: float
    """The harm, if it need not walk."""
    far: float
    otherwise: float
    """How far it is from its nearest other target."""


class Ground:
    """For one decision."""

    def __init__(
        self, things: FieldStore, stakes: Stakes, miniature: PieceId, errands: Sequence[Errand], span: float
    ) -> None:
        """`span` is how far it can still walk."""
        own = things[miniature]
        self._turns, self._errands, self.fighter = stakes.turns, errands, stakes.fighters[miniature]
        self._pace, self._actions = stakes.table.pace_of(things, own), stakes.table.actions_of(things, own)
        self.posts: list[tuple[Post, float, bool]] = [
            (stake.post, worth, stake.each_turn)
            for stake in stakes.posts[stakes.seat]
            if stake.post.takes(own["kind"])
            and (worth := stake.one_more(stakes.count_at(things, stake.post, miniature))) > 0
        ]
        self.prey = self._prey(things, stakes, own["at"])
        self._threats = self._find_threats(things, stakes, miniature, span)

    def worth(self, point: Point, done: Order | None = None, only: Order | None = None) -> float:
        """`done` is an errand that it will have carried out, and `only` the one that it is set on."""
        worth, turns = self._for_posts(point) if self.posts else 0, self._turns
        for at, reach, charge, near, far, otherwise in self._threats:
            if (length := dist(at, point)) <= charge:
                worth -= (near if length <= reach else far) / (1 + _CROWD * (length / otherwise) ** _STEEP)
        if not turns:
            return worth
        best = 0.0
        for order, _, promise, cost, within in self._errands:
            if promise > best and (order is only if only else not done or order.aim != done.aim):
                needs = (max(dist(point, order.goal) - within, 0) / self._pace + cost) / self._actions
                if needs <= turns:
                    best = max(best, promise * _LATER ** ((needs + ceil(needs)) / 2))
        _, _, reach, charge, blows = self.fighter
        hope = 0.0
        for blow, at, _ in self.prey:
            length = dist(at, point)
            blow *= blows if length <= reach else 1 if length <= charge else 0.6 * 0.93 ** (length - charge)
            if blow > hope:
                hope = blow
        return worth + best + _HOPE * hope

    def best_blow(self, point: Point) -> float:
        """Of one attack from there."""
        return max([blow for blow, at, _ in self.prey if dist(at, point) <= self.fighter.reach], default=0)

    def danger_from(self, point: Point) -> Point | None:
        """The middle of the threats to it."""
        east = south = total = 0.0
        for at, _, _, harm, _, _ in self._threats:
            weight = harm / (1 + dist(at, point))
            east, south, total = east + at[0] * weight, south + at[1] * weight, total + weight
        return (east / total, south / total) if total else None

    def _for_posts(self, point: Point) -> float:
        """Those that it is in add up. Of the others, it can go on to one."""
        turns, held, best = self._turns, 0.0, 0.0
        for post, worth, each_turn in self.posts:
            if post.holds(point):
                held += worth * (turns + 1 if each_turn else 1)
            elif turns and (needs := dist(point, post.entry(point)) / self._pace / self._actions) <= turns:
                if each_turn:
                    share = turns + 1 - (needs + ceil(needs)) / 2
                else:
                    share = 1 - _DELAY * (1 + needs) - _LAST_CHANCE * (ceil(needs) == turns)
                entry = post.entry(point)
                left = sum(
                    [own for other, own, _ in self.posts if other.holds(point) and not other.holds(entry)]
                )
                best = max(best, worth * share - left)
        return held + best

    def _prey(self, things: FieldStore, stakes: Stakes, at: Point) -> list[Prey]:
        """The best few, counting the walk to them; and the best of each side."""
        hit, _, reach, charge, _ = self.fighter
        found, fighters = [], stakes.fighters
        for side in stakes.may_attack:
            ranked = []
            for one in STANDING.of(things[side]):
                length = dist(at, there := things[one]["at"])
                worth = hit * fighters[one].soft * stakes.life(things, one)
                ease = 1.3 if length <= reach else 1 if length <= charge else 0.5 * 0.93 ** (length - charge)
                ranked.append((worth * ease, worth, there, one))
            found += sorted(ranked, reverse=True)[: max(_MOST_PREY // len(stakes.may_attack), 1)]
        return [Prey(worth, there, one) for _, worth, there, one in sorted(found, reverse=True)]

    def _find_threats(
        self, things: FieldStore, stakes: Stakes, miniature: PieceId, span: float
    ) -> list[_Threat]:
        own, turns, found = things[miniature], self._turns, []
        at, loss = own["at"], _FEAR * self.fighter.soft * stakes.life(things, miniature)
        places = {
            side: [things[one]["at"] for one in STANDING.of(things[side]) if one != miniature]
            for side in stakes.posts
        }
        for rival in stakes.rivals:
            others = [place for side, own in places.items() if side != rival for place in own] or [(999, 999)]
            ready = READY.of(things[rival])
            for one, there in zip(STANDING.of(things[rival]), places[rival], strict=True):
                hit, _, reach, charge, blows = stakes.fighters[one]
                goes = (one in ready) + 0.6 * (turns > 0)
                if goes and dist(at, there) <= charge + span:
                    harm, nearest = loss * hit * goes, min(map(dist, repeat(there), others))
                    otherwise = 99 if nearest > charge else nearest + 0.1
                    found.append(_Threat(there, reach, charge, harm * blows, harm, otherwise))
        for snare in stakes.snares:
            for there, inches in snare.traps(things, miniature):
                if dist(at, there) <= inches + span + _MARGIN:
                    harm = snare.harm * _WARY
                    found.append(_Threat(there, inches, inches + _MARGIN, harm, harm / 8, 99))
        return found
