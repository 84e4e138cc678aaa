"""Chance that depends only on the seed, what it is for, and how often that was asked for before.

Each purpose has its own stream, so a secret draw never shifts a public one.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """The stream of chance for one draw."""

    __slots__ = ("_digest", "_pool", "_size")

    def __init__(self, seed: int, purpose: str, counter: int) -> None:
        self._digest = f"{seed}/{purpose}/{counter}".encode()
        self._pool, self._size = 0, 1

    def below(self, limit: int) -> int:
        # With 64 bits always to spare, the bias of the remainder is below 2**-64.
        if self._size < limit << 64:
            self._digest = blake2b(self._digest).digest()
            self._pool, self._size = int.from_bytes(self._digest), 1 << 512
        self._pool, result = divmod(self._pool, limit)
        self._size //= limit
        return result

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        left = list(items)
        return self.some(left, len(left))

    def some(self, items: Iterable[Item], most: int) -> list[Item]:
        """That many different items, or all that there are."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(min(most, len(left)))]
