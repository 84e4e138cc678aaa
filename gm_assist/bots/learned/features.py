"""Turns a scenario's fields into the tactician's features: cues such as `game.turn=3` or `is my.target`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import TypeAlias

from gm_assist.autoplay.models import role_field
from gm_assist.engine.model.viewers import may_see
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.deal import piles_of
from gm_assist.scenario.expressions.fields import CompiledField
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue, Seat, ThingId

Cues: TypeAlias = list[str]
CueFamilies: TypeAlias = frozenset[str] | None
"""The families of cue that are worth reading, such as `game.turn`. None stands for every family."""

_BUILT_IN_FIELDS = ("turn", "out", "standing", "hand_count")
"""The fields that the tactician reads besides the scenario's own. VP are read separately, as a lead."""
_BUCKETS = (0, 1, 2, 3, 5, 10)


def bucket(number: float) -> int:
    """Round a number towards zero to 0, 1, 2, 3, 5 or 10, so that larger numbers share a cue."""
    return max(step for step in _BUCKETS if step <= abs(number)) * (1 if number > 0 else -1)


def family_of(cue: str) -> str:
    """Return the part of a cue before its value, as `game.turn` for `game.turn=3`."""
    return cue.partition("=")[0]


class FeatureLabelCache(dict[FieldValue, str]):
    """A cache from each value of one feature to its cue, as from 3 to `game.turn=3`, which fills itself."""

    def __init__(self, family: str, simplify: Callable[[FieldValue], object] = str) -> None:
        super().__init__()
        self._family, self._simplify = family, simplify

    def __missing__(self, value: FieldValue) -> str:
        cue = self[value] = f"{self._family}={self._simplify(value)}"
        return cue


class _FieldFeaturizer:
    """Reads the fields of the game, of a player or of one kind of piece as cues, each with a
    label in front.
    """

    def __init__(
        self,
        label: str,
        fields: Iterable[CompiledField],
        families: CueFamilies,
        numbers: Callable[[int], int] = bucket,
    ) -> None:
        # Each entry is a field's name, its cues, and the field itself if it can be hidden from a player.
        self._plain: list[tuple[str, FeatureLabelCache, CompiledField | None]] = []
        self._lists: list[tuple[str, FeatureLabelCache, CompiledField | None]] = []
        self._players: list[tuple[str, tuple[str, str], CompiledField | None]] = []
        self._pointers: list[tuple[str, str, CompiledField | None]] = []
        for field in fields:
            name, kind, secret = field.name, field.type, None if field.seen == "all" else field
            family, names_players = f"{label}.{name}", (kind.item or kind).name == "player"
            if names_players and (families is None or f"is {family}" in families):
                self._pointers.append((name, f"is {family}", secret))
            if families is not None and family not in families:
                continue
            if names_players:
                self._players.append((name, (f"{family}=another", f"{family}=me"), secret))
            elif kind.item:
                self._lists.append((name, FeatureLabelCache(family, bucket), secret))
            elif kind.name == "number":
                self._plain.append((name, FeatureLabelCache(family, numbers), secret))
            elif kind.members or kind.name == "yesno":
                self._plain.append((name, FeatureLabelCache(family), secret))

    def cues(self, things: FieldStore, thing: ThingId, seat: Seat) -> Cues:
        """Return the cues for the fields of a thing that a player can see. Zero, empty and no have no cue."""
        fields = things[thing]
        cues = [
            cue_for[value]
            for name, cue_for, secret in self._plain
            if (value := fields[name]) and (not secret or may_see(things, seat, thing, secret))
        ]
        for name, cue_for, secret in self._lists:
            if (value := fields[name]) and (not secret or may_see(things, seat, thing, secret)):
                cues.append(cue_for[len(value)])
        for name, another_or_me, secret in self._players:
            if (value := fields[name]) and (not secret or may_see(things, seat, thing, secret)):
                cues.append(another_or_me[seat in value if isinstance(value, tuple) else value == seat])
        return cues

    def players_named(self, things: FieldStore, thing: ThingId, seat: Seat) -> Iterator[tuple[Seat, str]]:
        """Yield each player whom a visible field of a thing names, with a cue such as `is my.target`."""
        for name, cue, secret in self._pointers:
            if (value := things[thing][name]) and (not secret or may_see(things, seat, thing, secret)):
                yield from ((player, cue) for player in (value if isinstance(value, tuple) else (value,)))


