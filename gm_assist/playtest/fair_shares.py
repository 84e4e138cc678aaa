"""Works out the fair share of wins for a group, such as the roles, and each member's gap from it."""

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
"""A member that wins less than this part of the others' mean share is left out of the fair share."""
_GAMES_TO_BE_HOPELESS = 20
"""In fewer games than this, a member is not taken to be hopeless."""


class PairedGap(NamedTuple):
    """How far a member's wins are above its group's mean, as measured within each game."""

    interval: IntervalEstimate
    standard_error: float


class WinShareGroup:
    """The seats, the roles or the like of one arm, which are judged against each other.

    Their fair share is the mean of their shares, without any that hardly ever win. That is measured too, so
    a gap from it can be less certain than a share is. For example, if one role faces a team of three, luck
    moves its share and the mean in opposite ways. `paired_gap` allows for that.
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
        """Each way in which a game's wins fell among the members, with the number of such games."""

    def paired_gap(self, member: str, risk: float) -> PairedGap | None:
        """Return a member's gap from the mean of those in the same game, or None if it has met no rival."""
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
