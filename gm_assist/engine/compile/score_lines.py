"""Compiles score lines."""

from collections.abc import Sequence
from dataclasses import replace

from gm_assist.engine.compile.notes import secrets_of
from gm_assist.engine.model.wording import generalised
from gm_assist.engine.rules.score_lines import ScoreGroup, ScoreLine
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.loops import optional_loop
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, TEAM_VP, Vocabulary
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.scoring import ScoreSpec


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
                    tier.replaced(**{key: getattr(tier, key) or own for key, own in shared.items()}),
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
