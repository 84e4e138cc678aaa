"""The report of `sweep`: which value of an option is fairest, and what else changes with the option."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gm_assist.playtest.dependence import dependence_sentences
from gm_assist.playtest.evidence import (
    DIFFERENCE_SPAN,
    FAIR,
    HIGH,
    LOW,
    NO_EFFECT,
    UNSURE,
    StratifiedEstimate,
    breakdown_of,
    estimate_for_a_verdict,
    verdict_on,
)
from gm_assist.playtest.experiment import ExperimentArm, PlaytestExperiment
from gm_assist.playtest.findings import (
    RISK_OF_A_REPORT,
    WIN_SHARE_KINDS,
    DescriptiveStatistic,
    FairnessFinding,
    descriptive_measures,
    findings_of,
)
from gm_assist.playtest.intervals import IntervalEstimate
from gm_assist.playtest.model_faults import model_faults
from gm_assist.playtest.play_changes import plays_out_alike
from gm_assist.playtest.report import (
    POINTS,
    SHARE,
    UNIT_SUFFIXES,
    UNSETTLED_TOPIC,
    EstimateChart,
    EstimateChartEntry,
    EstimateChartStyle,
    PlaytestReport,
    PlaytestReportHeadline,
    capitalised,
    format_estimate,
    format_value,
    says_something,
)
from gm_assist.playtest.samples import LAST_PLACE_WINS, TURNS, change_key
from gm_assist.playtest.sentences import share_beside_fair, subject_name
from gm_assist.playtest.study_report import (
    finding_as_json,
    measures_as_json,
    natural_sort_key,
    report_with_findings,
)
from gm_assist.playtest.tally import ENDING
from gm_assist.text import listing

_RISK_FOR_ALL_CHANGES = 0.018
"""The chance that a sweep reports any change falsely. The verdicts on each value have the rest of the 5%."""
_METHOD_OF_A_SWEEP = "Every value plays the same seeds, and each change is measured game by game."


class _ChangeFromBaseline(NamedTuple):
    """How much a measure differs between one value of a swept option and the baseline value."""

    estimate: StratifiedEstimate
    verdict: str


class _SweptValueFairness(NamedTuple):
    """How fair the game is at one value of a swept option, judged by its most uneven share of wins."""

    worst_finding: FairnessFinding
    widest_gap: IntervalEstimate
    """How far the most uneven share of wins is from a fair one."""
    verdict: str
    """`HIGH` if any share is shown to be unfair, `FAIR` if all are shown to be fair, and else `UNSURE`."""


_ChangesByArm = dict[ExperimentArm, _ChangeFromBaseline]
_FairnessByArm = dict[ExperimentArm, _SweptValueFairness]


def sweep_report(experiment: PlaytestExperiment) -> PlaytestReport:
    """Return the report on a sweep's games so far."""
    findings = findings_of(experiment, WIN_SHARE_KINDS, RISK_OF_A_REPORT - _RISK_FOR_ALL_CHANGES)
    measures, faults = descriptive_measures(experiment), model_faults(experiment)
    wins = [
        DescriptiveStatistic(key, f"Wins of {subject_name(experiment, *key)}", SHARE)
        for key in sorted({finding.key for finding in findings})
    ]
    changes, fairness = (
        _changes(experiment.arms, [*measures, *wins]),
        _fairness_by_arm(experiment.arms, findings),
    )
    untrue = {arm for fault in faults for arm in fault.arms}
    ranking = _fairest_arms({arm: each for arm, each in fairness.items() if arm not in untrue})
    headlines = [fault.headline for fault in faults]
    headlines += [_fairest_headline(experiment, fairness, ranking)] if ranking else []
    headlines += _change_headlines(experiment, changes, measures)

    def sentence_for(finding: FairnessFinding, arm: ExperimentArm) -> str:
        who = capitalised(subject_name(experiment, *finding.key))
        return f"{who} wins {share_beside_fair(finding)}, with {_setting_of(experiment, arm)}."

    results = {
        "findings": [fault.as_json() for fault in faults],
        "option": experiment.plan.swept_option,
        "fairest": ranking[0].label if ranking else None,
        "as_fair": [arm.label for arm in ranking[1:]],
        "notes": [{"text": headline.text, "game": headline.game} for headline in headlines],
        "values": {
            arm.label: {
                "games": arm.tally.games,
                "findings": [
                    finding_as_json(experiment, finding, sentence_for(finding, arm))
                    for finding in findings
                    if finding.arm is arm
                ],
                "measures": measures_as_json(arm, measures),
                "changes": {
                    measure.name: {**by_arm[arm].estimate.as_json(), "verdict": by_arm[arm].verdict}
                    for measure, by_arm in changes.items()
                    if arm in by_arm
                },
            }
            for arm in experiment.arms
        },
    }
    title = f"A sweep of {experiment.plan.swept_option} in {experiment.book.scenario.title}"
    changed_wins = [measure for measure in wins if _clearness(changes.get(measure, {}))]
    charts = [*_charts(experiment, fairness, findings, [*changed_wins, *measures])]
    return report_with_findings(experiment, title, headlines, charts, _METHOD_OF_A_SWEEP, results)


