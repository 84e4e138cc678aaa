"""Works out what making, keeping or breaking a deal is worth to any player.

A *worth* is measured in the player's own VP. A rival's VP count against the player, weighted by how likely
that rival is to be the one to beat. The inputs are the payoffs, the score and the players' records. All are
public, so a bot can also work out what a deal is worth to the other side.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from math import exp, inf, sqrt
from typing import NamedTuple

from gm_assist.autoplay.choices import BotDecisionContext
from gm_assist.bots.bargaining.payoffs import Payoff, PayoffTable, payoff_table
from gm_assist.engine.rules.check import refusal_reason
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.bargains.talks import (
    APPROACHES,
    NO_TERMS,
    BargainRules,
    Proposal,
    Terms,
    Verdict,
    open_proposals,
    partners,
    unpaid_debts,
    verdicts,
)
from gm_assist.scenario.field_store import GAME, FieldStore, Seat

_PRICES = (NO_TERMS, Terms(cards=1), Terms(cards=2), Terms(vp=1), Terms(vp=2), Terms(vp=3))
"""The payments that a bot considers offering or asking for, the smallest first."""


class BargainingJudgement(NamedTuple):
    """The numbers by which a bot bargains.

    They were set by reasoning. By the odds, other values for cards, truces, the swing and reputation made no
    difference that 600 games could show. All trials were on seeds that `benchmarks/bargaining.py` leaves out.
    """

    card: float = 0.15
    """What a card that has not been seen is worth, in VP."""
    truce: float = 0.3
    """What a player loses, in VP, by not being able to attack another for a turn."""
    spared: float = 0.15
    """What a player gains, in VP, by being safe from one other player's attacks for a turn."""
    spared_on_a_table: float = 1.2
    """The value of `spared` in a game with positions, where losing miniatures also means losing ground."""
    swing: float = 2.5
    """The typical change in VP that one turn makes to the gap between two players' scores.

    The smaller the swing, the more a bot fears the leader compared with the other rivals.
    """
    reputation: float = 0.35
    """What a broken promise costs for each turn that is left, as a share of what a kept deal pays."""
    scruple: float = 0.1
    """The fixed cost of breaking a promise, as a share of what a kept deal pays.

    It is added to the cost in `reputation`, so that even in the last turn a bot needs a gain to break one.
    """
    benefit_of_the_doubt: float = 2.0
    """How many kept promises a player is credited with, before they have made any."""
    suspicion: float = 0.2
    """How many broken promises are counted against a player before they have made any."""
    broken_promise: float = 2.0
    """How many kept promises it takes to balance a broken one."""
    grudge: float = 2.0
    """The factor on a broken promise's weight when the player who judges it was the victim."""
    temptation: float = 0.5
    """The factor on a bot's trust in a partner who would gain by breaking their promise to the bot."""
    least_reliability: float = 0.5
    """The lowest `Outlook.reliability` that a player may have for a bot to make them a proposal.

    A bot also does not leave its present partner for a payment from a player who is less reliable.
    """
    other_deal: float = 0.7
    """The chance that two players who have no deal will make one, if they can still talk."""
    bother: float = 0.02
    """The least gain, in VP, for which a bot makes or takes a proposal."""
    open_ended_turns: int = 3
    """How many turns a bot expects to be left, in a game with no last turn."""


JUDGEMENT = BargainingJudgement()


