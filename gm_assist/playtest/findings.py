"""Works out what a study or a sweep has found: verdicts on what is fair, and measures of how games go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from statistics import fmean
from typing import NamedTuple

from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.evidence import (
    FAIR,
    HIGH,
    LOW,
    NO_EFFECT,
    UNSURE,
    StratifiedEstimate,
    estimate_from_strata,
    fair_share_of,
    standard_error,
    verdict_on,
)
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.outcomes import custom_measure_kinds
from gm_assist.playtest.plan import name_in
from gm_assist.playtest.report import NUMBER, SHARE, capitalised
from gm_assist.playtest.samples import LAST_PLACE_WINS, NO_WINNER, SHARED_WIN, TURNS
from gm_assist.playtest.splits import INITIATIVE
from gm_assist.playtest.tally import ENDING, LAST_TURN, MeasureKey, SampleMoments, pooled


class FindingThresholds(NamedTuple):
    """The statistical thresholds for one kind of finding, such as `seat`, and its rank in a report."""

    risk: float
    """This kind's part of the 5% chance that a study has any false finding."""
    margin: float
    """How near to its fair value a measure must be shown to be, for it to be called fair."""
    rank: int
    """Findings of a lower rank come first in a report."""


FINDING_KINDS = {
    "seat": FindingThresholds(risk=0.01, margin=0.04, rank=0),
    "role": FindingThresholds(risk=0.01, margin=0.04, rank=0),
    "initiative": FindingThresholds(risk=0.008, margin=0.04, rank=0),
    "split": FindingThresholds(risk=0.004, margin=0.04, rank=0),
    "tempo": FindingThresholds(risk=0.002, margin=0.04, rank=0),
    "pair": FindingThresholds(risk=0.006, margin=0.08, rank=1),
    "card": FindingThresholds(risk=0.005, margin=0.02, rank=2),
    "action": FindingThresholds(risk=0.004, margin=0.04, rank=3),
    "skill": FindingThresholds(risk=0.001, margin=0.04, rank=4),
}
"""The kinds of measure that get a verdict. `tempo` is the worth of winning one turn's draw for the order."""
WIN_SHARE_KINDS = ("seat", "role", "initiative", "split")
"""The kinds of finding that are shares of wins. Their fair value is their group's mean, and others' is 0."""
_POOLED_KINDS = ("tempo", "card", "action", "skill")
"""The kinds of finding that are judged over all numbers of players together."""


class FairnessFinding(NamedTuple):
    """The verdict on whether one seat, role, card or the like is fair, with the estimate that it rests on."""

    kind: str
    subject: str
    arm: ExperimentArm | None
    """The arm whose games the finding is about, or None if it is about all of them."""
    estimate: StratifiedEstimate
    fair: float
    """The value that the measure would have if its subject were exactly fair."""
    verdict: str

    @property
    def key(self) -> MeasureKey:
        """The key of the measure in a tally."""
        return self.kind, self.subject

    @property
    def gap(self) -> float:
        """How far the measured value is above the fair one. It is negative if it is below."""
        return self.estimate.value - self.fair

    @property
    def least_gap(self) -> float:
        """The smallest distance from the fair value that the interval allows."""
        return max(self.estimate.low - self.fair, self.fair - self.estimate.high, 0)

    @property
    def greatest_gap(self) -> float:
        """The greatest distance from the fair value that the interval allows."""
        return max(self.estimate.high - self.fair, self.fair - self.estimate.low)

    @property
    def depends_on(self) -> list[str]:
        """Which of `learning` and `odds` change the measure by more than luck."""
        differs = {"learning": self.estimate.runs_differ, "odds": self.estimate.levels_differ}
        return [cause for cause in differs if differs[cause]]


def _groups_to_judge(
    arms: Sequence[ExperimentArm], kind: str
) -> Iterator[tuple[ExperimentArm | None, dict[str, list[SampleMoments]]]]:
    """Yield each group of subjects that are judged together, with their moments by stratum, after its arm."""
    if kind in _POOLED_KINDS:
        subjects = sorted({subject for arm in arms for subject in arm.tally.subjects(kind)})
        by_arm = {subject: [arm.tally.by_stratum((kind, subject)) for arm in arms] for subject in subjects}
        yield None, {subject: [*map(pooled, zip(*by_arm[subject], strict=True))] for subject in subjects}
        return
    for arm in arms:
        group = {subject: arm.tally.by_stratum((kind, subject)) for subject in arm.tally.subjects(kind)}
        if len(group) > 1 or kind not in WIN_SHARE_KINDS:
            yield arm, group


