"""Draws charts in characters, for a terminal and for the screen."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, set_cell_size

from gm_assist.lab.report import MARKS, SHARE, Chart, Matrix, Row, amount
from gm_assist.lab.scales import Scale, scale_for

LEGEND = "● measured  ├─┤ interval  ▲ high  ▼ low  = fair  ? cannot tell"
PLAIN, FAINT, STRONG = "plain", "faint", "strong"
_LONGEST_LABEL = 24


class Stroke(NamedTuple):
    """Some characters in one ink, which is a verdict or one of the three above."""

    text: str
    ink: str = PLAIN


Drawing: TypeAlias = Iterator[list[Stroke]]


def _cut(text: str, cells: int) -> str:
    return set_cell_size(text, cells) if cell_len(text) <= cells else set_cell_size(text, cells - 1) + "…"


def drawn(chart: Chart | Matrix, others: Sequence[Chart | Matrix], width: int) -> Drawing:
    yield from ([Stroke(text, STRONG)] for text in wrap(chart.title, width))
    yield from _matrix(chart, width) if isinstance(chart, Matrix) else _chart(chart, others, width)


def _track(row: Row, fair: float | None, scale: Scale, cells: int) -> list[Stroke]:
    def at(value: float) -> int:
        return round(scale.place(value) * (cells - 1))

    (value, low, high), ink = row.figure[:3], row.verdict or PLAIN
    track = [Stroke(" ", FAINT)] * cells
    for place in scale.ticks("").values():
        track[round(place * (cells - 1))] = Stroke("·", FAINT)
    track[at(low) : at(high) + 1] = [Stroke("─", ink)] * (at(high) - at(low) + 1)
    track[at(low)] = Stroke("├" if low >= scale.least else "←", ink)
    track[at(high)] = Stroke("┤" if high <= scale.most else "→", ink)
    if fair is not None:
        track[at(fair)] = Stroke("╂" if at(low) <= at(fair) <= at(high) else "┃", STRONG)
    if row.was is not None:
        track[at(row.was)] = Stroke("○")
    track[at(value)] = Stroke("●", STRONG)
    return [Stroke("".join(one.text for one in run), ink) for ink, run in groupby(track, lambda one: one.ink)]


def _chart(chart: Chart, others: Sequence[Chart | Matrix], width: int) -> Drawing:
    """Charts that share a scale also have labels of one width, so that their lines can be compared."""
    scale, unit = scale_for(chart, others), chart.unit
    alike = [
        one
        for one in others
        if isinstance(one, Chart)
        and (one.unit, one.fair is None, scale_for(one, others)) == (unit, chart.fair is None, scale)
    ]
    rows = [row for one in alike or [chart] for row in one.rows]
    labels = min(max(cell_len(row.label) for row in rows), _LONGEST_LABEL, width // 3)
    spans = (" to ".join(amount(end, unit) for end in row.figure[1:3]) for row in rows)
    figures = 10 + max(13, *map(len, spans)) if width >= 70 else 9
    cells = max(width - labels - figures - 2, 8)
    if chart.fair is not None and unit == SHARE:
        words = f"fair share {amount(chart.fair, unit)}%"
        start = labels + 2 + round(scale.place(chart.fair) * (cells - 1))
        yield [Stroke(f"{words} ╻".rjust(start + 1) if start > len(words) else " " * start + f"╻ {words}")]
    for row in chart.rows:
        value, low, high = (amount(number, unit) for number in row.figure[:3])
        *above, label = wrap(row.label, labels) or [""]
        yield from ([Stroke(text)] for text in above)
        yield [
            Stroke(f"{_cut(label, labels)}  "),
            *_track(row, chart.fair, scale, cells),
            Stroke(f" {MARKS[row.verdict] if row.verdict else ' '} ", row.verdict or PLAIN),
            Stroke(f"{value}{'%' if unit == SHARE else ''}".rjust(6), STRONG),
            Stroke(f" {low} to {high}" if figures > 9 else "", FAINT),
        ]
    axis = ""
    for label, place in scale.ticks(unit).items():
        start = labels + 2 + round(place * (cells - 1)) - len(label) // 2
        axis += label.rjust(start - len(axis) + len(label)) if start > len(axis) else ""
    yield [Stroke(axis, FAINT)]


def _cell(cell: Row | None, unit: str, size: int) -> Stroke:
    if cell is None:
        return Stroke("·".rjust(size), FAINT)
    value = (
        amount(cell.figure.value, unit) if size > 6 else f"{100 * cell.figure.value:.0f}".replace("-", "−")
    )
    return Stroke(f"{value}{MARKS[cell.verdict]}".rjust(size), cell.verdict or PLAIN)


def _matrix(matrix: Matrix, width: int) -> Drawing:
    """Where the columns are the rows over again, they go by number."""
    numbered = matrix.columns == [*matrix.rows]
    names = {name: f"{at:>2} {name}" if numbered else name for at, name in enumerate(matrix.rows, 1)}
    heads = {name: str(at) if numbered else name for at, name in enumerate(matrix.columns, 1)}
    size = 5 if numbered else min(max(*(cell_len(head) + 2 for head in heads.values()), 8), 14)
    labels = min(max(map(cell_len, names.values())), _LONGEST_LABEL, max(width - size * len(heads), 14))
    across = max((width - labels) // size, 1)
    for part in (matrix.columns[start : start + across] for start in range(0, len(heads), across)):
        tops = (f"{_cut(heads[one], size - 2).rstrip()} ".rjust(size) for one in part)
        yield [Stroke(" " * labels + "".join(tops), FAINT)]
        for name, row in matrix.rows.items():
            cells = {cell.label: cell for cell in row}
            yield [
                Stroke(_cut(names[name], labels)),
                *(_cell(cells.get(one), matrix.unit, size) for one in part),
            ]
