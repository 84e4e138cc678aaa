"""Keeps the options that a house rule inherits true to it, so that none is accepted and then ignored."""

import json
import re
from collections.abc import Collection

from gm_assist.scenario.building.nodes import Entries, Node

_OPTION_NAME = re.compile(r"\boptions\.(\w+)")


def options_used(scenario: Node) -> set[str]:
    """Return the names of the options that a scenario uses. The prose of its rules page does not count."""
    rules = {key: node.plain() for key, node in scenario.entries().items() if key != "reference"}
    return set(_OPTION_NAME.findall(json.dumps(rules)))


def with_turns_as_the_default(base: Node, house_rule: Node) -> Node:
    """Where the base has an option for the number of turns, make a house rule's `"turns": 3` its default."""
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
    """Take away each option that the extended scenarios used, and that nothing uses any more."""
    keys, options = scenario.entries(), _options_of(scenario)
    if not (idle := options.keys() & set(once_used) - options_used(scenario)):
        return scenario
    kept = Entries((name, node) for name, node in options.items() if name not in idle)
    return Node(Entries(keys | {"options": Node(kept, keys["options"].origin)}), scenario.origin)


def _options_of(scenario: Node) -> dict[str, Node]:
    options = scenario.entries().get("options")
    return options.entries() if options and isinstance(options.value, dict) else {}
