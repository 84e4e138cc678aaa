"""What the lab has found, ready to be drawn as text, as a page or on screen."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gm_assist.lab.evidence import FAIR, HIGH, LOW, UNSURE, Figure

SHARE, POINTS, NUMBER = "share", "points", "number"
"""The units: a share of games, a difference between two shares, and a plain number."""
MARKS = {HIGH: "▲", LOW: "▼", FAIR: "=", UNSURE: "?", "": "·"}


def amount(value: float, unit: str) -> str:
    """With no sign for the unit."""
    text = (
        f"{100 * value:.1f}" if unit == SHARE else f"{100 * value:+.1f}" if unit == POINTS else f"{value:.2f}"
    )
    return text.lstrip("+-") if not float(text) else text.replace("-", "−")


def with_interval(figure: Figure, unit: str) -> str:
    value, low, high = (amount(number, unit) for number in figure[:3])
    return f"{value}{ {SHARE: '%', POINTS: ' points'}.get(unit, '') } ({low} to {high})"


class Row(NamedTuple):
    """One line of a chart, or one cell of a matrix."""

    label: str
    figure: Figure
    verdict: str = ""
    was: float | None = None
    """Its value before the file was changed."""


class Chart(NamedTuple):
    """Figures on one scale. `fair` is where its line stands."""

    topic: str
    title: str
    unit: str
    rows: list[Row]
    fair: float | None = None


class Matrix(NamedTuple):
    """Figures by row and column. A cell's label is its column."""

    topic: str
    title: str
    unit: str
    columns: list[str]
    rows: dict[str, list[Row]]


class Headline(NamedTuple):
    """A finding, or several that are alike, as a reader meets them."""

    topic: str
    verdict: str
    lead: str
    rest: str = ""
    game: str | None = None
    """A typical game of its kind."""

    @property
    def text(self) -> str:
        return f"{self.lead} {self.rest}".strip()


def as_data(figure: Figure) -> dict[str, Any]:
    return {
        **{name: round(getattr(figure, name), 5) for name in ("value", "low", "high")},
        "games": figure.games,
        "by_run": [round(one, 5) for one in figure.runs],
        "by_odds": [round(one, 5) for one in figure.levels],
    }


@dataclass(slots=True)
class Report:
    """The headlines come worst first. `data` is what `--json` prints."""

    title: str
    about: list[str]
    """What was played."""
    command: str
    method: list[str]
    headlines: list[Headline] = field(default_factory=list)
    charts: list[Chart | Matrix] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
