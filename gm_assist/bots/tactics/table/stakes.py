"""What is at stake on the table for one seat in one turn.

Everything is in VP. The constants here and in `ground` say how to fight on any table. They were set by play
against `random` in the shipped scenarios, where no one of them moved wins by more than a few points.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import dist
from typing import NamedTuple

from gm_assist.bots.order_results import killing
from gm_assist.bots.orders import OrderSearch
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.table.figures import Fighter, Snare, fighter_of
from gm_assist.bots.tactics.table.posts import Post, post_of_measure, post_of_order
from gm_assist.bots.tactics.worths import Worths, order_subject, unit_of
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import Refusal
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures.schema import MeasureSpec
from gm_assist.mechanics.miniatures.store import STANDING, markers_lettered
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

A_DEED = 2.7
"""What an order that is not an attack is worth, beside the VP that it makes due. Most pay only in the end."""
_TIMES_PAID = 4
"""Where each turn is scored: how many times the VP that such an order makes due are expected to be paid."""
_A_GAME = 10
_A_WALK = 0.5
"""What it is worth to be where one of the file's orders would send it, if no measure is known to pay."""
_A_LIFE, _A_BLOW = 0.3, 0.6
"""A miniature is worth so much while there are turns to come, and so much for each kill that it may make."""
_ENEMYS_DEED = 0.2
"""The share of a deed that an enemy next to its aim is expected to do."""
_POST_WEIGHT = 1.8
"""A post counts for more than its mean VP, since it decides the close games."""
_ENEMY_IN_POST, _FRIEND_IN_POST = 0.7, 0.4
"""The share of a post's worth that goes with the life of a miniature in it."""
_NOT_YET_IN_POST = 0.68
"""The share of that again, while it is not there."""
_BYSTANDERS = 0.5
"""Among several rivals, a fight mostly helps those who keep out of it. This is the power of their number."""
_FADING, _SPARE = 0.9, 0.72
"""What a step up in VP counts for: with each further miniature that it takes, and each that is to spare."""


class Stake(NamedTuple):
    """A post, with what it is worth to have one side's miniatures there."""

    post: Post
    steps: Sequence[float]
    """What one more adds, by how many are there, for each time that it is scored."""
    each_turn: bool = False

    def for_one(self, things: FieldStore, miniature: PieceId) -> float:
        """What this miniature would add to the others of its side that are there."""
        post, own, there = self.post, things[miniature], 0
        if not post.takes(own["kind"]):
            return 0
        for one in STANDING.of(things[own["owner"]]):
            other = things[one]
            if (
                one != miniature
                and post.holds(other["at"])
                and (not post.kinds or other["kind"] in post.kinds)
            ):
                there += 1
        return self.steps[there] if there < len(self.steps) else 0


