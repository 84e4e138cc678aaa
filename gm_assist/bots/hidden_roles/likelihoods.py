"""Works out how likely a player is to try each deed, for each role that they could have.

This is the likelihood in the bots' use of Bayes' rule. It takes a player to pick a deed with a chance that
grows with its worth to them (Luce's choice rule), and now and then to pick one at random.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple, TypeAlias

from gm_assist.bots.hidden_roles.tuning import TUNING
from gm_assist.mechanics.motives import Motive, ScenarioMotives
from gm_assist.scenario.field_store import Seat

RoleOdds: TypeAlias = Mapping[str, float]
"""The probability that one player has each role. A role that is impossible is left out."""
DeedAt: TypeAlias = tuple[str, Seat]
"""The name of a deed, and the player whom it is aimed at."""
DeedChances: TypeAlias = dict[DeedAt, float]
"""The probability, for each deed, that it is the next one that a player tries."""
Provocations: TypeAlias = frozenset[tuple[Motive, Seat]]
"""The (motive, player) pairs in which the player has done what the motive's `other_went_for` requires."""


class PublicStanding(NamedTuple):
    """What everyone knows that bears on the deeds of any player, in a form that can key a cache."""

    motives: ScenarioMotives
    pile: tuple[tuple[str, int], ...]
    roles: tuple[tuple[Seat, str | None], ...]
    """Each player with the role that the others knew them by when they acted, or None if it was secret."""
    sees: frozenset[tuple[str, str]]
    """The pairs of roles in which the first is told who has the second."""


def share_that_applies(motive: Motive, odds: RoleOdds) -> float:
    """Return the probability that a player has a role in the motive's `other_is`, or 1 if it lists none."""
    roles = motive.spec.other_is
    return sum([odds.get(role, 0) for role in roles]) if roles else 1


def _appeal(worth: float) -> float:
    return float(worth**TUNING.reading_sharpness) if worth > 0 else 0


def _shares(worths: Mapping[DeedAt, float]) -> dict[DeedAt, float]:
    power = TUNING.reading_sharpness
    appeals = {deed: worth**power for deed, worth in worths.items() if worth > 0}
    total = sum(appeals.values()) + _appeal(TUNING.worth_of_idling)
    return {deed: appeal / total for deed, appeal in appeals.items()}


class _UnprovokedWorths:
    """What each deed is worth to one player in each role, leaving out the motives that need a provocation.

    Only the motives without a condition count, so that the worths hold for a deed made at any time.
    """

    def __init__(self, standing: PublicStanding, doer: Seat) -> None:
        self._motives, self._doer = standing.motives, doer
        size = sum(count for _, count in standing.pile) or 1
        self.pile = {role: count / size for role, count in standing.pile if count}
        self.odds = {seat: {role: 1.0} if role else self.pile for seat, role in standing.roles}
        self._others = [seat for seat in self.odds if seat != doer]
        self._is_masked = not dict(standing.roles)[doer]
        self._shares = {role: _shares(self._worths(role, None, self.odds)) for role in self.pile}
        self._typical: dict[str, dict[DeedAt, float]] = {}
        self.at_random = self._chances_at_random()
        dealt_to = [seat for seat in self._others if not self.odds[seat].keys().isdisjoint(self.pile)]
        self.alone: dict[str, list[dict[DeedAt, float]]] = {}
        self.informed: dict[str, dict[str, dict[DeedAt, float]]] = {}
        for role in self.odds[doer]:
            names_one = any(motive.spec.other_is_my for motive in self._motives.of_role[role])
            cases: Sequence[Seat | None] = dealt_to if names_one and dealt_to else [None]
            self.alone[role] = [self._with_poses(role, self._worths(role, seat, self.odds)) for seat in cases]
            if any(viewer == role for viewer, _ in standing.sees):
                secret = [seat for seat, shown in standing.roles if not shown]
                self.informed[role] = {
                    theirs: self._with_poses(
                        role, self._worths(role, None, self.odds | {seat: {theirs: 1} for seat in secret})
                    )
                    for theirs in self.pile
                }

    def typical_of(self, role: str) -> dict[DeedAt, float]:
        """Return a role's typical deeds, each with how far its probability is above the average.

        The average is taken over the roles in the pile.
        """
        if role not in self._typical:
            margins = {
                deed: share - fmean([shares.get(deed, 0) for shares in self._shares.values()])
                for deed, share in self._shares.get(role, {}).items()
            }
            self._typical[role] = {deed: margin for deed, margin in margins.items() if margin > 0}
        return self._typical[role]

    def _chances_at_random(self) -> dict[DeedAt, float]:
        telling = {
            motive.subject: [self._doer] if motive.concerns_only_me else self._others
            for motives in self._motives.of_role.values()
            for motive in motives
            if motive.kind == "deed" and not motive.holds
        }
        return {
            (name, seat): 1 / len(telling) / len(seats) for name, seats in telling.items() for seat in seats
        }

    def _worths(self, role: str, named: Seat | None, odds: Mapping[Seat, RoleOdds]) -> dict[DeedAt, float]:
        """Return what each deed is worth to a role, summed over the role's motives.

        `named` is the player whom the role's secret field (`other_is_my`) names. If it is None, every other
        player is taken to be equally likely.
        """
        worths: dict[DeedAt, float] = {}
        for motive in self._motives.of_role[role]:
            if motive.kind != "deed" or motive.holds or motive.went_for:
                continue
            for other in [self._doer] if motive.concerns_only_me else self._others:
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


