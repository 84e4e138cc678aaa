"""The keys that charts add to a scenario file."""

from typing import Annotated

from pydantic import BeforeValidator

from gm_assist.scenario.schema.base import (
    FileModel,
    Id,
    MechanicKeys,
    Members,
    RuleText,
    Text,
)


class ChoiceSpec(FileModel, title="A choice in a chart"):
    """A row that leaves the result to the players."""

    one_of: Members = []
    """The members to choose from. The default is any."""
    text: Text = "the players choose"
    """Who chooses."""


def _as_row(value: object) -> object:
    return {"one_of": value} if isinstance(value, str | list) else value


class ChartSpec(FileModel, title="A chart"):
    """It needs a row for every result."""

    by: RuleText
    """`flip`, or dice such as `d6` or `2d6`."""
    rows: dict[
        Text,
        Annotated[ChoiceSpec, BeforeValidator(_as_row, json_schema_input_type=str | list[str] | ChoiceSpec)],
    ]
    """Each result or range, such as `"2-8"` or `"red"`, with a member or a choice."""


class LookUpSpec(FileModel, title="A look-up"):
    """An action's use of a chart. Its `do` runs once the result is settled."""

    use: RuleText
    """The chart's name, or an expression in braces."""
    field: RuleText
    """The public field that gets the result, such as `game.event`. Its type is a set, with a `?`."""


class ChartsKey(MechanicKeys):
    """The key `charts` of a scenario."""

    charts: dict[Id, ChartSpec] = {}
    """Tables that a flip or a roll is looked up in, by an action's `chart`."""


class ChartKey(MechanicKeys):
    """The key `chart` of an action."""

    chart: LookUpSpec | None = None
    """Makes it a look-up in a chart, owed while the field is None. It has no argument but `me`."""
