"""The compiled form of a scenario's `playtest` block: the moves that bots may make, and the model's facts."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gm_assist.mechanics.playtest_model.schema import PlaytestSpec
from gm_assist.scenario.expressions.compiler import CompiledExpression
from gm_assist.scenario.expressions.loops import Loop
from gm_assist.scenario.field_store import Evaluator


class BotMoveFactChange(NamedTuple):
    """One entry of a move's `sets`: expressions for a player, for one of their facts, and for
    its new value.
    """

    player: Evaluator
    fact: Evaluator
    value: Evaluator


class BotMoveCondition(NamedTuple):
    """One of the `and`-ed parts of a move's `if`, which a search can test as soon as it knows the `names`."""

    names: frozenset[str]
    holds: Evaluator
    reads_a_secret: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class BotMove:
    """A kind of move that a bot may make: an action of the scenario, or a change to players' facts.

    Attributes without a docstring mean what the keys of the same name mean in `BotMoveSpec`.
    """

    action: str | None = None
    phases: frozenset[str] = frozenset()
    number: int = 0
    """The move's place in the file's list, from 1. A move that the file does not list has 0."""
    given: dict[str, Evaluator] = field(default_factory=dict)
    """The expression for each argument that the file fixes under `with`.

    A bot chooses the other arguments.
    """
    text_arguments: frozenset[str] = frozenset()
    """The names of the given arguments that are text. Their expressions give phrases, still to be worded."""
    changes: tuple[BotMoveFactChange, ...] = ()
    loop: Loop | None = None
    loops_over_things: bool = False
    """True if the move's `for` runs over players or pieces, and not over plain values."""
    conditions: tuple[BotMoveCondition, ...] = ()
    odds: str | None = None
    otherwise: dict[str, Evaluator] = field(default_factory=dict)
    """The arguments with which the action is taken if the roll fails. If there are none, nothing happens."""
    say: Evaluator | None = None
    outcomes: tuple[str, str] = ("", "")
    """The file's words for a success and for a failure, each empty if the file has none."""
    must: bool = False
    reply: bool = False
    prefers: Evaluator | None = None
    model: str | None = None
    bots_only: bool = False
    can_be_listed_publicly: bool = True
    """True if only its conditions read secrets, so a public menu can list the move without those
    conditions.
    """

    def without_secrets(self) -> "BotMove":
        """Return this move without the conditions that read a secret."""
        return replace(self, conditions=tuple(test for test in self.conditions if not test.reads_a_secret))


class CompiledPlaytestRules(NamedTuple):
    """A scenario's compiled `playtest` block: what bots may do, how often, and how facts are answered."""

    spec: PlaytestSpec
    moves: tuple[BotMove, ...]
    facts: dict[str, Evaluator | None]
    """The expression for each fact's first value, by the fact's name. None means a random value."""
    activations: Evaluator
    """The expression for how many goes the player `me` has in a phase with activations."""
    actions: Evaluator
    """The expression for how many moves the player `me` has in each go."""
    left_out: dict[str, Evaluator]
    """The kinds of game that the model cannot decide, by name, each with the condition that detects it."""
    measures: dict[str, CompiledExpression]
    """The designer's own statistics, by name, each worked out at the end of a game."""

    def chances(self) -> dict[str, float]:
        """Return the file's own odds by name, as probabilities from 0 to 1."""
        return {name: odds.percent / 100 for name, odds in self.spec.odds.items()}
