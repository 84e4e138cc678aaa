"""Chooses a miniature's *heading*: the landmark that it moves towards if it has nothing better to do.

The heading becomes the last line of the bot's order list. It is read from *plans*, which are simulated
activations (`ImaginedActivation`). One plan is a poor guide, because a bot dodges and waits on the strength
of positions that the map only guesses. So the miniature is simulated for several turns.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import ceil, dist, inf

from gm_assist.autoplay.choices import MiniatureOrderRequest
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.projected_scores import projected_vp
from gm_assist.autoplay.real_table.estimate import inches_of_movement, striking_distance
from gm_assist.autoplay.real_table.imagining import Changes, Imagination, ImaginedActivation
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    TOUCHING,
    AwayFrom,
    Enemies,
    Landmark,
    Place,
    heading_of_walk,
    inches_to,
    is_an_objective,
    objective_orders,
    own_drifting_marker,
    rivals_of,
    target_of,
)
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import BattlefieldArea, Point
from gm_assist.mechanics.miniatures.store import ZONES
from gm_assist.scenario.field_store import GAME, PieceId

_TURNS_FORESEEN = 2
"""The number of future turns that are simulated to find out where a miniature is going."""
_TURNS_TO_FORCE_A_FIGHT = 2
"""The number of remaining turns at which a side that is tied on VP stops waiting and seeks a fight."""
_ALL_THE_WAY = 4
"""The multiplier of a miniature's move that lets it cross the table in one simulated activation."""
_A_FLIGHT = 0.8
"""The fraction of its full move that a miniature must retreat for its heading to be "away from enemies".

A shorter retreat is treated as a dodge, and the miniature is told to stay where it is.
"""


