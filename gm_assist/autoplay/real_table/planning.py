"""Writes a bot's order list, by simulating its activation on the map and on variants of the map.

The activation is simulated with the map as it is, with the miniature faster and slower, with the miniature
already at its heading (destination) or its nearest objective, and with each rival's nearest miniature in
range. Each simulation gives a *plan* (`ImaginedActivation`), and each different plan becomes a *line*: one
conditional instruction of the list. A plan's *deeds* are its orders other than moves.

In a game with secret aims only the unchanged map is simulated, because a list of what the bot would have done
would reveal more than its actual move does.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from gm_assist.autoplay.choices import Bot, MiniatureOrderRequest
from gm_assist.autoplay.models import role_field
from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.estimate import inches_of_movement
from gm_assist.autoplay.real_table.headings import HeadingChooser
from gm_assist.autoplay.real_table.imagining import (
    Changes,
    CopyableSituation,
    Imagination,
    ImaginedActivation,
    is_left_to_chance,
)
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    TOUCHING,
    AwayFrom,
    Enemies,
    Landmark,
    Place,
    inches_to,
    is_an_objective,
    rivals_of,
    room_for_a_marker,
    scoring_places,
    target_of,
)
from gm_assist.autoplay.real_table.lines import LineKind, OrderLine, OrderList, list_in_words
from gm_assist.engine.model.viewers import TABLE, may_see
from gm_assist.engine.run.game import Game
from gm_assist.mechanics.battlefield.geometry import Point
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.attempts import spot_fault
from gm_assist.mechanics.miniatures.profiles import MELEE_REACH
from gm_assist.scenario.field_store import GAME, Seat

MOST_LINES = 4
_LONGEST = 340
"""The length, in characters, above which an order list is trimmed to be read quickly on a small screen."""
_FASTER, _SLOWER = 1.4, 0.6
"""The multipliers of a miniature's move that simulate its goal being nearer or further than on the map."""
_ERROR_OF_THE_MAP = 12.0
"""The assumed error of the map: how many inches nearer an enemy may be on the real table."""
_LAST_TURNS = 2
"""The number of final turns in which a miniature with an objective will not leave its route to attack."""


def has_secret_aims(game: Game) -> bool:
    """Say whether any player has a hidden role, or any of the scenario's scoring depends on a secret."""
    book, things = game.book, game.state.things
    role = book.field_rules.fields["player"].get(role_field(book) or "")
    if role and not all(may_see(things, TABLE, seat, role) for seat in things[GAME]["living"]):
        return True
    scorings = (phase.scoring for phase in book.schedule.phases.values() if phase.scoring)
    return any(group.secrets for scoring in scorings for group in scoring.groups)


def write_order_list(
    bot: Bot, situation: CopyableSituation, request: MiniatureOrderRequest, *, has_looked: bool
) -> OrderList:
    """Return the order list for a bot's next activation.

    `has_looked` says that the player has already told the bot what its miniature can reach.
    """
    writer = _OrderListWriter(Imagination(bot, situation, request), situation.game, request)
    lines = (
        writer.guarded_lines(has_looked=has_looked)
        if has_secret_aims(situation.game)
        else writer.open_lines()
    )
    return OrderList(request.seat, writer.miniature, tuple(lines))


