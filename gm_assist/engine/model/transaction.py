"""One command's work in progress. Nothing here is seen by anyone unless the whole command succeeds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.events import Event, Move, apply, changed_by
from gm_assist.engine.model.state import ALERT, NEWS, State
from gm_assist.errors import RuleFault
from gm_assist.scenario.field_store import GAME, Args, FieldValue, Phrase
from gm_assist.scenario.limits import COSTLIEST_COMMAND, LARGEST, LONGEST_LEDGER

if TYPE_CHECKING:
    from gm_assist.engine.rules.rulebook import Rulebook
    from gm_assist.engine.run.game import HistoryEntry

_new = tuple.__new__
_EVENT = 100
"""What an event costs to apply and to keep, in steps."""


class Transaction:
    __slots__ = (
        "book",
        "discloses",
        "ending",
        "events",
        "forced",
        "history",
        "moves",
        "seed",
        "serial",
        "state",
        "things",
        "work",
    )

    def __init__(
        self, book: "Rulebook", before: State, seed: int, serial: int, history: "Sequence[HistoryEntry]" = ()
    ) -> None:
        self.history = history
        self.book, self.seed, self.serial = book, seed, serial
        self.state = before.fork()
        self.things = self.state.things
        self.moves: list[Move] = []
        self.events: list[Event] = []
        self.discloses = False
        self.forced = False
        self.work = 0
        self.ending: tuple[str, Phrase] | None = None
        """Where a rule has sent the game (`closing` or `over`), and why."""

    def emit(self, event: Event) -> None:
        apply(self.state, event, self.serial)
        self.events.append(event)
        if not self.book.watched.isdisjoint(changed_by(event)):
            self.state.at_rest = None

    # These two are most of all events, and so take a shorter way than `emit`.

    def set(self, thing: int, field: str, value: FieldValue) -> None:
        self.state.write(thing, field, value)
        self.events.append(("set", thing, field, value))
        if field in self.book.watched:
            self.state.at_rest = None

    def say(self, words: str, *values: FieldValue, audience: tuple[int, ...] | None = None) -> None:
        self.log((words, values), audience)

    def log(self, phrase: Phrase, audience: tuple[int, ...] | None = None) -> None:
        self.state.write_line(self.serial, audience, phrase)
        self.events.append(("log", audience, phrase))

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > COSTLIEST_COMMAND:
            raise RuleFault("That would take too many steps of the scenario's rules. Go a phase at a time.")

    def end_game(self, target: str, why: Phrase) -> None:
        """Asks for the end once this command's rules and goals are through. `over` beats `closing`."""
        if self.ending is None or (target == "over" and self.ending[0] != "over"):
            self.ending = (target, why)

    def alert(self, text: str | None) -> None:
        """Keeps words at the top of every screen, until the phase ends or None takes them down."""
        if text != self.things[GAME][ALERT]:
            self.set(GAME, ALERT, text)

    def reveal(self, thing: int, field: str) -> None:
        if not self.things[thing].get(f"shown:{field}"):
            self.emit(("reveal", thing, field))
            self.discloses = True

    def score(
        self,
        seat: int,
        points: int,
        why: Phrase,
        *,
        rule: str | None = None,
        pair: int | None = None,
        category: str | None = None,
    ) -> None:
        """Adds a ledger line for this turn. A deduction stops at 0."""
        self.spend(len(self.state.ledger) // 4)
        if abs(points) > LARGEST or len(self.state.ledger) >= LONGEST_LEDGER:
            raise RuleFault(f"The ledger holds {LONGEST_LEDGER:,} lines, of at most {LARGEST:,} VP each.")
        verb, points = "loses" if points < 0 else "gains", max(points, -self.things[seat]["vp"])
        self.emit(("score", seat, points, self.things[GAME]["turn"], why, rule, pair, None, category))
        self.say("{player} {text} {number} VP: {phrase}.", seat, verb, abs(points), why)

    def call_to_look(self, seat: int) -> None:
        """The seat has a new secret, and the screen will offer it the laptop."""
        self.set(seat, NEWS, self.things[seat][NEWS] + 1)

    def dice(self, purpose: str, setting: str = "") -> Dice:
        dice = Dice(self.seed, purpose + setting, self.things[GAME].get(f"drawn:{purpose}", 0))
        self.emit(("chance", purpose))
        return dice

    def check_fields(self) -> None:
        """A state in which a derived field or the like cannot be worked out could not be viewed."""
        for owner, work_out in self.book.fallible:
            for thing in self.book.holders(self.things, owner):
                work_out(self.things, {"me": thing})

    def close_move(self, action: str, args: Args, forced: bool) -> None:
        self.work += _EVENT * len(self.events)
        self.moves.append(_new(Move, (action, args, forced, self.discloses, tuple(self.events))))
        self.events, self.discloses = [], False
