"""The legal moves of one seat, found from the same requirements as its menus, so from its own view alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from gm_assist.bots.search_writer import SearchWriter
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.field_store import Args, FieldStore, FieldValue, Seat

Search: TypeAlias = Callable[[FieldStore, Seat, int, Callable[[], float]], list[Args]]
"""Finds up to so many sets of arguments, in an order that the last parameter shuffles.

The seat is still in the game, and the phase is one of the move's.
"""
Known: TypeAlias = dict[object, FieldValue]
"""What searches have worked out, for others to use. It must be emptied whenever the game changes."""
SearchForOne: TypeAlias = Callable[[FieldStore, Seat, Callable[[], float], Known], Args | None]
"""Finds what a `Search` for at most one would, with the same use of chance."""
Found: TypeAlias = tuple["MoveSearch", Args]
"""What a `BotChoice` holds. Most attempts fail, so a plain tuple is made until the class is needed."""


class MoveSearch:
    """One of the model's moves, with its action's check taken apart so that a search gives up early."""

    is_declared = False
    """It is handed to the scheduler, and does not become commands at once."""

    def __init__(self, move: BotMove, book: Rulebook) -> None:
        self.move, self.odds, self.book = move, move.odds, book
        self.action: Action | None = book.actions[move.action] if move.action else None
        self.names = tuple(one.name for one in self.action.params if not one.chance) if self.action else ()
        """Of the arguments that a bot gives."""
        self.has_choices = any(name != ACTOR for name in self.names)

    @cached_property
    def find(self) -> Search:
        return SearchWriter(self.move, self.book, just_one=False).function()

    @cached_property
    def find_one(self) -> SearchForOne:
        return SearchWriter(self.move, self.book, just_one=True).function()

    @cached_property
    def commands(self) -> Callable[[FieldStore, Args], list[Command]]:
        """What makes the move, with arguments that were found for it."""
        writer = FunctionWriter("T, A")
        command, commands = writer.constant(Command), []
        if self.move.action:
            given = ", ".join(f"{name!r}: A[{name!r}]" for name in self.names)
            commands.append(f"{command}({self.move.action!r}, {{{given}}})")
        for change in self.move.changes:
            player, fact, value = map(writer.value, change)
            commands.append(f"{command}('set', {{'player': {player}, 'facts': (({fact}.name, {value}),)}})")
        writer.line(f"return [{', '.join(commands)}]")
        return writer.function()


@dataclass(slots=True)
class BotChoice:
    """A move with all of its arguments."""

    search: MoveSearch
    args: Args

    def commands(self, things: FieldStore, *, success: bool) -> list[Command]:
        move, args = self.search.move, self.args
        if not success:
            if move.otherwise is None:
                return []
            args = args | {name: value(things, args) for name, value in move.otherwise.items()}
        return self.search.commands(things, args)


@dataclass(slots=True)
class Prompt:
    """A seat is asked to make one of these moves."""

    seat: Seat
    searches: Sequence[MoveSearch]
    may_pass: bool
    again: bool = False
    """It is for a further action in the same go."""
    deploys: bool = False
    """There is no move to search for, but the seat may place its miniatures anew."""


class NoMove(Enum):
    """Why a bot made no move."""

    PASSED = auto()
    NOTHING_LEGAL = auto()


Decision: TypeAlias = BotChoice | NoMove
