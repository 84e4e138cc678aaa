"""Draws a playtesting report: as lines of text for a terminal or the screen, or as one web page."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from gm_assist import __version__
from gm_assist.playtest.report import (
    SHARE,
    VERDICT_MARKS,
    EstimateChart,
    EstimateChartAxis,
    EstimateChartEntry,
    EstimateChartStyle,
    PlaytestReport,
    PlaytestReportHeadline,
    format_estimate,
    format_value,
)
from gm_assist.text import printable

Item = TypeVar("Item")

LEGEND = "● measured  ├─┤ interval  ▲ high  ▼ low  = fair  ? cannot tell"
PLAIN, FAINT, STRONG = "", "faint", "strong"
"""The kinds of emphasis that text can have, besides that of a verdict."""
_LONGEST_LABEL = 24
_BAR_WIDTH = 16
_BAR_FIGURES_WIDTH = 24
"""The room for the value and the interval that follow a bar."""
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"


class EmphasisedText(NamedTuple):
    """A piece of a line of text, with the verdict or other emphasis by which the screen colours it."""

    text: str
    emphasis: str = PLAIN


TextLine: TypeAlias = list[EmphasisedText]


def report_page(report: PlaytestReport) -> str:
    """Return a study's or a sweep's report as one HTML page, which loads nothing else."""
    from gm_assist.reports.html_templates import html_template  # Jinja is slow to import

    page = html_template(__package__, "report.html").render(
        report=report,
        version=__version__,
        marks=VERDICT_MARKS,
        format_value=format_value,
        format_estimate=format_estimate,
    )
    return printable(page)


def report_text(report: PlaytestReport, width: int) -> str:
    """Return a whole report as plain text for a terminal of this width."""
    return "\n".join("".join(piece.text for piece in line) for line in report_lines(report, width))


def report_lines(report: PlaytestReport, width: int) -> Iterator[TextLine]:
    """Yield the lines of a whole report, laid out for this width."""
    yield _heading(report.title)
    if report.command:
        yield from _lines_with_findings(report, width)
        return

    def paragraphs(texts: Iterable[str]) -> Iterator[TextLine]:
        return (line for text in texts for line in _wrapped(text, width, "  ", "    "))

    yield from _headline_lines(report.headlines, width)
    yield from paragraphs(report.introduction)
    for part in report.body:
        yield []
        if isinstance(part, EstimateChart):
            yield from (*chart_lines(part, report, width), *paragraphs(part.footnotes))
        else:
            yield from (_heading(part.heading), *paragraphs(part.paragraphs))
    yield from ([], *paragraphs(report.method))


def _lines_with_findings(report: PlaytestReport, width: int) -> Iterator[TextLine]:
    """Yield the lines of a study's or a sweep's report that come after its title."""

    def paragraphs(texts: Iterable[str]) -> Iterator[TextLine]:
        return (line for text in texts for line in _wrapped(text, width, "  ", "  "))

    if not report.headlines:
        yield from paragraphs(report.introduction)
        return
    layout = report.layout()
    opening = [headline._replace(more="", game=None) for headline in layout.opening]
    yield from (
        *paragraphs(report.introduction[:1]),
        [],
        *_headline_lines([*opening, *layout.unsettled], width),
    )
    for headline, chart, others in layout.main_findings:
        yield from ([], *(chart_lines(chart, report, width) if chart else ()))
        yield from paragraphs(chart.footnotes if chart else ())
        yield from _headline_lines([headline, *others] if headline.more or headline.game else others, width)
    for heading, headlines in (("Other findings", layout.other_findings), ("How the games go", layout.notes)):
        yield from ([], _heading(heading), *_headline_lines(headlines, width)) if headlines else ()
    for chart in layout.other_charts:
        yield from ([], *chart_lines(chart, report, width), *paragraphs(chart.footnotes))
    yield from ([], *paragraphs([LEGEND]))
    if report.introduction[1:]:
        yield from ([], _heading("What this rests on"), *paragraphs(report.introduction[1:]))
    yield from ([], _heading("Method"), *paragraphs(report.method))
    yield from ([], [EmphasisedText(printable(f"  {report.command}"))])
    yield from paragraphs(["repeats this. Add --save GAME to keep one of the games that are named above."])


def _headline_lines(headlines: Iterable[PlaytestReportHeadline], width: int) -> Iterator[TextLine]:
    for headline in headlines:
        game = f" [game{_NO_BREAK_SPACE}{headline.game}]" if headline.game else ""
        yield from _wrapped(headline.text + game, width, f"  {VERDICT_MARKS[headline.verdict]} ", "    ")


def chart_lines(chart: EstimateChart, report: PlaytestReport, width: int) -> Iterator[TextLine]:
    """Yield the lines of one of a report's charts, with its title, laid out for this width."""
    yield from map(_heading, textwrap.wrap(chart.title, width) if report.command else [chart.title])
    if not chart.entries:
        return
    match chart.style:
        case EstimateChartStyle.BARS:
            yield from _bars(chart, width)
        case EstimateChartStyle.DOTS:
            yield from _dots(chart, report, width)
        case EstimateChartStyle.VERDICT_MATRIX:
            yield from _verdict_matrix(chart, width)
        case EstimateChartStyle.MARGIN_MATRIX:
            yield from _margin_matrix(chart, width)
        case EstimateChartStyle.DIFFERENCE_MATRIX:
            yield from _difference_matrix(chart)


