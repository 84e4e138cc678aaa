"""Facts: what is true on the real table, which only the players can tell the app."""

from typing import NamedTuple

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.rules.answer_rules import AnswerRule
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, Evaluator, FieldStore, Seat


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
