"""Finds out what it pays to name a partner, by playing the rest of a turn under the scenario's own rules.

The turn is played in a blank game, into which only the public fields that its scoring and its steps read are
copied. So the result cannot depend on a secret, and it can be cached by those fields alone.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple, TypeAlias

from gm_assist.autoplay.phase_moves import autoplay_rules
from gm_assist.engine.model.private_fields import Snapshot
from gm_assist.engine.model.records import GameStartRecord
from gm_assist.engine.model.state import GameState
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import NEXT
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.rules.rulebook import Phase, Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.engine.run.opening import begin_set_up
from gm_assist.engine.run.playout import FastPlayoutGame
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.bargains.talks import BargainRules
from gm_assist.scenario.expressions.scope import ExpressionFieldRead
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId, option_key

_SPARE_VP = 3
"""The VP that each player starts the blank game with. It is above 0 so that losses can be measured."""
_MOST_PHASES = 50
"""How many phases are played at most, since a turn's phases may repeat."""
_MOST_ATTEMPTS_LISTED = 40
_WORDS_FOR_PEOPLE = ("say", "why")


class Payoff(NamedTuple):
    """What some choices of partner change in one turn, compared with everybody naming nobody."""

    gains: tuple[tuple[Seat, int, int], ...]
    """Each player who is affected, with the VP and the number of cards that they gain."""
    truces: tuple[tuple[Seat, Seat], ...]
    """The (attacker, target) pairs of players between whom these choices rule out an attack."""


class PayoffTable(NamedTuple):
    """The payoff of each choice that two players can make about each other, by their seats."""

    one_way: Mapping[tuple[Seat, Seat], Payoff]
    """The payoff for each (first, second) pair if the first player names the second, who names nobody."""
    joint: Mapping[tuple[Seat, Seat], Payoff]
    """The payoff for each pair of players if they name each other. Each pair is a key in both orders."""


_TurnResult: TypeAlias = tuple[dict[Seat, tuple[int, int]], set[tuple[Seat, Seat]]]
"""The result of a turn: each player's (VP, number of cards), and the possible (attacker, target) pairs."""


def payoff_table(book: Rulebook, things: FieldStore) -> PayoffTable:
    """Return the payoffs of a game as it stands, worked out only from what everyone can see.

    Once the partners are named, they are the payoffs of an ordinary turn with this game's options.
    """
    of_game, (game_fields, player_fields) = things[GAME], _fields_that_matter(book)
    if of_game["phase"] != _rules_of(book).phase:
        game_fields, player_fields = [*map(option_key, book.options)], []
    values: list[tuple[ThingId, str, FieldValue]] = [(GAME, name, of_game[name]) for name in game_fields]
    values += [(seat, name, things[seat][name]) for seat in of_game["players"] for name in player_fields]
    return _work_out(book, of_game["players"], of_game["living"], tuple(values))


def _rest_of_the_turn(book: Rulebook, phase: str) -> list[Phase]:
    return book.schedule.stages["turn"][book.schedule.phases[phase].place :]


def _rules_of(book: Rulebook) -> BargainRules:
    rules = book.registry.find(BargainRules)
    assert rules is not None
    return rules


@lru_cache(maxsize=8)
def _fields_that_matter(book: Rulebook) -> tuple[list[str], list[str]]:
    """Return the names of the public game fields and player fields that can affect the payoffs.

    They are the options, and the fields that the rules read from the choice of partners to the turn's end.
    """
    rules, scenario, fields = _rules_of(book), book.scenario, book.field_rules.fields
    phases = _rest_of_the_turn(book, rules.phase)
    parts: list[object] = [step.model_dump() for step in scenario.actions[rules.choice].do]
    for spec in scenario.phases.turn[phases[0].place :]:
        parts += [spec.when, *(step.model_dump() for step in (*spec.enter, *spec.leave, *spec.after))]
    words = set(_names_in(parts))
    owners = ("game", "player")
    read = book.vocabulary.stored_behind(
        ExpressionFieldRead(owner, owner, name) for owner in owners for name in words & fields[owner].keys()
    )
    read.update(field for phase in phases if phase.scoring for field in phase.scoring.fields)

    def can_be_copied(owner: str, name: str) -> bool:
        field = fields[owner][name]
        is_a_piece = (field.type.item or field.type).name in scenario.pieces
        is_the_files = field.spec is not None and not field.locked
        return field.seen == "all" and not is_a_piece and (is_the_files or name in ("vp", "turn"))

    of_game, of_player = (
        sorted(name for whose, name in read if whose == owner and can_be_copied(owner, name))
        for owner in owners
    )
    return [*map(option_key, book.options), *of_game], of_player


