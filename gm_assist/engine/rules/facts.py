"""Facts: what is true on the real table, which only the players can tell the app."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.rules.action import Requirement
from gm_assist.errors import Unanswered
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, FieldValue, Phrase, Seat

GivenFacts: TypeAlias = tuple[tuple[str, FieldValue], ...]
"""One player's answers, by the names of the facts."""


class AnswerRule(NamedTuple):
    """One condition, judged for each player as `me`."""

    facts: frozenset[str]
    holds: Evaluator
    message: Evaluator

    def is_broken(self, things: FieldStore, seat: Seat) -> bool:
        """Never while it hangs on a fact that is not answered."""
        try:
            return not self.holds(things, {"me": seat})
        except Unanswered:
            return False


def answer_phrase(seat: Seat, field: Field, answer: FieldValue) -> Phrase:
    """Return the log line that records a player's answer, such as "Ann: markers = 2."."""
    return f"{{player}}: {{text}} = {{{field.type.name}}}.", (seat, field.label, answer)


def with_facts(things: FieldStore, seat: Seat, facts: GivenFacts) -> FieldStore:
    changed = things.copy()
    changed[seat] = things[seat].copy()
    for name, value in facts:
        changed[seat][name] = value
    return changed


def contradiction(
    rules: Sequence[AnswerRule], things: FieldStore, seat: Seat, facts: GivenFacts
) -> Phrase | None:
    """Why these answers cannot be true beside the others. A rule that was broken already stops nothing."""
    touched = [rule for rule in rules if any(name in rule.facts for name, _ in facts)]
    after = with_facts(things, seat, facts) if touched else things
    for rule in touched:
        for player in (seat, *things[GAME]["players"]):
            if rule.is_broken(after, player) and not rule.is_broken(things, player):
                phrase: Phrase = rule.message(after, {"me": player})
                return phrase
    return None


def consistent_answers(
    rules: Sequence[AnswerRule], moments: Callable[[FieldStore, Args], Iterable[FieldStore]]
) -> Requirement:
    """The need of a command with a `player` and their `facts`, which are true at each of these moments."""

    def found(things: FieldStore, args: Args) -> Phrase | None:
        reasons = (
            contradiction(rules, then, args["player"], args["facts"]) for then in moments(things, args)
        )
        return next(filter(None, reasons), None) if rules else None

    def holds(things: FieldStore, args: Args) -> bool:
        return found(things, args) is None

    return Requirement(holds, found, frozenset({"player", "facts"}), holds)


def in_a_workable_order(
    rules: Sequence[AnswerRule], things: FieldStore, answers: Mapping[tuple[Seat, str], FieldValue]
) -> list[tuple[Seat, GivenFacts]]:
    """Several players' answers, ordered so that giving them one player at a time contradicts nothing."""
    waiting = {
        seat: tuple((name, new) for (at, name), new in answers.items() if at == seat) for seat, _ in answers
    }
    ordered = []
    while waiting:
        fitting = (seat for seat, facts in waiting.items() if not contradiction(rules, things, seat, facts))
        seat = next(fitting, next(iter(waiting)))
        ordered.append((seat, waiting.pop(seat)))
        things = with_facts(things, *ordered[-1])
    return ordered


class Fact(NamedTuple):
    """A player's field that the table is asked for, with its question and whom it is asked of."""

    field: Field
    kind: ValueKind
    question: str
    key: str | None
    wanted: Evaluator

    def asked_of(self, things: FieldStore) -> list[Seat]:
        return [seat for seat in things[GAME]["players"] if self.wanted(things, {"me": seat})]


class Facts(NamedTuple):
    """All of a scenario's facts, by name."""

    recordable: dict[str, Fact]
    """Those that `set` records."""
    amendable: dict[str, Fact]
    """Those that `amend` can change afterwards, which include them."""
    rules: list[AnswerRule]
