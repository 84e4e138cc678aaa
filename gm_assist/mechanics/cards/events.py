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
        things, cards = state.things, self.cards
        for holder, pile, sign in ((self.giver, self.source, -1), (self.taker, self.target, 1)):
            state.write(holder, f"{pile}_count", things[holder][f"{pile}_count"] + sign * how_many(cards))
        if isinstance(cards, int):
            return
        if things[self.giver][self.source] is not None:
            left = list(things[self.giver][self.source])
            for card in cards:
                left.remove(card)
            state.write(self.giver, self.source, tuple(left))
        if things[self.taker][self.target] is not None:
            state.write(self.taker, self.target, tuple(sorted(things[self.taker][self.target] + cards)))

    def fields_changed(self) -> tuple[str, ...]:
        return (self.source, self.target, f"{self.source}_count", f"{self.target}_count")
