"""Finds every number in a scenario's rules and on its map, and gives each a name that a designer can type.

A name is made from where the number stands, such as `vp.joint-alliance` or `action.hire.cost`. It is never
stored in a file, so it may change when the scenario does.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from math import dist
from operator import getitem
from typing import Any, NamedTuple, TypeAlias, get_args

from gm_assist.mechanics.installed import ScenarioFile
from gm_assist.scenario.building.merging import names_of_entry
from gm_assist.scenario.schema.base import (
    ScenarioFileModel,
    Source,
    joined_lines,
    keys_of,
    levels_of_names,
    models_in,
)
from gm_assist.text import fold, listing, unaccented

JsonPath: TypeAlias = tuple[str | int, ...]

_NOT_RULES = frozenset(
    {"format", "players", "options", "screen", "motives", "moves", "odds", "forces", "stand_ins"}
    | {"ranks", "tags", "min", "max", "most", "offer", "owed", "look_ahead", "bargains"}
    | {"reminders", "status", "profiles", "facts", "ask_if"}
)
"""The keys that are skipped in the search for numbers.

Their numbers are not rules (they concern the bots, the screen, input or the forces), or are set another way,
as the options and the number of players are.
"""
_PREFIXES = {
    "actions": "action",
    "battlefield": "map",
    "faces": "card",
    "fighting": "fighting",
    "goals": "goal",
    "measures": "measure",
    "orders": "order",
    "playtest": "model",
    "rules": "rule",
    "score": "vp",
    "terrain": "terrain",
}
"""For each of these keys, the first word in the name of any number under that key."""
_UNSPOKEN_KEYS = frozenset(
    {"phases", "setup", "turn", "closing", "fields", "game", "player", "table", "areas", "map"}
    | {"variants", "first"}
    | {"do", "set", "add", "is", "if", "musts", "needs", "now", "end", "args", "deal", "at", "size"}
)
_SIDES = {"at": ("x", "y"), "size": ("width", "depth")}
_FILLER_WORDS = re.compile("an?|the|is|are|has|have|of|to|in|at|on|by|for|from|with|and|or|its|your?|me")
_MOST_WORDS = 3


class NumberInAFile(NamedTuple):
    """A number that is written in a scenario, as a key's whole value or within an expression."""

    value: float
    path: JsonPath
    expression: str = ""
    """The expression that the number is a part of, if any."""
    span: tuple[int, int] = (0, 0)
    """Where the number starts and ends in that expression."""

    def about(self, document: Any) -> str:
        """Describe the number by its expression, or else by its rule's reason, text or condition."""
        rule = reduce(getitem, self.path[:-1], document)
        words = (rule.get(key) for key in ("why", "text", "if")) if isinstance(rule, dict) else ()
        return self.expression or str(joined_lines(next(filter(None, words), "")))


class DistanceFromCentre(NamedTuple):
    """The distance from the map's centre that several points share. Changing it moves all the points."""

    value: float
    points: tuple[str, ...]

    def about(self, document: Any) -> str:
        """Describe the number by naming the points that move when it is changed."""
        return f"Moves {listing(document['battlefield']['areas'][name]['name'] for name in self.points)}"


ScenarioNumber: TypeAlias = NumberInAFile | DistanceFromCentre


def numbers_in(document: Any) -> dict[str, ScenarioNumber]:
    """Return the numbers of an assembled scenario by their names. Its options and odds are not among them."""
    found = [*_distances_from_centre(document), *_in_model(document, ScenarioFile, (), ())]
    numbers, times_used = dict[str, ScenarioNumber](), Counter(document.get("options", {}).keys())
    for words, number in found:
        name = ".".join(dict.fromkeys(filter(None, words)))
        times_used[name] += 1
        numbers[name if times_used[name] == 1 else f"{name}.{times_used[name]}"] = number
    return numbers


_Named: TypeAlias = Iterator[tuple[tuple[str, ...], ScenarioNumber]]
"""A stream of pairs: the words that make up a number's name, and the number."""


def _in_model(
    entries: Mapping[str, Any], model: type[ScenarioFileModel], path: JsonPath, words: tuple[str, ...]
) -> _Named:
    for key, (_, annotation) in keys_of(model).items():
        if key not in entries or key in _NOT_RULES:
            continue
        if key in _PREFIXES and isinstance(entries[key], list | dict):
            inner = (_PREFIXES[key], *(words if "variants" in path else ()))
        else:
            inner = words if key in _UNSPOKEN_KEYS or path == ("variants",) else (*words, _slug(key))
        yield from _in_value(entries[key], annotation, levels_of_names(annotation), (*path, key), inner)


