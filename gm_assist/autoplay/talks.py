"""Works out from the game's state which bot acts next while the players bargain."""

from collections.abc import Collection

from gm_assist.autoplay.choices import BargainRequest, DecisionRequest, MoveDecisionRequest
from gm_assist.autoplay.phase_moves import BotMovesOfPhase
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.turns import activation_order
from gm_assist.mechanics.bargains.talks import (
    MAY_RECONSIDER,
    TALK_COUNT,
    open_proposals,
    partners,
    unpaid_debts,
)
from gm_assist.scenario.field_store import GAME, FieldStore, Seat


def next_in_the_talks(
    moves: BotMovesOfPhase, things: FieldStore, people: Collection[Seat], asked: dict[object, int]
) -> DecisionRequest | Command | None:
    """Return the bots' next step in bargaining, or None if they have finished.

    In order, a bot is asked to pay a debt, to answer a proposal, to make a proposal, or to reconsider the
    choice that is being bargained over. A proposal that a bot left unanswered is refused by a command.

    `asked` is updated with the `TALK_COUNT` at which each question was last put, since a bot that says
    nothing leaves no trace in the game.
    """
    rules, count = moves.bargains, TALK_COUNT.of(things[GAME])
    assert rules is not None
    choice = next(owed for owed in moves.owed if owed.action.name == rules.choice)
    undecided = {args[ACTOR] for args in choice.open_choices(things)}

    def is_new(*question: object) -> bool:
        was_asked, asked[question] = asked.get(question) == count, count
        return not was_asked

    for debt in unpaid_debts(things):
        if debt.debtor not in people and is_new("pay", debt.debtor):
            return BargainRequest(debt.debtor, (), debt=debt)
    proposals = open_proposals(things)
    # A bot that has made a person a proposal gives them time to answer, before it deals with another bot.
    waiting = {
        one.by for one in proposals if one.to in people and one.to in undecided and not one.is_a_counter
    }
    # It also gives a person time to pay. If a partner has had that time, and still owes, it looks elsewhere.
    debts = unpaid_debts(things)
    waiting |= {debt.creditor for debt in debts if debt.debtor in people and debt.debtor in undecided}
    for proposal in proposals:
        if proposal.to not in people and (proposal.by in people or proposal.to not in waiting):
            if is_new("answer", proposal):
                return BargainRequest(proposal.to, (), proposal=proposal)
            return Command(rules.refuse, {ACTOR: proposal.to, "other": proposal.by, "reason": None})
    settled = partners(things).keys() - {debt.creditor for debt in debts}
    busy = {*people, *waiting, *settled, *(one.by for one in proposals if one.to not in people)}
    for seat in activation_order(things):
        if seat not in busy and is_new("propose", seat):
            return BargainRequest(seat, (), may_pass=True)
    for seat in MAY_RECONSIDER.of(things[GAME]):
        if (
            seat not in people
            and seat not in undecided
            and not things[seat]["out"]
            and is_new("choose", seat)
        ):
            return MoveDecisionRequest(seat, choice.finders)
    return None
