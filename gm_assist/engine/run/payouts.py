"""Categories of VP with a cap. Every point is still in the ledger, and one more line takes off the excess."""

from gm_assist.engine.model.private_fields import SCORED, scoring_snapshot
from gm_assist.engine.model.state import uncancelled_lines
from gm_assist.engine.model.transaction import Transaction
from gm_assist.engine.rules.scoring import Scoring
from gm_assist.scenario.field_store import GAME

CAP_RULE = "cap"


def apply_caps(tx: Transaction) -> None:
    """A team shares one cap. Also gives back what a cap once took, if a correction has made room for it."""
    for cap in tx.field_rules.caps:
        tx.spend(10 * len(tx.state.ledger))
        lines = [
            line for line in uncancelled_lines(tx.state.ledger).values() if line.category == cap.category
        ]
        things = tx.things
        for team in dict.fromkeys(tx.field_rules.team_of(things, seat) for seat in things[GAME]["players"]):
            if (most := cap.most(things, {"me": team[0]})) is None:
                continue
            earned = sum(line.points for line in lines if line.seat in team and line.rule != CAP_RULE)
            change = min(earned, max(most, 0)) - sum(things[seat][cap.category] for seat in team)
            for seat in sorted(team, key=lambda seat: things[seat][cap.category] * (1 if change > 0 else -1)):
                if share := max(change, -things[seat]["vp"]):
                    tx.score(seat, share, cap.why(most), rule=CAP_RULE, category=cap.category)
                    change -= share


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
