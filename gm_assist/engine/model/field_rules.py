"""What a scenario's things are made of: their fields, and the rules that apply whenever one is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gm_assist.engine.model.wording import Wording
from gm_assist.scenario.codegen import FunctionWriter
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import (
    GAME,
    Evaluator,
    FieldStore,
    FieldValue,
    Phrase,
    Predicate,
    Seat,
    ThingId,
)
from gm_assist.scenario.schema.scenario import Scenario


class Cap(NamedTuple):
    """The most VP that a player, or a team, can hold in one category."""

    category: str
    label: str
    most: Evaluator
    """Gives None where there is no cap."""

    def why(self, most: int) -> Phrase:
        return ("{text} is capped at {number} VP", (self.label, most))


@dataclass(frozen=True, slots=True)
class Reset:
    """A field that goes back to its start after each activation, phase or turn."""

    owner: str
    field: Field
    steady: bool
    """Its start is always the same, and is `start`."""
    start: FieldValue
    marks: tuple[str, ...]
    """The keys of its marks, which are cleared with it."""
    keys: frozenset[str]
    """Its name and its marks."""
    stays_reset: bool
    """Resetting it again does nothing until one of those keys has been written to."""


class SecretTriggers(NamedTuple):
    """The fields whose change makes the scenario test a secret, or changes who may see one."""

    always: frozenset[str]
    """Those that count from the start: of standing rules, `seen` conditions and briefings."""
    in_play: frozenset[str]
    """Those of the immediate goals, which are judged only once set-up is over."""
    any_step: bool
    """A standing rule writes a secret, so it cannot be told in public which steps set it off."""


@dataclass(eq=False)
class FieldRules:
    """A scenario's fields, with their caps and resets. An *owner* is `game`, `player` or a kind of piece."""

    scenario: Scenario
    fields: dict[str, dict[str, Field]]
    """By owner and name."""
    stored: list[tuple[str, Field]]
    """The file's own fields that are not worked out, each with its owner, in the order that they start."""
    wording: Wording
    caps: list[Cap]
    resets: dict[str, list[Reset]]
    """By how long they last: `activation`, `phase`, `round` or `turn`."""
    reset_cost: int
    watched: frozenset[str]
    """The names of the fields whose change could make a standing rule fire or an immediate goal be met."""
    secret_triggers: SecretTriggers
    fallible: list[tuple[str, Evaluator]]
    """What screens must always be able to work out, each with the owner that it is worked out for."""
    shifting: list[tuple[str, Field]]
    """The fields that can tell a viewer something with no event of their own."""
    member_in_play: dict[tuple[str, str], Predicate]
    """Whether menus list a member, by its set and its key."""
    has_secrets: bool

    def holders(self, things: FieldStore, owner: str) -> Sequence[ThingId]:
        """The things that have the fields of this owner."""
        if owner == "player":
            return things[GAME]["players"]
        if piece := self.scenario.pieces.get(owner):
            return tuple(things[GAME][piece.plural])
        return (GAME,) if owner == "game" else ()

    def holders_code(self, owner: str) -> str:
        """Python for the `holders`, in a function that `codegen` writes."""
        if piece := self.scenario.pieces.get(owner):
            return f"T[0][{piece.plural!r}]"
        return "T[0]['players']" if owner == "player" else repr(self.holders([], owner))

    @cached_property
    def reset_keys(self) -> dict[str, frozenset[str]]:
        """The keys of all the `resets` of each span."""
        return {
            span: frozenset(key for reset in resets for key in reset.keys)
            for span, resets in self.resets.items()
        }

    @cached_property
    def work_out_fallible(self) -> Callable[[FieldStore], None]:
        """Raises if any of the `fallible` cannot be worked out."""
        writer = FunctionWriter("T")
        for owner, work_out in self.fallible:
            with writer.block(f"for thing in {self.holders_code(owner)}"), writer.binding({"me": "thing"}):
                writer.value(work_out)
        return writer.function()

    def team_named(self, things: FieldStore, seat: Seat) -> str | None:
        if (name := self.scenario.teams) is None:
            return None
        derived = self.fields["player"][name].derived
        team: str | None = derived.run(things, {"me": seat}) if derived else things[seat][name]
        return team

    def team_of(self, things: FieldStore, seat: Seat) -> tuple[Seat, ...]:
        """Those who win with this seat, itself included."""
        if (team := self.team_named(things, seat)) is None:
            return (seat,)
        return tuple(other for other in things[GAME]["players"] if self.team_named(things, other) == team)
