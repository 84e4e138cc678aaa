"""Picks a bot's target: the player, miniature, marker or area that a move or an order is aimed at.

This is the only place where a bot prefers one target to another. `autoplay` lists what is legal, in no order
of merit, and each kind of bot comes here once it knows what kind of move it is thinking of.

- A random bot calls `pick_target`. A planner calls `shortlist_targets`, and then searches among those.
- A tactician calls `weigh_move_targets` for a move, and `weigh_order_targets` for an order on a table without
  VP. A novice and a master choose through a tactician.
- On a table with VP, a tactician attacks by `best_enemies` and then `pick_attack`, and takes the targets of
  its other orders from `nearest_objectives`. `positional/` only says what
  each of those targets is worth, and where to stand for it.

A compulsory roll is no bot's choice, so `autoplay` draws its arguments at random.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from math import inf
from operator import add, attrgetter, itemgetter
from typing import NamedTuple, TypeAlias, TypeVar

from gm_assist.autoplay.choices import (
    BotDecisionContext,
    Decision,
    DecisionRequest,
    HoldPositionDecision,
    MiniatureOrderRequest,
    NoMoveReason,
)
from gm_assist.autoplay.legal_moves import ChosenMove, LegalChoiceFinder, LegalMoveFinder, RandomSource
from gm_assist.autoplay.orders import (
    Destination,
    LegalOrderFinder,
    MiniatureOrder,
    OrderId,
    WalkDestinationInArea,
)
from gm_assist.bots.learned.descriptions import MoveArgumentFeaturizer, describe_target, order_priors
from gm_assist.bots.learned.policy import ChoiceDistribution, LearnedPolicy, without_the_hopeless
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import BattlefieldGround
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.fighting_kit import DoneSoFar
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import STANDING, acting, can_act
from gm_assist.scenario.field_store import Args, FieldStore, GameObjectFields, PieceId, Seat

_DISTANCE_NOISE = 0.5
"""A bot that goes for the nearest target misjudges each distance, by up to this share of the distance."""
_MOST_FAILED_PLANS = 2
"""How many of the nearest targets a bot can fail to find a way to, before it gives up on one kind of order.
"""
_CHANCE_TO_LEAVE_MELEE = 0.2
"""How often a bot that goes by the nearest target thinks of orders that would take a miniature out of
melee.
"""
_MOST_ARGUMENT_SETS = 24
"""How many sets of arguments a tactician weighs, at most, for one kind of move or for one target
of an order.
"""
_MOST_ORDER_TARGETS = 4
"""How many of the nearest targets a tactician weighs for one kind of order, on a table without VP."""
_IN_REACH_SCORE = 1.5
"""What a target adds to an order's score, before any learning, by being within reach in this activation."""
_INCHES_PER_SCORE = 8
"""The inches of walking that take 1 off an order's score before any learning, making it e times
less likely.
"""
_MOST_OBJECTIVE_TARGETS = 2
"""How many of the nearest targets a tactician considers for each kind of objective, on a table with VP."""
_MOST_ENEMIES = 4
"""How many enemies a tactician considers attacking, on a table with VP."""
_IN_RANGE_BONUS, _FAR_OFF_SHARE, _SHARE_PER_INCH = 1.3, 0.5, 0.93
"""Factors on an enemy's worth: if it is in range now, if it is beyond a charge, and for each further inch."""
TIE_IN_VP = 0.005
"""Attacks or walks whose worths in VP are this close are taken in a random order."""
_Item = TypeVar("_Item")


# A random bot, and the candidates of a planner


def pick_target(
    situation: BotDecisionContext, prompt: DecisionRequest, finder: LegalChoiceFinder
) -> ChosenMove | None:
    """Return a random bot's move or order of one kind, or None if it has none.

    Any legal target of a move is as likely as another. An order goes to the nearest target, more or less.
    """
    things = situation.game.state.things
    if isinstance(finder, LegalMoveFinder):
        args = finder.find_one(things, prompt.seat, situation.random, situation.state_cache)
        return ChosenMove(finder, args) if args else None
    assert isinstance(finder, LegalOrderFinder) and isinstance(prompt, MiniatureOrderRequest)
    activating = _miniature_in_hand(situation, finder, prompt.seat)
    return next(_orders_nearest_first(things, finder, activating, prompt.ruled_out, situation.random), None)


