"""The legal moves of one seat, found from the same requirements as its menus, so from its own view alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from gm_assist.engine.arguments.param import ACTOR, Param
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.answer_rules import contradiction, with_facts
from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Unanswered
from gm_assist.mechanics.table_model.model import BotMove
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue, Predicate, Seat

_MOST_TRIES = 2000

Search: TypeAlias = Callable[[FieldStore, Seat, int, Callable[[], float]], list[Args] | None]
"""Finds up to so many sets of arguments, in an order that the last parameter shuffles.

The seat is still in the game, and the phase is one of the move's.
"""


class MoveSearch:
    """One of the model's moves, with its action's check taken apart so that a search gives up early."""

    def __init__(self, move: BotMove, book: Rulebook) -> None:
        self.move, self._book = move, book
        self.action: Action | None = book.actions[move.action] if move.action else None
        self._params = [param for param in self.action.params if not param.chance] if self.action else []
        self.names = tuple(param.name for param in self._params)
        """Of the arguments that a bot gives."""
        self.has_choices = any(name != ACTOR for name in self.names)

    @cached_property
    def find(self) -> Search:
        """A loop for each argument, in which each test is made as soon as all that it names is known."""
        writer, loop = FunctionWriter("T, seat, most, random"), self.move.loop
        rules = (*self.action.only_if, *self.action.needs) if self.action else ()
        tests = _WaitingTests([*self.move.tests, *((rule.names, rule.holds) for rule in rules)])
        params = [param for param in self._params if param.name != ACTOR]
        writer.line(f"A, found = {{{ACTOR!r}: seat}}, None")
        with writer.block("try"):
            for test in tests.ready_with(ACTOR):
                writer.unless(test, "return None")
            writer.line(f"found, tries = [], {_MOST_TRIES}")
            if loop:
                items = writer.assign(f"[*{writer.value(loop[1])}]")
                with writer.block(f"while {items}"):
                    self._write_pick(writer, loop[0], items, tests.ready_with(loop[0]))
                    self._write_arguments(writer, params, tests)
            else:
                self._write_arguments(writer, params, tests)
        writer.line(f"except {writer.constant(Unanswered)}: pass")  # it reads a fact that is not in this game
        writer.line("return found")
        return writer.function()

    def _write_arguments(
        self, writer: FunctionWriter, params: Sequence[Param], tests: "_WaitingTests"
    ) -> None:
        if not params:
            return self._write_find(writer)
        param, *later = params
        given = self.move.given.get(param.name)
        samples, fits = (given, param.faultless()) if given else param.sampler()
        listed = writer.value(samples)
        if param.name in self.move.worded:
            listed = f"{writer.constant(self._book.catalog.wording.phrase)}({listed}, T)"
        values = writer.assign(f"[{listed}]" if given else f"[*{listed}]")
        writer.line(f"tries -= len({values})")
        more = values
        if param.many and not (given or self.move.odds):
            wider = writer.assign(f"{writer.constant(param.wider)}(T, A)")
            more += f" or (not found and ({values} := {writer.constant(next)}({wider}, [])))"
        with writer.block(f"while {more}"):
            self._write_pick(
                writer, param.name, values, [*filter(None, [fits]), *tests.ready_with(param.name)]
            )
            self._write_arguments(writer, later, tests)
            if later:
                writer.line("if tries < 0: break")
        return writer.line(f"A.pop({param.name!r}, None)")

    def _write_pick(self, writer: FunctionWriter, name: str, values: str, tests: Sequence[Predicate]) -> None:
        place = f"int(random() * len({values}))"
        writer.line(f"A[{name!r}] = {values}.pop({place})")
        for test in tests:
            writer.unless(test, "continue")

    def _write_find(self, writer: FunctionWriter) -> None:
        with writer.block("if True" if self.action else f"if {self._write_changes_fit(writer)}"):
            writer.line("found.append(A.copy())")
            writer.line("if len(found) >= most: return found")

    def _write_changes_fit(self, writer: FunctionWriter) -> str:
        changes = (", ".join(map(writer.value, change)) for change in self.move.changes)
        return f"{writer.constant(self._changes_fit)}(T, [{', '.join(f'({change})' for change in changes)}])"

    def _changes_fit(self, things: FieldStore, changes: list[tuple[Seat, Field, FieldValue]]) -> bool:
        """Each value is possible beside the other answers, and at least one is new."""
        new, facts, after = False, self._book.facts, things
        for seat, field, answer in changes:
            if facts.recordable[field.name].kind.fault(answer, things):
                return False
            if facts.rules:
                if contradiction(facts.rules, after, seat, ((field.name, answer),)):
                    return False
                after = with_facts(after, seat, ((field.name, answer),))
            new = new or things[seat][field.name] != answer
        return new


class _WaitingTests:
    """Tests that are held back until the names that they read have values."""

    def __init__(self, tests: list[tuple[frozenset[str], Predicate]]) -> None:
        self._tests, self._known = tests, set[str]()

    def ready_with(self, name: str) -> list[Predicate]:
        self._known.add(name)
        ready = [test for names, test in self._tests if names <= self._known]
        self._tests = [(names, test) for names, test in self._tests if not names <= self._known]
        return ready


@dataclass(slots=True)
class BotChoice:
    """A move with all of its arguments."""

    search: MoveSearch
    args: Args

    def commands(self, things: FieldStore, *, success: bool) -> list[Command]:
        move, args = self.search.move, self.args
        if not success:
            if move.otherwise is None:
                return []
            args = args | {name: value(things, args) for name, value in move.otherwise.items()}
        if move.action:
            return [Command(move.action, {name: args[name] for name in self.search.names})]
        return [
            Command(
                "set",
                {"player": player(things, args), "facts": ((fact(things, args).name, value(things, args)),)},
            )
            for player, fact, value in move.changes
        ]


@dataclass(slots=True)
class Prompt:
    """A seat is asked to make one of these moves. It may be asked the same again, for its next action."""

    seat: Seat
    searches: Sequence[MoveSearch]
    may_pass: bool
