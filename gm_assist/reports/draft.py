"""A game's log as a draft that corrections can edit, with a record of what each line tells of.

A line is known by the events beside it, and not by its words: the line after the event that sets the
winners gives the result, whatever it says.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from string import Formatter
from typing import NamedTuple, TypeAlias

from gm_assist.engine.model.events import Event, FieldRevealed, FieldSet, LineLogged, PointsScored
from gm_assist.engine.model.private_fields import ENDING, GONE, scoring_snapshot
from gm_assist.engine.model.records import Move
from gm_assist.engine.model.state import Audience, LedgerLine
from gm_assist.engine.run.game import Game
from gm_assist.scenario.expressions.fields import OVER
from gm_assist.scenario.field_store import GAME, SHOWN, FieldValue, Phrase, Seat, ThingId

_SENTENCE_END = re.compile(r"(?<=[.!?]) +")
_TERMS_OF_THE_APP = (
    *("private look", "private screen", "behind the curtain", "referee mode", "the laptop", "the app "),
    *("on screen", "on the screen", "your phone", "their phone", '"undo"', '"next"'),
)
_ORDERS = (
    *("check", "choose", "deal", "give", "hand", "look", "pass", "place", "put", "remove", "roll"),
    *("shuffle", "take", "tell", "type"),
)
"""A sentence that opens with one of these verbs and then one of the `_OBJECTS` tells the table what to do."""
_OBJECTS = ("a", "all", "an", "at", "each", "every", "for", "it", "one", "the", "them", "your", "{player}")
_OPENINGS = ("press ", "please ", "remember ", "don't forget ", "do not forget ")


def slots_of(phrase: Phrase | None) -> list[tuple[str, FieldValue]]:
    """List a phrase's values, each with its type: `[("player", 2)]` for `("{player} flees.", (2,))`."""
    return list(zip(_slot_types(phrase[0]), phrase[1], strict=False)) if phrase else []


def with_value(phrase: Phrase, slot: int, value: FieldValue) -> Phrase:
    """Copy a phrase with another value in one of its slots, which are counted from 0."""
    words, values = phrase
    return words, (*values[:slot], value, *values[slot + 1 :])


def fixed_words(words: str) -> str:
    """Take out what stands in braces, so that a logged line can be matched with the `say` that wrote it."""
    return re.sub(r"\{[^{}]*\}", "{}", words)


def without_prompts(phrase: Phrase) -> Phrase | None:
    """Take out the sentences that tell the table what to do, or speak of the app. None if no others are left.

    Only the words of the rules are looked at, and never what a player typed, which is among the values.
    """
    sentences, values, used = [], list[FieldValue](), 0
    for sentence in _SENTENCE_END.split(phrase[0]):
        count = len(_slot_types(sentence))
        if not _is_a_prompt(sentence.lower()):
            sentences.append(sentence)
            values += phrase[1][used : used + count]
        used += count
    return (" ".join(sentences), tuple(values)) if sentences else None


def _slot_types(words: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(words) if name is not None]


def _is_a_prompt(sentence: str) -> bool:
    verb, following, *_ = *sentence.removeprefix("now ").split(), "", ""
    return (
        any(term in sentence for term in _TERMS_OF_THE_APP)
        or sentence.startswith(_OPENINGS)
        or (verb in _ORDERS and following.rstrip(",.") in _OBJECTS)
    )


OPENING = ""
"""The action of the move that stands for a game's opening."""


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


def _moves_with_turns(game: Game) -> Iterator[tuple[int, Move]]:
    """Give each move with the turn in which it began."""
    turn = 0
    for _, move in moves_of(game):
        yield turn, move
        for event in move.events:
            if isinstance(event, FieldSet) and (event.thing, event.field) == (GAME, "turn"):
                turn = event.value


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
