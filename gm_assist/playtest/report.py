"""The contents of a playtesting report and of its charts, apart from how they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from math import ceil, floor, inf, log10
from typing import Any, NamedTuple

from gm_assist.playtest.evidence import FAIR, HIGH, LOW, UNSURE
from gm_assist.playtest.intervals import IntervalEstimate

SHARE, POINTS, NUMBER = "share", "points", "number"
"""The units of a measure: a share of games, a difference between two shares, and a plain number."""
UNIT_SUFFIXES = {SHARE: "%", POINTS: " points", NUMBER: ""}
MODEL = "model"
"""The topic, and also the verdict, of a headline that reports a fault in the playtest model."""
VERDICT_MARKS = {HIGH: "▲", LOW: "▼", FAIR: "=", UNSURE: "?", MODEL: "!", "": "·"}
"""The symbol that stands for each verdict. The empty verdict is that of a figure which is not judged."""
CHANGED_TOPIC = "changed"
"""The topic of the headlines that say what an edit of the scenario file has changed."""
UNSETTLED_TOPIC = "unsettled"
"""The topic of the headlines that say which questions the games have not answered."""
CAVEAT = "These results speak of the scenario's structure with these bots and odds, not of real armies."
_MOST_CHANGES_LISTED = 10
MOST_MAIN_FINDINGS = 5
_USELESS_WIDTHS = {SHARE: 0.9, POINTS: 0.6, NUMBER: inf}
"""For each unit, the width at which a confidence interval is too wide to be worth printing.

The interval of a difference in shares is printed at any width if it excludes 0.
"""


def capitalised(text: str) -> str:
    """Return text with its first letter as a capital, and the rest unchanged."""
    return text[:1].upper() + text[1:]


def format_value(value: float, unit: str) -> str:
    """Return a value as text without its unit's suffix, such as `41.7` for a share or `+2.5` for points."""
    text = {SHARE: f"{100 * value:.1f}", POINTS: f"{100 * value:+.1f}", NUMBER: f"{value:.2f}"}[unit]
    return text.replace("-", "−") if float(text) else text.lstrip("+-")


def format_estimate(estimate: IntervalEstimate, unit: str) -> str:
    """Return a value with its unit and its interval, such as `41.7% (35.0 to 48.4)`."""
    value, low, high = (format_value(number, unit) for number in estimate)
    return f"{value}{UNIT_SUFFIXES[unit]} ({low} to {high})"


def says_something(estimate: IntervalEstimate, unit: str) -> bool:
    """Say whether an estimate's interval is narrow enough to be worth printing."""
    has_a_sign = unit == POINTS and not estimate.low <= 0 <= estimate.high
    return has_a_sign or estimate.high - estimate.low < _USELESS_WIDTHS[unit]


class EstimateChartStyle(Enum):
    """The ways in which a chart of estimates can be laid out."""

    BARS = auto()
    """A bar from 0 for each entry, with its interval shaded."""
    DOTS = auto()
    """A dot with whiskers for each entry, on a scale that may have a line at the fair value."""
    VERDICT_MATRIX = auto()
    """A grid of values, each with the mark of its verdict."""
    MARGIN_MATRIX = auto()
    """A grid of percentages, each with ± the longer arm of its interval."""
    DIFFERENCE_MATRIX = auto()
    """A grid of signed differences, each with its interval below it."""


class EstimateChartEntry(NamedTuple):
    """One estimate in a chart: a whole row of a bar chart or dot plot, or one cell of a matrix."""

    label: str
    """The name of the entry's row."""
    estimate: IntervalEstimate
    verdict: str = ""
    column: str = ""
    """In a matrix, the name of the entry's column."""
    note: str = ""
    """A remark that is printed under the entry's row."""
    unit: str = ""
    """The entry's own unit, in a chart that mixes several."""
    earlier_value: float | None = None
    """The value that the entry had before the scenario file was edited."""


class EstimateChart(NamedTuple):
    """A titled chart of estimates with their confidence intervals, such as each seat's share of wins."""

    title: str
    style: EstimateChartStyle
    unit: str
    entries: Sequence[EstimateChartEntry]
    topic: str = ""
    """What the chart is about, such as `seat`, by which the screen picks the charts for a question."""
    fair: float | None = None
    """The value at which a dot plot has its line."""
    columns: Sequence[str] = ()
    """The names of a matrix's columns, in order."""
    footnotes: Sequence[str] = ()

    def rows(self) -> dict[str, dict[str, EstimateChartEntry]]:
        """Return a matrix's entries by row and then by column."""
        rows: dict[str, dict[str, EstimateChartEntry]] = {}
        for entry in self.entries:
            rows.setdefault(entry.label, {})[entry.column] = entry
        return rows

    @property
    def shows_wins(self) -> bool:
        """Whether this is a dot plot of shares of wins. All of those in a report have one scale."""
        return self.unit == SHARE and self.fair is not None


