"""The shape of a scenario's phases."""

from typing import Literal

from pydantic import Field

from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    Id,
    Names,
    Source,
    Text,
)
from gm_assist.scenario.schema.scoring import ScoreSpec
from gm_assist.scenario.schema.screen import Notes
from gm_assist.scenario.schema.steps import StepSpec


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
