"""Holds all that a tactician works out once in a phase: who is on the table, and what is at stake in VP."""

from collections.abc import Sequence

import numpy as np

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.bots.learned.scores import vp_shares
from gm_assist.bots.positional.action_worths import ActionValuer
from gm_assist.bots.positional.combat import fighter_of, mobility_of, strength_of
from gm_assist.bots.positional.head_counts import HeadCountValuer, head_counts
from gm_assist.bots.positional.score_probe import ScoreProbe
from gm_assist.bots.positional.scoring_areas import ScoringAreaArrays
from gm_assist.bots.positional.terrain_tables import terrain_tables
from gm_assist.bots.positional.tuning import EvaluatorTuning
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.store import STANDING, all_standing, radius_of
from gm_assist.scenario.field_store import FieldStore, Seat
from gm_assist.text import fold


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
        self._share_of = vp_shares(things, rivals, tuning.leader)
        self.shares = np.array([self._share_of.get(player, 0) for player in self.probe.players])
        """What each player's gain of one VP is worth to this player, in seating order."""
        self.actions = ActionValuer(situation, self.probe, self.shares, rivals, tuning)
        self._read_the_miniatures(things)
        self._read_the_counts(things)
        self._read_the_kills(things)

    def keep_up(self, game: Game) -> bool:
        """Update the stakes to the game's present state. Return False if a new miniature prevents that.

        The kills are valued again once a side is down to its last miniature, whose death may end the game.
        """
        self.probe.game, things = game, game.state.things
        if not {*self.miniatures}.issuperset(all_standing(things)):
            return False
        if self._sides_at_their_last(things) != self._at_their_last:
            self._read_the_kills(things)
        return True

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
        bonuses = {fold(keyword) for check in self.table.checks for keyword in check.spec.bonus_for}
        self.helps_in_checks = np.array(
            ["stats" in figure and not bonuses.isdisjoint(stats_of(figure).keywords) for figure in figures]
        )
        self.side_shares = np.array([self._share_of.get(figure["owner"], 0) for figure in figures])
        self.is_rival = self.side_shares < 0

    def _read_the_counts(self, things: FieldStore) -> None:
        self.counts = counts = head_counts(self.table, self.probe)
        figures = [things[miniature] for miniature in self.miniatures]
        self.amounts = np.array(
            [[count.amount_of(figure) for count in counts] for figure in figures], np.int16
        )
        """What each miniature (rows) adds to each head count, if it stands in the right place."""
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
        """The centres of the player's small scoring areas, around which extra places are tried."""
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
        self._at_their_last = self._sides_at_their_last(things)
        self.may_be_attacked, self.is_a_threat = np.zeros((2, len(self.miniatures)), bool)
        self.kill_worths = np.zeros(len(self.miniatures))
        """What each miniature's death is worth to the player, which is negative for their own."""
        attack, known = next((one for one in self.orders.finders if one.spec.attack), None), {}
        for row, victim in enumerate(self.miniatures):
            figure, is_rival = things[victim], self.is_rival[row]
            if (
                attack
                and not figure["down"]
                and (not attack.spec.kinds or figure["kind"] in attack.spec.kinds)
            ):
                if (key := (figure["owner"], figure["kind"], figure["cost"])) not in known:
                    killers = (
                        STANDING.of(things[side])[:1] for side in ([self.seat] if is_rival else self.rivals)
                    )
                    orders = [
                        *filter(None, (attack.order_at(things, one[0], victim) for one in killers if one))
                    ]
                    known[key] = (
                        bool(orders),
                        orders and self.actions.worth_of_a_kill(things, orders[0], victim),
                    )
                    for order in orders if figure["owner"] == self.seat else ():
                        self.is_a_threat |= self.owners == order.seat
                self.may_be_attacked[row], self.kill_worths[row] = (
                    known[key][0] and is_rival,
                    known[key][1] or 0,
                )
