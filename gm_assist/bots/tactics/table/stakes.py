"""What is at stake on the table for one seat in one turn. Everything is in VP."""

from gm_assist.bots.tactics.standing import measured
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.bots.order_results import killing
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import Refusal
from contextlib import suppress
from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from gm_assist.bots.orders import OrderSearch
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.table.posts import Post, post_of_measure, post_of_order
from gm_assist.bots.tactics.worths import Worths, order_subject, unit_of
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.tabletop.rules import Measure
from gm_assist.mechanics.tabletop.store import STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

A_DEED = 3
"""What an order that is not an attack is worth, beside the VP that it makes due. Most pay only in the end."""
_A_GAME = 10
_A_WALK = 0.5
"""What it is worth to be where one of the file's orders would send it, if no measure is known to pay."""
_A_LIFE, _A_BLOW = 0.2, 0.4
"""A miniature is worth so much while there are turns to come, and so much for each kill that it may make."""
_A_ROLE, _MY_ROLE = 0.15, 0.08
"""The share of a deed that an enemy next to its aim is expected to do."""
_FADING = 0.9
"""What a step up in VP counts for, for each further miniature that it takes."""
_POSTS = 1.8
_SPARE = 0.65
_LASTING = 3
_COUNTS=1
_THEIRS=.6
_OURS=.6
_NEAR=.93
_ELSEWHERE = 0.7
"""The share of a post's worth that a miniature has while it is not there."""


class Fighter(NamedTuple):
    """A miniature's figures for the table's usual attack."""

    hit: float
    """Its chance to kill, before the target's toughness."""
    soft: float
    """The share of such blows that kill it."""
    reach: float
    charge: float
    """How far off it can attack in one activation."""
    blows: int
    """How many attacks it makes if it need not walk."""


class Stake(NamedTuple):
    """A post, with what it is worth to have one side's miniatures there."""

    post: Post
    steps: Sequence[float]
    """What one more adds, by how many are there, for each time that it is scored."""
    each_turn: bool = False

    def one_more(self, there: int) -> float:
        return self.steps[there] if there < len(self.steps) else 0


class Snare(NamedTuple):
    """A deed that a rival can do to the seat's miniatures."""

    search: OrderSearch
    rival: Seat
    harm: float

    def traps(self, things: FieldStore, miniature: PieceId) -> list[tuple[Point, float]]:
        """Each enemy's place, and from how far it could do this to the miniature in one activation."""
        search = self.search
        if search.spec.kinds and things[miniature]["kind"] not in search.spec.kinds:
            return []
        cost = search.cost(things, self.rival)
        return [
            (own["at"], search.rule.range_of(own) + (search.table.actions_of(things, own) - cost) * own["move"])
            for own in map(things.__getitem__, STANDING.of(things[self.rival]))
        ]

    def catches(self, things: FieldStore, miniature: PieceId) -> bool:
        return any(dist(at, things[miniature]["at"]) <= inches for at, inches in self.traps(things, miniature))


