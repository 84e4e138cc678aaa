"""Runs one miniature's activation: its orders, the cards that are played on each, and its end.

Whose activation it is, and how many action points are left, are in the game's own state. So after an undo or
a resume, a new `MiniatureActivationProgress` takes up where the game stands.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from gm_assist.autoplay.audience import HumanPlayersAtLiveGame
from gm_assist.autoplay.choices import BotDecisionContext, MiniatureOrderRequest, ReactionCardRequest
from gm_assist.autoplay.legal_moves import ChosenMove, LegalMoveFinder
from gm_assist.autoplay.order_results import DeclaredOrder, OrderResult, PlayedReactionCard
from gm_assist.autoplay.orders import MiniatureOrder, OrderId
from gm_assist.autoplay.phase_moves import MiniatureOrderFinders
from gm_assist.autoplay.resolvers import AUTOMATIC, BotAttemptResolver
from gm_assist.engine.model.records import ORDER_GIVEN
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.activation import out_of_turn
from gm_assist.mechanics.miniatures.store import PLAY_MODE, acting, can_act
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat


class PendingOrderResult(NamedTuple):
    """The result that a miniature's declared order has come to, ready to be carried out."""

    result: OrderResult
    by_the_app: bool
    """True if the app measured and rolled it, and False if a person reported it."""


class ActivationPauseReason(Enum):
    """The reason that a miniature's activation has no next step: it waits for a person, or it is over."""

    WAITING = auto()
    OVER = auto()


