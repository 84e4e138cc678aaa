"""Describes what one player knows of a game as cues. A field is read only if that player may see it."""

from functools import cached_property
from math import log

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.bots.learned.features import (
    CueFamilies,
    Cues,
    FeatureLabelCache,
    LearningFeatureSet,
    bucket,
    features_of,
)
from gm_assist.bots.learned.public_history import PublicActionHistory, history_of
from gm_assist.bots.learned.scores import as_last_measured
from gm_assist.engine.model.state import kind_of_thing
from gm_assist.engine.model.viewers import may_see
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, Seat, ThingId

_FEWEST_CARDS = 0.2
"""The number of unseen cards that a role counts as having when it seems impossible, for guessing at roles."""
_GUESS_SHARPNESS = 2.5
"""The power to which the odds of a guess are raised. Above 1, the likeliest guess is favoured even more."""
_RECENT_DEEDS = 6
"""How many of a player's latest public actions become cues."""
_MY_LEAD, _THEIR_LEAD = FeatureLabelCache("my lead", bucket), FeatureLabelCache("their lead", bucket)
_PLAYERS, _LIVING = FeatureLabelCache("players"), FeatureLabelCache("living")
_PHASE, _UNKNOWN_ROLES = FeatureLabelCache("phase"), FeatureLabelCache("unknown roles")


