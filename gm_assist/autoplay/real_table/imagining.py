"""Simulates a bot's activation on a copy of the app's map, to learn what it would do on the real table.

The map holds miniatures only as points. The copy is given bases and engagement ranges, so that the bot
decides by the game's full rules, as it does on screen. No dice are rolled: every move succeeds, and no attack
does. Such a simulation is called an *imagined* activation.
"""

from collections.abc import Mapping
from math import cos, sin, tau
from random import Random
from typing import NamedTuple, Protocol

from gm_assist.autoplay.choices import Bot, BotDecisionContext, HoldPositionDecision, MiniatureOrderRequest
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.orders import MiniatureOrder, OrderId
from gm_assist.autoplay.phase_moves import autoplay_rules, orders_of
from gm_assist.autoplay.real_table.lines import is_concealed
from gm_assist.engine.model.transaction import GameTransaction
from gm_assist.engine.run.game import Game
from gm_assist.engine.run.judging import begin_transaction
from gm_assist.mechanics.battlefield.geometry import Circle, Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.miniatures.activation import act
from gm_assist.mechanics.miniatures.attempts import manoeuvre_of
from gm_assist.mechanics.miniatures.force_schema import MOST_WEAPONS
from gm_assist.mechanics.miniatures.placement import bases_on_the_table, has_room
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import put_at
from gm_assist.mechanics.miniatures.store import PENDING, PLAY_MODE, READY, acting, all_standing, can_act
from gm_assist.scenario.field_store import GAME, FieldValue, PieceId, Seat, ThingId

_MOST_ORDERS = 5
"""How many orders a bot is asked for in one imagined activation, at most."""

Changes = Mapping[tuple[ThingId, str], FieldValue]
"""Overrides of the game's state for a simulation: a new value for each (object id, field name)."""


class CopyableSituation(BotDecisionContext, Protocol):
    """A `BotDecisionContext` that can be copied for use with a simulated game."""

    def copy(self, game: Game, rng: Random) -> BotDecisionContext:
        """Return a copy of this context that uses the given game and random number generator."""


class ImaginedActivation(NamedTuple):
    """The record of one simulated activation: the bot's orders, and where the miniature started and ended."""

    miniature: PieceId
    start: Point
    orders: list[MiniatureOrder]
    deeds: list[MiniatureOrder]
    """The orders, other than plain moves, that the miniature got into range for and carried out."""
    acted_at: Point
    """The miniature's position when it carried out the last of `deeds`, or `start` if there were none."""
    end: Point
    chased: bool
    """True if the miniature moved in order to attack."""

    @property
    def attack(self) -> MiniatureOrder | None:
        return next((deed for deed in self.deeds if deed.finder.spec.attack), None)


def is_left_to_chance(order: MiniatureOrder) -> bool:
    """Say whether an order can fail, or its action rolls dice of its own or tests a secret."""
    action = order.finder.action
    return bool(
        order.finder.spec.odds or is_concealed(order) or (action and any(one.chance for one in action.params))
    )


