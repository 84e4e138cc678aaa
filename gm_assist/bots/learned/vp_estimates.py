"""Estimates in VP what orders, cards and counts of miniatures are worth, from what `survey.py` has found."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import exp
from typing import TypeAlias

from gm_assist.bots.learned.fingerprint import face_numbers
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.rules import CompiledFactMeasurement, MiniatureRules
from gm_assist.mechanics.miniatures.store import PLAY_MODE
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

Weights: TypeAlias = Mapping[str, Mapping[str, Mapping[str, float]]]
"""All that one run of self-play has learned, by role, heading and cue. The role "" stands for every role."""

MOST_COUNTED = 8
"""The largest count of miniatures for which the survey finds out what a fact pays."""
_TYPICAL_COST = 5
"""The cost of a typical miniature. A measure that adds up costs is surveyed in steps of this size."""
_LEADER_FOCUS = 3
"""A rival who is this many VP ahead of another is feared e times as much."""
_ANY_CARD = 0.1
"""The least that a card is worth in VP, since one that does nothing in the model can still be traded on."""
_GIFT_THRESHOLD = 0.25
"""A card is a gift, and is never played, if playing it costs its holder more than this many VP on balance."""
_COST_OF_ASKING = 0.06
"""What an offer is marked down by, in VP, for each extra card that it asks for and so risks a refusal."""
_CHANCE_TO_PLAY = 0.5
"""The probability that a time will come to play a given card."""
_STRONG_REACTION = 0.3
"""The worth in VP of a card that doubles the odds of an attack, or stops one."""


def vp_heading(subject: str, *, own: bool) -> str:
    """Return the heading for the VP that a subject pays to the player who has it (`own`), or to
    each other.
    """
    return f"VP for {'own' if own else 'other'} {subject}"


def order_subject(number: int, kind: str = "") -> str:
    """Return what the weights call a kind of order, or that order against one kind of enemy."""
    return f"order {number} {kind}".rstrip()


def card_subject(book: Rulebook, face: str) -> str:
    """Return what the weights call a face of the cards. That is its number, so that it can be renamed."""
    return f"card {face_numbers(book)[face]}"


def amount_per_miniature(measures: Sequence[CompiledFactMeasurement]) -> int:
    """Return about what one miniature adds to a measured fact, or 0 if the fact does not count
    miniatures so.
    """
    spec = measures[0].spec
    if spec.marker or spec.then or spec.count == "all":
        return 0
    return _TYPICAL_COST if spec.worth else 1


class VpEstimates:
    """What orders, cards and facts are worth to one player: their own VP, less their rivals',
    the leader's most.
    """

    def __init__(
        self,
        weights: Weights,
        things: FieldStore,
        seat: Seat,
        rivals: Sequence[Seat],
        role_of: Callable[[Seat], str | None],
    ) -> None:
        best = max([things[rival]["vp"] for rival in rivals], default=0)
        fears = {rival: exp((things[rival]["vp"] - best) / _LEADER_FOCUS) for rival in rivals}
        total = sum(fears.values())
        self.shares = dict.fromkeys(things[GAME]["living"], 1.0)
        """What one VP for each living player is worth: 1 on the estimating player's team, and
        below 0 otherwise.
        """
        self.shares |= {rival: -(1 / len(rivals) + fear / total) / 2 for rival, fear in fears.items()}
        self._cache: dict[tuple[str, Seat], float] = {}
        self._players = [
            (player, share, weights.get(role_of(player) or "", {})) for player, share in self.shares.items()
        ]

    def of(self, subject: str, doer: Seat) -> float:
        """Return the worth of some player's successful order, or of a card that they play."""
        if (worth := self._cache.get((subject, doer))) is None:
            payments = self._payments(subject, doer)
            worth = self._cache[subject, doer] = sum([share * paid.get("", 0) for share, paid in payments])
        return worth

    def of_counts(self, fact: str, holder: Seat) -> list[float]:
        """Return the worth of some player's fact at each count from 0, or nothing if the fact never pays."""
        if not (payments := self._payments(fact, holder)):
            return []
        curve = [0.0] * (2 if all(paid.keys() == {"1"} for _, paid in payments) else MOST_COUNTED + 1)
        for share, paid in payments:
            for count in range(1, len(curve)):
                curve[count] += share * paid.get(str(count), 0)
        return curve

    def _payments(self, subject: str, holder: Seat) -> list[tuple[float, Mapping[str, float]]]:
        """Return each player's share with the mean VP, by count, that the holder's subject has paid them."""
        own, other = vp_heading(subject, own=True), vp_heading(subject, own=False)
        return [
            (share, paid)
            for player, share, by_heading in self._players
            if (paid := by_heading.get(own if player == holder else other))
        ]


class CardVpEstimates:
    """What cards and trades are worth in VP to one player, by the face that each card would show
    in their hand.
    """

    def __init__(self, book: Rulebook, things: FieldStore, seat: Seat, estimates: VpEstimates) -> None:
        faces, table = book.registry.find(DeckCardEffects), book.registry.find(MiniatureRules)
        assert faces is not None
        self._book, self._faces, self._seat, self._estimates = book, faces, seat, estimates
        self._reactions = table.spec.cards if table and PLAY_MODE.of(things[GAME]) else {}
        self._values: dict[str, float] = {}
        self._gifts: dict[str, bool] = {}

    def face(self, things: FieldStore, card: str) -> str:
        return self._faces.of(things, {ACTOR: self._seat, "card": card}).name

    def of(self, things: FieldStore, cards: Iterable[str]) -> float:
        """Return the total worth of holding some cards."""
        return sum([self._values.get(card) or self._work_out(things, card) for card in cards])

    def is_a_gift(self, things: FieldStore, card: str) -> bool:
        """Say whether playing a card has been found to do a good deal more for rivals than for its holder."""
        if card not in self._gifts:
            self._gifts[card] = self._worth_of_playing(self.face(things, card)) < -_GIFT_THRESHOLD
        return self._gifts[card]

    def cost_of(self, things: FieldStore, trade: Args) -> float:
        """Return the worth of the cards that an offer or an acceptance gives, plus the risk of
        asking for more.
        """
        extra_cards = max(how_many(trade.get("back", 0)) - len(trade["cards"]), 0)
        return self.of(things, trade["cards"]) + _COST_OF_ASKING * extra_cards

    def gain_by_accepting(self, things: FieldStore) -> float:
        """Return what the player gains by accepting the offer that waits for them, giving their
        worst cards.
        """
        offered, wanted = cards_on_offer(things, self._seat)
        if isinstance(wanted, int):
            hand = sorted(self.of(things, [card]) for card in things[self._seat]["hand"] or ())
            return self.of(things, offered) - sum(hand[:wanted])
        return self.of(things, offered) - self.of(things, wanted)

    def _worth_of_playing(self, face: str) -> float:
        return self._estimates.of(card_subject(self._book, face), self._seat)

    def _work_out(self, things: FieldStore, card: str) -> float:
        """Value a card by the VP that playing it has brought, and by what it does to a miniature's order."""
        face = self.face(things, card)
        worth = _ANY_CARD + _CHANCE_TO_PLAY * max(self._worth_of_playing(face), 0)
        if effect := self._reactions.get(face):
            strength = 1 if effect.does else abs(effect.odds - 100) / 100 + abs(effect.move - 100) / 200
            worth += _STRONG_REACTION * strength
        self._values[card] = worth
        return worth
