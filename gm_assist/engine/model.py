"""A scenario's model of the table, compiled: what a bot may attempt, and how likely it is to come off."""

from dataclasses import dataclass
from typing import NamedTuple

from gm_assist.scenario.loops import Loop
from gm_assist.scenario.schema.playtest import PlaytestSpec
from gm_assist.scenario.types import Run


class Change(NamedTuple):
    player: Run
    fact: Run
    value: Run


@dataclass(frozen=True, slots=True, eq=False)
class BotMove:
    action: str | None
    phases: frozenset[str]
    given: dict[str, Run]
    worded: frozenset[str] = frozenset()
    """The given arguments that are text, and so come as phrases."""
    changes: tuple[Change, ...] = ()
    loop: Loop | None = None
    tests: tuple[tuple[frozenset[str], Run], ...] = ()
    """The parts of its condition, each with the names that it cannot be judged without."""
    odds: str | None = None
    otherwise: dict[str, Run] | None = None
    say: Run | None = None
    must: bool = False
    reply: bool = False
    prefers: Run | None = None


class Model(NamedTuple):
    spec: PlaytestSpec
    moves: tuple[BotMove, ...]
    facts: dict[str, Run | None]
    """None is at random."""
    activations: Run
    actions: Run
