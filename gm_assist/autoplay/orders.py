"""Finds the orders that a miniature can legally be given. An order is a move with a destination.

Finding has two stages, so that a bot can rank the targets in between (see `bots/targets.py`):
`destinations` lists where the miniature could go, and `orders_to` completes the order for each place.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import NamedTuple, TypeAlias

from gm_assist.autoplay.legal_moves import ChosenMove, LegalChoiceFinder, RandomSource
from gm_assist.engine.arguments.param import ACTOR, ActionParam
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import UnansweredFactError
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ROUNDING_ALLOWANCE
from gm_assist.mechanics.miniatures.activation import action_points_to_walk, activation_allowance, spot_fault
from gm_assist.mechanics.miniatures.rules import CompiledMiniatureOrder, MiniatureRules
from gm_assist.mechanics.miniatures.store import MARKERS, STANDING, markers_lettered
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.expressions.loops import loop_arguments
from gm_assist.scenario.field_store import GAME, Args, FieldStore, GameObjectFields, PieceId, Seat

OrderTarget: TypeAlias = PieceId | str | None
"""What an order is aimed at: an enemy miniature or a marker by its id, an area by its key, or nothing."""
OrderId: TypeAlias = tuple[int, PieceId, OrderTarget]
"""What tells one order from another: the number of its kind, the miniature, and the target."""
_NOT_WORTH_AN_ACTION = 0.1
"""The inches that a person's walk gives up, if they would cost one more action point."""


class WalkDestinationInArea(NamedTuple):
    """A place where a miniature could carry out an order that is aimed at an area, or at nothing."""

    number: int
    """The destination's place in the list that it came in, which settles ties when the list is sorted."""
    args: Args
    """The order's arguments, as far as they had to be chosen to know the area."""
    area: str | None
    goal: Point
    walk_length: float


Destination: TypeAlias = PieceId | WalkDestinationInArea
"""Where an order can send a miniature: to an enemy or a marker, given by its id, or to a place."""


class MiniatureOrder(ChosenMove):
    """An order for one miniature: where it is to walk, and the action that it is to take there.

    Its `args` hold the action's arguments, and the other names that the order's expressions can read.
    """

    finder: "LegalOrderFinder"

    def __init__(
        self,
        finder: "LegalOrderFinder",
        miniature: PieceId,
        args: Args,
        target: OrderTarget,
        goal: Point,
        walk_length: float,
    ) -> None:
        self.finder, self.miniature, self.args, self.target = finder, miniature, args, target
        self.goal = goal
        """The point that the miniature heads for. It stops as soon as it is in range."""
        self.walk_length = walk_length
        """The inches that the miniature has to walk to be in range, which is 0 if it is in range already."""

    @property
    def id(self) -> OrderId:
        return self.finder.rule.number, self.miniature, self.target

    @property
    def target_token(self) -> PieceId | None:
        """The enemy miniature or the marker that the order is aimed at, or None if it is aimed at neither."""
        return None if isinstance(self.target, str) else self.target

    def cost_in_actions(self, things: FieldStore, pace: float | None = None) -> int:
        """Return the action points that the walk and the action take, at the miniature's own
        pace or another.
        """
        finder, figure = self.finder, things[self.miniature]
        walks = action_points_to_walk(self.walk_length, pace or finder.table.pace_of(things, figure))
        return walks + finder.cost(things, figure["owner"])

    def can_be_finished(self, things: FieldStore, pace: float | None = None) -> bool:
        """Say whether the miniature can get into range and act there within this activation."""
        return (
            self.cost_in_actions(things, pace)
            <= activation_allowance(self.finder.table, things, self.miniature)[0]
        )


