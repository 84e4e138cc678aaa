"""The set of roles for one deal, such as "2 Wolf, Seer, Villager...", and the file of sets that a user keeps.

A set is written in two ways. What people type or paste can take many forms, which `role_lists.py` reads.
Saves and kept sets hold one strict form, whose meaning never changes: `RoleSet.stored` and `restore_roles`.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from gm_assist.errors import GmError, InvalidInput
from gm_assist.files import locked_for_change, write_whole
from gm_assist.folders import home
from gm_assist.scenario.limits import MOST_PLAYERS
from gm_assist.session.pasted_text import in_quotes
from gm_assist.session.role_lists import EXAMPLE as EXAMPLE
from gm_assist.session.role_lists import UnparsedRoleListEntry, read_role_list
from gm_assist.text import as_seen, counted, is_plain, listing, quoted, visible

FEWEST_PLAYERS = 2
LONGEST_LABEL = 40

_COMMA = re.compile("[,，、]")
_ESCAPED_COMMA = re.compile(r"\\([,，、])")
_BETWEEN_STORED = re.compile(r"(?<!\\)[,，、]|[\r\n]")
_STORED_ROLE = re.compile(r"(?:(?P<count>\d+)(?: ?[x×])? )?(?P<name>.*?) ?(?P<fills>\.{3,}|…)?")


class RoleWithCount(NamedTuple):
    """One role in a deal, with the number of players who get it."""

    name: str
    seats: int
    """How many players get the role. For the role that fills the seats left, this is the minimum."""
    fills: bool = False
    """Whether the role also goes to every seat that is left over."""
    know_each_other: bool = False

    def written(self, *, with_quotes: bool = False) -> str:
        """Write the role as one entry of a list, with its count and its "..." if it needs them."""
        name = in_quotes(self.name) if with_quotes else _COMMA.sub(r"\\\g<0>", self.name)
        if self.seats != (0 if self.fills else 1) or name[0].isdecimal():
            name = f"{self.seats} × {name}" if name.startswith(("x ", "× ")) else f"{self.seats} {name}"
        if not self.fills:
            return name
        return f"{name} ..." if name.endswith(".") else f"{name}..."


class RoleSet(NamedTuple):
    """The roles of one deal, with their counts, in the order that they were typed."""

    roles: tuple[RoleWithCount, ...]

    @property
    def seats(self) -> int:
        """The number of seats that the roles' counts take up, before any left-over seats are filled."""
        return sum(role.seats for role in self.roles)

    @property
    def player_counts(self) -> range:
        """The numbers of players that this set of roles can be dealt to."""
        fills = any(role.fills for role in self.roles)
        return range(max(self.seats, FEWEST_PLAYERS), (MOST_PLAYERS if fills else self.seats) + 1)

    @property
    def shared(self) -> list[str]:
        """The names of the roles that more than one player can get."""
        return [role.name for role in self.roles if role.fills or role.seats > 1]

    @property
    def knowing(self) -> list[str]:
        """The names of the roles whose players are shown who else has that role."""
        return [role.name for role in self.roles if role.know_each_other]

    def stored(self) -> str:
        """Write the set of roles in the strict form that saved games and the file of kept sets hold."""
        entries = (role.written() for role in self.roles)
        return ", ".join(f"{entry} " if entry.endswith("\\") else entry for entry in entries).rstrip()

    def spelled(self) -> str:
        """Write the set of roles as a user would type it, with quotes around any name that would be
        misread.
        """
        plain = [role._replace(know_each_other=False) for role in self.roles]
        where_needed = ", ".join(role.written(with_quotes=not role.name.isalpha()) for role in plain)
        for text in (self.stored(), where_needed):
            with suppress(InvalidInput):
                if [*_typed_roles(text)] == plain:
                    return text
        return ", ".join(role.written(with_quotes=True) for role in plain)

    def described(self) -> str:
        """Write the set of roles for a message, with a note of the roles that know each other."""
        knowing = f" (know each other: {listing(self.knowing)})" if self.knowing else ""
        return self.spelled() + knowing

    def pile(self, players: int) -> dict[str, int]:
        """Return how many of each role are dealt to this many players. Refuse a number that the set does not
        fit.
        """
        if not FEWEST_PLAYERS <= players <= MOST_PLAYERS:
            given = "1 name was" if players == 1 else f"{players} names were"
            raise InvalidInput(
                f"A deal is for {FEWEST_PLAYERS} to {MOST_PLAYERS} players, and {given} given."
            )
        sizes, spare = f"{counted(self.seats, 'role')} for {players} players", players - self.seats
        read_as = f"They are read as {self.counts_in_words()}."
        if spare < 0:
            raise InvalidInput(
                f"Too many roles: {sizes}. Take out {-spare}, or add {counted(-spare, 'player')}. {read_as}"
            )
        if players not in self.player_counts:
            raise InvalidInput(
                f"Too few roles: {sizes}. Add {spare}, "
                f'or put "..." after the role that fills the seats left. {read_as}'
            )
        return {role.name: role.seats + (spare if role.fills else 0) for role in self.roles}

    def counts_in_words(self) -> str:
        """Describe each role's count in words, and which role fills, before the number of players
        is known.
        """
        fixed = [f"{role.seats} × {role.name}" for role in self.roles if role.seats]
        return listing([*fixed, *(f"{role.name} for the rest" for role in self.roles if role.fills)])

    def pile_in_words(self, players: int) -> str:
        """Describe in words how many of each role are dealt to this many players, or refuse that number."""
        cards = listing(f"{count} × {name}" for name, count in self.pile(players).items() if count)
        return f"{counted(players, 'player')}: {cards}"

    def with_knowing(self, names: Iterable[str]) -> "RoleSet":
        """Return this set with the named roles marked so that their players know each other."""
        roles = {as_seen(role.name): role for role in self.roles}
        for name in names:
            if (role := roles.get(key := as_seen(tidy_name(name)))) is None:
                known = listing((quoted(role.name) for role in self.roles), "or")
                raise InvalidInput(f"{quoted(name)} is not one of the roles; use {known}.")
            if role.name not in self.shared:
                raise InvalidInput(f"Only one player is {quoted(role.name)}, so they have nobody to know.")
            roles[key] = role._replace(know_each_other=True)
        return RoleSet(tuple(roles.values()))


