"""Reads from a game's events what its log and its last state do not say."""

from collections.abc import Iterator

from gm_assist.engine.model.events import FieldRevealed, FieldSet
from gm_assist.engine.model.private_fields import GONE
from gm_assist.engine.model.records import Move
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import GAME, SHOWN, ThingId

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
