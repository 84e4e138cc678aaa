"""A phase's score lines. All are worked out before any is paid, so a preview is the same calculation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gm_assist.engine.notes import Secrets, may_read, secrets_of
from gm_assist.engine.sight import REFEREE
from gm_assist.engine.state import SCORED
from gm_assist.engine.steps import compile_loop
from gm_assist.engine.transaction import Transaction
from gm_assist.scenario.expressions import Expression
from gm_assist.scenario.schema import ScoreSpec
from gm_assist.scenario.translator import LONGEST_LIST, Read, Scope
from gm_assist.scenario.types import GAME, LARGEST, NUMBER, YESNO, Args, Mistake, Phrase, Run, Things, Value
from gm_assist.scenario.vocabulary import ME, Vocabulary


class Award(NamedTuple):
    rule: str
    points: int
    why: Phrase


@dataclass(frozen=True, slots=True)
class Line:
    rule: str
    loop: tuple[str, Run] | None
    holds: Run
    times: Run
    points: Run
    why: Run
    secrets: Secrets

    def awards(self, things: Things, me: Args) -> Iterator[Award]:
        rounds = [{**me, self.loop[0]: item} for item in self.loop[1](things, me)] if self.loop else [me]
        for number, args in enumerate(rounds):
            if self.holds(things, args) and (
                points := max(-LARGEST, min(self.points(things, args), LARGEST))
            ):
                for time in range(min(self.times(things, args), LONGEST_LIST // len(rounds))):
                    yield Award(f"{self.rule}/{number}/{time}", points, self.why(things, args))


class Scoring:
    def __init__(self, phase: str, specs: Sequence[ScoreSpec], vocabulary: Vocabulary, path: str) -> None:
        self.phase, self._vocabulary = phase, vocabulary
        self._reads: set[Read] = set()
        self._tiers: list[list[Line]] = []
        for index, spec in enumerate(specs):
            with vocabulary.at(f"{path}[{index}]"):
                if spec.first and (spec.vp or spec.when or spec.each):
                    raise Mistake('"first" stands alone, and holds score lines')
                tiers = enumerate(spec.first or [spec])
                self._tiers.append(
                    [self._line(tier, f"{phase}/{index}/{place}", ME) for place, tier in tiers]
                )
        self.fields = sorted(vocabulary.stored_behind(self._reads) | {("game", "living")})
        """All that the lines depend on, by owner and name."""

    def awards(self, things: Things, seat: int, viewer: int = REFEREE) -> list[Award]:
        """What the seat would be paid, less any lines that the viewer may not know of."""
        if seat not in things[GAME]["living"]:
            return []
        awards: list[Award] = []
        for tiers in self._tiers:
            if all(may_read(line.secrets, things, viewer, seat) for line in tiers if line.secrets):
                awards += next(filter(None, (list(line.awards(things, {"me": seat})) for line in tiers)), [])
        return awards

    def pay(self, tx: Transaction) -> None:
        things, table = tx.things, tx.things[GAME]
        due = [(seat, award) for seat in table["living"] for award in self.awards(things, seat)]
        if (table["turn"], self.phase) not in table[SCORED]:
            tx.set(GAME, SCORED, (*table[SCORED], (table["turn"], self.phase)))
        tx.set(GAME, snapshot_key(table["turn"], self.phase), self.snapshot(things))
        for seat, award in due:
            tx.score(seat, award.points, award.why, rule=award.rule)
        if not due:
            tx.say("Nobody scores.")
        tx.discloses |= any(line.secrets for tiers in self._tiers for line in tiers)

    def snapshot(self, things: Things) -> tuple[tuple[int, str, Value], ...]:
        """Kept so that the turn can be scored again when someone remembers a kill."""
        holders = {"game": (GAME,), "player": things[GAME]["players"], "options": ()}
        return tuple(
            (thing, name, things[thing][name]) for owner, name in self.fields for thing in holders[owner]
        )

    def _line(self, spec: ScoreSpec, rule: str, scope: Scope) -> Line:
        if spec.vp is None or spec.why is None or spec.first:
            raise Mistake('a score line has a "vp" and a "why"')
        compile_, loop = self._vocabulary.compile, None
        used: list[Expression] = []
        if spec.each:
            name, items, scope = compile_loop(spec.each, scope, self._vocabulary)
            loop, used = (name, items.run), [items]
        holds = compile_.expression(spec.when or "True", scope, YESNO)
        scope = scope.knowing(holds.proves)
        times, points = (compile_.expression(source, scope, NUMBER) for source in (spec.times, spec.vp))
        why = compile_.template(spec.why, scope)
        used += [holds, times, points, why]
        self._reads.update(read for expression in used for read in expression.reads)
        return Line(
            rule, loop, holds.run, times.run, points.run, why.run, secrets_of(self._vocabulary, *used)
        )


def with_answers(things: Things, answers: Mapping[tuple[int, str], Value]) -> Things:
    changed = [dict(thing) for thing in things]
    for (thing, name), value in answers.items():
        changed[thing][name] = value
    return changed


def as_scored(things: Things, turn: int, phase: str) -> Things:
    return with_answers(
        things, {(thing, name): value for thing, name, value in things[GAME][snapshot_key(turn, phase)]}
    )


def snapshot_key(turn: int, phase: str) -> str:
    return f"{SCORED} {turn} {phase}"
