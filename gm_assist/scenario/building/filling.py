"""Writes a kit's parameters into it. `$name` is a value, and a key `$if`, `$unless` or `$each` governs its
own.
"""

from collections.abc import Collection, Iterator, Mapping
from string import Template

from gm_assist.scenario.building.nodes import Entries, Items, Node, Origin
from gm_assist.scenario.building.parameters import declared_in, sample_of
from gm_assist.scenario.limits import LARGEST_FILE, MOST_VALUES
from gm_assist.text import quoted, suggestion

_GOVERNING = ("$if ", "$unless ", "$each ")


class Filler:
    """One for all the kits of a scenario, since it bounds what they come to together."""

    def __init__(self, kits: Collection[str]) -> None:
        """`kits` are those that have been asked for, which `$if kit.NAME` tests."""
        self._kits, self._values, self._characters = kits, 0, 0

    def filled(self, node: Node, names: Mapping[str, Node]) -> Node:
        self._spend(node.origin, 1, 0)
        if isinstance(node.value, str):
            return self._text(node, names) if "$" in node.value else node
        if isinstance(node.value, list):
            return Node(Items(one for item in node.items() for one in self._items(item, names)), node.origin)
        return (
            Node(Entries(self._entries(node, names)), node.origin) if isinstance(node.value, dict) else node
        )

    def _spend(self, at: Origin, values: int, characters: int) -> None:
        self._values, self._characters = self._values + values, self._characters + characters
        if self._values > MOST_VALUES or self._characters > LARGEST_FILE:
            raise (at.used_at or at).fault(
                f"the kits come to too much; a scenario has at most {MOST_VALUES:,} values"
            )

    def _entries(self, node: Node, names: Mapping[str, Node]) -> Iterator[tuple[str, Node]]:
        for key, inner in node.entries().items():
            if key.startswith(_GOVERNING):
                if not isinstance(inner.value, dict):
                    raise inner.origin.fault("in an object, this governs keys; write them in { }")
                for scope in self._rounds(key, inner.origin, names):
                    yield from self._entries(inner, scope)
            elif (value := self.filled(inner, names)).value is not None or inner.value is None:
                name = self._written(Node(key, inner.origin), names) if "$" in key else None
                yield (name.value, value._replace(given=name.given + value.given)) if name else (key, value)

    def _items(self, node: Node, names: Mapping[str, Node]) -> Iterator[Node]:
        if (
            isinstance(node.value, dict)
            and node.value
            and all(key.startswith(_GOVERNING) for key in node.value)
        ):
            for key, inner in node.entries().items():
                for scope in self._rounds(key, inner.origin, names):
                    yield from (one for item in inner.items() for one in self._items(item, scope))
        elif isinstance((value := self.filled(node, names)).value, list) and isinstance(node.value, str):
            yield from value.items()
        elif value.value is not None:
            yield value

    def _rounds(self, key: str, at: Origin, names: Mapping[str, Node]) -> Iterator[Mapping[str, Node]]:
        word, _, name = key.partition(" ")
        self._spend(at, 1, 0)
        if word != "$each":
            is_a_kit = name.startswith("kit.")
            holds = (
                name.removeprefix("kit.") in self._kits if is_a_kit else bool(_named(name, names, at).value)
            )
            yield from [names] if holds == (word == "$if") else []
            return
        node = _named(name, names, at)
        entries = (
            node.entries() if isinstance(node.value, dict) else {str(one.value): one for one in node.items()}
        )
        for number, (own, entry) in enumerate(entries.items(), 1):
            self._spend(at, 1, 0)
            inner = entry.entries() if isinstance(entry.value, dict) else {}
            yield {**names, "key": Node(own, entry.origin), "number": Node(str(number), at), **inner}

    def _text(self, node: Node, names: Mapping[str, Node]) -> Node:
        if node.value[1:] not in names or node.value[0] != "$":
            return self._written(node, names)
        value = names[node.value[1:]]
        size = repr(value.plain())
        self._spend(node.origin, size.count(","), len(size))
        return value

    def _written(self, node: Node, names: Mapping[str, Node]) -> Node:
        template = Template(node.value)
        if not template.is_valid():
            raise node.origin.fault('a "$" here begins no parameter; write "$$" for a real one')
        used = {name: _named(name, names, node.origin) for name in template.get_identifiers()}
        words = {name: str(one.plain()) for name, one in used.items()}
        self._spend(node.origin, 0, node.value.count("$") * max(map(len, words.values()), default=0))
        given = tuple(one for one in used.values() if one.origin.file is not node.origin.file)
        return Node(template.substitute(words), node.origin, given)


def _named(name: str, names: Mapping[str, Node], at: Origin) -> Node:
    if name not in names:
        raise at.fault(f"{quoted(name)} is not one of this kit's parameters{suggestion(name, names)}")
    return names[name]


def with_totals(declared: Mapping[str, Mapping[str, Node]], values: Mapping[str, Node]) -> dict[str, Node]:
    """Adds `$roles_count`, the sum of `count` over the entries of `roles`, and the like for each number."""
    totals = {}
    for name, keys in declared.items():
        for field, own in declared_in(keys.get("each")).items():
            if type(sample_of(own)) is int and values[name].value:
                terms = (f"({entry.plain()[field]})" for entry in values[name].entries().values())
                totals[f"{name}_{field}"] = Node(f"({' + '.join(terms)})", values[name].origin)
    return totals | dict(values)
