"""Invents a different history for the cards that agrees with everything one viewer has seen.

Bots use this to imagine the hands that they cannot see. Guessing whole deals would almost never fit. So the
history is followed forward, with unseen moves made at random. Whenever a card is seen somewhere other than
where it was put, it changes places with a card that is there, from the last time that the two could have been
mistaken for each other. Only the number of cards in an unseen move is read, so the result owes nothing to the
real hands.
"""

from bisect import bisect_right
from dataclasses import replace
from typing import TypeAlias

from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.model.dice import RandomStream
from gm_assist.engine.model.records import RecordedMove
from gm_assist.engine.model.viewers import Viewer, may_see_all
from gm_assist.engine.rules.registry import MoveHistory, MoveKey, ResampledArgs
from gm_assist.mechanics.cards.deck import CardDeck, CardsMovedEvent, how_many
from gm_assist.scenario.field_store import GAME, Args, FieldStore, FieldValue, ThingId

Place: TypeAlias = tuple[int, str]


class ResampledCardLocations:
    """An invented record of which pile each card has been in over time. Time counts the moves of cards."""

    def __init__(self, cards: tuple[str, ...], deck: Place, dice: RandomStream) -> None:
        self._dice = dice
        self.now = 0
        self.paths: dict[str, list[tuple[int, Place]]] = {card: [(0, deck)] for card in cards}
        self._last_seen = dict.fromkeys(cards, 0)

    def at(self, place: Place, time: int) -> list[str]:
        return [card for card in self.paths if self._where(card, time) == place]

    def arrivals(self, place: Place, time: int) -> list[str]:
        return [card for card, paths in self.paths.items() if (time, place) in paths]

    def unseen(self, count: int, source: Place, target: Place, *, together: bool) -> None:
        """Move some cards, chosen at random, between two piles that the viewer cannot see.

        `together` makes this simultaneous with the previous move, so no card goes there and back in a trade.
        """
        self.now += not together
        for card in self._dice.some(self.at(source, self.now - 1), count):
            self.paths[card].append((self.now, target))

    def seen(self, cards: tuple[str, ...], source: Place, target: Place) -> bool:
        """Move cards that the viewer saw move, rewriting their past to fit. Return False if that is
        impossible.
        """
        for card in sorted(cards):
            if not self._reroute_to(card, source):
                return False
            self._last_seen[card] = self.now + 1
        self.now += 1
        for card in cards:
            self.paths[card].append((self.now, target))
        return True

    def _where(self, card: str, time: int) -> Place:
        paths = self.paths[card]
        return paths[bisect_right(paths, time, key=lambda stop: stop[0]) - 1][1]

    def _reroute_to(self, card: str, place: Place) -> bool:
        """Rewrite a card's past so that it is now in this pile, by a chain of swaps with cards
        that it met.
        """
        if self.paths[card][-1][1] == place:
            return True
        others = self._dice.shuffled(
            other for other in self.paths if other != card and self._last_seen[other] <= self.now
        )
        frontier: list[tuple[str, int, list[tuple[str, int]]]] = [(card, self._last_seen[card], [])]
        while frontier:
            carrier, since, chain = frontier.pop(0)
            for other in list(others):
                if (
                    time := self._first_time_together(carrier, other, max(since, self._last_seen[other]))
                ) is None:
                    continue
                others.remove(other)
                frontier.append((other, time, [*chain, (other, time)]))
                if self.paths[other][-1][1] == place:
                    for partner, when in frontier[-1][2]:
                        self._swap(card, partner, when)
                    return True
        return False

    def _first_time_together(self, first_card: str, other: str, since: int) -> int | None:
        times = sorted(
            {since, *(when for card in (first_card, other) for when, _ in self.paths[card] if when > since)}
        )
        return next(
            (time for time in times if self._where(first_card, time) == self._where(other, time)), None
        )

    def _swap(self, first_card: str, other: str, time: int) -> None:
        def cut(card: str) -> int:
            return bisect_right(self.paths[card], time, key=lambda stop: stop[0])

        first_path, other_path, first_cut, other_cut = (
            self.paths[first_card],
            self.paths[other],
            cut(first_card),
            cut(other),
        )
        self.paths[first_card], self.paths[other] = (
            first_path[:first_cut] + other_path[other_cut:],
            other_path[:other_cut] + first_path[first_cut:],
        )


