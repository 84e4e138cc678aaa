"""Picks a bot's target: the player, miniature, marker or area that a move or an order is aimed at.

`autoplay` lists what is legal, in no order of merit, and each kind of bot comes here once it knows what
kind of move it is thinking of.

- A random bot calls `pick_target`. A planner calls `shortlist_targets`, and then searches among those.
- A tactician calls `weigh_move_targets` for a move, and `weigh_order_targets` for an order on a table without
  VP. A novice and a master choose through a tactician.
- On a table with VP, a tactician scores targets and places together, in `positional/`.

A compulsory roll is no bot's choice, so `autoplay` draws its arguments at random.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from math import inf
from operator import add, attrgetter
from typing import NamedTuple, TypeVar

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
                by_miniature.append([*islice(orders_by_distance(situation, prompt, finder, miniature), most)])
            kinds.append(_take_in_turn(by_miniature, most))
    return _take_in_turn(kinds, most)


def orders_by_distance(
    situation: BotDecisionContext, prompt: MiniatureOrderRequest, finder: LegalOrderFinder, miniature: PieceId
) -> Iterator[MiniatureOrder]:
    """Yield one miniature's orders of one kind that a random bot would give, the nearest target first."""
    things, random = situation.game.state.things, situation.random
    activating = _awaiting_an_order(finder.table, things, miniature, random)
    return _orders_nearest_first(things, finder, activating, prompt.ruled_out, random)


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