def _heading(text: str) -> TextLine:
    return [EmphasisedText(printable(text), STRONG)]


def _wrapped(text: str, width: int, first_indent: str, later_indent: str) -> Iterator[TextLine]:
    for line in textwrap.wrap(text, width, initial_indent=first_indent, subsequent_indent=later_indent):
        yield [EmphasisedText(printable(line.replace(_NO_BREAK_SPACE, " ")))]


# Tables

_TableRow: TypeAlias = Sequence[RenderableType] | EmphasisedText
"""Either a cell for each column, or one line that runs across all the columns."""
_STYLES = {
    emphasis: Style(meta={"emphasis": emphasis}) for emphasis in (FAINT, STRONG, *VERDICT_MARKS) if emphasis
}
"""A Rich style for each kind of emphasis, by which that is known again once Rich has laid a table out."""
_EMPHASES: dict[Style | None, str] = {style: emphasis for emphasis, style in _STYLES.items()}


@cache
def _console() -> Console:
    """Return a console that is so wide that Rich never narrows a column."""
    return Console(width=10_000)


def _text(text: str, emphasis: str = PLAIN) -> Text:
    return Text(printable(text), _STYLES.get(emphasis, ""))


def _label(text: str, width: int) -> Text:
    """Return a label broken into lines. Rich would break a long id mid-word, and not at its hyphens."""
    return _text("\n".join(textwrap.wrap(text, width)))


def _column(width: int, *, right: bool = False) -> Column:
    """Return a column of exactly this width, in which a longer line is cut short with an ellipsis."""
    return Column(width=width, no_wrap=True, justify="right" if right else "left", vertical="bottom")


def _table(columns: Sequence[Column], rows: Iterable[_TableRow]) -> Iterator[TextLine]:
    """Have Rich lay out a table without borders or padding, and yield its lines."""
    for is_across, consecutive in groupby(rows, lambda row: isinstance(row, EmphasisedText)):
        table = Table.grid(*(column.copy() for column in columns))
        for row in consecutive:
            if isinstance(row, EmphasisedText):
                yield [row._replace(text=printable(row.text))]
            else:
                table.add_row(*row)
        for segments in () if is_across else _console().render_lines(table, pad=False):
            line = [EmphasisedText(segment.text, _EMPHASES.get(segment.style, PLAIN)) for segment in segments]
            while line and not line[-1].text.strip():
                line.pop()
            yield [*line[:-1], line[-1]._replace(text=line[-1].text.rstrip())] if line else []


def _in_parts(items: Sequence[Item], count: int) -> Iterator[Sequence[Item]]:
    """Split a sequence into consecutive parts of at most `count` items, and at least one."""
    return (items[start : start + max(count, 1)] for start in range(0, len(items), max(count, 1)))


# The styles of chart


def _plain_number(value: float, unit: str, sign: str = "") -> str:
    """Return a number as `simulate` and `compare` print it, with a keyboard's minus sign."""
    return f"{100 * value:{sign}.1f}" if unit == SHARE else f"{value:{sign}.2f}"


