"""One thing about the game, a player or a piece that `correct` can put right."""

from collections.abc import Callable
from typing import NamedTuple

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.model.transaction import Transaction
from gm_assist.scenario.field_store import FieldStore, FieldValue, Predicate, ThingId, always, never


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
