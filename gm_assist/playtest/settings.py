"""The settings of a playtest, which `--set`, `compare` and `sweep` take: options, odds and named numbers."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gm_assist.autoplay.models import model_of
from gm_assist.catalog.number_changes import parse_number
from gm_assist.catalog.number_names import numbers_in
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.text import command_line, fold, quoted, suggestion


class PlaytestSettings(NamedTuple):
    """The user's settings, sorted by what they change."""

    options: dict[str, str]
    odds: dict[str, float]
    """The chance of success, in percent, for each of the playtest model's odds that the user set."""
    numbers: dict[str, float]
    """New values for numbers of the rules and the map, by the names that `show --numbers` lists."""

    def in_words(self) -> list[str]:
        """Return each setting as NAME=VALUE."""
        odds = {f"odds.{name}": f"{percent:g}%" for name, percent in self.odds.items()}
        return [
            f"{name}={value}" for each in (self.options, self.numbers, odds) for name, value in each.items()
        ]


class SettableNumber(NamedTuple):
    """A number of a scenario that a setting can change."""

    name: str
    value: str
    about: str
    """A description of the number, or the expression that contains it. It is empty if there is neither."""


def settable_numbers(book: Rulebook) -> Iterator[SettableNumber]:
    """Yield every number of a scenario: its options, then those of its rules and map, and then its odds."""
    for name, option in book.scenario.options.items():
        if not option.choices:
            yield SettableNumber(name, str(option.number), option.question)
    for name, number in numbers_in(book.document).items():
        yield SettableNumber(name, f"{number.value:g}", number.about(book.document))
    for name, odds in model_of(book).spec.odds.items():
        yield SettableNumber(f"odds.{name}", f"{odds.percent:g}%", odds.text)


def parse_settings(book: Rulebook, settings: Sequence[str]) -> PlaytestSettings:
    """Read settings that are written NAME=VALUE. If a name is given twice, the later value counts."""
    known_odds, parsed = model_of(book).spec.odds, PlaytestSettings({}, {}, {})
    for setting in settings:
        typed, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InvalidInput(f"{quoted(setting)} is not a setting; write OPTION=VALUE.")
        if (name := fold(typed)) in book.options:
            parsed.options[name] = value
        elif (odds_name := name.removeprefix("odds.")) in known_odds:
            parsed.odds[odds_name] = _parse_percent(typed, value)
        elif name in numbers_in(book.document):
            parsed.numbers[name] = parse_number(name, value)
        else:
            raise _unknown_name(book, typed)
    return parsed


def _unknown_name(book: Rulebook, typed: str) -> InvalidInput:
    known = [*dict.fromkeys([*book.scenario.options, *(number.name for number in settable_numbers(book))])]
    containing = [name for name in known if len(typed) > 2 and fold(typed) in name]
    near = containing or get_close_matches(fold(typed[:60]), known, n=3, cutoff=0.4)
    hint = f'; did you mean "{near[0]}"?' if len(near) == 1 else suggestion(typed, near)
    command = command_line("show", book.scenario.id, "--numbers")
    return InvalidInput(f'{quoted(typed)} is no option, odds or number{hint} "{command}" lists the numbers.')


def _parse_percent(name: str, text: str) -> float:
    match = re.fullmatch(r"([0-9]{0,3}\.?[0-9]{1,9}) *(%?)", text)
    if not match or float(match[1]) > 100:
        raise InvalidInput(f"{name} takes a percentage from 0 to 100, not {quoted(text)}.")
    if 0 < float(match[1]) < 1 and not match[2]:
        raise InvalidInput(
            f"{name}={text} could be {float(text) * 100:g}% or {text}%; write it with a % sign."
        )
    return float(match[1])
