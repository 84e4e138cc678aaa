"""A game's log as a draft that corrections can edit, with a record of what each line tells of.

A line is known by its kind and by the events beside it, and never by its words. For example, the line after
the event that sets the winners gives the result.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import Event, FieldRevealed, FieldSet, LineLogged, PointsScored
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.private_fields import ENDING, GONE, scoring_snapshot
from gm_assist.engine.model.records import Move
from gm_assist.engine.model.state import LedgerLine
from gm_assist.engine.model.transaction import POINTS_WORDS
from gm_assist.engine.model.viewers import Audience
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.old_log_lines import kind_of_old_line
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId

OPENING = ""
"""The action of the move that stands for a game's opening."""
FieldOf: TypeAlias = tuple[ThingId, str]
"""One field of one thing."""


def moves_of(game: Game) -> list[tuple[int, Move]]:
    """List the moves that stand, each with its record's serial number, from the latest set-up on."""
    moves = [(0, Move(OPENING, {}, False, False, game.opening.events))]
    moves += [(past.serial, move) for past in game.done for move in past.step.moves]
    return moves[max((at for at, (_, move) in enumerate(moves) if move.starts_again), default=0) :]


def turns_of_leaving(game: Game) -> dict[ThingId, int]:
    """Find the turn in which each player left or conceded."""
    return {
        event.thing: turn
        for turn, move in _moves_with_turns(game)
        for event in move.events
        if isinstance(event, FieldSet) and event.field == GONE.key and event.value
    }


def never_secret(game: Game) -> set[tuple[ThingId, str]]:
    """Find the hidden fields that the table was shown as they were set, or before play began."""
    shown = set[tuple[ThingId, str]]()
    for turn, move in _moves_with_turns(game):
        written = {(event.thing, event.field) for event in move.events if isinstance(event, FieldSet)}
        shown = {(thing, name) for thing, name in shown if (thing, SHOWN.key(name)) not in written}
        revealed = {(event.thing, event.field) for event in move.events if isinstance(event, FieldRevealed)}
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
        writes = (event for event in move.events if isinstance(event, FieldSet) and event.thing in back_in)
        written = {(Seat(event.thing), event.field): event.value for event in writes}
        for seat, name in written:
            if written.get((seat, "out")) and name in public and (seat, name) in values:
                earlier.setdefault((seat, name), values[seat, name])
            else:
                earlier.pop((seat, name), None)
        values |= written
    return earlier


def _moves_with_turns(game: Game) -> Iterator[tuple[int, Move]]:
    """Give each move with the turn in which it began."""
    turn = 0
    for _, move in moves_of(game):
        yield turn, move
        for event in move.events:
            if isinstance(event, FieldSet) and (event.thing, event.field) == (GAME, "turn"):
                turn = event.value


@dataclass(eq=False)
class DraftLine:
    """A line of the draft. One without a phrase is struck out, or only marks a position."""

    serial: int
    turn: int
    phrase: Phrase | None
    audience: Audience = None
    kind: str = LineKind.EVENT
    points: LedgerLine | None = None
    """The line of the ledger that it tells of."""

    def tell_of(self, points: LedgerLine) -> None:
        """Word this line as the log words VP. A line of the ledger that is worth nothing is not told."""
        values = points.seat, "loses" if points.points < 0 else "gains", abs(points.points), points.why
        self.points, self.kind = points, LineKind.POINTS
        self.phrase = (POINTS_WORDS, values) if points.points else None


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

    def __init__(self, book: Rulebook) -> None:
        self._book = book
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
                case LineLogged() if not isinstance(previous, PointsScored):
                    self.lines.append(line := self.logged_line(event))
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

    def new_line(self, phrase: Phrase | None) -> DraftLine:
        """Make a line for the move in hand. It is not yet among the `lines`."""
        return DraftLine(self.serial, self.turn, phrase)

    def logged_line(self, event: LineLogged) -> DraftLine:
        """Make the draft's copy of a line that the current move logged, without adding it to `lines`."""
        kind = event.kind or kind_of_old_line(self._book, event.phrase)
        return DraftLine(self.serial, self.turn, event.phrase, event.audience, kind)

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
