"""Describes each move that a tactician could make as cues under headings, and gives moves their prior scores.

A prior is the score that a move has before any learning, where a score is the logarithm of a relative chance.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import log
from typing import TypeAlias

from gm_assist.autoplay.legal_moves import LegalChoiceFinder
from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder
from gm_assist.autoplay.reactions import PlayableReactionCard
from gm_assist.bots.learned.features import Cues, FeatureLabelCache, LearningFeatureSet, bucket
from gm_assist.bots.learned.observation import SeatObservation
from gm_assist.bots.learned.vp_estimates import card_subject
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.activation import action_points_to_walk
from gm_assist.scenario.field_store import GAME, Args, FieldValue, ThingId

Description: TypeAlias = list[tuple[str, Cues]]
"""A move as lists of cues under headings, such as `kill#1.victims`. A cue has its own weight under each."""
_ArgumentPart: TypeAlias = tuple[Description, list[str], list[tuple[str, ThingId, Cues]]]
"""What one argument adds: its own description, the headings of its values, and the things that it names."""

_GUESS_PRIOR = 2.5
"""The prior score of a kind of move that guesses at a secret role."""
_ALWAYS = ["always"]
_WALKS = FeatureLabelCache("walks", lambda walks: min(walks, 6))
_FACT_NOW, _FACT_LEAD = FeatureLabelCache("now", bucket), FeatureLabelCache("ahead by", bucket)
_CARD_ARGUMENTS = {"other": "thing", "card": "cards", "cards": "traded", "details": "details"}
"""The category of each argument of the cards mechanic's own actions, which have no declared types."""


def heading_of(finder: LegalChoiceFinder) -> str:
    """Return the heading under which the weights for one kind of move are kept, such as `kill#1`
    or `order 2`.
    """
    if isinstance(finder, LegalOrderFinder):
        return f"order {finder.rule.number}"
    if isinstance(finder, PlayableReactionCard):
        return f"react with {card_subject(finder.book, finder.face.name)}"
    return f"{finder.move.action or 'sets'}#{finder.move.number}"


def describe_kind(observation: SeatObservation, finder: LegalChoiceFinder) -> Description:
    """Describe a kind of move by the situation.

    A reply to a trade gets no cues, since card values judge that.
    """
    is_a_trade = finder.move.reply and cards_on_offer(observation.things, observation.seat)[0]
    return [] if is_a_trade else [(heading_of(finder), observation.situation)]


@lru_cache(maxsize=1024)
def _argument_categories(book: Rulebook, name: str) -> dict[str, str]:
    """Return whether each argument of an action is a `thing`, `cards`, a card's `details` or a plain `value`.

    Text and the cards of a trade are left out.
    """
    action, categories = book.actions[name], {}
    for param in (param for param in action.params if not param.chance and param.name != ACTOR):
        kind = (
            (declared.item or declared).name if (declared := action.syntax.types.get(param.name)) else "None"
        )
        if kind == "player" or kind in book.scenario.pieces:
            categories[param.name] = "thing"
        elif kind == "None":
            categories[param.name] = _CARD_ARGUMENTS.get(param.name, "value")
        elif kind != "text":
            categories[param.name] = "value"
    return {name: category for name, category in categories.items() if category != "traded"}


class MoveArgumentFeaturizer:
    """Describes the possible arguments of one kind of move as cues, making each shared part only once.

    A plain value is described by the situation. A player or a piece is described alone, and beside each
    value.
    """

    def __init__(self, observation: SeatObservation, finder: LegalChoiceFinder) -> None:
        self._observation, self._heading, self._move = observation, heading_of(finder), finder.move
        categories = _argument_categories(finder.book, finder.action.name) if finder.action else {}
        self._acting_piece = finder.rule.piece_argument if isinstance(finder, LegalOrderFinder) else None
        if (loop := self._move.loop) and not isinstance(finder, LegalOrderFinder):
            categories = {loop[0]: "thing" if self._move.loops_over_things else "value"} | categories
        self._categories = [entry for entry in categories.items() if entry[0] != self._acting_piece]
        self._parts: dict[tuple[str, FieldValue], _ArgumentPart] = {}

    def describe_all(self, options: Sequence[Args]) -> list[Description]:
        """Describe several sets of arguments, leaving out any player or piece that all of them name."""
        first = options[0]
        self._categories = [
            (name, category)
            for name, category in self._categories
            if category != "thing" or any(args[name] != first[name] for args in options)
        ]
        if len(self._categories) != 1 or self._categories[0][1] != "thing" or self._move.changes:
            return [*map(self.describe, options)]
        name, describe = self._categories[0][0], self._observation.describe
        heading = f"{self._heading}.{name}"
        return [
            [(heading, describe(named))]
            if (named := args[name]) and not isinstance(named, tuple)
            else self._part(name, "thing", named)[0]
            for args in options
        ]

    def describe(self, args: Args) -> Description:
        """Describe one set of arguments."""
        observation, heading, acting_piece = self._observation, self._heading, self._acting_piece
        description: Description = []
        values: list[str] = []
        things: list[tuple[str, ThingId, Cues]] = []
        for name, category in self._categories:
            if (part := self._parts.get(key := (name, args[name]))) is None:
                part = self._parts[key] = self._part(name, category, args[name])
            description += part[0]
            values += part[1]
            things += part[2]
        for name, thing, cues in things:
            if acting_piece:
                description.append(
                    (f"{heading}.{name}", observation.describe_match(args[acting_piece], thing))
                )
            elif values:
                description += [(f"{value} {name}", cues) for value in values]
        for change in self._move.changes:
            player, fact = change.player(observation.things, args), change.fact(observation.things, args)
            description.append((f"{heading} changes", _describe_fact(observation, player, fact.name)))
        return description

    def _part(self, name: str, category: str, value: FieldValue) -> _ArgumentPart:
        observation, heading = self._observation, f"{self._heading}.{name}"
        if value is None or category == "value" or category == "cards":
            is_cards = value and category == "cards"
            labels = [_card_label(observation, card) for card in _as_tuple(value)] if is_cards else [value]
            values = [f"{heading}={label}" for label in labels]
            cues = _ALWAYS if self._acting_piece else observation.situation
            is_a_member = isinstance(value, str) and category == "value"
            alone = [(heading, observation.describe_value(value))] if is_a_member else []
            return alone + [(value_heading, cues) for value_heading in values], values, []
        players = observation.things[GAME]["players"]
        named = (
            _as_tuple(value)
            if category == "thing"
            else [detail for _, detail in value if detail in players and detail is not True]
        )
        things = [(name, thing, observation.describe(thing)) for thing in named]
        return [(heading, cues) for _, _, cues in things], [], things


