"""The legal moves of one seat, found from the same needs as its menus, and so from its own view alone."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gm_assist.engine.arguments.param import Param
from gm_assist.engine.rules.action import ACTOR, Action, Command
from gm_assist.engine.rules.answer_rules import contradiction, with_facts
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Unanswered
from gm_assist.mechanics.table_model.model import BotMove
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore

_MOST_TRIES = 2000


class SearchLevel(NamedTuple):
    """One argument, and the tests that can be made once it is known."""

    param: Param
    given: Evaluator | None
    samples: Evaluator
    tests: tuple[Evaluator, ...]


class MoveSearch:
    """One of the model's moves, with its action's check taken apart so that a search gives up early."""

    __slots__ = ("action", "first_tests", "levels", "loop_tests", "move", "names")

    def __init__(self, move: BotMove, book: Rulebook) -> None:
        self.move = move
        self.action: Action | None = book.actions[move.action] if move.action else None
        action = self.action
        params = [param for param in action.params if not param.chance] if action else []
        self.names = tuple(param.name for param in params)
        needs = [(rule.names, rule.holds) for rule in (*action.only_if, *action.needs)] if action else []
        waiting, known = [*move.tests, *needs], {ACTOR}

        def ready() -> tuple[Evaluator, ...]:
            tests = tuple(test for names, test in waiting if names <= known)
            waiting[:] = [(names, test) for names, test in waiting if not names <= known]
            return tests

        self.first_tests = ready()
        known.update([move.loop[0]] if move.loop else [])
        self.loop_tests = ready()
        levels = []
        for param in (param for param in params if param.name != ACTOR):
            known.add(param.name)
            given = move.given.get(param.name)
            samples, fits = Param.sampler(param) if given else param.sampler()
            levels.append(SearchLevel(param, given, samples, (*filter(None, [fits]), *ready())))
        self.levels = tuple(levels)


class BotChoice(NamedTuple):
    way: MoveSearch
    args: Args

    def commands(self, things: FieldStore, *, success: bool) -> list[Command]:
        way, args = self
        move = way.move
        if not success:
            if move.otherwise is None:
                return []
            args = args | {name: value(things, args) for name, value in move.otherwise.items()}
        if move.action:
            return [Command(move.action, {name: args[name] for name in way.names})]
        return [
            Command(
                "set",
                {"player": player(things, args), "facts": ((fact(things, args).name, value(things, args)),)},
            )
            for player, fact, value in move.changes
        ]


class Prompt(NamedTuple):
    seat: int
    ways: Sequence[MoveSearch]
    may_pass: bool


class MoveFinder:
    """Searches in an order that `rng` shuffles, so the first choice found is a random one."""

    __slots__ = ("_book", "_found", "_most", "_rng", "_tries", "still_open")

    def __init__(self, book: Rulebook, rng: Random) -> None:
        self._book, self._rng, self._tries, self._most = book, rng.random, 0, 1
        self._found: list[Args] = []
        self.still_open: tuple[FieldStore | None, Prompt | None, list[MoveSearch]] = (None, None, [])
        """The ways that the last prompt has not been found to lack, until the game moves."""

    def any(self, way: MoveSearch, things: FieldStore, seat: int) -> BotChoice | None:
        found = self.some(way, things, seat, 1)
        return tuple.__new__(BotChoice, (way, found[0])) if found else None

    def some(self, way: MoveSearch, things: FieldStore, seat: int, most: int) -> list[Args]:
        """The seat is still in the game, and the phase is one of the move's."""
        args = {ACTOR: seat}
        found = self._found = []
        try:
            for test in way.first_tests:
                if not test(things, args):
                    return found
            self._tries, self._most = _MOST_TRIES, most
            if (loop := way.move.loop) is None:
                self._extend(way, things, args, 0)
                return found
            items = list(loop[1](things, args))
            while items and len(found) < most:
                args[loop[0]] = items.pop(int(self._rng() * len(items)))
                for test in way.loop_tests:
                    if not test(things, args):
                        break
                else:
                    self._extend(way, things, args, 0)
        except Unanswered:  # the move reads a fact that is no part of this game
            pass
        return found

    def _extend(self, way: MoveSearch, things: FieldStore, args: Args, place: int) -> bool:
        """Says whether the search is over. It leaves `args` as they were unless it is."""
        if not way.levels:
            return self._note(way, things, args)
        param, given, samples, tests = way.levels[place]
        name, found, random, last = param.name, self._found, self._rng, place + 1 == len(way.levels)
        if given is None:
            values = list(samples(things, args))
        elif name in way.move.worded:
            values = [self._book.wording.phrase(given(things, args), things)]
        else:
            values = [given(things, args)]
        larger = param.wider(things, args) if param.many and not (given or way.move.odds) else None
        self._tries -= len(values)
        while values or (larger and not found and (values := next(larger, []))):
            args[name] = values.pop(int(random() * len(values)))
            for test in tests:
                if not test(things, args):
                    break
            else:
                if self._note(way, things, args) if last else self._extend(way, things, args, place + 1):
                    return True
        args.pop(name, None)
        return self._tries < 0

    def _note(self, way: MoveSearch, things: FieldStore, args: Args) -> bool:
        if way.action or self._changes_fit(way.move, things, args):
            self._found.append(args.copy())
        return len(self._found) >= self._most

    def _changes_fit(self, move: BotMove, things: FieldStore, args: Args) -> bool:
        """Each value is possible beside the other answers, and at least one is new."""
        new, rules, after = False, self._book.answer_rules, things
        for player, fact, value in move.changes:
            seat, name, answer = player(things, args), fact(things, args).name, value(things, args)
            if self._book.facts[name].kind.fault(answer, things):
                return False
            if rules:
                if contradiction(rules, after, seat, ((name, answer),)):
                    return False
                after = with_facts(after, seat, ((name, answer),))
            new = new or things[seat][name] != answer
        return new
