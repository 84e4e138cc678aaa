"""What a study or a sweep is to play."""

import re
import shlex
from dataclasses import dataclass, replace
from typing import NamedTuple

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.runs import LEVELS, Setup, make_setup
from gm_assist.playtest.traits import INITIATIVE
from gm_assist.text import fold, quoted

GAMES_IN_ALL = 12_000
"""A study plays up to a third of them a second time."""
_MOST_VALUES = 12


class Arm(NamedTuple):
    """One number of players, or one value of an option, with its setup at each level of the odds."""

    label: str
    setups: list[Setup]


@dataclass(frozen=True, slots=True)
class Plan:
    """As the designer gave it. With `sweep`, which is OPTION=VALUES, it is a sweep."""

    scenario: str
    sweep: str | None = None
    players: int | None = None
    games: int | None = None
    """For each arm."""
    seed: int = 1
    bots: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    model: str | None = None
    forces: tuple[str, ...] = ()
    fixes: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    relearn: bool = False
    folders: tuple[str, ...] = ()
    """Where else scenarios are loaded from."""

    @property
    def fixes_the_order(self) -> bool:
        """Going first is then no longer luck, so its worth cannot be measured."""
        return any(fold(fix.partition("=")[0].strip()) in (INITIATIVE, ORDER) for fix in self.fixes)

    @property
    def option(self) -> str:
        return fold((self.sweep or "").partition("=")[0].strip())

    def command(self) -> str:
        words = ["gm-assist", "sweep" if self.sweep else "study", self.scenario, *filter(None, [self.sweep])]
        for flag, values in (
            ("players", [self.players]),
            ("games", [self.games]),
            ("seed", [None if self.seed == 1 else self.seed]),
            ("bot", self.bots),
            ("set", self.settings),
            ("model", [self.model]),
            ("force", self.forces),
            ("fix", self.fixes),
            ("by", self.by),
            ("scenarios", self.folders),
        ):
            words += [word for value in values if value is not None for word in (f"--{flag}", str(value))]
        return shlex.join([*words, "--relearn"] if self.relearn else words)

    def arms(self, book: Rulebook) -> list[Arm]:
        if not self.sweep:
            return self._by_players(book)
        settings = {value: f"{self.option}={value}" for value in values_of(self.sweep)}
        model = self.setup(book, self.players, "usual", *settings.values()).model
        plan = replace(self, model=model)
        return [Arm(value, plan._at_each_level(book, self.players, one)) for value, one in settings.items()]

    def _by_players(self, book: Rulebook) -> list[Arm]:
        """A number of players that the other flags rule out is skipped, unless they all are."""
        seats, arms, refusals = book.scenario.players, [], []
        for players in range(seats.min, seats.max + 1) if self.players is None else [self.players]:
            try:
                arms.append(Arm(str(players), self._at_each_level(book, players)))
            except Invalid as refusal:
                refusals.append(refusal)
        if not arms:
            raise refusals[-1]
        return arms

    def _at_each_level(self, book: Rulebook, players: int | None, *more: str) -> list[Setup]:
        return [self.setup(book, players, level, *more) for level in LEVELS]

    def setup(self, book: Rulebook, players: int | None, level: str, *more: str) -> Setup:
        settings = [*self.settings, *more]
        finer = {"fixes": self.fixes, "by": self.by}
        return make_setup(
            book, players, self.seed, self.bots, settings, level, self.model, self.forces, **finer
        )


def values_of(sweep: str) -> list[str]:
    """From OPTION=V1,V2,… in which any value may be LOW..HIGH, or LOW..HIGH:STEP."""
    _, equals, text = sweep.partition("=")
    values: list[str] = []
    for word in filter(None, (fold(word.strip()) for word in text.split(","))):
        if ".." not in word:
            values.append(str(int(word)) if re.fullmatch("[0-9]{1,9}", word) else word)
        elif found := re.fullmatch(r"(-?[0-9]{1,6})\.\.(-?[0-9]{1,6})(?::([1-9][0-9]{0,5}))?", word):
            values += map(str, range(int(found[1]), int(found[2]) + 1, int(found[3] or 1)))
        else:
            raise Invalid(f"{quoted(word)} is no range; write whole numbers, as 2..5 or 10..20:2.")
    if not equals or len(values := [*dict.fromkeys(values)]) < 2:
        raise Invalid(f"{quoted(sweep)} gives nothing to compare; write OPTION=V1,V2,… or OPTION=LOW..HIGH.")
    if len(values) > _MOST_VALUES:
        raise Invalid(
            f"That is {len(values):,} values, and a sweep takes {_MOST_VALUES}. Give a step, as 10..30:5."
        )
    return values