@dataclass
class Outlook:
    """The public facts on which a bargain is judged, and the judgements that follow from them.

    `dataclasses.replace` gives the outlook with one fact changed, which is how a bot finds its reasons.
    """

    payoffs: PayoffTable
    vp: Mapping[Seat, int]
    """The VP of each player who is still in the game."""
    means: Mapping[Seat, Terms]
    """The most VP and cards that each player could pay."""
    teams: Mapping[Seat, tuple[Seat, ...]]
    allowed: Mapping[Seat, tuple[Seat, ...]]
    """The players whom each player may name."""
    turns_left: int
    """How many turns come after this one."""
    record: list[Verdict]
    partners: Mapping[Seat, Seat]
    debtors: frozenset[Seat]
    proposals: list[Proposal]
    approaches: frozenset[tuple[Seat, Seat]]
    numbers: BargainingJudgement
    _weights: dict[Seat, dict[Seat, float]] = field(init=False, default_factory=dict)
    _trust: dict[tuple[Seat, Seat], float] = field(init=False, default_factory=dict)
    _worths: dict[tuple[Seat, int], float] = field(init=False, default_factory=dict)

    def reuse(self, earlier: "Outlook") -> None:
        """Share the cached worths of an earlier outlook, if the payoffs, VP and teams have not changed."""
        if earlier.payoffs is self.payoffs and (earlier.vp, earlier.teams) == (self.vp, self.teams):
            self._weights, self._worths = earlier._weights, earlier._worths

    # What things are worth

    def weights(self, me: Seat) -> dict[Seat, float]:
        """Return what each player's gain of one VP is worth to `me`.

        The weight is 1 for each member of `me`'s team, and the rivals' weights add up to -1. The weights are
        the slope of `me`'s chance to win, if that chance is a softmax of the scores.
        """
        if (weights := self._weights.get(me)) is None:
            spread, best = self.numbers.swing * sqrt(self.turns_left + 1), max(self.vp.values())
            fears = {
                seat: exp(max((vp - best) / spread, -50))
                for seat, vp in self.vp.items()
                if seat not in self.teams[me]
            }
            total = sum(fears.values())
            weights = self._weights[me] = {
                seat: -fears[seat] / total if seat in fears else 1 for seat in self.vp
            }
        return weights

    def worth(self, me: Seat, payoff: Payoff) -> float:
        if (worth := self._worths.get(key := (me, id(payoff)))) is None:
            weights, numbers, worth = self.weights(me), self.numbers, 0.0
            for seat, vp, cards in payoff.gains:
                worth += weights[seat] * (vp + numbers.card * cards)
            for seat, spared in payoff.truces:
                worth += numbers.spared * weights[spared] - numbers.truce * weights[seat]
            self._worths[key] = worth
        return worth

    def worth_of_terms(self, me: Seat, other: Seat, received: Terms) -> float:
        """Return what the terms of a deal with `other` are worth to `me`.

        Positive amounts in `received` are owed to `me`, and are discounted by the chance that `other` does
        not pay. Negative amounts are paid by `me`, and count in full.
        """
        amounts = (received.vp, self.numbers.card * received.cards)
        chance = self.reliability(me, other)
        if chance < self.numbers.least_reliability and self.partners.get(me, other) != other:
            chance = 0
        return (1 - self.weights(me)[other]) * sum(part * chance if part > 0 else part for part in amounts)

    def cost_of_breaking_word(self, me: Seat, partner: Seat) -> float:
        """Return what breaking a promise to `partner` would cost `me` in later deals, in VP.

        The cost is 0 if `me` has a deal with `partner` and `partner` has an unpaid debt.
        """
        if partner in self.debtors and self.partners.get(me) == partner:
            return 0
        pays = sum(vp for seat, vp, _ in self.payoffs.joint[me, partner].gains if seat == me)
        return max(pays, 1) * (self.numbers.scruple + self.numbers.reputation * self.turns_left)

    # Whom to believe

    def reliability(self, me: Seat, other: Seat) -> float:
        """Return the chance that a player keeps a promise to `me`, going only by their record."""
        kept, broken = self.numbers.benefit_of_the_doubt, self.numbers.suspicion
        for _, seat, partner, was_kept in self.record:
            if seat == other and was_kept:
                kept += 1
            elif seat == other:
                broken += self.numbers.broken_promise * (self.numbers.grudge if partner == me else 1)
        return kept / (kept + broken)

    def trust(self, me: Seat, other: Seat) -> float:
        """Return the chance that `other` keeps a promise to `me`, by their record and their incentives.

        This is `reliability`, reduced if `other` would gain by breaking the promise.
        """
        if (trust := self._trust.get((me, other))) is None:
            trust = self.reliability(me, other)
            loyalty = self.gain_by_naming(other, me, self.reliability(other, me))
            if loyalty + self.cost_of_breaking_word(other, me) < 0:
                trust *= self.numbers.temptation
            self._trust[me, other] = trust
        return trust

    def chance_of_being_named(self, me: Seat, other: Seat) -> float:
        """Return the chance that a player will name `me`, as the talks stand."""
        at_random, partner = 1 / len(self.vp), self.partners.get(other)
        if me not in self.allowed[other]:
            return 0
        if partner == me:
            return self.trust(me, other)
        if partner:
            return (1 - self.reliability(partner, other)) * at_random
        is_talking = any({one.by, one.to} == {me, other} for one in self.proposals)
        return self.numbers.other_deal * self.trust(me, other) if is_talking else at_random

    # The secret choice

    def gain_by_naming(self, me: Seat, other: Seat, chance: float) -> float:
        """Return what `me` gains by naming `other` instead of nobody.

        `chance` is the probability that `other` names `me` in return.
        """
        one_way, worth = self.payoffs.one_way, self.worth
        together = worth(me, self.payoffs.joint[me, other]) - worth(me, one_way[other, me])
        return chance * together + (1 - chance) * worth(me, one_way[me, other])

    def worth_of_choices(self, me: Seat, conscience: float = 1) -> dict[Seat | None, float]:
        """Return the worth of naming each player, or nobody. `conscience` scales a broken promise's cost."""
        worths: dict[Seat | None, float] = {None: 0}
        for other in self.allowed[me]:
            worths[other] = self.gain_by_naming(me, other, self.chance_of_being_named(me, other))
        if (partner := self.partners.get(me)) and partner in worths:
            worths[partner] += conscience * self.cost_of_breaking_word(me, partner)
            if partner in self.debtors:  # or else nobody would ever need to pay
                worths[partner] = -inf
        return worths

    # Deals

    def worth_of_deal(self, me: Seat, other: Seat | None) -> float:
        """Return the worth of the turn's alliances if `me` has a deal with this player, or with nobody."""
        worth, pairs = 0.0, {a: b for a, b in self.partners.items() if not {a, b} & {me, other}}
        if other:
            chance = self.trust(me, other)
            keeping = self.gain_by_naming(me, other, chance)
            worth += chance * self.worth(me, self.payoffs.one_way[other, me])
            worth += max(keeping, -self.cost_of_breaking_word(me, other))
        if (partner := self.partners.get(me)) and partner != other:
            worth -= self.cost_of_breaking_word(me, partner)
        free = [seat for seat in self.vp if seat not in pairs and seat != me and seat != other]
        for one, another in pairs.items():
            worth += self._worth_of_their_deal(me, one, another) / 2
        for one, another in combinations(free, 2):
            if another in self.allowed[one]:
                share = self.numbers.other_deal / (len(free) - 1 + len(free) % 2)
                worth += share * self._worth_of_their_deal(me, one, another)
        return worth

    def _worth_of_their_deal(self, me: Seat, one: Seat, another: Seat) -> float:
        both_keep = self.reliability(one, another) * self.reliability(another, one)
        return both_keep * self.worth(me, self.payoffs.joint[one, another])

    def could_approach(self, me: Seat) -> list[Seat]:
        """List the players whom `me` would consider as a new partner and has not approached this turn."""
        return [
            seat
            for seat in self.allowed[me]
            if me in self.allowed[seat]
            and (me, seat) not in self.approaches
            and self.partners.get(me) != seat
            and self.reliability(me, seat) >= self.numbers.least_reliability
        ]

    def alternative(self, me: Seat, other: Seat) -> tuple[float, Seat | None]:
        """Return the worth of `me`'s best alternative to a deal with `other`, and the partner in it.

        The second value is a player who has no deal yet, or None if `me` does best to leave things as they
        are.
        """
        as_it_is = self.worth_of_deal(me, self.partners.get(me))
        best, instead = as_it_is, None
        for seat in () if me in self.partners else self.could_approach(me):
            if seat != other and seat not in self.partners:
                worth = as_it_is + self.numbers.other_deal * (self.worth_of_deal(me, seat) - as_it_is)
                if worth > best:
                    best, instead = worth, seat
        return best, instead

    def gain_by_deal(self, me: Seat, other: Seat) -> float:
        """Return how much `me` prefers a deal with `other`, without payment, to the best alternative.

        The least worthwhile gain, `BargainingJudgement.bother`, is subtracted.
        """
        return self.worth_of_deal(me, other) - self.alternative(me, other)[0] - self.numbers.bother

    def accepts(self, me: Seat, other: Seat, received: Terms) -> bool:
        """Say whether `me` accepts a deal with `other` in which `me` receives these terms.

        `me` refuses even a profitable deal if it means paying more than the least that `other` would accept.
        """
        worth = self.worth_of_terms(me, other, received)
        if self.gain_by_deal(me, other) + worth < 0:
            return False
        needed = self.price(other, me) if worth < 0 else None
        return needed is None or worth >= self.worth_of_terms(me, other, -needed)

    def price(self, me: Seat, other: Seat) -> Terms | None:
        """Return the smallest payment for which `me` would take a deal with `other`.

        Return None if `other` cannot afford any payment that is large enough.
        """
        gain, means = self.gain_by_deal(me, other), self.means[other]
        for terms in _PRICES:
            is_affordable = terms.vp <= means.vp and terms.cards <= means.cards
            if is_affordable and gain + self.worth_of_terms(me, other, terms) >= 0:
                return terms
        return None


