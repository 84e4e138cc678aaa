"""A bot that makes deals, pays its debts and names its partner, and leaves other choices to a second bot."""

from contextlib import suppress
from dataclasses import replace

from gm_assist.autoplay.choices import (
    BargainDecision,
    BargainRequest,
    Bot,
    BotDecisionContext,
    Decision,
    DecisionRequest,
    MoveDecisionRequest,
    NoMoveReason,
)
from gm_assist.autoplay.legal_moves import ChosenMove, LegalMoveFinder
from gm_assist.autoplay.projected_scores import projected_vp
from gm_assist.autoplay.proxies import has_real_hands
from gm_assist.bots.bargaining.outlook import JUDGEMENT, BargainingJudgement, Outlook, outlook_of
from gm_assist.bots.bargaining.reasons import reason_for_answer, reason_for_breaking_word
from gm_assist.bots.learned.vp_estimates import Weights
from gm_assist.bots.tactician import ChoiceTrace, TacticianBot
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.transaction import no_effect
from gm_assist.engine.rules.action import Command
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.run.game import Game
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.bargains.talks import (
    BargainRules,
    Debt,
    Proposal,
    Terms,
    can_pay,
    promise_being_kept,
)
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.scenario.field_store import GAME, Args, Seat

_TIE = 0.02
"""The difference in VP below which two possible partners count as tied, so that chance may pick either."""
_MOST_PARTNERS_LISTED = 20


