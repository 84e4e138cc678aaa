"""A usage line such as `VICTIMS... [by KILLER]`: shares a command's words out among its arguments."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gm_assist.engine.arguments.words import Word
from gm_assist.scenario.problems import Mistake
from gm_assist.text import fold, quoted

_SLOT = re.compile(
    r" *(?P<open>\[)?(?:(?P<lead>[a-z]+)(?P<join>[ =]))?(?P<name>[A-Z][A-Z0-9_]*)(?P<dots>\.\.\.)?(?(open)\])"
)


@dataclass(frozen=True, slots=True)
class Slot:
    """Where one argument stands in a command."""

    name: str
    many: bool = False
    optional: bool = False
    after: str | None = None
    """The word that comes before it, like `by`."""
    key: str | None = None
    """It is given as `key=VALUE`, anywhere in the command."""


def read_usage(text: str) -> tuple[Slot, ...]:
    slots, rest = [], text.strip()
    while rest:
        if not (found := _SLOT.match(rest)):
            raise Mistake(f"cannot read {quoted(rest)}; write NAME, NAME..., [NAME], [by NAME] or [key=NAME]")
        after, key = (None, found["lead"]) if found["join"] == "=" else (found["lead"], None)
        slots.append(Slot(found["name"].lower(), bool(found["dots"]), bool(found["open"]), after, key))
        rest = rest[found.end() :]
    return tuple(slots)


def assign_words(slots: Sequence[Slot], words: Sequence[Word]) -> tuple[dict[str, list[Word]], list[Word]]:
    """The words for each slot that got any, and the words left over."""
    shares: dict[str, list[Word]] = {}
    rest = list(words)
    for slot in slots:
        if keyed := [word for word in rest if word.key and fold(word.key) == slot.key]:
            shares[slot.name] = [Word(keyed[0].text)]
            rest.remove(keyed[0])
    in_line = [slot for slot in slots if not slot.key]
    for index, slot in enumerate(in_line):
        if slot.after:
            if len(rest) < 2 or not rest[0].says(slot.after):
                continue
            del rest[0]
        later = in_line[index + 1 :]
        leads = [other.after for other in later if other.after]
        room = next((at for at, word in enumerate(rest) if any(map(word.says, leads))), len(rest))
        spare = room - sum(not (other.optional or other.after) for other in later)
        count = max(spare, 0) if slot.many else min(max(spare, 0), 1)
        if count := count or min(room, not slot.optional):
            shares[slot.name], rest = rest[:count], rest[count:]
    return shares, rest


def join_words(slots: Sequence[Slot], spelled: Mapping[str, list[str]]) -> list[str]:
    words = []
    for slot in slots:
        if own := spelled.get(slot.name):
            words += [f"{slot.key}={own[0]}"] if slot.key else [slot.after, *own] if slot.after else own
    return words
