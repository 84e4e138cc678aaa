"""The report of a study."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from gm_assist.lab.evidence import HIGH, LOW
from gm_assist.lab.findings import KINDS, SHARES, Finding, findings_of
from gm_assist.lab.measures import figure_for, measures_of
from gm_assist.lab.method import command_of, common_data, method_of, what_was_played
from gm_assist.lab.notes import course_charts, never_came_up, notes_of, warnings_of
from gm_assist.lab.readings import BETWEEN
from gm_assist.lab.report import POINTS, SHARE, Chart, Matrix, Report, Row, as_data
from gm_assist.lab.sentences import headline_of, headlines_of, name_of, topic_of, with_players
from gm_assist.lab.trial import Trial

_TITLES = {
    "seat": "Wins by seat",
    "role": "Wins by role",
    "initiative": "Wins by who goes first in turn 1",
    "tempo": "What winning one turn's draw for the order adds to the chance of winning",
    "pair": "The row's lead in wins over the column, in points",
    "card": "What drawing each card adds to the chance of winning",
    "action": "What being able to take each action adds to a player's wins",
    "skill": "What a bot wins more than a random player in its place",
}


def in_counting_order(name: str) -> str:
    """So that seat 2 comes before seat 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name)


def _mirrored(row: Row, label: str) -> Row:
    value, low, high = row.figure[:3]
    verdict = {HIGH: LOW, LOW: HIGH}.get(row.verdict, row.verdict)
    return Row(label, row.figure._replace(value=-value, low=-high, high=-low), verdict)


def _matrix(trial: Trial, title: str, group: Sequence[Finding]) -> Matrix:
    kind, rows = group[0].kind, dict[str, list[Row]]()
    for one in group:
        row, column = (
            name_of(trial, "role" if kind == "pair" else "", part) for part in one.subject.split(BETWEEN)
        )
        rows.setdefault(row, []).append(cell := Row(column, one.figure, one.verdict))
        if kind == "pair":
            rows.setdefault(column, []).append(_mirrored(cell, row))
    if kind == "pair":
        names = sorted(rows, key=lambda name: -sum(cell.figure.value for cell in rows[name]))
        return Matrix(kind, title, POINTS, names, {name: rows[name] for name in names})
    columns = sorted({cell.label for cells in rows.values() for cell in cells}, key=in_counting_order)
    return Matrix(
        kind, title, SHARE, columns, {name: rows[name] for name in sorted(rows, key=in_counting_order)}
    )


def _charts(trial: Trial, findings: Sequence[Finding]) -> Iterator[Chart | Matrix]:
    ordered = sorted(findings, key=lambda one: ([*KINDS].index(one.kind), one.arm or 0, -one.figure.value))
    for (kind, arm), alike in groupby(ordered, lambda one: (one.kind, one.arm)):
        group = [*alike]
        title = (_TITLES.get(kind) or f"Wins by {', '.join(trial.plan.by)}") + with_players(trial, [arm])
        if kind in ("seat", "initiative", "split"):
            group.sort(key=lambda one: in_counting_order(one.subject))
        if group[0].subject.partition(BETWEEN)[2]:
            yield _matrix(trial, title, group)
        else:
            rows = [Row(name_of(trial, kind, one.subject), one.figure, one.verdict) for one in group]
            yield Chart(topic_of(kind), title, SHARE if kind in SHARES else POINTS, rows, group[0].fair)


def finding_as_data(trial: Trial, one: Finding, text: str, game: str | None) -> dict[str, Any]:
    return {
        "kind": topic_of(one.kind),
        "subject": (" against " if one.kind == "pair" else ", ").join(
            filter(None, one.subject.split(BETWEEN))
        ),
        "verdict": one.verdict,
        "text": text,
        "players": None if one.arm is None else trial.arms[one.arm].setups[0].players,
        **as_data(one.figure),
        "fair": round(one.fair, 5),
        "margin": KINDS[one.kind].margin,
        "depends_on": one.depends_on,
        "game": game,
    }


def study_report(trial: Trial) -> Report:
    findings, notes = findings_of(trial), [*notes_of(trial)]
    headlines = [*headlines_of(trial, findings)]
    at = sum(one.verdict in (HIGH, LOW) and one.topic in SHARES for one in headlines)
    headlines[at:at] = warnings_of(trial)
    worded = [(one, headline_of(trial, one, findings)) for one in findings]
    data = {
        **common_data(trial),
        "findings": [finding_as_data(trial, one, line.text, line.game) for one, line in worded],
        "notes": [{"text": one.text, "game": one.game} for one in notes],
        "by_players": {
            arm.label: {
                "games": sums.count(),
                "settled": place in trial.settled,
                "measures": {
                    one.name: as_data(figure)
                    for one in measures_of(trial)
                    if (figure := figure_for(sums, one.key, one.unit))
                },
            }
            for place, (arm, sums) in enumerate(zip(trial.arms, trial.sums, strict=True))
        },
        "never": never_came_up(trial),
    }
    title, charts = (
        f"A study of {trial.book.scenario.title}",
        [*_charts(trial, findings), *course_charts(trial)],
    )
    return Report(
        title, what_was_played(trial), command_of(trial), method_of(trial), headlines + notes, charts, data
    )
