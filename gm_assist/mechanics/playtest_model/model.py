"""A scenario's model of the table, compiled: what a bot may attempt, and how likely it is to come off."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gm_assist.mechanics.playtest_model.schema import PlaytestSpec
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.loops import Loop
from gm_assist.scenario.field_store import Evaluator


class FactChange(NamedTuple):
    """What a move does to one player's fact."""

    player: Evaluator
    fact: Evaluator
    value: Evaluator


@dataclass(frozen=True, slots=True, eq=False)
class BotMove:
    """Something that a bot may do: an action, or a change to the facts."""

    action: str | None
    phases: frozenset[str]
    given: dict[str, Evaluator]
    worded: frozenset[str] = frozenset()
    """The given arguments that are text, and so come as phrases."""
    changes: tuple[FactChange, ...] = ()
    loop: Loop | None = None
    tests: tuple[tuple[frozenset[str], Evaluator], ...] = ()
    """The parts of its condition, each with the names that it cannot be judged without."""
    odds: str | None = None
    otherwise: dict[str, Evaluator] | None = None
    say: Evaluator | None = None
    must: bool = False
    reply: bool = False
    prefers: Evaluator | None = None
    secret_tests: frozenset[Evaluator] = frozenset()
    """Those of the tests that read a secret."""
    is_open: bool = True
    """Nothing else about it depends on a secret, so a public menu can list it without those tests."""
    model: str | None = None
    """The one model that it is for, if it is not for both."""
    bots_only: bool = False
    loops_over_things: bool = False
    """Its loop is of players or pieces."""
    number: int = 0
    """Its place in the file's list, from 1."""
    outcomes: tuple[str, str] = ("", "")
    """The words for success and failure, where the file has any."""

    def without_secrets(self) -> "BotMove":
        return replace(self, tests=tuple(test for test in self.tests if test[1] not in self.secret_tests))


class PlaytestModel(NamedTuple):
    """The whole model: its moves, its answers to the facts, and how often a bot acts."""

    spec: PlaytestSpec
    moves: tuple[BotMove, ...]
    facts: dict[str, Evaluator | None]
    """None is at random."""
    activations: Evaluator
    actions: Evaluator
    left_out: dict[str, Evaluator]
    """The kinds of game that it cannot decide, each with its condition."""
    measures: dict[str, Expression]
