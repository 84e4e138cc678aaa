"""What a saved game shows of how far its bots had got in the phase. A pass leaves no trace."""

from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import ATTEMPT
from gm_assist.engine.model.state import State
from gm_assist.engine.run.game import Game
from gm_assist.scenario.field_store import GAME, Seat


class Had(NamedTuple):
    """In this phase."""

    goes: Counter[Seat | None]
    """Those that are finished."""
    active: Seat | None
    actions: int
    """The attempts that the active seat has made in its go."""
    movers: set[Seat]


def _place(state: State) -> tuple[int, str]:
    return state.things[GAME]["turn"], state.things[GAME]["phase"]


def had_in_this_phase(game: Game) -> Had:
    here = [*takewhile(lambda past: _place(past.before) == _place(game.state), reversed(game.done))]
    goes = Counter(
        past.before.things[GAME]["active"] for past in here if past.step.moves[-1].action == "done"
    )
    in_this_go = takewhile(lambda past: past.step.moves[-1].action != "done", here)
    movers = {seat for past in here for move in past.step.moves if (seat := move.args.get(ACTOR))}
    actions = sum(past.step.label == ATTEMPT for past in in_this_go)
    return Had(goes, game.state.things[GAME]["active"], actions, movers)
