"""A phase's scoring. All is worked out before any is paid, so a preview is the same calculation."""

from collections.abc import Sequence

from gm_assist.engine.model.field_rules import FieldRules
from gm_assist.engine.model.private_fields import GONE, Snapshot, scoring_snapshot
from gm_assist.engine.model.state import with_values
from gm_assist.engine.model.viewers import Viewer
from gm_assist.engine.model.visibility import may_see_fields
from gm_assist.engine.rules.score_lines import Award, ScoreGroup, seats_that_score
from gm_assist.errors import RuleFault, Unanswered
from gm_assist.scenario.codegen import Those
from gm_assist.scenario.expressions.vocabulary import Vocabulary
from gm_assist.scenario.field_store import GAME, FieldStore, Seat, always


class Scoring:
    """All the score lines of one phase."""

    def __init__(self, phase: str, groups: Sequence[ScoreGroup], vocabulary: Vocabulary) -> None:
        self.phase, self.groups = phase, groups
        reads = (read for group in groups for read in group.reads)
        self.fields = sorted(vocabulary.stored_behind(reads) | {("game", "living")})
        """All that the lines depend on, by owner and name."""
        self._applying = Those((group, group.applies or always) for group in groups)
        self._even_out = any(line.spec.even_out for group in groups for line in group.lines)
        self._owners = {owner for owner, _ in self.fields}

    def seats(self, things: FieldStore) -> Sequence[Seat]:
        """Those whom it is worked out for."""
        return seats_that_score(things) if self._even_out else things[GAME]["living"]

    def awards(self, things: FieldStore, seat: Seat) -> list[Award]:
        """What the seat would be paid. Raises `Unanswered` if that hangs on an open question."""
        awards = []
        for group in self._for(things, seat):
            awards += group.awards(things, seat)
        return awards

    def preview(self, things: FieldStore, seat: Seat, viewer: Viewer) -> tuple[list[Award], bool]:
        """What the viewer can know of that so far, and whether more hangs on an open question."""
        awards, undecided = list[Award](), False
        for group in self._for(things, seat):
            if not group.secrets or may_see_fields(group.secrets, things, viewer, seat):
                try:
                    awards += group.awards(things, seat)
                except (Unanswered, RuleFault):
                    undecided = True
        return awards, undecided

    def snapshot(self, field_rules: FieldRules, things: FieldStore) -> Snapshot:
        """Kept so that the turn can be scored again when someone remembers a kill."""
        holders = {owner: field_rules.holders(things, owner) for owner in self._owners}
        read = [(thing, name, things[thing][name]) for owner, name in self.fields for thing in holders[owner]]
        gone = [(seat, GONE.key, how) for seat in things[GAME]["players"] if (how := GONE.of(things[seat]))]
        return (*read, *gone)

    def _for(self, things: FieldStore, seat: Seat) -> list[ScoreGroup]:
        return self._applying.function(things, {"me": seat}) if seat in self.seats(things) else []


def as_scored(things: FieldStore, turn: int, phase: str) -> FieldStore:
    """A copy in which the fields that were scored on then are as they were then."""
    snapshot = scoring_snapshot(turn, phase).of(things[GAME])
    nobody_gone = [(seat, GONE.key, None) for seat in things[GAME]["players"]]
    return with_values(things, {(thing, name): value for thing, name, value in (*nobody_gone, *snapshot)})