def shortlist_targets(situation: BotDecisionContext, prompt: DecisionRequest, most: int) -> list[ChosenMove]:
    """Return up to `most` moves or orders that a random bot might make, spread over kinds and miniatures."""
    things, random, kinds = situation.game.state.things, situation.random, list[Sequence[ChosenMove]]()
    for finder in prompt.finders:
        if isinstance(finder, LegalMoveFinder):
            kinds.append(
                [ChosenMove(finder, args) for args in finder.find(things, prompt.seat, most, random)]
            )
        elif isinstance(finder, LegalOrderFinder) and isinstance(prompt, MiniatureOrderRequest):
            by_miniature = []
            for miniature in sorted(can_act(things, prompt.seat), key=lambda _: random())[:most]:
                activating = _awaiting_an_order(finder.table, things, miniature, random)
                orders = _orders_nearest_first(things, finder, activating, prompt.ruled_out, random)
                by_miniature.append([*islice(orders, most)])
            kinds.append(_take_in_turn(by_miniature, most))
    return _take_in_turn(kinds, most)


def decision_without_a_target(situation: BotDecisionContext, prompt: DecisionRequest) -> Decision:
    """Return the decision of a bot that found no move: the miniature that it had in hand, if any, holds."""
    in_hand = (
        situation.state_cache.get(_MiniatureAwaitingOrder)
        if isinstance(prompt, MiniatureOrderRequest)
        else None
    )
    if in_hand is None or acting(situation.game.state.things):
        return NoMoveReason.NOTHING_LEGAL
    return HoldPositionDecision(in_hand.id)


class _MiniatureAwaitingOrder(NamedTuple):
    """The miniature that a bot is finding an order for, with what is left of its activation."""

    id: PieceId
    actions_left: int
    done_once: DoneSoFar
    stays: bool
    """True if it has no move left, or is to stand and fight, so that only what is in range matters."""


def _awaiting_an_order(
    table: MiniatureRules, things: FieldStore, miniature: PieceId, random: RandomSource
) -> _MiniatureAwaitingOrder:
    (left, done), stays = activation_allowance(table, things, miniature), False
    if kit := table.kit_in(things):
        if engagers(table, things, miniature):
            is_willing = things[miniature]["carries"] or random() < _CHANCE_TO_LEAVE_MELEE
            stays = not (is_willing and kit.allows("retreat", left, done))
        else:
            stays = not (kit.allows("walk", left, done) or kit.allows("dash", left, done))
    return _MiniatureAwaitingOrder(miniature, left, done, stays)


def _miniature_in_hand(
    situation: BotDecisionContext, finder: LegalOrderFinder, seat: Seat
) -> _MiniatureAwaitingOrder:
    """Return any one of a player's miniatures that can act. It stays the same until the game changes."""
    in_hand: _MiniatureAwaitingOrder | None = situation.state_cache.get(_MiniatureAwaitingOrder)
    if in_hand is None:
        things, random = situation.game.state.things, situation.random
        able = can_act(things, seat)
        in_hand = _awaiting_an_order(finder.table, things, able[int(random() * len(able))], random)
        situation.state_cache[_MiniatureAwaitingOrder] = in_hand
    return in_hand


