"""Turns an order, with the cards played on it and how it went, into commands."""

from collections.abc import Mapping, Sequence
from math import dist
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.bots.orders import Order, OrderSearch, names_of
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ground_of
from gm_assist.mechanics.miniatures.activation import left_to, spot_fault, walks_for
from gm_assist.mechanics.miniatures.schema import ReactionSpec
from gm_assist.mechanics.miniatures.store import EDGE, STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

Result: TypeAlias = Literal["done", "failed", "short"]
_MOST_LIKELY = 0.95
"""No card makes an attack surer than this."""


class CardPlayed(NamedTuple):
    """A card that is played on an order."""

    seat: Seat
    command: Command
    effect: ReactionSpec
    preface: tuple[Command, ...] = ()
    """What goes before it, to say why."""


class Declared(NamedTuple):
    """An order that has been given, with the cards played on it so far."""

    order: Order
    cards: tuple[CardPlayed, ...] = ()

    def card_that(self, does: str) -> CardPlayed | None:
        return next((card for card in self.cards if card.effect.does == does), None)

    def pace(self, things: FieldStore) -> float:
        pace: float = self.order.search.table.pace_of(things, things[self.order.miniature])
        for card in self.cards:
            pace *= card.effect.move / 100
        return max(pace, 0.01)

    def arrival(self, things: FieldStore) -> Point:
        """Where it stands to act. For an area it goes on to half its range, if that costs nothing more."""
        order, own, pace = self.order, things[self.order.miniature], self.pace(things)
        inches = order.gap
        if inches and isinstance(order.aim, str):
            inches = min(inches + order.search.rule.range_of(own) / 2, walks_for(inches, pace) * pace)
        at: Point = own["at"]
        return (
            ground_of(order.search.table.areas, things).walk_towards(at, order.goal, inches) if inches else at
        )

    def blow(self, things: FieldStore) -> Order | None:
        """The order whose success is rolled: this one, unless a card has turned it round or aside."""
        order = self.order
        if self.card_that("reverse") and not isinstance(order.aim, str | None):
            return order.search.aimed_at(things, order.aim, order.miniature)
        if card := self.card_that("redirect"):
            return other_target(things, order, self.arrival(things), card.seat) or order
        return order


def other_target(things: FieldStore, order: Order, at: Point, holder: Seat) -> Order | None:
    """The same attack on the nearest miniature in range that is neither the attacker's nor the holder's."""
    own, search = things[order.miniature], order.search
    others = (
        one
        for seat in things[GAME]["living"]
        if seat not in (own["owner"], holder)
        for one in STANDING.of(things[seat])
    )
    near = sorted((dist(at, things[one]["at"]), one) for one in others)
    attacks = (
        search.aimed_at(things, order.miniature, one)
        for length, one in near
        if length <= search.rule.range_of(own)
    )
    return next(filter(None, attacks), None)


def chance_of(
    things: FieldStore, declared: Declared, odds: Mapping[str, float], usual: Mapping[str, float]
) -> float:
    """From 0 to 1. A miniature's own odds change as the named `odds` differ from the `usual`."""
    name = declared.order.search.spec.odds
    if name is None or (blow := declared.blow(things)) is None:
        return float(name is None)
    chance, own = odds[name], things[blow.miniature]
    if not blow.search.spec.attack or isinstance(blow.aim, str | None):
        return chance
    if own["odds"] is not None:
        chance = own["odds"] / 100 * (chance / usual[name] if usual[name] else 1)
    chance = plain = min(chance, 1) * (1 - things[blow.aim]["tough"] / 100)
    if (edge := EDGE.of(things[own["owner"]])) and edge[:2] == (
        things[GAME]["turn"],
        things[blow.aim]["owner"],
    ):
        chance *= edge[2] / 100
    for card in declared.cards:
        chance *= card.effect.odds / 100
    return min(chance, max(plain, _MOST_LIKELY))


def falls_short(things: FieldStore, declared: Declared) -> bool:
    order = declared.order
    return bool(order.gap) and not order.search.can_finish(things, order, declared.pace(things))


def fallback_of(things: FieldStore, declared: Declared, fallbacks: Sequence[OrderSearch]) -> Order | None:
    """What the miniature does with its last AP if it falls short."""
    order, own = declared.order, things[declared.order.miniature]
    left, done = left_to(order.search.table, things, order.miniature)
    for search in fallbacks if order.gap else ():
        walks = left - search.cost(things, own["owner"])
        if walks > 0 and search.rule.number not in done:
            at = _short_of(things, declared, walks)
            if not spot_fault(
                ground_of(search.table.areas, things), search.rule, things, own["owner"], at
            ) and (names := search.on_the_spot(things, order.miniature)):
                return Order(search, order.miniature, names, None, at, 0)
    return None


