"""The types of value that a command's argument can hold: text, numbers, yes or no, players,
pieces and so on.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, TypeVar

from gm_assist.engine.arguments.words import QUOTES, SEPARATORS
from gm_assist.errors import AmbiguousInput, InvalidInput, UnknownWordError
from gm_assist.scenario.codegen import FilteredListEvaluator
from gm_assist.scenario.field_store import (
    GAME,
    Evaluator,
    FieldStore,
    FieldValue,
    PieceId,
    Seat,
    ThingId,
    always,
)
from gm_assist.text import as_seen, fold, is_plain, listing, quoted, suggestion, unaccented, visible

LONGEST_TEXT = 500
Id = TypeVar("Id", bound=ThingId)
LONGEST_NAME = 40
RESERVED_NAMES = ("by", "for", "nobody", "table", "referee")
"""The words of the command language that cannot be used as a player's name."""


class ArgumentType:
    """The base class of argument types, which parse, spell, list and check values. It accepts free text."""

    style: Literal["pick", "text", "number"] = "text"
    """How a form asks for a value of this type: by picking from a list, or by typing text or a number."""
    names_players = False

    def parse(self, text: str, things: FieldStore) -> FieldValue:
        """Convert what a user typed into a value, or raise a refusal that says what is wrong."""
        return " ".join(unicodedata.normalize("NFC", text).split())

    def word(self, value: FieldValue, things: FieldStore) -> str:
        """Return a value as it would be typed in a command."""
        return str(value)

    def label(self, value: FieldValue, things: FieldStore) -> str:
        """Return a value as a menu or a form shows it."""
        return self.word(value, things)

    def options(self, things: FieldStore) -> Sequence[FieldValue]:
        """Return the values that a menu lists. It is empty for a type that cannot be listed."""
        return ()

    def fault(self, value: FieldValue, things: FieldStore) -> str | None:
        """Return the reason why a value is impossible under any rules, or None if it is possible."""
        if not is_plain(value):
            return f"{quoted(value)} holds a character that cannot be shown."
        return None if 0 < len(value) <= LONGEST_TEXT else f"Give between 1 and {LONGEST_TEXT} characters."

    def faultless_code(self, value: str) -> str | None:
        """Return Python source that is true when `fault` would accept the value, for a compiled check.

        None means that the compiled check must call `fault` itself.
        """
        return None

    def possible_code(self) -> str | None:
        """Return Python source that lists the acceptable options, or None if `options` must be called."""
        return None


class EnumMemberArgumentType(ArgumentType):
    """An argument type for a member of one of the scenario's sets, typed as its key or its name."""

    style = "pick"

    def __init__(
        self, noun: str, labels: dict[str, str], in_play: dict[str, Evaluator] | None = None
    ) -> None:
        self.noun, self.labels, self.in_play = noun, labels, in_play or {}
        self._listed = FilteredListEvaluator((key, self.in_play.get(key, always)) for key in labels)

    def parse(self, text: str, things: FieldStore) -> str:
        for form in (fold, unaccented):
            found = [key for key in self.labels if form(key) == form(text)]
            found = found or [key for key, label in self.labels.items() if form(label) == form(text)]
            if len(found) == 1 or (found and form is fold):
                return found[0]
        raise UnknownWordError(
            f"There is no {self.noun} {quoted(text)}{suggestion(text, self.options(things))}"
        )

    def label(self, value: str, things: FieldStore) -> str:
        return self.labels[value]

    def options(self, things: FieldStore) -> Sequence[str]:
        return self._listed.function(things, {}) if self.in_play else list(self.labels)

    def fault(self, value: str, things: FieldStore) -> str | None:
        return None if value in self.labels else f"There is no such {self.noun}."

    def faultless_code(self, value: str) -> str:
        return f"{value} in {tuple(self.labels)!r}"

    def possible_code(self) -> str | None:
        return None if self.in_play else repr(tuple(self.labels))


class NumberArgumentType(ArgumentType):
    """An argument type for a whole number between two limits."""

    style: Literal["pick", "text", "number"] = "number"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def parse(self, text: str, things: FieldStore) -> int:
        text = text.strip().replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"[+-]?[0-9]{1,40}", text):
            raise InvalidInput(f"{quoted(text)} is not a whole number.")
        return int(text)

    def fault(self, value: int, things: FieldStore) -> str | None:
        if value < self.least:
            return f"{value} is too low: the minimum is {self.least}."
        return f"{value} is too high: the maximum is {self.most}." if value > self.most else None

    def faultless_code(self, value: str) -> str:
        return f"{self.least} <= {value} <= {self.most}"


