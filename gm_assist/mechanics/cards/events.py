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
        things, cards, count = state.things, self.cards, how_many(self.cards)
        giver, source, taker, target = self.giver, self.source, self.taker, self.target
        state.write(giver, key := f"{source}_count", things[giver][key] - count)
        state.write(taker, key := f"{target}_count", things[taker][key] + count)
        if isinstance(cards, int):
            return
        if (pile := things[giver][source]) is not None:
            left = list(pile)
            for card in cards:
                left.remove(card)
            state.write(giver, source, tuple(left))
        if (pile := things[taker][target]) is not None:
            state.write(taker, target, tuple(sorted(pile + cards)))

    def fields_changed(self) -> tuple[str, ...]:
        return (self.source, self.target, f"{self.source}_count", f"{self.target}_count")
