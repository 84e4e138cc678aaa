"""Compiles score lines. Of the lines in one group, only the first that pays counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gm_assist.engine.model.wording import generalised
from gm_assist.engine.rules.notes import Secrets, secrets_of
from gm_assist.scenario.expressions.compiler import Expression
from gm_assist.scenario.expressions.leaks import check_leak
from gm_assist.scenario.expressions.loops import Loop, loop_arguments, optional_loop
from gm_assist.scenario.expressions.scope import FieldRead
from gm_assist.scenario.expressions.types import NUMBER, YESNO
from gm_assist.scenario.expressions.vocabulary import PLAYER_SCOPE, TEAM_VP, Vocabulary
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase
from gm_assist.scenario.limits import LARGEST, LONGEST_LIST
from gm_assist.scenario.problems import Mistake
from gm_assist.scenario.schema.whole import ScoreSpec


class Award(NamedTuple):
    rule: str
    points: int
    why: Phrase
    category: str | None = None


@dataclass(frozen=True, slots=True)
class ScoreLine:
    rule: str
    spec: ScoreSpec
    who: Evaluator | None
    loop: Loop | None
    holds: Evaluator
    times: Evaluator
    points: Evaluator
    why: Evaluator
    category: str | None
    label: str
    """Its reason with no names or numbers in it, for findings."""
    team: str | None
    """For a line that pays once a team: the field that names it."""

    def is_for(self, things: FieldStore, me: Args) -> bool:
        if self.team and (team := things[me["me"]][self.team]) is not None:
            mates = (seat for seat in things[GAME]["living"] if things[seat][self.team] == team)
            if next(mates, None) != me["me"]:
                return False
        return self.who is None or bool(self.who(things, me))

    def awards(self, things: FieldStore, me: Args) -> list[Award]:
        if not self.is_for(things, me):
            return []
        rounds = loop_arguments(self.loop, things, me)
        awards = []
        for number, args in enumerate(rounds):
            if self.holds(things, args) and (
                points := max(-LARGEST, min(self.points(things, args), LARGEST))
            ):
                for time in range(min(self.times(things, args), LONGEST_LIST // len(rounds))):
                    awards.append(
                        Award(f"{self.rule}/{number}/{time}", points, self.why(things, args), self.category)
                    )
        return awards[: self.spec.most] if len(awards) >= self.spec.least else []


@dataclass(frozen=True, slots=True)
class ScoreGroup:
    lines: tuple[ScoreLine, ...]
    reads: frozenset[FieldRead]
    secrets: Secrets
    applies: Evaluator | None = None
    heading: str = ""
    """Goes before each reason in the ledger."""

    def awards(self, things: FieldStore, seat: int) -> list[Award]:
        me = {"me": seat}
        for line in self.lines:
            if awards := line.awards(things, me):
                if self.heading:
                    return [one._replace(why=("{text}: {phrase}", (self.heading, one.why))) for one in awards]
                return awards
        return []

    def only_while(self, condition: Expression, heading: str, vocabulary: Vocabulary) -> "ScoreGroup":
        return replace(
            self,
            reads=self.reads | condition.reads,
            secrets=self.secrets + secrets_of(vocabulary, condition),
            applies=condition.run,
            heading=heading,
        )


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
            shared = {"who": spec.who, "category": spec.category or category, "once_a_team": spec.once_a_team}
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
    team = vocabulary.scenario.teams if spec.once_a_team else None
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
    used += [*items, holds, times, points, why, *([who] if who else [])]
    category = vocabulary.category(spec.category)
    return ScoreLine(
        rule,
        spec,
        who.run if who else None,
        loop,
        holds.run,
        times.run,
        points.run,
        why.run,
        category,
        generalised(why.words),
        team,
    )
