"""What a player may be called."""

from collections.abc import Iterable

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.arguments.words import QUOTES
from gm_assist.scenario.field_store import FieldStore
from gm_assist.text import as_seen, is_plain, quoted, visible

LONGEST_NAME = 40
RESERVED = ("by", "for", "nobody", "table", "referee")


class NameKind(ValueKind):
    """A new name for a player."""

    def parse(self, text: str, things: FieldStore) -> str:
        return str(super().parse(visible(text), things))

    def fault(self, value: str, things: FieldStore) -> str | None:
        return name_fault(value, ())


def name_fault(name: str, others: Iterable[str]) -> str | None:
    if not 0 < len(name) <= LONGEST_NAME:
        return f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
    if not is_plain(name) or not any(letter.isprintable() for letter in as_seen(name)):
        return f"The name {quoted(name)} holds a character that cannot be shown."
    if any(quote in name for quote in QUOTES):
        return f"A name cannot hold a double quote, as {name} does; an apostrophe is fine."
    if as_seen(name) in RESERVED:
        return f"{quoted(name)} is a word of the command language, so it cannot be a name."
    if twin := next((other for other in others if as_seen(other) == as_seen(name)), None):
        return f"There is already a player called {twin}; names must look different, by more than capitals."
    return None
