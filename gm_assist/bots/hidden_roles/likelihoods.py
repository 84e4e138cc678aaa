"""Works out how likely a player is to try each deed, for each role that they could have.

This is the likelihood in the bots' use of Bayes' rule. It takes a player to pick a deed with a chance that
grows with its worth to them (Luce's choice rule), and now and then to pick one at random.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import log
from typing import NamedTuple, TypeAlias

from gm_assist.bots.hidden_roles.tuning import TUNING
from gm_assist.mechanics.motives import Motive, ScenarioMotives
from gm_assist.scenario.field_store import Seat

RoleOdds: TypeAlias = Mapping[str, float]
"""The probability that one player has each role. A role that is impossible is left out."""
DeedAt: TypeAlias = tuple[str, Seat]
"""The name of a deed, and the player whom it is aimed at."""
Provocations: TypeAlias = frozenset[tuple[Motive, Seat]]
"""Each motive that has an `other_went_for`, with each player who has done what it asks for."""


class PublicStanding(NamedTuple):
    """What everyone knows that bears on the deeds of any player, in a form that can key a cache."""

    motives: ScenarioMotives
    pile: tuple[tuple[str, int], ...]
    roles: tuple[tuple[Seat, str | None], ...]
    """Each player with the role that the others knew them by when they acted, or None if it was secret."""
    sees: frozenset[tuple[str, str]]
    """The pairs of roles in which the first is told who has the second."""


class DeedChances(NamedTuple):
    """The chances of a player's deeds if they have one role, and one player is named in their secret field."""

    chances: dict[DeedAt, float]
    logs: dict[DeedAt, float]


def share_that_applies(motive: Motive, odds: RoleOdds) -> float:
    """Return the probability that a player whose role has these odds is one whom a motive is about."""
    roles = motive.spec.other_is
    return sum([odds.get(role, 0) for role in roles]) if roles else 1


def typical_deeds(worths: Mapping[str, Mapping[DeedAt, float]], role: str) -> dict[DeedAt, float]:
    """Return how much likelier each deed is for one role than for roles in general, given each role's worths."""
    shares = {name: _shares(by_deed) for name, by_deed in worths.items()}
    margins = {
        deed: share - sum([other.get(deed, 0) for other in shares.values()]) / len(shares)
        for deed, share in shares.get(role, {}).items()
    }
    return {deed: margin for deed, margin in margins.items() if margin > 0}


def _appeal(worth: float) -> float:
    return worth**TUNING.reading_sharpness if worth > 0 else 0


def _shares(worths: Mapping[DeedAt, float]) -> dict[DeedAt, float]:
    total = sum(map(_appeal, worths.values())) + _appeal(TUNING.worth_of_idling)
    return {deed: _appeal(worth) / total for deed, worth in worths.items() if worth > 0}


