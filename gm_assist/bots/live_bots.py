"""Bots in a game that people are playing or watching: one step at a time, whatever people do meanwhile."""

import copy
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from gm_assist.bots import kinds
from gm_assist.bots.hints import hint
from gm_assist.bots.history import begins_a_phase, steps_of_this_phase
from gm_assist.bots.kinds import SEARCHING, TACTICIANS
from gm_assist.bots.legal_moves import BotChoice, Decision, NoMove
from gm_assist.bots.minds import Minds
from gm_assist.bots.orders import HOLD
from gm_assist.bots.phase_moves import model_of
from gm_assist.bots.policies import random_bot
from gm_assist.bots.proxies import as_proxy, has_real_hands, holding, proxy_hand
from gm_assist.bots.reactions import CARD, CardOffer
from gm_assist.bots.scheduler import Scheduler
from gm_assist.bots.table_scheduler import TableScheduler, scheduler_for
from gm_assist.bots.tactics.reasons.real import real_reason
from gm_assist.bots.tactics.reasons.told import told_reason
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import ATTEMPT, HistoryEntry
from gm_assist.engine.model.state import State
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.rules.rulebook import builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.errors import Illegal
from gm_assist.mechanics.miniatures.store import MODE
from gm_assist.scenario.field_store import GAME, Seat

_MOST_LISTED = 30


class Attempt(NamedTuple):
    """A move with odds, announced and not yet resolved."""

    choice: BotChoice
    words: str
    percent: float
    reason: str | None = None
    """What the table is told of why."""
    by_a_bot: bool = False


def _at_an_even_pace(think: Callable[[], Decision]) -> Decision:
    """A search is quick when there is little to choose, which could tell of a role or a hand."""
    end, decision = time.monotonic() + kinds.SECONDS, think()
    time.sleep(max(end - time.monotonic(), 0))
    return decision