def _setting_of(experiment: PlaytestExperiment, arm: ExperimentArm) -> str:
    return f"{experiment.plan.swept_option}={arm.label}"


# Which value is fairest


def _fairness_by_arm(arms: Sequence[ExperimentArm], findings: Sequence[FairnessFinding]) -> _FairnessByArm:
    fairness = {}
    for arm in arms:
        if of_arm := [finding for finding in findings if finding.arm is arm]:
            worst, verdicts = (
                max(of_arm, key=lambda finding: abs(finding.gap)),
                {each.verdict for each in of_arm},
            )
            low, high = max(each.least_gap for each in of_arm), max(each.greatest_gap for each in of_arm)
            verdict = HIGH if verdicts & {HIGH, LOW} else FAIR if verdicts == {FAIR} else UNSURE
            fairness[arm] = _SweptValueFairness(worst, IntervalEstimate(abs(worst.gap), low, high), verdict)
    return fairness


def _fairest_arms(fairness: _FairnessByArm) -> list[ExperimentArm]:
    """Return the arm with the fairest value, followed by those that cannot be told from it.

    A value that is shown to be unfair is never as good as one that is not. A tie goes to the current value.
    """
    candidates = [arm for arm in fairness if fairness[arm].verdict != HIGH] or [*fairness]
    if not candidates:
        return []
    best = min(candidates, key=lambda arm: (fairness[arm].widest_gap.value, not arm.is_current_value))
    best_at_worst = fairness[best].widest_gap.high
    return [
        best,
        *(arm for arm in candidates if arm is not best and fairness[arm].widest_gap.low <= best_at_worst),
    ]


def _fairest_headline(
    experiment: PlaytestExperiment, fairness: _FairnessByArm, ranking: Sequence[ExperimentArm]
) -> PlaytestReportHeadline:
    best, *as_fair = ranking
    worst_finding, widest_gap, verdict = fairness[best]
    gap, low, high = (format_value(number, SHARE) for number in widest_gap)
    setting, current = _setting_of(experiment, best), ", as it is now" if best.is_current_value else ""
    claim, worst = f"The fairest is {setting}{current}:", subject_name(experiment, *worst_finding.key)
    details, more = f"its widest gap from a fair share is {gap} points ({low} to {high}), for {worst}.", ""
    if plays_out_alike(experiment.arms):
        claim = f"{experiment.plan.swept_option} changes nothing in this model."
        details, more, verdict = "", "Every value played out alike.", UNSURE
    elif all(each.verdict == FAIR for each in fairness.values()):
        more = "But every value is shown to be fair, so choose by what else changes."
    elif len(ranking) == len(fairness):
        claim, details = "No value is shown to be fairer than another,", "so choose by what else changes."
        verdict = UNSURE
    elif as_fair:
        more = f"{listing(arm.label for arm in as_fair)} cannot be told from it."
    chart = _widest_gap_title(experiment)
    return PlaytestReportHeadline("sweep", verdict, claim, details, best.typical_game(TURNS), more, chart)


def _widest_gap_title(experiment: PlaytestExperiment) -> str:
    return f"The widest gap from a fair share, by {experiment.plan.swept_option}"


# What changes with the option


def _changes(
    arms: Sequence[ExperimentArm], measures: Sequence[DescriptiveStatistic]
) -> dict[DescriptiveStatistic, _ChangesByArm]:
    """Estimate and judge how each measure differs from the baseline, in each arm whose pairs have had it."""
    risk = _RISK_FOR_ALL_CHANGES / max(len(measures) * (len(arms) - 1), 1)
    changes: dict[DescriptiveStatistic, _ChangesByArm] = {}
    for measure in measures:
        key, span = change_key(measure.key), DIFFERENCE_SPAN if measure.unit == SHARE else None
        for arm in (arm for arm in arms if key in arm.tally):
            is_an_ending = measure.key[0] == ENDING
            moments = breakdown_of(
                [arm.tally], key, has_runs=arm.has_several_runs, missing_is_zero=is_an_ending
            )
            estimate = estimate_for_a_verdict(moments, risk, span)
            changes.setdefault(measure, {})[arm] = _ChangeFromBaseline(
                estimate, verdict_on(estimate, NO_EFFECT, 0)
            )
    return changes


