"""Turns a player's report on a bot's order list into commands, and corrects the app's map to match.

The player reports which line (conditional instruction) of the list applied, and then its outcome. The
package's docstring defines "line", "deed" and "heading".
"""

from dataclasses import dataclass
from itertools import product
from math import dist, inf
from typing import NamedTuple

from gm_assist.autoplay.approach import Approach, Leg
from gm_assist.autoplay.order_results import (
    DeclaredOrder,
    OrderResult,
    dropping_commands,
    kill_commands,
    result_commands,
)
from gm_assist.autoplay.orders import MiniatureOrder, walk_to
from gm_assist.autoplay.phase_moves import orders_of
from gm_assist.autoplay.real_table.estimate import MapSketch, inches_of_movement
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    TOUCHING,
    Enemies,
    Marker,
    Place,
    inches_to,
)
from gm_assist.autoplay.real_table.lines import LineKind, OrderLine, OrderList, is_concealed
from gm_assist.engine.model.viewers import TABLE
from gm_assist.engine.rules.action import Command
from gm_assist.engine.run.game import Game
from gm_assist.engine.views.view import View
from gm_assist.errors import CommandRefused
from gm_assist.mechanics.miniatures.activation import activation_allowance, out_of_turn
from gm_assist.mechanics.miniatures.attempts import attack_step
from gm_assist.mechanics.miniatures.fighting.attacks import circumstances_in_words
from gm_assist.mechanics.miniatures.fighting_kit import FightingKit, stats_of
from gm_assist.mechanics.miniatures.real_table_actions import CIRCUMSTANCES
from gm_assist.mechanics.miniatures.rules import MiniatureRules
from gm_assist.mechanics.miniatures.store import STANDING
from gm_assist.mechanics.miniatures.view import MiniaturesView
from gm_assist.scenario.field_store import GAME, Args, FieldStore, PieceId

_DOUBT = 4.0
"""The margin of error, in inches, within which the map cannot tell whether a move reaches its goal.

Within this margin the player is asked whether the miniature arrived. If the move must keep clear of enemies,
they are also asked when the map shows it arriving easily.
"""
_USUAL_SHORTFALL = _DOUBT / 2
"""The minimum distance, in inches, between a miniature and its goal after a player says it fell short."""
_SURELY_IN_SIGHT = 6
"""The range, in inches, within which an enemy is assumed to be in line of sight.

If a player reports that no attack was possible, enemies this close on the map are moved further away.
"""
_ANY_DISTANCE = 1000
_MOST_WAYS_TO_ROLL = 8


class LineOutcome(NamedTuple):
    """One possible outcome of a line of an order list, offered to the player as an answer."""

    result: OrderResult
    """The result that the player reports. The value `roll` asks the app to roll for the result."""
    words: str
    weapon: int | None = None
    """The index, among the miniature's weapons, of the weapon that the app rolls for.

    With None, the app makes a single roll at the odds that the scenario gives the order.
    """
    times: int = 1
    how: str = "open"
    """The circumstances of the attack, as a key of `CIRCUMSTANCES`."""


class _ReportedOrder(MiniatureOrder):
    """An order that a player has found possible on the real table, whatever the map says."""

    legs: tuple[Leg, ...] = ()

    def approach(self, things: FieldStore) -> Approach:
        return Approach(self.legs, True)


def possible_targets(things: FieldStore, orders: OrderList, line: OrderLine) -> list[PieceId]:
    """List the enemies that a line could target, the nearest on the map first."""
    if not isinstance(line.target, Enemies):
        return []
    start, finder = things[orders.miniature]["at"], line.deeds[0].finder if line.deeds else None
    members = (
        one
        for one in line.target.members(things)
        if not finder or finder.order_at(things, orders.miniature, one)
    )
    return sorted(members, key=lambda enemy: dist(start, things[enemy]["at"]))


