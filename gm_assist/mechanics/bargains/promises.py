"""The effects of bargaining: proposing, answering and paying, and judging whether each promise was kept."""

from collections.abc import Iterable

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.line_kinds import LogLineKind
from gm_assist.engine.model.private_fields import BookkeepingField, Held, secret_key
from gm_assist.engine.model.transaction import Effect, GameTransaction
from gm_assist.mechanics.bargains.talks import (
    ANSWERS,
    APPROACHES,
    DEALS,
    DEBTS,
    MAY_RECONSIDER,
    PROPOSALS,
    TALK_COUNT,
    VERDICTS,
    BargainRules,
    Terms,
    partners,
    promise_being_kept,
    proposal_from,
    standing_deals,
    unpaid_debts,
)
from gm_assist.mechanics.cards.deck import how_many
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase, Seat

EXPLANATION = BookkeepingField[str | None](secret_key("explanation"), None)
"""A player's secret reason for breaking a promise. It is logged when their choice is shown."""


class BargainEffects:
    """The effects of the bargaining actions, and the hooks that track payments and judge promises."""

    def __init__(self, rules: BargainRules, kept: Evaluator) -> None:
        """`kept` says whether the player `me` is keeping their promise to the player `other`."""
        self._rules, self._kept = rules, kept

    # Talking

    def propose(self, tx: GameTransaction, args: Args) -> None:
        me, other, terms, of_game = args[ACTOR], args["other"], Terms(*args["terms"]), tx.things[GAME]
        is_a_counter = proposal_from(tx.things, other, me) is not None
        rest = [one for one in PROPOSALS.of(of_game) if {*one[:2]} != {me, other}]
        tx.put(GAME, APPROACHES, (*APPROACHES.of(of_game), (me, other)))
        tx.put(GAME, PROPOSALS, (*rest, (me, other, *terms, is_a_counter)))
        _put(tx, ANSWERS, tuple(one for one in ANSWERS.of(of_game) if one[0] != me))
        _note_a_change(tx, (me, other))
        reason = _because(args["reason"])
        if is_a_counter and not terms.amounts() and (price := (-terms).amounts()):
            _answer(tx, other, ("{player} wants {text} from {player}{text}.", (me, price, other, reason)))
        else:
            words = "{player} proposes {text} to {player}{text}{text}."
            tx.say(words, me, self._rules.noun, other, terms.clause(), reason, kind=LogLineKind.ROUTINE)

    def agree(self, tx: GameTransaction, args: Args) -> None:
        """Accept a proposal, making a deal and recording any debts.

        Any earlier deal of either player is cancelled. That counts as a broken promise, unless the abandoned
        partner had not yet paid what they owed.
        """
        me, other, things = args[ACTOR], args["other"], tx.things
        proposal, pair = proposal_from(things, other, me), {me, other}
        assert proposal is not None
        sides = ((other, me, proposal.terms.offered()), (me, other, (-proposal.terms).offered()))
        debts = [(debtor, creditor, *amounts) for debtor, creditor, amounts in sides if any(amounts)]
        words = "{player} agrees to {text} with {player}{text}."
        _answer(
            tx, other, (words, (me, self._rules.noun, other, _because(args["reason"]))), LogLineKind.EVENT
        )
        for seat, left in partners(things).items():
            if seat in pair and left not in pair:
                _answer(
                    tx,
                    left,
                    ("{player} goes back on the deal with {player}.", (seat, left)),
                    LogLineKind.EVENT,
                )
                if not _owes(things, left):
                    _record(tx, seat, left, kept=False)
        _put(tx, ANSWERS, tuple(one for one in ANSWERS.of(things[GAME]) if one[0] != me))
        _put(tx, DEALS, (*(one for one in DEALS.of(things[GAME]) if pair.isdisjoint(one)), (other, me)))
        _put(tx, DEBTS, (*(one for one in DEBTS.of(things[GAME]) if pair.isdisjoint(one[:2])), *debts))
        _put(tx, PROPOSALS, tuple(one for one in PROPOSALS.of(things[GAME]) if one[0] not in pair))
        deals = partners(things)
        _note_a_change(tx, (seat for seat in things[GAME]["living"] if seat in pair or seat not in deals))

    def refuse(self, tx: GameTransaction, args: Args) -> None:
        me, other = args[ACTOR], args["other"]
        _put(tx, PROPOSALS, tuple(one for one in PROPOSALS.of(tx.things[GAME]) if one[:2] != (other, me)))
        _note_a_change(tx, (me, other))
        _answer(tx, other, ("{player} turns {player} down{text}.", (me, other, _because(args["reason"]))))

    def explain(self, tx: GameTransaction, args: Args) -> None:
        tx.put(args[ACTOR], EXPLANATION, args["reason"])

    # Following the scenario's own actions

    def watching(self, name: str, effect: Effect) -> Effect:
        """Wrap the effect of a player's action, to record any payment or broken promise that it causes."""

        def watched(tx: GameTransaction, args: Args) -> None:
            me, things = args[ACTOR], tx.things
            promise = promise_being_kept(things, me)
            was_kept = promise and self._keeps(things, me, promise.partner)
            effect(tx, args)
            if things[GAME]["phase"] == self._rules.phase:
                self._follow_the_talks(tx, name, args)
            elif name == self._rules.choice:
                self._judge_a_correction(tx, me)
            elif promise and was_kept and not self._keeps(things, me, promise.partner):
                _change_the_verdict(tx, me, promise.partner, kept=False)

        return watched

    def _follow_the_talks(self, tx: GameTransaction, action: str, args: Args) -> None:
        me, payment = args[ACTOR], self._rules.payment
        if action == self._rules.choice:
            _put(tx, MAY_RECONSIDER, tuple(seat for seat in MAY_RECONSIDER.of(tx.things[GAME]) if seat != me))
        elif payment and action == payment[0]:
            _pay_off(tx, me, args[payment[1]], Terms(vp=args[payment[2]]))
        elif action == "give" and self._rules.has_cards:
            _pay_off(tx, me, args["other"], Terms(cards=how_many(args["cards"])))

    def _judge_a_correction(self, tx: GameTransaction, seat: Seat) -> None:
        """Judge a player's last promise of this turn again, after their choice was corrected by force."""
        of_game = tx.things[GAME]
        promises = [one for one in VERDICTS.of(of_game) if one[:2] == (of_game["turn"], seat)]
        for _, _, partner, was_kept in promises[-1:]:
            if self._keeps(tx.things, seat, partner) != was_kept:
                _change_the_verdict(tx, seat, partner, kept=not was_kept)

    # Judging

    def judge(self, tx: GameTransaction, args: Args) -> None:
        """Log and record who kept their promise, once the secret choices are public, and then end the talks.

        A player who has not paid a debt has broken their promise, and their partner is released from the
        deal.
        """
        things = tx.things
        for deal in standing_deals(things):
            sides = (deal, deal[::-1])
            kept = {
                seat: self._keeps(things, seat, other) and not _owes(things, seat) for seat, other in sides
            }
            if all(kept.values()):
                tx.say("{player} keep their word.", deal)
            for seat, other in sides:
                if _owes(things, seat):
                    tx.say("{player} never paid {player}.", seat, other)
                elif not kept[seat] and _owes(things, other):
                    continue
                elif not kept[seat]:
                    tx.say(
                        "{player} betrays {player}{text}.",
                        seat,
                        other,
                        _because(EXPLANATION.of(things[seat])),
                    )
                    tx.discloses = True
                _record(tx, seat, other, kept=kept[seat])
        self.end_the_talks(tx, args)

    def end_the_talks(self, tx: GameTransaction, args: Args) -> None:
        """Clear the turn's proposals, deals and debts. A game in which nobody has talked is not touched."""
        if APPROACHES.of(tx.things[GAME]):
            for field in (PROPOSALS, DEALS, DEBTS, APPROACHES, ANSWERS, MAY_RECONSIDER):
                tx.set(GAME, field.key, ())
            for seat in tx.things[GAME]["players"]:  # for everyone, so as not to show who had one
                tx.put(seat, EXPLANATION, None)

    def _keeps(self, things: FieldStore, seat: Seat, other: Seat) -> bool:
        return bool(self._kept(things, {ACTOR: seat, "other": other}))


