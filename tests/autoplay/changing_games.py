"""Seeded random games of people and bots, in which the plans keep changing.

Players join, move, leave and concede, seats pass between people and bots, and steps are undone, redone and
corrected, at any moment: also while a bot thinks, or while its attempt or its order waits for an answer.
"""

import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from gm_assist.autoplay.fight_questions import fight_question
from gm_assist.autoplay.models import lay_table
from gm_assist.autoplay.order_menu import order_menu
from gm_assist.autoplay.real_table.answers import possible_targets
from gm_assist.autoplay.resolvers import AUTOMATIC
from gm_assist.bots.kinds import KINDS
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.commands.forms import CommandForm
from gm_assist.engine.model.records import BotSeatsChanged, SoloModeChanged
from gm_assist.engine.model.viewers import REFEREE, TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.engine.views.menus import ActionMenu
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.scenario.field_store import GAME
from tests.bots.bot_games import hint_for, live_game
from tests.random_games import NAMES, fill_in, move_on

WAYS_TO_PLAY = (None, "screen", "miniatures")
"""By the odds, or on a table that is on screen or real."""


class ChangingGame:
    """People's commands may be refused. A bot's may not, unless a correction has left no way to go on."""

    def __init__(self, book, seed, way=None, kinds=tuple(KINDS)):
        self.rng = rng = random.Random(seed)
        seats = book.scenario.players
        names = NAMES[: rng.randint(seats.min, seats.max)]
        rulings = {name: book.options[name] for name in book.scenario.options}
        options = {name: rng.choice([*one.choices]) for name, one in rulings.items() if one.choices}
        self.game = Game(book, replace(open_game(book, names, options if seed % 3 == 2 else {}), seed=seed))
        self.records, self.kinds, self.changes = [], kinds, Counter()
        self.game.keep = self.records.append
        if way:
            self.game.play(lay_table(book, way))
        bots = rng.sample(self.seats, rng.randint(max(len(names) - 2, 1), len(names)))
        self.seat_bots({seat: rng.choice(kinds) for seat in bots})
        self.game.remember(SoloModeChanged(True))
        self.live = live_game(self.game)

    @property
    def view(self):
        return View(self.game, TABLE)

    @property
    def seats(self):
        return self.game.state.things[GAME]["players"]

    def seat_bots(self, bots):
        self.game.remember(BotSeatsChanged(tuple(sorted(bots.items()))))

    def play(self, steps):
        """Plays so many steps, with a change before about one in twelve."""
        for _ in range(steps):
            if self.rng.random() < 0.08 or self.view.over:
                self.change_plans()
            if self.live.has_more() and self.rng.random() < 0.95:
                self.let_a_bot_move(interrupted=self.rng.random() < 0.05)
            else:
                self.let_a_person_move()

    def finish(self, steps):
        """Gives every seat to a bot, and says whether they go on to the end, or to the next turn but one."""
        self.seat_bots(dict.fromkeys(self.seats, "random") | self.game.settings.bots)
        self.live.resolver, until = AUTOMATIC, self.view.turn + 2
        for _ in range(steps):
            if self.view.over or self.view.turn >= until or self.changes["dead end"]:
                return True
            assert self.live.has_more()
            self.let_a_bot_move(interrupted=False)
        return False

    def let_a_bot_move(self, *, interrupted):
        live, game = self.live, self.game
        if attempt := live.attempt:
            things = game.state.things
            assert attempt.choice.args[ACTOR] in set(things[GAME]["living"]) & set(game.settings.bots)
            return live.resolve(attempt, self.rng.choice([True, False, None]))
        try:
            think = live.begin_step()
        except CommandRefused as refusal:
            return self._check_dead_end(refusal)
        if think:
            decision = think()
            if interrupted:
                self.change_plans()
            if live is self.live:
                depth = len(game.done)
                live.end_step(decision)
                movers = {move.args.get(ACTOR) for past in game.done[depth:] for move in past.step.moves}
                assert movers <= {None, *(seat for seat in game.settings.bots if seat in self.seats)}
        return None

    def _check_dead_end(self, refusal):
        """The rules refuse to leave the phase, as with no Host, and refuse bots with no memory as well."""
        assert "correct" in dict(self.game.moves_made()), refusal
        self._resume()
        with pytest.raises(CommandRefused, match=re.escape(str(refusal))):
            for _ in range(200):
                self.live.step()
                if self.live.attempt:
                    self.live.resolve(self.live.attempt, None)
        self.changes["dead end"] += 1

    def let_a_person_move(self):
        view, rng = self.view, self.rng
        if view.people and not view.over and rng.random() < 0.2:
            hint_for(self.game, seat := rng.choice(view.people))
            if not view.is_out(seat):
                self.live.attempts_of(seat)
        if MiniaturesView(view).mode() and self._answer_at_the_table(self.live):
            return
        with suppress(CommandRefused):
            if view.active in view.people and rng.random() < 0.8:
                self.game.play(Command("done", {}))
            elif view.people:
                move_on(self.game, rng)

    def _answer_at_the_table(self, live):
        """Does what the screen would ask of a person, and says whether there was anything."""
        view, rng = self.view, self.rng
        table = MiniaturesView(view)
        if self.live.has_more():
            return False
        if offer := live.cursor.shown_cards:
            assert offer.seat in view.people
            live.play_card(rng.choice([None, *(one.card for one in offer.finders)]))
        elif live.awaited_choice():
            _, answer = rng.choice(fight_question(self.game).answers)
            live.choose(answer)
        elif live.applied_line:
            live.end_line(rng.choice(live.line_outcomes()))
        elif orders := live.order_list:
            line = rng.choice(orders.lines)
            live.apply_line(
                line, rng.choice(possible_targets(self.game.state.things, orders, line) or [None])
            )
        elif spent := live.spent_miniature():
            live.end_activation(spent)
        elif (
            table.mode() == "screen"
            and table.is_in_activations()
            and view.active in view.people
            and not ActionMenu(self.game, TABLE).owed()
            and (able := table.can_act(view.active))
        ):
            options = order_menu(live.cursor, miniature := rng.choice(able))
            live.give_order(rng.choice(options).order) if options else live.end_activation(miniature)
        else:
            return False
        return True

    def change_plans(self):
        changes = {
            self._join: 2,
            self._seats: 2,
            self._leave: 2,
            self._concede: 0.5,
            self._hand_over: 3,
            self._correct: 2,
            self._undo: 3,
            self._redo: 2,
            self._resume: 2,
        }
        while True:
            [change] = self.rng.choices([*changes], [*changes.values()])
            with suppress(CommandRefused):
                change()
                self.changes[change.__name__.strip("_")] += 1
            if self.rng.random() < 0.7:
                return

    def _command(self, name, /, **args):
        self.game.play(Command(self.game.book.builtin(name).name, args))
        self.changes["new deal"] += self.game.done[-1].step.moves[0].starts_again

    def _join(self):
        self._command("join", name=self.rng.choice(NAMES), redeal=self.rng.choice([None, None, True]))
        if self.rng.random() < 0.7:
            self.seat_bots({**self.game.settings.bots, self.seats[-1]: self.rng.choice(self.kinds)})

    def _seats(self):
        seats = tuple(self.rng.sample(self.seats, len(self.seats)))
        self._command("seats", players=seats, redeal=self.rng.choice([False, False, True]))

    def _leave(self):
        self._command("leave", player=self.rng.choice(self.seats), redeal=self.rng.choice([None, True]))

    def _concede(self):
        self._command("concede", player=self.rng.choice(self.seats))

    def _hand_over(self):
        bots = dict(self.game.settings.bots)
        if not bots.pop(seat := self.rng.choice(self.seats), None):
            bots[seat] = self.rng.choice(self.kinds)
        self.seat_bots(bots)
        self.game.remember(SoloModeChanged(True))

    def _correct(self):
        viewer = REFEREE if self.view.refereed else TABLE
        if command := fill_in(CommandForm(self.game, viewer, self.game.book.builtin("correct")), self.rng):
            self.game.play(command)

    def _undo(self):
        for _ in range(self.rng.choice([1, 1, 2, 5, 12])):
            if len(self.game.done) > 1 or not MiniaturesView(self.view).mode():
                self.game.undo()

    def _redo(self):
        for _ in range(self.rng.choice([1, 1, 2, 5, 12])):
            self.game.redo()

    def _resume(self):
        self.game = Game(self.game.book, self.game.opening)
        for record in self.records:
            self.game.restore(record)
        self.game.keep, self.live = self.records.append, live_game(self.game)