def _in_value(value: Any, annotation: Any, levels: int, path: JsonPath, words: tuple[str, ...]) -> _Named:
    """Yield the numbers within one key's value, each with the words of its name.

    `levels` is how many nested objects, from the outside in, have keys that the author chose rather than keys
    that the schema defines.
    """
    model, key = next(models_in(annotation), None), path[-1]
    if isinstance(value, dict) and levels:
        for name, inner in value.items():
            word = "" if " " in name and isinstance(inner, str | list) else _slug(name.rpartition(".")[2])
            yield from _in_value(inner, annotation, levels - 1, (*path, name), (*words, word))
    elif isinstance(value, dict):
        yield from _in_model(value, model, path, words) if model else ()
    elif isinstance(text := joined_lines(value), str):
        yield from _in_expression(text, path, words) if _holds_expressions(annotation) else ()
    elif isinstance(value, list):
        for index, entry in enumerate(value):
            if levels and isinstance(entry, dict):
                yield from _in_value(entry.get("require"), annotation, 0, (*path, index, "require"), words)
            else:
                word = _SIDES[key][index] if key in _SIDES else "" if key == "do" else _word_for_entry(entry)
                yield from _in_value(entry, annotation, 0, (*path, index), (*words, word))
    elif type(value) in (int, float) and (value or "set" not in path):
        yield words, NumberInAFile(value, path)


def _holds_expressions(annotation: Any) -> bool:
    return bool(annotation == Source) or any(map(_holds_expressions, get_args(annotation)))


def _word_for_entry(entry: Any) -> str:
    """Return the word that stands for a list entry in a number's name, made from its kind, id or reason."""
    if not isinstance(entry, dict):
        return ""
    kind = (key for key in ("zone", "ring", "marker") if key in entry)
    return _slug(next(kind, "") or next(iter(names_of_entry(entry)), ""))


def _slug(text: str) -> str:
    """Return a slug of a text's first few words, without filler words such as "the" or anything in braces."""
    words = re.findall(r"[^\W_]+", re.sub(r"\{.*?\}|'s\b", "", fold(unaccented(text))))
    return "-".join(([word for word in words if not _FILLER_WORDS.fullmatch(word)] or words)[:_MOST_WORDS])


def _in_expression(expression: str, path: JsonPath, words: tuple[str, ...]) -> _Named:
    """Yield the numbers in an expression, each named after the field that it is compared or combined with.

    A 0 is left out, because it is normally a test for "none" rather than an amount to tune. The 1 in `sum(1
    for …)` is also left out.
    """
    expression, found = expression.strip(), []
    for parent in ast.walk(ast.parse(expression, mode="eval")):
        for node in () if isinstance(parent, ast.GeneratorExp) else ast.iter_child_nodes(parent):
            if isinstance(node, ast.Constant) and type(node.value) in (int, float) and node.value:
                start = len(expression.encode()[: node.col_offset].decode())
                span = start, start + (node.end_col_offset or 0) - node.col_offset
                beside = _subject_of(parent) if isinstance(parent, ast.Compare | ast.BinOp) else ""
                number = NumberInAFile(float(expression[slice(*span)]), path, expression, span)
                found.append(((*words, _slug(beside)), number))
    yield from sorted(found, key=lambda named: named[1].span)


def _subject_of(node: ast.AST) -> str:
    """Return the first field or name that a part of an expression reads."""
    if isinstance(node, ast.Attribute | ast.Name):
        return node.attr if isinstance(node, ast.Attribute) else node.id
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return next(filter(None, map(_subject_of, parts)), "")


def centre_of(document: Any) -> tuple[float, float]:
    """Return the middle of a scenario's map, in inches from the west and from the north."""
    return document["battlefield"]["width"] / 2, document["battlefield"]["depth"] / 2


def _distances_from_centre(document: Any) -> _Named:
    """Yield one number for each group of the map's points that are equally far from its centre."""
    groups: dict[float, list[str]] = {}
    for name, area in document.get("battlefield", {}).get("areas", {}).items():
        if not any(area.get("size", ())):
            groups.setdefault(round(dist(area["at"], centre_of(document)), 1), []).append(name)
    for inches, points in groups.items():
        if inches and len(points) > 1:
            pieces = document.get("pieces", {}).items()
            kinds = (
                each.get("plural", kind) for kind, each in pieces if {*each.get("names", ())} == {*points}
            )
            words = "map", _slug(next(kinds, " ".join(points))), "from-centre"
            yield words, DistanceFromCentre(inches, tuple(points))
