"""The event by which cards go from one pile to another."""

from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, TypeAlias

from gm_assist.engine.model.events import Event
from gm_assist.engine.model.state import State
from gm_assist.scenario.field_store import ThingId

Cards: TypeAlias = tuple[str, ...] | int
"""Which cards; or, of real ones that the app cannot see, how many."""


def how_many(cards: Cards) -> int:
    return cards if isinstance(cards, int) else len(cards)


@dataclass(slots=True)
class CardsMoved(Event):
    """A pile is a sorted tuple with a count beside it. One of real, unseen cards is None and a count."""

    tag: ClassVar[str] = "move"
    cards: Cards
    giver: ThingId
    source: str
    taker: ThingId
    target: str

    def apply(self, state: State, serial: int) -> None:
        giver, taker, cards = state.writable(self.giver), state.writable(self.taker), self.cards
        count = cards if isinstance(cards, int) else len(cards)
        source, target, source_count, target_count = _fields_of(self.source, self.target)
        giver[source_count] -= count
        taker[target_count] += count
        if isinstance(cards, int):
            return
        if (pile := giver[source]) is not None:
            left = list(pile)
            for card in cards:
                left.remove(card)
            giver[source] = tuple(left)
        if (pile := taker[target]) is not None:
            taker[target] = tuple(sorted(pile + cards))

    def fields_changed(self) -> tuple[str, ...]:
        return _fields_of(self.source, self.target)


@lru_cache(maxsize=64)
def _fields_of(source: str, target: str) -> tuple[str, str, str, str]:
    return source, target, f"{source}_count", f"{target}_count"
