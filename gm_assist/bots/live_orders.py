"""People at a modelled table: the orders that they can give, and those that wait for their answer."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

from gm_assist.bots.live_bots import LiveBots
from gm_assist.bots.order_results import CardPlayed, Result, fallback_of, falls_short
from gm_assist.bots.order_words import OrderWords
from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.bots.reactions import CardOffer
from gm_assist.bots.table_scheduler import TableScheduler
from gm_assist.errors import Illegal
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.miniatures.activation import walks_for
from gm_assist.mechanics.miniatures.rules import PLAIN_WALK
from gm_assist.mechanics.miniatures.store import acting
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat


class Option(NamedTuple):
    """One kind of order at one aim, as a person is offered it."""

    name: str
    aside: str
    """The name of a miniature or marker that it is aimed at."""
    terms: str
    """What it costs and how likely it is, or how far off."""
    in_reach: bool
    ways: Sequence[tuple[str, Order]]
    """Several, if its action has more to choose."""

    @property
    def order(self) -> Order:
        return self.ways[0][1]


class InHand(NamedTuple):
    """An order that waits for a person."""

    order: Order
    plan: str
    words: str
    """The plan, and what to do if it falls short."""
    reason: str | None
    cards: Sequence[str]
    """What has been played on it."""
    outcomes: dict[Result, str]
    expected: Result | None
    """By the model's positions. None if it turns on a roll."""
    percent: int


class LiveOrders:
    """Made afresh for each use."""

    def __init__(self, live: LiveBots, scheduler: TableScheduler) -> None:
        self._live, self._scheduler = live, scheduler

    @property
    def _things(self) -> FieldStore:
        return self._live.game.state.things

    @property
    def _words(self) -> OrderWords:
        return OrderWords(self._things, self._live.game.book.field_rules.wording)

    def options(self, miniature: PieceId) -> list[Option]:
        """Those that it can carry out in this activation, and then places to head for, the nearest first."""
        things, words = self._things, self._words
        alike: dict[object, list[Order]] = {}
        for order in (one for search in self._scheduler.searches for one in search.orders(things, miniature)):
            in_reach = order.search.can_finish(things, order)
            alike.setdefault(order.gist if in_reach else order.aim, []).append(order)
        found, own = [], things[miniature]
        for orders in alike.values():
            first, search = orders[0], orders[0].search
            aside = "" if isinstance(first.aim, str | None) else things[first.aim]["name"]
            if search.can_finish(things, first):
                walks = walks_for(first.gap, search.table.pace_of(things, own))
                terms = f"{walks + search.cost(things, own['owner'])} AP"
                terms += f" {self._scheduler.chance_before_cards(first):.0%}" if search.spec.odds else ""
                found.append(
                    Option(
                        words.short_name(first),
                        aside,
                        terms,
                        True,
                        [(words.deed(one), one) for one in orders],
                    )
                )
            else:
                name, inches = f"To {words.short_aim(first)}", dist(own["at"], first.goal)
                found.append(Option(name, aside, f'{inches:.0f}"', False, [(name, first)]))
        return sorted(found, key=_rank)

    def walk_to(self, miniature: PieceId, point: Point) -> Order:
        """It goes as far as its AP allow."""
        search = OrderSearch(PLAIN_WALK, self._scheduler.table, self._live.game.book)
        return Order(search, miniature, {}, None, point, dist(self._things[miniature]["at"], point))

    def give(self, order: Order) -> None:
        """The bots play any cards on it at once, so that no pause tells who holds one."""
        self._scheduler.declare(order)
        self._go_on()

    def end_activation(self, miniature: PieceId) -> None:
        self._scheduler.end_activation(miniature)
        while self._scheduler.is_ending() and self._live.has_more():
            self._live.step()

    def is_spent(self) -> PieceId | None:
        """A person's miniature that is activating and has no AP left."""
        now = acting(self._things)
        spent = now and not now[1] and self._things[now[0]]["owner"] in self._scheduler.people
        return now[0] if now and spent and not (self._scheduler.declared or self._scheduler.offered) else None

    def in_hand(self) -> InHand | None:
        scheduler, things, words = self._scheduler, self._things, self._words
        if (declared := scheduler.declared) is None:
            return None
        order = declared.order
        fallback = fallback_of(things, declared, scheduler.fallbacks_for(order))
        faces = self._live.game.book.registry.find(Faces)
        cards = [
            f"{things[card.seat]['name']} plays {face.name}: {face.text}"
            for card in declared.cards
            if faces and (face := faces.of(things, card.command.args))
        ]
        return InHand(
            order,
            words.plan(order),
            words.instruction(order, fallback),
            self._live.reason,
            cards,
            words.outcomes(declared, fallback),
            "short" if falls_short(things, declared) else None if order.search.spec.odds else "done",
            round(100 * scheduler.chance(declared)),
        )

    def awaits_an_answer(self) -> bool:
        scheduler = self._scheduler
        return bool(scheduler.declared and scheduler.answers_awaited and not self._live.has_more())

    def answer(self, result: Result | None) -> None:
        """With None it is rolled."""
        self._scheduler.resolve(result)

    def rule_out(self) -> None:
        if self._scheduler.declared and self._scheduler.declared.cards:
            raise Illegal("A card has been played on it, so say how it went.")
        self._scheduler.forget_the_order(impossible=True)

    def offered(self) -> tuple[Seat, list[CardOffer]] | None:
        """The cards that a person could play just now."""
        prompt = self._scheduler.offered
        return (
            (prompt.seat, [one for one in prompt.searches if isinstance(one, CardOffer)]) if prompt else None
        )

    def play_card(self, card: CardPlayed | None, *, not_this_turn: bool = False) -> None:
        if not_this_turn and (offer := self.offered()):
            turn = self._things[GAME]["turn"]
            self._scheduler.muted |= {(turn, offer[0], one.face.name) for one in offer[1]}
        self._scheduler.play_card(card)
        self._go_on()

    def _go_on(self) -> None:
        while self._scheduler.has_an_order_in_hand() and self._live.has_more():
            self._live.step()


def _rank(option: Option) -> tuple[bool, bool, float]:
    """What has an aim comes before what is done on the spot or only walks; far-off attacks come last."""
    rule = option.order.search.rule
    lesser = rule.spec.fallback or rule.only_walks if option.in_reach else rule.spec.attack
    return not option.in_reach, bool(lesser), option.order.gap