class Stakes:
    """It reads only what is public, and the seat's own secrets."""

    def __init__(
        self, scheduler: Scheduler, searches: Sequence[OrderSearch], seat: Seat, worths: Worths
    ) -> None:
        things, book = scheduler.game.state.things, scheduler.game.book
        self.seat, self.table, self._worths, self._odds = seat, searches[0].table, worths, scheduler.odds
        last = book.schedule.last_turn(things) or scheduler.model.spec.turns
        self.turns: int = max(last - things[GAME]["turn"], 0)
        """How many are left after this one."""
        self._scorings = [phase.scoring for phase in book.schedule.stages["turn"] if phase.scoring]
        self._game = scheduler.game
        self.rivals = [one for one, share in worths.shares.items() if share < 0]
        self.attack = next((one for one in searches if one.spec.attack), None)
        self.fighters = {
            one: self._fighter(things, one) for side in worths.shares for one in STANDING.of(things[side])
        }
        self.posts: dict[Seat, list[Stake]] = {side: [] for side in worths.shares}
        self._counted: dict[Seat, list[tuple[Measure, float]]] = {side: [] for side in worths.shares}
        """The facts that count a side's miniatures wherever they are, and what one in each is worth."""
        self._read_the_measures(scheduler)
        if not self.posts[seat]:
            self.posts[seat] = [Stake(post, [_A_WALK] * 3) for post in self._walks(things, searches)]
        self.snares: list[Snare] = []
        self._aims: dict[Seat, list[tuple[Point, float]]] = {}
        if not book.field_rules.has_secrets:  # else what a rival may do could tell one
            self._read_the_rivals_orders(things, searches)
        self._lives: dict[tuple[PieceId, Point, int], float] = {}
        self.may_attack = [one for one in self.rivals if self._may_attack(things, one)]

    def deed(self, search: OrderSearch, doer: Seat) -> float:
        """What an attempt at an order that is not an attack is worth to its doer's side."""
        share = self._worths.shares[doer]
        worth = self._worths.of(order_subject(search.rule.number), doer) * (1 if share > 0 else -1)
        chance = min(2 * self._odds[search.spec.odds], 1) if search.spec.odds else 1
        if worth and self._scorings:
            return _LASTING * worth * chance
        return (worth + (0.1 if search.spec.fallback else 1) * A_DEED * abs(share)) * chance

    def life(self, things: FieldStore, miniature: PieceId) -> float:
        """What is lost with one of the seat's miniatures, or gained by killing a rival's."""
        key = miniature, (own := things[miniature])["at"], things[own["owner"]]["standing"]
        if (worth := self._lives.get(key)) is None:
            worth = self._lives[key] = self._life(things, miniature)
        return worth

    def _life(self, things: FieldStore, miniature: PieceId) -> float:
        own, fighter, turns = things[miniature], self.fighters[miniature], self.turns
        side, at, kind = own["owner"], own["at"], own["kind"]
        share = self._worths.shares[side]
        sign = 1 if share > 0 else -1
        if sign < 0 and len(STANDING.of(things[side])) == 1 and (ending := self._ending(miniature)):
            return ending
        worth = abs(share) * (_A_LIFE * (turns > 0) + _A_BLOW * fighter.hit * fighter.blows * (turns + 0.5))
        best = 0.0
        for stake in self.posts[side]:
            if stake.post.takes(kind):
                step = sign * stake.one_more(self.count_at(things, stake.post, miniature))
                scorings = turns + 1 if stake.each_turn else 1
                best = max(best, (_THEIRS if sign < 0 else _OURS) * step * scorings * (1 if stake.post.holds(at) else _ELSEWHERE))
        for way, each in self._counted[side]:
            if not way.spec.kinds or kind in way.spec.kinds:
                worth += _COUNTS * sign * each * (own["cost"] if way.spec.worth else 1)
        if self.attack:
            killer = self.seat if sign < 0 else next(iter(self.rivals), side)
            worth -= sign * self._worths.of(order_subject(self.attack.rule.number, kind), killer)
        if aims := self._aims.get(side):
            worth += (_A_ROLE if sign < 0 else _MY_ROLE) * max([deed * _NEAR ** dist(at, aim) for aim, deed in aims])
        return worth + best + A_DEED * abs(share) * bool(own["carries"])

    def _ending(self, enemy: PieceId) -> float:
        """Of killing a side's last miniature, if that would end a game that has no secrets."""
        game, things = self._game, self._game.state.things
        if game.book.field_rules.has_secrets or not (self.attack and (own := STANDING.of(things[self.seat]))):
            return 0
        trial = Playout(game, 0)
        with suppress(Refusal):
            if attack := self.attack.aimed_at(things, own[0], enemy):
                trial.play(*killing(things, attack))
        of_game = trial.state.things[GAME]
        return 0 if of_game["phase"] != OVER else _A_GAME if self.seat in of_game["winners"] else -_A_GAME

    def count_at(self, things: FieldStore, post: Post, but: PieceId) -> int:
        """How many others of a miniature's side are there."""
        others = [things[one] for one in STANDING.of(things[things[but]["owner"]]) if one != but]
        return sum([post.holds(one["at"]) for one in others if not post.kinds or one["kind"] in post.kinds])

    def _fighter(self, things: FieldStore, miniature: PieceId) -> Fighter:
        own = things[miniature]
        if (attack := self.attack) is None:
            return Fighter(0, 0, 0, 0, 0)
        hit = self._odds.get(attack.spec.odds or "", 1) if own["odds"] is None else own["odds"] / 100
        reach, actions = attack.rule.range_of(own), self.table.actions_of(things, own)
        blows = 1 if attack.spec.once else actions
        return Fighter(hit, 1 - own["tough"] / 100, reach, reach + (actions - 1) * own["move"], blows)

    def _read_the_measures(self, scheduler: Scheduler) -> None:
        things, book = scheduler.game.state.things, scheduler.game.book
        for field, ways in self.table.measures:
            wanted = book.facts.recordable[field.name].wanted
            for holder in self.posts:
                me = {"me": holder}
                if not (wanted(things, me) and (curve := self._worths.of_counts(field.name, holder))):
                    continue
                way = next((one for one in ways if one.applies(things, me)), None)
                if way is None or (side := way.whose(things, me)) not in self.posts:
                    continue
                if post := post_of_measure(self.table, things, way, holder):
                    each_turn = any(("player", field.name) in one.fields for one in self._scorings)
                    self.posts[side].append(Stake(post, _steps(curve, self.turns), each_turn))
                else:
                    each = curve[1] if way.spec.kinds else curve[-1] / (len(curve) - 1) / unit_of(field, ways)
                    self._counted[side].append((way, each if way.spec.count == "standing" else -each))

    def _walks(self, things: FieldStore, searches: Sequence[OrderSearch]) -> list[Post]:
        walks = (one for one in searches if one.rule.only_walks and not one.spec.carrying)
        first = STANDING.of(things[self.seat])[:1]
        return [
            post_of_order(things, order) for one in walks for own in first for order in one.aims(things, own)
        ]

    def _read_the_rivals_orders(self, things: FieldStore, searches: Sequence[OrderSearch]) -> None:
        deeds = [one for one in searches if not (one.spec.attack or one.rule.only_walks or one.spec.fallback)]
        for rival in (self.seat, *self.rivals):
            for search in deeds if (force := STANDING.of(things[rival])) else ():
                if goals := [order.goal for order in search.aims(things, force[0])]:
                    harm = self.deed(search, rival)
                    self._aims.setdefault(rival, []).extend((goal, harm) for goal in goals)
                    self.snares += [Snare(search, rival, harm)] if search.spec.enemy and rival != self.seat else []

    def _may_attack(self, things: FieldStore, rival: Seat) -> bool:
        own, theirs = STANDING.of(things[self.seat]), STANDING.of(things[rival])
        return bool(self.attack and own and theirs and self.attack.aimed_at(things, own[0], theirs[0]))


def _steps(curve: Sequence[float], turns: int) -> list[float]:
    """A miniature gets credit for a step up that it only helps towards, and for one that it makes safe."""
    steps, spare = [high - low for low, high in pairwise(curve)], _SPARE if turns else _SPARE / 2
    for at in range(len(steps) - 1, 0, -1):
        steps[at - 1] = max(steps[at - 1], steps[at] * _FADING, key=abs)
    for at in range(1, len(steps)):
        steps[at] = max(steps[at], steps[at - 1] * spare, key=abs)
    return [one * _POSTS for one in steps]
