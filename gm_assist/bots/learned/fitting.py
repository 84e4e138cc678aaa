"""Fits the tactician's weights to games of self-play, by ridge regression on SciPy's sparse matrices."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from gm_assist.bots.learned.descriptions import Description
from gm_assist.bots.learned.features import Cues, bucket, family_of
from gm_assist.bots.learned.vp_estimates import Weights

Vector: TypeAlias = NDArray[np.float64]

_LEARNING_RATE = 3
_RIDGE, _RIDGE_PER_EVIDENCE = 5, 0.15
"""The penalty that holds a weight's step back: a constant, and a share of all the evidence on it so far."""
_RIDGE_FOR_NUMBERS = 5
"""The factor on the penalty for a cue that holds a number.

There are many such cues, and most mean nothing.
"""
_MIXING_BONUS = 0.04
"""What keeping a whole game's choices unpredictable is worth, where a win is worth 1."""
_SMALLEST_WEIGHT = 0.04
"""Weights smaller than this are left out of the result."""
_BIAS_CUES = ("always", "is a rival", "arrives", "falls short")
"""The cues that nearly every move of a kind has, whose weights stand for that kind's worth in general."""
_WORTH_OF_A_LEAD = 0.6
"""What a typical lead in VP is worth, where a win is worth 1. VP tell sooner than wins if a move was good."""
_CREDIT_DECAY = 0.84
"""The share of a decision's advantage that is passed back to the player's decision before it: TD's lambda."""
_ADVANTAGE_SPREAD = 0.4
"""The standard deviation to which the advantages of each round are scaled."""


class SelfPlayPolicySample(NamedTuple):
    """One random draw among options that a tactician made in self-play, as it is learned from."""

    descriptions: Sequence[Description]
    shares: Sequence[float]
    drawn: int
    scales: Sequence[float] | None = None
    """A factor on each option's part in the gradient, for options that were attempts with different odds."""


class SelfPlayDecision(NamedTuple):
    """One decision that a player made in self-play: their situation, and the draws that made up
    the decision.
    """

    role: str
    situation: Cues
    lead: float
    """The player's lead in projected VP, with every secret known. It judges the decision only afterwards."""
    draws: list[SelfPlayPolicySample]


class SeatTrajectory(NamedTuple):
    """One player's part in one game of self-play: all of their decisions, and how the game ended for them."""

    decisions: list[SelfPlayDecision]
    result: float
    final_lead: float


