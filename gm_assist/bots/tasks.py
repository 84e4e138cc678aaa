"""What is to be done in a phase, and in one seat's go. In each list the last is the first to be done."""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import repeat
from typing import Literal, TypeAlias

from gm_assist.bots.answers import FactsToAnswer
from gm_assist.bots.legal_moves import MoveSearch, Prompt
from gm_assist.bots.phase_moves import PhaseMoves
from gm_assist.engine.run.turns import activation_order
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, Thing

MOST_GOES = 50
"""In a phase; and the most actions in a go."""

WAIT = object()
Step: TypeAlias = object
"""What a task that is called gives: a command, a prompt, a deed, `WAIT` for people, or None."""

# Plain tuples, because a game goes through many hundreds.
Task: TypeAlias = (
    tuple[Literal["move"], Seat, Prompt]  # one action of a seat's go
    | tuple[Literal["next go"], Seat | None, None]  # after this seat's
    | tuple[Literal["pass play"], Seat | None, None]  # on from this seat
    | tuple[Literal["window"], Seat, Prompt]  # a chance to act that is outside any go
    | tuple[Literal["must"], Seat, MoveSearch]
    | tuple[Literal["facts"], Seat, FactsToAnswer]
    | tuple[Literal["owed"], None, bool]  # the open choices; with True, only those that are all chance
    | tuple[Literal["leave"], None, None]
    | tuple[Literal["call"], Seat, Callable[..., Step]]  # it is given the scheduler, the things and the seat
)
LEAVE: Task = ("leave", None, None)
OWED: Task = ("owed", None, False)


def tasks_of_phase(moves: PhaseMoves, things: FieldStore, people: Collection[Seat]) -> list[Task]:
    phase, of_game, tasks = moves.phase, things[GAME], [LEAVE]
    if moves.asks:
        tasks += closing_facts(moves, of_game, people, afresh=phase.stage == "setup")
    if moves.owed:
        tasks.append(OWED)
    if moves.in_a_window or moves.musts:
        backwards = activation_order(things)[::-1]
        if moves.in_a_window:
            tasks += map(_window, repeat(moves), backwards)
        if moves.musts and not phase.activations:
            tasks += [("must", seat, search) for seat in backwards for search in moves.musts[::-1]]
    if phase.activations:
        tasks.append(("next go", None, None))
    if moves.owed and (phase.activations or moves.in_a_window or moves.musts):
        tasks.append(("owed", None, True))
    if moves.opening[0]:
        tasks += _opening_facts(moves, of_game)
    return tasks


def closing_facts(moves: PhaseMoves, of_game: Thing, people: Collection[Seat], *, afresh: bool) -> list[Task]:
    """Return the tasks in which the model answers, for each bot, what the phase asks as it is left."""
    asked = FactsToAnswer(moves.asks, afresh)
    return [("facts", seat, asked) for seat in of_game["players"] if seat not in people]


def _opening_facts(moves: PhaseMoves, of_game: Thing) -> list[Task]:
    tasks: list[Task] = []
    later = of_game["turn"] > 1
    for facts, afresh in ((moves.opening[later], True), (moves.late if later else (), False)):
        if facts:
            asked = FactsToAnswer(facts, afresh)
            tasks += [("facts", seat, asked) for seat in of_game["living"]]
    return tasks


@lru_cache(maxsize=1024)
def _window(moves: PhaseMoves, seat: Seat) -> Task:
    return "window", seat, Prompt(seat, moves.in_a_window, True)


@lru_cache(maxsize=1024)
def tasks_of_go(
    moves: PhaseMoves, seat: Seat, actions: int, passes_play: bool, active: Seat | None
) -> tuple[Task, ...]:
    tasks: list[Task] = [("next go", seat, None)]
    if passes_play:
        tasks.append(("pass play", active, None))
    tasks += [("must", seat, search) for search in moves.musts]
    for action in reversed(range(min(actions, MOST_GOES))):
        tasks.append(("move", seat, Prompt(seat, moves.in_a_go, True, again=action > 0)))
    return tuple(tasks)
