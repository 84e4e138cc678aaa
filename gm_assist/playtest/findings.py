"""Works out what a study or a sweep has found: verdicts on what is fair, and measures of how games go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.confidence_sequences import games_for_precision
from gm_assist.playtest.evidence import (
    DIFFERENCE_SPAN,
    FAIR,
    HIGH,
    LOW,
    NO_EFFECT,
    SHARE_SPAN,
    UNSURE,
    MeasureBreakdown,
    StratifiedEstimate,
    breakdown_of,
    describe,
    estimate_for_a_verdict,
    verdict_on,
)
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.fair_shares import WinShareGroup
from gm_assist.playtest.model_faults import model_faults
from gm_assist.playtest.outcomes import custom_measure_kinds
from gm_assist.playtest.plan import name_in
from gm_assist.playtest.report import NUMBER, SHARE, capitalised
from gm_assist.playtest.samples import LAST_PLACE_WINS, NO_WINNER, SHARED_WIN, TURNS, alone_kind
from gm_assist.playtest.splits import INITIATIVE
from gm_assist.playtest.tally import ENDING, LAST_TURN, MeasureKey

RISK_OF_A_REPORT = 0.05
"""The family-wise error rate of a study or a sweep: the greatest chance that any of its findings is false."""


class FindingThresholds(NamedTuple):
    """The statistical thresholds for one kind of finding, such as `seat`, and its rank in a report."""

    weight: int
    """This kind's relative weight when `RISK_OF_A_REPORT` is divided among the kinds that a report has."""
    margin: float
    """How near to its fair value a measure must be shown to be, for it to be called fair."""
    rank: int
    """Findings of a lower rank come first in a report."""


FINDING_KINDS = {
    "seat": FindingThresholds(weight=10, margin=0.04, rank=0),
    "role": FindingThresholds(weight=10, margin=0.04, rank=0),
    "initiative": FindingThresholds(weight=8, margin=0.04, rank=0),
    "split": FindingThresholds(weight=4, margin=0.04, rank=0),
    "tempo": FindingThresholds(weight=2, margin=0.04, rank=0),
    "pair": FindingThresholds(weight=6, margin=0.08, rank=1),
    "card": FindingThresholds(weight=5, margin=0.02, rank=2),
    "action": FindingThresholds(weight=4, margin=0.04, rank=3),
    "skill": FindingThresholds(weight=1, margin=0.04, rank=4),
}
"""The kinds of measure that get a verdict. `tempo` is the worth of winning one turn's draw for the order."""
WIN_SHARE_KINDS = ("seat", "role", "initiative", "split")
"""The kinds of finding that are shares of wins. Their fair value is their group's mean, and others' is 0."""
_POOLED_KINDS = ("tempo", "card", "action", "skill")
"""The kinds of finding that are judged over all numbers of players together."""
_KINDS_FROM_LUCK = ("tempo", "card")
"""The kinds of finding that are estimated from random draws.

A game can have any number of draws, so one game's sample has no fixed bounds.
"""


class FairnessFinding(NamedTuple):
    """The verdict on whether one seat, role, card or the like is fair, with the estimate that it rests on."""

    kind: str
    subject: str
    arm: ExperimentArm | None
    """The arm whose games the finding is about, or None if it is about all of them."""
    estimate: StratifiedEstimate
    fair: StratifiedEstimate
    """The value that the measure would have if its subject were exactly fair."""
    verdict: str
    games_factor_to_settle: float = 0
    """The estimated number of games needed for a verdict, as a multiple of the number played so far."""
    is_withheld: bool = False
    """True if a verdict of fair was replaced by "cannot tell", because the games show a `ModelFault`."""
    hopeless: Sequence[str] = ()
    """The subjects that are left out of the fair share, because they hardly ever win."""

    @property
    def key(self) -> MeasureKey:
        """The key of the measure in a tally."""
        return self.kind, self.subject

    @property
    def gap(self) -> float:
        """How far the measured value is above the fair one. It is negative if it is below."""
        return self.estimate.value - self.fair.value

    @property
    def least_gap(self) -> float:
        """The smallest distance from the fair value that the interval allows."""
        return max(self.estimate.low - self.fair.value, self.fair.value - self.estimate.high, 0)

    @property
    def greatest_gap(self) -> float:
        """The greatest distance from the fair value that the interval allows."""
        return max(self.estimate.high - self.fair.value, self.fair.value - self.estimate.low)

    @property
    def share_won_alone(self) -> float | None:
        """The share of its games in which the subject won alone, for a finding on a share of wins."""
        if self.kind not in WIN_SHARE_KINDS or not self.arm:
            return None
        return self.arm.tally.total((alone_kind(self.kind), self.subject)).amounts / self.estimate.games


def _groups_to_judge(
    experiment: PlaytestExperiment, kind: str
) -> Iterator[tuple[ExperimentArm | None, dict[str, MeasureBreakdown]]]:
    """Yield each group of subjects of one kind that are judged together, as an arm and moments by subject.

    The arm is None for the kinds that are judged over all arms together.
    """
    has_runs = experiment.training_runs > 1
    for arm in [None] if kind in _POOLED_KINDS else experiment.arms:
        tallies = [each.tally for each in ([arm] if arm else experiment.arms)]
        subjects = sorted({subject for tally in tallies for subject in tally.subjects(kind)})
        if len(subjects) > (kind in WIN_SHARE_KINDS):
            yield arm, {name: breakdown_of(tallies, (kind, name), has_runs=has_runs) for name in subjects}


