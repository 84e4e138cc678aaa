"""Rewrites a game's log as it would read had the mistakes not been made, and lists the corrections apart.

The log only grows, so it holds a mistake and then, turns later, its correction. Here the moves are gone
through in order. An ordinary move adds its lines to a draft. A correction strikes out, moves or rewords
earlier lines, and its own lines become a note.
"""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from gm_assist.engine.model.events import Event, FieldSet, LineLogged, PointsScored, SetUpAgain
from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.private_fields import ENDING, VERDICT
from gm_assist.engine.model.records import Move
from gm_assist.engine.model.state import LogLine
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.log import LogEntry, LogView
from gm_assist.engine.views.viewpoint import Viewpoint, ViewSection
from gm_assist.reports.corrected_facts import FactEditor, reworded
from gm_assist.reports.draft import (
    Draft,
    DraftLine,
    FieldOf,
    moves_of,
)
from gm_assist.reports.prose import slots_of, with_value, without_prompts
from gm_assist.scenario.field_store import GAME, FieldValue, Seat

_JUDGING = ("won", "winners", VERDICT.key, ENDING.key)
"""Once a move writes to one of these fields, its own work is done and the game is being judged."""


class Correction(NamedTuple):
    """One correction: when it was made, and the lines that say what it changed."""

    turn: int
    after_the_end: bool
    lines: list[LogEntry]


class CorrectedLog(NamedTuple):
    """The lines of a game as corrected, and its corrections, as far as one viewer may read them."""

    lines: list[LogEntry]
    corrections: list[Correction]
    ending_stands: bool
    """False if the reason that was given for ending the game rested on VP that have been taken back."""


def corrected_log(game: Game, view: Viewpoint) -> CorrectedLog:
    editor = _LogEditor(view)
    for serial, move in moves_of(game):
        editor.take(serial, move)
    return editor.finish()


