"""Makes a game with other secrets that one viewer could not tell from the real one.

The history is played again through the ordinary check, with fresh values for the secret arguments whose
results the viewer still cannot see; a mechanic whose secrets are too tangled for that plans its own. An
attempt stands if it is legal throughout and every disclosure
(a guess, a promotion or the lack of one, a win) comes out as the viewer saw it.

Only the moves marked as disclosing are compared. A leak anywhere else is therefore not hidden by a
redraw, but shown up by it: the secrecy tests rely on that.
"""

from collections import defaultdict
from collections.abc import Sequence

from gm_assist.engine.actions import Command, situation
from gm_assist.engine.chance import Dice
from gm_assist.engine.events import Event, Move
from gm_assist.engine.game import Game, Past, Play
from gm_assist.engine.opening import Opening
from gm_assist.engine.params import Places
from gm_assist.engine.parts import Replan
from gm_assist.engine.perform import perform
from gm_assist.engine.rulebook import Rulebook
from gm_assist.engine.sight import sees, sees_all
from gm_assist.engine.state import SCORED, VERDICT, kind_of_thing
from gm_assist.engine.transaction import Transaction
from gm_assist.errors import GmError, Refusal
from gm_assist.scenario.types import Args, Things

ATTEMPTS = 20_000


def redraw(game: Game, viewer: int, seed: int) -> Game:
    """The result has a fresh seed, no PINs and nothing to redo, and is not saved."""
    unknown = _unknown_places(game, viewer)
    moves = {
        (index, number): move
        for index, past in enumerate(game.done)
        for number, move in enumerate(past.play.moves)
    }
    other = Game(game.book, Opening(game.opening.players, seed, game.opening.events))
    other.serial, other.notices, other.looked = game.serial, list(game.notices), dict(game.looked)
    for attempt in range(ATTEMPTS):
        dice = Dice(seed, "redraw", attempt)
        plans = [plan(game.state.things, moves, viewer, dice) for plan in game.book.parts.planners]
        if None in plans:
            continue
        planned = {place: args for plan in plans for place, args in (plan or {}).items()}
        start = min((index for index, _ in (*unknown, *planned)), default=len(game.done))
        replayed = _replay(game, viewer, start, unknown, planned, dice)
        if replayed is not None:
            other.done = game.done[:start] + replayed
            other.state = other.done[-1].after if other.done else game.state
            return other
    raise GmError("No other secrets could be found that fit what has been seen.")


def _visible(book: Rulebook, things: Things, viewer: int, thing: int, name: str) -> bool:
    field = book.fields[kind_of_thing(things, thing)].get(name)
    return sees(things, viewer, thing, field) if field else not name.startswith((VERDICT, SCORED))


def _unknown_places(game: Game, viewer: int) -> dict[tuple[int, int], Places]:
    """For each move with a secret argument, the places where its writes still stand, unseen by the viewer."""
    writers: dict[tuple[int, str], tuple[int, int]] = {}
    for index, past in enumerate(game.done):
        for number, move in enumerate(past.play.moves):
            writers |= {(event[1], event[2]): (index, number) for event in move.events if event[0] == "set"}
    unknown: dict[tuple[int, int], Places] = defaultdict(set)
    for place, (index, number) in writers.items():
        action = game.book.actions[game.done[index].play.moves[number].action]
        if any(param.secret for param in action.params) and not _visible(
            game.book, game.state.things, viewer, *place
        ):
            unknown[index, number].add(place)
    return dict(unknown)


def _replay(
    game: Game, viewer: int, start: int, unknown: dict[tuple[int, int], Places], planned: Replan, dice: Dice
) -> list[Past] | None:
    replayed: list[Past] = []
    for index, past in enumerate(game.done[start:], start):
        before = replayed[-1].after if replayed else past.before
        tx = Transaction(game.book, before, 0, past.serial)
        try:
            for number, move in enumerate(past.play.moves):
                args = planned.get((index, number))
                if args is None:
                    places = unknown.get((index, number))
                    args = _other_args(tx, move, places, dice) if places else move.args
                perform(tx, Command(move.action, args, move.forced))
        except Refusal:
            return None
        play = Play(past.play.label, tuple(tx.moves))
        if play.discloses or past.play.discloses:
            seen = _observed(game.book, past.after.things, viewer, past.play.moves)
            if seen != _observed(game.book, tx.things, viewer, play.moves):
                return None
        replayed.append(Past(past.serial, play, before, tx.state))
    return replayed


def _other_args(tx: Transaction, move: Move, places: Places, dice: Dice) -> Args:
    action = tx.book.actions[move.action]
    args: Args = {}
    for param in action.params:
        value = move.args[param.name]
        if param.secret:
            value = param.redraw(
                value, places, situation(action, param, tx.things, args, move.forced, tx.book.wording), dice
            )
        args = {**args, param.name: value}
    return args


def _observed(book: Rulebook, things: Things, viewer: int, moves: Sequence[Move]) -> list[Event]:
    observed = []
    for event in (event for move in moves for event in move.events):
        match event:
            case ("set", thing, name, _) if _visible(book, things, viewer, thing, name):
                observed.append(event)
            case ("reveal", thing, name):
                observed.append((*event, things[thing][name]))
            case ("log", audience, _) if audience is None or viewer in audience or sees_all(things, viewer):
                observed.append(event)
            case ("score", *_):
                observed.append(event)
    return observed