class DigitArgumentType(NumberArgumentType):
    """An argument type for a one-digit number, which a form offers as a list with a key for each value."""

    style = "pick"

    def options(self, things: FieldStore) -> Sequence[int]:
        return range(self.least, self.most + 1)

    def possible_code(self) -> str:
        return repr(tuple(self.options([])))


class YesNoArgumentType(ArgumentType):
    """An argument type for a yes or a no."""

    style = "pick"

    WORDS = ("yes", "y", "true", "no", "n", "false")

    def parse(self, text: str, things: FieldStore) -> bool:
        if fold(text) not in self.WORDS:
            raise InvalidInput(f"{quoted(text)} is neither yes nor no.")
        return fold(text) in ("yes", "y", "true")

    def word(self, value: bool, things: FieldStore) -> str:
        return "yes" if value else "no"

    def options(self, things: FieldStore) -> Sequence[bool]:
        return (True, False)

    def fault(self, value: bool, things: FieldStore) -> str | None:
        return None

    def faultless_code(self, value: str) -> str:
        return "True"

    def possible_code(self) -> str:
        return repr(self.options([]))


class OptionalArgumentType(ArgumentType):
    """An argument type that wraps another type and adds a word, such as "nobody", that stands for None."""

    def __init__(self, kind: ArgumentType, word: str, label: str) -> None:
        while isinstance(kind, EnumMemberArgumentType) and word in map(
            fold, kind.labels
        ):  # the file's own member wins
            word = f"-{word}"
        self.kind, self.none_word, self.none_label, self.style = kind, word, label, kind.style
        self.names_players = kind.names_players

    def parse(self, text: str, things: FieldStore) -> FieldValue:
        return None if fold(text) == self.none_word else self.kind.parse(text, things)

    def word(self, value: FieldValue, things: FieldStore) -> str:
        return self.none_word if value is None else self.kind.word(value, things)

    def label(self, value: FieldValue, things: FieldStore) -> str:
        return self.none_label if value is None else self.kind.label(value, things)

    def options(self, things: FieldStore) -> Sequence[FieldValue]:
        return (*self.kind.options(things), None) if self.style == "pick" else ()

    def fault(self, value: FieldValue, things: FieldStore) -> str | None:
        return None if value is None else self.kind.fault(value, things)

    def faultless_code(self, value: str) -> str | None:
        code = self.kind.faultless_code(value)
        return code and f"({value} is None or {code})"

    def possible_code(self) -> str | None:
        code = self.kind.possible_code()
        return code and f"(*{code}, None)"


def _with_whole_name(text: str, among: Sequence[Id], things: FieldStore) -> list[Id]:
    """Return the players or pieces whose whole name is this text."""
    for form in (fold, as_seen):
        if found := [thing for thing in among if form(things[thing]["name"]) == form(text)]:
            return found
    return []


def _with_name_beginning(text: str, among: Sequence[Id], things: FieldStore) -> list[Id]:
    """Return the players or pieces whose names begin with this text. Accents may be left out."""
    if not (start := as_seen(text)):
        return []
    names, bare = {thing: things[thing]["name"] for thing in among}, unaccented(text)
    begun = [thing for thing, name in names.items() if as_seen(name).startswith(start)]
    whole = [thing for thing, name in names.items() if unaccented(name) == bare]
    return sorted({*begun, *whole}) or [
        thing for thing, name in names.items() if unaccented(name).startswith(bare)
    ]


class PlayerArgumentType(ArgumentType):
    """An argument type for a player. With `even_out`, it also accepts a player who is out of the game."""

    style = "pick"

    names_players = True

    def __init__(self, *, even_out: bool) -> None:
        self.even_out = even_out

    def parse(self, text: str, things: FieldStore) -> Seat:
        """Find the player that a text means: by whole name, else by seat (`2` or `#2`), else by a name's
        start.
        """
        seats, word = things[GAME]["players"], text.rstrip(f"{SEPARATORS}.")
        found = _with_whole_name(text, seats, things) or _with_whole_name(word, seats, things)
        found = (
            found
            or [seat for number, seat in enumerate(seats, 1) if word in (f"{number}", f"#{number}")]
            or _with_name_beginning(word, seats, things)
        )
        if len(found) == 1:
            return found[0]
        if found:
            names = listing((things[seat]["name"] for seat in found), "or")
            raise AmbiguousInput(f"{quoted(text)} could be {names}.")
        names = listing(things[seat]["name"] for seat in seats)
        raise UnknownWordError(
            f"{quoted(text)} is not a player. The players are {names}, in seats 1 to {len(seats)}."
        )

    def word(self, value: Seat, things: FieldStore) -> str:
        return str(things[value]["name"])

    def options(self, things: FieldStore) -> Sequence[Seat]:
        return things[GAME]["players"]

    def fault(self, value: Seat, things: FieldStore) -> str | None:
        if value not in things[GAME]["players"]:
            return "There is no such player."
        if things[value]["out"] and not self.even_out:
            return f"{things[value]['name']} is out of the game."
        return None

    def faultless_code(self, value: str) -> str:
        return f"{value} in {self.possible_code()}"

    def possible_code(self) -> str:
        return "T[0]['players']" if self.even_out else "T[0]['living']"