def parse_roles(text: str) -> RoleSet:
    """Read the roles of a deal as they were typed or pasted. A role that is named twice is counted twice."""
    return _playable(_typed_roles(text))


def on_one_line(text: str) -> str:
    """Rewrite a pasted list of roles as one line, without checking that it makes a whole deal."""
    return RoleSet(_typed_roles(text)).spelled()


def restore_roles(stored: str) -> RoleSet:
    """Read a set of roles in the form that `RoleSet.stored` writes.

    Only a number at the start of an entry is a count, and only commas separate the roles.
    """
    entries = []
    for entry in filter(None, map(tidy_name, _BETWEEN_STORED.split(stored))):
        parts = _STORED_ROLE.fullmatch(entry)
        assert parts is not None  # every part of the pattern is optional
        name = _ESCAPED_COMMA.sub(r"\1", parts["name"])
        entries.append(UnparsedRoleListEntry(entry, name, parts["count"], bool(parts["fills"])))
    return _playable(_merged(entries))


def _typed_roles(text: str) -> tuple[RoleWithCount, ...]:
    """Read a typed list of roles. Refuse one that comes to a single long name, as its separators
    were missed.
    """
    entries = read_role_list(text)
    if len(entries) == 1 and not entries[0].is_exact and re.search(r"\w[ /+&|.]+\w", entries[0].name):
        raise InvalidInput(
            f"{quoted(entries[0].name)} is read as one role, so everyone would get the same. "
            f'Put commas between the roles, as in "{EXAMPLE}".'
        )
    return _merged(entries)


def _merged(entries: Iterable[UnparsedRoleListEntry]) -> tuple[RoleWithCount, ...]:
    """Check each entry of a list, and add together those that name the same role."""
    roles: dict[str, RoleWithCount] = {}
    for role in map(_checked, entries):
        if first := roles.get(key := as_seen(role.name)):
            role = RoleWithCount(first.name, first.seats + role.seats, first.fills or role.fills)
        roles[key] = role
    return tuple(roles.values())


def _playable(roles: tuple[RoleWithCount, ...]) -> RoleSet:
    """Make a set of these roles, or refuse them if they could not be dealt to any number of players."""
    found = RoleSet(roles)
    if not roles:
        raise InvalidInput(f'No roles were given. Write them as in "{EXAMPLE}".')
    if len(filling := [quoted(role.name) for role in roles if role.fills]) > 1:
        raise InvalidInput(f'Only one role can fill the seats left, and {listing(filling)} have "...".')
    if found.seats > MOST_PLAYERS:
        raise InvalidInput(
            f"Too many roles: {found.seats}, and a deal is for at most {MOST_PLAYERS} players."
        )
    if not found.player_counts:
        raise InvalidInput(
            f"Too few roles: only {quoted(roles[0].name)} was given, "
            f'and a deal needs {FEWEST_PLAYERS} or more, as in "{EXAMPLE}".'
        )
    return found


def tidy_name(text: str) -> str:
    """Remove invisible characters from a name, and reduce each run of spaces to one."""
    return " ".join(visible(text).split())