def _bars(chart: EstimateChart, width: int) -> Iterator[TextLine]:
    """Draw bars in which █ reaches the near end of the interval, and ▒ the far end."""
    ends = [abs(end) for entry in chart.entries for end in (entry.estimate.low, entry.estimate.high)]
    full_bar, suffix = (1, "%") if chart.unit == SHARE else (max(ends) or 1, "")
    longest_label = max(cell_len(entry.label) for entry in chart.entries)
    label_width = min(longest_label, max(width - _BAR_WIDTH - _BAR_FIGURES_WIDTH - 4, 10))
    rows: list[_TableRow] = []
    for entry in chart.entries:
        value, low, high = entry.estimate
        direction = 1 if value >= 0 else -1
        near, far = sorted(round(_BAR_WIDTH * max(end * direction, 0) / full_bar) for end in (low, high))
        value_text, low_text, high_text = (_plain_number(number, chart.unit) for number in entry.estimate)
        bar, figures = "█" * near + "▒" * (far - near), f"{value_text:>6}{suffix} ({low_text} to {high_text})"
        rows.append(["", _label(entry.label, label_width), _text(f"  {bar}"), _text(figures)])
        rows += [EmphasisedText(f"    {entry.note}")] if entry.note else []
    columns = [_column(2), _label_column(label_width), _column(_BAR_WIDTH + 3), Column(vertical="bottom")]
    return _table(columns, rows)


def _label_column(width: int) -> Column:
    """Return a column of exactly this width, in which a longer line goes on in the next."""
    return Column(width=max(width, 1), overflow="fold", vertical="bottom")


