"""A draft of a game's log that corrections can edit, and other things that reports need from its history.

A line is recognised by its kind and by the events beside it, never by its words. For example, the line after
the event that sets the winners gives the result.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import (
    FieldChangedEvent,
    FieldRevealedEvent,
    GameEvent,
    LineLoggedEvent,
    PointsScoredEvent,
)
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import ENDING, GONE, scoring_snapshot
from gm_assist.engine.model.records import RecordedMove
from gm_assist.engine.model.state import StoredVpLedgerLine
from gm_assist.engine.model.transaction import POINTS_WORDS
from gm_assist.engine.model.viewers import Audience
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.old_log_lines import kind_of_old_line
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId

OPENING = ""
"""The action name given to the pretend move that holds a game's opening events."""
FieldOf: TypeAlias = tuple[ThingId, str]
"""A reference to one field of one thing, as the thing's id and the field's name."""


def moves_of(game: Game) -> list[tuple[int, RecordedMove]]:
    """List the moves played since the latest set-up and not undone, each with its record's serial number."""
    moves = [(0, RecordedMove(OPENING, {}, False, False, game.opening.events))]
    moves += [(past.serial, move) for past in game.done for move in past.step.moves]
    return moves[max((at for at, (_, move) in enumerate(moves) if move.starts_again), default=0) :]


def turns_of_leaving(game: Game) -> dict[ThingId, int]:
    """Find the turn in which each player left or conceded."""
    return {
        event.thing: turn
        for turn, move in _moves_with_turns(game)
        for event in move.events
        if isinstance(event, FieldChangedEvent) and event.field == GONE.key and event.value
    }


def never_secret(game: Game) -> set[tuple[ThingId, str]]:
    """Find the hidden fields that everyone was shown as they were set, or before play began."""
    shown = set[tuple[ThingId, str]]()
    for turn, move in _moves_with_turns(game):
        written = {
            (event.thing, event.field) for event in move.events if isinstance(event, FieldChangedEvent)
        }
        shown = {(thing, name) for thing, name in shown if (thing, SHOWN.key(name)) not in written}
        revealed = {
            (event.thing, event.field) for event in move.events if isinstance(event, FieldRevealedEvent)
        }
        shown |= revealed & written if turn else revealed
    return shown


def values_before_mistaken_removals(game: Game) -> dict[tuple[Seat, str], FieldValue]:
    """Find the public fields that were set as a player was put out by mistake, and their earlier values.

    Bringing the player back leaves those fields as they are, so that one may still name a killer. A field
    that has been set again since is left out.
    """
    things, fields = game.state.things, game.book.field_rules.fields["player"]
    public = {name for name, field in fields.items() if field.spec and field.seen == "all"}
    back_in = [seat for seat in things[GAME]["players"] if not things[seat]["out"]]
    values: dict[tuple[Seat, str], FieldValue] = {}
    earlier: dict[tuple[Seat, str], FieldValue] = {}
    for _, move in moves_of(game):
        writes = (
            event for event in move.events if isinstance(event, FieldChangedEvent) and event.thing in back_in
        )
        written = {(Seat(event.thing), event.field): event.value for event in writes}
        for seat, name in written:
            if written.get((seat, "out")) and name in public and (seat, name) in values:
                earlier.setdefault((seat, name), values[seat, name])
            else:
                earlier.pop((seat, name), None)
        values |= written
    return earlier


def _moves_with_turns(game: Game) -> Iterator[tuple[int, RecordedMove]]:
    """Yield each move of a game with the number of the turn in which it began."""
    turn = 0
    for _, move in moves_of(game):
        yield turn, move
        for event in move.events:
            if isinstance(event, FieldChangedEvent) and (event.thing, event.field) == (GAME, "turn"):
                turn = event.value


@dataclass(eq=False)
class EditableLogLine:
    """A line in the editable draft of a log. A line with no phrase is struck out, or only marks
    a position.
    """

    serial: int
    turn: int
    phrase: Phrase | None
    audience: Audience = None
    kind: str = LogLineKind.EVENT
    points: StoredVpLedgerLine | None = None
    """The ledger entry that this line reports, if it is a line about VP."""

    def tell_of(self, points: StoredVpLedgerLine) -> None:
        """Make this line report a ledger entry, worded as the log would. An entry of 0 VP gets no words."""
        values = points.seat, "loses" if points.points < 0 else "gains", abs(points.points), points.why
        self.points, self.kind = points, LogLineKind.POINTS
        self.phrase = (POINTS_WORDS, values) if points.points else None


