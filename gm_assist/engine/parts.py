"""How a mechanic plugs in: the fields that it needs, and the parts that it adds to a rulebook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from gm_assist.engine.actions import Action
from gm_assist.engine.chance import Dice
from gm_assist.engine.events import Move
from gm_assist.engine.model import Model
from gm_assist.engine.phrases import Wording
from gm_assist.engine.plan import Plan
from gm_assist.engine.steps import Effect
from gm_assist.engine.transaction import Transaction
from gm_assist.scenario.expressions import Expression
from gm_assist.scenario.fields import Field
from gm_assist.scenario.schema.moves import ActionSpec
from gm_assist.scenario.schema.whole import Scenario
from gm_assist.scenario.types import Args, Run, Things
from gm_assist.scenario.vocabulary import Vocabulary

History: TypeAlias = Mapping[tuple[int, int], Move]
"""Every move so far, in order, by the number of its command and its number within that."""
Replan: TypeAlias = dict[tuple[int, int], Args]
Planner: TypeAlias = Callable[[Things, History, int, Dice], Replan | None]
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
    size: Callable[[Things], int]
    dealt: Callable[[Things], bool]


class Countdown(NamedTuple):
    label: str
    seconds: Run
    phases: frozenset[str]
    each_turn: bool


@dataclass(slots=True)
class Parts:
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
    planners: list[Planner] = field(default_factory=list)
    reference: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Sections for the rules page: headings and texts under each title."""
    hand: Callable[[Things, int, Wording], list[HeldCard]] | None = None
    countdown: Countdown | None = None
    battlefield: Callable[[Things, int, Wording], Plan] | None = None
    model: Model | None = None
    map_phases: frozenset[str] = frozenset()
    """Where the map stands on the game screen."""


def _no_fields(scenario: Scenario) -> Iterable[tuple[str, Field]]:
    return ()


def _as_it_is(spec: ActionSpec) -> ActionSpec:
    return spec


class Mechanic(NamedTuple):
    add: Callable[[Vocabulary, Parts], None]
    """Reads its own keys of the scenario, and adds actions or completes the declared ones."""
    fields: Callable[[Scenario], Iterable[tuple[str, Field]]] = _no_fields
    prepare: Callable[[ActionSpec], ActionSpec] = _as_it_is
    """Fills in the keys of an action that its own key implies."""