class Imagination:
    """Simulates activations for one bot.

    Every simulation uses the same random seed, so that results differ only by the changes made to the game.
    """

    def __init__(self, bot: Bot, situation: CopyableSituation, request: MiniatureOrderRequest) -> None:
        self._bot, self._situation, self._request = bot, situation, request
        self._orders, self._seed = orders_of(situation.game.book), situation.rng.getrandbits(64)

    def activation(
        self,
        miniature: PieceId | None = None,
        changes: Changes | None = None,
        ruled_out: frozenset[OrderId] = frozenset(),
    ) -> ImaginedActivation:
        """Simulate an activation on a copy of the game with `changes` made, and without `ruled_out` orders.

        If no miniature is named, the bot picks which to activate.
        """
        game, seat = self._game(miniature, changes or {}), self._request.seat
        situation, at_first = self._situation.copy(game, Random(self._seed)), game.state.things
        situation.rules = autoplay_rules(game.book, PLAY_MODE.of(at_first[GAME]))
        orders, deeds, acted_at, chased = list[MiniatureOrder](), list[MiniatureOrder](), None, False
        for _ in range(_MOST_ORDERS):
            situation.state_cache.clear()
            order = self._bot(situation, MiniatureOrderRequest(seat, self._request.finders, False, ruled_out))
            if isinstance(order, MiniatureOrder | HoldPositionDecision):
                miniature = order.miniature
            if not (isinstance(order, MiniatureOrder) and order.approach(game.state.things).does_anything):
                break
            orders.append(order)
            legs, arrives, _ = order.approach(things := game.state.things)
            fallback = None if arrives else DeclaredOrder(order).fallback(things, self._orders.fallbacks)
            if fallback:
                deeds.append(fallback[1])
                game.state.write(order.miniature, "at", acted_at := fallback[0][-1].points[-1])
                break
            self._suppose(game, order)
            if arrives and order.finder.rule.number > 0 and not order.finder.rule.only_walks:
                deeds.append(order)
                acted_at = game.state.things[order.miniature]["at"]
                chased = chased or (order.finder.spec.attack and bool(legs))
                ruled_out |= (
                    {order.id} if is_left_to_chance(order) and not order.finder.spec.attack else set()
                )
            if not (arrives and (now := acting(game.state.things)) and now[1]):
                break
        miniature = miniature or can_act(at_first, seat)[0]
        start, end = (things[miniature]["at"] for things in (at_first, game.state.things))
        return ImaginedActivation(miniature, start, orders, deeds, acted_at or start, end, chased)

    def peaceful_activation(self, miniature: PieceId, changes: Changes) -> ImaginedActivation:
        """Play out a miniature's activation with every attack ruled out."""
        things = self._situation.game.state.things
        attacks = frozenset(
            (finder.rule.number, miniature, enemy, weapon)
            for finder in self._request.finders
            for enemy in all_standing(things)
            for weapon in (None, *range(MOST_WEAPONS))
            if finder.spec.attack and things[enemy]["owner"] != self._request.seat
        )
        return self.activation(miniature, changes, attacks)

    def _game(self, miniature: PieceId | None, changes: Changes) -> Game:
        """Return an unsaved copy of the game with `changes` made, in which a named miniature must act next.

        If the scenario has combat rules (a fighting kit), the miniatures are also given bases.
        """
        real, table = self._situation.game, self._orders.table
        game, tx = real.after_steps(len(real.done)), begin_transaction(real.book, real.state, 0, 0)
        for (token, name), value in changes.items():
            tx.set(token, name, value)
        if miniature:
            tx.put(self._request.seat, READY, (miniature,))
        if table.kit and all("base_radius" in tx.things[one] for one in all_standing(tx.things)):
            _give_bases(table, tx, self._request.seat)
        game.serial, game.state = real.serial, tx.state
        return game

    def _suppose(self, game: Game, order: MiniatureOrder) -> None:
        """Apply an order to a simulated game: move the miniature, and spend its action points.

        The order's effect is applied only if it is certain, so never for an attack or a roll.
        """
        table, rule, miniature, things = (
            self._orders.table,
            order.finder.rule,
            order.miniature,
            game.state.things,
        )
        (legs, arrives, cost), tx = order.approach(things), begin_transaction(game.book, game.state, 0, 0)
        done: list[int | str] = [leg.manoeuvre for leg in legs]
        acts = arrives and rule.number > 0 and not rule.only_walks
        is_sure = acts and not (rule.spec.attack or is_left_to_chance(order))
        if is_sure:
            cost = sum(leg.ap for leg in legs)
        elif acts:
            done += filter(None, [manoeuvre_of(table, rule, things[miniature], order.weapon)])
            done += [rule.number] * (rule.spec.once or not order.finder.cost(things, order.seat))
        elif rule.number < 0:
            done.append("focus")
        tx.for_people = False
        if legs or not is_sure:
            act(table, tx, miniature, cost, tuple(done))
        tx.put(GAME, PENDING, ())
        if legs:
            put_at(table, tx, miniature, legs[-1].points[-1])
        game.state = tx.state
        if is_sure:
            game.play(*DeclaredOrder(order.renewed()).commands(tx.things, "done"))


def _give_bases(table: MiniatureRules, tx: GameTransaction, seat: Seat) -> None:
    """Switch a simulated game to on-screen play, by giving every miniature a base.

    Miniatures are nudged so that no bases overlap and no enemy engages a miniature of `seat`. The map puts
    everyone who heads for one objective on nearly the same spot, so closeness is no evidence of a melee. If
    an instruction needs the miniature to be unengaged, the order list says so and the player checks.
    """
    things = tx.things
    miniatures = sorted(all_standing(things), key=lambda one: things[one]["owner"] != seat)
    tx.put(GAME, PLAY_MODE, "screen")
    taken, own = [circle for circle in bases_on_the_table(table, things) if circle[1]], list[PieceId]()
    spots: dict[PieceId, Point] = {}
    for miniature in miniatures:
        figure, radius = things[miniature], things[miniature]["base_radius"]
        melees = [
            (spots[one], things[one]["base_radius"] + max(things[one]["engages"], figure["engages"]))
            for one in own
            if figure["owner"] != seat
        ]
        at = spots[miniature] = _room_near(table.ground(things), figure["at"], radius, taken + melees)
        taken.append((at, radius))
        own += [miniature] * (figure["owner"] == seat)
        fields = {"at": at, "radius": radius, "keeps_off": radius + things[miniature]["engages"]}
        for name, value in (fields | {"engaged_by": (), "engaging": ()}).items():
            tx.set(miniature, name, value)
    for miniature in miniatures:
        put_at(table, tx, miniature, things[miniature]["at"])


def _room_near(ground: BattlefieldGround, wanted: Point, radius: float, taken: list[Circle]) -> Point:
    """Return the nearest spot to a point that has room for a base, searching outwards in rings."""
    for ring in range(40):
        for turn in range(spots := max(6 * ring, 1)):
            angle, inches = tau * turn / spots, 0.65 * ring
            at = round(wanted[0] + inches * cos(angle), 2), round(wanted[1] + inches * sin(angle), 2)
            if has_room(ground, at, radius + 0.02, taken):
                return at
    return wanted
