"""Compiles a scenario's effects. A step reads all its values first and only then writes any."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from gm_assist.engine.compile.verbs import VERBS, compile_verbs
from gm_assist.engine.model.transaction import Transaction
from gm_assist.scenario.expressions.leaks import scope_depending_on
from gm_assist.scenario.expressions.loops import compile_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.secret_failures import check_failure
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Args
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.moves import StepSpec
from gm_assist.text import listing

Effect: TypeAlias = Callable[[Transaction, Args], None]
_Step: TypeAlias = Callable[[Transaction, list[Args]], None]


def compile_steps(specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str) -> Effect:
    steps = _sequence(specs, scope, vocabulary, path, looping=False)

    if not steps:
        return _nothing

    def effect(tx: Transaction, args: Args) -> None:
        rounds = [args]
        for step in steps:
            step(tx, rounds)

    return effect


def _nothing(tx: Transaction, args: Args) -> None:
    """The effect of no steps."""


def _sequence(
    specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str, looping: bool
) -> list[_Step]:
    steps = []
    for index, spec in enumerate(specs):
        with vocabulary.at(f"{path}[{index}]"):
            steps.append(_step(spec, scope, vocabulary, f"{path}[{index}]", looping))
        scope = _after(spec, scope, vocabulary)
        if spec.reveal and not (spec.when or spec.each or spec.in_turn):
            scope = replace(scope, revealed=scope.revealed | {spec.reveal})
    return steps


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


def _step(spec: StepSpec, scope: Scope, vocabulary: Vocabulary, path: str, looping: bool) -> _Step:
    name, items, condition = "", None, None
    scope = replace(scope, discloses=scope.discloses or spec.discloses)
    if loop := spec.each or spec.in_turn:
        if looping or (spec.each and spec.in_turn):
            raise Mistake(
                'loops do not nest; put the inner one in an expression, as in "sum(… for q in living)"'
            )
        if spec.in_turn and path.startswith("rules"):
            raise Mistake('"in_turn" runs the rules, so it cannot be one of them; use "for"')
        name, source, scope = compile_loop(loop, scope, vocabulary)
        check_failure(vocabulary, scope, source, "step")
        items, scope = source.run, scope_depending_on(vocabulary, scope, source)
    if spec.when:
        test = vocabulary.compile.expression(spec.when, scope, YESNO)
        check_failure(vocabulary, scope, test, "step")
        parts = vocabulary.compile.conjuncts(spec.when) if test.reads else []
        shown = {found[1] for part in parts if (found := re.fullmatch(r"shown\((.*)\)", part))}
        scope = replace(scope, revealed=scope.revealed | shown)
        condition, scope = (
            test.run,
            scope_depending_on(vocabulary, scope.knowing(test.proves).given(spec.when), test),
        )
    # Otherwise the notice that an undo leaves would itself tell how a secret condition came out.
    regardless = bool(spec.discloses and scope.depends_on) and (
        not path.startswith("rules") or _whispers(spec)
    )
    if spec.reveal:
        scope = replace(scope, revealed=scope.revealed | {spec.reveal})
    verbs = compile_verbs(spec, scope, vocabulary, path)
    scope = _after(spec.model_copy(update={"do": []}), scope, vocabulary)
    inner = _sequence(spec.do, scope, vocabulary, f"{path}.do", looping or bool(items))
    if not (spec.do or any(getattr(spec, verb) for verb in VERBS)):
        raise Mistake(f"this step does nothing; give it {listing(VERBS, 'or')}")

    discloses = spec.discloses

    def at_once(tx: Transaction, rounds: list[Args]) -> None:
        things = tx.things
        if regardless:
            tx.discloses = True
        if condition and len(rounds) == 1:
            if not condition(things, rounds[0]):
                return
        elif condition and not (rounds := [args for args in rounds if condition(things, args)]):
            return
        plan = []
        for args in rounds:
            for reads, write in verbs:
                values = [tx]
                for read in reads:
                    values.append(read(things, args))
                plan.append((write, values))
        for write, values in plan:
            write(*values)
        for later in inner:
            later(tx, rounds)
        if discloses and rounds:
            tx.discloses = True

    if items is None:
        return at_once

    def looped(tx: Transaction, rounds: list[Args]) -> None:
        rounds = [{**args, name: item} for args in rounds for item in items(tx.things, args)]
        tx.discloses |= regardless
        if not spec.in_turn:
            return at_once(tx, rounds)
        for args in rounds:
            if tx.ending is None:
                at_once(tx, [args])
                tx.book.judge(tx)
        return None

    return looped


def _whispers(spec: StepSpec) -> bool:
    return bool(spec.tell) or any(map(_whispers, spec.do))
