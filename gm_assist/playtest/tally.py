"""Adds games up in whole numbers, so that it does not matter in what order they come."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from math import inf

from gm_assist.playtest.intervals import Estimate, mean
from gm_assist.playtest.runs import Measure, MeasureName, Outcome


@dataclass(slots=True)
class Tally:
    """For each key, of a section and a name: the games that had it, its sum, and its games by number."""

    games: int = 0
    seen: Counter[Measure] = field(default_factory=Counter)
    sums: Counter[Measure] = field(default_factory=Counter)
    results: Counter[tuple[Measure, int]] = field(default_factory=Counter)

    def add(self, *games: dict[Measure, int]) -> None:
        """Takes the numbers of several games at once, since many of them will be the same."""
        results = Counter(chain.from_iterable(map(dict.items, games)))
        self.games += len(games)
        self.results.update(results)
        for (key, number), times in results.items():
            self.seen[key] = self.seen.get(key, 0) + times
            self.sums[key] = self.sums.get(key, 0) + number * times

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self.seen.update(other.seen)
        self.sums.update(other.sums)
        self.results.update(other.results)

    def names(self, section: str) -> list[MeasureName]:
        return sorted(name for own, name in self.seen if own == section)

    def compared(self) -> list[tuple[str, str]]:
        """The measures of a comparison, each after its kind."""
        return [name for name in self.names("difference") if isinstance(name, tuple)]

    def average(self, section: str, name: MeasureName) -> Estimate:
        """A game without the key counts as 0. So does the least possible, unless the section has less."""
        results = self._results(section, name)
        results[0] += self.games - self.seen[section, name]
        negative = any(own == section and number < 0 for (own, _), number in self.results)
        return mean(results, least=-inf if negative else 0)

    def among_those_with(self, section: str, name: MeasureName) -> Estimate:
        return mean(self._results(section, name))

    def difference(self, name: MeasureName, *, of_shares: bool) -> Estimate:
        """The mean over the pairs that had the measure. One of shares is -1, 0 or 1 in each pair."""
        most = 1 if of_shares else inf
        return mean(self._results("difference", name), -most, most)

    def _results(self, section: str, name: MeasureName) -> Counter[int]:
        wanted = section, name
        return Counter({number: games for (key, number), games in self.results.items() if key == wanted})


def numbers_of(outcome: Outcome) -> dict[Measure, int]:
    """All that a simulation counts of one game."""
    numbers, winners = dict(outcome.counts), outcome.winners
    numbers["endings", outcome.ending] = numbers["last_turn", outcome.turn] = 1
    if outcome.left_out:
        numbers["left_out", outcome.left_out], winners = 1, ()
    else:
        numbers["winners", min(len(winners), 2)] = 1
    if outcome.roles[0] and len(set(outcome.roles)) == 1:
        numbers["alike", outcome.roles[0]] = 1
    numbers["total", "decisions"], numbers["total", "commands"] = outcome.decisions, outcome.commands
    numbers["total", "turns"] = outcome.turn
    numbers.update((("measures", name), value) for name, value in outcome.measures.items())
    numbers.update((("cells", cell), won) for cell, won in _cells(outcome).items())
    for seat, role in enumerate(outcome.contested_roles, 1):
        if outcome.vp[seat - 1]:
            numbers["vp_by_seat", seat] = outcome.vp[seat - 1]
        if seat in winners:
            numbers["seats", seat] = 1
        if role:
            numbers["dealt", role] = numbers.get(("dealt", role), 0) + 1
            if seat in winners:
                numbers["won", role] = numbers.get(("won", role), 0) + 1
    return numbers


def _cells(outcome: Outcome) -> dict[tuple[str, str], int]:
    """For each row and column that a player was in, whether such a player won."""
    cells = () if outcome.left_out else outcome.cells
    return dict.fromkeys(cells, 0) | {
        cell: 1 for seat, cell in enumerate(cells, 1) if seat in outcome.winners
    }


def differences(base: Outcome, variant: Outcome) -> dict[Measure, int]:
    """For a pair of games with one seed: each measure of both, and the one less the other."""
    before, after = _measures(base), _measures(variant)
    found: dict[Measure, int] = {}
    for name in before.keys() & after.keys():
        found["base", name], found["variant", name] = before[name], after[name]
        found["difference", name] = after[name] - before[name]
    return found


def _measures(outcome: Outcome) -> dict[tuple[str, str], int]:
    winners, roles = outcome.winners, outcome.contested_roles
    means = {("means", "turns"): outcome.turn, ("means", "total_vp"): sum(outcome.vp)}
    means |= {("own", name): value for name, value in outcome.measures.items()}
    if outcome.left_out:
        return means
    found = {("seats", str(seat)): int(seat in winners) for seat in range(1, len(outcome.vp) + 1)}
    found |= {("roles", role): 0 for role in roles if role}
    found |= {("roles", role): 1 for seat in winners if (role := roles[seat - 1])}
    found |= {("shares", "no_winner"): int(not winners), ("shares", "shared_wins"): int(len(winners) > 1)}
    return (
        found
        | {("by", " and ".join(filter(None, cell))): won for cell, won in _cells(outcome).items()}
        | means
    )
