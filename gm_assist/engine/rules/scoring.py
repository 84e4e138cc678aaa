"""A phase's scoring. All is worked out before any is paid, so a preview is the same calculation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gm_assist.engine.model.state import SCORED
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.caps import apply_caps
from gm_assist.engine.rules.notes import may_see_secrets
from gm_assist.engine.rules.score_lines import Award, ScoreGroup
from gm_assist.errors import RuleFault, Unanswered
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, FieldStore, FieldValue

if TYPE_CHECKING:
    from gm_assist.engine.rules.rulebook import Rulebook


class Scoring:
    def __init__(self, phase: str, groups: Sequence[ScoreGroup], vocabulary: Vocabulary) -> None:
        self.phase, self.groups = phase, groups
        reads = (read for group in groups for read in group.reads)
        self.fields = sorted(vocabulary.stored_behind(reads) | {("game", "living")})
        """All that the lines depend on, by owner and name."""

    def awards(self, things: FieldStore, seat: int) -> list[Award]:
        """What the seat would be paid. Raises `Unanswered` if that hangs on an open question."""
        return [award for group in self._for(things, seat) for award in group.awards(things, seat)]

    def preview(self, things: FieldStore, seat: int, viewer: int) -> tuple[list[Award], bool]:
        """What the viewer can know of that so far, and whether more hangs on an open question."""
        awards, undecided = list[Award](), False
        for group in self._for(things, seat):
            if not group.secrets or may_see_secrets(group.secrets, things, viewer, seat):
                try:
                    awards += group.awards(things, seat)
                except (Unanswered, RuleFault):
                    undecided = True
        return awards, undecided

    def pay(self, tx: Transaction) -> None:
        things, table = tx.things, tx.things[GAME]
        due = [(seat, award) for seat in table["living"] for award in self.awards(things, seat)]
        if (table["turn"], self.phase) not in table[SCORED]:
            tx.set(GAME, SCORED, (*table[SCORED], (table["turn"], self.phase)))
        tx.set(GAME, snapshot_key(table["turn"], self.phase), self.snapshot(tx.book, things))
        for seat, award in due:
            tx.score(seat, award.points, award.why, rule=award.rule, category=award.category)
        apply_caps(tx)
        if not due:
            tx.say("Nobody scores.")
        tx.discloses |= any(group.secrets for group in self.groups)

    def snapshot(self, book: "Rulebook", things: FieldStore) -> tuple[tuple[int, str, FieldValue], ...]:
        """Kept so that the turn can be scored again when someone remembers a kill."""
        return tuple(
            (thing, name, things[thing][name])
            for owner, name in self.fields
            for thing in book.holders(things, owner)
        )

    def _for(self, things: FieldStore, seat: int) -> list[ScoreGroup]:
        me = {"me": seat}
        playing = seat in things[GAME]["living"]
        return [
            group for group in self.groups if playing and (not group.applies or group.applies(things, me))
        ]


def with_answers(things: FieldStore, answers: Mapping[tuple[int, str], FieldValue]) -> FieldStore:
    changed = [dict(thing) for thing in things]
    for (thing, name), value in answers.items():
        changed[thing][name] = value
    return changed


def as_scored(things: FieldStore, turn: int, phase: str) -> FieldStore:
    return with_answers(
        things, {(thing, name): value for thing, name, value in things[GAME][snapshot_key(turn, phase)]}
    )


def snapshot_key(turn: int, phase: str) -> str:
    return f"{SCORED} {turn} {phase}"
