"""Works out the fair share of wins for a group, such as the roles, and each member's gap from it.

A *member* is one seat, role or the like within the group. A member is *hopeless* if it wins so seldom that it
is left out when the fair share is calculated.
"""

import json
from collections import Counter
from collections.abc import Mapping
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from gm_assist.playtest.confidence_sequences import interval_from_counts
from gm_assist.playtest.evidence import MeasureBreakdown, mean_of
from gm_assist.playtest.intervals import IntervalEstimate
from gm_assist.playtest.samples import results_kind
from gm_assist.playtest.tally import PlaytestTally

_HOPELESS = 0.25
"""A member is hopeless if its share of wins is below this fraction of the other members' mean share."""
_GAMES_TO_BE_HOPELESS = 20
"""The fewest games that a member must have played before it can be counted as hopeless."""


class PairedGap(NamedTuple):
    """How far a member's wins are above its group's mean, as measured within each game."""

    interval: IntervalEstimate
    standard_error: float


class WinShareGroup:
    """A group of rivals in one arm, such as its seats or its roles, whose shares of wins are compared.

    The fair share is the mean of the members' shares, leaving out hopeless members. Since the fair share is
    itself an estimate, a member's gap from it can be less certain than the member's own share. For example,
    if one role faces a team of three, luck moves that role's share and the mean in opposite directions.
    `paired_gap` allows for this.
    """

    def __init__(self, tally: PlaytestTally, kind: str, members: Mapping[str, MeasureBreakdown]) -> None:
        shares = {name: member.whole.value for name, member in members.items()}
        hopeless = [
            name
            for name in members
            if members[name].whole.games >= _GAMES_TO_BE_HOPELESS
            and shares[name] < _HOPELESS * fmean(share for other, share in shares.items() if other != name)
        ]
        self.hopeless = hopeless if len(members) - len(hopeless) > 1 else []
        """The members that are left out of the fair share."""
        self.fair = mean_of([member for name, member in members.items() if name not in self.hopeless])
        self._results: list[tuple[dict[str, float], int]] = [
            (json.loads(result), tally.total((results_kind(kind), result)).games)
            for result in tally.subjects(results_kind(kind))
        ]
        """Each distinct game result, as each member's share of a win, with how many games had it."""

    def paired_gap(self, member: str, risk: float) -> PairedGap | None:
        """Estimate a member's mean lead in wins over the average of the members in the same game.

        Return None if the member has never been in a game with a rival that is not hopeless.
        """
        gaps = Counter[float]()
        for wins, games in self._results:
            counted = [won for name, won in wins.items() if name == member or name not in self.hopeless]
            if member in wins and len(counted) > 1:
                gaps[wins[member] - fmean(counted)] += games
        if not gaps:
            return None
        most = 1 - 1 / max(len(wins) for wins, _ in self._results)
        interval = interval_from_counts(gaps, -most, most, risk)
        squares = sum(games * (gap - interval.value) ** 2 for gap, games in gaps.items())
        return PairedGap(interval, sqrt(squares) / gaps.total())