def still_stands(game: Game, orders: OrderList) -> bool:
    """Say whether every line of a list could still be carried out, in a game that people have changed."""
    things = game.state.things
    if out_of_turn(things, orders.miniature):
        return False
    for line in orders.lines:
        if not all(landmark.exists(things) for landmark in (line.target, line.heading) if landmark):
            return False
        if isinstance(line.target, Enemies):
            if not possible_targets(things, orders, line):
                return False
        elif line.deeds:
            try:
                game.branch(0).play(
                    *(one for deed in line.deeds for one in _deed_commands(things, deed, "done"))
                )
            except CommandRefused:
                return False
    return True


def loss_commands(game: Game, victim: PieceId) -> list[Command]:
    """Return the commands that record a miniature's death on the real table.

    The kill is credited to the nearest miniature of the victim's only opponent or, if there are several
    opponents, of the active player. If no such miniature has an attack to credit, the victim is just removed.
    """
    things, finders, at = game.state.things, orders_of(game.book), game.state.things[victim]["at"]
    rivals = [seat for seat in things[GAME]["players"] if seat != things[victim]["owner"]]
    seat = rivals[0] if len(rivals) == 1 else things[GAME]["active"]
    killers = STANDING.of(things[seat]) if seat in rivals else ()
    for killer in sorted(killers, key=lambda one: dist(at, things[one]["at"]))[:1]:
        for finder in finders.finders:
            if finder.spec.attack and (attack := finder.order_at(things, killer, victim)):
                return kill_commands(things, attack)
    removal = MiniaturesView(View(game, TABLE)).removal(victim)
    return [*dropping_commands(finders.table, things, victim), removal]


def sighting_commands(game: Game, orders: OrderList, enemy: PieceId) -> list[Command]:
    """Return the commands that move an enemy on the map to where the bot's miniature can move and attack it.

    They are played when a player answers a `LOOK` line by naming that enemy.
    """
    sketch, figure = MapSketch(game), game.state.things[orders.miniature]
    inches = figure["reach"] + inches_of_movement(sketch.table, sketch.things, orders.miniature, 1)
    sketch.bring_within(enemy, figure["at"], inches)
    return sketch.commands


