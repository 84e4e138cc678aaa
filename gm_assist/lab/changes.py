"""What differs between the reports on two versions of a file."""

from collections.abc import Iterator
from dataclasses import replace

from gm_assist.lab.evidence import HIGH, LOW
from gm_assist.lab.report import POINTS, SHARE, Chart, Headline, Report, Row, amount

CHANGED = "changed"
_MOST_TOLD = 10


def _rows(report: Report) -> Iterator[tuple[tuple[str, str], str, Row]]:
    """Each with its chart's title and its name, and its unit."""
    for chart in report.charts:
        if isinstance(chart, Chart):
            yield from (((chart.title, row.label), chart.unit, row) for row in chart.rows)
        else:
            for name, cells in chart.rows.items():
                yield from (((chart.title, f"{name}, {cell.label}"), chart.unit, cell) for cell in cells)


def beside(report: Report, before: Report) -> Report:
    """With each old value in its chart, and led by the figures whose old and new intervals are apart."""
    old, moved = {place: row for place, _, row in _rows(before)}, []
    for (title, name), unit, row in _rows(report):
        was, now = old.get((title, name)), row.figure
        if was and (gap := max(now.low - was.figure.high, was.figure.low - now.high)) > 0:
            sign = {SHARE: "%", POINTS: " points"}.get(unit, "")
            verdicts = f", {was.verdict} → {row.verdict}" if was.verdict != row.verdict else ""
            rest = f"{amount(was.figure.value, unit)} → {amount(now.value, unit)}{sign}{verdicts}."
            way = HIGH if now.value > was.figure.value else LOW
            moved.append(
                (-gap / (now.high - now.low), Headline(CHANGED, way, f"Changed. {title}, {name}:", rest))
            )
    told = [one for _, one in sorted(moved)[:_MOST_TOLD]] or [
        Headline(
            CHANGED,
            "",
            "It is too early to tell what saving the file has changed."
            if report.data["interrupted"]
            else "Saving the file has made no clear change.",
            "○ marks each old figure.",
        )
    ]
    charts = [
        chart._replace(
            rows=[
                row._replace(was=was.figure.value) if (was := old.get((chart.title, row.label))) else row
                for row in chart.rows
            ]
        )
        if isinstance(chart, Chart)
        else chart
        for chart in report.charts
    ]
    return replace(report, headlines=told + report.headlines, charts=charts)
