"""What a study or a sweep is to play."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from gm_assist.bots.models import open_first
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.views.view import View
from gm_assist.errors import Invalid
from gm_assist.mechanics.order import ORDER
from gm_assist.playtest.runs import LEVELS, Setup, make_setup
from gm_assist.playtest.traits import INITIATIVE
from gm_assist.text import command_line, fold, quoted

GAMES_IN_ALL = 12_000
"""A study plays up to a third of them a second time."""
_MOST_VALUES = 12
_HOW_TO_SWEEP = "write OPTION=V1,V2,… or OPTION=LOW..HIGH."
_RANGE = re.compile(r"(-?[0-9]+)%? *\.\. *(-?[0-9]+)%?(?: *: *(-?[0-9]+)%?)?")
_MOST_DIGITS = 15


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
        """Return the command line that plays this plan."""
        words = ["sweep" if self.sweep else "study", self.scenario, *filter(None, [self.sweep])]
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
        return command_line(*words, "--relearn") if self.relearn else command_line(*words)

    def arms(self, book: Rulebook) -> list[Arm]:
        if self.sweep is None:
            return self._by_players(book)
        settings = {value: f"{self.option}={value}" for value in values_of(self.sweep)}
        if self.option == "players" and self.option not in book.options:
            raise Invalid('The number of players is no option. "gm-assist study" plays every number of them.')
        model = self.setup(book, self.players, "usual", *settings.values()).model
        plan = replace(self, model=model)
        arms = [Arm(value, plan._at_each_level(book, self.players, one)) for value, one in settings.items()]
        _check_that_values_differ(book, arms)
        return arms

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


def _check_that_values_differ(book: Rulebook, arms: list[Arm]) -> None:
    """Refuse a sweep in which two values are spellings of one, as `yes` and `y` are."""
    meanings = []
    for setup in (arm.setups[LEVELS.index("usual")] for arm in arms):
        game = open_first(book, setup.players, setup.options, "odds")
        meanings.append((View(game, TABLE).options(), setup.odds))
    for arm, meaning in zip(arms, meanings, strict=True):
        if (first := arms[meanings.index(meaning)]) is not arm:
            raise Invalid(f"{quoted(first.label)} and {quoted(arm.label)} are the same value; leave one out.")


def values_of(sweep: str) -> list[str]:
    """List the values of OPTION=V1,V2,… in which any value may be LOW..HIGH, or LOW..HIGH:STEP."""
    option, equals, text = (part.strip() for part in sweep.partition("="))
    if not option or (not equals and re.search(r",|\.\.", option)):
        raise Invalid(f"{quoted(sweep)} names no option; {_HOW_TO_SWEEP}")
    if not (words := [fold(word.strip()) for word in text.split(",") if word.strip()]):
        raise Invalid(f"{quoted(option)} is given no values; {_HOW_TO_SWEEP}")
    if found := re.fullmatch("([0-9]{1,9}) *(?:[-–…]|to) *([0-9]{1,9})", text):
        raise Invalid(f"{quoted(text)} is no range; write two dots, as {found[1]}..{found[2]}.")
    values = [*dict.fromkeys(value for word in words for value in _values_in(word))]
    if len(values) > _MOST_VALUES:
        raise Invalid(
            f"That is {len(values)} values, and a sweep takes at most {_MOST_VALUES}. Leave some out."
        )
    if len(values) < 2:
        raise Invalid(
            f"{quoted(sweep)} gives only one value, so there is nothing to compare; {_HOW_TO_SWEEP}"
        )
    return values


def _values_in(word: str) -> list[str]:
    """List the values that one item between commas stands for."""
    if ".." in word:
        return [*map(str, _range_of(word))]
    if re.search(r"[;\s]", word.replace(" %", "%")):
        raise Invalid(f"{quoted(word)} is more than one value; put commas between them.")
    return [str(int(word)) if re.fullmatch("[0-9]{1,9}", word) else word]


def _range_of(word: str) -> range:
    """Read LOW..HIGH or LOW..HIGH:STEP, or say what is wrong with it."""
    if not (found := _RANGE.fullmatch(word)):
        raise Invalid(f"{quoted(word)} is no range; write whole numbers, as 2..5 or 10..20:2.")
    if any(len(number) > _MOST_DIGITS for number in found.groups("")):
        raise Invalid(f"{quoted(word)} has a number that is too large for any option.")
    low, high, step = map(int, found.groups("1"))
    if high < low:
        raise Invalid(f"{quoted(word)} runs backwards; put the lower number first, as {high}..{low}.")
    if step < 1:
        raise Invalid(f"{quoted(word)} has a step of {step}; the step must be 1 or more.")
    if step > high - low > 0:
        raise Invalid(f"{quoted(word)} has a step that is longer than the range; use {high - low} or less.")
    if (count := (high - low) // step + 1) > _MOST_VALUES:
        raise Invalid(
            f"{quoted(word)} is {count:,} values, and a sweep takes at most {_MOST_VALUES}. "
            f"Give a step, as {low}..{high}:{(high - low) // _MOST_VALUES + 1}, or a shorter range."
        )
    return range(low, high + 1, step)
