"""The ledger: every point that was scored, with its reason. A correction is a further line."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.scenario.field_store import Phrase, Seat


class LedgerLine(NamedTuple):
    """Points that one player gained or lost."""

    seat: Seat
    points: int
    turn: int
    why: Phrase
    rule: str | None = None
    """Which of the scenario's score lines made it, so that an amended turn can find it again."""
    pair: int | None = None
    """For VP that changed hands: the number of the first line of the two."""
    cancels: int | None = None
    """The number of the line that it voids. Lines are numbered from 1."""
    category: str | None = None


def uncancelled_lines(ledger: Sequence[LedgerLine]) -> dict[int, LedgerLine]:
    """By their numbers, the lines that neither cancel another nor are cancelled."""
    cancelled = {line.cancels for line in ledger}
    return {
        number: line for number, line in enumerate(ledger, 1) if number not in cancelled and not line.cancels
    }
