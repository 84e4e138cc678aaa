"""How the values of a game are stored.

A game is a list of *things*, each a dict of fields: the game itself, the players in seating order, and then
the pieces. A player or a piece is stored as its place in that list (a player's *seat*), and a list as a
tuple.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

FieldValue: TypeAlias = Any
FieldStore: TypeAlias = list[dict[str, FieldValue]]
Args: TypeAlias = dict[str, FieldValue]
Evaluator: TypeAlias = Callable[[FieldStore, Args], FieldValue]
Phrase: TypeAlias = tuple[str, tuple[FieldValue, ...]]
"""Words with their values still apart, such as `("{player} flees.", (2,))`, because players get renamed."""
GAME = 0
