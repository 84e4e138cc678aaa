"""A kit's parameters: what it declares, and the check of what a file gives."""

import json
from collections.abc import Mapping
from typing import Any

from gm_assist.scenario.building.nodes import Entries, Items, Node, Origin
from gm_assist.text import listing, quoted, suggestion

_KEYS = ("text", "default", "example", "each", "choices", "one_of", "expression")


def declared_in(node: Node | None) -> dict[str, dict[str, Node]]:
    """Each parameter's declaration."""
    if node is None:
        return {}
    found = {}
    for name, one in _object(node, "an object with a key for each parameter").items():
        found[name] = keys = _object(one, '{"text": what it means, "default": its value}')
        for key in keys.keys() - _KEYS:
            raise keys[key].origin.fault(f"{quoted(key)} is an unknown key{suggestion(key, _KEYS)}")
        if not ("default" in keys or "example" in keys):
            raise one.origin.fault('give it a "default"; or an "example", if every file must set it')
        declared_in(keys.get("each"))
    return found


def _object(node: Node, wanted: str) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise node.origin.fault(f"{_shown(node)} will not do here; write {wanted}")
    return node.entries()


def _shown(node: Node) -> str:
    if isinstance(node.value, dict | list):
        return "a list" if isinstance(node.value, list) else "an object"
    return quoted(node.value) if isinstance(node.value, str) else json.dumps(node.value)


def sample_of(keys: Mapping[str, Node]) -> Any:
    """A value of the kind that the parameter takes."""
    return (keys.get("example") or keys["default"]).plain()


def checked(
    declared: Mapping[str, Mapping[str, Node]], given: Mapping[str, Node], at: Origin
) -> dict[str, Node]:
    """Every parameter's value. One with `each` becomes an object of objects."""
    for name in (name for name in given if name not in declared):
        hint = suggestion(name, declared) if declared else "; it takes none, so write {}"
        raise given[name].origin.fault(f"{quoted(name)} is not one of its parameters{hint}")
    values = {}
    for name, keys in declared.items():
        if name not in given and "default" not in keys:
            raise at.fault(
                f'{quoted(name)} is missing; add it, as in "{name}": {json.dumps(sample_of(keys))}'
            )
        node = given.get(name) or keys["default"]
        values[name] = (
            node if node.value is None and "example" in keys and "default" in keys else _fitted(node, keys)
        )
    for name, keys in declared.items():
        _check_choice(values[name], keys, values)
    return values


def _fitted(node: Node, keys: Mapping[str, Node]) -> Node:
    sample = sample_of(keys)
    if "each" in keys:
        return _entries(node, declared_in(keys["each"]), sample)
    if isinstance(sample, list) and isinstance(node.value, str | list):
        return Node(Items(node.items()), node.origin)
    if isinstance(sample, int):
        return _number_or_yes_no(node, sample, keys)
    kinds = (int, str) if isinstance(sample, str) else (type(sample),)
    if sample is not None and not (
        type(node.value) in kinds or (isinstance(sample, dict) and isinstance(node.value, dict))
    ):
        raise node.origin.fault(f"{_shown(node)} will not do here; write something like {json.dumps(sample)}")
    return node


def _number_or_yes_no(node: Node, sample: int, keys: Mapping[str, Node]) -> Node:
    """An expression gets brackets, since it is written into others."""
    is_a_number = not isinstance(sample, bool)
    takes_an_expression = keys["expression"].value if "expression" in keys else is_a_number
    if isinstance(node.value, str) and takes_an_expression:
        return node._replace(value=f"({node.value})") if " " in node.value else node
    if type(node.value) is not type(sample):
        wanted = f"a whole number, such as {sample}" if is_a_number else "true or false"
        why = ", since this one cannot be an expression" if isinstance(node.value, str) else ""
        raise node.origin.fault(f"{_shown(node)} will not do here; write {wanted}{why}")
    return node


def _entries(node: Node, declared: Mapping[str, Mapping[str, Node]], sample: object) -> Node:
    """A list of words is short for entries with every default, and a bare value for an entry's first key."""
    words = node.items() if isinstance(node.value, str | list) else []
    if words and all(isinstance(one.value, str) for one in words):
        entries = {one.value: Node({}, one.origin) for one in words}
    else:
        entries = _object(node, f"something like {json.dumps(sample)}")
    if not entries:
        raise node.origin.fault(f"it is empty; write something like {json.dumps(sample)}")
    found = Entries()
    for key, one in entries.items():
        given = one.entries() if isinstance(one.value, dict) else dict.fromkeys([*declared][:1], one)
        values = checked(declared, given, one.origin)
        named = {name: Node(key, one.origin) for name, value in values.items() if value.value == "$key"}
        found[key] = Node(Entries(values | named), one.origin)
    return Node(found, node.origin)


def _check_choice(node: Node, keys: Mapping[str, Node], values: Mapping[str, Node]) -> None:
    """`one_of` names another parameter, for its keys; or as `roles.team`, for what its entries have there."""
    if "choices" in keys:
        known = [str(one.value) for one in keys["choices"].items()]
    elif "one_of" in keys:
        other, _, field = str(keys["one_of"].value).partition(".")
        if other not in values or not isinstance(entries := values[other].plain(), dict):
            raise keys["one_of"].origin.fault(
                f'{quoted(other)} will not do here; name a parameter with "each"'
            )
        known = [
            str(one.get(field)) if field and isinstance(one, dict) else key for key, one in entries.items()
        ]
    else:
        return
    for one in (one for one in node.items() if one.value is not None and one.value not in known):
        raise one.origin.fault(
            f"{_shown(one)} will not do here; write {listing(map(quoted, dict.fromkeys(known)), 'or')}"
        )
