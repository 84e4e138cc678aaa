"""Runs the standing rules, and decides who has won and why each of the others has not."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from gm_assist.engine.model.line_kinds import LineKind
from gm_assist.engine.model.private_fields import ABANDONED, BARRED, GONE, UNVEILED, VERDICT
from gm_assist.engine.model.records import HistoryEntry
from gm_assist.engine.model.state import State, with_values
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import plain_phrase
from gm_assist.engine.rules.goals import Goal
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import RuleFault
from gm_assist.scenario.field_store import GAME, SHOWN, FieldStore, Seat

_NO_WIN = {"left": "left before the end", "conceded": "conceded", None: "the game was not finished"}
_BY_A_LEAVER = plain_phrase("the goal was met only because somebody left")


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
    run_standing_rules(book, tx)
    if playing and victory.immediate_goals:
        if BARRED.of(tx.things[GAME]):
            _lift_bars(book, tx)
        if victory.anyone_wins.function(tx.things, {}) and not ABANDONED.of(tx.things[GAME]):
            _award_immediate_wins(victory.immediate_goals, tx)
    state.at_rest = None if tx.changes > changes or tx.discloses or tx.ending else playing
    tx.discloses |= disclosed


def _lift_bars(book: Rulebook, tx: Transaction) -> None:
    """Let a goal that only a departure met count again, once the move in hand changes a field that it reads.

    A change of seats is no event of the game, and lifts nothing.
    """
    changed = {name for event in tx.events for name in event.fields_changed()}
    if not changed.isdisjoint((GONE.key, "players")):
        changed.clear()
    goals, met = book.victory.immediate_goals, immediate_goals_met(book, tx.things)
    still = tuple(
        (seat, place)
        for seat, place in BARRED.of(tx.things[GAME])
        if (seat, place) in met and changed.isdisjoint(book.vocabulary.keys_behind(goals[place].reads))
    )
    if still != BARRED.of(tx.things[GAME]):
        tx.put(GAME, BARRED, still)


def run_standing_rules(book: Rulebook, tx: Transaction) -> None:
    for rule in book.registry.standing_rules:
        rule(tx, {})
    book.victory.standing_rules(tx, {})


def immediate_goals_met(book: Rulebook, things: FieldStore) -> tuple[tuple[Seat, int], ...]:
    """Each by its player and its place among the immediate goals."""
    return tuple(
        (seat, place)
        for seat in things[GAME]["players"]
        for place, goal in enumerate(book.victory.immediate_goals)
        if goal.met.function(things, {"me": seat})
    )


def _award_immediate_wins(goals: Sequence[Goal], tx: Transaction) -> None:
    """Every immediate goal is judged against the same state, and a win is kept once made."""
    things, barred = tx.things, BARRED.of(tx.things[GAME])
    hopeful = [seat for seat in things[GAME]["players"] if not (things[seat]["won"] or GONE.of(things[seat]))]
    wins = [
        (seat, goal, goal.why(things, {"me": seat}))
        for seat in hopeful
        for place, goal in enumerate(goals)
        if goal.met.function(things, {"me": seat}) and (seat, place) not in barred
    ]
    wins += [
        (mate, goal, ("is on the winning team, with {player}", (seat,)))
        for mate in hopeful
        if all(mate != seat for seat, _, _ in wins)
        for seat, goal, _ in [win for win in wins if win[0] in tx.field_rules.team_of(things, mate)][:1]
    ]
    for seat, goal, why in wins:
        tx.set(seat, "won", True)
        tx.put(seat, VERDICT, (*VERDICT.of(things[seat]), why))
        if goal.reveal:
            tx.reveal(goal.reveal[0](things, {"me": seat}), goal.reveal[1].name)
        tx.say("{player} wins: {phrase}.", seat, why, kind=LineKind.OUTRIGHT_WIN)
        tx.discloses = True
    for _, goal, _ in wins:
        winners = tuple(dict.fromkeys(seat for seat, _, _ in wins))
        tx.end_game(
            goal.then,
            ("The game ended with an outright win for {player}", (winners,)),
            kind=LineKind.USUAL_ENDING,
        )


def name_winners(book: Rulebook, tx: Transaction) -> None:
    """Names the winners. Asked again after a correction, it changes only what that changed."""
    things = [thing.copy() for thing in tx.things]
    unveiled = UNVEILED.of(things[GAME])
    for thing, name in unveiled:  # what was shown because someone won cannot itself decide who wins
        things[thing][SHOWN.key(name)] = False
    things = _without_points_that_deny_the_win(book, things)
    winners, goals_of = [], book.victory.goals_of.function
    # Only people read why they lost; but a simulation must still find a rule that cannot be worked out.
    tells_losers = tx.for_people or any(goal.shortfall_may_fail for goal in book.victory.goals)
    for seat in things[GAME]["players"]:
        if (gone := GONE.of(things[seat])) or ABANDONED.of(things[GAME]):
            tx.put(seat, VERDICT, (plain_phrase(_NO_WIN[gone]),))
            continue
        me = {"me": seat}
        own: list[Goal] = goals_of(things, me)
        met = [goal for goal in own if not goal.at_once and goal.met.function(things, me)]
        if met or things[seat]["won"]:
            winners.append(seat)
        elif not tells_losers:
            continue
        if not things[seat]["won"]:
            reasons = [goal.why(things, me) for goal in met] or [
                goal.shortfall(things, me) or (_BY_A_LEAVER if BARRED.of(things[GAME]) else None)
                for goal in own
            ]
            worded = dict.fromkeys(reason for reason in reasons if reason and reason[0])
            tx.put(seat, VERDICT, tuple(worded) or (plain_phrase("met no goal"),))
        for holder, field in (goal.reveal for goal in met if goal.reveal):
            if not SHOWN.is_on(tx.things[thing := holder(things, me)], field.name):
                tx.reveal(thing, field.name)
                unveiled += ((thing, field.name),)
    mates = {mate for one in winners for mate in tx.field_rules.team_of(things, one)}
    for seat in things[GAME]["players"]:
        if seat in mates and seat not in winners and not GONE.of(things[seat]):
            tx.put(seat, VERDICT, (plain_phrase("is on the winning team"),))
            winners = sorted([*winners, seat], key=things[GAME]["players"].index)
    tx.put(GAME, UNVEILED, unveiled)
    tx.set(GAME, "winners", tuple(winners))
    if winners:
        tx.say("{player} {text}.", tuple(winners), "wins" if len(winners) == 1 else "win")
    else:
        tx.say("{text}", no_winner(book, things))
    tx.discloses = tx.discloses or tx.field_rules.has_secrets


def _without_points_that_deny_the_win(book: Rulebook, things: FieldStore) -> FieldStore:
    """If nobody would win, and somebody would were the departed players on 0 VP, return the game like that.

    Most comparisons skip those players by themselves. This covers the rest, such as `me.vp - opp.vp > 0`.
    """
    players = things[GAME]["players"]
    if not (gone := [seat for seat in players if GONE.of(things[seat])]):
        return things
    stayers = [seat for seat in players if seat not in gone]

    def somebody_wins(position: FieldStore) -> bool:
        end_goals = [goal for goal in book.victory.goals if not goal.at_once]
        return any(
            position[seat]["won"] or any(goal.met.function(position, {"me": seat}) for goal in end_goals)
            for seat in stayers
        )

    rivals = [seat for seat in gone if set(book.field_rules.team_of(things, seat)).isdisjoint(stayers)]
    pointless = with_values(things, {(seat, "vp"): 0 for seat in rivals})
    with suppress(RuleFault):
        if not somebody_wins(things) and somebody_wins(pointless):
            return pointless
    return things


def no_winner(book: Rulebook, things: FieldStore) -> str:
    return "Nobody wins." if ABANDONED.of(things[GAME]) else book.scenario.no_winner
