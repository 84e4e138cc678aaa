"""Who has won, and why each of the others has not."""

from dataclasses import dataclass
from typing import TypeAlias

from gm_assist.engine.compile.places import stored_place
from gm_assist.engine.model.state import UNVEILED, VERDICT
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.model.wording import generalised, plain_phrase
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.secret_failures import check_failure
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.whole import GoalSpec

Conditions: TypeAlias = tuple[tuple[Evaluator, Evaluator], ...]
"""Each test, with the words for a player who fails it."""


@dataclass(frozen=True, slots=True)
class Goal:
    who: Expression
    conditions: Conditions
    at_once: bool
    why: Evaluator
    reveal: tuple[Evaluator, Field] | None
    then: str
    label: str
    """Why it is won, with no names or numbers in it, for findings."""

    def shortfall(self, things: FieldStore, me: Args) -> Phrase | None:
        for holds, words in self.conditions:
            if not holds(things, me):
                phrase: Phrase = words(things, me)
                return phrase
        return None

    def met(self, things: FieldStore, me: Args) -> bool:
        return bool(self.who.run(things, me)) and self.holds(things, me)

    def holds(self, things: FieldStore, me: Args) -> bool:
        for holds, _ in self.conditions:  # noqa: SIM110 - a generator would double the cost
            if not holds(things, me):
                return False
        return True


def compile_goal(spec: GoalSpec, vocabulary: Vocabulary) -> Goal:
    if (spec.now is None) == (spec.end is None):
        raise Mistake('it does not say when it is judged; give it either "now" or "end"')
    compile_ = vocabulary.compile
    who = compile_.expression(spec.who, PLAYER_SCOPE, YESNO)
    scope: Scope = PLAYER_SCOPE.knowing(who.proves)
    conditions = []
    check_failure(vocabulary, PLAYER_SCOPE, who, None)
    for words, source in (spec.now or spec.end or {}).items():
        test = compile_.expression(source, scope, YESNO)
        shortfall = compile_.template(words, scope)
        for expression in (test, shortfall):
            check_failure(vocabulary, scope, expression, None)
        conditions.append((test.run, shortfall.run))
        scope = scope.knowing(test.proves).given(source)
    why = compile_.template(spec.why, scope)
    check_failure(vocabulary, scope, why, None)
    reveal = stored_place(spec.reveal, scope, vocabulary) if spec.reveal else None
    return Goal(
        who,
        tuple(conditions),
        spec.now is not None,
        why.run,
        reveal,
        spec.then,
        generalised(why.words),
    )


def judge_immediate_goals(tx: Transaction) -> None:
    """Every immediate goal is judged against the same state, and a win is kept once made."""
    things = tx.things
    wins = [
        (seat, goal, goal.why(things, me))
        for seat in things[GAME]["players"]
        if not things[seat]["won"] and (me := {"me": seat})
        for goal in tx.book.immediate_goals
        if goal.who.run(things, me) and goal.holds(things, me)
    ]
    if not wins:
        return
    wins += [
        (mate, goal, ("is on the winning team, with {player}", (seat,)))
        for mate in things[GAME]["players"]
        if not things[mate]["won"] and all(mate != seat for seat, _, _ in wins)
        for seat, goal, _ in [win for win in wins if win[0] in tx.book.team_of(things, mate)][:1]
    ]
    for seat, goal, why in wins:
        tx.set(seat, "won", True)
        tx.set(seat, VERDICT, (*things[seat][VERDICT], why))
        if goal.reveal:
            tx.reveal(goal.reveal[0](things, {"me": seat}), goal.reveal[1].name)
        tx.say("{player} wins: {phrase}.", seat, why)
        tx.discloses = True
    for _, goal, _ in wins:
        winners = tuple(dict.fromkeys(seat for seat, _, _ in wins))
        tx.end_game(goal.then, ("The game ended with an outright win for {player}", (winners,)))


def name_winners(tx: Transaction) -> None:
    """Names the winners. Asked again after a correction, it changes only what that changed."""
    things = [thing.copy() for thing in tx.things]
    unveiled: tuple[tuple[int, str], ...] = things[GAME][UNVEILED]
    for thing, name in unveiled:  # what was shown because someone won cannot itself decide who wins
        things[thing][f"shown:{name}"] = False
    winners = []
    for seat in things[GAME]["players"]:
        me = {"me": seat}
        own = [goal for goal in tx.book.goals if goal.who.run(things, me)]
        met = [goal for goal in own if not goal.at_once and goal.met(things, me)]
        if met or things[seat]["won"]:
            winners.append(seat)
        if not things[seat]["won"]:
            reasons = [goal.why(things, me) for goal in met] or [goal.shortfall(things, me) for goal in own]
            worded = dict.fromkeys(reason for reason in reasons if reason and reason[0])
            tx.set(seat, VERDICT, tuple(worded) or (plain_phrase("met no goal"),))
        for holder, field in (goal.reveal for goal in met if goal.reveal):
            if not tx.things[thing := holder(things, me)].get(f"shown:{field.name}"):
                tx.reveal(thing, field.name)
                unveiled += ((thing, field.name),)
    for seat in sorted({mate for one in winners for mate in tx.book.team_of(things, one)} - {*winners}):
        tx.set(seat, VERDICT, (plain_phrase("is on the winning team"),))
        winners = sorted([*winners, seat])
    tx.set(GAME, UNVEILED, unveiled)
    tx.set(GAME, "winners", tuple(winners))
    if winners:
        tx.say("{player} {text}.", tuple(winners), "wins" if len(winners) == 1 else "win")
    else:
        tx.say("{text}", tx.book.scenario.no_winner)
    tx.discloses = tx.discloses or tx.book.has_secrets