class LiveBots:
    """The bots of one game that people are in.

    People can change the game between any two calls: undo, correct, change the seats or deal again. So
    whatever reads the scheduler calls `_catch_up` first, which is the one place that keeps it true.
    """

    def __init__(self, game: Game) -> None:
        self.game, self._odds = game, model_of(game.book).spec.odds
        self._scheduler, self.minds = self._new_scheduler(), Minds(game)
        self.unattended = False
        """Nobody is moving real miniatures just now, so every order is measured and rolled."""
        self._marks: dict[int, tuple[State, Scheduler]] = {}
        """Where the bots stood when each state was reached."""
        self._state: State | None = None
        self._depth = 0
        self._bots: Mapping[Seat, str] = {}
        """The state, the number of steps and the bots' seats, when it last caught up."""
        self._before_the_choice: Scheduler | None = None
        """Where the bots stood before the thought or attempt in hand, to go back to if that is dropped."""
        self._attempt: Attempt | None = None
        self._attempted_by: dict[int, Seat] = {}
        self.rolling = False
        """The last attempt was rolled, so there are no miniatures to show what else befalls a bot."""

    @property
    def attempt(self) -> Attempt | None:
        """What a bot has said that it tries, until that is resolved."""
        self._catch_up()
        return self._attempt

    @property
    def table(self) -> TableScheduler | None:
        """In a game that has a table."""
        self._catch_up()
        return self._scheduler if isinstance(self._scheduler, TableScheduler) else None

    @property
    def rolls_everything(self) -> bool:
        self._catch_up()
        return self.game.settings.all_rolled or self._scheduler.rolls_for_people

    def has_more(self) -> bool:
        """Whether a bot is still to be asked. It does not tell whether that bot has a move."""
        if self.attempt:
            return True
        if table := self.table:
            ahead = self._copy()
            assert isinstance(ahead, TableScheduler)
            return bool(ahead.step() or (ahead.offered and not table.offered))
        return bool(self.game.settings.bots and self._copy().step())

    def step(self) -> None:
        """One choice or command. A choice that has odds is left as the `attempt`."""
        if think := self.begin_step():
            self.end_step(think())

    def begin_step(self) -> Callable[[], Decision] | None:
        """Where a bot has to choose, gives its thinking, which can run in another thread, for `end_step`."""
        if self.attempt:
            return None
        self._before_the_choice, before = None, self._copy()
        if (step := self._scheduler.step()) is None:
            return None
        if isinstance(step, Command):
            self.game.play(step, by_chance=step.action == "set")  # the model's answers can be random
        elif isinstance(step, BotChoice):
            self._make(step, before)
        elif callable(step):
            step(self._scheduler)
        elif isinstance(step.searches[0] if step.searches else None, CardOffer):
            # It does not search, since a pause would tell that it holds such a card.
            learned = self.game.settings.bots[step.seat] in TACTICIANS
            self._scheduler.known.clear()
            self._make((self.minds.policy() if learned else random_bot)(self._scheduler, step), before)
        else:
            self._before_the_choice = before
            as_it_stands = copy.copy(self.game)
            as_it_stands.done = list(self.game.done)
            if has_real_hands(self.game):
                as_it_stands = holding(as_it_stands, step.seat, proxy_hand(self.game, step.seat))
            rng = Random(self._scheduler.rng.getrandbits(64))
            scheduler = self._scheduler.copy_for(as_it_stands, rng, bots_only=False)
            think = partial(self.minds.bot(kind := self.game.settings.bots[step.seat]), scheduler, step)
            could_tell = kind in SEARCHING and scheduler.people and self.game.book.field_rules.has_secrets
            return partial(_at_an_even_pace, think) if could_tell and step.searches else think
        return None

    def end_step(self, choice: Decision) -> None:
        """Make the move that a bot has thought of. If the game has changed meanwhile, it is asked again."""
        self._catch_up()
        before, self._before_the_choice = self._before_the_choice, None
        if before:
            self._make(choice, before)

    def _make(self, choice: Decision, before: Scheduler) -> None:
        """Carry out a bot's choice, or announce it as an attempt. `before` is where the bots then stood."""
        if isinstance(choice, NoMove):
            return
        move = choice.search.move
        if card := choice.args.get(CARD):
            choice = BotChoice(
                choice.search, {**choice.args, CARD: card._replace(preface=(*self._reasons(choice),))}
            )
        elif HOLD not in choice.args:
            self._scheduler.preface = [] if move.must else self._reasons(choice)
        if self._scheduler.rolls_for_people or (self._scheduler.on_the_table and move.bots_only):
            self._scheduler.carry_out(choice, live=True)
        elif move.odds and not (move.must and self._scheduler.in_a_go):
            self._attempt = self._announced(choice)._replace(reason=self.reason, by_a_bot=True)
            self._before_the_choice = before
        elif self.rolling or self.unattended or not move.odds:
            self._scheduler.carry_out(choice, live=True)

    def resolve(self, attempt: Attempt, success: bool | None) -> None:
        """With None, it is rolled from the model."""
        if by_a_bot := attempt is self.attempt:
            self._attempt = self._before_the_choice = None
        elif attempt.by_a_bot:
            raise Illegal("The game has changed, and the bot no longer attempts that.")
        self.rolling = success is None
        if success is None:
            success = 100 * self._scheduler.rng.random() < attempt.percent
        done, failed = attempt.choice.search.move.outcomes
        outcome = (done or "it comes off") if success else (failed or "it fails")
        note = Command("note", {"text": f"{attempt.words[:400]}: {outcome[:80]}."})
        commands = attempt.choice.commands(self.game.state.things, success=success)
        commands = [as_proxy(self.game, one) for one in commands] if by_a_bot else commands
        preface = self._scheduler.take_preface() if by_a_bot else []
        self.game.play(*preface, note, *commands, label=ATTEMPT, by_chance=self.rolling or by_a_bot)
        self._attempted_by[self.game.serial] = attempt.choice.args[ACTOR]

    def skip_to_the_end_of_the_phase(self) -> None:
        """From here the bots make only the choices that the phase cannot do without."""
        self._catch_up()
        self._attempt = self._before_the_choice = None
        self._scheduler.skip_to_the_end_of_the_phase()

    def attempts_of(self, seat: Seat) -> list[Attempt]:
        """For a person who has no miniatures either. The list is public, so no secret shapes it."""
        things, random = self.game.state.things, Random(0).random
        if self.table and self._scheduler.rolls_for_people and self._has_attempted(seat):
            return []
        found = (
            BotChoice(search, args)
            for search in self._scheduler.attempts()
            for args in search.find(things, seat, _MOST_LISTED, random) or ()
        )
        return sorted(
            {attempt.words: attempt for attempt in map(self._announced, found)}.values(),
            key=lambda one: one.words,
        )

    def hint(self, seat: Seat) -> str:
        self._catch_up()
        game = holding(self.game, seat, ()) if has_real_hands(self.game) else self.game
        return hint(self._scheduler.copy_for(game, Random(0), bots_only=False), self.minds.policy(), seat)

    @property
    def reason(self) -> str | None:
        """What the table is told of why the move in hand is made."""
        return next((command.args["told"] for command in self._scheduler.preface), None)

    def _reasons(self, choice: BotChoice) -> list[Command]:
        seat = choice.args[ACTOR]
        if self.game.settings.bots.get(seat) not in TACTICIANS:
            return []
        told, real = told_reason(self.game, choice), real_reason(self._copy(), self.minds.policy(), choice)
        name = builtin_action_name("why", self.game.book.scenario)
        return [Command(name, {ACTOR: seat, "told": told, "real": real})] if told or real else []

    def _has_attempted(self, seat: Seat) -> bool:
        """In this phase. On screen a person has one attempt outside their go, as a bot has."""
        attempts = (past for past in steps_of_this_phase(self.game) if past.step.label == ATTEMPT)
        return any(self._attempted_by.get(past.serial, seat) == seat for past in attempts)

    def _announced(self, choice: BotChoice) -> Attempt:
        things, move = self.game.state.things, choice.search.move
        odds = self._odds[move.odds or ""]
        words = (
            self.game.book.field_rules.wording.phrase(move.say(things, choice.args), things)
            if move.say
            else None
        )
        if words is None:
            action = choice.search.action
            details = (
                action.syntax.spell(
                    {name: choice.args[name] for name in choice.search.names if name != ACTOR}, things
                )
                if action
                else []
            )
            words = " ".join(
                [
                    f"{things[choice.args[ACTOR]]['name']} tries:",
                    action.label if action else odds.text,
                    *details,
                ]
            )
        return Attempt(choice, words, odds.percent)

    def _new_scheduler(self) -> Scheduler:
        """Make a scheduler that knows only what the game itself shows, as after a resume."""
        odds = {name: one.percent / 100 for name, one in self._odds.items()}
        scheduler = scheduler_for(self.game, odds, Random(), stepping=True)
        scheduler.recall_the_deal()
        return scheduler

    def _copy(self) -> Scheduler:
        return self._scheduler.copy_for(self.game, Random(0), bots_only=False)

    # Keeping up with the game

    def _catch_up(self) -> None:
        """Bring the scheduler, and the thought or attempt in hand, into line with the game as it now is."""
        game, depth = self.game, len(self.game.done)
        of_game, has_moved = game.state.things[GAME], game.state is not self._state
        if has_moved or game.settings.bots != self._bots:
            self._find_the_place()
            self._scheduler.people = [seat for seat in of_game["players"] if seat not in game.settings.bots]
            self._scheduler.review()
            self._state, self._depth, self._bots = game.state, depth, game.settings.bots
            if has_moved:
                self._marks[depth] = game.state, self._before_the_choice or self._copy()
            self._scheduler.rng.seed(f"{game.seed}/{depth}")
        if isinstance(self._scheduler, TableScheduler):
            self._scheduler.answers_awaited = MODE.of(of_game) == "miniatures" and not self.unattended

    def _find_the_place(self) -> None:
        """Pick the scheduler to go on with: the present one, one that was kept earlier, or a new one."""
        game, steps, mark = self.game, self._steps_since(), self._marks.get(len(self.game.done))
        if game.state is not self._state and mark and mark[0] is game.state:  # an undo or a redo
            self._go_back_to(mark[1])
            if isinstance(self._scheduler, TableScheduler):
                self._scheduler.hurried = False
        elif steps is None or any(map(_starts_afresh, steps)):
            self._go_back_to(self._new_scheduler())
        elif any(map(begins_a_phase, steps)):
            self._attempt = self._before_the_choice = None
            self._scheduler.forget_the_phase()
        elif self._before_the_choice and not (self._attempt and self._still_stands(self._attempt, steps)):
            self._go_back_to(self._before_the_choice)

    def _steps_since(self) -> Sequence[HistoryEntry] | None:
        """Return the steps that lead here from where it last caught up, or None if an undo came between."""
        steps = self.game.done[self._depth :]
        return steps if (steps[0].before if steps else self.game.state) is self._state else None

    def _go_back_to(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler.copy_for(self.game, Random(0), bots_only=False)
        self._attempt = self._before_the_choice = None

    def _still_stands(self, attempt: Attempt, steps: Sequence[HistoryEntry]) -> bool:
        """Tell whether a bot's attempt can still be made after these steps of other people's."""
        game, things = self.game, self.game.state.things
        if attempt.choice.args[ACTOR] not in game.settings.bots or any(map(_changes_who_is_in, steps)):
            return False
        correcting = builtin_action_name("correct", game.book.scenario)
        if any(move.action == correcting for past in steps for move in past.step.moves):
            return False  # whatever it was, so that what the bot does next tells nothing of a secret
        commands = [as_proxy(game, one) for one in attempt.choice.commands(things, success=True)]
        return not any(refusal_reason(game.book.actions[one.action], things, one.args) for one in commands)


def _starts_afresh(past: HistoryEntry) -> bool:
    """Tell whether a step began a new deal, or changed the way to play."""
    before, after = (MODE.of(state.things[GAME]) for state in (past.before, past.after))
    return before != after or any(move.starts_again for move in past.step.moves)


def _changes_who_is_in(past: HistoryEntry) -> bool:
    return set(past.before.things[GAME]["living"]) != set(past.after.things[GAME]["living"])