class _OrderListWriter:
    """Asks a bot about its next activation, and turns its answers into lines."""

    def __init__(self, imagination: Imagination, game: Game, request: MiniatureOrderRequest) -> None:
        self._imagination, self._request, self._book, self._things = (
            imagination,
            request,
            game.book,
            game.state.things,
        )
        self._base = imagination.activation()
        """The bot's simulated activation on the unchanged map."""
        self.miniature, self._table = self._base.miniature, orders_of(game.book).table
        self._figure, self._enemies = (
            self._things[self.miniature],
            Enemies(rivals_of(self._things, request.seat)),
        )
        self._start: Point = self._figure["at"]
        self._inches = inches_of_movement(self._table, self._things, self.miniature)
        self._headings = HeadingChooser(imagination, game, request, self.miniature)

    # The two kinds of list

    def guarded_lines(self, *, has_looked: bool) -> list[OrderLine]:
        """Return the lines for a game with secret aims, using only the bot's plan on the unchanged map.

        If that plan has no deeds and an enemy may be in reach, a `LOOK` line asks the player about enemies,
        unless `has_looked` says that they have already answered.
        """
        base = self._base
        if lines := self._lines_of(base, is_guarded=True)[:1]:
            return [*self._first_of_several(lines[0]), *lines, _move(lines[0].target or lines[0].heading)]
        last = _move(self._headings.of_walk(base.start, base.end))
        if has_looked or not any(map(self._may_be_in_reach, self._enemies.sides)):
            return [last]
        return [OrderLine(LineKind.LOOK, self._enemies), last]

    def open_lines(self) -> list[OrderLine]:
        """Return the lines for a game without secret aims, which also cover likely errors in the map.

        The least needed lines are dropped to keep within `MOST_LINES` and `_LONGEST`.
        """
        heading = self._headings.choose(self._base)
        own, nearer, further = (
            [self._bound_for(heading, line) for line in lines] for lines in self._candidate_lines(heading)
        )
        opportunity = self._attack_of_opportunity(heading)
        lines = self._without_repeats(self._by_priority(own, [*nearer, *own, *further], opportunity))
        most_needed_first = dict.fromkeys((*own[:1], *opportunity, *nearer, *own, *further))
        kept = [line for line in most_needed_first if line in lines][: MOST_LINES - 1]
        last = OrderLine(LineKind.MOVE, heading=heading, clearance=self._headings.clearance(heading))
        while True:
            found = [*(self._for_the_last_turn(line) for line in lines if line in kept), last]
            words = " ".join(list_in_words(self._book, self._things, self.miniature, found))
            if len(kept) < 2 or len(words) <= _LONGEST:
                return found
            kept.pop()

    def _candidate_lines(self, heading: Landmark) -> tuple[list[OrderLine], ...]:
        """Return three lists of candidate lines: for the unchanged map, a nearer goal and a further goal."""
        own, nearer = self._lines_of(self._base), self._lines_of(self._at_speed(_FASTER))[:1]
        further = self._lines_of(self._at_speed(_SLOWER))[:1] if self._base.deeds else []
        if not any(line.kind is LineKind.ACT_AT_TARGET for line in own):
            nearer += self._on_arrival(heading)
        for nearest in self._headings.places_of_work()[:1]:
            further += self._on_arrival(nearest) if nearest != heading else []
        return own, nearer, further

    def _by_priority(
        self, own: list[OrderLine], candidates: list[OrderLine], opportunity: list[OrderLine]
    ) -> list[OrderLine]:
        """Sort candidate lines into the order in which the player should check them.

        Lines that act on a target without attacking come first. Attacks come next if the bot attacks on the
        unchanged map, and otherwise last.
        """
        aimed = [line for line in candidates if not line.is_an_attack and line.target is not None]
        others = [line for line in candidates if not line.is_an_attack and line.target is None]
        attacks = [*[line for line in (*own, *candidates) if line.is_an_attack][:1], *opportunity]
        return [*aimed, *attacks, *others] if self._base.attack else [*aimed, *others, *attacks]

    def _for_the_last_turn(self, line: OrderLine) -> OrderLine:
        """In the last turn, allow an attack on the way to a place only if the miniature still gets there.

        Any other line is returned unchanged.
        """
        is_bound_for_a_place = isinstance(line.heading, Place) and is_an_objective(line.heading)
        if line.kind is LineKind.ATTACK_ON_THE_WAY and is_bound_for_a_place and not self._headings.turns_left:
            return replace(line, must_arrive=True)
        return line

    def _first_of_several(self, line: OrderLine) -> list[OrderLine]:
        """Return an `ACT_AND_THINK` version of a line, so that the bot can give a further order after it.

        The result is empty unless the line is a single one-point deed on an enemy, and the bot plans more
        deeds.
        """
        is_one_action = len(line.deeds) == line.action_points(self._things) == 1
        is_on_an_enemy = line.kind is LineKind.ACT_AT_TARGET and isinstance(line.target, Enemies)
        if is_one_action and is_on_an_enemy and len(self._base.deeds) > 1:
            return [OrderLine(LineKind.ACT_AND_THINK, line.target, line.deeds)]
        return []

    def _bound_for(self, heading: Landmark, line: OrderLine) -> OrderLine:
        """Redirect a line's spare movement towards `heading`, if that is an objective.

        The bot's own move after a shot is often a dodge, from an enemy whose position is only a guess. In the
        last turns, a chase also becomes an attack on the way to the objective.
        """
        if not is_an_objective(heading):
            return line
        if line.kind is LineKind.CHASE and self._headings.turns_left < _LAST_TURNS:
            line = replace(line, kind=LineKind.ATTACK_ON_THE_WAY)
        is_on_the_way = line.kind in (LineKind.ATTACK_ON_THE_WAY, LineKind.ACT_ON_THE_WAY)
        return replace(line, heading=heading) if is_on_the_way else line

    def _without_repeats(self, lines: Sequence[OrderLine]) -> list[OrderLine]:
        """Drop each line that is redundant, because an earlier line applies whenever it does."""
        kept: list[OrderLine] = []
        for line in lines:
            if not any(self._covers(earlier, line) for earlier in kept):
                kept.append(line)
        return kept

    def _covers(self, earlier: OrderLine, line: OrderLine) -> bool:
        things, wide, narrow = self._things, earlier.target, line.target
        if earlier.is_an_attack and line.is_an_attack:
            assert isinstance(wide, Enemies) and isinstance(narrow, Enemies)
            has_them = {*narrow.members(things)} <= {*wide.members(things)}
            is_as_free = earlier.kind is LineKind.CHASE or line.kind is not LineKind.CHASE
            return has_them and wide.standing in (None, narrow.standing) and is_as_free
        if earlier.kind is not line.kind:
            return False
        is_there_too = (wide or STAY).where(things) == (narrow or STAY).where(things)
        return is_there_too and earlier.action_points(things) <= line.action_points(things)

    # What the bot is asked

    def _imagine(self, changes: Changes) -> ImaginedActivation:
        return self._imagination.activation(self.miniature, changes)

    def _at_speed(self, factor: float) -> ImaginedActivation:
        return self._imagine({(self.miniature, "move"): max(round(self._figure["move"] * factor), 1)})

    def _on_arrival(self, heading: Landmark) -> list[OrderLine]:
        """Return a line for the deeds that the bot would do if its miniature were already at `heading`.

        The result is empty if the bot would do nothing there, or if the heading is an area or an enemy that
        is clearly out of reach. The players set out the terrain and the markers, so those may be anywhere.
        Whether an enemy is in the way is left to the line's conditions.
        """
        if not is_an_objective(heading):
            return []
        region = heading.region(self._table, self._things, self._start)
        if (
            isinstance(heading, Place)
            and inches_to(region, self._start) > self._inches + _ERROR_OF_THE_MAP / 4
        ):
            return []
        if isinstance(heading, Enemies) and inches_to(region, self._start) > _ERROR_OF_THE_MAP:
            return []
        there = self._start if region.contains(self._start) else region.entry(self._start)
        changes = {} if isinstance(heading, Enemies) else self._headings.rivals_at_home()
        plan = self._imagination.peaceful_activation(
            self.miniature, {**changes, (self.miniature, "at"): there}
        )
        lines = self._lines_of(plan)[-1:]
        return [replace(line, heading=None) for line in lines if line.kind is LineKind.ACT_AT_TARGET]

    def _may_be_in_reach(self, side: Seat) -> bool:
        enemy = Enemies((side,)).nearest(self._things, self._start)
        return bool(
            dist(self._start, self._things[enemy]["at"])
            <= self._figure["reach"] + self._inches + _ERROR_OF_THE_MAP
        )

    def _attack_of_opportunity(self, heading: Landmark) -> list[OrderLine]:
        """Return at most one attack line, in case an enemy is nearer on the real table than on the map.

        The line targets every side that the bot attacks when that side's nearest miniature is put in range.
        """
        if (
            not self._headings.turns_left
            and is_an_objective(heading)
            and self._base.end != self._base.start
            and not self._base.attack
        ):
            return []  # a fight could cost it its last move
        plans = {
            side: plan
            for side in filter(self._may_be_in_reach, self._enemies.sides)
            if (plan := self._with_a_target(side))
        }
        for plan in plans.values():
            assert plan.attack is not None
            victims = Enemies(tuple(plans), tuple(plan.attack.finder.spec.kinds))
            has_work = is_an_objective(heading) or isinstance(heading, AwayFrom)
            if not has_work or (plan.chased and self._headings.turns_left >= _LAST_TURNS):
                return [OrderLine(LineKind.CHASE, victims, (plan.attack,))]
            return [OrderLine(LineKind.ATTACK_ON_THE_WAY, victims, (plan.attack,), heading)]
        return []

    def _with_a_target(self, side: Seat) -> ImaginedActivation | None:
        """Simulate the activation with a side's nearest miniature moved into reach.

        Returns the plan if the bot attacks that side, and otherwise None.
        """
        things, reach = self._things, self._figure["reach"]
        enemy, pace = Enemies((side,)).nearest(things, self._start), self._table.pace_of(things, self._figure)
        for inches in (reach + 0.8 * pace, reach + TOUCHING / 2) if reach <= MELEE_REACH else (reach / 2,):
            at = self._table.ground(things).walk_towards(self._start, things[enemy]["at"], inches)
            plan = self._imagine({(enemy, "at"): at})
            if plan.attack and plan.attack.args["foe"] == side:
                return plan
        return None

    # Turning its answers into lines

    def _lines_of(self, plan: ImaginedActivation, *, is_guarded: bool = False) -> list[OrderLine]:
        """Convert a plan's first deeds into a line. A plan without deeds gives no lines.

        If more deeds follow the first that has a target, a second line may leave them out, for a miniature
        that arrives with fewer actions. With `is_guarded`, an attack names its exact victim and not a group.
        """
        if not plan.deeds:
            return []
        if (first := plan.deeds[0]).finder.spec.attack:
            victims = (
                Enemies((first.args["foe"],), only=first.target_token)
                if is_guarded
                else self._group_of(first)
            )
            heading = None if plan.chased else self._headings.of_walk(plan.start, plan.end)
            has_no_errand = heading == STAY or (is_guarded and plan.start == plan.end)
            if heading is None or isinstance(heading, Enemies) or has_no_errand:
                return [OrderLine(LineKind.CHASE, victims, (first,))]
            return [OrderLine(LineKind.ATTACK_ON_THE_WAY, victims, (first,), heading)]
        chain = _deeds_at_one_spot(plan.deeds)
        aimed = next((deed for deed in chain if deed.target is not None), None)
        if aimed is None and is_left_to_chance(chain[-1]) and self._has_work_at_hand(chain):
            return [OrderLine(LineKind.ACT_AND_THINK, None, chain)]
        if aimed is None:
            return [
                OrderLine(LineKind.ACT_ON_THE_WAY, None, chain, self._headings.of_walk(plan.start, plan.end))
            ]
        target = target_of(self._things, aimed)
        goes_on = len(chain) == len(plan.deeds) and dist(plan.acted_at, plan.end) > TOUCHING
        onward = self._onward(plan) if goes_on else STAY
        room = room_for_a_marker(aimed)  # which may be too far off to get to and use in one activation
        if room and (onward == STAY or isinstance(onward, Place)):
            return [OrderLine(LineKind.ACT_AT_TARGET, target, chain, room)]
        lines = [
            OrderLine(LineKind.ACT_AT_TARGET, target, chain, None if onward in (STAY, target) else onward)
        ]
        if len(shorter := chain[: chain.index(aimed) + 1]) < len(chain):
            lines.append(OrderLine(LineKind.ACT_AT_TARGET, target, shorter))
        return lines

    def _has_work_at_hand(self, deeds: Sequence[MiniatureOrder]) -> bool:
        """Say whether the miniature can do these deeds without moving, and then act in a nearby area."""
        things, table = self._things, self._table
        left = activation_allowance(table, things, self.miniature)[0]
        left -= sum(deed.finder.cost(things, deed.seat) for deed in deeds)
        if left < 1 or any(
            spot_fault(table, deed.finder.rule, things, self.miniature, self._start) for deed in deeds
        ):
            return False
        inches = TOUCHING * 2 + (left - 1) * table.pace_of(things, self._figure)
        worked = (rule for rule in table.orders if not rule.only_walks)
        areas = (table.areas[key] for rule in worked for key in rule.areas)
        return any(table.ground(things).distance_to_area(self._start, area) <= inches for area in areas)

    def _group_of(self, attack: MiniatureOrder) -> Enemies:
        """Return the group of enemies that would be as good a target as an attack's victim.

        A victim that carries a marker is the only member. Otherwise the group is the victim's side, limited
        to any scoring place that the victim holds.
        """
        things, victim = self._things, attack.target_token
        assert victim is not None
        side, at = Enemies((things[victim]["owner"],), tuple(attack.finder.spec.kinds)), things[victim]["at"]
        if things[victim]["carries"]:
            return replace(side, only=victim)
        holding = [
            place
            for place in scoring_places(self._book, things, victim)
            if place.within and place.region(self._table, things, at).contains(at)
        ]
        return replace(side, standing=holding[-1]) if holding else side

    def _onward(self, plan: ImaginedActivation) -> Landmark:
        """Return where the miniature heads after a plan's deeds.

        If the deeds pick up a marker, the heading is the place to which that marker is delivered.
        """
        if any(deed.finder.spec.carries for deed in plan.deeds):
            for finder in (one for one in self._request.finders if one.spec.carrying):
                for order in finder.possible_orders(self._things, self.miniature):
                    return target_of(self._things, order) or STAY
        return self._headings.of_walk(plan.acted_at, plan.end)


def _move(heading: Landmark | None) -> OrderLine:
    return OrderLine(LineKind.MOVE, heading=heading or STAY)


def _deeds_at_one_spot(deeds: Sequence[MiniatureOrder]) -> tuple[MiniatureOrder, ...]:
    """Return the first few deeds that can all be done from one spot, stopping before any attack.

    At most one of them may be left to chance, and it is moved to the end.
    """
    sure: list[MiniatureOrder] = []
    chancy: list[MiniatureOrder] = []
    for deed in deeds:
        targets = {one.target for one in (*sure, *chancy, deed)} - {None}
        if deed.finder.spec.attack or len(targets) > 1 or (is_left_to_chance(deed) and chancy):
            break
        if deed.finder.spec.drops and any(one.finder.spec.drops for one in sure):
            break
        (chancy if is_left_to_chance(deed) else sure).append(deed)
    return *sure, *chancy
