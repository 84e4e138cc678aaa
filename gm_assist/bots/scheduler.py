"""The table as the model has it: who is asked next, and what the app does by itself in between."""

from collections.abc import Collection, Mapping
from random import Random
from typing import TypeAlias

from gm_assist.bots.answers import FactsToAnswer, modelled_answers
from gm_assist.bots.legal_moves import BotChoice, MoveFinder, MoveSearch, Prompt
from gm_assist.bots.phase_moves import PhaseMoves, model_of, moves_by_phase
from gm_assist.engine.compile.actions import free_name
from gm_assist.engine.model.state import NEWS
from gm_assist.engine.rules.action import ACTOR, NEXT, Command, first_failed_requirement, open_choices
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.turns import activation_order, still_to_go
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue

DONE = Command("done", {})
MOST_STEPS = 20_000
_MOST_GOES = 50

NextStep: TypeAlias = Command | BotChoice | Prompt
"""What the app does; what a seat must do; or a seat's choice."""

# The kinds of task in a phase. Each task also has a seat, and whatever else it needs.
CHANCE, FACTS, MUST, GOES, MOVE, PASS, WINDOW, OWED, LEAVE = range(9)
Task: TypeAlias = tuple[int, int, FieldValue]


class Scheduler:
    """With `people`, it leaves their choices, the app's chance and the end of each phase to them."""

    def __init__(
        self,
        game: Game,
        odds: Mapping[str, float],
        rng: Random,
        people: Collection[int] = (),
        *,
        stepping: bool = False,
    ) -> None:
        """`stepping` passes play on after every go, which the rules may have no need of."""
        self.game, self.odds, self.rng, self.people = game, odds, rng, people
        book = game.book
        self.model, self.finder, self._phases = model_of(book), MoveFinder(book, rng), moves_by_phase(book)
        self._stepping = stepping or bool(people) or book.turns_on_goes
        self._at: tuple[int, str] | None = None
        self._todo: list[Task] = []
        self._goes: dict[int, int] = {}
        self._news: dict[int, int] = {}
        self._settled: object = None
        """The state in which nothing was last found to be urgent."""
        self._ways: PhaseMoves | None = None
        self._modelled: set[tuple[int, str]] = set()
        """The facts, by seat and name, that have been asked for since the first turn began."""
        self._asked: dict[tuple[str, int], FieldStore] = {}

    def copy_for(self, game: Game, rng: Random, *, bots_only: bool = True) -> "Scheduler":
        """The same place in the same phase of another game. Nothing in that is secret."""
        other = Scheduler(game, self.odds, rng, () if bots_only else self.people, stepping=self._stepping)
        other._at, other._todo, other._goes, other._news = (
            self._at,
            [*self._todo],
            {**self._goes},
            {**self._news},
        )
        other._modelled = set(self._modelled)
        return other

    def carry_out(self, choice: BotChoice, success: bool | None = None, *, live: bool = False) -> None:
        """In a `live` game, undoing a bot's choice is undoing the app's chance."""
        odds = choice.way.move.odds
        if success is None:
            success = odds is None or self.rng.random() < self.odds[odds]
        if success or choice.way.move.otherwise:
            self.game.play(*choice.commands(self.game.state.things, success=success), by_chance=live)

    @property
    def in_a_go(self) -> bool:
        return bool(self._goes)

    def attempts(self) -> list[MoveSearch]:
        """The moves with odds, as a public menu may list them: without what would tell a secret."""
        things = self.game.state.things
        if (ways := self._phases.get(things[GAME]["phase"])) is None:
            return []
        return [
            MoveSearch(way.move.without_secrets(), self.game.book)
            for way in dict.fromkeys((*ways.in_a_go, *ways.in_a_window, *ways.musts))
            if way.move.odds and way.move.is_open and not (way.action and way.action.checks_secrets)
        ]

    def skip_to_the_end_of_the_phase(self) -> None:
        self.follow()
        self._todo = [
            task
            for task in self._todo
            if task[0] in (FACTS, OWED, LEAVE) or (task[0] == MUST and not self._goes)
        ]

    def follow(self) -> PhaseMoves | None:
        """Begins the phase's tasks if the game has moved to another."""
        things = self.game.state.things
        table = things[GAME]
        if (ways := self._phases.get(table["phase"])) and self._at != (table["turn"], table["phase"]):
            self._at, self._goes = (table["turn"], table["phase"]), {}
            self._todo = self._tasks(ways, things)
        return ways

    def step(self) -> NextStep | None:
        """None if the game is over, or waits for people."""
        state = self.game.state
        things, todo = state.things, self._todo
        table = things[GAME]
        if (ways := self._ways) is None or self._settled is not state:
            if self._at != (table["turn"], table["phase"]):
                self.follow()
                todo = self._todo
            self._ways = ways = self._phases.get(table["phase"])
            if ways is None:
                return None
            if (ways.replies or (ways.owed and self._goes)) and (urgent := self._urgent(ways, things)):
                return urgent
            self._settled = state
        while True:
            kind, seat, more = todo.pop()
            if kind == MOVE:
                if not things[seat]["out"]:
                    return more  # type: ignore[no-any-return]
            elif kind == GOES:
                if not self._begin_go(ways, things, seat):
                    return None
            elif kind == PASS:
                last = ways.phase.activations == "once" and table["active"] and not still_to_go(things)
                if table["active"] == seat and (not last if self._stepping else self._is_spent(things)):
                    return DONE
            elif kind == WINDOW:
                if not (things[seat]["out"] or seat in self.people):
                    return Prompt(seat, ways.in_a_window, True)
            elif kind == MUST:
                if not (things[seat]["out"] or seat in self.people) and (
                    choice := self.finder.any(more, things, seat)
                ):
                    return choice
            elif kind == LEAVE:
                return self._leave(ways, table)
            elif kind == FACTS:
                if command := modelled_answers(
                    self.game.book,
                    things,
                    seat,
                    more,
                    self.rng,
                    self._modelled,
                    by_a_bot=seat not in self.people,
                ):
                    return command
            elif found := self._owed(ways, things, kind == CHANCE):
                todo.append((kind, seat, more))
                return None if self.people and kind == CHANCE else found

    def _tasks(self, ways: PhaseMoves, things: FieldStore) -> list[Task]:
        """The last is the first to be done."""
        phase, tasks = ways.phase, list[Task]()
        tasks.append((LEAVE, 0, None))
        bots = [seat for seat in things[GAME]["players"] if seat not in self.people] if phase.asks else ()
        tasks += [(FACTS, seat, FactsToAnswer(phase.asks, phase.stage == "setup")) for seat in bots]
        if ways.owed:
            tasks.append((OWED, 0, None))
        if ways.in_a_window or ways.musts:
            backwards = activation_order(things)[::-1]
            tasks += [(WINDOW, seat, None) for seat in backwards] if ways.in_a_window else ()
            musts = () if phase.activations else ways.musts[::-1]
            tasks += [(MUST, seat, way) for seat in backwards for way in musts]
        if phase.activations:
            tasks.append((GOES, 0, None))
        if ways.owed and (phase.activations or ways.in_a_window or ways.musts):
            tasks.append((CHANCE, 0, None))
        if opening := ways.opening[things[GAME]["turn"] > 1]:
            tasks += [(FACTS, seat, FactsToAnswer(opening, True)) for seat in things[GAME]["living"]]
        if ways.late and things[GAME]["turn"] > 1:
            tasks += [(FACTS, seat, FactsToAnswer(ways.late, False)) for seat in things[GAME]["living"]]
        return tasks

    def _leave(self, ways: PhaseMoves, table: dict[str, FieldValue]) -> Command | None:
        if self.people:
            self._todo += [(LEAVE, 0, None), (OWED, 0, None)]
            return None
        book = self.game.book
        timed_out = ways.phase.stage == "turn" and table["turn"] >= self.model.spec.turns
        if timed_out and book.last_turn(self.game.state.things, {}) is None:
            self._todo.append((LEAVE, 0, None))
            return Command(free_name("last-turn", book.scenario), {})
        self._at = self._ways = None  # the phase may repeat
        return NEXT

    def _begin_go(self, ways: PhaseMoves, things: FieldStore, last: int) -> bool:
        """Lines up the next go, if anyone has one left. It is False while that is a person's."""
        order, goes, active = activation_order(things), self._goes, things[GAME]["active"]
        if not goes:
            most = 1 if ways.phase.activations == "once" else _MOST_GOES
            goes |= {seat: min(self.model.activations(things, {ACTOR: seat}), most) for seat in order}
        people, todo = self.people, self._todo
        start = (
            order.index(last) + 1
            if last in order and not self._stepping
            else order.index(active)
            if active
            else 0
        )
        for seat in order[start:] + order[:start]:
            if goes.get(seat, 0) > 0 and seat not in people:
                break
        else:
            return True
        seat = active or seat if self._stepping else seat
        is_last = not still_to_go(things) if seat == active else order[-1] == seat
        todo.append((GOES, seat, None))
        if seat in people:
            return False
        if self._stepping or self.game.book.resets["activation"]:
            todo.append((PASS, active, None))
        if goes.get(seat, 0) <= 0 and ways.phase.activations == "once" and is_last:
            del todo[-2:]  # play is not passed on from the last, so those who were skipped have lost their go
        elif goes.get(seat, 0) > 0:
            goes[seat] -= 1
            for way in ways.musts:
                todo.append((MUST, seat, way))
            if ways.in_a_go:
                moves = min(self.model.actions(things, {ACTOR: seat}), _MOST_GOES)
                todo += [(MOVE, seat, tuple.__new__(Prompt, (seat, ways.in_a_go, True)))] * moves
        return True

    def _is_spent(self, things: FieldStore) -> bool:
        """Whether passing play on would reset anything."""
        book = self.game.book
        for owner, field, steady, start, _ in book.resets["activation"]:
            for thing in book.holders(things, owner):
                if field.seen != "all" or not steady or things[thing][field.name] != start:
                    return True
        return False

    def _urgent(self, ways: PhaseMoves, things: FieldStore) -> NextStep | None:
        """A choice that a go has opened, or a reply to something that a seat has just been shown."""
        if ways.owed and self._goes and (step := self._owed(ways, things, False)):
            return step
        for seat in things[GAME]["living"] if ways.replies else ():
            if things[seat][NEWS] != self._news.get(seat, 0) and seat not in self.people:
                self._news[seat] = things[seat][NEWS]
                return Prompt(seat, ways.replies, False)
        return None

    def _owed(self, ways: PhaseMoves, things: FieldStore, chance_only: bool) -> NextStep | None:
        for action, own in ways.owed:
            if own and chance_only:
                continue
            for args in open_choices(action, things):
                if first_failed_requirement(action, things, args):
                    continue
                seat = args.get(ACTOR) or next(iter(activation_order(things)), 1)
                if not own:
                    if chance_only or not self.people:
                        return Command(action.name, args)
                elif (
                    seat not in self.people
                    and (args or not self.people or things[GAME]["order"])
                    and self._asked.get((action.name, seat)) is not things  # or else it found no way
                ):
                    self._asked[action.name, seat] = things
                    return Prompt(seat, own, False)
        return None
