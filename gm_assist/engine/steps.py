"""Compiles a scenario's effects. A step reads all its values first and only then writes any."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.phrases import plain
from gm_assist.engine.state import LASTING
from gm_assist.engine.transaction import Transaction
from gm_assist.engine.turns import take_out
from gm_assist.errors import RuleFault
from gm_assist.scenario.expressions import Expression
from gm_assist.scenario.schema import StepSpec
from gm_assist.scenario.translator import LONGEST_LIST, Scope
from gm_assist.scenario.types import GAME, NUMBER, PLAYER, YESNO, Args, Mistake, Run, Value, list_of, require
from gm_assist.scenario.vocabulary import Field, Vocabulary
from gm_assist.text import quoted

Effect: TypeAlias = Callable[[Transaction, Args], None]
_Step: TypeAlias = Callable[[Transaction, list[Args]], None]


class Verb(NamedTuple):
    reads: tuple[Run, ...]
    write: Callable[..., None]
    """Called with the transaction and the values read."""


def compile_steps(specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str) -> Effect:
    steps = _sequence(specs, scope, vocabulary, path, looping=False)

    def effect(tx: Transaction, args: Args) -> None:
        for step in steps:
            step(tx, [args])

    return effect


def _sequence(
    specs: Sequence[StepSpec], scope: Scope, vocabulary: Vocabulary, path: str, looping: bool
) -> list[_Step]:
    steps = []
    for index, spec in enumerate(specs):
        with vocabulary.at(f"{path}[{index}]"):
            steps.append(_step(spec, scope, vocabulary, f"{path}[{index}]", looping))
        scope = scope.after_writing(_written(spec))
    return steps


def _written(spec: StepSpec) -> set[str]:
    own = {place.rpartition(".")[2].strip() for place in spec.set} | ({"active"} if spec.out else set())
    return own.union(*map(_written, spec.do))


def _step(spec: StepSpec, scope: Scope, vocabulary: Vocabulary, path: str, looping: bool) -> _Step:
    name, items, condition = "", None, None
    if loop := spec.each or spec.in_turn:
        if looping or (spec.each and spec.in_turn):
            raise Mistake("loops do not nest")
        name, source, scope = compile_loop(loop, scope, vocabulary)
        items = source.run
    if spec.when:
        test = vocabulary.compile.expression(spec.when, scope, YESNO)
        condition, scope = test.run, scope.knowing(test.proves)
    verbs = _verbs(spec, scope, vocabulary)
    scope = scope.after_writing(_written(spec.model_copy(update={"do": []})))
    inner = _sequence(spec.do, scope, vocabulary, f"{path}.do", looping or bool(items))
    if not (verbs or spec.do):
        raise Mistake("this step does nothing")

    def at_once(tx: Transaction, rounds: list[Args]) -> None:
        things = tx.things
        if condition and not (rounds := [args for args in rounds if condition(things, args)]):
            return
        plan = [
            (verb.write, [read(things, args) for read in verb.reads]) for args in rounds for verb in verbs
        ]
        for write, values in plan:
            write(tx, *values)
        for later in inner:
            later(tx, rounds)
        if spec.discloses and rounds:
            tx.discloses = True

    if items is None:
        return at_once

    def looped(tx: Transaction, rounds: list[Args]) -> None:
        rounds = [{**args, name: item} for args in rounds for item in items(tx.things, args)]
        if not spec.in_turn:
            return at_once(tx, rounds)
        for args in rounds:
            if tx.ending is None:
                at_once(tx, [args])
                tx.book.judge(tx)
        return None

    return looped


def compile_loop(text: str, scope: Scope, vocabulary: Vocabulary) -> tuple[str, Expression, Scope]:
    name, _, source = text.strip().partition(" in ")
    items = vocabulary.compile.expression(source, scope) if source and name.isidentifier() else None
    if items is None or items.type.item is None or items.type.optional:
        raise Mistake(f'{quoted(text)} is not a loop; write "NAME in LIST", as in "p in living"')
    return name, items, scope.with_name(name, items.type.item)


def _verbs(spec: StepSpec, scope: Scope, vocabulary: Vocabulary) -> list[Verb]:
    compile_ = vocabulary.compile
    verbs = [_set(place, value, scope, vocabulary) for place, value in spec.set.items()]
    verbs += [_add(place, value, scope, vocabulary) for place, value in spec.add.items()]
    if spec.reveal:
        holder, field = stored_place(spec.reveal, scope, vocabulary)
        verbs.append(Verb((holder,), lambda tx, thing: tx.reveal(thing, field.name)))
    if spec.say:
        words = compile_.template(spec.say, scope).run
        verbs.append(Verb((words, _audience(spec.tell, scope, vocabulary)), _say))
        if spec.lasts:
            verbs.append(Verb((words,), lambda tx, phrase: _keep_on_screen(tx, phrase, spec.lasts)))
    if (spec.tell or spec.lasts) and (not spec.say or (spec.tell and spec.lasts)):
        raise Mistake('"tell" and "lasts" each need a "say", and what lasts is for everyone')
    if spec.out:
        verbs.append(Verb((compile_.expression(spec.out, scope, PLAYER).run,), take_out))
    if spec.vp:
        verbs.append(_vp(spec, spec.vp, scope, vocabulary))
    if target := spec.end:
        why = compile_.template(spec.why, scope).run if spec.why else lambda *_: plain("The game ended early")
        verbs.append(Verb((why,), lambda tx, phrase: end_game(tx, target, phrase)))
    return verbs


def stored_place(text: str, scope: Scope, vocabulary: Vocabulary) -> tuple[Run, Field]:
    holder, name = vocabulary.compile.place(text, scope)
    return holder.run, vocabulary.stored(holder.type.name, name)


def store(tx: Transaction, thing: int, field: Field, value: Value) -> None:
    """Sets a field, within its limits. The message leaves the value out, which may be a secret."""
    if (field.type.item or field.type).name == "number":
        for number in value if type(value) is tuple else (value,):
            if number is not None and not field.least <= number <= field.most:
                raise RuleFault(
                    f"That would take {field.label} outside its limits, {field.least} to {field.most}."
                )
    if type(value) is tuple and len(value) > LONGEST_LIST:
        raise RuleFault(f"That would make {field.label} longer than {LONGEST_LIST} items.")
    tx.set(thing, field.name, value)


def _set(place: str, source: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    holder, field = stored_place(place, scope, vocabulary)
    value = vocabulary.compile.expression(source, scope, field.type)
    return Verb((holder, value.run), lambda tx, thing, new: store(tx, thing, field, new))


def _add(place: str, source: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    holder, field = stored_place(place, scope, vocabulary)
    if not field.type.item:
        require(field.type, NUMBER, place)
    amount = vocabulary.compile.expression(source, scope, field.type.item or NUMBER)

    def write(tx: Transaction, thing: int, more: Value) -> None:
        store(tx, thing, field, tx.things[thing][field.name] + ((more,) if field.type.item else more))

    return Verb((holder, amount.run), write)


def _audience(source: str | None, scope: Scope, vocabulary: Vocabulary) -> Run:
    if source is None:
        return lambda things, args: None
    listeners = vocabulary.compile.expression(source, scope)
    require(listeners.type, list_of(PLAYER) if listeners.type.item else PLAYER, source)
    return listeners.run if listeners.type.item else lambda things, args: (listeners.run(things, args),)


def _say(tx: Transaction, phrase: Value, audience: tuple[int, ...] | None) -> None:
    tx.emit(("log", audience, phrase))


def _keep_on_screen(tx: Transaction, phrase: Value, span: str | None) -> None:
    tx.set(GAME, LASTING, (*tx.things[GAME][LASTING], (span, phrase))[-LONGEST_LIST:])


def _vp(spec: StepSpec, amount: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    if not (spec.to and spec.why):
        raise Mistake('"vp" needs a "to" and a "why"')
    compile_ = vocabulary.compile
    parts = (
        compile_.expression(amount, scope, NUMBER),
        compile_.expression(spec.to, scope, PLAYER),
        compile_.expression(spec.giver or "None", scope, PLAYER.maybe()),
        compile_.template(spec.why, scope),
    )

    def write(tx: Transaction, points: int, to: int, giver: int | None, why: Value) -> None:
        pair = None if giver is None else len(tx.state.ledger) + 1
        if giver is not None and (points := max(0, min(points, tx.things[giver]["vp"]))):
            tx.score(giver, -points, why, pair=pair)
        if points:
            tx.score(to, points, why, pair=pair)

    return Verb(tuple(part.run for part in parts), write)


def end_game(tx: Transaction, target: str, why: Value) -> None:
    """Asks for the game to end once this command's rules and goals are through. `over` beats `closing`."""
    if tx.ending is None or (target == "over" and tx.ending[0] != "over"):
        tx.ending = (target, why)
