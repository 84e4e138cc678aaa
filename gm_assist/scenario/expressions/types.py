"""The types of the values in a scenario's expressions, and which of them go together."""

from dataclasses import dataclass, replace

from gm_assist.scenario.problems import Mistake
from gm_assist.text import quoted, suggestion


@dataclass(frozen=True, slots=True)
class Type:
    """The type of a field, an argument or an expression."""

    name: str
    optional: bool = False
    item: "Type | None" = None
    members: tuple[str, ...] = ()
    """For a named set, what it holds. For quoted text in an expression, what it can say."""

    def __str__(self) -> str:
        name = f"list of {self.item}" if self.item else self.name
        return f"{name}?" if self.optional and self.name != "None" else name

    def maybe(self) -> "Type":
        return replace(self, optional=True)

    def surely(self) -> "Type":
        return replace(self, optional=False)


NUMBER, YESNO, TEXT, PLAYER = Type("number"), Type("yesno"), Type("text"), Type("player")
NONE = Type("None", optional=True)
EMPTY = Type("list", item=Type("nothing"))


def list_of(item: Type) -> Type:
    if item.item:
        raise Mistake("a list cannot hold lists")
    return Type("list", item=item)


def common_type(one: Type, other: Type) -> Type:
    """The type that holds both."""
    optional = one.optional or other.optional
    for a, b in ((one, other), (other, one)):
        if b.name in ("None", "nothing"):
            return replace(a, optional=optional)
    if one.item and other.item:
        return Type("list", optional, common_type(one.item, other.item))
    if one.name == other.name == "text":
        quotes = one.members + other.members if one.members and other.members else ()
        return Type("text", optional, members=quotes)
    if one.name == other.name:
        return replace(one, optional=optional)
    for named, words in ((one, other), (other, one)):
        if named.members and words.members and words.name == "text":
            for word in words.members:
                if word not in named.members:
                    raise Mistake(f"{quoted(word)} is not a {named.name}{suggestion(word, named.members)}")
            return replace(named, optional=optional)
    raise Mistake(f"a {one} and a {other} do not go together; use two of one type")


def require_type(got: Type, wanted: Type, what: str) -> None:
    if got.optional and not wanted.optional:
        raise Mistake(f'{quoted(what)} may be None; test "!= None" first')
    if got.item and wanted.item:
        return require_type(got.item, wanted.item, f"an item of {what}")
    quotes = got.name == "text" and got.members and wanted.members
    if got.name not in (wanted.name, "None", "nothing") and not quotes:
        raise Mistake(f"{quoted(what)} is a {got}; a {wanted} is needed")
    common_type(wanted, got)
    return None
