"""The chart of the race: each player's VP by turn, and a bar whose height changes with each turn."""

from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len

from gm_assist.engine.views.view import View
from gm_assist.tui.panels import name_column
from gm_assist.tui.rows import Part, Row

_SHADES = "▇▄"
_WAITING = "░"
_MOST_TURNS = 6


def race_rows(view: View, width: int) -> list[Row]:
    turns = range(0 if any(not line.turn for line in view.scores.ledger()) else 1, max(view.turn, 1) + 1)
    gains = {seat: [0] * len(turns) for seat in view.seats}
    for line in view.scores.ledger():
        gains[line.seat][min(line.turn, turns[-1]) - turns.start] += line.points
    waiting = {seat: max(sum(award.points for award in view.scores.waiting(seat)), 0) for seat in view.seats}
    names = name_column(view)
    margin = cell_len(names[view.seats[0]])
    heads = "".join(f"{f'T{turn}':>4}" for turn in turns[-_MOST_TURNS:]) + "   VP  "
    room = max(width - margin - len(heads), 4)
    most = max(max(view.value(seat, "vp") + waiting[seat] for seat in view.seats), 1)
    scale = min(room // most, 3) or room / most
    legend = f"{_WAITING} waiting to be scored" * any(waiting.values())
    rows = [Row(lead=((" " * margin + heads + legend[:room], "muted"),))]
    for seat in view.seats:
        figures = "".join(f"{gain:+4}" if gain else "   ·" for gain in gains[seat][-_MOST_TURNS:])
        lead: tuple[Part, ...] = (
            (names[seat], "muted" if view.value(seat, "out") else ""),
            (figures, ""),
            (f"{view.value(seat, 'vp'):>5}  ", "strong"),
            (_bar(gains[seat], scale), "heading"),
            (_WAITING * int(waiting[seat] * scale), "muted"),
        )
        rows.append(Row(lead=lead))
    return rows


def _bar(gains: Sequence[int], scale: float) -> str:
    """A loss takes the newest points off the end."""
    bar = ""
    for total in accumulate(gains):
        cells = max(int(total * scale), 0)
        bar = bar[:cells].ljust(cells, _SHADES[bar.endswith(_SHADES[0])])
    return bar
