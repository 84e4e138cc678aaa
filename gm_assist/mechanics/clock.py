"""A countdown in some phases. `session/clock.py` runs it, since the rules know no time."""

from typing import Literal, NamedTuple

from gm_assist.engine.compile.mechanic import Mechanic
from gm_assist.engine.rules.registry import Registry
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Evaluator
from gm_assist.scenario.schema.scenario import Scenario
from gm_assist.scenario.schema.spec import Spec, entry
from gm_assist.scenario.schema.text_types import Ids, Source, Text


class ClockSpec(Spec, heading="A clock"):
    """It can be paused, and only rings."""

    label: Text
    """Its name."""
    seconds: Source
    """An expression for its length."""
    phases: Ids = entry(spelled="in")
    """The phases in which it runs."""
    resets: Literal["turn"] | None = None
    """With `turn`, there is a new one each turn."""


class ClockKey(Spec, extends=Scenario):
    """The key `clock` of a scenario."""

    clock: ClockSpec | None = None
    """A countdown."""


class Countdown(NamedTuple):
    """A scenario's clock."""

    label: str
    seconds: Evaluator
    phases: frozenset[str]
    each_turn: bool


def add_clock(vocabulary: Vocabulary, registry: Registry) -> None:
    if spec := ClockKey.of(vocabulary.scenario).clock:
        with vocabulary.at("clock"):
            seconds = compile_public(vocabulary, spec.seconds, Scope(), NUMBER, "the clock")
            registry.provide(
                Countdown(spec.label, seconds, vocabulary.phases_named(spec.phases), spec.resets == "turn")
            )


CLOCK = Mechanic("clock", add_clock, keys=(ClockKey,))
