"""Categories of VP with a cap. Every point is still in the ledger, and one more line takes off the excess."""

from typing import NamedTuple

from gm_assist.engine.state import standing_lines
from gm_assist.engine.transaction import Transaction
from gm_assist.scenario.types import GAME, NUMBER, Phrase, Run
from gm_assist.scenario.vocabulary import ME, Vocabulary

_RULE = "cap"


class Cap(NamedTuple):
    category: str
    label: str
    most: Run
    """Gives None where there is no cap."""

    def why(self, most: int) -> Phrase:
        return ("{text} is capped at {number} VP", (self.label, most))


def compile_caps(vocabulary: Vocabulary) -> list[Cap]:
    caps = []
    for name, spec in vocabulary.scenario.categories.items():
        with vocabulary.at(f"categories.{name}.cap"):
            caps.append(
                Cap(name, spec.label, vocabulary.compile.expression(spec.cap, ME, NUMBER.maybe()).run)
            )
    return caps


def apply_caps(tx: Transaction) -> None:
    """Also gives back what a cap once took, if a correction has made room for it."""
    for cap in tx.book.caps:
        lines = [line for line in standing_lines(tx.state.ledger).values() if line.category == cap.category]
        for seat in tx.things[GAME]["players"]:
            if (most := cap.most(tx.things, {"me": seat})) is None:
                continue
            earned = sum(line.points for line in lines if line.seat == seat and line.rule != _RULE)
            change = min(earned, max(most, 0)) - tx.things[seat][cap.category]
            if change > 0 or (change and tx.things[seat]["vp"] > 0):
                tx.score(seat, change, cap.why(most), rule=_RULE, category=cap.category)
