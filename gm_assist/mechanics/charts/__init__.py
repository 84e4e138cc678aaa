"""A flip or a roll, looked up in a chart. A row gives one member of a set, or a choice among several."""

from collections.abc import Iterator

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.mechanics.charts.consulting import add_charts
from gm_assist.mechanics.charts.schema import ChartKey
from gm_assist.scenario.schema.base import FileModel


def _describe(spec: FileModel) -> Iterator[str]:
    if chart := ChartKey.of(spec).chart:
        yield f"looks up {chart.use} for {chart.field}"


CHARTS = Mechanic("charts", add_charts, describe=_describe)
