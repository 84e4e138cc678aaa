"""Describes a move that a bot could make, as cues under headings."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import log
from typing import TypeAlias

from gm_assist.bots.legal_moves import MoveSearch
from gm_assist.bots.orders import Order, OrderSearch
from gm_assist.bots.reactions import CardOffer
from gm_assist.bots.tactics.eyes import Cues, Eyes, Named, roughly
from gm_assist.bots.tactics.sight import Sight
from gm_assist.bots.tactics.table.plans import Plan
from gm_assist.bots.tactics.worths import card_subject
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.action import Action
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.mechanics.cards.faces import Faces
from gm_assist.mechanics.cards.trading import cards_on_offer
from gm_assist.mechanics.miniatures.activation import walks_for
from gm_assist.scenario.field_store import GAME, Args, FieldValue, PieceId, ThingId

Description: TypeAlias = list[tuple[str, Cues]]
"""A cue has a weight of its own under each heading, such as `kill#1` or `kill#1.victims`."""
_Part: TypeAlias = tuple[Description, list[str], list[tuple[str, ThingId, Cues]]]
"""Of one argument: its own description, the headings of its values, and the things that it names."""

_CURIOSITY = 2.5
"""What it adds to a move's score, before any learning, that it is a guess at a secret role."""
_ALWAYS = ["always"]
_WALKS, _AP, _NAME = Named("walks", lambda walks: min(walks, 6)), Named("AP"), Named("who")
_VALUE, _MARGIN = Named("now", roughly), Named("ahead by", roughly)


def heading_of(search: MoveSearch) -> str:
    if isinstance(search, OrderSearch):
        return f"order {search.rule.number}"
    if isinstance(search, CardOffer):
        return f"react with {card_subject(search.book, search.face.name)}"
    return f"{search.move.action or 'sets'}#{search.move.number}"


@lru_cache(maxsize=1024)
def _sorts(book: Rulebook, name: str) -> dict[str, str]:
    """Whether each of an action's arguments is a `thing`, `cards` or a plain `value`."""
    action, sorts = book.actions[name], {}
    for param in (one for one in action.params if not one.chance and one.name != ACTOR):
        kind = (kind.item or kind).name if (kind := action.syntax.types.get(param.name)) else "None"
        if kind == "player" or kind in book.scenario.pieces:
            sorts[param.name] = "thing"
        elif kind == "None":  # one of the cards mechanic's own
            sorts[param.name] = {
                "other": "thing",
                "card": "cards",
                "cards": "traded",
                "details": "details",
            }.get(param.name, "value")
        elif kind != "text":
            sorts[param.name] = "value"
    return {name: sort for name, sort in sorts.items() if sort != "traded"}  # `trades` judges those


class Arguments:
    """Describes the ways to make one move. They share most of their parts, so each is made once.

    A value is judged in the situation. A player or a piece is judged alone, and beside each value.
    """

    def __init__(self, sight: Sight, heading: str, search: MoveSearch, actor: str | None = None) -> None:
        """`actor` is the argument that names the piece which makes the move."""
        self._sight, self._heading, self._search, self._actor = sight, heading, search, actor
        sorts = _sorts(sight.eyes.book, search.action.name) if search.action else {}
        if search.move.loop:
            sorts = {search.move.loop[0]: "thing" if search.move.loops_over_things else "value"} | sorts
        self._sorts = [(name, sort) for name, sort in sorts.items() if name != actor]
        self._parts: dict[tuple[str, FieldValue], _Part] = {}

    def describe_all(self, ways: Sequence[Args]) -> list[Description]:
        """A player or piece that all of them name is left out, since it tells none from another."""
        first = ways[0]
        self._sorts = [
            (name, sort)
            for name, sort in self._sorts
            if sort != "thing" or any(args[name] != first[name] for args in ways)
        ]
        if len(self._sorts) != 1 or self._sorts[0][1] != "thing" or self._search.move.changes:
            return [*map(self.describe, ways)]
        name, describe = self._sorts[0][0], self._sight.describe
        heading = f"{self._heading}.{name}"
        return [
            [(heading, describe(named))]
            if (named := args[name]) and not isinstance(named, tuple)
            else self._part(name, "thing", named)[0]
            for args in ways
        ]

    def describe(self, args: Args) -> Description:
        sight, heading, search, actor = self._sight, self._heading, self._search, self._actor
        found: Description = []
        values: list[str] = []
        things: list[tuple[str, ThingId, Cues]] = []
        for name, sort in self._sorts:
            if (part := self._parts.get(key := (name, args[name]))) is None:
                part = self._parts[key] = self._part(name, sort, args[name])
            found += part[0]
            values += part[1]
            things += part[2]
        for name, thing, cues in things:
            if actor:
                found.append((f"{heading}.{name}", sight.has_for(args[actor], thing)))
            elif values:
                found += [(f"{value} {name}", cues) for value in values]
        for change in search.move.changes:
            player, fact = change.player(sight.things, args), change.fact(sight.things, args)
            found.append((f"{heading} changes", _fact(sight, player, fact.name)))
        return found

    def _part(self, name: str, sort: str, value: FieldValue) -> _Part:
        sight, heading = self._sight, f"{self._heading}.{name}"
        if value is None or sort == "value" or sort == "cards":
            faces = (_face(sight, card) for card in _each(value)) if value and sort == "cards" else [value]
            values, cues = [f"{heading}={one}" for one in faces], _ALWAYS if self._actor else sight.situation
            own = (
                [(heading, sight.describe_value(value))] if isinstance(value, str) and sort == "value" else []
            )
            return own + [(one, cues) for one in values], values, []
        players = sight.things[GAME]["players"]
        named = (
            _each(value)
            if sort == "thing"
            else [one for _, one in value if one in players and one is not True]
        )
        things = [(name, one, sight.describe(one)) for one in named]
        return [(heading, cues) for _, _, cues in things], [], things