ANY_PLAYER = PlayerArgumentType(even_out=True)


class PieceArgumentType(ArgumentType):
    """An argument type for a piece of one kind, chosen from the whole game or from one owner's pieces.

    Pieces that share a name are told apart by their owner, as in `Ann:leader`.
    """

    style = "pick"

    def __init__(
        self, name: str, noun: str, plural: str, owner: ThingId = GAME, owner_code: str = ""
    ) -> None:
        self.name, self.noun, self.plural, self.owner = name, noun, plural, owner
        self.owner_code = owner_code or str(owner)
        """Python source for the owner's id, which a compiled check may read from another argument."""

    def of(self, owner: ThingId, owner_code: str = "") -> "PieceArgumentType":
        """Return this type restricted to the pieces of one owner."""
        return PieceArgumentType(self.name, self.noun, self.plural, owner, owner_code)

    def parse(self, text: str, things: FieldStore) -> PieceId:
        pieces: Sequence[PieceId] = things[self.owner][self.plural]
        found = _with_whole_name(text, pieces, things)
        found = found or self._with_its_owner(text, things) or _with_name_beginning(text, pieces, things)
        found = [piece for piece in found if not things[piece]["out"]] or found[-1:]
        if len(found) > 1:
            raise AmbiguousInput(
                f"{quoted(text)} could be {listing((self.word(piece, things) for piece in found), 'or')}."
            )
        if found:
            return found[0]
        known = [self.word(piece, things) for piece in self.options(things)]
        whose = f"{things[self.owner]['name']} has no" if self.owner else "There is no"
        raise InvalidInput(f"{whose} {self.noun} {quoted(text)}{suggestion(text, known)}")

    def word(self, value: PieceId, things: FieldStore) -> str:
        name = str(things[value]["name"])
        if len(_with_whole_name(name, self.options(things), things)) < 2:
            return name
        return f"{things[things[value]['owner']]['name']}:{name}"

    def _with_its_owner(self, text: str, things: FieldStore) -> list[PieceId]:
        """Find the pieces meant by text such as `Ann:leader`. Either name may itself hold a colon."""
        for at in (at for at, letter in enumerate(text) if letter == ":"):
            with suppress(InvalidInput):
                pieces, name = (
                    things[ANY_PLAYER.parse(text[:at], things)].get(self.plural, ()),
                    text[at + 1 :],
                )
                if found := _with_whole_name(name, pieces, things) or _with_name_beginning(
                    name, pieces, things
                ):
                    return found
        return []

    def options(self, things: FieldStore) -> Sequence[PieceId]:
        return [piece for piece in things[self.owner][self.plural] if not things[piece]["out"]]

    def fault(self, value: PieceId, things: FieldStore) -> str | None:
        if value not in things[self.owner][self.plural]:
            return f"There is no such {self.noun}."
        return f"{things[value]['name']} is out of play." if things[value]["out"] else None

    def faultless_code(self, value: str) -> str:
        return f"({value} in T[{self.owner_code}][{self.plural!r}] and not T[{value}]['out'])"

    def possible_code(self) -> str:
        return f"[piece for piece in T[{self.owner_code}][{self.plural!r}] if not T[piece]['out']]"


class PlayerNameArgumentType(ArgumentType):
    """An argument type for a player's new name."""

    def parse(self, text: str, things: FieldStore) -> str:
        return str(super().parse(visible(text), things))

    def fault(self, value: str, things: FieldStore) -> str | None:
        return name_fault(value, ())


def name_fault(name: str, others: Iterable[str]) -> str | None:
    """Return the reason why a player cannot have this name beside the others, or None if they can."""
    if not 0 < len(name) <= LONGEST_NAME:
        return f"A name has 1 to {LONGEST_NAME} characters, and {quoted(name)} has {len(name)}."
    if not is_plain(name) or not any(letter.isprintable() for letter in as_seen(name)):
        return f"The name {quoted(name)} holds a character that cannot be shown."
    if any(quote in name for quote in QUOTES):
        return f"A name cannot hold a double quote, as {name} does; an apostrophe is fine."
    if as_seen(name) in RESERVED_NAMES:
        return f"{quoted(name)} is a word of the command language, so it cannot be a name."
    if twin := next((other for other in others if as_seen(other) == as_seen(name)), None):
        return f"There is already a player called {twin}; names must look different, by more than capitals."
    return None
