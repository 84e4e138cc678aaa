"""Finds a player's legal moves, by the same requirements as their menus, and so from what they may know."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from gm_assist.autoplay.finder_code import LegalArgumentSearchGenerator
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Action, Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.codegen import PythonFunctionWriter
from gm_assist.scenario.field_store import Args, FieldStore, Seat

RandomSource: TypeAlias = Callable[[], float]
"""A function that returns a random number from 0 up to 1, such as `Random().random`."""
Cache: TypeAlias = dict[object, Any]
"""A dictionary of results that are worked out once and then reused, under any keys that their users like."""


class LegalChoiceFinder:
    """The base class of the objects that each find the legal choices for one kind of move or order."""

    def __init__(self, move: BotMove, book: Rulebook) -> None:
        self.move, self.book = move, book
        self.odds = move.odds
        """The name of the chance that is rolled as soon as the choice is made, or None if
        nothing is rolled.
        """
        self.odds_of_any_effect = None if move.otherwise else move.odds
        """The same name if a failed roll changes nothing, just as a pass does, and otherwise None."""
        self.action: Action | None = book.actions[move.action] if move.action else None
        params = self.action.params if self.action else ()
        self.argument_names = tuple(param.name for param in params if not param.chance)
        """The names of the action's arguments that a choice must give. The app draws the others by chance."""

    def chance_of_any_effect(self, odds: Mapping[str, float]) -> float:
        """Return the probability that the move changes anything, which is 1 unless a failure is
        like a pass.
        """
        return odds[self.odds_of_any_effect] if self.odds_of_any_effect else 1

    @cached_property
    def commands(self) -> Callable[[FieldStore, Args], list[Command]]:
        """The function that turns the move's arguments into the commands that make the move."""
        writer = PythonFunctionWriter("T, A")
        command, commands = writer.constant(Command), []
        if self.move.action:
            given = ", ".join(f"{name!r}: A[{name!r}]" for name in self.argument_names)
            commands.append(f"{command}({self.move.action!r}, {{{given}}})")
        for change in self.move.changes:
            player, fact, value = map(writer.value, change)
            commands.append(f"{command}('set', {{'player': {player}, 'facts': (({fact}.name, {value}),)}})")
        writer.line(f"return [{', '.join(commands)}]")
        return writer.function()


class LegalMoveFinder(LegalChoiceFinder):
    """Finds legal arguments for one kind of move, in a random order.

    The caller makes sure that the player is still in the game, and that the phase is one of the move's.
    """

    @cached_property
    def find(self) -> Callable[[FieldStore, Seat, int, RandomSource], list[Args]]:
        """The function `find(things, seat, most, random)`, which lists up to `most` legal sets
        of arguments.
        """
        return LegalArgumentSearchGenerator(self.move, self.book, just_one=False).function()

    @cached_property
    def find_one(self) -> Callable[[FieldStore, Seat, RandomSource, Cache], Args | None]:
        """The function `find_one(things, seat, random, cache)`, which returns legal arguments or else None.

        The cache is shared between finders, and must be emptied whenever the game changes.
        """
        return LegalArgumentSearchGenerator(self.move, self.book, just_one=True).function()


class ChosenMove:
    """A move that a player has chosen, with all of its arguments."""

    preface: tuple[Command, ...] = ()
    """The commands that go just before the move, in the same step. They log a bot's reasons."""
    has_succeeded = False
    """True if the move's odds have been rolled already, with success, so that it is not rolled again."""

    def __init__(self, finder: LegalChoiceFinder, args: Args) -> None:
        self.finder, self.args = finder, args

    @property
    def seat(self) -> Seat:
        seat: Seat = self.args[ACTOR]
        return seat

    def commands(self, things: FieldStore, *, success: bool) -> list[Command]:
        """Return the commands for the move's success or for its failure, which usually has none."""
        if success:
            return self.finder.commands(things, self.args)
        if not (otherwise := self.finder.move.otherwise):
            return []
        changed = {name: value(things, self.args) for name, value in otherwise.items()}
        return self.finder.commands(things, self.args | changed)


class MoveWithLazyArguments(ChosenMove):
    """A chosen move whose arguments are picked only when they are first read.

    Most attempts fail, and a simulation never reads the arguments of a failure, so this saves much thinking.
    """

    def __init__(self, finder: LegalChoiceFinder, pick_arguments: Callable[[], Args]) -> None:
        self.finder, self._pick_arguments = finder, pick_arguments

    @cached_property
    def args(self) -> Args:  # type: ignore[override]
        return self._pick_arguments()
