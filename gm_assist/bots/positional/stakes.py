"""Works out what is at stake on the table for one player in one phase, in VP.

An *objective* is an order that does something other than attack or walk, such as arming a marker.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.legal_moves import Cache
from gm_assist.autoplay.order_results import kill_commands, result_commands
from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.learned.scores import vp_shares
from gm_assist.bots.positional.combat import fighter_of, mobility_of, strength_of
from gm_assist.bots.positional.head_counts import HeadCountValuer, head_counts
from gm_assist.bots.positional.score_probe import ScoreProbe
from gm_assist.bots.positional.scoring_areas import ScoringAreaArrays
from gm_assist.bots.positional.terrain_tables import Array, terrain_tables
from gm_assist.bots.positional.tuning import EvaluatorTuning
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.store import STANDING, all_standing, radius_of
from gm_assist.scenario.field_store import FieldStore, PieceId, Seat

_MOST_REPEATS = 5
"""How many times in a row an objective is tried, to find a step up in VP that takes several of them."""
_MOST_TARGETS = 6
"""How many of the nearest targets of one kind of objective are considered."""
_CHANCE_OF_A_DUEL = 0.45
"""About how often an objective succeeds, if the fighting kit's cards decide it."""
_trials = WeakKeyDictionary[Game, Cache]()
"""What has been found by trying actions in each game. Each key includes all that the scoring then read."""


class TrialResult(NamedTuple):
    """What came of trying an action several times in a row."""

    mean_gains: Array
    """The VP that each player (columns) had gained for each action so far, after each action (rows)."""
    progresses: bool
    """True if the first action changed something that the scoring reads."""


