"""After a correction to the ledger, tells the table of any payment that the payer could not have afforded."""

from collections.abc import Sequence

from gm_assist.engine.model.ledger import LedgerLine, uncancelled_lines
from gm_assist.engine.model.transaction import Transaction

_COULD_NOT_AFFORD = (
    "With this correction, {player} had only {number} VP when paying {number} in turn {number} ({phrase}). "
    "The payment stands."
)


def tell_of_changed_payments(tx: Transaction, since: int) -> None:
    """Log each payment that this correction leaves short. `since` is how long the ledger was before it."""
    ledger = tx.state.ledger
    for number, line in uncancelled_lines(ledger).items():
        if line.pair and line.points < 0 and number <= since:
            before, after = (_funds_before(number, ledger[:end]) for end in (since, None))
            if after < min(before, -line.points):
                tx.say(_COULD_NOT_AFFORD, line.seat, max(after, 0), -line.points, line.turn, line.why)


def _funds_before(number: int, ledger: Sequence[LedgerLine]) -> int:
    """Return the VP that the payer of a line had just before it, as later lines have corrected that."""
    payment = ledger[number - 1]
    earlier = ledger[: number - 1]
    scored_already = {_scoring_of(line) for line in earlier if line.rule and line.turn == payment.turn}
    funds = 0
    for other, line in uncancelled_lines(ledger).items():
        replaces = ledger[other - 2].cancels if other > number else None
        is_earlier = (
            other < number
            or line.turn < payment.turn
            or (line.turn == payment.turn and _scoring_of(line) in scored_already)
            or (replaces is not None and replaces < number and ledger[replaces - 1].why == line.why)
        )
        if line.seat == payment.seat and is_earlier:
            funds += line.points
    return funds


def _scoring_of(line: LedgerLine) -> str | None:
    """Return the phase or card whose scoring made a line, if any did."""
    return line.rule and line.rule.partition("/")[0]
