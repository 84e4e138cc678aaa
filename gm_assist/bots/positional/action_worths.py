"""Works out what kills and objectives are worth in VP to one player, by trying the scenario's own actions.

An *objective* is an order that does something other than attack or walk, such as arming a marker.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.order_results import kill_commands, result_commands
from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.positional.score_probe import ScoreProbe
from gm_assist.bots.positional.terrain_tables import Array
from gm_assist.bots.positional.tuning import EvaluatorTuning
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.store import STANDING, all_standing
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat

ValuedObjective: TypeAlias = tuple[MiniatureOrder, float]
"""An objective, with the VP that one attempt wins for the player, or costs them if it is a rival's."""

_MOST_REPEATS = 5
"""The most times in a row that an objective is tried, to detect VP that are paid only after several."""
_MOST_TARGETS = 6
"""How many of the nearest targets of one kind of objective are considered."""
_CHANCE_OF_A_DUEL = 0.45
"""About how often an objective succeeds, if the fighting kit's cards decide it."""
_STEPS_OF_PROGRESS_IN_A_KILL = 2
"""The worth of killing a miniature of average cost, as a multiple of `EvaluatorTuning.progress`.

It applies only if the kill changes something that the scoring reads, such as a tally of kills.
"""


class TrialResult(NamedTuple):
    """What came of trying an action one or more times in a row."""

    mean_gains: Array
    """The mean VP that each player (columns) has gained per action, after each action (rows)."""
    progresses: bool
    """True if the actions changed a field that the scoring reads."""


_results = WeakKeyDictionary[Game, dict[object, TrialResult]]()
"""A cache of trial results for each game. Each key includes every value that the scoring read at the time."""


class ActionValuer:
    """Values kills and objectives for one player during one phase."""

    def __init__(
        self,
        situation: BotDecisionContext,
        probe: ScoreProbe,
        shares: Array,
        rivals: Sequence[Seat],
        tuning: EvaluatorTuning,
    ) -> None:
        """Make a valuer. `shares` has each player's share, in seating order."""
        self._probe, self._shares, self._rivals, self._tuning = probe, shares, rivals, tuning
        self._odds, self._finders = situation.odds, orders_of(situation.game.book).finders
        self._results = _results.setdefault(situation.game, {})
        self._viewer = None if probe.is_public else probe.seat
        """The seat under which results are cached, or None if public score lines let all seats share them."""
        self._rival_objectives: tuple[object, list[ValuedObjective]] = None, []

    def worth_of_a_kill(self, things: FieldStore, attack: MiniatureOrder, victim: PieceId) -> float:
        """Return the VP that the player gains if an attack kills `victim`, which is negative for a loss.

        The gain is found by trying the action that the scenario runs for a kill.
        """
        figure = things[victim]
        is_last, sign = (
            len(STANDING.of(things[figure["owner"]])) == 1,
            1 if figure["owner"] in self._rivals else -1,
        )
        key = (
            attack.seat,
            figure["owner"],
            figure["kind"],
            figure["cost"],
            is_last,
            self._probe.snapshot(things),
        )
        if (result := self._results.get((key, self._viewer))) is None:
            trial = self._probe.trial()
            gains = [trial.gains()] if trial.play(kill_commands(things, attack)) else []
            result = self._results[key, self._viewer] = self._result(gains, trial.has_progressed())
        worth = float(result.mean_gains[0] @ self._shares)
        if not (result.progresses and len(self._rivals) == 1 and worth * sign >= 0):
            return worth
        # A first kill may take the lead, but the ones that keep it count as much.
        usual_cost = fmean([things[one]["cost"] for one in all_standing(things)])
        size: float = figure["cost"] / usual_cost if figure["cost"] else 1
        return worth / 2 + sign * _STEPS_OF_PROGRESS_IN_A_KILL * self._tuning.progress * size

    def objectives_of(
        self, things: FieldStore, miniature: PieceId, finders: Sequence[LegalOrderFinder]
    ) -> Iterator[ValuedObjective]:
        """Yield a miniature's objectives at their nearest targets, with their worths.

        An objective is included even if the miniature has too few action points left for it.
        """
        snapshot = None
        for finder in finders:
            is_an_objective = not (finder.spec.attack or finder.rule.only_walks)
            if is_an_objective and finder.is_open_to(things, miniature, 1, ()):
                possible, suits = finder.possible_orders(things, miniature), finder.rule.suits_a_bot
                orders = (order for order in possible if suits(things, order.args))
                for _, variants in islice(groupby(orders, key=attrgetter("target")), _MOST_TARGETS):
                    snapshot = snapshot or self._probe.snapshot(things)
                    yield (order := next(variants)), self._worth_of_an_objective(things, order, snapshot)

    def rival_objectives(self, things: FieldStore) -> list[ValuedObjective]:
        """List the rivals' objectives that have a target, each as an order for one of their miniatures."""
        if (snapshot := self._probe.snapshot(things)) != self._rival_objectives[0]:
            found = [pair for rival in self._rivals for pair in self._open_objectives(things, rival)]
            self._rival_objectives = snapshot, [pair for pair in found if pair[0].target]
        return self._rival_objectives[1]

    def _open_objectives(self, things: FieldStore, rival: Seat) -> Iterator[ValuedObjective]:
        """Yield the objectives that a rival could attempt, except any that check or reveal a secret."""
        for finder in self._finders:
            secrecy = finder.action and finder.action.secrecy
            is_secret = secrecy and (secrecy.checks_secrets or secrecy.discloses)
            if not is_secret and finder.is_in_play(things):
                able = (one for one in STANDING.of(things[rival]) if finder.is_open_to(things, one, 1, ()))
                for miniature in islice(able, 1):
                    yield from self.objectives_of(things, miniature, [finder])

    def _worth_of_an_objective(self, things: FieldStore, order: MiniatureOrder, snapshot: object) -> float:
        """Return the expected VP of one attempt at an objective.

        The result is cached for each kind of order: all markers, enemies or pieces of terrain are assumed to
        pay alike. Only areas are valued separately.
        """
        finder, tuning = order.finder, self._tuning
        target = order.target if finder.rule.area else None
        key = finder.rule.number, order.seat, target, snapshot, self._probe.times_paid, self._viewer
        if (result := self._results.get(key)) is None:
            result = self._results[key] = self._try_repeatedly(order)
        sign = -1 if order.seat in self._rivals else 1
        worth = float((result.mean_gains @ self._shares * sign).max())
        if worth >= 0 and finder.action:
            worth = max(worth, tuning.progress if result.progresses else tuning.preparation * (sign > 0))
        if finder.table.is_fought(finder.rule, things):
            return worth * _CHANCE_OF_A_DUEL
        return worth * self._odds[finder.spec.odds] if finder.spec.odds else worth

    def _try_repeatedly(self, first: MiniatureOrder) -> TrialResult:
        trial, gains, order = self._probe.trial(), list[list[float]](), first
        repeats = 1 if first.finder.rule.area or first.target is None else _MOST_REPEATS
        while trial.play(result_commands(trial.things, order, succeeds=True)):
            gains.append(trial.gains())
            further = first.finder.possible_orders(trial.things, first.miniature)
            if len(gains) == repeats or (following := next(further, None)) is None:
                break
            order = following
        return self._result(gains, trial.has_progressed())

    def _result(self, gains: list[list[float]], progresses: bool) -> TrialResult:
        rows = np.array(gains or [[0] * len(self._shares)], float)
        return TrialResult(rows / np.arange(1, len(rows) + 1)[:, None], progresses and bool(gains))
