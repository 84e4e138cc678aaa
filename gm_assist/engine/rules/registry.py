"""Where mechanics plug in: what they have added to one scenario's rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.model.dice import Dice
from gm_assist.engine.model.records import Move
from gm_assist.engine.model.transaction import Effect, Transaction
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.notes import Note
from gm_assist.engine.rules.scoring import ScoreGroup
from gm_assist.scenario.field_store import (
    Args,
    FieldStore,
    FieldValue,
    Predicate,
    Seat,
    ThingId,
    always,
    never,
)
from gm_assist.scenario.problems import Mistake


class Correctable(NamedTuple):
    """Each stored field of a file is one, and a mechanic can add its own."""

    owner: str
    """`game`, `player` or a kind of piece."""
    name: str
    label: str
    kind: ValueKind
    apply: Callable[[Transaction, ThingId, FieldValue], None]
    """Makes the change, and tells the table as much of it as the table may know."""
    is_list: bool = False
    """Its value is several of its kind."""
    secret: Predicate = never
    """While this holds, only a referee can correct it."""
    exists: Predicate = always
    current: Callable[[FieldStore, ThingId], str] | None = None
    """Words what it is now."""


MoveKey: TypeAlias = tuple[int, int]
"""Which move: the number of its step in the history, and its number within that."""
MoveHistory: TypeAlias = Mapping[MoveKey, Move]
RedrawnArgs: TypeAlias = dict[MoveKey, Args]
Redrawer: TypeAlias = Callable[[FieldStore, MoveHistory, Viewer, Dice], RedrawnArgs | None]
"""For a redraw: other arguments for the moves that a viewer did not wholly see. None asks for other dice."""
NoteSource: TypeAlias = Callable[[FieldStore, Viewer], Iterable[tuple[Sequence[Note], Seat]]]
"""Gives notes that apply just now, each lot with the player whom it is about."""

Provided = TypeVar("Provided")


class ExtraScoring(NamedTuple):
    """Score lines that a mechanic adds to a phase, and the facts that the phase must then ask for."""

    groups: list[ScoreGroup]
    asks: list[str]
    cost: int


@dataclass(slots=True)
class Registry:
    """A mechanic adds to these while a scenario is compiled. The engine uses them, and knows no mechanic."""

    actions: dict[str, Action] = field(default_factory=dict)
    """The file's own and the mechanics', by name. A mechanic may replace one to complete it,
    and adds its own with `add_action`."""
    settled_first: list[str] = field(default_factory=list)
    """The actions that menus list, and that `next` settles, before all others."""
    on_opening: list[Effect] = field(default_factory=list)
    on_joining: list[Effect] = field(default_factory=list)
    """For a player who is added later, as `me`."""
    on_entering: dict[str, list[Effect]] = field(default_factory=dict)
    on_leaving: dict[str, list[Effect]] = field(default_factory=dict)
    """For each phase. They run before the scenario's own steps."""
    standing_rules: list[Effect] = field(default_factory=list)
    watched: set[str] = field(default_factory=set)
    """Both are filled by `add_standing_rule`."""
    extra_scoring: dict[str, ExtraScoring] = field(default_factory=dict)
    """By phase."""
    after_corrections: list[Callable[[Transaction, int], None]] = field(default_factory=list)
    """They are given how long the ledger was before the correction."""
    correctables: list[Correctable] = field(default_factory=list)
    """What `correct` can change besides the file's own fields."""
    correction_checks: list[Callable[[FieldStore, FieldStore], str | None]] = field(default_factory=list)
    """Each is given the game before and after a `correct`, and says why that cannot be so, if it cannot."""

    labellers: dict[str, Callable[[FieldValue], str]] = field(default_factory=dict)
    """How a value of one of a mechanic's own types is worded, by the type's name."""
    reminders: list[NoteSource] = field(default_factory=list)
    panel_title: str = "In play"
    reference: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Sections for the rules page: headings and texts under each title."""
    json_sections: list[Callable[[Any, FieldStore], dict[str, object]]] = field(default_factory=list)
    """Each is given the rulebook, and gives further keys of the JSON view, which must be public."""

    redrawers: list[Redrawer] = field(default_factory=list)
    real_secrets: list[Predicate] = field(default_factory=list)
    """Each holds in a game in which players hold secrets that the app cannot see, and so a bot could not."""

    _provided: dict[type, Any] = field(default_factory=dict)

    def add_action(self, action: Action) -> None:
        if action.name in self.actions:
            raise Mistake(f'it brings its own "{action.name}", so no action can have that name')
        self.actions[action.name] = action

    def add_standing_rule(self, rule: Effect, *reads: str) -> None:
        """It runs before the file's own, after each command that changes a field of one of these names."""
        self.standing_rules.append(rule)
        self.watched.update(reads)

    def provide(self, part: object) -> None:
        """Keeps a mechanic's compiled rules, for its view section and others who know their class."""
        self._provided[type(part)] = part

    def find(self, kind: type[Provided]) -> Provided | None:
        """None if the scenario does not use that mechanic."""
        return self._provided.get(kind)
