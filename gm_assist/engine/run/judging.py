"""Runs the standing rules, and decides who has won and why each of the others has not."""

from collections.abc import Sequence
from functools import partial

from gm_assist.engine.model.private_fields import UNVEILED, VERDICT
from gm_assist.engine.model.records import HistoryEntry
from gm_assist.engine.model.state import State
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.goals import Goal
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.scenario.field_store import GAME, SHOWN


def begin_transaction(
    book: Rulebook, before: State, seed: int, serial: int, history: Sequence[HistoryEntry] = ()
) -> Transaction:
    return Transaction(book.field_rules, partial(judge, book), before, seed, serial, history)


def judge(book: Rulebook, tx: Transaction) -> None:
    """Runs the standing rules and then, once set-up is over, the immediate goals."""
    state, playing = tx.state, book.schedule.phases[tx.things[GAME]["phase"]].stage != "setup"
    if state.at_rest is playing:
        return
    victory = book.victory
    tx.spend(victory.cost)
    changes, disclosed, tx.discloses = tx.changes, tx.discloses, False
    for rule in book.registry.standing_rules:
        rule(tx, {})
    victory.standing_rules(tx, {})
    if playing and victory.immediate_goals and victory.anyone_wins.function(tx.things, {}):
        _award_immediate_wins(victory.immediate_goals, tx)
    state.at_rest = None if tx.changes > changes or tx.discloses or tx.ending else playing
    tx.discloses |= disclosed


def _award_immediate_wins(goals: Sequence[Goal], tx: Transaction) -> None:
    """Every immediate goal is judged against the same state, and a win is kept once made."""
    things = tx.things
    wins = [
        (seat, goal, goal.why(things, me))
        for seat in things[GAME]["players"]
        if not things[seat]["won"] and (me := {"me": seat})
        for goal in goals
        if goal.met.function(things, me)
    ]
    wins += [
        (mate, goal, ("is on the winning team, with {player}", (seat,)))
        for mate in things[GAME]["players"]
        if not things[mate]["won"] and all(mate != seat for seat, _, _ in wins)
        for seat, goal, _ in [win for win in wins if win[0] in tx.field_rules.team_of(things, mate)][:1]
    ]
    for seat, goal, why in wins:
        tx.set(seat, "won", True)
        tx.put(seat, VERDICT, (*VERDICT.of(things[seat]), why))
        if goal.reveal:
            tx.reveal(goal.reveal[0](things, {"me": seat}), goal.reveal[1].name)
        tx.say("{player} wins: {phrase}.", seat, why)
        tx.discloses = True
    for _, goal, _ in wins:
        winners = tuple(dict.fromkeys(seat for seat, _, _ in wins))
        tx.end_game(goal.then, ("The game ended with an outright win for {player}", (winners,)))


def name_winners(book: Rulebook, tx: Transaction) -> None:
    """Names the winners. Asked again after a correction, it changes only what that changed."""
    things = [thing.copy() for thing in tx.things]
    unveiled = UNVEILED.of(things[GAME])
    for thing, name in unveiled:  # what was shown because someone won cannot itself decide who wins
        things[thing][SHOWN.key(name)] = False
    winners, goals_of = [], book.victory.goals_of.function
    # Only people read why they lost; but a simulation must still find a rule that cannot be worked out.
    tells_losers = tx.for_people or any(goal.shortfall_may_fail for goal in book.victory.goals)
    for seat in things[GAME]["players"]:
        me = {"me": seat}
        own: list[Goal] = goals_of(things, me)
        met = [goal for goal in own if not goal.at_once and goal.met.function(things, me)]
        if met or things[seat]["won"]:
            winners.append(seat)
        elif not tells_losers:
            continue
        if not things[seat]["won"]:
            reasons = [goal.why(things, me) for goal in met] or [goal.shortfall(things, me) for goal in own]
            worded = dict.fromkeys(reason for reason in reasons if reason and reason[0])
            tx.put(seat, VERDICT, tuple(worded) or (plain_phrase("met no goal"),))
        for holder, field in (goal.reveal for goal in met if goal.reveal):
            if not SHOWN.is_on(tx.things[thing := holder(things, me)], field.name):
                tx.reveal(thing, field.name)
                unveiled += ((thing, field.name),)
    for seat in sorted(
        {mate for one in winners for mate in tx.field_rules.team_of(things, one)} - {*winners}
    ):
        tx.put(seat, VERDICT, (plain_phrase("is on the winning team"),))
        winners = sorted([*winners, seat])
    tx.put(GAME, UNVEILED, unveiled)
    tx.set(GAME, "winners", tuple(winners))
    if winners:
        tx.say("{player} {text}.", tuple(winners), "wins" if len(winners) == 1 else "win")
    else:
        tx.say("{text}", tx.field_rules.scenario.no_winner)
    tx.discloses = tx.discloses or tx.field_rules.has_secrets
