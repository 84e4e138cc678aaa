"""Reads the lines of an order list on the true table, and carries out the one that applies."""

from dataclasses import replace
from functools import partial

from gm_assist.autoplay.orders import MiniatureOrder
from gm_assist.autoplay.real_table.landmarks import (
    STAY,
    Enemies,
    Marker,
    Terrain,
)
from gm_assist.autoplay.real_table.lines import LineKind
from gm_assist.mechanics.miniatures.activation import activation_allowance
from gm_assist.mechanics.miniatures.attempts import spot_fault
from gm_assist.mechanics.miniatures.sight import engagers
from gm_assist.mechanics.miniatures.store import acting, position
from tests.hidden_table.walking import MiniatureWalker


class LineReader(MiniatureWalker):
    """Reads a line as a player would, with a tape measure, and then carries it out by the game's full rules.

    Whether a line applies goes only by what its words mention. So a line that applies can still turn out to
    be illegal or impossible, which is what is counted.
    """

    def read(self, line):
        """Return None if a line does not apply, or else it, its target, and a function that carries it out.

        That function returns why the line could not be carried out, or None if it was.
        """
        reading = {
            LineKind.CHASE: self._chase,
            LineKind.LOOK: self._chase,
            LineKind.ATTACK_ON_THE_WAY: self._attack_on_the_way,
            LineKind.ACT_AT_TARGET: self._act_at_target,
            LineKind.ACT_ON_THE_WAY: self._act_on_the_way,
            LineKind.ACT_AND_THINK: self._act_on_the_spot,
            LineKind.MOVE: lambda line: (
                None,
                lambda: self._move(line.heading, must=True, clearance=line.clearance),
            ),
        }[line.kind](line)
        return reading and (line, *reading)

    def result(self, line, target, moves):
        if not line.deeds:
            return "done" if self._is_at(line.heading, self.at) else "short"
        if line.is_an_attack:
            return "done" if self.things[target]["down"] else "failed"
        rule = line.deeds[-1].finder.rule
        failure = {name: value(self.things, line.deeds[-1].args) for name, value in rule.otherwise.items()}
        succeeded = (
            move
            for move in moves
            if move.action == rule.action and not (failure and failure.items() <= move.args.items())
        )
        return "done" if any(succeeded) else "failed"

    # Attacking

    def _attacks(self, line, *, moving):
        """Yield each enemy that a line names, with an attack that reaches it, legal or not."""
        finder = (
            line.deeds[0].finder
            if line.deeds
            else next(one for one in self.finders.finders if one.spec.attack)
        )
        things = self.things
        if not finder.is_open_to(
            things, self.miniature, *activation_allowance(self.table, things, self.miniature)
        ):
            return
        melee = engagers(self.table, things, self.miniature)
        for enemy in sorted(self._enemies(line.target), key=self._strength):
            for weapon in finder.weapons_for(things, self.miniature) if not melee or enemy in melee else ():
                order = MiniatureOrder(
                    finder, self.miniature, {"me": self.seat}, enemy, things[enemy]["at"], 0, weapon
                )
                approach = order.approach(things)
                is_clear = not (approach.legs and self._is_in_the_way(approach.legs[-1].points[-1]))
                if approach.arrives and is_clear and (moving or not approach.legs):
                    yield enemy, order
                    break

    def _strength(self, enemy):
        figure = self.things[enemy]
        return figure.get("health", 1), -figure.get("prone", 0), -figure.get("wound_markers", 0)

    def _strike(self, line, order, *, again=True):
        """Make an attack, and more with any actions left. Return why that is illegal, if it is."""
        while order:
            if not (legal := order.finder.order_at(self.things, self.miniature, order.target)):
                return "The scenario does not allow that attack."
            order.args, steps = legal.args, len(self.game.done)
            self._do(order)
            may_go_on = again and len(self.game.done) > steps and self._can_go_on()
            in_range = dict(self._attacks(line, moving=False)) if may_go_on else {}
            order = in_range.get(order.target) or next(iter(in_range.values()), None)
        return None

    def _chase(self, line):
        if found := next(self._attacks(line, moving=True), None):
            return found[0], lambda: self._strike(line, found[1])
        return None

    def _attack_on_the_way(self, line):
        gap, kit = self._gap(line.heading, self.at), self.table.kit
        if line.must_arrive and gap:
            return self._attack_and_arrive(line)
        if found := next(self._attacks(line, moving=False), None):
            stays = not gap or engagers(self.table, self.things, self.miniature)
            return (
                found[0],
                lambda: (
                    self._strike(line, found[1], again=stays) or (None if stays else self._move(line.heading))
                ),
            )
        if line.heading == STAY or gap is None:
            return None
        for walk in self._walks(line.heading, keeping=int(not kit or kit.counts_ap))[:1] if gap else ():
            if found := next(self._supposing(walk)._attacks(line, moving=False), None):
                return found[0], partial(self._move_and_attack, line, walk, found[0])
        for enemy, order in self._attacks(line, moving=True):  # a charge may lead the right way too
            if self._gap(line.heading, order.approach(self.things).legs[-1].points[-1]) <= gap:
                return enemy, partial(self._strike, line, order)
        return None

    def _attack_and_arrive(self, line):
        kit = self.table.kit
        for walk in self._walks(line.heading, keeping=int(not kit or kit.counts_ap))[:1]:
            there = self._supposing(walk)
            if not self._gap(line.heading, there.at) and (
                found := next(there._attacks(line, moving=False), None)
            ):
                return found[0], partial(self._move_and_attack, line, walk, found[0])
        return None

    def _move_and_attack(self, line, walk, enemy):
        self._do(walk)
        return self._strike(line, self._can_go_on() and dict(self._attacks(line, moving=False)).get(enemy))

    # Other deeds

    def _act_on_the_spot(self, line):
        if line.target is None:
            return self._act_on_the_way(replace(line, heading=STAY))
        return self._act_at_target(line, moving=False)

    def _act_at_target(self, line, *, moving=True):
        things, target = self.things, line.target
        deed = next(deed for deed in line.deeds if deed.target is not None)
        if isinstance(target, Enemies):
            aims = [(enemy, things[enemy]["at"]) for enemy in self._enemies(target)]
        elif isinstance(target, Marker):
            aims = [(one, position(things, things[one])) for one in filter(None, [self._marker(target)])]
        elif isinstance(target, Terrain):
            aims = [(piece.key, piece.box.middle) for piece in self._pieces(target)[:1]]
        else:
            aims = [(deed.target, deed.goal)]
        others = line.action_points(things) - deed.finder.cost(things, self.seat)
        for aim, goal in aims:
            weapon = next(iter(deed.finder.weapons_for(things, self.miniature)), None)
            order = MiniatureOrder(deed.finder, self.miniature, deed.args, aim, goal, 0, weapon)
            approach = order.approach(things)
            if (
                approach.arrives
                and (moving or not approach.legs)
                and approach.ap + others <= activation_allowance(self.table, things, self.miniature)[0]
            ):
                return aim if isinstance(target, Enemies) else None, lambda: self._deeds(line, deed, order)  # noqa: B023
        return None

    def _deeds(self, line, aimed=None, aimed_order=None):
        for deed in line.deeds:
            if not self._can_go_on():
                return None if acting(self.things) and self._was_cut_short() else "It has no action left."
            aim = aimed_order.target if deed.target is not None else None
            wanted = {
                name: value
                for name, value in deed.args.items()
                if name not in ("feature", *deed.finder.rule.text_arguments)
            }
            legal = (
                order
                for order in deed.finder.legal_orders(self.things, self.miniature)
                if order.target == aim
                and (
                    wanted.items() <= order.args.items()
                    or (isinstance(aim, int) and not deed.finder.has_free_arguments)
                )
            )
            if (
                deed.finder.rule.terrain_area
            ):  # the scenario's records have the names of the app's own terrain
                legal = iter([aimed_order])
            if not (order := next(legal, None)) or not order.can_be_finished(self.things):
                return f"{deed.finder.rule.label} is not legal."
            self._do(order)
            if deed.finder.rule.terrain_area:
                self.hidden.used_terrain[self.seat].add(aim)
        return self._move(line.heading) if aimed else None

    def _was_cut_short(self):
        return self.things[self.miniature]["down"] or self.things[self.miniature].get("prone")

    def _act_on_the_way(self, line):
        def is_allowed(point):
            return not any(
                spot_fault(self.table, deed.finder.rule, self.things, self.miniature, point)
                for deed in line.deeds
            )

        if is_allowed(self.at):
            return None, lambda: self._deeds(line) or self._move(line.heading)
        if line.heading != STAY and self._gap(line.heading, self.at):
            for walk in self._walks(line.heading, keeping=line.action_points(self.things))[:1]:
                if is_allowed(walk.approach(self.things).legs[-1].points[-1]):
                    return None, lambda: self._do(walk) or self._deeds(line)  # noqa: B023
        return None
