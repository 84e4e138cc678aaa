"""The shape of score lines, categories of VP and goals."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.base import (
    FileModel,
    GoalConditions,
    RuleText,
    Source,
    Text,
)


class ScoreSpec(FileModel, title="A score line"):
    """It is worked out for each player still in the game, as `me`. All lines are worked out before any is
    paid, so the preview and `amend` are the same calculation. Facts can be read without a None test.
    """

    who: Source | None = None
    """The players whom it concerns."""
    when: Source | None = Field(default=None, alias="if")
    """It pays only if this holds."""
    each: RuleText | None = Field(default=None, alias="for")
    """A loop: it pays for each round."""
    times: Source | None = None
    """How many times it pays."""
    least: int = Field(default=1, ge=1)
    """It pays nothing until it would pay this many times."""
    most: int | None = Field(default=None, ge=1)
    """The most times that it pays at once."""
    vp: Source | None = None
    """How many VP."""
    why: Text | None = None
    """The reason, for the ledger."""
    category: RuleText | None = Field(default=None, alias="as")
    """The category of the VP; or an expression in braces that gives one, as a member of a set does."""
    first: list["ScoreSpec"] = []
    """Instead of `vp`: score lines, of which only the first that pays counts."""
    even_out: bool = False
    """It is also worked out for players who are out, unless they have left or conceded."""
    once_a_team: bool = False
    """It is worked out only for the first of each team."""
    discloses: bool = False
    """It may read secrets, which its payment then gives away. Only those who see them get its preview."""


class CategorySpec(FileModel, title="A category of VP"):
    """Every point stays in the ledger, and one more line takes off the excess."""

    label: Text
    """Its name in that line."""
    cap: Source = "None"
    """The most that a player, as `me`, or a team can have of it. None is no cap."""


class GoalSpec(FileModel, title="A goal"):
    """A way to win. It may read secrets: a win discloses them. Several players can win."""

    who: Source = "True"
    """The players, as `me`, whose goal it is."""
    now: GoalConditions | None = None
    """Wins at once, from the first turn on, and ends the game. It is one condition, or several, each keyed by
    the words for a player who fails it.
    """
    end: GoalConditions | None = None
    """The same, but judged when the game is over."""
    why: Text
    """Why the player won."""
    reveal: RuleText | None = None
    """A field that the win shows, such as `me.role`."""
    then: Literal["closing", "over"] = "closing"
    """Where a `now` win sends the game: `closing` or `over`."""
