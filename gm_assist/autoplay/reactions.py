"""Finds the cards that players can play in reaction to a miniature's order, or to losing a miniature."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from gm_assist.autoplay.legal_moves import Cache, LegalMoveFinder, RandomSource
from gm_assist.autoplay.order_results import DeclaredOrder, PlayedReactionCard, redirected_attack
from gm_assist.autoplay.proxies import as_proxy, proxy_hand
from gm_assist.engine.arguments.kinds import PlayerArgumentType
from gm_assist.engine.arguments.param import ACTOR, SingleValueParam
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import CardEffect, DeckCardEffects
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.schema import ReactionCardSpec
from gm_assist.mechanics.miniatures.store import MELEE_REACH, STANDING
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.field_store import GAME, Args, FieldStore, Seat

_SPECIAL_EFFECTS = {
    "cancel": "its activation ends",
    "reverse": "the target attacks it instead",
    "redirect": "it attacks another's miniature",
}
_NO_ACTION = BotMove()


class PlayableReactionCard(LegalMoveFinder):
    """One reaction card that its holder could play right now, as a move with nothing left to choose."""

    def __init__(self, card: PlayedReactionCard, face: CardEffect, book: Rulebook) -> None:
        super().__init__(_NO_ACTION, book)
        self.card, self.face = card, face

    @property
    def effect_in_words(self) -> str:
        """What the card does to the order, such as "it walks 50% as far"."""
        spec = self.card.effect
        if spec.does:
            return _SPECIAL_EFFECTS[spec.does]
        if spec.move != 100:
            return f"it walks {spec.move}% as far"
        return f"odds ×{spec.odds / 100:g}" + (
            " against the killer this turn" if spec.when == "loses" else ""
        )

    @cached_property
    def find(self) -> Callable[[FieldStore, Seat, int, RandomSource], list[Args]]:
        return lambda things, seat, most, random: [{ACTOR: seat}]

    @cached_property
    def find_one(self) -> Callable[[FieldStore, Seat, RandomSource, Cache], Args | None]:
        return lambda things, seat, random, cache: {ACTOR: seat}


class _ReactionCardInHand(NamedTuple):
    """A card in a player's hand whose face can be played on an order."""

    card: str
    face: CardEffect
    effect: ReactionCardSpec


class ReactionCardFinder:
    """Finds the reaction cards that each player could play on an order, in games of one scenario."""

    def __init__(self, table: MiniatureRules, faces: DeckCardEffects) -> None:
        self._table, self._faces = table, faces

    def offers_on(
        self, game: Game, declared: DeclaredOrder, phase_cache: Cache
    ) -> list[list[PlayableReactionCard]]:
        """List each player's offers for an order: the other players' in their seating, and the
        mover's last.
        """
        things, order, offers = game.state.things, declared.order, []
        mover = things[order.miniature]["owner"]
        for seat in things[GAME]["living"]:
            held = self._held_by(game, seat, phase_cache)
            if held and (held := [one for one in held if self._fits(things, declared, seat, one.effect)]):
                offers.append(self._offers(game, seat, order.args["foe"] if seat == mover else mover, held))
        return sorted(filter(None, offers), key=lambda own: own[0].card.seat == mover)

    def offers_after_a_loss(
        self, game: Game, seat: Seat, killer: Seat, phase_cache: Cache
    ) -> list[PlayableReactionCard]:
        """List the cards that a player could play on having just lost a miniature to the killer's side."""
        held = [one for one in self._held_by(game, seat, phase_cache) if one.effect.when == "loses"]
        return self._offers(game, seat, killer, held) if held else []

    def _held_by(self, game: Game, seat: Seat, phase_cache: Cache) -> list[_ReactionCardInHand]:
        things, effects = game.state.things, self._table.spec.cards
        if (hand := things[seat]["hand"]) is None and seat in game.settings.bots:
            hand = proxy_hand(game, seat)
        held: list[_ReactionCardInHand] | None = phase_cache.get(key := (self, seat, hand))
        if held is None:
            faces = ((card, self._faces.of(things, {ACTOR: seat, "card": card})) for card in hand or ())
            held = phase_cache[key] = [
                _ReactionCardInHand(card, face, effects[face.name])
                for card, face in faces
                if face.name in effects
            ]
        return held

    def _fits(
        self, things: FieldStore, declared: DeclaredOrder, seat: Seat, effect: ReactionCardSpec
    ) -> bool:
        """Say whether an order triggers a card of this player's that has the given effect."""
        order, when = declared.order, effect.when
        figure = things[order.miniature]
        if when == "loses" or (seat == figure["owner"]) != (when == "attacks"):
            return False
        if when == "enemy-walks":
            return order.walk_length > 0
        if when == "enemy-retreats":
            places = (things[miniature]["at"] for miniature in STANDING.of(things[seat]))
            return order.walk_length > 0 and self._table.ground(things).is_engaged(figure["at"], places)
        is_melee = figure["reach"] <= MELEE_REACH
        if not order.finder.spec.attack or effect.melee not in (None, is_melee):
            return False
        if (when != "attacks" and order.args["foe"] != seat) or not order.can_be_finished(things):
            return False
        if effect.does == "redirect":
            return redirected_attack(things, order, declared.arrival(things), seat) is not None
        return when != "enemy-charges" or (is_melee and order.walk_length > 0)

    def _offers(
        self, game: Game, seat: Seat, opponent: Seat, held: list[_ReactionCardInHand]
    ) -> list[PlayableReactionCard]:
        """Return an offer for each held card that the rules allow.

        A face that names a player gets the opponent.
        """
        things, offers = game.state.things, []
        action = game.book.actions[as_proxy(game, Command("play", {})).action]
        for card, face, effect in held:
            details = tuple(
                (
                    param.name,
                    opponent
                    if isinstance(param, SingleValueParam) and isinstance(param.kind, PlayerArgumentType)
                    else param.absent(things, {}),
                )
                for param in face.action.params[1:]
            )
            if not compiled_check(action)(things, args := {ACTOR: seat, "card": card, "details": details}):
                reaction = PlayedReactionCard(seat, opponent, Command(action.name, args), effect)
                offers.append(PlayableReactionCard(reaction, face, game.book))
        return offers