class BargainingBot:
    """A bot that makes and answers proposals, and names its partner by what the scenario's scoring pays.

    With `talks` off it makes no proposal and turns each down, but names its partner in the same way.
    """

    def __init__(
        self,
        bot: Bot,
        tactician: TacticianBot,
        numbers: BargainingJudgement = JUDGEMENT,
        *,
        talks: bool = True,
    ) -> None:
        """Wrap `bot`, which makes every choice outside bargaining.

        `tactician` values the cards in the bot's hand when a debt must be paid in cards.
        """
        self._bot, self._tactician, self._numbers, self._talks = bot, tactician, numbers, talks

    def __call__(self, situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
        if (rules := situation.rules.bargains) is None:
            return self._bot(situation, prompt)
        if type(prompt) is BargainRequest:
            command = self._speak(situation, rules, prompt) if self._talks else None
            is_legal = command and _is_legal(situation, command)
            return BargainDecision((command,)) if command and is_legal else NoMoveReason.NOTHING_LEGAL
        if type(prompt) is not MoveDecisionRequest:
            return self._bot(situation, prompt)
        if situation.game.state.things[GAME]["phase"] == rules.phase:
            if prompt.finders and prompt.finders[0].move.action == rules.choice:
                return self._name_a_partner(situation, rules, prompt)
            if prompt.may_pass and rules.payment:  # it pays VP only for a deal
                prompt = replace(
                    prompt, finders=[one for one in prompt.finders if one.move.action != rules.payment[0]]
                )
        decision = self._bot(situation, prompt)
        if not (prompt.may_pass and isinstance(decision, ChosenMove)) or decision.finder.odds:
            return decision
        return NoMoveReason.PASSED if self._betrays_for_too_little(situation, rules, decision) else decision

    def _outlook(self, situation: BotDecisionContext, rules: BargainRules) -> Outlook:
        return outlook_of(situation, rules, self._numbers)

    # Talking

    def _speak(
        self, situation: BotDecisionContext, rules: BargainRules, prompt: BargainRequest
    ) -> Command | None:
        if prompt.debt:
            return self._pay(situation, rules, prompt.debt)
        outlook = self._outlook(situation, rules)
        if prompt.proposal:
            return _answer(situation, rules, outlook, prompt.proposal)
        return _propose(situation, rules, outlook, prompt.seat)

    def _pay(self, situation: BotDecisionContext, rules: BargainRules, debt: Debt) -> Command:
        """Return the command that pays a debt's VP, or else its cards. The bot gives its worst cards."""
        game, policy, count = situation.game, self._tactician.policy, debt.amounts.cards
        if debt.amounts.vp:
            return rules.paying_vp(debt)
        args = {ACTOR: debt.debtor, "other": debt.creditor}
        if has_real_hands(game):
            return Command("give", {**args, "cards": count})
        things, values = (
            game.state.things,
            policy.card_values(situation, policy.observe(situation, debt.debtor)),
        )
        hand = sorted(things[debt.debtor]["hand"], key=lambda card: values.of(things, [card]))
        return Command("give", {**args, "cards": tuple(hand[:count])})

    # Keeping a promise, or not

    def _name_a_partner(
        self, situation: BotDecisionContext, rules: BargainRules, prompt: MoveDecisionRequest
    ) -> Decision:
        """Choose the partner whom the bot secretly names in this turn, which may be nobody.

        The cost of breaking a promise is scaled by a random factor, so that others cannot predict the choice.
        """
        game, me, random = situation.game, prompt.seat, situation.random
        moves: dict[Seat | None, ChosenMove] = {
            args[rules.named]: ChosenMove(finder, args)
            for finder in prompt.finders
            if isinstance(finder, LegalMoveFinder)
            for args in finder.find(game.state.things, me, _MOST_PARTNERS_LISTED, random)
        }
        conscience, whims = 0.5 + random(), {named: _TIE * random() for named in moves}

        def best(outlook: Outlook) -> Seat | None:
            worths = outlook.worth_of_choices(me, conscience)
            return max(moves, key=lambda named: worths.get(named, 0) + whims[named])

        if not moves:
            return NoMoveReason.NOTHING_LEGAL
        named = best(outlook := self._outlook(situation, rules))
        if not _is_followed(situation, me):
            return moves[named]
        if (partner := outlook.partners.get(me)) is None:
            return BargainDecision((rules.choosing(me, named),))
        reason = None
        if named != partner and partner not in outlook.debtors:
            reason = reason_for_breaking_word(
                outlook, me, lambda other: best(other) == partner, _names(situation)
            )
        return BargainDecision(
            (Command(rules.explain, {ACTOR: me, "reason": reason}), rules.choosing(me, named))
        )

    def _betrays_for_too_little(
        self, situation: BotDecisionContext, rules: BargainRules, move: ChosenMove
    ) -> bool:
        """Say whether a move, such as playing a card, breaks the bot's promise for too small a gain.

        The gain is too small if it is no more than `Outlook.cost_of_breaking_word`.
        """
        game, me = situation.game, move.seat
        if (promise := promise_being_kept(game.state.things, me)) is None or not _could_betray(game, move):
            return False
        after = game.branch(0)
        with suppress(CommandRefused):
            after.play(*move.commands(game.state.things, success=True))
        if promise_being_kept(after.state.things, me) or game.state.things[promise.partner]["out"]:
            return False
        outlook, old, new = self._outlook(situation, rules), projected_vp(game, me), projected_vp(after, me)
        gain = sum(weight * (new[seat] - old[seat]) for seat, weight in outlook.weights(me).items())
        return gain <= outlook.cost_of_breaking_word(me, promise.partner)


class BargainingTactician(TacticianBot):
    """A tactician that also bargains, in a scenario that has bargains."""

    def __init__(
        self, weights: Weights, numbers: BargainingJudgement = JUDGEMENT, *, talks: bool = True
    ) -> None:
        super().__init__(weights)
        self._bargainer = BargainingBot(super().__call__, self, numbers, talks=talks)

    def __call__(
        self, situation: BotDecisionContext, prompt: DecisionRequest, trace: ChoiceTrace | None = None
    ) -> Decision:
        if trace is None and situation.rules.bargains:
            return self._bargainer(situation, prompt)
        return TacticianBot.__call__(self, situation, prompt, trace)


def _answer(
    situation: BotDecisionContext, rules: BargainRules, outlook: Outlook, proposal: Proposal
) -> Command:
    """Return the command that accepts a proposal, refuses it, or makes a counter-offer.

    A bot never answers a counter-offer with another counter-offer.
    """
    me, other, things = proposal.to, proposal.by, situation.game.state.things
    args: Args = {ACTOR: me, "other": other, "reason": None}
    if not (can_pay(things, me, -proposal.terms) and can_pay(things, other, proposal.terms)):
        return Command(rules.refuse, args)
    if _is_followed(situation, me):
        args["reason"] = reason_for_answer(outlook, proposal, _names(situation))
    if outlook.accepts(me, other, proposal.terms):
        return Command(rules.agree, args)
    if not proposal.is_a_counter and (price := outlook.price(me, other)) is not None:
        return Command(rules.propose, {**args, "terms": (*-price,)})
    return Command(rules.refuse, args)


def _propose(
    situation: BotDecisionContext, rules: BargainRules, outlook: Outlook, me: Seat
) -> Command | None:
    """Return the command for the bot's most profitable proposal, or None if no proposal would gain anything.

    The bot considers only terms that the other player would accept if they judged deals as it does. Between
    equally good partners it asks a person before a bot, so that people are not left out.
    """
    as_it_is, offers = outlook.worth_of_deal(me, None), list[tuple[float, Seat, Terms]]()
    for other in outlook.could_approach(me):
        gain = outlook.worth_of_deal(me, other) - as_it_is - outlook.numbers.bother
        price = outlook.price(other, me) if gain > 0 else None
        if price is not None and (gain := gain + outlook.worth_of_terms(me, other, -price)) > 0:
            is_a_person = _is_followed(situation, me) and not _is_followed(situation, other)
            offers.append((gain + _TIE * (1 if is_a_person else situation.random()), other, price))
    if not offers:
        return None
    _, other, terms = max(offers)
    return Command(rules.propose, {ACTOR: me, "other": other, "terms": (*terms,), "reason": None})


def _could_betray(game: Game, move: ChosenMove) -> bool:
    """Say whether a move runs steps that the scenario defines. Only such a move can break a promise."""
    action = move.finder.move.action
    if action == "play" and (faces := game.book.registry.find(DeckCardEffects)):
        return faces.of(game.state.things, move.args).action.effect is not no_effect
    return action in game.book.scenario.actions


def _is_legal(situation: BotDecisionContext, command: Command) -> bool:
    game = situation.game
    things = game.state.things
    return refusal_reason(game.book.actions[command.action], things, command.args) is None


def _is_followed(situation: BotDecisionContext, seat: Seat) -> bool:
    """Say whether a seat is played by a bot in a live game, where people read the bot's reasons."""
    return seat in situation.game.settings.bots


def _names(situation: BotDecisionContext) -> dict[Seat, str]:
    things = situation.game.state.things
    return {seat: things[seat]["name"] for seat in things[GAME]["players"]}