@dataclass(slots=True)
class MiniatureActivationProgress:
    """The progress of one miniature's activation.

    No attribute is changed in place, so a shallow copy will do.

    A bot's activation runs from its first order to its end. A person's lasts only while there is something
    for the app to do: an order that they have declared, or the end that they have asked for.
    """

    orders: MiniatureOrderFinders
    seat: Seat
    ready_at_the_start: int | None = None
    """For a bot, how many of its miniatures could act when the activation began. For a person, None."""
    wants_an_order: bool = False
    ruled_out: frozenset[OrderId] = frozenset()
    """The orders that a person has called impossible during this activation."""
    declared: DeclaredOrder | None = None
    card_prompts: tuple[ReactionCardRequest, ...] = ()
    """The reaction cards that are still to be offered, one prompt for each player, in order."""
    shown_cards: ReactionCardRequest | None = None
    """The part of the first card prompt that a person is being shown, while play waits for their answer."""
    compulsory: tuple[LegalMoveFinder, ...] = ()
    """The compulsory moves that are still to be made as the activation ends."""
    holding: PieceId | None = None
    """The miniature that its player has told to do nothing more."""
    has_ended: bool = False

    def next_step(
        self,
        situation: BotDecisionContext,
        resolver: BotAttemptResolver,
        audience: HumanPlayersAtLiveGame | None,
    ) -> (
        ReactionCardRequest
        | PendingOrderResult
        | MiniatureOrderRequest
        | ChosenMove
        | Command
        | ActivationPauseReason
    ):
        """Return what happens next: cards are offered, the order resolved, another asked for, or
        it all ends.
        """
        things, people = situation.game.state.things, audience.people if audience else ()
        while self.card_prompts:
            if step := self._offer_cards(situation.game, resolver, audience):
                return step
        if self.declared:
            # A cancelled order leaves nothing to ask a person about.
            resolver = AUTOMATIC if self.declared.card_that("cancel") else resolver
            result = resolver.resolve_order(situation, self.declared)
            return PendingOrderResult(result, by_the_app=True) if result else ActivationPauseReason.WAITING
        is_a_bots = self.ready_at_the_start is not None
        if self.has_ended or (self.seat in people if is_a_bots else self.holding is None):
            return ActivationPauseReason.OVER
        if self.wants_an_order:
            self.wants_an_order = False
            if is_a_bots and self._can_take_an_order(things):
                return self._order_prompt(situation)
        while self.compulsory and resolver.rolls_compulsory_moves:
            finder, self.compulsory = self.compulsory[0], self.compulsory[1:]
            if move := compulsory_move(situation, finder, self.seat, people, True):
                return move
        self.has_ended = True
        return self._ending(things) or ActivationPauseReason.OVER

    def is_ending(self, miniature: PieceId, things: FieldStore) -> bool:
        """Say whether a miniature has been told to do nothing more, and its activation has yet to end."""
        return self.holding == miniature and not self.has_ended and not out_of_turn(things, miniature)

    def declare(self, situation: BotDecisionContext, order: MiniatureOrder) -> None:
        """Take an order in hand, and line up the reaction cards that players could play on it."""
        self.declared = DeclaredOrder(order)
        if reactions := self.orders.reactions:
            offers = reactions.offers_on(situation.game, self.declared, situation.phase_cache)
            self.card_prompts = tuple([ReactionCardRequest(own[0].card.seat, own, True) for own in offers])

    def play_card(self, game: Game, card: PlayedReactionCard | None) -> None:
        """Play a reaction card that has been offered. None is a person's answer that they play no card."""
        if self.shown_cards:
            self.shown_cards, self.card_prompts = None, self.card_prompts[1:]
        if card and self.declared:
            self.declared = self.declared._replace(cards=(*self.declared.cards, card))
        elif card:  # it follows a loss, and gives its player an edge over the killer
            edge = {"player": card.seat, "foe": card.opponent, "percent": card.effect.odds}
            giving_the_edge = Command(self.orders.table.names["edge"], edge)
            game.play(*card.preface, card.command, giving_the_edge, label=ORDER_GIVEN)

    def carry_out(
        self, situation: BotDecisionContext, outcome: PendingOrderResult, people: Collection[Seat]
    ) -> None:
        """Play the declared order and its cards as one step, and then offer a victim's cards for the loss."""
        game, things, declared = situation.game, situation.game.state.things, self.declared
        assert declared is not None
        order, reactions = declared.order, self.orders.reactions
        kills = outcome.result == "done" and order.finder.spec.attack and not declared.card_that("cancel")
        attack = declared.rolled_order(things) if kills and reactions else None
        # A person decides for themselves what to do with the last action points.
        fallbacks = () if self.seat in people else self.orders.fallbacks
        game.play(
            *order.preface,
            *declared.commands(things, outcome.result, fallbacks),
            label=ORDER_GIVEN,
            by_chance=bool(declared.cards or (outcome.by_the_app and order.finder.spec.odds)),
        )
        self.declared, self.wants_an_order = None, outcome.result != "short"
        if attack and reactions:
            victim = attack.args["foe"]
            if offers := reactions.offers_after_a_loss(game, victim, attack.seat, situation.phase_cache):
                self.card_prompts = (ReactionCardRequest(victim, offers, True),)

    def withdraw_order(self, *, impossible: bool = False) -> None:
        """Drop the declared order, so that its player gives another.

        An impossible order is not given again.
        """
        if self.declared and impossible:
            self.ruled_out |= {self.declared.order.id}
        self.declared, self.card_prompts, self.shown_cards, self.wants_an_order = None, (), None, True

    def review(self, game: Game, people: Collection[Seat]) -> None:
        """Check the declared order and the cards on offer against a game that people have changed."""
        if self.declared:
            self._review_the_order(game, self.declared)
        things, prompts = game.state.things, []
        for prompt in self.card_prompts:
            offers = [
                offer
                for offer in prompt.finders
                if _can_be_played(game, offer.card)
                and (self.declared or not things[offer.card.opponent]["out"])
            ]
            prompts.append(ReactionCardRequest(prompt.seat, offers, True))
        if self.shown_cards and (
            prompts[0].finders != self.card_prompts[0].finders or prompts[0].seat not in people
        ):
            self.shown_cards = None  # so the offer is made afresh
        self.card_prompts = tuple(prompts)

    def _review_the_order(self, game: Game, declared: DeclaredOrder) -> None:
        """Measure the declared order again, or withdraw it if it or one of its cards is no longer legal."""
        things, old = game.state.things, declared.order
        cards_stand = all(_can_be_played(game, card) for card in declared.cards)
        if (
            cards_stand
            and old.finder is not self.orders.plain_walk
            and not out_of_turn(things, old.miniature)
        ):
            for order in old.finder.legal_orders(things, old.miniature):
                if (order.target, order.args) == (old.target, old.args):
                    order.preface = old.preface
                    self.declared = declared._replace(order=order)
                    return
        self.withdraw_order()

    def _offer_cards(
        self, game: Game, resolver: BotAttemptResolver, audience: HumanPlayersAtLiveGame | None
    ) -> ReactionCardRequest | ActivationPauseReason | None:
        """Deal with the first card prompt: hand it to a bot, show it to a person, or drop it and return None.

        A person is shown their cards only if they play alone, since anyone else would see their hand.
        """
        things, prompt = game.state.things, self.card_prompts[0]
        is_moot = things[prompt.seat]["out"] or (self.declared and self.declared.card_that("cancel"))
        is_a_persons = audience and prompt.seat in audience.people
        if audience and is_a_persons and not is_moot and resolver.waits_for_people and game.settings.alone:
            turn, muted = things[GAME]["turn"], audience.muted_cards
            if wanted := [one for one in prompt.finders if (turn, prompt.seat, one.face.name) not in muted]:
                self.shown_cards = ReactionCardRequest(prompt.seat, wanted, True)
                return ActivationPauseReason.WAITING
        self.shown_cards, self.card_prompts = None, self.card_prompts[1:]
        return prompt if prompt.finders and not (is_moot or is_a_persons) else None

    def _can_take_an_order(self, things: FieldStore) -> bool:
        if things[GAME]["active"] != self.seat:
            return False
        return bool(now[1] if (now := acting(things)) else can_act(things, self.seat))

    def _order_prompt(self, situation: BotDecisionContext) -> MiniatureOrderRequest:
        if (finders := situation.phase_cache.get("orders in play")) is None:
            things = situation.game.state.things
            finders = [finder for finder in self.orders.finders if finder.is_in_play(things)]
            situation.phase_cache["orders in play"] = finders
        return MiniatureOrderRequest(self.seat, finders, False, self.ruled_out)

    def _ending(self, things: FieldStore) -> Command | None:
        """Return the command that ends the activation, or None if something else has ended it already."""
        able = can_act(things, self.seat) if things[GAME]["active"] == self.seat else ()
        if self.ready_at_the_start is None:
            is_open = self.holding in able
        else:
            is_open = bool(able) and bool(acting(things) or len(able) == self.ready_at_the_start)
        if not is_open:
            return None
        idle = None if acting(things) else self.holding if self.holding in able else able[0]
        return Command(self.orders.table.names["rest"], {"miniature": idle})