def _because(reason: str | None) -> str:
    return f", because {reason}" if reason else ""


def _answer(tx: GameTransaction, to: Seat, words: Phrase, kind: LogLineKind = LogLineKind.ROUTINE) -> None:
    """Log the answer to a player's proposal, and store it in `ANSWERS` as that player's latest."""
    if tx.for_people:
        tx.log(words, kind=kind)
        tx.put(GAME, ANSWERS, (*(one for one in ANSWERS.of(tx.things[GAME]) if one[0] != to), (to, words)))


def _owes(things: FieldStore, seat: Seat) -> bool:
    return any(debt.debtor == seat for debt in unpaid_debts(things))


def _put(tx: GameTransaction, field: BookkeepingField[Held], value: Held) -> None:
    """Write one of the game's bookkeeping fields, unless it has this value already."""
    if field.of(tx.things[GAME]) != value:
        tx.put(GAME, field, value)


def _note_a_change(tx: GameTransaction, concerned: Iterable[Seat]) -> None:
    tx.put(GAME, TALK_COUNT, TALK_COUNT.of(tx.things[GAME]) + 1)
    _put(tx, MAY_RECONSIDER, tuple(sorted({*MAY_RECONSIDER.of(tx.things[GAME]), *concerned})))


def _pay_off(tx: GameTransaction, payer: Seat, receiver: Seat, paid: Terms) -> None:
    """Take a payment off what its payer owes to its receiver, if they owe anything."""
    debts = DEBTS.of(tx.things[GAME])
    for debt in (debt for debt in debts if debt[:2] == (payer, receiver)):
        left = Terms(debt[2] - paid.vp, debt[3] - paid.cards).offered()
        rest = tuple(other for other in debts if other != debt)
        tx.put(GAME, DEBTS, (*rest, (payer, receiver, left.vp, left.cards)) if any(left) else rest)
        _note_a_change(tx, (payer, receiver))


def _record(tx: GameTransaction, seat: Seat, partner: Seat, *, kept: bool) -> None:
    of_game = tx.things[GAME]
    tx.put(GAME, VERDICTS, (*VERDICTS.of(of_game), (of_game["turn"], seat, partner, kept)))


def _change_the_verdict(tx: GameTransaction, seat: Seat, partner: Seat, *, kept: bool) -> None:
    """Change a promise of this turn from kept to broken, or the reverse, and log the change."""
    of_game = tx.things[GAME]
    record = [*VERDICTS.of(of_game)]
    record.remove((of_game["turn"], seat, partner, not kept))
    tx.put(GAME, VERDICTS, tuple(record))
    _record(tx, seat, partner, kept=kept)
    tx.say(
        "{player} kept their word to {player} after all." if kept else "{player} betrays {player}.",
        seat,
        partner,
    )
