"""Generates the Python function that searches for one move's legal arguments.

For a move `kill VICTIM` with one condition, the function that finds one set of arguments is much like this:

    def find_one(T, seat, random, cache):
        victims = [*T[0]["living"]]
        while victims:
            victim = victims.pop(floor(random() * len(victims)))
            if not (victim != seat): continue
            return {"me": seat, "victim": victim}

The code is generated because bots spend much of their time here, and whole games are clearly slower with a
plain recursive generator: `docs/development/benchmarks.md` has the measurement.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import floor
from typing import Any

from gm_assist.engine.arguments.param import ACTOR, ActionParam
from gm_assist.engine.rules.check import NoActionAwaitedCondition
from gm_assist.engine.rules.facts import PlayerFactQuestions, contradiction, with_facts
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import UnansweredFactError
from gm_assist.mechanics.playtest_model.model import BotMove, BotMoveFactChange
from gm_assist.scenario.codegen import (
    ConstantEvaluator,
    InlinableEvaluator,
    PythonFunctionWriter,
    PythonSnippet,
    TranslatedExpression,
)
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import Evaluator, FieldStore, FieldValue, Predicate, Seat

_MOST_TRIES = 2000
"""How many values a search tries, over all of a move's arguments, before it gives up."""


class LegalArgumentSearchGenerator:
    """Writes the source code of the function that finds a move's legal arguments.

    The function has a loop for each argument, and makes each test as soon as the names that it reads have
    values.
    """

    def __init__(self, move: BotMove, book: Rulebook, *, just_one: bool) -> None:
        self._move, self._book, self._just_one = move, book, just_one
        self._writer = PythonFunctionWriter("T, seat, random, cache" if just_one else "T, seat, most, random")
        self._give_up = "return None" if just_one else "return found"
        action = book.actions[move.action] if move.action else None
        rules = (*action.only_if, *action.needs) if action else ()
        self._waiting = [(test.names, test.holds) for test in move.conditions]
        self._waiting += [(rule.names, rule.holds) for rule in rules]
        """The tests that are held back until the names that they read have values."""
        self._written: set[object] = set()
        self._params = (
            [param for param in action.params if not param.chance and param.name != ACTOR] if action else []
        )
        self._counts_tries = any(param.name not in move.given for param in self._params[:-1])

    def function(self) -> Callable[..., Any]:
        """Write and compile the function, which is `LegalMoveFinder.find_one` or `LegalMoveFinder.find`."""
        writer, loop = self._writer, self._move.loop
        if not self._just_one:
            writer.line("found, cache = [], {}")
        with writer.block("try"), writer.binding({ACTOR: "seat"}):
            self._write_tests(self._give_up)
            if self._counts_tries:
                writer.line(f"tries = {_MOST_TRIES}")
            if loop:
                items = writer.assign(f"[*{writer.value(loop[1])}]")
                with writer.block(f"while {items}"), writer.binding({loop[0]: self._write_pick(items)}):
                    self._write_tests("continue")
                    self._write_arguments(self._params, "continue")
            else:
                self._write_arguments(self._params, self._give_up)
        writer.line(
            f"except {writer.constant(UnansweredFactError)}: pass"
        )  # it reads a fact that is not in this game
        writer.line(self._give_up)
        return writer.function()

    def _write_arguments(self, params: Sequence[ActionParam], go_back: str) -> None:
        """Write the search over these parameters. `go_back` is the statement that drops the values so far."""
        if not params:
            self._write_find(go_back)
            return
        param, *later = params
        if given := self._move.given.get(param.name) or param.only_sample():
            self._write_only(param, given, later, go_back)
        else:
            self._write_chosen(param, later)

    def _write_only(
        self, param: ActionParam, only: Evaluator, later: Sequence[ActionParam], go_back: str
    ) -> None:
        """Write the code for an argument that has just one value to try, and so needs no loop."""
        writer = self._writer
        value = writer.value(only)
        if param.name in self._move.text_arguments:
            value = f"{writer.constant(self._book.field_rules.wording.phrase)}({value}, T)"
        with writer.binding({param.name: writer.assign(value)}):
            if self._counts_tries:
                writer.line("tries -= 1")
            self._write_tests(go_back, param.faultless())
            self._write_arguments(later, go_back)

    def _write_chosen(self, param: ActionParam, later: Sequence[ActionParam]) -> None:
        """Write the loop that tries an argument's values in a random order."""
        writer, (samples, fits) = self._writer, param.sampler()
        more = values = writer.assign(f"[*{writer.value(_cached(samples))}]")
        if self._counts_tries:
            writer.line(f"tries -= len({values})")
        if param.can_widen and not self._move.odds:
            wider = writer.assign(f"{writer.constant(param.wider)}(T, {writer.arguments()})")
            widen = f"({values} := {writer.constant(next)}({wider}, []))"
            more += f" or {widen}" if self._just_one else f" or (not found and {widen})"
        with writer.block(f"while {more}"), writer.binding({param.name: self._write_pick(values)}):
            self._write_tests("continue", *filter(None, [fits]))
            go_back = "if tries < 0: break\ncontinue" if later else "continue"
            self._write_arguments(later, go_back)
            writer.line(go_back)

    def _write_pick(self, values: str) -> str:
        return self._writer.assign(f"{values}.pop({self._writer.constant(floor)}(random() * len({values})))")

    def _write_tests(self, go_back: str, *first: Predicate) -> None:
        """Write the tests whose names all have values by now.

        A test that has been written already is skipped.
        """
        known = self._writer.bound.keys()
        ready = [test for names, test in self._waiting if names <= known]
        self._waiting = [(names, test) for names, test in self._waiting if not names <= known]
        for test in (*first, *ready):
            if (key := test.python if isinstance(test, TranslatedExpression) else test) not in self._written:
                self._written.add(key)
                self._writer.unless(_cached(test), go_back)

    def _write_find(self, go_back: str) -> None:
        writer = self._writer
        if self._move.changes:
            writer.exit_if(self._write_changes_fit(self._move.changes), False, go_back)
        if self._just_one:
            writer.line(f"return {writer.arguments()}")
        else:
            writer.line(f"found.append({writer.arguments()})")
            writer.line("if len(found) >= most: return found")

    def _write_changes_fit(self, changes: Sequence[BotMoveFactChange]) -> str:
        """Return Python code for the test `_changes_fit`, written in line unless a rule links the facts."""
        writer, facts = self._writer, self._book.facts
        values = [tuple(map(writer.value, change)) for change in changes]
        possible, new = [], []
        for change, (seat, _, answer) in zip(changes, values, strict=True):
            name = change.fact.value.name if isinstance(change.fact, ConstantEvaluator) else None
            code = name and facts.recordable[name].kind.faultless_code(answer)
            if not code or any(name in rule.facts for rule in facts.rules):
                listed = ", ".join(f"({', '.join(parts)})" for parts in values)
                return f"{writer.constant(partial(_changes_fit, facts))}(T, [{listed}])"
            possible.append(f"({code})")
            new.append(f"T[{seat}][{name!r}] != {answer}")
        return f"{' and '.join(possible)} and ({' or '.join(new)})"


