"""The kinds of value that name a thing: a player or a piece, by its name or the start of it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from gm_assist.engine.arguments.kinds import ValueKind
from gm_assist.engine.arguments.words import SEPARATORS
from gm_assist.errors import Ambiguous, Invalid, Misspelt
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat, ThingId
from gm_assist.text import as_seen, fold, listing, quoted, suggestion, unaccented

Id = TypeVar("Id", bound=ThingId)


def _named(text: str, among: Sequence[Id], things: FieldStore) -> list[Id]:
    """Those whose whole name this is."""
    for form in (fold, as_seen):
        if found := [thing for thing in among if form(things[thing]["name"]) == form(text)]:
            return found
    return []


def _abbreviated(text: str, among: Sequence[Id], things: FieldStore) -> list[Id]:
    """Those that it could be short for. Accents can be left out, but then it may fit more."""
    if not (start := as_seen(text)):
        return []
    names, bare = {thing: things[thing]["name"] for thing in among}, unaccented(text)
    begun = [thing for thing, name in names.items() if as_seen(name).startswith(start)]
    whole = [thing for thing, name in names.items() if unaccented(name) == bare]
    return sorted({*begun, *whole}) or [
        thing for thing, name in names.items() if unaccented(name).startswith(bare)
    ]


class PlayerKind(ValueKind):
    """A player. With `even_out`, one who is out of the game will do."""

    style = "pick"

    names_players = True

    def __init__(self, *, even_out: bool) -> None:
        self.even_out = even_out

    def parse(self, text: str, things: FieldStore) -> Seat:
        """A whole name wins, then a seat's number as `2` or `#2`, then the start of a name."""
        seats, word = things[GAME]["players"], text.rstrip(f"{SEPARATORS}.")
        found = _named(text, seats, things) or _named(word, seats, things)
        found = (
            found
            or [seat for number, seat in enumerate(seats, 1) if word in (f"{number}", f"#{number}")]
            or _abbreviated(word, seats, things)
        )
        if len(found) == 1:
            return found[0]
        if found:
            names = listing((things[seat]["name"] for seat in found), "or")
            raise Ambiguous(f"{quoted(text)} could be {names}.")
        names = listing(things[seat]["name"] for seat in seats)
        raise Misspelt(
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


ANY_PLAYER = PlayerKind(even_out=True)


class PieceKind(ValueKind):
    """A piece of one kind: any in the game, or one of an owner's. Twins are told apart as `Ann:leader`."""

    style = "pick"

    def __init__(
        self, name: str, noun: str, plural: str, owner: ThingId = GAME, owner_code: str = ""
    ) -> None:
        self.name, self.noun, self.plural, self.owner = name, noun, plural, owner
        self.owner_code = owner_code or str(owner)
        """Python for the owner, which in a compiled check can be an argument."""

    def of(self, owner: ThingId, owner_code: str = "") -> "PieceKind":
        return PieceKind(self.name, self.noun, self.plural, owner, owner_code)

    def parse(self, text: str, things: FieldStore) -> PieceId:
        pieces: Sequence[PieceId] = things[self.owner][self.plural]
        found = _named(text, pieces, things)
        found = found or self._with_its_owner(text, things) or _abbreviated(text, pieces, things)
        found = [piece for piece in found if not things[piece]["out"]] or found[-1:]
        if len(found) > 1:
            raise Ambiguous(
                f"{quoted(text)} could be {listing((self.word(one, things) for one in found), 'or')}."
            )
        if found:
            return found[0]
        known = [self.word(piece, things) for piece in self.options(things)]
        whose = f"{things[self.owner]['name']} has no" if self.owner else "There is no"
        raise Invalid(f"{whose} {self.noun} {quoted(text)}{suggestion(text, known)}")

    def word(self, value: PieceId, things: FieldStore) -> str:
        name = str(things[value]["name"])
        if len(_named(name, self.options(things), things)) < 2:
            return name
        return f"{things[things[value]['owner']]['name']}:{name}"

    def _with_its_owner(self, text: str, things: FieldStore) -> list[PieceId]:
        """For `Ann:leader`. Either name may hold a colon of its own."""
        for at in (at for at, letter in enumerate(text) if letter == ":"):
            with suppress(Invalid):
                pieces, name = (
                    things[ANY_PLAYER.parse(text[:at], things)].get(self.plural, ()),
                    text[at + 1 :],
                )
                if found := _named(name, pieces, things) or _abbreviated(name, pieces, things):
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
