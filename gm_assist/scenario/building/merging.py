"""Merges one scenario file or kit over another, for `extend` and `use`."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Any, get_args, get_origin

from gm_assist.scenario.building.nodes import Entries, Items, Node
from gm_assist.scenario.schema.base import (
    Conditions,
    FileModel,
    GoalConditions,
    joined_lines,
    keyed_by_refusal,
    keys_of,
    models_in,
)
from gm_assist.scenario.schema.phases import PhaseSpec
from gm_assist.text import fold, listing, quoted

CHANGE, DROP = "change", "drop"
_NAMED_BY = ("id", "name", "why", "title", "question", "action", "say", "text")
"""The keys whose values can identify an entry of a list, for `change` and `drop`."""
_REPLACED = ("now", "forces", "miniatures")
"""The lists of objects that a later file replaces. Any other list of objects is added to."""
_ADDED_TO = ("asks", "unmodelled")
"""The lists of words that a later file adds to. Any other list of words is replaced."""
_LAST_PHASE = "end-of-turn"
"""The id of the phase that stays last in its list when a later file adds phases."""


def _is_a_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or (
        get_origin(annotation) is not dict and any(map(_is_a_list, get_args(annotation)))
    )


def laid_over(base: Node, over: Node, part: type[FileModel] | None) -> Node:
    """Merge two JSON objects of one model key by key. `over` wins, and a `null` in it removes the key."""
    if not (part and isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    keys, old = keys_of(part), base.entries()
    new = {
        name: _value(name, old[name], node, keys[name].annotation) if name in old and name in keys else node
        for name, node in over.entries().items()
    }
    return _object(old, new, over)


def _value(key: str, base: Node, over: Node, annotation: Any) -> Node:
    """Merge the two values of one key, in the way that suits the key's declared type."""
    part = next(models_in(annotation), None)
    if over.value is None or key in _REPLACED:
        return over
    if key in _ADDED_TO:
        have = [word.value for word in base.items()]
        return Node(
            Items(base.items() + [word for word in over.items() if word.value not in have]), over.origin
        )
    if annotation in (Conditions, GoalConditions | None):
        return _by_name(_keyed_by_refusal(base), _keyed_by_refusal(over), None, 1)
    if _is_a_list(annotation):
        return _list(base, over, part) if part else over
    if part and get_origin(annotation) is not dict:
        return laid_over(base, over, part)
    levels = 1 + (part is not None and get_origin(get_args(annotation)[1]) is dict)
    return _by_name(base, over, part, levels, goes_first=key == "choices")


def _by_name(
    base: Node, over: Node, part: type[FileModel] | None, levels: int, goes_first: bool = False
) -> Node:
    """Merge two objects whose keys are the author's own names, such as `actions`, `levels` names deep.

    With `goes_first` the later file's keys come first, because an option's first choice is its default.
    """
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    old, new = base.entries(), over.entries()
    for name in old.keys() & new.keys():
        if levels > 1 or part is None:
            new[name] = _by_name(old[name], new[name], part, levels - 1) if levels else new[name]
        else:
            new[name] = laid_over(old[name], new[name], part)
    return _object({**new, **old} if goes_first else old, new, over)


def _object(old: dict[str, Node], new: dict[str, Node], over: Node) -> Node:
    """Combine the old and the new entries of an object in their merged order, without those that are null."""
    both = old | new
    return Node(
        Entries((name, both[name]) for name in _arranged([*old], [*new]) if both[name].value is not None),
        over.origin,
    )


def _list(base: Node, over: Node, part: type[FileModel]) -> Node:
    """Merge two lists of objects. A new entry is added, unless it names an old one to `change` or `drop`.

    A phase with the id of an old phase changes that phase.
    """
    nodes, named = dict(enumerate(base.items())), list[int]()
    old = [*nodes]
    for node in over.items():
        entries = node.entries() if isinstance(node.value, dict) else {}
        if issubclass(part, PhaseSpec) and isinstance(node.value, str):
            entries = {CHANGE: node}
        elif issubclass(part, PhaseSpec) and "id" in entries and CHANGE not in entries:
            ids = [_names(nodes[place])[:1] for place in old]
            entries |= {CHANGE: entries["id"]} if [entries["id"].value] in ids else {}
        if which := entries.pop(DROP, None):
            old = [place for place in old if place not in _places(nodes, which, len(base.items()))]
        elif which := entries.pop(CHANGE, None):
            for place in _places(nodes, which, len(base.items())):
                named += [place] if place in old and place not in named else []
                if entries:
                    nodes[place] = laid_over(
                        _as_an_object(nodes[place]), Node(Entries(entries), node.origin), part
                    )
        else:
            named.append(len(nodes))
            nodes[len(nodes)] = node
    order = _arranged(old, [place for place in named if place in old or place >= len(base.items())])
    if (
        issubclass(part, PhaseSpec)
        and old
        and _names(nodes[old[-1]])[:1] == [_LAST_PHASE]
        and old[-1] not in named
    ):
        order.append(order.pop(order.index(old[-1])))
    return Node(Items(nodes[place] for place in order), over.origin)


def _keyed_by_refusal(conditions: Node) -> Node:
    """Turn a list of `{"require": …, "else": …}` into an object keyed by refusal, so that it can be
    merged.
    """
    if not (
        isinstance(conditions.value, list)
        and all(isinstance(entry.value, dict) for entry in conditions.items())
    ):
        return conditions
    try:
        refusals = keyed_by_refusal(conditions.plain())
    except ValueError as error:
        raise conditions.origin.fault(str(error)) from None
    tests = (entry.entries()["require"] for entry in conditions.items())
    return Node(Entries(zip(refusals, tests, strict=True)), conditions.origin)