def _orders_nearest_first(
    things: FieldStore,
    finder: LegalOrderFinder,
    activating: _MiniatureAwaitingOrder,
    ruled_out: frozenset[OrderId],
    random: RandomSource,
) -> Iterator[MiniatureOrder]:
    """Yield a miniature's orders of one kind that would do something, the nearest target first.

    It keeps to the file's `pursue`, `most` and `bots_if`.
    """
    miniature, actions_left, done_once, stays = activating
    figure, rule = things[miniature], finder.rule
    if (stays and rule.only_walks) or not finder.is_open_to(things, miniature, actions_left, done_once):
        return
    is_pursued, in_reach = not stays and finder.is_pursued(things, figure["owner"]), 0.0
    if rule.spec.attack or not (stays or is_pursued):
        in_reach = finder.longest_walk(things, figure, actions_left, done_once)
    places = finder.destinations(things, miniature, inf if is_pursued else in_reach)
    if finder.spec.most and rule.only_walks:
        places = _without_crowded_areas(things, finder, figure, places, finder.spec.most)
    if len(places) > 1:
        places = sorted([(inches * (1 + _DISTANCE_NOISE * random()), place) for inches, place in places])
    failures = 0
    for place in places:
        variants = finder.orders_to(things, miniature, [place], random)
        if ruled_out or rule.spec.bots_if:
            variants = (
                order
                for order in variants
                if order.id not in ruled_out and rule.suits_a_bot(things, order.args)
            )
        if (order := next(variants, None)) is None or (rule.only_walks and not order.walk_length):
            continue
        if order.weapon is not None:  # it uses the first of its weapons that gets to attack
            near = (one for one in (order, *variants) if one.walk_length <= in_reach)
            order = next((one for one in near if one.can_be_finished(things)), order)
        if (is_pursued or order.walk_length <= in_reach) and (
            (approach := order.approach(things)).arrives or (is_pursued and approach.legs)
        ):
            yield order
            yield from variants
        elif (failures := failures + 1) == _MOST_FAILED_PLANS:
            return


def _without_crowded_areas(
    things: FieldStore,
    finder: LegalOrderFinder,
    figure: GameObjectFields,
    places: list[tuple[float, Destination]],
    most: int,
) -> list[tuple[float, Destination]]:
    """Drop the areas that hold `most` of the side already.

    A miniature that is needed where it is gets none.
    """
    is_at_area, within = finder.table.ground(things).is_at_area, finder.rule.range_of(figure)
    friends, open_places = [things[friend]["at"] for friend in STANDING.of(things[figure["owner"]])], []
    for inches, place in places:
        if isinstance(place, WalkDestinationInArea) and place.area and finder.rule.area:
            area = finder.table.areas[place.area]
            crowd = sum([is_at_area(point, area, within) for point in friends])
            if not inches and crowd <= most:
                return []
            if crowd >= most:
                continue
        open_places.append((inches, place))
    return open_places


def _take_in_turn(groups: Sequence[Sequence[_Item]], most: int) -> list[_Item]:
    """Return the first item of each group, then the second of each, and so on, up to `most` items."""
    return [group[rank] for rank in range(most) for group in groups if rank < len(group)][:most]


# A tactician, by its learned weights


def weigh_move_targets(
    policy: LearnedPolicy, situation: BotDecisionContext, seat: Seat, finder: LegalMoveFinder
) -> ChoiceDistribution[Args]:
    """Return the legal arguments for one kind of move, each with the probability that a
    tactician picks it.
    """
    found: ChoiceDistribution[Args] | None = situation.state_cache.get((policy, finder, seat))
    if found is None:
        options = finder.find(situation.game.state.things, seat, _MOST_ARGUMENT_SETS, situation.random)
        if options and finder.move.action == "play":
            options = policy.without_gifts(situation, seat, options)
        if len(options) < 2:
            found = ChoiceDistribution(options)
        else:
            observation = policy.observe(situation, seat)
            if priors := policy.argument_priors(situation, observation, finder, options):
                options, priors = without_the_hopeless(options, priors)
            descriptions = MoveArgumentFeaturizer(observation, finder).describe_all(options)
            found = policy.weights_for(observation.role).distribution(options, descriptions, priors)
        situation.state_cache[policy, finder, seat] = found
    return found


