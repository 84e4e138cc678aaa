"""What one viewer can do now: the menu, the natural next step, and what `next` would settle."""

from typing import NamedTuple

from gm_assist.engine.actions import ACTOR, Action, Command, debtors, objection, refusal
from gm_assist.engine.game import Game
from gm_assist.engine.sight import REFEREE, TABLE
from gm_assist.engine.state import NEWS
from gm_assist.engine.turns import following
from gm_assist.errors import Illegal
from gm_assist.scenario.types import GAME, Args
from gm_assist.text import listing


class Entry(NamedTuple):
    action: Action
    closed: str | None = None
    """Why it cannot be taken now."""
    forceable: bool = False


class Menu:
    def __init__(self, game: Game, viewer: int) -> None:
        self._game, self._things = game, game.state.things
        self.book, self.viewer = game.book, viewer
        self._phase: str = self._things[GAME]["phase"]

    def is_private(self, action: Action) -> bool:
        return bool(action.private(self._things, {}))

    def entries(self) -> list[Entry]:
        """This phase's actions: public ones for the table, secret ones for a player, all for the referee."""
        return [
            self.entry(action)
            for action in self.book.actions.values()
            if self._phase in action.phases and self._mine(action) and action.offered(self._things, {})
        ]

    def entry(self, action: Action) -> Entry:
        error = self._closed(action)
        return Entry(action, str(error), error.forceable) if error else Entry(action)

    def refusal(self, command: Command) -> Illegal | None:
        """What the check says of a command, without carrying it out."""
        action = self.book.actions[command.action]
        return refusal(action, self._things, command.args, command.forced, self.book.wording)

    def owed(self) -> Action | None:
        """The first open choice that this viewer can make now."""
        for action in self.book.actions.values():
            if self._mine(action) and any(
                self.viewer < 0 or args[ACTOR] == self.viewer for args in self._open(action)
            ):
                return action
        return None

    def awaited(self) -> list[int]:
        """The seats that have a new secret to see or a secret move to make. Who they are is public."""
        actions = [action for action in self.book.actions.values() if self._phase in action.phases]
        owing = {args[ACTOR] for action in actions if self.is_private(action) for args in self._open(action)}
        dealing = any(action.deals for action in actions)
        return [
            seat
            for seat in self._things[GAME]["living"]
            if seat in owing or (dealing and self._things[seat][NEWS] > self._game.looked.get(seat, 0))
        ]

    def defaults(self) -> list[str]:
        """What leaving the phase now would settle."""
        settled = []
        for action in self.book.due.get(self._phase, ()):
            if action.default is not None and (owing := debtors(action, self._things)):
                names = listing(self._things[args[ACTOR]]["name"] for args in owing if args)
                settled.append(f"{action.default_text} for {names}." if names else f"{action.default_text}.")
        return settled

    def following_player(self) -> int | None:
        return None if self._things[GAME]["active"] is None else following(self._things)

    def _mine(self, action: Action) -> bool:
        return self.viewer == REFEREE or self.is_private(action) == (self.viewer != TABLE)

    def _open(self, action: Action) -> list[Args]:
        if self._phase not in action.phases:
            return []
        return [
            args for args in debtors(action, self._things) if objection(action, self._things, args) is None
        ]

    def _closed(self, action: Action) -> Illegal | None:
        things, wording = self._things, self.book.wording
        args: Args = {ACTOR: self.viewer} if self.viewer > 0 and action.has_actor else {}
        if error := refusal(action, things, args, False, wording):
            return error
        param = next((param for param in action.params if param.name not in args), None)
        options = param.options(things, args) if param and not param.optional else ()
        errors = [
            refusal(action, things, {**args, param.name: value}, False, wording) for value in options if param
        ]
        if not errors or not all(errors):
            return None
        reasons = {str(error) for error in errors}
        message = reasons.pop() if len(reasons) == 1 else "There is nothing left to choose."
        return Illegal(message, forceable=any(error and error.forceable for error in errors))
