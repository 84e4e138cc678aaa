"""Checks a scenario's steps for types and leaks, and compiles them into an effect."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gm_assist.engine.compile.effects import EffectStep, effect_of
from gm_assist.engine.compile.secret_triggers import fields_written
from gm_assist.engine.compile.verbs import VERBS, compile_verbs
from gm_assist.engine.model.transaction import Effect, no_effect
from gm_assist.scenario.expressions.leaks import scope_depending_on
from gm_assist.scenario.expressions.loops import compile_loop
from gm_assist.scenario.expressions.scope import FieldRead, Scope
from gm_assist.scenario.expressions.secret_failures import check_failure_leak
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.steps import StepSpec
from gm_assist.text import listing


def compile_steps(specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str) -> Effect:
    steps = list(_sequence(specs, scope, vocabulary, path, looping=False))
    return effect_of(steps) if steps else no_effect


def compile_standing_rules(
    specs: Sequence[StepSpec], vocabulary: Vocabulary
) -> tuple[Effect, list[list[FieldRead]]]:
    """Compile a file's `rules` into one effect, and list the fields that each of them reads."""
    reads, steps, reads_by_rule = vocabulary.compile.reads, [], []
    before = len(reads)
    for step in _sequence(specs, Scope(in_standing_rule=True), vocabulary, "rules", looping=False):
        steps.append(step)
        reads_by_rule.append(reads[before:])
        before = len(reads)
    return (effect_of(steps) if steps else no_effect), reads_by_rule


def _sequence(
    specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str, looping: bool
) -> Iterator[EffectStep]:
    for index, spec in enumerate(specs):
        with vocabulary.at(f"{path}[{index}]"):
            yield _step(spec, scope, vocabulary, f"{path}[{index}]", looping)
        scope = _after(spec, scope, vocabulary)
        if spec.reveal and not (spec.when or spec.each or spec.in_turn):
            scope = replace(scope, revealed=scope.revealed | {spec.reveal})


def _after(spec: StepSpec, scope: Scope, vocabulary: Vocabulary) -> Scope:
    """What is still known once the step has been taken."""
    changed = _changed(spec)
    holding = (one for one in scope.conditions if changed.isdisjoint(re.findall(r"\.(\w+)", one)))
    return replace(scope.after_writing(_written(spec, vocabulary)), conditions=tuple(holding))


def _changed(spec: StepSpec) -> set[str]:
    """The names of the fields that it sets or adds to."""
    own = {place.rpartition(".")[2].strip() for place in (*spec.set, *spec.add)}
    return own.union(*map(_changed, spec.do))


def _written(spec: StepSpec, vocabulary: Vocabulary) -> set[str]:
    """The names of the fields that it may make None."""
    own = {place.rpartition(".")[2].strip() for place in spec.set} | ({"active"} if spec.out else set())
    if any(place.rstrip().endswith("]") for place in spec.set):
        own.update(vocabulary.indexable)
    return own.union(*(_written(inner, vocabulary) for inner in spec.do))


def _step(spec: StepSpec, scope: Scope, vocabulary: Vocabulary, path: str, looping: bool) -> EffectStep:
    name, items, condition = "", None, None
    scope = replace(scope, discloses=scope.discloses or spec.discloses)
    if loop := spec.each or spec.in_turn:
        if looping or (spec.each and spec.in_turn):
            raise Mistake(
                'loops do not nest; put the inner one in an expression, as in "sum(… for q in living)"'
            )
        if spec.in_turn and scope.in_standing_rule:
            raise Mistake('"in_turn" runs the rules, so it cannot be one of them; use "for"')
        name, source, scope = compile_loop(loop, scope, vocabulary)
        check_failure_leak(vocabulary, scope, source, "step")
        items, scope = source.run, scope_depending_on(vocabulary, scope, source)
    if spec.when:
        test = vocabulary.compile.expression(spec.when, scope, YESNO)
        check_failure_leak(vocabulary, scope, test, "step")
        parts = vocabulary.compile.conjuncts(spec.when) if test.reads else []
        shown = {found[1] for part in parts if (found := re.fullmatch(r"shown\((.*)\)", part))}
        scope = replace(scope, revealed=scope.revealed | shown)
        condition, scope = (
            test.run,
            scope_depending_on(vocabulary, scope.knowing(test.proves).given(spec.when), test),
        )
    # Otherwise the notice that an undo leaves would itself tell how a secret condition came out.
    regardless = bool(spec.discloses and scope.depends_on) and (
        not scope.in_standing_rule or _tells_privately(spec)
    )
    is_veiled = not scope.in_standing_rule and bool(scope.depends_on or _chooses_a_field(spec))
    veiled_writes = frozenset(fields_written(spec, vocabulary) if is_veiled else ())
    if spec.reveal:
        scope = replace(scope, revealed=scope.revealed | {spec.reveal})
    verbs = compile_verbs(spec, scope, vocabulary, path)
    scope = _after(spec.replaced(do=[]), scope, vocabulary)
    inner = list(_sequence(spec.do, scope, vocabulary, f"{path}.do", looping or bool(items)))
    if not (spec.do or any(getattr(spec, verb) for verb in VERBS)):
        raise Mistake(f"this step does nothing; give it {listing(VERBS, 'or')}")

    each = (name, items) if items else None
    return EffectStep(
        each, bool(spec.in_turn), condition, verbs, inner, spec.discloses, regardless, veiled_writes
    )


def _chooses_a_field(spec: StepSpec) -> bool:
    return any(place.rstrip().endswith("]") for place in (*spec.set, *spec.add))


def _tells_privately(spec: StepSpec) -> bool:
    return bool(spec.tell) or any(map(_tells_privately, spec.do))
