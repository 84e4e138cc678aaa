"""The types of the values that a game holds, and how those values are stored.

A game is a list of *things*, each a dict of fields: the game itself, the players in seating order, and then
the pieces. A player or a piece is stored as its place in that list (a player's *seat*), and a list as a
tuple.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from gm_assist.text import quoted, suggestion

Value: TypeAlias = Any
Things: TypeAlias = list[dict[str, Value]]
Args: TypeAlias = dict[str, Value]
Run: TypeAlias = Callable[[Things, Args], Value]
Phrase: TypeAlias = tuple[str, tuple[Value, ...]]
"""Words with their values still apart, such as `("{player} flees.", (2,))`, because players get renamed."""

GAME = 0


class Mistake(Exception):
    """Something is wrong at one place in a scenario file."""

    about: str | None = None
    """The file's own words that are at fault, by which their line is found."""


@dataclass(frozen=True, slots=True)
class Type:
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


def either(one: Type, other: Type) -> Type:
    """The type that holds both."""
    optional = one.optional or other.optional
    for a, b in ((one, other), (other, one)):
        if b.name in ("None", "nothing"):
            return replace(a, optional=optional)
    if one.item and other.item:
        return Type("list", optional, either(one.item, other.item))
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


def require(got: Type, wanted: Type, what: str) -> None:
    if got.optional and not wanted.optional:
        raise Mistake(f'{quoted(what)} may be None; test "!= None" first')
    if got.item and wanted.item:
        return require(got.item, wanted.item, f"an item of {what}")
    quotes = got.name == "text" and got.members and wanted.members
    if got.name not in (wanted.name, "None", "nothing") and not quotes:
        raise Mistake(f"{quoted(what)} is a {got}; a {wanted} is needed")
    either(wanted, got)
    return None
