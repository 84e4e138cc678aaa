"""Puts orders into words for a person: the menu of orders for their miniature, and an order in hand."""

from collections.abc import Sequence
from typing import NamedTuple

from gm_assist.autoplay.audience import public_reason_for
from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.order_results import DeclaredOrder, OrderResult
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.store import describe_token
from gm_assist.scenario.field_store import Evaluator, PieceId


class MiniatureOrderMenuEntry(NamedTuple):
    """One line of the menu of orders for a person's miniature: a kind of order at one target."""

    name: str
    target_name: str
    """The name of the miniature or marker that the order is aimed at, or "" if it is aimed at neither."""
    terms: str
    """The order's cost and chance, such as "2 AP 30%", or else its distance if it is out of reach."""
    in_reach: bool
    variants: Sequence[tuple[str, MiniatureOrder]]
    """Each way to give the order, with its words. There are several if its action has more to choose."""

    @property
    def order(self) -> MiniatureOrder:
        return self.variants[0][1]


class MiniatureOrderBriefing(NamedTuple):
    """What a person is shown of a declared order, to carry it out on a real table or to play a card on it."""

    order: MiniatureOrder
    plan: str
    instruction: str
    """The plan, followed by what to do if the miniature falls short."""
    reason: str | None
    cards: Sequence[str]
    """A line for each card that has been played on the order."""
    outcomes: dict[OrderResult, str]
    expected: OrderResult | None
    """The result by the map's positions, or None if it depends on a roll."""
    percent: int


class MiniatureOrderDescriber:
    """Puts miniatures' orders into English, for a game as it stands."""

    def __init__(self, game: Game) -> None:
        self._things, self._wording = game.state.things, game.book.field_rules.wording

    def token(self, token: PieceId) -> str:
        """Name a miniature or a marker, as in "Ann's Soldier-2 (A3)"."""
        return self._wording.phrase(describe_token(self._things[token]), self._things)

    def plan(self, order: MiniatureOrder) -> str:
        """Say which miniature goes where and does what, as in "Bob's Scout (B1): attack Ann's Sage (A1)"."""
        rule, who, figure = order.finder.rule, self.token(order.miniature), self._things[order.miniature]
        if not rule.number:
            direction = order.finder.table.ground(self._things).compass_direction(figure["at"], order.goal)
            return f'{who}: walk {order.walk_length:.1f}" {direction}'
        if order.target is None:
            return f"{who}: {self.action(order)}"
        target, within = self._target(order), rule.range_of(figure)
        if rule.only_walks:
            return (
                f'{who}: walk to within {within:g}" of {target}' if within else f"{who}: walk into {target}"
            )
        action = self.action(order)
        if rule.spec.apart:
            action += f', {rule.spec.apart:g}" or more from its others'
        if order.walk_length:
            return f"{who}: walk towards {target} and {action}"
        return f"{who}: attack {target}" if rule.spec.attack else f"{who}: at {target}, {action}"

    def instruction(self, order: MiniatureOrder, fallback: MiniatureOrder | None) -> str:
        """Give an order's plan as a sentence, and say what to do if the miniature cannot get into range."""
        rule = order.finder.rule
        if order.target is None or rule.only_walks:
            return f"{self.plan(order)}."
        within = rule.range_of(self._things[order.miniature])
        otherwise = self.action(fallback) if fallback else "walk as far as it can"
        near = f'within {within:g}"' if within else "there"
        return f"{self.plan(order)}. If it cannot get {near}, {otherwise}."

    def action(self, order: MiniatureOrder) -> str:
        """Say what the miniature does once it is in range, as in "control it"."""
        rule = order.finder.rule
        return self._filled(rule.say, order) or rule.label[:1].lower() + rule.label[1:]

    def short_name(self, order: MiniatureOrder) -> str:
        """Name an order in a few words for a menu, as in "Attack B3"."""
        rule = order.finder.rule
        if order.target is None or rule.spec.drops:
            return rule.label
        link = " to" if rule.only_walks else ":" if " " in rule.label else ""
        return f"{rule.label}{link} {self.short_target(order)}"

    def short_target(self, order: MiniatureOrder) -> str:
        """Name an order's target in a word or two for a menu, as in "B3" or "centre"."""
        if token := order.target_token:
            return str(self._things[token]["label"])
        return self._target(order).removeprefix("the ")

    def outcomes(self, declared: DeclaredOrder, fallback: MiniatureOrder | None) -> dict[OrderResult, str]:
        """Return the words for each result that a declared order can have."""
        order, rolled = declared.order, declared.rolled_order(self._things)
        rule, found = order.finder.rule, dict[OrderResult, str]()
        if rule.spec.attack and rolled and (enemy := rolled.target_token):
            found = {"done": f"{self.token(enemy)} is killed", "failed": f"{self.token(enemy)} survives"}
        elif rule.only_walks:
            found = {"done": "it gets there"}
        else:
            found = {"done": self._filled(rule.done, order) or "it is done", "failed": "it tries, and fails"}
        if order.target is not None or order.walk_length:
            instead = self._filled(fallback.finder.rule.done, fallback) if fallback else ""
            found["short"] = f"too far, so {instead}" if instead else "it falls short"
        return {result: words[:1].upper() + words[1:] for result, words in found.items()}

    def _target(self, order: MiniatureOrder) -> str:
        assert order.target is not None
        areas = order.finder.table.areas
        return areas[order.target].name if isinstance(order.target, str) else self.token(order.target)

    def _filled(self, template: Evaluator | None, order: MiniatureOrder) -> str:
        return self._wording.phrase(template(self._things, order.args), self._things) if template else ""


