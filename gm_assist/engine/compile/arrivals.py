"""Compiles what a scenario rules for a player who comes late or goes home."""

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.compile.steps import compile_steps
from gm_assist.engine.rules.arrivals import Arrivals
from gm_assist.scenario.expressions.leaks import compile_public
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import PLAYER, YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Predicate, never


def compile_arrivals(vocabulary: Vocabulary) -> Arrivals:
    scenario, before, scope = vocabulary.scenario, vocabulary.compile.cost, Scope({ACTOR: PLAYER})
    admits: Predicate = never
    if late := scenario.latecomer:
        with vocabulary.at("latecomer.if"):
            admits = compile_public(vocabulary, late.when, Scope(), YESNO, "whether a player can join")
    return Arrivals(
        admits,
        compile_steps(late.do if late else [], scope, vocabulary, "latecomer.do"),
        compile_steps(scenario.leaving, scope, vocabulary, "leaving"),
        vocabulary.compile.cost - before,
    )
