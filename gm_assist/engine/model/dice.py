"""Repeatable random numbers, which depend only on the game's seed, a purpose and a counter.

Each purpose, such as one player's draws, has its own stream, so a secret draw never shifts a public one.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from math import prod
from typing import TypeVar

Item = TypeVar("Item")

_FULL = 1 << 512
"""The number of different values that one 512-bit hash can have."""


class RandomStream:
    """A repeatable stream of random numbers for one roll, flip or deal, made by hashing the game's seed."""

    __slots__ = ("_digest", "_pool", "_size")

    def __init__(self, seed: int, purpose: str, counter: int) -> None:
        self._digest = f"{seed}/{purpose}/{counter}".encode()
        self._pool, self._size = 0, 1

    def each_below(self, limits: Sequence[int]) -> list[int]:
        """Return a random number below each limit. This equals calling `below` for each, but is faster."""
        if not limits or (together := prod(limits)) << 64 > (self._size if self._size > 1 else _FULL):
            return [self.below(limit) for limit in limits]
        digits, results = self.below(together), []
        for limit in limits:
            results.append(digits % limit)
            digits //= limit
        return results

    def below(self, limit: int) -> int:
        # With 64 bits always to spare, the bias of the remainder is below 2**-64.
        """Return a random whole number from 0 up to, but not including, the limit."""
        if self._size < limit << 64:
            self._digest = blake2b(self._digest).digest()
            self._pool, self._size = int.from_bytes(self._digest), _FULL
        self._pool, result = divmod(self._pool, limit)
        self._size //= limit
        return result

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def picks(self, items: Sequence[Item], count: int) -> list[Item]:
        """Choose `count` items at random with replacement, so that an item can be chosen more than once."""
        return [items[place] for place in self.each_below([len(items)] * count)]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        left = list(items)
        return self.some(left, len(left))

    def some(self, items: Iterable[Item], most: int) -> list[Item]:
        """Choose `most` different items at random, or all of the items in a random order if
        there are fewer.
        """
        left = list(items)
        return list(map(left.pop, self.each_below(range(len(left), max(len(left) - most, 0), -1))))
