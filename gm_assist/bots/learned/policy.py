"""Turns learned weights into probabilities: a softmax over the summed weights of each option's cues."""

from bisect import bisect
from collections.abc import Sequence
from copy import copy
from itertools import accumulate, repeat
from math import exp
from typing import Generic, TypeAlias, TypeVar

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.autoplay.legal_moves import LegalChoiceFinder, RandomSource
from gm_assist.autoplay.reactions import PlayableReactionCard
from gm_assist.bots.learned.descriptions import (
    Description,
    describe_kind,
    guess_priors,
    heading_of,
    kind_prior,
)
from gm_assist.bots.learned.features import family_of, features_of
from gm_assist.bots.learned.observation import SeatObservation, observe
from gm_assist.bots.learned.vp_estimates import CardVpEstimates, Weights
from gm_assist.scenario.field_store import Args, Seat

_ZEROS = repeat(0.0)
_SMALLEST_SHARE = 1e-13
"""What is added to every option's share, because a share of exactly 0 marks an option as illegal."""
_HOPELESS = 4
"""An option whose prior score is this far behind the best is dropped without being described."""
_SCORE_PER_VP_TRADED = 25
"""What one VP's worth of cards adds to the prior score of a trade."""
_REACTION_PRIOR = 3.5
"""The prior score of playing a card on an order. It is high, since a card is offered only where it helps."""
_Option = TypeVar("_Option", covariant=True)
_Item = TypeVar("_Item")
_Kinds: TypeAlias = tuple[LegalChoiceFinder | None, ...]
"""The kinds of move that a player can choose among, with None for a pass."""


class ChoiceDistribution(Generic[_Option]):
    """A probability distribution over the options of one choice, with the cues that describe each option."""

    __slots__ = ("descriptions", "options", "shares")

    def __init__(
        self,
        options: Sequence[_Option],
        descriptions: Sequence[Description] = (),
        scores: Sequence[float] = (),
    ) -> None:
        """Make the softmax of the options' scores. With no scores, each option is as likely as another."""
        self.options, self.descriptions, top = options, descriptions, max(scores) if scores else 0
        self.shares = (
            [exp(score - top) + _SMALLEST_SHARE for score in scores] if scores else [1.0] * len(options)
        )
        """Each option's relative chance. The shares need not add up to 1."""

    def draw(self, random: RandomSource) -> int:
        """Pick an option at random by the shares, and return its index."""
        sums = [*accumulate(self.shares)]
        return bisect(sums, random() * sums[-1], 0, len(sums) - 1)


class RoleWeights:
    """The learned weights that a tactician with one role plays by: the role's own, added to every role's."""

    def __init__(self, weights: Weights, role: str, sharpness: float) -> None:
        self._by_heading: dict[str, dict[str, float]] = {}
        for whose in dict.fromkeys(("", role)):
            for heading, by_cue in weights.get(whose, {}).items():
                summed = self._by_heading.setdefault(heading, {})
                for cue, weight in by_cue.items():
                    summed[cue] = summed.get(cue, 0) + weight * sharpness
        self._rows: dict[_Kinds, dict[str, tuple[float, ...]]] = {}
        """For each set of kinds of move that has come up: each cue's weight for each of those kinds."""

    def distribution(
        self, options: Sequence[_Item], descriptions: Sequence[Description], priors: Sequence[float] = ()
    ) -> ChoiceDistribution[_Item]:
        """Score each option as its prior plus the weights of its cues, and return the distribution."""
        by_heading, scores = self._by_heading, [*priors] or [0.0] * len(options)
        sums: dict[tuple[str, int], float] = {}
        for index, description in enumerate(descriptions):
            for heading, cues in description:
                if weights := by_heading.get(heading):
                    if (part := sums.get(key := (heading, id(cues)))) is None:
                        part = sums[key] = sum(map(weights.get, cues, _ZEROS))
                    scores[index] += part
        return ChoiceDistribution(options, descriptions, scores)

    def distribution_of_kinds(
        self, kinds: _Kinds, observation: SeatObservation
    ) -> ChoiceDistribution[LegalChoiceFinder | None]:
        """Return what `distribution` would for kinds of move, but faster and without their descriptions."""
        if (rows := self._rows.get(kinds)) is None:
            columns = [self._by_heading.get(heading_of(kind), {}) if kind else {} for kind in kinds]
            cues = {cue for column in columns for cue in column}
            rows = self._rows[kinds] = {
                cue: tuple([column.get(cue, 0) for column in columns]) for cue in cues
            }
            rows["always"] = tuple(
                column.get("always", 0) + kind_prior(observation.features, kind)
                for kind, column in zip(kinds, columns, strict=True)
            )
        present = filter(None, map(rows.get, observation.situation))
        return ChoiceDistribution(kinds, (), [*map(sum, zip(*present, strict=True))])


