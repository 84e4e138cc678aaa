"""Seeded random games of any scenario. Every move comes from the action definitions."""

import copy
import random
from collections import deque
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gm_assist.engine.actions import Command, completions
from gm_assist.engine.forms import Form
from gm_assist.engine.game import Game
from gm_assist.engine.menus import Menu
from gm_assist.engine.opening import open_game
from gm_assist.engine.questions import Question
from gm_assist.engine.sight import REFEREE, TABLE
from gm_assist.engine.views import View
from gm_assist.errors import Refusal

NAMES = ["Ann", "Bob", "Cy", "Dee", "O'Brien", "Mary Jo", "Zoë", "李雷", "Hal", "Ivy", "Kit", "Lou"]
TEXTS = ["Rusty", "{player}", "[bold]x[/b]", '6" away', "Ünal", "100%", "a\\b"]
NEXT = Command("next", {"phase": None})


class RandomGame:
    """Consecutive seeds go through every player count."""

    def __init__(self, book, seed):
        self.rng = rng = random.Random(seed)
        seats = book.scenario.players
        names = rng.sample(NAMES, seats.min + seed % (seats.max - seats.min + 1))
        options = {name: rng.choice(list(o.choices) or [o.default]) for name, o in book.options.items()}
        # referee=no refuses the seed option, and these games have to repeat all the same.
        self.game = Game(book, replace(open_game(book, names, options), seed=seed))
        self._weights = {
            self._listed: rng.choice([5, 15, 30]),
            self._owed: 12,
            self._next: 10,
            self._unlisted: 5,
            self._forced: rng.choice([0, 1, 4]),
            self._skip_ahead: rng.choice([0, 1]),
            self._undo: 3,
            self._redo: 4,
            self._look: 2,
            self._remember: 0.5,
        }

    def steps(self, most=120):
        """Yields the game after each step that was accepted, until a little after it is over."""
        encores = 8
        for _ in range(most):
            [step] = self.rng.choices(list(self._weights), list(self._weights.values()))
            serial = self.game.serial
            try:
                step()
            except Refusal:
                assert self.game.serial == serial
            if self.game.serial != serial:
                yield self.game
            encores -= View(self.game, TABLE).over
            if not encores:
                return

    def played(self, most=120):
        deque(self.steps(most), 0)
        return self.game

    def _listed(self):
        viewer = self.rng.choice([TABLE, TABLE, self.rng.choice(viewers(self.game))])
        if entries := Menu(self.game, viewer).entries():
            self._take(self.rng.choice(entries).action, viewer)

    def _owed(self):
        menu = Menu(self.game, TABLE)
        viewer = self.rng.choice([TABLE, *menu.awaited()])
        if action := Menu(self.game, viewer).owed():
            self._take(action, viewer)

    def _unlisted(self):
        """Notes, facts, renames, corrections, and whatever else no main menu offers."""
        phase = View(self.game, TABLE).phase
        action = self.rng.choice([one for one in self.game.book.actions.values() if phase in one.phases])
        if action.name != "finish" or self.rng.random() < 0.5:
            self._take(action, TABLE)

    def _forced(self):
        self._take(self.rng.choice(list(self.game.book.actions.values())), TABLE, forced=True)

    def _take(self, action, viewer, forced=False):
        listed = self.rng.random() < 0.3 and not forced
        if listed and (ways := list(islice(completions(action, self.game.state.things, {}), 40))):
            self.game.play(Command(action.name, self.rng.choice(ways)))
        elif command := fill_in(Form(self.game, viewer, action, forced=forced), self.rng):
            self.game.play(command)

    def _next(self):
        move_on(self.game, self.rng)

    def _skip_ahead(self):
        self.game.play(Command("next", {"phase": self.rng.choice(list(self.game.book.phases))}))

    def _undo(self):
        self.game.undo()

    def _redo(self):
        self.game.redo()

    def _look(self):
        self.game.look(self.rng.choice([REFEREE, *viewers(self.game)[1:]]))

    def _remember(self):
        self.game.remember(self.rng.choice(["pin:1", "pin:2"]), self.rng.choice(["1234", None, ("a", 1)]))


def viewers(game):
    """The table and each seat: those from whom something is kept."""
    return [TABLE, *View(game, TABLE).seats]


def twin(game):
    """A copy to try things on, which is not saved."""
    other = copy.copy(game)
    for name in ("done", "undone", "notices", "settings", "looked"):
        setattr(other, name, copy.copy(getattr(game, name)))
    other.keep = lambda record: None
    return other


def random_answer(question, rng, forced=False):
    """An answer that is open, as a one-item list; an empty list if there is none."""
    if question.style == "text":
        return [rng.choice(TEXTS)]
    if question.style == "number":
        return [str(rng.choice([-2, 0, 1, 1, 2, 3, 3, 6, 7]))]
    values = [choice.value for choice in question.choices if not choice.closed or forced]
    if not values:
        return []
    if question.style == "several":
        return [rng.sample(values, rng.choice([1, 1, 1, 1, rng.randint(1, len(values))]))]
    return [rng.choice(values)]


def fill_in(form, rng):
    """The command that random answers lead to, or None at a dead end. A refused answer raises."""
    while isinstance(form.step, Question):
        if not (answer := random_answer(form.step, rng, form.forced)):
            return None
        form.answer(*answer)
    return form.step


def move_on(game, rng):
    """`next`; or, where that is refused, one try at what it is waiting for."""
    try:
        game.play(NEXT)
    except Refusal:
        viewer = rng.choice(viewers(game))
        action = Menu(game, viewer).owed() or game.book.actions["set"]
        if command := fill_in(Form(game, viewer, action), rng):
            game.play(command)


def play_to_the_end(game, rng, most=2000):
    """Says whether the end was reached. Only a game that was forced off the rules may be forced on."""
    overruled = any(move.forced for past in game.done for move in past.play.moves)
    for _ in range(most):
        if View(game, TABLE).over:
            return True
        try:
            move_on(game, rng)
        except Refusal:
            if overruled:
                with suppress(Refusal):
                    game.play(NEXT._replace(forced=True))
    return False


def state_of(game):
    """A copy of the state that can be compared."""
    return _plain(game.state)


def _plain(state):
    return {
        "things": [dict(thing) for thing in state.things],
        "ledger": state.ledger,
        "log": list(state.newest_lines()),
    }


def everything_in(game):
    """All that a save has to bring back."""
    every_viewer = viewers(game) + [REFEREE] * View(game, TABLE).refereed
    return {
        **state_of(game),
        "done": [(past.serial, past.play) for past in game.done],
        "undone": [(past.serial, past.play, _plain(past.after)) for past in game.undone],
        "seed": game.seed,
        "serial": game.serial,
        "notices": list(game.notices),
        "settings": dict(game.settings),
        "looked": dict(game.looked),
        "views": [(View(game, v).as_json(), View(game, v).log(None)) for v in every_viewer],
    }
