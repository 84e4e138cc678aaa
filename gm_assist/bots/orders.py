"""The orders that a miniature can be given, found from the scenario's table and its actions' own checks."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from math import dist
from typing import NamedTuple, TypeAlias

from gm_assist.bots.legal_moves import Known, MoveSearch
from gm_assist.engine.arguments.param import ACTOR, Param
from gm_assist.engine.rules.check import compiled_check
from gm_assist.engine.rules.rulebook import Rulebook
from gm_assist.errors import Unanswered
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.battlefield.ground import ROUNDING_ALLOWANCE, ground_of
from gm_assist.mechanics.miniatures.activation import left_to, spot_fault, walks_for
from gm_assist.mechanics.miniatures.rules import OrderRule, Tabletop
from gm_assist.mechanics.miniatures.store import MARKERS, STANDING, can_act, markers_lettered
from gm_assist.mechanics.playtest_model.model import BotMove
from gm_assist.scenario.codegen import as_function
from gm_assist.scenario.expressions.loops import loop_arguments
from gm_assist.scenario.field_store import GAME, Args, FieldStore, PieceId, Seat, Thing

ORDER = "~order"
"""Where a choice's arguments keep the `Order`."""
HOLD = "~hold"
"""Where they keep a miniature that is to do nothing more."""
PLACES = "~places"
"""Where they keep the commands that move a side's miniatures in deployment."""
_WHIM = 0.5
"""A bot goes for the nearest aim, but judges each distance as up to this much longer than it is."""


class Order(NamedTuple):
    """Which miniature, where, and what."""

    search: "OrderSearch"
    miniature: PieceId
    names: Args
    """What its expressions can read, with its action's arguments."""
    aim: PieceId | str | None
    """An enemy, a marker, or an area's key."""
    goal: Point
    gap: float
    """The inches that there are to walk."""

    @property
    def gist(self) -> "Gist":
        return self.search.rule.number, self.miniature, self.aim


Gist: TypeAlias = tuple[int, PieceId, PieceId | str | None]
"""An order's kind, miniature and aim."""


