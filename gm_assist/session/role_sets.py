"""A set of roles as people type it, such as "2 Wolf, Seer, Villager..."."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gm_assist.errors import Invalid
from gm_assist.scenario.limits import MOST_PLAYERS
from gm_assist.text import as_seen, counted, is_plain, listing, quoted, visible

EXAMPLE = "2 Wolf, Seer, Villager..."
FEWEST_PLAYERS = 2
LONGEST_LABEL = 40

_BETWEEN = re.compile(r"(?<!\\)[,，、]|[\r\n]")
_ESCAPED_COMMA = re.compile(r"\\([,，、])")
_COMMA = re.compile("[,，、]")
_ENTRY = re.compile(r"(?:(?P<count>\d+)(?: ?[x×])? )?(?P<name>.*?) ?(?P<fills>\.{3,}|…)?")


class Role(NamedTuple):
    """One kind of card in the pile."""

    name: str
    seats: int
    """How many get it; for the role that fills, at least how many."""
    fills: bool = False
    """It also goes to every seat that is left over."""
    know_each_other: bool = False

    def spelled(self) -> str:
        """As it would be typed."""
        name = _COMMA.sub(r"\\\g<0>", self.name)
        if self.seats != (0 if self.fills else 1) or name[0].isdecimal():
            name = f"{self.seats} × {name}" if name.startswith(("x ", "× ")) else f"{self.seats} {name}"
        if not self.fills:
            return name
        return f"{name} ..." if name.endswith(".") else f"{name}..."


class RoleSet(NamedTuple):
    """The roles of one deal, in the order that they were typed."""

    roles: tuple[Role, ...]

    @property
    def seats(self) -> int:
        """How many are spoken for before any is filled."""
        return sum(role.seats for role in self.roles)

    @property
    def player_counts(self) -> range:
        fills = any(role.fills for role in self.roles)
        return range(max(self.seats, FEWEST_PLAYERS), (MOST_PLAYERS if fills else self.seats) + 1)

    @property
    def shared(self) -> list[str]:
        """The roles that more than one player can get."""
        return [role.name for role in self.roles if role.fills or role.seats > 1]

    @property
    def knowing(self) -> list[str]:
        """The roles whose players know each other."""
        return [role.name for role in self.roles if role.know_each_other]

    def spelled(self) -> str:
        """As it would be typed."""
        entries = (role.spelled() for role in self.roles)
        return ", ".join(f"{entry} " if entry.endswith("\\") else entry for entry in entries).rstrip()

    def described(self) -> str:
        knowing = f" (know each other: {listing(self.knowing)})" if self.knowing else ""
        return self.spelled() + knowing

    def pile(self, players: int) -> dict[str, int]:
        """How many of each role these players get. A number that the set does not fit is refused."""
        if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
            given = "1 name was" if players == 1 else f"{players} names were"
            raise Invalid(f"A deal is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, and {given} given.")
        sizes, spare = f"{counted(self.seats, 'role')} for {players} players", players - self.seats
        if spare < 0:
            raise Invalid(f"Too many roles: {sizes}. Take out {-spare}, or add {counted(-spare, 'player')}.")
        if players not in self.player_counts:
            raise Invalid(
                f'Too few roles: {sizes}. Add {spare}, or put "..." after the role that fills the seats left.'
            )
        return {role.name: role.seats + (spare if role.fills else 0) for role in self.roles}

    def with_knowing(self, names: Iterable[str]) -> "RoleSet":
        """The same set, in which the players of each of these roles also know each other."""
        roles = {as_seen(role.name): role for role in self.roles}
        for name in names:
            if (role := roles.get(key := as_seen(tidied(name)))) is None:
                known = listing((quoted(role.name) for role in self.roles), "or")
                raise Invalid(f"{quoted(name)} is not one of the roles; use {known}.")
            if role.name not in self.shared:
                raise Invalid(f"Only one player is {quoted(role.name)}, so they have nobody to know.")
            roles[key] = role._replace(know_each_other=True)
        return RoleSet(tuple(roles.values()))


def parse_roles(text: str) -> RoleSet:
    """Roles between commas or line ends. One that is named twice is counted twice."""
    roles: dict[str, Role] = {}
    for entry in filter(None, map(tidied, _BETWEEN.split(text))):
        role = _parse_role(entry)
        if first := roles.get(key := as_seen(role.name)):
            role = Role(first.name, first.seats + role.seats, first.fills or role.fills)
        roles[key] = role
    found = RoleSet(tuple(roles.values()))
    if not roles:
        raise Invalid(f'No roles were given. Write them as in "{EXAMPLE}".')
    if len(filling := [quoted(role.name) for role in found.roles if role.fills]) > 1:
        raise Invalid(f'Only one role can fill the seats left, and {listing(filling)} have "...".')
    if found.seats > MOST_PLAYERS:
        raise Invalid(f"Too many roles: {found.seats}, and a deal is for at most {MOST_PLAYERS} players.")
    if not found.player_counts:
        raise Invalid(f'Too few roles: a deal needs {FEWEST_PLAYERS} or more, as in "{EXAMPLE}".')
    return found


def tidied(text: str) -> str:
    return " ".join(visible(text).split())


def check_label(label: str, noun: str) -> None:
    """Refuses what cannot be shown as the name of a role, or of a kept set."""
    if not 0 < len(label) <= LONGEST_LABEL:
        raise Invalid(
            f"A {noun}'s name has 1 to {LONGEST_LABEL} characters, and {quoted(label)} has {len(label)}."
        )
    if not is_plain(label) or not as_seen(label):
        raise Invalid(f"The {noun} {quoted(label)} holds a character that cannot be shown.")


def _parse_role(entry: str) -> Role:
    parts = _ENTRY.fullmatch(entry)
    assert parts is not None  # every part of the pattern is optional
    name, count, fills = _ESCAPED_COMMA.sub(r"\1", parts["name"]), parts["count"], bool(parts["fills"])
    if not name:
        raise Invalid(f'"..." goes straight after the role that fills the seats left, as in "{EXAMPLE}".')
    if name.endswith(("...", "…")):
        raise Invalid(f'{quoted(entry)} has "..." twice; once is enough.')
    check_label(name, "role")
    if count is None:
        return Role(name, 0 if fills else 1, fills)
    if len(count) > 2 or not (0 if fills else 1) <= int(count) <= MOST_PLAYERS:
        raise Invalid(
            f"A role is for 1 to {MOST_PLAYERS} players, and {quoted(entry)} is not. "
            f"If the number is part of its name, write {quoted(f'1 {entry}')}."
        )
    return Role(name, int(count), fills)
