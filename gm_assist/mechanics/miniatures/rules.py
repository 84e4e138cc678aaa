"""A scenario's table model, compiled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gm_assist.engine.model.wording import Wording
from gm_assist.mechanics.battlefield.geometry import Area, Feature
from gm_assist.mechanics.miniatures.schema import MeasureSpec, TableOrderSpec, TabletopSpec
from gm_assist.mechanics.miniatures.store import OWN_FORCE, Profile
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.loops import Loop
from gm_assist.scenario.field_store import Evaluator, FieldStore, Seat, Thing, always, never


@dataclass(frozen=True, slots=True, eq=False)
class OrderRule:
    """One kind of order."""

    number: int
    """Its place in the file's list, from 1, by which commands name it."""
    spec: TableOrderSpec
    label: str
    given: dict[str, Evaluator]
    worded: frozenset[str]
    """The given arguments that are text, and so come as phrases."""
    loop: Loop | None
    tests: tuple[tuple[frozenset[str], Evaluator], ...]
    """The parts of its condition, each with the names that it cannot be judged without."""
    otherwise: dict[str, Evaluator]
    area: Evaluator | None
    areas: tuple[str, ...]
    """All that `area` can give."""
    area_reads: frozenset[str]
    cost: Evaluator
    pursues: Evaluator
    say: Evaluator | None
    done: Evaluator | None
    piece_argument: str | None
    """The action's argument that names the acting miniature."""

    @property
    def needs_an_enemy(self) -> bool:
        return self.spec.attack or self.spec.enemy

    @property
    def only_walks(self) -> bool:
        spec = self.spec
        return not (spec.action or spec.attack or spec.drops or spec.removes or spec.carries)

    def range_of(self, miniature: Thing) -> float:
        if (within := self.spec.within) is not None:
            return within
        return float(miniature["reach"]) if self.needs_an_enemy else 1 if self.spec.marker else 0


PLAIN_WALK = OrderRule(
    0,
    TableOrderSpec.model_construct(),
    "Walk",
    {},
    frozenset(),
    None,
    (),
    {},
    None,
    (),
    frozenset(),
    never,
    always,
    None,
    None,
    None,
)
"""The order that every table has: to a point that a person picks."""


class Measure(NamedTuple):
    """One way to count what is on the table."""

    spec: MeasureSpec
    applies: Evaluator
    whose: Evaluator
    near_whose: Evaluator
    area: Evaluator | None
    away_from: tuple[tuple[Evaluator, float], ...]
    then: Evaluator | None
    otherwise: Evaluator | None


@dataclass(eq=False)
class Tabletop:
    """The forces, the orders and the measures."""

    spec: TabletopSpec
    areas: Mapping[str, Area]
    forces: Sequence[tuple[Evaluator, tuple[Profile, ...]]]
    orders: Sequence[OrderRule]
    measures: Sequence[tuple[Field, Sequence[Measure]]]
    actions: Evaluator
    """For a miniature of `me` that has no number of its own."""
    features: Callable[[FieldStore, Wording], Sequence[Feature]]
    """The zones, and the markers that the model uses."""
    signs: frozenset[str]
    """The letters of those markers."""
    phases: frozenset[str]
    """Those with activations."""
    one_go_each: frozenset[str]
    """Those of them in which each player has one go."""
    governed: frozenset[str]
    """The actions that come only from orders and rolls, in a game on screen."""
    plural: str | None
    """Where a player keeps the pieces that their miniatures are, in a scenario that has such."""
    names: Mapping[str, str]
    """The name that each of its commands has in this scenario."""

    @cached_property
    def _actions(self) -> Evaluator:
        return as_function(self.actions)

    def force_of(self, things: FieldStore, seat: Seat) -> tuple[Profile, ...]:
        if own := OWN_FORCE.of(things[seat]):
            return tuple(Profile._make(profile) for profile in own)
        return next(
            (force for holds, force in self.forces if holds(things, {"me": seat})), self.forces[-1][1]
        )

    def actions_of(self, things: FieldStore, miniature: Thing) -> int:
        return int(miniature["actions"] or self._actions(things, {"me": miniature["owner"]}))

    def pace_of(self, things: FieldStore, miniature: Thing) -> int:
        """How far it walks for one action."""
        pace: int = miniature["move"]
        for marker in miniature["carries"]:
            pace = min(pace, self.orders[things[marker]["taken_by"] - 1].spec.carries or pace)
        return pace
