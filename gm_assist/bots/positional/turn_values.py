"""Works out what is at stake on the table for one player in one turn: areas, objectives and lives, all in VP.

An *objective order* is one that does something other than attack or walk, such as arming a marker.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from gm_assist.autoplay.choices import BotDecisionContext, MiniatureOrderRequest
from gm_assist.autoplay.order_results import kill_commands
from gm_assist.autoplay.orders import LegalOrderFinder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.learned.vp_estimates import VpEstimates, amount_per_miniature, order_subject
from gm_assist.bots.positional.combat import CombatProfile, combat_profile
from gm_assist.bots.positional.scoring_areas import ScoringArea, area_of_measure, area_of_order
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.schema import FactMeasurementSpec
from gm_assist.mechanics.miniatures.store import STANDING, markers_lettered
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

OBJECTIVE_WORTH = 2.7
"""The worth in VP of an objective order, besides the VP that it makes due at once.

Most pay only at the end.
"""
_TIMES_PAID = 4
"""How many times an objective order's VP are expected to be paid, in a scenario that scores every turn."""
_WIN_WORTH = 10
"""The worth in VP of a kill that would win the game outright."""
_WALK_WORTH = 0.5
"""The worth in VP of standing where one of the file's orders would send a miniature, if no measure pays."""
_LIFE_WORTH, _KILL_WORTH = 0.3, 0.6
"""A miniature's worth in VP: the first while there are turns to come, and the second for each
expected kill.
"""
_LIFE_WORTH_WITH_CHECKS = 3
"""A miniature's worth in VP while there are turns to come, where losses force checks that can rout its
side.
"""
_ENEMY_OBJECTIVE_SHARE = 0.2
"""The share of an objective order that an enemy standing next to the objective is expected to achieve."""
_AREA_WEIGHT = 1.8
"""The factor by which a scoring area counts for more than its mean VP, since it decides the close games."""
_ENEMY_IN_AREA, _FRIEND_IN_AREA = 0.7, 0.4
"""The share of a scoring area's worth that is added to the life of an enemy, or of a friend,
inside the area.
"""
_NOT_YET_IN_AREA = 0.68
"""The fraction of that added worth that a miniature has while it is still walking to the scoring area."""
_BYSTANDER_POWER = 0.5
"""Among several rivals a fight mostly helps those who keep out, so lives scale by this power of
their number.
"""
_HELPING_SHARE, _SPARE_SHARE = 0.9, 0.72
"""The share of a step up in VP that goes to each miniature on the way to the step, and to each spare one."""


class EnemyObjectiveThreat(NamedTuple):
    """An order other than an attack that a rival can carry out on one's miniatures, with its harm in VP."""

    finder: LegalOrderFinder
    rival: Seat
    harm: float

    def danger_circles(self, things: FieldStore, miniature: PieceId) -> list[tuple[Point, float]]:
        """Return each enemy's place, with the distance from which it could do this to a
        miniature in one go.
        """
        finder, circles = self.finder, []
        if not finder.spec.kinds or things[miniature]["kind"] in finder.spec.kinds:
            cost = finder.cost(things, self.rival)
            for enemy in map(things.__getitem__, STANDING.of(things[self.rival])):
                walks = finder.table.actions_of(things, enemy) - cost
                circles.append((enemy["at"], finder.rule.range_of(enemy) + walks * enemy["move"]))
        return circles

    def endangers(self, things: FieldStore, miniature: PieceId) -> bool:
        """Say whether some enemy could carry the order out on a miniature in one activation."""
        place, distance = things[miniature]["at"], self.finder.table.ground(things).distance
        return any(
            distance(centre, place) <= radius for centre, radius in self.danger_circles(things, miniature)
        )


