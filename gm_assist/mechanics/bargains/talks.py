"""The state of the players' bargaining: open proposals, deals, unpaid debts, and who has kept their word.

The *talks* are the bargaining of one turn. A *proposal* asks another player to agree that each will name the
other in the turn's secret choice. Its *terms* are the VP and cards to be paid. An accepted proposal is a
*deal*, which is a *promise* by each side, and its unpaid terms are a *debt*. A *verdict* records whether a
promise was kept.

All of this is public and is held in the game's state, so it is saved and undone like anything else.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.private_fields import BookkeepingField
from gm_assist.engine.rules.action import Command
from gm_assist.engine.views.viewpoint import BaseViewSection, DisplayedScreenNote
from gm_assist.scenario.field_store import GAME, FieldStore, Phrase, Seat
from gm_assist.text import counted, listing


class Terms(NamedTuple):
    """The VP and cards to be paid for a deal.

    A positive amount is offered by the proposer, and a negative amount is asked of the other player.
    """

    vp: int = 0
    cards: int = 0

    def __neg__(self) -> "Terms":
        return Terms(-self.vp, -self.cards)

    def offered(self) -> "Terms":
        """Return only the part of these terms that the proposer pays."""
        return Terms(max(self.vp, 0), max(self.cards, 0))

    def amounts(self) -> str:
        """Word what the proposer pays, such as "1 VP and 2 cards". It is empty if they pay nothing."""
        parts = [f"{self.vp} VP"] * (self.vp > 0) + [counted(self.cards, "card")] * (self.cards > 0)
        return " and ".join(parts)

    def clause(self) -> str:
        """Word the terms to follow a proposal, such as ", and offers 1 VP". It is empty for no terms."""
        sides = (("offers", self.amounts()), ("asks for", (-self).amounts()))
        return "".join(f", and {verb} {amounts}" for verb, amounts in sides if amounts)


NO_TERMS = Terms()


class Proposal(NamedTuple):
    """One player's proposal to another that they name each other, which waits for an answer."""

    by: Seat
    to: Seat
    terms: Terms
    is_a_counter: bool = False
    """True if this is a counter-proposal, made while a proposal from the other player was open."""


class Debt(NamedTuple):
    """The VP and cards that one side of a deal has still to hand over."""

    debtor: Seat
    creditor: Seat
    amounts: Terms


class Verdict(NamedTuple):
    """The record of whether a player kept one promise."""

    turn: int
    seat: Seat
    partner: Seat
    kept: bool


# Saves hold plain tuples, so the functions below turn them into the records above.
PROPOSALS = BookkeepingField[tuple[tuple[Seat, Seat, int, int, bool], ...]]("~proposals", ())
DEALS = BookkeepingField[tuple[tuple[Seat, Seat], ...]]("~deals", ())
DEBTS = BookkeepingField[tuple[tuple[Seat, Seat, int, int], ...]]("~debts", ())
VERDICTS = BookkeepingField[tuple[tuple[int, Seat, Seat, bool], ...]]("~promises", ())
APPROACHES = BookkeepingField[tuple[tuple[Seat, Seat], ...]]("~approaches", ())
"""Each player who has made a proposal in this turn, with the player that it was made to."""
ANSWERS = BookkeepingField[tuple[tuple[Seat, Phrase], ...]]("~answers", ())
"""Each player who has had a proposal answered in this turn, with the words of the latest answer."""
MAY_RECONSIDER = BookkeepingField[tuple[Seat, ...]]("~may_reconsider", ())
"""The players who have not made their secret choice since a proposal, deal or payment last affected them."""
TALK_COUNT = BookkeepingField[int]("~talk_count", 0)
"""A number that goes up whenever anything is proposed, answered or paid."""


class BargainRules(NamedTuple):
    """A scenario's compiled `bargains` key, with the names of the actions that a bargain uses."""

    noun: str
    phase: str
    choice: str
    """The action by which a player secretly names another."""
    named: str
    """The name of the `choice` action's argument that holds the chosen partner."""
    payment: tuple[str, str, str] | None
    """The names of the action that pays VP and of its receiver and amount arguments, if VP can be paid."""
    has_cards: bool
    """True if cards can be given while the players talk."""
    propose: str
    agree: str
    refuse: str
    explain: str

    def choosing(self, seat: Seat, named: Seat | None) -> Command:
        """Return the command by which a player secretly names another, or nobody."""
        return Command(self.choice, {ACTOR: seat, self.named: named})

    def paying_vp(self, debt: Debt) -> Command:
        """Return the command that pays the VP of a debt."""
        assert self.payment is not None
        action, receiver, amount = self.payment
        return Command(action, {ACTOR: debt.debtor, receiver: debt.creditor, amount: debt.amounts.vp})


