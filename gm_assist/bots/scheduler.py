"""The table as the model has it: who is asked next, and what the app does by itself in between."""

from collections.abc import Callable, Collection, Iterator, Mapping
from random import Random
from typing import Any, TypeAlias, cast

from gm_assist.bots.answers import FactsToAnswer, modelled_answers
from gm_assist.bots.history import Had, facts_set_in_this_deal, had_in_this_phase
from gm_assist.bots.legal_moves import BotChoice, Found, Known, MoveSearch, Prompt
from gm_assist.bots.phase_moves import (
    PhaseMoves,
    depends_on_active_player,
    model_of,
    modelled_facts,
    moves_by_phase,
)
from gm_assist.bots.proxies import as_proxy
from gm_assist.bots.tasks import (
    LEAVE,
    MOST_GOES,
    OWED,
    WAIT,
    Task,
    closing_facts,
    tasks_of_go,
    tasks_of_phase,
)
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.private_fields import NEWS
from gm_assist.engine.rules.action import NEXT, Command
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.engine.run.field_updates import would_reset
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.turns import activation_order, still_to_go
from gm_assist.mechanics.deal import piles_of
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, Thing

DONE = Command("done", {})
MOST_STEPS = 20_000

Deed: TypeAlias = Callable[[Any], None]
"""Something for the scheduler to carry out itself."""
NextStep: TypeAlias = Command | Deed | BotChoice | Prompt
"""What the app does; what a seat must do; or a seat's choice."""


