"""Runs one miniature's activation: its orders, their rolls, the cards that are played on each, and its end.

Whose activation it is, and how many action points are left, are in the game's own state. So after an undo or
a resume, a new `MiniatureActivationProgress` takes up where the game stands.

On a real table, a bot gives an *order list* for a player to carry out. Each *line* of the list is a condition
and what to do if it holds, and the *applied line* is the first whose condition held. See `real_table`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from gm_assist.autoplay.audience import HumanPlayersAtLiveGame, is_in_own_fight
from gm_assist.autoplay.choices import (
    BotDecisionContext,
    FightChoiceRequest,
    MiniatureOrderRequest,
    ReactionCardRequest,
)
from gm_assist.autoplay.fights import FightResult, fight_options, fight_result
from gm_assist.autoplay.legal_moves import ChosenMove, LegalMoveFinder
from gm_assist.autoplay.order_results import DeclaredOrder, OrderResult, PlayedReactionCard
from gm_assist.autoplay.orders import MiniatureOrder, OrderId
from gm_assist.autoplay.phase_moves import MiniatureOrderFinders
from gm_assist.autoplay.real_table.answers import AppliedLine, LineOutcome, possible_targets, still_stands
from gm_assist.autoplay.real_table.lines import LineKind, OrderList
from gm_assist.autoplay.resolvers import AUTOMATIC, BotAttemptResolver
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.records import ORDER_GIVEN
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.miniatures.activation import out_of_turn
from gm_assist.mechanics.miniatures.fight_actions import ALTERABLE
from gm_assist.mechanics.miniatures.fighting.resolution import OUTCOMES
from gm_assist.mechanics.miniatures.fighting.steps import PendingStep, next_step
from gm_assist.mechanics.miniatures.store import PLAY_MODE, acting, can_act, holds_real_cards
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

FIGHT_RESULT = "The result of a fight"
"""The label of the step that applies a kill, or any other result of a fight's rolls."""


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
    for the app to do: an order that they have declared, or the end that they have asked for. One
    like a person's also sees through any fight outside an activation, such as a check or the filling of
    hands.
    """

    orders: MiniatureOrderFinders
    seat: Seat
    ready_at_the_start: int | None = None
    """For a bot, how many of its miniatures could act when the activation began. For a person, None."""
    wants_an_order: bool = False
    ruled_out: frozenset[OrderId] = frozenset()
    """The orders that a person has called impossible during this activation."""
    declared: DeclaredOrder | None = None
    unfinished: MiniatureOrder | None = None
    """An order that goes on once the rolls of its moves so far have been made."""
    has_offered_cards: bool = False
    """Whether cards have been offered on the roll that is about to be made."""
    card_prompts: tuple[ReactionCardRequest, ...] = ()
    """The reaction cards that are still to be offered, one prompt for each player, in order."""
    shown_cards: ReactionCardRequest | None = None
    """The part of the first card prompt that a person is being shown, while play waits for their answer."""
    compulsory: tuple[LegalMoveFinder, ...] = ()
    """The compulsory moves that are still to be made as the activation ends."""
    holding: PieceId | None = None
    """The miniature that its player has told to do nothing more."""
    has_ended: bool = False
    order_list: OrderList | None = None
    """The bot's order list on a real table. It is kept until a player has reported the outcome."""
    applied: AppliedLine | None = None
    """The line of `order_list` that a player chose. `declared` then holds the line as a declared order."""
    has_looked: bool = False
    """Whether the player has told the bot, in this activation, which enemy its miniature can reach."""

    def next_step(
        self,
        situation: BotDecisionContext,
        resolver: BotAttemptResolver,
        audience: HumanPlayersAtLiveGame | None,
    ) -> (
        ReactionCardRequest
        | FightChoiceRequest
        | FightResult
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
        pending = next_step(things)
        if pending is None and self.unfinished:
            self._take_up_the_order(situation, self.unfinished)
        elif (
            pending
            and self.orders.reactions
            and not self.has_offered_cards
            and pending.kind in ALTERABLE
            and situation.rules.fights  # beside real miniatures, cards are played on the order
        ):
            offers = self.orders.reactions.offers_on_a_roll(situation.game, pending, situation.phase_cache)
            self.card_prompts += tuple([ReactionCardRequest(own[0].card.seat, own, True) for own in offers])
            self.has_offered_cards = True
        while self.card_prompts:
            if step := self._offer_cards(situation.game, resolver, audience):
                return step
        if pending:
            return self._fight_step(situation.game, pending, people, resolver)
        if self.order_list:
            if resolver.asks_about_orders:
                return self._sure_result(situation.game) or ActivationPauseReason.WAITING
            self.withdraw_order()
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
        if is_a_bots and (focus := self._spare_focus(things)):
            return focus
        while self.compulsory and resolver.rolls_compulsory_moves:
            finder, self.compulsory = self.compulsory[0], self.compulsory[1:]
            if move := compulsory_move(situation, finder, self.seat, people, True):
                return move
        self.has_ended = True
        return self._ending(things) or ActivationPauseReason.OVER

    def _fight_step(
        self, game: Game, step: PendingStep, people: Collection[Seat], resolver: BotAttemptResolver
    ) -> FightChoiceRequest | FightResult | Command | ActivationPauseReason:
        """Return what takes a fight's pending step: a choice, a roll, or the applying of a result.

        A person is not asked if only one answer could matter, unless others could learn of their hand by
        that.
        """
        table, things = self.orders.table, game.state.things
        if step.chooser is None:
            if step.kind in OUTCOMES:
                return fight_result(self.orders, game.book, things, step)
            self.has_offered_cards = False
            return (
                Command(table.names["refill"], {ACTOR: step.data})
                if step.kind == "refill"
                else Command(table.names["roll"], {})
            )
        if step.chooser not in people:
            if step.kind.startswith("cheat") and holds_real_cards(
                things, step.chooser
            ):  # it has just taken the seat
                return Command(table.names["cheat"], {ACTOR: step.chooser, "card": None})
            return FightChoiceRequest(step.chooser, (), step=step)
        options = fight_options(table, things, step)
        may_tell = not (game.settings.alone or holds_real_cards(things, step.chooser))
        if resolver.waits_for_people and (len(options) > 1 or may_tell):
            return ActivationPauseReason.WAITING
        return Command(table.names[options[0].command], options[0].args)

    def apply(self, situation: BotDecisionContext, result: FightResult) -> None:
        """Play the result of a fight, and after a kill offer the victim's cards for the loss."""
        situation.game.play(*result.commands, label=FIGHT_RESULT)
        if result.step.kind == "kill":
            self._offer_cards_for_a_loss(situation, result.step.target, result.step.miniature)

    def _offer_cards_for_a_loss(
        self, situation: BotDecisionContext, victim: PieceId, killer: PieceId
    ) -> None:
        game, seat = situation.game, situation.game.state.things[victim]["owner"]
        if (reactions := self.orders.reactions) and (
            offers := reactions.offers_after_a_loss(game, seat, killer, situation.phase_cache)
        ):
            self.card_prompts = (ReactionCardRequest(seat, offers, True),)

    def _take_up_the_order(self, situation: BotDecisionContext, order: MiniatureOrder) -> None:
        """Go on with an order after its rolls, unless they have spoiled it or ended the activation."""
        things, self.unfinished = situation.game.state.things, None
        before = order.approach(things)  # as it was planned at first
        now, target = acting(things), order.target_token
        if not (now and now[0] == order.miniature and now[1]) or (target and things[target].get("down")):
            return
        approach = (order := order.renewed()).approach(things)
        if (
            approach.does_anything
            and approach.arrives >= before.arrives
            and len(approach.legs) < len(before.legs)
        ):
            self.declare(situation, order)

    def is_ending(self, miniature: PieceId, things: FieldStore) -> bool:
        """Say whether a miniature has been told to do nothing more, and its activation has yet to end."""
        return self.holding == miniature and not self.has_ended and not out_of_turn(things, miniature)

    def declare(self, situation: BotDecisionContext, order: MiniatureOrder) -> None:
        """Take an order in hand, and line up the reaction cards that players could play on it.

        An order by which the miniature would neither move nor act is dropped, and is not given again.
        """
        self.declared, things = DeclaredOrder(order), situation.game.state.things
        if not order.approach(things).does_anything:
            self.withdraw_order(impossible=True)
        else:
            self._line_up_cards(situation, self.declared)

    def _line_up_cards(self, situation: BotDecisionContext, declared: DeclaredOrder) -> None:
        if reactions := self.orders.reactions:
            offers = reactions.offers_on(situation.game, declared, situation.phase_cache)
            self.card_prompts = tuple([ReactionCardRequest(own[0].card.seat, own, True) for own in offers])

    # An order list, beside real miniatures

    def apply_line(self, situation: BotDecisionContext, applied: AppliedLine) -> None:
        """Declare the line that a player chose, and queue the offers of reaction cards against it."""
        self.applied, self.declared = applied, applied.declared(situation.game)
        self._line_up_cards(situation, self.declared)

    def outcomes(self, game: Game) -> list[LineOutcome]:
        """List the possible outcomes of the applied line. The list is empty until a player chooses a line."""
        return self.applied.outcomes(game, self.declared) if self.applied and self.declared else []

    def _sure_result(self, game: Game) -> PendingOrderResult | None:
        """Return the applied line's result if only one outcome is possible, and otherwise None.

        The answer is also None after a reaction card has been played, so that the player can read the card.
        """
        if len(outcomes := self.outcomes(game)) == 1 and self.declared and not self.declared.cards:
            return PendingOrderResult(outcomes[0].result, by_the_app=False)
        return None

    def end_line(self, situation: BotDecisionContext, outcome: LineOutcome) -> None:
        """Record the applied line in the game with the given outcome, and discard the order list.

        The bot is asked for a further order only after a line of the kind `ACT_AND_THINK`.
        """
        game, applied, declared = situation.game, self.applied, self.declared
        assert applied is not None and declared is not None
        things, is_one_roll = game.state.things, outcome.result == "roll" and outcome.weapon is None
        if is_one_roll:
            chance = declared.chance(things, situation.odds, situation.rules.usual_odds)
            outcome = outcome._replace(result="done" if situation.random() < chance else "failed")
        commands = applied.commands(game, declared, outcome)
        game.play(*commands, label=ORDER_GIVEN, by_chance=is_one_roll or bool(declared.cards))
        self.order_list = self.applied = self.declared = None
        self.wants_an_order = applied.line.kind is LineKind.ACT_AND_THINK
        attack = declared.rolled_order(things) if applied.line.is_an_attack else None
        if attack and attack.target_token and game.state.things[attack.target_token]["down"]:
            self._offer_cards_for_a_loss(situation, attack.target_token, attack.miniature)

    # Cards and results

    def play_card(self, game: Game, card: PlayedReactionCard | None) -> None:
        """Play a reaction card that has been offered. None is a person's answer that they play no card."""
        if self.shown_cards:
            self.shown_cards, self.card_prompts = None, self.card_prompts[1:]
        if card and self.declared:
            self.declared = self.declared._replace(cards=(*self.declared.cards, card))
        elif card:
            game.play(*card.preface, card.command, *card.then, label=ORDER_GIVEN)
            if card.effect.does:  # the roll that the other cards were offered on is no longer to be made
                self.card_prompts, self.has_offered_cards = (), card.effect.does not in ("cancel", "finish")

    def carry_out(
        self, situation: BotDecisionContext, outcome: PendingOrderResult, people: Collection[Seat]
    ) -> None:
        """Play the declared order's next stage and its cards as one step. After a kill, cards are offered."""
        game, things, declared = situation.game, situation.game.state.things, self.declared
        assert declared is not None
        if self.applied:
            self.end_line(situation, self.outcomes(game)[0])
            return
        order, stage, is_cancelled = (
            declared.order,
            declared.stage(things),
            declared.cards and declared.card_that("cancel"),
        )
        kills = outcome.result == "done" and order.finder.spec.attack and not is_cancelled
        attack = declared.rolled_order(things) if kills else None
        # A person decides for themselves what to do with the last action points.
        fallbacks = () if self.seat in people else self.orders.fallbacks
        is_rolled = outcome.by_the_app and outcome.result in ("done", "failed") and order.finder.spec.odds
        if commands := declared.commands(things, outcome.result, fallbacks, stage):
            game.play(
                *order.preface, *commands, label=ORDER_GIVEN, by_chance=bool(declared.cards or is_rolled)
            )
        self.declared, self.unfinished = None, None if stage.is_the_last or is_cancelled else order
        self.wants_an_order = bool(commands) and (outcome.result != "short" or situation.rules.fights)
        if attack and attack.target_token:
            self._offer_cards_for_a_loss(situation, attack.target_token, attack.miniature)

    def withdraw_order(self, *, impossible: bool = False) -> None:
        """Drop the declared order, so that its player gives another.

        An impossible order is not given again.
        """
        if self.declared and impossible:
            self.ruled_out |= {self.declared.order.id}
        self.declared, self.card_prompts, self.shown_cards, self.wants_an_order = None, (), None, True
        self.order_list = self.applied = None

    def review(self, game: Game, people: Collection[Seat]) -> None:
        """Check the declared order and the cards on offer against a game that people have changed."""
        if self.order_list:
            if self.seat in people or not self._list_still_stands(game, self.order_list):
                self.withdraw_order()
        elif self.declared:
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

    def _list_still_stands(self, game: Game, orders: OrderList) -> bool:
        applied, cards = self.applied, self.declared.cards if self.declared else ()
        if applied and applied.target not in (
            None,
            *possible_targets(game.state.things, orders, applied.line),
        ):
            return False
        return still_stands(game, orders) and all(_can_be_played(game, card) for card in cards)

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
                if (order.id, order.args) == (old.id, old.args):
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
            turn = things[GAME]["turn"]
            muted = audience.unwanted_cards(in_own_fight=is_in_own_fight(things, prompt, self.declared))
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

    def _spare_focus(self, things: FieldStore) -> Command | None:
        """Return the command by which a bot's miniature focuses, if it has an action to spare and can."""
        finder = self.orders.focus
        if (
            finder
            and (now := acting(things))
            and things[now[0]]["owner"] == self.seat
            and finder.is_open_to(things, *now)
        ):
            return Command(self.orders.table.names["focus"], {"miniature": now[0]})
        return None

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
    things, commands = game.state.things, (card.command, *card.then)
    return not (
        things[card.seat]["out"]
        or any(refusal_reason(game.book.actions[one.action], things, one.args) for one in commands)
    )
