"""What a game's history shows of how far its bots had got. A pass leaves no trace there."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.events import FieldSet
from gm_assist.engine.model.records import ATTEMPT, HistoryEntry, since_the_last_new_deal
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import GAME, Seat


class Had(NamedTuple):
    """What the seats have had so far in this phase."""

    goes: Counter[Seat | None]
    """Those that are finished."""
    active: Seat | None
    actions: int
    """The attempts that the active seat has made in its go."""
    movers: set[Seat]


def begins_a_phase(past: HistoryEntry) -> bool:
    """Tell whether a step entered a phase. It may be the same one again, as after a repeat or a new deal."""
    return any(
        isinstance(event, FieldSet) and (event.thing, event.field) == (GAME, "phase")
        for move in past.step.moves
        for event in move.events
    )


def steps_of_this_phase(game: Game) -> Sequence[HistoryEntry]:
    """Return the steps since the present phase was entered, the latest first."""
    return [*takewhile(lambda past: not begins_a_phase(past), reversed(game.done))]


def had_in_this_phase(game: Game) -> Had:
    here = steps_of_this_phase(game)
    goes = Counter(
        past.before.things[GAME]["active"] for past in here if past.step.moves[-1].action == "done"
    )
    in_this_go = takewhile(lambda past: past.step.moves[-1].action != "done", here)
    movers = {seat for past in here for move in past.step.moves if (seat := move.args.get(ACTOR))}
    actions = sum(past.step.label == ATTEMPT for past in in_this_go)
    return Had(goes, game.state.things[GAME]["active"], actions, movers)


def facts_set_in_this_deal(game: Game) -> set[tuple[Seat, str]]:
    """Return the facts, by seat and name, that have been given a value since the last new deal."""
    moves = (move for past in since_the_last_new_deal(game.done) for move in past.step.moves)
    answers = (move.args for move in moves if move.action == "set")
    return {(args["player"], name) for args in answers for name, _ in args["facts"]}