class WeightFitter:
    """Holds the weights of one run of learning, and improves them after each round of self-play."""

    def __init__(self, start: Iterable[tuple[tuple[str, str, str], float]] = ()) -> None:
        """Start from the weights in `start`, given as ((role, heading, cue), weight). The rest are 0."""
        self._columns, self._critic = _RegressionColumnIndex(), _AdvantageEstimator()
        known = {self._columns.of(role, heading, [cue])[-1]: weight for (role, heading, cue), weight in start}
        self._start: Vector = np.zeros(len(self._columns.names))
        self._start[[*known]] = [*known.values()]
        self.weights: Vector = self._start
        self.step: Vector = np.zeros(len(self._start))
        """The change that the last round made to the weights."""
        self._evidence: Vector = np.zeros(0)
        self._sum_of_steps: Vector = np.zeros(0)
        self._sum_of_squares: Vector = np.zeros(0)

    def named(self, weights: Vector, surveyed: Iterable[tuple[tuple[str, str, str], float]]) -> Weights:
        """Return a vector of weights by role, heading and cue, together with the survey's mean VP."""
        named: dict[str, dict[str, dict[str, float]]] = {}
        for (role, heading, cue), mean in surveyed:
            named.setdefault(role, {}).setdefault(heading, {})[cue] = mean
        for column in np.flatnonzero(abs(weights) >= _SMALLEST_WEIGHT):
            role, heading, cue = self._columns.names[column]
            named.setdefault(role, {}).setdefault(heading, {})[cue] = round(float(weights[column]), 2)
        return named

    def update(self, trajectories: list[SeatTrajectory]) -> None:
        """Take one step of natural policy gradient: regress each draw's advantage on
        its log-probability's slope.
        """
        if not trajectories:
            return
        advantages = self._critic.advantages(trajectories)
        decisions = (decision for trajectory in trajectories for decision in trajectory.decisions)
        # Options share most of their lists of cues, so each list becomes one row of `parts`.
        parts, draws, slopes, targets = _SparseMatrixBuilder(), _SparseMatrixBuilder(), list[float](), []
        for decision, advantage in zip(decisions, advantages, strict=True):
            numbered: dict[tuple[str, int], int] = {}
            for descriptions, shares, drawn, scales in decision.draws:
                total, slope_by_part = sum(shares), dict[int, float]()
                for option, (description, share) in enumerate(zip(descriptions, shares, strict=True)):
                    slope = ((option == drawn) - share / total) * (scales[option] if scales else 1)
                    if abs(slope) < 0.003:
                        continue
                    for heading, cues in description:
                        if (part := numbered.get(key := (heading, id(cues)))) is None:
                            part = numbered[key] = parts.add(self._columns.of(decision.role, heading, cues))
                        slope_by_part[part] = slope_by_part.get(part, 0) + slope
                draws.add([*slope_by_part])
                slopes += slope_by_part.values()
                targets.append(advantage)
        cues_of_parts = parts.matrix(width := len(self._columns.names))
        rows = draws.matrix(cues_of_parts.shape[0], slopes) @ cues_of_parts
        self.weights = padded(self.weights, width)
        self._evidence = padded(self._evidence, width) + (rows * rows).sum(axis=0)
        sureness = _MIXING_BONUS * len(trajectories) / len(advantages) * (rows @ self.weights)
        penalty = _RIDGE * np.array(self._columns.ridge_factors) + _RIDGE_PER_EVIDENCE * self._evidence
        self.step = _LEARNING_RATE * _ridge_regression(rows, np.array(targets) - sureness, penalty)
        self._sum_of_steps = padded(self._sum_of_steps, width) + self.step
        self._sum_of_squares = padded(self._sum_of_squares, width) + self.step**2
        credible = self._credible_shares()
        self.weights = padded(self._start, width) + credible * self._sum_of_steps
        self.step *= credible

    def _credible_shares(self) -> Vector:
        """Return how much of each weight's sum of steps, from 0 to 1, is more than a random walk would come
        to.

        This is James and Stein's shrinkage, by family of cue. A field that does nothing under any heading
        needs more evidence. A bias is believed whole, since the right mixture of moves may be near where it
        began.
        """
        columns, sums, squares = self._columns, self._sum_of_steps, self._sum_of_squares
        families, fields = np.array(columns.families, dtype=int), np.array(columns.fields, dtype=int)
        is_idle = (np.bincount(fields, sums**2) < 2 * np.bincount(fields, squares))[fields]
        luck = (np.bincount(families, squares) / (np.bincount(families, sums**2) + 1e-12))[families]
        return np.where(columns.is_bias, 1, np.maximum(1 - np.where(is_idle, 2, 0.5) * luck, 0))


class _AdvantageEstimator:
    """The critic of self-play: predicts a game's outcome from each situation, and so judges each decision."""

    def __init__(self) -> None:
        self._columns = _RegressionColumnIndex()
        self._values: Vector = np.zeros(0)

    def advantages(self, trajectories: list[SeatTrajectory]) -> Vector:
        """Return how much better than expected things went after each decision, and learn what to expect."""
        spread = float(np.sqrt(np.mean([trajectory.final_lead**2 for trajectory in trajectories])))
        per_vp, rows = _WORTH_OF_A_LEAD / spread if spread else 0, _SparseMatrixBuilder()
        decisions = [decision for trajectory in trajectories for decision in trajectory.decisions]
        for decision in decisions:
            turn = next((cue for cue in decision.situation if cue.startswith("game.turn")), "")
            standing = f"{turn} due lead={bucket(decision.lead)}"
            rows.add(self._columns.of(decision.role, "", [*decision.situation, standing]))
        matrix = rows.matrix(width := len(self._columns.names))
        leads = per_vp * np.array([decision.lead for decision in decisions])
        outcomes = np.array([result + per_vp * lead for made, result, lead in trajectories for _ in made])
        length = len(decisions) / len(trajectories)
        if not len(self._values):
            self._values = _ridge_regression(matrix, outcomes - leads, 20 * length)
        expected = leads + matrix @ padded(self._values, width)
        self._values = padded(self._values, width) + _ridge_regression(
            matrix, outcomes - expected, 40 * length
        )
        advantages, index = np.zeros(len(decisions)), len(decisions)
        for trajectory in reversed(trajectories):
            later = outcomes[index - 1]
            for _ in trajectory.decisions:
                index -= 1
                advantages[index] = later - expected[index]
                later = expected[index] + _CREDIT_DECAY * advantages[index]
        return advantages * _ADVANTAGE_SPREAD / max(float(advantages.std()), 0.05)