class DeedLikelihoods:
    """The chances of one player's deeds, under each of the secrets that they could hold.

    Only the motives without a condition count, so that the chances hold for a deed made at any time.
    """

    def __init__(self, standing: PublicStanding, doer: Seat, provocations: Provocations) -> None:
        self._motives, self._doer, self._provocations = standing.motives, doer, provocations
        size = sum(count for _, count in standing.pile) or 1
        in_the_pile = {role: count / size for role, count in standing.pile if count}
        self._odds = {seat: {role: 1.0} if role else in_the_pile for seat, role in standing.roles}
        self._others = [seat for seat in self._odds if seat != doer]
        self._secret = [seat for seat, role in standing.roles if not role and seat != doer]
        usual = {
            motive.subject
            for motives in self._motives.of_role.values()
            for motive in motives
            if motive.kind == "deed" and not motive.holds
        }
        self.at_random = {
            (name, other): 1 / len(usual) / (1 if to_oneself else len(self._others))
            for name, to_oneself in self._motives.deeds.items()
            if name in usual
            for other in ([doer] if to_oneself else self._others)
        }
        """The chance of each deed that can say anything of a role, for a player who acts at random."""
        self._is_masked = not dict(standing.roles)[doer]
        self._plain = {role: self._worths(role, None, self._odds) for role in in_the_pile}
        self._typical: dict[str, dict[DeedAt, float]] = {}
        self.alone: dict[str, list[DeedChances]] = {}
        """For each role that is told of no other, the chances for each player whom its secret field could
        name, or a single entry if no motive reads such a field.
        """
        self.informed: dict[str, dict[str, dict[DeedAt, float]]] = {}
        """For each role that is told of others, the logarithm of each deed's chance by its target's role."""
        informed = {viewer for viewer, _ in standing.sees}
        for role in self._odds[doer]:
            if role in informed:
                self.informed[role] = self._by_role_of_target(role, in_the_pile)
            names_one = any(motive.spec.other_is_my for motive in self._motives.of_role[role])
            named = [seat for seat in self._others if not self._odds[seat].keys().isdisjoint(in_the_pile)]
            self.alone[role] = [
                self._chances(self._with_poses(role, self._worths(role, seat, self._odds)))
                for seat in (named if names_one and named else [None])
            ]

    def typical_of(self, role: str) -> dict[DeedAt, float]:
        """Return how much likelier each deed is if the player has this role than if they have any."""
        if role not in self._typical:
            self._typical[role] = typical_deeds(self._plain, role)
        return self._typical[role]

    def _worths(self, role: str, named: Seat | None, odds: Mapping[Seat, RoleOdds]) -> dict[DeedAt, float]:
        """Add up what each deed is worth to a role. With nobody `named`, each player is as likely to be."""
        worths: dict[DeedAt, float] = {}
        for motive in self._motives.of_role[role]:
            if motive.kind != "deed" or motive.holds:
                continue
            for other in [self._doer] if motive.concerns_only_me else self._others:
                if motive.went_for and (motive, other) not in self._provocations:
                    continue
                worth = motive.spec.worth * share_that_applies(motive, odds[other])
                if motive.spec.other_is_my:
                    worth *= other == named if named else 1 / len(self._others)
                worths[motive.subject, other] = worths.get((motive.subject, other), 0) + worth
        return worths

    def _with_poses(self, role: str, worths: dict[DeedAt, float]) -> dict[DeedAt, float]:
        for motive in self._motives.of_role[role] if self._is_masked else ():
            if motive.kind == "pose" and not motive.holds:
                for deed, margin in self.typical_of(motive.subject).items():
                    worths[deed] = worths.get(deed, 0) + motive.spec.worth * margin * TUNING.pose_in_reading
        return worths

    def _chances(self, worths: Mapping[DeedAt, float]) -> DeedChances:
        shares = _shares(worths)
        chances = {deed: self._with_whim(deed, shares.get(deed, 0)) for deed in self.at_random}
        return DeedChances(chances, {deed: log(chance) for deed, chance in chances.items()})

    def _with_whim(self, deed: DeedAt, share: float) -> float:
        return (1 - TUNING.whim) * share + TUNING.whim * self.at_random[deed]

    def _by_role_of_target(self, role: str, in_the_pile: RoleOdds) -> dict[str, dict[DeedAt, float]]:
        """Return the logarithms of the chances for a player who knows the role of whoever they aim at."""
        worths = {
            theirs: self._with_poses(
                role, self._worths(role, None, self._odds | {seat: {theirs: 1} for seat in self._secret})
            )
            for theirs in in_the_pile
        }
        total = _appeal(TUNING.worth_of_idling) + sum(
            in_the_pile[theirs] * sum(map(_appeal, by_deed.values())) for theirs, by_deed in worths.items()
        )
        return {
            theirs: {
                deed: log(self._with_whim(deed, _appeal(by_deed.get(deed, 0)) / total)) for deed in self.at_random
            }
            for theirs, by_deed in worths.items()
        }


likelihoods_of = lru_cache(maxsize=4096)(DeedLikelihoods)
"""Returns a player's `DeedLikelihoods`, which many games of one scenario have in common."""