class EstimateChartAxis(NamedTuple):
    """The horizontal axis of a dot plot, from one round number to another, with the step of its ticks."""

    least: float
    most: float
    step: float

    def position(self, value: float) -> float:
        """Return where a value lies on the axis, from 0 at the left end to 1 at the right."""
        return min(max((value - self.least) / (self.most - self.least), 0), 1)

    def ticks(self, unit: str) -> dict[str, float]:
        """Return the label of each tick, with its position on the axis."""
        steps = round((self.most - self.least) / self.step)
        factor, suffix = 1 if unit == NUMBER else 100, "%" if unit == SHARE else ""
        return {
            f"{round(factor * value, 6) + 0:g}{suffix}".replace("-", "−"): self.position(value)
            for value in (self.least + self.step * index for index in range(steps + 1))
        }


class PlaytestReportHeadline(NamedTuple):
    """A finding, or several that are alike, put into a sentence or two for the top of a report."""

    topic: str
    """What the finding is about, such as `seat`, by which the screen picks the headlines for a question."""
    verdict: str
    claim: str
    """The opening words, which are shown in bold."""
    details: str = ""
    """The rest of the first sentence, with the figures."""
    game: str | None = None
    """The name of a typical game that shows the finding."""
    more: str = ""
    """Further sentences, which say what the finding depends on and how it comes about."""
    chart: str | None = None
    """The title of the chart that shows the finding."""

    @property
    def is_a_problem(self) -> bool:
        """Whether the finding points to something that the designer should fix.

        That means a fault in the model, or a verdict of high or low. Verdicts on skill and on actions are
        excepted, since those are meant to affect who wins.
        """
        return self.topic == MODEL or (self.verdict in (HIGH, LOW) and self.topic not in ("skill", "action"))

    @property
    def sentence(self) -> str:
        return f"{self.claim} {self.details}".strip()

    @property
    def text(self) -> str:
        """All the headline's sentences."""
        return f"{self.sentence} {self.more}".strip()


class MainFinding(NamedTuple):
    """One of the few findings that a report opens with, and its chart."""

    headline: PlaytestReportHeadline
    chart: EstimateChart | None
    others: Sequence[PlaytestReportHeadline]
    """The other findings that the same chart shows."""


class ReportLayout(NamedTuple):
    """The parts of a study's or a sweep's report, in the order in which they are printed."""

    opening: Sequence[PlaytestReportHeadline]
    """The headlines that are summarised at the top of the report. Each is also in `main_findings`."""
    main_findings: Sequence[MainFinding]
    unsettled: Sequence[PlaytestReportHeadline]
    other_findings: Sequence[PlaytestReportHeadline]
    notes: Sequence[PlaytestReportHeadline]
    """The sentences on how the games go, which have no verdict."""
    other_charts: Sequence[EstimateChart]


class PlaytestReportTextSection(NamedTuple):
    """A heading and some paragraphs of text, which stand among the charts of a report."""

    heading: str
    paragraphs: Sequence[str]


