"""Charts drawn as text."""

import pytest
from rich.cells import cell_len

from gm_assist.playtest.intervals import IntervalEstimate
from gm_assist.playtest.rendering import chart_lines, report_text
from gm_assist.playtest.report import (
    SHARE,
    EstimateChart,
    EstimateChartEntry,
    EstimateChartStyle,
    PlaytestReport,
)

HALF = IntervalEstimate(0.5, 0.25, 0.75)


def report_with(style, entries, **more):
    return PlaytestReport("Title", [], [EstimateChart("Wins", style, SHARE, entries, **more)], [], {})


def rows_of(report, width=80):
    return report_text(report, width).splitlines()[3:]


def test_a_bar_is_solid_to_the_low_end_and_shaded_to_the_high_end():
    report = report_with(EstimateChartStyle.BARS, [EstimateChartEntry("seat 1", HALF, note="a note")])
    assert rows_of(report) == ["  seat 1  ████▒▒▒▒▒▒▒▒       50.0% (25.0 to 75.0)", "    a note"]


def test_the_whiskers_of_a_dot_have_the_emphasis_of_its_verdict():
    report = report_with(
        EstimateChartStyle.DOTS,
        [EstimateChartEntry("Host", IntervalEstimate(0.5, 0.45, 0.55), "high")],
        fair=0.2,
    )
    *_, row, _ = chart_lines(report.charts[0], report, 80)
    assert "".join(text for text, emphasis in row if emphasis == "high").replace("─", "") == "├┤ ▲ "


def test_the_widest_differences_fit_the_smallest_screen():
    columns, widest = ["low odds", "usual odds", "high odds"], IntervalEstimate(-0.1, -1, 1)
    entries = [
        EstimateChartEntry("seat 1 wins", widest, column=name, note="100.0% → 90.0%", unit=SHARE)
        for name in columns
    ]
    rows = rows_of(report_with(EstimateChartStyle.DIFFERENCE_MATRIX, entries, columns=columns))
    assert rows[-1].count("-100.0 to +100.0") == 3
    assert {*map(len, rows)} == {72}


@pytest.mark.parametrize("style", EstimateChartStyle)
def test_a_scenarios_words_stay_text_and_wide_letters_keep_the_columns_straight(style):
    labels = ["[bold]a[/]", "主人公", "b\x1b[2J"]
    entries = [EstimateChartEntry(label, HALF, column="x", unit=SHARE) for label in labels]
    rows = [
        row
        for row in rows_of(report_with(style, entries, columns=["x"]))
        if "50" in row and "0%  " not in row
    ]
    assert "[bold]a[/]" in rows[0]
    assert "\x1b" not in rows[2]
    assert len({cell_len(row) for row in rows}) == 1
