"""Compiles a scenario's effects. A step reads all its values first and only then writes any."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.caps import apply_caps
from gm_assist.engine.phrases import plain
from gm_assist.engine.pieces import create_alike
from gm_assist.engine.places import chosen_place, store, stored_place
from gm_assist.engine.state import LASTING
from gm_assist.engine.transaction import Transaction
from gm_assist.engine.turns import put_in_order, take_out
from gm_assist.scenario.fields import Field
from gm_assist.scenario.loops import compile_loop
from gm_assist.scenario.schema.moves import CreateSpec, StepSpec
from gm_assist.scenario.translator import LONGEST_LIST, Scope
from gm_assist.scenario.types import (
    GAME,
    NONE,
    NUMBER,
    PLAYER,
    TEXT,
    YESNO,
    Args,
    Mistake,
    Run,
    Value,
    list_of,
    require,
)
from gm_assist.scenario.vocabulary import Vocabulary
from gm_assist.text import quoted, suggestion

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
        scope = scope.after_writing(_written(spec, vocabulary))
    return steps


def _written(spec: StepSpec, vocabulary: Vocabulary) -> set[str]:
    """The names of the fields that it may make None."""
    own = {place.rpartition(".")[2].strip() for place in spec.set} | ({"active"} if spec.out else set())
    if any(place.rstrip().endswith("]") for place in spec.set):
        own.update(vocabulary.indexable)
    return own.union(*(_written(inner, vocabulary) for inner in spec.do))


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
    scope = scope.after_writing(_written(spec.model_copy(update={"do": []}), vocabulary))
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
        verbs.append(_out(spec.out, scope, vocabulary))
    if spec.create:
        verbs.append(_create(spec.create, scope, vocabulary))
    if spec.order:
        verbs.append(Verb((compile_.expression(spec.order, scope, list_of(PLAYER)).run,), put_in_order))
    if spec.vp:
        verbs.append(_vp(spec, spec.vp, scope, vocabulary))
    if target := spec.end:
        why = compile_.template(spec.why, scope).run if spec.why else lambda *_: plain("The game ended early")
        verbs.append(Verb((why,), lambda tx, phrase: end_game(tx, target, phrase)))
    return verbs


def _set(place: str, source: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    holder, field, kind = chosen_place(place, scope, vocabulary)
    return Verb((holder, field, vocabulary.compile.expression(source, scope, kind).run), store)


def _add(place: str, source: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    holder, which, kind = chosen_place(place, scope, vocabulary)
    if not kind.item:
        require(kind, NUMBER, place)
    amount = vocabulary.compile.expression(source, scope, kind.item or NUMBER)

    def write(tx: Transaction, thing: int, field: Field, more: Value) -> None:
        store(tx, thing, field, tx.things[thing][field.name] + ((more,) if kind.item else more))

    return Verb((holder, which, amount.run), write)


def _create(spec: CreateSpec, scope: Scope, vocabulary: Vocabulary) -> Verb:
    piece = vocabulary.pieces.get(spec.piece)
    if piece is None:
        raise Mistake(f"{quoted(spec.piece)} is not a piece{suggestion(spec.piece, vocabulary.pieces)}")
    if piece.names or piece.owned != bool(spec.owner):
        raise Mistake('a piece with "names" is never created, and only one that is "owned" takes an "owner"')
    fields = [vocabulary.stored(spec.piece, name) for name in spec.fields]
    wanted = [(spec.name, TEXT), (spec.owner or "None", PLAYER if spec.owner else NONE), (spec.count, NUMBER)]
    wanted += [(spec.fields[field.name], field.type) for field in fields]

    def write(tx: Transaction, name: str, owner: int | None, count: int, *values: Value) -> None:
        for thing in create_alike(tx, spec.piece, name, owner, count):
            for field, value in zip(fields, values, strict=True):
                store(tx, thing, field, value)

    return Verb(tuple(vocabulary.compile.expression(text, scope, kind).run for text, kind in wanted), write)


def _out(source: str, scope: Scope, vocabulary: Vocabulary) -> Verb:
    who = vocabulary.compile.expression(source, scope)
    piece = who.type.name in vocabulary.pieces
    require(who.type, who.type.surely() if piece else PLAYER, source)
    return Verb((who.run,), (lambda tx, thing: tx.set(thing, "out", True)) if piece else take_out)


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

    category = vocabulary.category(spec.category)

    def write(tx: Transaction, points: int, to: int, giver: int | None, why: Value) -> None:
        pair = None if giver is None else len(tx.state.ledger) + 1
        if giver is not None and (points := max(0, min(points, tx.things[giver]["vp"]))):
            tx.score(giver, -points, why, pair=pair)
        if points:
            tx.score(to, points, why, pair=pair, category=category)
        if category:
            apply_caps(tx)

    return Verb(tuple(part.run for part in parts), write)


def end_game(tx: Transaction, target: str, why: Value) -> None:
    """Asks for the game to end once this command's rules and goals are through. `over` beats `closing`."""
    if tx.ending is None or (target == "over" and tx.ending[0] != "over"):
        tx.ending = (target, why)
