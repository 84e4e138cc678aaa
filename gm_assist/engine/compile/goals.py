"""Compiles the ways to win, and the standing rules that are judged with them."""

from gm_assist.engine.compile.notes import secrets_of
from gm_assist.engine.compile.places import stored_place
from gm_assist.engine.compile.steps import compile_standing_rules
from gm_assist.engine.model.wording import generalised
from gm_assist.engine.rules.goals import Goal, Victory
from gm_assist.scenario.codegen import AllOf, AnyOf, AnyPlayer, Snippet, Those
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.secret_failures import check_failure_leak
from gm_assist.scenario.expressions.types import YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, Vocabulary
from gm_assist.scenario.field_store import GONE_KEY, Predicate
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.scoring import GoalSpec


def compile_goal(spec: GoalSpec, vocabulary: Vocabulary) -> Goal:
    if (spec.now is None) == (spec.end is None):
        raise Mistake('it does not say when it is judged; give it either "now" or "end"')
    compile_ = vocabulary.compile
    who = compile_.expression(spec.who, PLAYER_SCOPE, YESNO)
    scope: Scope = PLAYER_SCOPE.knowing(who.proves)
    conditions, may_fail, reads = [], False, who.reads
    check_failure_leak(vocabulary, PLAYER_SCOPE, who, None)
    for words, source in (spec.now or spec.end or {}).items():
        test = compile_.expression(source, scope, YESNO)
        shortfall = compile_.template(words, scope)
        for expression in (test, shortfall):
            check_failure_leak(vocabulary, scope, expression, None)
        may_fail |= test.may_fail or shortfall.may_fail
        reads |= test.reads
        conditions.append(
            (_unless_opponent_has_gone(test) if _compares_opponents(test) else test.run, shortfall.run)
        )
        scope = scope.knowing(test.proves).given(source)
    why = compile_.template(spec.why, scope)
    check_failure_leak(vocabulary, scope, why, None)
    reveal = stored_place(spec.reveal, scope, vocabulary) if spec.reveal else None
    return Goal(
        who,
        tuple(conditions),
        AllOf([who.run, *(test for test, _ in conditions)]),
        spec.now is not None,
        why.run,
        reveal,
        spec.then,
        generalised(why.words),
        may_fail,
        reads,
    )


def _compares_opponents(test: Expression) -> bool:
    """Say whether a condition reads the same field of both players, as `me.vp > opp.vp` does."""
    own = {read.field for read in test.reads if read.holder == "me"}
    return any(read.holder in ("opp", "me.opp") and read.field in own for read in test.reads)


def _unless_opponent_has_gone(test: Expression) -> Predicate:
    """Make a comparison with the opponent hold once the opponent has left or conceded."""
    return AnyOf([Snippet(f"T[T[A['me']]['opp']].get({GONE_KEY!r}) is not None"), test.run])


def compile_victory(vocabulary: Vocabulary) -> Victory:
    scenario, compiler = vocabulary.scenario, vocabulary.compile
    cost_before = compiler.cost
    rules, reads_by_rule = compile_standing_rules(scenario.rules, vocabulary)
    rules_cost, goals = compiler.cost - cost_before, []
    for index, spec in enumerate(scenario.goals):
        with vocabulary.at(f"goals[{index}]"):
            goals.append(compile_goal(spec, vocabulary))
    goals_cost = compiler.cost - cost_before - rules_cost
    immediate = [goal for goal in goals if goal.at_once]
    return Victory(
        rules,
        goals,
        Those((goal, goal.who.run) for goal in goals),
        immediate,
        AnyPlayer(
            "players", [AllOf([Snippet("not T[A['me']]['won']"), AnyOf(one.met for one in immediate)])]
        ),
        rules_cost + goals_cost * scenario.players.max,
        secrets_of(vocabulary, *(goal.who for goal in goals)),
        reads_by_rule,
    )
