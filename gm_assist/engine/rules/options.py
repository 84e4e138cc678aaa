"""The choices made when a game is started: the scenario's rulings, and those that every game has."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gm_assist.engine.arguments.kinds import NumberKind, ValueKind
from gm_assist.errors import Invalid, Refusal
from gm_assist.scenario.field_store import Evaluator, FieldValue
from gm_assist.text import listing, quoted


@dataclass(frozen=True, slots=True)
class Option:
    """One choice that is made when a game is started."""

    name: str
    question: str
    choices: dict[str, str]
    """Each word that it can be set to, with what that means. Empty for a number."""
    default: str
    kind: ValueKind

    def every_value(self) -> Sequence[FieldValue]:
        kind = self.kind
        return range(kind.least, kind.most + 1) if isinstance(kind, NumberKind) else kind.options([])

    def parse(self, text: str) -> FieldValue:
        try:
            value = self.kind.parse(text, [])
        except Refusal:
            accepted = listing(self.choices, "or") or "a whole number"
            raise Invalid(f"The option {self.name} takes {accepted}, not {quoted(text)}.") from None
        if fault := self.kind.fault(value, []):
            raise Invalid(f"The option {self.name}: {fault}")
        return value


class OptionRule(NamedTuple):
    """What the options and the number of players must meet together."""

    holds: Evaluator
    message: Evaluator


COMMON_OPTIONS = ("referee", "cards")
"""Those that every game has."""