def _as_tuple(value: FieldValue) -> tuple[FieldValue, ...]:
    return value if isinstance(value, tuple) else (value,)


def _card_label(observation: SeatObservation, card: str) -> str:
    book = observation.features.book
    if (faces := book.registry.find(DeckCardEffects)) is None:
        return card
    return card_subject(book, faces.of(observation.things, {ACTOR: observation.seat, "card": card}).name)


def _describe_fact(observation: SeatObservation, player: ThingId, name: str) -> Cues:
    """Return cues for a player's numeric fact and their lead in it.

    Facts are public, so anyone's can be read.
    """
    things = observation.things
    if not isinstance(now := things[player][name], int):
        return []
    best = max([things[rival][name] or 0 for rival in observation.rivals if rival != player], default=0)
    return [_FACT_NOW[now], _FACT_LEAD[now - best]]


def describe_target(observation: SeatObservation, order: MiniatureOrder, actions_left: int) -> Description:
    """Describe what tells an order from others of its kind: the walk, the target's owner and the
    arguments.
    """
    things, finder, heading = observation.things, order.finder, heading_of(order.finder)
    walks = action_points_to_walk(order.walk_length, finder.table.pace_of(things, things[order.miniature]))
    arrives = walks + finder.cost(things, observation.seat) <= actions_left
    description = [(f"{heading} how", [_WALKS[walks], "arrives" if arrives else "falls short"])]
    if (token := order.target_token) and (owner := things[token]["owner"]):
        description.append((f"{heading} at", observation.describe(owner)))
    if finder.has_free_arguments:
        description += MoveArgumentFeaturizer(observation, finder).describe(order.args)
    return description


def kind_prior(features: LearningFeatureSet, finder: LegalChoiceFinder | None) -> float:
    """Return the prior score of a kind of move, which is 0 unless the move guesses at a secret role."""
    action, role = finder and finder.action, features.role
    is_a_guess = action and role and features.infers_roles and _guess_arguments(action, role.type.name)
    return _GUESS_PRIOR if is_a_guess else 0


def order_priors(observation: SeatObservation, orders: Sequence[MiniatureOrder | None]) -> list[float]:
    """Return prior scores by which the variants of one order share its chance, a guess by counting cards."""
    priors: list[float] = []
    for _, group in groupby(orders, key=lambda order: order and order.id):
        variants = [*group]
        if len(variants) > 1 and variants[0] and variants[0].finder.has_free_arguments:
            guesses = guess_priors(
                observation, variants[0].finder, [order.args for order in variants if order]
            )
            priors += [guess - log(len(variants)) for guess in guesses or [0] * len(variants)]
        else:
            priors += [0] * len(variants)
    return priors


def guess_priors(
    observation: SeatObservation, finder: LegalChoiceFinder, options: Sequence[Args]
) -> list[float]:
    """Return a prior score for each guess at a player's secret role, or nothing if the move is
    no such guess.
    """
    features, action = observation.features, finder.action
    role = features.role
    if not (
        features.infers_roles and role and action and (guess := _guess_arguments(action, role.type.name))
    ):
        return []
    player, value = guess
    return [
        observation.score_of_guess(args.get(value, ""), args[player], action.name, args) for args in options
    ]


@lru_cache(maxsize=256)
def _guess_arguments(action: Action, role_type: str) -> tuple[str, str] | None:
    """Return the names of an action's arguments for a player and for a role, or None unless it has both."""
    by_type = {kind.name: name for name, kind in action.syntax.types.items() if name != ACTOR}
    return (by_type["player"], by_type[role_type]) if by_type.keys() >= {"player", role_type} else None
