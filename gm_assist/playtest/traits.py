"""What games and players can be told apart by: the names that `--by` and `--fix` take."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Invalid
from gm_assist.playtest.course import Course, phases_with_goes
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat
from gm_assist.text import fold, listing, quoted

SEAT, INITIATIVE = "seat", "initiative"


def lasting_fields(book: Rulebook) -> dict[str, tuple[str, Field]]:
    """By name, with its owner: each of the file's fields that keeps a member, a player or a yes/no."""
    return {
        field.name: (owner, field)
        for owner, field in sorted(book.field_rules.stored, key=lambda one: one[0] == "player")
        if owner in ("game", "player")
        and field.spec
        and not (field.locked or field.spec.resets or field.type.item)
        if field.type.members or field.type.name in ("player", "yesno")
    }


def on_offer(book: Rulebook) -> list[str]:
    """Those worth suggesting."""
    fields = [name for name, (_, field) in lasting_fields(book).items() if field.type.name != "yesno"]
    return [*fields, *([INITIATIVE] if phases_with_goes(book) else [])]


def word_for(field: Field, value: FieldValue) -> str:
    if field.type.name == "yesno" and value is not None:
        return "yes" if value else "no"
    return "none" if value is None else f"seat {value}" if field.type.name == "player" else str(value)


class Trait(NamedTuple):
    """One name of `--by`."""

    name: str
    whose: str = "me"
    """`me`, `opp` or `game`."""
    field: Field | None = None

    def of(self, things: FieldStore, seat: Seat, course: Course | None) -> str:
        if self.field:
            holder = {"me": seat, "opp": 3 - seat, "game": GAME}[self.whose]
            return word_for(self.field, things[holder][self.field.name])
        if self.name == SEAT:
            return f"seat {seat}"
        return (
            f"place {course.initiative.index(seat) + 1}" if course and seat in course.initiative else "none"
        )


def traits_named(book: Rulebook, players: int, given: Sequence[str]) -> list[Trait]:
    """One or two. What the whole game has in common is shown beside the seats."""
    names = [fold(name.strip()) for words in given for name in words.split(",")]
    if len(names) > 2:
        raise Invalid("--by takes one name, or two for a matrix.")
    traits = [_trait(book, players, name) for name in names]
    return [*traits, Trait(SEAT)] if len(traits) == 1 and traits[0].whose == "game" else traits


def _trait(book: Rulebook, players: int, name: str) -> Trait:
    if found := lasting_fields(book).get(name.removeprefix("opp.")):
        if name.startswith("opp.") and (players != 2 or found[0] == "game"):
            raise Invalid(f"{quoted(name)} needs two players, and a field that each of them has.")
        return Trait(
            name, "game" if found[0] == "game" else "opp" if name.startswith("opp.") else "me", found[1]
        )
    if name == SEAT or (name == INITIATIVE and phases_with_goes(book)):
        return Trait(name)
    raise Invalid(
        f"There is no {quoted(name)} to split by. There is {listing([SEAT, *on_offer(book)], 'or')}."
    )
