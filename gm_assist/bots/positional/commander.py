"""Chooses which of a tactician's miniatures activates, and its next order, on a table with VP."""

from collections.abc import Sequence
from itertools import islice
from math import dist
from typing import NamedTuple

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    HoldPositionDecision,
    MiniatureOrderRequest,
)
from gm_assist.autoplay.orders import MiniatureOrder, walk_to
from gm_assist.bots.positional.evaluator import OptionEvaluator, ScoredOption
from gm_assist.bots.positional.position import TablePosition
from gm_assist.bots.positional.stakes import PhaseStakes
from gm_assist.bots.positional.tuning import EvaluatorTuning
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.sight import can_see
from gm_assist.mechanics.miniatures.store import STANDING, acting, can_act
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat

_MOST_TRIES = 16
"""The most options of one miniature that are checked by the exact rules, in search of a legal one."""
_CANNOT_WAIT = 3
"""The urgency above which a miniature goes first, whatever the others could do."""
_NEAR_ENOUGH = 0.3
"""How far in inches a planned walk may end from the place that was scored, and still count as arriving."""


class ActivationPlan(NamedTuple):
    """A miniature's best option and the next order for it. If `order` is None, the miniature stays put."""

    miniature: PieceId
    order: MiniatureOrder | None
    option: ScoredOption
    evaluator: OptionEvaluator

    @property
    def decision(self) -> Decision:
        return self.order or HoldPositionDecision(self.miniature)


