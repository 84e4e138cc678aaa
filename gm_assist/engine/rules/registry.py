"""How a mechanic plugs in: the fields that it needs, and the parts that it adds to a rulebook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from gm_assist.engine.compile.steps import Effect
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.events import Move
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import Wording
from gm_assist.engine.rules.action import Action
from gm_assist.mechanics.battlefield.geometry import BattlefieldMap
from gm_assist.mechanics.table_model.model import TableModel
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import Args, Evaluator, FieldStore
from gm_assist.scenario.schema.moves import ActionSpec
from gm_assist.scenario.schema.whole import Scenario

MoveHistory: TypeAlias = Mapping[tuple[int, int], Move]
"""Every move so far, in order, by the number of its command and its number within that."""
RedrawnArgs: TypeAlias = dict[tuple[int, int], Args]
Redrawer: TypeAlias = Callable[[FieldStore, MoveHistory, int, Dice], RedrawnArgs | None]
"""For a redraw: other arguments for the moves that a viewer did not wholly see. None asks for other dice."""


class HeldCard(NamedTuple):
    card: str
    label: str
    side: str
    name: str
    text: str
    closed: str | None
    """Why it cannot be played now."""
    forceable: bool


class Pile(NamedTuple):
    """A deal, as far as others need to know it."""

    action: str
    secret: bool
    takers: Expression
    size: Callable[[FieldStore], int]
    dealt: Callable[[FieldStore], bool]


class Countdown(NamedTuple):
    label: str
    seconds: Evaluator
    phases: frozenset[str]
    each_turn: bool


@dataclass(slots=True)
class Registry:
    actions: dict[str, Action] = field(default_factory=dict)
    openers: list[Effect] = field(default_factory=list)
    rules: list[Effect] = field(default_factory=list)
    """They run before the scenario's own, after any command that puts a player out."""
    entering: dict[str, list[Effect]] = field(default_factory=dict)
    leaving: dict[str, list[Effect]] = field(default_factory=dict)
    """For each phase. They run before the scenario's own steps."""
    after_corrections: list[Callable[[Transaction, int], None]] = field(default_factory=list)
    """They are given how long the ledger was before the correction."""
    piles: list[Pile] = field(default_factory=list)
    planners: list[Redrawer] = field(default_factory=list)
    reference: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Sections for the rules page: headings and texts under each title."""
    hand: Callable[[FieldStore, int, Wording], list[HeldCard]] | None = None
    countdown: Countdown | None = None
    battlefield: Callable[[FieldStore, int, Wording], BattlefieldMap] | None = None
    model: TableModel | None = None
    map_phases: frozenset[str] = frozenset()
    """Where the map stands on the game screen."""


def _no_fields(scenario: Scenario) -> Iterable[tuple[str, Field]]:
    return ()


def _as_it_is(spec: ActionSpec) -> ActionSpec:
    return spec


class Mechanic(NamedTuple):
    add: Callable[[Vocabulary, Registry], None]
    """Reads its own keys of the scenario, and adds actions or completes the declared ones."""
    fields: Callable[[Scenario], Iterable[tuple[str, Field]]] = _no_fields
    prepare: Callable[[ActionSpec], ActionSpec] = _as_it_is
    """Fills in the keys of an action that its own key implies."""
