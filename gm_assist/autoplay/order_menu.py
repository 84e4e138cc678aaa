"""Puts orders into words for a person: the menu of orders for their miniature, and an order in hand."""

from collections.abc import Sequence
from math import cos, sin, tau
from typing import NamedTuple

from gm_assist.autoplay.cursor import AutoplayCursor
from gm_assist.autoplay.order_results import DeclaredOrder, OrderResult
from gm_assist.autoplay.order_terms import moves_and_cost, moves_in_words, order_terms
from gm_assist.autoplay.orders import LegalOrderFinder, MiniatureOrder, walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.landmarks import heading_of_walk
from gm_assist.engine.arguments.param import ACTOR
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.cards.faces import DeckCardEffects
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.attempts import spot_fault
from gm_assist.mechanics.miniatures.fighting_kit import stats_of
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import PLAY_MODE, describe_token, radius_of
from gm_assist.scenario.field_store import GAME, Evaluator, FieldStore, PieceId


class MiniatureOrderMenuEntry(NamedTuple):
    """One line of the menu of orders for a person's miniature: a kind of order at one target."""

    name: str
    target_name: str
    """The name of the miniature or marker that the order is aimed at, or "" if it is aimed at neither."""
    terms: str
    """The order's cost and chance, such as "2 AP, 30%", or its distance and moves if it is out of reach."""
    in_reach: bool
    variants: Sequence[tuple[str, MiniatureOrder]]
    """Each way to give the order, with its words. There are several if its action has more to choose."""

    @property
    def order(self) -> MiniatureOrder:
        return self.variants[0][1]

    @property
    def label(self) -> str:
        """The entry's line in a menu."""
        return f"{self.name}: {self.terms}" if self.terms else self.name


class MiniatureOrderBriefing(NamedTuple):
    """What a person is shown of a declared order, to carry it out on a real table or to play a card on it."""

    order: MiniatureOrder
    plan: str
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
        legs = order.approach(self._things).legs
        if not rule.number and PLAY_MODE.of(self._things[GAME]) == "miniatures":
            end = legs[-1].points[-1] if legs else order.goal
            heading = heading_of_walk(order.finder.book, self._things, order.miniature, figure["at"], end)
            return f"{who}: {heading.going(self._things)}"
        if not rule.number:
            ground = order.finder.table.ground(self._things)
            inches = sum(sum(map(ground.distance, leg.points, leg.points[1:])) for leg in legs)
            direction = ground.compass_direction(figure["at"], legs[-1].points[-1] if legs else order.goal)
            if legs and order.finder.table.kit_in(self._things):
                return f"{who}: {', '.join(moves_in_words(self._things, order))}, heading {direction}"
            return f'{who}: walk {inches:.1f}" {direction}'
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
        if legs:
            going = "charge" if legs[-1].manoeuvre == "charge" else "walk towards"
            return f"{who}: {going} {target} and {action}"
        return f"{who}: attack {target}" if rule.spec.attack else f"{who}: at {target}, {action}"

    def action(self, order: MiniatureOrder) -> str:
        """Say what the miniature does once it is in range, as in "control it"."""
        rule = order.finder.rule
        return self._filled(rule.say, order) or rule.label[:1].lower() + rule.label[1:]

    def short_name(self, order: MiniatureOrder) -> str:
        """Name an order in a few words for a menu, as in "Attack B3"."""
        rule = order.finder.rule
        if order.target is None or rule.spec.drops:
            return rule.label
        if rule.spec.attack and order.weapon is not None and (kit := order.finder.table.kit):
            weapon, legs = (
                stats_of(self._things[order.miniature]).weapons[order.weapon],
                order.approach(self._things).legs,
            )
            manoeuvre = "charge" if legs and legs[-1].manoeuvre == "charge" else kit.manoeuvre_for(weapon)
            name = f"{kit.manoeuvres[manoeuvre].name} {self.short_target(order)}"
            weapons = stats_of(self._things[order.miniature]).weapons
            has_a_choice = sum(other.ranged == weapon.ranged for other in weapons) > 1
            return f"{name} ({weapon.name})" if has_a_choice else name
        target = self.short_target(order)
        if rule.only_walks:
            return f"{rule.label} to {target}"
        return f"{rule.label} ({target})" if " " in rule.label else f"{rule.label} {target}"

    def short_target(self, order: MiniatureOrder) -> str:
        """Name an order's target in a word or two for a menu, as in "B3" or "centre"."""
        if token := order.target_token:
            return str(self._things[token]["label"])
        return self._target(order).removeprefix("the ")

    def outcomes(self, declared: DeclaredOrder) -> dict[OrderResult, str]:
        """Return the words for each result that a declared order can have."""
        order, rolled = declared.order, declared.rolled_order(self._things)
        rule, found = order.finder.rule, dict[OrderResult, str]()
        if rule.spec.attack and rolled and (enemy := rolled.target_token):
            found = {"done": f"{self.token(enemy)} is killed", "failed": f"{self.token(enemy)} survives"}
        elif rule.only_walks:
            found = {"done": "it gets there"}
        else:
            found = {"done": self._filled(rule.done, order) or "it is done", "failed": "it tries, and fails"}
        if order.target is not None or order.approach(self._things).legs:
            found["short"] = "it falls short"
        return {result: words[:1].upper() + words[1:] for result, words in found.items()}

    def _target(self, order: MiniatureOrder) -> str:
        assert order.target is not None
        if not isinstance(order.target, str):
            return self.token(order.target)
        place = order.finder.table.place_named(self._things, order.target)
        return place.name if place else order.target

    def _filled(self, template: Evaluator | None, order: MiniatureOrder) -> str:
        return self._wording.phrase(template(self._things, order.args), self._things) if template else ""


