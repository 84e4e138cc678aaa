"""What it is worth to one miniature to end its activation at a point, in VP."""

from collections.abc import Sequence
from itertools import repeat
from math import ceil, dist
from typing import NamedTuple, TypeAlias

from gm_assist.bots.tactics.table.errands import Errand
from gm_assist.bots.tactics.table.posts import Post
from gm_assist.bots.tactics.table.stakes import Stakes
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.store import READY, STANDING
from gm_assist.scenario.field_store import FieldStore, PieceId

_FEAR, _WARY = 0.33, 0.7
"""How much is expected of the worst that enemies could do: by attacks, and by other deeds."""
_MARGIN = 8
"""Inches from which an enemy could come close enough for such a deed in the next turn."""
_IN_THE_WAY = 0.6
_HOPE = 0.7
"""What an attack in the next activation counts for, beside one now."""
_SOON, _LATER = 0.6, 0.75
"""What a deed counts for, for each activation that it is put off: where each turn is scored, and elsewhere.
"""
_DELAY, _LAST_CHANCE = 0.03, 0.25
"""The share of a post's worth that each activation's walk from it costs; and having no time to spare."""
_NEXT_TURN = 0.6
"""The chance that an enemy's next turn comes before the miniature has moved again."""
_ALIKE, _STEEP = 3.5, 10
"""For each rival, the odds against being picked over a target that is as near; and how fast they grow."""
_MOST_PREY = 4
_NOBODY = 99

Prey: TypeAlias = tuple[float, Point, PieceId]
"""What one attack on an enemy is worth, where that is, and which."""


class _Threat(NamedTuple):
    """An enemy that could do harm."""

    at: Point
    reach: float
    charge: float
    harm_in_reach: float
    harm_in_charge: float
    to_another: float
    """How far it is from its nearest other target."""


def prey_of(things: FieldStore, stakes: Stakes, miniature: PieceId) -> list[Prey]:
    """The best few, counting the walk to them, with some of each side."""
    at, fighters, life, found = things[miniature]["at"], stakes.fighters, stakes.life, []
    hit, _, reach, charge, _ = fighters[miniature]
    for side in stakes.may_attack:
        ranked = []
        for one in STANDING.of(things[side]):
            length = dist(at, there := things[one]["at"])
            worth = hit * fighters[one].soft * life(things, one)
            ease = 1.3 if length <= reach else 1 if length <= charge else 0.5 * 0.93 ** (length - charge)
            ranked.append((worth * ease, worth, there, one))
        found += sorted(ranked)[-max(_MOST_PREY // len(stakes.may_attack), 1) :]
    return [one[1:] for one in sorted(found, reverse=True)]


class Ground:
    """For one decision."""

    def __init__(
        self,
        things: FieldStore,
        stakes: Stakes,
        miniature: PieceId,
        posts: Sequence[tuple[Post, float, bool]],
        errands: Sequence[Errand],
        prey: Sequence[Prey],
        span: float,
    ) -> None:
        """Each post has its worth, and whether that is for each turn. `span` is how far it can still walk."""
        own = things[miniature]
        self._turns, self._fighter = stakes.turns, stakes.fighters[miniature]
        self._posts, self._errands, self._prey = posts, errands, prey
        self._alike = _ALIKE * len(stakes.rivals)
        self._later = _SOON if stakes.scorings else _LATER
        self._pace, self._actions = stakes.table.pace_of(things, own), stakes.table.actions_of(things, own)
        self._threats = _threats_to(things, stakes, miniature, span)

    def worth(self, point: Point, errands: Sequence[Errand] | None = None) -> float:
        """`errands` are those that it may go on to, if not all."""
        worth, alike = self._for_posts(point) if self._posts else 0, self._alike
        for at, reach, charge, near, far, otherwise in self._threats:
            if (length := dist(at, point)) <= charge:  # it goes for the nearest, or nearly so
                worth -= (near if length <= reach else far) / (1 + alike * (length / otherwise) ** _STEEP)
        if not self._turns:
            return worth
        _, _, reach, charge, blows = self._fighter
        hope = 0.0
        for blow, at, _ in self._prey:
            length = dist(at, point)
            blow *= blows if length <= reach else 1 if length <= charge else 0.6 * 0.93 ** (length - charge)
            if blow > hope:
                hope = blow
        errands = self._errands if errands is None else errands
        return worth + _HOPE * hope + (self._for_errands(point, errands) if errands else 0)

    def danger_from(self, point: Point) -> Point | None:
        """The middle of the threats to it."""
        east = south = total = 0.0
        for at, _, _, harm, _, _ in self._threats:
            weight = harm / (1 + dist(at, point))
            east, south, total = east + at[0] * weight, south + at[1] * weight, total + weight
        return (east / total, south / total) if total > 0 else None

    def _for_errands(self, point: Point, errands: Sequence[Errand]) -> float:
        best = 0.0
        for order, _, promise, cost, within in errands:
            if promise > best:
                needs = (max(dist(point, order.goal) - within, 0) / self._pace + cost) / self._actions
                if needs <= self._turns:
                    best = max(best, promise * self._later ** ((needs + ceil(needs)) / 2))
        return best

    def _for_posts(self, point: Point) -> float:
        """Those that it is in add up. It can go on to one more, less any that it leaves for that."""
        turns, held, best, inside, outside = self._turns, 0.0, 0.0, [], []
        for one in self._posts:
            if one[0].holds(point):
                held += one[1] * (turns + 1 if one[2] else 1)
                inside.append(one)
            elif turns:
                outside.append(one)
        for post, worth, each_turn in outside:
            if (needs := dist(point, entry := post.entry(point)) / self._pace / self._actions) <= turns:
                if each_turn:
                    worth *= (turns + 1) * _SOON ** (needs + ceil(needs))
                else:
                    worth *= 1 - _DELAY * (1 + needs) - _LAST_CHANCE * (ceil(needs) == turns)
                for other, own, _ in inside:
                    worth -= 0 if other.holds(entry) else own
                best = worth if worth > best else best
        return held + best


def _threats_to(things: FieldStore, stakes: Stakes, miniature: PieceId, span: float) -> list[_Threat]:
    at, fighters, found = things[miniature]["at"], stakes.fighters, list[_Threat]()
    loss, next_turn = (
        _FEAR * fighters[miniature].soft * stakes.life(things, miniature),
        _NEXT_TURN * (stakes.turns > 0),
    )
    places = {
        side: [things[one]["at"] for one in STANDING.of(things[side]) if one != miniature]
        for side in stakes.posts
    }
    for rival in stakes.rivals:
        others = [place for side, own in places.items() if side != rival for place in own]
        ready = READY.of(things[rival])
        for one, there in zip(STANDING.of(things[rival]), places[rival], strict=True):
            hit, _, reach, charge, blows = fighters[one]
            if dist(at, there) <= charge + span and (harm := loss * hit * ((one in ready) + next_turn)):
                nearest = min(map(dist, repeat(there), others)) + 0.1 if others else _NOBODY
                to_another = _NOBODY if nearest > charge else nearest
                found.append(_Threat(there, reach, charge, harm * blows, harm, to_another))
    for snare in stakes.snares:
        harm = snare.harm * _WARY
        for there, inches in snare.traps(things, miniature):
            if dist(at, there) <= inches + span + _MARGIN:
                found.append(_Threat(there, inches, inches + _MARGIN, harm, harm / 8, _NOBODY))
    return found + [_Threat(there, inches, inches, _IN_THE_WAY, 0, _NOBODY) for there, inches in stakes.paths]