class ForceCommander:
    """Gives the orders of one player's miniatures during one phase."""

    def __init__(
        self, situation: BotDecisionContext, seat: Seat, rivals: Sequence[Seat], tuning: EvaluatorTuning
    ) -> None:
        self.stakes = PhaseStakes(situation, seat, rivals, tuning)
        self._walking: ActivationPlan | None = None
        """The latest plan, if it began with a walk. What follows the walk needs no second evaluation."""

    def next_plan(self, situation: BotDecisionContext, prompt: MiniatureOrderRequest) -> ActivationPlan:
        """Return what one of the player's miniatures does next."""
        things, walking, self._walking = situation.game.state.things, self._walking, None
        if walking and (plan := self._after_the_walk(things, prompt, walking)):
            return plan
        urgencies = self._urgencies(things)
        miniature = max(urgencies, key=urgencies.__getitem__)
        plan = self.best_plan(things, prompt, miniature, self.stakes.tuning)
        self._walking = plan if plan.option.end else None
        return plan

    def plan_for_each(self, things: FieldStore, prompt: MiniatureOrderRequest) -> list[ActivationPlan]:
        """Return the best plan of each ready miniature: urgent miniatures first, then the rest by their gain.

        This is several times the work of `next_plan`, which picks its miniature by rules of thumb alone.
        """
        urgencies = self._urgencies(things)
        plans = [self.best_plan(things, prompt, miniature, self.stakes.tuning) for miniature in urgencies]
        return sorted(
            plans,
            key=lambda plan: (
                -max(urgencies[plan.miniature], _CANNOT_WAIT),
                plan.evaluator.worths.total[0] - plan.option.score,
            ),
        )

    def best_plan(
        self, things: FieldStore, prompt: MiniatureOrderRequest, miniature: PieceId, tuning: EvaluatorTuning
    ) -> ActivationPlan:
        """Return a miniature's best option that the rules allow."""
        position = TablePosition(self.stakes, things, miniature, tuning)
        evaluator, part_way = OptionEvaluator(position, prompt.finders, prompt.ruled_out), None
        for option in islice(evaluator.options(), _MOST_TRIES):
            if not (option.end or option.enemy or option.objective):
                return ActivationPlan(miniature, None, option, evaluator)
            if (order := self._legal_order(things, prompt, miniature, option)) is None:
                continue
            plan, legs = ActivationPlan(miniature, order, option, evaluator), order.approach(things).legs
            if legs and tuning.clear_path and position.stops_own_marker(legs[-1].points[-1]):
                continue
            if not option.end or dist(legs[-1].points[-1], option.end) <= _NEAR_ENOUGH:
                return plan
            part_way = part_way or plan._replace(option=option._replace(enemy=None))
        return part_way or ActivationPlan(miniature, None, ScoredOption(0), evaluator)

    def _legal_order(
        self, things: FieldStore, prompt: MiniatureOrderRequest, miniature: PieceId, option: ScoredOption
    ) -> MiniatureOrder | None:
        """Return the first order of an option, if the exact rules allow it."""
        if option.end:
            if option.enemy and not can_see(self.stakes.table, things, miniature, option.enemy, option.end):
                return None
            walk = walk_to(self.stakes.orders.plain_walk, things, miniature, option.end)
            return walk if walk.approach(things).legs else None
        if option.objective:
            return option.objective if option.objective.can_be_finished(things) else None
        assert option.enemy is not None
        for finder in prompt.finders:
            for order in finder.attacks_on(things, miniature, option.enemy) if finder.spec.attack else ():
                is_a_shot = order.weapon is None or stats_of(things[miniature]).weapons[order.weapon].ranged
                if is_a_shot == option.shoots and order.id not in prompt.ruled_out:
                    legs, arrives, _ = order.approach(things)
                    if (arrives and not legs) if is_a_shot else (arrives or self._engages(things, order)):
                        return order
        return None

    def _engages(self, things: FieldStore, attack: MiniatureOrder) -> bool:
        """Say whether the moves of an attack that falls short still bring the miniature within reach."""
        legs, figure, enemy = (
            attack.approach(things).legs,
            things[attack.miniature],
            things[attack.target_token or 0],
        )
        return bool(legs) and dist(legs[-1].points[-1], enemy["at"]) <= figure["keeps_off"] + enemy["radius"]

    def _after_the_walk(
        self, things: FieldStore, prompt: MiniatureOrderRequest, plan: ActivationPlan
    ) -> ActivationPlan | None:
        """Return a plan's next step after its opening walk, or None if the options need scoring again."""
        miniature, option, now = plan.miniature, plan.option, acting(things)
        if not (
            now
            and now[0] == miniature
            and option.end
            and dist(things[miniature]["at"], option.end) <= _NEAR_ENOUGH
        ):
            return None
        if option.enemy:
            option = option._replace(end=None)
            order = (
                None
                if things[option.enemy or 0]["down"]
                else self._legal_order(things, prompt, miniature, option)
            )
            return plan._replace(order=order, option=option) if order else None
        has_objectives = any(not (finder.spec.attack or finder.rule.only_walks) for finder in prompt.finders)
        return None if has_objectives else plan._replace(order=None)

    def _urgencies(self, things: FieldStore) -> dict[PieceId, float]:
        """Return an urgency for each miniature that can act. The one with the highest should activate first.

        The most urgent is a miniature that is the target of a nearby rival's objective. Next is a carrier or
        a miniature in a race for an area, and then one that can attack. The rest wait to see what comes near.
        """
        stakes = self.stakes
        if len(able := can_act(things, stakes.seat)) == 1:
            return {able[0]: 0}
        enemies = [things[enemy]["at"] for rival in stakes.rivals for enemy in STANDING.of(things[rival])]
        objectives = [order for order, _ in stakes.actions.rival_objectives(things)]
        hunted = {order.target for order in objectives}
        races = [order.goal for order in objectives if order.finder.rule.area]
        nearest = stakes.table.ground(things).distance_to_nearest

        def urgency(miniature: PieceId) -> float:
            row, figure = stakes.miniatures.index(miniature), things[miniature]
            inches, strength = nearest(figure["at"], enemies), float(stakes.strengths[row])
            if miniature in hunted and inches < stakes.strides[row] / 2:
                return 3 * _CANNOT_WAIT
            if figure["carries"] or (races and nearest(figure["at"], races) <= stakes.strides[row]):
                return _CANNOT_WAIT + strength
            if figure.get("engaged_by"):
                return 2 * strength
            return strength if inches <= stakes.striking_distances[row] else -strength

        return {miniature: urgency(miniature) for miniature in able}
