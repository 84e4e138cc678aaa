"""Adds games up in whole numbers, so that it does not matter in what order they come."""

from collections import Counter
from dataclasses import dataclass, field
from math import sqrt
from typing import Any, NamedTuple

from gm_assist.playtest.runs import Outcome

_Z = 1.959964


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


def share(count: int, out_of: int) -> Estimate:
    """Wilson's interval, which holds near 0 and 1 too."""
    if not out_of:
        return Estimate(0, 0, 1)
    middle = (count + _Z**2 / 2) / (out_of + _Z**2)
    reach = _Z * sqrt(count * (out_of - count) / out_of + _Z**2 / 4) / (out_of + _Z**2)
    return Estimate(count / out_of, max(middle - reach, 0), min(middle + reach, 1))


def mean(total: int, squares: int, count: int) -> Estimate:
    """The interval is as if two more games had come out 1 either side, so it is never of no width."""
    if not count:
        return Estimate(0, -1, 1)
    value = total / count
    freedom = count + 1
    quantile = _Z + 2.4 / freedom + 3 / freedom**2  # near enough to Student's
    reach = quantile * sqrt((squares - total * value + 2) / (count + 1) / count)
    return Estimate(value, value - reach, value + reach)


@dataclass(slots=True)
class Tally:
    """For each key, of a section and a name: the games that had it, and its sum and sum of squares."""

    games: int = 0
    seen: Counter[tuple[str, Any]] = field(default_factory=Counter)
    sums: Counter[tuple[str, Any]] = field(default_factory=Counter)
    squares: Counter[tuple[str, Any]] = field(default_factory=Counter)

    def add(self, numbers: dict[tuple[str, Any], int]) -> None:
        seen, sums, squares = self.seen, self.sums, self.squares
        self.games += 1
        seen.update(numbers.keys())
        for key, number in numbers.items():
            sums[key] = sums.get(key, 0) + number
            squares[key] = squares.get(key, 0) + number * number

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.seen.update(other.seen)
        self.sums.update(other.sums)
        self.squares.update(other.squares)

    def names(self, section: str) -> list[Any]:
        return sorted(name for own, name in self.seen if own == section)

    def average(self, section: str, name: Any, games: int | None = None) -> Estimate:
        return mean(
            self.sums[section, name], self.squares[section, name], self.games if games is None else games
        )


def numbers_of(outcome: Outcome) -> dict[tuple[str, Any], int]:
    """All that a simulation counts of one game."""
    numbers, winners = dict(outcome.counts), outcome.winners
    numbers["endings", outcome.ending] = numbers["last_turn", outcome.turn] = 1
    numbers["winners", min(len(winners), 2)] = 1
    numbers["total", "decisions"], numbers["total", "commands"] = outcome.decisions, outcome.commands
    numbers["total", "turns"] = outcome.turn
    for seat, role in enumerate(outcome.roles, 1):
        if outcome.vp[seat - 1]:
            numbers["vp_by_seat", seat] = outcome.vp[seat - 1]
        if seat in winners:
            numbers["seats", seat] = 1
        if role:
            numbers["dealt", role] = numbers.get(("dealt", role), 0) + 1
            if seat in winners:
                numbers["won", role] = numbers.get(("won", role), 0) + 1
    return numbers


def differences(base: Outcome, variant: Outcome) -> dict[tuple[str, Any], int]:
    """For a pair of games with one seed: each measure of both, and the one less the other."""
    before, after = _measures(base), _measures(variant)
    found: dict[tuple[str, Any], int] = {}
    for name in before.keys() & after.keys():
        found["base", name], found["variant", name] = before[name], after[name]
        found["difference", name] = after[name] - before[name]
    return found


def _measures(outcome: Outcome) -> dict[tuple[str, str], int]:
    winners = outcome.winners
    found = {("seats", str(seat)): int(seat in winners) for seat in range(1, len(outcome.vp) + 1)}
    found |= {("roles", role): 0 for role in outcome.roles if role}
    found |= {("roles", role): 1 for seat in winners if (role := outcome.roles[seat - 1])}
    found |= {("shares", "no_winner"): int(not winners), ("shares", "shared_wins"): int(len(winners) > 1)}
    return found | {("means", "turns"): outcome.turn, ("means", "total_vp"): sum(outcome.vp)}