def _short_of(things: FieldStore, declared: Declared, walks: int) -> Point:
    """As far as it gets. Told that it fell short where the model has it arrive, it stops an inch early."""
    order, pace = declared.order, declared.pace(things)
    early = not falls_short(things, declared)
    return ground_of(order.search.table.areas, things).walk_towards(
        things[order.miniature]["at"], order.goal, min(walks * pace, max(order.gap - early, 0))
    )


def commands_for(
    things: FieldStore, declared: Declared, result: Result, fallbacks: Sequence[OrderSearch] = ()
) -> list[Command]:
    """A result that the model's positions would not allow moves the miniature to where it must have been."""
    order, commands = (
        declared.order,
        [one for card in declared.cards for one in (*card.preface, card.command)],
    )
    search, miniature, own = order.search, order.miniature, things[order.miniature]
    names, (left, _) = search.table.names, left_to(search.table, things, miniature)

    def walking(to: Point, actions: int) -> Command:
        return Command(names["walk"], {"miniature": miniature, "to": to, "ap": actions})

    if declared.cards and declared.card_that("cancel"):
        return [*commands, Command(names["rest"], {"miniature": miniature})]
    pace = declared.pace(things)
    if result == "short":
        fallback = fallback_of(things, declared, fallbacks) if fallbacks else None
        if fallback is None:
            return [*commands, walking(_short_of(things, declared, left), left)]
        commands.append(walking(fallback.goal, left - fallback.search.cost(things, own["owner"])))
        return commands + _acting(things, fallback, "done")
    if order.gap:
        to, spare = declared.arrival(things), left - search.cost(things, own["owner"])
        if (walks := walks_for(order.gap, pace)) <= spare:
            commands.append(walking(to, walks))
        else:
            commands += (
                [
                    walking(
                        ground_of(order.search.table.areas, things).walk_towards(own["at"], to, spare * pace),
                        spare,
                    )
                ]
                if spare > 0
                else []
            )
            commands.append(Command(names["place"], {"token": miniature, "to": to}))
    if search.rule.only_walks:
        return commands
    blow = declared.blow(things) if declared.cards else order
    if blow and blow.miniature == miniature:
        return commands + _acting(things, blow, result)
    commands += _acting(things, order, "failed")
    return commands + killing(things, blow) if blow and result == "done" else commands


def _acting(things: FieldStore, order: Order, result: Result) -> list[Command]:
    search = order.search
    args = {"miniature": order.miniature, "order": search.rule.number, "result": result, "aim": order.aim}
    commands = [Command(search.table.names["try"], args)]
    if result == "done":
        return commands + _consequences(things, order)
    if search.spec.action and search.rule.otherwise:
        names = order.names | {
            name: value(things, order.names) for name, value in search.rule.otherwise.items()
        }
        commands.append(Command(search.spec.action, search.arguments(things, names)))
    return commands


def killing(things: FieldStore, attack: Order) -> list[Command]:
    """For a kill that took no AP of the model's: a counter-attack, or one made on a real table."""
    return [
        Command(attack.search.table.names["fall"], {"miniature": attack.aim}),
        *_consequences(things, attack),
    ]


def _consequences(things: FieldStore, order: Order) -> list[Command]:
    """The scenario's own actions: for whatever a victim carried, and then for the order."""
    search, commands = order.search, []
    if search.spec.attack and not isinstance(order.aim, str | None):
        commands = _letting_go(things, search, order.aim)
    if search.spec.action:
        commands.append(Command(search.spec.action, search.arguments(things, order.names)))
    return commands


def _letting_go(things: FieldStore, search: OrderSearch, victim: PieceId) -> list[Command]:
    commands, seat = [], things[victim]["owner"]
    for marker in things[victim]["carries"]:
        rule = search.table.orders[things[marker]["taken_by"] - 1]
        if rule.spec.dropped:
            names = {ACTOR: seat, **names_of(things[marker], seat)}
            args = {ACTOR: seat} | {name: value(things, names) for name, value in rule.given.items()}
            commands.append(Command(rule.spec.dropped, args))
    return commands
