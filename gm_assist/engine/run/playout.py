"""A fast game that keeps only its current state, for bots to play by the thousand.

It uses the usual commands, check and effects. It leaves out what nobody would read: the log, the events, the
old states that undo needs, what each turn was scored on, and why the losers lost. A command that is refused
half-way therefore spoils the game.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.events import GameEvent
from gm_assist.engine.model.field_rules import FieldCapsAndResets
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import draw_count
from gm_assist.engine.model.records import GameStartRecord
from gm_assist.engine.model.state import GameState
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.model.viewers import Audience
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import judge
from gm_assist.engine.run.perform import perform
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Phrase, ThingId


class FastPlayoutGame(Game):
    """A fast copy of a game, with no log and no undo, that continues from its position with a new seed."""

    def __init__(self, game: Game, seed: int) -> None:
        book = game.book
        self._tx = _PlayoutTransaction(book.field_rules, partial(judge, book), game.state, seed, game.serial)
        super().__init__(
            book, GameStartRecord(game.opening.players, seed, game.opening.events), self._tx.state
        )
        self.serial = game.serial
        self.moves = self._tx.moves_made
        """The actions and arguments played in this playout, not counting those of the game it was copied
        from.
        """
        self._parent = game
        self.kinds_taken: list[str] = []
        """The name of each move that statistics count separately, such as the face of each card played."""
        self._kinds_of, self._fallible = _kinds_of(book), bool(book.field_rules.fallible)

    def moves_made(self) -> Sequence[tuple[str, Args]]:
        return [*self._earlier, *self.moves]

    @cached_property
    def _earlier(self) -> Sequence[tuple[str, Args]]:
        return self._parent.moves_made()

    def news_stamp(self) -> int:
        return self._tx.looks_called

    def play(self, *commands: Command, label: str = "", by_chance: bool = False) -> None:
        book, tx = self.book, self._tx
        tx.work = tx.move_count = 0
        for command in commands:
            if command.action in self._kinds_of:
                self.kinds_taken.append(self._kinds_of[command.action](tx.things, command.args))
            perform(book, tx, command)
        if self._fallible:
            tx.check_fields()
        self.serial += 1
        if self.watcher:
            self.watcher()


@lru_cache(maxsize=8)
def _kinds_of(book: Rulebook) -> dict[str, Callable[[FieldStore, Args], str]]:
    return {name: kind_of for name, action in book.actions.items() if (kind_of := action.reporting.kind_of)}


class _PlayoutTransaction(GameTransaction):
    """A transaction that lasts for a whole playout, and writes directly to its own copy of the state."""

    for_people = False

    def __init__(
        self,
        field_rules: FieldCapsAndResets,
        judge: Callable[[GameTransaction], None],
        before: GameState,
        seed: int,
        serial: int,
    ) -> None:
        super().__init__(field_rules, judge, before, seed, serial)
        self.state.unshare()
        self.moves_made: list[tuple[str, Args]] = []
        self._watched = field_rules.watched

    def set(self, thing: ThingId, field: str, value: FieldValue) -> None:
        self.things[thing][field] = value
        self.changes += 1
        self.already_reset.discard(field)
        if field in self._watched:
            self.state.rules_are_settled = None

    def emit(self, event: GameEvent) -> None:
        event.apply(self.state, self.serial)
        self.changes += 1
        self.already_reset.difference_update(fields := event.fields_changed())
        if not self._watched.isdisjoint(fields):
            self.state.rules_are_settled = None

    def log(self, phrase: Phrase, audience: Audience = None, kind: str = LogLineKind.EVENT) -> None:
        self.changes += 1

    def say(
        self,
        words: str,
        *values: FieldValue,
        audience: Audience = None,
        kind: LogLineKind = LogLineKind.EVENT,
    ) -> None:
        self.changes += 1

    def dice(self, purpose: str, salt: str = "") -> RandomStream:
        key, of_game = draw_count(purpose).key, self.things[GAME]
        of_game[key] = (count := of_game.get(key, 0)) + 1
        self.changes += 1
        return RandomStream(self.seed, purpose + salt, count)

    def close_move(self, action: str, args: Args, forced: bool) -> None:
        self.moves_made.append((action, args))
