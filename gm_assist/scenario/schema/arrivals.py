"""The shape of what a scenario says about a player who comes late."""

from pydantic import Field

from gm_assist.scenario.schema.base import FileModel, Source
from gm_assist.scenario.schema.steps import StepSpec


class LatecomerSpec(FileModel, title="A latecomer"):
    """How a player enters a game whose secrets are dealt."""

    when: Source = Field(default="True", alias="if")
    """They can enter only while this holds. At other times the app offers to deal again."""
    do: list[StepSpec] = []
    """Steps, in which `me` is the new player. Their fields are at their starts already."""