class SeatObservation:
    """What one player can see of one state of a game, described as the cues that the tactician
    has weights for.
    """

    def __init__(
        self,
        features: LearningFeatureSet,
        things: FieldStore,
        seat: Seat,
        history: PublicActionHistory | None,
    ) -> None:
        self.features, self.things, self.seat, self._history = features, things, seat, history
        self._roles = features.roles_seen(things, seat)
        self.role_of = self._roles.get
        """Returns a player's role, or None if the observer does not know it."""
        self.role = self.role_of(seat) or ""
        self._described: dict[ThingId, Cues] = {}

    @cached_property
    def rivals(self) -> list[Seat]:
        """The other players who are still in the game, and are not known to be on the observer's team."""
        things, seat, rules = self.things, self.seat, self.features.book.field_rules
        others = [other for other in things[GAME]["living"] if other != seat]
        if (name := rules.scenario.teams) is None or (team := rules.team_named(things, seat)) is None:
            return others
        field = rules.fields["player"][name]
        if field is self.features.role:
            return [other for other in others if self.role_of(other) != self.role]
        return [
            other
            for other in others
            if not may_see(things, seat, other, field) or rules.team_named(things, other) != team
        ]

    @cached_property
    def situation(self) -> Cues:
        """The cues for the game as a whole: the phase, the game's fields, the observer's own,
        and their leads.
        """
        features, things, seat, rivals = self.features, self.things, self.seat, self.rivals
        mine, of_game = things[seat], things[GAME]
        cues = [
            "always",
            _PHASE[of_game["phase"]],
            *features.game.cues(things, GAME, seat),
            *features.me.cues(things, seat, seat),
        ]
        if len(of_game["players"]) > 2:
            cues += _PLAYERS[len(of_game["players"])], _LIVING[len(of_game["living"])]
        if len(rivals) == 1:
            cues += features.only_rival.cues(things, rivals[0], seat)
        theirs = [things[rival] for rival in rivals]
        for name, cue_for in features.leads if rivals else ():
            if (my_number := mine[name]) is not None:
                best = theirs[0][name] or 0
                for other in theirs:  # which is quicker than `max` for so few
                    if (value := other[name] or 0) > best:
                        best = value
                cues.append(cue_for[my_number - best])
        if features.has_vp and rivals:
            cues.append(_MY_LEAD[mine["vp"] - max([other["vp"] for other in theirs])])
        if features.infers_roles:
            roles = [
                (self.role_of(other), things[other]["out"]) for other in of_game["players"] if other != seat
            ]
            cues += [f"{role} is {'out' if out else 'in'}" for role, out in roles if role]
            cues.append(_UNKNOWN_ROLES[sum(role is None for role, _ in roles)])
        return cues

    def describe(self, thing: ThingId) -> Cues:
        """Return the cues for a player or a piece, as a possible target of a move."""
        if (cues := self._described.get(thing)) is None:
            kind = kind_of_thing(self.things, thing)
            cues = (
                self._describe_player(Seat(thing)) if kind == "player" else self._describe_piece(thing, kind)
            )
            self._described[thing] = cues
        return cues

    def describe_value(self, value: FieldValue) -> Cues:
        """Return the cues for a member of a set, from who else has it: the observer, or a piece
        of every game.
        """
        things, features = self.things, self.features
        cues = [
            f"is my {field.name}"
            for field in features.player_members
            if things[self.seat][field.name] == value
        ]
        for kind, plural, name in features.fixed_piece_members:
            for piece in (piece for piece in things[GAME][plural] if things[piece][name] == value):
                cues += features.pieces[kind].cues(things, piece, self.seat)
        return [*cues, "is a known role"] if value in self._known_roles else cues

    def describe_match(self, holder: ThingId, piece: ThingId) -> Cues:
        """Return cues for whether a holder has what a piece calls for, such as a stone of its element."""
        held, kind = self.things[holder], kind_of_thing(self.things, piece)
        values = (
            (name, self.things[piece][name])
            for of, _, name in self.features.fixed_piece_members
            if of == kind
        )
        fields = self.features.book.field_rules.fields[kind_of_thing(self.things, holder)]
        return [
            f"has its {name}"
            for name, value in values
            if value in fields and fields[value].seen == "all" and held.get(value)
        ]

    def score_of_guess(self, role: str, player: Seat, action: str, args: Args) -> float:
        """Return the log-odds, by counting the unseen cards, that a player has a role.

        It is 0 if that is known.

        If the same guess has been made before and the role is still unknown, the guess is taken to be wrong.
        """
        if self.role_of(player) or role not in self._unseen_roles or not self._history:
            return 0
        suffered = self._history.suffered[player]
        was_wrong = suffered and f"suffered {self._history.name_of(action, args)}" in suffered
        return _GUESS_SHARPNESS * log(
            _FEWEST_CARDS if was_wrong else max(self._unseen_roles[role], _FEWEST_CARDS)
        )

    @cached_property
    def _known_roles(self) -> list[str]:
        players = self.things[GAME]["players"] if self.features.infers_roles else ()
        return [role for role in map(self.role_of, players) if role]

    @cached_property
    def _unseen_roles(self) -> dict[str, int]:
        """How many cards of each role the observer has not seen, whether they are dealt or left
        in the pile.
        """
        cards = self.features.role_pile.cards(self.things) if self.features.role_pile else {}
        return {card: count - self._known_roles.count(card) for card, count in cards.items()}

    def _describe_player(self, player: Seat) -> Cues:
        features, things, seat = self.features, self.things, self.seat
        if player == seat:
            return ["is me"]
        cues = [
            "is a rival" if player in self.rivals else "is no rival",
            *features.other_player.cues(things, player, seat),
        ]
        cues += [cue for named, cue in self._players_named if named == player]
        if role := self.role_of(player):
            cues.append(features.their_role[role])
        if features.has_vp:
            vp = things[player]["vp"]
            cues.append(_THEIR_LEAD[vp - things[seat]["vp"]])
            cues += (
                ["is the strongest rival"] if all(things[rival]["vp"] <= vp for rival in self.rivals) else []
            )
        if self._history:
            cues += [] if role else ["role unknown"]
            label = self._victim_labels
            cues += [cue_for[label[victim]] for cue_for, victim in self._history.did[player][-_RECENT_DEEDS:]]
            cues += self._history.suffered[player]
        return cues

    @cached_property
    def _players_named(self) -> list[tuple[Seat, str]]:
        features, things, seat = self.features, self.things, self.seat
        return [
            *features.me.players_named(things, seat, seat),
            *features.game.players_named(things, GAME, seat),
        ]

    @cached_property
    def _victim_labels(self) -> dict[Seat | None, str]:
        """The word in a cue for each player whom an action was aimed at: their role, "me" or "someone"."""
        return {
            None: "nobody",
            **{player: role or "someone" for player, role in self._roles.items()},
            self.seat: "me",
        }

    def _describe_piece(self, piece: ThingId, kind: str) -> Cues:
        things, features = self.things, self.features
        cues = features.pieces[kind].cues(things, piece, self.seat)
        cues += [f"is {things[piece]['name']}"] if features.book.scenario.pieces[kind].names else []
        field_holding = {things[piece][name]: name for name in features.piece_members[kind]}
        for field in features.player_members:
            if (mine := things[self.seat][field.name]) and mine in field_holding:
                cues.append(f"its {field_holding[mine]} is my {field.name}")
        return cues


def observe(situation: BotDecisionContext, seat: Seat, families: CueFamilies = None) -> SeatObservation:
    """Return what a player can see of the game as it stands, limited to some families of cue if
    those are given.
    """
    observation: SeatObservation | None = situation.state_cache.get((families, seat))
    if observation is None:
        features = features_of((game := situation.game).book, families)
        history = history_of(game) if features.infers_roles else None
        observation = SeatObservation(features, as_last_measured(game), seat, history)
        situation.state_cache[families, seat] = observation
    return observation