class Scheduler:
    """Says who is to choose next in a game with bots, and among what.

    With `people`, it leaves their choices, the app's chance and the end of each phase to them.
    """

    on_the_table = False
    rolls_for_people = False
    """What must befall a seat is rolled for a person too."""

    def __init__(
        self,
        game: Game,
        odds: Mapping[str, float],
        rng: Random,
        people: Collection[Seat] = (),
        *,
        stepping: bool = False,
    ) -> None:
        """`stepping` passes play on after every go, which the rules may have no need of."""
        self.game, self.odds, self.rng, self.people = game, odds, rng, people
        book = game.book
        self.model, self._phases = model_of(book), moves_by_phase(book, self.on_the_table)
        self._goes_of, self._actions_of = as_function(self.model.activations), as_function(self.model.actions)
        self._entered_by_hand = {pile.own_entry: pile for pile in piles_of(book) if stepping}
        """With real cards, a bot draws from what is left once the people have entered theirs."""
        self._most_turns = self.model.spec.turns
        self._is_spent = would_reset(book.field_rules, "activation")
        self._stepping = stepping or bool(people) or depends_on_active_player(book)
        self._passes_play = self._stepping or bool(book.field_rules.resets["activation"])
        self.known: Known = {}
        """What has been worked out from the game as it now stands."""
        self.kept: Known = {}
        """What bots have worked out for the whole of this phase."""
        self.searched: dict[Seat, tuple[object, FieldStore, Any]] = {}
        """By seat: the last question that a bot searched for, in which state, and its answer."""
        self.preface: list[Command] = []
        """What goes into the same step as the move in hand, and before it."""
        self._at: tuple[int, str] | None = None
        self._todo: list[Task] = []
        self._goes: dict[Seat, int] = {}
        self._had: Had | None = None
        self._news: dict[Seat, int] = {}
        self._all_answered: object = None
        """The game's `news_stamp`, and who was living, when no reply was last found to be due."""
        self._settled = -1
        """The game's serial number when nothing was last found to be urgent."""
        self._moves: PhaseMoves | None = None
        self._modelled: set[tuple[Seat, str]] = set()
        """The facts, by seat and name, that have been asked for since the first turn began."""
        self._asked: dict[tuple[str, Seat], int] = {}
        self._planned_for: tuple[Collection[Seat], Collection[Seat]] = (), ()
        """Who was in the game, and who was a person, when the phase's tasks were last drawn up."""

    def copy_for(self, game: Game, rng: Random, *, bots_only: bool = True) -> "Scheduler":
        """The same place in the same phase of another game. Nothing in that is secret."""
        other = type(self)(game, self.odds, rng, () if bots_only else self.people, stepping=self._stepping)
        other._at, other._todo, other._goes, other._news = (
            self._at,
            [*self._todo],
            {**self._goes},
            {**self._news},
        )
        other._modelled = set(self._modelled)
        other._had, other._asked, other._planned_for = self._had, {**self._asked}, self._planned_for
        other.searched = {} if bots_only else self.searched
        return other

    def carry_out(self, choice: BotChoice, success: bool | None = None, *, live: bool = False) -> None:
        """In a `live` game, undoing a bot's choice is undoing the app's chance."""
        if success is None:
            success = choice.search.odds is None or self.rng.random() < self.odds[choice.search.odds]
        preface = self.take_preface()
        if success or choice.search.move.otherwise:
            commands = choice.commands(self.game.state.things, success=success)
            commands = [as_proxy(self.game, one) for one in commands] if live else commands
            self.game.play(*preface, *commands, by_chance=live)

    def take_preface(self) -> list[Command]:
        preface, self.preface = self.preface, []
        return preface

    @property
    def in_a_go(self) -> bool:
        return bool(self._goes)

    def attempts(self) -> list[MoveSearch]:
        """The moves with odds, as a public menu may list them: without what would tell a secret."""
        things = self.game.state.things
        if (moves := self._phases.get(things[GAME]["phase"])) is None:
            return []
        return [
            MoveSearch(search.move.without_secrets(), self.game.book)
            for search in dict.fromkeys(
                (*moves.in_a_go, *moves.in_a_window, *(() if self.on_the_table else moves.musts))
            )
            if search.move.odds
            and search.move.is_open
            and not (search.action and search.action.secrecy.checks_secrets)
        ]

    def skip_to_the_end_of_the_phase(self) -> None:
        self.follow()
        self._todo = [
            task
            for task in self._todo
            if task[0] in ("facts", "leave") or task == OWED or (task[0] == "must" and not self._goes)
        ]

    def follow(self) -> PhaseMoves | None:
        """Begins the phase's tasks if the game has moved to another."""
        things = self.game.state.things
        of_game = things[GAME]
        at = of_game["turn"], of_game["phase"]
        if (moves := self._phases.get(at[1])) and self._at != at:
            self._at, self._goes, self._moves, self._had = at, {}, None, None
            self.kept.clear()
            self._todo = self._tasks_of_phase(moves, things)
            self._planned_for = of_game["living"], self.people
            if self._stepping and self.game.done:
                self._find_the_place(moves)
        return moves

    def _tasks_of_phase(self, moves: PhaseMoves, things: FieldStore) -> list[Task]:
        return tasks_of_phase(moves, things, self.people)

    def _find_the_place(self, moves: PhaseMoves) -> None:
        """After a resume, bots do not have again what the history shows that they have had in this phase."""
        had = had_in_this_phase(self.game)
        self._had = had if moves.phase.activations else None
        self._todo = self._still_due(moves, self._todo, had)

    def _still_due(self, moves: PhaseMoves, tasks: list[Task], had: Had) -> list[Task]:
        """Leave out of a phase's tasks what has been done in it already."""
        if not moves.phase.activations:
            moved = had.movers.difference(self.people)
            return [task for task in tasks if task[0] not in ("window", "must") or task[1] not in moved]
        if had.goes or had.actions:  # a fact that is at its start may have been put there by a move
            return [
                ("facts", task[1], task[2]._replace(afresh=False)) if task[0] == "facts" else task
                for task in tasks
            ]
        return tasks

    # Keeping up with what people do to a live game

    def recall_the_deal(self) -> None:
        """Take from the history what is to be remembered of earlier phases, in a game that is under way."""
        self._modelled = facts_set_in_this_deal(self.game)

    def forget_the_phase(self) -> None:
        """Drop what was left to do, because a phase has been entered. It may be the same one again."""
        self._at = self._moves = None

    def review(self) -> None:
        """Bring the tasks into line with a game that has changed, or whose `people` have."""
        self.known.clear()
        self.kept.clear()
        self._settled, self._all_answered = -1, None
        if self._at is None:
            return
        of_game, moves = self.game.state.things[GAME], self._phases[self._at[1]]
        if self._planned_for != (of_game["living"], self.people):
            self._follow_the_seats(moves, self.game.state.things)
        if self._todo[:1] == [LEAVE]:  # a question or a choice that was settled may be open again
            last = [*closing_facts(moves, of_game, self.people, afresh=False), OWED]
            self._todo[1:1] = [task for task in last if task not in self._todo]

    def _follow_the_seats(self, moves: PhaseMoves, things: FieldStore) -> None:
        """Drop the tasks of seats that are no longer a bot's, and add those of seats that have become one."""
        (were_living, were_people), of_game = self._planned_for, things[GAME]
        living, people = self._planned_for = of_game["living"], self.people
        taken_over = set(people).difference(were_people)
        self._todo = [
            task
            for task in self._todo
            if task[1] is None
            or task[0] == "next go"
            or (task[1] in of_game["players"] and not (task[1] in taken_over and _is_for_a_bot(task, moves)))
        ]
        newcomers = set(living).difference(were_living)
        new_bots = {
            seat for seat in living if seat not in people and (seat in newcomers or seat in were_people)
        }
        if new_bots:
            had = had_in_this_phase(self.game)
            tasks = self._still_due(moves, self._tasks_of_phase(moves, things), had)
            added = [task for task in tasks if task[1] in new_bots and task not in self._todo]
            if moves.phase.activations and not any(task[0] == "next go" for task in self._todo):
                added.append(("next go", None, None))
            self._todo[1:1] = added
            for seat in new_bots if self._goes else ():
                self._goes[seat] = self._goes_in_the_phase(moves, things, seat) - had.goes[seat]
        if of_game["turn"]:
            asked = FactsToAnswer(modelled_facts(self.game.book, self.on_the_table), afresh=False)
            self._todo += [("facts", seat, asked) for seat in living if seat in newcomers]

    def _goes_in_the_phase(self, moves: PhaseMoves, things: FieldStore, seat: Seat) -> int:
        goes: int = self._goes_of(things, {ACTOR: seat})
        return min(goes, 1 if moves.phase.activations == "once" else MOST_GOES)

    # Taking steps

    def step(self) -> NextStep | None:
        """None if the game is over, or waits for people."""
        step = next(self.steps(), None)
        return BotChoice(*step) if type(step) is tuple else cast(NextStep | None, step)

    def steps(self) -> Iterator[Command | Deed | Found | Prompt]:
        """Each is to be dealt with before the next is asked for. The scheduler itself keeps the place."""
        game, people, random, known = self.game, self.people, self.rng.random, self.known
        while True:
            things, moves, serial = game.state.things, self._moves, game.serial
            if moves is None or self._settled != serial:
                known.clear()
                if moves is None or self._at != (things[GAME]["turn"], things[GAME]["phase"]):
                    self._moves = moves = self.follow()
                    if moves is None:
                        return
                # A choice that a go has opened comes first, or a reply to what a seat has just been shown.
                if (moves.owed and self._goes and (urgent := self._owed(moves, things, False))) or (
                    moves.replies and (urgent := self._reply(moves, things))
                ):
                    yield urgent
                    continue
                self._settled = serial
            todo: list[Any] = self._todo  # what a task's parts are depends on its kind: see `Task`
            while game.serial == serial:
                kind, seat, detail = todo.pop()
                if kind == "move":
                    if not things[seat]["out"]:
                        yield detail
                elif kind == "next go":
                    if not self._begin_go(moves, things, seat):
                        return
                elif kind == "window":
                    if not (things[seat]["out"] or seat in people):
                        yield detail
                elif kind == "must":
                    spared = seat in people and not (
                        self.rolls_for_people and detail.odds and not detail.move.bots_only
                    )
                    if not (things[seat]["out"] or spared) and (
                        found := detail.find_one(things, seat, random, known)
                    ):
                        yield detail, found
                elif kind == "call":
                    if (called := detail(self, things, seat)) is WAIT:
                        return
                    if called:
                        yield called
                elif kind == "leave":
                    if people:
                        todo += [LEAVE, OWED]
                        return
                    yield self._leave(moves, things[GAME])
                    break
                elif kind == "owed":
                    if owed := self._owed(moves, things, detail):
                        todo.append((kind, seat, detail))
                        if people and detail:
                            return
                        yield owed
                elif kind == "pass play":
                    if things[GAME]["active"] == seat and self._needs_passing_on(moves, things):
                        yield DONE
                elif command := modelled_answers(
                    game.book, things, seat, detail, self.rng, self._modelled, by_a_bot=seat not in people
                ):
                    yield command

    def _needs_passing_on(self, moves: PhaseMoves, things: FieldStore) -> bool:
        if self._stepping:
            return not (
                moves.phase.activations == "once" and things[GAME]["active"] and not still_to_go(things)
            )
        if "spent" not in self.known:
            self.known["spent"] = self._is_spent(things)
        return bool(self.known["spent"])

    def _leave(self, moves: PhaseMoves, of_game: Thing) -> Command:
        if of_game["turn"] >= self._most_turns and moves.phase.stage == "turn":
            book = self.game.book
            if book.schedule.last_turn(self.game.state.things) is None:
                self._todo.append(LEAVE)
                return Command(builtin_action_name("last-turn", book.scenario), {})
        self._at = self._moves = None  # the phase may repeat
        return NEXT

    def _begin_go(self, moves: PhaseMoves, things: FieldStore, last: Seat | None) -> bool:
        """Lines up the next go, if anyone has one left. It is False while that is a person's."""
        goes, active = self._goes, things[GAME]["active"]
        if (order := self.known.get("order")) is None:
            order = self.known["order"] = activation_order(things)
        if not goes:
            for seat in order:
                goes[seat] = self._goes_in_the_phase(moves, things, seat)
                goes[seat] -= self._had.goes[seat] if self._had else 0
        if last and last in order and not self._stepping:
            start = order.index(last) + 1
        else:
            start = order.index(active) if active else 0
        for seat in (order + order)[start:]:
            if goes.get(seat, 0) > 0 and seat not in self.people:
                break
        else:
            return True
        if self._stepping and active and active != seat:
            return self._skip_go(moves, things, active)
        goes[seat] -= 1
        actions = self._actions_of(things, {ACTOR: seat}) if moves.in_a_go else 0
        if self._had:
            actions, self._had = max(actions - self._had.actions * (seat == self._had.active), 0), None
        self._todo += tasks_of_go(moves, seat, actions, self._passes_play, active)
        return True

    def _skip_go(self, moves: PhaseMoves, things: FieldStore, active: Seat) -> bool:
        """As `_begin_go`, where the active seat is a person's or has no go left."""
        if active in self.people:
            self._todo.append(("next go", active, None))
            return False
        # Play is not passed on from the last, so those who were skipped have then lost their go.
        if moves.phase.activations != "once" or still_to_go(things):
            self._todo += [("next go", active, None), ("pass play", active, None)]
        return True

    def _reply(self, moves: PhaseMoves, things: FieldStore) -> Prompt | None:
        """For the first bot that has been shown something since it was last asked."""
        living = things[GAME]["living"]
        if (now := (self.game.news_stamp(), living)) != self._all_answered:
            answered, key = self._news, NEWS.key
            for seat in living:
                if things[seat].get(key, 0) != answered.get(seat, 0) and seat not in self.people:
                    answered[seat] = NEWS.of(things[seat])
                    return Prompt(seat, moves.replies, False)
            self._all_answered = None if self.people else now
        return None

    def _owed(self, moves: PhaseMoves, things: FieldStore, chance_only: bool) -> Command | Prompt | None:
        for action, own, open_choices, check in moves.owed:
            if own and chance_only:
                continue
            for args in open_choices(things):
                if check(things, args):
                    continue
                if not own:
                    if chance_only or not self.people:
                        return Command(action.name, args)
                    continue
                seat = args.get(ACTOR) or next(iter(activation_order(things)), Seat(1))
                if self.people and (pile := self._entered_by_hand.get(action.name)):
                    if pile.waiting(things) and not set(pile.waiting(things)) & set(self.people):
                        return Command(action.name, {**args, "card": self.rng.choice(pile.left(things))})
                    continue
                if (
                    seat not in self.people
                    and (args or not self.people or things[GAME]["order"])
                    and self._asked.get((action.name, seat)) != self.game.serial  # or else it found no way
                ):
                    self._asked[action.name, seat] = self.game.serial
                    return Prompt(seat, own, False)
        return None


def _is_for_a_bot(task: Task, moves: PhaseMoves) -> bool:
    """Tell whether a task is dropped when a person takes its seat. Other tasks check that as they run."""
    return task[0] in ("move", "pass play") or (task[0] == "facts" and task[2].facts is moves.asks)
