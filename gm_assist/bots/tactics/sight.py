"""What one seat knows, as cues. A tactician learns a weight for each cue beside each move.

A field is read only if the seat may see it.
"""

from functools import cached_property
from math import log

from gm_assist.bots.tactics.eyes import Cues, Eyes, Named, roughly
from gm_assist.bots.tactics.witness import Witness
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import may_see
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, ThingId

_UNLIKELY = 0.2
_TRUST = 2.5
"""Above 1, it favours the likeliest guess by more than the odds."""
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
        self._roles = eyes.roles_seen(things, seat)
        self.role_of = self._roles.get
        self.role = self.role_of(seat) or ""
        self._described: dict[ThingId, Cues] = {}

    @cached_property
    def known_roles(self) -> list[str]:
        players = self.things[GAME]["players"] if self.eyes.infers_roles else ()
        return [role for role in map(self.role_of, players) if role]

    @cached_property
    def _unseen(self) -> dict[str, int]:
        cards = self.eyes.pile.cards(self.things) if self.eyes.pile else {}
        return {card: count - self.known_roles.count(card) for card, count in cards.items()}

    def worth_of_naming(self, role: str, player: Seat, action: str, args: Args) -> float:
        """For a move that names a role beside a player: its log-odds by counting cards, if it is a guess.

        A role that was named so before, and is still not known, is taken to be wrong.
        """
        if self.role_of(player) or role not in self._unseen or not self._witness:
            return 0
        suffered = self._witness.suffered[player]
        is_wrong = suffered and f"suffered {self._witness.deed(action, args)}" in suffered
        return _TRUST * log(_UNLIKELY if is_wrong else max(self._unseen[role], _UNLIKELY))

    @cached_property
    def rivals(self) -> list[Seat]:
        """Those who are in the game, and not known to be on the seat's team."""
        things, seat, rules = self.things, self.seat, self.eyes.book.field_rules
        others = [one for one in things[GAME]["living"] if one != seat]
        if (name := rules.scenario.teams) is None or (team := rules.team_named(things, seat)) is None:
            return others
        field = rules.fields["player"][name]
        if field is self.eyes.role:
            return [one for one in others if self.role_of(one) != self.role]
        return [
            one
            for one in others
            if not may_see(things, seat, one, field) or rules.team_named(things, one) != team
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
        theirs = [things[one] for one in rivals]
        for name, named in eyes.numbers if rivals else ():
            if (mine := own[name]) is not None:
                best = theirs[0][name] or 0
                for other in theirs:  # which is quicker than `max` for so few
                    if (value := other[name] or 0) > best:
                        best = value
                cues.append(named[mine - best])
        if eyes.has_vp and rivals:
            cues.append(_LEAD[own["vp"] - max([one["vp"] for one in theirs])])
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
        cues += [cue for named, cue in self._named if named == player]
        if role := self.role_of(player):
            cues.append(eyes.their_role[role])
        if eyes.has_vp:
            vp = things[player]["vp"]
            cues.append(_THEIR_LEAD[vp - things[seat]["vp"]])
            cues += ["is the strongest rival"] if all(things[one]["vp"] <= vp for one in self.rivals) else []
        if self._witness:
            cues += [] if role else ["role unknown"]
            whom = self._whom
            cues += [cue[whom[target]] for cue, target in self._witness.did[player][-6:]]
            cues += self._witness.suffered[player]
        return cues

    @cached_property
    def _named(self) -> list[tuple[Seat, str]]:
        eyes, things, seat = self.eyes, self.things, self.seat
        return [*eyes.me.naming(things, seat, seat), *eyes.game.naming(things, GAME, seat)]

    @cached_property
    def _whom(self) -> dict[Seat | None, str]:
        """What the seat takes each aim of a deed for."""
        return {
            None: "nobody",
            **{one: role or "someone" for one, role in self._roles.items()},
            self.seat: "me",
        }

    def _piece(self, piece: ThingId, kind: str) -> Cues:
        things, reader = self.things, self.eyes.pieces[kind]
        cues = reader.cues(things, piece, self.seat)
        cues += [f"is {things[piece]['name']}"] if self.eyes.book.scenario.pieces[kind].names else []
        open_ = {things[piece][name]: name for name in self.eyes.open_members[kind]}
        for field in self.eyes.members:
            if (mine := things[self.seat][field.name]) and mine in open_:
                cues.append(f"its {open_[mine]} is my {field.name}")
        return cues