def describe_kind(sight: Sight, search: MoveSearch) -> Description:
    """A reply to an offer of cards has no cues, since `trades` judges that better."""
    is_a_trade = search.move.reply and cards_on_offer(sight.things, sight.seat)[0]
    return [] if is_a_trade else [(heading_of(search), sight.situation)]


def _each(value: FieldValue) -> tuple[FieldValue, ...]:
    return value if isinstance(value, tuple) else (value,)


def _face(sight: Sight, card: str) -> str:
    book = sight.eyes.book
    if (faces := book.registry.find(Faces)) is None:
        return card
    return card_subject(book, faces.of(sight.things, {ACTOR: sight.seat, "card": card}).name)


def _fact(sight: Sight, player: ThingId, name: str) -> Cues:
    """Facts are public."""
    things = sight.things
    if not isinstance(now := things[player][name], int):
        return []
    best = max([things[one][name] or 0 for one in sight.rivals if one != player], default=0)
    return [_VALUE[now], _MARGIN[now - best]]


def describe_miniature(sight: Sight, miniature: PieceId, left: int) -> Cues:
    own = sight.things[miniature]
    cues = ["always", _AP[left], _NAME[own["kind"] or ("shooter" if own["reach"] > 2 else "fighter")]]
    cues += ["carries"] if own["carries"] else []
    return cues + sight.describe(own["piece"]) if own["piece"] else cues


def describe_plan(sight: Sight, plan: Plan, doer: Cues, left: int) -> Description:
    if plan.order and plan.order.search.rule.number:
        return describe_order(sight, plan.order, doer, left)
    return [(plan.purpose, sight.situation), (f"{plan.purpose} by", doer)]


def describe_order(sight: Sight, order: Order, doer: Cues, left: int) -> Description:
    heading = heading_of(order.search)
    return [(heading, sight.situation), (f"{heading} by", doer), *describe_aim(sight, order, left)]


def describe_aim(sight: Sight, order: Order, left: int) -> Description:
    """What tells an order from others of its kind."""
    things, search, heading = sight.things, order.search, heading_of(order.search)
    walks = walks_for(order.gap, search.table.pace_of(things, things[order.miniature]))
    arrives = walks + search.cost(things, sight.seat) <= left
    how = [_WALKS[walks], "arrives" if arrives else "falls short"]
    found = [(f"{heading} how", how)]
    if not isinstance(order.aim, str | None) and (owner := things[order.aim]["owner"]):
        found.append((f"{heading} at", sight.describe(owner)))
    if search.chooses_arguments:
        found += Arguments(sight, heading, search, search.rule.piece_argument).describe(order.names)
    return found


def worth_of_kind(eyes: Eyes, search: MoveSearch | None) -> float:
    action, role = search and search.action, eyes.role
    return _CURIOSITY if action and role and eyes.infers_roles and _guess_in(action, role.type.name) else 0


def worth_of_orders(sight: Sight, orders: Sequence[Order | None]) -> list[float]:
    """Ways to give one order share its chance; but a guess is judged by counting cards."""
    worths: list[float] = []
    for _, group in groupby(orders, key=lambda order: order and order.gist):
        alike = [*group]
        if len(alike) > 1 and alike[0] and alike[0].search.chooses_arguments:
            guesses = worth_of_guesses(sight, alike[0].search, [one.names for one in alike if one])
            worths += [guess - log(len(alike)) for guess in guesses or [0] * len(alike)]
        else:
            worths += [0] * len(alike)
    return worths


def worth_of_guesses(sight: Sight, search: MoveSearch, ways: Sequence[Args]) -> list[float]:
    """Empty unless the move names a player and a secret role."""
    role, action = sight.eyes.role, search.action
    if not (sight.eyes.infers_roles and role and action and (guess := _guess_in(action, role.type.name))):
        return []
    player, value = guess
    return [sight.worth_of_naming(args.get(value, ""), args[player], action.name, args) for args in ways]


@lru_cache(maxsize=256)
def _guess_in(action: Action, roles: str) -> tuple[str, str] | None:
    """The arguments that name a player and a role, if it has both."""
    named = {kind.name: name for name, kind in action.syntax.types.items() if name != ACTOR}
    return (named["player"], named[roles]) if named.keys() >= {"player", roles} else None
