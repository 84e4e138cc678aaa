"""Learns a policy's weights by self-play.

Each round plays some games, and fits how much better than expected each choice turned out to the cues that
set it apart from the others on offer. That is a natural policy gradient. Each round plays a step ahead of the
weights, and a sure choice pays a little, which keeps play mixed where a game calls for bluffing. A weight
counts as far as its steps add up to more than luck. The result is the mean of the weights over the
later rounds.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random

import numpy as np

from gm_assist.bots.models import open_first
from gm_assist.bots.phase_moves import model_of
from gm_assist.bots.policies import play_out
from gm_assist.bots.table_scheduler import scheduler_for
from gm_assist.bots.tactics.credit import Critic, Play
from gm_assist.bots.tactics.fitting import Columns, Rows, Vector, beliefs, fit, widened
from gm_assist.bots.tactics.policy import Policy
from gm_assist.bots.tactics.pupil import Pupil
from gm_assist.bots.tactics.standing import lead_in, points_of, result_of
from gm_assist.bots.tactics.survey import Survey
from gm_assist.bots.tactics.worths import Weights
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import GmError, Invalid
from gm_assist.scenario.field_store import GAME

MOST_GAMES, MOST_STEPS = 5000, 800_000
"""In one run. A long game has many choices to learn from, so fewer such games are played.

A table that is played for VP gets a third of the steps, since the survey soon knows what orders are worth.
"""
ROUNDS = 60
_RATE = 3
_CAUTION, _SETTLING = 5, 0.15
"""What holds a weight back: a constant, and a share of all the evidence on it so far."""
_MIXING = 0.04
"""What keeping a game's choices unpredictable is worth beside a win."""
_LEAST_WEIGHT = 0.04


class _Learner:
    """The weights of one run."""

    def __init__(self, book: Rulebook) -> None:
        self.columns, self._critic, self.survey = Columns(), Critic(), Survey(book)
        self.weights: Vector = np.zeros(0)
        self.step: Vector = np.zeros(0)
        """The last change to them."""
        self._evidence: Vector = np.zeros(0)
        self._sum: Vector = np.zeros(0)
        self._squares: Vector = np.zeros(0)
        """Of all the steps so far."""

    def named(self, weights: Vector) -> Weights:
        """With what the survey has found."""
        found: dict[str, dict[str, dict[str, float]]] = {}
        for (role, heading, cue), mean in self.survey.means():
            found.setdefault(role, {}).setdefault(heading, {})[cue] = mean
        for at in np.flatnonzero(abs(weights) >= _LEAST_WEIGHT):
            role, heading, cue = self.columns.names[at]
            found.setdefault(role, {}).setdefault(heading, {})[cue] = round(float(weights[at]), 2)
        return found

    def learn(self, plays: list[Play]) -> None:
        if not (plays := [play for play in plays if play.moments]):
            return
        surprises = self._critic.surprises(plays)
        parts, forks, shares, targets = Rows(), Rows(), list[float](), []
        for moment, surprise in zip((one for play in plays for one in play.moments), surprises, strict=True):
            numbered: dict[tuple[str, int], int] = {}
            for descriptions, chances, taken, scales in moment.choices:
                whole, apart = sum(chances), dict[int, float]()
                for way, (description, share) in enumerate(zip(descriptions, chances, strict=True)):
                    if abs(by := ((way == taken) - share / whole) * (scales[way] if scales else 1)) < 0.003:
                        continue
                    for heading, cues in description:
                        if (part := numbered.get(key := (heading, id(cues)))) is None:
                            part = numbered[key] = parts.add(self.columns.of(moment.role, heading, cues))
                        apart[part] = apart.get(part, 0) + by
                forks.add([*apart])
                shares += apart.values()
                targets.append(surprise)
        if not targets:
            return
        cues_of_parts = parts.matrix(width := len(self.columns.names))
        rows = forks.matrix(cues_of_parts.shape[0], shares) @ cues_of_parts
        self.weights = widened(self.weights, width)
        self._evidence = widened(self._evidence, width) + (rows * rows).sum(axis=0)
        sureness = _MIXING * len(plays) / len(surprises) * (rows @ self.weights)
        settling = _SETTLING * self._evidence
        self.step = _RATE * fit(
            rows, np.array(targets) - sureness, _CAUTION * np.array(self.columns.doubts) + settling
        )
        self._sum = widened(self._sum, width) + self.step
        self._squares = widened(self._squares, width) + self.step**2
        belief = beliefs(self.columns, self._sum, self._squares)
        self.weights = belief * self._sum
        self.step *= belief


def learn(
    book: Rulebook,
    model: str,
    options: Mapping[str, str],
    seed: int,
    progress: Callable[[float], object] = float,
) -> Weights:
    """One run. The same seed gives the same weights. `progress` is told what share of the work is done."""
    seats, rng, learner = book.scenario.players, Random(seed), _Learner(book)
    firsts = []
    for players in range(seats.min, seats.max + 1):
        with suppress(Invalid):  # the options may rule a number out
            firsts.append(open_first(book, players, options, model))
    if not firsts:
        return {}
    odds = {name: one.percent / 100 for name, one in model_of(book).spec.odds.items()}
    total: Vector = np.zeros(0)
    most_steps = MOST_STEPS // 3 if model == "table" and book.schedule.is_scored else MOST_STEPS
    for number in range(ROUNDS):
        policy, plays, games, steps = (
            Policy(learner.named(learner.weights + learner.step), learns=True),
            [],
            0,
            0,
        )
        while games < MOST_GAMES // ROUNDS and steps < most_steps // ROUNDS:
            # Half of the games have a full table, which is the hardest to learn and what is usually asked.
            game = Playout(rng.choice(firsts) if games % 2 else firsts[-1], rng.getrandbits(96))
            pupils = {seat: Pupil(policy) for seat in game.state.things[GAME]["players"]}
            games += 1
            learner.survey.follow(game)
            try:
                steps += play_out(scheduler_for(game, odds, rng), pupils).steps
            except GmError:  # a simulation of the file will report it
                steps += MOST_STEPS // ROUNDS // 4
                continue
            points = points_of(game, REFEREE)
            plays += [
                Play(one.moments, result_of(game, seat), lead_in(points, game, seat))
                for seat, one in pupils.items()
            ]
        learner.learn(plays)
        if number >= ROUNDS // 2:
            total = widened(total, len(learner.weights)) + learner.weights
        progress((number + 1) / ROUNDS)
    return learner.named(total / (ROUNDS - ROUNDS // 2))