def _dots(chart: EstimateChart, report: PlaytestReport, width: int) -> Iterator[TextLine]:
    """Draw a dot plot. Plots that share a scale also have labels of one width, so that they line up."""

    def kind_of(plot: EstimateChart) -> object:
        return plot.style == EstimateChartStyle.DOTS and (
            plot.unit,
            plot.fair is None,
            report.scale_for(plot),
        )

    def interval_of(entry: EstimateChartEntry) -> str:
        return f"{format_value(entry.estimate.low, unit)} to {format_value(entry.estimate.high, unit)}"

    scale, unit, kind, has_intervals = report.scale_for(chart), chart.unit, kind_of(chart), width >= 70
    lined_up = [entry for plot in report.charts if kind_of(plot) == kind for entry in plot.entries]
    label_width = min(max(cell_len(entry.label) for entry in lined_up), _LONGEST_LABEL, width // 3)
    figures_width = 10 + max(13, *map(len, map(interval_of, lined_up))) if has_intervals else 9
    track_width = max(width - label_width - figures_width - 2, 8)

    def offset_of(position: float) -> int:
        return label_width + 2 + round(position * (track_width - 1))

    rows: list[_TableRow] = []
    if chart.fair is not None and unit == SHARE:
        words, offset = f"fair share {format_value(chart.fair, unit)}%", offset_of(scale.position(chart.fair))
        caption = f"{words} ╻".rjust(offset + 1) if offset > len(words) else " " * offset + f"╻ {words}"
        rows.append(EmphasisedText(caption))
    for entry in chart.entries:
        value = format_value(entry.estimate.value, unit) + ("%" if unit == SHARE else "")
        line = _track(entry, chart.fair, scale, track_width)
        line.append(f" {VERDICT_MARKS[entry.verdict] if entry.verdict else ' '} ", _STYLES.get(entry.verdict))
        line.append(f"{value:>6}", _STYLES[STRONG])
        line.append(f" {interval_of(entry)}" if has_intervals else "", _STYLES[FAINT])
        rows.append([_label(entry.label, label_width), line])
    axis = ""
    for label, position in scale.ticks(unit).items():
        if (start := offset_of(position) - len(label) // 2) > len(axis):
            axis = axis.ljust(start) + label
    columns = [_label_column(label_width), Column(no_wrap=True, vertical="bottom")]
    return _table(columns, [*rows, EmphasisedText(axis, FAINT)])


def _track(entry: EstimateChartEntry, fair: float | None, scale: EstimateChartAxis, width: int) -> Text:
    """Draw the ticks, whiskers, fair line and dot of one row of a dot plot, after a gap of two spaces."""

    def cell_of(value: float) -> int:
        return round(scale.position(value) * (width - 1))

    value, low, high = entry.estimate
    left, right = cell_of(low), cell_of(high)
    cells = [(" ", FAINT)] * width
    for position in scale.ticks("").values():
        cells[round(position * (width - 1))] = "·", FAINT
    cells[left : right + 1] = [("─", entry.verdict)] * (right - left + 1)
    cells[left] = "├" if low >= scale.least else "←", entry.verdict
    cells[right] = "┤" if high <= scale.most else "→", entry.verdict
    if fair is not None:
        cells[cell_of(fair)] = "╂" if left <= cell_of(fair) <= right else "┃", STRONG
    if entry.earlier_value is not None:
        cells[cell_of(entry.earlier_value)] = "○", PLAIN
    cells[cell_of(value)] = "●", STRONG
    track = Text("  ")
    for emphasis, run in groupby(cells, lambda cell: cell[1]):
        track.append("".join(character for character, _ in run), _STYLES.get(emphasis))
    return track


def _verdict_matrix(chart: EstimateChart, width: int) -> Iterator[TextLine]:
    """Draw a grid of values with their verdicts. Columns that repeat the rows are headed by number."""

    def cell(entry: EstimateChartEntry | None) -> Text:
        if entry is None:
            return _text("·", FAINT)
        value = entry.estimate.value
        text = f"{100 * value:.0f}".replace("-", "−") if is_numbered else format_value(value, chart.unit)
        return _text(text + VERDICT_MARKS[entry.verdict], entry.verdict)

    rows = chart.rows()
    is_numbered = [*chart.columns] == [*rows]
    labels = {name: f"{number:>2} {name}" if is_numbered else name for number, name in enumerate(rows, 1)}
    heads = {name: str(number) if is_numbered else name for number, name in enumerate(chart.columns, 1)}
    cell_width = 5 if is_numbered else min(max(*(cell_len(head) + 2 for head in heads.values()), 8), 14)
    label_room = max(width - cell_width * len(heads), 14)
    label_width = min(max(map(cell_len, labels.values())), _LONGEST_LABEL, label_room)
    for part in _in_parts(chart.columns, (width - label_width) // cell_width):
        heading: _TableRow = ["", *(Padding(_text(heads[name], FAINT), (0, 1)) for name in part)]
        body = [
            [_text(labels[name]), *(cell(row.get(column)) for column in part)] for name, row in rows.items()
        ]
        yield from _table(
            [_column(label_width), *[_column(cell_width, right=True)] * len(part)], [heading, *body]
        )


def _margin_matrix(chart: EstimateChart, width: int) -> Iterator[TextLine]:
    """Draw a grid of percentages, each with ± the longer arm of its interval."""

    def cell(entry: EstimateChartEntry | None) -> RenderableType:
        if entry is None:
            return _text("·")
        value, low, high = (100 * number for number in entry.estimate)
        margin = f"{max(value - low, high - value):.0f}"
        return Padding(_text(f"{value:.0f} ±{margin}"), (0, int(len(margin) == 1), 0, 0))

    rows, cell_width = chart.rows(), 10
    label_width = min(max(map(cell_len, rows)), _LONGEST_LABEL) + 2
    for part in _in_parts(chart.columns, (width - label_width) // cell_width):
        heading: _TableRow = ["", *(_label(name, cell_width - 1) for name in part)]
        body = [
            [_text(f"  {name}"), *(cell(row.get(column)) for column in part)] for name, row in rows.items()
        ]
        columns = [_column(label_width), *[Column(width=cell_width, justify="right")] * len(part)]
        yield from _table(columns, [heading, *body])


def _difference_matrix(chart: EstimateChart) -> Iterator[TextLine]:
    """Draw a grid of differences in two lines a row: the values, and then a note and the intervals."""
    label_width, cell_width = 22, 16
    lines = [["    base → variant", *chart.columns]]
    for entries in _in_parts(chart.entries, len(chart.columns)):  # by place, as two rows may have one label
        numbers = [[_plain_number(number, entry.unit, "+") for number in entry.estimate] for entry in entries]
        label, values = f"  {entries[0].label}", [value for value, _, _ in numbers]
        lines += [[label, *values]] if cell_len(label) <= label_width else [[label], ["", *values]]
        lines.append([f"    {entries[0].note} ", *(f"{low} to {high}" for _, low, high in numbers)])
    rows: list[_TableRow] = [
        [_text(label), _text(cells[0]), *(_text(f" {cell}") for cell in cells[1:])]
        if cells
        else EmphasisedText(label)
        for label, *cells in lines
    ]
    widths = [cell_width, *[cell_width + 1] * (len(chart.columns) - 1)]
    return _table(
        [Column(min_width=label_width), *(Column(min_width=each, justify="right") for each in widths)], rows
    )