class ValuedScoringArea(NamedTuple):
    """A scoring area, with what it is worth in VP to have each further miniature of one side inside it."""

    area: ScoringArea
    gains: Sequence[float]
    """What one more miniature adds each time that the area is scored, by how many are inside already."""
    scores_each_turn: bool = False

    def gain_from(self, things: FieldStore, miniature: PieceId) -> float:
        """Return what a miniature would add here, given the others of its side that are inside."""
        area, figure, inside = self.area, things[miniature], 0
        if not area.counts(figure["kind"]):
            return 0
        for friend in STANDING.of(things[figure["owner"]]):
            other = things[friend]
            if (
                friend != miniature
                and area.contains(other["at"])
                and (not area.kinds or other["kind"] in area.kinds)
            ):
                inside += 1
        return self.gains[inside] if inside < len(self.gains) else 0


class TurnVpEstimates:
    """What scoring areas, objectives and miniatures' lives are worth in VP to one player during one turn.

    It reads only what is public, and the player's own secrets.
    """

    def __init__(
        self, situation: BotDecisionContext, prompt: MiniatureOrderRequest, estimates: VpEstimates
    ) -> None:
        game, things, finders, sides = (
            situation.game,
            situation.game.state.things,
            prompt.finders,
            estimates.shares,
        )
        self.seat, self.table, self.plain_walk = (
            prompt.seat,
            finders[0].table,
            orders_of(game.book).plain_walk,
        )
        self.ground = self.table.ground(things)
        self.losses_can_rout = bool(self.table.checks and situation.rules.fights)
        self._game, self._estimates, self._odds = game, estimates, situation.odds
        last_turn = game.book.schedule.last_turn(things) or situation.rules.last_turn
        self.turns_left: int = max(last_turn - things[GAME]["turn"], 0)
        """How many turns there are after this one."""
        self.scorings = [phase.scoring for phase in game.book.schedule.stages["turn"] if phase.scoring]
        """The scorings that come in every turn."""
        self.rivals = [side for side, share in sides.items() if share < 0]
        self.attack = next((finder for finder in finders if finder.spec.attack), None)
        self.sides_to_attack = [rival for rival in self.rivals if self._may_attack(things, rival)]
        if (profiles := situation.phase_cache.get(CombatProfile)) is None:
            profiles = situation.phase_cache[CombatProfile] = {
                miniature: combat_profile(things, things[miniature], self.attack, self._odds)
                for side in sides
                for miniature in STANDING.of(things[side])
            }
        self.profiles: dict[PieceId, CombatProfile] = profiles
        self.areas: dict[Seat, list[ValuedScoringArea]] = {side: [] for side in sides}
        self._head_counts: dict[Seat, list[tuple[FactMeasurementSpec, float]]] = {side: [] for side in sides}
        """By side, the measures that count its miniatures wherever they are, with the worth of
        each one counted.
        """
        self._read_the_measures(things)
        if not self.areas[self.seat]:
            walks = self._walking_destinations(things, finders)
            self.areas[self.seat] = [ValuedScoringArea(area, [_WALK_WORTH] * 3) for area in walks]
        self.threats: list[EnemyObjectiveThreat] = []
        self._enemy_objectives: dict[Seat, list[tuple[Point, float]]] = {}
        if not game.book.field_rules.has_secrets:  # otherwise what a rival may do could tell a secret
            self._read_the_rivals_orders(things, finders)
        self.races = [
            self.table.areas[key].middle
            for finder in finders
            if finder.spec.action and self.scorings
            for key in finder.rule.areas
        ]
        """The places that there is a race for, because an objective there pays from that turn on."""
        self.drift_paths = self._drift_paths(things)
        self._objective_worths: dict[LegalOrderFinder, float] = {}
        self._life_worths: dict[object, float] = {}

    def worth_of_objective(self, finder: LegalOrderFinder) -> float:
        """Return what one attempt at an objective order is worth to the player."""
        if finder not in self._objective_worths:
            self._objective_worths[finder] = self._objective_worth_for(finder, self.seat)
        return self._objective_worths[finder]

    def worth_of_life(self, things: FieldStore, miniature: PieceId) -> float:
        """Return what the player loses with one of their own miniatures, or gains by killing a rival's."""
        figure = things[miniature]
        is_last = things[figure["owner"]]["standing"] == 1
        key = miniature, is_last, figure["carries"], self.turns_left or figure["at"]
        if (worth := self._life_worths.get(key)) is None:
            worth = self._life_worths[key] = self._work_out_life(things, miniature)
        return worth

    def _objective_worth_for(self, finder: LegalOrderFinder, doer: Seat) -> float:
        """Return how much one side's attempt at an objective order matters to the player, for good or ill."""
        share, spec = self._estimates.shares[doer], finder.spec
        due = self._estimates.of(order_subject(finder.rule.number), doer) * (1 if share > 0 else -1)
        worth = (
            _TIMES_PAID * due
            if due and self.scorings
            else due + OBJECTIVE_WORTH * abs(share) / (10 if spec.fallback else 1)
        )
        return worth * min(2 * self._odds[spec.odds], 1) if spec.odds else worth

    def _work_out_life(self, things: FieldStore, miniature: PieceId) -> float:
        figure, profile, turns = things[miniature], self.profiles[miniature], self.turns_left
        side, place, kind = figure["owner"], figure["at"], figure["kind"]
        share = self._estimates.shares[side]
        sign = 1 if share > 0 else -1
        if sign < 0 and things[side]["standing"] == 1 and (ending := self._worth_of_the_last_kill(miniature)):
            return ending
        worth = (_LIFE_WORTH_WITH_CHECKS if self.losses_can_rout else _LIFE_WORTH) * (
            turns > 0
        ) + _KILL_WORTH * profile.kill_chance * profile.attacks * (turns + 0.5)
        worth, best = (worth + OBJECTIVE_WORTH * bool(figure["carries"])) * abs(share), 0.0
        for valued in self.areas[side]:
            gain = sign * valued.gain_from(things, miniature) * (turns + 1 if valued.scores_each_turn else 1)
            best = max(best, gain if valued.area.contains(place) else gain * _NOT_YET_IN_AREA)
        worth += best * (_ENEMY_IN_AREA if sign < 0 else _FRIEND_IN_AREA)
        worth *= len(self.rivals) ** (_BYSTANDER_POWER * sign) if self.rivals else 1
        for spec, each in self._head_counts[side]:
            if not spec.kinds or kind in spec.kinds:
                worth += sign * each * (figure["cost"] if spec.worth else 1)
        if self.attack:
            killer = self.seat if sign < 0 else next(iter(self.rivals), side)
            worth -= sign * self._estimates.of(order_subject(self.attack.rule.number, kind), killer)
        if objectives := self._enemy_objectives.get(side):
            walk = self.ground.distance
            worth += _ENEMY_OBJECTIVE_SHARE * max(
                [harm * 0.93 ** walk(place, goal) for goal, harm in objectives]
            )
        return worth

    def _worth_of_the_last_kill(self, enemy: PieceId) -> float:
        """Return the worth of killing a side's last miniature if that ends a game with no
        secrets, or else 0.
        """
        game, things = self._game, self._game.state.things
        if game.book.field_rules.has_secrets or not (
            self.attack and (force := STANDING.of(things[self.seat]))
        ):
            return 0
        trial = FastPlayoutGame(game, 0)
        with suppress(CommandRefused):
            if attack := self.attack.order_at(things, force[0], enemy):
                trial.play(*kill_commands(things, attack))
        of_game = trial.state.things[GAME]
        return (
            0 if of_game["phase"] != OVER else _WIN_WORTH if self.seat in of_game["winners"] else -_WIN_WORTH
        )

    def _read_the_measures(self, things: FieldStore) -> None:
        """Turn each measured fact that has been found to pay into a scoring area, or else into a
        head count.
        """
        for field, measures in self.table.measures:
            if not (amount := amount_per_miniature(measures)):  # another version's weights may still name it
                continue
            wanted = self._game.book.facts.recordable[field.name].wanted
            for holder in self.areas:
                me = {"me": holder}
                if not (wanted(things, me) and (curve := self._estimates.of_counts(field.name, holder))):
                    continue
                measure = next((measure for measure in measures if measure.applies(things, me)), None)
                if measure is None or (side := measure.whose(things, me)) not in self.areas:
                    continue
                if area := area_of_measure(self.table, things, measure, holder):
                    each_turn = any(("player", field.name) in scoring.fields for scoring in self.scorings)
                    self.areas[side].append(
                        ValuedScoringArea(area, _gains(curve, self.turns_left), each_turn)
                    )
                else:
                    spec = measure.spec
                    each = curve[1] if spec.kinds else curve[-1] / (len(curve) - 1) / amount
                    self._head_counts[side].append((spec, each if spec.count == "standing" else -each))

    def _walking_destinations(
        self, things: FieldStore, finders: Sequence[LegalOrderFinder]
    ) -> list[ScoringArea]:
        walks = (finder for finder in finders if finder.rule.only_walks and not finder.spec.carrying)
        first = STANDING.of(things[self.seat])[0]
        return [
            area_of_order(things, order)
            for finder in walks
            for order in finder.possible_orders(things, first)
        ]

    def _read_the_rivals_orders(self, things: FieldStore, finders: Sequence[LegalOrderFinder]) -> None:
        """Note the rivals' objectives at markers and at miniatures.

        An area is left out, as anyone may go there.
        """
        objectives = [
            finder
            for finder in finders
            if finder.spec.action and (finder.spec.marker or finder.spec.enemy) and not finder.spec.attack
        ]
        for rival in self.rivals:
            for finder in objectives if (force := STANDING.of(things[rival])) else ():
                if goals := [order.goal for order in finder.possible_orders(things, force[0])]:
                    harm = self._objective_worth_for(finder, rival)
                    self._enemy_objectives.setdefault(rival, []).extend((goal, harm) for goal in goals)
                    self.threats += [EnemyObjectiveThreat(finder, rival, harm)] if finder.spec.enemy else []

    def _drift_paths(self, things: FieldStore) -> list[tuple[Point, float]]:
        """Return the circles that the player's own markers will drift through, unless a miniature is
        in the way.
        """
        circles = []
        for drift in self.table.spec.drifts:
            goal, half = self.table.areas.get(drift.to), drift.inches / 2
            for marker in map(things.__getitem__, markers_lettered(things, drift.marker)):
                if (
                    goal
                    and marker["owner"] == self.seat
                    and self.ground.distance(marker["at"], goal.middle) > half
                ):
                    circles.append((self.ground.walk_towards(marker["at"], goal.middle, half), half + 1.5))
        return circles

    def _may_attack(self, things: FieldStore, rival: Seat) -> bool:
        if not (attack := self.attack):
            return False
        attacker, enemies = STANDING.of(things[self.seat])[0], STANDING.of(things[rival])
        targets = [
            enemy for enemy in enemies if not attack.spec.kinds or things[enemy]["kind"] in attack.spec.kinds
        ]
        return any(
            attack.order_at(things, attacker, enemy) for enemy in targets[: None if attack.spec.kinds else 1]
        )


def _gains(curve: Sequence[float], turns_left: int) -> list[float]:
    """Return what each further miniature adds to an area, given the area's worth at each count of miniatures.

    A miniature also gets credit for a step up in VP that it only helps towards, and for one that it makes
    safe.
    """
    gains, spare = (
        [high - low for low, high in pairwise(curve)],
        _SPARE_SHARE if turns_left else _SPARE_SHARE / 2,
    )
    for count in range(len(gains) - 1, 0, -1):
        gains[count - 1] = max(gains[count - 1], gains[count] * _HELPING_SHARE, key=abs)
    for count in range(1, len(gains)):
        gains[count] = max(gains[count], gains[count - 1] * spare, key=abs)
    return [gain * _AREA_WEIGHT for gain in gains]