def order_menu(cursor: AutoplayCursor, miniature: PieceId) -> list[MiniatureOrderMenuEntry]:
    """List the orders that a miniature can finish in this activation, and then places that it
    can head for.
    """
    things, groups = cursor.game.state.things, dict[object, list[MiniatureOrder]]()
    finders = orders_of(cursor.game.book)
    for finder in finders.finders:
        for order in [*finder.legal_orders(things, miniature)] or _after_a_short_walk(
            finder, things, miniature
        ):
            groups.setdefault(order.id if order.can_be_finished(things) else order.target, []).append(order)
    if finders.focus and finders.focus.is_open_to(
        things, miniature, *activation_allowance(finders.table, things, miniature)
    ):
        figure = things[miniature]
        groups[finders.focus] = [
            MiniatureOrder(finders.focus, miniature, {ACTOR: figure["owner"]}, None, figure["at"], 0)
        ]
    return sorted((_menu_entry(cursor, orders) for orders in groups.values()), key=_place_in_the_menu)


def manoeuvres_left(book: Rulebook, things: FieldStore, miniature: PieceId) -> list[str]:
    """List the moves and attacks that a miniature could still make where it stands, such as `dash`."""
    table = orders_of(book).table
    left, done = activation_allowance(table, things, miniature)
    if (kit := table.kit_in(things)) is None:
        return ["walk"] if left else []
    fields, is_engaged = things[miniature], bool(engagers(table, things, miniature))
    is_free = not (is_engaged or fields["carries"])
    moves = {"walk": not is_engaged, "dash": is_free, "charge": is_free, "retreat": is_engaged}
    found = [name for name, applies in moves.items() if applies and kit.allows(name, left, done)]
    can_close = is_engaged or bool(found and (not kit.engagement.only_by_charge or "charge" in found))
    for weapon in stats_of(fields).weapons:
        if (not is_engaged if weapon.ranged else can_close) and kit.allows(
            kit.manoeuvre_for(weapon), left, done
        ):
            found.append("shoot" if weapon.ranged else "fight")
    return [*dict.fromkeys(found)]


def has_nothing_left(book: Rulebook, things: FieldStore, miniature: PieceId) -> bool:
    """Say whether a miniature has no action points, or in a game without them no move and no order."""
    finders = orders_of(book)
    left, _ = activation_allowance(finders.table, things, miniature)
    if not left or (kit := finders.table.kit_in(things)) is None or kit.counts_ap:
        return not left
    if {"walk", "dash", "retreat"}.intersection(manoeuvres_left(book, things, miniature)):
        return False
    kinds = (*finders.finders, *filter(None, [finders.focus]))
    return not any(next(finder.legal_orders(things, miniature), None) for finder in kinds)


def move_towards(
    book: Rulebook, things: FieldStore, miniature: PieceId, point: Point, only: str | None = None
) -> MiniatureOrder:
    """Return the order to go towards a point, by as many moves as it takes or by `only` one manoeuvre."""
    finders = orders_of(book)
    order = walk_to(finders.plain_walk, things, miniature, point, only)
    if not (only and (kit := finders.table.kit_in(things)) and order.approach(things).legs):
        return order
    spare = activation_allowance(finders.table, things, miniature)[0] - kit.manoeuvres[only].ap
    legs = order.planner(things).plan(point, first_move=only, keeping=spare * kit.counts_ap).legs
    return walk_to(finders.plain_walk, things, miniature, legs[0].points[-1], only) if legs else order


