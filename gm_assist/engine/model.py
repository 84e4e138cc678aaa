"""A scenario's model of the table, compiled: what a bot may attempt, and how likely it is to come off."""

from dataclasses import dataclass, replace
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
    secret_tests: frozenset[Run] = frozenset()
    """Those of the tests that read a secret."""
    is_open: bool = True
    """Nothing else about it depends on a secret, so a public menu can list it without those tests."""

    def without_secrets(self) -> "BotMove":
        return replace(self, tests=tuple(test for test in self.tests if test[1] not in self.secret_tests))


class Model(NamedTuple):
    spec: PlaytestSpec
    moves: tuple[BotMove, ...]
    facts: dict[str, Run | None]
    """None is at random."""
    activations: Run
    actions: Run
    left_out: dict[str, Run]
    """The kinds of game that it cannot decide, each with its condition."""