@dataclass(frozen=True, slots=True)
class PlaytestReport:
    """The results of a playtesting experiment, ready to be printed, shown on screen or written as a page."""

    title: str
    introduction: list[str]
    """The paragraphs that say what was played."""
    body: Sequence[EstimateChart | PlaytestReportTextSection]
    method: list[str]
    """The closing paragraphs, which say how the results were reached and what they cannot tell."""
    data: dict[str, Any]
    """The results as `--json` prints them."""
    headlines: list[PlaytestReportHeadline] = field(default_factory=list)
    """The findings, the worst first. A simulation's report has only the findings of faults in the model."""
    command: str | None = None
    """The command line that repeats a study or a sweep. The plain reports of the other presets have none."""

    @property
    def charts(self) -> list[EstimateChart]:
        """The charts in the report's body."""
        return [part for part in self.body if isinstance(part, EstimateChart)]

    def layout(self) -> ReportLayout:
        """Arrange the headlines and charts into the sections of a study's or a sweep's report.

        Each main finding has a different chart, and findings on different topics are preferred.
        """
        charts, unsettled = {chart.title: chart for chart in self.charts}, list[PlaytestReportHeadline]()
        by_chart: dict[object, list[PlaytestReportHeadline]] = {}
        for headline in self.headlines:
            if headline.topic == UNSETTLED_TOPIC:
                unsettled.append(headline)
            elif headline.chart in charts or headline.topic == MODEL:
                by_chart.setdefault(headline.chart, []).append(headline)
        found = [
            MainFinding(first, charts.get(first.chart or ""), rest) for first, *rest in by_chart.values()
        ]
        topics = [each.headline.topic for each in found]
        places = sorted(range(len(found)), key=lambda place: topics[place] in topics[:place])
        main = [found[place] for place in sorted(places[:MOST_MAIN_FINDINGS])]
        shown = [*unsettled, *(headline for each in main for headline in (each.headline, *each.others))]
        rest = [headline for headline in self.headlines if headline not in shown]
        spare = [headline for each in main for headline in each.others if headline.verdict]
        opening = sorted(
            [*(each.headline for each in main), *spare],
            key=lambda headline: not (headline is self.headlines[0] or headline.is_a_problem),
        )[:MOST_MAIN_FINDINGS]
        return ReportLayout(
            sorted(opening, key=self.headlines.index),
            main,
            unsettled,
            [headline for headline in rest if headline.verdict],
            [headline for headline in rest if not headline.verdict],
            [chart for chart in self.charts if all(chart is not each.chart for each in main)],
        )

    def scale_for(self, chart: EstimateChart) -> EstimateChartAxis:
        """Return a dot plot's axis. It goes by the values, so that it holds still as intervals narrow."""
        sharing = [other for other in self.charts if other.shows_wins] if chart.shows_wins else [chart]
        values = [0, *(entry.estimate.value for other in sharing for entry in other.entries)]
        estimates = [entry.estimate for entry in chart.entries]
        room = 0.15 * (max(values) - min(values)) or 0.01
        if chart.unit != SHARE and chart.fair is not None:
            room = max(room, *(min(estimate.high - estimate.value, 0.1) for estimate in estimates))
        goes_below_zero = chart.unit != SHARE and (min(values) < 0 or any(each.low < 0 for each in estimates))
        least, most = min(values) - room if goes_below_zero else 0, max(values) + room
        most = min(most, 1) if chart.unit == SHARE else most
        power = 10.0 ** floor(log10((most - least) / 5))
        step = next(factor * power for factor in (1, 2, 5, 10) if (most - least) / (factor * power) <= 5)
        return EstimateChartAxis(floor(least / step) * step, ceil(round(most / step, 6)) * step, step)


def with_changes_marked(report: PlaytestReport, earlier: PlaytestReport) -> PlaytestReport:
    """Return a report that also shows how it differs from one on an earlier version of the scenario file.

    Its charts have the earlier values, and it is led by the figures whose old and new intervals are apart.
    """
    earlier_entries = {
        (chart.title, entry.label, entry.column): entry for chart in earlier.charts for entry in chart.entries
    }
    charts, changes = [], []
    for chart in report.charts:
        entries = []
        for entry in chart.entries:
            if before := earlier_entries.get((chart.title, entry.label, entry.column)):
                entry = entry._replace(earlier_value=before.estimate.value)
                old, new = before.estimate, entry.estimate
                if (gap := max(new.low - old.high, old.low - new.high)) > 0:
                    changes.append((-gap / (new.high - new.low), _change_headline(chart, before, entry)))
            entries.append(entry)
        charts.append(chart._replace(entries=entries))
    headlines = [headline for _, headline in sorted(changes)[:_MOST_CHANGES_LISTED]]
    if not headlines:
        claim = (
            "It is too early to tell what saving the file has changed."
            if report.data["interrupted"]
            else "Saving the file has made no clear change."
        )
        headlines = [PlaytestReportHeadline(CHANGED_TOPIC, "", claim, "○ marks each old figure.")]
    return replace(report, headlines=headlines + report.headlines, body=charts)


def _change_headline(
    chart: EstimateChart, before: EstimateChartEntry, after: EstimateChartEntry
) -> PlaytestReportHeadline:
    old, new = before.estimate.value, after.estimate.value
    name = ", ".join(filter(None, [chart.title, after.label, after.column]))
    values = f"{format_value(old, chart.unit)} → {format_value(new, chart.unit)}{UNIT_SUFFIXES[chart.unit]}"
    verdicts = f", {before.verdict} → {after.verdict}" if before.verdict != after.verdict else ""
    return PlaytestReportHeadline(
        CHANGED_TOPIC, HIGH if new > old else LOW, f"Changed. {name}:", f"{values}{verdicts}."
    )
