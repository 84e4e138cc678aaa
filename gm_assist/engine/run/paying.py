"""Pays a phase's scoring, and keeps what it was scored on so that it can be amended."""

from gm_assist.engine.model.private_fields import SCORED, scoring_snapshot
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.scoring import Scoring
from gm_assist.engine.run.caps import apply_caps
from gm_assist.scenario.field_store import GAME


def pay_scores(scoring: Scoring, tx: Transaction) -> None:
    things, of_game = tx.things, tx.things[GAME]
    due = [(seat, award) for seat in scoring.seats(things) for award in scoring.awards(things, seat)]
    if (of_game["turn"], scoring.phase) not in SCORED.of(of_game):
        tx.put(GAME, SCORED, (*SCORED.of(of_game), (of_game["turn"], scoring.phase)))
    if tx.for_people:  # only they amend a turn
        tx.put(
            GAME, scoring_snapshot(of_game["turn"], scoring.phase), scoring.snapshot(tx.field_rules, things)
        )
    for seat, award in due:
        tx.score(seat, award.points, award.why, rule=award.rule, category=award.category)
    apply_caps(tx)
    tx.discloses |= any(group.secrets for group in scoring.groups)
