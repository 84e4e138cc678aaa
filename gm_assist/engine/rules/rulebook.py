"""A scenario, compiled: everything that the engine needs to referee it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.engine.arguments.kinds import NumberKind, ValueKind
from gm_assist.engine.model.events import Event
from gm_assist.engine.model.field_rules import FieldRules
from gm_assist.engine.model.private_fields import LAST_TURN
from gm_assist.engine.model.transaction import Effect
from gm_assist.engine.rules.action import Action, Requirement
from gm_assist.engine.rules.facts import Fact, Facts
from gm_assist.engine.rules.notes import Note, ScreenNotes
from gm_assist.engine.rules.registry import Registry
from gm_assist.engine.rules.scoring import Scoring, Victory
from gm_assist.errors import Invalid, Refusal
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, Evaluator, FieldStore, FieldValue, Predicate
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.text import listing, quoted

MOST_TURNS = 200
Stage: TypeAlias = Literal["setup", "turn", "closing"]
STAGES: tuple[Stage, ...] = ("setup", "turn", "closing")
COMMON_OPTIONS = ("referee", "cards")
"""Those that every game has."""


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
        return next(
            (rounds for rounds in self.rounds if rounds.stage == stage and place in rounds.places), None
        )

    def last_turn(self, things: FieldStore) -> int | None:
        """The turn in which time was called; or else the scenario's last, if it has one."""
        last: int | None = LAST_TURN.of(things[GAME]) or self.turn_limit(things, {})
        return last


@dataclass(frozen=True, slots=True)
class Option:
    """One choice that is made when a game is started."""

    name: str
    question: str
    choices: dict[str, str]
    """Each word that it can be set to, with what that means. Empty for a number."""
    default: str
    kind: ValueKind

    def every_value(self) -> Sequence[FieldValue]:
        kind = self.kind
        return range(kind.least, kind.most + 1) if isinstance(kind, NumberKind) else kind.options([])

    def parse(self, text: str) -> FieldValue:
        try:
            value = self.kind.parse(text, [])
        except Refusal:
            accepted = listing(self.choices, "or") or "a whole number"
            raise Invalid(f"The option {self.name} takes {accepted}, not {quoted(text)}.") from None
        if fault := self.kind.fault(value, []):
            raise Invalid(f"The option {self.name}: {fault}")
        return value


class OptionRule(NamedTuple):
    """What the options and the number of players must meet together."""

    holds: Evaluator
    message: Evaluator


class Arrivals(NamedTuple):
    """In both effects, `me` is that player."""

    admits_latecomers: Predicate
    latecomer: Effect
    leaving: Effect
    cost: int


@dataclass(slots=True, eq=False)
class Rulebook:
    """One for each scenario, shared by all of its games. It is always called `book`."""

    document: object
    """The file's JSON with its kits filled in, which each saved game keeps."""
    scenario: Scenario
    vocabulary: Vocabulary
    field_rules: FieldRules
    options: dict[str, Option]
    option_rules: list[OptionRule]
    facts: Facts
    schedule: Schedule
    victory: Victory
    arrivals: Arrivals
    notes: ScreenNotes
    registry: Registry
    event_kinds: dict[str, type[Event]]
    """The engine's and the mechanics', by their tags."""
    actions: dict[str, Action] = field(default_factory=dict)
    """All of them by name, the built-in ones too, in the order of the menus."""
    commands: dict[str, list[Action]] = field(default_factory=dict)
    """The actions that each word can mean. The first that is in play counts."""
    due: dict[str, list[Action]] = field(default_factory=dict)
    """For each phase, the actions that it cannot be left without, if they are owed."""
    notices: list[str] = field(default_factory=list)
    """What a user should be told of how its file was read."""

    sources: list[str] = field(default_factory=list)
    """The paths of its file and of all that this builds on, if it was read from one."""

    def set_actions(self, actions: dict[str, Action]) -> None:
        self.actions = actions
        self.commands = {name: [action] for name, action in actions.items()}
        for action in actions.values():
            for word in action.syntax.aliases:
                self.commands.setdefault(word, []).append(action)
        self.due = {
            phase: [
                action for action in actions.values() if action.choice.owed and phase in action.choice.due
            ]
            for phase in self.schedule.phases
        }

    def builtin(self, name: str) -> Action:
        """One of the newer built-in actions, whose name a file's own action may have taken."""
        return self.actions[builtin_action_name(name, self.scenario)]

    def word_for(self, action: Action) -> str:
        """An action that shares another's name goes by that."""
        return next((word for word in action.syntax.aliases if word in self.actions), action.name)


def builtin_action_name(name: str, scenario: Scenario) -> str:
    """The name for a built-in action. A file's own action keeps the name if it has it."""
    taken = {word for action_name, spec in scenario.actions.items() for word in (action_name, *spec.also)}
    while name in taken:
        name = f"app-{name}"
    return name
