"""What the model says to the questions that a real table would answer."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gm_assist.bots.phase_moves import model_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.facts import Fact, contradiction
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import RuleFault
from gm_assist.mechanics.playtest_model.model import PlaytestModel
from gm_assist.scenario.field_store import FieldStore, FieldValue, Seat

_TRIES = 50
"""At drawing an answer that agrees with the others."""


class FactsToAnswer(NamedTuple):
    """The facts that the model is to answer for one seat."""

    facts: Sequence[Fact]
    afresh: bool
    """No move has been made yet, so a fact that is still at its start is as good as unanswered."""


def modelled_answers(
    book: Rulebook,
    things: FieldStore,
    seat: Seat,
    asked: FactsToAnswer,
    rng: Random,
    met: set[tuple[Seat, str]],
    *,
    by_a_bot: bool,
) -> Command | None:
    """`met` holds the facts, by seat and name, that have been asked for before. It is added to."""
    model = model_of(book)
    given: list[tuple[str, FieldValue]] = []
    own, (facts, afresh) = things[seat], asked
    for fact in facts:
        name = fact.field.name
        if (now := own[name]) is not None:
            fresh = by_a_bot and (afresh or (seat, name) not in met)
            if not (fresh and name in model.facts and now == fact.field.starting(things, seat)):
                continue
        if not fact.wanted(things, {ACTOR: seat}):
            continue
        met.add((seat, name))
        for _ in range(_TRIES):
            value = _answer(model, fact, things, seat, rng)
            if not contradiction(book.facts.rules, things, seat, (*given, (name, value))):
                break
        if value != now:
            given.append((name, value))
    return Command("set", {"player": seat, "facts": tuple(given)}) if given else None


def _answer(model: PlaytestModel, fact: Fact, things: FieldStore, seat: Seat, rng: Random) -> FieldValue:
    field, modelled = fact.field, model.facts.get(fact.field.name)
    if modelled and (value := modelled(things, {ACTOR: seat})) is not None:
        return value
    at_random = modelled is None and field.name in model.facts
    if field.type.name == "number":
        least = min(max(field.least, 0), field.most)
        return rng.randint(least, min(field.most, least + 5)) if at_random else least
    if options := [value for value in fact.kind.options(things) if value is not None]:
        return False if field.type.name == "yesno" and not at_random else rng.choice(options)
    raise RuleFault(f'There is no answer for the fact {field.name}. Give one under the playtest\'s "facts".')