def redeal(
    deck: CardDeck, things: FieldStore, history: MoveHistory, viewer: Viewer, dice: RandomStream
) -> ResampledArgs | None:
    """Invent other arguments for the moves of cards that a viewer did not see, or return None if none fit."""
    if deck.real(things) or may_see_all(things, viewer):
        return {}
    begun = max((key for key, move in history.items() if move.starts_again), default=(-1, 0))
    history = {key: move for key, move in history.items() if key > begun}
    plan: dict[MoveKey, Args] = {}
    for holder in dict.fromkeys(map(deck.holder, things[GAME]["players"])):
        so_far = (
            {key: replace(move, args=plan.get(key, move.args)) for key, move in history.items()}
            if plan
            else history
        )
        if (more := _redeal_one(deck, holder, so_far, viewer, dice)) is None:
            return None
        plan |= more
    return plan


def _redeal_one(
    deck: CardDeck, holder: ThingId, history: MoveHistory, viewer: Viewer, dice: RandomStream
) -> ResampledArgs | None:
    locations = ResampledCardLocations(deck.cards, (holder, "deck"), dice)
    unseen: dict[tuple[int, int], list[tuple[tuple[str, ...], Place, int]]] = {}
    offers: dict[tuple[int, int], int] = {}
    for key, move in history.items():
        if move.action == "offer":
            hand = (move.args[ACTOR], "hand")
            if viewer not in (move.args[ACTOR], move.args["other"]):
                offers[key] = locations.now
            elif not locations.seen(move.args["cards"], hand, hand):
                return None
        for event in (
            event
            for event in move.events
            if isinstance(event, CardsMovedEvent) and deck.holder(event.giver) == holder
        ):
            cards, source, target = event.cards, (event.giver, event.source), (event.taker, event.target)
            assert not isinstance(cards, int)
            if not {source, target} & {(viewer, "hand"), (holder, "discard")}:
                legs = unseen.setdefault(key, [])
                in_return = bool(legs) and legs[-1][1:] == (source, locations.now)
                locations.unseen(len(cards), source, target, together=in_return)
                legs.append((cards, target, locations.now))
            elif not locations.seen(cards, source, target):
                return None

    swaps = {
        key: {
            old: new
            for cards, target, time in legs
            for old, new in zip(cards, locations.arrivals(target, time), strict=True)
        }
        for key, legs in unseen.items()
    }
    plan = {
        key: {name: _swapped(value, swap, holder) for name, value in history[key].args.items()}
        for key, swap in swaps.items()
    }
    for key, time in offers.items():
        args = history[key].args
        if taken := _acceptance(history, key):
            cards = _swapped(args["cards"], swaps[taken])
        else:
            cards = tuple(dice.some(locations.at((args[ACTOR], "hand"), time), len(args["cards"])))
        plan[key] = {**args, "cards": cards, "back": how_many(args["back"])}
    return plan


def _swapped(value: FieldValue, swap: dict[str, str], holder: ThingId = GAME) -> FieldValue:
    """Replace the cards in an argument's value. They come out sorted, as their order could leak the real
    ones.
    """
    if not isinstance(value, tuple) or (
        holder and value and isinstance(value[0], int) and value[0] != holder
    ):
        return value
    if all(item in swap for item in value):
        return tuple(sorted(swap[item] for item in value))
    return tuple(_swapped(item, swap, holder) for item in value)


def _acceptance(history: MoveHistory, offer: tuple[int, int]) -> tuple[int, int] | None:
    """Return the move that accepted an offer, or None if none did before its player made another offer."""
    offerer = history[offer].args[ACTOR]

    def follows(move: RecordedMove) -> bool:
        return bool(move.args.get({"offer": ACTOR, "accept": "other"}.get(move.action, "")) == offerer)

    later = next((key for key, move in history.items() if key > offer and follows(move)), None)
    return later if later and history[later].action == "accept" else None
