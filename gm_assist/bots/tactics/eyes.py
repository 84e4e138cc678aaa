"""How a scenario's fields are read as short phrases called cues, such as `game.turn=3` or `is my.target`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import TypeAlias

from gm_assist.bots.models import role_field
from gm_assist.engine.model.viewers import may_see
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.deal import piles_of
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId

Cues: TypeAlias = list[str]

_OF_THE_ENGINE = ("turn", "out", "standing", "hand_count")
"""The fields that are not the file's own and are worth reading. VP are read as a lead."""
_STEPS = (0, 1, 2, 3, 5, 10)


def roughly(number: float) -> int:
    """Small numbers stay apart, and larger ones share a cue."""
    return max(step for step in _STEPS if step <= abs(number)) * (1 if number > 0 else -1)


class Named(dict[FieldValue, str]):
    """The cue for each value of something. Looking one up is quicker than wording it."""

    def __init__(self, name: str, simplify: Callable[[FieldValue], object] = str) -> None:
        super().__init__()
        self._name, self._simplify = name, simplify

    def __missing__(self, value: FieldValue) -> str:
        cue = self[value] = f"{self._name}={self._simplify(value)}"
        return cue


def family_of(cue: str) -> str:
    """What the cue gives a value of."""
    return cue.partition("=")[0]


Heeded: TypeAlias = frozenset[str] | None
"""The families of cue that are worth reading. With None, all are."""


class _Reader:
    """Reads the fields of one sort of thing, for one use."""

    def __init__(
        self, label: str, fields: Iterable[Field], heeded: Heeded, numbers: Callable[[int], int] = roughly
    ) -> None:
        self.plain: list[tuple[str, Named, Field | None]] = []
        """Each name with its cues; and the field, if it can be hidden."""
        self.lists: list[tuple[str, Named, Field | None]] = []
        self.players: list[tuple[str, tuple[str, str], Field | None]] = []
        self.pointers: list[tuple[str, str, Field | None]] = []
        for field in fields:
            name, kind, secret = field.name, field.type, None if field.seen == "all" else field
            family, names_players = f"{label}.{name}", (kind.item or kind).name == "player"
            if names_players and (heeded is None or f"is {family}" in heeded):
                self.pointers.append((name, f"is {family}", secret))
            if heeded is not None and family not in heeded:
                continue
            if names_players:
                self.players.append((name, (f"{family}=another", f"{family}=me"), secret))
            elif kind.item:
                self.lists.append((name, Named(family, roughly), secret))
            elif kind.name == "number":
                self.plain.append((name, Named(family, numbers), secret))
            elif kind.members or kind.name == "yesno":
                self.plain.append((name, Named(family), secret))

    def cues(self, things: FieldStore, thing: ThingId, seat: Seat) -> Cues:
        """Nothing, none and no are the usual case, and have no cue."""
        own = things[thing]
        cues = [
            named[value]
            for name, named, secret in self.plain
            if (value := own[name]) and (not secret or may_see(things, seat, thing, secret))
        ]
        for name, named, secret in self.lists:
            if (value := own[name]) and (not secret or may_see(things, seat, thing, secret)):
                cues.append(named[len(value)])
        for name, both, secret in self.players:
            if (value := own[name]) and (not secret or may_see(things, seat, thing, secret)):
                cues.append(both[seat in value if isinstance(value, tuple) else value == seat])
        return cues

    def naming(self, things: FieldStore, thing: ThingId, seat: Seat) -> Iterator[tuple[Seat, str]]:
        """Each player that one of the thing's fields names, with the cue for that."""
        for name, cue, secret in self.pointers:
            if (value := things[thing][name]) and (not secret or may_see(things, seat, thing, secret)):
                yield from ((one, cue) for one in (value if isinstance(value, tuple) else (value,)))


class Eyes:
    """How one scenario is read."""

    def __init__(self, book: Rulebook, heeded: Heeded) -> None:
        rules = book.field_rules
        own = {(owner, field.name) for owner, field in rules.stored if field.spec and not field.locked}
        worth_reading = {
            owner: [one for name, one in fields.items() if (owner, name) in own or name in _OF_THE_ENGINE]
            for owner, fields in rules.fields.items()
        }
        players = worth_reading["player"]
        self.book, self.has_vp = book, book.schedule.is_scored
        self.has_cards = book.registry.find(Faces) is not None
        self.game = _Reader("game", worth_reading["game"], heeded, partial(min, 40))
        self.me, self.rival = _Reader("my", players, heeded), _Reader("rival", players, heeded)
        self.pieces = {
            kind: _Reader(kind, worth_reading[kind], heeded, partial(min, 2)) for kind in book.scenario.pieces
        }
        self.numbers = [
            (one.name, Named(f"lead in {one.name}", roughly))
            for one in players
            if one.type.name == "number"
            and one.seen == "all"
            and (heeded is None or f"lead in {one.name}" in heeded)
        ]
        self.members = [one for one in players if one.type.members and one.seen == "all"]
        self.open_members = {
            kind: [one.name for one in worth_reading[kind] if one.type.members and one.seen == "all"]
            for kind in book.scenario.pieces
        }
        self.members_of_pieces = [
            (kind, spec.plural, name)
            for kind, spec in book.scenario.pieces.items()
            for name in (self.open_members[kind] if spec.names else ())
        ]
        hidden = (one for one in players if one.type.members and one.seen != "all")
        name = role_field(book)
        self.role = rules.fields["player"][name] if name else None if self.has_cards else next(hidden, None)
        """What decides a player's goal, as far as can be told. Each role has weights of its own."""
        self.infers_roles = bool(self.role and self.role.seen != "all")
        self.player = _Reader("their", (one for one in players if one is not self.role), heeded)
        self.their_role = Named(f"their.{self.role and self.role.name}")
        self.pile = next((one for one in piles_of(book) if self.role and one.field == self.role.name), None)
        """What the roles are dealt from."""

    def roles_seen(self, things: FieldStore, seat: Seat) -> dict[Seat, str | None]:
        if (field := self.role) is None:
            return {}
        return {
            player: role_of(field, things, player) if may_see(things, seat, player, field) else None
            for player in things[GAME]["players"]
        }


def role_of(field: Field, things: FieldStore, player: Seat) -> str | None:
    """Whoever may see it."""
    role: str | None = (
        field.derived.run(things, {"me": player}) if field.derived else things[player][field.name]
    )
    return role


@lru_cache(maxsize=32)
def eyes_for(book: Rulebook, heeded: Heeded = None) -> Eyes:
    return Eyes(book, heeded)
