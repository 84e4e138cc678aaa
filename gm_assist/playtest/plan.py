"""What the user asks an experiment to play, and the command line that asks for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gm_assist.catalog.catalog import ScenarioCatalog
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.playtest.simulator import SimulationSetup, make_setup
from gm_assist.playtest.training import LearningMode
from gm_assist.text import command_line, fold, quoted

DEFAULT_GAMES_IN_ALL = 12_000
"""How many games are shared among the arms of an experiment whose plan gives no number."""
_MOST_VALUES = 12
_MOST_DIGITS = 15
_HOW_TO_SWEEP = "write OPTION=V1,V2,… or OPTION=LOW..HIGH."
_RANGE = re.compile(r"(-?[0-9]+)%? *\.\. *(-?[0-9]+)%?(?: *: *(-?[0-9]+)%?)?")


@dataclass(frozen=True, slots=True)
class ExperimentUserChoices:
    """The user's choices for a playtesting experiment, as given in flags or a form and not yet checked."""

    scenario: str
    """The scenario's id or path, as it was typed."""
    preset: Literal["simulate", "compare", "study", "sweep"] = "study"
    players: int | None = None
    games: int | None = None
    """The most games to play in each arm of the experiment."""
    seed: int = 1
    bots: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    model: str | None = None
    forces: tuple[str, ...] = ()
    terrain: str | None = None
    """The kept layout or the layout file that every game is played on."""
    fixes: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """The extra folders that scenarios are loaded from."""
    learn: LearningMode | None = None
    """How much the tactician trains before the games. With None, the experiment's kind and size decide."""
    sweep: str = ""
    """For a sweep, the option to vary and its values, as OPTION=VALUES."""
    relearn: bool = False
    """For a sweep, whether the tactician is trained anew for each value."""
    variant_book: Rulebook | None = None
    """For a comparison, the second scenario, if there is one."""
    variant_settings: tuple[str, ...] = ()
    """For a comparison, the settings that only the variant has."""

    @property
    def swept_option(self) -> str:
        """The name of the option that a sweep varies. It is empty for any other preset."""
        return name_in(self.sweep)

    @property
    def has_findings(self) -> bool:
        """Whether this is a study or a sweep, whose report has findings in words and not plain counts."""
        return self.preset in ("study", "sweep")

    def compared_with(self, words: Sequence[str], library: ScenarioCatalog) -> "ExperimentUserChoices":
        """Return this plan as a comparison with a variant: a second scenario's name, settings, or both."""
        names = [word for word in words if "=" not in word or word.lower().endswith(".json")]
        if len(names) > 1 or not words:
            raise InvalidInput("Give one variant to compare with: a second scenario, OPTION=VALUE, or both.")
        book = library.find(names[0]) if names else None
        settings = tuple(word for word in words if word not in names)
        return replace(self, preset="compare", variant_book=book, variant_settings=settings)

    def setup(self, book: Rulebook, *more_settings: str, level: str = "usual") -> SimulationSetup:
        """Check the plan against a scenario, and return the setup of its games at one level of odds."""
        settings = [*self.settings, *more_settings]
        return make_setup(
            book,
            self.players,
            self.seed,
            self.bots,
            settings,
            level,
            self.model,
            self.forces,
            terrain=self.terrain,
            fixes=self.fixes,
            by=self.by,
        )

    def command(self) -> str:
        """Return the command line that plays this plan, which must be a study or a sweep."""
        words = [self.preset, self.scenario, *filter(None, [self.sweep])]
        for flag, values in (
            ("players", [self.players]),
            ("games", [self.games]),
            ("seed", [None if self.seed == 1 else self.seed]),
            ("bot", self.bots),
            ("set", self.settings),
            ("model", [self.model]),
            ("force", self.forces),
            ("terrain", [self.terrain]),
            ("fix", self.fixes),
            ("by", self.by),
            ("learn", [None if self.learn == "full" else self.learn]),  # a study's default is full
            ("scenarios", self.folders),
        ):
            words += [word for value in values if value is not None for word in (f"--{flag}", str(value))]
        return command_line(*words, "--relearn") if self.relearn else command_line(*words)


def name_in(assignment: str) -> str:
    """Return the NAME of a setting or a fix that is written NAME=VALUE, in lower case."""
    return fold(assignment.partition("=")[0].strip())


def sweep_values(sweep: str) -> list[str]:
    """List the values of a sweep, given as OPTION=V1,V2,… where any value may be LOW..HIGH[:STEP]."""
    option, equals, text = (part.strip() for part in sweep.partition("="))
    if not option or (not equals and re.search(r",|\.\.", option)):
        raise InvalidInput(f"{quoted(sweep)} names no option; {_HOW_TO_SWEEP}")
    if not (words := [fold(word.strip()) for word in text.split(",") if word.strip()]):
        raise InvalidInput(f"{quoted(option)} is given no values; {_HOW_TO_SWEEP}")
    if match := re.fullmatch("([0-9]{1,9}) *(?:[-–…]|to) *([0-9]{1,9})", text):
        raise InvalidInput(f"{quoted(text)} is no range; write two dots, as {match[1]}..{match[2]}.")
    values = [*dict.fromkeys(value for word in words for value in _values_in(word))]
    if len(values) > _MOST_VALUES:
        raise InvalidInput(
            f"That is {len(values)} values, and a sweep takes at most {_MOST_VALUES}. Leave some out."
        )
    if len(values) < 2:
        raise InvalidInput(
            f"{quoted(sweep)} gives only one value, so there is nothing to compare; {_HOW_TO_SWEEP}"
        )
    return values


def _values_in(word: str) -> list[str]:
    """List the values that one of a sweep's items between commas stands for."""
    if ".." in word:
        return [*map(str, _range_of(word))]
    if re.search(r"[;\s]", word.replace(" %", "%")):
        raise InvalidInput(f"{quoted(word)} is more than one value; put commas between them.")
    return [str(int(word)) if re.fullmatch("[0-9]{1,9}", word) else word]


def _range_of(word: str) -> range:
    """Read a range that is written LOW..HIGH or LOW..HIGH:STEP, or say what is wrong with it."""
    if not (match := _RANGE.fullmatch(word)):
        raise InvalidInput(f"{quoted(word)} is no range; write whole numbers, as 2..5 or 10..20:2.")
    if any(len(number) > _MOST_DIGITS for number in match.groups("")):
        raise InvalidInput(f"{quoted(word)} has a number that is too large for any option.")
    low, high, step = map(int, match.groups("1"))
    if high < low:
        raise InvalidInput(f"{quoted(word)} runs backwards; put the lower number first, as {high}..{low}.")
    if step < 1:
        raise InvalidInput(f"{quoted(word)} has a step of {step}; the step must be 1 or more.")
    if step > high - low > 0:
        raise InvalidInput(
            f"{quoted(word)} has a step that is longer than the range; use {high - low} or less."
        )
    if (count := (high - low) // step + 1) > _MOST_VALUES:
        raise InvalidInput(
            f"{quoted(word)} is {count:,} values, and a sweep takes at most {_MOST_VALUES}. "
            f"Give a step, as {low}..{high}:{(high - low) // _MOST_VALUES + 1}, or a shorter range."
        )
    return range(low, high + 1, step)
