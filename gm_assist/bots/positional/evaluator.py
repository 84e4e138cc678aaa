"""Scores all of one miniature's options for the rest of its activation at once, in VP.

An option is a place to stop, with what the miniature does on the way. Its score is what the place is worth,
plus the attack or the objective that it carries out, less what the move may cost.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder, OrderId
from gm_assist.bots.positional.place_worths import PlaceWorths
from gm_assist.bots.positional.places import CandidatePlaces
from gm_assist.bots.positional.position import TablePosition
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.sight import can_see
from gm_assist.scenario.field_store import PieceId

_COST_OF_MOVING, _COST_OF_A_STEP = 0.01, 0.0004
"""Small costs in VP for walking at all and for each half inch, so that a miniature does not shuffle about."""
_RANGE_ROOM = 0.05
"""The inches by which a target must be within a gun's range, so that rounding cannot put it beyond."""
_INTO_A_MELEE = 0.35
"""What a shot at an enemy who is in a melee is worth, as a share of a clear shot."""
_CHANCE_TO_BE_HELD = 0.6
"""About how often a miniature is struck as it leaves a melee, in a game with an opposed roll for that."""


class ScoredOption(NamedTuple):
    """One way for a miniature to spend the rest of its activation, with its score in VP."""

    score: float
    place: int = 0
    """The index in `CandidatePlaces` of the place where the miniature stops."""
    end: Point | None = None
    """The point that the miniature walks to first.

    It is None if the miniature stays, attacks before it moves, or is moved by the attack or objective itself.
    """
    enemy: PieceId | None = None
    """The enemy that the miniature attacks, if any."""
    shoots: bool = False
    objective: MiniatureOrder | None = None


