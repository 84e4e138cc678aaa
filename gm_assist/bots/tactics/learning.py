"""Learns a policy's weights by self-play.

Each round plays some games, and fits how much better than expected each choice turned out to the cues that
set it apart from the others on offer. That is a natural policy gradient. Each round plays a step ahead of the
weights, and a sure choice pays a little, which keeps play mixed where a game calls for bluffing. The result
is the mean of the weights over the later rounds.
"""

from collections.abc import Callable, Mapping
from random import Random

import numpy as np

from gm_assist.bots.models import open_first
from gm_assist.bots.phase_moves import model_of
from gm_assist.bots.policies import play_out
from gm_assist.bots.table_scheduler import scheduler_for
from gm_assist.bots.tactics.fitting import Columns, Rows, Vector, fit, widened
from gm_assist.bots.tactics.policy import Policy, Weights
from gm_assist.bots.tactics.pupil import Moment, Pupil
from gm_assist.bots.tactics.sight import roughly
from gm_assist.bots.tactics.standing import lead_in, points_of, result_of
from gm_assist.engine.model.viewers import REFEREE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.playout import Playout
from gm_assist.errors import GmError
from gm_assist.scenario.field_store import GAME

MOST_GAMES, MOST_STEPS = 5000, 800_000
"""In one run. A long game has many choices to learn from, so fewer such games are played."""
ROUNDS = 60
_RATE = 3
_CAUTION, _SETTLING = 5, 0.15
"""What holds a weight back: a constant, and a share of all the evidence on it so far."""
_MIXING = 0.04
"""What keeping a game's choices unpredictable is worth beside a win."""
_LEAD_WORTH = 0.6
"""What a usual lead in VP is worth beside a win. Points tell sooner than wins whether a move was good."""
_HALF_LIFE = 4
"""After so many more of a seat's choices, one of them gets half of the credit for what happens. It is longer
where all is decided at the end."""
_USUAL_SURPRISE = 0.4
_LEAST_WEIGHT = 0.02


class _Learner:
    """The weights of one run, and what it expects of each situation."""

    def __init__(self, book: Rulebook) -> None:
        self._scores_each_turn = any(phase.scoring for phase in book.schedule.stages["turn"])
        self.columns, self._situations = Columns(), Columns()
        self.weights: Vector = np.zeros(0)
        self.step: Vector = np.zeros(0)
        """The last change to them."""
        self._evidence: Vector = np.zeros(0)
        self._expected: Vector = np.zeros(0)

    def named(self, weights: Vector) -> Weights:
        found: dict[str, dict[str, dict[str, float]]] = {}
        for at in np.flatnonzero(abs(weights) >= _LEAST_WEIGHT):
            role, heading, cue = self.columns.names[at]
            found.setdefault(role, {}).setdefault(heading, {})[cue] = round(float(weights[at]), 2)
        return found

    def learn(self, plays: list[tuple[list[Moment], float, float]]) -> None:
        """Each play is one seat's game: its decisions, its result, and its lead at the end."""
        if not (plays := [play for play in plays if play[0]]):
            return
        surprises = self._surprises(plays)
        parts, forks, shares, targets = Rows(), Rows(), list[float](), []
        for moment, surprise in zip((one for play in plays for one in play[0]), surprises, strict=True):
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
        cues_of_parts = parts.matrix(width := len(self.columns.names))
        rows = forks.matrix(cues_of_parts.shape[0], shares) @ cues_of_parts
        self.weights = widened(self.weights, width)
        self._evidence = widened(self._evidence, width) + (rows * rows).sum(axis=0)
        sureness = _MIXING * len(plays) / len(surprises) * (rows @ self.weights)
        self.step = _RATE * fit(
            rows,
            np.array(targets) - sureness,
            _CAUTION * np.array(self.columns.doubts) + _SETTLING * self._evidence,
        )
        self.weights += self.step

    def _surprises(self, plays: list[tuple[list[Moment], float, float]]) -> Vector:
        """How much better than expected things went after each decision."""
        spread = float(np.sqrt(np.mean([lead**2 for _, _, lead in plays])))
        worth, rows = _LEAD_WORTH / spread if spread else 0, Rows()
        for moment in (one for play in plays for one in play[0]):
            turn = next((cue for cue in moment.situation if cue.startswith("game.turn")), "")
            standing = f"{turn} due lead={roughly(moment.lead)}"
            rows.add(self._situations.of(moment.role, "", [*moment.situation, standing]))
        matrix = rows.matrix(width := len(self._situations.names))
        leads = worth * np.array([one.lead for play in plays for one in play[0]])
        ends = np.array([result + worth * lead for moments, result, lead in plays for _ in moments])
        length = len(leads) / len(plays)
        if not len(self._expected):
            self._expected = fit(matrix, ends - leads, 20 * length)
        expected = leads + matrix @ widened(self._expected, width)
        self._expected = widened(self._expected, width) + fit(matrix, ends - expected, 40 * length)
        keeps = 0.5 ** (1 / (_HALF_LIFE if self._scores_each_turn else max(_HALF_LIFE, length / 2)))
        surprises, at = np.zeros(len(leads)), len(leads)
        for moments, _, _ in reversed(plays):
            later = ends[at - 1]
            for _ in moments:
                at -= 1
                surprises[at] = later - expected[at]
                later = expected[at] + keeps * surprises[at]
        return surprises * _USUAL_SURPRISE / max(float(surprises.std()), 0.05)


def learn(
    book: Rulebook,
    model: str,
    options: Mapping[str, str],
    seed: int,
    progress: Callable[[float], object] = float,
) -> Weights:
    """One run. The same seed gives the same weights. `progress` is told what share of the work is done."""
    seats, rng, learner = book.scenario.players, Random(seed), _Learner(book)
    firsts = [open_first(book, players, options, model) for players in range(seats.min, seats.max + 1)]
    odds = {name: one.percent / 100 for name, one in model_of(book).spec.odds.items()}
    total: Vector = np.zeros(0)
    for number in range(ROUNDS):
        policy, plays, games, steps = Policy(learner.named(learner.weights + learner.step)), [], 0, 0
        while games < MOST_GAMES // ROUNDS and steps < MOST_STEPS // ROUNDS:
            # Half of the games have a full table, which is the hardest to learn and what is usually asked.
            game = Playout(rng.choice(firsts) if games % 2 else firsts[-1], rng.getrandbits(96))
            pupils = {seat: Pupil(policy) for seat in game.state.things[GAME]["players"]}
            games += 1
            try:
                steps += play_out(scheduler_for(game, odds, rng), pupils).steps
            except GmError:  # a simulation of the file will report it
                steps += MOST_STEPS // ROUNDS // 4
                continue
            points = points_of(game, REFEREE)
            plays += [
                (one.moments, result_of(game, seat), lead_in(points, game, seat))
                for seat, one in pupils.items()
            ]
        learner.learn(plays)
        if number >= ROUNDS // 2:
            total = widened(total, len(learner.weights)) + learner.weights
        progress((number + 1) / ROUNDS)
    return learner.named(total / (ROUNDS - ROUNDS // 2))
