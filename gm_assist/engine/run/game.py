"""A game in progress: its state, the commands behind it, undo and redo, and what outlasts an undo."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import Move, apply
from gm_assist.engine.model.state import NEWS, REFEREED, LogLine, State
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.visibility import NO_REFEREE, REFEREE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.opening import Opening
from gm_assist.engine.run.perform import perform
from gm_assist.errors import Illegal
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldValue, Phrase

ATTEMPT = "An attempt"
"""The label of a step that resolves one."""
BOTS, SOLO, JUST_DEAL = "bots", "solo", "just deal"
_new = tuple.__new__  # a named tuple's own constructor takes twice as long


class Step(NamedTuple):
    """One step for undo."""

    label: str
    moves: tuple[Move, ...]

    @property
    def discloses(self) -> bool:
        return any(move.discloses for move in self.moves)

    @property
    def by_chance(self) -> bool:
        """Whether the app flipped, rolled or chose anything in it."""
        return any(event[0] == "chance" for move in self.moves for event in move.events)


class Undo(NamedTuple):
    notice: Phrase | None


class Redo(NamedTuple):
    notice: Phrase | None


class Look(NamedTuple):
    viewer: int
    notice: Phrase | None


class Setting(NamedTuple):
    """Something about the sitting and not the game, such as a PIN."""

    name: str
    value: FieldValue
    notice: Phrase | None = None


Record: TypeAlias = Step | Undo | Redo | Look | Setting


class HistoryEntry(NamedTuple):
    serial: int
    play: Step
    before: State
    after: State


def _keep_nothing(record: Record) -> None:
    """A game that is not saved."""


class Game:
    def __init__(self, book: Rulebook, opening: Opening) -> None:
        self.book, self.opening = book, opening
        self.seed = opening.seed
        self.serial = 0
        """How many records there have been."""
        self.state = self._first = State.empty(opening.players)
        for event in opening.events:
            apply(self.state, event, 0)
        self.done: list[HistoryEntry] = []
        self.undone: list[HistoryEntry] = []
        self.notices: list[LogLine] = []
        """The public lines about looks and undos, which no undo removes."""
        self.settings: dict[str, FieldValue] = {}
        self.looked: dict[int, int] = {}
        """For each seat that has had a look, how much news it had had by then."""
        self.phones: frozenset[int] = frozenset()
        """The seats whose phones are connected just now. They are not called to the laptop."""
        self.keep: Callable[[Record], None] = _keep_nothing
        """Puts a record on disk, or raises. It is called before anything changes."""

    @property
    def bots(self) -> dict[int, str]:
        """The seats that bots play, each with its kind of bot."""
        return dict(self.settings.get(BOTS, ()))

    @property
    def alone(self) -> bool:
        """Whether one person plays every seat that is not a bot's."""
        return bool(self.settings.get(SOLO))

    def afresh(self, seed: int) -> "Game":
        """This game at its start, with other chance to come. It is not saved."""
        other = self.branch(seed)
        other.state, other.serial = self._first, 0
        return other

    def branch(self, seed: int) -> "Game":
        """This game as it stands, with no history and other chance to come. It is not saved."""
        other = Game.__new__(Game)
        other.book, other.opening, other.seed = (
            self.book,
            Opening(self.opening.players, seed, self.opening.events),
            seed,
        )
        other.serial, other.state, other._first, other.keep = (
            self.serial,
            self.state,
            self._first,
            _keep_nothing,
        )
        other.done, other.undone, other.notices, other.settings, other.looked = [], [], [], {}, {}
        other.phones = frozenset()
        return other

    def play(self, *commands: Command, label: str = "", by_chance: bool = False) -> None:
        """Carries out all of the commands as one step, or none. `by_chance` says that the app chose them."""
        tx = Transaction(self.book, self.state, self.seed, self.serial + 1, self.done)
        if by_chance:
            tx.emit(("chance", "~bots"))
        for command in commands:
            perform(tx, command)
        if self.book.fallible:
            tx.check_fields()
        play = _new(Step, (label or self.book.actions[commands[-1].action].label, tuple(tx.moves)))
        self.keep(play)
        self.serial += 1
        self._publish(play, tx.state)

    def adopt(self, play: Step) -> None:
        """Takes over a step that another game made from this same state."""
        self._commit(play)

    def undo(self) -> None:
        if not self.done:
            raise Illegal("There is nothing to undo.")
        self._commit(Undo(self._undo_notice(self.done[-1])))

    def _undo_notice(self, past: HistoryEntry) -> Phrase | None:
        """What the table is told, where someone may have learned something from the step."""
        ended = past.after.things[GAME]["phase"] == OVER and past.before.things[GAME]["phase"] != OVER
        if ended and self.book.has_secrets:
            words = (
                "Undone, though it had ended the game, after which a report can show every secret: {text}."
            )
        elif past.play.discloses:
            words = "Undone, though it had dealt, shown or tested a secret: {text}."
        elif past.play.by_chance:
            words = "Undone, though it had shown how the app's chance falls: {text}."
        else:
            return None
        return words, (past.play.label,)

    def redo(self) -> None:
        if not self.undone:
            raise Illegal("There is nothing to redo.")
        past = self.undone[-1]
        self._commit(Redo(("Redone: {text}.", (past.play.label,)) if self._undo_notice(past) else None))

    def look(self, viewer: int) -> None:
        """Tells the table that someone is being shown secrets on screen."""
        if viewer in self.bots:
            name = self.state.things[viewer]["name"]
            raise Illegal(f"{name} is a bot, and keeps its secrets. Take over the seat to see them.")
        if viewer != REFEREE:
            self._commit(Look(viewer, None if self.alone else ("{player} had a private look.", (viewer,))))
        elif self.state.things[GAME][REFEREED]:
            self._commit(Look(viewer, ("The referee looked at every secret.", ())))
        else:
            raise Illegal(NO_REFEREE)

    def glance(self, seat: int) -> None:
        """A seat has seen its news on its own phone, which is nothing to tell the table."""
        self._commit(Look(seat, None))

    def remember(self, name: str, value: FieldValue, notice: Phrase | None = None) -> None:
        self._commit(Setting(name, value, notice))

    def restore(self, record: Record) -> None:
        """Applies a record as a fact. Nothing is checked again, so a corrected rule cannot spoil a save."""
        self.serial += 1
        if isinstance(record, Step):
            state, serial = self.state.fork(), self.serial
            state.at_rest = None
            for move in record.moves:
                for event in move.events:
                    apply(state, event, serial)
            return self._publish(record, state)
        match record:
            case Undo():
                self.undone.append(self.done.pop())
                self.state = self.undone[-1].before
                things = self.state.things
                self.looked = {seat: min(news, things[seat][NEWS]) for seat, news in self.looked.items()}
            case Redo():
                self.done.append(self.undone.pop())
                self.state = self.done[-1].after
            case Look(viewer=viewer) if viewer != REFEREE:
                self.looked[viewer] = self.state.things[viewer][NEWS]
            case Setting():
                if record.name == BOTS and self._seats_another_person(record.value):
                    self.settings[SOLO] = False
                self.settings[record.name] = record.value
        if record.notice:
            self.notices.append(LogLine(self.serial, self.state.things[GAME]["turn"], None, record.notice))
        return None

    def _seats_another_person(self, bots: tuple[tuple[int, str], ...]) -> bool:
        return len(bots) < len(self.bots) and self.opening.players - len(bots) > 1

    def _commit(self, record: Record) -> None:
        self.keep(record)
        self.restore(record)

    def _publish(self, play: Step, state: State) -> None:
        self.done.append(_new(HistoryEntry, (self.serial, play, self.state, state)))
        self.undone.clear()
        self.state = state