class FieldWriteLogPosition(NamedTuple):
    """The place in a log's draft where a field got its value or was revealed, to find the line
    that says so.
    """

    lines: list[EditableLogLine]
    position: int
    """The number of the move's lines that came before the field was written."""
    turn: int
    outcomes: int
    """The number of scorings and outright wins that there had been when the field was written."""
    is_shown: bool = False


class EditableGameLog:
    """An editable copy of a game's log, with the field values and ledger that the events so far have
    produced.
    """

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self.lines: list[EditableLogLine] = []
        self.serial = self.turn = 0
        self.outcomes = 0
        """The number of scorings and outright wins that there have been so far."""
        self.values: dict[FieldOf, FieldValue] = {}
        self.sources: dict[FieldOf, FieldWriteLogPosition] = {}
        self.item_sources: dict[tuple[FieldOf, FieldValue], FieldWriteLogPosition] = {}
        """For each item in a list field, the place in the draft where it was added."""
        self.answers = defaultdict[tuple[int, FieldOf], list[EditableLogLine]](list)
        """The lines that recorded each fact, keyed by the turn and the fact."""
        self.ledger: list[EditableLogLine] = []
        """For each entry of the ledger, the draft's line that reports it."""
        self.scorings: dict[str, EditableLogLine] = {}
        """An empty line that marks where each scoring begins, by the key of that scoring's snapshot."""
        self.ending: EditableLogLine | None = None
        """The line that says why the turns came to an end, if they have."""
        self.results: list[tuple[EditableLogLine, set[Seat]]] = []
        """Each line that announced the game's result, with the winners that it named."""

    @property
    def is_over(self) -> bool:
        return self.values.get((GAME, "phase")) == OVER

    def add_move(self, move: RecordedMove, start: int = 0) -> list[EditableLogLine]:
        """Add the lines of a move's events, from index `start` on.

        Return those lines that are not about VP, an answer, the ending or the result.
        """
        lines: list[EditableLogLine] = []
        previous: GameEvent | None = None
        for event in move.events[start:]:
            match event:
                case FieldChangedEvent():
                    self._write(event, FieldWriteLogPosition(lines, len(lines), self.turn, self.outcomes))
                case FieldRevealedEvent(thing, name):
                    self.sources[thing, name] = FieldWriteLogPosition(
                        lines, len(lines), self.turn, self.outcomes, True
                    )
                case PointsScoredEvent(points):
                    self.lines.append(self.new_points(points))
                case LineLoggedEvent() if not isinstance(previous, PointsScoredEvent):
                    self.lines.append(line := self.logged_line(event))
                    match previous:
                        case FieldChangedEvent(_, "winners", winners):
                            self.results.append((line, set(winners)))
                        case FieldChangedEvent(_, ENDING.key, _):
                            self.ending = line
                        case FieldChangedEvent(thing, name, _) if move.action == "set":
                            self.answers[self.turn, (thing, name)].append(line)
                        case _:
                            lines.append(line)
            previous = event
        return lines

    def new_line(self, phrase: Phrase | None) -> EditableLogLine:
        """Make a line for the current move, without adding it to the draft."""
        return EditableLogLine(self.serial, self.turn, phrase)

    def logged_line(self, event: LineLoggedEvent) -> EditableLogLine:
        """Make the draft's copy of a line that the current move logged, without adding it to the draft."""
        kind = event.kind or kind_of_old_line(self._book, event.phrase)
        return EditableLogLine(self.serial, self.turn, event.phrase, event.audience, kind)

    def new_points(self, points: StoredVpLedgerLine) -> EditableLogLine:
        """Make the line that reports the ledger's next entry, without adding it to the draft's lines."""
        self.ledger.append(line := self.new_line(None))
        line.tell_of(points)
        return line

    def insert(self, line: EditableLogLine, beside: EditableLogLine, offset: int = 0) -> None:
        """Insert a line just before another line, or `offset` lines further on, and give it that
        line's turn.
        """
        line.serial, line.turn = beside.serial, beside.turn
        self.lines.insert(self.lines.index(beside) + offset, line)

    def _write(self, event: FieldChangedEvent, source: FieldWriteLogPosition) -> None:
        field, value = (event.thing, event.field), event.value
        if isinstance(value, tuple) and isinstance(old := self.values.get(field, ()), tuple):
            self.item_sources |= {(field, item): source for item in set(value) - set(old)}
        self.sources[field], self.values[field] = source, value
        if field == (GAME, "turn"):
            self.turn = value
        elif event.field == "won" and value:
            self.outcomes += 1
        elif event.field == scoring_snapshot(self.turn, self.values.get((GAME, "phase"), "")).key:
            self.outcomes += 1
            self.scorings[event.field] = self.new_line(None)
            self.lines.append(self.scorings[event.field])
