"""The work in progress of one command. Nobody sees any of it unless the whole command succeeds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.events import (
    FieldChangedEvent,
    FieldRevealedEvent,
    GameEvent,
    LineLoggedEvent,
    PointsScoredEvent,
    RandomDrawCountedEvent,
)
from gm_assist.engine.model.field_rules import FieldCapsAndResets
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import ALERT, NEW_SECRET_COUNT, BookkeepingField, Held, draw_count
from gm_assist.engine.model.records import RecordedMove, UndoHistoryEntry
from gm_assist.engine.model.state import GameState, StoredVpLedgerLine
from gm_assist.engine.model.viewers import Audience
from gm_assist.errors import RuleEvaluationError
from gm_assist.scenario.field_store import GAME, SHOWN, Args, FieldValue, Phrase, Seat, ThingId
from gm_assist.scenario.limits import COSTLIEST_COMMAND, LARGEST, LONGEST_LEDGER

POINTS_WORDS = "{player} {text} {number} VP: {phrase}."
"""The wording of the log line for VP that a player gains or loses."""
TOO_MUCH_WORK = "That would take too many steps of the scenario's rules. Go a phase at a time."


class PendingEndOfPlay(NamedTuple):
    """A rule's request to end the turns, with its reason and its target: the `closing` phases or `over`."""

    target: str
    why: Phrase
    kind: LogLineKind
    """The kind of the log line that gives the reason."""


class GameTransaction:
    """A working copy of a game's state, with the events that the current command has applied to it.

    A variable that holds a transaction is always called `tx`.
    """

    for_people = True
    """False in a simulation, where work that only people would read, such as log lines, is skipped."""

    def __init__(
        self,
        field_rules: FieldCapsAndResets,
        judge: "Callable[[GameTransaction], None]",
        before: GameState,
        seed: int,
        serial: int,
        history: Sequence[UndoHistoryEntry] = (),
    ) -> None:
        self.field_rules, self.seed, self.serial, self.history = field_rules, seed, serial, history
        self.judge = judge
        """A function that runs the scenario's standing rules and checks its immediate goals."""
        self.state = before.fork()
        self.things = self.state.things
        self.moves: list[RecordedMove] = []
        self.move_count = self.changes = 0
        """Counters of the moves that are finished, and of the changes that the current move has made."""
        self.events: list[GameEvent] = []
        """The events that the current move has caused so far."""
        self.discloses = False
        """True if the current move has told anybody anything about a secret."""
        self.forced = False
        self.work = 0
        """The evaluation steps that the command has used so far. A command that uses too many is refused."""
        self.ending: PendingEndOfPlay | None = None
        self.looks_called = 0
        self.already_reset: set[str] = set()
        """The fields that this transaction has reset and not written since, so they need no second reset."""

    def emit(self, event: GameEvent) -> None:
        """Apply an event to the working state, and record it as part of the current move."""
        event.apply(self.state, self.serial)
        self.events.append(event)
        self.changes += 1
        self.already_reset.difference_update(fields := event.fields_changed())
        if not self.field_rules.watched.isdisjoint(fields):
            self.state.rules_are_settled = None

    # `set` and `log` make most of all events, and so take a shorter way than `emit`.

    def set(self, thing: ThingId, field: str, value: FieldValue) -> None:
        """Write one field of the game, a player or a piece, without checking the field's limits."""
        self.state.write(thing, field, value)
        self.events.append(FieldChangedEvent(thing, field, value))
        self.changes += 1
        self.already_reset.discard(field)
        if field in self.field_rules.watched:
            self.state.rules_are_settled = None

    def put(self, thing: ThingId, field: BookkeepingField[Held], value: Held) -> None:
        """Write one of the engine's bookkeeping fields."""
        self.set(thing, field.key, value)

    def log(self, phrase: Phrase, audience: Audience = None, kind: str = LogLineKind.EVENT) -> None:
        """Add a phrase to the log. With an audience, only those seats and the referee may read the line."""
        self.state.write_line(self.serial, audience, phrase, kind)
        self.events.append(LineLoggedEvent(audience, phrase, kind))
        self.changes += 1

    def say(
        self,
        words: str,
        *values: FieldValue,
        audience: Audience = None,
        kind: LogLineKind = LogLineKind.EVENT,
    ) -> None:
        """Add a line to the log, given words with slots such as `{player}` and a value for each slot."""
        self.log((words, values), audience, kind)

    def spend(self, work: int) -> None:
        """Count evaluation steps against the command's budget, and refuse the command if it runs out."""
        self.work += work
        if self.work > COSTLIEST_COMMAND:
            raise RuleEvaluationError(TOO_MUCH_WORK)

    def end_game(self, target: str, why: Phrase, kind: LogLineKind = LogLineKind.EVENT) -> None:
        """Ask for the game to end once this command's rules and goals have run.

        A request to go straight to `over` replaces an earlier request to go to the `closing` phases.
        """
        if self.ending is None or (target == "over" and self.ending.target != "over"):
            self.ending = PendingEndOfPlay(target, why, kind)

    def alert(self, text: str | None) -> None:
        """Show a message at the top of every screen until the phase ends. None removes the message."""
        if text != ALERT.of(self.things[GAME]):
            self.put(GAME, ALERT, text)

    def reveal(self, thing: ThingId, field: str) -> None:
        """Show a hidden field to everyone, unless it has been shown already."""
        if not SHOWN.is_on(self.things[thing], field):
            self.emit(FieldRevealedEvent(thing, field))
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
        """Give or take a player's VP, adding an entry to the ledger and the log. VP never go below 0."""
        self.spend(len(self.state.ledger) // 4)
        if abs(points) > LARGEST or len(self.state.ledger) >= LONGEST_LEDGER:
            raise RuleEvaluationError(
                f"The ledger holds {LONGEST_LEDGER:,} lines, of at most {LARGEST:,} VP each."
            )
        verb, points = "loses" if points < 0 else "gains", max(points, -self.things[seat]["vp"])
        turn = self.things[GAME]["turn"]
        self.emit(PointsScoredEvent(StoredVpLedgerLine(seat, points, turn, why, rule, pair, None, category)))
        if self.for_people:
            self.say(POINTS_WORDS, seat, verb, abs(points), why, kind=LogLineKind.POINTS)

    def call_to_look(self, seat: Seat) -> None:
        """Note that a player has a new secret, so that the screen will invite them to look at it."""
        self.set(seat, NEW_SECRET_COUNT.key, NEW_SECRET_COUNT.of(self.things[seat]) + 1)
        self.looks_called += 1

    def dice(self, purpose: str, salt: str = "") -> RandomStream:
        """Return the random numbers for the next draw of a purpose. `salt` is extra text to hash in."""
        dice = RandomStream(self.seed, purpose + salt, draw_count(purpose).of(self.things[GAME]))
        self.emit(RandomDrawCountedEvent(purpose))
        return dice

    def check_fields(self) -> None:
        """Refuse the command if it leaves a derived field, or anything else that screens show, failing."""
        if self.field_rules.fallible:
            self.field_rules.work_out_fallible(self.things)

    def close_move(self, action: str, args: Args, forced: bool) -> None:
        """Record the current move with its events, and start an empty list of events for the next move."""
        self.moves.append(RecordedMove(action, args, forced, self.discloses, tuple(self.events)))
        self.events = []


Effect: TypeAlias = Callable[[GameTransaction, Args], None]
"""A function that changes the game, given a transaction and arguments. Actions, phases and
rules have them.
"""


def no_effect(tx: GameTransaction, args: Args) -> None:
    """Do nothing. This is the effect of an empty list of steps."""
