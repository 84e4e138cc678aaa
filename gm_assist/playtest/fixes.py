"""Settles a chance or a choice in every game, by trying each step again until it comes out as wanted."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gm_assist.bots.legal_moves import BotChoice, Prompt
from gm_assist.bots.policies import Bot, random_bot
from gm_assist.bots.scheduler import Scheduler
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.arguments.words import split_words
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.playout import Playout
from gm_assist.engine.run.turns import activation_order
from gm_assist.errors import Invalid
from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.course import phases_with_goes
from gm_assist.playtest.traits import INITIATIVE, lasting_fields, on_offer, word_for
from gm_assist.scenario.expressions.fields import OVER, Field
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId
from gm_assist.text import fold, listing, quoted, suggestion

_TRIES = 40
"""At one step, before the game is begun again."""
_MOST_TRIES = 40_000


class Unfixable(Invalid):
    """No game has what was asked for."""


class Fix(ABC):
    """It is shown a game that has just made one step."""

    text: str
    is_for_the_whole_game = False
    """It is kept wherever the rules allow, and has to come up at least once."""

    @abstractmethod
    def is_broken(self, game: Playout) -> bool: ...

    @abstractmethod
    def is_met(self, game: Playout) -> bool: ...


@dataclass
class _FieldFix(Fix):
    text: str
    thing: ThingId
    field: Field
    value: FieldValue

    def is_broken(self, game: Playout) -> bool:
        things = game.state.things
        return things[self.thing][self.field.name] not in (
            self.value,
            self.field.starting(things, self.thing),
        )

    def is_met(self, game: Playout) -> bool:
        things = game.state.things
        return bool(things[GAME]["turn"]) and things[self.thing][self.field.name] == self.value


@dataclass
class _FirstFix(Fix):
    text: str
    seat: Seat
    is_for_the_whole_game: bool = False

    def _first(self, game: Playout) -> Seat | None:
        of_game = game.state.things[GAME]
        begun = not self.is_for_the_whole_game and of_game["phase"] in phases_with_goes(game.book)
        is_decided = begun or (of_game["turn"] and of_game["ordered"])
        return (
            activation_order(game.state.things)[0] if is_decided and self.seat in of_game["living"] else None
        )

    def is_broken(self, game: Playout) -> bool:
        return self._first(game) not in (None, self.seat)

    def is_met(self, game: Playout) -> bool:
        return self._first(game) == self.seat


@dataclass
class _MoveFix(Fix):
    text: str
    seat: Seat | None
    action: str
    argument: str
    value: FieldValue
    is_for_the_whole_game = True

    def _values(self, game: Playout) -> list[FieldValue]:
        own = (args for action, args in game.moves if action == self.action)
        return [args[self.argument] for args in own if self.seat in (None, args.get(ACTOR))]

    def is_broken(self, game: Playout) -> bool:
        return any(value != self.value for value in self._values(game))

    def is_met(self, game: Playout) -> bool:
        return self.value in self._values(game)


def parse_fix(book: Rulebook, things: FieldStore, text: str) -> Fix:
    """`[SEAT.]FIELD=VALUE`, `[SEAT.]ACTION.ARGUMENT=VALUE`, `initiative=SEAT` or `order=SEAT`."""
    name, equals, word = (fold(part.strip()) for part in text.partition("="))
    if not (equals and word):
        raise Invalid(f"{quoted(text)} fixes nothing; write NAME=VALUE, or SEAT.NAME=VALUE for one player.")
    head, _, rest = name.partition(".")
    seat, name = (_seat(things, head), rest) if head.removeprefix("seat").isdecimal() else (None, name)
    if found := lasting_fields(book).get(name):
        owner, field = found
        if seat and owner == "game":
            raise Invalid(f"{quoted(name)} is the whole game's, so name no seat.")
        return _FieldFix(
            text, GAME if owner == "game" else seat or Seat(1), field, _value(things, field, word)
        )
    if name in (INITIATIVE, ORDER) and not seat:
        return _FirstFix(text, _seat(things, word), name == ORDER)
    action, _, argument = name.partition(".")
    if action not in book.scenario.actions or not argument:
        raise Invalid(
            f"There is no {quoted(name)} to fix. There is {listing([*on_offer(book), ORDER], 'or')}; "
            "or name an action's choice, as ACTION.ARGUMENT."
        )
    params = {one.name: one for one in book.actions[action].params if one.name != ACTOR}
    if argument not in params:
        raise Invalid(f"{quoted(action)} has no argument {quoted(argument)}{suggestion(argument, params)}")
    if seat and not book.actions[action].has_actor:
        raise Invalid(f"{quoted(action)} is no one player's move, so name no seat.")
    typed = f"P{word}" if params[argument].names_players and word.isdecimal() else word
    return _MoveFix(text, seat, action, argument, params[argument].parse(split_words(typed), things, {}))


def _seat(things: FieldStore, word: str) -> Seat:
    seats = {str(seat): seat for seat in things[GAME]["players"]}
    if (found := seats.get(word.removeprefix("seat").strip())) is None:
        raise Invalid(f"There is no seat {quoted(word)}: they are 1 to {len(seats)}.")
    return Seat(found)


def _value(things: FieldStore, field: Field, word: str) -> FieldValue:
    if field.type.name == "player":
        return _seat(things, word)
    values = {fold(word_for(field, value)): value for value in field.type.members or (True, False)}
    if word not in values:
        raise Invalid(f"{field.name} cannot be {quoted(word)}{suggestion(word, values)}")
    return values[word]


def play_fixed_part(scheduler: Scheduler, bots: Mapping[Seat, Bot], fixes: Sequence[Fix]) -> Scheduler:
    """Plays its game until all is settled, and gives the scheduler to go on with."""
    search, game = _Search(bots), scheduler.game
    while (found := search.from_the_start(scheduler, fixes)) is None:
        if search.tries > _MOST_TRIES:
            raise Unfixable(
                f"No game could be found with {listing(one.text for one in fixes)}: the rules may forbid it."
            )
    for commands in found[1]:
        game.play(*commands)
    return found[0].copy_for(game, scheduler.rng, bots_only=False)


class _Search:
    def __init__(self, bots: Mapping[Seat, Bot]) -> None:
        self._bots, self.tries = bots, 0

    def from_the_start(
        self, scheduler: Scheduler, fixes: Sequence[Fix]
    ) -> tuple[Scheduler, list[list[Command]]] | None:
        """With the commands of each step, in which all chance is spelled out."""
        steps, watched, unmet = [], list(fixes), list(fixes)
        while watched and scheduler.game.state.things[GAME]["phase"] != OVER:
            if (found := self._step(scheduler, watched)) is None or self.tries > _MOST_TRIES:
                return None
            scheduler, game = found
            steps += [[Command(*move) for move in game.moves]] if game.moves else []
            unmet = [one for one in unmet if not one.is_met(game)]
            watched = [one for one in watched if one.is_for_the_whole_game or one in unmet]
        return None if unmet else (scheduler, steps)

    def _step(self, before: Scheduler, fixes: Sequence[Fix]) -> tuple[Scheduler, Playout] | None:
        for attempt in range(_TRIES):
            self.tries += 1
            trial = before.copy_for(
                game := Playout(before.game, before.rng.getrandbits(96)), before.rng, bots_only=False
            )
            _take_a_step(trial, {} if attempt else self._bots, game)
            if not (broken := [one for one in fixes if one.is_broken(game)]):
                return trial, game
        return (trial, game) if all(one.is_for_the_whole_game for one in broken) else None


def _take_a_step(scheduler: Scheduler, bots: Mapping[Seat, Bot], game: Game) -> None:
    step = scheduler.step()
    choice = bots.get(step.seat, random_bot)(scheduler, step) if isinstance(step, Prompt) else step
    if isinstance(choice, Command):
        game.play(choice)
    elif isinstance(choice, BotChoice):
        scheduler.carry_out(choice)
    elif callable(choice):
        choice(scheduler)