class LearnedPolicy:
    """A tactician's learned weights, with the methods that weigh kinds of move and value cards by them."""

    def __init__(self, weights: Weights, sharpness: float, *, is_learning: bool) -> None:
        """Multiply every weight by `sharpness`.

        Unless it `is_learning`, it reads only cues that have a weight.
        """
        cues = (cue for by_heading in weights.values() for by_cue in by_heading.values() for cue in by_cue)
        self._families = None if is_learning else frozenset(map(family_of, cues))
        self._weights, self._sharpness = weights, sharpness
        self._by_role: dict[str, RoleWeights] = {}
        self._score_per_vp_traded: float = _SCORE_PER_VP_TRADED

    def without_card_values(self) -> "LearnedPolicy":
        """Return a copy of this policy that ignores what cards are worth when it trades."""
        other = copy(self)
        other._score_per_vp_traded = 0
        return other

    def observe(self, situation: BotDecisionContext, seat: Seat) -> SeatObservation:
        return observe(situation, seat, self._families)

    def weights_for(self, role: str) -> RoleWeights:
        if role not in self._by_role:
            self._by_role[role] = RoleWeights(self._weights, role, self._sharpness)
        return self._by_role[role]

    def card_values(self, situation: BotDecisionContext, observation: SeatObservation) -> CardVpEstimates:
        """Return what cards are worth to the observer, which is worked out once in a phase."""
        values: CardVpEstimates | None = situation.phase_cache.get(
            key := (self, observation.seat, CardVpEstimates)
        )
        if values is None:
            book, things, seat = observation.features.book, observation.things, observation.seat
            values = situation.phase_cache[key] = CardVpEstimates(
                book, things, seat, self._weights, observation.rivals, observation.role_of
            )
        return values

    def weigh_kinds(
        self, situation: BotDecisionContext, seat: Seat, kinds: _Kinds
    ) -> ChoiceDistribution[LegalChoiceFinder | None]:
        """Return the probability of each kind of move, before any target is thought of."""
        if len(kinds) < 2:
            return ChoiceDistribution(kinds)
        observation, first = self.observe(situation, seat), kinds[0]
        weights = self.weights_for(observation.role)
        is_an_answer = first is not None and (first.move.reply or isinstance(first, PlayableReactionCard))
        if self._families is not None and not is_an_answer:
            return weights.distribution_of_kinds(kinds, observation)
        priors = [self._kind_prior(situation, observation, kind) if kind else 0 for kind in kinds]
        return weights.distribution(
            kinds, [describe_kind(observation, kind) if kind else [] for kind in kinds], priors
        )

    def argument_priors(
        self,
        situation: BotDecisionContext,
        observation: SeatObservation,
        finder: LegalChoiceFinder,
        options: Sequence[Args],
    ) -> list[float]:
        """Return a prior score for each set of arguments of a trade or a guess, or nothing for
        any other move.
        """
        if finder.move.action in ("offer", "accept") and observation.features.has_cards:
            values = self.card_values(situation, observation)
            return [-self._score_per_vp_traded * values.cost_of(observation.things, args) for args in options]
        return guess_priors(observation, finder, options)

    def without_gifts(self, situation: BotDecisionContext, seat: Seat, plays: list[Args]) -> list[Args]:
        """Return the ways to play a card, less those whose card does more for rivals than for its holder."""
        if not features_of(situation.game.book).has_cards:
            return plays
        observation = self.observe(situation, seat)
        values = self.card_values(situation, observation)
        return [args for args in plays if not values.is_a_gift(observation.things, args["card"])]

    def _kind_prior(
        self, situation: BotDecisionContext, observation: SeatObservation, kind: LegalChoiceFinder
    ) -> float:
        if isinstance(kind, PlayableReactionCard):
            return _REACTION_PRIOR
        if kind.move.action == "accept" and observation.features.has_cards:
            gain = self.card_values(situation, observation).gain_by_accepting(observation.things)
            return self._score_per_vp_traded * gain
        return kind_prior(observation.features, kind)


def without_the_hopeless(
    options: Sequence[_Item], priors: Sequence[float]
) -> tuple[list[_Item], list[float]]:
    """Return options and their prior scores, without the options whose prior is far behind the best."""
    least = max(priors) - _HOPELESS
    hopeful = [index for index, prior in enumerate(priors) if prior > least]
    return [options[index] for index in hopeful], [priors[index] for index in hopeful]