class HeadingChooser:
    """Chooses a miniature's heading by simulating its bot, and how far it keeps from enemies on the way."""

    def __init__(
        self, imagination: Imagination, game: Game, request: MiniatureOrderRequest, miniature: PieceId
    ) -> None:
        self._imagination, self._request, self._miniature = imagination, request, miniature
        self._book, self._things, self._table = game.book, game.state.things, orders_of(game.book).table
        self._figure = self._things[miniature]
        self._start: Point = self._figure["at"]
        self._enemies = Enemies(rivals_of(self._things, request.seat)).members(self._things)
        self._inches = inches_of_movement(self._table, self._things, miniature)
        self._objectives = sorted(
            objective_orders(self._book, self._things, miniature), key=lambda order: order.walk_length
        )
        last_turn = game.book.schedule.last_turn(self._things)
        self.turns_left = inf if last_turn is None else last_turn - self._things[GAME]["turn"]
        """The number of turns left after the current turn, or infinity if the game has no last turn."""
        points = projected_vp(game, request.seat)
        lead = points[request.seat] - max(
            (points[rival] for rival in rivals_of(self._things, request.seat)), default=0
        )
        self._must_fight = (
            bool(self._enemies)
            and game.book.has_vp
            and (lead < 0 or (lead == 0 and self.turns_left <= _TURNS_TO_FORCE_A_FIGHT))
        )
        """Whether waiting would not win the game, so that a miniature with no objective should close in."""

    # Naming where an imagined activation goes

    def of_walk(self, start: Point, end: Point) -> Landmark:
        """Return the landmark that best describes the miniature's move from `start` to `end`."""
        return heading_of_walk(self._book, self._things, self._miniature, start, end)

    def of_plan(self, plan: ImaginedActivation) -> Landmark:
        """Return a plan's destination: the target of its orders, or else the landmark that it nears."""
        for order in (*plan.deeds, *plan.orders[-1:]):
            if aim := target_of(self._things, order):
                return (
                    replace(aim, only=None) if isinstance(aim, Enemies) and order.finder.spec.attack else aim
                )
        return self.of_walk(self._start, plan.end)

    # Choosing the heading

    def choose(self, plan: ImaginedActivation) -> Landmark:
        """Return the miniature's heading: where it goes if none of the plan's actions proves possible."""
        heading = self._wanted_by_the_bot(plan)
        return heading if heading in self.places_of_work() else self._escort_post() or heading

    def places_of_work(self) -> list[Landmark]:
        """List the places and markers where the miniature could do something, the nearest first."""
        return [*self._targets(one for one in self._objectives if not one.finder.rule.only_walks)]

    def rivals_at_home(self) -> Changes:
        """Return the changes that put every enemy back in the middle of its deployment zone."""
        things = self._things
        return {
            (enemy, "at"): BattlefieldArea(*ZONES.of(things[things[enemy]["owner"]])[0][0]).middle
            for enemy in self._enemies
        }

    def _targets(self, orders: Iterable[MiniatureOrder]) -> Iterator[Landmark]:
        return filter(None, (target_of(self._things, order) for order in orders))

    def _peacefully(self, changes: Changes) -> ImaginedActivation:
        return self._imagination.peaceful_activation(self._miniature, changes)

    def _wanted_by_the_bot(self, plan: ImaginedActivation) -> Landmark:
        """Return the heading that the bot's simulated moves point to.

        A miniature that flees from enemies who hunt its kind keeps fleeing. Otherwise the heading is the
        first objective among `_wishes`, or else an enemy to close with, or else wherever the plan goes.
        """
        chased = self.of_plan(plan) if plan.attack and plan.chased else None
        plan = self._peacefully({}) if plan.attack else plan
        if self._is_hunted(heading := self.of_plan(plan)):
            return heading
        if objective := next(filter(is_an_objective, self._wishes(plan)), None):
            return objective
        if self._must_fight:
            return chased or Enemies(rivals_of(self._things, self._request.seat))
        is_a_dodge = isinstance(heading, AwayFrom) and dist(plan.start, plan.end) < _A_FLIGHT * self._inches
        return chased or (STAY if is_a_dodge else heading)

    def _wishes(self, plan: ImaginedActivation) -> Iterator[Landmark]:
        """Yield candidate headings, from simulations that make it ever easier to reach an objective.

        The first use the map as it is. The next puts the enemies back in their deployment zones, and the last
        also makes it the final turn and lets the miniature cross the table. After those come the targets of
        the scenario's objective orders, the nearest first.
        """
        yield self._followed(plan, {})
        yield self.of_plan(plan)
        unopposed = self.rivals_at_home()
        yield self._followed(self._peacefully(unopposed), unopposed)
        last_move: Changes = {
            (self._miniature, "move"): _ALL_THE_WAY * self._figure["move"],
            (GAME, "turn"): self._book.schedule.last_turn(self._things) or self._things[GAME]["turn"],
        }
        yield self.of_plan(self._peacefully({**unopposed, **last_move}))
        yield from self._targets(self._objectives)

    def _followed(self, plan: ImaginedActivation, changes: Changes) -> Landmark:
        """Return where the miniature ends up heading if a plan is continued for the next few turns.

        The later activations have no attacks, and nothing else on the map moves.
        """
        for ahead in range(1, int(min(self.turns_left, _TURNS_FORESEEN)) + 1):
            if self._has_come_to_an_end(plan):
                break
            turn = self._things[GAME]["turn"] + ahead
            later: Changes = {(self._miniature, "at"): plan.end, (GAME, "turn"): turn}
            plan = self._peacefully({**changes, **later})
        return self.of_plan(plan)

    def _has_come_to_an_end(self, plan: ImaginedActivation) -> bool:
        if any(deed.target is not None for deed in plan.deeds) or dist(plan.start, plan.end) < TOUCHING:
            return True
        heading = self.of_plan(plan)
        region = heading.region(self._table, self._things, plan.end)
        return is_an_objective(heading) and region.contains(plan.end)

    def _is_hunted(self, heading: Landmark) -> bool:
        """Say whether the heading is a retreat, and a scenario's order targets this miniature's kind."""
        hunts = (finder.spec for finder in self._request.finders if finder.spec.enemy)
        return isinstance(heading, AwayFrom) and any(self._figure["kind"] in spec.kinds for spec in hunts)

    def _escort_post(self) -> Place | None:
        """Return the destination of the side's self-moving marker, if the miniature is to escort that marker.

        The result is None unless the scenario has an order to stand by the marker. A miniature that only kept
        near the marker would trail behind it, and let an enemy stand in its way.
        """
        if marker := own_drifting_marker(self._table, self._things, self._request.seat):
            sign = self._things[marker.token]["sign"]
            area = next(self._table.areas[one.to] for one in self._table.spec.drifts if one.marker == sign)
            for order in self._objectives:
                if order.target == marker.token and order.finder.rule.only_walks:
                    return Place(area, order.finder.spec.within or 0)
        return None

    # Going warily

    def clearance(self, heading: Landmark) -> int:
        """Return how many inches the miniature should keep from enemies on its way to a heading, or 0.

        Whoever walks into charge range gives the enemy the first blow. So a miniature stays out of it for as
        long as it has a turn to spare, unless it is in a race, or its side needs a fight.
        """
        if (
            not self._table.kit
            or heading == STAY
            or isinstance(heading, AwayFrom)
            or self._is_a_race(heading)
        ):
            return 0
        if self._must_fight and not is_an_objective(heading):
            return 0
        gap = inches_to(heading.region(self._table, self._things, self._start), self._start)
        if (self.turns_left - 1) * self._inches < gap * is_an_objective(heading):
            return 0
        fighters = (self._things[enemy] for enemy in self._enemies if "stats" in self._things[enemy])
        return ceil(
            max((striking_distance(self._table, self._things, fighter) for fighter in fighters), default=0)
        )

    def _is_a_race(self, heading: Landmark) -> bool:
        """Say whether the miniature gains by reaching a heading early, and so should not hang back.

        It gains if VP are scored every turn, if it carries a marker, or if it has an action to take, a
        particular kind of enemy to catch or a marker to escort there.
        """
        return (
            any(phase.scoring for phase in self._book.schedule.stages["turn"])
            or bool(self._figure["carries"])
            or (isinstance(heading, Enemies) and bool(heading.kinds))
            or heading in (*self.places_of_work(), self._escort_post())
        )
