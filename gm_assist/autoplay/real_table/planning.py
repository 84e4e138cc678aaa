"""Writes a bot's order list, by asking the bot what it would do on the map and on maps that differ a little.

The bot plays out the whole activation with the map as it is, with its miniature faster and slower, and with
each rival's nearest miniature in range. Each different answer becomes a line. In a game with secret aims it
is asked only the first of these, because what it would have done would tell more than what it does.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import dist
from random import Random
from typing import NamedTuple

from gm_assist.autoplay.choices import Bot, Decision, HoldPositionDecision, MiniatureOrderRequest
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.models import role_field
from gm_assist.autoplay.order_results import DeclaredOrder
from gm_assist.autoplay.orders import MiniatureOrder, OrderId
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.estimate import inches_of_movement
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    TOUCHING,
    Enemies,
    Landmark,
    Marker,
    Place,
    Terrain,
    heading_of_walk,
    inches_to,
    rivals_of,
    scoring_places,
    target_of,
)
from gm_assist.autoplay.real_table.lines import LineKind, OrderLine, OrderList, is_concealed
from gm_assist.engine.model.viewers import TABLE, may_see
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.profiles import MELEE_REACH
from gm_assist.mechanics.miniatures.store import READY, acting, can_act
from gm_assist.scenario.field_store import FieldValue, PieceId, Seat, ThingId

MOST_LINES = 4
_MOST_ORDERS = 5
"""How many orders a bot is asked for in one imagined activation, at most."""
_FASTER, _SLOWER = 1.4, 0.6
"""The factors on a miniature's move that stand for its goal being nearer or further than the map has it."""
_DOUBT = 8.0
"""The inches by which an enemy may well be nearer than the map has it."""

Changes = Mapping[tuple[ThingId, str], FieldValue]


class _Plan(NamedTuple):
    """What a bot did with one miniature in an imagined activation."""

    miniature: PieceId
    orders: list[MiniatureOrder]
    deeds: list[MiniatureOrder]
    """Those of the orders, other than walks, that the miniature got to carry out."""
    acted_at: Point
    """Where it carried out the last of its deeds."""
    end: Point
    chased: bool
    """True if it moved in order to attack."""


def has_secret_aims(game: Game) -> bool:
    """Say whether any player has a hidden role, or scores by lines that depend on a secret."""
    book, things = game.book, game.state.things
    role = book.field_rules.fields["player"].get(role_field(book) or "")
    if role and not all(may_see(things, TABLE, seat, role) for seat in things[GAME]["living"]):
        return True
    scorings = (phase.scoring for phase in book.schedule.phases.values() if phase.scoring)
    return any(group.secrets for scoring in scorings for group in scoring.groups)


def write_order_list(
    bot: Bot, quick_bot: Bot, situation: AutoplayCursor, request: MiniatureOrderRequest, *, has_looked: bool
) -> OrderList:
    """Return the order list for a bot's next activation.

    `bot` picks the miniature and its first order, and `quick_bot` is asked the rest. `has_looked` says that
    the player has already told the bot what it can reach.
    """
    things, first = situation.game.state.things, bot(situation, request)
    if isinstance(first, MiniatureOrder | HoldPositionDecision):
        miniature = first.miniature
    else:
        miniature = can_act(things, request.seat)[0]
    writer = _OrderListWriter(quick_bot, situation, request, miniature)
    base = writer.plan({}, first=first)
    if has_secret_aims(situation.game):
        own, lines = writer.guarded_lines(base, has_looked=has_looked)
    else:
        own, lines = writer.open_lines(base)
    chosen = first if isinstance(first, MiniatureOrder) else None
    return OrderList(request.seat, miniature, tuple(lines), chosen, own)


