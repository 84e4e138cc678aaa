"""The keys that charts add to a scenario file."""

from typing import Annotated

from gm_assist.scenario.schema.actions import ActionSpec
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.scenario.schema.spec import Shorthand, Spec
from gm_assist.scenario.schema.text_types import Id, Members, Text


class ChoiceSpec(Spec, heading="A choice in a chart"):
    """A row that leaves the result to the players."""

    one_of: Members = []
    """The members to choose from. The default is any."""
    text: Text = "the players choose"
    """Who chooses."""


def _as_row(value: object) -> object:
    return {"one_of": value} if isinstance(value, str | list) else value


class ChartSpec(Spec, heading="A chart"):
    """It needs a row for every result."""

    by: Text
    """`flip`, or dice such as `d6` or `2d6`."""
    rows: dict[Text, Annotated[ChoiceSpec, Shorthand(_as_row, str | list[str] | ChoiceSpec)]]
    """Each result or range, such as `"2-8"` or `"red"`, with a member or a choice."""


class LookUpSpec(Spec, heading="A look-up"):
    """An action's use of a chart. Its `do` runs once the result is settled."""

    use: Text
    """The chart's name, or an expression in braces."""
    field: Text
    """The public field that gets the result, such as `game.event`. Its type is a set, with a `?`."""


class ChartsKey(Spec, extends=Scenario):
    """The key `charts` of a scenario."""

    charts: dict[Id, ChartSpec] = {}
    """Tables that a flip or a roll is looked up in, by an action's `chart`."""


class ChartKey(Spec, extends=ActionSpec):
    """The key `chart` of an action."""

    chart: LookUpSpec | None = None
    """Makes it a look-up in a chart, owed while the field is None. It has no argument but `me`."""
