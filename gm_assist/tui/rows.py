"""The rows of text that every panel is made of.

A row is plain strings with the name of a role beside each. Nothing here is ever parsed as markup, which
is what keeps a name such as `[bold]Zoë[/b]` a name.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from textual.content import Content

from gm_assist.text import printable

Role: TypeAlias = Literal["", "strong", "muted", "key", "secret", "error", "good", "cursor", "heading"]
Part: TypeAlias = tuple[str, Role]

# Each role differs by more than its colour, or is backed by a word or a sign where it is used.
_STYLES: dict[Role, str] = {
    "": "",
    "strong": "bold",
    "muted": "$foreground 62%",
    "key": "bold $text-accent",
    "secret": "italic $text-warning",
    "error": "bold $text-error",
    "good": "bold $text-success",
    "cursor": "reverse",
    "heading": "bold $text-primary",
}
_KEY_NAMES = {
    "enter": "⏎",
    "escape": "Esc",
    "space": "Space",
    "tab": "Tab",
    "backspace": "⌫",
    "up": "↑↓",
    "left": "←→",
    "ctrl+b": "Ctrl+B",
    "ctrl+s": "Ctrl+S",
    "ctrl+o": "Ctrl+O",
    "ctrl+p": "Ctrl+P",
}


class Row(NamedTuple):
    parts: tuple[Part, ...] = ()
    lead: tuple[Part, ...] = ()
    """Stands in the margin; the rest wraps beside it."""
    key: str | None = None
    """What a click on the row presses."""
    current: bool = False
    """It is kept in sight when its panel scrolls."""


GAP = Row()


def line(text: str, role: Role = "") -> Row:
    return Row(((text, role),))


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


def in_keys(refusal: str) -> str:
    """A refusal names commands, and on screen there is a key."""
    return refusal.replace('"undo"', "Undo (u)")


def key_row(key: str, label: str, closed: str | None = None, *, role: Role = "") -> Row:
    parts: tuple[Part, ...] = ((f"{label} ✗ {in_keys(closed)}", "muted"),) if closed else ((label, role),)
    return Row(parts, ((f" {key_name(key)}  ", "muted" if closed else "key"),), key)


def paragraphs(rows: Iterable[Iterable[Row]]) -> list[Row]:
    """Groups of rows, with a gap between those that are not empty."""
    return [row for group in map(list, rows) if group for row in (*group, GAP)][:-1]


def content(parts: Iterable[Part]) -> Content:
    return Content.assemble(
        *((printable(text), _STYLES[role]) if role else printable(text) for text, role in parts)
    )
