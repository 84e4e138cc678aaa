"""Answers a player's facts from the playtest model, in place of the people at a real table."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gm_assist.autoplay.models import model_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import since_the_last_new_deal
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.facts import PlayerFactQuestion, contradiction
from gm_assist.engine.run.game import Game
from gm_assist.errors import RuleEvaluationError
from gm_assist.mechanics.playtest_model.model import CompiledPlaytestRules
from gm_assist.scenario.field_store import FieldStore, FieldValue, Seat

_MOST_TRIES = 50
"""How many times a random answer is drawn, at most, to find one that contradicts no other answer."""


class FactsToSimulate(NamedTuple):
    """The facts that the playtest model is to answer for one player."""

    facts: Sequence[PlayerFactQuestion]
    before_any_move: bool
    """True if no move has been made yet, so that a fact at its starting value counts as unanswered."""


def answer_facts(
    game: Game,
    seat: Seat,
    asked: FactsToSimulate,
    rng: Random,
    answered: set[tuple[Seat, str]],
    *,
    for_a_bot: bool,
) -> Command | None:
    """Return the command that gives the playtest model's answers to a player's open facts, or None if none
    changes.

    `answered` holds the facts that have been answered before, by seat and name, and is added to.
    """
    things, model, (facts, before_any_move) = game.state.things, model_of(game.book), asked
    answers: list[tuple[str, FieldValue]] = []
    for fact in facts:
        name = fact.field.name
        if (current := things[seat][name]) is not None:
            is_untouched = for_a_bot and (before_any_move or (seat, name) not in answered)
            if not (is_untouched and name in model.facts and current == fact.field.starting(things, seat)):
                continue
        if not fact.wanted(things, {ACTOR: seat}):
            continue
        answered.add((seat, name))
        for _ in range(_MOST_TRIES):
            value = _answer(model, fact, things, seat, rng)
            if not contradiction(game.book.facts.rules, things, seat, (*answers, (name, value))):
                break
        if value != current:
            answers.append((name, value))
    return Command("set", {"player": seat, "facts": tuple(answers)}) if answers else None


def facts_answered_in_this_deal(game: Game) -> set[tuple[Seat, str]]:
    """Return the facts, by seat and name, that have been given a value since the last new deal."""
    moves = (move for past in since_the_last_new_deal(game.done) for move in past.step.moves)
    answers = (move.args for move in moves if move.action == "set")
    return {(args["player"], name) for args in answers for name, _ in args["facts"]}


def _answer(
    model: CompiledPlaytestRules, fact: PlayerFactQuestion, things: FieldStore, seat: Seat, rng: Random
) -> FieldValue:
    field, expression = fact.field, model.facts.get(fact.field.name)
    if expression and (value := expression(things, {ACTOR: seat})) is not None:
        return value
    at_random = expression is None and field.name in model.facts
    if field.type.name == "number":
        least = min(max(field.least, 0), field.most)
        return rng.randint(least, min(field.most, least + 5)) if at_random else least
    if options := [value for value in fact.kind.options(things) if value is not None]:
        return False if field.type.name == "yesno" and not at_random else rng.choice(options)
    raise RuleEvaluationError(
        f'There is no answer for the fact {field.name}. Give one under the playtest\'s "facts".'
    )