def _clearness(changes: _ChangesByArm) -> float:
    """Return the size of a measure's clearest change, in widths of its interval, or 0 if none is shown."""
    shown = (change.estimate for change in changes.values() if change.verdict in (HIGH, LOW))
    return max((abs(estimate.value) / (estimate.high - estimate.low) for estimate in shown), default=0)


def _change_headlines(
    experiment: PlaytestExperiment,
    changes: dict[DescriptiveStatistic, _ChangesByArm],
    measures: Sequence[DescriptiveStatistic],
) -> Iterator[PlaytestReportHeadline]:
    """Yield a headline for each measure that changes, the clearest first, and one for the other `measures`.

    Whether the player in last place is helped always has a headline of its own.
    """
    headlined = [
        measure for measure in changes if _clearness(changes[measure]) or measure.key == LAST_PLACE_WINS
    ]
    for measure in sorted(headlined, key=lambda measure: -_clearness(changes[measure])):
        yield _change_headline(experiment, measure, changes[measure])
    if unchanged := [measure.name for measure in measures if measure in changes and measure not in headlined]:
        names = "; ".join(name[0].lower() + name[1:] for name in unchanged)
        yield PlaytestReportHeadline(UNSETTLED_TOPIC, UNSURE, "No change is shown in the rest:", f"{names}.")


def _change_headline(
    experiment: PlaytestExperiment, measure: DescriptiveStatistic, changes: _ChangesByArm
) -> PlaytestReportHeadline:
    values = ", ".join(
        f"{format_value(estimate.value, measure.unit)}{UNIT_SUFFIXES[measure.unit]} at {arm.label}"
        for arm, estimate in measure.estimates_by_arm(experiment.arms).items()
    )
    shown = [arm for arm in changes if changes[arm].verdict in (HIGH, LOW)]
    arm = max(shown or changes, key=lambda arm: abs(changes[arm].estimate.value))
    (estimate, verdict), unit = changes[arm], POINTS if measure.unit == SHARE else measure.unit
    baseline = next(each for each in experiment.arms if not each.baseline)
    step = f"{'From' if shown else 'No change is shown: from'} {baseline.label} to {arm.label}"
    more = [f"{step} it changes by {format_estimate(estimate.overall, unit)}."]
    if not says_something(estimate.overall, unit):
        more = ["There are too few games to tell whether it changes."]
    return PlaytestReportHeadline(
        "sweep",
        verdict,
        f"{measure.name}{'' if shown else ' show no clear change'}:",
        f"{values}.",
        arm.typical_game(measure.key),
        " ".join([*more, *dependence_sentences(estimate, unit)]),
        f"{measure.name}, by {experiment.plan.swept_option}",
    )


# Charts


def _charts(
    experiment: PlaytestExperiment,
    fairness: _FairnessByArm,
    findings: Sequence[FairnessFinding],
    measures: Sequence[DescriptiveStatistic],
) -> Iterator[EstimateChart]:
    """Yield the charts of fairness and of wins by value, and one for each measure that varies."""
    option = experiment.plan.swept_option
    labels = {arm: arm.label + (" now" if arm.is_current_value else "") for arm in experiment.arms}
    if findings:
        gaps = [
            EstimateChartEntry(labels[arm], each.widest_gap, each.verdict) for arm, each in fairness.items()
        ]
        title = _widest_gap_title(experiment)
        yield EstimateChart(title, EstimateChartStyle.DOTS, POINTS, gaps, "sweep", fair=0)
        ordered = sorted(
            findings, key=lambda each: (WIN_SHARE_KINDS.index(each.kind), natural_sort_key(each.subject))
        )
        wins = [
            EstimateChartEntry(
                subject_name(experiment, *each.key), each.estimate.overall, each.verdict, labels[each.arm]
            )
            for each in ordered
            if each.arm
        ]
        title = f"Wins in %, by {option}"
        yield EstimateChart(
            title, EstimateChartStyle.VERDICT_MATRIX, SHARE, wins, "sweep", columns=[*labels.values()]
        )
    for measure in measures:
        estimates = measure.estimates_by_arm(experiment.arms)
        if len({estimate.value for estimate in estimates.values()}) > 1:
            entries = [
                EstimateChartEntry(labels[arm], estimate.overall) for arm, estimate in estimates.items()
            ]
            yield EstimateChart(
                f"{measure.name}, by {option}", EstimateChartStyle.DOTS, measure.unit, entries, "sweep"
            )