class _CachedExpression(InlinableEvaluator):
    """An expression whose value the generated code keeps in the cache, where other moves'
    searches find it.
    """

    def __init__(self, evaluator: Evaluator, key: object, *, by_seat: bool) -> None:
        self._evaluator, self._key, self._by_seat = evaluator, key, by_seat

    def write(self, writer: PythonFunctionWriter) -> str:
        key = f"({writer.constant(self._key)}, seat)" if self._by_seat else writer.constant(self._key)
        result = writer.assign(f"cache.get({key})")
        with writer.block(f"if {result} is None"):
            writer.line(f"{result} = cache[{key}] = {writer.value(self._evaluator)}")
        return result


def _cached(evaluator: Evaluator) -> Evaluator:
    """Wrap an expression so that its value is cached, if it has a loop and reads no argument but `me`."""
    if isinstance(evaluator, NoActionAwaitedCondition):
        return _CachedExpression(evaluator, evaluator.action, by_seat=False)
    if isinstance(evaluator, TranslatedExpression | PythonSnippet) and " for " in (
        python := evaluator.python
    ):
        me = f"A[{ACTOR!r}]"
        if "A[" not in python.replace(me, "") and "{}" not in python:
            return _CachedExpression(evaluator, python, by_seat=me in python)
    return evaluator


def _changes_fit(
    facts: PlayerFactQuestions, things: FieldStore, changes: list[tuple[Seat, CompiledField, FieldValue]]
) -> bool:
    """Say whether new values for facts are possible beside the other answers, and at least one differs."""
    new, after = False, things
    for seat, field, answer in changes:
        if facts.recordable[field.name].kind.fault(answer, things):
            return False
        if facts.rules:
            if contradiction(facts.rules, after, seat, ((field.name, answer),)):
                return False
            after = with_facts(after, seat, ((field.name, answer),))
        new = new or things[seat][field.name] != answer
    return new
