"""A bot in a game of self-play, which keeps its choices to be learned from."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from gm_assist.bots.legal_moves import BotChoice, Decision, MoveSearch, NoMove, Prompt
from gm_assist.bots.orders import OrderSearch
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.eyes import Cues
from gm_assist.bots.tactics.forks import Fork
from gm_assist.bots.tactics.moves import Description
from gm_assist.bots.tactics.policy import Policy, sight_of
from gm_assist.bots.tactics.sight import Sight
from gm_assist.bots.tactics.standing import lead_in, measured, points_of
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.scenario.field_store import Seat


class _Choice(NamedTuple):
    """A fork as it is learned from."""

    descriptions: Sequence[Description]
    shares: Sequence[float]
    taken: int
    scales: Sequence[float] | None = None


class Moment(NamedTuple):
    """One seat's decision."""

    role: str
    situation: Cues
    lead: float
    """With every secret known. It judges the choice afterwards, and has no part in making it."""
    choices: list[_Choice]


class Pupil:
    """Plays as a policy does, and keeps what it chose."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.moments: list[Moment] = []

    def __call__(self, scheduler: Scheduler, prompt: Prompt) -> Decision:
        taken: list[tuple[Fork, int]] = []
        choice = self._policy.decide(scheduler, prompt, taken)
        if choice is NoMove.NOTHING_LEGAL or prompt.deploys:
            return choice
        if prompt.may_pass and (odds := [scheduler.odds[one.odds] for one in prompt.searches if one.odds]):
            return self._attempt(scheduler, prompt.seat, choice, taken, max(fmean(odds), 0.01))
        if not (isinstance(prompt.searches[0], OrderSearch) and scheduler.game.book.schedule.is_scored):
            self._policy.rule_out(scheduler, prompt.seat, taken[0][0])
        self._keep(
            scheduler, prompt.seat, [_Choice(fork.descriptions, fork.shares, way) for fork, way in taken]
        )
        return choice

    def _attempt(
        self, scheduler: Scheduler, seat: Seat, choice: Decision, taken: list[tuple[Fork, int]], usual: float
    ) -> Decision:
        """Most attempts fail, which is the same as a pass. So it is kept as one, and only sometimes.

        What is fitted is then the worth of a success, and the scales turn that into the worth of an attempt.
        """

        def chance(search: MoveSearch | None) -> float:
            return scheduler.odds[search.odds] if search and search.odds and not search.move.otherwise else 1

        (kinds, way), *arguments = taken
        succeeds = isinstance(choice, BotChoice) and scheduler.rng.random() < chance(choice.search)
        if succeeds or scheduler.rng.random() < usual:
            self._policy.rule_out(scheduler, seat, kinds)
            chances = [*map(chance, kinds.ways[:-1])]
            shares = [share * own for share, own in zip(kinds.shares, chances, strict=False)]
            shares.append(usual * (sum(kinds.shares) - sum(shares)))
            scales = [*(usual / max(own, 0.01) for own in chances), 1]
            choices = [_Choice(kinds.descriptions, shares, way if succeeds else len(chances), scales)]
            choices += [_Choice(fork.descriptions, fork.shares, at) for fork, at in arguments if succeeds]
            self._keep(scheduler, seat, choices)
        if isinstance(choice, BotChoice) and succeeds:
            scheduler.carry_out(choice, None if choice.search.move.otherwise else True)
        return NoMove.PASSED

    def _keep(self, scheduler: Scheduler, seat: Seat, choices: list[_Choice]) -> None:
        if choices := [one for one in choices if one.shares[one.taken] < sum(one.shares)]:
            sight, game, known = sight_of(scheduler, seat), scheduler.game, scheduler.known
            if "points" not in known:
                known["points"] = (things := measured(game)), points_of(game, REFEREE, things)
            things, points = known["points"]
            if things is not sight.things:
                sight = Sight(sight.eyes, things, seat, None)
            lead = lead_in(points, game, seat)
            self.moments.append(Moment(sight.role, sight.situation, lead, choices))