class PhaseStakes:
    """What the areas, objectives and kills of one phase are worth to one player, and who is on the table.

    It reads only what is public, and the player's own secrets. Its arrays have a row for each miniature that
    stood on the table when it was made.
    """

    def __init__(
        self, situation: BotDecisionContext, seat: Seat, rivals: Sequence[Seat], tuning: EvaluatorTuning
    ) -> None:
        game, things = situation.game, situation.game.state.things
        self.seat, self.rivals, self.tuning, self.odds = seat, rivals, tuning, situation.odds
        self.orders = orders_of(game.book)
        self.table = table = self.orders.table
        self.kit = table.kit_in(things)
        self.terrain = terrain_tables(table.ground(things), self.kit.sight.cover_within if self.kit else 0)
        self.losses_can_rout = bool(table.checks and situation.rules.fights)
        self.probe = ScoreProbe(situation, seat)
        self.turns_left = self.probe.turns_left
        self.share_of = vp_shares(things, rivals, tuning.leader)
        self.shares = np.array([self.share_of.get(player, 0) for player in self.probe.players])
        self._found = _trials.setdefault(game, {})
        self._viewer = None if self.probe.is_public else seat
        self._rival_objectives: tuple[object, list[tuple[MiniatureOrder, float]]] = None, []
        self._read_the_miniatures(things)
        self._read_the_counts(things)
        self._read_the_kills(things)

    def keep_up(self, things: FieldStore) -> None:
        """Value the kills again if a side is down to its last miniature, whose death may end the game."""
        if self._sides_at_their_last(things) != self._at_their_last:
            self._read_the_kills(things)

    def _sides_at_their_last(self, things: FieldStore) -> list[Seat]:
        return [side for side in self.probe.players if len(STANDING.of(things[side])) == 1]

    def _read_the_miniatures(self, things: FieldStore) -> None:
        self.miniatures = all_standing(things)
        figures = [things[miniature] for miniature in self.miniatures]
        self.fighters = [fighter_of(self.table, things, figure, self.odds) for figure in figures]
        self.owners = np.array([figure["owner"] for figure in figures])
        self.radii = np.array([radius_of(figure) for figure in figures])
        self.keeps_off = np.array([figure.get("keeps_off", 0) for figure in figures])
        self.gun_ranges = np.array([fighter.gun_range for fighter in self.fighters])
        self.melee_ranges = np.array([fighter.melee_range for fighter in self.fighters])
        fresh = [mobility_of(self.table, fighter, fighter.actions, (), False) for fighter in self.fighters]
        self.shots, self.blows = (
            np.array([one.shots for one in fresh]),
            np.array([one.blows for one in fresh]),
        )
        """Each miniature's attacks in a whole activation, by the length of its walk."""
        self.strides = np.array([one.stride for one in fresh])
        self.striking_distances = np.array([one.striking_distance for one in fresh])
        self.strengths = np.array([strength_of(self.table, fighter) for fighter in self.fighters])
        self.side_shares = np.array([self.share_of.get(figure["owner"], 0) for figure in figures])
        self.is_rival = self.side_shares < 0

    def _read_the_counts(self, things: FieldStore) -> None:
        self.counts = counts = head_counts(self.table, self.probe)
        figures = [things[miniature] for miniature in self.miniatures]
        self.amounts = np.array(
            [[count.amount_of(figure) for count in counts] for figure in figures], np.int16
        )
        self.has_an_area = np.array([count.area is not None for count in counts], bool)
        self.is_scored_each_turn = np.array([count.each_turn for count in counts], bool)
        self.probe.assumed = {
            (count.holder, count.field.name): count.answer(
                things, 1 if count.measure.spec.marker else 0 if count.area else int(standing)
            )
            for count, standing in zip(counts, self.amounts.sum(axis=0), strict=True)
        }
        is_friendly = [count.side not in self.rivals for count in counts]
        self.valuer = HeadCountValuer(self.probe, counts, is_friendly) if counts else None
        areas = [(count.area, count.measure.spec.part) for count in counts if count.area]
        self.areas = ScoringAreaArrays(*zip(*areas, strict=True)) if areas else None
        self.small_areas: list[complex] = []
        """The middles of the player's scoring areas in which room is short."""
        if self.areas:
            is_in = (self.areas.gaps(self.terrain.centres, 0) <= 0.5).astype(float)
            sides = np.array([count.side for count in counts if count.area])
            self.is_within = (is_in.T @ (1 - is_in) == 0) & (sides[:, None] == sides) & is_in.any(axis=0)
            """For each two areas of one side, whether the first lies within the second."""
            np.fill_diagonal(self.is_within, True)
            self.is_innermost = (self.is_within <= self.is_within.T).all(axis=0)
            middles = np.array([complex(*area.area.middle) for area, _ in areas])
            self.area_cells = self.terrain.spots(middles).cell
            self.is_small = np.array([bool(area.within and area.area.is_line) for area, _ in areas])
            is_own = sides == self.seat
            self.small_areas = [*dict.fromkeys(middles[self.is_small & is_own].tolist())]

    def _read_the_kills(self, things: FieldStore) -> None:
        """Find who may attack whom, and the VP that the scenario's action for each miniature's death pays."""
        attack = next((finder for finder in self.orders.finders if finder.spec.attack), None)
        own, snapshot = STANDING.of(things[self.seat]), self.probe.snapshot(things)
        self._at_their_last = self._sides_at_their_last(things)
        self.may_be_attacked = np.zeros(len(self.miniatures), bool)
        self.kill_worths = np.zeros(len(self.miniatures))
        """What each miniature's death is worth to the player, which is negative for their own."""
        hostile = [
            rival
            for rival in self.rivals
            if attack and STANDING.of(things[rival])
            if any(
                attack.rule.may_target(things, rival, things[one])
                for one in own[: None if attack.spec.kinds else 1]
            )
        ]
        self.is_a_threat = np.isin(self.owners, hostile)
        known: dict[object, tuple[bool, float]] = {}
        for row, victim in enumerate(self.miniatures if attack else ()):
            figure, is_rival = things[victim], self.is_rival[row]
            if attack and (is_rival or hostile) and not figure["down"]:
                is_last = figure["owner"] in self._at_their_last
                killer = own[0] if is_rival else STANDING.of(things[hostile[0]])[0]
                key = things[killer]["owner"], figure["owner"], figure["kind"], figure["cost"], is_last
                if key not in known:
                    known[key] = self._worth_of_a_kill(attack, killer, victim, (key, snapshot))
                is_allowed, self.kill_worths[row] = known[key]
                self.may_be_attacked[row] = is_allowed and is_rival

    def _worth_of_a_kill(
        self, attack: LegalOrderFinder, killer: PieceId, victim: PieceId, key: object
    ) -> tuple[bool, float]:
        """Return whether one miniature may attack another, and what killing it is worth to the player."""
        things = self.probe.game.state.things
        kinds = attack.spec.kinds
        if (kinds and things[victim]["kind"] not in kinds) or not (
            order := attack.order_at(things, killer, victim)
        ):
            return False, 0
        if (result := self._found.get(key := (key, self._viewer))) is None:
            trial = self.probe.trial()
            is_played = trial.play(kill_commands(things, order))
            result = self._found[key] = self._result(
                [trial.gains()] if is_played else [], trial.has_progressed()
            )
        sign = 1 if things[victim]["owner"] in self.rivals else -1
        worth = float(result.mean_gains[0] @ self.shares)
        if result.progresses and len(self.rivals) == 1 and worth * sign >= 0:
            # A first kill may take the lead, but the ones that keep it count as much.
            size = things[victim]["cost"] / (np.mean([things[one]["cost"] for one in self.miniatures]) or 1)
            worth = (worth + sign * 4 * self.tuning.progress * (size or 1)) / 2
        return True, worth

    def _result(self, gains: list[list[float]], progresses: bool) -> TrialResult:
        rows = np.array(gains or [[0] * len(self.shares)], float)
        return TrialResult(rows / np.arange(1, len(rows) + 1)[:, None], progresses and bool(gains))

    # Objectives

    def objectives_of(
        self, things: FieldStore, miniature: PieceId, finders: Sequence[LegalOrderFinder]
    ) -> Iterator[tuple[MiniatureOrder, float]]:
        """Yield one miniature's objectives at their nearest targets, each with how much it matters in VP."""
        snapshot = None
        for finder in finders:
            if (
                finder.spec.attack
                or finder.rule.only_walks
                or not finder.is_open_to(things, miniature, 1, ())
            ):
                continue
            suits = finder.rule.suits_a_bot
            orders = (
                order for order in finder.possible_orders(things, miniature) if suits(things, order.args)
            )
            for _, variants in islice(groupby(orders, key=attrgetter("target")), _MOST_TARGETS):
                snapshot = snapshot or self.probe.snapshot(things)
                yield (order := next(variants)), self._worth_of_an_objective(order, snapshot)

    def rival_objectives(self, things: FieldStore) -> list[tuple[MiniatureOrder, float]]:
        """List the rivals' objectives that have a target, each as the order of a miniature that could do
        it.
        """
        if (snapshot := self.probe.snapshot(things)) != self._rival_objectives[0]:
            found = []
            for finder in self.orders.finders:
                secrecy = finder.action and finder.action.secrecy
                if finder.is_in_play(things) and not (
                    secrecy and (secrecy.checks_secrets or secrecy.discloses)
                ):
                    for rival in self.rivals:
                        able = (
                            one for one in STANDING.of(things[rival]) if finder.is_open_to(things, one, 1, ())
                        )
                        for miniature in islice(able, 1):
                            found += [
                                one
                                for one in self.objectives_of(things, miniature, [finder])
                                if one[0].target
                            ]
            self._rival_objectives = snapshot, found
        return self._rival_objectives[1]

    def _worth_of_an_objective(self, order: MiniatureOrder, snapshot: object) -> float:
        """Return what one attempt at an objective is worth to the player, or costs them if it is a rival's.

        An order at a marker, an enemy or a piece of terrain is taken to pay the same at each of them.
        """
        finder, tuning, things = order.finder, self.tuning, self.probe.game.state.things
        target = order.target if finder.rule.area else None
        key = finder.rule.number, order.seat, target, snapshot, self.probe.times_paid, self._viewer
        if (result := self._found.get(key)) is None:
            result = self._found[key] = self._try_repeatedly(order)
        sign = -1 if order.seat in self.rivals else 1
        worth = float((result.mean_gains @ self.shares * sign).max())
        if worth >= 0:
            worth = max(worth, tuning.progress if result.progresses else tuning.preparation * (sign > 0))
        if finder.table.is_fought(finder.rule, things):
            return worth * _CHANCE_OF_A_DUEL
        return worth * self.odds[finder.spec.odds] if finder.spec.odds else worth

    def _try_repeatedly(self, first: MiniatureOrder) -> TrialResult:
        trial, order, gains, progresses = self.probe.trial(), first, list[list[float]](), False
        repeats = 1 if first.finder.rule.area or first.target is None else _MOST_REPEATS
        while trial.play(result_commands(trial.things, order, succeeds=True)):
            gains.append(trial.gains())
            progresses = progresses or trial.has_progressed()
            following = len(gains) < repeats and next(
                order.finder.possible_orders(trial.things, order.miniature), None
            )
            if not following:
                break
            order = following
        return self._result(gains, progresses)
