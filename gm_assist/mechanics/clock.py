"""A countdown in some phases. `session/clock.py` runs it, since the rules know no time."""

from gm_assist.engine.rules.registry import Countdown, Registry
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER
from gm_assist.scenario.expressions.vocabulary import Vocabulary


def add_clock(vocabulary: Vocabulary, registry: Registry) -> None:
    if spec := vocabulary.scenario.clock:
        with vocabulary.at("clock"):
            seconds = compile_public(vocabulary, spec.seconds, Scope(), NUMBER, "the clock")
            registry.countdown = Countdown(
                spec.label, seconds, vocabulary.phases_named(spec.phases), spec.resets == "turn"
            )