_unprovoked_worths = lru_cache(maxsize=2048)(_UnprovokedWorths)


class DeedLikelihoods:
    """The probabilities of one player's deeds, for each role and each secret target that they could have."""

    def __init__(self, standing: PublicStanding, doer: Seat, provocations: Provocations) -> None:
        self._base = base = _unprovoked_worths(standing, doer)
        self._provoked = [one for one in provocations if not one[0].holds]
        self._provoked.sort(key=lambda one: (one[0].name, one[1]))  # sums must not depend on a set's order
        self.typical_of = base.typical_of
        self.at_random = base.at_random
        """The probability of each deed for a player who acts at random.

        Only the deeds that can be evidence of a role are included.
        """
        self.alone = {
            role: [self._chances(_shares(self._provoked_to(role, worths))) for worths in cases]
            for role, cases in base.alone.items()
        }
        """For each role, one `DeedChances` for each player whom the role's secret field could name.

        A role with no such field has a single entry. The player is assumed to know only the public roles.
        """
        self.informed = {role: self._by_role_of_target(role, cases) for role, cases in base.informed.items()}
        """For each informed role, the probabilities of its deeds, by the role of the deed's target."""

    def _provoked_to(self, role: str, worths: dict[DeedAt, float]) -> dict[DeedAt, float]:
        for motive, other in self._provoked:
            if not motive.spec.role or role in motive.spec.role:
                deed, share = (motive.subject, other), share_that_applies(motive, self._base.odds[other])
                worths = {**worths, deed: worths.get(deed, 0) + motive.spec.worth * share}
        return worths

    def _chances(self, shares: Mapping[DeedAt, float]) -> DeedChances:
        whim = TUNING.whim
        return {
            deed: (1 - whim) * shares.get(deed, 0) + whim * any_one
            for deed, any_one in self.at_random.items()
        }

    def _by_role_of_target(
        self, role: str, cases: Mapping[str, dict[DeedAt, float]]
    ) -> dict[str, DeedChances]:
        worths = {theirs: self._provoked_to(role, by_deed) for theirs, by_deed in cases.items()}
        total = _appeal(TUNING.worth_of_idling) + sum(
            self._base.pile[theirs] * sum(map(_appeal, by_deed.values()))
            for theirs, by_deed in worths.items()
        )
        return {
            theirs: self._chances({deed: _appeal(worth) / total for deed, worth in by_deed.items()})
            for theirs, by_deed in worths.items()
        }


likelihoods_of = lru_cache(maxsize=4096)(DeedLikelihoods)
"""A cached constructor of `DeedLikelihoods`, since many games of one scenario need the same ones."""
