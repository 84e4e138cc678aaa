"""Judges each decision of a game by how much better than expected things went after it."""

from typing import NamedTuple

import numpy as np

from gm_assist.bots.tactics.eyes import roughly
from gm_assist.bots.tactics.fitting import Columns, Rows, Vector, fit, widened
from gm_assist.bots.tactics.pupil import Moment

_LEAD_WORTH = 0.6
"""What a usual lead in VP is worth beside a win. Points tell sooner than wins whether a move was good."""
_KEEPS = 0.84
"""The share of the credit for a seat's decision that goes on to its decision before."""
_USUAL_SURPRISE = 0.4


class Play(NamedTuple):
    """One seat's game."""

    moments: list[Moment]
    result: float
    lead: float
    """At the end."""


class Critic:
    """What one run expects of each situation."""

    def __init__(self) -> None:
        self._situations = Columns()
        self._expected: Vector = np.zeros(0)

    def surprises(self, plays: list[Play]) -> Vector:
        """One for each decision, in order. It also learns from these games what to expect."""
        spread = float(np.sqrt(np.mean([lead**2 for _, _, lead in plays])))
        worth, rows = _LEAD_WORTH / spread if spread else 0, Rows()
        for moment in (one for play in plays for one in play.moments):
            turn = next((cue for cue in moment.situation if cue.startswith("game.turn")), "")
            standing = f"{turn} due lead={roughly(moment.lead)}"
            rows.add(self._situations.of(moment.role, "", [*moment.situation, standing]))
        matrix = rows.matrix(width := len(self._situations.names))
        leads = worth * np.array([one.lead for play in plays for one in play.moments])
        ends = np.array([result + worth * lead for moments, result, lead in plays for _ in moments])
        length = len(leads) / len(plays)
        if not len(self._expected):
            self._expected = fit(matrix, ends - leads, 20 * length)
        expected = leads + matrix @ widened(self._expected, width)
        self._expected = widened(self._expected, width) + fit(matrix, ends - expected, 40 * length)
        surprises, at = np.zeros(len(leads)), len(leads)
        for moments, _, _ in reversed(plays):
            later = ends[at - 1]
            for _ in moments:
                at -= 1
                surprises[at] = later - expected[at]
                later = expected[at] + _KEEPS * surprises[at]
        return surprises * _USUAL_SURPRISE / max(float(surprises.std()), 0.05)