def findings_of(
    experiment: PlaytestExperiment, kinds: Sequence[str] = tuple(FINDING_KINDS)
) -> list[FairnessFinding]:
    """Judge every subject of these kinds, and return the findings with the worst first.

    Each kind's risk of a false finding is shared among its subjects, by Bonferroni's rule.
    """
    if any(name_in(fix) in (INITIATIVE, ORDER) for fix in experiment.plan.fixes):
        kinds = [kind for kind in kinds if kind != "tempo"]  # going first is then no longer luck
    groups = [(kind, arm, group) for kind in kinds for arm, group in _groups_to_judge(experiment.arms, kind)]
    tests, findings = Counter(kind for kind, _, group in groups for _ in group), []
    has_runs = experiment.training_runs > 1
    for kind, arm, group in groups:
        settings, is_share = FINDING_KINDS[kind], kind in WIN_SHARE_KINDS
        # A gap to the group's mean is no less sure than a share, unless that share is surer than the rest.
        least_error = fmean(standard_error(pooled(strata)) for strata in group.values()) if is_share else 0
        fair = fair_share_of(group.values()) if is_share else NO_EFFECT
        for subject, strata in group.items():
            risk = settings.risk / tests[kind]
            estimate = estimate_from_strata(strata, risk, fair, least_error, has_runs=has_runs)
            estimate = estimate.clamped(0 if is_share else -1, 1)
            verdict = verdict_on(estimate, fair, settings.margin)
            findings.append(FairnessFinding(kind, subject, arm, estimate, fair.value, verdict))
    return sorted(findings, key=_worst_first)


def _worst_first(finding: FairnessFinding) -> tuple[int, int, float]:
    """Return a key that sorts unfair findings first, then undecided ones, and fair ones last."""
    stage = {HIGH: 0, LOW: 0, FAIR: 3}.get(finding.verdict, 1 if finding.depends_on else 2)
    return stage, FINDING_KINDS[finding.kind].rank, -abs(finding.gap)


def is_settled(experiment: PlaytestExperiment, arm: ExperimentArm) -> bool:
    """Say whether every finding that an arm's games count towards has a verdict, so that it can stop."""
    verdicts = {finding.verdict for finding in findings_of(experiment) if finding.arm in (arm, None)}
    return bool(verdicts) and UNSURE not in verdicts


# Measures that get no verdict


class DescriptiveStatistic(NamedTuple):
    """A statistic that describes how games go, such as their length, and is neither fair nor unfair."""

    key: MeasureKey
    name: str
    """Words for the measure that can begin a sentence. They are also its key in JSON."""
    unit: str

    def strata_in(self, arm: ExperimentArm) -> list[SampleMoments]:
        """Return the measure's moments in each stratum of an arm."""
        return arm.tally.by_stratum(self.key, missing_is_zero=self.key[0] in (ENDING, LAST_TURN, "left out"))

    def estimate_in(self, arm: ExperimentArm) -> StratifiedEstimate | None:
        """Return the measure's value in an arm with an ordinary 95% interval, or None if no game had it."""
        estimate = estimate_from_strata(self.strata_in(arm), has_runs=arm.has_several_runs)
        least = 0 if self.unit == SHARE or self.key in _NEVER_NEGATIVE else -inf
        return estimate.clamped(least, 1 if self.unit == SHARE else inf) if estimate.games else None

    def estimates_by_arm(self, arms: Sequence[ExperimentArm]) -> dict[ExperimentArm, StratifiedEstimate]:
        """Return the measure's estimate in each of the arms in which some game had it."""
        return {arm: estimate for arm in arms if (estimate := self.estimate_in(arm))}


GAMES_WITH_NO_WINNER = DescriptiveStatistic(NO_WINNER, "Games with no winner", SHARE)
_MEASURES_OF_EVERY_SCENARIO = (
    GAMES_WITH_NO_WINNER,
    DescriptiveStatistic(SHARED_WIN, "Shared wins", SHARE),
    DescriptiveStatistic(TURNS, "Turns played", NUMBER),
    DescriptiveStatistic(("course", "margin"), "The winner's margin in VP", NUMBER),
    DescriptiveStatistic(("course", "lead changes"), "Changes of the lead", NUMBER),
    DescriptiveStatistic(("course", "comebacks"), "Wins from behind at half-time", SHARE),
    DescriptiveStatistic(("course", "known by"), "The turn from which the winner leads", NUMBER),
    DescriptiveStatistic(LAST_PLACE_WINS, "Wins of the first to be alone in last place", SHARE),
    DescriptiveStatistic(
        ("course", "ends behind"), "How many VP behind the rest the first to be last ends", NUMBER
    ),
)
_NEVER_NEGATIVE = {TURNS, ("course", "lead changes"), ("course", "known by")}


def descriptive_measures(experiment: PlaytestExperiment) -> list[DescriptiveStatistic]:
    """Return the descriptive measures that some game has had, with the scenario's own and each ending."""
    custom = [
        DescriptiveStatistic(("own", name), capitalised(name), SHARE if is_yes_or_no else NUMBER)
        for name, is_yes_or_no in custom_measure_kinds(experiment.book).items()
    ]
    endings = [
        DescriptiveStatistic((ENDING, ending), f'The ending "{experiment.fill_in_options(ending)}"', SHARE)
        for ending in sorted({ending for arm in experiment.arms for ending in arm.tally.subjects(ENDING)})
    ]
    measures = (*_MEASURES_OF_EVERY_SCENARIO, *custom, *endings)
    return [measure for measure in measures if any(measure.key in arm.tally for arm in experiment.arms)]
