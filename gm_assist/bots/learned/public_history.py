"""Keeps track of what every player has been seen to do, from which the tactician infers secret roles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gm_assist.autoplay.deeds import Deed, deed_of, deed_of_an_order
from gm_assist.autoplay.legal_moves import ChosenMove
from gm_assist.bots.learned.features import FeatureLabelCache, features_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.commands.seat_actions import REDEAL
from gm_assist.engine.model.records import UndoHistoryEntry
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook, builtin_action_name
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.ballots import BallotSchemaMixin
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.motives import OTHER, ScenarioMotives, deed_of_a_fact
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue, Seat


class _ActorAndTargetArgumentNames(NamedTuple):
    """The names of the arguments of a public action that say who took it, against whom, and in
    what manner.
    """

    doer: str | None
    targets: tuple[str, ...]
    manner: tuple[str, ...]
    sealed: bool
    """True for a ballot, which everyone is shown only as its phase ends."""


def _shape_of(book: Rulebook, action: Action) -> _ActorAndTargetArgumentNames | None:
    """Return an action's shape, or None if the action could be hidden from anyone or is only for
    setting up.
    """
    spec = book.scenario.actions[action.name]
    ballot = BallotSchemaMixin.of(spec).ballot
    in_play = any(phase.id in action.phases for phase in book.schedule.stages["turn"])
    if not in_play or (
        (ballot.shown != "names") if ballot else (action.has_secret or spec.private != "False")
    ):
        return None
    types = {name: kind.item or kind for name, kind in action.syntax.types.items()}
    players = [name for name, kind in types.items() if kind.name == "player"]
    doer = ACTOR if ACTOR in players else players[-1] if len(players) > 1 else None
    manner = tuple(name for name, kind in types.items() if kind.members)
    return _ActorAndTargetArgumentNames(
        doer, tuple(name for name in players if name != doer), manner, bool(ballot)
    )


@lru_cache(maxsize=8)
def _shapes(book: Rulebook) -> dict[str, _ActorAndTargetArgumentNames]:
    shapes = ((name, _shape_of(book, book.actions[name])) for name in book.scenario.actions)
    return {name: shape for name, shape in shapes if shape and (shape.doer or shape.targets)}


@lru_cache(maxsize=1024)
def _did(deed: str) -> FeatureLabelCache:
    return FeatureLabelCache(f"did {deed} to")


class PublicActionHistory:
    """A record of the public actions in one game's present deal: what each player did, and what was
    done to them.
    """

    def __init__(self, book: Rulebook) -> None:
        self._shapes, table = _shapes(book), book.registry.find(MiniatureRules)
        self._trying = table.names["try"] if table else None
        self._charging = (table.names["charge"], table.attack.number) if table and table.attack else (None, 0)
        """The name of the command for a charge, and the number of the attack order that it stands for."""
        self._dealing_again = {
            builtin_action_name(name, book.scenario) for name in ("join", "seats", "leave")
        }
        self._correcting, role = builtin_action_name("correct", book.scenario), features_of(book).role
        self._role = role and role.name
        self.did = defaultdict[Seat, list[tuple[FeatureLabelCache, Seat | None]]](list)
        """For each player, their actions in order: each action's family of cues, and the player it
        was aimed at.
        """
        self.suffered = defaultdict[Seat, dict[str, None]](dict)
        """For each player, the cues for the actions that were aimed at them, as an ordered set."""
        self.deeds = Counter[Deed]()
        """How often each player has tried each deed on each player, whether or not it succeeded."""
        self.roles_guessed: set[tuple[Seat, str]] = set()
        """The (player, role) pairs that have been guessed. A guess was wrong if the role is still secret."""
        self.changes = 0
        """A count that goes up whenever `deeds` or `roles_guessed` changes."""
        motives = book.registry.find(ScenarioMotives)
        self._tried, self._role_type = motives and motives.tried, role and role.type.name
        self._book, self._deeds_of_orders = book, table and [deed_of_an_order(table, r) for r in table.orders]
        self._facts: dict[tuple[Seat, str], int] = {}
        self._failures_read = 0
        self._sealed: dict[tuple[str, Seat], Args] = {}
        self._moves_read = 0
        self._last_step: tuple[int, UndoHistoryEntry] | None = None
        """The last step that has been read, with its place in the game's history. It shows up an undo."""

    def _forget(self) -> None:
        self.did.clear()
        self.suffered.clear()
        self._sealed.clear()
        self.deeds.clear()
        self.roles_guessed.clear()
        self._facts.clear()
        self.changes += 1

    def catch_up(self, game: Game) -> None:
        """Bring the record up to date with the game, through any undo, correction or new deal."""
        moves, things, done = game.moves_made(), game.state.things, game.done
        if (last := self._last_step) and not (last[0] < len(done) and done[last[0]] is last[1]):  # an undo
            self._forget()
            self._moves_read = 0
        self._last_step = (len(done) - 1, done[-1]) if done else None
        for action, args in moves[self._moves_read :]:
            if action == "next":
                for (ballot, _), choice in self._sealed.items():
                    self._note(ballot, choice)
                self._sealed.clear()
            elif action in self._dealing_again and args[REDEAL]:
                self._forget()
            elif action == self._correcting:  # a guess at a role that was then corrected proves nothing
                for player in (thing for thing, field, _ in args["changes"] if field == self._role):
                    self.suffered.pop(player, None)
                    self.roles_guessed = {guess for guess in self.roles_guessed if guess[0] != player}
                    self.changes += 1
            elif action == self._tried:
                self._count(Deed(args[ACTOR], args["deed"], args[OTHER]))
            elif action == "set":
                self._note_facts(args["player"], args["facts"])
            elif action == self._trying:
                self._note_an_order(things, args)
            elif action == self._charging[0]:
                self._note_an_order(things, {**args, "aim": args["target"], "order": self._charging[1]})
            elif (shape := self._shapes.get(action)) and shape.sealed:
                self._sealed[action, args[ACTOR]] = args
            elif shape:
                self._note(action, args)
        self._moves_read = len(moves)

    def note_failures(self, things: FieldStore, failures: Sequence[ChosenMove]) -> None:
        """Add a simulated game's failed attempts to `deeds`, skipping those that are already counted."""
        for failure in failures[self._failures_read :]:
            if deed := deed_of(things, failure.finder, failure.args):
                self._count(deed)
        self._failures_read = len(failures)

    def _count(self, deed: Deed) -> None:
        self.deeds[deed] += 1
        self.changes += 1

    def _note_facts(self, player: Seat, facts: Sequence[tuple[str, FieldValue]]) -> None:
        """Count each increase in one of a player's numeric facts as a deed by that player.

        A decrease is not counted, because the game's record does not say who caused it.
        """
        for name, value in facts:
            if type(value) is int:
                if value > self._facts.get((player, name), 0):
                    self._count(Deed(player, deed_of_a_fact(name, raises=True), player))
                self._facts[player, name] = value

    def name_of(self, action: str, args: Args) -> str:
        """Return an action's name followed by each member of a set that it names, as in "guess spy"."""
        for name in shape.manner if (shape := self._shapes.get(action)) else ():
            action += f" {args.get(name)}"
        return action

    def _note(self, action: str, args: Args) -> None:
        shape = self._shapes[action]
        deed = self.name_of(action, args)
        targets = [*_players_in(args, shape.targets)]
        for target in targets:
            self.suffered[target][f"suffered {deed}"] = None
            if shape.doer and args[shape.doer]:
                self._count(Deed(args[shape.doer], action, target))
            for name in shape.manner:
                if args.get(name) and self._book.actions[action].syntax.types[name].name == self._role_type:
                    self.roles_guessed.add((target, args[name]))
                    self.changes += 1
        if shape.doer and args[shape.doer]:
            self.did[args[shape.doer]] += [(_did(action), target) for target in targets] or [
                (_did(deed), None)
            ]

    def _note_an_order(self, things: FieldStore, args: Args) -> None:
        """Record a miniature's order, whether or not it succeeded, since a failure also shows
        what was meant.
        """
        target = things[args["aim"]]["owner"] if isinstance(args["aim"], int) else None
        self.did[doer := things[args["miniature"]]["owner"]].append((_did(f"order {args['order']}"), target))
        if self._deeds_of_orders and (name := self._deeds_of_orders[args["order"] - 1]):
            self._count(Deed(doer, name, target or doer))


_histories = WeakKeyDictionary[Game, PublicActionHistory]()


def history_of(game: Game) -> PublicActionHistory:
    """Return the record of a game's public actions, which is kept with the game and brought up to date."""
    history = _histories.get(game) or _histories.setdefault(game, PublicActionHistory(game.book))
    history.catch_up(game)
    return history


def _players_in(args: Args, names: tuple[str, ...]) -> Iterator[Seat]:
    for value in (args[name] for name in names):
        yield from value if isinstance(value, tuple) else filter(None, [value])