class _OrderListWriter:
    """Asks a bot about one miniature's activation, and turns its answers into lines."""

    def __init__(
        self, bot: Bot, situation: AutoplayCursor, request: MiniatureOrderRequest, miniature: PieceId
    ) -> None:
        self._bot, self._situation, self._request, self._miniature = bot, situation, request, miniature
        self._book, self._things = situation.game.book, situation.game.state.things
        self._table, self._figure = orders_of(self._book).table, self._things[miniature]
        self._start: Point = self._figure["at"]
        self._seed = situation.rng.getrandbits(64)
        """Every imagined activation has the same luck, so that they differ only by what was changed."""

    # Asking the bot

    def plan(
        self, changes: Changes, ruled_out: frozenset[OrderId] = frozenset(), first: Decision | None = None
    ) -> _Plan:
        """Play out the activation on a copy of the map with some fields changed. No attack succeeds."""
        miniature, seat, real = self._miniature, self._request.seat, self._situation.game
        game = real.after_steps(len(real.done))
        game.serial, game.state = real.serial, real.state.fork()
        for (thing, name), value in {**changes, (seat, READY.key): (miniature,)}.items():
            game.state.write(thing, name, value)
        cursor, orders, deeds = self._situation.copy(game, Random(self._seed)), [], []
        acted_at, chased, ruled_out = self._start, False, ruled_out | self._request.ruled_out
        for _ in range(_MOST_ORDERS):
            cursor.state_cache.clear()
            order = first or self._bot(cursor, replace(self._request, ruled_out=ruled_out))
            things, first = game.state.things, None
            if not (isinstance(order, MiniatureOrder) and order.approach(things).does_anything):
                break
            declared, spec = DeclaredOrder(order), order.finder.spec
            orders.append(order)
            if declared.falls_short(things):
                if fallback := declared.fallback(things, orders_of(self._book).fallbacks):
                    deeds.append(fallback[1])
                    acted_at = fallback[0][-1].points[-1]
                end = acted_at if fallback else declared.arrival(things)
                return _Plan(miniature, orders, deeds, acted_at, end, chased)
            commands = declared.commands(things, "failed" if spec.attack or spec.odds else "done")
            if not order.finder.rule.only_walks:
                deeds.append(order)
                acted_at, chased = (
                    declared.arrival(things),
                    chased or (spec.attack and bool(order.approach(things).legs)),
                )
                if _is_uncertain(order):  # the scenario's action is left out, since its result is not known
                    commands = [one for one in commands if one.action != order.finder.rule.action]
                    ruled_out |= {order.id}
            game.play(*commands)
            if not ((now := acting(game.state.things)) and now[1]):
                break
        return _Plan(miniature, orders, deeds, acted_at, game.state.things[miniature]["at"], chased)

    def _at_speed(self, factor: float) -> _Plan:
        return self.plan({(self._miniature, "move"): max(round(self._figure["move"] * factor), 1)})

    def _without_attacks(self) -> _Plan:
        enemies = Enemies(rivals_of(self._things, self._request.seat)).members(self._things)
        attacks = (finder.rule.number for finder in self._request.finders if finder.spec.attack)
        return self.plan(
            {}, frozenset((number, self._miniature, enemy, None) for number in attacks for enemy in enemies)
        )

    def _with_a_target_in_range(self, side: Seat) -> _Plan | None:
        """Return a plan with an attack on a side whose nearest miniature is close, if the bot makes one."""
        enemy, reach = Enemies((side,)).nearest(self._things, self._start), self._figure["reach"]
        at, ground = self._things[enemy]["at"], self._table.ground(self._things)
        if dist(self._start, at) > self._threat_range() + _DOUBT:
            return None
        pace = self._table.pace_of(self._things, self._figure)
        for inches in (reach + 0.8 * pace, 0.9 * reach) if reach <= MELEE_REACH else (0.5 * reach,):
            plan = self.plan({(enemy, "at"): ground.walk_towards(self._start, at, inches)})
            if any(deed.finder.spec.attack and deed.args["foe"] == side for deed in plan.deeds):
                return plan
        return None

    def _on_arrival(self, heading: Landmark) -> list[OrderLine]:
        """Return the line for what the miniature would do first at its heading, if that may be within reach.

        The players set out the terrain and the markers, so those may be anywhere.
        """
        region = heading.region(self._table, self._things, self._start)
        inches = inches_of_movement(self._table, self._things, self._miniature) + _DOUBT / 2
        gap = inches_to(region, self._start)
        if not (isinstance(heading, Terrain | Marker) or (isinstance(heading, Place) and gap <= inches)):
            return []
        there = region.area.middle if region.area.is_line else region.entry(self._start)
        lines = self._lines_of(self.plan({(self._miniature, "at"): there}))[-1:]
        return [replace(line, heading=None) for line in lines if line.kind is LineKind.ACT_AT_TARGET]

    def _threat_range(self) -> float:
        return float(self._figure["reach"] + inches_of_movement(self._table, self._things, self._miniature))

    # Turning plans into lines

    def guarded_lines(self, base: _Plan, *, has_looked: bool) -> tuple[OrderLine, list[OrderLine]]:
        """Return the line for a plan and the whole list, made only of what everyone would see it do."""
        if lines := self._lines_of(base, is_guarded=True)[:1]:
            return lines[0], [*lines, self._move(lines[0].heading or lines[0].target or STAY)]
        last = self._move(self._heading(self._start, base.end))
        enemies = Enemies(rivals_of(self._things, self._request.seat))
        gaps = (dist(self._start, self._things[enemy]["at"]) for enemy in enemies.members(self._things))
        is_in_doubt = any(self._figure["reach"] < gap <= self._threat_range() + _DOUBT for gap in gaps)
        return last, [*[OrderLine(LineKind.LOOK, enemies)] * (is_in_doubt and not has_looked), last]

    def open_lines(self, base: _Plan) -> tuple[OrderLine, list[OrderLine]]:
        """Return the line for a plan, and the whole list with what the bot would do in other cases."""
        own, slow = self._lines_of(base), self._at_speed(_SLOWER) if base.deeds else base
        nearer, further = self._lines_of(self._at_speed(_FASTER))[:1], self._lines_of(slow)[:1]
        attack, comes_first = self._attack_of_opportunity(base)
        last = self._move(self._last_heading(slow))
        if not base.deeds or base.deeds[0].target is None:
            nearer += self._on_arrival(self._last_heading(base))
        in_order = [*attack * comes_first, *nearer, *own, *further, *attack]
        by_need = [*own[:1], *attack, *nearer, *own[1:], *further]
        lines = self._without_repeats(in_order)
        kept = [line for line in by_need if line in lines]
        kept = [*dict.fromkeys(kept)][: MOST_LINES - 1]
        lines = [line for line in lines if line in kept]
        return own[0] if own else last, [*lines, last]

    def _without_repeats(self, lines: Sequence[OrderLine]) -> list[OrderLine]:
        """Drop each line that could never apply, because an earlier one applies whenever it would."""
        kept: list[OrderLine] = []
        for line in lines:
            if not any(self._covers(earlier, line) for earlier in kept):
                kept.append(line)
        return kept

    def _covers(self, earlier: OrderLine, line: OrderLine) -> bool:
        if earlier.is_an_attack and line.is_an_attack:
            wide, narrow = earlier.target, line.target
            assert isinstance(wide, Enemies) and isinstance(narrow, Enemies)
            has_them = wide.standing in (None, narrow.standing) and {*narrow.members(self._things)} <= {
                *wide.members(self._things)
            }
            return has_them and (earlier.heading is None or line.heading in (earlier.heading, STAY))
        if earlier.kind is not line.kind or earlier.is_an_attack:
            return False
        is_there_too = earlier.target is None or earlier.target.where(self._things) == (
            line.target or STAY
        ).where(self._things)
        return is_there_too and earlier.action_points(self._things) <= line.action_points(self._things)

    def _attack_of_opportunity(self, base: _Plan) -> tuple[list[OrderLine], bool]:
        """Return a line against every side that the bot would attack if it could, and if it beats a deed."""
        plans = {}
        for side in rivals_of(self._things, self._request.seat):
            if plan := self._with_a_target_in_range(side):
                plans[side] = plan
        if not plans:
            return [], False
        plan = next(iter(plans.values()))
        attack = next(deed for deed in plan.deeds if deed.finder.spec.attack)
        line = self._attack_line(plan, attack, Enemies(tuple(plans), tuple(attack.finder.spec.kinds)))
        return [line], not any(deed.finder.spec.attack for deed in base.deeds) and all(
            deed.finder.spec.attack for deed in plan.deeds
        )

    def _lines_of(self, plan: _Plan, *, is_guarded: bool = False) -> list[OrderLine]:
        """Return the lines for a plan's deeds: for all of them, and then for the first alone."""
        if not plan.deeds:
            return []
        first = plan.deeds[0]
        if first.finder.spec.attack:
            assert first.target_token is not None
            victims = Enemies((first.args["foe"],), only=first.target_token)
            return [self._attack_line(plan, first, victims if is_guarded else self._group_of(first))]
        chain = self._chain(plan.deeds)
        aimed = next((deed for deed in chain if deed.target is not None), None)
        if aimed is None:
            return [OrderLine(LineKind.ACT_ON_THE_WAY, None, chain, self._heading_of(plan, is_guarded))]
        target, onward = target_of(self._things, aimed), None
        if len(chain) == len(plan.deeds) and dist(plan.acted_at, plan.end) > TOUCHING:
            onward = self._onward(plan, is_guarded)
        lines = [OrderLine(LineKind.ACT_AT_TARGET, target, chain, None if onward == STAY else onward)]
        if len(shorter := chain[: chain.index(aimed) + 1]) < len(chain):
            lines.append(OrderLine(LineKind.ACT_AT_TARGET, target, shorter))
        return lines

    def _chain(self, deeds: Sequence[MiniatureOrder]) -> tuple[MiniatureOrder, ...]:
        """Return the first deeds that can be done at one spot, with any that is left to chance at the end."""
        sure: list[MiniatureOrder] = []
        chancy: list[MiniatureOrder] = []
        for deed in deeds:
            targets = {one.target for one in (*sure, *chancy, deed)} - {None}
            is_chancy = _is_uncertain(deed) or bool(deed.finder.spec.odds)
            if deed.finder.spec.attack or len(targets) > 1 or (is_chancy and chancy):
                break
            if deed.finder.spec.drops and any(one.finder.spec.drops for one in sure):
                break
            (chancy if is_chancy else sure).append(deed)
        return *sure, *chancy

    def _attack_line(self, plan: _Plan, attack: MiniatureOrder, victims: Enemies) -> OrderLine:
        heading = None if plan.chased else self._heading(self._start, plan.end)
        if heading is None or isinstance(heading, Enemies):
            return OrderLine(LineKind.CHASE, victims, (attack,))
        return OrderLine(LineKind.ATTACK_ON_THE_WAY, victims, (attack,), heading)

    def _group_of(self, attack: MiniatureOrder) -> Enemies:
        """Describe an attack's victim by what made it worth attacking: where it scores, or who it is."""
        things, victim = self._things, attack.target_token
        assert victim is not None
        side, at = Enemies((things[victim]["owner"],), tuple(attack.finder.spec.kinds)), things[victim]["at"]
        if things[victim]["carries"]:
            return replace(side, only=victim)
        holding = [
            place
            for place in scoring_places(self._book, things, victim)
            if place.within and place.region(self._table, things, at).contains(at)
        ]
        if holding:
            return replace(side, standing=holding[-1])
        kind_of = things[victim]["name"].rstrip("0123456789")
        is_unique = (
            sum(things[one]["name"].rstrip("0123456789") == kind_of for one in side.members(things)) == 1
        )
        return (
            replace(side, only=victim) if is_unique and victim != side.nearest(things, self._start) else side
        )

    def _heading(self, start: Point, end: Point) -> Landmark:
        return heading_of_walk(self._book, self._things, self._miniature, start, end)

    def _heading_of(self, plan: _Plan, is_guarded: bool = False) -> Landmark:
        """Return where a plan goes: to the target of its last order, or else where its walk suggests."""
        aim = None if is_guarded or not plan.orders else target_of(self._things, plan.orders[-1])
        if isinstance(aim, Enemies) and plan.orders[-1].finder.spec.attack:
            return replace(aim, only=None)
        return aim or self._heading(self._start, plan.end)

    def _onward(self, plan: _Plan, is_guarded: bool) -> Landmark:
        """Return where a plan goes after its deeds. What it has picked up, it takes home."""
        if any(deed.finder.spec.carries for deed in plan.deeds):
            for finder in (one for one in self._request.finders if one.spec.carrying):
                for order in finder.possible_orders(self._things, self._miniature):
                    return target_of(self._things, order) or STAY
        if (
            plan.orders[-1] not in plan.deeds
            and not is_guarded
            and (aim := target_of(self._things, plan.orders[-1]))
        ):
            return aim
        return self._heading(plan.acted_at, plan.end)

    def _last_heading(self, plan: _Plan) -> Landmark:
        """Return where the miniature goes if it can do none of a plan's deeds."""
        if any(deed.finder.spec.attack for deed in plan.deeds):
            plan = self._without_attacks()
        aims = (target_of(self._things, deed) for deed in plan.deeds if not deed.finder.spec.attack)
        return next(filter(None, aims), None) or self._heading_of(plan)

    def _move(self, heading: Landmark) -> OrderLine:
        return OrderLine(LineKind.MOVE, heading=heading)


def _is_uncertain(order: MiniatureOrder) -> bool:
    """Say whether the scenario's action for an order rolls dice of its own, or tests a secret."""
    action = order.finder.action
    return is_concealed(order) or bool(action and any(param.chance for param in action.params))
