"""A report as lines for a terminal."""

from collections.abc import Iterator
from textwrap import wrap

from gm_assist.lab.drawing import LEGEND, drawn
from gm_assist.lab.report import MARKS, Report

_UNBROKEN = "\N{NO-BREAK SPACE}"


def report_lines(report: Report, width: int) -> Iterator[str]:
    def wrapped(text: str, lead: str = "  ") -> list[str]:
        return [
            one.replace(_UNBROKEN, " ")
            for one in wrap(text, width, initial_indent=lead, subsequent_indent=" " * len(lead))
        ]

    yield from (report.title, *(one for text in report.about for one in wrapped(text)))
    if not report.headlines:
        return
    yield from ("", "Findings, the worst first")
    for one in report.headlines:
        yield from wrapped(
            one.text + (f" [game{_UNBROKEN}{one.game}]" if one.game else ""), f"  {MARKS[one.verdict]} "
        )
    for chart in report.charts:
        yield ""
        yield from (
            "".join(stroke.text for stroke in row).rstrip() for row in drawn(chart, report.charts, width)
        )
    yield from ("", *wrapped(LEGEND), "", "Method")
    for text in report.method:
        yield from wrapped(text)
    yield from (
        "",
        f"  {report.command}",
        *wrapped("repeats this. Add --save GAME to keep one of the games that are named above."),
    )