class LegalOrderFinder(LegalChoiceFinder):
    """Finds the legal orders of one kind, such as an attack, for any miniature."""

    def __init__(self, rule: CompiledMiniatureOrder, table: MiniatureRules, book: Rulebook) -> None:
        super().__init__(rule, book)
        self.odds = self.odds_of_any_effect = None  # an order is rolled later, after any cards
        self.rule, self.table, self.spec = rule, table, rule.spec
        params = [one for one in self.action.params if not one.chance] if self.action else []
        self._params = [param for param in params if param.name != ACTOR]
        self.has_free_arguments = any(
            param.name not in (*rule.given, rule.piece_argument) for param in self._params
        )
        """True if the action has an argument that is left for the player to choose."""
        self._conditions = [(test.names, as_function(test.holds)) for test in rule.conditions]
        self._given = {name: as_function(value) for name, value in rule.given.items()}
        self._names_tested = {name for test in rule.conditions for name in test.names}
        if rule.loop or rule.given:  # the values that these supply are first tested with the next argument
            self._names_tested.update(self.argument_names)
        self._cost, self._pursues = as_function(rule.cost), as_function(rule.pursues)
        self._check = compiled_check(self.action) if self.action else None
        self._area = rule.area and as_function(rule.area)
        self._goes_to_a_token = rule.needs_an_enemy or bool(rule.spec.marker)
        self._has_only_arguments = ACTOR in self.argument_names and not (
            rule.loop or rule.given or self._goes_to_a_token
        )
        dropped = {other.spec.drops for other in table.orders}
        self._marker_of_the_map = None if rule.spec.marker in dropped else rule.spec.marker
        # The arguments that do not decide the area are chosen only for the destinations that are used.
        deciding = [at for at, param in enumerate(self._params, 1) if param.name in rule.area_reads]
        split = max(deciding, default=0)
        self._params_for_the_area, self._later_params = self._params[:split], self._params[split:]

    def is_in_play(self, things: FieldStore) -> bool:
        """Say whether this game has the order's action, and any markers of the map that it is aimed at."""
        if self.action and not self.action.in_play(things):
            return False
        return not self._marker_of_the_map or bool(markers_lettered(things, self._marker_of_the_map))

    def cost(self, things: FieldStore, seat: Seat) -> int:
        """Return the action points that the order costs a player's miniature, apart from walking."""
        return 0 if self.rule.only_walks else max(int(self._cost(things, {ACTOR: seat})), 0)

    def is_pursued(self, things: FieldStore, seat: Seat) -> bool:
        """Say whether the file's `pursue` lets a bot set out for a target that is beyond this activation."""
        try:
            return bool(self._pursues(things, {ACTOR: seat}))
        except UnansweredFactError:
            return False

    def is_open_to(self, figure: GameObjectFields, actions_left: int, done_once: Sequence[int]) -> bool:
        """Say whether a miniature may still be given this kind of order, with what is left of
        its activation.
        """
        if not actions_left or self.rule.number in done_once:
            return False
        return not self.spec.carrying or bool(figure["carries"])

    def destinations(
        self, things: FieldStore, miniature: PieceId, longest_walk: float = inf
    ) -> list[tuple[float, Destination]]:
        """List the places that a miniature could be sent to by a walk of limited length, each with its
        distance.

        The list is unsorted, and a place may still turn out to have no legal order.
        """
        figure = things[miniature]
        args = self._first_arguments(figure)
        try:
            if not self._allows(things, args, ACTOR in self._given):
                return []
            if self._goes_to_a_token:
                return self._token_destinations(things, figure, longest_walk)
            return self._area_destinations(things, figure, args, longest_walk)
        except UnansweredFactError:  # the order reads a fact that this game does not have
            return []

    def orders_to(
        self,
        things: FieldStore,
        miniature: PieceId,
        destinations: Iterable[tuple[float, Destination]],
        actions_left: int | None = None,
        random: RandomSource | None = None,
    ) -> Iterator[MiniatureOrder]:
        """Yield the legal orders to each of the destinations in turn. `random` shuffles their free arguments.

        With `actions_left`, an order is left out if the miniature would neither walk nor be able to act.
        """
        figure = things[miniature]
        can_act_here = actions_left is None or (
            not self.rule.only_walks and self.cost(things, figure["owner"]) <= actions_left
        )
        try:
            for _, place in destinations:
                if not isinstance(place, WalkDestinationInArea):
                    for order in self._orders_at_token(things, miniature, place, random):
                        if order.walk_length or can_act_here:
                            yield order
                elif place.walk_length or can_act_here:
                    for args in self._completions(things, place.args, self._later_params, random):
                        yield MiniatureOrder(self, miniature, args, place.area, place.goal, place.walk_length)
        except UnansweredFactError:
            return

    def legal_orders(
        self, things: FieldStore, miniature: PieceId, actions_left: int | None = None
    ) -> Iterator[MiniatureOrder]:
        """Yield every order of this kind that a miniature can be given now, the nearest targets first.

        `actions_left` stands in for the action points that the miniature really has.
        """
        really_left, done_once = activation_allowance(self.table, things, miniature)
        actions_left = really_left if actions_left is None else actions_left
        if not self.is_open_to(things[miniature], actions_left, done_once):
            return iter(())
        return self.orders_to(things, miniature, sorted(self.destinations(things, miniature)), actions_left)

    def possible_orders(self, things: FieldStore, miniature: PieceId) -> Iterator[MiniatureOrder]:
        """Yield a miniature's orders whatever is left of its activation, even to where it stands already."""
        return self.orders_to(things, miniature, sorted(self.destinations(things, miniature)))

    def order_against(self, things: FieldStore, miniature: PieceId, enemy: PieceId) -> MiniatureOrder | None:
        """Return this order for a miniature against one enemy, or None if the order cannot be aimed at it."""
        if self.spec.kinds and things[enemy]["kind"] not in self.spec.kinds:
            return None
        if self.spec.carrying and not things[miniature]["carries"]:
            return None
        return self.order_at(things, miniature, enemy)

    def order_at(self, things: FieldStore, miniature: PieceId, token: PieceId) -> MiniatureOrder | None:
        """Return this order aimed at a token of any kind, if its conditions and its action's
        rules allow it.
        """
        with suppress(UnansweredFactError):
            return next(self._orders_at_token(things, miniature, token, None), None)
        return None

    def arguments_on_the_spot(self, things: FieldStore, miniature: PieceId) -> Args | None:
        """Return legal arguments for an order that has no target, or None. The position is not checked."""
        args = self._first_arguments(things[miniature])
        with suppress(UnansweredFactError):
            return next(self._completions(things, args, self._params, None), None)
        return None

    def action_arguments(self, things: FieldStore, args: Args) -> Args:
        """Return the arguments of the scenario's action, out of all the names that an order has so far."""
        if self._has_only_arguments:
            return args
        arguments = {name: args[name] for name in self.argument_names if name in args}
        if actor := self._given.get(ACTOR):
            arguments[ACTOR] = actor(things, args)
        return arguments

    def _first_arguments(self, figure: GameObjectFields) -> Args:
        piece = self.rule.piece_argument
        return {ACTOR: figure["owner"], piece: figure["piece"]} if piece else {ACTOR: figure["owner"]}

    def _allows(self, things: FieldStore, args: Args, conditions_only: bool = False) -> bool:
        """Say whether nothing forbids the order yet: its own conditions, and usually its
        action's check too.
        """
        known = args.keys()
        for names, holds in self._conditions:
            if names <= known and not holds(things, args):
                return False
        if conditions_only or self._check is None:
            return True
        return not self._check(things, self.action_arguments(things, args))

    def _completions(
        self,
        things: FieldStore,
        args: Args,
        params: list[ActionParam],
        random: RandomSource | None,
        conditions_only: bool = False,
    ) -> Iterator[Args]:
        """Yield each legal way to add values for these parameters to the arguments chosen so far.

        Moves use generated code for this (`finder_code.py`). An order cannot, because its search starts from
        a miniature and a target that were chosen by position, and is resumed for one variant after another.
        """
        for at, param in enumerate(params):
            if expression := self._given.get(param.name):
                value = expression(things, args)
                if param.name in self.rule.text_arguments:
                    value = self.book.field_rules.wording.phrase(value, things)
                args = {**args, param.name: value}
            elif param.name != self.rule.piece_argument:
                values = [*param.samples(things, self.action_arguments(things, args))]
                is_checked_later = conditions_only and param.name not in self._names_tested
                while values:
                    more = {**args, param.name: values.pop(int(random() * len(values)) if random else 0)}
                    if not (is_checked_later or self._allows(things, more, conditions_only)):
                        continue
                    if at + 1 == len(params):
                        yield more
                    else:
                        yield from self._completions(things, more, params[at + 1 :], random, conditions_only)
                return
        if self._allows(things, args, conditions_only):
            yield args

    def _token_destinations(
        self, things: FieldStore, figure: GameObjectFields, longest_walk: float
    ) -> list[tuple[float, Destination]]:
        if longest_walk < 0:
            return []
        spec, seat, start = self.spec, figure["owner"], figure["at"]
        if spec.marker:
            markers = MARKERS.of(things[GAME])
            tokens = [m for m in markers if things[m]["sign"] == spec.marker and not things[m]["carrier"]]
        else:
            living = things[GAME]["living"]
            tokens = [enemy for side in living if side != seat for enemy in STANDING.of(things[side])]
            if spec.kinds:
                tokens = [enemy for enemy in tokens if things[enemy]["kind"] in spec.kinds]
        ground, within = self.table.ground(things), self.rule.range_of(figure)
        furthest = within + (longest_walk and longest_walk - ROUNDING_ALLOWANCE)  # no path is any shorter
        return [
            (inches, token)
            for token in tokens
            if (inches := ground.distance(start, things[token]["at"])) <= furthest
        ]

    def _orders_at_token(
        self, things: FieldStore, miniature: PieceId, token: PieceId, random: RandomSource | None
    ) -> Iterator[MiniatureOrder]:
        figure, target = things[miniature], things[token]
        first = self._first_arguments(figure) | names_of_target(target, figure["owner"])
        for partial in loop_arguments(self.rule.loop, things, first):
            for args in self._completions(things, partial, self._params, random):
                ground, within = self.table.ground(things), self.rule.range_of(figure)
                inches = ground.path_length_into_range(figure["at"], target["at"], within)
                yield MiniatureOrder(self, miniature, args, token, target["at"], inches)

    def _area_destinations(
        self, things: FieldStore, figure: GameObjectFields, first: Args, longest_walk: float
    ) -> list[tuple[float, Destination]]:
        rule, ground, found = self.rule, self.table.ground(things), list[tuple[float, Destination]]()
        seat, start, within = figure["owner"], figure["at"], rule.range_of(figure)
        has_forbidden_spots = self.spec.outside_zone or self.spec.apart
        for partial in loop_arguments(rule.loop, things, first):
            for args in self._completions(things, partial, self._params_for_the_area, None, True):
                area = self._area(things, args) if self._area else None
                goal, inches = (
                    ground.path_to_area(start, self.table.areas[area], within) if area else (start, 0.0)
                )
                if has_forbidden_spots and (
                    spot_fault(ground, rule, things, seat, goal if inches else start)
                    or (inches and self.spec.apart)
                ):
                    if not (area and (spot := self._free_spot(things, figure, area))):
                        continue
                    goal, inches = spot, ground.path_length(start, spot)
                if inches <= longest_walk:
                    found.append((inches, WalkDestinationInArea(len(found), args, area, goal, inches)))
        return found

    def _free_spot(self, things: FieldStore, figure: GameObjectFields, area: str) -> Point | None:
        """Return the nearest point in range of an area where the order is allowed, with room for rounding."""
        ground, seat, room = self.table.ground(things), figure["owner"], ROUNDING_ALLOWANCE
        spots = ground.points_around(self.table.areas[area], self.rule.range_of(figure))
        for x, y in sorted(spots, key=lambda spot: ground.path_length(figure["at"], spot)):
            corners = ((x - room, y - room), (x + room, y - room), (x - room, y + room), (x + room, y + room))
            if ground.depth_inside((x, y), ground.edges) > 0 and not any(
                spot_fault(ground, self.rule, things, seat, corner) for corner in corners
            ):
                return x, y
        return None


def walk_to(
    plain_walk: LegalOrderFinder, things: FieldStore, miniature: PieceId, goal: Point
) -> MiniatureOrder:
    """Return the order to walk to a point, or as far towards it as the miniature's action points allow.

    A walk that is only a hair longer than a whole number of moves stops there, to save an action point.
    """
    figure, ground = things[miniature], plain_walk.table.ground(things)
    inches, pace = ground.path_length(figure["at"], goal), plain_walk.table.pace_of(things, figure)
    if inches > pace and 0 < inches % pace < _NOT_WORTH_AN_ACTION:
        goal = ground.walk_towards(figure["at"], goal, inches - inches % pace)
        inches = ground.path_length(figure["at"], goal)
    return MiniatureOrder(plain_walk, miniature, {ACTOR: figure["owner"]}, None, goal, inches)


def names_of_target(target: GameObjectFields, seat: Seat) -> Args:
    """Return what an order's expressions can read of its target.

    A marker with no owner counts as the seat's.
    """
    if "sign" in target:
        return {"whose": target["owner"] or seat, "number": target["number"]}
    return {"foe": target["owner"], "kind": target["kind"], "cost": target["cost"], "target": target["piece"]}