def outlook_of(situation: BotDecisionContext, rules: BargainRules, numbers: BargainingJudgement) -> Outlook:
    """Return the `Outlook` for the game as it stands. It is cached until the game's state changes."""
    outlook: Outlook | None = situation.state_cache.get(numbers)
    if outlook is None:
        book, things = situation.game.book, situation.game.state.things
        if (allowed := situation.phase_cache.get(key := (rules, things[GAME]["living"]))) is None:
            allowed = situation.phase_cache[key] = _allowed_partners(book, rules, things)
        in_use = numbers._replace(spared=numbers.spared_on_a_table) if situation.rules.table else numbers
        outlook = situation.state_cache[numbers] = _gather(book, rules, things, allowed, in_use)
        outlook.reuse(situation.phase_cache.get(numbers, outlook))
        situation.phase_cache[numbers] = outlook
    return outlook


def _allowed_partners(
    book: Rulebook, rules: BargainRules, things: FieldStore
) -> dict[Seat, tuple[Seat, ...]]:
    """Return the players whom each player may name, as far as that is public."""
    choice, living = book.actions[rules.choice], things[GAME]["living"]

    def may_name(seat: Seat, other: Seat) -> bool:
        if choice.secrecy.checks_secrets or things[GAME]["phase"] != rules.phase:
            return True
        return refusal_reason(choice, things, rules.choosing(seat, other).args) is None

    return {seat: tuple(one for one in living if one != seat and may_name(seat, one)) for seat in living}


def _gather(
    book: Rulebook,
    rules: BargainRules,
    things: FieldStore,
    allowed: Mapping[Seat, tuple[Seat, ...]],
    numbers: BargainingJudgement,
) -> Outlook:
    of_game, field_rules = things[GAME], book.field_rules
    living, last_turn = of_game["living"], book.schedule.last_turn(things)
    teams = book.scenario.teams
    has_open_teams = teams is not None and field_rules.fields["player"][teams].seen == "all"
    return Outlook(
        payoffs=payoff_table(book, things),
        vp={seat: things[seat]["vp"] for seat in living},
        means={
            seat: Terms(
                things[seat]["vp"] if rules.payment else 0,
                things[seat]["hand_count"] if rules.has_cards else 0,
            )
            for seat in living
        },
        teams={seat: field_rules.team_of(things, seat) if has_open_teams else (seat,) for seat in living},
        allowed=allowed,
        turns_left=numbers.open_ended_turns if last_turn is None else max(last_turn - of_game["turn"], 0),
        record=verdicts(things),
        partners=partners(things),
        debtors=frozenset(debt.debtor for debt in unpaid_debts(things)),
        proposals=open_proposals(things),
        approaches=frozenset(APPROACHES.of(of_game)),
        numbers=numbers,
    )