@dataclass(frozen=True)
class AppliedLine:
    """The line that a player chose from an order list, with its possible outcomes and their commands."""

    orders: OrderList
    line: OrderLine
    target: PieceId | None = None
    """The enemy that the player named as the line's target, or None if the line targets no enemy."""

    def declared(self, game: Game) -> DeclaredOrder:
        """Return the line as a `DeclaredOrder`, so that reaction cards can be played against it.

        The order is the line's last deed, or a plain move if the line has no deeds.
        """
        things, miniature, line = game.state.things, self.orders.miniature, self.line
        sketch = self._sketch(game, 1, "done")
        start, end = things[miniature]["at"], sketch.at(miniature)
        if not line.deeds:
            source = walk_to(orders_of(game.book).plain_walk, things, miniature, end)
        elif self.target and self.target != line.deeds[-1].target and line.is_an_attack:
            source = line.deeds[-1].finder.order_at(things, miniature, self.target) or line.deeds[-1]
        else:
            source = line.deeds[-1]
        order = _ReportedOrder(
            source.finder, miniature, source.args, source.target, source.goal, dist(start, end)
        )
        if dist(start, end) > TOUCHING:
            order.legs = (Leg("walk", (start, end), 1),)
        return DeclaredOrder(order)

    # How it can end

    def outcomes(self, game: Game, declared: DeclaredOrder) -> list[LineOutcome]:
        """List the line's possible outcomes. If there is only one, the player need not be asked."""
        things, order = game.state.things, declared.order
        rule = order.finder.rule
        if declared.card_that("cancel"):
            return [LineOutcome("done", "Its activation ends")]
        if not self.line.deeds:
            if self._may_fall_short(game, declared):
                return [LineOutcome("done", "It gets there"), LineOutcome("short", "It falls short")]
            return [LineOutcome("done", "It moves")]
        rolled = declared.rolled_order(things)
        if rule.spec.attack and rolled and (enemy := rolled.target_token):
            name = f"{things[enemy]['name']} ({things[enemy]['label']})"
            found = [LineOutcome("done", f"{name} is killed"), LineOutcome("failed", f"{name} survives")]
        elif rule.spec.odds or order.finder.table.has_dice_for(rule):
            said = None if is_concealed(order) or not rule.done else rule.done(things, order.args)
            words = game.book.field_rules.wording.phrase(said, things) if said else "it succeeds"
            found = [LineOutcome("done", words[:1].upper() + words[1:]), LineOutcome("failed", "It fails")]
        else:
            found = [LineOutcome("done", "It is done")]
        if len(found) > 1:
            is_as_declared = rolled is order and "stats" in things[order.miniature]
            by_the_kit = self._ways_to_roll(things, order) if is_as_declared else []
            found += by_the_kit or [LineOutcome("roll", "Roll it")]
        if declared.share_of_pace < 1 and self.line.deeds:
            found.append(LineOutcome("short", "It now falls short"))
        return found

    def _may_fall_short(self, game: Game, declared: DeclaredOrder) -> bool:
        table, things, miniature = orders_of(game.book).table, game.state.things, self.orders.miniature
        if not isinstance(heading := self.line.heading, Place | Marker):
            return False
        gap = inches_to(heading.region(table, things, at := things[miniature]["at"]), at)
        spare = declared.share_of_pace * inches_of_movement(table, things, miniature) - gap
        return gap > TOUCHING and -_DOUBT <= spare <= (inf if self.line.clearance else _DOUBT)

    def _ways_to_roll(self, things: FieldStore, order: MiniatureOrder) -> list[LineOutcome]:
        """List the rolls that the player can ask the app to make for an order, by the game's combat rules.

        For an attack, each choice is a weapon, a number of attacks and a circumstance such as cover.
        """
        table, rule, figure = order.finder.table, order.finder.rule, things[order.miniature]
        if not (table.kit and table.has_dice_for(rule) and order.target_token):
            return []
        kit, stats = table.kit, stats_of(figure)
        if rule.spec.duel:
            return [LineOutcome("roll", "The app flips for it", 0)]
        if not rule.spec.attack:
            return [] if stats.melee is None else [LineOutcome("roll", "The app flips for it", stats.melee)]
        found = []
        guns = [place for place, weapon in enumerate(stats.weapons) if weapon.ranged][:1]
        for weapon in (*guns, *([] if stats.melee is None else [stats.melee])):
            step, manoeuvre = (
                attack_step(rule, order.miniature, order.target_token, weapon),
                kit.manoeuvre_for(stats.weapons[weapon]),
            )
            most = (
                1
                if rule.spec.once
                else _most_attacks(kit, manoeuvre, activation_allowance(table, things, order.miniature)[0])
            )
            counts = sorted({most, max(most - 1, 1)}, reverse=not self._moves_as_it_attacks(table, things))
            counts = counts[:1] if guns and weapon not in guns else counts
            for (how, circumstances), times in product(CIRCUMSTANCES.items(), counts):
                if how == "charge" and times > _attacks_after_a_charge(kit, most):
                    continue
                said = circumstances_in_words(kit, step._replace(circumstances=circumstances), figure)
                is_for_melee = how in ("open", "charge") or (how == "cover" and not guns)
                fits = how != "charge" if weapon in guns else is_for_melee and not (guns and how == "charge")
                if fits and len(said) == len(circumstances):
                    words = f"{stats.weapons[weapon].name}{f' ×{times}' * (most > 1)}"
                    found.append(LineOutcome("roll", ", ".join([f"Roll {words}", *said]), weapon, times, how))
        return found[:_MOST_WAYS_TO_ROLL]

    def _moves_as_it_attacks(self, table: MiniatureRules, things: FieldStore) -> bool:
        """Say whether the line spends part of the activation on a move, as far as the map can tell."""
        at, heading = things[self.orders.miniature]["at"], self.line.heading
        return bool(heading and heading != STAY and not heading.region(table, things, at).contains(at))

    # What it comes to

    def commands(self, game: Game, declared: DeclaredOrder, outcome: LineOutcome) -> list[Command]:
        """Return the commands that play any cards, correct the map, and record the line with its outcome."""
        things, order, table = game.state.things, declared.order, orders_of(game.book).table
        commands = [
            *(one for card in declared.cards for one in (*card.preface, card.command)),
        ]
        if declared.card_that("cancel"):
            return [*commands, Command(table.names["rest"], {"miniature": order.miniature})]
        thinks_again = self.line.kind is LineKind.ACT_AND_THINK
        if thinks_again and not self.target:  # `try` spends only what each deed costs
            *sure, last = (DeclaredOrder(deed.renewed()) for deed in self.line.deeds)
            commands += [one for deed in sure for one in deed.commands(things, "done")]
            return commands + last.commands(things, outcome.result)
        sketch = self._sketch(game, declared.share_of_pace, outcome.result)
        commands += sketch.commands
        if outcome.result == "short":
            what = "falls-short"
        elif self.line.deeds:
            what = "acts-once" if thinks_again else "acts"
        elif self.line.heading == STAY:
            return [*commands, Command(table.names["rest"], {"miniature": order.miniature})]
        else:
            what = "arrives" if self._may_fall_short(game, declared) else "moves"
        commands.append(Command(table.names["report"], {"miniature": order.miniature, "what": what}))
        if not what.startswith("acts"):
            return commands
        commands += [one for deed in self.line.deeds[:-1] for one in _deed_commands(things, deed, "done")]
        rolled = declared.rolled_order(things)
        if rolled and rolled.miniature == order.miniature:
            details = _roll_arguments(things, declared, outcome) if outcome.result == "roll" else {}
            commands += _deed_commands(things, rolled, outcome.result, details)
        else:  # a card has turned the attack back
            commands += _deed_commands(things, order, "failed")
            commands += kill_commands(things, rolled) if rolled and outcome.result == "done" else []
        if self.line.kind is LineKind.ACT_AT_TARGET and self.line.heading and outcome.result != "roll":
            walked = dist(things[order.miniature]["at"], sketch.at(order.miniature))
            left = (
                inches_of_movement(table, things, order.miniature, self.line.action_points(things)) - walked
            )
            if left >= table.pace_of(things, things[order.miniature]) / 2:
                sketch.send(order.miniature, sketch.region(self.line.heading, order.miniature), left)
                commands.append(sketch.commands[-1])
        return commands

    def _sketch(self, game: Game, share_of_pace: float, result: OrderResult) -> MapSketch:
        """Return a copy of the map on which the miniature has made this line's move.

        The copy is first corrected for the earlier lines of the list, since their conditions did not hold.
        """
        sketch, line, miniature = MapSketch(game), self.line, self.orders.miniature
        for earlier in self.orders.lines[: self.orders.lines.index(line)]:
            self._rule_out(sketch, earlier)
        things = sketch.things
        inches = share_of_pace * inches_of_movement(
            sketch.table, things, miniature, line.action_points(things)
        )
        if line.kind is LineKind.ACT_AND_THINK:
            inches = 0
        if self.target and result != "short":
            self._close_with(sketch, self.target, inches)
        elif goal := line.target or line.heading:
            region = sketch.region(goal, miniature)
            is_there = result != "short" and (
                line.target is not None
                or (
                    not line.deeds
                    and isinstance(goal, Place | Marker)
                    and inches_to(region, sketch.at(miniature)) <= inches + _DOUBT
                )
            )
            if is_there:
                sketch.send(miniature, region)
            else:
                sketch.send(
                    miniature, region, sketch.inches_in_the_clear(miniature, region, inches, line.clearance)
                )
            if result == "short":
                sketch.keep_out(miniature, region, _USUAL_SHORTFALL)
        return sketch

    def _close_with(self, sketch: MapSketch, enemy: PieceId, inches: float) -> None:
        """Make the line's move on the map, and adjust positions so that `enemy` was in range."""
        line, miniature, start = self.line, self.orders.miniature, sketch.at(self.orders.miniature)
        assert isinstance(line.target, Enemies)
        reach = max(line.deeds[-1].finder.rule.range_of(sketch.things[miniature]), TOUCHING)
        if line.target.standing:
            sketch.send(enemy, sketch.region(line.target.standing, enemy))
        if line.kind is LineKind.ATTACK_ON_THE_WAY and line.heading:
            sketch.send(
                miniature,
                sketch.region(line.heading, miniature),
                _ANY_DISTANCE if line.must_arrive else inches,
            )
        elif (gap := dist(start, sketch.at(enemy)) - reach) > 0:
            sketch.put(
                miniature, sketch.ground.walk_towards(start, sketch.at(enemy), min(gap + reach / 10, inches))
            )
        if min(dist(point, sketch.at(enemy)) for point in (start, sketch.at(miniature))) > reach:
            moved, fixed = (miniature, enemy) if line.target.standing else (enemy, miniature)
            sketch.bring_within(moved, sketch.at(fixed), reach)

    def _rule_out(self, sketch: MapSketch, line: OrderLine) -> None:
        """Correct the map for a line that the player skipped, by putting its target out of reach.

        The map is mostly left alone if the line could have failed for a reason other than distance. The
        exception is a deed that needs the miniature to be unengaged: distance is still assumed if the applied
        line has no deeds.
        """
        miniature, things = self.orders.miniature, sketch.things
        figure, target = things[miniature], line.target
        inches = inches_of_movement(sketch.table, things, miniature, line.action_points(things) or 1)
        if isinstance(target, Enemies):
            if (line.is_an_attack or line.kind is LineKind.LOOK) and not target.standing:
                clear = min(figure["reach"], _SURELY_IN_SIGHT) + (0 if line.heading else inches)
                near = Enemies((figure["owner"],), only=miniature)
                for enemy in target.members(things):
                    if enemy != self.target:
                        sketch.keep_out(enemy, sketch.region(near, enemy), clear)
        elif (
            target
            and target != self.line.target
            and not any(deed.finder.spec.unengaged for deed in line.deeds)
        ):
            sketch.keep_out(miniature, sketch.region(target, miniature), inches + TOUCHING / 2)
        elif target and not self.line.deeds and inches:
            sketch.keep_out(miniature, sketch.region(target, miniature), inches)


