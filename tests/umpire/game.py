"""Follows what all the games share: phases, activations, paths, targets, kills and the view."""

from math import dist

from tests.umpire import objectives, set_up
from tests.umpire.battlefield import HAIR, SLACK, Battlefield, Marker, Model, gap, towards
from tests.umpire.figures import CONTACT, radius
from tests.umpire.record import Foul, option, point, require

NEEDS_A_CAUSE = {
    *("roll", "cheat", "spend", "alter", "resolve", "fall", "kill", "remove", "guess", "damage", "morale"),
    *("arm", "disarm", "deliver", "destroy", "plant", "pickup", "drop", "refill", "discard", "lucky"),
    *("gather", "control", "activate", "awaken", "neutralise"),
}
"""The commands that may come only where an attack, a roll or an order calls for them."""
MANOEUVRES = ("walk", "dash", "charge", "retreat", "focus")


class Umpire:
    """The part of the umpire that every game shares.

    A game's subclass has a method for each of its `MANOEUVRES`, and `profile_of`, `spend`, `engages` and
    `order_an_attack`. Each method reads from the record all the commands that the rules then call for.
    """

    def __init__(self, record, view):
        self.record, self.checked, self.view, self.scenario = record, record.checked, view, view["scenario"]
        self.field = Battlefield(*set_up.TABLES[self.scenario], view["table"]["terrain"])
        self.models = {shown["label"]: self.new_model(shown) for shown in view["table"]["miniatures"]}
        self.markers = {shown["label"]: new_marker(shown) for shown in view["table"]["markers"]}
        self.activated, self.last_side = set(), None
        self.acting, self.spent, self.actions, self.is_cut_short = None, 0, [], False

    def new_model(self, shown):
        force = {words[1]: words[2] for words in self.record.so_far("stand-ins")}.get(shown["owner"])
        profile = self.profile_of(shown, force)
        require(profile, f"the umpire has no figures for {shown['name']}")
        known = (shown[key] for key in ("name", "owner", "kind", "cost"))
        at = shown["x"], shown["y"]
        return Model(shown["label"], at, radius(profile.base), *known, profile, profile.health)

    def follow_the_game(self):
        set_up.check_terrain(self.scenario, self.field)
        self.check_deployment()
        self.compare(self.view)
        self.checked["tables"] += 1
        while True:
            self.follow(self.record.take())

    def check_deployment(self):
        set_up.check_deployment(self)

    def follow(self, words):
        name = words[0]
        if name in MANOEUVRES:
            require(hasattr(self, name), f"this game has no {name}")
            getattr(self, name)(self.activate(words[1]), words)
        elif name == "try":
            self.attempt(words)
        elif name == "rest":
            self.rest(words)
        elif name == "next":
            self.next_phase()
        elif name == "place":
            require(self.view["turn"] == 0, "a miniature was moved by hand")
            (self.models | self.markers)[words[1]].at = point(words[2])
            set_up.check_deployment(self)
        elif name in NEEDS_A_CAUSE:
            raise Foul(f"nothing called for `{name}`")

    # Who is where

    def standing(self, side=None):
        return [one for one in self.models.values() if one.standing and side in (None, one.owner)]

    def are_friends(self, side, other):
        return side == other

    def enemies(self, model):
        sides = {side for side in self.view["players"] if not self.are_friends(model.owner, side)}
        return [one for one in self.models.values() if one.standing and one.owner in sides]

    def engagers(self, model):
        return [enemy for enemy in self.enemies(model) if self.engages(enemy, model)]

    def listed_engagers(self, model):
        """Return a model's engagers in the order of the view, which is the order in which they roll."""
        engagers = self.engagers(model)
        if len(engagers) > 1:
            listed = self.shown(model)["engaged"]
            require(
                set(listed) == {one.label for one in engagers},
                f"the view has {model.label} engaged by {listed}",
            )
            engagers.sort(key=lambda enemy: listed.index(enemy.label))
        return engagers

    def shown(self, model):
        return next(one for one in self.record.view()["table"]["miniatures"] if one["label"] == model.label)

    def fixtures(self):
        """Return the things other than miniatures that nobody can cross."""
        return [marker for marker in self.markers.values() if marker.sign == "W"]

    def bases(self):
        return self.standing() + self.fixtures()

    def solids(self, model):
        return self.enemies(model) + self.fixtures()

    def from_home(self, side, at):
        """Return the inches from a side's own table edge in an Encounter. The first player has the south."""
        return 36 - at[1] if side == next(iter(self.view["players"])) else at[1]

    def sees(self, model, target):
        return self.field.is_clear([model.at, target.at], model, target)

    # Activations

    def activate(self, label):
        """Return the miniature that a command names, and begin its activation if none is under way."""
        model = self.models[label]
        require(self.view["phase"] == "activation", "a miniature acted outside the activation phase")
        if self.acting is None:
            require(model.standing, "a dead miniature acted")
            require(model not in self.activated, "a miniature activated twice in a turn")
            require(self.side_to_go() == model.owner, "a side acted out of turn")
            self.acting, self.spent, self.actions, self.is_cut_short = model, 0, [], False
            self.activated.add(model)
            self.checked["activations"] += 1
            self.begin_activation(model)
        require(model is self.acting, "two miniatures acted in one activation")
        return model

    def begin_activation(self, model):
        """Apply whatever a game does as a miniature activates."""

    def side_to_go(self):
        order = self.order
        start = order.index(self.last_side) + 1 if self.last_side else 0
        waiting = {one.owner for one in self.standing() if one not in self.activated}
        return next((side for side in order[start:] + order[:start] if side in waiting), None)

    def spend_points(self, model, cost, allowed):
        require(model.standing, "a dead miniature acted")
        self.spent += cost
        require(self.spent <= allowed, "a miniature overspent")

    def rest(self, words):
        require(words[1:] or self.acting, "no miniature was activating")
        model = self.activate(words[1]) if words[1:] else self.acting
        self.last_side, self.acting = model.owner, None

    def attempt(self, words):
        if words[4:] and words[4] in self.models and words[3] == "roll":
            model, target = self.activate(words[1]), self.models[words[4]]
            self.order_an_attack(model, target, self.weapon_of(model, words))
        else:
            objectives.follow_an_order(self, self.activate(words[1]), words)

    def weapon_of(self, model, words):
        number, weapons = int(option(words, "weapon", 1)), model.profile.weapons
        require(number <= len(weapons), f"{model.label} has no such weapon")
        return weapons[number - 1]

    # Moves

    def path_of(self, model, words):
        via = option(words, "via", "direct")
        return [model.at, *(map(point, via.split("+")) if via != "direct" else ()), point(words[2])]

    def check_path(self, model, path, inches):
        self.checked["paths"] += 1
        require(not (foul := self.field.obstruction(model, path, self.solids(model))), foul)
        length = self.field.length(path)
        require(length <= inches + 2 * SLACK, f'{model.label} moved too far, {length:.2f}" of {inches}"')

    def put(self, model, at):
        model.at = at
        self.field.require_room(model, self.bases())
        for marker in self.carried_by(model):
            marker.at = at

    def carried_by(self, model):
        return [marker for marker in self.markers.values() if marker.carrier is model]

    def shown_position(self, model):
        """Return where the view now has a miniature. A charge's words do not say where it ends."""
        shown = self.shown(model)
        return shown["x"], shown["y"]

    def check_route(self, model, end, inches):
        """Require that some legal path of at most so many inches leads to a point."""
        line, solids = [model.at, end], self.solids(model)
        if not self.field.obstruction(model, line, solids) and not self.field.crossed("difficult", line):
            self.check_path(model, line, inches)
            return
        self.checked["paths"] += 1
        length = self.field.shortest_way(model, end, solids, inches + 2 * SLACK)
        require(length <= inches + 2 * SLACK, f'{model.label} moved too far, with no way there in {inches}"')

    def straight_to_contact(self, model, target):
        """Return the straight path into contact with a target, or None if anything is in or near the way."""
        path = [model.at, towards(model.at, target.at, gap(model, target))]
        others = [base for base in self.bases() if base not in (model, target)]
        at_a_corner = self.field.obstruction(
            model, path, (), slack=-model.radius / 2
        )  # corners count as square
        return None if at_a_corner or self.field.obstruction(model, path, others, slack=-CONTACT) else path

    # Attacks

    def check_target(self, model, target, inches):
        require(target.standing and not self.are_friends(model.owner, target.owner), "that is no enemy")
        require(gap(model, target) <= inches + HAIR, f"{target.label} is out of range")
        require(self.sees(model, target), f"{target.label} is out of sight")

    def check_attack(self, model, target, weapon):
        require(not (weapon.ranged and self.engagers(model)), f"{model.label} shot while engaged")
        self.check_target(model, target, weapon.range)

    def next_roll(self, count, what):
        """Read a roll or a flip, which must have so many results, and return them as words."""
        results = self.record.take("roll")[1:]
        require(len(results) == count, f"{what} takes {count} dice or cards, and had {len(results)}")
        self.checked["rolls and flips"] += 1
        return results

    def roll(self, dice, what):
        """Read a roll of these dice, each given as its faces, and return the numbers."""
        results = [*map(int, self.next_roll(len(dice), what))]
        require(all(map(lambda die, face: face in die, dice, results)), f"a die of {what} has no such face")
        return results

    def wound(self, model, damage, attacker):
        model.health = max(model.health - damage, 0)
        self.checked["wounds"] += damage > 0
        if not model.health:
            self.kill(model, attacker)

    def kill(self, model, attacker):
        """Remove a miniature, and read the scenario's own command for the kill."""
        self.record.take("resolve")
        model.standing = False
        self.checked["kills"] += 1
        self.record_a_kill(model, attacker)

    def look(self):
        """Read the view after a command that can change sides or end the game, and remove sides that left."""
        self.view = self.record.view()
        for model in self.standing():
            model.standing = not self.view["players"][model.owner]["out"]
        if self.acting and self.view["players"][self.acting.owner]["out"]:
            self.last_side, self.acting = self.acting.owner, None

    # Phases

    def next_phase(self):
        left = self.view["phase"]
        if left == "activation":
            require(
                not (self.acting or self.side_to_go()), "the phase ended before every miniature had acted"
            )
        if left in ("end-of-turn", "final"):
            objectives.check_facts(self)
        self.end_phase(left)
        self.look()
        phase = self.view["phase"]
        self.acting, self.activated, self.last_side, self.order = None, set(), None, self.view["order"]
        if phase == "closing":
            objectives.roll_the_wagons(self)
        if left == "activation" or phase in ("final", "over"):
            self.compare(self.view)
        self.begin_phase(phase)

    def end_phase(self, phase):
        """Check whatever a game needs before it leaves a phase."""

    def begin_phase(self, phase):
        """Read whatever a game calls for as a phase begins."""

    def compare(self, view):
        """Require that the view shows every miniature and marker as the umpire has kept it."""
        for shown in view["table"]["miniatures"]:
            model = self.models[shown["label"]]
            kept = {"standing": model.standing}
            if model.standing:
                require(is_shown_at(shown, model.at), f"the view has {model.label} somewhere else")
                kept |= {
                    "base": round(2 * model.radius, 3),
                    "health": model.health,
                    "wound_markers": model.blood,
                    "knocked_down": model.down,
                    "focus": model.focus,
                    "engaged": sorted(enemy.label for enemy in self.engagers(model)),
                }
            for key, truth in kept.items():
                value = sorted(shown[key]) if key == "engaged" else shown[key]
                require(value == truth, f"the view gives {model.label}'s {key} as {value}, and not {truth}")
            self.checked["miniatures in views"] += 1
        shown_markers = {shown["label"]: shown for shown in view["table"]["markers"]}
        require(shown_markers.keys() == self.markers.keys(), "the view has other markers")
        for label, marker in self.markers.items():
            shown = shown_markers[label]
            require(is_shown_at(shown, marker.at), f"the marker {label} moved")
            require(shown["carrier"] == (marker.carrier and marker.carrier.label), f"{label} changed hands")


def is_shown_at(shown, at):
    """Say whether the view has something at a point, to the four decimal places that commands can give."""
    return dist((shown["x"], shown["y"]), at) <= 1e-4


def new_marker(shown):
    base = radius(50 if shown["sign"] == "W" else 30)
    return Marker(shown["label"], (shown["x"], shown["y"]), base, shown["sign"], shown["owner"])