def _both_are_in(things: FieldStore, one: Seat, other: Seat) -> bool:
    return not (things[one]["out"] or things[other]["out"])


def open_proposals(things: FieldStore) -> list[Proposal]:
    """List the proposals that wait for an answer, the oldest first."""
    return [
        Proposal(by, to, Terms(vp, cards), is_a_counter)
        for by, to, vp, cards, is_a_counter in PROPOSALS.of(things[GAME])
        if _both_are_in(things, by, to)
    ]


def proposal_from(things: FieldStore, by: Seat, to: Seat) -> Proposal | None:
    return next((one for one in open_proposals(things) if (one.by, one.to) == (by, to)), None)


def standing_deals(things: FieldStore) -> list[tuple[Seat, Seat]]:
    """List the pairs of players who have promised to name each other. Nobody is in two pairs."""
    return [deal for deal in DEALS.of(things[GAME]) if _both_are_in(things, *deal)]


def partners(things: FieldStore) -> dict[Seat, Seat]:
    """Return, for each player who has a deal, the player that it is with."""
    return {seat: other for deal in standing_deals(things) for seat, other in (deal, deal[::-1])}


def unpaid_debts(things: FieldStore) -> list[Debt]:
    return [
        Debt(debtor, creditor, Terms(vp, cards))
        for debtor, creditor, vp, cards in DEBTS.of(things[GAME])
        if _both_are_in(things, debtor, creditor)
    ]


def verdicts(things: FieldStore) -> list[Verdict]:
    """List every promise that has been kept or broken in this game, the oldest first."""
    return [*map(Verdict._make, VERDICTS.of(things[GAME]))]


def promise_being_kept(things: FieldStore, seat: Seat) -> Verdict | None:
    """Return the promise that a player has been seen to keep in this turn, and could yet go back on."""
    for turn, who, partner, kept in reversed(VERDICTS.of(things[GAME])):
        if turn != things[GAME]["turn"]:
            break
        if who == seat and kept:
            return Verdict(turn, who, partner, kept)
    return None


def can_pay(things: FieldStore, seat: Seat, amounts: Terms) -> bool:
    """Say whether a player has the VP and the cards for the positive parts of some terms."""
    return bool(amounts.vp <= things[seat]["vp"] and amounts.cards <= things[seat].get("hand_count", 0))


class BargainView(BaseViewSection):
    """The section of a view that tells of the players' proposals, deals and records. None of it is secret."""

    def rules(self) -> BargainRules | None:
        """Return the scenario's rules for bargains while the players can talk, and otherwise None."""
        rules = self.book.registry.find(BargainRules)
        return rules if rules and rules.phase == self._view.phase else None

    def proposals(self) -> list[Proposal]:
        return open_proposals(self._things)

    def debts(self) -> list[Debt]:
        return unpaid_debts(self._things)

    def with_a_new_deal(self) -> list[Seat]:
        """List the players who have a deal and may want to redo their secret choice (`MAY_RECONSIDER`)."""
        return [seat for seat in partners(self._things) if seat in MAY_RECONSIDER.of(self._things[GAME])]

    def own_actions(self) -> list[str]:
        """Name the bargaining actions that the viewer can take now.

        A game without bots has none, since people can simply talk to each other.
        """
        if (rules := self.rules()) is None or not self._view.bots:
            return []
        is_asked = any(proposal.to == self.viewer for proposal in self.proposals())
        return [rules.agree, rules.refuse, rules.propose] if is_asked else [rules.propose]

    def notes(self) -> list[DisplayedScreenNote]:
        """Return a note for each deal, debt and proposal, and one for the promises that were broken."""
        return [DisplayedScreenNote(*note) for note in self._notes_as_text()] if self.rules() else []

    def answers(self) -> list[DisplayedScreenNote]:
        """Return a note with the latest answer to each person's proposal.

        The answer is repeated here because the bots' own bargaining may push it off the visible log.
        """
        answers = ANSWERS.of(self._things[GAME]) if self.rules() else ()
        return [
            DisplayedScreenNote("", self._say(words)) for seat, words in answers if seat in self._view.people
        ]

    def _notes_as_text(self) -> Iterator[tuple[str, str]]:
        name = self._view.name
        for one, other in standing_deals(self._things):
            yield f"{name(one)} and {name(other)}", "have a deal"
        for debt in self.debts():
            yield name(debt.debtor), f"owes {name(debt.creditor)} {debt.amounts.amounts()}"
        for proposal in self.proposals():
            yield name(proposal.by), f"proposes to {name(proposal.to)}{proposal.terms.clause()}"
        broken = [verdict.seat for verdict in verdicts(self._things) if not verdict.kept]
        if counts := [f"{name(seat)} {broken.count(seat)}" for seat in self._view.seats if seat in broken]:
            yield "Broken promises:", listing(counts)
