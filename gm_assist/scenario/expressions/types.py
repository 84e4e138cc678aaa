"""The types of the values in a scenario's expressions, and the rules for which types are compatible."""

from dataclasses import dataclass, replace

from gm_assist.scenario.problems import ScenarioCompileError
from gm_assist.text import quoted, suggestion


@dataclass(frozen=True, slots=True)
class ValueType:
    """The type of a field, an argument or an expression in a scenario, such as `number` or `list of
    player`.
    """

    name: str
    optional: bool = False
    """Whether a value of this type can be None."""
    item: "ValueType | None" = None
    """The type of the items if this is a list, and otherwise None."""
    members: tuple[str, ...] = ()
    """The words that a value can be, if the type is a named set or comes from quoted text in an
    expression.
    """

    def __str__(self) -> str:
        name = f"list of {self.item}" if self.item else self.name
        return f"{name}?" if self.optional and self.name != "None" else name

    def or_none(self) -> "ValueType":
        """Return the same type, but allowing None."""
        return replace(self, optional=True)

    def without_none(self) -> "ValueType":
        """Return the same type, but not allowing None."""
        return replace(self, optional=False)


NUMBER, YESNO, TEXT, PLAYER = ValueType("number"), ValueType("yesno"), ValueType("text"), ValueType("player")
NONE = ValueType("None", optional=True)
EMPTY = ValueType("list", item=ValueType("nothing"))
"""The type of the empty list, which is compatible with every other list."""


def list_of(item: ValueType) -> ValueType:
    """Return the type of a list of `item`. Raises `ScenarioCompileError` if `item` is itself a list."""
    if item.item:
        raise ScenarioCompileError("a list cannot hold lists")
    return ValueType("list", item=item)


def common_type(first: ValueType, other: ValueType) -> ValueType:
    """Return the type that can hold values of both types, or raise `ScenarioCompileError` if none can."""
    optional = first.optional or other.optional
    for kind, beside in ((first, other), (other, first)):
        if beside.name in ("None", "nothing"):
            return replace(kind, optional=optional)
    if first.item and other.item:
        return ValueType("list", optional, common_type(first.item, other.item))
    if first.name == other.name == "text":
        quotes = first.members + other.members if first.members and other.members else ()
        return ValueType("text", optional, members=quotes)
    if first.name == other.name:
        return replace(first, optional=optional)
    for named, words in ((first, other), (other, first)):
        if named.members and words.members and words.name == "text":
            for word in words.members:
                if word not in named.members:
                    raise ScenarioCompileError(
                        f"{quoted(word)} is not a {named.name}{suggestion(word, named.members)}"
                    )
            return replace(named, optional=optional)
    raise ScenarioCompileError(f"a {first} and a {other} do not go together; use two of one type")


def require_type(got: ValueType, wanted: ValueType, what: str) -> None:
    """Raise `ScenarioCompileError` unless the value named `what`, of type `got`, can be used as `wanted`."""
    if got.optional and not wanted.optional:
        raise ScenarioCompileError(f'{quoted(what)} may be None; test "!= None" first')
    if got.item and wanted.item:
        return require_type(got.item, wanted.item, f"an item of {what}")
    quotes = got.name == "text" and got.members and wanted.members
    if got.name not in (wanted.name, "None", "nothing") and not quotes:
        raise ScenarioCompileError(f"{quoted(what)} is a {got}; a {wanted} is needed")
    common_type(wanted, got)
    return None