class LearningFeatureSet:
    """The features that the tactician reads in games of one scenario: which fields become cues, and how."""

    def __init__(self, book: Rulebook, families: CueFamilies) -> None:
        rules = book.field_rules
        declared = {(owner, field.name) for owner, field in rules.stored if field.spec and not field.locked}
        readable = {
            owner: [
                field
                for name, field in fields.items()
                if (owner, name) in declared or name in _BUILT_IN_FIELDS
            ]
            for owner, fields in rules.fields.items()
        }
        of_players = readable["player"]
        public = [field for field in of_players if field.seen == "all"]
        self.book, self.has_vp = book, book.schedule.is_scored
        self.has_cards = book.registry.find(DeckCardEffects) is not None
        self.game = _FieldFeaturizer("game", readable["game"], families, partial(min, 40))
        self.me = _FieldFeaturizer("my", of_players, families)
        self.only_rival = _FieldFeaturizer("rival", of_players, families)
        self.pieces = {
            kind: _FieldFeaturizer(kind, readable[kind], families, partial(min, 2))
            for kind in book.scenario.pieces
        }
        self.leads = [
            (field.name, FeatureLabelCache(f"lead in {field.name}", bucket))
            for field in public
            if field.type.name == "number" and (families is None or f"lead in {field.name}" in families)
        ]
        """Each public number that players have, with the cues for a player's lead in it over their rivals."""
        self.player_members = [field for field in public if field.type.members]
        """The players' public fields that hold a member of a set, such as an element."""
        self.piece_members = {
            kind: [field.name for field in readable[kind] if field.type.members and field.seen == "all"]
            for kind in book.scenario.pieces
        }
        """By kind of piece, the names of its public fields that hold a member of a set."""
        self.fixed_piece_members = [
            (kind, spec.plural, name)
            for kind, spec in book.scenario.pieces.items()
            for name in (self.piece_members[kind] if spec.names else ())
        ]
        """The kind, the plural and the field's name, for each such field of the pieces that
        every game has.
        """
        hidden = (field for field in of_players if field.type.members and field.seen != "all")
        name = role_field(book)
        self.role = rules.fields["player"][name] if name else None if self.has_cards else next(hidden, None)
        """The field that decides a player's goal, as far as can be told. Each role has weights of its own."""
        self.infers_roles = bool(self.role and self.role.seen != "all")
        self.other_player = _FieldFeaturizer(
            "their", (field for field in of_players if field is not self.role), families
        )
        self.their_role = FeatureLabelCache(f"their.{self.role and self.role.name}")
        self.role_pile = next(
            (pile for pile in piles_of(book) if self.role and pile.field == self.role.name), None
        )
        """The pile of cards that the roles are dealt from, if there is one."""

    def roles_seen(self, things: FieldStore, seat: Seat) -> dict[Seat, str | None]:
        """Return every player's role as one player knows it, with None for a role that is hidden
        from them.
        """
        if (field := self.role) is None:
            return {}
        return {
            player: role_of(field, things, player) if may_see(things, seat, player, field) else None
            for player in things[GAME]["players"]
        }


def role_of(field: CompiledField, things: FieldStore, player: Seat) -> str | None:
    """Return a player's value of the role field, without checking who may see it."""
    role: str | None = (
        field.derived.run(things, {"me": player}) if field.derived else things[player][field.name]
    )
    return role


@lru_cache(maxsize=32)
def features_of(book: Rulebook, families: CueFamilies = None) -> LearningFeatureSet:
    """Return the tactician's features for a scenario, limited to some families of cue if those are given."""
    return LearningFeatureSet(book, families)