def check_label(label: str, noun: str) -> None:
    """Refuse a name for a role or a kept set that is empty, too long or cannot be shown."""
    if not 0 < len(label) <= LONGEST_LABEL:
        raise InvalidInput(
            f"A {noun}'s name has 1 to {LONGEST_LABEL} characters, and {quoted(label)} has {len(label)}."
        )
    if not is_plain(label) or not as_seen(label):
        raise InvalidInput(f"The {noun} {quoted(label)} holds a character that cannot be shown.")


def _checked(entry: UnparsedRoleListEntry) -> RoleWithCount:
    """Turn one entry of a list into a role, or refuse its name or its count."""
    name, count, fills = tidy_name(entry.name), entry.count_text, entry.fills
    if fills and not name:
        raise InvalidInput(
            f'"..." goes straight after the role that fills the seats left, as in "{EXAMPLE}".'
        )
    if name.endswith(("...", "…")):
        raise InvalidInput(f'{quoted(entry.text)} has "..." twice; once is enough.')
    check_label(name, "role")
    if count is None:
        return RoleWithCount(name, 0 if fills else 1, fills)
    if len(count) > 2 or not (0 if fills else 1) <= int(count) <= MOST_PLAYERS:
        raise InvalidInput(
            f"A role is for 1 to {MOST_PLAYERS} players, and {quoted(entry.text)} is not. "
            "If the number is part of its name, put the name in double quotes."
        )
    return RoleWithCount(name, int(count), fills)


@dataclass
class _StoredRoleSet:
    """One kept set of roles as the JSON file holds it: the stored list, and the roles that know
    each other.
    """

    roles: str
    know: list[str] = field(default_factory=list)


class RoleSetNameTakenError(InvalidInput):
    """The error for keeping a set of roles under a name that already holds a different set."""


def kept_sets() -> dict[str, RoleSet]:
    """Return the user's kept sets of roles, sorted by name. A damaged file is refused, and never written
    over.
    """
    try:
        entries = TypeAdapter(dict[str, _StoredRoleSet]).validate_json(
            _path().read_text(encoding="utf-8-sig")
        )
        return {
            name: restore_roles(entries[name].roles).with_knowing(entries[name].know)
            for name in sorted(entries, key=as_seen)
        }
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise GmError(f"The kept sets cannot be read from {_path()}: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        reason = ": ".join([*map(str, fault["loc"]), f"{fault['msg']}."])
    except UnicodeDecodeError:
        reason = "It is not UTF-8."
    except InvalidInput as error:
        reason = str(error)
    raise GmError(f"The kept sets in {_path()} are damaged; mend or delete that file. {reason}")


def kept_set(name: str) -> RoleSet:
    """Return the kept set of roles with this name, whatever its capitals. An unknown name is refused."""
    sets = kept_sets()
    return sets[_known_name(name, sets)]


def keep_set(name: str, roles: RoleSet, *, replace: bool = False) -> None:
    """Save a set of roles under a name. Raises `RoleSetNameTakenError` if the name holds other roles, unless
    `replace`.
    """
    check_label(name := tidy_name(name), "set")
    with _changing() as sets:
        if (twin := spelling_of(name, sets)) is not None:
            if sets[twin] != roles and not replace:
                raise RoleSetNameTakenError(f"{quoted(twin)} is already kept, as: {sets[twin].described()}")
            del sets[twin]
        sets[name] = roles


def forget_set(name: str) -> RoleSet:
    """Delete a kept set of roles, and return the set that was deleted."""
    with _changing() as sets:
        return sets.pop(_known_name(name, sets))


def _path() -> Path:
    return home() / "role-sets.json"


def spelling_of(name: str, sets: dict[str, RoleSet]) -> str | None:
    """Return the kept set's name that matches this one apart from capitals, or None if there is none."""
    return next((spelling for spelling in sets if as_seen(spelling) == as_seen(tidy_name(name))), None)


def _known_name(name: str, sets: dict[str, RoleSet]) -> str:
    if (found := spelling_of(name, sets)) is None:
        others = f"use {listing(map(quoted, sets), 'or')}" if sets else "none has been kept yet"
        raise InvalidInput(f"There is no kept set called {quoted(name)}; {others}.")
    return found


@contextmanager
def _changing() -> Iterator[dict[str, RoleSet]]:
    """Lock the file of kept sets, yield the sets to be changed in place, and then write them back."""
    path = _path()
    try:
        with locked_for_change(path):
            yield (sets := kept_sets())
            entries = {
                name: asdict(_StoredRoleSet(roles.stored(), roles.knowing)) for name, roles in sets.items()
            }
            write_whole(path, json.dumps(entries, indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise GmError(f"The kept sets cannot be written to {path}: {error.strerror}.") from None
