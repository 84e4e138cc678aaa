"""A countdown clock for some phases. `session/clock.py` runs it, since the rules know nothing of time."""

import re
from functools import partial
from typing import Literal, NamedTuple

from pydantic import Field

from gm_assist.engine.arguments.kinds import ArgumentType
from gm_assist.engine.arguments.param import SingleValueParam
from gm_assist.engine.arguments.syntax import CommandSyntax
from gm_assist.engine.compile.actions import when_allowed
from gm_assist.engine.compile.rulebook import MechanicPlugin
from gm_assist.engine.model.private_fields import BookkeepingField
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.rules.action import Action, ActionPresentation, ActionStatisticsOptions
from gm_assist.engine.rules.registry import MechanicContributions
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.errors import InvalidInput
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import ExpressionScope
from gm_assist.scenario.expressions.types import NUMBER
from gm_assist.scenario.expressions.vocabulary import ScenarioVocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, never
from gm_assist.scenario.schema.base import (
    BaseMechanicSchemaMixin,
    Ids,
    ScenarioFileModel,
    Source,
    Text,
)
from gm_assist.text import quoted

ADD_TIME = "add-time"
_LONGEST = 24 * 3600
_TIME = re.compile(r"([+-]?)(?:([0-9]{1,2}):(?=.*:))?([0-9]{1,4})(?::([0-5][0-9]))?")


class ClockSpec(ScenarioFileModel, title="A clock"):
    """A clock counts down during some phases. The players can pause it. When time is up it rings, and does
    nothing else.
    """

    label: Text
    """The name shown beside the clock, such as "Time to talk"."""
    seconds: Source
    """How long the clock runs, in seconds. This is a number or an expression, such as `60 *
    options.minutes`.
    """
    phases: Ids = Field(alias="in")
    """The phases during which the clock runs."""
    resets: Literal["turn"] | None = None
    """Set this to `turn` to start the clock afresh each turn. Otherwise one countdown covers the
    whole game.
    """


class ClockSchemaMixin(BaseMechanicSchemaMixin):
    """The part of the file format that lets a scenario have a `clock` key."""

    clock: ClockSpec | None = None
    """Gives the scenario a countdown clock."""


class CompiledCountdown(NamedTuple):
    """A scenario's compiled clock: its length, the phases in which it runs, and whether each
    turn resets it.
    """

    label: str
    seconds: Evaluator
    phases: frozenset[str]
    each_turn: bool

    def extra(self, things: FieldStore) -> BookkeepingField[int]:
        """Return the bookkeeping field that holds the seconds which have been added to the
        current countdown.
        """
        return BookkeepingField(f"~extra_time {things[GAME]['turn'] if self.each_turn else 0}", 0)


class DurationArgumentType(ArgumentType):
    """An argument type for a length of time in seconds, typed as `M:SS`, `H:MM:SS` or minutes,
    with any sign.
    """

    def parse(self, text: str, things: FieldStore) -> int:
        if not (found := _TIME.fullmatch(text.strip().replace("−", "-"))):
            raise InvalidInput(f"{quoted(text)} is not a time. Give minutes and seconds, such as 1:30.")
        hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:])
        return (-1 if found[1] == "-" else 1) * (3600 * hours + 60 * minutes + seconds)

    def word(self, value: int, things: FieldStore) -> str:
        return f"{'-' if value < 0 else ''}{abs(value) // 60}:{abs(value) % 60:02}"

    def fault(self, value: int, things: FieldStore) -> str | None:
        return "The clock changes by at most 24 hours at a time." if abs(value) > _LONGEST else None


def add_clock(vocabulary: ScenarioVocabulary, registry: MechanicContributions) -> None:
    """Compile a scenario's clock, if it has one, and add the action that changes the time left."""
    if spec := ClockSchemaMixin.of(vocabulary.scenario).clock:
        with vocabulary.at("clock"):
            seconds = compile_public(vocabulary, spec.seconds, ExpressionScope(), NUMBER, "the clock")
            countdown = CompiledCountdown(
                spec.label, seconds, vocabulary.phases_named(spec.phases), spec.resets == "turn"
            )
            registry.provide(countdown)
            registry.add_action(
                Action(
                    builtin_action_name(ADD_TIME, vocabulary.scenario),
                    "Change the clock",
                    partial(_add_time, countdown),
                    countdown.phases,
                    when_allowed(spec.phases, vocabulary),
                    CommandSyntax.from_usage(
                        "TIME",
                        SingleValueParam(
                            "time",
                            DurationArgumentType(),
                            "Add how long, as M:SS? A minus sign takes it off.",
                        ),
                        shown_as="M:SS",
                    ),
                    presentation=ActionPresentation(
                        'What "clock add" and "clock set" are recorded as.', offered=never
                    ),
                    reporting=ActionStatisticsOptions(in_findings=False),
                )
            )


def _add_time(countdown: CompiledCountdown, tx: GameTransaction, args: Args) -> None:
    extra, seconds = countdown.extra(tx.things), args["time"]
    tx.put(GAME, extra, extra.of(tx.things[GAME]) + seconds)
    words = "{text} is taken off the clock." if seconds < 0 else "{text} is added to the clock."
    tx.say(words, DurationArgumentType().word(abs(seconds), tx.things))


CLOCK = MechanicPlugin("clock", add_clock)
