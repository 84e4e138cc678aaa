"""Adds up the dice that count out of a pool, and gives the exact chance of each total."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod


def kept_total(results: Sequence[int], extra: int, keep: int = 2) -> int:
    """Add up the highest `keep` dice of a pool, or the lowest if its `extra` dice are a penalty."""
    ranked = sorted(results)
    return sum(ranked[:keep] if extra < 0 else ranked[-keep:])


@cache
def chance_of_each_total(faces: tuple[int, ...], extra: int, keep: int = 2) -> dict[int, Fraction]:
    """Return the chance of each value of `kept_total`, for a pool of dice with the given faces."""
    count, ways = keep + abs(extra), Counter[int]()
    for sides in combinations_with_replacement(range(len(faces)), count):
        orders = factorial(count) // prod(map(factorial, Counter(sides).values()))
        ways[kept_total([faces[side] for side in sides], extra, keep)] += orders
    return {total: Fraction(number, len(faces) ** count) for total, number in ways.items()}


def chance_of_at_least(least: int, faces: tuple[int, ...], extra: int = 0, keep: int = 2) -> Fraction:
    """Return the chance that the dice which count out of a pool come to some total or more."""
    totals = chance_of_each_total(faces, extra, keep)
    return sum((chance for total, chance in totals.items() if total >= least), Fraction(0))