class _LogEditor(ViewSection):
    """Takes a game's moves one by one, and applies each to the draft."""

    def __init__(self, view: Viewpoint) -> None:
        super().__init__(view)
        self._draft = Draft(self.book)
        self._facts = FactEditor(view, self._draft)
        self._notes_so_far: list[tuple[int, bool, list[DraftLine]]] = []
        """For each correction: its turn, whether the game was over, and its lines."""
        self._docked: set[Seat] = set()
        """The players who have lost VP to a correction since the turns ended."""

    def take(self, serial: int, move: Move) -> None:
        draft = self._draft
        draft.serial = serial
        if move.starts_again:
            start = next(at for at, event in enumerate(move.events) if isinstance(event, SetUpAgain))
            why, *_ = draft.add_move(move, start)
            draft.lines.remove(why)
            self._notes_so_far.append((0, False, [why]))
        elif self._is_a_correction(move):
            self._correct(move)
        elif move.action != self.book.builtin("clear-pin").name:
            draft.add_move(move)

    def finish(self) -> CorrectedLog:
        draft, ending = self._draft, self._overtaken_ending()
        if ending:
            self._notes_so_far[-1][2].append(reworded(ending, None))
        results, scored = (
            [line for line, _ in draft.results],
            {one.turn for one in draft.ledger if one.phrase},
        )
        story = [
            line
            for line in draft.lines
            if line not in results and not (line.kind == LineKind.NO_POINTS and line.turn in scored)
        ]
        notes = (Correction(turn, is_late, self._read(lines)) for turn, is_late, lines in self._notes_so_far)
        return CorrectedLog(self._read(story + results[-1:]), [one for one in notes if one.lines], not ending)

    def _is_a_correction(self, move: Move) -> bool:
        if move.action == "vp":  # with a reason, and in play, these are points from outside the scenario
            return self._draft.is_over or not move.args["reason"]
        action = self.book.actions.get(move.action)
        return move.action == "rename" or bool(action and action.is_correction)

    def _correct(self, move: Move) -> None:
        """Apply a correction to the draft. What the rules then made of it is added like any other move."""
        draft, was_over = self._draft, self._draft.is_over
        own = list(takewhile(lambda event: not self._is_a_consequence(event), move.events))
        notes = [draft.logged_line(one) for one in own if isinstance(one, LineLogged)]
        self._notes_so_far.append((draft.turn, was_over, notes))
        if move.action == "amend":
            for name, value in move.args["facts"]:
                self._facts.replace_answer(move.args["turn"], (move.args["player"], name), value)
        else:
            notes += self._facts.retell(self._changes(move, own))
        self._retell_points(move, own)
        winners = draft.values.get((GAME, "winners"), ())
        draft.values |= {(one.thing, one.field): one.value for one in own if isinstance(one, FieldSet)}
        draft.add_move(move, len(own))
        if was_over and set(winners) != draft.results[-1][1]:
            notes.append(draft.new_line(("Before this, {player} had won.", (winners,))))

    def _is_a_consequence(self, event: Event) -> bool:
        """Whether an event comes from the standing rules or the goals, which follow every command."""
        if isinstance(event, LineLogged):
            return self._draft.logged_line(event).kind == LineKind.STANDING_RULE
        return isinstance(event, FieldSet) and event.field in _JUDGING

    def _changes(self, move: Move, events: Sequence[Event]) -> dict[FieldOf, FieldValue]:
        """The fields that a correction put right. Of a scenario's own correction, only lists are followed."""
        if move.action == self.book.builtin("correct").name:
            return {(thing, name): value for thing, name, value in move.args["changes"]}
        writes = (one for one in events if isinstance(one, FieldSet) and isinstance(one.value, tuple))
        return {(one.thing, one.field): one.value for one in writes}

    def _retell_points(self, move: Move, events: Sequence[Event]) -> None:
        """Strike out the VP that are void, and tell new ones where they should have been scored."""
        draft, scoring, cancelled = self._draft, None, None
        for event in events:
            if isinstance(event, FieldSet):
                scoring = draft.scorings.get(event.field, scoring)
            if not isinstance(event, PointsScored):
                continue
            line = draft.new_points(points := event.line)
            if points.points < 0 and draft.ending:
                self._docked.add(points.seat)
            if points.cancels:
                cancelled = draft.ledger[points.cancels - 1]
                line.phrase = cancelled.phrase = None
            elif cancelled and move.action == "reassign":
                self._reassign(cancelled, line)
                cancelled = None
            elif scoring and scoring.turn == points.turn:
                following = draft.lines[draft.lines.index(scoring) + 1 :]
                paid = list(takewhile(lambda one: one.points and one.points.rule, following))
                draft.insert(line, scoring, 1 + len(paid))
            else:
                draft.lines.append(line)

    def _reassign(self, old: DraftLine, new: DraftLine) -> None:
        """Put one line of VP in another's place. If they changed hands, the reason names the right player."""
        assert old.points and new.points
        self._draft.insert(new, old)
        why, wrong, pair = old.points.why, ("player", old.points.seat), old.points.pair
        if pair and wrong in slots_of(why):
            why = with_value(why, slots_of(why).index(wrong), new.points.seat)
            for half in self._draft.ledger:
                if half.phrase and half.points and half.points.pair == pair:
                    half.tell_of(half.points._replace(why=why))

    def _overtaken_ending(self) -> DraftLine | None:
        """The line that ended the game, if it names a loser whose VP were cut so that the result changed."""
        draft, view = self._draft, self._view
        if not (draft.ending and draft.results) or draft.results[0][1] == set(view.winners):
            return None
        values = [value for kind, value in slots_of(draft.values[GAME, ENDING.key]) if kind == "player"]
        named = {seat for value in values for seat in (value if isinstance(value, tuple) else (value,))}
        losers = (named & self._docked) - set(view.winners)
        return draft.ending if any(not view.gone(seat) for seat in losers) else None

    def _read(self, lines: Iterable[DraftLine]) -> list[LogEntry]:
        told = (
            LogLine(line.serial, line.turn, line.audience, phrase, line.kind)
            for line in lines
            if line.phrase and (phrase := without_prompts(line.phrase))
        )
        return [entry for entry in LogView(self._view).readable(told) if not entry.is_memo]
