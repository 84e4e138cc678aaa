"""What the model says to the questions that a real table would answer."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gm_assist.engine.actions import ACTOR, Command
from gm_assist.engine.facts import Fact
from gm_assist.engine.model import Model
from gm_assist.errors import RuleFault
from gm_assist.scenario.types import Things, Value


class Asked(NamedTuple):
    facts: Sequence[Fact]
    afresh: bool
    """No move has been made yet, so a fact that is still at its start is as good as unanswered."""


def answers(
    model: Model, things: Things, seat: int, asked: Asked, rng: Random, *, by_a_bot: bool
) -> Command | None:
    given = []
    for fact in asked.facts:
        name, now = fact.field.name, things[seat][fact.field.name]
        untouched = (
            asked.afresh and by_a_bot and name in model.facts and now == fact.field.starting(things, seat)
        )
        if (
            (now is None or untouched)
            and fact.wanted(things, {ACTOR: seat})
            and (value := _answer(model, fact, things, seat, rng)) != now
        ):
            given.append((name, value))
    return Command("set", {"player": seat, "facts": tuple(given)}) if given else None


def _answer(model: Model, fact: Fact, things: Things, seat: int, rng: Random) -> Value:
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
