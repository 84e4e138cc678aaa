"""The phases of a game: a set-up list, a turn list that repeats, and a closing list."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.engine.model.private_fields import LAST_TURN
from gm_assist.engine.model.transaction import Effect
from gm_assist.engine.rules.action import Requirement
from gm_assist.engine.rules.facts import Fact
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.scoring import Scoring
from gm_assist.scenario.field_store import GAME, Evaluator, FieldStore

MOST_TURNS = 200
Stage: TypeAlias = Literal["setup", "turn", "closing"]


@dataclass(frozen=True, slots=True)
class Phase:
    """One phase, compiled: when it comes, what it asks, and what entering and leaving it do."""

    id: str
    stage: Stage
    place: int
    now: tuple[Note, ...]
    wanted: Evaluator
    repeats: Evaluator
    activations: bool | Literal["once"]
    asks: tuple[Fact, ...]
    needs: tuple[Requirement, ...]
    warning: str | None
    enter: Effect
    leave: Effect
    scoring: Scoring | None
    after: Effect
    cost: int
    has_steps: bool
    """Leaving it can change the game."""
    look_later: bool
    brisk: bool


class Rounds(NamedTuple):
    """A group of phases that is played again until a condition holds."""

    stage: Stage
    places: range
    until: Evaluator


STAGES: tuple[Stage, ...] = ("setup", "turn", "closing")


@dataclass(frozen=True, slots=True)
class Schedule:
    """All of a scenario's phases, and how many turns it has."""

    stages: dict[Stage, list[Phase]]
    phases: dict[str, Phase]
    """By id."""
    turn_limit: Evaluator
    is_scored: bool
    """Whether any phase has score lines."""
    rounds: list[Rounds]

    def rounds_of(self, stage: Stage, place: int) -> Rounds | None:
        return next((one for one in self.rounds if one.stage == stage and place in one.places), None)

    def last_turn(self, things: FieldStore) -> int | None:
        """The turn in which time was called; or else the scenario's last, if it has one."""
        last: int | None = LAST_TURN.of(things[GAME]) or self.turn_limit(things, {})
        return last