def why_it_cannot_move(
    book: Rulebook, things: FieldStore, miniature: PieceId, point: Point | None
) -> str | None:
    """Say why a miniature has no move left, or else why a walk to `point` came to nothing if one is given."""
    table = orders_of(book).table
    if {"walk", "dash", "retreat"}.isdisjoint(manoeuvres_left(book, things, miniature)):
        if table.kit and engagers(table, things, miniature):
            return f"Engaged, and it cannot {table.kit.manoeuvres['retreat'].name} now"
        return "It has no move left"
    if point and table.kit and engagers(table, things, miniature):
        return "It cannot get clear that way"
    return "That way is blocked" if point else None


def _after_a_short_walk(
    finder: LegalOrderFinder, things: FieldStore, miniature: PieceId
) -> list[MiniatureOrder]:
    """Return an order that has no target and is forbidden where the miniature stands, after a short walk.

    The walk is the first that will do among those in sixteen directions, tried a quarter inch at a time.
    """
    table, spec, figure = finder.table, finder.spec, things[miniature]
    left, done = activation_allowance(table, things, miniature)
    if finder.rule.area or spec.marker or spec.terrain or spec.passes or finder.rule.needs_an_enemy:
        return []
    if not (spec.outside_zone or spec.apart) or not finder.is_open_to(things, miniature, left, done):
        return []
    if not (finder.is_in_play(things) and (args := finder.arguments_on_the_spot(things, miniature))):
        return []
    (x, y), ground = figure["at"], table.ground(things)
    for quarters in range(1, int(4 * left * table.pace_of(things, figure))):
        for turn in range(16):
            goal = (
                round(x + quarters / 4 * cos(tau * turn / 16), 2),
                round(y + quarters / 4 * sin(tau * turn / 16), 2),
            )
            if ground.has_room_for(goal, radius_of(figure)) and not spot_fault(
                table, finder.rule, things, miniature, goal
            ):
                order = MiniatureOrder(finder, miniature, args, None, goal, quarters / 4)
                return [order] if order.can_be_finished(things) else []
    return []


def _menu_entry(cursor: AutoplayCursor, orders: Sequence[MiniatureOrder]) -> MiniatureOrderMenuEntry:
    things, words = cursor.game.state.things, MiniatureOrderDescriber(cursor.game)
    first = next((order for order in orders if order.finder.spec.carrying), orders[0])
    target_name = things[token]["name"] if (token := first.target_token) else ""
    if not first.can_be_finished(things):
        name = f"To {words.short_target(first)}"
        inches = first.finder.table.ground(things).distance(things[first.miniature]["at"], first.goal)
        terms = f'{inches:.0f}" off, {moves_and_cost(things, first)}'
        return MiniatureOrderMenuEntry(name, target_name, terms, False, [(name, first)])
    terms = order_terms(things, first, cursor.odds, cursor.rules.usual_odds)
    variants = [(words.action(order), order) for order in orders]
    return MiniatureOrderMenuEntry(words.short_name(first), target_name, terms, True, variants)


def _place_in_the_menu(entry: MiniatureOrderMenuEntry) -> tuple[int, bool, bool, float]:
    """Return a sort key: orders with a target before mere walks and fallbacks, and far-off attacks last.

    For a carrier, the way home and putting its load down come before all those, and passing it on after them.
    """
    rule, spec = entry.order.finder.rule, entry.order.finder.spec
    group = 0 if spec.carrying else 1 if spec.puts_down else 3 if spec.passes else 2
    is_lesser = (
        spec.fallback or rule.only_walks or spec.first or rule.number < 0 if entry.in_reach else spec.attack
    )
    return group, not entry.in_reach, bool(is_lesser), entry.order.walk_length


def cards_played(game: Game, declared: DeclaredOrder) -> list[str]:
    """Describe each reaction card played on an order: who played it, its name and its text."""
    things, faces = game.state.things, game.book.registry.find(DeckCardEffects)
    return [
        f"{things[card.seat]['name']} plays {face.name}: {face.text}"
        for card in declared.cards
        if faces and (face := faces.of(things, card.command.args))
    ]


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
    return MiniatureOrderBriefing(
        order,
        plan=words.plan(order),
        cards=cards_played(game, declared),
        outcomes=words.outcomes(declared),
        expected="short" if declared.falls_short(things) else None if order.finder.spec.odds else "done",
        percent=round(100 * declared.chance(things, cursor.odds, cursor.rules.usual_odds)),
    )
