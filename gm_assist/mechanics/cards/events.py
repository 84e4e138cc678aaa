"""The event by which cards go from one pile to another."""

from dataclasses import dataclass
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
        giver[f"{self.source}_count"] -= count
        taker[f"{self.target}_count"] += count
        if isinstance(cards, int):
            return
        if (pile := giver[self.source]) is not None:
            left = list(pile)
            for card in cards:
                left.remove(card)
            giver[self.source] = tuple(left)
        if (pile := taker[self.target]) is not None:
            taker[self.target] = tuple(sorted(pile + cards))

    def fields_changed(self) -> tuple[str, ...]:
        return (self.source, self.target, f"{self.source}_count", f"{self.target}_count")
