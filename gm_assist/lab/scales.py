"""The scale that charts share."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from gm_assist.lab.report import NUMBER, SHARE, Chart, Matrix


class Scale(NamedTuple):
    """From one round number to another."""

    least: float
    most: float
    step: float

    def place(self, value: float) -> float:
        """From 0 to 1."""
        return min(max((value - self.least) / (self.most - self.least), 0), 1)

    def ticks(self, unit: str) -> dict[str, float]:
        """Each label with its place."""
        values = [
            self.least + self.step * at for at in range(round((self.most - self.least) / self.step) + 1)
        ]
        factor, sign = 1 if unit == NUMBER else 100, "%" if unit == SHARE else ""
        return {f"{round(factor * one, 6) + 0:g}{sign}".replace("-", "−"): self.place(one) for one in values}


def scale_for(chart: Chart, others: Sequence[Chart | Matrix]) -> Scale:
    """All the charts of wins have one. It goes by the values, so that it holds still as intervals narrow."""
    is_of_wins = chart.unit == SHARE and chart.fair is not None
    alike = [one for one in others if isinstance(one, Chart) and one.unit == SHARE and one.fair is not None]
    values = [0, *(row.figure.value for one in (alike if is_of_wins else [chart]) for row in one.rows)]
    room = 0.15 * (max(values) - min(values)) or 0.01
    if chart.unit != SHARE and chart.fair is not None:
        room = max(room, *(min(row.figure.high - row.figure.value, 0.1) for row in chart.rows))
    goes_below = chart.unit != SHARE and (min(values) < 0 or any(row.figure.low < 0 for row in chart.rows))
    least, most = min(values) - room if goes_below else 0, max(values) + room
    most = min(most, 1) if chart.unit == SHARE else most
    power = 10.0 ** floor(log10((most - least) / 5))
    step = next(one * power for one in (1, 2, 5, 10) if (most - least) / (one * power) <= 5)
    return Scale(floor(least / step) * step, ceil(round(most / step, 6)) * step, step)