class Stakes:
    """It reads only what is public, and the seat's own secrets."""

    def __init__(
        self, scheduler: Scheduler, searches: Sequence[OrderSearch], seat: Seat, worths: Worths
    ) -> None:
        game, things, shares = scheduler.game, scheduler.game.state.things, worths.shares
        self.seat, self.table = seat, searches[0].table
        self._game, self._worths, self._odds = game, worths, scheduler.odds
        last = game.book.schedule.last_turn(things) or scheduler.model.spec.turns
        self.turns: int = max(last - things[GAME]["turn"], 0)
        """How many are left after this one."""
        self.scorings = [phase.scoring for phase in game.book.schedule.stages["turn"] if phase.scoring]
        """Those that come in each turn."""
        self.rivals = [one for one, share in shares.items() if share < 0]
        self.attack = next((one for one in searches if one.spec.attack), None)
        self.may_attack = [one for one in self.rivals if self._may_attack(things, one)]
        if (fighters := scheduler.kept.get("fighters")) is None:
            fighters = scheduler.kept["fighters"] = {
                one: fighter_of(things, things[one], self.attack, self._odds)
                for side in shares
                for one in STANDING.of(things[side])
            }
        self.fighters: dict[PieceId, Fighter] = fighters
        self.posts: dict[Seat, list[Stake]] = {side: [] for side in shares}
        self._counted: dict[Seat, list[tuple[MeasureSpec, float]]] = {side: [] for side in shares}
        """The facts that count a side's miniatures wherever they are, and what one in each is worth."""
        self._read_the_measures(things)
        if not self.posts[seat]:
            self.posts[seat] = [Stake(post, [_A_WALK] * 3) for post in self._walks(things, searches)]
        self.snares: list[Snare] = []
        self._aims: dict[Seat, list[tuple[Point, float]]] = {}
        if not game.book.field_rules.has_secrets:  # else what a rival may do could tell one
            self._read_the_rivals_orders(things, searches)
        self.prizes = [
            self.table.areas[key].middle
            for one in searches
            if one.spec.action and self.scorings
            for key in one.rule.areas
        ]
        """The areas that there is a race for, since deeds there are paid from that turn on."""
        self.paths = self._paths(things)
        self._deeds: dict[OrderSearch, float] = {}
        self._lives: dict[object, float] = {}

    def deed(self, search: OrderSearch) -> float:
        """What an attempt at an order that is not an attack is worth."""
        return self._deeds.get(search) or self._deeds.setdefault(search, self._deed(search, self.seat))

    def life(self, things: FieldStore, miniature: PieceId) -> float:
        """What is lost with one of the seat's miniatures, or gained by killing a rival's."""
        own = things[miniature]
        key = miniature, things[own["owner"]]["standing"] == 1, own["carries"], self.turns or own["at"]
        if (worth := self._lives.get(key)) is None:
            worth = self._lives[key] = self._life(things, miniature)
        return worth

    def _deed(self, search: OrderSearch, doer: Seat) -> float:
        """To the doer's side."""
        share, spec = self._worths.shares[doer], search.spec
        due = self._worths.of(order_subject(search.rule.number), doer) * (1 if share > 0 else -1)
        worth = (
            _TIMES_PAID * due
            if due and self.scorings
            else due + A_DEED * abs(share) / (10 if spec.fallback else 1)
        )
        return worth * min(2 * self._odds[spec.odds], 1) if spec.odds else worth

    def _life(self, things: FieldStore, miniature: PieceId) -> float:
        own, fighter, turns = things[miniature], self.fighters[miniature], self.turns
        side, at, kind = own["owner"], own["at"], own["kind"]
        share = self._worths.shares[side]
        sign = 1 if share > 0 else -1
        if sign < 0 and things[side]["standing"] == 1 and (ending := self._ending(miniature)):
            return ending
        worth = _A_LIFE * (turns > 0) + _A_BLOW * fighter.hit * fighter.blows * (turns + 0.5)
        worth, best = (worth + A_DEED * bool(own["carries"])) * abs(share), 0.0
        for stake in self.posts[side]:
            step = sign * stake.for_one(things, miniature) * (turns + 1 if stake.each_turn else 1)
            best = max(best, step if stake.post.holds(at) else step * _NOT_YET_IN_POST)
        worth += best * (_ENEMY_IN_POST if sign < 0 else _FRIEND_IN_POST)
        worth *= len(self.rivals) ** (_BYSTANDERS * sign) if self.rivals else 1
        for spec, each in self._counted[side]:
            if not spec.kinds or kind in spec.kinds:
                worth += sign * each * (own["cost"] if spec.worth else 1)
        if self.attack:
            killer = self.seat if sign < 0 else next(iter(self.rivals), side)
            worth -= sign * self._worths.of(order_subject(self.attack.rule.number, kind), killer)
        if aims := self._aims.get(side):
            worth += _ENEMYS_DEED * max([deed * 0.93 ** dist(at, aim) for aim, deed in aims])
        return worth

    def _ending(self, enemy: PieceId) -> float:
        """Of killing a side's last miniature, if that would end a game that has no secrets."""
        game, things = self._game, self._game.state.things
        if game.book.field_rules.has_secrets or not (self.attack and (own := STANDING.of(things[self.seat]))):
            return 0
        trial = Playout(game, 0)
        with suppress(Refusal):
            if attack := self.attack.against(things, own[0], enemy):
                trial.play(*killing(things, attack))
        of_game = trial.state.things[GAME]
        return 0 if of_game["phase"] != OVER else _A_GAME if self.seat in of_game["winners"] else -_A_GAME

    def _read_the_measures(self, things: FieldStore) -> None:
        for field, ways in self.table.measures:
            if not (unit := unit_of(field, ways)):  # weights of another version of the file may still name it
                continue
            wanted = self._game.book.facts.recordable[field.name].wanted
            for holder in self.posts:
                me = {"me": holder}
                if not (wanted(things, me) and (curve := self._worths.of_counts(field.name, holder))):
                    continue
                way = next((one for one in ways if one.applies(things, me)), None)
                if way is None or (side := way.whose(things, me)) not in self.posts:
                    continue
                if post := post_of_measure(self.table, things, way, holder):
                    each_turn = any(("player", field.name) in one.fields for one in self.scorings)
                    self.posts[side].append(Stake(post, _steps(curve, self.turns), each_turn))
                else:
                    each = curve[1] if way.spec.kinds else curve[-1] / (len(curve) - 1) / unit
                    self._counted[side].append((way.spec, each if way.spec.count == "standing" else -each))

    def _walks(self, things: FieldStore, searches: Sequence[OrderSearch]) -> list[Post]:
        walks = (one for one in searches if one.rule.only_walks and not one.spec.carrying)
        first = STANDING.of(things[self.seat])[0]
        return [post_of_order(things, order) for one in walks for order in one.aims(things, first)]

    def _read_the_rivals_orders(self, things: FieldStore, searches: Sequence[OrderSearch]) -> None:
        """Those at markers and at enemies. Any miniature may come to an area, so none stands out."""
        deeds = [one for one in searches if one.spec.action and (one.spec.marker or one.spec.enemy)]
        for rival in self.rivals:
            for search in deeds if (force := STANDING.of(things[rival])) else ():
                if not search.spec.attack and (goals := [one.goal for one in search.aims(things, force[0])]):
                    harm = self._deed(search, rival)
                    self._aims.setdefault(rival, []).extend((goal, harm) for goal in goals)
                    self.snares += [Snare(search, rival, harm)] if search.spec.enemy else []

    def _paths(self, things: FieldStore) -> list[tuple[Point, float]]:
        """Circles that the seat's own markers will drift through, unless a miniature is in the way."""
        return [
            (
                ground_of(self.table.areas, things).walk_towards(
                    things[one]["at"], goal.middle, drift.inches / 2
                ),
                drift.inches / 2 + 1.5,
            )
            for drift in self.table.spec.drifts
            if (goal := self.table.areas.get(drift.to))
            for one in markers_lettered(things, drift.marker)
            if things[one]["owner"] == self.seat and dist(things[one]["at"], goal.middle) > drift.inches / 2
        ]

    def _may_attack(self, things: FieldStore, rival: Seat) -> bool:
        attack, own = self.attack, STANDING.of(things[self.seat])[0]
        theirs = STANDING.of(things[rival])
        return bool(
            attack
            and any(attack.against(things, own, one) for one in theirs[: None if attack.spec.kinds else 1])
        )


def _steps(curve: Sequence[float], turns: int) -> list[float]:
    """A miniature gets credit for a step up that it only helps towards, and for one that it makes safe."""
    steps, spare = [high - low for low, high in pairwise(curve)], _SPARE if turns else _SPARE / 2
    for at in range(len(steps) - 1, 0, -1):
        steps[at - 1] = max(steps[at - 1], steps[at] * _FADING, key=abs)
    for at in range(1, len(steps)):
        steps[at] = max(steps[at], steps[at - 1] * spare, key=abs)
    return [one * _POST_WEIGHT for one in steps]