class OptionEvaluator:
    """Scores the options of one miniature: the one that a `TablePosition` was made for."""

    def __init__(
        self, position: TablePosition, finders: Sequence[LegalOrderFinder], ruled_out: frozenset[OrderId]
    ) -> None:
        self.position, self._stakes, self._tuning = position, position.stakes, position.tuning
        miniature = position.miniatures[position.me]
        self._objectives = [
            (order, worth)
            for order, pays in self._stakes.actions.objectives_of(position.things, miniature, finders)
            if (worth := self._tuning.objective * (pays + position.worth_of_handling(order))) > 0
            if order.id not in ruled_out
        ]
        orders, may_walk = (
            [order for order, _ in self._objectives],
            (0, miniature, None, None) not in ruled_out,
        )
        self.places = places = CandidatePlaces(position, orders, may_walk=may_walk)
        may_attack = (
            any(finder.spec.attack for finder in finders) & self._stakes.may_be_attacked[position.rows]
        )
        self._prizes = (position.lives * may_attack)[places.enemy_rows, None]
        """What each enemy's death is worth, or 0 if it may not be attacked."""
        for _, actor, enemy, _ in ruled_out:
            if actor == miniature and enemy in places.enemies:
                self._prizes[places.enemies.index(enemy)] = 0
        self.worths = PlaceWorths(position, places, self._objectives, self._prizes)

    def options(self) -> Iterator[ScoredOption]:
        """Yield the options from the best down. They are estimates, so the caller must check each one."""
        places, walks = self.places, slice(self.places.first_contact)
        moving, shots = self._scores_of_moving(), self._shots()
        best_shot = shots.max(axis=0, initial=0)
        shot_first = best_shot[0] if self._can_shoot_and_go_on() else 0
        shooting = places.mobility.shots[places.steps[walks]] * np.maximum(best_shot, shot_first)
        spare = places.mobility.spare[places.steps[walks]]
        on_the_spot = [
            worth for order, worth in self._objectives if order.target is None and self._can_do(order, 0)
        ]
        afterwards = max(on_the_spot, default=0) * ((spare > 0) & (places.steps[walks] > 0))
        walking = np.where(spare < 0, -np.inf, moving[walks] + np.maximum(shooting, afterwards))
        scores = np.concatenate([walking, self._scores_of_melee(), self._scores_of_objectives(moving, spare)])
        has_shot_first = False
        for place in (-scores).argsort(kind="stable").tolist():
            if (score := float(scores[place])) == -np.inf:
                return
            if place >= places.first_objective:
                yield ScoredOption(
                    score, place, objective=self._objectives[place - places.first_objective][0]
                )
            elif place >= places.first_contact:
                contact = place - places.first_contact
                end = self._point(place) if contact >= len(places.enemies) else None
                yield ScoredOption(score, place, end, places.enemies[places.contact_enemies[contact]])
            elif shooting[place] <= afterwards[place]:
                yield ScoredOption(score, place, self._point(place))
            elif place and best_shot[place] > shot_first:
                yield ScoredOption(
                    score, place, self._point(place), places.enemies[shots[:, place].argmax()], True
                )
            elif has_shot_first:  # and the caller could not, or wants something else
                yield ScoredOption(float(moving[place]), place, self._point(place))
            else:
                has_shot_first = True
                yield ScoredOption(score, place, None, places.enemies[shots[:, 0].argmax()], True)

    def _point(self, place: int) -> Point | None:
        at = complex(self.places.spots.at[place])
        return (round(at.real, 2), round(at.imag, 2)) if place else None

    def _scores_of_moving(self) -> Array:
        """Return the score of moving to each place and doing nothing else.

        A move that may fail counts as going part of the way.
        """
        places, worths = self.places, self.worths.total
        arrives, walks = places.mobility.arrives[places.steps], slice(places.first_contact)
        fallen_short = np.minimum((worths[0] + worths[walks][arrives[walks] == 1].max()) / 2, worths)
        cost = (_COST_OF_MOVING + self._cost_of_leaving()) * (
            places.steps > 0
        ) + _COST_OF_A_STEP * places.steps
        found: Array = fallen_short + arrives * (worths - fallen_short) - cost
        return found

    def _cost_of_leaving(self) -> float:
        """Return the VP that the miniature expects to lose to enemies' blows if it leaves its melee."""
        position, places, kit = self.position, self.places, self._stakes.kit
        if not (places.melee and kit and kit.engagement.leaving in ("attacked", "opposed")):
            return 0
        share = float(places.on_me[3, self._is_holding_it()].sum())
        share *= _CHANCE_TO_BE_HELD if kit.engagement.leaving == "opposed" else 1
        return self._tuning.leaving_melee * min(share, 1) * max(float(position.lives[position.me]), 0)

    def _is_holding_it(self) -> Array:
        return np.array([enemy in self.places.melee for enemy in self.places.enemies], bool)

    def _can_shoot_and_go_on(self) -> bool:
        stats = self.places.fighter.stats
        return not (stats and stats.weapons and "ends-activation" in stats.weapons[0].keywords)

    def _shots(self) -> Array:
        """Return the worth of one shot at each enemy (rows), from the start and from each walk's end."""
        places, walks, (shot, in_cover, at_long_range, _) = (
            self.places,
            slice(self.places.first_contact),
            self.places.on_them,
        )
        gaps, reach = places.gaps[:, walks], places.fighter.gun_range
        if not (reach and places.mobility.shots.any()):
            return np.zeros(gaps.shape)
        each = (
            self._tuning.attack
            * self._prizes
            * shot
            * np.where(places.is_in_a_melee, _INTO_A_MELEE, 1)[:, None]
        )
        worths: Array = each * (
            places.is_seen[:, walks] & (gaps <= reach - _RANGE_ROOM * (places.steps[walks] > 0))
        )
        worths *= 1 - places.shelters_enemy[:, walks] * (1 - in_cover)
        worths *= 1 - (gaps > reach / 2) * (1 - at_long_range)
        here = worths[:, 0]
        here *= not places.melee
        # The tables only estimate sight, so the best shot from where it stands is checked by the rules.
        while here.size and here[best := here.argmax()] > 0:
            if can_see(self._stakes.table, self.position.things, places.miniature, places.enemies[best]):
                break
            here[best] = 0
        return worths

    def _scores_of_melee(self) -> Array:
        """Return the score of moving into melee with each enemy, to strike it or only to engage it."""
        places, kit, worths = self.places, self._stakes.kit, self.worths.total
        contacts, mobility = slice(places.first_contact, places.first_objective), places.mobility
        enemies, steps = places.contact_enemies, places.steps[contacts]
        if not (kit and places.fighter.stats and places.fighter.stats.melee is not None):
            return np.full(len(enemies), -np.inf)
        blows = self._is_holding_it() * mobility.blows[0] if places.melee else mobility.blows[steps]
        flanks = slice(len(places.enemies), None)  # it walks to these, since a charge goes straight in
        blows[flanks] = np.minimum(blows[flanks], np.maximum(mobility.spare[steps[flanks]], 0))
        arrives = np.minimum(blows, 1)
        if not (places.melee or kit.engagement.only_by_charge):
            arrives = np.maximum(arrives, mobility.arrives[steps])
        prizes, there = self._prizes[enemies, 0], worths[contacts]
        attack = (
            self._tuning.attack * prizes * (1 - (1 - np.minimum(places.on_them[3, enemies, 0], 1)) ** blows)
        )
        stops = self._tuning.engaging * self.position.stoppable[places.enemy_rows] * ~places.is_in_a_melee
        scores = attack + arrives * (there + stops[enemies]) + (1 - arrives) * np.minimum(worths[0], there)
        found: Array = np.where((arrives > 0) & (prizes > 0), scores, -np.inf)
        return found

    def _scores_of_objectives(self, moving: Array, spare: Array) -> list[float]:
        """Return the score of carrying out each objective.

        `spare` is the action points left after each walk.
        """
        places, scores = self.places, []
        for place, (order, worth) in enumerate(self._objectives, places.first_objective):
            if not self._can_do(order, place):
                scores.append(-np.inf)
            elif order.target is None:  # it can be done anywhere, so the miniature may walk on afterwards
                cost = order.finder.cost(self.position.things, self._stakes.seat)
                scores.append(moving[: places.first_contact][spare >= cost].max() + worth + _COST_OF_MOVING)
            else:
                scores.append(moving[place] + places.mobility.arrives[places.steps[place]] * worth)
        return scores

    def _can_do(self, order: MiniatureOrder, place: int) -> bool:
        """Say whether the miniature seems able to walk to a place and carry out an objective there."""
        things, places, finder = self.position.things, self.places, order.finder
        return bool(
            places.mobility.spare[places.steps[place]] >= finder.cost(things, self._stakes.seat)
            and finder.is_open_to(things, places.miniature, places.left, places.done)
        )
