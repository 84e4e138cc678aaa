"""The compiled form of a scenario's table model: its forces, its kinds of order and its measures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gm_assist.engine.model.wording import PhraseFormatter
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, MapFeature
from gm_assist.mechanics.battlefield.ground import BattlefieldGround, ground_of
from gm_assist.mechanics.miniatures.schema import FactMeasurementSpec, MiniatureOrderSpec, MiniatureRulesSpec
from gm_assist.mechanics.miniatures.store import OWN_FORCE, MiniatureProfile
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import Evaluator, FieldStore, GameObjectFields, Seat, always, never


@dataclass(frozen=True, eq=False, kw_only=True)
class CompiledMiniatureOrder(BotMove):
    """One kind of order that a miniature can be given, compiled: a move together with its destination."""

    spec: MiniatureOrderSpec
    label: str
    area: Evaluator | None = None
    """The expression for the key of the area to go to, if the destination is an area."""
    areas: tuple[str, ...] = ()
    """The keys of all the areas that the order can go to."""
    area_reads: frozenset[str] = frozenset()
    """The names of the arguments that the destination area depends on."""
    cost: Evaluator = never
    """The expression for the order's cost in action points, apart from walking."""
    pursues: Evaluator = always
    """The expression for whether a random bot sets out for a target that is beyond this activation."""
    done: Evaluator | None = None
    """The expression that words what a success of the order means."""
    piece_argument: str | None = None
    """The name of the action's argument that stands for the acting miniature, if there is one."""

    @cached_property
    def needs_an_enemy(self) -> bool:
        return self.spec.attack or self.spec.enemy

    @cached_property
    def only_walks(self) -> bool:
        spec = self.spec
        return not (spec.action or spec.attack or spec.drops or spec.removes or spec.carries)

    def range_of(self, miniature: GameObjectFields) -> float:
        """Return how near, in inches, a miniature must be to the destination to carry out this order."""
        if (within := self.spec.within) is not None:
            return within
        return float(miniature["reach"]) if self.needs_an_enemy else 1 if self.spec.marker else 0


PLAIN_WALK = CompiledMiniatureOrder(spec=MiniatureOrderSpec.model_construct(), label="Walk")
"""The order that every table has, whatever its file says: walk to a chosen point."""


class CompiledFactMeasurement(NamedTuple):
    """A compiled `FactMeasurementSpec`: one way to answer a fact by counting miniatures or markers on the
    table.
    """

    spec: FactMeasurementSpec
    applies: Evaluator
    whose: Evaluator
    near_whose: Evaluator
    area: Evaluator | None
    away_from: tuple[tuple[Evaluator, float], ...]
    then: Evaluator | None
    otherwise: Evaluator | None


@dataclass(eq=False)
class MiniatureRules:
    """A scenario's compiled table model: the stand-in forces, the kinds of order and the measures."""

    spec: MiniatureRulesSpec
    areas: Mapping[str, BattlefieldArea]
    forces: Sequence[tuple[Evaluator, tuple[MiniatureProfile, ...]]]
    orders: Sequence[CompiledMiniatureOrder]
    measures: Sequence[tuple[CompiledField, Sequence[CompiledFactMeasurement]]]
    actions: Evaluator
    """The expression for the action points of a miniature of `me` whose profile gives no number."""
    features: Callable[[FieldStore, PhraseFormatter], Sequence[MapFeature]]
    """Lists the deployment zones of a game, and the markers of its map that the model uses."""
    signs: frozenset[str]
    """The letters of the markers that orders, measures or drifts refer to."""
    phases: frozenset[str]
    """The ids of the phases in which miniatures activate."""
    one_go_each: frozenset[str]
    """The ids of the activation phases in which each player has just one go."""
    governed: frozenset[str]
    """The actions that a person cannot type in a game on screen, because they come from orders and rolls."""
    plural: str | None
    """The player field that lists a side's pieces, in a scenario whose miniatures are its own pieces."""
    names: Mapping[str, str]
    """The name in this scenario of each of the table's commands, such as `walk`, by its usual name."""

    @cached_property
    def _actions(self) -> Evaluator:
        return as_function(self.actions)

    def ground(self, things: FieldStore) -> BattlefieldGround:
        """Return the object that measures distances and paths on one game's battlefield."""
        return ground_of(self.areas, things)

    def force_of(self, things: FieldStore, seat: Seat) -> tuple[MiniatureProfile, ...]:
        """Return a player's own force if they gave one, or else the stand-in force that applies to them."""
        if own := OWN_FORCE.of(things[seat]):
            return tuple(MiniatureProfile._make(profile) for profile in own)
        return next(
            (force for holds, force in self.forces if holds(things, {"me": seat})), self.forces[-1][1]
        )

    def actions_of(self, things: FieldStore, miniature: GameObjectFields) -> int:
        """Return how many action points a miniature has in a whole activation."""
        return int(miniature["actions"] or self._actions(things, {"me": miniature["owner"]}))

    def pace_of(self, things: FieldStore, miniature: GameObjectFields) -> int:
        """Return how many inches a miniature walks for one action, allowing for any marker that
        it carries.
        """
        pace: int = miniature["move"]
        for marker in miniature["carries"]:
            pace = min(pace, self.orders[things[marker]["taken_by"] - 1].spec.carries or pace)
        return pace
