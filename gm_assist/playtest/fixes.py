"""Reads `--fix`, which forces a random result or a choice to come out the same way in every game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.engine.run.turns import activation_order
from gm_assist.errors import InvalidInput
from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.splits import (
    INITIATIVE,
    activation_phases,
    categorical_fields,
    suggested_names,
    value_as_word,
)
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId
from gm_assist.text import fold, listing, quoted, suggestion


class ForcedSimulationCondition(ABC):
    """A condition that `--fix` forces on every simulated game, such as seat 1 having a certain role.

    Its methods are given a game whose `moves` are only those of the latest step.
    """

    text: str
    """The condition as the user typed it."""
    lasts_all_game = False
    """Whether the condition is enforced again and again, wherever the rules allow, and not only until met."""

    @abstractmethod
    def is_broken(self, game: FastPlayoutGame) -> bool:
        """Say whether the latest step went against the condition."""

    @abstractmethod
    def is_met(self, game: FastPlayoutGame) -> bool:
        """Say whether the condition has come true with the latest step."""


@dataclass
class _ForcedFieldValue(ForcedSimulationCondition):
    """The condition that a field of the game or of a player gets a certain value."""

    text: str
    thing: ThingId
    field: CompiledField
    value: FieldValue

    def is_broken(self, game: FastPlayoutGame) -> bool:
        things = game.state.things
        starting_value = self.field.starting(things, self.thing)
        return things[self.thing][self.field.name] not in (self.value, starting_value)

    def is_met(self, game: FastPlayoutGame) -> bool:
        things = game.state.things
        return bool(things[GAME]["turn"]) and things[self.thing][self.field.name] == self.value


@dataclass
class _ForcedFirstPlayer(ForcedSimulationCondition):
    """The condition that a certain seat activates first, in the first turn or in every turn."""

    text: str
    seat: Seat
    lasts_all_game: bool = False

    def _first_player(self, game: FastPlayoutGame) -> Seat | None:
        """Return the seat that activates first, or None if that is undecided or the forced seat is out."""
        game_fields = game.state.things[GAME]
        is_activating = not self.lasts_all_game and game_fields["phase"] in activation_phases(game.book)
        is_decided = is_activating or (game_fields["turn"] and game_fields["ordered"])
        if is_decided and self.seat in game_fields["living"]:
            return activation_order(game.state.things)[0]
        return None

    def is_broken(self, game: FastPlayoutGame) -> bool:
        return self._first_player(game) not in (None, self.seat)

    def is_met(self, game: FastPlayoutGame) -> bool:
        return self._first_player(game) == self.seat


@dataclass
class _ForcedActionArgument(ForcedSimulationCondition):
    """The condition that an action always has a certain argument, when one seat or any seat takes it."""

    text: str
    seat: Seat | None
    action: str
    argument: str
    value: FieldValue
    lasts_all_game = True

    def _chosen_values(self, game: FastPlayoutGame) -> list[FieldValue]:
        taken = (args for action, args in game.moves if action == self.action)
        return [args[self.argument] for args in taken if self.seat in (None, args.get(ACTOR))]

    def is_broken(self, game: FastPlayoutGame) -> bool:
        return any(value != self.value for value in self._chosen_values(game))

    def is_met(self, game: FastPlayoutGame) -> bool:
        return self.value in self._chosen_values(game)


def parse_fix(book: Rulebook, things: FieldStore, text: str) -> ForcedSimulationCondition:
    """Read one value of `--fix`, given the state at the start of a game.

    The forms are `[SEAT.]FIELD=VALUE`, `[SEAT.]ACTION.ARGUMENT=VALUE`, `initiative=SEAT` and `order=SEAT`.
    """
    name, equals, word = (fold(part.strip()) for part in text.partition("="))
    if not (equals and word):
        raise InvalidInput(
            f"{quoted(text)} fixes nothing; write NAME=VALUE, or SEAT.NAME=VALUE for one player."
        )
    head, _, rest = name.partition(".")
    seat, name = (_parse_seat(things, head), rest) if head.removeprefix("seat").isdecimal() else (None, name)
    if owner_and_field := categorical_fields(book).get(name):
        owner, field = owner_and_field
        if seat and owner == "game":
            raise InvalidInput(f"{quoted(name)} is the whole game's, so name no seat.")
        thing = GAME if owner == "game" else seat or Seat(1)
        return _ForcedFieldValue(text, thing, field, _parse_value(things, field, word))
    if name in (INITIATIVE, ORDER) and not seat:
        return _ForcedFirstPlayer(text, _parse_seat(things, word), lasts_all_game=name == ORDER)
    action, _, argument = name.partition(".")
    if action not in book.scenario.actions or not argument:
        raise InvalidInput(
            f"There is no {quoted(name)} to fix. There is {listing([*suggested_names(book), ORDER], 'or')}; "
            "or name an action's choice, as ACTION.ARGUMENT."
        )
    params = {param.name: param for param in book.actions[action].params if param.name != ACTOR}
    if argument not in params:
        raise InvalidInput(
            f"{quoted(action)} has no argument {quoted(argument)}{suggestion(argument, params)}"
        )
    if seat and not book.actions[action].has_actor:
        raise InvalidInput(f"{quoted(action)} is no one player's move, so name no seat.")
    typed = f"P{word}" if params[argument].names_players and word.isdecimal() else word
    value = params[argument].parse(split_words(typed), things, {})
    return _ForcedActionArgument(text, seat, action, argument, value)


def _parse_seat(things: FieldStore, word: str) -> Seat:
    seats = {str(seat): seat for seat in things[GAME]["players"]}
    if (seat := seats.get(word.removeprefix("seat").strip())) is None:
        raise InvalidInput(f"There is no seat {quoted(word)}: they are 1 to {len(seats)}.")
    return Seat(seat)


def _parse_value(things: FieldStore, field: CompiledField, word: str) -> FieldValue:
    if field.type.name == "player":
        return _parse_seat(things, word)
    values = {fold(value_as_word(field, value)): value for value in field.type.members or (True, False)}
    if word not in values:
        raise InvalidInput(f"{field.name} cannot be {quoted(word)}{suggestion(word, values)}")
    return values[word]
