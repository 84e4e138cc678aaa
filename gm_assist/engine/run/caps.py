"""Categories of VP with a cap. Every point is still in the ledger, and one more line takes off the excess."""

from gm_assist.engine.model.ledger import uncancelled_lines
from gm_assist.engine.model.transaction import Transaction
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
