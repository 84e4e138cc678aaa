"""Finds the reason for a miniature's order, by choosing the order again without each consideration in turn.

A *consideration* is one number of `EvaluatorTuning`. It is a reason only if the miniature does something else
when the number is set to 0. The first such consideration that can be put into words is given, and often there
is none.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import dist
from typing import TypeAlias

import numpy as np

from gm_assist.autoplay.choices import BotDecisionContext, MiniatureOrderRequest
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.bots.positional.commander import ActivationPlan, ForceCommander
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.scenario.field_store import GAME, PieceId

_ANOTHER_PLACE = 1.5
"""The inches by which two walks must end apart to count as different choices."""
_NEAR_ITS_POST = 8
"""The greatest distance in inches from an objective at which a miniature is said to guard it."""
Consideration: TypeAlias = tuple[str, str | None]
"""A field name of `EvaluatorTuning`, and its wording as a reason, or None if no wording fits the order."""


class OrderAims:
    """The considerations behind one order of a tactician's, on a table with VP."""

    def __init__(
        self, situation: BotDecisionContext, commander: ForceCommander, order: MiniatureOrder
    ) -> None:
        self._situation, self._stakes, self._order = situation, commander.stakes, order
        self._things = things = situation.game.state.things
        finders = [finder for finder in self._stakes.orders.finders if finder.is_in_play(things)]
        self._prompt = MiniatureOrderRequest(order.seat, finders)
        self._plan = commander.best_plan(things, self._prompt, order.miniature, self._stakes.tuning)

    def reason(self, words_for_an_objective: Callable[[], str | None]) -> str | None:
        """Return the words that follow "Bob's aim:", or None if there is no reason that everyone may be
        told.
        """
        if not (self._stakes.probe.is_public and self._is_the_same(self._plan)):
            return None
        if self._plan.option.objective:
            return words_for_an_objective() if self.depends_on("objective") else None
        considerations = self._for_a_walk() if self._is_a_plain_walk() else self._for_an_attack()
        return next((words for name, words in considerations if words and self.depends_on(name)), None)

    def depends_on(self, consideration: str) -> bool:
        """Say whether the miniature would have done something else, if one tuned number were 0."""
        stakes = self._stakes
        tuning = stakes.tuning._replace(**{consideration: 0})
        without = ForceCommander(self._situation, stakes.seat, stakes.rivals, tuning)
        return not self._is_the_same(
            without.best_plan(self._things, self._prompt, self._order.miniature, tuning)
        )

    def _is_a_plain_walk(self) -> bool:
        """Say whether the order is a walk, other than one that takes the miniature into a melee."""
        option = self._plan.option
        return bool(option.end and (option.shoots or not option.enemy))

    def _is_the_same(self, plan: ActivationPlan) -> bool:
        order = plan.order
        return (
            order is not None
            and order.id == self._order.id
            and dist(order.goal, self._order.goal) < _ANOTHER_PLACE
        )

    def _for_an_attack(self) -> Iterator[Consideration]:
        things, position, enemy = self._things, self._plan.evaluator.position, self._plan.option.enemy
        assert enemy is not None
        figure, name, row = things[enemy], self._name_of(enemy), position.miniatures.index(enemy)
        for marker in figure["carries"][:1]:
            yield "carrier", f"to make {name} drop the {things[marker]['name']}"
        for path in position.drift_paths:
            if path.is_own and path.blocked_from(position.spots.at, position.radii)[row]:
                yield "blocking", f"to clear the {path.name}'s way"
        if position.stoppable[row] and not self._plan.option.shoots:
            yield "engaging", f"to engage {name}, so that it cannot get on with its objective"
        if any(order.seat == figure["owner"] for order, _ in position.rival_objectives):
            yield "enemy_at_objective", f"to stop {name} before it gets to its objective"
        for count in self._stakes.counts:
            if count.area and count.amount_of(figure) and count.area.contains(figure["at"]):
                yield "enemy_in_area", f"to stop {name} standing {count.area.words}"
        stats = self._stakes.fighters[position.rows[row]].stats
        if stats and (figure["health"] < stats.health or figure["prone"] or figure["wound_markers"]):
            yield "wounded", f"to finish off {name}"
        owner = things[figure["owner"]]
        if all(owner["vp"] > things[one]["vp"] for one in things[GAME]["living"] if one != figure["owner"]):
            yield "leader", f"to hurt {owner['name']}, who leads"
        yield "area", self._area_words()
        pays = self._stakes.kill_worths[position.rows[row]] > 0 and len(self._stakes.rivals) == 1
        if pays or any(not count.area and count.amount_of(figure) for count in self._stakes.counts):
            yield "kill_vp", "to score by the kill"

    def _for_a_walk(self) -> Iterator[Consideration]:
        evaluator, option = self._plan.evaluator, self._plan.option
        position, place = evaluator.position, option.place
        for path in position.drift_paths:
            was, now = path.blocked_from(evaluator.places.spots.at[[0, place]], position.radii[position.me])
            if path.is_own and was and not now:
                yield "clear_path", f"to get out of the {path.name}'s way"
            elif now and not path.is_own:
                yield "blocking", f"to block the {path.name}"
        for row in position.carried:
            if row != position.me and not position.is_rival[row]:
                yield "screening", f"to screen its {position.figures[row]['name']}"
        if option.enemy:
            yield "attack", f"to get a shot at {self._name_of(option.enemy)}"
        yield "area", self._area_words()
        if evaluator.worths.objectives_ahead:
            order = evaluator.worths.objectives_ahead[evaluator.worths.objective_worths[:, place].argmax()]
            is_open = not (order.finder.action and order.finder.action.secrecy.checks_secrets)
            if is_open and self._nears(order.goal):
                yield "objective", f"to get to {self._name_of(order.target)}"
        if evaluator.worths.objectives_guarded:
            order = evaluator.worths.objectives_guarded[evaluator.worths.guarding_worths[:, place].argmax()]
            if dist(self._walk[1], position.goal_of(order)) < _NEAR_ITS_POST:
                yield "guarding", f"to guard {self._name_of(order.target)}"
        if not evaluator.places.enemies:
            return
        threats = evaluator.worths.threats
        feared = evaluator.places.enemies[row := int(threats.max(axis=1).argmax())]
        if not evaluator.places.is_seen[row, place]:
            yield "cover", f"to keep out of sight of {self._name_of(feared)}"
        elif evaluator.places.shelters_me[row, place]:
            yield "cover", f"to take cover from {self._name_of(feared)}"
        if (
            self._draws_away(feared := evaluator.places.enemies[threats[:, 0].argmax()])
            and threats[:, 0].any()
        ):
            yield "danger", f"to get away from {self._name_of(feared)}"
        if evaluator.worths.next_attacks.size:
            prey = evaluator.places.enemies[evaluator.worths.next_attacks[:, place].argmax()]
            if self._nears(self._things[prey]["at"]):
                yield "next_attack", f"to close with {self._name_of(prey)}"

    def _area_words(self) -> str | None:
        """Describe the best scoring area that the miniature enters, or else the nearest it approaches.

        Return None if it neither enters nor approaches an area that is worth anything.
        """
        evaluator, place = self._plan.evaluator, self._plan.option.place
        worths: Array = evaluator.worths.area_worths
        if not worths.any():
            return None
        areas = [count.area for count in self._stakes.counts if count.area]
        before, after = evaluator.worths.area_gaps[0], evaluator.worths.area_gaps[place]
        if (entered := worths * (after <= 0) * (before > 0)).any():
            return f"to stand {areas[entered.argmax()].words}"
        neared = (worths > 0) & (after > 0) & (after < before - 1)
        return f"to get {areas[np.where(neared, after, np.inf).argmin()].words}" if neared.any() else None

    @cached_property
    def _walk(self) -> tuple[Point, Point]:
        """Where the miniature stands, and where its walk really ends."""
        return self._things[self._order.miniature]["at"], self._order.approach(self._things).legs[-1].points[
            -1
        ]

    def _nears(self, point: Point) -> bool:
        return dist(self._walk[1], point) < dist(self._walk[0], point) - 1

    def _draws_away(self, enemy: PieceId) -> bool:
        at = self._things[enemy]["at"]
        return dist(self._walk[1], at) > dist(self._walk[0], at) + 1

    def _name_of(self, target: PieceId | str | None) -> str:
        """Name a miniature, a marker, an area or a piece of terrain."""
        things = self._things
        if not isinstance(target, int):
            place = self._stakes.table.place_named(things, target or "")
            return place.name if place else "its objective"
        token = things[target]
        if "sign" in token:
            return f"the {token['name']} ({token['label']})"
        return f"{things[token['owner']]['name']}'s {token['name']}"
