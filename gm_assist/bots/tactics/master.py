"""The tactician's top level, which tries its likeliest moves in games that it could be in."""

import time
from itertools import count
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev

from gm_assist.bots.legal_moves import BotChoice, Decision, NoMove, Prompt
from gm_assist.bots.orders import ORDER
from gm_assist.bots.policies import once_for_each_state, play_out, worlds_for
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.tactics.policy import Policy
from gm_assist.bots.tactics.standing import lead_in, points_of, result_of
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import Refusal
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, Seat

SEARCH_STEPS = 6000
"""What it may spend on one choice."""
_MOST_CHOICES = 4
_DRAWS = 12
_SURE = 2
"""It leaves its first thought only for a move that looks better by so many standard errors."""


class Master:
    """With `seconds` it also stops by the clock, and so does not repeat exactly."""

    def __init__(self, weights: Weights, seconds: float = inf) -> None:
        self._policy, self._curious, self._seconds = Policy(weights), Policy(weights, 0.4), seconds
        self._imagined = Policy(weights, rolls=True)

    def __call__(self, scheduler: Scheduler, prompt: Prompt) -> Decision:
        if prompt.deploys:
            return self._policy(scheduler, prompt)
        return once_for_each_state(self._search, scheduler, prompt)

    def _search(self, scheduler: Scheduler, prompt: Prompt) -> Decision:
        deadline, seat, rng = time.monotonic() + self._seconds, prompt.seat, scheduler.rng
        if len(choices := self._choices(scheduler, prompt)) < 2:
            return choices[0]
        worlds, unseen = list[Game](), worlds_for(scheduler.game, seat, rng)
        gains: list[list[float]] = [[] for _ in choices]
        steps, longest = 0, 0.0
        for number in count():
            if steps >= SEARCH_STEPS or (began := time.monotonic()) + longest > deadline:
                break
            worlds += filter(None, [next(unseen, None)])
            if not worlds:
                break
            world, luck = worlds[number % len(worlds)], rng.getrandbits(64)
            outcomes = [self._outcome(scheduler, world, luck, seat, choice) for choice in choices]
            idle, more = (
                self._outcome(scheduler, world, luck, seat, NoMove.PASSED)
                if any(one.odds for one in prompt.searches)
                else (0, 0)
            )
            worths = [
                idle + _chance(scheduler, one) * (worth - idle)
                for one, (worth, _) in zip(choices, outcomes, strict=True)
            ]
            for own, worth in zip(gains, worths, strict=True):
                own.append(worth - worths[0])
            steps, longest = (
                steps + more + sum(own for _, own in outcomes),
                max(longest, time.monotonic() - began),
            )
        surely = [fmean(own) - _SURE * stdev(own) / sqrt(len(own)) if len(own) > 2 else 0 for own in gains]
        return choices[surely.index(max(surely))]

    def _choices(self, scheduler: Scheduler, prompt: Prompt) -> list[Decision]:
        """Its first thought, and then others that a more careless policy comes up with."""
        found = {_gist(first := self._policy(scheduler, prompt)): first}
        scheduler.known.clear()
        for _ in range(0 if first is NoMove.NOTHING_LEGAL else _DRAWS):
            found.setdefault(_gist(other := self._curious(scheduler, prompt)), other)
            if len(found) == _MOST_CHOICES:
                break
        scheduler.known.clear()
        return [*found.values()]

    def _outcome(
        self, scheduler: Scheduler, world: Game, luck: int, seat: Seat, choice: Decision
    ) -> tuple[float, int]:
        """With the steps that it took. A game of points is played to the turn's end, and any other out."""
        game = Playout(world, luck)
        imagined, of_game = scheduler.copy_for(game, Random(luck)), game.state.things[GAME]
        until = max(of_game["turn"], 1) + 1 if game.book.schedule.is_scored else None
        try:
            if isinstance(choice, BotChoice):
                imagined.carry_out(choice, None if choice.search.move.otherwise else True)
            steps = 1 + play_out(imagined, dict.fromkeys(of_game["players"], self._imagined), until).steps
        except Refusal:
            return 0, SEARCH_STEPS // 10
        lead = lead_in(points_of(game, REFEREE), game, seat)
        result = result_of(game, seat) if of_game["phase"] == OVER else 1 / len(of_game["players"])
        return result + lead / (abs(lead) + 8), steps


def _chance(scheduler: Scheduler, choice: Decision) -> float:
    if isinstance(choice, BotChoice) and choice.search.odds and not choice.search.move.otherwise:
        return scheduler.odds[choice.search.odds]
    return 1


def _gist(choice: Decision) -> object:
    if isinstance(choice, NoMove):
        return choice
    order = choice.args.get(ORDER)
    return (order.gist, order.goal, repr(order.names)) if order else (choice.search, repr(choice.args))
