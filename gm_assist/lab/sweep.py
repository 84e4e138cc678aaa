"""The report of a sweep: which value of an option is fairest, and what changes with it."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from gm_assist.lab.evidence import FAIR, HIGH, LOW, NOTHING, UNSURE, Figure, figure_of, verdict_on
from gm_assist.lab.findings import SHARES, Finding, findings_of
from gm_assist.lab.measures import Measure, figure_for, measures_of
from gm_assist.lab.method import command_of, common_data, method_of, what_was_played
from gm_assist.lab.playing import CHANGE
from gm_assist.lab.report import (
    POINTS,
    SHARE,
    Chart,
    Headline,
    Matrix,
    Report,
    Row,
    amount,
    as_data,
    with_interval,
)
from gm_assist.lab.sentences import capitalised, name_of, what_it_depends_on
from gm_assist.lab.study import finding_as_data, in_counting_order
from gm_assist.lab.sums import together
from gm_assist.lab.trial import Trial
from gm_assist.text import listing

_RISK = 0.018
"""For all the changes together. The verdicts on each value have the rest of 5%."""
_ALWAYS_TOLD = ("course", "catching up")


class _Change(NamedTuple):
    """Of one measure, from the usual value to another."""

    arm: int
    figure: Figure
    verdict: str


def _setting(trial: Trial, arm: int) -> str:
    return f"{trial.plan.option}={trial.arms[arm].label}"


def _column(trial: Trial, arm: int) -> str:
    return trial.arms[arm].label + (" now" if arm == trial.now else "")


def _worst_gaps(findings: Sequence[Finding]) -> dict[int, tuple[Finding, Figure]]:
    """By arm: what is furthest from fair, and how far that is."""
    found = {}
    for arm in sorted({one.arm or 0 for one in findings}):
        own = [one for one in findings if one.arm == arm]
        worst = max(own, key=lambda one: abs(one.gap))
        ends = max(one.least_gap for one in own), max(one.most_gap for one in own)
        found[arm] = worst, Figure(abs(worst.gap), *ends, worst.figure.games)
    return found


def _verdict_on_value(findings: Sequence[Finding], arm: int) -> str:
    verdicts = {one.verdict for one in findings if one.arm == arm}
    return HIGH if verdicts & {HIGH, LOW} else FAIR if verdicts == {FAIR} else UNSURE


def _changes_nothing(trial: Trial) -> bool:
    """In no game, to no measure."""
    changes = [
        together(cells)
        for sums in trial.sums
        for key, cells in sums.cells.items()
        if key[0].startswith(CHANGE)
    ]
    return bool(changes) and not any(one.value or one.scatter for one in changes)


def _fairest(trial: Trial, findings: Sequence[Finding]) -> tuple[list[int], Headline]:
    """The best arm, and after it those that cannot be told from it. A tie goes to the value that it has now.

    One that is shown to be unfair is not as good as one that is not.
    """
    gaps = _worst_gaps(findings)
    unfair = {arm for arm in gaps if _verdict_on_value(findings, arm) == HIGH}
    best = min(gaps, key=lambda arm: (arm in unfair, gaps[arm][1].value, arm != trial.now))
    worst, gap = gaps[best]
    close = [arm for arm in gaps if arm != best and gaps[arm][1].low <= gap.high]
    close = [arm for arm in close if best in unfair or arm not in unfair]
    rest = (
        f"Its widest gap from a fair share is {amount(gap.value, SHARE)} points ({amount(gap.low, SHARE)} to "
        f"{amount(gap.high, SHARE)}), for {name_of(trial, worst.kind, worst.subject)}."
    )
    now = ", as it is now" if best == trial.now else ""
    lead = f"The fairest is {_setting(trial, best)}{now}."
    if _changes_nothing(trial):
        lead, rest = f"{trial.plan.option} changes nothing in this model.", "Every value played out alike."
    elif all(_verdict_on_value(findings, arm) == FAIR for arm in gaps):
        rest += " But every value is shown to be fair, so choose by what else changes."
    elif len(close) == len(gaps) - 1:
        lead = "No value is shown to be fairer than another."
        rest = (
            f"Choose by what else changes. {_setting(trial, best)}{now and now + ','} comes out best. {rest}"
        )
    elif close:
        rest += f" {listing(trial.arms[arm].label for arm in close)} cannot be told from it."
    game = trial.typical(best, ("course", "turns"))
    return [best, *close], Headline("sweep", _verdict_on_value(findings, best), lead, rest, game)


def _changes(trial: Trial, measures: Sequence[Measure]) -> dict[Measure, list[_Change]]:
    found, risk = {}, _RISK / max(len(measures) * (len(trial.arms) - 1), 1)
    for one in measures:
        key = CHANGE + one.key[0], one.key[1]
        cells = {
            arm: sums.among_all(key) if one.key[0] == "ending" else sums.cells[key]
            for arm, sums in enumerate(trial.sums)
            if key in sums.cells
        }
        most = 1 if one.unit == SHARE else inf
        figures = {arm: figure_of(own, risk).within(-most, most) for arm, own in cells.items()}
        found[one] = [_Change(arm, figure, verdict_on(figure, NOTHING, 0)) for arm, figure in figures.items()]
    return {one: changes for one, changes in found.items() if changes}


def _story(trial: Trial, measure: Measure, changes: Sequence[_Change]) -> Headline:
    unit, sign = (POINTS, "%") if measure.unit == SHARE else (measure.unit, "")
    figures = ((arm, figure_for(sums, measure.key, measure.unit)) for arm, sums in enumerate(trial.sums))
    values = ", ".join(
        f"{amount(one.value, measure.unit)}{sign} at {trial.arms[arm].label}" for arm, one in figures if one
    )
    shown = [one for one in changes if one.verdict in (HIGH, LOW)]
    most = max(shown or changes, key=lambda one: abs(one.figure.value))
    start = "From" if shown else "No change is shown: from"
    step = f"{start} {trial.arms[trial.now or 0].label} to {trial.arms[most.arm].label} it changes by"
    rest = f"{values}. {step} {with_interval(most.figure, unit)}.{what_it_depends_on(most.figure, unit)}"
    return Headline("sweep", most.verdict, f"{measure.name}:", rest, trial.typical(most.arm, measure.key))


def _size(changes: Sequence[_Change]) -> float:
    """The largest that is shown, in widths of its own interval."""
    shown = (one.figure for one in changes if one.verdict in (HIGH, LOW))
    return max((abs(one.value) / (one.high - one.low) for one in shown), default=0)


def _charts(
    trial: Trial, findings: Sequence[Finding], measures: Sequence[Measure]
) -> Iterator[Chart | Matrix]:
    option, columns = trial.plan.option, [_column(trial, arm) for arm in range(len(trial.arms))]
    if gaps := _worst_gaps(findings):
        rows = [Row(columns[arm], gap, _verdict_on_value(findings, arm)) for arm, (_, gap) in gaps.items()]
        yield Chart("sweep", f"The widest gap from a fair share, by {option}", POINTS, rows, 0)
    shares: dict[str, list[Row]] = {}
    for one in sorted(findings, key=lambda one: (SHARES.index(one.kind), in_counting_order(one.subject))):
        row = Row(columns[one.arm or 0], one.figure, one.verdict)
        shares.setdefault(name_of(trial, one.kind, one.subject), []).append(row)
    if shares:
        yield Matrix("sweep", f"Wins in %, by {option}", SHARE, columns, shares)
    for measure in measures:
        figures = zip(
            columns, (figure_for(sums, measure.key, measure.unit) for sums in trial.sums), strict=True
        )
        rows = [Row(column, figure) for column, figure in figures if figure]
        if len({row.figure.value for row in rows}) > 1:
            yield Chart("sweep", f"{measure.name}, by {option}", measure.unit, rows)


def sweep_report(trial: Trial) -> Report:
    findings, measures = findings_of(trial, SHARES), measures_of(trial)
    wins = {one.key: Measure(one.key, f"Wins of {name_of(trial, *one.key)}", SHARE) for one in findings}
    changes = _changes(trial, [*measures, *(wins[key] for key in sorted(wins))])
    told = [one for one in changes if _size(changes[one]) or one.key == _ALWAYS_TOLD]
    headlines = [
        _story(trial, one, changes[one]) for one in sorted(told, key=lambda one: -_size(changes[one]))
    ]
    if rest := [one.name for one in measures if one in changes and one not in told]:
        names = "; ".join(name[0].lower() + name[1:] for name in rest)
        headlines.append(Headline("sweep", UNSURE, "No change is shown in the rest:", f"{names}."))
    ranking: list[int] = []
    if findings:
        ranking, first = _fairest(trial, findings)
        headlines.insert(0, first)

    def worded(one: Finding) -> str:
        share = f"{with_interval(one.figure, SHARE)}, where {amount(one.fair, SHARE)}% is fair"
        return f"{capitalised(name_of(trial, *one.key))} wins {share}, with {_setting(trial, one.arm or 0)}."

    data = {
        **common_data(trial),
        "option": trial.plan.option,
        "fairest": trial.arms[ranking[0]].label if ranking else None,
        "as_fair": [trial.arms[arm].label for arm in ranking[1:]],
        "notes": [{"text": one.text, "game": one.game} for one in headlines],
        "values": {
            arm.label: {
                "games": sums.count(),
                "findings": [
                    finding_as_data(
                        trial, one, worded(one), trial.typical(place, one.key, shows=one.gap >= 0)
                    )
                    for one in findings
                    if one.arm == place
                ],
                "measures": {
                    one.name: as_data(own) for one in measures if (own := figure_for(sums, one.key, one.unit))
                },
                "changes": {
                    one.name: {**as_data(change.figure), "verdict": change.verdict}
                    for one, own in changes.items()
                    for change in own
                    if change.arm == place
                },
            }
            for place, (arm, sums) in enumerate(zip(trial.arms, trial.sums, strict=True))
        },
    }
    title = f"A sweep of {trial.plan.option} in {trial.book.scenario.title}"
    charts = [*_charts(trial, findings, measures)]
    return Report(title, what_was_played(trial), command_of(trial), method_of(trial), headlines, charts, data)
