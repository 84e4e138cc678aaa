"""A game's log as a draft that corrections can edit, with a record of what each line tells of.

A line is known by the events beside it, and not by its words: the line after the event that sets the
winners gives the result, whatever it says.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import Event, FieldRevealed, FieldSet, LineLogged, PointsScored
from gm_assist.engine.model.ledger import LedgerLine
from gm_assist.engine.model.private_fields import ENDING, scoring_snapshot
from gm_assist.engine.model.records import Move
from gm_assist.engine.model.state import Audience
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, FieldValue, Phrase, Seat, ThingId

FieldOf: TypeAlias = tuple[ThingId, str]
"""One field of one thing."""


@dataclass(eq=False)
class DraftLine:
    """A line of the draft. One without a phrase is struck out, or only marks a position."""

    serial: int
    turn: int
    phrase: Phrase | None
    audience: Audience = None
    points: LedgerLine | None = None
    """The line of the ledger that it tells of."""

    def tell_of(self, points: LedgerLine) -> None:
        """Word this line as the log words VP. A line of the ledger that is worth nothing is not told."""
        values = points.seat, "loses" if points.points < 0 else "gains", abs(points.points), points.why
        self.points = points
        self.phrase = ("{player} {text} {number} VP: {phrase}.", values) if points.points else None


class Source(NamedTuple):
    """The move in which a field got its value, or was shown. One of the move's lines may tell of that."""

    lines: list[DraftLine]
    position: int
    """How many of the lines came before the event."""
    turn: int
    outcomes: int
    """The draft's `outcomes` at the time."""
    is_shown: bool = False


class Draft:
    """The lines so far, and the game as the events so far have left it."""

    def __init__(self) -> None:
        self.lines: list[DraftLine] = []
        self.serial = self.turn = 0
        self.outcomes = 0
        """How many scorings and outright wins there have been."""
        self.values: dict[FieldOf, FieldValue] = {}
        self.sources: dict[FieldOf, Source] = {}
        self.item_sources: dict[tuple[FieldOf, FieldValue], Source] = {}
        """For each item of a list, the move that added it."""
        self.answers = defaultdict[tuple[int, FieldOf], list[DraftLine]](list)
        """The lines that gave a fact, by their turn and the fact."""
        self.ledger: list[DraftLine] = []
        """For each line of the ledger, the line that tells of it."""
        self.scorings: dict[str, DraftLine] = {}
        """Where each scoring begins, by the key of its snapshot."""
        self.ending: DraftLine | None = None
        """The line that says why the turns came to an end."""
        self.results: list[tuple[DraftLine, set[Seat]]] = []
        """Each line that gave the result, with the winners that it named."""

    @property
    def is_over(self) -> bool:
        return self.values.get((GAME, "phase")) == OVER

    def add_move(self, move: Move, start: int = 0) -> list[DraftLine]:
        """Add the lines of a move's events, from `start` on. Returns those that tell of no VP or result."""
        lines: list[DraftLine] = []
        previous: Event | None = None
        for event in move.events[start:]:
            match event:
                case FieldSet():
                    self._write(event, Source(lines, len(lines), self.turn, self.outcomes))
                case FieldRevealed(thing, name):
                    self.sources[thing, name] = Source(lines, len(lines), self.turn, self.outcomes, True)
                case PointsScored(points):
                    self.lines.append(self.new_points(points))
                case LineLogged(audience, phrase) if not isinstance(previous, PointsScored):
                    self.lines.append(line := self.new_line(phrase, audience))
                    match previous:
                        case FieldSet(_, "winners", winners):
                            self.results.append((line, set(winners)))
                        case FieldSet(_, ENDING.key, _):
                            self.ending = line
                        case FieldSet(thing, name, _) if move.action == "set":
                            self.answers[self.turn, (thing, name)].append(line)
                        case _:
                            lines.append(line)
            previous = event
        return lines

    def new_line(self, phrase: Phrase | None, audience: Audience = None) -> DraftLine:
        """Make a line for the move in hand. It is not yet among the `lines`."""
        return DraftLine(self.serial, self.turn, phrase, audience)

    def new_points(self, points: LedgerLine) -> DraftLine:
        """Make the line that tells of the ledger's next line. It is not yet among the `lines`."""
        self.ledger.append(line := self.new_line(None))
        line.tell_of(points)
        return line

    def insert(self, line: DraftLine, beside: DraftLine, offset: int = 0) -> None:
        """Put a line into another's turn: just before that line, or `offset` lines further on."""
        line.serial, line.turn = beside.serial, beside.turn
        self.lines.insert(self.lines.index(beside) + offset, line)

    def _write(self, event: FieldSet, source: Source) -> None:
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