def _most_attacks(kit: FightingKit, manoeuvre: str, actions: int) -> int:
    spec = kit.manoeuvres[manoeuvre]
    return max(actions // spec.ap, 1) if spec.ap and not spec.once else 1


def _attacks_after_a_charge(kit: FightingKit, most: int) -> int:
    """Return how many attacks a miniature makes if it charges, given that it makes `most` standing still."""
    charge = kit.manoeuvres.get("charge")
    return max(most - charge.ap + charge.attacks, 1) if charge else most


def _roll_arguments(things: FieldStore, declared: DeclaredOrder, outcome: LineOutcome) -> Args:
    effects = [card.effect for card in declared.cards]
    return {
        "weapon": (outcome.weapon or 0) + 1,
        "times": outcome.times,
        "how": outcome.how,
        "dice": sum(effect.dice for effect in effects) or None,
        "injury": sum(effect.injury_dice for effect in effects) or None,
    }


def _deed_commands(
    things: FieldStore, deed: MiniatureOrder, result: OrderResult, details: Args | None = None
) -> list[Command]:
    """Return the commands that record one deed: `carry-out`, and then the scenario's actions for its result.

    If the result is `roll`, only `carry-out` is returned, because the dice have yet to decide.
    """
    finder, rule = deed.finder, deed.finder.rule
    args: Args = dict.fromkeys(("weapon", "way", "times", "how", "dice", "injury")) | (details or {})
    if result == "roll" and not rule.spec.attack and (token := deed.target_token):
        ways = [other.args for other in finder.orders_at(things, deed.miniature, token)]
        args["way"] = 1 + ways.index(deed.args) if deed.args in ways else None
    args |= {"miniature": deed.miniature, "order": rule.number, "result": result, "aim": deed.target}
    commands = [Command(finder.table.names["carry-out"], args)]
    if result == "roll":
        return commands
    dropper = deed.target_token if rule.spec.attack else deed.miniature if rule.spec.puts_down else None
    if result == "done" and dropper:
        commands += dropping_commands(finder.table, things, dropper)
    return commands + result_commands(things, deed, succeeds=result == "done")