def order_menu(cursor: AutoplayCursor, miniature: PieceId) -> list[MiniatureOrderMenuEntry]:
    """List the orders that a miniature can finish in this activation, and then places that it
    can head for.
    """
    things, groups = cursor.game.state.things, dict[object, list[MiniatureOrder]]()
    for finder in orders_of(cursor.game.book).finders:
        for order in finder.legal_orders(things, miniature):
            groups.setdefault(order.id if order.can_be_finished(things) else order.target, []).append(order)
    return sorted((_menu_entry(cursor, orders) for orders in groups.values()), key=_place_in_the_menu)


def _menu_entry(cursor: AutoplayCursor, orders: Sequence[MiniatureOrder]) -> MiniatureOrderMenuEntry:
    things, words, first = cursor.game.state.things, MiniatureOrderDescriber(cursor.game), orders[0]
    target_name = things[token]["name"] if (token := first.target_token) else ""
    if not first.can_be_finished(things):
        name = f"To {words.short_target(first)}"
        inches = first.finder.table.ground(things).path_length(things[first.miniature]["at"], first.goal)
        return MiniatureOrderMenuEntry(name, target_name, f'{inches:.0f}"', False, [(name, first)])
    terms = f"{first.cost_in_actions(things)} AP"
    if first.finder.spec.odds:
        terms += f" {DeclaredOrder(first).chance(things, cursor.odds, cursor.rules.usual_odds):.0%}"
    variants = [(words.action(order), order) for order in orders]
    return MiniatureOrderMenuEntry(words.short_name(first), target_name, terms, True, variants)


def _place_in_the_menu(entry: MiniatureOrderMenuEntry) -> tuple[bool, bool, float]:
    """Return a sort key: orders with a target before mere walks and fallbacks, and far-off attacks last."""
    rule = entry.order.finder.rule
    is_lesser = rule.spec.fallback or rule.only_walks if entry.in_reach else rule.spec.attack
    return not entry.in_reach, bool(is_lesser), entry.order.walk_length


def order_briefing(cursor: AutoplayCursor) -> MiniatureOrderBriefing | None:
    """Describe the order that has been declared and not yet resolved, or return None if there is none."""
    if not (cursor.activation and (declared := cursor.activation.declared)):
        return None
    game, things, order, words = (
        cursor.game,
        cursor.game.state.things,
        declared.order,
        MiniatureOrderDescriber(cursor.game),
    )
    fallback = (
        None if order.seat in cursor.people else declared.fallback(things, orders_of(game.book).fallbacks)
    )
    faces = game.book.registry.find(DeckCardEffects)
    cards = [
        f"{things[card.seat]['name']} plays {face.name}: {face.text}"
        for card in declared.cards
        if faces and (face := faces.of(things, card.command.args))
    ]
    return MiniatureOrderBriefing(
        order,
        plan=words.plan(order),
        instruction=words.instruction(order, fallback),
        reason=public_reason_for(order),
        cards=cards,
        outcomes=words.outcomes(declared, fallback),
        expected="short" if declared.falls_short(things) else None if order.finder.spec.odds else "done",
        percent=round(100 * declared.chance(things, cursor.odds, cursor.rules.usual_odds)),
    )
