"""The shape of a scenario's phases."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.actions import StepSpec
from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    GoalConditions,
    Id,
    Names,
    RuleText,
    Source,
    Text,
)
from gm_assist.scenario.schema.screen import Notes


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


class PhaseSpec(FileModel, title="A phase"):
    """`next` checks `needs` and `asks`, settles what is owed, shows ballots, and runs `leave`, `score` and
    `after`.
    """

    id: Id
    """Its name in commands and in `in`."""
    name: Text | None = None
    """Its name on screen."""
    now: Notes = []
    """Notes at the top of the screen: what to do."""
    when: Source | None = Field(default=None, alias="if")
    """It is skipped unless this holds."""
    repeat: Source | None = None
    """It is entered again while this holds as it is left."""
    activations: bool | Literal["once"] = False
    """Players are active in turn, round and round. With `"once"`, Enter leaves the phase after the last."""
    asks: Names = []
    """The facts that are asked for on leaving."""
    needs: Conditions = {}
    """Each refusal of `next`, with the condition that avoids it."""
    warning: Text | None = None
    """What leaving it will show. The screen asks first."""
    enter: list[StepSpec] = []
    """Steps on entering."""
    leave: list[StepSpec] = []
    """Steps on leaving, before scoring."""
    score: list[ScoreSpec] = []
    """Score lines, paid on leaving."""
    after: list[StepSpec] = []
    """Steps after scoring."""
    kept: bool = False
    """For the first phase of set-up: a rematch begins with what was entered here."""
    looks: bool = False
    """The laptop goes round on entering, so that everyone can read what they were told."""
    look_later: bool = False
    """A new secret does not call its player to the laptop in this phase, because a later one will."""
    brisk: bool = False
    """On screen, Enter leaves the phase as soon as it has settled what is owed. A lap of secret choices has
    no pause between players, and should end at a `warning`.
    """


class RoundsSpec(FileModel, title="Rounds"):
    """Some phases that are played again, within one turn. They bring the field `game.round`, from 1."""

    first: Id = Field(alias="from")
    """The first phase of a round."""
    last: Id = Field(alias="to")
    """Its last, in the same list."""
    until: Source
    """Judged after each round. Play goes on to the next phase once it holds."""


class PhasesSpec(FileModel, title="Phases"):
    """Wherever phases are named, `setup`, `turn`, `closing` and `any` stand for many, unless a phase has that
    id.
    """

    setup: list[PhaseSpec] = []
    """Played once, as turn 0."""
    turn: list[PhaseSpec] = Field(min_length=1)
    """Repeated each turn."""
    closing: list[PhaseSpec] = []
    """Played after the last turn, or an early end."""
    rounds: list[RoundsSpec] = []
    """Groups of phases that are repeated."""
