"""What the whole table has seen each player do. Roles are inferred from it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gm_assist.bots.tactics.eyes import Named, eyes_for
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.commands.seat_actions import REDEAL
from gm_assist.engine.model.records import HistoryEntry
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook, builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.ballots import BallotKey
from gm_assist.mechanics.miniatures.rules import Tabletop
from gm_assist.scenario.field_store import Args, FieldStore, Seat


class _Shape(NamedTuple):
    """Which arguments of an action say who did it, to whom, and how."""

    doer: str | None
    targets: tuple[str, ...]
    manner: tuple[str, ...]
    sealed: bool
    """It is a ballot, which is shown by name as its phase ends."""


def _shape_of(book: Rulebook, action: Action) -> _Shape | None:
    """None for an action that anyone might not be shown, or that is part of setting up."""
    spec = book.scenario.actions[action.name]
    ballot = BallotKey.of(spec).ballot
    in_play = any(phase.id in action.phases for phase in book.schedule.stages["turn"])
    if not in_play or (
        (ballot.shown != "names") if ballot else (action.has_secret or spec.private != "False")
    ):
        return None
    types = {name: kind.item or kind for name, kind in action.syntax.types.items()}
    players = [name for name, kind in types.items() if kind.name == "player"]
    doer = ACTOR if ACTOR in players else players[-1] if len(players) > 1 else None
    manner = tuple(name for name, kind in types.items() if kind.members)
    return _Shape(doer, tuple(name for name in players if name != doer), manner, bool(ballot))


@lru_cache(maxsize=8)
def _shapes(book: Rulebook) -> dict[str, _Shape]:
    shapes = ((name, _shape_of(book, book.actions[name])) for name in book.scenario.actions)
    return {name: shape for name, shape in shapes if shape and (shape.doer or shape.targets)}


@lru_cache(maxsize=1024)
def _did(deed: str) -> Named:
    return Named(f"did {deed} to")


class Witness:
    """The deeds of one game's present deal. `catch_up` brings it up to date, through any undo or new deal."""

    def __init__(self, book: Rulebook) -> None:
        self._shapes, table = _shapes(book), book.registry.find(Tabletop)
        self._trying = table.names["try"] if table else None
        self._dealing_again = {
            builtin_action_name(name, book.scenario) for name in ("join", "seats", "leave")
        }
        self._correcting, role = builtin_action_name("correct", book.scenario), eyes_for(book).role
        self._role = role and role.name
        self.did = defaultdict[Seat, list[tuple[Named, Seat | None]]](list)
        """By player: the cues for each deed, with whom it was aimed at."""
        self.suffered = defaultdict[Seat, dict[str, None]](dict)
        """By player: the cue for each deed that was aimed at them."""
        self._sealed: dict[tuple[str, Seat], Args] = {}
        self._seen = 0
        self._last_step: tuple[int, HistoryEntry] | None = None
        """The last step that it has seen, with its place in the history."""

    def _forget(self) -> None:
        self.did.clear()
        self.suffered.clear()
        self._sealed.clear()

    def catch_up(self, game: Game) -> None:
        moves, things, done = game.moves_made(), game.state.things, game.done
        if (last := self._last_step) and not (last[0] < len(done) and done[last[0]] is last[1]):  # an undo
            self._forget()
            self._seen = 0
        self._last_step = (len(done) - 1, done[-1]) if done else None
        for action, args in moves[self._seen :]:
            if action == "next":
                for (ballot, _), choice in self._sealed.items():
                    self._note(ballot, choice)
                self._sealed.clear()
            elif action in self._dealing_again and args[REDEAL]:
                self._forget()
            elif action == self._correcting:  # a guess at a role that was then corrected proves nothing
                for player in (thing for thing, field, _ in args["changes"] if field == self._role):
                    self.suffered.pop(player, None)
            elif action == self._trying:
                self._note_an_order(things, args)
            elif (shape := self._shapes.get(action)) and shape.sealed:
                self._sealed[action, args[ACTOR]] = args
            elif shape:
                self._note(action, args)
        self._seen = len(moves)

    def deed(self, action: str, args: Args) -> str:
        """An action with each member of a set that it names."""
        for name in shape.manner if (shape := self._shapes.get(action)) else ():
            action += f" {args.get(name)}"
        return action

    def _note(self, action: str, args: Args) -> None:
        shape = self._shapes[action]
        deed = self.deed(action, args)
        targets = [*_players_in(args, shape.targets)]
        for target in targets:
            self.suffered[target][f"suffered {deed}"] = None
        if shape.doer and args[shape.doer]:
            self.did[args[shape.doer]] += [(_did(action), one) for one in targets] or [(_did(deed), None)]

    def _note_an_order(self, things: FieldStore, args: Args) -> None:
        """Even one that fails shows what was meant."""
        target = things[args["aim"]]["owner"] if isinstance(args["aim"], int) else None
        self.did[things[args["miniature"]]["owner"]].append((_did(f"order {args['order']}"), target))


def _players_in(args: Args, names: tuple[str, ...]) -> Iterator[Seat]:
    for value in (args[name] for name in names):
        yield from value if isinstance(value, tuple) else filter(None, [value])