def with_default_audiences(scenario: Node, base: Node) -> Node:
    """Copy the `seen` of each block of fields to the new fields in that block that have no `seen`.

    This is done for each file before it is merged, so that its default never shows another file's secret.
    """
    keys = scenario.entries()
    inherited = {key: node.plain() for key, node in base.entries().items() if key in ("fields", "pieces")}
    if (fields := keys.get("fields")) and isinstance(fields.value, dict):
        keys["fields"] = _block_with_audience(fields, ("game", "player"), inherited.get("fields"))
    if (pieces := keys.get("pieces")) and isinstance(pieces.value, dict):
        old = inherited["pieces"] if isinstance(inherited.get("pieces"), dict) else {}
        kinds = (
            (kind, _block_with_audience(node, ("fields",), old.get(kind)))
            for kind, node in pieces.entries().items()
        )
        keys["pieces"] = Node(Entries(kinds), pieces.origin)
    return Node(Entries(keys), scenario.origin)


def _block_with_audience(block: Node, groups: Sequence[str], inherited: Any) -> Node:
    if not (isinstance(block.value, dict) and "seen" in block.value):
        return block
    keys = block.entries()
    audience = keys.pop("seen")
    for group in (group for group in groups if group in keys and isinstance(keys[group].value, dict)):
        known = (inherited.get(group) if isinstance(inherited, dict) else None) or ()
        fields = keys[group].entries()
        for name, field in fields.items():
            if name not in known and isinstance(field.value, dict) and "seen" not in field.value:
                fields[name] = Node(Entries(field.entries(), seen=audience), field.origin)
        keys[group] = Node(Entries(fields), keys[group].origin)
    return Node(Entries(keys), block.origin)


def _as_an_object(node: Node) -> Node:
    """Expand a note that is written as plain text into an object with a `text` key."""
    return Node(Entries(text=node), node.origin) if isinstance(node.value, str) else node


def _names(node: Node) -> list[str]:
    """List the names by which `change` and `drop` can refer to an entry of a list."""
    value = _as_an_object(node).plain()
    names = (joined_lines(value.get(key)) for key in _NAMED_BY if isinstance(value, dict))
    return [name for name in names if isinstance(name, str)]


def _places(nodes: dict[int, Node], which: Node, count: int) -> list[int]:
    """Return the indexes, among the first `count`, of the entries with a given name or number. "*"
    means all.
    """
    wanted = fold(str(which.value))
    if found := [at for at in range(count) if wanted in ("*", str(at + 1), *map(fold, _names(nodes[at])))]:
        return found
    known = (quoted(names[0]) if (names := _names(nodes[at])) else str(at + 1) for at in range(count))
    raise which.origin.fault(
        f"nothing here is called {quoted(str(which.value))}; name {listing(dict.fromkeys(known), 'or')}"
    )


def _arranged(old: Sequence[Any], named: Sequence[Any]) -> list[Any]:
    """Order a merged list: the `named` entries in their own order, in the places of the old ones among them.

    A new entry goes before the next old entry that is named, or else at the end.
    """
    known, groups = set(old), [list[Any]()]
    for name in named:
        groups[-1].append(name)
        groups += [[]] if name in known else []
    waiting, moved = iter(groups), set(named)
    return [name for place in old for name in (next(waiting) if place in moved else [place])] + groups[-1]


_OPTION_NAME = re.compile(r"\boptions\.(\w+)")


def options_used(scenario: Node) -> set[str]:
    """Return the names of the options that a scenario uses. The prose of its rules page does not count."""
    rules = {key: node.plain() for key, node in scenario.entries().items() if key != "reference"}
    return set(_OPTION_NAME.findall(json.dumps(rules)))


def with_turns_as_the_default(base: Node, house_rule: Node) -> Node:
    """Make a house rule's `"turns": 3` the default of its base's option for the number of turns, if it has
    one.
    """
    keys, options = house_rule.entries(), _options_of(house_rule)
    turns, inherited = keys.get("turns"), base.entries().get("turns")
    names = _OPTION_NAME.findall(str(inherited.value)) if inherited else []
    if not (turns and re.fullmatch("[1-9][0-9]?", str(turns.value)) and len(names) == 1):
        return house_rule
    option, count = options.get(names[0]), int(turns.value)
    if not (option and isinstance(option.value, dict) and "number" in option.value):
        return house_rule
    settings = option.entries() | {"number": Node(count, turns.origin)}
    for limit, widest in (("min", min), ("max", max)):
        if limit in settings and isinstance(settings[limit].value, int):
            settings[limit] = Node(widest(settings[limit].value, count), turns.origin)
    options[names[0]] = Node(Entries(settings), option.origin)
    keys["turns"] = Node(f"options.{names[0]}", turns.origin)
    keys["options"] = Node(Entries(options), keys["options"].origin)
    return Node(Entries(keys), house_rule.origin)


def without_idle_options(scenario: Node, once_used: Collection[str]) -> Node:
    """Remove each option that an extended scenario used, but that nothing in the merged scenario uses."""
    keys, options = scenario.entries(), _options_of(scenario)
    if not (idle := options.keys() & set(once_used) - options_used(scenario)):
        return scenario
    remaining = Entries((name, node) for name, node in options.items() if name not in idle)
    return Node(Entries(keys | {"options": Node(remaining, keys["options"].origin)}), scenario.origin)


def _options_of(scenario: Node) -> dict[str, Node]:
    options = scenario.entries().get("options")
    return options.entries() if options and isinstance(options.value, dict) else {}
