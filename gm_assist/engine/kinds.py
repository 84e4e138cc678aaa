"""The simple things that a command can name: a player, a piece, a member of a set, a number, some text."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from gm_assist.errors import Ambiguous, Invalid
from gm_assist.scenario.types import GAME, Run, Things, Value
from gm_assist.text import fold, is_plain, listing, quoted, suggestion

LONGEST_TEXT = 500


class Kind:
    """As it stands, the kind of free text."""

    style: Literal["pick", "text", "number"] = "text"

    def parse(self, text: str, things: Things) -> Value:
        return " ".join(unicodedata.normalize("NFC", text).split())

    def word(self, value: Value, things: Things) -> str:
        return str(value)

    def label(self, value: Value, things: Things) -> str:
        return self.word(value, things)

    def options(self, things: Things) -> Sequence[Value]:
        """What a menu lists."""
        return ()

    def possible(self, things: Things) -> Sequence[Value]:
        """Those of the options that have no fault."""
        return self.options(things)

    def fault(self, value: Value, things: Things) -> str | None:
        """Why the value is impossible, whatever the rules say."""
        if not is_plain(value):
            return f"{quoted(value)} holds a character that cannot be shown."
        return None if 0 < len(value) <= LONGEST_TEXT else f"Give between 1 and {LONGEST_TEXT} characters."


def _named(text: str, among: Sequence[int], things: Things) -> int | None:
    """By a whole name, or else by the start of one. Of two with one name, the later counts."""
    names, wanted = {fold(things[thing]["name"]): thing for thing in among}, fold(text)
    if wanted in names:
        return names[wanted]
    matches = [thing for name, thing in names.items() if wanted and name.startswith(wanted)]
    if len(matches) > 1:
        raise Ambiguous(f"{quoted(text)} could be {listing((things[one]['name'] for one in matches), 'or')}.")
    return next(iter(matches), None)


class Seat(Kind):
    style = "pick"

    def __init__(self, *, even_out: bool) -> None:
        self.even_out = even_out

    def parse(self, text: str, things: Things) -> int:
        if found := _named(text, things[GAME]["players"], things):
            return found
        names = listing(things[seat]["name"] for seat in things[GAME]["players"])
        raise Invalid(f"{quoted(text)} is not a player. The players are {names}.")

    def word(self, value: int, things: Things) -> str:
        return str(things[value]["name"])

    def options(self, things: Things) -> Sequence[int]:
        return things[GAME]["players"]  # type: ignore[no-any-return]

    def possible(self, things: Things) -> Sequence[int]:
        return things[GAME]["players" if self.even_out else "living"]  # type: ignore[no-any-return]

    def fault(self, value: int, things: Things) -> str | None:
        if value not in things[GAME]["players"]:
            return "There is no such player."
        if things[value]["out"] and not self.even_out:
            return f"{things[value]['name']} is out of the game."
        return None


ANYONE = Seat(even_out=True)


class Piece(Kind):
    style = "pick"

    def __init__(self, name: str, noun: str, plural: str) -> None:
        self.name, self.noun, self.plural = name, noun, plural

    def parse(self, text: str, things: Things, owner: int = GAME) -> int:
        if found := _named(text, things[owner][self.plural], things):
            return found
        known = [things[piece]["name"] for piece in self.options(things, owner)]
        whose = f"{things[owner]['name']} has no" if owner else "There is no"
        raise Invalid(f"{whose} {self.noun} {quoted(text)}{suggestion(text, known)}")

    def word(self, value: int, things: Things) -> str:
        return str(things[value]["name"])

    def options(self, things: Things, owner: int = GAME) -> Sequence[int]:
        return [piece for piece in things[owner][self.plural] if not things[piece]["out"]]

    def fault(self, value: int, things: Things, owner: int = GAME) -> str | None:
        if value not in things[owner][self.plural]:
            return f"There is no such {self.noun}."
        return f"{things[value]['name']} is out of play." if things[value]["out"] else None


class Member(Kind):
    style = "pick"

    def __init__(self, noun: str, labels: dict[str, str], in_play: dict[str, Run] | None = None) -> None:
        self.noun, self.labels, self.in_play = noun, labels, in_play or {}

    def parse(self, text: str, things: Things) -> str:
        for key, label in self.labels.items():
            if fold(text) in (fold(key), fold(label)):
                return key
        raise Invalid(f"There is no {self.noun} {quoted(text)}{suggestion(text, self.options(things))}")

    def label(self, value: str, things: Things) -> str:
        return self.labels[value]

    def options(self, things: Things) -> Sequence[str]:
        if not self.in_play:
            return list(self.labels)
        return [key for key in self.labels if key not in self.in_play or self.in_play[key](things, {})]

    def fault(self, value: str, things: Things) -> str | None:
        return None if value in self.labels else f"There is no such {self.noun}."


class Number(Kind):
    style: Literal["pick", "text", "number"] = "number"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def parse(self, text: str, things: Things) -> int:
        text = text.strip().replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"[+-]?[0-9]{1,40}", text):
            raise Invalid(f"{quoted(text)} is not a whole number.")
        return int(text)

    def fault(self, value: int, things: Things) -> str | None:
        if value < self.least:
            return f"{value} is too few: the least is {self.least}."
        return f"{value} is too many: the most is {self.most}." if value > self.most else None


class Digit(Number):
    """A number whose whole range has keys of its own, so it is picked from a list."""

    style = "pick"

    def options(self, things: Things) -> Sequence[int]:
        return range(self.least, self.most + 1)


class YesNo(Kind):
    style = "pick"

    def parse(self, text: str, things: Things) -> bool:
        if fold(text) not in ("yes", "y", "true", "no", "n", "false"):
            raise Invalid(f"{quoted(text)} is neither yes nor no.")
        return fold(text) in ("yes", "y", "true")

    def word(self, value: bool, things: Things) -> str:
        return "yes" if value else "no"

    def options(self, things: Things) -> Sequence[bool]:
        return (True, False)

    def fault(self, value: bool, things: Things) -> str | None:
        return None


class OrNothing(Kind):
    """Another kind, with a word for None."""

    def __init__(self, kind: Kind, word: str, label: str) -> None:
        self.kind, self.none_word, self.none_label, self.style = kind, word, label, kind.style

    def parse(self, text: str, things: Things) -> Value:
        return None if fold(text) == self.none_word else self.kind.parse(text, things)

    def word(self, value: Value, things: Things) -> str:
        return self.none_word if value is None else self.kind.word(value, things)

    def label(self, value: Value, things: Things) -> str:
        return self.none_label if value is None else self.kind.label(value, things)

    def options(self, things: Things) -> Sequence[Value]:
        return (*self.kind.options(things), None) if self.style == "pick" else ()

    def possible(self, things: Things) -> Sequence[Value]:
        return (*self.kind.possible(things), None) if self.style == "pick" else ()

    def fault(self, value: Value, things: Things) -> str | None:
        return None if value is None else self.kind.fault(value, things)
