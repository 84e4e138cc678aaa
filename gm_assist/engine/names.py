"""What a player may be called."""

from collections.abc import Iterable

from gm_assist.engine.kinds import Kind
from gm_assist.engine.words import QUOTES
from gm_assist.scenario.types import Things
from gm_assist.text import fold, is_plain, quoted

LONGEST_NAME = 40
RESERVED = ("by", "for", "nobody", "table", "referee")


class Name(Kind):
    def fault(self, value: str, things: Things) -> str | None:
        return name_fault(value, ())


def name_fault(name: str, others: Iterable[str]) -> str | None:
    if not 0 < len(name) <= LONGEST_NAME:
        return f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
    if not is_plain(name) or not any(letter.isprintable() for letter in name):
        return f"The name {quoted(name)} holds a character that cannot be shown."
    if any(quote in name for quote in QUOTES):
        return f"A name cannot hold a double quote, as {name} does; an apostrophe is fine."
    if fold(name) in RESERVED:
        return f"{quoted(name)} is a word of the command language, so it cannot be a name."
    if twin := next((other for other in others if fold(other) == fold(name)), None):
        return f"There is already a player called {twin}; names must differ by more than capitals."
    return None
