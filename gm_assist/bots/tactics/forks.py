"""A choice among ways, and how learned weights share the chance between them."""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate, repeat
from math import exp
from typing import Any

from gm_assist.bots.legal_moves import MoveSearch
from gm_assist.bots.tactics.moves import Description, heading_of, worth_of_kind
from gm_assist.bots.tactics.sight import Sight
from gm_assist.bots.tactics.worths import Weights

_ZEROS = repeat(0.0)
_LEAST = 1e-13
"""No way's share is 0, which stands for one that is not legal."""


class Fork:
    """One choice among several ways, each with its description and its share of the chance."""

    __slots__ = ("descriptions", "shares", "ways")

    def __init__(
        self, ways: Sequence[Any], descriptions: Sequence[Description] = (), scores: Sequence[float] = ()
    ) -> None:
        """With no scores, each is as likely as another."""
        self.ways, self.descriptions, top = ways, descriptions, max(scores) if scores else 0
        self.shares = [exp(score - top) + _LEAST for score in scores] if scores else [1.0] * len(ways)

    def draw(self, random: Callable[[], float]) -> int:
        sums = [*accumulate(self.shares)]
        return bisect(sums, random() * sums[-1], 0, len(sums) - 1)


class Taste:
    """One role's weights, which are its own added to every role's."""

    def __init__(self, weights: Weights, role: str, sharpness: float) -> None:
        self._tables: dict[str, dict[str, float]] = {}
        for whose in dict.fromkeys(("", role)):
            for heading, own in weights.get(whose, {}).items():
                table = self._tables.setdefault(heading, {})
                for cue, weight in own.items():
                    table[cue] = table.get(cue, 0) + weight * sharpness
        self._columns: dict[tuple[MoveSearch | None, ...], dict[str, tuple[float, ...]]] = {}

    def fork(
        self, ways: Sequence[Any], descriptions: Sequence[Description], priors: Sequence[float] = ()
    ) -> Fork:
        tables, scores = self._tables, [*priors] or [0.0] * len(ways)
        sums: dict[tuple[str, int], float] = {}
        for at, description in enumerate(descriptions):
            for heading, cues in description:
                if table := tables.get(heading):
                    if (part := sums.get(key := (heading, id(cues)))) is None:
                        part = sums[key] = sum(map(table.get, cues, _ZEROS))
                    scores[at] += part
        return Fork(ways, descriptions, scores)

    def fork_of_kinds(self, kinds: tuple[MoveSearch | None, ...], sight: Sight) -> Fork:
        """As `fork`, for kinds of move in one situation. It looks each cue up once, and describes nothing."""
        if (columns := self._columns.get(kinds)) is None:
            tables = [self._tables.get(heading_of(one), {}) if one else {} for one in kinds]
            cues = {cue for table in tables for cue in table}
            columns = self._columns[kinds] = {
                cue: tuple([table.get(cue, 0) for table in tables]) for cue in cues
            }
            columns["always"] = tuple(
                [
                    table.get("always", 0) + worth_of_kind(sight.eyes, one)
                    for one, table in zip(kinds, tables, strict=True)
                ]
            )
        return Fork(
            kinds, (), [*map(sum, zip(*filter(None, map(columns.get, sight.situation)), strict=True))]
        )

    def by_cue(self, description: Description) -> dict[str, float]:
        """What each cue adds to a move's score."""
        found: dict[str, float] = {}
        for heading, cues in description:
            for cue in cues:
                found[cue] = found.get(cue, 0) + self._tables.get(heading, {}).get(cue, 0)
        return found