class OrderSearch(MoveSearch):
    """One kind of order. It has no odds for a bot to roll: the scheduler carries it out."""

    is_declared = True

    def __init__(
        self, rule: OrderRule, table: Tabletop, book: Rulebook, ruled_out: Collection["Gist"] = ()
    ) -> None:
        super().__init__(BotMove(rule.spec.action, table.phases, {}), book)
        self.rule, self.table, self.spec, self._ruled_out = rule, table, rule.spec, ruled_out
        self._params = (
            [one for one in self.action.params if not one.chance and one.name != ACTOR] if self.action else []
        )
        self._tests = [(names, as_function(test)) for names, test in rule.tests]
        self._given = {name: as_function(value) for name, value in rule.given.items()}
        self._tested = {name for names, _ in rule.tests for name in names}
        if rule.loop or rule.given:  # what those give is first tested with the next argument
            self._tested.update(self.names)
        self._cost, self._pursues = as_function(rule.cost), as_function(rule.pursues)
        self._check = compiled_check(self.action) if self.action else None
        self._area = rule.area and as_function(rule.area)
        self._only_walks, self._at_a_token = rule.only_walks, rule.needs_an_enemy or bool(rule.spec.marker)
        self._names_are_arguments = ACTOR in self.names and not (rule.loop or rule.given or self._at_a_token)
        dropped = {other.spec.drops for other in table.orders}
        self._set_out = None if rule.spec.marker in dropped else rule.spec.marker
        self.chooses_arguments = any(
            one.name not in (*rule.given, rule.piece_argument) for one in self._params
        )
        # An area is known before the arguments that do not name it, so only the nearest needs those.
        named = max((at for at, one in enumerate(self._params, 1) if one.name in rule.area_reads), default=0)
        self._before_the_area, self._after_the_area = self._params[:named], self._params[named:]

    def is_in_play(self, things: FieldStore) -> bool:
        """Whether this game has its action, and the markers that it is aimed at."""
        if self.action and not self.action.in_play(things):
            return False
        return not self._set_out or bool(markers_lettered(things, self._set_out))

    @cached_property
    def find_one(self) -> Callable[[FieldStore, Seat, Callable[[], float], Known], Args | None]:
        def find_one(
            things: FieldStore, seat: Seat, random: Callable[[], float], known: Known
        ) -> Args | None:
            miniature, left = drawn_miniature(self.table, things, seat, random, known)
            order = next(self.orders(things, miniature, random, left), None)
            return order and {ACTOR: seat, ORDER: order}

        return find_one

    @cached_property
    def find(self) -> Callable[[FieldStore, Seat, int, Callable[[], float]], list[Args]]:
        def find(things: FieldStore, seat: Seat, most: int, random: Callable[[], float]) -> list[Args]:
            able = sorted(can_act(things, seat), key=lambda _: random())
            each = [list(islice(self.orders(things, one, random), most)) for one in able[:most]]
            found = (own[rank] for rank in range(most) for own in each if rank < len(own))
            return [{ACTOR: seat, ORDER: order} for order in islice(found, most)]

        return find

    def cost(self, things: FieldStore, seat: Seat) -> int:
        """In AP, apart from walking."""
        return 0 if self._only_walks else max(int(self._cost(things, {ACTOR: seat})), 0)

    def orders(
        self,
        things: FieldStore,
        miniature: PieceId,
        random: Callable[[], float] | None = None,
        state: tuple[int, tuple[int, ...]] | None = None,
    ) -> Iterator[Order]:
        """The nearest aims first. With `random` they are a bot's, which leaves out what is not worth it.

        `state` is what `left_to` gives, if that is known.
        """
        own, (left, done) = things[miniature], state or left_to(self.table, things, miniature)
        if not left or self.rule.number in done or (self.spec.carrying and not own["carries"]):
            return
        names = self._first_names(own)
        try:
            if not self._allows(things, names, ACTOR in self._given):
                return
            cost, pursues = self.cost(things, own["owner"]), not random or self._pursues(things, names)
            furthest = 1000 if pursues else (left - cost) * self.table.pace_of(things, own)
            find = self._at_tokens if self._at_a_token else self._at_areas
            for order in find(things, miniature, names, furthest, random):
                if self._ruled_out and order.gist in self._ruled_out:
                    continue
                if order.gap or 0 < cost <= left or (not cost and not self._only_walks):
                    yield order
        except Unanswered:  # it reads a fact that is not in this game
            return

    def aims(self, things: FieldStore, miniature: PieceId) -> Iterator[Order]:
        """Its orders however far off, and even where the miniature stands already."""
        names = self._first_names(things[miniature])
        with suppress(Unanswered):
            if self._allows(things, names, ACTOR in self._given):
                find = self._at_tokens if self._at_a_token else self._at_areas
                yield from find(things, miniature, names, 1000, None)

    def against(self, things: FieldStore, miniature: PieceId, enemy: PieceId) -> Order | None:
        """The order that `orders` would give for one enemy."""
        spec = self.spec
        if (spec.kinds and things[enemy]["kind"] not in spec.kinds) or (
            spec.carrying and not things[miniature]["carries"]
        ):
            return None
        with suppress(Unanswered):
            if not self.rules_out((self.rule.number, miniature, enemy)):
                return self.aimed_at(things, miniature, enemy)
        return None

    def rules_out(self, gist: Gist) -> bool:
        """Whether a person has called such an order impossible."""
        return gist in self._ruled_out

    def can_finish(self, things: FieldStore, order: Order, pace: float | None = None) -> bool:
        """Whether the miniature gets there in this activation, with the AP to act."""
        own = things[order.miniature]
        walks = walks_for(order.gap, pace or self.table.pace_of(things, own))
        return walks + self.cost(things, own["owner"]) <= left_to(self.table, things, order.miniature)[0]

    def on_the_spot(self, things: FieldStore, miniature: PieceId) -> Args | None:
        """The names for an order that is aimed at nothing, if it is allowed, wherever the miniature is."""
        return next(self._completed(things, self._first_names(things[miniature]), self._params, None), None)

    def aimed_at(self, things: FieldStore, miniature: PieceId, aim: PieceId) -> Order | None:
        """This order against one enemy, if the scenario's action allows it, whoever's go it is."""
        own = things[miniature]
        names = self._first_names(own) | names_of(things[aim], own["owner"])
        for scope in loop_arguments(self.rule.loop, things, names):
            for way in self._completed(things, scope, self._params, None):
                gap = ground_of(self.table.areas, things).path_length_into_range(
                    own["at"], things[aim]["at"], self.rule.range_of(own)
                )
                return Order(self, miniature, way, aim, things[aim]["at"], gap)
        return None

    def arguments(self, things: FieldStore, names: Args) -> Args:
        """Those of its action, as far as they are known."""
        if self._names_are_arguments:
            return names
        args = {name: names[name] for name in self.names if name in names}
        if actor := self._given.get(ACTOR):
            args[ACTOR] = actor(things, names)
        return args

    def _first_names(self, own: Thing) -> Args:
        piece = self.rule.piece_argument
        return {ACTOR: own["owner"], piece: own["piece"]} if piece else {ACTOR: own["owner"]}

    def _allows(self, things: FieldStore, names: Args, tests_only: bool = False) -> bool:
        known = names.keys()
        for needed, test in self._tests:
            if needed <= known and not test(things, names):
                return False
        return tests_only or not (self._check and self._check(things, self.arguments(things, names)))

    def _completed(
        self,
        things: FieldStore,
        names: Args,
        params: list[Param],
        random: Callable[[], float] | None,
        tests_only: bool = False,
    ) -> Iterator[Args]:
        """Each legal way to give these of the action's arguments."""
        for place, param in enumerate(params):
            if value := self._given.get(param.name):
                given = value(things, names)
                worded = param.name in self.rule.worded
                names = {
                    **names,
                    param.name: self.book.field_rules.wording.phrase(given, things) if worded else given,
                }
            elif param.name != self.rule.piece_argument:
                values = [*param.samples(things, self.arguments(things, names))]
                untested = tests_only and param.name not in self._tested  # the check comes later
                while values:
                    way = {**names, param.name: values.pop(int(random() * len(values)) if random else 0)}
                    if not (untested or self._allows(things, way, tests_only)):
                        continue
                    if place + 1 == len(params):
                        yield way
                    else:
                        yield from self._completed(things, way, params[place + 1 :], random, tests_only)
                return
        if self._allows(things, names, tests_only):
            yield names

    def _at_tokens(
        self,
        things: FieldStore,
        miniature: PieceId,
        names: Args,
        furthest: float,
        random: Callable[[], float] | None,
    ) -> Iterator[Order]:
        own, spec = things[miniature], self.spec
        seat, at, within = own["owner"], own["at"], self.rule.range_of(own)
        if spec.marker:
            aims = [
                one
                for one in MARKERS.of(things[GAME])
                if things[one]["sign"] == spec.marker and not things[one]["carrier"]
            ]
        else:
            aims = [
                one for other in things[GAME]["living"] if other != seat for one in STANDING.of(things[other])
            ]
            aims = [one for one in aims if things[one]["kind"] in spec.kinds] if spec.kinds else aims
        most = furthest + within - ROUNDING_ALLOWANCE if furthest > 0 else within if furthest == 0 else -1
        near = [(length, one) for one in aims if (length := dist(at, things[one]["at"])) <= most]
        if random and len(near) > 1:
            near = [(length * (1 + _WHIM * random()), one) for length, one in near]
        for _, aim in sorted(near):
            target = things[aim]
            for scope in loop_arguments(self.rule.loop, things, names | names_of(target, seat)):
                for way in self._completed(things, scope, self._params, random):
                    yield Order(
                        self,
                        miniature,
                        way,
                        aim,
                        target["at"],
                        ground_of(self.table.areas, things).path_length_into_range(at, target["at"], within),
                    )

    def _at_areas(
        self,
        things: FieldStore,
        miniature: PieceId,
        names: Args,
        furthest: float,
        random: Callable[[], float] | None,
    ) -> Iterator[Order]:
        own, rule = things[miniature], self.rule
        found: list[tuple[float, int, Args, str | None, Point, float]] = []
        seat, at, within = own["owner"], own["at"], rule.range_of(own)
        is_fussy = self.spec.outside_zone or self.spec.apart
        for scope in loop_arguments(rule.loop, things, names):
            for way in self._completed(things, scope, self._before_the_area, None, tests_only=True):
                key = self._area(things, way) if self._area else None
                goal, gap = (
                    ground_of(self.table.areas, things).path_to_area(at, self.table.areas[key], within)
                    if key
                    else (at, 0.0)
                )
                if is_fussy and (
                    spot_fault(ground_of(self.table.areas, things), rule, things, seat, goal if gap else at)
                    or (gap and self.spec.apart)
                ):
                    if not (key and (spot := self._free_spot(things, own, key))):
                        continue
                    goal, gap = spot, dist(at, spot)
                if random and key and self.spec.most and self._only_walks:
                    area = self.table.areas[key]
                    there = sum(
                        ground_of(self.table.areas, things).is_at_area(things[one]["at"], area, within)
                        for one in STANDING.of(things[seat])
                    )
                    if not gap and there <= self.spec.most:
                        return
                    if there >= self.spec.most:
                        continue
                if gap <= furthest:
                    found.append(
                        (gap * (1 + _WHIM * random()) if random else gap, len(found), way, key, goal, gap)
                    )
        for _, _, way, key, goal, gap in sorted(found):
            for whole in self._completed(things, way, self._after_the_area, random):
                yield Order(self, miniature, whole, key, goal, gap)

    def _free_spot(self, things: FieldStore, own: Thing, key: str) -> Point | None:
        """The nearest place in range at which the order can be carried out, with a little room to spare."""
        area, edges, seat = self.table.areas[key], self.table.areas["edges"], own["owner"]
        for x, y in sorted(
            ground_of(self.table.areas, things).points_around(area, self.rule.range_of(own)),
            key=lambda spot: dist(spot, own["at"]),
        ):
            around = (
                (x - ROUNDING_ALLOWANCE, y - ROUNDING_ALLOWANCE),
                (x + ROUNDING_ALLOWANCE, y - ROUNDING_ALLOWANCE),
                (x - ROUNDING_ALLOWANCE, y + ROUNDING_ALLOWANCE),
                (x + ROUNDING_ALLOWANCE, y + ROUNDING_ALLOWANCE),
            )
            if ground_of(self.table.areas, things).depth_inside((x, y), edges) > 0 and not any(
                spot_fault(ground_of(self.table.areas, things), self.rule, things, seat, one)
                for one in around
            ):
                return x, y
        return None


def drawn_miniature(
    table: Tabletop, things: FieldStore, seat: Seat, random: Callable[[], float], known: Known
) -> tuple[PieceId, tuple[int, tuple[int, ...]]]:
    """Any that can act, with what `left_to` gives. It stays the same until the game changes."""
    if "miniature" not in known:
        able = can_act(things, seat)
        known["miniature"] = able[int(random() * len(able))]
        known["left"] = left_to(table, things, known["miniature"])
    return known["miniature"], known["left"]


def names_of(target: Thing, seat: Seat) -> Args:
    """What an order's expressions can read of its aim. A marker that is nobody's is taken as the seat's."""
    if "sign" in target:
        return {"whose": target["owner"] or seat, "number": target["number"]}
    return {"foe": target["owner"], "kind": target["kind"], "cost": target["cost"], "target": target["piece"]}