def compulsory_move(
    situation: BotDecisionContext,
    finder: LegalMoveFinder,
    seat: Seat,
    people: Collection[Seat],
    in_a_go: bool,
) -> ChosenMove | None:
    """Return a compulsory move for a player, or None if it does not happen or the app leaves it to them.

    The app makes a person's compulsory move only on screen, and only if it is a roll that involves no choice.
    Nobody is asked about a roll in a go, so that is rolled first, which usually saves looking for arguments.
    """
    things, odds = situation.game.state.things, finder.odds
    if things[seat]["out"]:
        return None
    if seat in people and not (PLAY_MODE.of(things[GAME]) == "screen" and odds and not finder.move.bots_only):
        return None
    rolled_first = finder.odds_of_any_effect if in_a_go else None
    if rolled_first and not AUTOMATIC.resolve_attempt(situation, situation.odds[rolled_first]):
        return None
    if not (args := finder.find_one(things, seat, situation.random, situation.state_cache)):
        return None
    move = ChosenMove(finder, args)
    move.has_succeeded = rolled_first is not None
    return move


def _can_be_played(game: Game, card: PlayedReactionCard) -> bool:
    things, action = game.state.things, game.book.actions[card.command.action]
    return not (things[card.seat]["out"] or refusal_reason(action, things, card.command.args))
