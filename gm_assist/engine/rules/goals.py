"""The ways to win, and the standing rules that are judged with them."""

from dataclasses import dataclass
from typing import TypeAlias

from gm_assist.engine.model.transaction import Effect
from gm_assist.engine.model.visibility import Secrets
from gm_assist.scenario.codegen import Inlinable
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.scope import FieldRead
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore, Phrase

Conditions: TypeAlias = tuple[tuple[Evaluator, Evaluator], ...]
"""Each test, with the words for a player who fails it."""


@dataclass(frozen=True, slots=True)
class Goal:
    """One way to win."""

    who: Expression
    conditions: Conditions
    met: Inlinable
    """Whether it is the goal of `me`, and all of its conditions hold."""
    at_once: bool
    why: Evaluator
    reveal: tuple[Evaluator, Field] | None
    then: str
    label: str
    """Why it is won, with no names or numbers in it, for findings."""
    shortfall_may_fail: bool
    reads: frozenset[FieldRead]
    """The fields that decide whether it is met."""

    def shortfall(self, things: FieldStore, me: Args) -> Phrase | None:
        for holds, words in self.conditions:
            if not holds(things, me):
                phrase: Phrase = words(things, me)
                return phrase
        return None


@dataclass(frozen=True, slots=True)
class Victory:
    """What is judged after each command, and at the end."""

    standing_rules: Effect
    goals: list[Goal]
    goals_of: Inlinable
    """Lists those that are for `me`."""
    immediate_goals: list[Goal]
    anyone_wins: Inlinable
    """Whether a player who has not won yet meets one of those."""
    cost: int
    """Of judging once, in steps."""
    secrets: Secrets
    """What a viewer must be able to see of a loser before being told why they lost."""
    reads_by_rule: list[list[FieldRead]]
    """The fields that each standing rule depends on."""

    @property
    def reads(self) -> list[FieldRead]:
        """The fields that the standing rules and the immediate goals depend on."""
        groups = (*self.reads_by_rule, *(goal.reads for goal in self.immediate_goals))
        return [read for reads in groups for read in reads]
