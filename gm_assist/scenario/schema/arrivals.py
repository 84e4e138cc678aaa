"""The shape of what a scenario says about a player who comes late."""

from gm_assist.scenario.schema.spec import Spec, entry
from gm_assist.scenario.schema.steps import StepSpec
from gm_assist.scenario.schema.text_types import Source


class LatecomerSpec(Spec, heading="A latecomer"):
    """How a player enters a game whose secrets are dealt."""

    when: Source = entry(default="True", spelled="if")
    """They can enter only while this holds. At other times the app offers to deal again."""
    do: list[StepSpec] = []
    """Steps, in which `me` is the new player. Their fields are at their starts already."""
