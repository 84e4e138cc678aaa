"""Chooses where a bot's miniature makes for, which is the last line of its order list.

A bot dodges and waits by inches that it cannot be sure of, and may fear enemies that are not there. So one
imagined walk is a poor guide to what it wants, and it is followed for several activations.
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
"""For how many turns after this one a miniature is followed, to see where it is going."""
_TURNS_TO_FORCE_A_FIGHT = 2
"""With only so many turns to follow, a side that is level stops waiting for the enemy to come."""
_ALL_THE_WAY = 4
"""The factor on a miniature's move that lets it cross the table in one activation."""
_A_FLIGHT = 0.8
"""The share of its whole move that a miniature must go away from enemies, for that to be worth an order."""


class HeadingChooser:
    """Asks a bot where one of its miniatures is going, and decides how warily it should go."""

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
        """How many turns follow this one."""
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
        """Return the landmark that best explains a walk of the miniature's."""
        return heading_of_walk(self._book, self._things, self._miniature, start, end)

    def of_plan(self, plan: ImaginedActivation) -> Landmark:
        """Return where a plan takes the miniature: to an order's target, or else where its walk suggests."""
        for order in (*plan.deeds, *plan.orders[-1:]):
            if aim := target_of(self._things, order):
                return (
                    replace(aim, only=None) if isinstance(aim, Enemies) and order.finder.spec.attack else aim
                )
        return self.of_walk(self._start, plan.end)

    # Choosing the heading

    def choose(self, plan: ImaginedActivation) -> Landmark:
        """Return where the miniature goes if it can do none of a plan's deeds."""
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
        """Return the first objective that the bot is found to want, or else the enemy that it would chase."""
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
        """Yield where the miniature goes in ever easier circumstances.

        Those are the map as it is, the map with its rivals at home, and then also with one last move that can
        take it anywhere. Failing those, it goes to the nearest place that the file has an order for.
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
        """Return where a plan leads, if the miniature goes on in the next turns and nothing else moves."""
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
        """Say whether the miniature runs from enemies who have a special order for its kind."""
        hunts = (finder.spec for finder in self._request.finders if finder.spec.enemy)
        return isinstance(heading, AwayFrom) and any(self._figure["kind"] in spec.kinds for spec in hunts)

    def _escort_post(self) -> Place | None:
        """Return where the side's drifting marker is bound, if the file has an order to stand by that marker.

        A miniature that only kept near the marker would trail behind it, and let an enemy stand in its way.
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
        """Return the inches from every enemy at which a move for a heading should stop, or 0 to press on.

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
        """Say whether it pays to arrive early: to score in every turn, to do something, or to escort."""
        return (
            any(phase.scoring for phase in self._book.schedule.stages["turn"])
            or bool(self._figure["carries"])
            or (isinstance(heading, Enemies) and bool(heading.kinds))
            or heading in (*self.places_of_work(), self._escort_post())
        )
