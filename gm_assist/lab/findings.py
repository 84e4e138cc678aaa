"""Judges each seat, role, card and so on, with the risk of a false finding shared out among them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from gm_assist.lab.evidence import (
    FAIR,
    HIGH,
    LOW,
    NOTHING,
    UNSURE,
    Figure,
    figure_of,
    mean_of,
    standard_error,
    verdict_on,
)
from gm_assist.lab.sums import Key, Moments, together
from gm_assist.lab.trial import Trial


class Kind(NamedTuple):
    """A kind of finding."""

    risk: float
    """Its part of the 5% chance that a study has any false finding."""
    margin: float
    """How near to fair it must be shown to be, to be called so."""
    rank: int
    """The lower comes first in a report."""


KINDS = {
    "seat": Kind(0.01, 0.04, 0),
    "role": Kind(0.01, 0.04, 0),
    "initiative": Kind(0.008, 0.04, 0),
    "split": Kind(0.004, 0.04, 0),
    "tempo": Kind(0.002, 0.04, 0),
    "pair": Kind(0.006, 0.08, 1),
    "card": Kind(0.005, 0.02, 2),
    "action": Kind(0.004, 0.04, 3),
    "skill": Kind(0.001, 0.04, 4),
}
SHARES = ("seat", "role", "initiative", "split")
"""Each is a share of wins, and fair is the mean of its group. For the other kinds, fair is 0."""
_POOLED = ("tempo", "card", "action", "skill")
"""These are judged over every number of players together."""


class Finding(NamedTuple):
    """One measure with its verdict."""

    kind: str
    subject: str
    arm: int | None
    """None for all together."""
    figure: Figure
    fair: float
    verdict: str

    @property
    def key(self) -> Key:
        return self.kind, self.subject

    @property
    def gap(self) -> float:
        return self.figure.value - self.fair

    @property
    def least_gap(self) -> float:
        """How far from fair it is shown to be."""
        return max(self.figure.low - self.fair, self.fair - self.figure.high, 0)

    @property
    def most_gap(self) -> float:
        return max(self.figure.high - self.fair, self.fair - self.figure.low)

    @property
    def depends_on(self) -> list[str]:
        return [
            name
            for name, does in (("learning", self.figure.runs_differ), ("odds", self.figure.levels_differ))
            if does
        ]


def _groups(trial: Trial, kind: str) -> Iterator[tuple[int | None, dict[str, list[Moments]]]]:
    each = [{subject: sums.cells[kind, subject] for subject in sums.subjects(kind)} for sums in trial.sums]
    if kind not in _POOLED:
        yield from ((arm, group) for arm, group in enumerate(each) if len(group) > (kind in SHARES))
    elif subjects := {subject for group in each for subject in group}:
        found = {
            name: zip(*(group[name] for group in each if name in group), strict=True) for name in subjects
        }
        yield None, {name: [*map(together, cells)] for name, cells in found.items()}


def findings_of(trial: Trial, kinds: Sequence[str] = tuple(KINDS)) -> list[Finding]:
    """The worst first."""
    kinds = [kind for kind in kinds if not (kind == "tempo" and trial.plan.fixes_the_order)]
    groups = [(kind, arm, group) for kind in kinds for arm, group in _groups(trial, kind)]
    tests, found = Counter(kind for kind, _, group in groups for _ in group), []
    for kind, arm, group in groups:
        risk, margin, _ = KINDS[kind]
        # A gap to the group's mean is no less sure than a share, unless that share is surer than the rest.
        least = fmean(standard_error(together(cells)) for cells in group.values()) if kind in SHARES else 0
        fair = mean_of(group.values()) if kind in SHARES else NOTHING
        for subject, cells in sorted(group.items()):
            figure = figure_of(cells, risk / tests[kind], fair, least).within(0 if kind in SHARES else -1, 1)
            found.append(Finding(kind, subject, arm, figure, fair.value, verdict_on(figure, fair, margin)))
    return sorted(found, key=_badness)


def _badness(one: Finding) -> tuple[int, int, float]:
    stage = 0 if one.verdict in (HIGH, LOW) else 3 if one.verdict == FAIR else 1 if one.depends_on else 2
    return stage, KINDS[one.kind].rank, -abs(one.gap)


def has_settled(trial: Trial, arm: int) -> bool:
    """More games would change no verdict that this arm has a part in."""
    own = [one for one in findings_of(trial) if one.arm in (arm, None)]
    return bool(own) and all(one.verdict != UNSURE for one in own)