def findings_of(
    experiment: PlaytestExperiment,
    kinds: Sequence[str] = tuple(FINDING_KINDS),
    risk: float = RISK_OF_A_REPORT,
) -> list[FairnessFinding]:
    """Judge every subject of these kinds, and return the findings with the worst first.

    The risk of a false finding is shared among the kinds that the games have, and then among each kind's
    subjects, by Bonferroni's rule. Nothing is called fair in games that are not true to the scenario.
    """
    if any(name_in(fix) in (INITIATIVE, ORDER) for fix in experiment.plan.fixes):
        kinds = [kind for kind in kinds if kind != "tempo"]  # going first is then no longer luck
    groups = [(kind, arm, group) for kind in kinds for arm, group in _groups_to_judge(experiment, kind)]
    tests, findings = Counter(kind for kind, _, group in groups for _ in group), list[FairnessFinding]()
    for kind, arm, group in groups:
        share_of_the_risk = FINDING_KINDS[kind].weight / sum(FINDING_KINDS[each].weight for each in tests)
        findings += _judged(kind, arm, group, risk * share_of_the_risk / tests[kind])
    untrue = {arm for fault in model_faults(experiment) for arm in (*fault.arms, None)}
    findings = [
        each._replace(verdict=UNSURE, is_withheld=True)
        if each.verdict == FAIR and each.arm in untrue
        else each
        for each in findings
    ]
    return sorted(findings, key=_worst_first)


def _judged(
    kind: str, arm: ExperimentArm | None, group: dict[str, MeasureBreakdown], risk: float
) -> Iterator[FairnessFinding]:
    """Yield the finding on each subject of a group. `risk` is the error rate allowed for each finding."""
    shares = WinShareGroup(arm.tally, kind, group) if arm and kind in WIN_SHARE_KINDS else None
    fair, margin = shares.fair if shares else NO_EFFECT, FINDING_KINDS[kind].margin
    span = SHARE_SPAN if shares else None if kind in _KINDS_FROM_LUCK else DIFFERENCE_SPAN
    for subject, measure in group.items():
        paired = shares.paired_gap(subject, risk) if shares else None
        error = max(measure.standard_error, paired.standard_error if paired else 0)
        estimate = estimate_for_a_verdict(measure, risk, span, fair, error)
        if span is None:  # luck can add any amount to one game's sample, but not to a chance of winning
            least, most = min(estimate.value, -1), max(estimate.value, 1)
            estimate = estimate._replace(low=max(estimate.low, least), high=min(estimate.high, most))
        verdict = verdict_on(estimate, fair, margin, paired.interval if paired else None)
        gap = abs(estimate.value - fair.value)
        times = games_for_precision(error**2, max(gap, margin - gap), risk)
        yield FairnessFinding(
            kind, subject, arm, estimate, fair, verdict, times, hopeless=shares.hopeless if shares else ()
        )


def _worst_first(finding: FairnessFinding) -> tuple[int, int, float]:
    """Return a key that sorts unfair findings first, then undecided ones, and fair ones last."""
    stage = {HIGH: 0, LOW: 0, FAIR: 3}.get(finding.verdict, 1 if finding.estimate.depends_on else 2)
    return stage, FINDING_KINDS[finding.kind].rank, -abs(finding.gap)


def is_settled(experiment: PlaytestExperiment, arm: ExperimentArm) -> bool:
    """Say whether an arm needs no more games, because each of its findings has a verdict or is withheld.

    The last arm still playing also waits for the findings that are pooled over all arms.
    """
    is_last = all(other.is_settled for other in experiment.arms if other is not arm)
    own = [each for each in findings_of(experiment) if each.arm is arm or (is_last and not each.arm)]
    return bool(own) and all(each.verdict != UNSURE or each.is_withheld for each in own)


# Measures that get no verdict


class DescriptiveStatistic(NamedTuple):
    """A statistic that describes how games go, such as their length, and is neither fair nor unfair."""

    key: MeasureKey
    name: str
    """Words for the measure that can begin a sentence. They are also its key in JSON."""
    unit: str

    def breakdown_in(self, arms: Sequence[ExperimentArm]) -> MeasureBreakdown:
        """Return the measure's moments in the games of some arms."""
        return breakdown_of(
            [arm.tally for arm in arms],
            self.key,
            has_runs=arms[0].has_several_runs,
            missing_is_zero=self.key[0] in (ENDING, LAST_TURN, "left out", "vp_by_rule"),
        )

    def estimate_in(self, arm: ExperimentArm) -> StratifiedEstimate | None:
        """Return the measure's value in an arm with an ordinary 95% interval, or None if no game had it."""
        measure = self.breakdown_in([arm])
        return describe(measure, is_a_share=self.unit == SHARE) if measure.whole.games else None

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
