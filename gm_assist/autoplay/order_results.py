"""Works out what an order comes to: its chance of success, and the commands for each way that it can go."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder, names_of_target
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Command
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import action_points_to_walk, activation_allowance, spot_fault
from gm_assist.mechanics.miniatures.schema import ReactionCardSpec
from gm_assist.mechanics.miniatures.store import ATTACK_MODIFIER, STANDING
from gm_assist.scenario.field_store import GAME, FieldStore, PieceId, Seat

OrderResult: TypeAlias = Literal["done", "failed", "short"]
"""How an order went: it succeeded, its roll failed, or the miniature did not get into range."""
_BEST_CHANCE_WITH_CARDS = 0.95
"""The highest probability to which cards can raise an attack's chance."""


class PlayedReactionCard(NamedTuple):
    """A card that a player plays in reaction to a miniature's order, or to losing a miniature."""

    seat: Seat
    opponent: Seat
    """The player whom the card is played against."""
    command: Command
    effect: ReactionCardSpec
    preface: tuple[Command, ...] = ()
    """The commands that go just before the card is played. They log a bot's reasons."""


class DeclaredOrder(NamedTuple):
    """An order that has been given to a miniature and not yet resolved, with the cards played on
    it so far.
    """

    order: MiniatureOrder
    cards: tuple[PlayedReactionCard, ...] = ()

    def card_that(self, does: str) -> PlayedReactionCard | None:
        """Return the first card played whose effect is `cancel`, `reverse` or `redirect`, as
        asked, or None.
        """
        for card in self.cards:
            if card.effect.does == does:
                return card
        return None

    def pace(self, things: FieldStore) -> float:
        """Return how many inches the miniature walks for one action, once the cards have slowed it."""
        pace: float = self.order.finder.table.pace_of(things, things[self.order.miniature])
        for card in self.cards:
            pace *= card.effect.move / 100
        return max(pace, 0.01)

    def falls_short(self, things: FieldStore) -> bool:
        """Say whether, by the map, the miniature cannot get into range and act within its activation."""
        return bool(self.order.walk_length) and not self.order.can_be_finished(things, self.pace(things))

    def arrival(self, things: FieldStore) -> Point:
        """Return where the miniature stands to act.

        Going to an area, it walks on to half of the order's range if that takes no further action.
        """
        order, figure = self.order, things[self.order.miniature]
        start: Point = figure["at"]
        if not (inches := order.walk_length):
            return start
        if isinstance(order.target, str):
            pace = self.pace(things)
            inches = min(
                inches + order.finder.rule.range_of(figure) / 2, action_points_to_walk(inches, pace) * pace
            )
        return order.finder.table.ground(things).walk_towards(start, order.goal, inches)

    def rolled_order(self, things: FieldStore) -> MiniatureOrder | None:
        """Return the order that is rolled for: the declared one, unless a card has reversed or redirected it.

        The result is None if a card has reversed an attack, and the target is not allowed to strike back.
        """
        order = self.order
        if self.card_that("reverse") and (enemy := order.target_token):
            return order.finder.order_at(things, enemy, order.miniature)
        if card := self.card_that("redirect"):
            return redirected_attack(things, order, self.arrival(things), card.seat) or order
        return order

    def chance(self, things: FieldStore, odds: Mapping[str, float], usual: Mapping[str, float]) -> float:
        """Return the order's probability of success, from 0 to 1.

        `odds` are the chances of this game and `usual` are the file's. A miniature's own odds are scaled by
        their ratio, so that `--set odds.NAME` moves them too.
        """
        name = self.order.finder.spec.odds
        if name is None or (rolled := self.rolled_order(things)) is None:
            return float(name is None)
        chance, attacker = odds[name], things[rolled.miniature]
        if not (rolled.finder.spec.attack and (enemy := rolled.target_token)):
            return chance
        if attacker["odds"] is not None:
            chance = attacker["odds"] / 100 * (chance / usual[name] if usual[name] else 1)
        chance = without_cards = min(chance, 1) * (1 - things[enemy]["tough"] / 100)
        edge = ATTACK_MODIFIER.of(things[attacker["owner"]])
        if edge and edge[:2] == (things[GAME]["turn"], things[enemy]["owner"]):
            chance *= edge[2] / 100
        for card in self.cards:
            chance *= card.effect.odds / 100
        return min(chance, max(without_cards, _BEST_CHANCE_WITH_CARDS))

    def fallback(self, things: FieldStore, fallbacks: Sequence[LegalOrderFinder]) -> MiniatureOrder | None:
        """Return what the miniature does with its last action points if it falls short, or None
        for nothing.
        """
        order, seat = self.order, things[self.order.miniature]["owner"]
        actions_left, done_once = activation_allowance(order.finder.table, things, order.miniature)
        for finder in fallbacks if order.walk_length else ():
            walks = actions_left - finder.cost(things, seat)
            if walks > 0 and finder.rule.number not in done_once:
                spot = self._stop_short(things, walks)
                if not spot_fault(finder.table.ground(things), finder.rule, things, seat, spot) and (
                    args := finder.arguments_on_the_spot(things, order.miniature)
                ):
                    return MiniatureOrder(finder, order.miniature, args, None, spot, 0)
        return None

    def commands(
        self, things: FieldStore, result: OrderResult, fallbacks: Sequence[LegalOrderFinder] = ()
    ) -> list[Command]:
        """Return the commands that play the cards and carry out the order with the given result.

        If a person reports a result that the map would not allow, the miniature is moved to where it must
        have been.
        """
        order, finder = self.order, self.order.finder
        commands = [command for card in self.cards for command in (*card.preface, card.command)]
        if self.card_that("cancel"):
            return [*commands, Command(finder.table.names["rest"], {"miniature": order.miniature})]
        if result == "short":
            return commands + self._walking_short(things, fallbacks)
        if order.walk_length:
            commands += self._walking_into_range(things)
        if finder.rule.only_walks:
            return commands
        rolled = self.rolled_order(things) if self.cards else order
        if rolled and rolled.miniature == order.miniature:
            return commands + _acting(things, rolled, result)
        commands += _acting(things, order, "failed")
        return commands + kill_commands(things, rolled) if rolled and result == "done" else commands

    def _stop_short(self, things: FieldStore, walks: int) -> Point:
        """Return where so many walks end. If the map has the miniature arrive, it stops an inch early."""
        order = self.order
        early = not self.falls_short(things)
        inches = min(walks * self.pace(things), max(order.walk_length - early, 0))
        return order.finder.table.ground(things).walk_towards(
            things[order.miniature]["at"], order.goal, inches
        )

    def _walking_short(self, things: FieldStore, fallbacks: Sequence[LegalOrderFinder]) -> list[Command]:
        actions_left = activation_allowance(self.order.finder.table, things, self.order.miniature)[0]
        if not (fallbacks and (fallback := self.fallback(things, fallbacks))):
            return [self._walk(self._stop_short(things, actions_left), actions_left)]
        walks = actions_left - fallback.finder.cost(things, fallback.seat)
        return [self._walk(fallback.goal, walks), *_acting(things, fallback, "done")]

    def _walking_into_range(self, things: FieldStore) -> list[Command]:
        order, table, figure = self.order, self.order.finder.table, things[self.order.miniature]
        end, pace = self.arrival(things), self.pace(things)
        spare = activation_allowance(table, things, order.miniature)[0] - order.finder.cost(
            things, figure["owner"]
        )
        if (walks := action_points_to_walk(order.walk_length, pace)) <= spare:
            return [self._walk(end, walks)]
        placing = Command(table.names["place"], {"token": order.miniature, "to": end})
        if spare <= 0:
            return [placing]
        return [
            self._walk(table.ground(things).walk_towards(figure["at"], end, spare * pace), spare),
            placing,
        ]

    def _walk(self, end: Point, actions: int) -> Command:
        order = self.order
        return Command(
            order.finder.table.names["walk"], {"miniature": order.miniature, "to": end, "ap": actions}
        )


