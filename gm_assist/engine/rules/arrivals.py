"""What a scenario rules for a player who comes late or goes home."""

from typing import NamedTuple

from gm_assist.engine.model.transaction import Effect
from gm_assist.scenario.field_store import Predicate


class Arrivals(NamedTuple):
    """In both effects, `me` is that player."""

    admits_latecomers: Predicate
    latecomer: Effect
    leaving: Effect
    cost: int
