"""Games, and parts of games, that are set up only to try a scenario's rules on."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from gm_assist.engine.rules.command import Command
from gm_assist.engine.rules.options import COMMON_OPTIONS
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.opening import open_game
from gm_assist.errors import Invalid, Refusal
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, option_key, seats_up_to

_FIXED = {("game", "players"), ("player", "opp"), ("game", "turn")}


def is_fixed(book: Rulebook, owner: str, name: str) -> bool:
    """It is settled before the game begins, or is the turn's number."""
    field = book.field_rules.fields[owner][name]
    unwritten = field.spec and not field.locked and (owner, name) not in book.vocabulary.touched
    return (
        owner == "options"
        or (owner, name) in _FIXED
        or bool(unwritten and owner in ("game", "player") and not (field.start and field.start.reads))
    )


def sample_states(book: Rulebook, options: list[str]) -> Iterator[FieldStore]:
    """The fixed part of a game, for each player count and each setting of these options."""
    choices = [book.options[name].every_value()[:1000] for name in options]
    for players, *values in product(
        range(book.scenario.players.min, book.scenario.players.max + 1), *choices
    ):
        seats = seats_up_to(players)
        table: dict[str, FieldValue] = {"players": seats, "living": seats, "turn": 0}
        table |= {option_key(name): option.parse(option.default) for name, option in book.options.items()}
        table |= {option_key(name): value for name, value in zip(options, values, strict=True)}
        things: FieldStore = [table, *(dict[str, FieldValue](opp=3 - seat) for seat in seats)]
        for owner, field in book.field_rules.stored:
            for thing in book.field_rules.holders(things, owner) if is_fixed(book, owner, field.name) else ():
                things[thing][field.name] = field.starting(things, thing)
        yield things


def option_settings(book: Rulebook) -> Iterator[dict[str, str]]:
    """The defaults, and then each other choice by itself."""
    yield {}
    for name, option in book.options.items():
        ends = [str(value) for value in (option.every_value()[0], option.every_value()[-1])]
        for word in () if name in COMMON_OPTIONS else list(option.choices)[1:] or ends:
            yield {name: word}


def opening_moments(book: Rulebook, players: int, options: dict[str, str]) -> Iterator[FieldStore]:
    """Set-up and the first turn, as far as the app can play them alone."""
    try:
        game = Game(book, open_game(book, [f"P{seat}" for seat in range(players)], {**options, "seed": "0"}))
    except Invalid:  # the file rules this game out
        return
    yield game.state.things
    with suppress(Refusal):
        while game.state.things[GAME]["turn"] <= 1:
            game.play(Command("next", {"phase": None}, forced=True))
            yield game.state.things


TRIAL_EFFORT = 10_000_000
"""The steps that one trial may take. What it has not found by then is left for play to find."""
