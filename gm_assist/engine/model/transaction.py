"""One command's work in progress. Nothing here is seen by anyone unless the whole command succeeds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.events import ChanceUsed, Event, FieldRevealed, FieldSet, LineLogged, PointsScored
from gm_assist.engine.model.field_rules import FieldRules
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.private_fields import ALERT, NEWS, Held, PrivateField, draw_count
from gm_assist.engine.model.records import HistoryEntry, Move
from gm_assist.engine.model.state import LedgerLine, State
from gm_assist.engine.model.viewers import Audience
from gm_assist.errors import RuleFault
from gm_assist.scenario.field_store import GAME, SHOWN, Args, FieldValue, Phrase, Seat, ThingId
from gm_assist.scenario.limits import COSTLIEST_COMMAND, LARGEST, LONGEST_LEDGER

POINTS_WORDS = "{player} {text} {number} VP: {phrase}."
"""The words of the log line for VP that a player gains or loses."""
TOO_MUCH_WORK = "That would take too many steps of the scenario's rules. Go a phase at a time."


class Ending(NamedTuple):
    """Where a rule has sent the game (`closing` or `over`), and why."""

    target: str
    why: Phrase
    kind: LineKind
    """The kind of the log line that gives the reason."""


class Transaction:
    """A fork of the state, and the events that have been applied to it. It is always called `tx`."""

    for_people = True
    """Without people, there is no need for what only they would read, such as the words of a log line."""

    def __init__(
        self,
        field_rules: FieldRules,
        judge: "Callable[[Transaction], None]",
        before: State,
        seed: int,
        serial: int,
        history: Sequence[HistoryEntry] = (),
    ) -> None:
        self.field_rules, self.seed, self.serial, self.history = field_rules, seed, serial, history
        self.judge = judge
        """Runs the standing rules and the immediate goals."""
        self.state = before.fork()
        self.things = self.state.things
        self.moves: list[Move] = []
        self.move_count = self.changes = 0
        """How many moves are finished, and how many events the move in hand has had."""
        self.events: list[Event] = []
        """Those of the move in hand."""
        self.discloses = False
        """Whether the move in hand has told anybody anything about a secret."""
        self.forced = False
        self.work = 0
        """The steps spent so far, which are limited."""
        self.ending: Ending | None = None
        self.looks_called = 0
        self.tidied: set[str] = set()
        """The fields that have not been written to since this transaction last put them back."""

    def emit(self, event: Event) -> None:
        event.apply(self.state, self.serial)
        self.events.append(event)
        self.changes += 1
        self.tidied.difference_update(fields := event.fields_changed())
        if not self.field_rules.watched.isdisjoint(fields):
            self.state.at_rest = None

    # `set` and `log` make most of all events, and so take a shorter way than `emit`.

    def set(self, thing: ThingId, field: str, value: FieldValue) -> None:
        self.state.write(thing, field, value)
        self.events.append(FieldSet(thing, field, value))
        self.changes += 1
        self.tidied.discard(field)
        if field in self.field_rules.watched:
            self.state.at_rest = None

    def put(self, thing: ThingId, field: PrivateField[Held], value: Held) -> None:
        self.set(thing, field.key, value)

    def log(self, phrase: Phrase, audience: Audience = None, kind: str = LineKind.EVENT) -> None:
        self.state.write_line(self.serial, audience, phrase, kind)
        self.events.append(LineLogged(audience, phrase, kind))
        self.changes += 1

    def say(
        self, words: str, *values: FieldValue, audience: Audience = None, kind: LineKind = LineKind.EVENT
    ) -> None:
        self.log((words, values), audience, kind)

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > COSTLIEST_COMMAND:
            raise RuleFault(TOO_MUCH_WORK)

    def end_game(self, target: str, why: Phrase, kind: LineKind = LineKind.EVENT) -> None:
        """Asks for the end once this command's rules and goals are through. `over` beats `closing`."""
        if self.ending is None or (target == "over" and self.ending.target != "over"):
            self.ending = Ending(target, why, kind)

    def alert(self, text: str | None) -> None:
        """Keeps words at the top of every screen, until the phase ends or None takes them down."""
        if text != ALERT.of(self.things[GAME]):
            self.put(GAME, ALERT, text)

    def reveal(self, thing: ThingId, field: str) -> None:
        if not SHOWN.is_on(self.things[thing], field):
            self.emit(FieldRevealed(thing, field))
            self.discloses = True

    def may_have_written(self, fields: frozenset[str]) -> None:
        """Note fields that a secret condition may have let this move change.

        If a rule watches one, the move counts as testing a secret whether or not it was changed. Otherwise
        the line that an undo leaves would itself tell how the condition came out.
        """
        triggers = self.field_rules.secret_triggers
        if not (fields.isdisjoint(triggers.always) and fields.isdisjoint(triggers.in_play)):
            self.discloses = True

    def score(
        self,
        seat: Seat,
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
        turn = self.things[GAME]["turn"]
        self.emit(PointsScored(LedgerLine(seat, points, turn, why, rule, pair, None, category)))
        if self.for_people:
            self.say(POINTS_WORDS, seat, verb, abs(points), why, kind=LineKind.POINTS)

    def call_to_look(self, seat: Seat) -> None:
        """The seat has a new secret, and the screen will offer it the laptop."""
        self.set(seat, NEWS.key, NEWS.of(self.things[seat]) + 1)
        self.looks_called += 1

    def dice(self, purpose: str, setting: str = "") -> Dice:
        dice = Dice(self.seed, purpose + setting, draw_count(purpose).of(self.things[GAME]))
        self.emit(ChanceUsed(purpose))
        return dice

    def check_fields(self) -> None:
        """A state in which a derived field or the like cannot be worked out could not be viewed."""
        if self.field_rules.fallible:
            self.field_rules.work_out_fallible(self.things)

    def close_move(self, action: str, args: Args, forced: bool) -> None:
        """Records the move in hand. `perform` then counts it."""
        self.moves.append(Move(action, args, forced, self.discloses, tuple(self.events)))
        self.events = []


Effect: TypeAlias = Callable[[Transaction, Args], None]
"""What an action, a phase or a rule does."""


def no_effect(tx: Transaction, args: Args) -> None:
    """The effect of no steps."""
