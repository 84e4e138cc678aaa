"""Reads `--by`, which splits the wins by seat, by initiative or by a field of the scenario."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import InvalidInput
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat
from gm_assist.text import fold, listing, quoted

SEAT, INITIATIVE = "seat", "initiative"


@lru_cache(maxsize=8)
def activation_phases(book: Rulebook) -> set[str]:
    """Return the ids of the phases in which the players take turns to activate."""
    return {phase.id for phase in book.schedule.stages["turn"] if phase.activations}


def categorical_fields(book: Rulebook) -> dict[str, tuple[str, CompiledField]]:
    """Return the scenario's fields that `--by` and `--fix` can name, each with its owner, `game` or `player`.

    Such a field holds a member of a set, a player or a yes/no, and is not reset during the game.
    """
    return {
        field.name: (owner, field)
        for owner, field in sorted(book.field_rules.stored, key=lambda stored: stored[0] == "player")
        if owner in ("game", "player")
        and field.spec
        and not (field.locked or field.spec.resets or field.type.item)
        if field.type.members or field.type.name in ("player", "yesno")
    }


def suggested_names(book: Rulebook) -> list[str]:
    """Return the names to suggest to a user for `--by` and `--fix`. Yes/no fields are not suggested."""
    fields = [name for name, (_, field) in categorical_fields(book).items() if field.type.name != "yesno"]
    return [*fields, *([INITIATIVE] if activation_phases(book) else [])]


def value_as_word(field: CompiledField, value: FieldValue) -> str:
    """Return a field's value as a user types and reads it, such as `yes`, `none` or `seat 2`."""
    if value is None:
        return "none"
    if field.type.name == "yesno":
        return "yes" if value else "no"
    return f"seat {value}" if field.type.name == "player" else str(value)


class WinRateGrouping(NamedTuple):
    """A way of sorting players into groups whose wins are counted apart, such as by seat or by role."""

    name: str
    """The name that was given to `--by`."""
    holder: str = "me"
    """Whose field decides the group: the player's own (`me`), their opponent's (`opp`) or the `game`'s."""
    field: CompiledField | None = None
    """The field that decides the group. It is None for a split by seat or by initiative."""

    def group_of(self, things: FieldStore, seat: Seat, first_turn_order: Sequence[Seat]) -> str:
        """Return the name of the group that a player is in, given the state at the end of the game."""
        if self.field:
            holder = {"me": seat, "opp": 3 - seat, "game": GAME}[self.holder]
            return value_as_word(self.field, things[holder][self.field.name])
        if self.name == SEAT:
            return f"seat {seat}"
        return f"place {first_turn_order.index(seat) + 1}" if seat in first_turn_order else "none"


def parse_splits(book: Rulebook, players: int, typed: Sequence[str]) -> list[WinRateGrouping]:
    """Read the values of `--by`, which name at most two splits.

    A lone split by a field of the whole game would put all players in one group, so the seats are added.
    """
    names = [fold(name.strip()) for words in typed for name in words.split(",")]
    if len(names) > 2:
        raise InvalidInput("--by takes one name, or two for a matrix.")
    splits = [_parse_split(book, players, name) for name in names]
    return [*splits, WinRateGrouping(SEAT)] if len(splits) == 1 and splits[0].holder == "game" else splits


def _parse_split(book: Rulebook, players: int, name: str) -> WinRateGrouping:
    if owner_and_field := categorical_fields(book).get(name.removeprefix("opp.")):
        owner, field = owner_and_field
        if not name.startswith("opp."):
            return WinRateGrouping(name, "game" if owner == "game" else "me", field)
        if players != 2 or owner == "game":
            raise InvalidInput(f"{quoted(name)} needs two players, and a field that each of them has.")
        return WinRateGrouping(name, "opp", field)
    if name == SEAT or (name == INITIATIVE and activation_phases(book)):
        return WinRateGrouping(name)
    raise InvalidInput(
        f"There is no {quoted(name)} to split by. There is {listing([SEAT, *suggested_names(book)], 'or')}."
    )