class _RegressionColumnIndex:
    """Gives each combination of role, heading and cue a column of the regression, as it first comes up."""

    def __init__(self) -> None:
        self.names: list[tuple[str, str, str]] = []
        self.ridge_factors: list[float] = []
        self.is_bias: list[bool] = []
        self.families: list[int] = []
        """For each column, the number of its family: the cues under one heading that are values
        of one field.
        """
        self.fields: list[int] = []
        """For each column, the number of the field that its cue reads, which is the same under
        every heading.
        """
        self._field_numbers: dict[str, int] = {}
        self._family_numbers: dict[tuple[str, str, str], int] = {}
        self._by_cue: dict[tuple[str, str], dict[str, int]] = {}

    def of(self, role: str, heading: str, cues: Cues) -> list[int]:
        """Return the columns for some cues under a heading: those of every role, and then the role's own."""
        columns: list[int] = []
        for whose in ("", role) if role else ("",):
            by_cue = self._by_cue.setdefault((whose, heading), {})
            try:
                columns += [*map(by_cue.__getitem__, cues)]
            except KeyError:
                for cue in (cue for cue in cues if cue not in by_cue):
                    by_cue[cue] = len(self.names)
                    self.names.append((whose, heading, cue))
                    self.ridge_factors.append(_RIDGE_FOR_NUMBERS if cue[-1].isdigit() else 1)
                    family = whose, heading, family_of(cue)
                    self.families.append(self._family_numbers.setdefault(family, len(self._family_numbers)))
                    self.fields.append(self._field_numbers.setdefault(family[2], len(self._field_numbers)))
                    self.is_bias.append(cue in _BIAS_CUES)
                columns += map(by_cue.__getitem__, cues)
        return columns


class _SparseMatrixBuilder:
    """A builder for a sparse matrix, to which rows are added one at a time."""

    def __init__(self) -> None:
        self._columns: list[int] = []
        self._ends = [0]

    def add(self, columns: list[int]) -> int:
        """Add a row that has entries in the given columns, and return the row's index."""
        self._columns += columns
        self._ends.append(len(self._columns))
        return len(self._ends) - 2

    def matrix(self, width: int, values: list[float] | None = None) -> Any:
        """Return the matrix, whose entries are the values in the order that they were added, or
        else all 1.
        """
        data = np.ones(len(self._columns)) if values is None else np.array(values)
        return csr_array(
            (data, np.array(self._columns, dtype=np.int32), self._ends), shape=(len(self._ends) - 1, width)
        )


def _ridge_regression(rows: Any, targets: Vector, penalty: float | Vector) -> Vector:
    """Solve least squares by conjugate gradients, with a penalty that keeps a rare cue's weight small."""
    transposed, width = rows.T, rows.shape[1]
    square = LinearOperator(
        (width, width), matvec=lambda x: transposed @ (rows @ x) + penalty * x, dtype=float
    )
    diagonal = (rows * rows).sum(axis=0) + penalty
    scaled = LinearOperator((width, width), matvec=lambda x: x / diagonal, dtype=float)
    return np.asarray(cg(square, transposed @ targets, maxiter=20, M=scaled)[0])


def padded(vector: Vector, length: int) -> Vector:
    """Return a vector with zeros added at its end, up to the given length."""
    return np.pad(vector, (0, length - len(vector)))
