"""Compiles score lines."""

from collections.abc import Sequence
from dataclasses import replace

from gm_assist.engine.compile.steps import compile_standing_rules
from gm_assist.engine.compile.verbs import stored_place
from gm_assist.engine.model.visibility import Secrets
from gm_assist.engine.model.wording import generalised
from gm_assist.engine.rules.goals import Goal, Victory
from gm_assist.engine.rules.scoring import ScoreGroup, ScoreLine
from gm_assist.scenario.codegen import AllOf, AnyOf, AnyPlayer, Snippet, Those
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.leaks import check_failure_leak, check_leak
from gm_assist.scenario.expressions.loops import optional_loop
from gm_assist.scenario.expressions.scope import Scope
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, TEAM_VP, Vocabulary
from gm_assist.scenario.field_store import GONE_KEY, Predicate
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.scoring import GoalSpec, ScoreSpec


def compile_score_groups(
    specs: Sequence[ScoreSpec],
    rule: str,
    vocabulary: Vocabulary,
    path: str,
    category: str | None = None,
    *,
    discloses: bool = False,
) -> list[ScoreGroup]:
    groups = []
    for index, spec in enumerate(specs):
        with vocabulary.at(f"{path}[{index}]"):
            if spec.first and (spec.vp or spec.when or spec.each or spec.times or spec.why):
                raise Mistake(
                    '"first" holds score lines; move "vp", "why", "if", "for" and "times" into them'
                )
            used: list[Expression] = []
            shared = {
                "who": spec.who,
                "category": spec.category or category,
                "once_a_team": spec.once_a_team,
                "even_out": spec.even_out,
            }
            lines = tuple(
                _line(
                    tier.model_copy(update={key: getattr(tier, key) or own for key, own in shared.items()}),
                    f"{rule}/{index}/{place}",
                    vocabulary,
                    used,
                )
                for place, tier in enumerate(spec.first or [spec])
            )
            told = replace(
                PLAYER_SCOPE, discloses=discloses or any(one.discloses for one in (spec, *spec.first))
            )
            check_leak(vocabulary, told, "this line of the public ledger", *used, on="score line")
            reads = frozenset(read for expression in used for read in expression.reads)
            groups.append(ScoreGroup(lines, reads, secrets_of(vocabulary, *used)))
    return groups


def _line(spec: ScoreSpec, rule: str, vocabulary: Vocabulary, used: list[Expression]) -> ScoreLine:
    if spec.vp is None or spec.why is None or spec.first:
        raise Mistake('the score line is not whole; give it a "vp" and a "why", or else only "first"')
    if spec.once_a_team and TEAM_VP not in vocabulary.fields["player"]:
        raise Mistake('"once_a_team" has no teams to go by; name a public field in "teams"')
    compile_ = vocabulary.compile
    who = compile_.expression(spec.who, PLAYER_SCOPE, YESNO) if spec.who else None
    scope = replace(PLAYER_SCOPE.knowing(who.proves if who else ()), answered=True)
    loop, items, scope = optional_loop(spec.each, scope, vocabulary)
    holds = compile_.expression(spec.when or "True", scope, YESNO)
    scope = scope.knowing(holds.proves)
    times, points = (compile_.expression(source, scope, NUMBER) for source in (spec.times or "1", spec.vp))
    why = compile_.template(spec.why, scope)
    category = vocabulary.category(spec.category, scope) if spec.category else None
    team = compile_.expression(f"me.{vocabulary.scenario.teams}", PLAYER_SCOPE) if spec.once_a_team else None
    used += [*items, holds, times, points, why, *filter(None, (who, category))]
    return ScoreLine(
        rule,
        spec,
        who.run if who else None,
        loop,
        holds.run,
        times.run,
        points.run,
        why.run,
        category.run if category else None,
        generalised(why.words),
        team.run if team else None,
    )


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


def secrets_of(vocabulary: Vocabulary, *expressions: Expression) -> Secrets:
    reads = vocabulary.secrets_in(*expressions)
    return tuple((read.holder, vocabulary.fields[read.owner][read.field]) for read in reads)