def redirected_attack(
    things: FieldStore, attack: MiniatureOrder, origin: Point, holder: Seat
) -> MiniatureOrder | None:
    """Return an attack turned on the nearest miniature in range that is neither its side's nor
    the holder's.
    """
    attacker, finder = things[attack.miniature], attack.finder
    distance, reach = finder.table.ground(things).distance, finder.rule.range_of(attacker)
    sides = (seat for seat in things[GAME]["living"] if seat not in (attacker["owner"], holder))
    others = (other for seat in sides for other in STANDING.of(things[seat]))
    for inches, other in sorted((distance(origin, things[other]["at"]), other) for other in others):
        if inches <= reach and (redirected := finder.order_at(things, attack.miniature, other)):
            return redirected
    return None


def kill_commands(things: FieldStore, attack: MiniatureOrder) -> list[Command]:
    """Return the commands for a kill that costs no action points, such as a counter-attack."""
    falling = Command(attack.finder.table.names["fall"], {"miniature": attack.target})
    return [falling, *_scenario_actions(things, attack)]


def _acting(things: FieldStore, order: MiniatureOrder, result: OrderResult) -> list[Command]:
    """Return the commands with which a miniature that is in range succeeds or fails at its order."""
    finder, rule = order.finder, order.finder.rule
    trying = {"miniature": order.miniature, "order": rule.number, "result": result, "aim": order.target}
    commands = [Command(finder.table.names["try"], trying)]
    if result == "done":
        return commands + _scenario_actions(things, order)
    if rule.action and rule.otherwise:
        changed = {name: value(things, order.args) for name, value in rule.otherwise.items()}
        commands.append(Command(rule.action, finder.action_arguments(things, order.args | changed)))
    return commands


def _scenario_actions(things: FieldStore, order: MiniatureOrder) -> list[Command]:
    """Return the scenario's own actions for a success: for markers that a victim drops, then for
    the order.
    """
    finder, commands = order.finder, []
    if finder.spec.attack and (victim := order.target_token):
        commands = _dropping_markers(things, finder, victim)
    if finder.rule.action:
        commands.append(Command(finder.rule.action, finder.action_arguments(things, order.args)))
    return commands


def _dropping_markers(things: FieldStore, finder: LegalOrderFinder, victim: PieceId) -> list[Command]:
    commands, seat = [], things[victim]["owner"]
    for marker in things[victim]["carries"]:
        picking_up = finder.table.orders[things[marker]["taken_by"] - 1]
        if picking_up.spec.dropped:
            names = {ACTOR: seat, **names_of_target(things[marker], seat)}
            args = {ACTOR: seat} | {name: value(things, names) for name, value in picking_up.given.items()}
            commands.append(Command(picking_up.spec.dropped, args))
    return commands
