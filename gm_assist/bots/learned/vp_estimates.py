"""Estimates in VP what cards and trades are worth, from what `survey.py` has found."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

from gm_assist.bots.learned.fingerprint import face_numbers
from gm_assist.bots.learned.scores import vp_shares
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import PLAY_MODE
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

Weights: TypeAlias = Mapping[str, Mapping[str, Mapping[str, float]]]
"""All that one run of self-play has learned, by role, heading and cue. The role "" stands for every role."""

_LEADER_FOCUS = 1 / 3
"""The `focus` for `vp_shares`: how fast a rival's weight grows with each VP by which they lead."""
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


def card_subject(book: Rulebook, face: str) -> str:
    """Return what the weights call a face of the cards. That is its number, so that it can be renamed."""
    return f"card {face_numbers(book)[face]}"


def vp_heading(book: Rulebook, face: str, *, own: bool) -> str:
    """Return the heading under which the weights store the mean VP that playing a card's face pays.

    With `own`, the VP are those of the player of the card. Otherwise they are those of each other player.
    """
    return f"VP for {'own' if own else 'other'} {card_subject(book, face)}"


class CardVpEstimates:
    """What cards and trades are worth in VP to one player, by the face that each card would show
    in their hand.
    """

    def __init__(
        self,
        book: Rulebook,
        things: FieldStore,
        seat: Seat,
        weights: Weights,
        rivals: Sequence[Seat],
        role_of: Callable[[Seat], str | None],
    ) -> None:
        faces, table = book.registry.find(DeckCardEffects), book.registry.find(MiniatureRules)
        assert faces is not None
        self._book, self._faces, self._seat = book, faces, seat
        self._players = [
            (player, share, weights.get(role_of(player) or "", {}))
            for player, share in vp_shares(things, rivals, _LEADER_FOCUS).items()
        ]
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
        """Return the VP that a face has paid its player on average, less what it has paid their rivals."""
        return sum(
            share * paid.get(vp_heading(self._book, face, own=player == self._seat), {}).get("", 0)
            for player, share, paid in self._players
        )

    def _work_out(self, things: FieldStore, card: str) -> float:
        """Value a card by the VP that playing it has brought, and by what it does to a miniature's order."""
        face = self.face(things, card)
        worth = _ANY_CARD + _CHANCE_TO_PLAY * max(self._worth_of_playing(face), 0)
        if effect := self._reactions.get(face):
            strength = 1 if effect.does else abs(effect.odds - 100) / 100 + abs(effect.move - 100) / 200
            worth += _STRONG_REACTION * strength
        self._values[card] = worth
        return worth
