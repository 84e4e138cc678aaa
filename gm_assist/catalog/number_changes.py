"""Makes a version of a scenario in which some of its named numbers have other values."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache, reduce
from math import dist
from operator import getitem
from typing import Any

from gm_assist.catalog.loading import compile_scenario
from gm_assist.catalog.number_names import DistanceFromCentre, NumberInAFile, centre_of, numbers_in
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput, ScenarioError
from gm_assist.text import quoted


def parse_number(name: str, text: str) -> float:
    """Read the value that a user gave for a named number. An inch mark after it is allowed."""
    if not (match := re.fullmatch(r"([-−]?[0-9]{0,6}\.?[0-9]{1,3}) *(?:\"|”|in)?", text)):
        raise InvalidInput(f"{name} takes a number, such as 3 or 4.5, and not {quoted(text)}.")
    return _plain(float(match[1].replace("−", "-")))


def _plain(number: float) -> float:
    """Return a whole number as an `int`, which is what most of a scenario's keys take."""
    return int(number) if number == int(number) else number


def with_numbers_changed(book: Rulebook, values: Mapping[str, float]) -> Rulebook:
    """Return a scenario's rulebook with new values for some of its numbers, named as `numbers_in` names them.

    The result is validated like any scenario file, so a value that the rules do not allow raises
    `InvalidInput`.
    """
    return _changed_book(book, tuple(values.items())) if values else book


@lru_cache(maxsize=32)
def _changed_book(book: Rulebook, values: tuple[tuple[str, float], ...]) -> Rulebook:
    try:
        return compile_scenario(document_with_numbers(book.document, dict(values)), book.scenario.id)
    except ScenarioError as error:
        settings = " ".join(f"{name}={value}" for name, value in values)
        raise InvalidInput(f"The scenario cannot be played with {settings}: {error.problems[0]}.") from None


def document_with_numbers(original: object, values: Mapping[str, float]) -> Any:
    """Return a copy of an assembled scenario in which some named numbers have new values."""
    document: Any = json.loads(json.dumps(original))
    numbers = numbers_in(document)
    changes = [(numbers[name], _plain(value)) for name, value in values.items()]
    written = [(number, value) for number, value in changes if isinstance(number, NumberInAFile)]
    for number, value in sorted(written, key=lambda change: change[0].span, reverse=True):
        _write(document, number, value)  # from the right, so that the spans in one expression stay true
    for distance, value in changes:
        if isinstance(distance, DistanceFromCentre):
            _move_points(document, distance, value)
    return document


def _write(document: Any, number: NumberInAFile, value: float) -> None:
    parent, key = reduce(getitem, number.path[:-1], document), number.path[-1]
    if not number.expression:
        parent[key] = value
        return
    text, (start, end) = parent[key] if isinstance(parent[key], str) else number.expression, number.span
    parent[key] = f"{text.strip()[:start]}{value}{text.strip()[end:]}"


def _move_points(document: Any, distance: DistanceFromCentre, inches: float) -> None:
    """Move some points directly towards or away from the map's centre, until each is `inches` from it."""
    if inches <= 0:
        raise InvalidInput(f"A distance from the centre must be more than 0, and not {inches}.")
    centre = centre_of(document)
    for area in (document["battlefield"]["areas"][name] for name in distance.points):
        scale = inches / (dist(area["at"], centre) or 1)
        moved = (middle + scale * (at - middle) for at, middle in zip(area["at"], centre, strict=True))
        area["at"] = [_plain(round(each, 2)) for each in moved]
