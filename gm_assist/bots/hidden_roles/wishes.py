"""Works out what each deed and each danger is worth to one player, from their motives and their beliefs."""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.deeds import Deed
from gm_assist.autoplay.projected_scores import measured_now
from gm_assist.bots.hidden_roles.beliefs import beliefs_in
from gm_assist.bots.hidden_roles.likelihoods import DeedAt, share_that_applies
from gm_assist.bots.hidden_roles.tuning import TUNING
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.viewers import TABLE
from gm_assist.mechanics.motives import OTHER, Motive, ScenarioMotives
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


class Consideration(NamedTuple):
    """A motive together with the player whom it is about. A bot's private reason names one such pair."""

    motive: Motive
    other: Seat


def _as_read_by(motive: Motive, situation: BotDecisionContext) -> FieldStore:
    """Return the fields on which to test a motive's condition.

    If the condition reads a fact, the facts are first measured again from the table as it stands.
    """
    if not motive.reads_a_fact:
        return situation.game.state.things
    things: FieldStore | None = situation.state_cache.get(measured_now)
    return things or situation.state_cache.setdefault(measured_now, measured_now(situation.game))


class Wishes:
    """What one player wants as the game stands, by the motives of their role and what they believe."""

    def __init__(
        self,
        situation: BotDecisionContext,
        motives: ScenarioMotives,
        seat: Seat,
        ignored: Container[object] = (),
    ) -> None:
        """Weigh up a player's motives. Any motive or consideration that is `ignored` is left out."""
        self.seat, self.beliefs = seat, beliefs_in(situation, motives)
        self.odds = self.beliefs.odds_for(seat)
        """What the player believes of each player's role."""
        things = situation.game.state.things
        self.role: str = things[seat][motives.role.name]
        self.worths: dict[Consideration, float] = {}
        """The worth of each consideration that applies, allowing for doubt about the other's role."""
        self.deeds = defaultdict[DeedAt, float](float)
        """What a success of each deed is worth."""
        self.poses = defaultdict[DeedAt, float](float)
        """What it is worth to be seen trying each deed."""
        self.suffering = defaultdict[DeedAt, float](float)
        """What it is worth to have each deed done to the player, by each other player."""
        self.nearness = defaultdict[Seat, float](float)
        others = [other for other in things[GAME]["living"] if other != seat]
        provocations = self.beliefs.provocations(seat)
        for motive in motives.of_role[self.role]:
            spec = motive.spec
            for other in [seat] if motive.concerns_only_me else others:
                if (
                    (motive.went_for and (motive, other) not in provocations)
                    or (spec.other_is_my and things[seat][spec.other_is_my] != other)
                    or not (worth := spec.worth * share_that_applies(motive, self.odds[other]))
                    or (
                        motive.holds
                        and not motive.holds(_as_read_by(motive, situation), {ACTOR: seat, OTHER: other})
                    )
                    or (ignored and (motive in ignored or (motive, other) in ignored))
                ):
                    continue
                self.worths[Consideration(motive, other)] = worth
                if motive.kind == "deed":
                    self.deeds[motive.subject, other] += worth
                elif motive.kind == "suffers":
                    self.suffering[motive.subject, other] += worth
                elif motive.kind == "near":
                    self.nearness[other] += worth
                else:
                    for deed, share in self.pose_shares(motive.subject).items():
                        self.poses[deed] += worth * share

    def pose_shares(self, role: str) -> dict[DeedAt, float]:
        """Return the share of the worth of posing as `role` that each deed earns.

        The result is empty once the player's role is public. A share shrinks as the public comes to believe
        the pose, and each time the player repeats the deed.
        """
        if not self.beliefs.is_masked(self.seat):
            return {}
        public, done = self.beliefs.odds_for(TABLE)[self.seat], self.beliefs.deeds
        if len(public) == 1 or role not in public:
            return {}
        return {
            deed: margin * (1 - public[role]) * TUNING.pose_fading ** done[Deed(self.seat, *deed)]
            for deed, margin in self.beliefs.likelihoods(self.seat).typical_of(role).items()
        }

    def gain_from(self, deed: DeedAt, progress: float, *, is_later: bool = False) -> float:
        """Return the worth of one attempt at a deed, including its worth as a pose.

        `progress` is the share of a success that one attempt brings on average. With `is_later`, the attempt
        comes after this activation, and a pose counts for less because it is not worth a detour.
        """
        pose = self.poses.get(deed, 0) * (TUNING.later_pose_share if is_later else 1)
        return self.deeds.get(deed, 0) * progress + pose

    def chance_of_suffering(self, name: str, other: Seat) -> float:
        """Return the chance that `other` tries the deed `name` on this player, if `other` is in reach."""
        chance = self.beliefs.chance_of_deed(other, self.odds[other], (name, self.seat))
        has_tried = (other, name, self.seat) in self.beliefs.deeds
        return max(chance, TUNING.threat_once_attacked) if has_tried else chance

    def considerations_for(self, deed: DeedAt) -> list[Consideration]:
        """Return the considerations that speak for a deed, the weightiest first."""
        found = [
            one
            for one, worth in self.worths.items()
            if worth > 0
            and (
                deed in self.pose_shares(one.motive.subject)
                if one.motive.kind == "pose"
                else one.motive.kind == "deed" and (one.motive.subject, one.other) == deed
            )
        ]
        return sorted(found, key=self.worths.__getitem__, reverse=True)