def weigh_order_targets(
    policy: LearnedPolicy,
    situation: BotDecisionContext,
    prompt: MiniatureOrderRequest,
    finder: LegalOrderFinder,
) -> ChoiceDistribution[MiniatureOrder]:
    """Return one kind of order at its nearest few targets, each with the probability that a
    tactician picks it.
    """
    things, activating = situation.game.state.things, _miniature_in_hand(situation, finder, prompt.seat)
    orders, priors = list[MiniatureOrder](), list[float]()
    nearest = _orders_nearest_first(things, finder, activating, prompt.ruled_out, situation.random)
    for variants in _by_target(things, nearest, _MOST_ORDER_TARGETS):
        in_reach, inches = variants[0].can_be_finished(things), variants[0].walk_length
        orders += variants
        priors += [_IN_REACH_SCORE * in_reach - inches / _INCHES_PER_SCORE] * len(variants)
    if len(orders) < 2:
        return ChoiceDistribution(orders)
    observation = policy.observe(situation, prompt.seat)
    orders, priors = without_the_hopeless(orders, [*map(add, priors, order_priors(observation, orders))])
    descriptions = [describe_target(observation, order, activating.actions_left) for order in orders]
    return policy.weights_for(observation.role).distribution(orders, descriptions, priors)


def _by_target(
    things: FieldStore, orders: Iterable[MiniatureOrder], most: int
) -> Iterator[list[MiniatureOrder]]:
    """Yield the variants of an order at each of its first few targets.

    One will do for a target out of reach.
    """
    for _, at_one_target in islice(groupby(orders, key=attrgetter("target")), most):
        variants = [first := next(at_one_target)]
        if first.finder.has_free_arguments and first.can_be_finished(things):
            variants += islice(at_one_target, _MOST_ARGUMENT_SETS)
        yield variants


# A tactician on a table with VP, by what a kill is worth

EnemyTarget: TypeAlias = tuple[float, Point, PieceId]
"""An enemy to attack: what one attack on it is worth in VP, where it stands, and its id."""


def best_enemies(
    things: FieldStore,
    ground: BattlefieldGround,
    attacker: PieceId,
    sides: Sequence[Seat],
    worth_of_attacking: Callable[[PieceId], float],
    reach: float,
    charge: float,
) -> list[EnemyTarget]:
    """Return the few enemies that are most worth attacking, the best first, with some from each of the sides.

    `reach` is the attack's range, and `charge` is how far off the attacker can strike within one activation.
    """
    start, distance, best = things[attacker]["at"], ground.distance, []
    for side in sides:
        ranked = []
        for enemy in STANDING.of(things[side]):
            inches, worth = distance(start, place := things[enemy]["at"]), worth_of_attacking(enemy)
            if inches > charge:
                ease = _FAR_OFF_SHARE * _SHARE_PER_INCH ** (inches - charge)
            else:
                ease = _IN_RANGE_BONUS if inches <= reach else 1
            ranked.append((worth * ease, worth, place, enemy))
        best += sorted(ranked)[-max(_MOST_ENEMIES // len(sides), 1) :]
    return [*map(itemgetter(1, 2, 3), sorted(best, reverse=True))]


def nearest_objectives(
    things: FieldStore, finder: LegalOrderFinder, miniature: PieceId, ruled_out: frozenset[OrderId]
) -> list[MiniatureOrder]:
    """Return one kind of order other than an attack at its nearest targets, as if the miniature
    were fresh.
    """
    if not finder.is_open_to(things, miniature, 1, activation_allowance(finder.table, things, miniature)[1]):
        return []
    possible, suits = finder.possible_orders(things, miniature), finder.rule.suits_a_bot
    orders = (order for order in possible if order.id not in ruled_out and suits(things, order.args))
    return [order for variants in _by_target(things, orders, _MOST_OBJECTIVE_TARGETS) for order in variants]


def pick_attack(
    things: FieldStore,
    attacker: PieceId,
    attacks: Iterable[tuple[float, LegalOrderFinder, PieceId]],
    least_worth: float,
    ruled_out: frozenset[OrderId],
    random: RandomSource,
) -> tuple[MiniatureOrder, float] | None:
    """Return the legal attack that is worth most, with its worth, or None if none is worth `least_worth`.

    Each of the `attacks` is a worth in VP, a kind of order and an enemy. Only the best are checked against
    the scenario's rules, since that is slow.
    """
    for worth, finder, enemy in sorted(attacks, key=lambda attack: -attack[0] - TIE_IN_VP * random()):
        if worth < least_worth:
            break
        order = finder.order_against(things, attacker, enemy)
        if order and order.id not in ruled_out and order.approach(things).does_anything:
            return order, worth
    return None
