"""Score lines: what pays VP, and why. Of the lines in one group, only the first that pays counts."""

from dataclasses import dataclass
from typing import NamedTuple

from gm_assist.engine.model.visibility import Secrets
from gm_assist.scenario.expressions.loops import Loop, loop_arguments
from gm_assist.scenario.expressions.scope import FieldRead
from gm_assist.scenario.field_store import GAME, Args, Evaluator, FieldStore, Phrase, Seat
from gm_assist.scenario.limits import LARGEST, LONGEST_LIST
from gm_assist.scenario.schema.scoring import ScoreSpec


class Award(NamedTuple):
    """Points that a score line would pay one player."""

    rule: str
    points: int
    why: Phrase
    category: str | None = None


@dataclass(frozen=True, slots=True)
class ScoreLine:
    """One rule that pays VP."""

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
    """Score lines of which only the first that pays counts."""

    lines: tuple[ScoreLine, ...]
    reads: frozenset[FieldRead]
    secrets: Secrets
    applies: Evaluator | None = None
    heading: str = ""
    """Goes before each reason in the ledger."""

    def awards(self, things: FieldStore, seat: Seat) -> list[Award]:
        me = {"me": seat}
        for line in self.lines:
            if awards := line.awards(things, me):
                if self.heading:
                    return [one._replace(why=("{text}: {phrase}", (self.heading, one.why))) for one in awards]
                return awards
        return []


def score_line_of(rule: str | None) -> str:
    """The `rule` of the score line that made a ledger line, whose own also counts rounds and times."""
    return (rule or "").rsplit("/", 2)[0]
