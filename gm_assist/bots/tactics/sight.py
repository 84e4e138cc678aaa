"""What one seat knows, as short phrases called cues, such as `game.turn=3` or `is my target`.

A tactician learns a weight for each cue beside each move. Every field is read here, and only if the seat may
see it.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import TypeAlias

from gm_assist.bots.models import role_field
from gm_assist.bots.tactics.witness import Witness
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.visibility import may_see
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, ThingId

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


class _Reader:
    """Reads the fields of one sort of thing, for one use."""

    def __init__(self, label: str, fields: Iterable[Field], numbers: Callable[[int], int] = roughly) -> None:
        self.plain: list[tuple[str, Named, Field | None]] = []
        """Each name with its cues; and the field, if it can be hidden."""
        self.lists: list[tuple[str, Named, Field | None]] = []
        self.players: list[tuple[str, str, Field | None]] = []
        for field in fields:
            name, kind, secret = field.name, field.type, None if field.seen == "all" else field
            if (kind.item or kind).name == "player":
                self.players.append((name, f"{label}.{name}", secret))
            elif kind.item:
                self.lists.append((name, Named(f"{label}.{name}", roughly), secret))
            elif kind.name == "number":
                cues = Named(f"{label}.{name}", numbers)
                self.plain.append((name, cues, secret))
            elif kind.members or kind.name == "yesno":
                self.plain.append((name, Named(f"{label}.{name}"), secret))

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
        for name, label, secret in self.players:
            if (value := own[name]) and (not secret or may_see(things, seat, thing, secret)):
                is_me = seat in value if isinstance(value, tuple) else value == seat
                cues.append(f"{label}=me" if is_me else f"{label}=another")
        return cues

    def naming(self, things: FieldStore, thing: ThingId, seat: Seat, player: Seat) -> Cues:
        """The thing's fields that name this player."""
        return [
            f"is {label}"
            for name, label, secret in self.players
            if ((value := things[thing][name]) == player or (isinstance(value, tuple) and player in value))
            and (not secret or may_see(things, seat, thing, secret))
        ]


class Eyes:
    """How one scenario is read."""

    def __init__(self, book: Rulebook) -> None:
        rules = book.field_rules
        own = {(owner, field.name) for owner, field in rules.stored if field.spec and not field.locked}
        worth_reading = {
            owner: [one for name, one in fields.items() if (owner, name) in own or name in _OF_THE_ENGINE]
            for owner, fields in rules.fields.items()
        }
        players = worth_reading["player"]
        self.book, self.has_vp = book, book.schedule.is_scored
        self.game = _Reader("game", worth_reading["game"], partial(min, 40))
        self.me, self.rival, self.player = (_Reader(label, players) for label in ("my", "rival", "their"))
        self.pieces = {
            kind: _Reader(kind, worth_reading[kind], partial(min, 2)) for kind in book.scenario.pieces
        }
        self.numbers = [
            (one.name, Named(f"lead in {one.name}", roughly))
            for one in players
            if one.type.name == "number" and one.seen == "all"
        ]
        self.members = [one for one in players if one.type.members and one.seen == "all"]
        self.members_of_pieces = [
            (kind, spec.plural, one.name)
            for kind, spec in book.scenario.pieces.items()
            for one in worth_reading[kind]
            if spec.names and one.type.members and one.seen == "all"
        ]
        hidden = (one for one in players if one.type.members and one.seen != "all")
        name = role_field(book)
        self.role = (
            rules.fields["player"][name]
            if name
            else None
            if book.registry.find(Faces)
            else next(hidden, None)
        )
        """What decides a player's goal, as far as can be told. Each role has weights of its own."""
        self.infers_roles = bool(self.role and self.role.seen != "all")


@lru_cache(maxsize=8)
def eyes_for(book: Rulebook) -> Eyes:
    return Eyes(book)


_LEAD, _THEIR_LEAD = Named("my lead", roughly), Named("their lead", roughly)
_PLAYERS, _LIVING, _PHASE, _UNKNOWN = (
    Named("players"),
    Named("living"),
    Named("phase"),
    Named("unknown roles"),
)


