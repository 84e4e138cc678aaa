"""Reads what a survey has found: the VP that counts, orders and cards bring, as one seat weighs them."""

from collections.abc import Callable, Mapping, Sequence
from math import exp
from typing import TypeAlias

from gm_assist.bots.tactics.fingerprint import face_numbers
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.miniatures.rules import Measure
from gm_assist.scenario.expressions.fields import Field
from gm_assist.scenario.field_store import GAME, FieldStore, Seat

Weights: TypeAlias = Mapping[str, Mapping[str, Mapping[str, float]]]
"""By role, heading and cue. Those under the role "" are every role's."""

MOST_COUNTED = 8
_COST_OF_ONE = 5
"""A measure that adds up miniatures' costs is surveyed in steps of this."""
_FOCUS = 3
"""A rival who is so many VP ahead of another is feared e times as much."""


def heading_for(subject: str, *, own: bool) -> str:
    """What is paid to the player whose count or deed it is, or else to each other player."""
    return f"VP for {'own' if own else 'other'} {subject}"


def order_subject(number: int, kind: str = "") -> str:
    return f"order {number} {kind}".rstrip()


def card_subject(book: Rulebook, face: str) -> str:
    """Return what the weights call a face of the cards. That is its number, so that it can be renamed."""
    return f"card {face_numbers(book)[face]}"


def unit_of(field: Field, ways: Sequence[Measure]) -> int:
    """About what one miniature adds to a fact. It is 0 if the fact does not follow miniatures' fortunes."""
    spec = ways[0].spec
    if spec.marker or spec.then or spec.count == "all":
        return 0
    return _COST_OF_ONE if spec.worth else 1


class Worths:
    """A seat's own VP count in full, and its rivals' against it, the leader's most."""

    def __init__(
        self,
        weights: Weights,
        things: FieldStore,
        seat: Seat,
        rivals: Sequence[Seat],
        role_of: Callable[[Seat], str | None],
    ) -> None:
        best = max([things[one]["vp"] for one in rivals], default=0)
        fears = {one: exp((things[one]["vp"] - best) / _FOCUS) for one in rivals}
        total = sum(fears.values())
        self.shares = dict.fromkeys(things[GAME]["living"], 1.0)
        """What each player's VP are worth to the seat."""
        self.shares |= {one: -(1 / len(rivals) + fear / total) / 2 for one, fear in fears.items()}
        self._known: dict[tuple[str, Seat], float] = {}
        self._tables = [
            (one, share, weights.get(role_of(one) or "", {})) for one, share in self.shares.items()
        ]

    def of(self, subject: str, doer: Seat) -> float:
        """Of an order that comes off, or a card that is played."""
        if (worth := self._known.get((subject, doer))) is None:
            found = self._found(subject, doer)
            worth = self._known[subject, doer] = sum([share * own.get("", 0) for share, own in found])
        return worth

    def of_counts(self, fact: str, holder: Seat) -> list[float]:
        """For each count from 0. It is empty if the fact is worth nothing."""
        if not (found := self._found(fact, holder)):
            return []
        curve = [0.0] * (2 if all(own.keys() == {"1"} for _, own in found) else MOST_COUNTED + 1)
        for share, own in found:
            for count in range(1, len(curve)):
                curve[count] += share * own.get(str(count), 0)
        return curve

    def _found(self, subject: str, holder: Seat) -> list[tuple[float, Mapping[str, float]]]:
        own, other = heading_for(subject, own=True), heading_for(subject, own=False)
        return [
            (share, found)
            for one, share, tables in self._tables
            if (found := tables.get(own if one == holder else other))
        ]