def _names_in(part: object) -> Iterator[str]:
    """Yield every word in the expressions of some steps. Any of them may be the name of a field."""
    if isinstance(part, str):
        yield from re.findall(r"\w+", part)
    elif isinstance(part, list | tuple):
        for item in part:
            yield from _names_in(item)
    elif isinstance(part, dict):
        yield from _names_in([value for key, value in part.items() if key not in _WORDS_FOR_PEOPLE])


@lru_cache(maxsize=512)
def _work_out(
    book: Rulebook, seats: tuple[Seat, ...], living: tuple[Seat, ...], values: Snapshot
) -> PayoffTable:
    game = _blank_game(book, seats, living, values)
    usual, usual_attacks = _play_the_turn(game, {})

    def payoff(choices: Mapping[Seat, Seat]) -> Payoff:
        totals, attacks = _play_the_turn(game, choices)
        gains = ((seat, vp - usual[seat][0], cards - usual[seat][1]) for seat, (vp, cards) in totals.items())
        return Payoff(tuple(gain for gain in gains if any(gain[1:])), tuple(sorted(usual_attacks - attacks)))

    joint = {}
    for one, other in combinations(living, 2):
        joint[one, other] = joint[other, one] = payoff({one: other, other: one})
    return PayoffTable({(one, other): payoff({one: other}) for one, other in permutations(living, 2)}, joint)


def _blank_game(book: Rulebook, seats: tuple[Seat, ...], living: tuple[Seat, ...], values: Snapshot) -> Game:
    """Return a new game at the phase in which partners are named, with `values` copied into its fields."""
    tx = begin_transaction(book, GameState.empty(max(seats)), 0, 0)
    for thing, name, value in ((GAME, "players", seats), (GAME, "living", seats), *values):
        tx.set(thing, name, value)
    begin_set_up(book, tx)
    for seat in seats:
        tx.set(seat, "vp", _SPARE_VP)
        tx.set(seat, "out", seat not in living)
    now = (GAME, "turn", 1), (GAME, "phase", _rules_of(book).phase), (GAME, "living", living)
    for thing, name, value in (*now, *values):
        tx.set(thing, name, value)
    return Game(book, GameStartRecord(len(seats), 0, ()), tx.state)


def _play_the_turn(start: Game, choices: Mapping[Seat, Seat]) -> _TurnResult:
    """Play from the choice of partners to the end of the turn, with nobody doing anything more.

    Where play cannot go on, as for a question that only people can answer, the scoring that is left is
    previewed instead.
    """
    book, game, attacks = start.book, FastPlayoutGame(start, 0), set[tuple[Seat, Seat]]()
    rules, things = _rules_of(book), game.state.things
    living, turn, phases = things[GAME]["living"], things[GAME]["turn"], book.schedule.phases
    unscored = _rest_of_the_turn(book, rules.phase)
    with suppress(CommandRefused):
        for command in (rules.choosing(seat, choices.get(seat)) for seat in living):
            if refusal_reason(book.actions[rules.choice], things, command.args, forced=True) is None:
                game.play(command._replace(forced=True))
        for _ in range(_MOST_PHASES):
            attacks.update(_possible_attacks(game))
            game.play(NEXT._replace(forced=True))
            phase = phases.get(things[GAME]["phase"])
            if phase is None or phase.stage != "turn" or things[GAME]["turn"] != turn:
                unscored = []
                break
            unscored = _rest_of_the_turn(book, phase.id)
    totals = {}
    for seat in living:
        previews = (one.scoring.preview(things, seat, TABLE)[0] for one in unscored if one.scoring)
        due = sum(award.points for awards in previews for award in awards)
        totals[seat] = things[seat]["vp"] + due, things[seat].get("hand_count", 0)
    return totals, attacks


def _possible_attacks(game: Game) -> Iterator[tuple[Seat, Seat]]:
    """Yield each (attacker, target) pair of players for which the playtest model allows an attempt now."""
    things, random = game.state.things, Random(0).random
    for finder in autoplay_rules(game.book, None).phases[things[GAME]["phase"]].in_a_go:
        types = finder.action.syntax.types if finder.action and finder.odds else {}
        names = [name for name, kind in types.items() if (kind.item or kind).name == "player"]
        for seat in things[GAME]["living"] if len(names) > (1 if "me" in names else 0) else ():
            for args in finder.find(things, seat, _MOST_ATTEMPTS_LISTED, random):
                for value in map(args.get, names):
                    targets = value if isinstance(value, tuple) else (value,)
                    yield from ((seat, target) for target in targets if target not in (None, seat))