class Sight:
    """One seat's knowledge of one state."""

    def __init__(self, eyes: Eyes, things: FieldStore, seat: Seat, witness: Witness | None) -> None:
        self.eyes, self.things, self.seat, self._witness = eyes, things, seat, witness
        self._roles = (
            {player: self._seen_role(player) for player in things[GAME]["players"]} if eyes.role else {}
        )
        self.role_of = self._roles.get
        self.role = self.role_of(seat) or ""
        self._described: dict[ThingId, Cues] = {}

    def _seen_role(self, player: Seat) -> str | None:
        field, things = self.eyes.role, self.things
        if field is None or not may_see(things, self.seat, player, field):
            return None
        role: str | None = (
            field.derived.run(things, {"me": player}) if field.derived else things[player][field.name]
        )
        return role

    @cached_property
    def known_roles(self) -> list[str]:
        players = self.things[GAME]["players"] if self.eyes.infers_roles else ()
        return [role for role in map(self.role_of, players) if role]

    def has_suffered(self, thing: ThingId, action: str, args: Args) -> bool:
        """Whether the table has seen this very thing done to that player."""
        suffered = self._witness.suffered.get(Seat(thing)) if self._witness else None
        return bool(suffered and self._witness and self._witness.deed(action, args) in suffered)

    @cached_property
    def rivals(self) -> list[Seat]:
        """Those who are in the game, and not known to be on the seat's team."""
        things, seat, rules = self.things, self.seat, self.eyes.book.field_rules
        others = [one for one in things[GAME]["living"] if one != seat]
        if (name := rules.scenario.teams) is None or things[seat][name] is None:
            return others
        field = rules.fields["player"][name]
        return [
            one
            for one in others
            if not may_see(things, seat, one, field) or things[one][name] != things[seat][name]
        ]

    @cached_property
    def situation(self) -> Cues:
        eyes, things, seat, rivals = self.eyes, self.things, self.seat, self.rivals
        own, of_game = things[seat], things[GAME]
        cues = [
            "always",
            _PHASE[of_game["phase"]],
            *eyes.game.cues(things, GAME, seat),
            *eyes.me.cues(things, seat, seat),
        ]
        if len(of_game["players"]) > 2:
            cues += _PLAYERS[len(of_game["players"])], _LIVING[len(of_game["living"])]
        if len(rivals) == 1:
            cues += eyes.rival.cues(things, rivals[0], seat)
        for name, named in eyes.numbers if rivals else ():
            if (mine := own[name]) is not None:
                cues.append(named[mine - max([things[one][name] or 0 for one in rivals])])
        if eyes.has_vp and rivals:
            cues.append(_LEAD[own["vp"] - max([things[one]["vp"] for one in rivals])])
        if eyes.infers_roles:
            roles = [(self.role_of(one), things[one]["out"]) for one in of_game["players"] if one != seat]
            cues += [f"{role} is {'out' if out else 'in'}" for role, out in roles if role]
            cues.append(_UNKNOWN[sum(role is None for role, _ in roles)])
        return cues

    def describe(self, thing: ThingId) -> Cues:
        """A player or a piece."""
        if (cues := self._described.get(thing)) is None:
            kind = kind_of_thing(self.things, thing)
            cues = self._player(Seat(thing)) if kind == "player" else self._piece(thing, kind)
            self._described[thing] = cues
        return cues

    def describe_value(self, value: FieldValue) -> Cues:
        """A member of a set, by what else has it: the seat itself, or a piece that is always there."""
        things, eyes = self.things, self.eyes
        cues = [f"is my {one.name}" for one in eyes.members if things[self.seat][one.name] == value]
        for kind, plural, name in eyes.members_of_pieces:
            for piece in (piece for piece in things[GAME][plural] if things[piece][name] == value):
                cues += eyes.pieces[kind].cues(things, piece, self.seat)
        return [*cues, "is a known role"] if value in self.known_roles else cues

    def has_for(self, holder: ThingId, piece: ThingId) -> Cues:
        """Whether the holder has any of what one of the piece's fields names, as a stone of its element."""
        own, kind = self.things[holder], kind_of_thing(self.things, piece)
        values = (
            (name, self.things[piece][name]) for of, _, name in self.eyes.members_of_pieces if of == kind
        )
        fields = self.eyes.book.field_rules.fields[kind_of_thing(self.things, holder)]
        return [
            f"has its {name}"
            for name, value in values
            if value in fields and fields[value].seen == "all" and own.get(value)
        ]

    def _player(self, player: Seat) -> Cues:
        eyes, things, seat = self.eyes, self.things, self.seat
        if player == seat:
            return ["is me"]
        cues = [
            "is a rival" if player in self.rivals else "is no rival",
            *eyes.player.cues(things, player, seat),
        ]
        cues += eyes.me.naming(things, seat, seat, player) + eyes.game.naming(things, GAME, seat, player)
        if eyes.has_vp:
            vp = things[player]["vp"]
            cues.append(_THEIR_LEAD[vp - things[seat]["vp"]])
            cues += ["is the strongest rival"] if all(things[one]["vp"] <= vp for one in self.rivals) else []
        if self._witness:
            cues += [] if self.role_of(player) else ["role unknown"]
            cues += (
                f"did {deed} to {self._to_me(target)}" for deed, target in self._witness.did[player][-6:]
            )
            cues += (f"suffered {deed}" for deed in dict.fromkeys(self._witness.suffered[player]))
        return cues

    def _to_me(self, player: Seat | None) -> str:
        return (
            "nobody" if player is None else "me" if player == self.seat else self.role_of(player) or "someone"
        )

    def _piece(self, piece: ThingId, kind: str) -> Cues:
        things, reader = self.things, self.eyes.pieces[kind]
        cues = reader.cues(things, piece, self.seat)
        cues += [f"is {things[piece]['name']}"] if self.eyes.book.scenario.pieces[kind].names else []
        open_ = {things[piece][name]: name for name, _, secret in reader.plain if not secret}
        for field in self.eyes.members:
            if (mine := things[self.seat][field.name]) and mine in open_:
                cues.append(f"its {open_[mine]} is my {field.name}")
        return cues
